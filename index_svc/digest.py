"""What is new, changed, starting and ending in a city or on a route."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime, time, timedelta
from typing import NamedTuple

from google.protobuf.timestamp_pb2 import Timestamp

from index_svc import footprint
from index_svc.columns.turning import turning
from index_svc.index import Index
from index_svc.routes.course import Course
from index_svc.source.news import ADDED, LATE_SECONDS, Item
from xunlu.errors import InvalidInputError
from xunlu.limits import MAX_FINDINGS
from xunlu.periods import in_force, schedules
from xunlu.states import EFFECTS_BY_GRAVITY, OVER, impact_state, notice_state
from xunlu.times import CHINA, interval_of
from xunlu.v1 import index_pb2 as pb
from xunlu.v1 import tetrad_pb2 as tetrad_pb
from xunlu.v1.route_pb2 import GROUND_REINSTATED, GROUND_REWRITTEN, GROUND_WITHDRAWN
from xunlu.v1.tetrad_pb2 import Impact, Tetrad

_YEARS = range(1900, 2201)


class _Scope(NamedTuple):
    filters: Sequence[pb.Filter]
    """Their union holds every notice in the scope."""
    bearing: Callable[[Tetrad], Sequence[int] | None]
    """The impacts of a notice that bear on the scope, or None if the notice does not."""


def digest(
    index: Index, request: pb.GetDigestRequest, course: Course | None, now: datetime
) -> pb.GetDigestResponse:
    """`course` is the route that the request names, if it names one."""
    since, start, end = _times(request, now)
    scope = _scope(request.city, course)
    added, changed = _news(index.source.news(since.timestamp()), scope, since, now)
    starting, ending = [], []
    for tetrad, impacts in _in_force(index, scope, start, end):
        every = tetrad.context.impacts
        if starts := [each for each in impacts if _starts(tetrad, every[each], start, end)]:
            starting.append(_finding(tetrad, starts, now))
        if ends := [each for each in impacts if _ends(tetrad, every[each], start, end)]:
            ending.append(_finding(tetrad, ends, now))
    if course:
        in_force_now = sum(1 for _ in _in_force(index, scope, now, None))
    else:
        in_force_now = index.total(pb.Filter(city=request.city, in_force=interval_of(now)))
    return pb.GetDigestResponse(
        added=_group(added),
        changed=_group(changed),
        starting=_group(starting),
        ending=_group(ending),
        in_force=in_force_now,
        since=interval_of(since).start,
        ahead=interval_of(start, end),
    )


def _times(request: pb.GetDigestRequest, now: datetime) -> tuple[datetime, datetime, datetime]:
    ahead = request.ahead
    since = _moment(request.since) if request.HasField("since") else now - timedelta(days=1)
    start = _moment(ahead.start) if ahead.HasField("start") else now
    midnight = datetime.combine(start.astimezone(CHINA).date(), time.min, CHINA)
    end = _moment(ahead.end) if ahead.HasField("end") else midnight + timedelta(days=2)
    if since > now + timedelta(days=1):  # a client's clock may be ahead
        raise InvalidInputError("A digest's `since` must not be in the future.")
    if end <= start:
        raise InvalidInputError("A digest's `ahead` must end after it starts.")
    return since, start, end


def _moment(timestamp: Timestamp) -> datetime:
    with suppress(ValueError, OverflowError):
        if (moment := timestamp.ToDatetime(CHINA)).year in _YEARS:
            return moment
    raise InvalidInputError(f"A digest's times lie in the years {_YEARS[0]} to {_YEARS[-1]}.")


def _scope(city: str, course: Course | None) -> _Scope:
    if course:
        return _Scope(course.filters(), lambda tetrad: course.bearing(tetrad) or None)
    wanted = footprint.division_key(city) if city.strip() else None

    def bearing(tetrad: Tetrad) -> range | None:
        inside = not wanted or wanted in footprint.division_keys(tetrad)
        return range(len(tetrad.context.impacts)) if inside else None

    return _Scope([pb.Filter(city=city)], bearing)


def _news(
    items: Iterable[Item], scope: _Scope, since: datetime, now: datetime
) -> tuple[list[pb.Finding], list[pb.Finding]]:
    added: dict[int | str, pb.Finding] = {}
    changed: dict[int | str, pb.Finding] = {}
    for notice, tetrad, ground in items:
        about_traffic = tetrad.topic.category or tetrad.context.impacts
        if not about_traffic or (impacts := scope.bearing(tetrad)) is None:
            continue
        finding = _finding(tetrad, impacts, now)
        if ground == ADDED:
            if _is_news(finding):
                added.setdefault(notice, finding)
        elif ground == GROUND_REWRITTEN and notice in added:
            continue
        elif _is_change(finding, ground, since):
            grounds = changed.setdefault(notice, finding).grounds
            grounds[:] = sorted({*grounds, ground})
    return list(added.values()), list(changed.values())


def _is_news(finding: pb.Finding) -> bool:
    """A notice that only amends others is told as a change to those."""
    impacts = [finding.tetrad.context.impacts[each] for each in finding.impacts]
    if impacts and all(map(_only_amends, impacts)):
        return False
    only_reopens = all(impact.effect == tetrad_pb.EFFECT_REOPENED for impact in impacts)
    return only_reopens or finding.state not in OVER


def _only_amends(impact: Impact) -> bool:
    linked = {each for link in impact.amends if not link.partial for each in link.mentions}
    return bool(linked) and linked >= set(impact.mentions)


def _is_change(finding: pb.Finding, ground: int, since: datetime) -> bool:
    """Sites edit and clear their archives, which changes nothing on the road."""
    before = notice_state(finding.tetrad, since - timedelta(seconds=LATE_SECONDS), finding.impacts)
    if ground in (GROUND_WITHDRAWN, GROUND_REINSTATED):
        return before not in OVER
    if before == tetrad_pb.STATE_ENDED:
        return False
    impacts = [finding.tetrad.context.impacts[each] for each in finding.impacts]
    return ground == GROUND_REWRITTEN or any(impact.amendments for impact in impacts)


def _in_force(
    index: Index, scope: _Scope, start: datetime, end: datetime | None
) -> Iterator[tuple[Tetrad, list[int]]]:
    """At a moment, all of them. Up to an `end`, only those that may start or end by then."""
    numbers = []
    for place in scope.filters:
        wanted = pb.Filter(in_force=interval_of(start, end))
        wanted.MergeFrom(place)
        matches = index.matches(wanted)
        slots = matches.highest("published", matches.total)
        if end:
            slots = turning(matches.columns, slots, start.timestamp(), end.timestamp())
        numbers += matches.columns.numbers(slots)
    for tetrad in index.outlines(numbers):
        every, bearing = tetrad.context.impacts, scope.bearing(tetrad) or ()
        if found := [each for each in bearing if in_force(tetrad, every[each], start, end)]:
            yield tetrad, found


def _starts(tetrad: Tetrad, impact: Impact, start: datetime, end: datetime) -> bool:
    """Whether it begins, or a phase of it does. Each night of a nightly closure is no start."""
    just_before = start - timedelta(microseconds=1)
    if impact_state(tetrad, impact, just_before) == tetrad_pb.STATE_UPCOMING:
        return True
    first, last = start.timestamp(), end.timestamp()
    return any(first <= each.start < last for each in schedules(tetrad, impact))


def _ends(tetrad: Tetrad, impact: Impact, start: datetime, end: datetime) -> bool:
    """Whether it, or a phase of it, ends on some stretch. To age out is not to end."""
    if not (impact.amendments or any(period.HasField("end") for period in impact.periods)):
        return False
    stretches: Sequence[int | None] = impact.mentions or [None]
    return any(
        impact_state(tetrad, impact, end, each) in (*OVER, tetrad_pb.STATE_UPCOMING)
        and in_force(tetrad, impact, start, end, mention=each)
        for each in (stretches if impact.amendments else [None])
    )


def _finding(tetrad: Tetrad, impacts: Sequence[int], now: datetime) -> pb.Finding:
    return pb.Finding(tetrad=tetrad, impacts=impacts, state=notice_state(tetrad, now, impacts))


def _group(findings: list[pb.Finding]) -> pb.Group:
    return pb.Group(findings=sorted(findings, key=_gravity)[:MAX_FINDINGS], total=len(findings))


def _gravity(finding: pb.Finding) -> tuple[int, int]:
    context = finding.tetrad.context
    ranks = [EFFECTS_BY_GRAVITY.index(context.impacts[each].effect) for each in finding.impacts]
    return min(ranks, default=len(EFFECTS_BY_GRAVITY)), -context.published.seconds
