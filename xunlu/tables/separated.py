"""A table in a text file, whatever its separator and encoding."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path

from xunlu.errors import InvalidInputError
from xunlu.files import UNDECODED, open_text
from xunlu.limits import HEADER_LINES, MAX_DOCUMENT_BYTES
from xunlu.tables.rows import MAX_HEADER_CHARACTERS, BadRow, Columns, Record, Row, rows_under

_SEPARATORS = "\t,;|"  # the first wins a tie, so that a table of one column keeps its commas
_STATED_SEPARATOR = re.compile(r'"?sep=([^\w"\r\n])"?\s*', re.IGNORECASE)  # sep=;
_MAX_REREADINGS = 10
csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT_BYTES))


def read_text(path: Path, columns: Columns) -> Iterator[Row | BadRow]:
    with open_text(path, errors="surrogateescape") as file:
        lines = iter(partial(file.readline, 2 * MAX_DOCUMENT_BYTES), "")
        top = list(islice(lines, HEADER_LINES))
        stated = _STATED_SEPARATOR.fullmatch(top[0]) if top else None
        headers = [
            (number, separator, next(csv.reader([line], delimiter=separator), []))
            for number, line in enumerate(top)
            if len(line) <= MAX_HEADER_CHARACTERS
            for separator in (stated[1] if stated else _SEPARATORS)
        ]
        best = max(
            headers, key=lambda each: (columns.fit(each[2]), -each[0], len(each[2])), default=None
        )
        if not best or not columns.fit(best[2]):
            raise columns.missing(next(filter(None, map(str.strip, top)), ""))
        start, separator, header = best
        source = _Lines(chain(top[start:], lines), start + 1, path.stat().st_size)
        yield from rows_under(columns.names(header), _records(source, separator, len(header)))


class _Lines:
    """Lines for the csv module, which can be read again when a stray quote has swallowed them."""

    def __init__(self, lines: Iterator[str], number: int, file_size: int) -> None:
        self.number = number
        self.taken: list[str] = []
        self._lines = lines
        self._returned: deque[str] = deque()
        self._allowance = _MAX_REREADINGS * file_size

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        self.taken.append(self._returned.popleft() if self._returned else next(self._lines))
        return self.taken[-1]

    def end_row(self) -> None:
        self.number += len(self.taken)
        self.taken.clear()

    def return_all_but_first(self) -> None:
        self._allowance -= sum(map(len, self.taken))
        if self._allowance < 0:
            raise InvalidInputError(f"too many quotes are left open, up to line {self.number}")
        self._returned.extendleft(reversed(self.taken[1:]))
        del self.taken[1:]


def _records(lines: _Lines, separator: str, width: int) -> Iterator[Record]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        lines.end_row()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            lines.return_all_but_first()
            message = f"a quote is left open, or a cell is too long ({error})"
            yield BadRow(lines.number, "bad_quotes", message)
            continue
        if any(map(UNDECODED.search, lines.taken)):
            yield BadRow(lines.number, "bad_encoding", "it is not in the file's encoding")
        elif len(cells) < width and any(cells) and not lines.taken[-1].endswith(("\n", "\r")):
            yield BadRow(lines.number, "cut_short", "the file ends in the middle of this row")
        else:
            yield lines.number, cells
