import pytest

from index_svc import fields
from index_svc.engines.opensearch import TextsLostError
from xunlu.errors import OverloadedError

pytestmark = pytest.mark.cluster


@pytest.fixture
def indexes(opensearch, name):
    return lambda: sorted(opensearch.ask("GET", f"/{name}-*/_alias"))


def test_a_late_writer_undoes_nothing(built, holders, monkeypatch):
    monkeypatch.setattr("index_svc.engines.opensearch.texts._BULK_BYTES", 1)
    engine = built({1: "old", 2: "old", 3: "old"})
    for _ in range(2):
        engine.write([2], [(1, {"text": "new"}), (3, {"text": "new"})], 2**40)
    engine.write([3], [(1, {"text": "old"}), (2, {"text": "old"})], 5)
    assert (holders(engine, "new"), holders(engine, "old")) == ([1, 3], [])
    assert engine.applied() == 2**40


def test_a_rebuild_is_unseen_until_it_is_whole(built, holders, indexes):
    engine = built({1: "a"})

    def break_off():
        with engine.rebuilding() as draft:
            draft.write([], [(9, {"text": "a"})], 9)
            raise InterruptedError

    with pytest.raises(InterruptedError):
        break_off()
    with engine.rebuilding() as draft:
        draft.write([], [(2, {"text": "a"})], 7)
        assert (holders(engine, "a"), engine.applied(), len(indexes())) == ([1], 1, 2)
    assert (holders(engine, "a"), engine.applied(), len(indexes())) == ([2], 7, 1)


def test_a_builder_that_was_overtaken_cannot_swap(built, holders):
    engine = built({1: "a"})
    with pytest.raises(TextsLostError), engine.rebuilding():
        built({2: "a"})
    assert holders(engine, "a") == [2]


def test_a_writer_that_missed_a_swap_leaves_no_gap(built, holders):
    late = built({1: "a"})
    late.write([], [(2, {"text": "a"})], 2)
    rebuilt = built({1: "a"})
    with pytest.raises(TextsLostError):
        late.write([], [(3, {"text": "a"})], 3)
    assert late.applied() == 1
    late.write([], [(2, {"text": "a"}), (3, {"text": "a"})], 3)
    assert holders(rebuilt, "a") == [1, 2, 3]


def test_the_last_format_stays_for_replicas_not_yet_upgraded(built, holders, monkeypatch):
    engines = {}
    for version in (1, 2, 4, 2):
        monkeypatch.setattr(fields, "FORMAT", version)
        engines[version] = built({version: "a"}, shards=1)
    assert engines[1].applied() is None
    assert (holders(engines[2], "a"), holders(engines[4], "a")) == ([2], [4])


def test_another_databases_index_is_named_but_neither_read_nor_dropped(
    built, holders, indexes, caplog
):
    ours = built({1: "a"})
    [first] = indexes()
    theirs = built({2: "a"}, source="another")
    assert (holders(ours, "a"), holders(theirs, "a")) == ([1], [2])
    assert first in caplog.text
    theirs.discard()
    assert indexes() == [first]


def test_a_deleted_index_is_never_taken_for_an_empty_one(built, opensearch, holders, indexes):
    engine = built({1: "a"})
    opensearch.ask("DELETE", f"/{indexes()[0]}")
    with pytest.raises(TextsLostError):
        engine.write([], [(2, {"text": "a"})], 2)
    with pytest.raises(TextsLostError):
        holders(engine, "a")
    assert (engine.applied(), engine.health(), indexes()) == (None, "red", [])


def test_a_full_disk_stops_writes_but_not_searches(built, opensearch, holders, name, monkeypatch):
    monkeypatch.setattr("index_svc.engines.opensearch.nodes._PAUSES", (0,))
    engine = built({1: "a"})
    opensearch.ask("PUT", f"/{name}-*/_settings", {"index.blocks.read_only_allow_delete": True})
    with pytest.raises(OverloadedError, match="disk"):
        engine.write([], [(2, {"text": "a"})], 2)
    assert (holders(engine, "a"), engine.applied()) == ([1], 1)
