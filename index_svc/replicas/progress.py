"""How far a replica, or the shared texts, have come, for the threads that wait."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from xunlu.errors import UnavailableError, XunluError


class Progress:
    def __init__(self) -> None:
        self.settled = 0
        """The engine holds every tetrad as it was at this sequence number, or later."""
        self.fault: XunluError | None = None
        """Why the last attempt to catch up failed, if it did."""
        self.stopped = threading.Event()
        """Ends a long catch-up at its next pause."""
        self._changed = threading.Condition()

    def settle(self, sequence: int) -> None:
        self.settled, self.fault = sequence, None
        self.wake()

    @contextmanager
    def attempt(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            unknown = UnavailableError("This index replica cannot catch up. Its log has why.")
            self.fault = error if isinstance(error, XunluError) else unknown
            self.wake()
            raise

    def pause(self, seconds: float) -> None:
        if self.stopped.wait(seconds):
            raise UnavailableError("This index replica is stopping.")

    def wait(self, until: Callable[[], bool], seconds: float) -> None:
        with self._changed:
            self._changed.wait_for(until, seconds)

    def wake(self) -> None:
        """Have all who wait look at their conditions again."""
        with self._changed:
            self._changed.notify_all()
