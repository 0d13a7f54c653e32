"""What a process counts and measures. Prometheus and `xunlu status` both read it.

Counting is a dictionary's increment, so that only a process that is scraped loads Prometheus.
"""

import threading
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

MAX_SERIES = 1000
"""Of one metric. Labels are words of our own, so this only stops a mistake from filling memory."""
BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120)


class Reading(NamedTuple):
    """A gauge's value, read when it is asked for."""

    metric: "Metric"
    labels: tuple[str, ...]
    value: float


@dataclass(eq=False)
class Metric:
    name: str
    help: str
    labels: tuple[str, ...] = ()
    _values: defaultdict[tuple[str, ...], float] = field(default_factory=lambda: defaultdict(float))
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def add(self, *labels: str, by: float = 1) -> None:
        with self._lock:
            if len(self._values) >= MAX_SERIES and labels not in self._values:
                labels = ("other",) * len(labels)
            self._values[labels] += by

    def values(self) -> dict[tuple[str, ...], float]:
        with self._lock:
            return dict(self._values)

    def reading(self, value: float, *labels: str) -> Reading:
        return Reading(self, labels, value)


class Histogram:
    """Seconds by method. Each row holds a count for every bucket and for +Inf, then the sum."""

    def __init__(self) -> None:
        self._rows: defaultdict[str, list[float]] = defaultdict(lambda: [0] * (len(BUCKETS) + 2))
        self._lock = threading.Lock()

    def observe(self, method: str, seconds: float) -> None:
        with self._lock:
            row = self._rows[method]
            row[bisect_left(BUCKETS, seconds)] += 1
            row[-1] += seconds

    def rows(self) -> dict[str, list[float]]:
        with self._lock:
            return {method: row.copy() for method, row in self._rows.items()}


CALLS = Metric("calls", "Calls ended, by gRPC or HTTP status.", ("method", "code"))
CALL_SECONDS = Histogram()
IN_FLIGHT = Metric("calls_in_flight", "Calls under way.", ("method",))
URLS = Metric("crawl_urls", "URLs that crawls and visits dealt with.", ("outcome",))
DOCUMENTS = Metric("documents", "Documents crawled, imported, pushed or reindexed.", ("outcome",))
COUNTERS = (CALLS, URLS, DOCUMENTS)

INFO = Metric("service_info", "1 for the service and its version.", ("service", "version"))
HEALTHY = Metric("healthy", "1 if the replica can read its stores and engine, else 0.")
STORE_FORMAT = Metric("store_format", "The format version of an open store.", ("store",))
DIVISIONS = Metric("gazetteer_divisions", "Provinces, cities and counties known.")
PLACES = Metric("gazetteer_places", "Imported roads, stations and other places.")
TETRADS = Metric("index_tetrads", "Searchable tetrads.")
SEQUENCE = Metric("index_sequence", "The sequence number of the latest change.")
LAG = Metric("index_lag", "Changes that this replica has yet to apply.")
ENGINE = Metric("index_engine", "1 for the engine and its health.", ("engine", "health"))
ARCHIVED = Metric("archive_documents", "Pages and documents kept.")
QUEUED = Metric("crawl_queued_urls", "URLs that unfinished crawls have yet to fetch.")
JOBS = Metric("crawl_jobs", "Crawls and visits that are running.")
SOURCES = Metric("sources", "Sources in each condition.", ("condition",))
