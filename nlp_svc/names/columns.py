"""What a table's header says of the cells below it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from nlp_svc.names.sections import Extent
from xunlu.text import CELL_SEPARATOR


class Row(NamedTuple):
    """A table row, and its cells that hold a section's ends and a way round."""

    start: int
    end: int
    first: Extent | None
    last: Extent | None
    detour: Extent | None


_COLUMNS = (
    re.compile(
        r"(?:路段|施工|管制|封闭)?(?:起|起点|起始[点地]|起始(?:位置|路口)|起点(?:位置|名称|桩号))"
    ),
    re.compile(
        r"(?:路段|施工|管制|封闭)?(?:止|[终止讫]点|终止[点地]|终止(?:位置|路口)|[终止]点(?:位置|名称|桩号))"
    ),
    re.compile(r"(?:建议|车辆)?(?:绕行|分流|替代)\w{0,4}"),
)
_ROW = re.compile(r"^[^\n|]*+\|.*", re.MULTILINE)
_BLANK = " -—/无"


def find_rows(masked: str) -> Iterator[Row]:
    """Yield the rows under a header that has a 起点, 终点 or 绕行路线 column."""
    if CELL_SEPARATOR not in masked:
        return
    columns: list[int | None] = []
    width = previous_end = 0
    for line in _ROW.finditer(masked):
        cells = line[0].split(CELL_SEPARATOR)
        if line.start() > previous_end + 1:
            columns = []
        previous_end = line.end()
        headed = [] if "\ue000" in line[0] else [_column(title, cells) for title in _COLUMNS]
        if any(column is not None for column in headed):
            columns, width = headed, len(cells)
        elif columns and len(cells) == width:
            yield Row(*line.span(), *(_cell(cells, column, line.start()) for column in columns))


def _column(title: re.Pattern[str], cells: list[str]) -> int | None:
    return next((column for column, cell in enumerate(cells) if title.fullmatch(cell)), None)


def _cell(cells: list[str], column: int | None, start: int) -> Extent | None:
    if column is None or not cells[column].strip(_BLANK):
        return None
    start += sum(len(cell) + len(CELL_SEPARATOR) for cell in cells[:column])
    return start, start + len(cells[column])
