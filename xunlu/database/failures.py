"""Which failures of a database are its circumstances, not a fault in the code, and what to say."""

import sqlite3
import sys

import sqlalchemy as sa

from xunlu.errors import (
    ConflictError,
    InvalidInputError,
    OverloadedError,
    UnavailableError,
    XunluError,
)


class LockTakenError(ConflictError):
    """Another thread or replica has a lock that the caller would not wait for."""

    def __init__(self, name: str) -> None:
        super().__init__(f"The lock on {name} is taken.")


_Meaning = tuple[type[XunluError], str]

_FULL = OverloadedError, "The database's disk is full. Free some space, then try again"
_BUSY = UnavailableError, "The database is busy. Try again"
_LOST = UnavailableError, "The connection to the database was lost. Try again"
_DISK = UnavailableError, "The database cannot use its disk, which may be full"

_SQLITE: dict[int, _Meaning] = {
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_BUSY: _BUSY,
    sqlite3.SQLITE_IOERR: _DISK,
}
# By SQLSTATE, or by its class: https://www.postgresql.org/docs/15/errcodes-appendix.html
_POSTGRESQL: dict[str, _Meaning] = {
    "08": _LOST,
    "25006": (UnavailableError, "The database is read-only, as a standby is"),
    "25P03": _LOST,
    "40": _BUSY,
    "42501": (ConflictError, "The database user lacks a right"),
    "53": (OverloadedError, "The database is short of memory or connections"),
    "53100": _FULL,
    "54000": (InvalidInputError, "A value is too long for the database"),
    "55P03": _BUSY,
    "57": _LOST,
    "57014": _BUSY,
    "58": _DISK,
}


def explain(error: BaseException) -> XunluError | None:
    """What to tell the caller, if a driver's error is the database's own trouble.

    A store's engine raises this by itself. Only code that uses a raw cursor needs to ask.
    """
    meaning = None
    psycopg = sys.modules.get("psycopg")
    if isinstance(error, sqlite3.Error):
        meaning = _SQLITE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
    elif psycopg and isinstance(error, psycopg.Error):
        if state := error.sqlstate:
            meaning = _POSTGRESQL.get(state) or _POSTGRESQL.get(state[:2])
        elif isinstance(error, psycopg.OperationalError):
            meaning = _LOST
    if meaning is None:
        return None
    kind, words = meaning
    return kind(f"{words} ({first_line(error)}).")


def raise_explained(context: sa.engine.ExceptionContext) -> None:
    """An engine's `handle_error` listener."""
    if not context.is_pre_ping and (explained := explain(context.original_exception)):
        raise explained


def first_line(error: BaseException) -> str:
    """The cause alone: later lines may quote the statement and its values."""
    return " ".join(str(error).partition("\n")[0].split())
