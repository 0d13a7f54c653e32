"""Each call to a service or the page is counted, timed and logged under its request id."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from xunlu import tracing
from xunlu.serving import logs, metrics

_FAULTS = {"INTERNAL", "UNKNOWN", "UNAVAILABLE", "DEADLINE_EXCEEDED", "RESOURCE_EXHAUSTED"}

log = logging.getLogger("xunlu.calls")  # the name that log pipelines know


def is_fault(code: str) -> bool:
    """Whether a gRPC or HTTP status is the service's failure rather than the caller's."""
    return code in _FAULTS or code.startswith("5")


@contextmanager
def observed(method: str, offered_id: str, outcome: Callable[[], str]) -> Iterator[str]:
    """Yield the call's request id. `outcome` gives its status once the block has ended."""
    started = time.perf_counter()
    with tracing.request(offered_id) as id_:
        metrics.IN_FLIGHT.add(method)
        try:
            yield id_
        finally:
            seconds, code = time.perf_counter() - started, outcome()
            metrics.IN_FLIGHT.add(method, by=-1)
            metrics.CALLS.add(method, code)
            metrics.CALL_SECONDS.observe(method, seconds)
            ms = round(seconds * 1000, 1)
            level = logging.WARNING if is_fault(code) else logging.INFO
            extra = logs.fields(method=method, code=code, ms=ms)
            log.log(level, "%s %s in %s ms", method, code, ms, extra=extra)


@contextmanager
def observed_rpc(path: str, context: Any) -> Iterator[None]:
    """For a gRPC handler, outside whatever aborts it. The id goes back in the trailers."""
    if path.endswith("/GetStatus"):  # looking must not change what is seen
        yield
        return

    def outcome() -> str:
        if not context.time_remaining():
            return "DEADLINE_EXCEEDED"
        if not context.is_active():
            # The caller's deadline falls before ours, by the time that its request took to arrive.
            return "DEADLINE_EXCEEDED" if context.time_remaining() < 0.05 else "CANCELLED"
        return str(code.name) if (code := context.code()) else "OK"

    offered = dict(context.invocation_metadata()).get(tracing.HEADER, "")
    with observed(path.removeprefix("/xunlu.v1."), offered, outcome):
        context.set_trailing_metadata(tracing.metadata())
        yield
