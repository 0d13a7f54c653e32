"""How this process is, for `xunlu status` and for Prometheus."""

import logging
import os
import resource
import socket
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from google.protobuf.timestamp_pb2 import Timestamp

from xunlu import access
from xunlu.errors import XunluError
from xunlu.serving import calls, metrics, process
from xunlu.serving.redaction import Redactor
from xunlu.settings import SERVICES, Service, Settings
from xunlu.v1.status_pb2 import Gauge, GetStatusRequest, GetStatusResponse
from xunlu.v1.status_pb2_grpc import StatusServiceServicer, add_StatusServiceServicer_to_server

if TYPE_CHECKING:
    from xunlu.database import Storage

SERVICE_NAME = "xunlu.v1.StatusService"
PATIENCE = 5.0
"""Seconds to wait for a service's gauges. Prometheus gives a scrape ten."""

_STARTED = Timestamp(seconds=int(time.time()))

log = logging.getLogger(__name__)


class _Findings(NamedTuple):
    readings: list[metrics.Reading]
    problems: list[str]


class Monitor(StatusServiceServicer):
    """A servicer may have a method `readings`, which yields gauges and any problem in words."""

    def __init__(
        self, service: Service, settings: Settings, servicer: object, storage: "Storage | None"
    ) -> None:
        self._service = service
        self._settings = settings
        self._servicers = [servicer]
        self._storage = storage
        self._redact = Redactor(settings)
        self._lock = threading.Lock()
        self._looking: Future[_Findings] | None = None
        self._exposure: ExitStack | None = ExitStack()
        self._metrics_url = ""
        self._faults: list[str] = []

    def include(self, servicer: object) -> None:
        self._servicers.append(servicer)

    def add_to(self, server: Any) -> None:
        add_StatusServiceServicer_to_server(self, server)

    def GetStatus(self, request: GetStatusRequest, context: object) -> GetStatusResponse:
        found, ended = self._look(), metrics.CALLS.values()
        return GetStatusResponse(
            service=self._service,
            version=_version(),
            host=socket.gethostname(),
            pid=os.getpid(),
            started=_STARTED,
            memory_bytes=_memory(),
            cpu_seconds=time.process_time(),
            calls=int(sum(ended.values())),
            errors=int(sum(count for (_, code), count in ended.items() if calls.is_fault(code))),
            calls_in_flight=int(sum(metrics.IN_FLIGHT.values().values())),
            database=(self._settings.database or "sqlite") if self._storage else "",
            formats=self._formats(),
            gauges=[
                Gauge(name=of.name, labels=dict(zip(of.labels, labels, strict=True)), value=value)
                for of, labels, value in found.readings
            ],
            metrics_url=self._metrics_url,
            problems=map(self._redact, [*found.problems, *self._faults]),
        )

    def gauges(self) -> list[metrics.Reading]:
        found = self._look()
        return [
            metrics.INFO.reading(1, self._service, _version()),
            metrics.HEALTHY.reading(not found.problems),
            *(metrics.STORE_FORMAT.reading(n, store) for store, n in self._formats().items()),
            *found.readings,
        ]

    def expose(self, port: int) -> None:
        from xunlu.serving.prometheus import exposing  # 30 ms that most starts need not pay

        access.require_token(self._settings)
        with self._lock:
            if self._exposure:
                exposed = exposing(self._settings, port, self.gauges)
                self._metrics_url = self._exposure.enter_context(exposed)
                log.info("metrics at %s", self._metrics_url)

    def expose_or_report(self, port: int) -> None:
        try:
            self.expose(port)
        except XunluError as error:
            log.error("%s", error)
            self._faults.append(str(error))

    def close(self) -> None:
        with self._lock:
            exposure, self._exposure = self._exposure, None
        if exposure:
            exposure.close()

    def _formats(self) -> dict[str, int]:
        stores = list(self._storage.stores) if self._storage else []
        return {store.name: store.version for store in stores}

    def _look(self) -> _Findings:
        """Askers share one look, so a hung database costs one thread and hides no other figure."""
        with self._lock:
            if (looking := self._looking) is None or looking.done():
                looking = self._looking = Future()
                threading.Thread(target=self._read, args=[looking], daemon=True).start()
        try:
            return looking.result(PATIENCE)
        except TimeoutError:
            return _Findings([], [f"Its database or engine did not answer in {PATIENCE:g} s."])

    def _read(self, into: "Future[_Findings]") -> None:
        found = _Findings([], [])
        try:
            for each in chain.from_iterable(
                getattr(s, "readings", tuple)() for s in self._servicers
            ):
                if isinstance(each, str):
                    found.problems.append(each)
                else:
                    found.readings.append(each)
        except Exception as error:
            found.problems.append(_cause(error))
        into.set_result(found)


@contextmanager
def monitoring(
    service: Service, settings: Settings, servicer: object = None, storage: "Storage | None" = None
) -> Iterator[Monitor]:
    """A stack's five services share their settings, so they take five ports from the one set.

    They open them only under `xunlu up`: those that one command starts must not take the ports.
    """
    monitor = Monitor(service, settings, servicer, storage)
    try:
        if (port := settings.metrics_port) is not None:
            if process.SUPERVISED in sys.argv:
                own = port and port + SERVICES.index(service)
                process.warm_up(lambda: monitor.expose_or_report(own))
            else:
                monitor.expose(port)
        yield monitor
    finally:
        monitor.close()


def _cause(error: Exception) -> str:
    if isinstance(error, XunluError):
        return str(error)
    log.error("cannot read the gauges", exc_info=error)
    return "It could not read its gauges. Its log has why."


@cache
def _version() -> str:
    from importlib.metadata import version

    return version("xunlu")


def _memory() -> int:
    try:
        return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()
    except OSError:
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss  # bytes on macOS
