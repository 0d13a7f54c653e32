"""Geometry from text that a user or a caller wrote."""

import shapely
from shapely.geometry.base import BaseGeometry

MAX_MEMBERS = 1_000
"""Of a geometry collection. GEOS reads nested ones by recursion, and ends the process if deep."""


def from_geojson(text: str) -> BaseGeometry | None:
    """None if it is malformed."""
    return None if text.count("{") > MAX_MEMBERS else shapely.from_geojson(text, "ignore")


def from_wkt(text: str) -> BaseGeometry | None:
    is_deep = text.upper().count("COLLECTION") > MAX_MEMBERS
    return None if is_deep else shapely.from_wkt(text, "ignore")
