"""Answers are the same on any number of shards, and however many requests they take."""

import random
from contextlib import closing

import pytest
from whoosh.query import And, Not, Or, Phrase, Term

from index_svc.engines import EVERYTHING, Among
from index_svc.engines.opensearch import layout, snapshot
from index_svc.engines.tantivy import TantivyEngine

pytestmark = pytest.mark.cluster

WORDS = "封闭施工隧道地铁"


def random_tree(dice, depth):
    if not depth:
        return dice.choice(
            [
                Term("text", dice.choice(WORDS)),
                Phrase("text_pairs", dice.choices(WORDS, k=2)),
                Among(dice.sample(range(300), dice.choice([0, 5, 150]))),
            ]
        )
    children = [random_tree(dice, dice.randrange(depth)) for _ in range(dice.randrange(5))]
    return dice.choice([And(children), Or(children), Not(Or(children))])


@pytest.mark.parametrize("is_cramped", [False, True], ids=["whole", "in parts"])
def test_random_queries_are_answered_as_tantivy_answers_them(
    built, tmp_path, monkeypatch, is_cramped
):
    if is_cramped:
        monkeypatch.setattr(snapshot, "_HITS_A_PAGE", 70)
        monkeypatch.setattr(snapshot, "_BLOCKS_A_PAGE", 3)
        monkeypatch.setattr(snapshot, "_CLAUSES", 6)
        monkeypatch.setattr(layout, "TERMS_A_CLAUSE", 100)
    dice, engine = random.Random(7), built({})
    written = (
        " ".join(dice.choices(WORDS, range(1, 9), k=dice.randint(1, 12))) for _ in range(250)
    )
    texts = [(n, {"text": text, "text_pairs": text}) for n, text in enumerate(written)]
    engine.write([], texts, 2)
    with closing(TantivyEngine(tmp_path)) as peer:
        peer.write([], [(*each, {}) for each in texts])
        peer.commit()
        with engine.snapshot() as ours, peer.snapshot() as theirs:
            for _ in range(25):
                query = random_tree(dice, 3)
                scoring = [Term("text", w, dice.random()) for w in WORDS[: dice.randrange(8)]]
                expected = theirs.best(query, scoring, 999)
                assert ours.count(query) == len(expected)
                assert sorted(ours.numbers(query)) == sorted(expected)
                assert ours.best(query, scoring, 999) == pytest.approx(expected, rel=1e-4)
                limit = dice.choice([1, 5, 90])
                first = list(ours.best(query, scoring, limit).values())
                assert first == pytest.approx(list(expected.values())[:limit], rel=1e-4)


def test_the_servers_own_limits_are_never_met(built):
    many, word = range(0, 52 * 66_000, 52), Term("text", "a")
    engine = built(dict.fromkeys(many, "a"), replicas=0)
    with engine.snapshot() as texts:
        assert texts.count(Among(many)) == len(many)
        assert texts.numbers(word).tolist() == list(many)
        assert list(texts.best(word, [word], 10_001)) == list(many[:10_001])
        assert list(texts.best(Among(many[:10_001]), [word], 10_001)) == list(many[:10_001])


def test_more_clauses_than_the_server_takes(built):
    words = [Term("text", f"w{n}") for n in range(2_500)]
    with built({1: "w0", 2: "w0 w1200 w2499", 3: "x"}).snapshot() as texts:
        assert list(texts.best(Or(words), words, 9)) == [2, 1]
        assert texts.count(And([Not(word) for word in words])) == 1


def test_a_long_term_is_not_cut_into_pieces_that_match(built, holders):
    engine = built({1: "a" * 255 + "tail", 2: "b" * 70_000})
    assert (holders(engine, "tail"), holders(engine, "a" * 255 + "tail")) == ([], [1])


def test_only_a_pinned_snapshot_misses_later_writes(built, opensearch):
    engine, word = built({1: "a", 2: "a"}), Term("text", "a")
    with engine.snapshot() as live, engine.snapshot(pinned=True) as pinned:
        engine.write([1, 2], [(3, {"text": "a"})], 2)
        for texts, numbers in (live, [3]), (pinned, [1, 2]):
            assert texts.numbers(word).tolist() == list(texts.best(word, [word], 9)) == numbers
            assert texts.count(EVERYTHING) == len(numbers)
    assert not opensearch.ask("GET", "/_search/point_in_time/_all").get("pits")
