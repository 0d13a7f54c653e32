"""What became of every call, by the fault that it met."""

import time
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

OK = "OK"
WRONG = "wrong answer"
STUCK_SECONDS = 180.0
"""Not a target: it only ends a run that would never end."""
_POLL_SECONDS = 0.05

Kind = Literal["search", "push", "crawl", "flood"]


class StuckError(Exception):
    """What should have come about has not."""


class Caller(NamedTuple):
    kind: Kind
    name: str


class Call(NamedTuple):
    caller: Caller
    began: float
    ended: float
    outcome: str
    """`OK`, `WRONG` or a gRPC status."""
    detail: str = ""


@dataclass
class Episode:
    """A fault, from when it strikes until every caller is served again."""

    fault: str
    callers: Collection[Caller]
    may_stop_searches: bool = False
    calls: list[Call] = field(default_factory=list)
    recovery: float = 0.0
    """Seconds from the end of the fault."""

    def of(self, kind: Kind) -> list[Call]:
        return [call for call in self.calls if call.caller.kind == kind]

    def await_searches(self, each: int) -> None:
        """Until every searcher has made so many new calls, with whatever outcome."""
        searchers = [caller for caller in self.callers if caller.kind == "search"]
        self._await_calls(searchers, each, lambda _: True)

    def await_recovery(self) -> None:
        healed = time.monotonic()
        self._await_calls(self.callers, 1, lambda call: call.outcome == OK)
        self.recovery = time.monotonic() - healed

    def _await_calls(
        self, callers: Collection[Caller], each: int, counts: Callable[[Call], bool]
    ) -> None:
        since = time.monotonic()

        def lacking() -> str:
            made = [call.caller for call in self.calls if call.began >= since and counts(call)]
            late = [caller.name for caller in callers if made.count(caller) < each]
            return f"{', '.join(late)} got no further" if late else ""

        wait_out(lacking)


class Journal:
    def __init__(self) -> None:
        self.callers: list[Caller] = []
        self.episodes = [Episode("None", self.callers)]

    def begin(self, fault: str, *, may_stop_searches: bool) -> Episode:
        self.episodes.append(episode := Episode(fault, self.callers, may_stop_searches))
        return episode

    def record(self, caller: Caller, began: float, outcome: str, detail: str = "") -> None:
        self.episodes[-1].calls.append(Call(caller, began, time.monotonic(), outcome, detail))


def wait_out(trouble: Callable[[], str]) -> None:
    """Block until `trouble` has nothing to say."""
    deadline = time.monotonic() + STUCK_SECONDS
    while said := trouble():
        if time.monotonic() > deadline:
            raise StuckError(f"{said} in {STUCK_SECONDS:.0f} s")
        time.sleep(_POLL_SECONDS)
