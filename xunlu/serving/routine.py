"""Work that a service does by itself, again and again."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from xunlu import tracing
from xunlu.errors import XunluError

STOP_SECONDS = 2.0
"""A round that waits for another service must not hold up this one's stop."""

log = logging.getLogger(__name__)


@contextmanager
def repeating(what: str, work: Callable[[], object], seconds: float) -> Iterator[None]:
    """Do the work now, and after each pause. A fault, such as a full disk, is logged once."""
    stop = threading.Event()

    def run() -> None:
        fault = ""
        while not stop.is_set():
            with tracing.request():
                try:
                    work()
                    fault = ""
                except Exception as error:
                    if repr(error) != fault and not stop.is_set():
                        is_bug = not isinstance(error, XunluError)
                        log.warning("cannot %s: %s", what, error, exc_info=is_bug)
                    fault = repr(error)
            stop.wait(seconds)

    thread = threading.Thread(target=run, name=what, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(STOP_SECONDS)
