"""Whoosh's side: one segment, searched in-process by a process that does nothing else.

Its own ranges and facets read the whole index, or a file at each match. So the values to filter
and count are held in memory, and are looked at in the one pass that also ranks.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

import psutil
from whoosh import collectors, highlight, index
from whoosh.analysis import SpaceSeparatedTokenizer
from whoosh.fields import STORED, TEXT, Schema
from whoosh.query import And, Or, Term

from benchmarks.versus import searches
from benchmarks.versus.corpus import Corpus
from benchmarks.versus.documents import FACETS, HITS, document
from benchmarks.versus.queries import Queries, Query
from benchmarks.versus.searches import Answer, Run
from index_svc import fields
from index_svc.facets import MAX_KEYS
from index_svc.snippets import PASSAGE

WARMING_QUERIES = 40
"""It has no compiler to warm."""
_WRITER_MEGABYTES = 1_024


class _Values(NamedTuple):
    category: str
    district: list[str]
    source: str
    points: list[tuple[float, float]]
    periods: list[dict[str, int]]

    def meet(self, query: Query) -> bool:
        box, day = query.box, query.day
        if day and not any(each["gte"] < day[1] and day[0] < each["lt"] for each in self.periods):
            return False
        return not box or any(
            box.west <= lon <= box.east and box.south <= lat <= box.north
            for lon, lat in self.points
        )


class _Filtering(collectors.TopCollector):  # type: ignore[misc]
    """Scores only the matches that meet the filter, and skips none, as all are to be counted."""

    def __init__(self, values: list[_Values], query: Query) -> None:
        super().__init__(HITS, usequality=False, replace=0)
        self._values, self._query = values, query
        self.met: list[_Values] = []

    def collect(self, sub_docnum: int) -> None:
        if (values := self._values[self.offset + sub_docnum]).meet(self._query):
            self.met.append(values)
            super().collect(sub_docnum)


class Whoosh:
    name = "Whoosh"

    def __init__(self, searcher: Any) -> None:
        self._searcher = searcher
        stored = searcher.all_stored_fields()
        self._values = [_Values(*(each[name] for name in _Values._fields)) for each in stored]

    def processes(self) -> Iterable[psutil.Process]:
        return [psutil.Process()]

    def prepare(self, query: Query) -> Callable[[], Answer]:
        return partial(self._search, And(list(map(_in_any_field, query.tokens))), query)

    def _search(self, words: And, query: Query) -> Answer:
        collector = _Filtering(self._values, query)
        self._searcher.search_with_collector(words, collector)
        results, met = collector.results(), collector.met
        results.fragmenter = highlight.ContextFragmenter(PASSAGE, surround=PASSAGE // 4)
        snippets = sum(bool(hit.highlights("text", top=1)) for hit in results)
        facets = (
            Counter(each.category for each in met),
            Counter(chain.from_iterable(each.district for each in met)),
            Counter(each.source for each in met),
        )
        return Answer(len(met), snippets, sum(len(each.most_common(MAX_KEYS)) for each in facets))


def _in_any_field(token: str) -> Or:
    return Or([Term(field, token, boost) for field, boost in fields.WORDS.items()])


def search(corpus: Corpus, size: int, queries: Queries) -> Run:
    build(corpus, size)
    queries = queries._replace(warming=queries.warming[:WARMING_QUERIES])
    with ProcessPoolExecutor(1, get_context("spawn")) as apart:
        return apart.submit(_run, corpus.folder / f"whoosh-{size}", queries).result()


def _run(folder: Path, queries: Queries) -> Run:
    with index.open_dir(str(folder)).searcher() as searcher:
        return searches.run(Whoosh(searcher), queries)


def build(corpus: Corpus, size: int) -> None:
    """Build the index that is searched, unless an earlier run has."""
    built = corpus.folder / f"whoosh-{size}" / "built"
    if not built.exists():
        built.parent.mkdir(exist_ok=True)
        words = TEXT(SpaceSeparatedTokenizer(), phrase=False, stored=True)
        values = dict.fromkeys(["url", "published", "points", "periods", *FACETS], STORED)
        schema = Schema(**dict.fromkeys(fields.WORDS, words), **values)
        with index.create_in(str(built.parent), schema).writer(limitmb=_WRITER_MEGABYTES) as writer:
            for entry in chain.from_iterable(corpus.feed(Whoosh.name, size)):
                writer.add_document(**document(entry))
        built.touch()
