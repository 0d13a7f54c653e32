"""Replicas of each service as `xunlu serve` processes on loopback, to be killed and restarted."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from xunlu.client import Client
from xunlu.settings import Service, Settings

XUNLU = str(Path(sys.executable).with_name("xunlu"))
START_SECONDS = 180.0
STOP_SECONDS = 20.0


class Replica:
    """A server's process, which comes back at the same address."""

    def __init__(
        self, command: Sequence[str], environment: Mapping[str, str], address: str, log: Path
    ) -> None:
        self.command, self.environment = list(command), dict(environment)
        self.address, self.log = address, log
        self.process: subprocess.Popen[bytes] | None = None

    def start(self, *, wait: bool = True) -> None:
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                self.command, env=self.environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        if wait:
            self.wait()

    def wait(self) -> None:
        """Block until it listens."""
        host, _, port = self.address.rpartition(":")
        deadline = time.monotonic() + START_SECONDS
        while self.process and self.process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError), socket.create_connection((host, int(port)), 1):
                return
            time.sleep(0.05)
        raise RuntimeError(f"{self.command} did not start:\n{self.log.read_text()[-4000:]}")

    def kill(self) -> None:
        """As `kill -9`."""
        if self.process:
            self.process.kill()
            self.process.wait()

    def stop(self) -> None:
        if self.process:
            self.process.terminate()
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(STOP_SECONDS)
        self.kill()

    def restart(self) -> None:
        self.kill()
        self.start()


@dataclass(frozen=True)
class Stack:
    replicas: dict[Service, list[Replica]]
    environment: dict[str, str]
    """What a command needs to reach every replica."""

    def __getitem__(self, service: Service) -> list[Replica]:
        return self.replicas[service]

    @property
    def settings(self) -> Settings:
        variables = {
            name.removeprefix("XUNLU_").lower(): value
            for name, value in self.environment.items()
            if name.startswith("XUNLU_")
        }
        return msgspec.convert(variables, Settings, strict=False)

    def client(self, **only: Replica) -> Client:
        """A client of all the replicas or, with `index=replica`, of that one of its service."""
        addresses = {f"{service}_address": each.address for service, each in only.items()}
        return Client.from_settings(msgspec.structs.replace(self.settings, **addresses))


@contextmanager
def running(directory: Path, counts: Mapping[Service, int], **variables: str) -> Iterator[Stack]:
    """Run so many replicas of each service, each with a data directory of its own."""
    directory.mkdir(parents=True, exist_ok=True)
    with ExitStack() as held:
        addresses = {
            service: [f"127.0.0.1:{held.enter_context(reserved_port())}" for _ in range(count)]
            for service, count in counts.items()
        }
        environment = machine_environment() | {"XUNLU_DATA_DIR": str(directory / "client")}
        for service in addresses.keys() - {"frontend"}:
            environment[f"XUNLU_{service.upper()}_ADDRESS"] = ",".join(addresses[service])
        stack = Stack({service: [] for service in counts}, environment | variables)
        for service, replicas in stack.replicas.items():
            for number, address in enumerate(addresses[service], 1):
                name, port = f"{service}-{number}", address.rpartition(":")[2]
                own = stack.environment | {"XUNLU_DATA_DIR": str(directory / name)}
                command = [XUNLU, "serve", service, "--port", port]
                replicas.append(Replica(command, own, address, directory / f"{name}.log"))
        with started([replica for replicas in stack.replicas.values() for replica in replicas]):
            yield stack


@contextmanager
def started(replicas: Sequence[Replica]) -> Iterator[None]:
    """Start them side by side, and stop them when the block ends."""
    with ExitStack() as stops:
        for replica in replicas:
            stops.callback(replica.stop)
            replica.start(wait=False)
        for replica in replicas:
            replica.wait()
        yield


@contextmanager
def reserved_port() -> Iterator[int]:
    """A port that a server may bind, but that Linux hands to nobody else while it is down."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


def machine_environment() -> dict[str, str]:
    """This process's variables, less the user's own settings, and with no use of the internet."""
    others = {name: value for name, value in os.environ.items() if not name.startswith("XUNLU_")}
    offline = ("XUNLU_OVERPASS_URL", "XUNLU_STREET_TILES", "XUNLU_SATELLITE_TILES")
    return others | dict.fromkeys(offline, "none")
