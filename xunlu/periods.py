"""What a Period means, and what later notices make of it: when an impact is in force."""

import math
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from datetime import date, datetime
from typing import NamedTuple

from xunlu.days_off import days_off_around
from xunlu.errors import InvalidInputError
from xunlu.text import fold
from xunlu.times import CHINA
from xunlu.v1 import tetrad_pb2 as pb

DAY = 86_400
INCIDENT_SECONDS = 3 * DAY
"""How long an accident, a jam or a storm's closure lasts if its text gives no end."""
INCIDENTS = (pb.CATEGORY_ACCIDENT, pb.CATEGORY_CONGESTION)

# The words that an impact with no end quotes among its conditions, to say how long it may last.
FURTHER_NOTICE = re.compile("另[行有]通[知告]|等待[^,。]{0,8}通知")
DAMAGE = re.compile(
    "[塌沉]陷|[坍垮崩冲]塌|塌方|冲[毁断]|水[毁害]|滑坡|泥石流|危桥"
    "|(?:桥梁?|桥[墩面体]|路[面基]|[道公]路|隧道|结构)[^,。车]{0,4}(?:受损|损[坏毁]|断裂)"
)
PASSING = re.compile("台风|[暴大降雷][雨雪]|降水|[大浓团]雾|[大狂强]风|沙尘|结冰|积水|地震|扣停")

PLANNED = (pb.CATEGORY_ROADWORKS, pb.CATEGORY_CONTROL)
_CLOCK = re.compile(r"([01]?[0-9]|2[0-3]):[0-5][0-9]|24:00")
# Days are numbered as `date.toordinal` does. This is the Unix time at which day 0 begins in China.
DAY_ZERO = datetime(2000, 1, 1, tzinfo=CHINA).timestamp() - date(2000, 1, 1).toordinal() * DAY
CHINA_OFFSET = int(-DAY_ZERO % DAY)
_LAST_DAY = date.max.toordinal()


class Schedule(NamedTuple):
    """A period with its missing ends worked out, in Unix seconds. An open end is infinite."""

    start: float
    end: float
    period: pb.Period
    lifted: float = math.inf
    """When a later notice cut it short, even in the middle of a window."""

    @property
    def recurs(self) -> bool:
        """Whether it holds only at certain hours or on certain days."""
        return bool(self.period.daily or self.period.weekdays or self.period.days)

    @property
    def close(self) -> float:
        """A moment by which it is surely over: the last window may run past the end."""
        return min(self.end + DAY if self.period.daily else self.end, self.lifted)

    @property
    def last_moment(self) -> float:
        """Its end or, if the last night's window runs past that, when the window closes."""
        if not self.end < self.close:
            return self.end
        minutes = range(int(self.end), int(self.close), 60)
        return self.end + 60 * bisect_left(
            minutes, True, key=lambda at: not self.meets(at, self.close)
        )

    def meets(self, start: float, end: float | None = None) -> bool:
        """Whether it holds at the moment `start` or, given `end`, at any moment up to that."""
        until = math.nextafter(start, math.inf) if end is None else end
        start, until = max(start, self.start), min(until, self.close)
        if start >= until:
            return False
        return not self.recurs or any(
            opens < until and start < closes for opens, closes in self._windows(start, until)
        )

    def _windows(self, start: float, until: float) -> Iterator[tuple[float, float]]:
        daily = [hours(window) for window in self.period.daily] or [(0, DAY)]
        # Last night's window may still be open, unless the period began only today.
        first = _day(max(start - DAY, self.start))
        for day in range(first, _day(until) + 1):
            if _falls_on(self.period, day):
                midnight = DAY_ZERO + day * DAY
                for opens, closes in daily:
                    if midnight + opens < self.end:
                        yield midnight + opens, midnight + closes


def in_force(
    tetrad: pb.Tetrad,
    impact: pb.Impact,
    start: datetime,
    end: datetime | None = None,
    *,
    mention: int | None = None,
) -> bool:
    """Whether an impact disrupts traffic at the moment `start`, or at any moment up to `end`."""
    interval = start.timestamp(), end.timestamp() if end else None
    return any(schedule.meets(*interval) for schedule in schedules(tetrad, impact, mention))


def schedules(tetrad: pb.Tetrad, impact: pb.Impact, mention: int | None = None) -> list[Schedule]:
    """When an impact disrupts traffic on any of its stretches, or on that of one mention.

    An extension has no time of its own where the notice that it extends stands for both: that one
    has the hours and the vehicles, and one closure counts once.
    """
    stated = stated_schedules(tetrad, impact)
    if not (impact.amends or impact.amendments):
        return stated
    handed_over = {each for link in impact.amends if not link.partial for each in link.mentions}
    own = [each for each in _stretches(impact, mention) if each not in handed_over]
    return [each for each in _on_stretches(stated, impact, own) if each.start < each.close]


def amended_schedules(
    tetrad: pb.Tetrad, impact: pb.Impact, mention: int | None = None
) -> list[Schedule]:
    """The times that the text gives an impact, as later notices have extended or lifted them."""
    stated = stated_schedules(tetrad, impact)
    for link in impact.amends:
        if link.mentions and link.HasField("end") and not (link.lifts or link.partial):
            stated = extend(stated, link.end.seconds)  # 延长10天 learns its end from the other
    if not impact.amendments:
        return stated
    return _on_stretches(stated, impact, _stretches(impact, mention))


def stated_schedules(tetrad: pb.Tetrad, impact: pb.Impact) -> list[Schedule]:
    """The times that the text gives: none for a reopening, or for an incident with no date."""
    if impact.effect == pb.EFFECT_REOPENED:
        return []
    context = tetrad.context
    published = context.published.seconds if context.HasField("published") else -math.inf
    found = []
    for period in impact.periods or [pb.Period()]:
        start = period.start.seconds if period.HasField("start") else published
        if period.HasField("end"):
            end: float = period.end.seconds
        else:
            end = start + INCIDENT_SECONDS if _passes(tetrad, impact) else math.inf
        if start < end:
            found.append(Schedule(start, end, period))
    return found


def _passes(tetrad: pb.Tetrad, impact: pb.Impact) -> bool:
    """Whether an impact with no end is news of a passing event, which no notice will lift."""
    category, quoted = tetrad.topic.category, [fold(each.text) for each in impact.conditions]
    if not impact.effect:
        return category not in PLANNED
    if any(FURTHER_NOTICE.search(words) or DAMAGE.search(words) for words in quoted):
        return False
    in_passing = impact.spans and not (impact.mentions or impact.periods or category in PLANNED)
    return category in INCIDENTS or bool(in_passing) or any(map(PASSING.fullmatch, quoted))


def call_off(times: Iterable[Schedule]) -> list[Schedule]:
    """Leave no moment of what had not begun."""
    return [Schedule(each.start, each.start, each.period, each.start) for each in times]


def lift(times: Iterable[Schedule], moment: float) -> list[Schedule]:
    """Cut short what is running at a moment. A phase that begins later still stands."""
    return [
        Schedule(min(each.start, moment), min(each.end, moment), each.period, moment)
        if moment < each.close and (each.start < moment or not each.period.HasField("start"))
        else each
        for each in times
    ]


def extend(times: Iterable[Schedule], end: float) -> list[Schedule]:
    """Give a new end to the last phase before it. A stated end never moves forward."""
    phases = list(times)
    last = max((each.start for each in phases if each.start < end), default=None)
    return [
        each._replace(end=end)
        if each.start == last and each.lifted == math.inf and not end < each.end < math.inf
        else each
        for each in phases
    ]


def _stretches(impact: pb.Impact, mention: int | None) -> Iterable[int]:
    return [mention] if mention is not None and mention in impact.mentions else impact.mentions


def _on_stretches(
    stated: list[Schedule], impact: pb.Impact, mentions: Iterable[int]
) -> list[Schedule]:
    found: list[Schedule] = []
    for mention in mentions:
        times = stated
        for link in impact.amendments:
            if mention in link.mentions and not link.partial:
                end = link.end.seconds if link.HasField("end") else math.inf
                if not link.lifts:
                    times = extend(times, end)
                else:
                    times = lift(times, end) if end < math.inf else call_off(times)
        found += [each for each in times if each not in found]
    return found


def check_period(period: pb.Period) -> None:
    """Refuse a period whose hours or days mean nothing."""
    for window in period.daily:
        for clock in (window.start, window.end):
            if not _CLOCK.fullmatch(clock):
                raise InvalidInputError(f"{clock[:20]!r} is not a time from 00:00 to 24:00.")
    if not all(1 <= weekday <= 7 for weekday in period.weekdays):
        raise InvalidInputError("Weekdays run from 1 for Monday to 7 for Sunday.")


def hours(window: pb.Window) -> tuple[int, int]:
    """When a window opens and closes, in seconds after the midnight before it opens."""
    opens, closes = (
        int(clock[:-3]) * 3600 + int(clock[-2:]) * 60 for clock in (window.start, window.end)
    )
    return opens, closes if closes > opens else closes + DAY


def _day(moment: float) -> int:
    return min(max(int((math.floor(moment) - DAY_ZERO) // DAY), 1), _LAST_DAY)


def _falls_on(period: pb.Period, day: int) -> bool:
    when = date.fromordinal(day)
    if period.weekdays and when.isoweekday() not in period.weekdays:
        return False
    if not period.days:
        return True
    days_off, holidays = days_off_around(when.year)
    if period.days in (pb.DAYS_WORKING, pb.DAYS_OFF):
        return (day in days_off) == (period.days == pb.DAYS_OFF)
    return (day in holidays) == (period.days == pb.DAYS_HOLIDAYS)
