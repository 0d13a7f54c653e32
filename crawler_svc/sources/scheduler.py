"""Visits sources as they fall due, while the stack is lasting. It is one more watcher of each."""

import logging
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from crawler_svc.crawl.crawler import Crawler, Watch
from crawler_svc.sources.sources import Sources
from xunlu import tracing
from xunlu.errors import UnavailableError, XunluError
from xunlu.serving.routine import repeating

TICK_SECONDS = 0.25
VISITS_AT_ONCE = 4
"""First visits and revisits each have as many on each replica, since a first visit is long."""

log = logging.getLogger(__name__)


class Scheduler:
    def __init__(self, sources: Sources, crawler: Crawler) -> None:
        self._crawler = crawler
        self._sources = sources
        self._lanes: dict[bool, dict[str, Watch]] = {True: {}, False: {}}
        """The visits under way by source, under whether they are first visits."""

    def start_due(self) -> None:
        # Before the store is read, so that a visit that ends meanwhile is not taken to be due.
        running = {id_ for lane in self._lanes.values() for id_ in lane.copy()}
        running |= self._crawler.elsewhere()
        for record in self._sources.store.due(time.time()):
            id_, lane = record.source.id, self._lanes[not record.source.health.last_visit.seconds]
            if id_ not in running and len(lane) < VISITS_AT_ONCE:
                with tracing.request():
                    self._start(lane, id_)

    def _start(self, lane: dict[str, Watch], id_: str) -> None:
        try:
            lane[id_] = self._sources.watch(id_)
        except UnavailableError:  # which is no fault of this source
            raise
        except XunluError as error:
            log.warning("source %s: %s", id_, error)
            self._sources.postpone(id_)
        else:
            follow = tracing.carrying(partial(_follow, lane, id_))
            threading.Thread(target=follow, daemon=True).start()

    def leave_all(self) -> None:
        """Pause the visits that nobody else follows. They stay due, and so carry on later."""
        for lane in self._lanes.values():
            for watch in lane.copy().values():
                watch.leave()


def _follow(lane: dict[str, Watch], id_: str) -> None:
    try:
        deque(lane[id_], maxlen=0)
    except XunluError as error:
        log.warning("source %s: %s", id_, error)
    finally:
        del lane[id_]


@contextmanager
def scheduling(sources: Sources, crawler: Crawler, lasting: threading.Event) -> Iterator[None]:
    scheduler = Scheduler(sources, crawler)

    def tick() -> None:
        if lasting.is_set():
            scheduler.start_due()
        else:
            scheduler.leave_all()

    try:
        with repeating("schedule visits", tick, TICK_SECONDS):
            yield
    finally:
        scheduler.leave_all()
