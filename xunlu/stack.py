"""Joining the stack that runs on a data directory, or starting one. See `xunlu.supervisor`."""

import errno
import fcntl
import json
import os
import selectors
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from xunlu import joining
from xunlu.access import require_token
from xunlu.client import Client
from xunlu.errors import ConflictError, UnavailableError
from xunlu.settings import GRPC_SERVICES, Service, Settings
from xunlu.supervisor import open_log

JOIN_SECONDS = 60.0
"""How long to wait for an earlier stack to finish stopping."""

_MAX_SOCKET_PATH = 100
_WAKE_SECONDS = 1.0
"""A signal that comes just before a wait, or to another thread, is handled only once that ends."""


@dataclass
class Lease:
    """A hold on running services."""

    addresses: dict[Service, str]
    settings: Settings
    """The caller's own, with the token and TLS of the stack that it joined."""
    lasting: bool = True
    """Whether they were meant to stay when it was taken, as under `xunlu up` or `xunlu serve`."""
    page: str = ""
    """The page's address, if the stack was serving it."""
    _connection: socket.socket | None = None

    def client(self) -> Client:
        return Client(self.addresses, settings=self.settings)

    def wait(self) -> None:
        """Block for as long as the stack runs."""
        with selectors.DefaultSelector() as hanging_up:
            if self._connection:
                hanging_up.register(self._connection, selectors.EVENT_READ)
            while not hanging_up.select(_WAKE_SECONDS):
                pass


@contextmanager
def lease(
    settings: Settings, services: Iterable[Service], *, lasting: bool = False
) -> Iterator[Lease]:
    """Keep the services running until the block ends.

    A `lasting` lease prefers the usual ports, and has the sources revisited while it is held.
    """
    remote = {service: settings.remote_address(service) for service in services}
    if all(remote.values()):
        yield Lease(remote, settings)
        return
    wanted = {"services": list(remote), "page_port": settings.frontend_port, "lasting": lasting}
    request = json.dumps(wanted).encode() + b"\n"
    deadline = time.monotonic() + JOIN_SECONDS
    while time.monotonic() < deadline:
        with _connection(settings) as connection:
            if reply := _ask(connection, request):
                if "error" in reply:
                    raise ConflictError(reply["error"])
                joined = joining.settled(settings, reply.get("terms", {}), reply["addresses"])
                page = reply.get("page", "")
                yield Lease(reply["addresses"], joined, reply["lasting"], page, connection)
                return
        time.sleep(0.05)
    raise UnavailableError(
        f"The services on {settings.directory} neither answer nor stop. See its logs folder."
    )


@contextmanager
def connected(settings: Settings, services: Iterable[Service] = GRPC_SERVICES) -> Iterator[Client]:
    """A client of the services, which run until the block ends."""
    with lease(settings, services) as held, held.client() as client:
        yield client


def is_running(settings: Settings) -> bool:
    with socket.socket(socket.AF_UNIX) as probe, suppress(OSError):
        with _socket_address(settings.directory) as address:
            probe.connect(address)
        return True
    return False


def make_directory(settings: Settings) -> None:
    try:
        (settings.directory / "logs").mkdir(parents=True, exist_ok=True)
        if not os.access(settings.directory, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    except OSError as error:
        raise ConflictError(
            f"Cannot use {settings.directory} as the data directory: {error.strerror}."
        ) from error


@contextmanager
def _connection(settings: Settings) -> Iterator[socket.socket]:
    """Connect to the supervisor, which is started first if this process wins the lock."""
    make_directory(settings)
    _start_if_elected(settings)
    with socket.socket(socket.AF_UNIX) as connection:
        with _socket_address(settings.directory) as address:
            connection.connect_ex(address)
        try:
            yield connection
        finally:
            # The supervisor hangs up once it has stopped whatever this lease kept running.
            with suppress(OSError):
                connection.shutdown(socket.SHUT_WR)
                while connection.recv(4096):
                    pass


def _ask(connection: socket.socket, request: bytes) -> Any:
    """The supervisor's reply, or None if it is starting or stopping."""
    with suppress(OSError), connection.makefile() as stream:
        connection.sendall(request)
        return json.loads(stream.readline() or "null")
    return None


def _start_if_elected(settings: Settings) -> None:
    with (settings.directory / "stack.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return
        require_token(settings)
        with socket.socket(socket.AF_UNIX) as listener, open_log(settings, "supervisor") as errors:
            with _socket_address(settings.directory) as address:
                Path(address).unlink(missing_ok=True)
                listener.bind(address)
                if settings.token:  # which the supervisor hands to whoever connects
                    Path(address).chmod(0o600)
            listener.listen(128)
            handed_over = [lock.fileno(), listener.fileno()]
            supervisor = subprocess.Popen(
                [sys.executable, "-P", "-m", "xunlu.supervisor", *map(str, handed_over)],
                env=settings.environment(),
                stdin=subprocess.DEVNULL,
                stdout=errors,
                stderr=errors,
                pass_fds=handed_over,
                start_new_session=True,  # Ctrl-C in one client's terminal must not reach the stack
            )
    threading.Thread(target=supervisor.wait, daemon=True).start()


@contextmanager
def _socket_address(directory: Path) -> Iterator[str]:
    """A socket's path may have about 100 bytes, so a deep directory is reached through a link."""
    path = directory / "stack.sock"
    if len(os.fsencode(path)) <= _MAX_SOCKET_PATH:
        yield str(path)
        return
    with tempfile.TemporaryDirectory(dir="/tmp") as shallow:
        link = Path(shallow, "data")
        link.symlink_to(directory)
        yield str(link / path.name)
