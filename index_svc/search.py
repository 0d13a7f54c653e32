"""One search, from request to response: match, filter, fold, order, then dress the hits."""

from collections.abc import Iterator
from datetime import datetime
from functools import cached_property, partial

import numpy as np
from google.protobuf.timestamp_pb2 import Timestamp

from index_svc import classic, ranking
from index_svc.columns.layout import NONE
from index_svc.columns.table import Array, Rows, within
from index_svc.engines import Snapshot
from index_svc.facets import breakdown
from index_svc.filters import Limits
from index_svc.matches import Matches, Tries
from index_svc.paging import page_of, page_token
from index_svc.query import Meaning
from index_svc.snippets import Highlighter
from index_svc.source.database import PAGE_BYTES, Source
from xunlu.errors import InvalidInputError
from xunlu.states import notice_state
from xunlu.times import CHINA
from xunlu.v1 import index_pb2 as pb

_SORT_COLUMNS = {pb.ORDER_RELEVANCE: "relevance", pb.ORDER_DATE: "published"}
_HITS_A_BATCH = 100


class Search:
    def __init__(
        self, request: pb.SearchRequest, meaning: Meaning, snapshot: Snapshot, source: Source
    ) -> None:
        if request.ranking not in pb.Ranking.values() or request.order not in pb.Order.values():
            raise InvalidInputError("The ranking or the order is not one that this index knows.")
        self._request = request
        self._meaning = meaning
        self._snapshot = snapshot
        self._source = source
        self._now = datetime.now(CHINA)
        self._order = request.order or (pb.ORDER_SCORE if meaning.scoring else pb.ORDER_DATE)
        self._is_classic = request.ranking == pb.RANKING_CLASSIC

        limits = Limits(request.filter, snapshot.columns)
        self._is_loose = not self._is_classic and meaning.is_too_strict(snapshot)
        find = partial(Matches, snapshot, limits=limits, scoring=meaning.scoring)
        if self._is_classic or self._is_loose:
            self._tries = Tries(find(meaning.relaxed))
        else:
            relax = (lambda: find(meaning.relaxed)) if meaning.terms else None
            self._tries = Tries(find(meaning.strict), relax)
        self.matches = self._tries.matches

    def run(self) -> pb.SearchResponse:
        """The page that the request asks for."""
        request, wanted, total = self._request, page_of(self._request), self.matches.total
        rescored = self._is_classic and self._order == pb.ORDER_SCORE
        reachable = min(total, classic.RESCORED) if rescored else total
        slots, scores = self._ranked(min(wanted.stop, reachable))
        counted = {facet: breakdown(facet, self._tries) for facet in set(request.facets)}
        return pb.SearchResponse(
            total=total,
            hits=self._hits(slots[wanted], scores),
            next_page_token=page_token(request, wanted.stop) if wanted.stop < reachable else "",
            relaxed=total > (0 if self._is_loose else self._tries.first.total),
            breakdowns=[counted[facet] for facet in request.facets],
        )

    def export(self) -> Iterator[pb.ExportHitsResponse]:
        """All the hits, in messages that any client accepts. There is always at least one."""
        slots, scores = self._ranked(self.matches.total)
        response, size = pb.ExportHitsResponse(total=len(slots)), 0
        for some in np.split(slots, range(_HITS_A_BATCH, len(slots), _HITS_A_BATCH)):
            for hit in self._hits(some, scores):
                if response.hits and size + hit.ByteSize() > PAGE_BYTES:
                    yield response
                    response, size = pb.ExportHitsResponse(total=len(slots)), 0
                response.hits.append(hit)
                size += hit.ByteSize()
        yield response

    def _ranked(self, limit: int) -> tuple[Rows, dict[int, float]]:
        """The slots of the first hits and, if BM25 gave the order, the score of each."""
        matches = self.matches
        if self._order != pb.ORDER_SCORE:
            return matches.highest(_SORT_COLUMNS[self._order], limit), {}
        if not self._is_classic:
            slots, scores = ranking.best(matches, self._meaning, limit, self._with_all_words())
            return slots, _by_slot(slots, scores)
        slots, _ = matches.best(max(limit, classic.RESCORED))
        best, rest = slots[: classic.RESCORED], slots[classic.RESCORED :]
        numbers = matches.columns.numbers(best)
        totals = {n: self._classic.score(terms) for n, terms in self._source.terms(numbers)}
        order = np.argsort([-totals.get(number, 0) for number in numbers], kind="stable")
        return np.append(best[order], rest)[:limit], {}

    def _with_all_words(self) -> Rows:
        """The few hits that have all of a sentence's words."""
        if not self._is_loose:
            return np.empty(0, np.intp)
        slots = self._snapshot.matching(self._meaning.strict)
        return slots[within(slots, self.matches.slots)]

    @cached_property
    def _classic(self) -> classic.Classic:
        return classic.Classic(self._meaning.terms, self._snapshot)

    @cached_property
    def _highlighter(self) -> Highlighter:
        return Highlighter(self._meaning.highlights)

    def _hits(self, slots: Rows, scores: dict[int, float]) -> Iterator[pb.Hit]:
        if not len(slots):
            return
        columns, source = self.matches.columns, self._source
        numbers = columns.numbers(slots)
        terms = dict(source.terms(numbers)) if self._is_classic else {}
        if not (scores or self._is_classic) and self._meaning.scoring:
            scores = _by_slot(*ranking.scored(self.matches, self._meaning, slots))
        stored = source.stored(numbers)
        reposts = source.reposts(columns.numbers(slots[columns.ranks[slots] != NONE]))
        for slot, number in zip(slots.tolist(), numbers, strict=True):
            if number not in stored:
                continue  # withdrawn since the snapshot was taken
            tetrad, learned, revised = stored[number]
            topic = tetrad.topic
            title = self._highlighter.title(topic.title)
            snippet = self._highlighter.snippet(topic.text)
            if not self._request.with_text:
                topic.ClearField("text")
            score = self._classic.score(terms[number]) if number in terms else scores.get(slot, 0)
            yield pb.Hit(
                score=score,
                tetrad=tetrad,
                title=title,
                snippet=snippet,
                explanation=self._classic.explain(terms[number]) if number in terms else None,
                reposts=reposts.get(number),
                state=notice_state(tetrad, self._now),
                learned=Timestamp(seconds=int(learned)),
                revised=Timestamp(seconds=int(revised)) if revised else None,
            )


def _by_slot(slots: Rows, scores: Array) -> dict[int, float]:
    return dict(zip(slots.tolist(), scores.tolist(), strict=True))
