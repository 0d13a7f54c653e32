"""A route's shape from a GeoJSON or GPX file."""

from pathlib import Path
from xml.parsers import expat

import shapely
from shapely.geometry.base import BaseGeometry

from xunlu.errors import InvalidInputError
from xunlu.files import open_text
from xunlu.limits import MIB
from xunlu.routes import MAX_GEOMETRY_BYTES, joined, read_geometry

_GPX_LINES = ("trkseg", "rte")


def read_route_file(path: Path) -> BaseGeometry:
    try:
        if path.stat().st_size > MAX_GEOMETRY_BYTES:
            raise InvalidInputError(f"It is larger than {MAX_GEOMETRY_BYTES // MIB} MB.")
        with open_text(path, errors="replace") as file:
            text = file.read(MAX_GEOMETRY_BYTES).lstrip()
        if not text.startswith(("<", "{")):
            raise InvalidInputError("It is neither GeoJSON nor GPX.")
        return _read_gpx(text) if text.startswith("<") else read_geometry(text)
    except OSError as error:
        raise InvalidInputError(f"Cannot read {path}: {error.strerror}.") from error
    except InvalidInputError as error:
        raise InvalidInputError(f"{path}: {error}") from error


def _read_gpx(text: str) -> BaseGeometry:
    """Its tracks and routes or, if it has neither, its waypoints."""
    lines: list[list[tuple[float, float]]] = []
    waypoints: list[tuple[float, float]] = []

    def start(name: str, attributes: dict[str, str]) -> None:
        tag = name.rpartition(":")[2]
        if tag in _GPX_LINES:
            lines.append([])
        elif tag in ("trkpt", "rtept", "wpt"):
            points = waypoints if tag == "wpt" else lines[-1]
            points.append((float(attributes["lon"]), float(attributes["lat"])))

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    try:
        parser.Parse(text, True)
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise InvalidInputError(f"It is not valid GPX at line {parser.ErrorLineNumber}.") from error
    runs = [line for line in lines if line] or [[point] for point in waypoints]
    return joined([shapely.LineString(run) if run[1:] else shapely.Point(run) for run in runs])
