"""Where a road meets another, or passes a landmark."""

import math

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from geo_svc.roads.plane import Plane
from geo_svc.roads.segments import Numbers, pieces_of, segments_of, tree_of

KERB_METRES = 30.0
"""A side road may be mapped only as far as the kerb, or the nearer carriageway."""
GAP_METRES = 50.0
"""Maps leave out connectors, so roads that come this close are taken to meet."""
ROUNDABOUT_METRES = 120.0
"""Roads that point at one spot from this far meet there, across a roundabout or a square."""
LANDMARK_METRES = 250.0
"""A station stands back from the road that it is on."""
WIDTH_METRES = 250.0
"""Crossings that lie farther apart are different junctions, not one that is wide or staggered."""


def junctions(road: BaseGeometry, other: BaseGeometry) -> list[shapely.Point]:
    """Each distinct meeting. Roads that run together for a while meet where they join and part."""
    boxes = shapely.bounds([road, other])
    low, high = boxes[:, :2].max(axis=0), boxes[:, 2:].min(axis=0)
    plane = Plane((low[1] + high[1]) / 2)
    # Only where their boxes overlap can they meet, and that is little of a long road.
    low, high = low * plane.scale - LANDMARK_METRES, high * plane.scale + LANDMARK_METRES
    if not (low < high).all():
        return []
    road, other = (plane.window(each, low, high) for each in (road, other))
    if road.is_empty or other.is_empty:
        return []
    if _is_line(road) and _is_line(other):
        spots = _meetings(_contacts(road, other))
        if len(spots) > 1 and _run_together(road, other, spots):
            # Carriageways of two names come near in many places, but join only where they touch.
            spots = _meetings(_spots_along(road.intersection(other))) or spots
    else:
        spots = _passing(*((other, road) if _is_line(other) else (road, other)))
    return [plane.point(spot) for spot in spots]


def _is_line(geometry: BaseGeometry) -> bool:
    return isinstance(geometry, shapely.LineString | shapely.MultiLineString)


def _run_together(road: BaseGeometry, other: BaseGeometry, meetings: list[Numbers]) -> bool:
    between = shapely.Point(np.mean(meetings, axis=0))
    one, another = shapely.get_coordinates(shapely.shortest_line([road, other], between))[::2]
    return math.dist(one, another) <= GAP_METRES


def _passing(road: BaseGeometry, landmark: BaseGeometry) -> list[Numbers]:
    approach = shapely.shortest_line(road, landmark.centroid)
    return [shapely.get_coordinates(approach)[0]] if approach.length <= LANDMARK_METRES else []


def _contacts(road: BaseGeometry, other: BaseGeometry) -> Numbers:
    """The spots where they touch, by the surest sign that there is."""
    crossings = _crossings(road, other, KERB_METRES)
    if len(crossings):
        return crossings
    spots, gaps = map(np.concatenate, zip(_near(road, other), _near(other, road), strict=True))
    if len(gaps):
        return np.compress(gaps <= gaps.min() + KERB_METRES / 2, spots, axis=0)
    return _crossings(road, other, ROUNDABOUT_METRES)


def _crossings(road: BaseGeometry, other: BaseGeometry, overshoot: float) -> Numbers:
    """Where they cross if every piece runs on for so many metres."""
    crossings = _prolonged(road, overshoot).intersection(_prolonged(other, overshoot))
    return _spots_along(crossings) if crossings.length else shapely.get_coordinates(crossings)


def _prolonged(road: BaseGeometry, metres: float) -> BaseGeometry:
    vertices, pieces = pieces_of(road)
    numbers = np.arange(pieces[-1] + 1)
    firsts, lasts = pieces.searchsorted(numbers), pieces.searchsorted(numbers, "right") - 1
    tips = np.concatenate((firsts, lasts))
    steps = vertices[tips] - vertices[np.concatenate((firsts + 1, lasts - 1))]
    vertices[tips] += steps * (metres / np.hypot(*steps.T).clip(min=1e-6))[:, None]
    return shapely.transform(road, lambda _: vertices)


def _near(road: BaseGeometry, other: BaseGeometry) -> tuple[Numbers, Numbers]:
    """The spots of a road that are within a gap of the other, and the width of each gap."""
    spots = _spots_along(road)
    (near, _), gaps = tree_of(segments_of(other)).query_nearest(
        shapely.points(spots), GAP_METRES, return_distance=True, all_matches=False
    )
    return spots[near], gaps


def _spots_along(lines: BaseGeometry) -> Numbers:
    """Spots close enough together to count as one meeting."""
    return shapely.get_coordinates(shapely.segmentize(lines, WIDTH_METRES / 3))


def _meetings(contacts: Numbers) -> list[Numbers]:
    """The centre of each group of contacts or, for a long group, its two ends."""
    if not len(contacts):
        return []
    groups = [contacts] if _is_one_spot(contacts) else _groups(contacts)
    spots: list[Numbers] = []
    for group in groups:
        if _is_one_spot(group):
            spots.append((group.min(axis=0) + group.max(axis=0)) / 2)
        else:
            positions = group[:, np.ptp(group, axis=0).argmax()]
            spots += [group[positions.argmin()], group[positions.argmax()]]
    return sorted(spots, key=tuple)


def _is_one_spot(contacts: Numbers) -> bool:
    return math.dist(contacts.min(axis=0), contacts.max(axis=0)) <= WIDTH_METRES


def _groups(contacts: Numbers) -> list[Numbers]:
    few = shapely.points(np.unique(contacts // KERB_METRES, axis=0) * KERB_METRES)
    blots = shapely.get_parts(shapely.union_all(shapely.buffer(few, WIDTH_METRES / 2, quad_segs=2)))
    tree = shapely.STRtree(np.asarray(shapely.points(contacts)))
    return [contacts[tree.query(blot, "intersects")] for blot in blots]
