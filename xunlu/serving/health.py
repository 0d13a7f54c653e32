"""gRPC's health service, made safe to leave open to all.

grpc_health's own servicer sends while it holds a lock that the server's one polling thread takes
whenever a watcher leaves, so balancers that come and go can deadlock the whole server.
"""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import AbstractContextManager
from typing import Any

import grpc
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse

from xunlu.access import may_read
from xunlu.serving.routine import repeating
from xunlu.settings import Settings

SERVICE_NAME = "grpc.health.v1.Health"
MAX_WATCHES = 1000
FAREWELL_SECONDS = 1.0
LOOK_SECONDS = 0.25

_Send = Callable[[HealthCheckResponse | None], None]
"""Blocks until the message is on its way. None ends the stream."""


class Health:
    """A stranger's request may be huge or never come, so it gets the whole server's answer unread.

    So does every watch, since balancers send no token. They alone are told to pass over a replica
    that is stuck: a check is a liveness probe, and a restart would not mend it.
    """

    def __init__(self, names: list[str], settings: Settings) -> None:
        self._names = {"", *names}
        self._settings = settings
        self._status: Any = HealthCheckResponse.SERVING
        self._is_stuck = False
        self._stopped = threading.Event()
        self._lock = threading.Lock()
        self._places = threading.Semaphore(MAX_WATCHES)
        self._watches: set[_Send] = set()
        # A watch needs a thread only to send, and one that is not read must not keep another's.
        self._threads = ThreadPoolExecutor(MAX_WATCHES + 1)

    def add_to(self, server: grpc.Server) -> None:
        watch: Any = lambda _requests, context, send: self._watch(context, send)  # noqa: E731
        watch.experimental_non_blocking = True
        watch.experimental_thread_pool = self._threads
        codecs = HealthCheckRequest.FromString, HealthCheckResponse.SerializeToString
        handlers: dict[str, Any] = {
            "Check": grpc.stream_unary_rpc_method_handler(self._check, *codecs),
            "Watch": grpc.stream_stream_rpc_method_handler(watch, *codecs),
        }
        server.add_generic_rpc_handlers(
            [grpc.method_handlers_generic_handler(SERVICE_NAME, handlers)]
        )

    def heeding(self, is_stuck: Callable[[], bool]) -> AbstractContextManager[None]:
        """Keep balancers away while this holds. A retry alone may meet the same replica again."""

        def look() -> None:
            if is_stuck() != self._is_stuck:
                self._is_stuck = not self._is_stuck
                self._end_watches()  # each balancer begins another at once

        return repeating("tell balancers of its health", look, LOOK_SECONDS)

    def stop(self) -> None:
        """Tell the watchers to send no more calls, and end their streams."""
        self._status = HealthCheckResponse.NOT_SERVING
        self._stopped.set()
        self._end_watches()

    def close(self) -> None:
        self._threads.shutdown()

    def _check(
        self, requests: Iterator[HealthCheckRequest], context: grpc.ServicerContext
    ) -> HealthCheckResponse:
        authorization = str(dict(context.invocation_metadata()).get("authorization", ""))
        request = next(requests, None) if may_read(self._settings, authorization) else None
        if request and request.service not in self._names:
            context.abort(grpc.StatusCode.NOT_FOUND, "No such service is served here.")
        return HealthCheckResponse(status=self._status)

    def _watch(self, context: grpc.ServicerContext, send: _Send) -> None:
        if not self._places.acquire(blocking=False):
            # The one status after which gRPC's balancers go on using the replica.
            context.abort(grpc.StatusCode.UNIMPLEMENTED, "Too many watches. Call Check.")

        def leave() -> None:
            with self._lock:
                self._watches.discard(send)
            self._places.release()

        send(told := self._news())
        with self._lock:
            if is_current := told == self._news() and not self._stopped.is_set():
                self._watches.add(send)
        if not context.add_callback(leave):
            leave()
        if not is_current:
            self._dismiss(send)

    def _news(self) -> HealthCheckResponse:
        status = HealthCheckResponse.NOT_SERVING if self._is_stuck else self._status
        return HealthCheckResponse(status=status)

    def _end_watches(self) -> None:
        with self._lock:
            watches, self._watches = self._watches, set()
        wait([self._threads.submit(self._dismiss, send) for send in watches], FAREWELL_SECONDS)

    def _dismiss(self, send: _Send) -> None:
        send(self._news())
        send(None)
