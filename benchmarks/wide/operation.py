"""One row of the table, and how it is measured."""

import statistics
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import timedelta
from typing import NamedTuple, TypeVar

from playwright.sync_api import Page

from benchmarks.versus import meter
from benchmarks.wide.inputs import Inputs, Size
from benchmarks.wide.installation import Installation
from xunlu.client import Client

LEAST_SECONDS = 0.25
"""CPU time is counted in ticks of 10 ms, so what is quick is repeated until it has taken this."""
MOST_ROUNDS = 200

_Item = TypeVar("_Item")


@dataclass
class Subject:
    """An installation of one size, and what an operation needs to work on it."""

    size: Size
    inputs: Inputs
    installation: Installation
    site: str
    held: ExitStack
    """What stays open from one operation to the next."""
    round: int = 0
    client: Client = field(init=False)
    page: Page = field(init=False)

    def pick(self, items: Sequence[_Item]) -> _Item:
        """Another in each round."""
        return items[self.round % len(items)]

    def run(self, *args: object, **settings: str) -> None:
        self.installation.run(*args, **settings)


Step = Callable[[Subject], object]


class Figure(NamedTuple):
    wall: float
    cpu: float
    stored: dict[str, float]
    """The bytes by which each store grew, for each item."""


@dataclass(frozen=True)
class Operation:
    title: str
    """It has each command or call that it times in backticks. `{pages}` is a size's field."""
    run: Step
    """If it has a finer clock of its own, as a browser has, it returns a `timedelta`."""
    before: Step = lambda _: None
    """What is done before each round, and is not timed."""
    rounds: int = 3
    """The fewest, after one to warm up. With 0 it is a job, which is done just once."""
    budget: float | None = None
    """Seconds of wall time."""
    stores: tuple[str, Callable[[Subject], int]] | None = None
    """What it adds to the stores, and how to count those."""

    def measure(self, subject: Subject) -> Figure:
        if not self.rounds:
            return self._job(subject)
        self._lap(subject)
        laps: list[tuple[float, float]] = []
        end = time.monotonic() + LEAST_SECONDS
        while len(laps) < self.rounds or (time.monotonic() < end and len(laps) < MOST_ROUNDS):
            laps.append(self._lap(subject))
        walls, cpus = zip(*laps, strict=True)
        return Figure(statistics.median(walls), statistics.mean(cpus), {})

    def _job(self, subject: Subject) -> Figure:
        if not self.stores:
            return Figure(*self._lap(subject), {})
        installation, (_, count) = subject.installation, self.stores
        before, items = installation.stored_bytes(), count(subject)
        lap = self._lap(subject)
        meter.settle(installation.processes)
        after, items = installation.stored_bytes(), count(subject) - items
        return Figure(*lap, {name: (after[name] - before.get(name, 0)) / items for name in after})

    def _lap(self, subject: Subject) -> tuple[float, float]:
        subject.round += 1
        self.before(subject)
        served = subject.installation.cpu_seconds()
        own, started = time.process_time(), time.perf_counter()
        result = self.run(subject)
        wall, own = time.perf_counter() - started, time.process_time() - own
        cpu = own + subject.installation.cpu_seconds() - served
        return result.total_seconds() if isinstance(result, timedelta) else wall, cpu
