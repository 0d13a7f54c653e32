"""The gate that a service's commits pass: a backup shuts it briefly, and a restore for good.

A write that depends on another begins after the other's commit. So snapshots that are all taken
while every gate is shut hold no effect without its cause: they are what a crash could have left.
"""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial

import sqlalchemy as sa

from xunlu.backup.copying import Connections
from xunlu.database import GENERATION, Storage, Store, allow_idling, take_write_lock
from xunlu.database.transactions import lock_key
from xunlu.errors import UnavailableError

SHUT_SECONDS = 10
"""The longest that a backup may keep commits waiting."""
_TRIES_AT_LOCKS = 5


class ReplacedError(UnavailableError):
    def __init__(self) -> None:
        super().__init__("A restore has replaced the data, which is being opened. Try again.")


class Gate:
    """It stays on the engines, so that no thread left over from the old data can ever write."""

    def __init__(
        self,
        name: str,
        storage: Storage,
        engines: Mapping[Store, sa.Engine],
        on_replaced: Callable[[], None],
    ) -> None:
        """`on_replaced` is called once the stores hold other data than this process opened."""
        self._shared = storage.shared
        self._generations = dict(storage.generations)
        self._engines = engines
        self._key = lock_key(f"commits of {name}")
        self._shut = threading.Lock()
        self._replacing: list[sa.Connection] = []
        self._on_replaced = on_replaced
        for store, engine in engines.items():
            sa.event.listen(engine, "commit", partial(self._admit, store))

    def check(self, connections: Connections) -> None:
        """Raise `ReplacedError` if there has been a restore, by any replica."""
        for store, connection in connections:
            self._compare(store, connection.scalar(GENERATION.select()) if self._shared else None)

    @contextmanager
    def shut(self) -> Iterator[None]:
        """Make the commits of every replica wait."""
        if not self._shared:
            with self._shut:
                yield
            return
        with next(iter(self._engines.values())).connect() as connection:
            for limit in ("lock_timeout", "idle_in_transaction_session_timeout"):
                connection.execute(sa.select(sa.func.set_config(limit, f"{SHUT_SECONDS}s", True)))
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(self._key)))
            yield
            connection.execute(sa.select(1))  # which fails if the server has opened the gate

    def exclude_writers(self, connections: Connections) -> None:
        """Until the connections' transactions end. Readers go on, and see the old data."""
        for tries_left in reversed(range(_TRIES_AT_LOCKS)):
            try:
                for store, connection in connections:
                    self._lock_tables(store, connection)
                break
            except UnavailableError:  # as by a deadlock with a writer, who takes another order
                for connection in connections.all:
                    connection.rollback()
                if not tries_left:
                    raise
        self.check(connections)

    def replace(self, connections: Connections) -> None:
        """Commit new data, after `exclude_writers`. Writers who waited are then refused."""
        if self._shared:
            for _, connection in connections:
                connection.execute(GENERATION.update().values(number=GENERATION.c.number + 1))
        self._replacing = connections.all
        try:
            for connection in connections.all:
                connection.commit()
        finally:
            self._on_replaced()

    def _lock_tables(self, store: Store, connection: sa.Connection) -> None:
        if self._shared:
            allow_idling(connection)
            names = ", ".join(f"{store.schema}.{name}" for name in store.tables.tables)
            connection.exec_driver_sql(f"LOCK TABLE {names} IN EXCLUSIVE MODE")
        else:
            take_write_lock(connection, "restore")

    def _admit(self, store: Store, connection: sa.Connection) -> None:
        if connection in self._replacing:
            return
        generation = None
        if self._shared:
            passing = sa.func.pg_advisory_xact_lock_shared(self._key)
            generation = connection.scalar(sa.select(GENERATION.c.number, passing))
        with self._shut:
            self._compare(store, generation)

    def _compare(self, store: Store, generation: int | None) -> None:
        if generation != self._generations.get(store):
            self._on_replaced()
            raise ReplacedError
        if self._replacing:
            raise ReplacedError
