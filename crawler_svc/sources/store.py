"""The sources, each with what its last visit showed."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import sqlalchemy as sa

from xunlu.database import Storage, take_write_lock
from xunlu.database import Store as Definition
from xunlu.v1.crawler_pb2 import Source

_TABLES = sa.MetaData()
_SOURCES = sa.Table(
    "sources",
    _TABLES,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("added", sa.Double, nullable=False),
    sa.Column("due", sa.Double, nullable=False, index=True),
    sa.Column("adcode", sa.Text, nullable=False),
    sa.Column("setbacks", sa.Integer, nullable=False),
    sa.Column("source", sa.LargeBinary, nullable=False),
)


@dataclass
class Record:
    source: Source
    """Its health is as the last visit left it, without the ledger's counts."""
    adcode: str = ""
    due: float = 0.0
    """When to visit next, in Unix time."""
    setbacks: int = 0
    """Visits in a row that read nothing."""


class Store:
    def __init__(self, database: sa.Engine) -> None:
        self._database = database

    def all(self) -> list[Record]:
        """Oldest first."""
        return self._read(_SOURCES.select().order_by("added", "id"))

    def due(self, now: float) -> list[Record]:
        """The longest overdue first."""
        return self._read(_SOURCES.select().where(_SOURCES.c.due <= now).order_by("due"))

    def get(self, id_: str) -> Record | None:
        return next(iter(self._read(_one(id_))), None)

    def change(self, id_: str, edit: Callable[[Record], None], *, create: bool = False) -> None:
        """Edit a record in one step. A source that was removed meanwhile stays removed."""
        with self._database.begin() as connection:
            take_write_lock(connection, "sources")
            known = next(iter(_records(connection, _one(id_))), None)
            if not (known or create):
                return
            edit(record := known or Record(Source(id=id_)))
            write = (
                _SOURCES.update().where(_SOURCES.c.id == id_)
                if known
                else _SOURCES.insert().values(id=id_, added=time.time())
            )
            connection.execute(write, vars(record) | {"source": record.source.SerializeToString()})

    def remove(self, id_: str) -> None:
        with self._database.begin() as connection:
            connection.execute(_SOURCES.delete().where(_SOURCES.c.id == id_))

    def _read(self, query: sa.Executable) -> list[Record]:
        with self._database.connect() as connection:
            return _records(connection, query)


def _one(id_: str) -> sa.Executable:
    return _SOURCES.select().where(_SOURCES.c.id == id_)


def _records(connection: sa.Connection, query: sa.Executable) -> list[Record]:
    return [
        Record(Source.FromString(row.source), row.adcode, row.due, row.setbacks)
        for row in connection.execute(query)
    ]


STORE = Definition("sources", "crawler/sources.db", _TABLES)


@contextmanager
def open_store(storage: Storage) -> Iterator[Store]:
    with storage.open(STORE) as database:
        yield Store(database)
