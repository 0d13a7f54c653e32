"""A table's header, and its rows by the names of their columns."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from xunlu.errors import InvalidInputError
from xunlu.text import fold

MAX_HEADER_CHARACTERS = 20_000

_DECORATION = re.compile(r"\(.*?\)|[\s_*\-]")  # 经度 (度)*


class Row(NamedTuple):
    line: int
    """Where it starts in its file or sheet, from 1."""
    cells: dict[str, str]
    """Those that are not empty, by the caller's column name, else by heading in lower case."""
    sheet: str = ""
    """Its name, if the workbook shows several."""


class BadRow(NamedTuple):
    line: int
    reason: str
    """bad_quotes, bad_encoding, too_many_cells or cut_short."""
    message: str
    sheet: str = ""


class Columns:
    """The columns that a caller knows."""

    def __init__(
        self,
        aliases: Mapping[str, Iterable[str]],
        required: Sequence[Sequence[str]],
        described: str = "",
    ) -> None:
        """A header needs every column of one `required` group. `described` words that need."""
        self._names = {
            plain_heading(alias): name
            for name, others in aliases.items()
            for alias in (name, *others)
        } | {plain_heading(name): name for name in chain(*required)}
        self._required = required
        self._described = described or ", or ".join(map(" + ".join, required))

    def names(self, header: Sequence[str]) -> list[str]:
        return [self._names.get(plain_heading(cell), cell.strip().lower()) for cell in header]

    def fit(self, header: Sequence[str]) -> int:
        """How many of the columns a row names, or 0 if it lacks a required one."""
        if sum(map(len, header)) > MAX_HEADER_CHARACTERS:
            return 0
        known = set(self.names(header)).intersection(self._names.values())
        return len(known) if any(map(known.issuperset, self._required)) else 0

    def missing(self, first_row: str) -> InvalidInputError:
        found = f"it starts with {first_row[:80]!r}" if first_row else "it is empty"
        return InvalidInputError(f"it has no header with the columns {self._described} ({found})")


Record = tuple[int, list[str]] | BadRow


def plain_heading(heading: str) -> str:
    """The spelling in which headings are compared."""
    return _DECORATION.sub("", fold(heading).lower())


def rows_under(names: list[str], records: Iterable[Record]) -> Iterator[Row | BadRow]:
    header_cells = None
    for record in records:
        if isinstance(record, BadRow):
            yield record
            continue
        line, cells = record[0], [cell.strip() for cell in record[1]]
        if header_cells is None:
            header_cells = cells
        elif any(cells[len(names) :]):
            message = f"it has {len(cells)} cells and the header {len(names)}"
            yield BadRow(line, "too_many_cells", message)
        elif any(cells) and cells != header_cells:  # pasted tables repeat their header
            # Backwards, so that the first of two columns with one name wins.
            pairs = reversed(list(zip(names, cells, strict=False)))
            yield Row(line, {name: cell for name, cell in pairs if name and cell})
