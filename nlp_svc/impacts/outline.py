"""A notice's outline: numbered items, phases, labelled lines, table rows and sentences.

News often runs a whole notice together on one line, so nothing here relies on line breaks.
"""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from xunlu.text import CELL_SEPARATOR

Item = tuple[int, ...]
"""The items around a place, outermost first, each as the offset of its first words."""


class Heading(IntEnum):
    """What a label or a table's header says that the words under it are."""

    NONE = 0
    TIME = 1
    PLACE = 2
    MEASURE = 3
    DETOUR = 4
    ASIDE = 5


_HEADINGS = {
    Heading.DETOUR: (
        r"(?:绕行|分流)(?:路[线径]|线路|方案|建议|提示|方式|道路|路段)|建议绕行"
        r"|[由自从]?[东西南北][向往][东西南北](?:方向|行驶)?的?车辆(?=:)"
    ),
    Heading.ASIDE: (
        r"(?:温馨|通行|出行|安全)提[示醒]|注意事项|停车(?:管理|指引|场)|途经(?:站点|道路)|走向|回程"
        r"|(?:运营|运行)路线"
        r"|(?:首末班?车?|发车|运营|营运)时间|起止点|[起终止]点|(?:项目|工程)名称|(?:施工|建设)单位"
        r"|正常(?:运营|通行)的?(?:线路|路段|道路)"
    ),
    Heading.PLACE: r"(?:时间[及和与、])?(?:路段|道路|范围|区域|地点|位置|路名|部位)",
    Heading.TIME: r"时间|时段|期限|工期|日期",
    Heading.MEASURE: r"措施|方式|交通组织|占用情况",
}
_HEADING = re.compile("|".join(f"(?P<{kind.name}>{words})" for kind, words in _HEADINGS.items()))
_QUALIFIER = r"(?:临时|交通|具体|计划|道路|施工|封闭|管制|管控|[限禁]行|占道|实施|调整后?|起止)"
# 施工时间:, or after a number with no colon: 一、管制路段
_LABEL = re.compile(
    rf" ?{_QUALIFIER}{{0,3}}(?:{_HEADING.pattern})(?:安排|如下|为|是)?(?P<colon> ?:)?"
)

_HAN = "[一二三四五六七八九十]"
_AFTER_BREAK = r"(?<![^\s。;:!])"
_NUMBERS = {
    "han": rf"(?<![周期第之初统唯、至])(?<!{_HAN}){_HAN}{{1,3}}、",  # 二、 but not 周二、
    "bracketed_han": rf"\({_HAN}{{1,3}}\)",
    "bracketed": r"\(\d{1,2}\)|[①-⑳]",
    "arabic": rf"{_AFTER_BREAK}\d{{1,2}}[、.](?!\d++(?![年月]))|(?<![\da-zA-Z.:、+-])\d\.(?!\d)",
    "phase": rf"第(?:{_HAN}|\d)阶段|{_AFTER_BREAK}{_HAN}期(?=[:(])|阶段{_HAN}(?=[:(])",
}
# A label straight after the last one's words: 路段:解放路 施工时间:3月5日
_RUN_ON_LABEL = (
    r"(?<=[^\s。;、)通时路])"
    r"(?=(?: |施工|封闭|管制|限行|绕行)[一-龥]{0,2}(?:时间|路段|路线|措施):)"
)
_STYLES = "|".join(f"(?P<{style}>{number})" for style, number in _NUMBERS.items())
# Opening on a plain set of characters lets the engine skip the rest. It then steps back to read.
_BREAK = re.compile(
    rf"[。;!?\n(0-9①-⑳第阶 施封管限绕{_HAN[1:-1]}](?<=(?="
    rf"(?P<stop>[。!?\n])|(?P<pause>;|{_RUN_ON_LABEL})|{_STYLES})(?s:.))"
)
_LONGEST_LABEL = 18
_GROUPS = [(kind, kind.name) for kind in _HEADINGS]
_ANY_LABEL = re.compile(r"[一-龥]{2,6}:")
_FIELDS = {Heading.TIME, Heading.PLACE, Heading.MEASURE}
_ANNOUNCES = re.compile(r"(?:通告|公告|通知)如下")


class Sentence(NamedTuple):
    """The words between two stops, semicolons or item numbers."""

    start: int
    end: int
    item: Item
    stop: int
    """How many full stops and line breaks came before: a semicolon does not count."""
    heading: Heading
    """That of its own label, or else of the label that it stands under."""
    label_end: int
    """Where its own label ends; `start` if it has none."""
    introduces: bool
    """Whether it leads into a list, as 通告如下: does."""
    columns: tuple[Heading, ...]
    """For a table row, the heading of each cell; otherwise empty."""

    @property
    def labelled(self) -> bool:
        """Whether it opens with a label."""
        return self.label_end > self.start


def read_outline(masked: str) -> Iterator[Sentence]:
    """Yield a text's sentences, each with its place in the outline."""
    return _in_records(masked, _sentences(masked))


def _in_records(masked: str, sentences: Iterator[Sentence]) -> Iterator[Sentence]:
    """Labelled lines make an item of their own, in any order, until a label comes again."""
    record: Item = ()
    seen: set[Heading] = set()
    for sentence in sentences:
        if record and record[:-1] != sentence.item:
            record = ()
        if sentence.label_end > sentence.start and not _opens(sentence.item, sentence.start):
            if not record or sentence.heading in seen:
                record, seen = (*sentence.item, sentence.start), set()
            seen |= {sentence.heading} & _FIELDS
        elif record and not sentence.heading and not _ANY_LABEL.match(masked, sentence.start):
            record = ()
        yield sentence._replace(item=record) if record and not sentence.introduces else sentence


def _sentences(masked: str) -> Iterator[Sentence]:
    headings: dict[Item, Heading] = {}
    header: tuple[Heading, ...] = ()
    unheaded = Heading.NONE
    for start, end, item, stop in _cut(masked):
        words = masked[start:end].rstrip()
        if CELL_SEPARATOR in words:
            header = header or tuple(map(_column_heading, words.split(CELL_SEPARATOR)))
            yield Sentence(start, end, item, stop, unheaded, start, False, header)
            continue
        if header and masked.startswith("\n", start - 1):
            header = ()
        heading = headings.get(item) or headings.get(item[:-1], unheaded)
        introduces, label_end = words.endswith((":", "如下")), start
        may_have_label = item or ":" in words or len(words) <= _LONGEST_LABEL
        label = _LABEL.match(words) if may_have_label else None
        if label and (label["colon"] or label.end() == len(words) or _opens(item, start)):
            heading = next(kind for kind, name in _GROUPS if label[name])
            introduces, label_end = introduces or label.end() == len(words), start + label.end()
        # A label holds to the end of its item or, where there are no items, of its line.
        holds = item or not heading or words[-1:] == ":" or not masked.startswith(("\n", "。"), end)
        headings[item] = heading if holds else unheaded
        yield Sentence(start, end, item, stop, heading, label_end, introduces, ())


def _cut(masked: str) -> Iterator[tuple[int, int, Item, int]]:
    """A number in a style that is already open ends that item; any other opens one inside it."""
    open_items: dict[str, int] = {}
    item: Item = ()
    start = stop = 0
    for found in _BREAK.finditer(masked + "\n"):
        style = found.lastgroup or ""
        end, resume = found.span(style)
        if end < start:  # within the last number
            continue
        if start < end:
            if item and _ANNOUNCES.search(masked, start, end):  # a second notice
                open_items, item = {"notice": start}, (start,)
            yield start, end, item, stop
        start = resume
        if style == "stop":
            stop += masked[end - 1 : end] not in ("。", "\n")
        elif style != "pause":
            while style in open_items:
                open_items.popitem()
            open_items[style] = start
            item = tuple(open_items.values())


def _opens(item: Item, start: int) -> bool:
    return item[-1:] == (start,)


def _column_heading(cell: str) -> Heading:
    found = _HEADING.search(cell)
    return Heading[found.lastgroup] if found and found.lastgroup else Heading.NONE
