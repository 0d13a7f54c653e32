"""The port at which Prometheus scrapes a process."""

import logging
import socket
import socketserver
import ssl
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from itertools import accumulate
from typing import Any

from prometheus_client import CollectorRegistry, MetricsHandler, ProcessCollector
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)
from prometheus_client.registry import Collector

from xunlu import access, tls
from xunlu.errors import ConflictError
from xunlu.serving import metrics
from xunlu.settings import Settings, join_address

MAX_CONNECTIONS = 16
IDLE_SECONDS = 5.0

log = logging.getLogger(__name__)


@contextmanager
def exposing(
    settings: Settings, port: int, read: Callable[[], list[metrics.Reading]]
) -> Iterator[str]:
    """Serve the process's counts, and the gauges that `read` gives. Yields the URL."""
    scraped = CollectorRegistry()
    scraped.register(_Collector(read))
    ProcessCollector(registry=scraped)

    class Handler(MetricsHandler):
        registry = scraped
        timeout = IDLE_SECONDS

        def do_GET(self) -> None:
            if not access.may_read(settings, self.headers.get("Authorization", "")):
                self.send_response(HTTPStatus.UNAUTHORIZED)
                self.send_header("WWW-Authenticate", "Bearer")
                self.end_headers()
            elif self.path.partition("?")[0] != "/metrics":
                self.send_error(HTTPStatus.NOT_FOUND, "Ask for /metrics")
            else:
                super().do_GET()

    with _Server(settings, port, Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.1], daemon=True).start()
        try:
            scheme = "https" if settings.tls_cert_file else "http"
            yield f"{scheme}://{settings.local_address(server.server_address[1])}/metrics"
        finally:
            server.shutdown()


class _Server(socketserver.ThreadingTCPServer):
    """The library's own has no token, no limit on threads, and stalls on one silent TLS peer."""

    allow_reuse_address = daemon_threads = True
    request_queue_size = 64

    def __init__(self, settings: Settings, port: int, handler: type[MetricsHandler]) -> None:
        self.address_family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
        self._places = threading.Semaphore(MAX_CONNECTIONS)
        if certificate := settings.path("tls_cert_file"):
            tls.server_credentials(settings)  # which says what is wrong with a file
        try:
            super().__init__((settings.host, port), handler)
        except (OSError, OverflowError) as error:
            raise ConflictError(
                f"Cannot serve metrics on {join_address(settings.host, port)}: {error}. "
                "Set XUNLU_METRICS_PORT to another port."
            ) from error
        if certificate:
            context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
            context.load_cert_chain(certificate, settings.path("tls_key_file"))
            self.socket = context.wrap_socket(
                self.socket, server_side=True, do_handshake_on_connect=False
            )

    def verify_request(self, request: Any, client_address: Any) -> bool:
        return self._places.acquire(blocking=False)

    def process_request_thread(self, request: Any, client_address: Any) -> None:
        try:
            super().process_request_thread(request, client_address)
        finally:
            self._places.release()

    def handle_error(self, request: Any, client_address: Any) -> None:
        log.debug("a scrape from %s failed", client_address[0], exc_info=True)


class _Collector(Collector):
    def __init__(self, read: Callable[[], list[metrics.Reading]]) -> None:
        self._read = read

    def collect(self) -> Iterator[Metric]:
        for counter in metrics.COUNTERS:
            yield _family(CounterMetricFamily, counter, counter.values())
        gauges = {metrics.IN_FLIGHT: metrics.IN_FLIGHT.values()}
        for gauge, labels, value in self._read():
            gauges.setdefault(gauge, {})[labels] = value
        for gauge, values in gauges.items():
            yield _family(GaugeMetricFamily, gauge, values)
        times = HistogramMetricFamily("xunlu_call_seconds", "Time per call.", labels=["method"])
        bounds = [*(str(float(bound)) for bound in metrics.BUCKETS), "+Inf"]
        for method, (*counts, total) in metrics.CALL_SECONDS.rows().items():
            times.add_metric([method], list(zip(bounds, accumulate(counts), strict=True)), total)
        yield times


def _family(
    kind: type[CounterMetricFamily | GaugeMetricFamily],
    metric: metrics.Metric,
    values: dict[tuple[str, ...], float],
) -> Metric:
    family = kind(f"xunlu_{metric.name}", metric.help, labels=metric.labels)
    for labels, value in values.items():
        family.add_metric(labels, value)
    return family
