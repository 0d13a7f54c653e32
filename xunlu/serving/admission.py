"""How much a server takes on. Past each bound a call gets RESOURCE_EXHAUSTED."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import grpc

from xunlu.errors import OverloadedError
from xunlu.limits import MAX_MESSAGE_BYTES, MIB

SMALL_BYTES = MIB
"""A request up to this size is never refused for want of memory, so searches outlive big writes."""
MAX_HELD_BYTES = 2 * MAX_MESSAGE_BYTES
"""Of the larger requests that are being worked on."""
READERS = 2
"""Requests of one method that are read at once."""
STALLED_SECONDS = 10.0
_WAITS = 10


class Lane(ThreadPoolExecutor):
    """Threads of their own for one kind of call, and a bounded queue before them."""

    def __init__(self, threads: int, capacity: int) -> None:
        super().__init__(threads)
        self.capacity = capacity
        self._calls: set[Future[Any]] = set()

    @property
    def is_full(self) -> bool:
        """gRPC asks, and then submits, on one thread, so the answer holds."""
        return len(self._calls) >= self.capacity

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future = super().submit(fn, *args, **kwargs)
        self._calls.add(future)
        future.add_done_callback(self._calls.discard)
        return future


class Turnstile:
    """Lets few requests be read at once, as gRPC tells a size only when it holds the whole."""

    def __init__(self) -> None:
        self._reading: list[grpc.ServicerContext] = []
        self._changed = threading.Condition()

    @contextmanager
    def passing(self, context: grpc.ServicerContext) -> Iterator[None]:
        with self._changed:
            self._wait_for_room()
            self._reading.append(context)
        try:
            yield
        finally:
            with self._changed:
                self._reading.remove(context)
                self._changed.notify()

    def _wait_for_room(self) -> None:
        """A caller that stalls in the middle of its request is cancelled to make way.

        Counting waits, not reading the clock, keeps a pause of our own from being laid at its door.
        """
        waits: Counter[grpc.ServicerContext] = Counter()
        while len(self._reading) >= READERS:
            oldest = self._reading[0]
            waits[oldest] += not self._changed.wait(STALLED_SECONDS / _WAITS)
            if waits[oldest] == _WAITS and oldest in self._reading:
                oldest.cancel()


class Budget:
    """The bytes of the large requests that a server is working on."""

    def __init__(self) -> None:
        self._held = 0
        self._lock = threading.Lock()

    @contextmanager
    def holding(self, size: int) -> Iterator[None]:
        size = size if size > SMALL_BYTES else 0
        with self._lock:
            if self._held + size > MAX_HELD_BYTES:
                raise OverloadedError(
                    f"The service is working on {self._held // MIB} MiB of requests, and has no "
                    f"room for {size // MIB} MiB more. Try again later, or send smaller batches."
                )
            self._held += size
        try:
            yield
        finally:
            with self._lock:
                self._held -= size
