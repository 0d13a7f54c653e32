"""Glyphs as lines of text, by where they stand and not by the order they were drawn in."""

from collections.abc import Iterable
from itertools import pairwise
from statistics import median, median_low
from typing import NamedTuple

from crawler_svc.formats.paragraphs import close_up
from xunlu.text import CELL_SEPARATOR

# In ems.
_BASELINE_SLACK = 0.45
_OVERPRINT = 0.15
_WORD_GAP = 0.2
_COLUMN_GAP = 1.5


class Glyph(NamedTuple):
    char: str
    left: float
    right: float
    y: float
    """Of its baseline."""
    size: float
    red: bool = False


class Piece(NamedTuple):
    """A stretch of a line with no wide gap in it."""

    text: str
    left: float
    right: float


class Line(NamedTuple):
    pieces: list[Piece]
    y: float
    size: float = 0
    """0 for a row of a ruled table."""
    red: bool = False

    @property
    def left(self) -> float:
        return self.pieces[0].left

    @property
    def right(self) -> float:
        return self.pieces[-1].right

    @property
    def text(self) -> str:
        """Wide gaps part the cells of a table without rules, unless they space out a word."""
        texts = [piece.text for piece in self.pieces]
        if sum(len(text) > 1 for text in texts) > 1:
            return CELL_SEPARATOR.join(texts)
        return close_up(" ".join(texts)) if self.size else texts[0]


def to_lines(glyphs: Iterable[Glyph]) -> list[Line]:
    rows: list[list[Glyph]] = []
    for glyph in sorted(glyphs, key=lambda glyph: glyph.y):
        if not rows or glyph.y - rows[-1][0].y > _BASELINE_SLACK * glyph.size:
            rows.append([])
        rows[-1].append(glyph)
    return [_line(row) for row in rows if not all(glyph.char.isspace() for glyph in row)]


def _line(row: list[Glyph]) -> Line:
    row.sort(key=lambda glyph: glyph.left + glyph.right)
    spaced = {glyph for before, glyph in pairwise(row) if before.char.isspace()}
    glyphs = [glyph for glyph in row if not glyph.char.isspace()]
    size = median(glyph.size for glyph in glyphs)
    # Letters that are all set apart, as in a justified line, must not make 2026 four numbers.
    tracking = max(0, median_low([b.left - a.right for a, b in pairwise(glyphs)] or [0]))
    groups = [[glyphs[0]]]
    for glyph in glyphs[1:]:
        last = groups[-1][-1]
        gap = glyph.left - last.right
        if glyph.char == last.char and glyph.left - last.left < _OVERPRINT * size:
            continue  # bold, made by printing twice
        if gap > _COLUMN_GAP * size:
            groups.append([])
        elif glyph in spaced or gap > tracking + _WORD_GAP * size:
            groups[-1].append(glyph._replace(char=" "))
        groups[-1].append(glyph)
    pieces = [
        Piece(close_up("".join(glyph.char for glyph in group)), group[0].left, group[-1].right)
        for group in groups
    ]
    return Line(pieces, glyphs[0].y, size, all(glyph.red for glyph in glyphs))
