"""A story is one report with its reposts. Several stories may tell of one event."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from index_svc.amendments.reports import Report
from index_svc.amendments.stretches import Cover, Extent, Stretch
from xunlu.periods import DAY, INCIDENTS, Schedule
from xunlu.v1.tetrad_pb2 import Period


class Copy(NamedTuple):
    id: str
    report: Report


class Story:
    """A report and its reposts, oldest first, with what has become of its measure so far."""

    def __init__(self, copies: list[Copy]) -> None:
        self.copies = copies
        self.id, self.report = copies[0]
        self.retime(_schedules(self.report))
        self.extended = -math.inf
        """When its latest extension was published."""
        self.open_ways: list[Stretch] = []

    def retime(self, times: list[Schedule]) -> None:
        self.times = times
        self.close = max((each.close for each in times), default=-math.inf)

    @property
    def known(self) -> float:
        """When it was first told or, if that is not known, when it began."""
        published = self.report.published
        return min(each.start for each in self.times) if published is None else published

    def phase(self, moment: float) -> Schedule | None:
        """The last that began before a moment."""
        last = None
        for each in self.times:
            if each.start < moment and (last is None or last.start < each.start):
                last = each
        return last


def gather(copies: Iterable[Copy]) -> list[Story]:
    """A repost counts from when its story was first told, however late it appears."""
    groups: dict[Hashable, list[Copy]] = defaultdict(list)
    issues: Counter[Hashable] = Counter()
    for copy in sorted(copies, key=lambda each: (each.report.published or math.inf, each.id)):
        report = copy.report
        if report.host:
            issues[report.sentence, report.stretch, report.host] += 1
        occasion = _occasion(report, issues[report.sentence, report.stretch, report.host] or 1)
        periods = tuple(period for *_, period in report.times)
        site = "" if report.city_known else report.host
        groups[report.stretch, report.effect, periods, occasion, site].append(copy)
    return list(map(Story, groups.values()))


def _occasion(report: Report, issue: int) -> Hashable:
    """What two reports must share, beside their stretch and periods, to mean the same time."""
    if report.dated:
        return report.lifts_at, report.qualified, report.own_start
    if report.lifts_at is not None or report.change.added:
        # 现已恢复通行 or 延长10天 is a repost on another site, and news again on the same one.
        return report.sentence, issue
    if report.ends:
        return report.sentence
    return report.sentence, report.published


def _schedules(report: Report) -> list[Schedule]:
    return [Schedule(start, end, Period.FromString(each)) for start, end, each in report.times]


def meant_among(covers: dict[Story, Cover], phases: dict[Story, Schedule]) -> set[Story]:
    """On each stretch that it covers, a notice means the last thing that happened there."""
    stretches: dict[tuple[Extent, str], list[Story]] = defaultdict(list)
    for story, covered in covers.items():
        if covered >= Cover.UNSAID:
            stretch = story.report.stretch
            stretches[stretch.extent, stretch.destination].append(story)
    extents = {extent for extent, _ in stretches}
    meant = set()
    for stories in stretches.values():
        last = max(stories, key=lambda story: (not story.report.extends, phases[story].start))
        meant |= {
            story
            for story in stories
            if (covers[story] > Cover.UNSAID or len(extents) == 1)
            and _same_event(story, last, phases)
        }
    return meant


def _same_event(story: Story, last: Story, phases: dict[Story, Schedule]) -> bool:
    ours, theirs = phases[story], phases[last]
    if ours.start == theirs.start or abs(ours.start - theirs.start) < DAY:
        return True
    if story.report.extends:
        return ours.start > theirs.start
    causes = {story.report.category, last.report.category}
    if story.report.effect != last.report.effect or (causes & {*INCIDENTS} and len(causes) > 1):
        return ours.end == theirs.end < math.inf
    return ours.end == theirs.end or (len(causes) == 1 and not last.report.dated)
