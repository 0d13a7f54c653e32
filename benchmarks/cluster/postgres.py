"""A real PostgreSQL on loopback, in a temporary folder, to be stopped, killed and restarted."""

import itertools
import os
import secrets
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psycopg
from psycopg.pq import PGconn, Ping

from benchmarks.cluster.stack import reserved_port

START_SECONDS = 120


class Postgres:
    def __init__(self, folder: Path, port: int, settings: dict[str, object]) -> None:
        self.folder = folder
        self.password = secrets.token_hex(8)
        self.port = port
        self._settings = {"listen_addresses": "127.0.0.1", "unix_socket_directories": ""} | settings
        self._numbers = itertools.count(1)
        self._process: subprocess.Popen[bytes] | None = None
        self._options: dict[str, Any] = {"cwd": folder}
        (folder / "password").write_text(self.password)
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            self._options["user"] = "nobody"
            shutil.chown(folder, "nobody")
            shutil.chown(folder / "password", "nobody")
        # English collation, as most servers have, does not sort as SQLite does.
        flags = "-D data -U xunlu -A scram-sha-256 --pwfile password -E UTF8 --no-sync --locale C"
        flags += " --locale-provider icu --icu-locale en"
        command = [_program("initdb"), *flags.split()]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, **self._options)

    @property
    def pid(self) -> int:
        assert self._process
        return self._process.pid

    def url(self, database: str = "postgres") -> str:
        return f"postgresql://xunlu:{self.password}@127.0.0.1:{self.port}/{database}"

    def new_database(self, options: str = "") -> str:
        """Create an empty database, and return its URL."""
        name = f"xunlu{next(self._numbers)}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} {options}")
        return self.url(name)

    def start(self) -> None:
        command = [_program("postgres"), "-D", "data", "-p", str(self.port)]
        command += [f"--{name}={value}" for name, value in self._settings.items()]
        log = self.folder / "log"
        deadline = time.monotonic() + START_SECONDS
        while time.monotonic() < deadline:
            # After a kill, it will not start until the last of its old processes has gone.
            if self._process is None or self._process.poll() is not None:
                with log.open("ab") as output:
                    self._process = subprocess.Popen(command, stderr=output, **self._options)
            time.sleep(0.1)
            if self.is_up():
                return
        raise RuntimeError(f"PostgreSQL did not start:\n{log.read_text()[-2000:]}")

    def is_up(self) -> bool:
        return PGconn.ping(self.url().encode()) == Ping.OK

    def stop(self) -> None:
        """Shut down in good order, breaking off every session."""
        self._end(signal.SIGINT)

    def kill(self) -> None:
        """End every process with no checkpoint, so that the next start recovers from the log."""
        self._end(signal.SIGQUIT)

    def restart(self) -> None:
        self.stop()
        self.start()

    def _end(self, how: signal.Signals) -> None:
        if self._process:
            with suppress(ProcessLookupError):
                self._process.send_signal(how)
            self._process.wait()


@contextmanager
def running_postgres(parent: Path | None = None, **settings: object) -> Iterator[Postgres]:
    """Start a server with its folder in `parent`, and with settings such as `fsync="off"`."""
    with (
        tempfile.TemporaryDirectory(prefix="xunlu-postgres-", dir=parent) as folder,
        reserved_port() as port,
    ):
        server = Postgres(Path(folder), port, settings)
        try:
            server.start()
            yield server
        finally:
            server.kill()


def _program(name: str) -> str:
    """Debian keeps the server's programs off PATH."""
    found = shutil.which(name) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default="")
    if not found:
        raise RuntimeError(f"PostgreSQL 15 or later is needed: {name} is not on PATH.")
    return str(found)
