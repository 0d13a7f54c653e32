"""A route, a time and a vehicle as an address holds them."""

import math
from collections.abc import Mapping

import shapely

from xunlu.client import Client
from xunlu.errors import InvalidInputError
from xunlu.routes import VEHICLE_CLASSES, class_word, joined, split_roads
from xunlu.times import parse_interval
from xunlu.v1.index_pb2 import Interval
from xunlu.v1.route_pb2 import GetRouteRequest, Route, Vehicle

SIZES = ("height", "weight", "width")
SHAPES = {"line": shapely.LineString, "area": shapely.Polygon, "point": shapely.Point}

Address = Mapping[str, str]


def filled(client: Client, address: Address) -> tuple[Address, str]:
    """The address with the fields of the saved route that it names, and that route's geometry.

    Once the form is `edited` the address has all the fields, so that one can also be emptied.
    """
    if not address.get("route"):
        return address, ""
    saved = client.index.GetRoute(GetRouteRequest(name=address["route"])).route
    fields = {} if address.get("edited") else _fields(saved)
    return {**fields, **address}, saved.geometry


def route_of(address: Address, saved_geometry: str) -> Route:
    vehicle = address.get("vehicle", "")
    if vehicle not in VEHICLE_CLASSES:
        raise InvalidInputError(f"The vehicles are {', '.join(filter(None, VEHICLE_CLASSES))}.")
    height, weight, width = (_number(address, size) for size in SIZES)
    return Route(
        name=address.get("route", ""),
        geometry=_geometry(address) if address.get("shape") else saved_geometry,
        roads=split_roads(address.get("roads", "")),
        city=address.get("city", ""),
        radius=_number(address, "radius"),
        vehicle=Vehicle(
            vehicle_class=VEHICLE_CLASSES[vehicle], height=height, weight=weight, width=width
        ),
    )


def when_of(address: Address) -> Interval:
    when = address.get("when") or "now"
    if when == "range":
        when = address.get("from") or "now"
        when += f"..{address['until']}" if address.get("until") else ""
    return parse_interval(when)


def _fields(route: Route) -> dict[str, str]:
    numbers = {"radius": route.radius} | {size: getattr(route.vehicle, size) for size in SIZES}
    return {
        "roads": "、".join(route.roads),
        "city": route.city,
        "vehicle": class_word(route.vehicle.vehicle_class),
        **{name: f"{number:g}" for name, number in numbers.items() if number},
    }


def _geometry(address: Address) -> str:
    """`points` is longitude,latitude,longitude,… A saved shape is put aside by `shape=none`."""
    if address["shape"] == "none":
        return ""
    try:
        numbers = [float(each) for each in address.get("points", "").split(",")]
        shape = SHAPES[address["shape"]](list(zip(numbers[::2], numbers[1::2], strict=True)))
    except (KeyError, ValueError, shapely.errors.ShapelyError):
        raise InvalidInputError("The shape in the address is broken. Draw it again.") from None
    return shapely.to_geojson(joined([shape]))


def _number(address: Address, name: str) -> float:
    try:
        number = float(address.get(name) or 0)
    except ValueError:
        number = math.nan
    if not 0 <= number < math.inf:
        raise InvalidInputError(f"The {name} must be a positive number.")
    return number
