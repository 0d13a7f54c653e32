"""The process that keeps one data directory's services alive for as long as they have clients.

A client connects to the supervisor's socket, names the services it needs and gets their addresses.
The open connection is its lease. When the last lease ends, the supervisor stops everything.
The stack is lasting for as long as one of its leases is, and the services are told so.
"""

import json
import logging
import os
import selectors
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TextIO

import msgspec

from xunlu import joining
from xunlu.errors import ConflictError, XunluError
from xunlu.serving import logs, process
from xunlu.settings import DEFAULT_PORTS, GRPC_SERVICES, Service, Settings, load_settings

FIRST_CLIENT_SECONDS = 10.0
STOP_SECONDS = 10.0
WATCH_SECONDS = 0.2

log = logging.getLogger(__name__)


@dataclass
class _Child:
    settings: Settings
    popen: subprocess.Popen[str]
    lasting: bool = False


class Services:
    """The processes of one stack."""

    def __init__(self, settings: Settings, lock: int) -> None:
        self._settings = settings
        self._lock = lock
        self._children: dict[Service, _Child] = {}
        self._ports: dict[Service, int] = {}
        self._reserved: dict[Service, socket.socket] = {}

    def provide(
        self, services: list[Service], page_port: int | None, lasting: bool
    ) -> dict[Service, str]:
        """Start, side by side, those of the services that are not running; return all addresses."""
        # A service learns its peers' ports as it starts, though they may start much later.
        for service in GRPC_SERVICES:
            if service not in self._ports:
                self._assign_port(service, self._settings.chosen_port(service), lasting)
        local = [service for service in services if not self._settings.remote_address(service)]
        missing = [service for service in local if service not in self._children]
        if "frontend" in missing:
            self._assign_port("frontend", page_port, lasting)
        settings = msgspec.structs.replace(
            self._settings, **{f"{service}_port": port for service, port in self._ports.items()}
        )
        self._start(dict.fromkeys(missing, settings))
        return {service: settings.address(service) for service in services}

    def describe(self) -> dict[str, Any]:
        """What a client learns besides the addresses that it asked for."""
        page = self._children.get("frontend")
        return {
            "terms": joining.terms(self._settings),
            "page": page.settings.address("frontend") if page else "",
        }

    def revive(self) -> None:
        """Start again, on the same port, any service that has died."""
        for service, child in list(self._children.items()):
            if child.popen.poll() is not None:
                log.warning("%s ended with status %s", service, child.popen.returncode)
                try:
                    self._start({service: child.settings})
                except XunluError as error:
                    log.error("%s", error)

    def announce(self, lasting: bool) -> None:
        """Tell those that do not know yet, such as one just revived, whether the stack lasts."""
        for child in self._children.values():
            if child.lasting != lasting:
                assert child.popen.stdin
                word = process.LASTING if lasting else process.TEMPORARY
                with suppress(BrokenPipeError):  # it has died, and its successor will be told
                    os.write(child.popen.stdin.fileno(), word)
                child.lasting = lasting

    def stop(self) -> None:
        # The crawler and the page go first, as their last calls need the other three.
        for group in (("crawler", "frontend"), ("index", "geo", "nlp")):
            _stop([child.popen for name, child in self._children.items() if name in group])

    def _assign_port(self, service: Service, chosen: int | None, lasting: bool) -> None:
        """A port the user chose is kept. A lasting stack prefers the well-known ones."""
        if chosen:
            self._ports[service] = chosen
        else:
            preferred = DEFAULT_PORTS[service] if lasting and chosen is None else 0
            self._reserved[service] = _reserve_port(self._settings.host, preferred)
            self._ports[service] = self._reserved[service].getsockname()[1]

    def _start(self, wanted: dict[Service, Settings]) -> None:
        started = {service: self._spawn(service, settings) for service, settings in wanted.items()}
        failures = []
        for service, child in started.items():
            assert child.popen.stdout
            line = child.popen.stdout.readline().strip()
            if line.startswith(process.READY):
                self._children[service] = child
            else:
                _stop([child.popen])
                where = logs.log_path(self._settings, service)
                failures.append(line or f"{service} did not start. {where} says why.")
        if failures:
            raise ConflictError("\n".join(dict.fromkeys(failures)))

    def _spawn(self, service: Service, settings: Settings) -> _Child:
        if holder := self._reserved.pop(service, None):
            holder.close()
        with open_log(settings, service) as errors:
            popen = subprocess.Popen(
                [*process.command(service), process.SUPERVISED],
                env=settings.environment(),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
                pass_fds=[self._lock],  # no new stack starts until this one's last process is gone
            )
        return _Child(settings, popen)


def open_log(settings: Settings, name: str) -> TextIO:
    path = logs.log_path(settings, name)
    if path.exists() and path.stat().st_size > logs.MAX_LOG_BYTES:
        path.replace(path.with_suffix(".log.1"))
    return path.open("a")


def _reserve_port(host: str, preferred: int) -> socket.socket:
    """A socket that holds a free port, and refuses connections, until it is closed."""
    holder = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)  # past a last run's TIME_WAIT
    try:
        holder.bind((host, preferred))
    except OSError as error:
        holder.close()
        if preferred:
            return _reserve_port(host, 0)
        raise ConflictError(f"Cannot listen on {host}: {error.strerror}.") from error
    return holder


def _stop(processes: list[subprocess.Popen[str]]) -> None:
    for popen in processes:
        popen.terminate()
    for popen in processes:
        try:
            popen.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            popen.kill()
            popen.wait()


def _serve_leases(listener: socket.socket, services: Services) -> None:
    """Answer clients until the last one leaves. Its connection stays open until we exit."""
    selector = selectors.DefaultSelector()
    selector.register(listener, selectors.EVENT_READ)
    if not selector.select(FIRST_CLIENT_SECONDS):
        return
    lasting: set[socket.socket] = set()
    while True:
        for key, _ in selector.select(WATCH_SECONDS):
            if key.fileobj is listener:
                client = listener.accept()[0]
                selector.register(client, selectors.EVENT_READ, client)
            elif not _answer(key.data, services, lasting):
                lasting.discard(key.data)
                services.announce(bool(lasting))  # before the client is let go
                selector.unregister(key.data)
                if len(selector.get_map()) == 1:
                    key.data.detach()
                    return
                key.data.close()
        services.revive()
        services.announce(bool(lasting))


def _answer(client: socket.socket, services: Services, lasting: set[socket.socket]) -> bool:
    """Answer a client's request. False means that it has left."""
    try:
        with client.makefile() as stream:
            line = stream.readline()
        if not line:
            return False
        request = json.loads(line)
        reply: dict[str, Any]
        try:
            addresses = services.provide(**request)
            if request["lasting"]:
                lasting.add(client)
            reply = {"addresses": addresses, "lasting": bool(lasting), **services.describe()}
        except XunluError as error:
            reply = {"error": str(error)}
        client.sendall(json.dumps(reply).encode() + b"\n")
    except ConnectionError:
        return False
    return True


def main(lock: int, listening: int) -> None:
    """Run with the directory's lock and the listening socket, both opened by the first client."""
    settings = load_settings()
    logs.start_logging("supervisor", settings)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    services = Services(settings, lock)
    try:
        with socket.socket(fileno=listening) as listener:
            _serve_leases(listener, services)
    finally:
        services.stop()
        os.close(lock)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
