"""The columns' own database, and their copy in memory. Both derive from the source database."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import shapely
import sqlalchemy as sa

from index_svc.columns.layout import LAYOUT, Key
from index_svc.columns.records import Record
from index_svc.columns.snapshot import Columns, Vocabulary
from index_svc.columns.table import Array, GrowingTable, Mask, Table
from xunlu.database import Storage
from xunlu.database import Store as Definition
from xunlu.errors import ConflictError

_ROWS_A_STATEMENT = 10_000
_DEAD_ALLOWED = 10_000
"""Dead slots are dropped once they outnumber the live ones by this many."""

_TABLES = sa.MetaData()
_RECORDS = sa.Table(
    "records",
    _TABLES,
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    *(sa.Column(name, sa.LargeBinary, nullable=False) for name in LAYOUT),
)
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


class Store:
    """One thread writes at a time. Any may read `columns`, which a write replaces."""

    def __init__(self, database: sa.Engine) -> None:
        self._database = database
        with database.connect() as connection:
            words = sa.select(_WORDS.c.word).order_by(_WORDS.c.code)
            self.vocabulary = Vocabulary(connection.scalars(words))
        self._words_saved = len(self.vocabulary.words)
        self._load()

    def write(self, deleted: Sequence[int], records: dict[int, Record]) -> None:
        """Delete records by number and then add records, in one commit."""
        words = list(enumerate(self.vocabulary.words[self._words_saved :], self._words_saved))
        shapes = {key: shape for each in records.values() for key, shape in each.shapes.items()}
        rows = [(number, *record.tables.values()) for number, record in records.items()]
        with self._database.begin() as connection:
            for some in _batches(deleted):
                connection.execute(_RECORDS.delete().where(_RECORDS.c.number.in_(some)))
            for some in _batches(list(shapes)):
                known = sa.select(_SHAPES.c.digest).where(_SHAPES.c.digest.in_(some))
                for digest in connection.scalars(known):
                    del shapes[digest]
            for table, new in ((_RECORDS, rows), (_WORDS, words), (_SHAPES, shapes.items())):
                if named := [dict(zip(table.c.keys(), row, strict=True)) for row in new]:
                    connection.execute(table.insert(), named)
        self._words_saved += len(words)
        live = self.columns.live & ~np.isin(self.columns.tetrads["number"], deleted)
        if len(live) > 2 * np.count_nonzero(live) + _DEAD_ALLOWED:
            self._load()
        else:
            self._publish(self._extend(rows), live)

    def _load(self) -> None:
        self._growing: dict[str, GrowingTable] = defaultdict(GrowingTable)
        tables = self._extend([])
        with self._database.connect() as connection:
            for rows in connection.execute(_RECORDS.select()).partitions(_ROWS_A_STATEMENT):
                tables = self._extend(rows)
        self._publish(tables, np.ones(0, bool))

    def _publish(self, tables: dict[str, Table], live: Mask) -> None:
        added = np.ones(len(tables["tetrads"]) - len(live), bool)
        self.columns = Columns(tables, np.append(live, added), self.vocabulary, self._shapes)

    def _extend(self, records: Sequence[Sequence[Any]]) -> dict[str, Table]:
        rows, slots = {}, {}
        for position, (name, layout) in enumerate(LAYOUT.items(), 1):
            packed = [record[position] for record in records]
            rows[name] = np.frombuffer(b"".join(packed), layout)
            counts = np.fromiter(map(len, packed), np.intp) // layout.itemsize
            slots[name] = np.repeat(np.arange(len(records)), counts)
        first_parts = np.searchsorted(slots["parts"], np.arange(len(records)))

        def extended(name: str, new: Array, owners: Array, of_parts: bool) -> Table:
            columns = {column: new[column] for column in new.dtype.names or () if column != "part"}
            if of_parts:
                owners = first_parts[owners] + new["part"]
            return self._growing[name].extend(
                columns, owners, len(rows["parts" if of_parts else "tetrads"])
            )

        keys, key_slots = rows.pop("keys"), slots.pop("keys")
        tables = {
            name: extended(name, new, slots[name], name in ("windows", "spots"))
            for name, new in rows.items()
        }
        for key in Key:
            own = keys["key"] == key
            tables[key.name] = extended(key.name, keys[own], key_slots[own], key.of_parts)
        return tables

    def _shapes(self, digests: Array) -> Array:
        found: dict[int, bytes] = {}
        with self._database.connect() as connection:
            for some in _batches(digests.tolist()):
                rows = connection.execute(_SHAPES.select().where(_SHAPES.c.digest.in_(some)))
                found |= {row.digest: row.shape for row in rows}
        return np.asarray(shapely.from_wkb(np.array([found[key] for key in digests], object)))


@contextmanager
def open_store(path: Path) -> Iterator[Store]:
    """Open or create the store. Raises ValueError if it is damaged."""
    try:
        with Storage(path.parent).open(Definition("columns", path.name, _TABLES)) as database:
            yield Store(database)
    except (ConflictError, sa.exc.DatabaseError) as error:
        raise ValueError(f"its columns cannot be read: {error}") from error


def _batches(keys: Sequence[int]) -> Iterable[Sequence[int]]:
    return (keys[at : at + _ROWS_A_STATEMENT] for at in range(0, len(keys), _ROWS_A_STATEMENT))
