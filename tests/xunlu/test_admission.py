"""More work than a server takes. Its bounds are made small, so that a few calls meet them."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import grpc
import pytest

from tests.xunlu.obedient import Obedient, push, serve
from xunlu.client import Client
from xunlu.errors import OverloadedError
from xunlu.limits import MIB
from xunlu.serving import admission, guard
from xunlu.settings import Settings
from xunlu.v1 import crawler_pb2 as pb

PUSH = "/xunlu.v1.CrawlerService/PushDocuments"


@pytest.fixture
def servicer():
    return Obedient("a")


@pytest.fixture
def client(servicer, monkeypatch):
    for lane in ("CALLS", "STREAMS", "UPLOADS"):
        monkeypatch.setattr(guard, lane, (4, 4))
    with (
        serve(servicer, token="s" * 16) as address,
        Client({"crawler": address}, settings=Settings(token="s" * 16)) as client,
    ):
        yield client
        servicer.release.set()


@pytest.fixture
def channel(client):
    with grpc.insecure_channel(client.addresses["crawler"]) as channel:
        yield channel


@pytest.fixture
def silence():
    """Requests that never come."""
    over = threading.Event()
    yield lambda: iter(over.wait, True)
    over.set()


def eventually(call):
    """A place is freed just after its call is answered."""
    while True:
        try:
            return call()
        except OverloadedError:
            continue


def test_one_call_too_many_is_refused_and_health_still_answers(client, servicer):
    with ThreadPoolExecutor(4) as threads:
        calls = [threads.submit(push, client, "wait") for _ in range(4)]
        for _ in calls:
            servicer.entered.acquire()
        with pytest.raises(OverloadedError, match="4 calls"):
            push(client)
        client.check("crawler")
        servicer.release.set()
    assert [call.result() for call in calls] == ["a"] * 4
    assert eventually(lambda: push(client)) == "a"


def test_open_streams_take_no_thread_from_other_calls(client, silence):
    def upload():
        return client.crawler.ImportFiles(silence())

    def crawl():
        return client.crawler.Crawl(pb.CrawlRequest(seeds=["wait"]))

    with ExitStack() as streams:
        for start in (upload, crawl):
            for _ in range(4):
                next(stream := start())
                streams.callback(stream.close)
            with pytest.raises(OverloadedError):
                next(start())
        assert push(client) == "a"
    assert eventually(lambda: next(upload())) == pb.ImportFilesResponse()


def test_strangers_are_answered_without_waiting_for_their_requests(channel, silence):
    refused = [channel.stream_unary(PUSH).future(silence()) for _ in range(40)]
    checks = channel.stream_unary("/grpc.health.v1.Health/Check")
    checked = [checks.future(silence()) for _ in range(40)]
    assert {call.code() for call in refused} == {grpc.StatusCode.UNAUTHENTICATED}
    assert {call.code() for call in checked} == {grpc.StatusCode.OK}


def test_large_requests_share_a_budget_and_small_ones_pass(client, servicer, monkeypatch):
    monkeypatch.setattr(admission, "MAX_HELD_BYTES", 3 * MIB)
    with ThreadPoolExecutor() as threads:
        first = threads.submit(push, client, "wait", size=3 * MIB - 100)
        servicer.entered.acquire()
        with pytest.raises(OverloadedError, match="smaller batches"):
            push(client, size=2 * MIB)
        assert push(client, size=MIB // 2) == "a"
        servicer.release.set()
    assert first.result() == push(client, size=2 * MIB) == "a"


def test_callers_that_stall_before_their_request_make_way(client, channel, silence, monkeypatch):
    monkeypatch.setattr(admission, "STALLED_SECONDS", 0.5)
    token = [("authorization", "Bearer " + "s" * 16)]
    stalled = [channel.stream_unary(PUSH).future(silence(), metadata=token) for _ in range(2)]
    while not any(call.done() for call in stalled):
        assert eventually(lambda: push(client)) == "a"
