"""The page behind waitress, a production WSGI server."""

import logging
import socket
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any
from wsgiref.types import WSGIApplication

from waitress import wasyncore
from waitress.server import create_server

from frontend import access
from frontend.app import create_app
from frontend.monitoring import monitoring
from xunlu.access import require_token
from xunlu.client import Client
from xunlu.limits import MIB
from xunlu.serving.process import port_error
from xunlu.settings import Settings

DEADLINE = 10.0
"""Seconds that a reader waits for a service before the page says that it is down."""


@contextmanager
def serve(settings: Settings) -> Iterator[str]:
    require_token(settings)
    # A first load asks for a dozen files at once, which is no cause for a warning.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    with ExitStack() as held:
        listener = held.enter_context(_listen(settings))
        port = listener.getsockname()[1]
        client = held.enter_context(Client.from_settings(settings, DEADLINE))
        page = create_app(settings, client).server
        if not settings.token:
            beside = held.enter_context(socket.create_server(("127.0.0.1", 0)))
            door = access.door(page, port, beside.getsockname()[1])
            held.enter_context(_running(door, beside, threads=1))
        held.enter_context(monitoring(page, settings))
        held.enter_context(_running(page, listener, threads=8))
        yield settings.local_address(port)


@contextmanager
def _running(app: WSGIApplication, listener: socket.socket, threads: int) -> Iterator[None]:
    channels: dict[int, Any] = {}
    server: Any = create_server(
        app,
        map=channels,
        sockets=[listener],
        threads=threads,
        max_request_body_size=MIB,
        asyncore_use_poll=True,
    )
    loop = threading.Thread(target=server.run, daemon=True)
    loop.start()
    try:
        yield
    finally:
        server.task_dispatcher.shutdown()
        server.trigger.pull_trigger(lambda: wasyncore.close_all(channels))
        loop.join()


def _listen(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        return socket.create_server((settings.host, settings.port("frontend")), family=family)
    except OSError as error:
        raise port_error("frontend", settings) from error
