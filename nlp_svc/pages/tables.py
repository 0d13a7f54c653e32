"""Table rows as lines of text, each complete in itself."""

from typing import NamedTuple

from xunlu.text import CELL_SEPARATOR

# A cell with more than this belongs to a table that lays out the page, not to a table of data.
_MAX_CELL_CHARS = 300
MAX_CELL_LINES = 8
_MAX_CELL_LINKS = 2
_MAX_COLUMNS = 50
_MAX_REPEATED_CHARS = 200


class Cell(NamedTuple):
    text: str
    is_data: bool
    rows: int
    columns: int

    @classmethod
    def of(cls, lines: list[str], links: int, framing: bool, rows: int, columns: int) -> "Cell":
        """A framing cell holds a headline or another table."""
        if framing or len(lines) > MAX_CELL_LINES or links > _MAX_CELL_LINKS:
            return cls("", False, rows, columns)
        text = " ".join(filter(None, lines))
        return cls(text, len(text) <= _MAX_CELL_CHARS, rows, columns)


class Table:
    """Takes a table's rows in order. A cell that spans rows, as a date may, is repeated in each."""

    def __init__(self) -> None:
        self._from_above: dict[int, Cell] = {}

    def line(self, cells: list[Cell]) -> str | None:
        """The row as one line, in which an empty cell keeps its place. None if it is not data."""
        above, self._from_above = self._from_above, {}
        if not all(cell.is_data for cell in cells):
            return None
        placed, column = dict(above), 0
        for cell in cells:
            while column in above:
                column += above[column].columns
            placed[column] = cell
            column += cell.columns
        spanning = {at: cell for at, cell in placed.items() if cell.rows > 1 and at < _MAX_COLUMNS}
        if sum(len(cell.text) for cell in spanning.values()) <= _MAX_REPEATED_CHARS:
            self._from_above = {at: c._replace(rows=c.rows - 1) for at, c in spanning.items()}
        texts = [placed[at].text for at in sorted(placed)]
        return CELL_SEPARATOR.join(texts).strip() if sum(map(bool, texts)) > 1 else None


def span(attribute: str | None) -> int:
    """The value of a rowspan or colspan attribute."""
    if not attribute:
        return 1
    digits = attribute.strip()[:4]
    return max(1, int(digits)) if digits.isdecimal() else 1
