"""The part of a road that some spots pick out: a junction, a section or a stretch."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, product
from operator import attrgetter

import shapely
from shapely.geometry.base import BaseGeometry

from geo_svc.gazetteer.entry import STOPS, Entry
from geo_svc.mentions.lookup import LINES, Lookup
from geo_svc.mentions.wording import Spot
from geo_svc.roads.bearing import along, end_of, progress, stretch_from
from geo_svc.roads.junction import junctions
from geo_svc.roads.plane import Plane, metres_between
from geo_svc.roads.section import section
from xunlu.v1.tetrad_pb2 import Kind

AT_THE_JUNCTION_METRES = 60.0
"""An offset no longer than this that no road bears out is still at the junction."""
ON_THE_WAY_METRES = 60.0
MOST_MEETINGS = 4
"""Roads that meet more often run side by side, and no meeting is the one meant."""
RECENT_JUNCTIONS = 512
"""Both roads of a junction ask for it, and so do the sections that end there."""

_EXITS = ("收费站", "互通", "立交")  # 包茂高速 + 高田 + 至 + 阳朔


def meetings(lookup: Lookup, road: Entry, spot: Spot) -> list[tuple[shapely.Point, Entry]]:
    """Where the best reading of a spot's name that meets the road does so, and what it names."""
    for others in _readings(lookup, road, spot.names):
        found = [
            (point, other)
            for other in others
            if other.id != road.id or other.name != road.name
            for point in _junctions(*sorted((road, other), key=attrgetter("id", "name")))
        ]
        if found:
            return found
    return []


def shifted(
    roads: Sequence[Entry], start: shapely.Point, spot: Spot
) -> tuple[shapely.Point, Entry] | None:
    """The spot so far from a junction, and which of its roads runs most nearly that way."""
    if spot.bearing is None or not spot.metres:
        return start, roads[0]
    plane, bearing = Plane(start), spot.bearing
    reached = [
        (point, road)
        for road in roads
        if road.geometry.length and (point := along(road.geometry, start, bearing, spot.metres))
    ]
    at_the_junction = (start, roads[0]) if spot.metres <= AT_THE_JUNCTION_METRES else None
    return max(
        reached,
        key=lambda each: progress((0, 0), plane.spot(each[0]), bearing),
        default=at_the_junction,
    )


def sections(lookup: Lookup, road: Entry, first: Spot, last: Spot) -> list[BaseGeometry]:
    """Each stretch between the two spots that passes neither of them on its way."""
    starts = _points(lookup, road, first)
    ends = starts if first == last else _points(lookup, road, last) if starts else []
    if max(len(starts), len(ends)) > MOST_MEETINGS:
        return []
    # A crescent leaves a road and rejoins it, so that road is both its ends.
    pairs = combinations(starts, 2) if first == last else product(starts, ends)
    return [
        line
        for start, end in pairs
        if (line := section(road.geometry, start, end))
        and not any(
            metres_between(line, point) < ON_THE_WAY_METRES
            for point in (*starts, *ends)
            if point is not start and point is not end
        )
    ]


def stretches(lookup: Lookup, road: Entry, spot: Spot) -> list[BaseGeometry]:
    """Each stretch that runs from the spot's name in its direction: 中山中路以东."""
    return [
        line
        for start, _ in meetings(lookup, road, spot)
        if (line := stretch_from(road.geometry, start, spot.bearing or 0, spot.metres))
    ]


@lru_cache(maxsize=RECENT_JUNCTIONS)
def _junctions(one: Entry, other: Entry) -> Sequence[shapely.Point]:
    return junctions(one.geometry, other.geometry)


def _points(lookup: Lookup, road: Entry, spot: Spot) -> list[shapely.Point]:
    if not spot.names:
        return [] if spot.bearing is None else [end_of(road.geometry, spot.bearing)]
    moved = (shifted([road], point, spot) for point, _ in meetings(lookup, road, spot))
    return [point for point, _ in filter(None, moved)]


def _readings(lookup: Lookup, road: Entry, names: Sequence[str]) -> Iterator[list[Entry]]:
    """What the names may mean, likeliest first: a line ends at stations, and a road at roads."""
    kinds = [Kind.KIND_ROAD, Kind.KIND_UNSPECIFIED]
    if road.kind in LINES or road.kind == Kind.KIND_RAILWAY:
        kinds = [*sorted(STOPS), Kind.KIND_ROAD]
    for kind, name in product(kinds, names):
        for matches in lookup.meanings(name, kind):
            yield [match.entry for match in matches]
    for name, ending in product(names[-1:], _EXITS):
        for matches in lookup.meanings(name.removesuffix("站") + ending, Kind.KIND_TOLL_STATION):
            yield [match.entry for match in matches]
