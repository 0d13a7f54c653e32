"""A table in the sheets of an Excel, WPS or OpenDocument workbook."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date
from functools import reduce
from itertools import chain, islice
from pathlib import Path

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetVisibleEnum,
)

from xunlu.archives import ZIP_MAGIC, first_bytes, open_zip, plain_copy
from xunlu.errors import InvalidInputError
from xunlu.limits import HEADER_LINES, MIB
from xunlu.tables.rows import BadRow, Columns, Record, Row, rows_under

MAX_SHEET_CELLS = 20_000_000

_FILLED_CELL = re.compile(
    rb'[<:]c\b[^<>]{1,80}?\br="([A-Z]{1,3})(\d{1,9})"[^<>/]*>'
)  # <c t="s" r="B7">
_MAX_REPEATED_CHARACTERS = 200


def read_workbook(path: Path, columns: Columns) -> Iterator[Row | BadRow]:
    """Every visible sheet that has the header."""
    first_row, found = "", False
    for name, sheet in _sheets(path):
        records = (
            (line, list(map(_text, cells))) for line, cells in enumerate(sheet.iter_rows(), 1)
        )
        filled = (record for record in records if any(record[1]))
        top = list(islice(filled, HEADER_LINES))
        fits = [columns.fit(cells) for _, cells in top]
        if any(fits):
            found, start = True, fits.index(max(fits))
            below = _unmerged(sheet, chain(top[start + 1 :], filled))
            rows = rows_under(columns.names(top[start][1]), chain([top[start]], below))
            yield from (row._replace(sheet=name) for row in rows)
        elif top:
            first_row = first_row or ",".join(top[0][1])
    if not found:
        raise columns.missing(first_row)


def _unmerged(sheet: CalamineSheet, records: Iterable[tuple[int, list[str]]]) -> Iterator[Record]:
    """A short cell that is merged down several rows, as a date may be, is repeated in each."""
    merges: dict[int, list[tuple[int, int]]] = defaultdict(list)
    with suppress(MergedCellsNotSupported):
        for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
            merges[top + 1].append((left - (sheet.start or (0, 0))[1], bottom + 1))
    held: dict[int, tuple[str, int]] = {}
    for line, cells in records:
        for column, last in merges.get(line, ()):
            if 0 <= column < len(cells) and len(cells[column]) <= _MAX_REPEATED_CHARACTERS:
                held[column] = cells[column], last
        for column, (text, last) in held.items():
            if line <= last:
                cells[column] = text
        yield line, cells


def _sheets(path: Path) -> Iterator[tuple[str, CalamineSheet]]:
    if first_bytes(path).startswith(ZIP_MAGIC):
        with open_zip(path) as archive:
            for name in archive.namelist():
                if name.startswith("xl/worksheets/"):
                    with archive.open(name) as member, plain_copy(member, path) as copy:
                        _check_extent(copy)
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            sheets = workbook.sheets_metadata
            shown = [about.name for about in sheets if about.visible == SheetVisibleEnum.Visible]
            for name in shown:
                try:
                    sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
                except MergedCellsNotSupported:
                    sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
                if sheet.height:
                    yield name if len(shown) > 1 else "", sheet
    except CalamineError as error:
        raise InvalidInputError(f"it is not a workbook that can be read ({error})") from error


def _check_extent(sheet: Path) -> None:
    """calamine fills the rectangle up to a stray cell, and ends the process if it cannot."""
    rows = width = 0
    with sheet.open("rb") as file:
        tail = b""
        while chunk := file.read(MIB):
            cells = _FILLED_CELL.findall(tail + chunk)
            rows = max([rows, *(int(row) for _, row in cells)])
            width = max([width, *map(_column_number, {column for column, _ in cells})])
            tail = chunk[-200:]
    if rows * width > MAX_SHEET_CELLS:
        raise InvalidInputError(
            f"a sheet reaches to row {rows:,} and column {width:,}, "
            f"over {MAX_SHEET_CELLS:,} cells. Delete stray cells, or save it as CSV"
        )


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters, 0)


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return cell.isoformat() if isinstance(cell, date) else str(cell)
