"""Locks among replicas. All of a process's are held by one session, which ends if it does."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psycopg

from xunlu.database.failures import LockTakenError
from xunlu.database.transactions import FROZEN_SECONDS, lock_key
from xunlu.errors import UnavailableError

_POLL_SECONDS = 0.05


class _Session:
    def __init__(self, connection: psycopg.Connection[Any]) -> None:
        self._connection = connection
        self.ended = threading.Event()
        connection.autocommit = True
        self.ask("set_config('idle_session_timeout', %s, false)", f"{FROZEN_SECONDS}s")
        threading.Thread(target=self._beat, name="locks", daemon=True).start()

    def ask(self, expression: str, *values: object) -> Any:
        """None if the session has ended."""
        with suppress(psycopg.Error):
            [(answer,)] = self._connection.execute(f"SELECT {expression}", values)
            return answer
        self.end()
        return None

    def end(self) -> None:
        self.ended.set()
        with self._connection.lock:
            self._connection.close()

    def _beat(self) -> None:
        while not self.ended.wait(FROZEN_SECONDS / 6):
            self.ask("true")


class ReplicaLocks:
    """A session may take its own lock twice, so the caller keeps its threads apart."""

    def __init__(self, connect: Callable[[], psycopg.Connection[Any]]) -> None:
        self._connect = connect
        self._session: _Session | None = None
        self._users = 0
        self._changing = threading.Lock()

    @contextmanager
    def holding(self, name: str, wait: bool) -> Iterator[Callable[[], None]]:
        key = lock_key(name)
        with self._changing:
            self._users += 1
        try:
            # Asking again and again leaves the session free for the process's other locks.
            while not (taken := (session := self._live()).ask("pg_try_advisory_lock(%s)", key)):
                if taken is False and not wait:
                    raise LockTakenError(name)
                time.sleep(_POLL_SECONDS)

            def check() -> None:
                if not session.ask("true"):
                    raise UnavailableError(f"The lock on {name} was lost with the database.")

            try:
                yield check
            finally:
                session.ask("pg_advisory_unlock(%s)", key)
        finally:
            with self._changing:
                self._users -= 1

    def hang_up(self) -> None:
        """End the session, unless it is in use."""
        with self._changing:
            if self._session and not self._users:
                self._session.end()

    def _live(self) -> _Session:
        with self._changing:
            if self._session is None or self._session.ended.is_set():
                self._session = _Session(self._connect())
            return self._session
