"""Names that one replica at a time may hold: a job, or a site's turn.

A lease runs out unless it is renewed, so a replica that dies, freezes or is cut off loses it.
Only the database's clock is used. Each step is one statement that commits by itself, so a
replica that freezes between two leaves no row locked.
"""

import asyncio
import threading
import time
import uuid
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any, NamedTuple, TypeVar

import sqlalchemy as sa

from crawler_svc.crawl.tables import LEASES
from xunlu import tracing
from xunlu.database import insert, take_write_lock
from xunlu.errors import UnavailableError

LEASE_SECONDS = 10
RENEW_SECONDS = 0.5
POLL_SECONDS = 0.2
HEIR_SECONDS = 1.0
"""How long a waiter stays next in line without asking again."""
THREADS = 4
"""Their own, because the event loop's may all be waiting for DNS."""

_ROW = LEASES.c
_NOW = sa.cast(sa.extract("epoch", sa.func.clock_timestamp()), sa.Double)
_HELD = _ROW.expires > _NOW
_SIGHT = sa.select(_ROW.holder, _HELD, _ROW.stopped, _ROW.state)

_T = TypeVar("_T")


class LeaseLostError(UnavailableError):
    def __init__(self) -> None:
        super().__init__("Another crawler has taken the work over.")


class Sight(NamedTuple):
    """A lease as others see it."""

    holder: str = ""
    held: bool = False
    stopped: bool = False
    state: bytes = b""


class Leases:
    """Its plain methods block, and `off_loop` runs one for a coroutine."""

    def __init__(self, database: sa.Engine) -> None:
        self._database = database.execution_options(isolation_level="AUTOCOMMIT")
        self._threads = tracing.Threads(THREADS)

    @asynccontextmanager
    async def claim(self, name: str, *, queue: bool = False) -> AsyncIterator["Lease | None"]:
        """Hold a name for the block. If another does, give None or, with `queue`, wait for it."""
        lease = Lease(self, name)
        try:
            while not await self.off_loop(lease.take, queue):
                if not queue:
                    yield None
                    return
                await asyncio.sleep(POLL_SECONDS)
            renewing = asyncio.create_task(lease.keep())
            try:
                yield lease
            finally:
                renewing.cancel()
        finally:
            with suppress(UnavailableError):  # it will run out
                await self.off_loop(lease.release, lease.state())

    def look(self, name: str) -> Sight:
        rows = self.execute(_SIGHT.where(_ROW.name == name))
        return Sight(*rows[0]) if rows else Sight()

    def held(self, prefix: str) -> list[Sight]:
        rows = self.execute(_SIGHT.where(_ROW.name.startswith(prefix), _HELD))
        return [Sight(*row) for row in rows]

    def stop(self, name: str) -> str:
        """Ask a name's holder to stop, and return it; empty if there is none."""
        ask = LEASES.update().where(_ROW.name == name, _HELD).values(stopped=True)
        return next((row.holder for row in self.execute(ask.returning(_ROW.holder))), "")

    def prune(self, seconds: float) -> None:
        """Forget the names that have been free for so long."""
        self.execute(LEASES.delete().where(_ROW.expires < _NOW - seconds))

    def execute(self, statement: sa.Executable) -> list[sa.Row[*tuple[Any, ...]]]:
        with self._database.connect() as connection:
            result = connection.execute(statement)
            return list(result) if result.returns_rows else []

    async def off_loop(self, work: Callable[..., _T], *arguments: object) -> _T:
        return await asyncio.wrap_future(self._threads.submit(work, *arguments))

    def close(self) -> None:
        self._threads.shutdown()


class Lease:
    def __init__(self, leases: Leases, name: str) -> None:
        self._leases = leases
        self._name = name
        self.holder = uuid.uuid4().hex
        self._mine = sa.and_(_ROW.name == name, _ROW.holder == self.holder)
        self._in_order = threading.Lock()  # a cancelled step still runs to its end
        self._sure_until = 0.0
        self.inherited = b""
        """The state that the last holder left."""
        self.vacant = 0.0
        """For how many seconds the name was free before it was taken."""
        self.state: Callable[[], bytes] = lambda: self.inherited
        """Gives what each renewal, and the release, shows to others."""
        self.stopped = False
        self.interrupted = asyncio.Event()
        """Set when it is lost, or when its holder is asked to stop."""

    @property
    def sure(self) -> bool:
        """Whether it cannot have run out, as it may while this process is frozen."""
        return time.monotonic() < self._sure_until

    def fence(self, connection: sa.Connection) -> None:
        """Fail a transaction if the lease is lost, and else keep it until the transaction ends."""
        take_write_lock(connection, self._name, LEASE_SECONDS)  # which ends it if this one freezes
        if not connection.scalar(sa.select(1).where(self._mine).with_for_update(read=True)):
            raise LeaseLostError

    def take(self, queue: bool) -> bool:
        """One who waits becomes the heir, so that a busy holder cannot take it again for ever."""
        mine = {"holder": self.holder, "expires": _NOW + LEASE_SECONDS, "stopped": False}
        my_turn = (_ROW.heir == self.holder) | (_ROW.heir_expires < _NOW)
        take = insert(LEASES).values(name=self._name, **mine)
        take = take.on_conflict_do_update(
            index_elements=[_ROW.name],
            set_=mine | {"vacant": _NOW - _ROW.expires, "heir_expires": 0},
            where=~_HELD & my_turn,
        )
        with self._in_order:
            asked = time.monotonic()
            for row in self._leases.execute(take.returning(_ROW.state, _ROW.vacant)):
                self.inherited, self.vacant = row
                self._sure_until = asked + LEASE_SECONDS
                return True
            if queue:
                line_up = LEASES.update().where(_ROW.name == self._name, my_turn)
                self._leases.execute(
                    line_up.values(heir=self.holder, heir_expires=_NOW + HEIR_SECONDS)
                )
            return False

    async def keep(self) -> None:
        while self._sure_until:
            await asyncio.sleep(RENEW_SECONDS)
            with suppress(UnavailableError):  # nor can another take it while the database is down
                await self.renew()

    async def renew(self) -> None:
        await self._leases.off_loop(self._extend, LEASE_SECONDS, self.state())
        if self.stopped or not self._sure_until:
            self.interrupted.set()

    def release(self, state: bytes) -> None:
        self._extend(0, state)

    def _extend(self, seconds: float, state: bytes) -> None:
        """Have it end in so many seconds, if it is still held."""
        with self._in_order:
            if not self._sure_until:
                return
            asked = time.monotonic()
            extend = LEASES.update().where(self._mine).values(expires=_NOW + seconds, state=state)
            rows = self._leases.execute(extend.returning(_ROW.stopped))
            self.stopped = any(row.stopped for row in rows)
            self._sure_until = asked + seconds if rows and seconds else 0.0
