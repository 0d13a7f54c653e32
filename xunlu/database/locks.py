"""A lock that lasts as long as a transaction."""

import hashlib
import sqlite3
from typing import cast

import sqlalchemy as sa

FROZEN_SECONDS = 30
"""A replica that holds a lock and is silent for so long loses it."""


def take_write_lock(
    connection: sa.Connection, name: str, idle_seconds: int = FROZEN_SECONDS
) -> None:
    """Wait until no other transaction on this store has the lock, and keep it to this one's end.

    What is read from here on includes all that earlier holders wrote. PostgreSQL rolls back a
    holder that sends nothing for `idle_seconds` (0 is for ever), so a frozen one stops nobody.
    """
    if connection.dialect.name == "sqlite":  # which has one lock for the whole file
        if not cast(sqlite3.Connection, connection.connection.driver_connection).in_transaction:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        return
    schema = connection.get_execution_options()["schema_translate_map"][None]
    patience = sa.func.set_config("idle_in_transaction_session_timeout", f"{idle_seconds}s", True)
    lock = sa.func.pg_advisory_xact_lock(lock_key(f"{schema} {name}"))
    connection.execute(sa.select(patience, lock))


def lock_key(name: str) -> int:
    """PostgreSQL knows an advisory lock by 64 bits."""
    return int.from_bytes(hashlib.blake2b(name.encode(), digest_size=8).digest(), signed=True)
