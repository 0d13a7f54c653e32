"""Pages of lines as paragraphs: no page numbers or running heads, and no name broken in two."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median_low
from typing import NamedTuple

from crawler_svc.formats.paragraphs import GENRE, Paragraph, unwrap
from crawler_svc.formats.pdf.lines import Line
from xunlu.text import CELL_SEPARATOR

_MARGIN_SHARE = 0.13
_MIN_COLUMN_CHARS = 12
_MIN_COLUMN_LINES = 6
"""Fewer lines do not show where a column's edges are."""
_MAX_TITLE_LINES = 4
_LONG_SHARE = 0.7
_PARAGRAPH_PITCH = 1.4
# In ems.
_FULL_SLACK = 2.1
_INDENT = 0.8
_MIN_MEASURE = 12

_COUNTED_PAGE = r"第\d+页[,，/ ]?(?:共\d+页)?|共\d+页[,，/ ]?第\d+页|[-—–－] ?\d{1,3} ?[-—–－]"
_PAGE_COUNT = re.compile(_COUNTED_PAGE)  # — 2 —
_PAGE_NUMBER = re.compile(rf"{_COUNTED_PAGE}|(?:Page ?)?\d{{1,3}}(?: ?(?:/|of) ?\d{{1,3}})?")
_NUMERAL = r"(?:[一二三四五六七八九十]{1,3}|\d\d?)"
_ITEM = re.compile(rf"{_NUMERAL}[、.．](?!\d)|[(（]{_NUMERAL}[)）]|[①-⑳•●■]")  # （一）
_LABEL = re.compile(r"[^\W\d]{2,6}[:：]")  # 施工地点：
_TITLE = re.compile(rf"[^，。《]*关于[^，。《]*{GENRE.pattern}")  # 关于……的通告
_SIGNED_DAY = re.compile(r"\w{4}年\w{1,2}月\w{1,3}日")
_FINISHED = re.compile(r"(?:[。！？；：!?;]|(?<!\d)[.:])[”）)]?$")


class Page(NamedTuple):
    lines: list[Line]
    top: float
    bottom: float


class _Column(NamedTuple):
    """Where a column's text runs, and the usual distance between its baselines."""

    left: float
    right: float
    pitch: float
    length: float
    """Of a full line, if lines were wrapped by counting characters; else infinite."""


def to_paragraphs(pages: list[Page]) -> list[Paragraph]:
    heads = Counter(key for page in pages for key in {_head(line, page) for line in page.lines})
    running = {key for key, count in heads.items() if key and count >= max(2, len(pages) // 3)}
    bodies = [
        [line for line in page.lines if not _is_margin(line, page, running)] for page in pages
    ]
    paragraphs: list[list[Line]] = []
    above: tuple[Line, _Column] | None = None
    for lines in (column for body in bodies for column in _columns(body)):
        column = _measure(lines)
        if above and len(lines) < _MIN_COLUMN_LINES and column.right <= above[1].right:
            column = above[1] if column.left >= above[1].left - 1 else column
        for line in lines:
            if not above or _is_title(paragraphs[-1]) or not _continues(*above, line, column):
                paragraphs.append([])
            paragraphs[-1].append(line)
            above = line, column
    return [
        Paragraph(unwrap([line.text for line in lines]), lines[0].size, lines[0].red)
        for lines in paragraphs
    ]


def _is_title(lines: list[Line]) -> bool:
    """One that happens to fill its last line must not run on into the text."""
    text = "".join(line.text for line in lines[:_MAX_TITLE_LINES])
    return len(lines) <= _MAX_TITLE_LINES and bool(_TITLE.fullmatch(text))


def _head(line: Line, page: Page) -> tuple[str, int] | None:
    """What a line in the top or bottom margin would share with its copies on other pages."""
    share = (line.y - page.top) / (page.bottom - page.top)
    if not line.size or _MARGIN_SHARE < share < 1 - _MARGIN_SHARE:
        return None
    words = [piece.text for piece in line.pieces if not _PAGE_NUMBER.fullmatch(piece.text)]
    return _PAGE_COUNT.sub("", "".join(words)), round(line.y)


def _is_margin(line: Line, page: Page, running: set[tuple[str, int]]) -> bool:
    head = _head(line, page)
    if line is page.lines[0] or line is page.lines[-1]:
        return head in running or bool(_PAGE_NUMBER.fullmatch(line.text))
    return head in running or bool(head and _PAGE_COUNT.fullmatch(line.text))


def _columns(lines: list[Line]) -> Iterator[list[Line]]:
    """A gazette's two columns, one after the other, and what spans both in its place."""
    paired = [
        line.pieces
        for line in lines
        if len(line.pieces) == 2 and all(len(p.text) >= _MIN_COLUMN_CHARS for p in line.pieces)
    ]
    is_prose = any("。" in left.text for left, _ in paired)
    if len(paired) < _MIN_COLUMN_LINES or not is_prose:
        yield from filter(None, [lines])
        return
    gutter = (max(left.right for left, _ in paired) + min(right.left for _, right in paired)) / 2
    for spans, group in groupby(lines, lambda x: any(p.left < gutter < p.right for p in x.pieces)):
        stretch = list(group)
        for side in [None] if spans else [True, False]:
            halves = [
                line._replace(pieces=[p for p in line.pieces if side in (None, p.left < gutter)])
                for line in stretch
            ]
            yield from filter(None, [[line for line in halves if line.pieces]])


def _measure(lines: list[Line]) -> _Column:
    """Going by the body's type only: a letterhead or a table may be wider."""
    sizes: Counter[int] = Counter()
    for line in lines:
        sizes[round(line.size)] += len(line.text) if line.size else 0
    size = sizes.most_common(1)[0][0]
    alike = [line for line in lines if round(line.size) == size]
    body = [line for line in alike if CELL_SEPARATOR not in line.text] or alike
    pitch = median_low([below.y - line.y for line, below in pairwise(body)] or [2.0 * size])
    lengths = Counter(len(line.text) for line in body)
    longest = max(lengths, default=0)
    left, right = min(line.left for line in body), max(line.right for line in body)
    return _Column(left, right, pitch, longest if lengths[longest] > 1 else math.inf)


def _continues(above: Line, its: _Column, line: Line, column: _Column) -> bool:
    """Whether `line` is more of the paragraph that `above`, in `its` column, is in."""
    em, measure = above.size, its.right - its.left
    if not em or abs(line.size - em) > 1 or max(measure / em, len(above.text)) < _MIN_MEASURE:
        return False
    if CELL_SEPARATOR in above.text + line.text or _ITEM.match(line.text):
        return False
    if line.y - above.y > _PARAGRAPH_PITCH * max(column.pitch, em):
        return False
    is_long = above.right - above.left >= _LONG_SHARE * measure
    is_full = is_long and above.right >= its.right - _FULL_SLACK * em
    is_full |= len(above.text) >= its.length
    indent = line.left - column.left
    if _FINISHED.search(above.text):
        return is_full and indent < _INDENT * em and not _LABEL.match(line.text)
    if _LABEL.match(line.text) and _LABEL.match(above.text) and its.right - above.right > em:
        return False
    if indent >= _INDENT * em:  # only a hanging indent goes on
        return is_full and indent < measure / 3
    if is_full:
        return True
    starts_anew = _LABEL.match(line.text) or _SIGNED_DAY.fullmatch(line.text)
    return is_long and not starts_anew and not GENRE.search(above.text)
