"""Visits that the page has asked for. One runs only while someone follows it."""

import logging
import threading
from collections import deque
from contextlib import ExitStack

from xunlu import tracing
from xunlu.client import Client
from xunlu.errors import RefusedError, XunluError
from xunlu.v1.crawler_pb2 import VisitSourceRequest

AT_ONCE = 8
"""Each holds one of the crawler's threads, which its other calls need too."""

log = logging.getLogger(__name__)


class Visits:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._room = threading.Semaphore(AT_ONCE)

    def start(self, source: str) -> None:
        """Return once the visit is under way, and follow it to its end in the background."""
        if not self._room.acquire(blocking=False):
            raise RefusedError("busy", f"{AT_ONCE} visits that the page started are running.")
        with ExitStack() as held:
            held.callback(self._room.release)
            updates = self._client.crawler.VisitSource(VisitSourceRequest(source=source))
            next(updates, None)
            handed_over = held.pop_all()

        def follow() -> None:
            try:
                with handed_over:
                    deque(updates, maxlen=0)
            except XunluError as error:  # the source's health shows it
                log.info("source %s: %s", source, error)

        threading.Thread(target=tracing.carrying(follow), daemon=True).start()
