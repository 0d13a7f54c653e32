"""Users' files: opened as text, and carried to a service as a stream of chunks."""

import errno
import re
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import IO, NamedTuple, TextIO

from xunlu.errors import InvalidInputError, OverloadedError
from xunlu.limits import MAX_FILE_BYTES, MIB
from xunlu.v1.document_pb2 import FileChunk

DOCUMENT_FORMATS = {
    "json_lines": (".jsonl", ".ndjson"),
    "json": (".json",),
    "html": (".html", ".htm", ".shtml", ".xhtml"),
    "table": (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".et"),
    "text": (".txt",),
    "markdown": (".md", ".markdown"),
    "pdf": (".pdf",),
    "docx": (".docx",),
    "other_office": (".doc", ".wps", ".rtf", ".odt", ".ofd", ".mht"),
}
"""What a folder's notices may be saved as. The last are sent so that the user hears of them."""
DOCUMENT_SUFFIXES = tuple(suffix for each in DOCUMENT_FORMATS.values() for suffix in each)

UNDECODED = re.compile("[\udc80-\udcff]")
"""What `errors="surrogateescape"` makes of a byte that is not in the file's encoding."""
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "gb18030", "big5hkscs"]
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class ReceivedFile(NamedTuple):
    name: str
    """What the sender called it."""
    path: Path
    """A temporary copy."""


def document_format(name: str) -> str:
    """The format that a file's name claims, or "".

    >>> document_format("通告.CSV.gz")
    'table'
    """
    suffix = PurePath(name.lower().removesuffix(".gz").removesuffix(".bz2")).suffix
    return next((kind for kind, suffixes in DOCUMENT_FORMATS.items() if suffix in suffixes), "")


@contextmanager
def temporary_file() -> Iterator[tuple[IO[bytes], Path]]:
    """A file to write and a path to read it by. On Linux, even kill -9 leaves nothing behind."""
    descriptors = Path("/proc/self/fd")
    folder = ""
    try:
        folder = tempfile.gettempdir()  # which fails if it can write in none
        if descriptors.is_dir():
            with tempfile.TemporaryFile(prefix="xunlu-") as nameless:
                yield nameless, descriptors / str(nameless.fileno())
        else:
            with tempfile.NamedTemporaryFile(prefix="xunlu-") as named:
                yield named, Path(named.name)
    except OSError as error:
        if folder and error.errno not in _NO_ROOM:
            raise
        raise OverloadedError(
            f"The disk has no room for a temporary file ({error.strerror}). "
            "Free some space, or set TMPDIR."
        ) from error


def open_text(path: Path, *, errors: str = "strict") -> TextIO:
    """Open a file in whichever encoding it was saved, with its line ends as they are."""
    import chardet

    with path.open("rb") as file:
        guess = chardet.detect(
            file.read(MIB), max_bytes=MIB, include_encodings=_ENCODINGS, no_match_encoding="utf-8"
        )
    return path.open(encoding=guess["encoding"] or "utf-8", errors=errors, newline="")


def send_files(paths: Iterable[Path]) -> Iterator[FileChunk]:
    for path in paths:
        # A name saved by a GBK system is not valid UTF-8, which protobuf requires.
        name = str(path).encode(errors="replace").decode()
        with path.open("rb") as file:
            yield FileChunk(name=name, data=file.read(MIB))
            while data := file.read(MIB):
                yield FileChunk(data=data)


def receive_files(chunks: Iterable[FileChunk]) -> Iterator[ReceivedFile]:
    """Yield each file of a stream once it is whole. Its copy lasts until the next is asked for."""
    stream = iter(chunks)
    chunk = next(stream, None)
    while chunk is not None:
        if not (name := chunk.name):
            raise InvalidInputError("The first chunk of a file must carry its name.")
        with temporary_file() as (copy, path):
            copy.write(chunk.data)
            while (chunk := next(stream, None)) is not None and not chunk.name:
                copy.write(chunk.data)
                if copy.tell() > MAX_FILE_BYTES:
                    raise InvalidInputError(f"{name} is over {MAX_FILE_BYTES // MIB} MB. Split it.")
            copy.flush()
            yield ReceivedFile(name, path)
