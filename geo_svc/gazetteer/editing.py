"""Changes to the gazetteer. Whenever a place gains or loses a part, its entry is made again."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import shapely
import sqlalchemy as sa
from more_itertools import chunked

from geo_svc.divisions.table import Division
from geo_svc.formats.feature import Feature
from geo_svc.gazetteer import grid
from geo_svc.gazetteer.entry import Entry
from geo_svc.gazetteer.joining import HIGHWAY_GAP_DEGREES, gap_of, join_parts, places_among
from geo_svc.gazetteer.packing import pack, unpack
from geo_svc.gazetteer.placing import Placer
from geo_svc.gazetteer.spellings import keys_of, with_built_in_names
from geo_svc.gazetteer.tables import CELLS, ENTRIES, FILES, LISTINGS, NAMES, PARTS
from xunlu.v1.geo_pb2 import GazetteerFile

ENTRIES_PER_STATEMENT = 4_000

_ENTRY_COLUMNS = (PARTS.c.entry, NAMES.c.entry, LISTINGS.c.entry, CELLS.c.entry, ENTRIES.c.number)
_SIDES = ("west", "south", "east", "north")


class Part(NamedTuple):
    file: int
    family: str
    feature: Feature
    divisions: Sequence[Division]


class Editor:
    """Works inside one transaction."""

    def __init__(self, connection: sa.Connection) -> None:
        self._connection = connection
        self.placer = Placer()
        self._last_entry = connection.scalar(sa.select(sa.func.max(ENTRIES.c.number))) or 0

    def files_called(self, name: str) -> Sequence[sa.Row[Any]]:
        return self._connection.execute(FILES.select().where(FILES.c.name == name)).all()

    def begin_file(self, name: str, digest: str) -> int:
        insert = FILES.insert().values(name=name, digest=digest, report=b"", streets={})
        return int(self._connection.execute(insert.returning(FILES.c.number)).scalar_one())

    def finish_file(self, file: int, report: GazetteerFile, streets: dict[str, int]) -> None:
        update = FILES.update().where(FILES.c.number == file)
        self._connection.execute(update.values(report=report.SerializeToString(), streets=streets))

    def add(self, parts: list[Part]) -> None:
        if parts:
            self._store(self._take_out(self._entries_near(parts)) + parts)

    def remove(self, file: int) -> None:
        query = sa.select(PARTS.c.entry).where(PARTS.c.file == file).limit(ENTRIES_PER_STATEMENT)
        while entries := self._connection.scalars(query).all():
            self._store(self._take_out(entries, dropping=file))
        self._connection.execute(FILES.delete().where(FILES.c.number == file))

    def shared_places(self, file: int, other: int) -> int:
        """How many of a file's places the other holds too."""
        theirs = sa.select(PARTS.c.entry).where(PARTS.c.file == other)
        count = sa.select(sa.func.count()).where(PARTS.c.file == file, PARTS.c.entry.in_(theirs))
        return self._connection.scalar(count) or 0

    def _entries_near(self, parts: list[Part]) -> list[int]:
        """The entries that these may be parts of."""
        families = _by_family(parts)
        extent = shapely.total_bounds([part.feature.geometry for part in parts])
        west, south, east, north = _widened(extent, HIGHWAY_GAP_DEGREES).tolist()
        query = sa.select(PARTS.c.family, PARTS.c.entry, *PARTS.c[_SIDES]).where(
            PARTS.c.family.in_(families),
            *(PARTS.c.west <= east, PARTS.c.east >= west),
            *(PARTS.c.south <= north, PARTS.c.north >= south),
        )
        stored = defaultdict(list)
        for family, *row in self._connection.execute(query):
            stored[family].append(row)
        near = set()
        for family, rows in stored.items():
            features = [part.feature for part in families[family]]
            reaches = shapely.box(*_widened(np.array(rows)[:, 1:], gap_of(features[0])).T)
            found, _ = shapely.STRtree([each.geometry for each in features]).query(reaches)
            near |= {rows[index][0] for index in found}
        return sorted(near)

    def _take_out(self, entries: Sequence[int], dropping: int = 0) -> list[Part]:
        """Delete entries, and return their parts but for one file's."""
        rows: list[sa.Row[Any]] = []
        for batch in chunked(entries, ENTRIES_PER_STATEMENT):
            query = PARTS.select().where(PARTS.c.entry.in_(batch), PARTS.c.file != dropping)
            rows += self._connection.execute(query)
            for column in _ENTRY_COLUMNS:
                self._connection.execute(column.table.delete().where(column.in_(batch)))
        features = unpack(row.feature for row in rows)
        placed = self.placer.place([feature.geometry for feature in features])
        return [
            Part(row.file, row.family, feature, under)
            for row, feature, under in zip(rows, features, placed, strict=True)
        ]

    def _store(self, parts: list[Part]) -> None:
        places = [place for family in _by_family(parts).values() for place in _places(family)]
        if not places:
            return
        numbers = range(self._last_entry + 1, self._last_entry + 1 + len(places))
        self._last_entry = numbers[-1]
        features = [
            with_built_in_names(join_parts([part.feature for part in place])) for place in places
        ]
        geometries = [feature.geometry for feature in features]
        entries = list(map(_entry, places, features, shapely.bounds(geometries).tolist()))
        adcodes = (" ".join(each.adcode for each in entry.divisions) for entry in entries)
        ids = (entry.id for entry in entries)
        zooms, lengths = list(map(grid.first_zoom, entries)), shapely.length(geometries).tolist()
        self._insert(ENTRIES, zip(numbers, ids, adcodes, pack(features), strict=True))
        self._insert(PARTS, _part_rows(numbers, places))
        self._insert(NAMES, sorted(_name_rows(numbers, entries, zooms)))
        listings = (
            (division.adcode, entry.kind, entry.grade, numbers[n], zooms[n], lengths[n])
            for n, entry in enumerate(entries)
            for division in entry.divisions
        )
        self._insert(LISTINGS, sorted(listings))
        cells = ((zooms[n], x, y, numbers[n], lengths[n]) for n, x, y in grid.cells(entries))
        self._insert(CELLS, sorted(cells))

    def _insert(self, table: sa.Table, rows: Iterable[tuple[Any, ...]]) -> None:
        """Rows have the table's columns, in order."""
        statement = table.insert().compile(self._connection)
        if statement.positional:  # SQLAlchemy takes longer over a row than SQLite does
            self._connection.exec_driver_sql(str(statement), list(rows))
        else:
            columns = table.c.keys()
            named = [dict(zip(columns, row, strict=True)) for row in rows]
            self._connection.execute(table.insert(), named)


def _by_family(parts: Iterable[Part]) -> dict[str, list[Part]]:
    families = defaultdict(list)
    for part in parts:
        families[part.family].append(part)
    return families


def _places(family: list[Part]) -> list[list[Part]]:
    if len({part.file for part in family}) == 1:  # its ways were joined as it was read
        return [[part] for part in family]
    places = places_among([part.feature for part in family])
    return [[family[index] for index in sorted(place)] for place in places]


def _widened(bounds: np.ndarray, degrees: float) -> np.ndarray:
    return np.asarray(bounds + np.array([-degrees, -degrees, degrees, degrees]))


def _entry(place: list[Part], feature: Feature, bounds: list[float]) -> Entry:
    identity = f"{place[0].family} {bounds}"  # the same each time that the place is imported
    return Entry(
        hashlib.blake2b(identity.encode(), digest_size=8).hexdigest(),
        feature.name,
        feature.kind,
        feature.grade,
        feature.geometry,
        tuple(dict.fromkeys(division for part in place for division in part.divisions)),
        tuple(feature.other_names),
    )


def _part_rows(numbers: range, places: Collection[list[Part]]) -> Iterable[tuple[Any, ...]]:
    owned = [(part, entry) for entry, place in zip(numbers, places, strict=True) for part in place]
    features = [part.feature for part, _ in owned]
    extents = shapely.bounds([feature.geometry for feature in features]).tolist()
    for (part, entry), bounds, packed in zip(owned, extents, pack(features), strict=True):
        yield part.file, entry, part.family, *bounds, packed


def _name_rows(
    numbers: range, entries: list[Entry], zooms: list[int]
) -> Iterable[tuple[str, str, int, int]]:
    for number, entry, zoom in zip(numbers, entries, zooms, strict=True):
        keys = keys_of((entry.name, *entry.other_names), entry.kind)
        yield from ((city.adcode, key, number, zoom) for city in entry.cities for key in keys)
