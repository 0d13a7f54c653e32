import time
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from tests.xunlu.obedient import Obedient, port_of, push, serve
from xunlu.client import Client
from xunlu.errors import UnavailableError
from xunlu.serving import health, server


class Sticky(Obedient):
    stuck = False

    def is_stuck(self):
        return self.stuck


def await_callees(client, names):
    while {push(client) for _ in range(20)} != names:
        time.sleep(0.05)


def test_watchers_that_come_and_go_do_not_jam_the_server():
    with serve(Obedient()) as address, grpc.insecure_channel(address) as channel:

        def visit(_):
            watch = HealthStub(channel).Watch(HealthCheckRequest(), timeout=60)
            status = next(watch).status
            watch.cancel()
            return status

        with ThreadPoolExecutor(8) as threads:
            assert set(threads.map(visit, range(400))) == {HealthCheckResponse.SERVING}


def test_a_watcher_is_told_of_a_stop_and_does_not_hold_it_up(monkeypatch):
    monkeypatch.setattr(server, "GRACE_SECONDS", 60)
    with serve(Obedient()) as address:
        channel = grpc.insecure_channel(address)
        watch = HealthStub(channel).Watch(HealthCheckRequest())
        assert next(watch).status == HealthCheckResponse.SERVING
    with channel:
        assert [each.status for each in watch] == [HealthCheckResponse.NOT_SERVING]


def test_past_the_limit_on_watches_a_balancer_still_works(monkeypatch):
    monkeypatch.setattr(health, "MAX_WATCHES", 1)
    with serve(Obedient("a")) as address, grpc.insecure_channel(address) as channel:
        first = HealthStub(channel).Watch(HealthCheckRequest())
        next(first)
        second = HealthStub(channel).Watch(HealthCheckRequest(), timeout=60)
        assert second.code() == grpc.StatusCode.UNIMPLEMENTED
        with Client({"crawler": f"localhost:{port_of(address)}"}) as balanced:
            assert push(balanced) == "a"


def test_a_stuck_replica_is_passed_over_until_it_is_free():
    with (
        serve(sticky := Sticky("a")) as first,
        serve(Obedient("b")) as second,
        Client({"crawler": f"{first},{second}"}) as client,
    ):
        for stuck in (False, True, False, True):
            sticky.stuck = stuck
            await_callees(client, {"b"} if stuck else {"a", "b"})


def test_a_stuck_replica_is_alive_and_can_be_asked_why():
    with serve(sticky := Sticky("a")) as address, grpc.insecure_channel(address) as channel:
        watch = HealthStub(channel).Watch(HealthCheckRequest())
        assert next(watch).status == HealthCheckResponse.SERVING
        sticky.stuck = True
        assert [each.status for each in watch] == [HealthCheckResponse.NOT_SERVING]
        assert HealthStub(channel).Check(HealthCheckRequest()).status == HealthCheckResponse.SERVING
        named = f"localhost:{port_of(address)}"
        with Client({"crawler": named}, retries=False) as client:
            with pytest.raises(UnavailableError, match="xunlu status"):
                push(client)
            with client.replica("crawler", named) as replica:
                assert push(replica) == "a"
