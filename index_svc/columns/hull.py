"""A tetrad's hull: a few integers that bound all its times and places.

An engine that holds them can pass over most of what a filter would refuse, before any match is
handed to the columns. Both sides of a comparison are rounded alike, so it never loses a match.
"""

import math
from collections.abc import Iterable, Sequence

from xunlu.periods import DAY
from xunlu.v1.tetrad_pb2 import Box

SIDES = ("published", "first", "last", "west", "south", "east", "north")

Hull = dict[str, int]
Ranges = dict[str, tuple[int | None, int | None]]
"""The least and the greatest value that some sides may have."""

_LAST_DAY = 2**16 - 1
_STEPS_A_DEGREE = 20


def hull(
    published: float, spans: Sequence[tuple[float, float]], boxes: Iterable[Sequence[float]]
) -> Hull:
    """With no span or no box, those sides are turned inside out."""
    west, south, east, north = zip((360, 360, -360, -360), *boxes, strict=True)
    first, last = zip((math.inf, -math.inf), *spans, strict=True)
    days = map(_day, (published, min(first), max(last)))
    steps = map(_step, (min(west), min(south), max(east), max(north)))
    return dict(zip(SIDES, (*days, *steps), strict=True))


def published_within(start: float, end: float) -> Ranges:
    return {"published": (_day(start), _day(end))}


def lasting_into(start: float, until: float) -> Ranges:
    return {"first": (None, _day(until)), "last": (_day(start), None)}


def reaching(box: Box) -> Ranges:
    return {
        "west": (None, _step(box.east)),
        "south": (None, _step(box.north)),
        "east": (_step(box.west), None),
        "north": (_step(box.south), None),
    }


def _day(seconds: float) -> int:
    return int(min(max(seconds / DAY, 0), _LAST_DAY))


def _step(degrees: float) -> int:
    return int(min(max(degrees, -360), 360) * _STEPS_A_DEGREE)
