"""What a transaction can ask for, alike on both databases: a lock, a snapshot, more time."""

import hashlib
import sqlite3
from typing import cast

import sqlalchemy as sa

FROZEN_SECONDS = 30
"""A replica that holds a lock and is silent for so long loses it."""
IDLE_SECONDS = 60
"""PostgreSQL ends any transaction that is silent for so long, since it may hold rows locked."""


def take_write_lock(
    connection: sa.Connection, name: str, idle_seconds: int = FROZEN_SECONDS
) -> None:
    """Wait until no other transaction on this store has the lock, and keep it to this one's end.

    What is read from here on includes all that earlier holders wrote. PostgreSQL rolls back a
    holder that sends nothing for `idle_seconds` (0 is for ever), so a frozen one stops nobody.
    """
    if connection.dialect.name == "sqlite":  # which has one lock for the whole file
        _begin_sqlite(connection, "IMMEDIATE")
        return
    schema = connection.get_execution_options()["schema_translate_map"][None]
    lock = sa.func.pg_advisory_xact_lock(lock_key(f"{schema} {name}"))
    connection.execute(sa.select(_idle_limit(idle_seconds), lock))


def begin_snapshot(connection: sa.Connection) -> None:
    """Make all of a transaction's reads see what its first one sees, however slowly they come."""
    if connection.dialect.name == "sqlite":
        _begin_sqlite(connection, "DEFERRED")
    else:
        connection.exec_driver_sql(
            "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ;"
            "SET LOCAL idle_in_transaction_session_timeout = 0"
        )


def allow_idling(connection: sa.Connection) -> None:
    """Let this transaction be silent for as long as it likes."""
    if connection.dialect.name != "sqlite":
        connection.execute(sa.select(_idle_limit(0)))


def lock_key(name: str) -> int:
    """PostgreSQL knows an advisory lock by 64 bits."""
    return int.from_bytes(hashlib.blake2b(name.encode(), digest_size=8).digest(), signed=True)


def _idle_limit(seconds: int) -> sa.ColumnElement[str]:
    return sa.func.set_config("idle_in_transaction_session_timeout", f"{seconds}s", True)


def _begin_sqlite(connection: sa.Connection, kind: str) -> None:
    """Left to itself, the driver begins a transaction only at the first write."""
    if not cast(sqlite3.Connection, connection.connection.dbapi_connection).in_transaction:
        connection.exec_driver_sql(f"BEGIN {kind}")
