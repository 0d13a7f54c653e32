import json
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler

import pytest
from whoosh.query import Term

from benchmarks.cluster.stack import reserved_port
from index_svc.engines.opensearch import nodes
from xunlu.errors import ConflictError, InvalidInputError, OverloadedError, UnavailableError

WORD = Term("text", "a")
NUMBERS = list(range(30))


def counted(successful=2, timed_out=False):
    shards = {"total": 2, "successful": successful, "failed": 0}
    return 200, {"timed_out": timed_out, "_shards": shards, "hits": {"total": {"value": 5}}}


def count(engine):
    with engine.snapshot() as texts:
        return texts.count(WORD)


@pytest.fixture
def scripted(serve_http, monkeypatch):
    """A node that gives some answers in turn, and the last for ever."""
    monkeypatch.setattr(nodes, "_PAUSES", (0, 0))

    def serve(*answers):
        answers = list(answers)

        class Node(BaseHTTPRequestHandler):
            def do_POST(self):
                self.rfile.read(int(self.headers["Content-Length"]))
                status, body = answers.pop(0) if answers[1:] else answers[0]
                self.send_response(status)
                is_page = isinstance(body, str)
                self.send_header("Content-Type", "text/html" if is_page else "application/json")
                self.end_headers()
                self.wfile.write((body if is_page else json.dumps(body)).encode())

        return serve_http(Node)

    return serve


@pytest.mark.parametrize(
    ("answer", "error", "cause"),
    [
        (counted(successful=1), UnavailableError, "1 of 2 shards"),
        (counted(timed_out=True), UnavailableError, "in time"),
        ((429, {"error": {"type": "circuit_breaking", "reason": "heap"}}), OverloadedError, "heap"),
        ((502, "<html>Bad Gateway</html>"), UnavailableError, "HTTP 502"),
        ((200, "<html>Welcome</html>"), ConflictError, "not OpenSearch"),
        ((403, {"error": {"type": "security_exception", "reason": "no x"}}), ConflictError, "no x"),
    ],
)
def test_what_is_not_a_whole_answer_is_an_error(engine_at, scripted, answer, error, cause):
    with pytest.raises(error, match=cause):
        count(engine_at(scripted(answer)))


def test_a_passing_fault_is_waited_out(engine_at, scripted):
    assert count(engine_at(scripted(counted(successful=1), (503, {}), counted()))) == 5


def test_one_lost_document_fails_a_write(engine_at, scripted):
    lost = {"status": 503, "error": {"type": "unavailable_shards_exception", "reason": "gone"}}
    answer = {"errors": True, "items": [{"index": {"status": 201}}, {"index": lost}]}
    with pytest.raises(UnavailableError, match="gone"):
        engine_at(scripted((200, answer))).write([1, 2], [], 1)


def test_dead_and_silent_nodes_are_passed_over(engine_at, scripted, monkeypatch):
    monkeypatch.setattr(nodes, "READ_SECONDS", 1)
    with reserved_port() as dead, socket.create_server(("127.0.0.1", 0)) as silent:
        urls = [f"http://me:hunter2@127.0.0.1:{port}" for port in (dead, silent.getsockname()[1])]
        engine = engine_at(", ".join([*urls, scripted(counted())]))
        assert [count(engine) for _ in range(6)] == [5] * 6
        with pytest.raises(UnavailableError, match=f"{dead} does not answer.*refused") as raised:
            count(engine_at(urls[0]))
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize(
    "url",
    [
        "",
        "127.0.0.1:9200",
        "ftp://127.0.0.1:9200",
        "http://127.0.0.1:9200,",
        "http://me:hunter2@127.0.0.1:port",
        "http://me:1/hunter2@127.0.0.1",
        "http://me:1#hunter2@127.0.0.1",
        "http://me:hunter2,3@127.0.0.1",
    ],
)
def test_a_bad_url_is_refused_and_not_repeated(engine_at, url):
    with pytest.raises(InvalidInputError, match="opensearch_url") as raised:
        engine_at(url)
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize(("scheme", "cause"), [("http", "not https"), ("https", "Cannot read")])
def test_an_authority_that_cannot_be_used_is_refused(engine_at, tmp_path, scheme, cause):
    with pytest.raises(InvalidInputError, match=cause):
        engine_at(f"{scheme}://127.0.0.1:9200", ca_file=str(tmp_path / "missing.pem"))


@pytest.mark.cluster
def test_searches_and_writes_outlast_a_node(built, opensearch, holders):
    engine = built(dict.fromkeys(NUMBERS, "a"))
    uncopied = built(dict.fromkeys(NUMBERS, "a"), source="uncopied", replicas=0, shards=4)
    opensearch.wait()
    assert engine.health() == "green"

    def search(turn):
        if turn == 20:
            opensearch.kill(1)
        with engine.snapshot() as texts:
            return holders(engine, "a"), list(texts.best(WORD, [WORD.with_boost(turn + 1)], 99))

    try:
        with ThreadPoolExecutor(4) as threads:
            assert list(threads.map(search, range(60))) == [(NUMBERS, NUMBERS)] * 60
        engine.write([0], [], 2)
        with pytest.raises(UnavailableError, match="cannot answer in full"):
            holders(uncopied, "a")
        assert uncopied.health() == "red"
    finally:
        opensearch.start(1)
        opensearch.wait()
    assert [holders(engine, "a") for _ in range(4)] == [NUMBERS[1:]] * 4
    assert holders(uncopied, "a") == NUMBERS


@pytest.mark.cluster
def test_searches_outlast_a_frozen_node(built, opensearch, monkeypatch):
    engine = built(dict.fromkeys(NUMBERS, "a"))
    opensearch.wait()
    monkeypatch.setattr(nodes, "READ_SECONDS", 2)
    opensearch.processes[1].send_signal(signal.SIGSTOP)
    try:
        with engine.snapshot() as texts:
            assert list(texts.best(WORD, [WORD], 99)) == NUMBERS
            assert texts.count(WORD) == len(NUMBERS)
    finally:
        opensearch.processes[1].send_signal(signal.SIGCONT)
        opensearch.wait()
