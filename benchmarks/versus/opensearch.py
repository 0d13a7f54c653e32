"""OpenSearch's side: one node with its shipped heap and collector, asked directly over HTTP."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

import msgspec
import psutil

from benchmarks.cluster import opensearch as cluster
from benchmarks.cluster.stack import reserved_port
from benchmarks.versus import loads, meter, searches
from benchmarks.versus.corpus import BATCH, Corpus
from benchmarks.versus.documents import FACETS, HITS, Document, document
from benchmarks.versus.queries import Queries, Query
from benchmarks.versus.searches import Answer, Run
from index_svc import fields
from index_svc.facets import MAX_KEYS
from index_svc.snippets import PASSAGE
from xunlu.v1.index_pb2 import Entry

SHIPPED_JAVA_OPTIONS = (
    "-Xms1g -Xmx1g -XX:+UseG1GC -XX:G1ReservePercent=25 -XX:InitiatingHeapOccupancyPercent=30"
)
WARMING_ROUNDS = 10
"""Of the warming queries. The JVM's compiler is still busy after 10,000 searches."""
WARMING_DOCUMENTS = 20_000

_TOKENS = {"type": "text", "analyzer": "whitespace"}
_VALUES = {
    "url": {"type": "keyword", "index": False, "doc_values": False},
    "published": {"type": "long", "index": False},
    **{facet: {"type": "keyword", "eager_global_ordinals": True} for facet in FACETS},
    "points": {"type": "geo_point"},
    "periods": {"type": "long_range"},
}
_WORDS = dict.fromkeys(fields.WORDS, _TOKENS | {"index_options": "freqs"})
_RUNS = {"characters": 1, "pairs": 2}
_ANALYSIS = {
    "tokenizer": {
        name: {"type": "ngram", "min_gram": n, "max_gram": n} for name, n in _RUNS.items()
    },
    "analyzer": {name: {"tokenizer": name} for name in _RUNS},
}
_STRING = {
    "type": "text",
    "analyzer": "characters",
    "index_options": "freqs",
    "fields": {"pairs": {"type": "text", "analyzer": "pairs", "index_options": "positions"}},
}
SAME_FIELDS = _VALUES | _WORDS | dict.fromkeys(fields.CHARACTERS.values(), _STRING)
"""What Xunlu indexes, in as much detail. As there, a string is sent and stored only once."""
SEARCHED_FIELDS = _VALUES | _WORDS | {"text": _TOKENS | {"index_options": "offsets"}}
"""No more than the searches use. With offsets, a snippet needs no second analysis."""

Mapping = dict[str, Any]


class OpenSearch:
    name = "OpenSearch"

    def __init__(self, connection: HTTPConnection, pid: int, index: str) -> None:
        self._connection, self._pid, self._index = connection, pid, index

    def processes(self) -> Iterable[psutil.Process]:
        return meter.family(self._pid)

    def size(self) -> int:
        return int(self.ask("GET", "/_count?ignore_unavailable=true")["count"])

    def create(self, mapping: Mapping) -> None:
        """An empty index, which is not refreshed until `finish`."""
        settings = {"number_of_shards": 1, "number_of_replicas": 0, "refresh_interval": -1}
        body = {
            "settings": {"index": settings, "analysis": _ANALYSIS},
            "mappings": {"dynamic": "strict", "properties": mapping},
        }
        self.ask("DELETE", "?ignore_unavailable=true")
        self.ask("PUT", "", msgspec.json.encode(body))

    def put(self, lines: Sequence[object]) -> None:
        body = msgspec.json.Encoder().encode_lines(lines)
        if failed := self.ask("POST", "/_bulk?filter_path=items.*.error", body):
            raise RuntimeError(f"OpenSearch refused documents: {failed['items'][0]}")

    def finish(self) -> None:
        self.ask("POST", "/_refresh")
        self.ask("POST", "/_flush")

    def prepare(self, query: Query) -> Callable[[], Answer]:
        return partial(self._search, request(query))

    def _search(self, body: object) -> Answer:
        reply = self.ask("POST", "/_search?request_cache=false", msgspec.json.encode(body))
        snippets = sum("highlight" in hit for hit in reply["hits"]["hits"])
        keys = sum(len(facet["buckets"]) for facet in reply["aggregations"].values())
        return Answer(reply["hits"]["total"]["value"], snippets, keys)

    def ask(self, method: str, path: str, body: bytes | None = None) -> Any:
        headers = {"Content-Type": "application/json"}
        self._connection.request(method, f"/{self._index}{path}", body, headers)
        response = self._connection.getresponse()
        reply = msgspec.json.decode(response.read())
        if "error" in reply:
            raise RuntimeError(f"OpenSearch refused {method} {path}: {reply['error']}")
        return reply


def request(query: Query) -> dict[str, Any]:
    limits: list[object] = []
    if box := query.box:
        sides = {"left": box.west, "bottom": box.south, "right": box.east, "top": box.north}
        limits.append({"geo_bounding_box": {"points": sides}})
    if query.day:
        limits.append({"range": {"periods": {"gte": query.day[0], "lt": query.day[1]}}})
    return {
        "query": {"bool": {"must": list(map(_in_any_field, query.tokens)), "filter": limits}},
        "size": HITS,
        "track_total_hits": True,
        "_source": {"excludes": ["text"]},
        "highlight": {"fields": {"text": {"fragment_size": PASSAGE, "number_of_fragments": 1}}},
        "aggs": {facet: {"terms": {"field": facet, "size": MAX_KEYS}} for facet in FACETS},
    }


def _in_any_field(token: str) -> object:
    terms = [{field: {"value": token, "boost": boost}} for field, boost in fields.WORDS.items()]
    return {"bool": {"should": [{"term": term} for term in terms]}}


def with_strings(entry: Entry) -> Document:
    """For `SAME_FIELDS`."""
    text = fields.text(entry)
    strings = {field: text[field].replace(" ", "") for field in fields.CHARACTERS.values()}
    return document(entry) | strings


def bulk_lines(batch: Sequence[Entry], make: Callable[[Entry], Document]) -> list[object]:
    return [line for each in batch for line in ({"index": {"_id": each.tetrad.id}}, make(each))]


@contextmanager
def started(folder: Path) -> Iterator[OpenSearch]:
    """A node on a folder of its own, with whatever an earlier run left there."""
    with reserved_port() as http, reserved_port() as transport:
        node = cluster.OpenSearch(folder, [(http, transport)], SHIPPED_JAVA_OPTIONS)
        node.start(0)
        try:
            node.wait()
            with closing(HTTPConnection("127.0.0.1", http)) as connection:
                yield OpenSearch(connection, node.processes[0].pid, "notices")
        finally:
            node.kill(0)


def search(corpus: Corpus, size: int, queries: Queries) -> Run:
    build(corpus, size)
    with started(corpus.folder / f"opensearch-{size}") as peer:
        return searches.run(peer, queries._replace(warming=[*queries.warming] * WARMING_ROUNDS))


def build(corpus: Corpus, size: int) -> None:
    """Build the index that is searched, unless an earlier run has."""
    built = corpus.folder / f"opensearch-{size}" / "built"
    if not built.exists():
        with started(built.parent) as peer:
            peer.create(SEARCHED_FIELDS)
            loads.run(peer, (bulk_lines(each, document) for each in corpus.feed(peer.name, size)))
            peer.finish()  # commits the merges
        built.touch()


def bulk(corpus: Corpus, size: int) -> meter.Cost:
    batches = [bulk_lines(batch, with_strings) for batch in corpus.batches(size)]
    with started(corpus.folder / "opensearch-bulk") as peer:
        peer.create(SAME_FIELDS)
        loads.run(peer, batches[: WARMING_DOCUMENTS // BATCH])
        peer.create(SAME_FIELDS)
        return loads.run(peer, batches)
