from contextlib import ExitStack

import pytest

from benchmarks.cluster.stack import reserved_port
from index_svc import feed
from index_svc.service import serve
from index_svc.source import database as source
from xunlu.client import Client
from xunlu.errors import ConflictError, InvalidInputError, UnavailableError
from xunlu.serving.guard import CALLS
from xunlu.settings import Settings
from xunlu.v1 import index_pb2 as pb


@pytest.fixture
def server():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def stub(tmp_path, database_url, server):
    ports = {"index_port": 0, "nlp_port": server.enter_context(reserved_port())}
    settings = Settings(data_dir=str(tmp_path), database_url=database_url, **ports)
    with Client({"index": server.enter_context(serve(settings))}) as client:
        yield client.index


@pytest.fixture
def put(stub, entry):
    return lambda *keys: stub.PutTetrads(
        pb.PutTetradsRequest(entries=[entry(key, "封闭") for key in keys])
    )


def watch(stub, **request):
    return stub.WatchChanges(pb.WatchChangesRequest(**request))


def told(stream):
    return [(each.sequence, each.entry.tetrad.id, each.withdrawn) for each in next(stream).changes]


def test_the_past_comes_first_and_then_each_change(stub, put, monkeypatch):
    monkeypatch.setattr(source, "PAGE_BYTES", 1)
    monkeypatch.setattr(feed, "_LOOK_SECONDS", 600)
    put("a", "b", "c")
    stream = watch(stub, after=1)
    assert [told(stream) for _ in range(3)] == [[(2, "b", False)], [(3, "c", False)], []]
    stub.WithdrawTetrads(pb.WithdrawTetradsRequest(ids=["a"]))
    assert [told(stream) for _ in range(2)] == [[(4, "a", True)], []]


@pytest.mark.parametrize("with_terms", [False, True])
def test_terms_come_if_asked_for(stub, put, with_terms):
    put("a")
    (change,) = next(watch(stub, with_terms=with_terms)).changes
    assert change.entry.HasField("terms") == with_terms


def test_a_quiet_stream_has_a_heartbeat(stub, monkeypatch):
    monkeypatch.setattr(feed, "HEARTBEAT_SECONDS", 0.01)
    monkeypatch.setattr(feed, "_LOOK_SECONDS", 0.01)
    stream = watch(stub)
    assert [told(stream) for _ in range(3)] == [[], [], []]


def test_a_place_that_is_not_in_this_history_is_refused(stub, put):
    put("a")
    history = next(watch(stub)).history
    assert told(watch(stub, after=1, history=history)) == []
    for request in ({"after": 2}, {"after": 1, "history": "another"}):
        with pytest.raises(ConflictError, match="Start again from 0"):
            next(watch(stub, **request))
    with pytest.raises(InvalidInputError, match="negative"):
        next(watch(stub, after=-1))


def test_watchers_take_no_thread_or_connection_from_other_calls(stub, put):
    streams = [watch(stub) for _ in range(CALLS[0] + 1)]
    assert not any(map(told, streams))
    put("a")
    assert stub.Search(pb.SearchRequest()).total == 1
    assert all(told(stream) == [(1, "a", False)] for stream in streams)


def test_a_replica_that_stops_says_so(stub, server):
    stream = watch(stub)
    next(stream)
    server.close()
    with pytest.raises(UnavailableError, match="stopping"):
        next(stream)
