"""Counting, matching and scoring, in requests that stay within OpenSearch's default limits."""

import zlib
from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any

import numpy as np
from more_itertools import chunked
from whoosh.query import And, Not, Or, Query

from index_svc.columns.table import Array
from index_svc.engines import EVERYTHING, Among
from index_svc.engines.bitmap import unpack
from index_svc.engines.opensearch.layout import Json, clauses, question
from index_svc.engines.opensearch.nodes import Nodes

_HITS_A_PAGE = 10_000
"""The default of index.max_result_window."""
_BLOCKS_A_PAGE = 30_000
"""Under search.max_buckets."""
_CLAUSES = 1_000
"""Under indices.query.bool.max_clause_count."""


class Snapshot:
    """Reads an index as it is at each request or, given its id, at a point in time."""

    def __init__(self, nodes: Nodes, index: str, point: str = "") -> None:
        self._nodes = nodes
        self._path = "/_search" if point else f"/{index}/_search"
        self._point = {"pit": {"id": point}} if point else {}

    def count(self, query: Query) -> int:
        if clauses(query) > _CLAUSES:
            return len(self.numbers(query))
        body = {"query": question(query), "size": 0, "track_total_hits": True}
        return int(self._search(body, "hits.total")["hits"]["total"]["value"])

    def numbers(self, query: Query) -> Array:
        if clauses(query) > _CLAUSES and not isinstance(query, Among):
            return self._numbers_in_parts(query)
        blocks = {"size": _BLOCKS_A_PAGE, "sources": [{"block": {"terms": {"field": "block"}}}]}
        bitmap = {"blocks": {"composite": blocks, "aggs": {"bits": {"sum": {"field": "bit"}}}}}
        body = {"query": question(query), "size": 0, "aggs": bitmap}
        buckets: list[Json] = []
        while True:
            page = self._search(body, "aggregations")["aggregations"]["blocks"]["buckets"]
            buckets += page
            if len(page) < _BLOCKS_A_PAGE:
                break
            blocks["after"] = page[-1]["key"]
        return unpack([b["key"]["block"] for b in buckets], [b["bits"]["value"] for b in buckets])

    def best(self, query: Query, scoring: Sequence[Query], limit: int) -> dict[int, float]:
        if clauses(query) + len(scoring) <= _CLAUSES:
            return self._best(query, scoring, limit)
        if clauses(query) > _CLAUSES // 2:
            query = Among(self.numbers(query).tolist())
        return self._best_in_parts(query, list(chunked(scoring, _CLAUSES // 2)) or [[]], limit)

    def _best_in_parts(
        self, query: Query, parts: list[list[Query]], limit: int
    ) -> dict[int, float]:
        """Sum the parts for the leaders of each, going deeper until no other can outdo them."""
        depth = 4 * max(limit, 1)
        while True:
            leaders = [self._best(query, part, depth) for part in parts]
            candidates = set().union(*leaders)
            scores = dict.fromkeys(candidates, 0.0)
            for part, found in zip(parts, leaders, strict=True):
                rest = candidates - found.keys()
                for number, score in (found | self._best(Among(rest), part, len(rest))).items():
                    scores[number] += score
            best = _first(scores, limit)
            ceiling = sum(min(found.values()) for found in leaders if len(found) == depth)
            if min(best.values(), default=0) >= ceiling:
                return best
            depth *= 4

    def _numbers_in_parts(self, query: Query) -> Array:
        if isinstance(query, Not):
            return np.setdiff1d(self.numbers(EVERYTHING), self.numbers(query.query))
        children, kind = query.subqueries, type(query)
        halves = [kind(half) for half in chunked(children, (len(children) + 1) // 2)]
        found = map(self.numbers, halves if children[1:] else children)
        return reduce(np.union1d if kind is Or else np.intersect1d, found)

    def _best(self, query: Query, scoring: Sequence[Query], limit: int) -> dict[int, float]:
        """Later pages name what is wanted, as a cursor on scores would slip with each write."""
        scores: dict[int, float] = {}
        if isinstance(query, Among) and limit > _HITS_A_PAGE:
            for numbers in chunked(query.numbers, _HITS_A_PAGE):
                scores |= self._page(Among(numbers), scoring, len(numbers))
            return _first(scores, limit)
        while size := min(limit - len(scores), _HITS_A_PAGE):
            page = self._page(And([query, Not(Among(scores))]) if scores else query, scoring, size)
            scores |= page
            if len(page) < size:
                break
        return scores

    def _page(self, query: Query, scoring: Sequence[Query], size: int) -> dict[int, float]:
        body = {
            "query": question(query, scoring),
            "size": size,
            "sort": ["_score", "number"],
            "stored_fields": "_none_",
        }
        # Words are weighed by their rarity in all shards. Copies of a shard differ a little in
        # that, so every page of a search goes to the same copies.
        copies = str(zlib.crc32(repr(scoring).encode()))
        found = self._search(body, "hits.hits.sort", copies, search_type="dfs_query_then_fetch")
        hits = found.get("hits", {}).get("hits", [])
        return {number: score for score, number in (hit["sort"] for hit in hits)}

    def _search(self, body: Json, wanted: str, copies: str = "_local", **params: Any) -> Any:
        if not self._point:
            params["preference"] = copies
        return self._nodes.ask(
            "POST",
            self._path,
            {"track_total_hits": False, **body, **self._point},
            allow_partial_search_results="false",
            filter_path=f"timed_out,_shards,error,{wanted}",
            **params,
        )


def _first(scores: Mapping[int, float], limit: int) -> dict[int, float]:
    return dict(sorted(scores.items(), key=lambda item: (-item[1], item[0]))[:limit])
