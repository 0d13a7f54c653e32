"""Paragraphs as a document: which of the opening lines are its title, and which its date."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import takewhile

from crawler_svc.formats.paragraphs import (
    GENRE,
    Content,
    Paragraph,
    close_up,
    unwrap,
)
from xunlu.errors import InvalidInputError
from xunlu.text import CELL_SEPARATOR, fold
from xunlu.times import parse_time
from xunlu.v1.document_pb2 import Document

_OPENING_LINES = 12
_MAX_TITLE_LINES = 4
_MAX_LINE_CHARS = 100
_MAX_CAPTION_CHARS = 40
"""With no more text than this, a document's picture is the notice."""

_PROSE = re.compile(r"[。;]|[:,、.]$|^(?:[一二三四五六七八九十]、|\([一二三四五六七八九十]\))")
_LETTERHEAD = r".{2,30}文件"  # 桂林市公安局文件
_NUMBER = r".{0,12}[〔\[(【﹝]\d{4}[〕\])】﹞]第?\d+号.{0,12}"  # 市交〔2026〕3号
_SERIAL = r"\(?(?:\d{4}年)?第?\d+[号期]?\)?"  # （2026年第3号）
_MARK = r"附件\d{0,2}:?|[特加]急|.{0,4}公开|签发人:.*"
_BYLINE = r"(?:来源|作者|发[布文]\w\w):.*|\d{4}[-/.年]\d\d?[-/.月]\d\d?日?"
_FURNITURE = re.compile(f"{_LETTERHEAD}|{_NUMBER}|{_SERIAL}|{_MARK}|{_BYLINE}")
_FIELD = re.compile(r"\w{0,4}(?:时间|日期|地点|路段|范围):")  # 施工时间：3月5日
_TITLE_LABEL = re.compile(r"^(?:标题|题目)[:：] ?")
_PUBLISHED = re.compile(r"发布(?:时间|日期): ?(\d{4}[-/.年]\d\d?[-/.月]\d\d?日?(?: ?\d\d?:\d\d)?)")


def to_notice(content: Content, title: str = "") -> Document:
    """A given title outranks the content's own, which then stays in the text if it differs."""
    paragraphs = content.paragraphs
    lines = [paragraph.text for paragraph in paragraphs]
    found = _find_title(paragraphs)
    own = _TITLE_LABEL.sub("", _joined(lines[found.start : found.stop]))
    rest = lines[: found.start] + lines[found.stop :]
    is_picture = content.pictures and sum(map(len, rest)) <= _MAX_CAPTION_CHARS
    document = Document(title=title or own, picture_only=content.scanned or is_picture)
    if own not in document.title or not (rest or document.picture_only):
        rest.insert(found.start, own)
    document.text = "\n".join(rest)
    for line in lines[:_OPENING_LINES]:
        if len(line) <= _MAX_LINE_CHARS and (date := _PUBLISHED.search(fold(line))):
            with suppress(InvalidInputError):
                document.published.FromDatetime(parse_time(date[1]))
    return document


def _find_title(paragraphs: Sequence[Paragraph]) -> range:
    """The first lines that end as a title does, else the largest of the opening lines."""
    opening = list(takewhile(_is_heading, paragraphs[:_OPENING_LINES]))
    runs = list(_runs(opening))
    ended = [
        range(run.start, at + 1)
        for run in runs
        for at in run[:_MAX_TITLE_LINES]
        if GENRE.search(_plain(opening[at]))
    ]
    if ended:  # a bare 通告 may stand over the title proper
        about = (run for run in ended if any("关于" in _plain(opening[at]) for at in run))
        return next(about, ended[0])
    if not runs:
        return range(0)
    run = max(runs, key=lambda run: opening[run.start].size)
    stands_out = opening[run.start].size > paragraphs[-1].size > 0
    return run[: _MAX_TITLE_LINES if stands_out else 1]


def _runs(opening: Sequence[Paragraph]) -> Iterator[range]:
    """The stretches of lines that are set alike, less the letterhead and the like."""
    start = 0
    for at, paragraph in enumerate(opening):
        if _is_furniture(paragraph):
            start = at + 1
            continue
        below = opening[at + 1 : at + 2]
        if not below or _is_furniture(below[0]) or abs(below[0].size - paragraph.size) > 1:
            yield range(start, at + 1)
            start = at + 1


def _is_heading(paragraph: Paragraph) -> bool:
    if len(paragraph.text) > _MAX_LINE_CHARS:
        return False
    text = _plain(paragraph)
    is_body = CELL_SEPARATOR in paragraph.text or _PROSE.search(text) or _FIELD.match(text)
    return not is_body or bool(_FURNITURE.fullmatch(text))


def _is_furniture(paragraph: Paragraph) -> bool:
    text = _plain(paragraph)
    if "关于" in text:
        return False
    return bool(_FURNITURE.fullmatch(text)) or (paragraph.red and not GENRE.search(text))


def _plain(paragraph: Paragraph) -> str:
    return fold(paragraph.text).replace(" ", "")


def _joined(lines: Sequence[str]) -> str:
    """Titles are often spaced out, as 通　告 is. Other spaces part a headline's clauses."""
    return unwrap([close_up(line) if max(map(len, line.split())) == 1 else line for line in lines])
