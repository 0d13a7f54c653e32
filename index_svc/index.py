"""The index: a source database, an engine derived from it, and search over both."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import islice
from typing import Self

from index_svc.classic import Classic
from index_svc.engines import EVERYTHING
from index_svc.feed import Feed
from index_svc.filters import Limits
from index_svc.marks import list_marks
from index_svc.matches import Matches
from index_svc.query import Meaning
from index_svc.replicas.backlog import Backlog
from index_svc.replicas.follower import Follower
from index_svc.replicas.replica import Replica, open_replica
from index_svc.search import Search
from index_svc.segmenter import Segmenter
from index_svc.source.admission import check_entry
from index_svc.source.database import Source, open_source
from xunlu.database import Storage
from xunlu.errors import OverloadedError, RefusedError
from xunlu.settings import Settings
from xunlu.v1.document_pb2 import Refusal
from xunlu.v1.index_pb2 import (
    Entry,
    Explanation,
    ExportHitsResponse,
    Filter,
    GetIndexStatsResponse,
    ListMarksRequest,
    ListMarksResponse,
    SearchRequest,
    SearchResponse,
)
from xunlu.v1.tetrad_pb2 import Tetrad

SHARED_EXPORTS = 3
"""Each keeps one of a replica's few connections to PostgreSQL for as long as its caller takes."""
SHARED_WRITES = 16
"""Writes may all be held up by a frozen replica, and must then leave threads for searches."""
_FIRST_OUTLINES = 5
_OUTLINES_A_READ = 500


class Index:
    """Safe to share between threads."""

    def __init__(
        self,
        source: Source,
        replica: Replica,
        segment: Segmenter,
        follower: Follower | None = None,
        backlog: Backlog | None = None,
    ) -> None:
        """There is a `follower` if other replicas write too, and a `backlog` if writes may wait."""
        self.source = source
        self.feed = Feed(source, replica.progress)
        self._replica = replica
        self._segment = segment
        self._follower = follower
        self._backlog = backlog
        self._writing = threading.Lock()  # so that no replica writes faster than it can apply
        self._writes = _at_most(SHARED_WRITES, "writes") if follower else nullcontext
        self._exports = _at_most(SHARED_EXPORTS, "exports") if follower else nullcontext

    def current(self) -> Self:
        """The index, once it holds what any replica has written. Ask once for each answer."""
        if self._follower:
            self._follower.wait()
        elif self._backlog:
            self._backlog.clear()
        return self

    def is_stuck(self) -> bool:
        return self._follower is not None and self._follower.is_stuck()

    def put(self, entries: Sequence[Entry], *, lazy: bool = False) -> dict[int, Refusal]:
        """Store entries and make them searchable. Returns the refusals, by position."""
        admitted, refusals = [], {}
        for position, entry in enumerate(entries):
            try:
                check_entry(entry)
                admitted.append(entry)
            except RefusedError as error:
                refusals[position] = error.refusal
        with self._changing(lazy):
            self.source.put(admitted)
        return refusals

    def withdraw(self, ids: Sequence[str], *, lazy: bool = False) -> int:
        """Take tetrads out of search, and return how many were in it."""
        with self._changing(lazy):
            return self.source.withdraw(ids)

    @contextmanager
    def _changing(self, lazy: bool) -> Iterator[None]:
        with self._writes(), self._writing:
            yield
            if self._replica.shared:
                self._replica.shared.catch_up()
            if lazy and self._backlog and self._replica.is_sound():
                self._backlog.add()
            else:
                self._replica.catch_up()

    def meaning(self, query: str) -> Meaning:
        return Meaning(query, self._segment)

    def search(self, request: SearchRequest) -> SearchResponse:
        meaning = self.meaning(request.query)
        with self._replica.engine.snapshot() as snapshot:
            return Search(request, meaning, snapshot, self.source).run()

    def explain(self, tetrad_id: str, query: str) -> Explanation | None:
        """How eq. 3 scores one tetrad, wherever a ranking puts it."""
        meaning, number = self.meaning(query), self.source.number(tetrad_id)
        for _, terms in self.source.terms([] if number is None else [number]):
            with self._replica.engine.snapshot() as snapshot:
                return Classic(meaning.terms, snapshot).explain(terms)
        return None

    def marks(self, request: ListMarksRequest) -> ListMarksResponse:
        meaning = self.meaning(request.search.query)
        with self._replica.engine.snapshot() as snapshot:
            matches = Search(request.search, meaning, snapshot, self.source).matches
        return list_marks(matches, request.view if request.HasField("view") else None, self.source)

    def export(self, request: SearchRequest) -> Iterator[ExportHitsResponse]:
        """All the hits of a search, whatever is written meanwhile."""
        meaning = self.meaning(request.query)
        with self._exports(), self._replica.frozen() as (snapshot, source):
            yield from Search(request, meaning, snapshot, source).export()

    def matching(self, wanted: Filter) -> Iterator[Tetrad]:
        """Every notice that meets a filter, newest first and without its text."""
        return self.outlines(self.newest(wanted))

    def newest(self, wanted: Filter, undated: bool = False) -> list[int]:
        """Their numbers. With `undated`, one with an impact of no known time passes `in_force`."""
        matches = self.matches(wanted, undated)
        return matches.columns.numbers(matches.highest("published", matches.total))

    def outlines(self, numbers: Iterable[int]) -> Iterator[Tetrad]:
        """Tetrads, once each and without their text. Many a caller wants only the first few."""
        distinct, size = iter(dict.fromkeys(numbers)), _FIRST_OUTLINES
        while some := list(islice(distinct, size)):
            outlines = dict(self.source.outlines(some))
            yield from (outlines[number] for number in some if number in outlines)
            size = min(4 * size, _OUTLINES_A_READ)

    def total(self, wanted: Filter) -> int:
        """How many notices meet a filter."""
        return self.matches(wanted).total

    def matches(self, wanted: Filter, undated: bool = False) -> Matches:
        with self._replica.engine.snapshot() as snapshot:
            return Matches(snapshot, EVERYTHING, Limits(wanted, snapshot.columns, undated))

    def count(self) -> int:
        """How many tetrads are searchable."""
        return self._replica.engine.size

    def stats(self) -> GetIndexStatsResponse:
        """This replica as it is, however far behind."""
        replica = self._replica
        applied, fault = replica.applied, replica.progress.fault
        if shared := replica.shared:
            applied, fault = min(applied, shared.progress.settled), fault or shared.progress.fault
        return GetIndexStatsResponse(
            tetrads=self.count(),
            engine=replica.name,
            sequence=self.source.sequence(),
            applied=applied,
            fault=str(fault or ""),
            health=shared.health() if shared else "",
        )


def _at_most(limit: int, what: str) -> Callable[[], AbstractContextManager[None]]:
    places = threading.Semaphore(limit)

    @contextmanager
    def place() -> Iterator[None]:
        if not places.acquire(blocking=False):
            raise OverloadedError(f"This replica has {limit} {what} under way. Try again later.")
        try:
            yield
        finally:
            places.release()

    return place


@contextmanager
def open_index(settings: Settings, storage: Storage, segment: Segmenter) -> Iterator[Index]:
    """Open the index. Only searches call `segment`."""
    with open_source(storage) as source, open_replica(settings, storage, source) as replica:
        if storage.shared or replica.shared:
            follower = Follower(replica, source)
            with follower.running():
                yield Index(source, replica, segment, follower if storage.shared else None)
        else:
            backlog = Backlog(replica, source)
            with backlog.running():
                yield Index(source, replica, segment, backlog=backlog)
