"""Copying a store's rows from one database to another, of either kind."""

import sqlite3
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import cast

import sqlalchemy as sa

from xunlu.database import Storage, Store, begin_snapshot, explain
from xunlu.database.store import FORMATS
from xunlu.errors import ConflictError, XunluError

Rows = dict[str, int]
"""Counts, by "store.table"."""

_ROWS_AT_ONCE = 250


def lasting_tables(store: Store) -> list[sa.Table]:
    """Those that a copy carries. A transient one, such as of leases, is true only where it is."""
    return [table for table in store.tables.sorted_tables if not table.info.get("transient")]


class Connections:
    """Open stores, reached by as few connections as can be: one to a server, or one to a file."""

    def __init__(self, engines: Mapping[Store, sa.Engine], opened: list[sa.Connection]) -> None:
        self._engines = engines
        self.all = opened

    def __iter__(self) -> Iterator[tuple[Store, sa.Connection]]:
        """A connection is its store's until the next is asked for."""
        for number, (store, engine) in enumerate(self._engines.items()):
            connection = self.all[number % len(self.all)]
            yield store, connection.execution_options(**engine.get_execution_options())

    def freeze(self) -> None:
        """Make every later read see the stores as they are now."""
        for connection in self.all:
            begin_snapshot(connection)
        for _, connection in self:
            connection.execute(FORMATS.select()).all()

    def hold_data(self) -> bool:
        return any(
            connection.scalar(sa.select(sa.literal(1)).select_from(table).limit(1))
            for store, connection in self
            for table in lasting_tables(store)
        )


@contextmanager
def connecting(engines: Mapping[Store, sa.Engine], shared: bool) -> Iterator[Connections]:
    with ExitStack() as stack:
        needed = list(engines.values())[: 1 if shared else None]
        yield Connections(engines, [stack.enter_context(engine.connect()) for engine in needed])


def dump(store: Store, source: sa.Connection, folder: Path, heed: Callable[[], None]) -> Rows:
    """Write the store's file into a folder, as the connection's transaction sees it."""
    if source.dialect.name != "sqlite":
        with Storage(folder).open(store) as engine, engine.begin() as target:
            return _copy(store, source, target, heed)
    path = folder / store.file
    path.parent.mkdir(exist_ok=True)
    try:
        with closing(sqlite3.connect(path)) as file:  # page by page is many times as fast
            cast(sqlite3.Connection, source.connection.driver_connection).backup(file)
    except sqlite3.Error as error:
        raise explain(error) or error from error
    with open_checked(store, folder):  # damage is copied too, and must be known now
        return _count(store, source)


def load(store: Store, source: sa.Engine, target: sa.Connection, heed: Callable[[], None]) -> Rows:
    """Replace the store's rows within the target's transaction."""
    for table in reversed(store.tables.sorted_tables):
        target.execute(table.delete())
    with source.connect() as connection:
        rows = _copy(store, connection, target, heed)
    if target.dialect.name == "postgresql":
        for table in lasting_tables(store):
            _settle(store, table, target)
    return rows


@contextmanager
def open_checked(store: Store, folder: Path) -> Iterator[sa.Engine]:
    """Open a copy, in today's format. A damaged file could give some of its rows and no error."""
    with ExitStack() as stack:
        try:
            engine = stack.enter_context(Storage(folder).open(store))
            with engine.connect() as connection:
                verdict = connection.exec_driver_sql("PRAGMA quick_check(1)").scalar_one()
                _count(store, connection)
        except ConflictError as error:
            raise ConflictError(str(error).replace(f"{folder}/", "")) from error
        except sa.exc.DatabaseError as error:
            verdict = error.orig
        if verdict != "ok":
            raise ConflictError(f"{store.file} is damaged: {' '.join(str(verdict).split())}.")
        yield engine


def _copy(
    store: Store, source: sa.Connection, target: sa.Connection, heed: Callable[[], None]
) -> Rows:
    """`heed` is called now and then, and raises if the copy is no longer wanted."""
    for table in lasting_tables(store):
        with source.execute(table.select().execution_options(yield_per=_ROWS_AT_ONCE)) as result:
            names = list(result.keys())
            for rows in result.partitions():
                heed()
                target.execute(table.insert(), [dict(zip(names, row, strict=True)) for row in rows])
    wanted, written = _count(store, source), _count(store, target)
    if written != wanted:
        raise XunluError(f"The copy has the rows {written}, and its original {wanted}.")
    return written


def _count(store: Store, connection: sa.Connection) -> Rows:
    counting = sa.select(sa.func.count())
    return {
        f"{store.name}.{table.name}": connection.execute(counting.select_from(table)).scalar_one()
        for table in lasting_tables(store)
    }


def _settle(store: Store, table: sa.Table, connection: sa.Connection) -> None:
    """Bring the table's counter past its rows, and tell the planner of them."""
    name = f"{store.schema}.{table.name}"
    if (column := table.autoincrement_column) is not None:
        counter = sa.func.pg_get_serial_sequence(name, column.name)
        # No rollback undoes this, so the counter must never fall.
        highest = sa.func.greatest(sa.func.max(column), sa.func.nextval(counter))
        connection.execute(sa.select(sa.func.setval(counter, highest)))
    connection.exec_driver_sql(f"ANALYZE {name}")
