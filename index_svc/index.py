"""The index: a source database, an engine derived from it, and search over both."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager

from index_svc.admission import check_entry
from index_svc.classic import Classic
from index_svc.columns.layout import Key
from index_svc.engines import EVERYTHING
from index_svc.facets import keyed
from index_svc.filters import Limits
from index_svc.marks import list_marks
from index_svc.matches import Matches, Tries
from index_svc.query import Meaning, Segmenter
from index_svc.replica import Replica
from index_svc.search import Search
from index_svc.source import Source, open_source
from xunlu.database import Storage
from xunlu.errors import RefusedError
from xunlu.v1.document_pb2 import Refusal
from xunlu.v1.index_pb2 import (
    Entry,
    Explanation,
    ExportHitsResponse,
    Filter,
    ListMarksRequest,
    ListMarksResponse,
    SearchRequest,
    SearchResponse,
)
from xunlu.v1.tetrad_pb2 import Tetrad

_OUTLINES_A_READ = 100


class Index:
    """Safe to share between threads. A search never waits for a write."""

    def __init__(self, source: Source, replica: Replica, segment: Segmenter) -> None:
        self.source = source
        self._replica = replica
        self._segment = segment
        self._writing = threading.Lock()

    def put(self, entries: Sequence[Entry]) -> dict[int, Refusal]:
        """Store entries and make them searchable. Returns the refusals, by position."""
        admitted, refusals = [], {}
        for position, entry in enumerate(entries):
            try:
                check_entry(entry)
                admitted.append(entry)
            except RefusedError as error:
                refusals[position] = error.refusal
        with self._writing:
            self.source.put(admitted)
            self._replica.catch_up()
        return refusals

    def withdraw(self, ids: Sequence[str]) -> int:
        """Take tetrads out of search, and return how many were in it."""
        with self._writing:
            withdrawn = self.source.withdraw(ids)
            self._replica.catch_up()
        return withdrawn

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
        with ExitStack() as held:
            with self._writing:  # between writes, the engine and the database agree
                snapshot = held.enter_context(self._replica.engine.snapshot())
                source = held.enter_context(self.source.frozen())
            yield from Search(request, meaning, snapshot, source).export()

    def matching(self, wanted: Filter, undated: bool = False) -> Iterator[Tetrad]:
        """The notices that meet a filter, without their text, newest first.

        With `undated`, one with an impact of no known time passes `in_force` too.
        """
        matches = self._matches(wanted, undated)
        numbers = matches.columns.numbers(matches.highest("published", matches.total))
        for first in range(0, len(numbers), _OUTLINES_A_READ):
            some = numbers[first : first + _OUTLINES_A_READ]
            outlines = dict(self.source.outlines(some))
            yield from (outlines[number] for number in some if number in outlines)

    def total(self, wanted: Filter) -> int:
        """How many notices meet a filter."""
        return self._matches(wanted).total

    def road_names(self, city: str) -> dict[str, int]:
        """Every affected road, station and line in a city or anywhere, and how many notices."""
        counts = keyed(Key.ROAD, Tries(self._matches(Filter(city=city))))
        return {count.key: count.notices for count in counts}

    def _matches(self, wanted: Filter, undated: bool = False) -> Matches:
        with self._replica.engine.snapshot() as snapshot:
            return Matches(snapshot, EVERYTHING, Limits(wanted, snapshot.columns, undated))

    def count(self) -> int:
        """How many tetrads are searchable."""
        with self._replica.engine.snapshot() as snapshot:
            return snapshot.count(EVERYTHING)


@contextmanager
def open_index(storage: Storage, engine: str, segment: Segmenter) -> Iterator[Index]:
    """Open the index. Only searches call `segment`."""
    with open_source(storage) as source:
        replica = Replica(engine, storage.directory / "index" / engine, source)
        with closing(replica.engine):
            yield Index(source, replica, segment)
