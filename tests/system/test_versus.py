"""`make bench` in miniature, and that it gives both sides the same work."""

import gzip
import json
import tempfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from benchmarks.data import rows
from benchmarks.notices import LABELS
from benchmarks.versus import opensearch, whoosh
from benchmarks.versus.__main__ import main
from benchmarks.versus.contests import Contests
from benchmarks.versus.corpus import Corpus
from benchmarks.versus.documents import document
from index_svc import fields

SIZE, QUERIES, WARMING = 200, 40, 4


@pytest.fixture(scope="module")
def corpus():
    """Its folder is the data folder too."""
    with tempfile.TemporaryDirectory() as directory:
        folder = Path(directory).resolve()
        folder.chmod(0o755)  # under root, OpenSearch runs as another user
        news = folder / "news.jsonl.gz"
        with gzip.open(news, "wt") as file:
            for row in rows(LABELS / "develop" / "written-a.jsonl"):
                print(json.dumps({key: row[key] for key in ("id", "title", "text")}), file=file)
        (corpus := Corpus(folder)).analyse(news)
        yield corpus


@pytest.fixture(scope="module")
def queries(corpus):
    return Contests(corpus).queries(QUERIES, WARMING)


def bench(corpus, *options):
    """The cells of the table's lines."""
    sizes = {"large": SIZE, "small": SIZE, "bulk": SIZE, "queries": QUERIES, "warming": WARMING}
    arguments = [str(corpus.folder), f"--keep={corpus.folder}", *options]
    arguments += [f"--{name}={size}" for name, size in sizes.items()]
    done = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    table = done.stdout.split("\n\n")[0].splitlines()[2:]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in table]


def test_no_query_is_asked_twice(queries):
    texts = [query.text for query in (*queries.measured, *queries.warming)]
    assert len(set(texts)) == QUERIES + WARMING
    assert texts[0] == "交通"


def test_whoosh_finds_what_a_scan_does(corpus, queries):
    def matches(held, query):
        box, day = query.box, query.day
        words = {word for field in fields.WORDS for word in held[field].split()}
        inside = (
            box.west <= x <= box.east and box.south <= y <= box.north for x, y in held["points"]
        )
        in_force = (max(each["gte"], day[0]) < min(each["lt"], day[1]) for each in held["periods"])
        return (
            words >= set(query.tokens) and (not box or any(inside)) and (not day or any(in_force))
        )

    documents = list(map(document, corpus.entries(SIZE)))
    scanned = [sum(matches(each, query) for each in documents) for query in queries.measured]
    answers = whoosh.search(corpus, SIZE, queries).answers
    assert sorted(answer.total for answer in answers) == sorted(scanned)
    assert sum(answer.snippets > 0 and answer.keys > 0 for answer in answers) > QUERIES / 2


def test_the_table_has_both_sides(corpus):
    ours, peer = bench(corpus, "--only=whoosh")
    assert ours[:2] == ["Search, 200 documents: 40 queries", "Xunlu"]
    assert peer[1] == "Whoosh"
    assert all(ours + peer[1:-2])
    assert bench(corpus, "--only=whoosh", "--recall-peers")[1] == peer


@pytest.mark.cluster
@pytest.mark.timeout(900)
def test_opensearch_is_given_the_same_work(corpus, queries):
    table = bench(corpus, "--only=opensearch", "--only=bulk")
    assert [line[1] for line in table] == ["Xunlu", "OpenSearch"] * 2
    assert table[2][0] == "Bulk indexing: 200 documents"

    measured = corpus.kept(f"figures-opensearch-{SIZE}-{QUERIES}-{WARMING}", pytest.fail)
    totals = [answer.total for answer in whoosh.search(corpus, SIZE, queries).answers]
    assert [answer.total for answer in measured.answers] == totals

    entry = next(corpus.entries(1))
    with opensearch.started(corpus.folder / "opensearch-bulk") as peer:
        asked = {"doc": opensearch.with_strings(entry), "fields": ["title*", "text*", "place*"]}
        vectors = peer.ask("POST", "/_termvectors", json.dumps(asked).encode())["term_vectors"]
    indexed = [sorted(vector["terms"]) for vector in vectors.values()]
    assert sorted(indexed) == sorted(
        sorted({*each.split()}) for each in fields.text(entry).values()
    )
