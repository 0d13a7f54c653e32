import socket
import ssl
import threading
import time
from contextlib import ExitStack, contextmanager

import grpc
import httpx
import pytest
import trustme
from prometheus_client.parser import text_string_to_metric_families

from xunlu import tracing
from xunlu.client import Client
from xunlu.errors import ConflictError, DeadlineError, NotFoundError, UnavailableError, XunluError
from xunlu.serving import metrics, prometheus, status
from xunlu.serving.server import serving
from xunlu.settings import Settings
from xunlu.v1 import nlp_pb2_grpc
from xunlu.v1.nlp_pb2 import SegmentRequest, SegmentResponse
from xunlu.v1.status_pb2 import GetStatusRequest

TOKEN, READ_TOKEN = "w" * 32, "r" * 32
SEGMENT = "NlpService/Segment"


class Service(nlp_pb2_grpc.NlpServiceServicer):
    """Does as its request says."""

    def __init__(self):
        self.released = threading.Event()
        self.trouble = lambda: None

    def Segment(self, request, context):
        match list(request.texts):
            case ["missing"]:
                raise NotFoundError("No such thing.")
            case ["bug"]:
                raise KeyError
            case ["hang"]:
                self.released.wait()
        return SegmentResponse()

    def readings(self):
        yield metrics.PLACES.reading(7)
        self.trouble()


@contextmanager
def running(**given):
    settings, service = Settings(**{"nlp_port": 0, "metrics_port": 0, **given}), Service()
    with (
        serving("nlp", service, nlp_pb2_grpc.add_NlpServiceServicer_to_server, settings) as address,
        Client({"nlp": address}, settings=settings) as client,
    ):
        service.client = client
        service.status = lambda: client.status("nlp").GetStatus(GetStatusRequest())
        service.url = service.status().metrics_url
        try:
            yield service
        finally:
            service.released.set()


@pytest.fixture
def service():
    with running() as service:
        yield service


def get(url, **headers):
    return httpx.get(url, headers=headers, trust_env=False, timeout=60)


def value(service, name, **labels):
    families = text_string_to_metric_families(get(service.url).text)
    samples = (sample for family in families for sample in family.samples)
    return sum(s.value for s in samples if s.name == name and labels.items() <= s.labels.items())


def segment(service, text, **options):
    return service.client.nlp.Segment(SegmentRequest(texts=[text]), **options)


def eventually(holds):
    for _ in range(600):
        if holds():
            return
        time.sleep(0.05)
    pytest.fail("It never held.")


def test_calls_are_counted_by_status_and_timed(service):
    def counts():
        codes = ("OK", "NOT_FOUND", "INTERNAL")
        found = service.status()
        return [
            *(value(service, "xunlu_calls_total", method=SEGMENT, code=code) for code in codes),
            value(service, "xunlu_call_seconds_bucket", method=SEGMENT, le="+Inf"),
            found.calls,
            found.errors,
        ]

    before = counts()
    segment(service, "fine")
    for text in ("missing", "bug"):
        with pytest.raises(XunluError):
            segment(service, text)
    assert [now - then for now, then in zip(counts(), before, strict=True)] == [1, 1, 1, 3, 3, 1]


def test_a_call_that_outlasts_its_deadline_is_in_flight_and_then_an_error(service):
    def late():
        return value(service, "xunlu_calls_total", method=SEGMENT, code="DEADLINE_EXCEEDED")

    before = late()
    with pytest.raises(DeadlineError):
        segment(service, "hang", timeout=1)
    assert value(service, "xunlu_calls_in_flight", method=SEGMENT) == 1
    service.released.set()
    eventually(lambda: late() == before + 1)
    assert value(service, "xunlu_calls_in_flight", method=SEGMENT) == 0


def test_an_internal_error_names_the_callers_request(service):
    with tracing.request("click-7"), pytest.raises(XunluError, match="click-7"):
        segment(service, "bug")


def test_a_foreign_client_gets_its_id_back_or_a_new_one(service):
    with grpc.insecure_channel(service.client.addresses["nlp"]) as channel:
        method = nlp_pb2_grpc.NlpServiceStub(channel).Segment
        given, made = (
            dict(method.with_call(SegmentRequest(), metadata=sent)[1].trailing_metadata())
            for sent in ([("x-request-id", "theirs")], [])
        )
        with pytest.raises(grpc.RpcError):
            channel.unary_unary("/xunlu.v1.NlpService/Invented")(b"")
    assert given == {"x-request-id": "theirs"}
    assert len(made["x-request-id"]) == 16
    assert "Invented" not in get(service.url).text


def test_a_failing_database_is_a_problem_and_hides_no_other_figure():
    def fail():
        raise UnavailableError(f"Lost postgresql://me:pw@db/x with {TOKEN}.")

    with running(token=TOKEN) as service:
        service.trouble = fail
        assert service.status().problems == ["Lost postgresql://me:***@db/x with ***."]
        scraped = get(service.url, authorization=f"Bearer {TOKEN}").text
    assert "xunlu_healthy 0.0" in scraped
    assert "xunlu_gazetteer_places 7.0" in scraped


def test_a_hung_database_is_asked_once(service, monkeypatch):
    asked = []
    service.trouble = lambda: (asked.append(1), service.released.wait())
    with monkeypatch.context() as patch:
        patch.setattr(status, "PATIENCE", 0.05)
        for _ in range(3):
            assert "did not answer" in service.status().problems[0]
    service.released.set()
    assert len(asked) <= 1
    assert value(service, "xunlu_healthy") == 1


def test_metrics_need_a_token_where_one_is_set():
    with running(token=TOKEN, read_token=READ_TOKEN) as service:
        assert [
            get(service.url, authorization=f"Bearer {token}").status_code
            for token in ("wrong", READ_TOKEN, TOKEN)
        ] == [401, 200, 200]
        assert get(service.url).status_code == 401


def test_metrics_use_tls_and_a_silent_peer_holds_up_nobody(tmp_path, monkeypatch):
    monkeypatch.setattr(prometheus, "IDLE_SECONDS", 600)
    authority, pem, root = trustme.CA(), str(tmp_path / "own.pem"), str(tmp_path / "root.pem")
    authority.cert_pem.write_to_path(root)
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    with (
        running(tls_cert_file=pem, tls_key_file=pem, tls_ca_file=root) as service,
        socket.create_connection(("127.0.0.1", httpx.URL(service.url).port)),
    ):
        assert service.url.startswith("https://")
        trust = ssl.create_default_context(cafile=root)
        assert "xunlu_healthy" in httpx.get(service.url, verify=trust, trust_env=False).text
    with (
        pytest.raises(XunluError, match="not the key"),
        running(tls_cert_file=pem, tls_key_file=root),
    ):
        pass


def test_silent_peers_are_bounded_and_dropped(monkeypatch):
    monkeypatch.setattr(prometheus, "IDLE_SECONDS", 1)
    with running() as service, ExitStack() as held:
        address = "127.0.0.1", httpx.URL(service.url).port
        peers = [
            held.enter_context(socket.create_connection(address))
            for _ in range(prometheus.MAX_CONNECTIONS + 2)
        ]
        assert {peer.recv(1) for peer in peers} == {b""}
        assert get(service.url).status_code == 200


def test_a_taken_port_is_refused_clearly_and_a_closed_one_is_free(service):
    with (
        pytest.raises(ConflictError, match="XUNLU_METRICS_PORT"),
        running(metrics_port=httpx.URL(service.url).port),
    ):
        pass
    with running() as first:
        get(first.url)
    with running(metrics_port=httpx.URL(first.url).port) as second:
        assert second.url == first.url


def test_series_are_bounded():
    metric = metrics.Metric("things", "", ("kind",))
    for number in range(metrics.MAX_SERIES + 50):
        metric.add(str(number))
    assert len(metric.values()) == metrics.MAX_SERIES + 1
    assert metric.values()["other",] == 50
