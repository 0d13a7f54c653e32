"""Follows the reports of one road through time, to find what each later one amends.

The links are a function of the reports alone, so the order of arrival leaves no trace.
"""

import math
from collections.abc import Iterable, Iterator
from datetime import datetime

import msgspec

from index_svc.amendments.reports import Report, is_midnight
from index_svc.amendments.stories import Copy, Story, gather, meant_among
from index_svc.amendments.stretches import WHOLE, Cover, contains, cover, opposite
from xunlu.durations import Duration
from xunlu.periods import DAY, INCIDENT_SECONDS, INCIDENTS, Schedule, call_off, extend, lift
from xunlu.states import GRAVITY
from xunlu.times import CHINA
from xunlu.v1 import tetrad_pb2 as pb

LATE_SECONDS = 14 * DAY
"""How long after a measure's end a notice may still be about it."""
MOST_CURRENT = 200
"""Of the measures that hold on one road at once, older ones than these are left as they are."""

_LAST_END = datetime(2200, 1, 1, tzinfo=CHINA).timestamp()
_WORKS = (pb.CATEGORY_ROADWORKS, pb.CATEGORY_PROJECT)
_UNNAMED_MEASURES = (pb.EFFECT_UNSPECIFIED, pb.EFFECT_RESTRICTED)


class Link(msgspec.Struct, gc=False):
    earlier: Story
    later: Story
    at: float
    end: float
    """Infinite for an extension until further notice, and for what is called off."""
    lifts: bool
    partial: bool
    stands_for: bool = True
    """Whether the earlier, so amended, says all that the later says."""


def follow(copies: Iterable[Copy]) -> Iterator[Link]:
    """The links among the reports of one road, in the order in which they take effect."""
    stories = gather(copies)
    measures = [story for story in stories if story.times]
    waiting = sorted(measures, key=lambda story: story.known)[::-1]
    events = [(at, story) for story in stories if (at := _moment(story, measures)) is not None]
    events.sort(key=lambda event: (event[0], event[1].report.lifts_at is not None))
    current: list[Story] = []
    for at, later in events:
        while waiting and waiting[-1].known < at + DAY:
            current.append(waiting.pop())
        current = [story for story in current if story.close > at - LATE_SECONDS]
        del current[:-MOST_CURRENT]
        covers = _covers(later, current)
        change = later.report.change
        if change.calls_off:
            yield from _call_off(later, at, covers)
            redated = {story: covers[story] for story in covers if _is_redated(story, later, at)}
            yield from _move_end(later, at, redated)
        elif change.sooner:
            yield from _move_end(later, at, covers)
        else:
            yield from (_extend if later.report.extends else _lift)(later, at, covers)


def _moment(story: Story, measures: list[Story]) -> float | None:
    """When a story amends others. An extension with no date follows the last end before its own."""
    report = story.report
    if report.change.calls_off:
        return report.published
    if not report.extends:
        return report.lifts_at
    if report.published is not None:
        return report.published
    ends = (each.close for each in measures if each.close < story.close and not each.report.extends)
    return max(ends, default=None)


def _covers(later: Story, current: list[Story]) -> dict[Story, Cover]:
    """What a story covers of each earlier one that it can be about."""
    new, covers = later.report, {}
    extent, told_by = new.stretch.extent, _told_by(new)
    is_placed = new.city_known or extent.ends or (new.stretch.long and extent.metres)
    for story in current:
        old, stretch = story.report, new.stretch
        if story.id == later.id or (old.published is not None and old.published > told_by):
            continue
        if not (is_placed or (new.host and new.host == old.host)):
            continue
        if extent.ends and extent != old.stretch.extent and contains(new.line, old.line):
            stretch = msgspec.structs.replace(stretch, extent=WHOLE, county=old.stretch.county)
        if found := cover(stretch, old.stretch):
            covers[story] = found
    return covers


def _told_by(report: Report) -> float:
    if (published := report.published) is None:
        return math.inf
    return published + DAY - 1 if is_midnight(published) else published


def _lift(later: Story, at: float, covers: dict[Story, Cover]) -> Iterator[Link]:
    report = later.report
    moments = {story: _lifted_at(story, at) for story in covers}
    phases = {
        story: phase
        for story in covers
        if (phase := story.phase(moments[story])) and _may_lift(report, story, phase, at)
    }
    meant = meant_among({story: covers[story] for story in phases}, phases)
    for story, phase in phases.items():
        moment = moments[story]
        if moment >= phase.close or (story not in meant and covers[story] > Cover.UNSAID):
            continue
        whole = story in meant or _opens_other_way(report, story)
        whole = whole and not report.qualified and _is_explicit(report, story, covers[story])
        if whole:
            story.retime(lift(story.times, moment))
        yield Link(story, later, at, moment, lifts=True, partial=not whole)


def _lifted_at(story: Story, at: float) -> float:
    """An incident that began on the day of a reopening with no hour is over when that day is."""
    same_day = at <= story.times[0].start < at + DAY and is_midnight(at)
    return at + DAY if same_day and story.report.category in INCIDENTS else at


def _may_lift(report: Report, story: Story, phase: Schedule, at: float) -> bool:
    """Whether a reopening can be about a measure at all, going by their causes and dates."""
    cause = story.report.category
    if math.isinf(phase.start) and math.isinf(phase.end):
        return False  # it may have begun after the reopening
    if report.published is not None and story.extended >= report.published:
        return False  # the reopening was planned, and then put off
    if report.own_start is not None and abs(report.own_start - phase.start) > DAY:
        return False  # it ends the closure in its own notice, which is another
    if report.category in INCIDENTS:
        return cause not in _WORKS and (cause in INCIDENTS or at - phase.start < INCIDENT_SECONDS)
    return not (report.category == pb.CATEGORY_WEATHER and cause in _WORKS)


def _is_explicit(report: Report, story: Story, covered: Cover) -> bool:
    """A standing rule outlasts a mere "open again", and a new road's opening ends no closure."""
    old = story.report
    if report.stretch.extent.ends and covered == Cover.SAME:
        return True
    if report.category == pb.CATEGORY_PROJECT:
        return old.category in _WORKS and covered == Cover.SAME and not old.stretch.long
    other_traffic = old.stretch.vehicles != report.stretch.vehicles
    if other_traffic or old.effect == pb.EFFECT_ONE_WAY or any(each.recurs for each in story.times):
        temporary = old.ends or old.category in _WORKS
        return temporary and report.category == old.category
    return True


def _opens_other_way(report: Report, story: Story) -> bool:
    """Note a reopening of one direction, and say whether the other is open already."""
    if report.qualified or story.report.stretch.destination or not report.stretch.destination:
        return False
    both_ways = msgspec.structs.replace(report.stretch, origin="", destination="")
    if cover(both_ways, story.report.stretch) < Cover.MORE:
        return False
    story.open_ways.append(report.stretch)
    return any(opposite(report.stretch, way) for way in story.open_ways)


def _call_off(later: Story, at: float, covers: dict[Story, Cover]) -> Iterator[Link]:
    """Only what has not begun is called off, and only if it is plain which plan is meant."""
    report, days = later.report, later.report.change.days
    new_starts = {each.start for each in later.times}
    phases = {}
    for story in covers:
        first = min(story.times, key=lambda each: each.start)
        waits = first.period.HasField("start") and at <= first.start < min(first.close, _LAST_END)
        same_measure = report.effect in (pb.EFFECT_REOPENED, story.report.effect)
        if waits and same_measure and first.start not in new_starts and story.known <= at:
            named = datetime.fromtimestamp(first.start, CHINA).day in days
            if named or (not days and report.category == story.report.category):
                phases[story] = first
    meant = meant_among({story: covers[story] for story in phases}, phases)
    starts = {each.start for story in phases for each in story.times}
    for story in phases:
        whole = story in meant and len(starts) == 1 and _is_explicit(report, story, covers[story])
        if whole:
            story.retime(call_off(story.times))
        yield Link(
            story, later, at, math.inf, lifts=True, partial=not whole, stands_for=not later.times
        )


def _is_redated(story: Story, later: Story, at: float) -> bool:
    """Whether new dates (调整为) keep a measure's start, or take over from it while it runs."""
    if len(later.times) != 1 or later.report.effect != story.report.effect:
        return False
    start, end, *_ = later.times[0]
    return end < math.inf and any(
        each.start == start or (each.start < start <= at < each.close) for each in story.times
    )


def _move_end(later: Story, at: float, covers: dict[Story, Cover]) -> list[Link]:
    """Either way. Of two changes made at one moment, nothing says which is the last word."""
    earlier = {
        story: covered
        for story, covered in covers.items()
        if story.extended < at and not (story.report.amends and story.known >= at)
    }
    if not earlier:
        return []
    return list(_shorten(later, at, earlier)) or list(_extend(later, at, earlier))


def _shorten(later: Story, at: float, covers: dict[Story, Cover]) -> Iterator[Link]:
    """An end that is brought forward lifts a measure once its last window has closed."""
    report, end = later.report, max(later.report.times)[1]
    phases = {
        story: phase
        for story in covers
        if (phase := story.phase(end))
        and end < phase.end
        and story.report.category not in INCIDENTS
        and story.known <= at
    }
    meant = meant_among({story: covers[story] for story in phases}, phases)
    for story, phase in phases.items():
        whole = story in meant and _is_explicit(report, story, covers[story])
        moment = phase._replace(end=end).last_moment
        if whole:
            story.retime(lift(story.times, moment))
        same = covers[story] != Cover.MORE and _same_measure(later, story)
        yield Link(story, later, at, moment, lifts=True, partial=not whole, stands_for=same)


def _extend(later: Story, at: float, covers: dict[Story, Cover]) -> Iterator[Link]:
    report, added = later.report, later.report.change.added
    start, end, _ = max(report.times)
    phases = {}
    for story in covers:
        phase = story.phase(end)
        if not phase or phase.lifted < math.inf or phase.close <= at - LATE_SECONDS:
            continue
        stated_end = max(each[1] for each in story.report.times if each[0] == phase.start)
        joins = not report.dated or start <= phase.close + DAY
        # To give an end to what had none is as grave as to lift it.
        moves = stated_end < end or (
            stated_end == math.inf and _is_explicit(report, story, covers[story])
        )
        same_kind = (report.category in INCIDENTS) == (story.report.category in INCIDENTS)
        if joins and moves and same_kind and _is_before(story, later):
            phases[story] = phase
    running = {story: phase for story, phase in phases.items() if phase.close > at}
    phases = running if any(covers[story] > Cover.PART for story in running) else phases
    meant = meant_among({story: covers[story] for story in phases}, phases)
    for story in phases:
        if story in meant:
            new_end = _added_to(phases[story].end, added) if added else end
            if added:
                later.retime(extend(later.times, new_end))
            story.retime(extend(story.times, new_end))
            story.extended = at
            same = covers[story] != Cover.MORE and _same_measure(later, story)
            yield Link(story, later, at, new_end, lifts=False, partial=False, stands_for=same)
        elif covers[story] <= Cover.UNSAID:
            yield Link(story, later, at, end, lifts=False, partial=True)


def _added_to(end: float, added: Duration) -> float:
    if end > _LAST_END:
        return math.inf
    return added.after(datetime.fromtimestamp(end, CHINA)).replace(tzinfo=CHINA).timestamp()


def _is_before(earlier: Story, later: Story) -> bool:
    """Two extensions of one day must not each stand for the other."""
    if not earlier.report.extends:
        return True
    old, new = ((each.report.published or 0, each.report.times[-1][1]) for each in (earlier, later))
    return old < new


def _same_measure(later: Story, earlier: Story) -> bool:
    new, old = later.report.effect, earlier.report.effect
    graver = GRAVITY[new] < GRAVITY[old]
    if len(later.times) > 1:
        return False
    if graver and (old == pb.EFFECT_UNSPECIFIED or new not in _UNNAMED_MEASURES):
        return False
    hours = [(each.period.daily, each.period.weekdays, each.period.days) for each in earlier.times]
    return all(
        (each.period.daily, each.period.weekdays, each.period.days) in hours
        for each in later.times
        if each.recurs
    )
