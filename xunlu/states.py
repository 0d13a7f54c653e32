"""Where an impact or a notice stands at some moment."""

import math
from collections.abc import Iterable
from datetime import datetime

from xunlu.periods import DAY, Schedule, amended_schedules
from xunlu.times import CHINA
from xunlu.v1 import tetrad_pb2 as pb

EFFECTS_BY_GRAVITY = (
    pb.EFFECT_CLOSED,
    pb.EFFECT_SUSPENDED,
    pb.EFFECT_PARTLY_CLOSED,
    pb.EFFECT_ONE_WAY,
    pb.EFFECT_RESTRICTED,
    pb.EFFECT_DIVERTED,
    pb.EFFECT_UNSPECIFIED,
    pb.EFFECT_REOPENED,
)
"""The gravest first."""
GRAVITY: dict[int, int] = {effect: rank for rank, effect in enumerate(EFFECTS_BY_GRAVITY)}
OVER = (pb.STATE_ENDED, pb.STATE_LIFTED)

# Of several states the first in this order speaks for all, so that nothing looks over too soon.
_URGENCY = (
    pb.STATE_IN_FORCE,
    pb.STATE_OPEN_ENDED,
    pb.STATE_OFF_HOURS,
    pb.STATE_UPCOMING,
    pb.STATE_LIFTED,
    pb.STATE_ENDED,
    pb.STATE_UNSPECIFIED,
)
_LONGEST_GAP = 400 * DAY
"""Hours or days that come round at all do so within this time."""


def notice_state(
    tetrad: pb.Tetrad, now: datetime, impacts: Iterable[int] | None = None
) -> pb.State.ValueType:
    """The most pressing state of a notice's impacts, or of those with these indexes."""
    every = tetrad.context.impacts
    chosen = list(every) if impacts is None else [every[index] for index in impacts]
    disruptions = [impact for impact in chosen if impact.effect != pb.EFFECT_REOPENED]
    return most_pressing(impact_state(tetrad, impact, now) for impact in disruptions or chosen)


def impact_state(
    tetrad: pb.Tetrad, impact: pb.Impact, now: datetime, mention: int | None = None
) -> pb.State.ValueType:
    """The state of an impact on all its stretches, or on that of one mention."""
    moment = now.timestamp()
    if impact.effect == pb.EFFECT_REOPENED:
        if tetrad.topic.category == pb.CATEGORY_PROJECT and not impact.amends:
            return pb.STATE_UNSPECIFIED  # a new road lifts nothing
        to_come = any(period.start.seconds > moment for period in impact.periods)
        return pb.STATE_UPCOMING if to_come else pb.STATE_LIFTED
    times = amended_schedules(tetrad, impact, mention)
    return most_pressing(_state(schedule, moment) for schedule in times)


def unconfirmed_since(tetrad: pb.Tetrad, impact: pb.Impact) -> datetime | None:
    """When an impact with no end began or was last heard of. None if it has an end or no date."""
    starts = [each.start for each in amended_schedules(tetrad, impact) if each.end == math.inf]
    if not starts:
        return None
    extensions = [link for link in impact.amendments if not (link.lifts or link.partial)]
    dates = [tetrad.context.published, *(link.published for link in extensions)]
    latest = max([min(starts), *(date.seconds for date in dates if date.seconds)])
    try:
        return datetime.fromtimestamp(latest, CHINA)
    except (OverflowError, ValueError):
        return None


def most_pressing(states: Iterable[pb.State.ValueType]) -> pb.State.ValueType:
    return min(states, key=_URGENCY.index, default=pb.STATE_UNSPECIFIED)


def _state(schedule: Schedule, now: float) -> pb.State.ValueType:
    if schedule.meets(now):
        return pb.STATE_OPEN_ENDED if schedule.end == math.inf else pb.STATE_IN_FORCE
    if now < schedule.start < schedule.close:
        return pb.STATE_UPCOMING
    if not schedule.meets(now, now + _LONGEST_GAP):
        return pb.STATE_ENDED if schedule.lifted == math.inf else pb.STATE_LIFTED
    return pb.STATE_OFF_HOURS if schedule.meets(now - _LONGEST_GAP, now) else pb.STATE_UPCOMING
