"""What some work costs a set of processes: CPU time, wall time, latency and memory."""

import math
import statistics
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

import psutil

_IDLE_SECONDS = 0.5
_IDLE_SHARE = 0.05


@dataclass(frozen=True)
class Cost:
    """What one side spent on some items: pages, queries or documents."""

    side: str
    items: int
    cpu: float
    """Seconds, user and system, of all its processes and of its client."""
    wall: float
    resident: int = 0
    """The most bytes that its processes were seen to hold, with the mapped files they touched."""
    anonymous: int = 0
    """The same without mapped files."""
    latencies: Sequence[float] = field(default=(), repr=False)
    """Seconds for each call, if the items were asked for one by one."""

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(
            self.side,
            self.items + other.items,
            self.cpu + other.cpu,
            self.wall + other.wall,
            max(self.resident, other.resident),
            max(self.anonymous, other.anonymous),
            (*self.latencies, *other.latencies),
        )

    @property
    def cpu_each(self) -> float:
        return self.cpu / self.items

    def percentile(self, percent: int) -> float:
        return statistics.quantiles(self.latencies, n=100, method="inclusive")[percent - 1]


@dataclass(frozen=True)
class Row:
    """One job, as both sides did it."""

    work: str
    unit: str
    """What an item is, such as "page"."""
    ours: Cost
    peer: Cost
    target: float | None = None
    """The ratio that is wanted."""
    notes: Sequence[str] = ()
    """Sentences for under the table, such as what each side found."""
    parts: Sequence["Row"] = ()
    """The same for some of the items, such as the queries of one kind."""

    @property
    def ratio(self) -> float:
        """How many times as many items Xunlu does in a second of CPU."""
        return self.peer.cpu_each / self.ours.cpu_each


class Meter:
    """Adds up the spans in which it is `running`. The calling process counts as their client."""

    def __init__(self, side: str, processes: Callable[[], Iterable[psutil.Process]]) -> None:
        self._side, self._processes = side, processes
        self._cpu = self._wall = 0.0
        self._resident = self._anonymous = 0
        self._latencies: list[float] = []

    @contextmanager
    def running(self) -> Iterator[None]:
        served = cpu_seconds(self._processes())
        own, started = time.process_time(), time.perf_counter()
        yield
        self._wall += time.perf_counter() - started
        self._cpu += time.process_time() - own
        self._cpu += cpu_seconds(self._processes()) - served
        self.weigh()

    @contextmanager
    def call(self) -> Iterator[None]:
        """Time one call of a span."""
        started = time.perf_counter()
        yield
        self._latencies.append(time.perf_counter() - started)

    def weigh(self) -> None:
        """Read the memory now, as is done at the end of each span."""
        resident, anonymous = memory(self._processes())
        self._resident = max(self._resident, resident)
        self._anonymous = max(self._anonymous, anonymous)

    def cost(self, items: int) -> Cost:
        held = self._resident, self._anonymous
        return Cost(self._side, items, self._cpu, self._wall, *held, tuple(self._latencies))


def settle(processes: Iterable[psutil.Process]) -> None:
    """Wait until they have done what they do in the background, such as merging."""
    watched, before = list(processes), -math.inf
    while (now := cpu_seconds(watched)) - before > _IDLE_SECONDS * _IDLE_SHARE:
        before = now
        time.sleep(_IDLE_SECONDS)


def cpu_seconds(processes: Iterable[psutil.Process]) -> float:
    """With that of their children that have ended. Not the caller's, which has a finer clock."""
    caller = psutil.Process()
    return sum(sum(each.cpu_times()[:4]) for each in processes if each != caller)


def memory(processes: Iterable[psutil.Process]) -> tuple[int, int]:
    """Resident bytes, with mapped files and without."""
    held = [each.memory_info() for each in processes]
    resident = sum(each.rss for each in held)
    return resident, resident - sum(getattr(each, "shared", 0) for each in held)


def family(pid: int) -> list[psutil.Process]:
    """A process and its descendants."""
    parent = psutil.Process(pid)
    return [parent, *parent.children(recursive=True)]


def stack(directory: str) -> Iterator[psutil.Process]:
    """The supervisor and the services of a data directory, given by its resolved path."""
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.environ().get("XUNLU_DATA_DIR") == directory:
                yield process
