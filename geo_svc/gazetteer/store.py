"""The imported entries. Nothing is loaded at start, and every replica sees an import at once."""

import threading
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any, Self

import msgspec
import sqlalchemy as sa
from more_itertools import chunked

from geo_svc.divisions.table import Bounds, Division, divisions
from geo_svc.gazetteer import grid
from geo_svc.gazetteer.coverage import covered
from geo_svc.gazetteer.editing import Editor
from geo_svc.gazetteer.entry import Entry
from geo_svc.gazetteer.packing import unpack
from geo_svc.gazetteer.tables import CELLS, ENTRIES, FILES, LISTINGS, NAMES, STORE
from xunlu.database import Storage, take_write_lock
from xunlu.errors import InvalidInputError, NotFoundError
from xunlu.limits import MIB
from xunlu.v1.geo_pb2 import GazetteerFile

KEYS_PER_STATEMENT = 1_000
MAX_LISTED_COLUMNS = 1_000
WRITING_CACHE_BYTES = 256 * MIB
WRITING_IDLE_SECONDS = 600
"""How long an import may work between two statements before it is taken to be frozen."""

_LAST_CHARACTER = chr(0x10FFFF)
_EDITION = sa.select(sa.func.count(), sa.func.max(FILES.c.number))


class Gazetteer:
    def __init__(self, engine: sa.Engine, shared: bool) -> None:
        self._engine = engine
        self._shared = shared
        # A transaction around one query would cost two more trips to the server.
        self._reader = engine.execution_options(isolation_level="AUTOCOMMIT") if shared else engine
        self._writing = threading.Lock()
        self._surveying = threading.Lock()
        self.edition: object = None
        """Another after each change, so that what was worked out from the entries can be kept."""
        self._survey()

    def current(self) -> Self:
        """The gazetteer with all that other replicas have changed. Each call starts from this."""
        if self._shared and tuple(self._rows(_EDITION)[0]) != self.edition:
            self._survey()
        return self

    @contextmanager
    def editing(self) -> Iterator[Editor]:
        """Make all the changes or none. Until the block ends, readers see none of them."""
        with self._writing:
            with self._engine.begin() as connection:
                if connection.dialect.name == "sqlite":
                    connection.detach()  # so that its cache goes with it
                    connection.exec_driver_sql(f"PRAGMA cache_size = -{WRITING_CACHE_BYTES >> 10}")
                take_write_lock(connection, "entries", WRITING_IDLE_SECONDS)
                yield Editor(connection)
            self._survey()
            if self._engine.dialect.name == "sqlite":  # or the log stays as large as the change
                self._rows(sa.text("PRAGMA wal_checkpoint(TRUNCATE)"))

    def files(self) -> list[GazetteerFile]:
        """Oldest first."""
        return list(self._files().values())

    def remove(self, id_or_name: str) -> GazetteerFile:
        with self.editing() as editor:
            files = self._files().items()
            meant = [(number, file) for number, file in files if id_or_name in (file.id, file.name)]
            if not meant:
                raise NotFoundError(f"No imported file has the id or name {id_or_name[:100]!r}.")
            if len(meant) > 1:
                ids = ", ".join(file.id for _, file in meant)
                raise InvalidInputError(f"Several files have that name. Give one of the ids {ids}.")
            [(number, file)] = meant
            editor.remove(number)
        return file

    def has_entries(self, city: Division) -> bool:
        return city.name in self._cities

    def has_roads(self, division: Division) -> bool:
        """Whether enough of its streets are known for a notice to be placed on one."""
        return division in self._covered

    def count(self) -> int:
        return int(self._rows(sa.select(sa.func.count()).select_from(ENTRIES))[0][0])

    def get(self, entry_id: str) -> Entry | None:
        found = _entries(self._rows(ENTRIES.select().where(ENTRIES.c.id == entry_id)))
        return found[0] if found else None

    def named(self, keys: Collection[str], city: Division) -> dict[str, list[Entry]]:
        """A city's entries under each of the keys."""
        found = defaultdict(list)
        for some in chunked(keys if self.has_entries(city) else (), KEYS_PER_STATEMENT):
            rows = self._named_rows(city.adcode, some)
            for (*_, key), entry in zip(rows, _entries(rows), strict=True):
                found[key].append(entry)
        return found

    def known(self, keys: Collection[str]) -> set[str]:
        """Those of the keys that an entry has, in any city."""
        query = sa.select(NAMES.c.key).distinct().where(NAMES.c.zoom.in_(grid.CELL_DEGREES))
        return {row.key for row in self._rows(query.where(NAMES.c.key.in_(keys)))}

    def between(self, first: str, last: str, within: Division | None, limit: int) -> list[Entry]:
        """The most important entries with a key from the first to the last."""
        query = sa.select(NAMES.c.entry).where(NAMES.c.key.between(first, last))
        if within:
            cities = [within.city] if within.city else _cities_of(within)
            query = query.where(NAMES.c.city.in_([city.adcode for city in cities]))
            # An expression, so that the planner reads these cities' keys and not the country's.
            query = query.order_by(NAMES.c.zoom + 0, NAMES.c.key)
            if within.city and within is not within.city:
                query = query.join(ENTRIES, ENTRIES.c.number == NAMES.c.entry)
                query = query.where(ENTRIES.c.adcodes.contains(within.adcode))
        else:
            query = query.where(NAMES.c.zoom.in_(grid.CELL_DEGREES))
            query = query.order_by(NAMES.c.zoom, NAMES.c.key)
        return self._first(query.order_by(NAMES.c.city, NAMES.c.entry), limit)

    def starting(self, prefix: str, within: Division | None, limit: int) -> list[Entry]:
        """The first entries with a key that is the prefix, and the first whose key starts so."""
        lasts = (prefix, prefix + _LAST_CHARACTER)
        return [entry for last in lasts for entry in self.between(prefix, last, within, limit)]

    def listed(
        self, within: Division, kinds: Collection[int], grades: Collection[int], limit: int
    ) -> list[Entry]:
        """A division's entries of some kinds and grades: higher grades and longer first."""
        adcodes = [each.adcode for each in divisions().values() if within in each.lineage]
        query = sa.select(LISTINGS.c.entry).where(
            LISTINGS.c.adcode.in_(adcodes), LISTINGS.c.kind.in_(kinds), LISTINGS.c.grade.in_(grades)
        )
        order = (LISTINGS.c.zoom, LISTINGS.c.length.desc(), LISTINGS.c.entry)
        return self._first(query.order_by(*order), limit)

    def around(self, bounds: Bounds, zoom: int, limit: int) -> Iterator[Entry]:
        """The entries shown at a zoom in or near the bounds: higher grades and longer first."""
        for tier in (tier for tier in grid.CELL_DEGREES if tier <= zoom):
            west, south, east, north = grid.cell_range(bounds, tier)
            # Listed columns let the index skip to the rows that are wanted in each.
            is_narrow = east - west < MAX_LISTED_COLUMNS
            x = CELLS.c.x.in_(range(west, east + 1)) if is_narrow else CELLS.c.x.between(west, east)
            longest = (
                sa.select(CELLS.c.entry, CELLS.c.length)
                .where(CELLS.c.zoom == tier, x, CELLS.c.y.between(south, north))
                .distinct()
                .order_by(CELLS.c.length.desc(), CELLS.c.entry)
                .limit(limit)
                .subquery()
            )
            query = ENTRIES.select().join(longest, longest.c.entry == ENTRIES.c.number)
            query = query.order_by(longest.c.length.desc(), longest.c.entry)
            yield from _entries(self._rows(query))

    def _first(self, query: sa.Select[int], limit: int) -> list[Entry]:
        """The first entries whose numbers a query gives, in order. It may give one many times."""
        asked = limit
        while True:
            asked *= 8
            numbers = [number for (number,) in self._rows(query.limit(asked))]
            distinct = list(dict.fromkeys(numbers))
            if len(distinct) >= limit or len(numbers) < asked:
                break
        ranks = {number: rank for rank, number in enumerate(distinct[:limit])}
        rows = self._rows(ENTRIES.select().where(ENTRIES.c.number.in_(ranks)))
        return _entries(sorted(rows, key=lambda row: ranks[row.number]))

    def _named_rows(self, adcode: str, keys: list[str]) -> Sequence[Sequence[Any]]:
        """Every notice asks this, and SQLAlchemy's own work would cost more than SQLite's."""
        if self._shared:
            return self._rows(_NAMED, city=adcode, keys=keys)
        with closing(self._engine.raw_connection()) as connection:
            cursor = connection.cursor()
            listed = msgspec.json.encode(keys).decode()
            cursor.execute(_NAMED_IN_JSON, {"city": adcode, "keys": listed})
            return cursor.fetchall()

    def _files(self) -> dict[int, GazetteerFile]:
        rows = self._rows(sa.select(FILES.c.number, FILES.c.report).order_by(FILES.c.number))
        return {row.number: GazetteerFile.FromString(row.report) for row in rows}

    def _survey(self) -> None:
        """Note what every notice asks: whether there is anything to look for in its city."""
        with self._surveying:
            rows = self._rows(FILES.select().order_by(FILES.c.number))
            reports = (GazetteerFile.FromString(row.report) for row in rows)
            self._cities = {city for report in reports for city in report.cities}
            self._covered = covered(row.streets for row in rows)
            # SQLite gives a removed file's number to the next, so only PostgreSQL's tell a change.
            mark = (len(rows), rows[-1].number if rows else None)
            self.edition = mark if self._shared else object()

    def _rows(self, query: sa.Executable, **values: object) -> Sequence[sa.Row[Any]]:
        with self._reader.connect() as connection:
            return connection.execute(query, values).all()


@contextmanager
def open_gazetteer(storage: Storage) -> Iterator[Gazetteer]:
    with storage.open(STORE) as engine:
        yield Gazetteer(engine, storage.shared)


def _named(keys: Any) -> sa.Select[*tuple[Any, ...]]:
    return (
        sa.select(ENTRIES, NAMES.c.key)
        .join(NAMES, NAMES.c.entry == ENTRIES.c.number)
        .where(NAMES.c.city == sa.bindparam("city", ""))
        .where(NAMES.c.key.in_(keys))
        .order_by(NAMES.c.key, NAMES.c.entry)
    )


_NAMED = _named(sa.bindparam("keys"))
_NAMED_IN_JSON = str(_named(sa.text("SELECT value FROM json_each(:keys)").columns(NAMES.c.key)))
"""One statement for any number of keys, so that SQLite prepares it once."""


def _cities_of(province: Division) -> list[Division]:
    return [each for each in divisions().values() if each.parent is province]


def _entries(rows: Sequence[Sequence[Any]]) -> list[Entry]:
    """Each row starts with the columns of `ENTRIES`."""
    features = unpack(packed for _, _, _, packed, *_ in rows)
    return [
        Entry(
            entry_id,
            feature.name,
            feature.kind,
            feature.grade,
            feature.geometry,
            tuple(divisions()[adcode] for adcode in adcodes.split()),
            tuple(sorted(feature.other_names)),
        )
        for (_, entry_id, adcodes, *_), feature in zip(rows, features, strict=True)
    ]
