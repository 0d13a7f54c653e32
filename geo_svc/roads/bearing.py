"""A road by the compass: its east end, or 200 m east of a junction.

A bearing is in degrees clockwise from north.
"""

import math

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geo_svc.roads.network import BREAK_METRES, Network
from geo_svc.roads.plane import Plane
from geo_svc.roads.section import section
from geo_svc.roads.segments import Spot

LEEWAY_DEGREES = 60.0
"""People call a road that runs north-east either north or east."""


def end_of(road: BaseGeometry, bearing: float) -> shapely.Point:
    """Of the road's two ends, the one that lies more that way."""
    plane = Plane(road)
    spots = shapely.get_coordinates(road) * plane.scale
    ends = [spots.mean(axis=0)]
    for _ in range(2):  # farthest from the centre is one end, and farthest from that the other
        ends.append(spots[np.hypot(*(spots - ends[-1]).T).argmax()])
    return plane.point(max(ends[1:], key=lambda end: progress((0, 0), tuple(end), bearing)))


def along(
    road: BaseGeometry, start: shapely.Point, bearing: float, metres: float
) -> shapely.Point | None:
    """The spot so far along the road; none if it does not run that way, or not so far."""
    if not metres:
        return start
    plane = Plane(start)
    origin = plane.spot(start)
    network = Network(plane.around(road, origin, metres + BREAK_METRES), [origin])
    network.allow_leaps(network.loose_ends, BREAK_METRES)
    travelled = {origin: 0.0}
    spots = []
    for _, spot, previous, leapt in network.spread(origin):
        before, step = travelled[previous], math.dist(previous, spot)
        if leapt and previous == origin:  # stepping sideways onto a carriageway gains nothing
            step = abs(progress(origin, spot, bearing))
        travelled[spot] = before + step
        if before < metres <= before + step:
            x, y = previous + np.subtract(spot, previous) * (metres - before) / step
            spots.append((x, y))
    spots = [spot for spot in spots if _lies_towards(origin, spot, bearing)]
    best = max(spots, key=lambda spot: progress(origin, spot, bearing), default=None)
    return plane.point(best) if best else None


def stretch_from(
    road: BaseGeometry, start: shapely.Point, bearing: float, metres: float
) -> BaseGeometry | None:
    """The stretch that runs that way for so many metres or, given 0, to the road's end."""
    end = along(road, start, bearing, metres) if metres else end_of(road, bearing)
    plane = Plane(start)
    if end and _lies_towards(plane.spot(start), plane.spot(end), bearing):
        return section(road, start, end)
    return None


def progress(origin: Spot, spot: Spot, bearing: float) -> float:
    """How much farther that way the spot lies."""
    angle = math.radians(bearing)
    return (spot[0] - origin[0]) * math.sin(angle) + (spot[1] - origin[1]) * math.cos(angle)


def _lies_towards(origin: Spot, spot: Spot, bearing: float) -> bool:
    least = math.dist(origin, spot) * math.cos(math.radians(LEEWAY_DEGREES))
    return progress(origin, spot, bearing) > least
