"""Whether an impact holds when a route is travelled, and how sure that is."""

import math
from typing import NamedTuple

from xunlu import periods
from xunlu.periods import DAY, PLANNED, Schedule
from xunlu.states import unconfirmed_since
from xunlu.v1 import route_pb2
from xunlu.v1 import tetrad_pb2 as pb

OVERRUN_SECONDS = 7 * DAY
"""How long works may outlast an estimated end. An incident may by `INCIDENT_TRUST_SECONDS`."""
TRUST_SECONDS = 30 * DAY
"""How long a closure with no stated end is taken to stand for certain."""
INCIDENT_TRUST_SECONDS = DAY // 4

SUDDEN = (pb.CATEGORY_ACCIDENT, pb.CATEGORY_CONGESTION, pb.CATEGORY_WEATHER)
"""These are told as they happen, so the day of publication dates them."""


class Timing(NamedTuple):
    ground: route_pb2.Ground.ValueType | None
    sure: bool


_UNDATED = Timing(route_pb2.GROUND_UNDATED, sure=False)


def timing(
    tetrad: pb.Tetrad, impact: pb.Impact, mention: int | None, start: float, end: float
) -> Timing | None:
    """None if the impact is ruled out from `start` up to `end`."""
    if not periods.stated_schedules(tetrad, impact):
        return None if any(each.HasField("end") for each in impact.periods) else _UNDATED
    schedules = periods.schedules(tetrad, impact, mention)
    found = [_of(each, tetrad, impact, start) for each in schedules if each.meets(start, end)]
    if found:
        return max(found, key=lambda each: (each.sure, each != _UNDATED, not each.ground))
    overrun = OVERRUN_SECONDS if tetrad.topic.category in PLANNED else INCIDENT_TRUST_SECONDS
    late = (each._replace(end=each.end + overrun) for each in schedules if each.period.estimated)
    if any(each.meets(start, end) for each in late):
        return Timing(route_pb2.GROUND_UNCONFIRMED, sure=False)
    return None


def _of(schedule: Schedule, tetrad: pb.Tetrad, impact: pb.Impact, moment: float) -> Timing:
    is_open = schedule.end == math.inf
    if not is_open and (schedule.period.HasField("end") or impact.amendments):
        return Timing(None, sure=True)
    needs_dates = tetrad.topic.category not in SUDDEN or tetrad.topic.read_original
    if schedule.start == -math.inf or (needs_dates and not impact.periods):
        return _UNDATED
    since = unconfirmed_since(tetrad, impact)
    age = moment - (since.timestamp() if since else schedule.start)
    trust = TRUST_SECONDS if is_open else INCIDENT_TRUST_SECONDS
    return Timing(route_pb2.GROUND_UNCONFIRMED, sure=age <= trust)
