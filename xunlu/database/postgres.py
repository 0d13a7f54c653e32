"""Stores as schemas of one PostgreSQL database, behind one bounded pool."""

import sqlalchemy as sa

from xunlu.database import dialect
from xunlu.database.connecting import Connector
from xunlu.database.failures import raise_explained
from xunlu.database.replica_locks import ReplicaLocks
from xunlu.database.store import Store, prepare
from xunlu.errors import OverloadedError

CONNECTIONS = 7
"""With the one for locks, twelve replicas fit PostgreSQL's default of 100."""
POOL_SECONDS = 20.0


class _Pool(sa.QueuePool):
    def connect(self) -> sa.PoolProxiedConnection:
        try:
            return super().connect()
        except sa.exc.TimeoutError:
            raise OverloadedError(
                "All of this replica's connections to the database are busy. Try again."
            ) from None


class Server:
    def __init__(self, url: str) -> None:
        self._connector = Connector(url)
        self.locks = ReplicaLocks(self._connector.connect)
        self._engine = sa.create_engine(
            f"{dialect.SCHEME}://",
            creator=self._connector.connect,
            poolclass=_Pool,
            pool_size=CONNECTIONS,
            max_overflow=0,
            pool_timeout=POOL_SECONDS,
            pool_use_lifo=True,
            pool_pre_ping=True,  # a restart leaves every pooled connection dead
            use_native_hstore=False,
        )
        sa.event.listen(self._engine, "handle_error", raise_explained)

    def open(self, store: Store) -> sa.Engine:
        engine = self._engine.execution_options(schema_translate_map={None: store.schema})
        prepare(store, engine, f"The {store.name} store in {self._connector.where}")
        return engine

    def hang_up(self) -> None:
        """Close the idle connections. Others are made if they are needed."""
        self._engine.dispose()
        self.locks.hang_up()
