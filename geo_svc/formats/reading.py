"""Any gazetteer file, as features in WGS-84. Its content decides its format."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import shapely
from more_itertools import chunked

from geo_svc.formats.feature import Feature, Skipped
from geo_svc.formats.geojson import is_line_delimited, read_geojson
from geo_svc.formats.gtfs import read_gtfs
from geo_svc.formats.json_stream import opening_members
from geo_svc.formats.osm import read_osm
from geo_svc.formats.overpass import read_overpass
from geo_svc.formats.shapes import PROJECTED, SWAPPED
from geo_svc.formats.table import read_place_table
from xunlu.archives import ZIP_MAGIC, first_bytes, open_zip, unpacked
from xunlu.datum import to_wgs84
from xunlu.errors import InvalidInputError
from xunlu.files import open_text
from xunlu.tables import WORKBOOK_MAGICS
from xunlu.v1.geo_pb2 import Datum

_BATCH = 2_000
_OPENING = 4_096
_FORMATS = "GeoJSON, OpenStreetMap, Overpass JSON, a table or GTFS"
_JSON = re.compile(r"[\s\x1e]*(?:\{|\[\s*[{\]])")
_WORKBOOK_PARTS = ("xl/workbook.xml", "xl/workbook.bin", "content.xml")
_TABLE_ENDINGS = (".csv", ".tsv", ".txt")


def read_features(path: Path, name: str, datum: Datum.ValueType) -> Iterator[Feature | Skipped]:
    """Raise InvalidInputError with a clause that names the cause; the caller adds the name.

    It may come after features have been yielded, so store nothing before the end.
    """
    try:
        with unpacked(path) as plain:
            for batch in chunked(_unless_wrong(_read(plain, name)), _BATCH):
                yield from _converted(batch, datum)
    except UnicodeError as error:
        raise InvalidInputError(f"it is not {_FORMATS}, or is cut short") from error


def _read(path: Path, name: str) -> Iterator[Feature | Skipped]:
    start = first_bytes(path, _OPENING)
    if start.startswith(ZIP_MAGIC):
        with open_zip(path) as archive:
            if set(archive.namelist()).isdisjoint(_WORKBOOK_PARTS):
                yield from read_gtfs(path, archive)
                return
    if start.startswith(WORKBOOK_MAGICS):
        yield from read_place_table(path)
    elif b"OSMHeader" in start[:32]:
        yield from read_osm(path, "pbf")
    else:
        yield from _read_text(path, name)


def _read_text(path: Path, name: str) -> Iterator[Feature | Skipped]:
    with open_text(path, errors="replace") as file:
        opening = file.read(_OPENING).lstrip()
    if opening.startswith("<") and "<osm" in opening:
        return read_osm(path, "osm")
    if _JSON.match(opening):
        lists = ("features", "elements")
        is_overpass = not is_line_delimited(path) and "elements" in opening_members(path, lists)
        return read_overpass(path) if is_overpass else read_geojson(path)
    is_rows = "\0" not in opening and any(separator in opening for separator in ",;\t|")
    if name.lower().endswith(_TABLE_ENDINGS) or (is_rows and not opening.startswith("<")):
        return read_place_table(path)
    found = f"it starts with {opening[:30]!r}" if opening else "it is empty"
    raise InvalidInputError(f"it is not {_FORMATS} ({found})")


def _unless_wrong(items: Iterable[Feature | Skipped]) -> Iterator[Feature | Skipped]:
    """A fault in a few features leaves them out. One in most of them is the file's."""
    good = 0
    counts: Counter[str] = Counter()
    faults: dict[str, str] = {}
    for item in items:
        if isinstance(item, Feature):
            good += 1
        elif item.fault:
            counts[item.reason] += 1
            faults.setdefault(item.reason, item.fault)
            if item.reason in (SWAPPED, PROJECTED) and counts[item.reason] > good + _BATCH:
                break
        yield item
    for reason, count in counts.most_common():
        if not good or (reason in (SWAPPED, PROJECTED) and count > good):
            raise InvalidInputError(faults[reason])


def _converted(batch: list[Feature | Skipped], datum: Datum.ValueType) -> list[Feature | Skipped]:
    if datum in (Datum.DATUM_UNSPECIFIED, Datum.DATUM_WGS84):
        return batch
    shapes = [item.geometry if isinstance(item, Feature) else None for item in batch]
    moved = shapely.transform(shapes, lambda points: to_wgs84(points, datum))
    return [
        item._replace(geometry=shape) if isinstance(item, Feature) else item
        for item, shape in zip(batch, moved, strict=True)
    ]
