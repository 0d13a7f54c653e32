"""One process's way to its stores."""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Self

import sqlalchemy as sa

from xunlu.database.failures import LockTakenError
from xunlu.database.sqlite import open_file
from xunlu.database.store import GENERATION, Store
from xunlu.errors import ConflictError
from xunlu.settings import Settings

if TYPE_CHECKING:
    from xunlu.database.postgres import Server


class Storage:
    """Files in a directory or, given a URL, the schemas of one PostgreSQL database."""

    def __init__(self, directory: Path, url: str = "") -> None:
        self.directory = directory
        self.shared = bool(url)
        """Whether other replicas may be using the same stores."""
        self.stores: dict[Store, sa.Engine] = {}
        """Those that are open now."""
        self.generations: dict[Store, int] = {}
        """Of each shared store, from before anything was read from it."""
        self._url = url
        self._locks: dict[str, threading.Lock] = {}

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls(settings.directory, settings.database_url)

    @contextmanager
    def open(self, store: Store) -> Iterator[sa.Engine]:
        """Open a store, creating or migrating it if need be."""
        with ExitStack() as stack:
            if self.shared:
                stack.callback(self._hang_up_if_idle)
                engine = self._server.open(store)
                with engine.connect() as connection:
                    self.generations[store] = connection.execute(GENERATION.select()).scalar_one()
            else:
                engine = stack.enter_context(open_file(store, self.directory / store.file))
            self.stores[store] = engine
            stack.callback(self.stores.pop, store, None)
            yield engine

    @contextmanager
    def lock(self, name: str, wait: bool = True) -> Iterator[Callable[[], None]]:
        """Keep other threads and replicas out. Without `wait`, a taken lock is a LockTakenError.

        A replica that dies, freezes or loses the database loses its locks. The function that is
        yielded raises UnavailableError if that has happened: call it before a step that counts.
        """
        with ExitStack() as stack:
            if self.shared:
                stack.callback(self._hang_up_if_idle)
            among_threads = self._locks.setdefault(name, threading.Lock())
            if not among_threads.acquire(blocking=wait):
                raise LockTakenError(name)
            stack.callback(among_threads.release)
            if self.shared:
                yield stack.enter_context(self._server.locks.holding(name, wait))
            else:
                yield lambda: None

    @cached_property
    def _server(self) -> "Server":
        if not find_spec("psycopg"):
            raise ConflictError(
                "XUNLU_DATABASE_URL needs PostgreSQL's driver: pip install 'psycopg[binary]'"
            )
        from xunlu.database.postgres import Server  # one machine does not pay for the driver

        return Server(self._url)

    def _hang_up_if_idle(self) -> None:
        if not self.stores and "_server" in vars(self):
            self._server.hang_up()
