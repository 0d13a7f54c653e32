"""A stream of users' files as the pipeline's inputs."""

import logging
from collections.abc import Iterable, Iterator

from crawler_svc.formats.choice import read_file
from crawler_svc.formats.record import Record, as_refusal
from crawler_svc.inputs import Input, admit
from xunlu.archives import unpacked
from xunlu.errors import InvalidInputError, RefusedError, UnavailableError
from xunlu.files import ReceivedFile

log = logging.getLogger(__name__)


class Upload:
    """Yields the documents of files in order, and knows how far it is."""

    def __init__(self, files: Iterable[ReceivedFile], city: str = "", keep_all: bool = False):
        self._files = files
        self._city = city
        self._keep_all = keep_all
        self.bytes_read = 0
        self.bytes_received = 0

    def __iter__(self) -> Iterator[Input]:
        for file in self._files:
            start, size = self.bytes_received, file.path.stat().st_size
            self.bytes_received += size
            for content, line, share, sheet in _records(file):
                self.bytes_read = start + int(size * share)
                origin = ":".join(str(part) for part in (file.name, sheet, line) if part)
                if isinstance(content, RefusedError):
                    yield Input(origin, refusal=content.refusal)
                else:
                    yield admit(origin, content, city=self._city, keep_all=self._keep_all)
            self.bytes_read = self.bytes_received


def _records(file: ReceivedFile) -> Iterator[Record]:
    """A file's records. A fault of the whole file is its last record."""
    try:
        with unpacked(file.path) as path:
            records = read_file(path, file.name)
            if not (first := next(records, None)):
                raise RefusedError("empty", "The file holds no documents.")
            yield first
            yield from records
    except InvalidInputError as error:
        yield Record(as_refusal(error))
    except UnavailableError:  # a full disk is no fault of the file
        raise
    except UnicodeError as error:
        yield Record(RefusedError("bad_encoding", f"The rest of the file is unreadable: {error}."))
    except Exception as error:  # the libraries raise what they like at a damaged file
        log.exception("cannot read %r", file.name)
        yield Record(RefusedError("bad_file", f"The file cannot be read: {error!r}."))
