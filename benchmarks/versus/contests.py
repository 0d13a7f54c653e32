"""The rows that are measured on the corpus. One side runs at a time."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

import click

from benchmarks.versus import opensearch, ours, searches, whoosh
from benchmarks.versus.corpus import Corpus, Kept
from benchmarks.versus.meter import Row
from benchmarks.versus.queries import Queries, Query, draw

_SEARCHERS = {"opensearch": (opensearch.search, 2), "whoosh": (whoosh.search, 20)}
"""How each peer is measured, and the ratio that is wanted."""
_BULK_TARGET = 2


@dataclass(frozen=True)
class Contests:
    corpus: Corpus
    recall_peers: bool = False
    """Whether a peer's figures from an earlier run will do."""

    def queries(self, measured: int, warming: int) -> Queries:
        count = measured + warming
        drawn = self.corpus.kept(f"queries-{count}", partial(self._draw, count))
        if len(drawn) < count:
            raise click.ClickException(f"The articles give {len(drawn):,} queries, not {count:,}.")
        return Queries(drawn[:measured], drawn[measured:])

    def search(self, peer: str, size: int, queries: Queries) -> Row:
        search, target = _SEARCHERS[peer]
        name = f"{peer}-{size}-{len(queries.measured)}-{len(queries.warming)}"
        theirs = self._peer(name, partial(search, self.corpus, size, queries))
        mine = ours.search(self.corpus, size, queries)
        return self._noted(searches.row(size, mine, theirs, target))

    def bulk(self, size: int) -> Row:
        theirs = self._peer(f"bulk-{size}", partial(opensearch.bulk, self.corpus, size))
        mine = ours.bulk(self.corpus, size)
        if not mine.items == theirs.items == size:
            raise click.ClickException(f"Of {size:,} documents, some were lost: {mine}, {theirs}.")
        return self._noted(Row("Bulk indexing", "document", mine, theirs, _BULK_TARGET))

    def _draw(self, count: int) -> list[Query]:
        with ours.empty(self.corpus, ["nlp"]) as cutter:
            return list(islice(draw(self.corpus.first_round(), cutter.cut), count))

    def _peer(self, name: str, measure: Callable[[], Kept]) -> Kept:
        return self.corpus.kept(f"figures-{name}", measure, afresh=not self.recall_peers)

    def _noted(self, row: Row) -> Row:
        recalled = ["The peer's figures may be from an earlier run."] * self.recall_peers
        return replace(row, notes=[*row.notes, *recalled])
