"""What text, Word and PDF files are read into: paragraphs, with a table's rows among them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from xunlu.text import CELL_SEPARATOR

GENRE = re.compile(r"(?:通告|通知|公告|公示|通报|提示|提醒|方案|预案|批复|决定|的函|[览划细]表)$")
"""How an official title ends."""

_HAN = "\u2e80-\u2fdf\u3001-\u303f\u3400-\u9fff\uff01-\uff0f\uff1a-\uff20“”"
_SPACE_BY_HAN = re.compile(rf"(?<=[{_HAN}]) (?!\|)|(?<!\|) (?=[{_HAN}])")  # 解 放 东 路 3 月 5 日
_LATIN = re.compile(r"[A-Za-z,.]")
# A cell with more than this belongs to a table that lays out the page.
_MAX_CELL_CHARS = 300


class Paragraph(NamedTuple):
    text: str
    size: float = 0
    """Of its type, in points; 0 if unknown."""
    red: bool = False


class Content(NamedTuple):
    paragraphs: list[Paragraph]
    pictures: bool = False
    """Whether it has any."""
    scanned: bool = False
    """Whether some page cannot be read."""


def row_paragraphs(cells: Sequence[Sequence[Paragraph]]) -> list[Paragraph]:
    """A row of data as one line, as a web page's is. An empty cell keeps its place."""
    texts = [" ".join(paragraph.text for paragraph in cell) for cell in cells]
    if sum(map(bool, texts)) > 1 and max(map(len, texts)) <= _MAX_CELL_CHARS:
        return [Paragraph(CELL_SEPARATOR.join(texts).strip())]
    return [paragraph for cell in cells for paragraph in cell]


def close_up(text: str) -> str:
    """Drop the spaces that typesetting leaves among Chinese.

    >>> close_up("通  告 3 月 5 日 22:00 G65 K12")
    '通告3月5日22:00 G65 K12'
    """
    return _SPACE_BY_HAN.sub("", " ".join(text.split()))


def unwrap(lines: Sequence[str]) -> str:
    """Join the lines of a paragraph. Only Latin words had a space where they were wrapped."""
    return "".join(
        f" {line}" if _LATIN.match(above[-1:]) and _LATIN.match(line) else line
        for above, line in zip(["", *lines], lines, strict=False)
    )


def is_red(red: int, green: int, blue: int) -> bool:
    return red > 160 and max(green, blue) < 90
