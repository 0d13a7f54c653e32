"""Xunlu's side: a stack of its own, called over gRPC."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import click
import psutil

from benchmarks.versus import loads, meter, searches
from benchmarks.versus.corpus import Corpus
from benchmarks.versus.documents import FACETS, HITS
from benchmarks.versus.queries import Queries, Query
from benchmarks.versus.searches import Answer, Run
from xunlu.client import Client
from xunlu.settings import Service, load_settings
from xunlu.stack import connected
from xunlu.v1 import index_pb2 as pb
from xunlu.v1.nlp_pb2 import SegmentRequest
from xunlu.v1.tetrad_pb2 import Box

SEARCHING: Sequence[Service] = ("index", "nlp")
"""geo_svc is asked only about pinyin and for the cards of places, which no peer offers."""


class Xunlu:
    name = "Xunlu"

    def __init__(self, client: Client, directory: Path) -> None:
        self._client, self._directory = client, directory

    def processes(self) -> Iterable[psutil.Process]:
        return meter.stack(str(self._directory))

    def cut(self, text: str) -> list[str]:
        (words,) = self._client.nlp.Segment(SegmentRequest(texts=[text])).segmentations
        return [word.term for word in words.words]

    def size(self) -> int:
        return self._client.index.GetIndexStats(pb.GetIndexStatsRequest()).tetrads

    def put(self, request: pb.PutTetradsRequest) -> None:
        if refusals := self._client.index.PutTetrads(request).refusals:
            raise click.ClickException(f"The index refused entries: {refusals}")

    def finish(self) -> None:
        """A search waits for all that was put."""
        self._client.index.Search(pb.SearchRequest(page_size=1))

    def prepare(self, query: Query) -> Callable[[], Answer]:
        return partial(self._search, request(query))

    def _search(self, request: pb.SearchRequest) -> Answer:
        reply = self._client.index.Search(request)
        snippets = sum(any(each.highlighted for each in hit.snippet) for hit in reply.hits)
        return Answer(reply.total, snippets, sum(len(each.counts) for each in reply.breakdowns))


def request(query: Query) -> pb.SearchRequest:
    wanted = pb.Filter(box=query.box and Box(**query.box._asdict()))
    if query.day:
        wanted.in_force.start.seconds, wanted.in_force.end.seconds = query.day
    facets = [pb.Facet.Value(f"FACET_{facet.upper()}") for facet in FACETS]
    return pb.SearchRequest(query=query.text, filter=wanted, page_size=HITS, facets=facets)


@contextmanager
def started(directory: Path, services: Sequence[Service]) -> Iterator[Xunlu]:
    with connected(load_settings(data_dir=str(directory)), services) as client:
        yield Xunlu(client, directory)


@contextmanager
def empty(corpus: Corpus, services: Sequence[Service]) -> Iterator[Xunlu]:
    with (
        tempfile.TemporaryDirectory(dir=corpus.folder) as directory,
        started(Path(directory), services) as ours,
    ):
        yield ours


def search(corpus: Corpus, size: int, queries: Queries) -> Run:
    build(corpus, size)
    with started(corpus.folder / f"xunlu-{size}", SEARCHING) as ours:
        return searches.run(ours, queries)


def build(corpus: Corpus, size: int) -> None:
    """Fill the index that is searched, going on from wherever an earlier run stopped."""
    with started(corpus.folder / f"xunlu-{size}", ["index"]) as ours:
        if (held := ours.size()) < size:
            loads.run(ours, map(_bulk_request, corpus.feed(ours.name, size, held)))


def bulk(corpus: Corpus, size: int) -> meter.Cost:
    requests = list(map(_bulk_request, corpus.batches(size)))
    with empty(corpus, ["index"]) as ours:
        return loads.run(ours, requests)


def _bulk_request(batch: Sequence[pb.Entry]) -> pb.PutTetradsRequest:
    return pb.PutTetradsRequest(entries=batch, lazy=True)
