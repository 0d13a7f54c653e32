"""The small tables that a user writes or edits: a dictionary, a topic vector."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from xunlu.errors import InvalidInputError
from xunlu.files import open_text
from xunlu.text import fold

_CELL = re.compile(r'[^\s,;"]+')  # a spreadsheet may have put in commas, semicolons or quotes
_COMMENT = re.compile(r'\A[\s,;"\ufeff]*+[#＃]')
_SHOWN_CHARS = 40


class Row(NamedTuple):
    cells: list[str]
    """Folded."""
    origin: str

    def error(self, expected: str) -> InvalidInputError:
        found = " ".join(self.cells)[:_SHOWN_CHARS]
        return InvalidInputError(f"{self.origin}: expected {expected}, but found {found!r}.")


def read_table(path: Path, encoding: str | None = None) -> Iterator[Row]:
    """The rows of a file, less the blank ones and `#` comments. The encoding may be guessed."""
    try:
        with path.open(encoding=encoding) if encoding else open_text(path) as file:
            for number, line in enumerate(file, 1):
                if not _COMMENT.match(line) and (cells := _CELL.findall(fold(line))):
                    yield Row(cells, f"{path}:{number}")
    except OSError as error:
        raise InvalidInputError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeError as error:
        raise InvalidInputError(f"Cannot read {path}: it is not text. Save it as UTF-8.") from error
