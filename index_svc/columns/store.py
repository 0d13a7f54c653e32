"""The columns' own database, and their copy in memory. Both derive from the source database."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import shapely
import sqlalchemy as sa

from index_svc.columns.growth import GrowingTables
from index_svc.columns.layout import LAYOUT, NONE
from index_svc.columns.records import Record, stack
from index_svc.columns.snapshot import Columns, Vocabulary
from index_svc.columns.table import Array, Mask, Rows, Table
from index_svc.lookup import Lookup
from xunlu.database import Storage, insert
from xunlu.database import Store as Definition
from xunlu.errors import ConflictError

_ROWS_A_PIECE = 10_000
_PIECES_A_READ = 32
_DEAD_ALLOWED = 10_000
"""The tables are written afresh once dead slots and pieces outnumber live slots by this many."""

_TABLES = sa.MetaData()
# Runs of a table's rows, as they lie in an array. A commit only appends.
_PIECES = sa.Table(
    "pieces",
    _TABLES,
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("start", sa.Integer, primary_key=True),
    sa.Column("rows", sa.LargeBinary, nullable=False),
)
_DEAD = sa.Table("dead", _TABLES, sa.Column("slot", sa.Integer, primary_key=True))
_WORDS = sa.Table(
    "words",
    _TABLES,
    sa.Column("code", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("word", sa.Text, nullable=False),
)
_SHAPES = sa.Table(
    "shapes",
    _TABLES,
    sa.Column("digest", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("shape", sa.LargeBinary, nullable=False),
)
_SHAPES_OF = Lookup(_SHAPES.select(), _SHAPES.c.digest)


class Store:
    """One thread writes at a time. Any may read `columns`, which a write replaces."""

    def __init__(self, database: sa.Engine) -> None:
        self._database = database
        with database.connect() as connection:
            words = sa.select(_WORDS.c.word).order_by(_WORDS.c.code)
            self.vocabulary = Vocabulary(connection.scalars(words))
            self._growing = GrowingTables(_read(connection))
            self._pieces = connection.execute(sa.func.count(_PIECES.c.start)).scalar_one()
            dead = np.fromiter(connection.scalars(_DEAD.select()), np.intp)
        self._words_saved = len(self.vocabulary.words)
        self._start(dead)

    def write(self, deleted: Sequence[int], records: dict[int, Record]) -> None:
        """Delete records by number and then add records, in one commit."""
        words = list(enumerate(self.vocabulary.words[self._words_saved :], self._words_saved))
        shapes = {key: shape for each in records.values() for key, shape in each.shapes.items()}
        sizes = {name: len(table) for name, table in self._growing.views.items()}
        tables = stack(records.values(), sizes)
        pieces = list(_pieces(tables, sizes))
        dead = np.setdiff1d(self.columns.slots(deleted), NONE)
        with self._database.begin() as connection:
            _insert(connection, _PIECES.insert(), pieces)
            _insert(connection, _DEAD.insert(), zip(dead.tolist()))
            _insert(connection, _WORDS.insert(), words)
            _insert(connection, insert(_SHAPES).on_conflict_do_nothing(), shapes.items())
        self._words_saved += len(words)
        self._pieces += len(pieces)
        self._growing.extend(tables.items())
        self._publish(dead)
        if len(self._live) + self._pieces > 2 * np.count_nonzero(self._live) + _DEAD_ALLOWED:
            self._compact()

    def _compact(self) -> None:
        tables = _living(self._growing.views, self._live)
        growing = GrowingTables(tables.items())
        pieces = list(_pieces(tables, dict.fromkeys(tables, 0)))
        with self._database.begin() as connection:
            connection.execute(_PIECES.delete())
            connection.execute(_DEAD.delete())
            _insert(connection, _PIECES.insert(), pieces)
        self._growing, self._pieces = growing, len(pieces)
        self._start(np.empty(0, np.intp))

    def _start(self, dead: Rows) -> None:
        self._live: Mask = np.empty(0, bool)
        self._slots: Rows = np.full(1, NONE)
        self._publish(dead)

    def _publish(self, dead: Rows) -> None:
        """Let readers see the slots that were added, and no longer these."""
        tables, known = self._growing.views, len(self._live)
        numbers = tables["tetrads"]["number"]
        live = np.append(self._live, np.ones(len(numbers) - known, bool))
        live[dead] = False
        more = numbers[known:].max(initial=0) + 2 - len(self._slots)
        slots = np.append(self._slots, np.full(max(more, 0), NONE))
        added = known + np.flatnonzero(live[known:])
        slots[numbers[dead]] = NONE
        slots[numbers[added]] = added
        self._live, self._slots = live, slots
        self.columns = Columns(tables, live, slots, self.vocabulary, self._shapes)

    def _shapes(self, digests: Array) -> Array:
        with self._database.connect() as connection:
            found = dict(_SHAPES_OF(connection, digests.tolist()))
        return np.asarray(shapely.from_wkb(np.array([found[key] for key in digests], object)))


@contextmanager
def open_store(path: Path) -> Iterator[Store]:
    """Open or create the store. Raises ValueError if it is damaged."""
    try:
        with Storage(path.parent).open(Definition("columns", path.name, _TABLES)) as database:
            yield Store(database)
    except (ConflictError, sa.exc.DatabaseError) as error:
        raise ValueError(f"its columns cannot be read: {error}") from error


def _pieces(
    tables: Mapping[str, Array], sizes: Mapping[str, int]
) -> Iterator[tuple[str, int, memoryview]]:
    for name, rows in tables.items():
        for at in range(0, len(rows), _ROWS_A_PIECE):
            yield name, sizes[name] + at, rows[at : at + _ROWS_A_PIECE].view(np.uint8).data


def _read(connection: sa.Connection) -> Iterator[tuple[str, Array]]:
    for name, layout in LAYOUT.items():
        own = sa.select(_PIECES.c.rows).where(_PIECES.c.name == name).order_by(_PIECES.c.start)
        for pieces in connection.scalars(own).partitions(_PIECES_A_READ):
            yield name, np.frombuffer(b"".join(pieces), layout.row)


def _living(tables: Mapping[str, Table], live: Mask) -> dict[str, Array]:
    """The rows of live slots, with their owners counted anew."""
    kept: dict[str, Mask] = {}
    living = {}
    for name, (owner, row) in LAYOUT.items():
        kept[name] = kept[owner][tables[name]["owner"]] if owner else live
        living[name] = rows = np.empty(np.count_nonzero(kept[name]), row)
        for column in row.names or ():
            rows[column] = tables[name][column][kept[name]]
        if owner:
            rows["owner"] = kept[owner].cumsum()[rows["owner"]] - 1
    return living


def _insert(connection: sa.Connection, statement: sa.Insert, rows: Iterable[Sequence[Any]]) -> None:
    if named := [dict(zip(statement.table.c.keys(), row, strict=True)) for row in rows]:
        connection.execute(statement, named)
