"""Waiting for a service that is down."""

import math
import threading
import time
from collections.abc import Callable
from typing import TypeVar

from xunlu.errors import UnavailableError

PAUSE_SECONDS = 0.25

_T = TypeVar("_T")


class Patience:
    """Repeats calls until their service is back, the limit passes or `end` is called."""

    def __init__(self, seconds: float = math.inf) -> None:
        self._seconds = seconds
        self._ended = threading.Event()
        self._causes: dict[int, str] = {}
        self.spent = False
        """Whether a call has been given up because the limit passed."""

    @property
    def waiting(self) -> str:
        """Why a call is being repeated; empty if none is."""
        return min(self._causes.copy().values(), default="")

    def persist(self, call: Callable[[], _T]) -> _T:
        thread, deadline = threading.get_ident(), time.monotonic() + self._seconds
        try:
            while True:
                try:
                    return call()
                except UnavailableError as error:
                    self._causes[thread] = str(error)
                    if time.monotonic() >= deadline:
                        self.spent = True
                        raise
                    if self._ended.wait(PAUSE_SECONDS):
                        raise
        finally:
            self._causes.pop(thread, None)

    def end(self) -> None:
        self._ended.set()
