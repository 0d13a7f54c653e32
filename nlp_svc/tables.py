"""The small tables that a user writes or edits: a dictionary, a topic vector."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from xunlu.errors import InvalidInputError
from xunlu.files import open_text
from xunlu.limits import HEADER_LINES
from xunlu.text import fold

_CELL = re.compile(r'[^\s,;"]+')  # a spreadsheet may have put in commas, semicolons or quotes
_COMMENT = re.compile(r'\A[\s,;"\ufeff]*+(?:[#＃]|sep=)')
_HEADING = re.compile(
    "词[语条汇频性]?|单词|术语|频[率次]|权重|WORD|TERM|FREQ(?:UENCY)?|TAG|POS|WEIGHT"
)
_SHOWN_CHARS = 40


class Row(NamedTuple):
    cells: list[str]
    """Folded."""
    origin: str

    def error(self, expected: str) -> InvalidInputError:
        found = " ".join(self.cells)[:_SHOWN_CHARS]
        return InvalidInputError(f"{self.origin}: expected {expected}, but found {found!r}.")


def read_table(path: Path, encoding: str | None = None) -> list[Row]:
    """The rows of a file, under its header if it has one. The encoding may be guessed."""
    rows = list(_rows(path, encoding))
    headers = (at for at, row in enumerate(rows[:HEADER_LINES], 1) if _is_header(row.cells))
    return rows[next(headers, 0) :]


def _is_header(cells: list[str]) -> bool:
    return len(cells) > 1 and all(map(_HEADING.fullmatch, cells))


def _rows(path: Path, encoding: str | None) -> Iterator[Row]:
    """Those that are neither blank nor `#` comments."""
    try:
        with path.open(encoding=encoding) if encoding else open_text(path) as file:
            for number, line in enumerate(file, 1):
                if not _COMMENT.match(line) and (cells := _CELL.findall(fold(line))):
                    yield Row(cells, f"{path}:{number}")
    except OSError as error:
        raise InvalidInputError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeError as error:
        raise InvalidInputError(f"Cannot read {path}: it is not text. Save it as UTF-8.") from error
