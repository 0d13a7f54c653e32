"""How this process is, for `xunlu status` and for Prometheus."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from xunlu.settings import Service, Settings
from xunlu.v1.status_pb2_grpc import StatusServiceServicer, add_StatusServiceServicer_to_server

SERVICE_NAME = "xunlu.v1.StatusService"


class Monitor(StatusServiceServicer):
    def add_to(self, server: Any) -> None:
        add_StatusServiceServicer_to_server(self, server)


@contextmanager
def monitoring(
    service: Service, settings: Settings, servicer: object = None, storage: Any = None
) -> Iterator[Monitor]:
    yield Monitor()
