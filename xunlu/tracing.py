"""The request id, which follows one command, click or call through every service."""

import os
import re
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar, copy_context
from functools import partial
from typing import ParamSpec, TypeVar

HEADER = "x-request-id"

_FIT = re.compile(r"[\w.:=/+-]{1,128}", re.ASCII)
_current = ContextVar("request_id", default="")
_P = ParamSpec("_P")
_T = TypeVar("_T")


def request_id() -> str:
    """The id of the request that this thread or task works for, if any."""
    return _current.get()


def metadata() -> tuple[tuple[str, str], ...]:
    """What a call sends to pass the id on."""
    return ((HEADER, id_),) if (id_ := request_id()) else ()


@contextmanager
def request(offered: str = "") -> Iterator[str]:
    """Run the block under the caller's id, or under a new one if that is missing or unfit."""
    token = _current.set(offered if _FIT.fullmatch(offered) else os.urandom(8).hex())
    try:
        yield request_id()
    finally:
        with suppress(ValueError):  # an abandoned stream may be collected on another thread
            _current.reset(token)


def carrying(work: Callable[[], _T]) -> Callable[[], _T]:
    """The work, to be run once on another thread under this one's id."""
    return partial(copy_context().run, work)


class Threads(ThreadPoolExecutor):
    """A pool whose work keeps the id of whoever submits it, as asyncio's tasks do."""

    def submit(self, fn: Callable[_P, _T], /, *args: _P.args, **kwargs: _P.kwargs) -> Future[_T]:
        return super().submit(carrying(partial(fn, *args, **kwargs)))
