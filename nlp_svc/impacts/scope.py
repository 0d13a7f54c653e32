"""Whom and what an impact applies to: direction, parts of the road, vehicles and conditions."""

import re

from nlp_svc.impacts.conditions import EXCEPTION, HALF_OPEN, NARROWING, UNAFFECTED, find_provisos
from nlp_svc.impacts.vehicles import Barred, read_barred
from nlp_svc.names import Passage
from nlp_svc.names.details import DIRECTION
from xunlu.v1 import tetrad_pb2 as pb

_PART_WORDS = {
    pb.ROAD_PART_MAIN_LINE: "主线 主路 主道 主桥 主辅路 主辅道",
    pb.ROAD_PART_RAMP: "匝道",
    pb.ROAD_PART_ENTRANCE: "入口 进口 上道口 上站 出入口 进出口",
    pb.ROAD_PART_EXIT: "出口 下道口 出入口 进出口",
    pb.ROAD_PART_LANE: "车道 行车线 快线 慢线 路肩",
    pb.ROAD_PART_FOOTWAY: "人行道 人行步道 非机动车道 自行车道 慢行道",
    pb.ROAD_PART_SIDE_ROAD: "辅路 辅道 主辅路 主辅道",
}
_PARTS = {
    word: [part for part, named in _PART_WORDS.items() if word in named.split()]
    for words in _PART_WORDS.values()
    for word in words.split()
}
# 匝道附近 and 入口至某路 say where, not what.
_PART = re.compile(f"(?:{'|'.join(sorted(_PARTS, key=len, reverse=True))})(?!附近|以[东西南北]|至)")
# 北半幅, 最右侧一条车道
_WHICH_PART = re.compile(
    r"[东西南北左右]半幅|(?:最?[东西南北左右内外]侧|第?[一二两三四][条个根股、]?"
    r"|第?(?<![\d向])\d[条个根股、]?|应急|超|快|慢){1,4}"
    r"(?:非?机动|行)?(?:车道|人行道|半幅)"
)
_DIRECTION_WORDS = "向往至行圈"
# Every direction soon has one of those, and looking for it is far cheaper than reading a place.
_DIRECTION = re.compile(
    rf"(?=[^{_DIRECTION_WORDS}]{{0,4}}+[{_DIRECTION_WORDS}])(?:{DIRECTION}|[东西南北]行方向)"
)
_MAY_HAVE_DIRECTION = re.compile("[向往]|[上下]行|至[东西南北]")
_ADVICE = re.compile("请|建议|绕行|绕道|改[走经由]|借用")
_MEASURE = re.compile("封闭(?<!不封闭)|关闭|禁止|禁行|占用|管制")
# A long run with no comma is cut, which bounds both the work and a quotation.
_CLAUSE = re.compile(r"[^,。;\n\s][^,。;\n]{0,199}")
_RECENT = 50  # how many of an impact's quotations a new one is compared with


def read_scope(impact: pb.Impact, passage: Passage, masked: str, start: int, end: int) -> None:
    """Fill in what the words between two offsets, and any provisos after them, say of scope."""

    def set_aside(exception: re.Match[str]) -> str:
        first, last = start + exception.start(), start + exception.end()
        if impact.spans and first <= impact.spans[0].start < last:
            return exception[0]  # 除某路封闭外 is the closure itself
        _quote(impact, passage, first, last)
        return " " * (last - first)

    words = EXCEPTION.sub(set_aside, masked[start:end])
    for found in _CLAUSE.finditer(words):
        _read_clause(impact, passage, found[0].rstrip(), start + found.start())
    if impact.effect != pb.EFFECT_REOPENED:
        for proviso in find_provisos(masked, end):
            _quote(impact, passage, *proviso)
    else:
        for found in HALF_OPEN.finditer(masked, start, end):
            _quote(impact, passage, *found.span())


def _read_clause(impact: pb.Impact, passage: Passage, clause: str, offset: int) -> None:
    spared = UNAFFECTED.search(clause)
    if spared or NARROWING.search(clause):
        _quote(impact, passage, offset, offset + len(clause))
    if aside := spared or _ADVICE.search(clause):
        # In 匝道封闭主线正常通行, only the words up to the measure say what it covers.
        measure = _MEASURE.search(clause, 0, aside.start())
        if measure:
            clause = clause[: measure.end() if spared else aside.start()]
        elif spared or impact.effect != pb.EFFECT_DIVERTED:
            return
    _read_direction(impact, passage, clause, offset)
    _read_parts(impact, passage, clause, offset)
    if barred := read_barred(clause):
        agrees = _add_vehicles(impact.vehicles, barred)
        impact.vehicles.spans.extend(passage.span(offset + a, offset + b) for a, b in barred.spans)
        if not (barred.exact and agrees):
            _quote(impact, passage, offset, offset + len(clause))


def _read_direction(impact: pb.Impact, passage: Passage, clause: str, offset: int) -> None:
    for found in _DIRECTION.finditer(clause) if _MAY_HAVE_DIRECTION.search(clause) else ():
        start, end = offset + found.start(), offset + found.end()
        written = passage.original[start:end]
        if not impact.direction:
            impact.direction = written
            impact.spans.append(passage.span(start, end))
        elif written not in impact.direction and impact.direction not in written:
            _quote(impact, passage, offset, offset + len(clause))  # the field holds only one


def _read_parts(impact: pb.Impact, passage: Passage, clause: str, offset: int) -> None:
    parts = list(_PART.finditer(clause))
    for found in parts:
        impact.parts.extend([part for part in _PARTS[found[0]] if part not in impact.parts])
        impact.spans.append(passage.span(offset + found.start(), offset + found.end()))
    for found in _WHICH_PART.finditer(clause) if parts or "半幅" in clause else ():
        _quote(impact, passage, offset + found.start(), offset + found.end())


def _add_vehicles(vehicles: pb.Vehicles, barred: Barred) -> bool:
    """Add a clause's vehicles, and return whether they fit with those of earlier clauses.

    Limits narrow classes, so 限高4米,禁止货车通行 would read as tall lorries only.
    """
    had_limits = bool(vehicles.over_height or vehicles.over_weight or vehicles.over_width)
    fits = not ((had_limits and barred.classes) or (vehicles.classes and barred.limits))
    if not fits and had_limits != bool(barred.limits):
        return False
    vehicles.classes.extend([each for each in barred.classes if each not in vehicles.classes])
    for field, amount in barred.limits.items():
        if getattr(vehicles, field) in (0, amount):
            setattr(vehicles, field, amount)
        else:
            fits = False
    return fits


def _quote(impact: pb.Impact, passage: Passage, start: int, end: int) -> None:
    quoted = (each.span for each in impact.conditions[-_RECENT:])
    if not any(span.start <= start and end <= span.end for span in quoted):
        impact.conditions.add(text=passage.original[start:end], span=passage.span(start, end))
