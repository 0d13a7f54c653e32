"""The runtime and the client, around a servicer that does as its request says."""

import threading
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest
from grpc_health.v1.health_pb2_grpc import HealthStub
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)

from tests.xunlu.obedient import Obedient, port_of, push, serve
from xunlu import errors
from xunlu.client import Client
from xunlu.serving import server
from xunlu.v1 import crawler_pb2 as pb


@pytest.fixture
def servicer():
    return Obedient("only")


@pytest.fixture
def client(servicer):
    with serve(servicer) as address, Client({"crawler": address}) as client:
        yield client
        servicer.release.set()


def test_it_listens_on_loopback_with_health_and_reflection(client):
    assert client.addresses["crawler"].startswith("127.0.0.1:")
    client.check("crawler")
    with grpc.insecure_channel(client.addresses["crawler"]) as channel:
        services = ProtoReflectionDescriptorDatabase(channel).get_services()
    assert "xunlu.v1.CrawlerService" in services


@pytest.mark.parametrize("name", ["InvalidInputError", "NotFoundError", "ConflictError"])
def test_an_error_arrives_as_it_was_raised(client, name):
    with pytest.raises(getattr(errors, name), match=r"^原因$"):
        push(client, f"raise {name}")


def test_a_bug_is_logged_and_not_sent(client, caplog):
    with pytest.raises(errors.XunluError, match="log has why") as caught:
        push(client, "crash")
    assert "secret" not in str(caught.value)
    assert "a secret" in caplog.text


def test_an_error_in_a_stream_follows_its_messages(client):
    stream = client.crawler.Crawl(pb.CrawlRequest(seeds=["x"]))
    next(stream)
    with pytest.raises(errors.ConflictError, match="blocked"):
        next(stream)


def test_closing_a_stream_ends_the_job(client, servicer):
    stream = client.crawler.Crawl(pb.CrawlRequest())
    next(stream)
    stream.close()
    assert servicer.left.wait(30)


def test_a_batch_past_the_limit_is_refused(client):
    assert push(client, "", 1000) == "only"
    with pytest.raises(errors.InvalidInputError, match="1001 documents"):
        push(client, "", 1001)


@pytest.mark.parametrize(("sent", "cause"), [([], "no request"), ([b"\xff"], "not of this")])
def test_a_missing_or_malformed_request_is_the_callers_fault(client, sent, cause):
    with grpc.insecure_channel(client.addresses["crawler"]) as channel:
        call = channel.stream_unary("/xunlu.v1.CrawlerService/ListSources").future(iter(sent))
        assert call.code() == grpc.StatusCode.INVALID_ARGUMENT
        assert cause in call.details()


def test_a_call_has_a_deadline(client):
    with Client(client.addresses, deadline=0.1) as hasty, pytest.raises(errors.DeadlineError):
        push(hasty, "wait")


def test_a_taken_port_is_a_clear_error(client):
    port = port_of(client.addresses["crawler"])
    with pytest.raises(errors.ConflictError, match=f"{port}.*taken"), serve(Obedient(), port):
        pass


def test_a_call_under_way_outlasts_the_stop(servicer):
    with ThreadPoolExecutor() as threads:
        with serve(servicer) as address:
            client = Client({"crawler": address})
            call = threads.submit(push, client, "wait")
            servicer.entered.acquire()
            threading.Timer(0.2, servicer.release.set).start()
        with client:
            assert call.result() == "only"


def test_a_stream_that_outlasts_the_grace_is_told_to_try_again(servicer, monkeypatch):
    monkeypatch.setattr(server, "GRACE_SECONDS", 0.1)
    with serve(servicer) as address:
        client = Client({"crawler": address})
        next(stream := client.crawler.Crawl(pb.CrawlRequest()))
    with client, pytest.raises(errors.UnavailableError):
        list(stream)


def test_health_knows_the_services_by_name(client):
    with grpc.insecure_channel(client.addresses["crawler"]) as channel:
        check = HealthStub(channel).Check
        assert check(HealthCheckRequest(service="xunlu.v1.CrawlerService")).status == 1
        with pytest.raises(grpc.RpcError, match="NOT_FOUND"):
            check(HealthCheckRequest(service="xunlu.v1.GeoService"))


def test_a_call_is_retried_across_a_restart(servicer):
    with serve(servicer) as address:
        pass
    with Client({"crawler": address}) as client, ThreadPoolExecutor() as threads:
        call = threads.submit(push, client, "")
        threading.Event().wait(0.1)
        with serve(servicer, port_of(address)):
            assert call.result() == "only"
        with pytest.raises(errors.UnavailableError, match=f"crawler at {address}"):
            push(client, "")
