import random

import pytest

from index_svc.columns import store
from xunlu.v1.index_pb2 import ORDER_RELEVANCE, Filter, SearchRequest

WORDS = ["封闭", "施工", "隧道", "地铁", "停运"]


def test_many_commits_leave_what_was_last_written(index_of, entry):
    dice, index, held = random.Random(2), index_of([]), {}
    for _ in range(25):
        written = {
            key: (dice.sample(WORDS, dice.randrange(3)), dice.random())
            for key in dice.sample("abcdefghijklmnop", 3)
        }
        index.put(
            [
                entry(key, "/".join(words), topic={"relevance": relevance})
                for key, (words, relevance) in written.items()
            ]
        )
        gone = dice.sample("abcdefghijklmnop", 2)
        index.withdraw(gone)
        held = {key: value for key, value in (held | written).items() if key not in gone}

        word = dice.choice(WORDS)
        holders = [key for key in held if word in held[key][0]]
        hits = index.search(SearchRequest(query=word, order=ORDER_RELEVANCE, page_size=99)).hits
        assert [hit.tetrad.id for hit in hits] == sorted(holders, key=lambda key: -held[key][1])
        assert all(hit.score > 0 for hit in hits)
    assert index.withdraw(list(held)) == len(held)
    assert index.count() == index.search(SearchRequest(query="封闭")).total == 0


@pytest.mark.parametrize("odd", ["A" * 70_000, "\x00", "𠮷", "\u2028\x1c"], ids=range(4))
def test_odd_text_is_indexed(index_of, entry, found, odd):
    index = index_of([entry("a", f"{odd}/封闭", location={"city": odd})])
    assert found(index, "封闭") == ["a"]


MANY = [chr(code) + "路" for code in range(0x5000, 0x5000 + 165)]


@pytest.mark.parametrize(
    "query",
    [" ".join(MANY), "/".join(MANY), " ".join(word[0] for word in MANY), "NOT " * 120 + MANY[0]],
    ids=["words", "one run", "characters", "negations"],
)
def test_the_longest_queries_are_answered(index_of, entry, found, query):
    index = index_of([entry("all", "/".join(MANY)), entry("none", "封闭")])
    assert found(index, query) == ["all"]


def test_matches_are_whole_however_many_pages_their_bitmap_takes(index_of, entry, monkeypatch):
    monkeypatch.setattr("index_svc.engines.tantivy._BLOCKS_A_PAGE", 2)
    index = index_of([])
    for start in range(3):
        index.put([entry(f"{start}-{n}", WORDS[n % 2]) for n in range(100)])
    assert index.search(SearchRequest(query=WORDS[0])).total == 150


def test_columns_outlast_rewriting_and_reopening(tmp_path, index_at, entry, monkeypatch, caplog):
    monkeypatch.setattr(store, "_DEAD_ALLOWED", 2)
    monkeypatch.setattr(store, "_ROWS_A_PIECE", 2)

    def roads(index):
        (names,) = index.search(SearchRequest(facets=["FACET_ROAD"])).breakdowns
        return {n.key: [t.id for t in index.matching(Filter(road=n.key))] for n in names.counts}

    expected = {}
    for turn in range(3):
        with index_at(tmp_path) as index:
            assert roads(index) == expected
            for step in range(5):
                named = {f"{key}{turn}{step}路": [key] for key in "abc"}
                index.put(
                    [
                        entry(key, context={"mentions": [{"text": name}]})
                        for name, [key] in named.items()
                    ]
                )
                assert roads(index) == (expected := named)
    assert not caplog.records


def test_lost_columns_are_rebuilt(tmp_path, engine, index_at, entry):
    with index_at(tmp_path) as index:
        index.put([entry("a")])
    (tmp_path / "index" / engine / "columns.db").unlink()
    with index_at(tmp_path) as index:
        assert index.total(Filter()) == 1
