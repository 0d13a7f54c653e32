"""The lazy writes that the source database has, and the engine has yet to commit."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from index_svc.replicas.replica import Replica
from index_svc.source.database import Source
from xunlu.errors import XunluError
from xunlu.serving.routine import repeating

LAZY_SECONDS = 10.0
"""Each commit of the engine writes out every distinct term, so few large ones cost far less."""
_UNSTAGED = 200
"""A search after lazy writes waits for a commit, and for at most so many to be indexed."""


class Backlog:
    def __init__(self, replica: Replica, source: Source) -> None:
        self._replica = replica
        self._source = source
        self._promised = 0
        """The sequence number of the last write that returned before the engine showed it."""

    def add(self) -> None:
        """Take on all that has been written. One thread at a time may call this."""
        self._promised = self._source.sequence()
        if self._promised - self._replica.staged >= _UNSTAGED:
            self._replica.stage()

    def clear(self) -> None:
        """If the engine cannot write, searches go on, and the status tells the fault."""
        if self._replica.applied < self._promised:
            with suppress(XunluError):
                self._replica.catch_up()

    @contextmanager
    def running(self) -> Iterator[None]:
        """Clear it now and then, and at the end."""
        try:
            with repeating("commit lazy writes", self.clear, LAZY_SECONDS):
                yield
        finally:
            self.clear()
