"""A store in a file, which one process has to itself."""

import fcntl
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa

from xunlu.database.failures import raise_explained
from xunlu.database.store import Store, prepare
from xunlu.errors import ConflictError


@contextmanager
def claim_file(path: Path) -> Iterator[None]:
    """Keep every other Xunlu from opening the file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.with_suffix(".lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ConflictError(
                f"{path} is in use by another process. Stop it, or choose another --data-dir. "
                "Replicas share a database only through XUNLU_DATABASE_URL."
            ) from None
        yield


@contextmanager
def open_file(store: Store, path: Path) -> Iterator[sa.Engine]:
    with claim_file(path):
        engine = sa.create_engine(
            sa.URL.create("sqlite", database=str(path)),
            connect_args={"timeout": 60},
            max_overflow=-1,  # the server's threads are the limit
        )
        sa.event.listen(engine, "connect", _configure)
        sa.event.listen(engine, "handle_error", raise_explained)
        try:
            try:
                prepare(store, engine, str(path))
                with engine.connect() as connection:
                    # Readers never wait for the writer. The file remembers the mode, so it is set
                    # only once the file is known to be ours.
                    connection.exec_driver_sql("PRAGMA journal_mode = WAL").close()
            except sa.exc.DatabaseError as error:
                raise ConflictError(f"Cannot open {path}: {error.orig}.") from error
            yield engine
        finally:
            engine.dispose()


def _configure(connection: sqlite3.Connection, _: object) -> None:
    connection.execute("PRAGMA foreign_keys = ON")
