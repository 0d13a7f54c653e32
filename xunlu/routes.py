"""Routes as users give them: roads, a point or GeoJSON, and a vehicle."""

import json
import math
import re
from collections.abc import Iterator
from typing import Any

import shapely
from shapely.errors import ShapelyError
from shapely.geometry import shape
from shapely.geometry.base import BaseGeometry

from xunlu.enums import enum_word
from xunlu.errors import InvalidInputError
from xunlu.limits import MIB
from xunlu.v1.tetrad_pb2 import VehicleClass

MAX_POSITIONS = 100_000
MAX_GEOMETRY_BYTES = 32 * MIB
MAX_DEGREES = 200
"""The length of all lines and edges: about 20,000 km."""
_MOST_WINDING = 50
"""An area's edge over its width. Mending a scribble takes minutes."""
_MOST_LATITUDE = 85
_MEMBERS = {"FeatureCollection": "features", "GeometryCollection": "geometries"}
_BRACKET = r"[(（][^()（）\n]*[)）]"
# A space ends a road, but not in 桂林市 解放东路, 国道 321 or G65 K2456.
_INNER_SPACE = r"(?<=[省市区县]) | (?=[(（]|[Kk]\d)|(?<!路) (?=\d)"
_ROAD = re.compile(rf"(?:{_BRACKET}|{_INNER_SPACE}|(?![-—–/][GS]\d)[^,，、;；。\s→>])+")


def class_word(number: VehicleClass.ValueType) -> str:
    """A class of vehicle as it is typed, such as truck. No class has no word."""
    return enum_word(VehicleClass, number) if number else ""


VEHICLE_CLASSES = {class_word(number): number for number in VehicleClass.values()}


def split_roads(text: str) -> list[str]:
    """
    >>> split_roads("G65，解放东路（中山中路、滨江路之间） -> 滨江路")
    ['G65', '解放东路（中山中路、滨江路之间）', '滨江路']
    >>> split_roads("桂林市 解放东路 滨江路。G65-G72 K1120")
    ['桂林市 解放东路', '滨江路', 'G65', 'G72 K1120']
    """
    return [road for found in _ROAD.findall(text) if (road := found.strip(" -—–"))]


def read_point(text: str) -> BaseGeometry:
    """
    >>> read_point("110.29，25.28").wkt
    'POINT (110.29 25.28)'
    """
    try:
        lon, lat = map(float, text.replace("，", " ").replace(",", " ").split())
    except ValueError:
        raise InvalidInputError("Write a point as 110.29,25.28.") from None
    return joined([shapely.Point(lon, lat)])


def read_geometry(text: str) -> BaseGeometry:
    """The lines, areas and points of a GeoJSON geometry, feature or collection."""
    if len(text) > MAX_GEOMETRY_BYTES:
        raise InvalidInputError(f"The route is larger than {MAX_GEOMETRY_BYTES // MIB} MB.")
    try:
        parts = [part for each in _geometries(json.loads(text)) for part in _parts(shape(each))]
    except (
        ValueError,
        LookupError,
        OverflowError,
        TypeError,
        AttributeError,
        RecursionError,
        ShapelyError,
    ) as error:
        raise InvalidInputError(f"The route is not valid GeoJSON: {str(error)[:100]}") from error
    return joined(parts)


def joined(parts: list[BaseGeometry]) -> BaseGeometry:
    """Lines, areas and points in degrees as one checked shape."""
    points = shapely.get_coordinates(parts)
    if not len(points):
        raise InvalidInputError("The route holds no line, area or point.")
    if len(points) > MAX_POSITIONS:
        raise InvalidInputError(f"{len(points):,} positions; the limit is {MAX_POSITIONS:,}.")
    if not (abs(points) <= (180, _MOST_LATITUDE)).all():
        raise InvalidInputError("A route's positions are degrees, and longitude comes first.")
    if shapely.length(parts).sum() > MAX_DEGREES:
        raise InvalidInputError("The route is longer than about 20,000 km.")
    for area in (each for each in parts if isinstance(each, shapely.Polygon)):
        if area.length > _MOST_WINDING * math.dist(area.bounds[:2], area.bounds[2:]):
            raise InvalidInputError("The edge of an area is too tangled. Draw it once round.")
    # An area drawn by hand may cross itself, and a line may never leave its first point.
    valid = [part for each in parts for part in _parts(shapely.make_valid(each))]
    return shapely.force_2d(valid[0] if len(valid) == 1 else shapely.GeometryCollection(valid))


def _geometries(node: dict[str, Any]) -> Iterator[dict[str, Any]]:
    if node["type"] in _MEMBERS:
        for member in node[_MEMBERS[node["type"]]]:
            yield from _geometries(member)
    elif node["type"] != "Feature":
        yield node
    elif node.get("geometry"):
        yield from _geometries(node["geometry"])


def _parts(geometry: BaseGeometry) -> list[BaseGeometry]:
    if hasattr(geometry, "geoms"):
        return [part for each in geometry.geoms for part in _parts(each)]
    return [] if geometry.is_empty else [geometry]
