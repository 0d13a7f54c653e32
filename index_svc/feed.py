"""The stream of changes, by the page or for ever."""

import threading
import time
from collections.abc import Callable, Iterator

from index_svc.replicas.progress import Progress
from index_svc.source.database import Source
from xunlu.errors import ConflictError, InvalidInputError, UnavailableError
from xunlu.limits import MAX_BATCH_ITEMS
from xunlu.v1.index_pb2 import Change, WatchChangesRequest, WatchChangesResponse

HEARTBEAT_SECONDS = 30.0
"""A proxy ends a silent stream, and only a message shows a caller that its replica is alive."""
_LOOK_SECONDS = 2.0
"""The stream goes on at this pace even if the engine, whose progress wakes it, is stuck."""

OnEnd = Callable[[Callable[[], None]], object]
"""Takes what is to be called when the caller leaves."""


class Feed:
    def __init__(self, source: Source, progress: Progress) -> None:
        self._source = source
        self._progress = progress
        self._is_closed = False

    def page(self, after: int, size: int, with_terms: bool) -> list[Change]:
        changes = list(self._source.changes(after, size).values())
        if not with_terms:
            for change in changes:
                change.entry.ClearField("terms")
        return changes

    def follow(self, request: WatchChangesRequest, on_end: OnEnd) -> Iterator[WatchChangesResponse]:
        """Holds no connection to the database while it waits, for changes or for a slow caller."""
        self._check(request)
        left = threading.Event()

        def leave() -> None:
            left.set()
            self._progress.wake()

        on_end(leave)
        after, history, beat = request.after, self._source.history.identity, 0.0
        while not left.is_set():
            if self._is_closed:
                raise UnavailableError("This index replica is stopping. Call again.")
            settled = self._progress.settled
            changes = self.page(after, MAX_BATCH_ITEMS, request.with_terms)
            self._source.sequence()  # fails if the page is of another history
            if changes or time.monotonic() >= beat:
                yield WatchChangesResponse(changes=changes, history=history)
                beat = 0 if changes else time.monotonic() + HEARTBEAT_SECONDS
            if changes:
                after = changes[-1].sequence
            else:
                self._wait(settled, left)

    def close(self) -> None:
        """End the streams, which a graceful stop would otherwise wait for."""
        self._is_closed = True
        self._progress.wake()

    def _wait(self, settled: int, left: threading.Event) -> None:
        self._progress.wait(
            lambda: self._progress.settled > settled or left.is_set() or self._is_closed,
            _LOOK_SECONDS,
        )

    def _check(self, request: WatchChangesRequest) -> None:
        if request.after < 0:
            raise InvalidInputError("after cannot be negative.")
        is_ahead = request.after > self._source.sequence()
        if is_ahead or request.history not in ("", self._source.history.identity):
            raise ConflictError(
                f"Change {request.after} is not of this database, which may have been restored. "
                "Start again from 0, with no history."
            )
