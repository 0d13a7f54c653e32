"""All fetches, on every replica, send one request at a time and share their pauses."""

import asyncio
import hashlib
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager

import sqlalchemy as sa

from xunlu.database import LockTakenError, Storage, Store, insert

POLL_SECONDS = 0.2

_PAUSES = sa.Table(
    "pauses",
    sa.MetaData(),
    sa.Column("server", sa.Text, primary_key=True, comment="a digest, as a URL may hold a key"),
    sa.Column("until", sa.Double, nullable=False, comment="Unix seconds"),
    info={"transient": True},
)
# Apart from the gazetteer, whose file a long import keeps locked.
STORE = Store("overpass", "geo/overpass.db", _PAUSES.metadata)


class Turns:
    def __init__(self, storage: Storage, database: sa.Engine) -> None:
        self._storage = storage
        self._database = database

    @asynccontextmanager
    async def take(self, say: Callable[[str], None]) -> AsyncIterator[None]:
        with ExitStack() as turn:
            while True:  # polled, so that the wait can be cancelled
                try:
                    turn.enter_context(self._storage.lock("overpass", wait=False))
                    break
                except LockTakenError:
                    say("Waiting for another fetch: Overpass takes one request at a time.")
                    await asyncio.sleep(POLL_SECONDS)
            yield

    def pause_left(self, url: str) -> float:
        query = sa.select(_PAUSES.c.until).where(_PAUSES.c.server == _digest(url))
        with self._database.connect() as connection:
            return max(0.0, float(connection.scalar(query) or 0) - time.time())

    def pause(self, url: str, seconds: float) -> None:
        """A longer pause that is under way stands."""
        until = time.time() + seconds
        statement = insert(_PAUSES).values(server=_digest(url), until=until)
        with self._database.begin() as connection:
            connection.execute(
                statement.on_conflict_do_update(
                    ["server"], set_={"until": until}, where=_PAUSES.c.until < until
                )
            )


@contextmanager
def open_turns(storage: Storage) -> Iterator[Turns]:
    with storage.open(STORE) as database:
        yield Turns(storage, database)


def _digest(url: str) -> str:
    return hashlib.sha256(url.encode()).hexdigest()
