"""Reaching PostgreSQL: a short restart is waited out, and a long outage fails calls at once."""

import time
from typing import Any

import psycopg
from psycopg.abc import Buffer
from psycopg.adapt import Loader
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from psycopg.pq import PGconn, Ping

from xunlu.database.failures import first_line
from xunlu.database.transactions import IDLE_SECONDS
from xunlu.errors import ConflictError, InvalidInputError, OverloadedError, UnavailableError

OLDEST_VERSION = 14
"""The first that can end a frozen replica's session."""
RESTART_SECONDS = 10.0
_PAUSE_SECONDS = 0.1
_REFUSAL_SECONDS = 2.0
"""A failure that takes longer is an outage."""

# The URL may overrule these. A server that vanishes without a word is given up in about 20 s.
_DEFAULTS: dict[str, Any] = {
    "fallback_application_name": "xunlu",
    "connect_timeout": 5,
    "keepalives_idle": 5,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 20_000,
    "target_session_attrs": "read-write",
}
# The server, in turn, frees the locks of a machine that vanishes.
# A plan that was kept from when a table was small would read all of it once it is large.
_SESSION = f"""
    SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3;
    SET default_transaction_isolation = 'read committed'; SET jit = off;
    SET plan_cache_mode = force_custom_plan;
    SET idle_in_transaction_session_timeout = '{IDLE_SECONDS}s'
"""


class _Number(Loader):
    """Sums and means come as they do from SQLite, not as decimals."""

    def load(self, data: Buffer) -> int | float:
        text = bytes(data)
        return int(text) if text.lstrip(b"-").isdigit() else float(text)


class Connector:
    def __init__(self, url: str) -> None:
        given = _parse(url)
        self._conninfo = make_conninfo(**_DEFAULTS | given | {"client_encoding": "UTF8"})
        self._failing_since: float | None = None
        address = ":".join(str(given[part]) for part in ("host", "port") if part in given)
        self.where = f"PostgreSQL at {address}/{given.get('dbname', '')}"
        """Names the database without its password."""

    def connect(self) -> psycopg.Connection[Any]:
        was_up = False
        while True:
            started = time.monotonic()
            try:
                connection = self._connect()
            except psycopg.Error as error:
                cause = first_line(error)
            else:
                self._failing_since = None
                return connection
            # A failure to connect has no SQLSTATE, but a ping tells a refusal from an outage.
            # It stops every thread while it waits, so a server that is silent is not asked.
            is_prompt = time.monotonic() - started < _REFUSAL_SECONDS
            is_up = is_prompt and PGconn.ping(self._conninfo.encode()) == Ping.OK
            if is_up and was_up:
                raise self._refusal(cause)
            was_up = is_up
            if not is_up and self._outage_seconds(started) >= RESTART_SECONDS:
                raise UnavailableError(f"Cannot reach {self.where}: {cause}.")
            time.sleep(_PAUSE_SECONDS)

    def _connect(self) -> psycopg.Connection[Any]:
        connection = psycopg.connect(self._conninfo)
        try:
            self._check(connection.info)
            connection.adapters.register_loader("numeric", _Number)
            connection.execute(_SESSION)
            connection.commit()
        except BaseException:
            connection.close()
            raise
        return connection

    def _check(self, server: psycopg.ConnectionInfo) -> None:
        if (version := server.server_version // 10_000) < OLDEST_VERSION:
            raise ConflictError(f"{self.where} is version {version}, older than {OLDEST_VERSION}.")
        if (encoding := server.parameter_status("server_encoding")) != "UTF8":
            raise ConflictError(
                f"{self.where} has the encoding {encoding}, and Chinese text needs UTF8. "
                "Make a database with `createdb --encoding UTF8 --template template0`."
            )

    def _outage_seconds(self, latest_try: float) -> float:
        since = self._failing_since = self._failing_since or latest_try
        return time.monotonic() - since

    def _refusal(self, cause: str) -> Exception:
        if "too many" in cause or "connection slots" in cause:
            return OverloadedError(f"{self.where} has no connection to spare: {cause}.")
        if "read-only" in cause:
            return UnavailableError(f"{self.where} is a standby: {cause}.")
        return ConflictError(f"{self.where} refuses us: {cause}. Check XUNLU_DATABASE_URL.")


def _parse(url: str) -> dict[str, Any]:
    try:
        given = conninfo_to_dict(url) if url.startswith(("postgresql://", "postgres://")) else {}
    except (psycopg.Error, UnicodeError):  # its message would quote the password
        given = {}
    # A bare @ or / in a password spills the rest of it into the host, port or database.
    is_spilt = "@" in f"{given.get('host')}{given.get('dbname')}"
    if not given or is_spilt or str(given.get("port", "")).strip("0123456789,"):
        raise InvalidInputError(
            "XUNLU_DATABASE_URL must look like postgresql://USER:PASSWORD@HOST:5432/DATABASE, "
            "with any @, / or % in the password percent-encoded."
        )
    return given
