"""One place by its id, whole: a division with its boundary, a road with its crossings."""

from collections.abc import Iterator
from itertools import islice

import shapely
from shapely.geometry.base import BaseGeometry

from geo_svc.basemap import MAX_ENTRIES, MAX_ZOOM
from geo_svc.divisions.boundaries import boundary
from geo_svc.divisions.table import divisions
from geo_svc.gazetteer.entry import Entry
from geo_svc.gazetteer.store import Gazetteer
from geo_svc.places import division_place, entry_place, to_geojson
from geo_svc.roads.junction import junctions
from xunlu.errors import NotFoundError
from xunlu.v1.geo_pb2 import GetPlaceResponse
from xunlu.v1.tetrad_pb2 import Kind, Place, Precision

MAX_CROSSINGS = 200
REACH_DEGREES = 0.001
"""Wider than any gap across which roads are taken to meet."""
STRETCH_DEGREES = 0.1
"""A long road is searched a stretch at a time, since its box may hold half the country."""

_WAYS = (Kind.KIND_ROAD, Kind.KIND_BRIDGE, Kind.KIND_TUNNEL)


def get_place(gazetteer: Gazetteer, place_id: str) -> GetPlaceResponse:
    if division := divisions().get(place_id):
        place = division_place(division)
        place.geometry = to_geojson(boundary(division))
        return GetPlaceResponse(place=place)
    if not (entry := gazetteer.get(place_id)):
        raise NotFoundError(f"No place has the id {place_id[:50]!r}.")
    place = entry_place(entry)
    place.other_names[:] = entry.other_names
    return GetPlaceResponse(place=place, crossings=crossings(gazetteer, entry))


def crossings(gazetteer: Gazetteer, road: Entry) -> list[Place]:
    if not _is_way(road):
        return []
    course = _course(road.geometry)
    meetings = list(islice(_meetings(gazetteer, road, course), 2 * MAX_CROSSINGS))
    meetings.sort(key=lambda other: course.project(other.geometry.centroid))
    return [entry_place(other, Precision.PRECISION_JUNCTION) for other in meetings[:MAX_CROSSINGS]]


def _meetings(gazetteer: Gazetteer, road: Entry, course: shapely.LineString) -> Iterator[Entry]:
    """The other roads, each cut down to a point at which it meets this one."""
    seen = {road.id}
    for stretch in _stretches(road.geometry, course):
        reach = stretch.buffer(REACH_DEGREES, quad_segs=1)
        for other in gazetteer.around(reach.bounds, MAX_ZOOM, 10 * MAX_ENTRIES):
            if other.id not in seen and _is_way(other) and reach.intersects(other.geometry):
                seen.add(other.id)
                for point in junctions(road.geometry, other.geometry):
                    yield other._replace(geometry=point)


def _stretches(road: BaseGeometry, course: shapely.LineString) -> list[BaseGeometry]:
    """A road's part in each square of a grid, in order along it."""
    points = shapely.get_coordinates(shapely.segmentize(road, STRETCH_DEGREES / 100))
    corners = {(x, y) for x, y in (points // STRETCH_DEGREES * STRETCH_DEGREES).tolist()}
    squares = [shapely.box(x, y, x + STRETCH_DEGREES, y + STRETCH_DEGREES) for x, y in corners]
    squares.sort(key=lambda square: course.project(square.centroid))
    return [part for part in shapely.intersection(road, squares) if not part.is_empty]


def _course(road: BaseGeometry) -> shapely.LineString:
    """A line to order crossings by: the road or, for one in pieces, its longer axis."""
    if isinstance(road, shapely.LineString):
        return road
    west, south, east, north = road.bounds
    end = (east, south) if east - west > north - south else (west, north)
    return shapely.LineString([(west, south), end])


def _is_way(entry: Entry) -> bool:
    return entry.kind in _WAYS and entry.geometry.length > 0
