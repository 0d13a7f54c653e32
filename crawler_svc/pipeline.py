"""The one path of pages, files and pushed documents: read, place, keep, index.

No lock makes the archive and the index agree. A writer records its batch as pending, writes to
the index, and then looks at the archive: where another writer has come between, it gives the index
what is kept now. So the last to write an id leaves the right version, and what a dead writer left
pending can be finished by any other.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from more_itertools import chunked

from crawler_svc.archive import Archive, Stamp, Write
from crawler_svc.inputs import Input, batches
from crawler_svc.patience import Patience
from xunlu import tracing
from xunlu.client import Client
from xunlu.errors import NotFoundError, UnavailableError
from xunlu.limits import MAX_BATCH_ITEMS, MIB
from xunlu.serving import metrics
from xunlu.v1.document_pb2 import Document, Refusal
from xunlu.v1.geo_pb2 import LocateRequest
from xunlu.v1.index_pb2 import Entry, GetTetradRequest, PutTetradsRequest, WithdrawTetradsRequest
from xunlu.v1.nlp_pb2 import Analysis, AnalyzeRequest, ScoreTitlesRequest
from xunlu.v1.tetrad_pb2 import Tetrad

BATCHES_AHEAD = 2
"""Batches being read while an earlier one is indexed."""
RESTART_SECONDS = 15.0
"""How long an import waits for a service to come back."""
ANALYSIS_SECONDS = 30.0
"""For a batch, and as much again for each of its megabytes."""
TRIES_ALONE = 2
"""The first failure of a document by itself may be chance."""
MAX_ROUNDS = 5
"""Of catching up with other writers of the same ids. After that, a write is left pending."""

OFF_TOPIC = Refusal(reason="off_topic", message="It is not about traffic.")
LIST_PAGE = Refusal(reason="list_page", message="It is a list of links, not an article.")
UNREADABLE = Refusal(reason="unreadable", message="Reading it stops or hangs the nlp service.")

_PROBE = AnalyzeRequest(documents=[Document(text="道路封闭施工")])


@dataclass
class Result:
    """What became of an input."""

    origin: str
    id: str
    analysis: Analysis
    refusal: Refusal | None
    """Why it is not searchable; None if it is."""
    item: Input

    @property
    def left_out(self) -> bool:
        """Whether it was read well, and is not what the index is for."""
        return self.refusal in (OFF_TOPIC, LIST_PAGE)

    @property
    def failed(self) -> bool:
        return self.refusal is not None and not self.left_out


class Pipeline:
    """Drives nlp_svc, geo_svc and index_svc. Results always come in the order of the inputs."""

    def __init__(self, client: Client, archive: Archive) -> None:
        self._client = client
        self.archive = archive

    def index(
        self, inputs: Iterable[Input], patience: Patience | None = None
    ) -> Iterator[list[Result]]:
        """Keep and index inputs, and yield each batch once it is searchable."""
        return map(
            partial(self.publish, patience=patience), overlapping(self.read, batches(inputs))
        )

    def analyze(self, inputs: Iterable[Input]) -> Iterator[list[Result]]:
        """Read and place inputs in full detail, and store nothing."""
        return overlapping(partial(self.read, details=True), batches(inputs))

    def is_searchable(self, id_: str) -> bool:
        with suppress(NotFoundError):
            return self._client.index.GetTetrad(GetTetradRequest(id=id_)).HasField("tetrad")
        return False

    def score_titles(self, titles: list[str]) -> list[float]:
        return [
            relevance
            for chunk in chunked(titles, MAX_BATCH_ITEMS)
            for relevance in self._client.nlp.ScoreTitles(
                ScoreTitlesRequest(titles=chunk), timeout=ANALYSIS_SECONDS
            ).relevances
        ]

    def read(
        self,
        batch: list[Input],
        *,
        details: bool = False,
        links: bool = False,
        patience: Patience | None = None,
    ) -> list[Result]:
        """Have a batch analysed, and have what is wanted of it placed."""
        patience = patience or Patience(RESTART_SECONDS)
        wanted = partial(
            AnalyzeRequest,
            keep_all=details or any(item.keep_all for item in batch),
            with_details=details,
            with_links=links,
            with_terms=not details,
        )
        analyses = iter(self._analyze([i for i in batch if not i.refusal], wanted, patience))
        results = [
            _judge(item, Analysis(refusal=item.refusal) if item.refusal else next(analyses))
            for item in batch
        ]
        placed = [r.analysis.tetrad for r in results if not r.refusal or (details and r.left_out)]
        patience.persist(partial(self.locate, placed))
        return results

    def publish(
        self, results: list[Result], patience: Patience | None = None, *, lazy: bool = False
    ) -> list[Result]:
        """Keep what was read, index what is wanted, and withdraw what is now left out.

        `lazy` tells the index that more will follow soon.
        """
        persist = (patience or Patience(0)).persist
        if read := [result for result in results if not result.failed]:
            write = Write({result.id: Stamp.of(result.item) for result in read})
            persist(partial(self.archive.begin, write, [result.item for result in read]))
            persist(partial(self._write, read, lazy=lazy))
            persist(partial(self.conclude, write, patience))
        return _counted(results)

    def withdraw(self, ids: Iterable[str], patience: Patience | None = None) -> int:
        """Take documents out of search, also after a reindex. Return how many were in it."""
        persist, withdrawn = (patience or Patience(0)).persist, 0
        for chunk in chunked(ids, MAX_BATCH_ITEMS):
            write = Write(dict.fromkeys(chunk, Stamp()))
            persist(partial(self.archive.begin, write, forget=chunk))
            withdrawn += persist(partial(self._withdraw, chunk))
            persist(partial(self.conclude, write, patience))
        return withdrawn

    def republish(self, results: list[Result]) -> list[Result]:
        """Index what came from the archive, unless it was replaced or withdrawn meanwhile."""
        read = [result for result in results if not result.failed]
        kept = self.archive.stamps([result.id for result in read])
        latest = [result for result in read if kept[result.id] == Stamp.of(result.item)]
        self.archive.begin(write := Write({result.id: kept[result.id] for result in latest}))
        self._write(latest)
        self.conclude(write)
        return _counted(results)

    def conclude(self, write: Write, patience: Patience | None = None) -> None:
        """End a write, once the index has what the archive now keeps under its ids."""
        for _ in range(MAX_ROUNDS):
            if not (stale := self.archive.conclude(write)):
                return
            write.stamps |= dict.fromkeys(stale)  # in case a fault cuts this round short
            given: dict[str, Stamp] = {}
            for batch in batches(filter(None, map(self.archive.get, stale))):
                results = self.read(batch, patience=patience)
                self._write([result for result in results if not result.failed])
                given |= {item.document.id: Stamp.of(item) for item in batch}
            self._withdraw([id_ for id_ in stale if id_ not in given])
            write.stamps |= dict.fromkeys(stale, Stamp()) | given

    def _withdraw(self, ids: list[str], *, lazy: bool = False) -> int:
        request = WithdrawTetradsRequest(ids=ids, lazy=lazy)
        return self._client.index.WithdrawTetrads(request).withdrawn if ids else 0

    def _write(self, results: list[Result], *, lazy: bool = False) -> None:
        latest = {result.id: result for result in results}.values()
        wanted = [result.analysis for result in latest if not result.refusal]
        entries = [Entry(tetrad=each.tetrad, terms=each.terms) for each in wanted]
        refusals = self.put(entries, lazy=lazy)
        self._withdraw([result.id for result in latest if result.left_out], lazy=lazy)
        for result in results:
            result.refusal = result.refusal or refusals.get(result.id)

    def _analyze(
        self, items: list[Input], wanted: Callable[..., AnalyzeRequest], patience: Patience
    ) -> list[Analysis]:
        """If the service fails, wait for it and send the documents singly: one may be the cause."""
        analyze = self._client.nlp.Analyze

        def attempt(items: list[Input]) -> list[Analysis] | None:
            request = wanted(documents=[item.document for item in items])
            seconds = ANALYSIS_SECONDS * (1 + sum(item.size for item in items) / MIB)
            try:
                return list(analyze(request, timeout=seconds).analyses)
            except UnavailableError:
                # A service that hangs on every document may still pass its health check.
                patience.persist(partial(analyze, _PROBE, timeout=ANALYSIS_SECONDS))
                return None

        def alone(item: Input) -> Analysis:
            for _ in range(TRIES_ALONE):
                if analyses := attempt([item]):
                    return analyses[0]
            return Analysis(refusal=UNREADABLE)

        return (attempt(items) or list(map(alone, items))) if items else []

    def locate(self, tetrads: list[Tetrad]) -> set[str]:
        """Set each tetrad's location, and return the ids of those that it changes."""
        moved = set()
        if tetrads:
            locations = self._client.geo.Locate(LocateRequest(tetrads=tetrads)).locations
            for tetrad, location in zip(tetrads, locations, strict=True):
                if tetrad.location != location:
                    tetrad.location.CopyFrom(location)
                    moved.add(tetrad.id)
        return moved

    def put(self, entries: list[Entry], *, lazy: bool = False) -> dict[str, Refusal]:
        if not entries:
            return {}
        request = PutTetradsRequest(entries=entries, lazy=lazy)
        refusals = self._client.index.PutTetrads(request).refusals
        return {entries[index].tetrad.id: refusal for index, refusal in refusals.items()}


def _judge(item: Input, analysis: Analysis) -> Result:
    result = Result(item.origin, item.document.id, analysis, None, item)
    if analysis.HasField("refusal"):
        result.refusal = analysis.refusal
        return result
    analysis.tetrad.id = result.id
    if analysis.list_page:
        result.refusal = LIST_PAGE
    elif not (analysis.on_topic or item.keep_all):
        result.refusal = OFF_TOPIC
    return result


def _counted(results: list[Result]) -> list[Result]:
    for result in results:
        metrics.DOCUMENTS.add(result.refusal.reason if result.refusal else "indexed")
    return results


def overlapping(
    read: Callable[[list[Input]], list[Result]], work: Iterable[list[Input]]
) -> Iterator[list[Result]]:
    """Like `map`, but the next batches are read while the caller works on this one."""
    pending: deque[Future[list[Result]]] = deque()
    with tracing.Threads(BATCHES_AHEAD) as threads:
        for batch in work:
            pending.append(threads.submit(read, batch))
            if len(pending) > BATCHES_AHEAD:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
