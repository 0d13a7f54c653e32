from concurrent.futures import ThreadPoolExecutor

import pytest

from index_svc.service import serve
from index_svc.source import database as source
from nlp_svc.service import serve as serve_nlp
from xunlu.client import Client
from xunlu.errors import NotFoundError
from xunlu.settings import Settings, load_settings
from xunlu.v1 import index_pb2 as pb


@pytest.fixture(scope="module")
def nlp_address(tmp_path_factory):
    with serve_nlp(Settings(data_dir=str(tmp_path_factory.mktemp("nlp")), nlp_port=0)) as address:
        yield address


@pytest.fixture
def stub(tmp_path, engine, database_url, nlp_address):
    chosen = {"engine": engine, "database_url": database_url, "nlp_address": nlp_address}
    settings = load_settings(data_dir=str(tmp_path), index_port=0, **chosen)
    with serve(settings) as address, Client({"index": address}) as client:
        yield client.index


def put(stub, *entries):
    return stub.PutTetrads(pb.PutTetradsRequest(entries=entries)).refusals


def changes(stub, **request):
    listed = stub.ListChanges(pb.ListChangesRequest(**request)).changes
    return [(change.sequence, change.entry.tetrad.id, change.withdrawn) for change in listed]


def test_the_life_of_a_tetrad(stub, entry, engine):
    notice = entry("a", "解放东路/封闭/施工")
    put(stub, entry("a", "草稿"), notice, entry("b", "地铁/停运"))
    put(stub, notice)
    assert changes(stub) == [(1, "a", False), (2, "b", False)]
    assert stub.GetTetrad(pb.GetTetradRequest(id="a")).tetrad == notice.tetrad
    question = pb.SearchRequest(query="请问解放东路现在封闭了吗？")
    response = stub.Search(question)
    assert (response.total, response.relaxed) == (1, False)

    withdrawal = pb.WithdrawTetradsRequest(ids=["a", "a", "unknown"])
    assert [stub.WithdrawTetrads(withdrawal).withdrawn for _ in range(2)] == [1, 0]
    assert changes(stub, after=2) == [(3, "a", True)]
    assert stub.Search(question).total == 0
    with pytest.raises(NotFoundError):
        stub.GetTetrad(pb.GetTetradRequest(id="a"))

    put(stub, notice)
    stats = stub.GetIndexStats(pb.GetIndexStatsRequest())
    assert (stats.tetrads, stats.engine, stats.sequence) == (2, engine, 4)
    for asked in (True, False):
        (change,) = stub.ListChanges(pb.ListChangesRequest(after=3, with_terms=asked)).changes
        assert change.entry == (notice if asked else pb.Entry(tetrad=notice.tetrad))


def test_a_bad_entry_does_not_sink_its_batch(stub, entry):
    refusals = put(
        stub,
        entry(""),
        entry("a", topic={"relevance": "NaN"}),
        entry("b", context={"impacts": [{"periods": [{"weekdays": [8]}]}]}),
        entry("c", location={"places": [{"lon": 25, "lat": 110}]}),
        entry("d", location={"places": [{"geometry": "{"}]}),
        entry("good"),
    )
    reasons = [refusals[position].reason for position in sorted(refusals)]
    assert reasons == ["no_id", "bad_relevance", "bad_period", "bad_place", "bad_place"]
    assert changes(stub) == [(1, "good", False)]


@pytest.mark.parametrize(
    "key", ["a\0b", "".join(chr(0x4E00 + n * 7) for n in range(2000))], ids=len
)
def test_any_id_within_the_limit_is_kept(stub, entry, key):
    assert not put(stub, entry(key, "封闭"), entry(key[:-1], "通车"))
    assert not put(stub, entry(key, "施工"))
    assert stub.GetTetrad(pb.GetTetradRequest(id=key)).tetrad.topic.text == "施工"
    assert stub.WithdrawTetrads(pb.WithdrawTetradsRequest(ids=[key])).withdrawn == 1


def test_a_page_of_large_changes_is_shorter(stub, entry, monkeypatch):
    put(stub, entry("a", "封闭/" * 50), entry("b", "封闭/" * 50))
    monkeypatch.setattr(source, "PAGE_BYTES", 100)
    assert changes(stub) == [(1, "a", False)]


def test_writers_and_readers_at_once(stub, entry):
    def put_and_find(number):
        put(stub, entry(str(number), f"第{number}号/通告"))
        return stub.Search(pb.SearchRequest(query=f'"第{number}号"')).total

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(put_and_find, range(16))) == [1] * 16
    assert [sequence for sequence, *_ in changes(stub)] == list(range(1, 17))
