"""Tokens and rights, at a real server."""

import grpc
import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)

from tests.xunlu.obedient import Obedient, push, serve
from xunlu import errors
from xunlu.access import Right, require_token, right_of
from xunlu.client import Client
from xunlu.serving.guard import needed_right
from xunlu.settings import Settings
from xunlu.v1 import crawler_pb2 as pb
from xunlu.v1 import geo_pb2, index_pb2, nlp_pb2, status_pb2, store_pb2

TOKENS = {"token": "a-token-to-write", "read_token": "one-token-to-read"}
METHODS = [
    f"/{service.full_name}/{method.name}"
    for module in (pb, geo_pb2, index_pb2, nlp_pb2, status_pb2, store_pb2)
    for service in module.DESCRIPTOR.services_by_name.values()
    for method in service.methods
]


@pytest.fixture(scope="module")
def address():
    with serve(Obedient("a"), **TOKENS) as address:
        yield address


def holding(address, **tokens):
    return Client({"crawler": address}, settings=Settings(**tokens))


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "localhost.example.org"])
def test_off_loopback_a_token_is_required(host):
    with pytest.raises(errors.ConflictError, match="XUNLU_TOKEN"):
        require_token(Settings(host=host))
    require_token(Settings(host=host, token="s" * 16))


@pytest.mark.parametrize("setting", TOKENS)
def test_a_short_token_starts_no_server(setting):
    with pytest.raises(errors.ConflictError, match=f"guessed. Set XUNLU_{setting.upper()} "):
        require_token(Settings(**TOKENS | {setting: "fifteen-letters"}))


def test_a_read_token_alone_starts_no_server():
    with pytest.raises(errors.ConflictError, match="guards"), serve(Obedient(), read_token="x"):
        pass


@pytest.mark.parametrize("shown", ["", "to-writ", "to-write!", "TO-WRITE", "口令", "\udcff"])
def test_a_near_miss_allows_nothing(shown):
    assert right_of(shown, Settings(token="to-write")) == Right.NONE


@pytest.mark.parametrize(("token", "cause"), [("", "needs a token"), ("guess", "is wrong")])
def test_a_stranger_may_not_even_read(address, token, cause):
    with (
        holding(address, token=token) as client,
        pytest.raises(errors.UnauthenticatedError, match=cause),
    ):
        client.crawler.ListSources(pb.ListSourcesRequest())


def test_every_method_refuses_a_stranger(address):
    served = [path for path in METHODS if "Crawler" in path or "Status" in path]
    with grpc.insecure_channel(address) as channel:
        codes = {channel.stream_unary(path).future(iter([b""])).code() for path in served}
        assert codes == {grpc.StatusCode.UNAUTHENTICATED}
        with pytest.raises(grpc.RpcError, match="UNAUTHENTICATED"):
            ProtoReflectionDescriptorDatabase(channel).get_services()


@pytest.mark.parametrize("setting", ["token", "read_token"])
def test_a_reader_reads_and_cannot_write(address, setting):
    with holding(address, **{setting: TOKENS["read_token"]}) as client:
        assert client.crawler.ListSources(pb.ListSourcesRequest()) == pb.ListSourcesResponse()
        with pytest.raises(errors.ForbiddenError, match="PushDocuments"):
            push(client)
        with pytest.raises(errors.ForbiddenError):
            next(client.crawler.Crawl(pb.CrawlRequest()))


def test_a_writer_writes_and_its_other_clients_do_too(address):
    with holding(address, **TOKENS) as client, client.hasty() as hasty:
        assert push(client) == push(hasty) == "a"
        assert next(client.crawler.ImportFiles(iter([]))) == pb.ImportFilesResponse()


def test_what_changes_data_fetches_uploads_or_dumps_needs_the_right_to_write():
    verbs = (
        "Add Cancel Crawl Delete Dump Fetch Forget Import Load Paste Push Put Reindex Remove "
        "Train Visit Withdraw AnalyzeFiles"
    )
    writing = {path for path in METHODS if path.split("/")[2].startswith(tuple(verbs.split()))}
    assert {path for path in METHODS if needed_right(path) == Right.WRITE} == writing


def test_health_is_open_to_all(address):
    with grpc.insecure_channel(address) as channel:
        health, request = HealthStub(channel), HealthCheckRequest(service="xunlu.v1.CrawlerService")
        assert health.Check(request).status == HealthCheckResponse.SERVING
        assert next(health.Watch(request)).status == HealthCheckResponse.SERVING


def test_no_token_is_logged_or_sent_back(address, caplog):
    caplog.set_level("DEBUG")
    with holding(address, token="to-writ") as client, pytest.raises(errors.XunluError) as caught:
        push(client)
    assert "UNAUTHENTICATED" in caplog.text
    assert "to-writ" not in caplog.text + str(caught.value)
