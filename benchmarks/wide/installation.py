"""A data directory, the `xunlu` command on it, and the processes that serve it."""

import os
import sqlite3
import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import click
import psutil

from benchmarks.cluster.stack import XUNLU
from benchmarks.versus import meter
from xunlu.settings import SERVICES

_SETTINGS = {
    **{f"XUNLU_{name.upper()}_PORT": "0" for name in (*SERVICES, "metrics")},
    **{f"XUNLU_{name}": "none" for name in ("OVERPASS_URL", "STREET_TILES", "SATELLITE_TILES")},
    "PYTHONDONTWRITEBYTECODE": "",  # an installed program is not compiled at each start
}
_STORES = ("crawler/*.db", "geo/*.sqlite", "index/*.db", "index/*/")


class Installation:
    def __init__(self, directory: Path) -> None:
        self.directory = directory.resolve()
        self.processes: list[psutil.Process] = []
        """Those of the stack, while it is `up`."""
        self.page = ""
        self._command = [XUNLU, "--data-dir", str(self.directory)]

    def run(self, *args: object, **settings: str) -> None:
        done = subprocess.run(
            [*self._command, *map(str, args)],
            env=os.environ | _SETTINGS | settings,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
        )
        if done.returncode:
            raise click.ClickException(f"xunlu {args[0]} failed: {done.stderr}")

    @contextmanager
    def up(self, command: str = "up") -> Iterator[None]:
        """The block begins when the command has printed the page's address."""
        with subprocess.Popen(
            [*self._command, command],
            env=os.environ | _SETTINGS,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        ) as up:
            try:
                assert up.stdout
                if not (line := up.stdout.readline()):
                    raise click.ClickException(f"xunlu {command} failed. See {self.directory}.")
                self.page, self.processes = line.split()[-1], meter.family(up.pid)
                yield
            finally:
                self.processes = []
                up.terminate()

    def cpu_seconds(self) -> float:
        """Of the stack, and of the commands that have ended."""
        own = os.times()
        return meter.cpu_seconds(self.processes) + own.children_user + own.children_system

    def stored_bytes(self) -> dict[str, int]:
        """By store."""
        paths = (path for pattern in _STORES for path in sorted(self.directory.glob(pattern)))
        return {str(path.relative_to(self.directory)): _bytes(path) for path in paths}


def _bytes(store: Path) -> int:
    """A database's are those that it will have once its log is written back."""
    if store.is_dir():
        return sum(each.stat().st_size for each in store.rglob("*"))
    with closing(sqlite3.connect(f"{store.as_uri()}?mode=ro", uri=True)) as database:
        query = "SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()"
        return int(database.execute(query).fetchone()[0])
