"""The thread that applies what other replicas write, and the wait for it before a search."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from index_svc.cache import LostCacheError
from index_svc.history import ReplacedError
from index_svc.replica import Replica
from index_svc.source import Source
from xunlu import process
from xunlu.errors import UnavailableError, XunluError

POLL_SECONDS = 0.5
WAIT_SECONDS = 5.0
"""A replica that needs longer to catch up turns the call away, and the client tries another."""

log = logging.getLogger(__name__)


class Follower:
    def __init__(self, replica: Replica, source: Source) -> None:
        self._replica = replica
        self._source = source
        self._wanted = threading.Event()
        self._is_stopped = False

    def wait(self) -> None:
        """Return once the engine holds all that was committed before this call."""
        progress = self._replica.progress
        if progress.settled >= (latest := self._source.sequence()):
            return
        earlier = progress.fault
        self._wanted.set()
        progress.wait(
            lambda: progress.settled >= latest or progress.fault not in (earlier, None),
            WAIT_SECONDS,
        )
        if progress.settled < latest:
            behind = f"This index replica has yet to apply change {latest:,}."
            raise UnavailableError(f"{behind} {progress.fault or 'Try again.'}")

    @contextmanager
    def running(self) -> Iterator[None]:
        thread = threading.Thread(target=self._follow, name="follower", daemon=True)
        thread.start()
        try:
            yield
        finally:
            self._is_stopped = True
            self._wanted.set()
            self._replica.progress.stop()
            thread.join()

    def _follow(self) -> None:
        told = ""
        while self._pause():
            try:
                self._step()
                told = ""
            except Exception as error:
                if str(error) != told and not self._is_stopped:
                    is_known = isinstance(error, XunluError)
                    log.warning("cannot catch up: %s", error, exc_info=not is_known)
                told = str(error)

    def _pause(self) -> bool:
        self._wanted.wait(POLL_SECONDS)
        self._wanted.clear()
        return not self._is_stopped

    def _step(self) -> None:
        try:
            self._replica.mend()
        except (ReplacedError, LostCacheError) as error:
            if isinstance(error, ReplacedError):
                self._source.history.end()
            log.warning("starting over: %s", error)
            self._is_stopped = True
            process.reopen()
            raise
