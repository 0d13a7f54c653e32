"""GeoJSON: a FeatureCollection, one Feature, a list of them, or one on each line."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import msgspec

from geo_svc.formats import words
from geo_svc.formats.feature import Feature, Skipped
from geo_svc.formats.json_stream import opening_members, values_at
from geo_svc.formats.shapes import usable
from geo_svc.formats.tags import describe
from xunlu.errors import InvalidInputError
from xunlu.files import open_text
from xunlu.limits import MAX_DOCUMENT_BYTES
from xunlu.shapes import from_geojson

_RECORD_MARK = "\x1e"  # RFC 8142
_DEGREES = re.compile(r"CRS:?84|WGS.?84|\b(?:4326|4979|4490)\b", re.IGNORECASE)  # EPSG::4326


class _Feature(msgspec.Struct):
    geometry: dict[str, object] | None
    properties: dict[str, object] | None = None


def read_geojson(path: Path) -> Iterator[Feature | Skipped]:
    for number, value in enumerate(_values(path), 1):
        where = f"feature {number}"
        try:
            feature = msgspec.convert(value, _Feature)
            shape = msgspec.json.encode(feature.geometry)
        except (msgspec.ValidationError, RecursionError) as error:
            yield Skipped("bad_feature", f"{where}: it is not a GeoJSON Feature ({error})")
            continue
        if feature.geometry is None:
            yield Skipped("no_geometry")
            continue
        geometry = usable(from_geojson(shape.decode()), where)
        if isinstance(geometry, Skipped):
            yield geometry
        else:
            yield from describe(_tags(feature.properties or {}), geometry, where)


def is_line_delimited(path: Path) -> bool:
    line = next(_lines(path), "")
    value = _decoded(line)
    return isinstance(value, dict) and value.get("type") == "Feature" and "crs" not in value


def _values(path: Path) -> Iterator[object]:
    if is_line_delimited(path):
        return _line_values(path)
    members = opening_members(path, until=("features",))
    if (crs := members.get("crs.properties.name")) and not _DEGREES.search(crs):
        raise InvalidInputError(
            f"its crs, {crs[:60]!r}, is projected or on another datum. "
            "Save the file in WGS-84 (EPSG:4326)"
        )
    if "features" in members:
        return values_at(path, "features.item")
    if members and members.get("type") != "Feature":
        raise InvalidInputError("it is JSON, but not a GeoJSON FeatureCollection or Overpass reply")
    return values_at(path, "" if members else "item")


def _lines(path: Path) -> Iterator[str]:
    with open_text(path, errors="surrogateescape") as file:
        lines = iter(partial(file.readline, MAX_DOCUMENT_BYTES), "")
        yield from (line.lstrip(_RECORD_MARK) for line in lines if line.strip())


def _line_values(path: Path) -> Iterator[object]:
    value: object = None
    for value in map(_decoded, _lines(path)):
        yield value
    if value is None:
        raise InvalidInputError("it is cut short: its last line is not whole")


def _decoded(line: str) -> object:
    try:
        return msgspec.json.decode(line)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return None


def _tags(properties: dict[str, object]) -> dict[str, str]:
    nested = properties.get("tags")  # as osmtogeojson writes them
    tags: dict[str, str] = {}
    for key, value in (properties | nested if isinstance(nested, dict) else properties).items():
        column = key.strip().lower()
        column = words.COLUMN_OF.get(column, column)
        parts = value if isinstance(value, list) else [value]  # as OSMnx writes a merged way's
        texts = [str(part).strip() for part in parts if isinstance(part, str | int)]
        if any(texts):
            tags.setdefault(column, texts[0] if column == "highway" else ";".join(texts))
    return tags
