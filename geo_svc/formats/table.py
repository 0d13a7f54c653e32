"""A table of places: a name, with a longitude and a latitude or with WKT."""

import math
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

import shapely
from shapely.geometry.base import BaseGeometry

from geo_svc.formats import words
from geo_svc.formats.feature import Feature, Skipped
from geo_svc.formats.shapes import usable
from geo_svc.formats.tags import describe
from xunlu.shapes import from_wkt
from xunlu.tables import BadRow, Columns, read_table
from xunlu.text import fold

_COLUMNS = Columns(
    words.COLUMNS,
    required=[
        (name, *position)
        for position in (("lon", "lat"), ("geometry",))
        for name in ("name", "station_name", "stop_name")
    ],
    described="名称 (name), and 经度 (lon) and 纬度 (lat) or geometry (WKT)",
)
_PAIR = re.compile(r"([\d.]+)\s*[,， ]\s*([\d.]+)")  # 110.29,25.28
_SEXAGESIMAL = re.compile(
    r"[EN]?([\d.]+)[°度](?:([\d.]+)['′分])?(?:([\d.]+)[\"″′'秒]+)?[EN]?"
)  # 25°16′48″N


def read_place_table(path: Path) -> Iterator[Feature | Skipped]:
    for row in read_table(path, _COLUMNS):
        where = f"line {row.line}"
        if isinstance(row, BadRow):
            yield skipped_row(row, where)
        elif isinstance(geometry := _geometry(row.cells, where), Skipped):
            yield geometry
        else:
            yield from describe(row.cells, geometry, where)


def skipped_row(row: BadRow, where: str) -> Skipped:
    return Skipped(row.reason, f"{where}: {row.message}")


def point_at(lon: str, lat: str, where: str) -> BaseGeometry | Skipped:
    if not lon and not lat:
        return Skipped("no_geometry")
    x, y = _degrees(lon), _degrees(lat)
    if not math.isfinite(x + y):
        fault = f"{where}: ({lon[:20]!r}, {lat[:20]!r}) is not a longitude and a latitude"
        return Skipped("bad_coordinates", fault)
    return shapely.points(x, y) if x or y else Skipped("no_geometry")  # zeros stand for unknown


def _geometry(cells: Mapping[str, str], where: str) -> BaseGeometry | Skipped:
    text = cells.get("geometry", "")
    if "(" in text and (shape := from_wkt(text.rpartition(";")[2])):
        return usable(shape, where)
    if "lon" in cells or not text:
        return point_at(cells.get("lon", ""), cells.get("lat", ""), where)
    if pair := _PAIR.fullmatch(text):
        return point_at(pair[1], pair[2], where)
    return usable(None, where)


def _degrees(cell: str) -> float:
    """
    >>> [_degrees(cell) for cell in ("25.5", "25,5", "25°30′N", "north")]
    [25.5, 25.5, 25.5, nan]
    """
    text = cell if cell.isascii() else "".join(fold(cell).split())
    try:
        if found := _SEXAGESIMAL.fullmatch(text):
            return sum(float(part) / 60.0**place for place, part in enumerate(found.groups("0")))
        return float(text.lstrip("'").replace(",", "."))
    except ValueError:
        return math.nan
