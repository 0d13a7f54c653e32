"""Balancing and failover, over real replicas."""

import os
import signal
import socket
import socketserver
import struct
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from benchmarks.cluster.stack import Replica, reserved_port, started
from tests.xunlu import obedient
from tests.xunlu.obedient import Obedient, port_of, push, serve
from xunlu import channels, errors
from xunlu.client import Client
from xunlu.limits import MIB
from xunlu.serving import server
from xunlu.v1 import crawler_pb2 as pb


def until_answered_by(client, names):
    """Call until a run of calls reaches just these replicas. None may fail meanwhile."""
    while {push(client) for _ in range(3 * len(names))} != set(names):
        time.sleep(0.02)


@pytest.fixture
def held():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def pair(tmp_path, held):
    """Two replicas as processes, by the names that they answer with, and a client of both."""
    replicas = []
    for port in [held.enter_context(reserved_port()) for _ in range(2)]:
        variables = os.environ | {"XUNLU_CRAWLER_PORT": str(port)}
        command = [sys.executable, "-P", obedient.__file__]
        replicas.append(Replica(command, variables, f"127.0.0.1:{port}", tmp_path / f"{port}.log"))
    held.enter_context(started(replicas))
    client = held.enter_context(Client({"crawler": ",".join(each.address for each in replicas)}))
    return {str(each.process.pid): each for each in replicas}, client


@pytest.fixture
def dns(held):
    """A name server on loopback, which gives its `records` for any name."""

    class Answering(socketserver.BaseRequestHandler):
        def handle(self):
            query, out = self.request
            end = query.index(0, 12) + 5
            hosts = names.records if query[end - 4 : end - 2] == b"\0\1" else []
            head = query[:2] + struct.pack(">5H", 0x8180, 1, len(hosts), 0, 0) + query[12:end]
            record = struct.pack(">3HIH", 0xC00C, 1, 1, 0, 4)
            body = b"".join(record + socket.inet_aton(host) for host in hosts)
            out.sendto(head + body, self.client_address)

    names = held.enter_context(socketserver.UDPServer(("127.0.0.1", 0), Answering))
    threading.Thread(target=names.serve_forever, args=[0.01], daemon=True).start()
    held.callback(names.shutdown)
    return names


@pytest.mark.parametrize("spelling", ["{},{}", "{}, {}", "ipv4:{},{}", "localhost:{a},{1}"])
def test_calls_are_spread_evenly_over_a_list(held, spelling):
    a, b = (held.enter_context(serve(Obedient(name))) for name in "ab")
    with Client({"crawler": spelling.format(a, b, a=port_of(a))}) as client:
        until_answered_by(client, "ab")
        assert Counter(push(client) for _ in range(20)) == {"a": 10, "b": 10}


def test_a_replica_that_is_down_is_passed_over_until_it_is_back(held):
    port = held.enter_context(reserved_port())
    address = f"127.0.0.1:{port},{held.enter_context(serve(Obedient('b')))}"
    with Client({"crawler": address}, retries=False) as client:
        assert {push(client) for _ in range(6)} == {"b"}
        with serve(Obedient("a"), port):
            until_answered_by(client, "ab")
        until_answered_by(client, "b")


def test_an_address_with_no_port_is_a_clear_error():
    with pytest.raises(errors.InvalidInputError, match="HOST:PORT"):
        push(Client({"crawler": "localhost"}))


def test_with_every_replica_down_the_error_names_them(held):
    address = ",".join(f"127.0.0.1:{held.enter_context(reserved_port())}" for _ in "ab")
    with (
        Client({"crawler": address}, retries=False) as client,
        pytest.raises(errors.UnavailableError, match=address),
    ):
        push(client)


@pytest.mark.parametrize(("size", "hasty"), [(8 * MIB, False), (0, True)])
def test_a_call_on_a_replica_that_is_killed_goes_to_another(pair, held, size, hasty):
    (victim, survivor), client = pair
    client = held.enter_context(client.hasty()) if hasty else client
    until_answered_by(client, [victim, survivor])
    order = f"signal {victim} {signal.SIGKILL:d}"
    assert {push(client, order, size=size) for _ in range(4)} == {survivor}
    assert pair[0][victim].process.wait() == -signal.SIGKILL


def test_a_call_on_a_replica_that_freezes_goes_to_another(pair, monkeypatch):
    monkeypatch.setattr(channels, "PING_SECONDS", 1.0)
    (victim, survivor), client = pair
    until_answered_by(client, [victim, survivor])
    try:
        assert {push(client, f"signal {victim} {signal.SIGSTOP:d}") for _ in range(4)} == {survivor}
    finally:
        pair[0][victim].process.send_signal(signal.SIGCONT)
    until_answered_by(client, [victim, survivor])


def test_a_replica_that_stops_finishes_its_call_and_takes_no_more(pair):
    (victim, survivor), client = pair
    until_answered_by(client, [victim, survivor])
    answers = Counter(push(client, f"signal {victim} {signal.SIGTERM:d}") for _ in range(8))
    assert answers == {victim: 1, survivor: 7}
    assert pair[0][victim].process.wait() == 0


def test_no_call_fails_while_a_busy_replica_stops_and_starts(held):
    port, over = held.enter_context(reserved_port()), threading.Event()
    address = f"127.0.0.1:{port},{held.enter_context(serve(Obedient('b')))}"
    client = held.enter_context(Client({"crawler": address}))

    def call():
        while not over.is_set():
            push(client)

    with ThreadPoolExecutor(16) as threads, ExitStack() as ending:
        ending.callback(over.set)
        callers = [threads.submit(call) for _ in range(16)]
        for _ in range(6):
            with serve(Obedient("a"), port):
                while push(client) != "a":
                    pass
    assert [caller.exception() for caller in callers] == [None] * 16


def test_a_new_replica_behind_a_name_gets_calls(held, dns, monkeypatch):
    monkeypatch.setattr(server, "CONNECTION_SECONDS", 0.5)
    port, dns.records = port_of(held.enter_context(serve(Obedient("a")))), ["127.0.0.1"]
    address = f"dns://127.0.0.1:{dns.server_address[1]}/crawler.test:{port}"
    with Client({"crawler": address}) as client:
        until_answered_by(client, "a")
        held.enter_context(serve(Obedient("b"), port, host="127.0.0.2"))
        dns.records = ["127.0.0.1", "127.0.0.2"]
        until_answered_by(client, "ab")


def test_a_stream_outlasts_its_connections_age_and_many_pings(monkeypatch):
    monkeypatch.setattr(server, "CONNECTION_SECONDS", 0.2)
    monkeypatch.setattr(channels, "PING_SECONDS", 1.0)
    servicer = Obedient()
    with serve(servicer) as at, Client({"crawler": f"localhost:{port_of(at)}"}) as client:
        threading.Timer(4.5, servicer.release.set).start()
        assert len(list(client.crawler.Crawl(pb.CrawlRequest(seeds=["wait"])))) == 1


def test_the_names_in_a_list_are_looked_up_again(held, monkeypatch):
    records = {"one.test": ["127.0.0.1"]}

    def look_up(host, port, *_):
        if host not in records:
            raise socket.gaierror
        return [(None, None, None, None, (each, port)) for each in records[host]]

    port = port_of(held.enter_context(serve(Obedient("a"))))
    held.enter_context(serve(Obedient("b"), port, host="127.0.0.2"))
    held.enter_context(serve(Obedient("c"), port, host="127.0.0.3"))
    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    monkeypatch.setattr(channels, "RESOLVE_SECONDS", 0)
    with Client({"crawler": f"one.test:{port},two.test:{port}"}) as client:
        until_answered_by(client, "a")
        assert client.replicas("crawler") == [f"one.test:{port}", f"two.test:{port}"]
        records["two.test"] = ["127.0.0.3", "127.0.0.2"]
        until_answered_by(client, "abc")
        _, second, third = client.replicas("crawler")
        assert (second, third) == (f"127.0.0.2:{port}", f"127.0.0.3:{port}")
        with client.replica("crawler", third) as one:
            assert {push(one) for _ in range(4)} == {"c"}
        records.clear()  # the name server is down, and the replicas are not
        until_answered_by(client, "abc")
