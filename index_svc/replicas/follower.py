"""The threads that apply what other replicas write, and the wait for them before a search."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from index_svc.replicas.cache import LostCacheError
from index_svc.replicas.progress import Progress
from index_svc.replicas.replica import Replica
from index_svc.source.database import Source
from index_svc.source.history import ReplacedError
from xunlu.errors import UnavailableError, XunluError
from xunlu.serving import process

POLL_SECONDS = 0.5
WAIT_SECONDS = 5.0
"""A replica that needs longer to catch up turns the call away, and the client tries another."""
TEXTS_WAIT_SECONDS = 1.0
"""No write is acknowledged before the shared texts have it, so a search need not wait for them.

It does so briefly, for a caller who saw the write among the changes, and for an upgrade in which
older replicas write the texts of an older format.
"""

log = logging.getLogger(__name__)


class Follower:
    """Shared texts have a thread of their own, so that searches go on while they take no writes."""

    def __init__(self, replica: Replica, source: Source) -> None:
        self._source = source
        self._own = _Loop(replica.catch_up, replica.progress, source)
        shared = replica.shared
        self._texts = _Loop(shared.mend, shared.progress, source) if shared else None

    def wait(self) -> None:
        """Return once the engine holds all that was acknowledged before this call."""
        try:
            latest = self._source.sequence()
        except ReplacedError:
            self._own.wanted.set()
            raise
        if not self._own.reaches(latest, WAIT_SECONDS):
            behind = f"This index replica has yet to apply change {latest:,}."
            raise UnavailableError(f"{behind} {self._own.progress.fault or 'Try again.'}")
        if self._texts and not self._texts.progress.fault:
            self._texts.reaches(latest, TEXTS_WAIT_SECONDS)

    def is_stuck(self) -> bool:
        """Whether it cannot apply what is written, for a fault of its own such as a full disk."""
        if self._own.progress.fault:
            with suppress(XunluError):  # without the database, no other replica would do better
                return self._source.sequence() > self._own.progress.settled
        return False

    @contextmanager
    def running(self) -> Iterator[None]:
        with ExitStack() as loops:
            for loop in filter(None, (self._own, self._texts)):
                loop.start()
                loops.callback(loop.stop)
            yield


class _Loop(threading.Thread):
    def __init__(self, catch_up: Callable[[], None], progress: Progress, source: Source) -> None:
        super().__init__(name="follower", daemon=True)
        self.progress = progress
        self.wanted = threading.Event()
        self._catch_up = catch_up
        self._source = source

    def reaches(self, sequence: int, seconds: float) -> bool:
        """Wait for this change, but not beyond the first attempt that fails."""
        progress, earlier = self.progress, self.progress.fault
        if progress.settled < sequence:
            self.wanted.set()
            progress.wait(
                lambda: progress.settled >= sequence or progress.fault not in (earlier, None),
                seconds,
            )
        return progress.settled >= sequence

    def run(self) -> None:
        told = ""
        while self._is_due():
            try:
                self._step()
                told = ""
            except Exception as error:
                if str(error) != told and not self.progress.stopped.is_set():
                    is_known = isinstance(error, XunluError)
                    log.warning("cannot catch up: %s", error, exc_info=not is_known)
                told = str(error)

    def stop(self) -> None:
        self.progress.stopped.set()
        self.wanted.set()
        self.join()

    def _is_due(self) -> bool:
        if not self.progress.stopped.is_set():
            self.wanted.wait(POLL_SECONDS)
            self.wanted.clear()
        return not self.progress.stopped.is_set()

    def _step(self) -> None:
        try:
            self._catch_up()
        except (ReplacedError, LostCacheError) as error:
            if isinstance(error, ReplacedError):
                self._source.history.end()
            log.warning("starting over: %s", error)
            self.progress.stopped.set()
            process.reopen()
