"""What a sentence does to an earlier plan, where its effect and periods do not show it."""

import re

import msgspec

from xunlu.durations import Duration, find_durations
from xunlu.numerals import NUMBER, read_number
from xunlu.text import fold
from xunlu.v1 import tetrad_pb2 as pb

_REACH = 100
_SENTENCE_END = re.compile(r"[。!?\n]")
_DAY = re.compile(rf"(?<!\d)({NUMBER})[日号]")
# These stand straight before a date.
_CHANGED = "调整|变更|改"
_SOONER = re.compile(rf"(?:提前|{_CHANGED})[至到为]\Z")
_PUT_OFF = re.compile(rf"(?:推迟|延[迟期后]|顺延|{_CHANGED})[至到为]\Z")
# 封闭施工取消, 暂缓实施; but 管制已取消 lifts what is running
_CALLED_OFF = re.compile(r"暂缓|不再|延期|推迟|(?:施工|计划).*取消")
_AS_PLANNED = re.compile(r"原(?:定|计划)")
# 计划于15日恢复通行 is no promise, and 公交车恢复通行 says nothing of cars.
_HEDGED = re.compile(r"(?:计划|拟|暂定)(?:(?!提前)[^,;])*\Z")
_FOR_SOME = re.compile(r"(?:公交|客运|校|出租)车辆?(?:现|已经?|可以?|率先)*\Z")


class Change(msgspec.Struct, frozen=True, array_like=True):
    sooner: bool = False
    """Whether its end may come before the old one: 提前至 or 调整为3月15日结束."""
    added: Duration | None = None
    """延长10天."""
    calls_off: bool = False
    """Whether a measure that has not begun is cancelled, or put off to other days."""
    days: frozenset[int] = frozenset()
    """The days of the month by which the sentence names the plan that it calls off."""
    doubtful: bool = False
    """Whether a reopening is only planned."""
    for_some: bool = False
    """Whether a reopening is only for buses or the like."""


def sentence_around(tetrad: pb.Tetrad, span: pb.Span) -> tuple[str, str]:
    """The folded words of a sentence before a span, and from its start on."""
    text = tetrad.topic.title if span.in_title else tetrad.topic.text
    before = fold(text[max(span.start - _REACH, 0) : span.start])
    after = fold(text[span.start : span.start + _REACH])
    return _SENTENCE_END.split(before)[-1], _SENTENCE_END.split(after)[0]


def read_change(tetrad: pb.Tetrad, impact: pb.Impact) -> Change:
    if impact.effect == pb.EFFECT_REOPENED:
        return _of_reopening(tetrad, impact) if impact.spans else Change()
    if not (impact.periods and impact.periods[-1].spans):
        return Change()
    period = impact.periods[-1]
    if not period.extension:
        before, _ = sentence_around(tetrad, period.spans[0])
        put_off = period.HasField("start") and _PUT_OFF.search(before)
        return Change(calls_off=True, days=_days(before)) if put_off else Change()
    before, words = sentence_around(tetrad, period.spans[-1])
    if period.HasField("end"):
        return Change(sooner=bool(_SOONER.search(before)) and not period.estimated)
    added = next(find_durations(words), None)
    return Change(added=added if added and added.extends and not added.start else None)


def _of_reopening(tetrad: pb.Tetrad, impact: pb.Impact) -> Change:
    cue = impact.spans[0]
    before, after = sentence_around(tetrad, cue)
    words = after[: cue.end - cue.start]
    if _CALLED_OFF.search(words) or ("取消" in words and _AS_PLANNED.search(before + words)):
        return Change(calls_off=True, days=_days(before + words))
    return Change(doubtful=bool(_HEDGED.search(before)), for_some=bool(_FOR_SOME.search(before)))


def _days(words: str) -> frozenset[int]:
    return frozenset(map(read_number, _DAY.findall(words)))
