"""The faults, and the seeded order in which they strike. Each undoes itself before it returns."""

import math
import random
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from benchmarks.cluster.disk import Disk
from benchmarks.cluster.opensearch import OpenSearch
from benchmarks.cluster.postgres import Postgres
from benchmarks.cluster.stack import Replica, Stack
from benchmarks.overload import Flood, sending
from benchmarks.soak.installation import Installation
from benchmarks.soak.journal import OK, Call, Caller, Episode, wait_out
from xunlu.errors import UnavailableError
from xunlu.settings import SERVICES, Service
from xunlu.v1.index_pb2 import GetIndexStatsRequest, SearchRequest

KILLS_A_ROUND = 25
"""Every other fault strikes once for so many kills of services."""
SEARCHES_A_FAULT = 5
"""By each searcher, before the fault is undone."""
FLOOD_CALLS = 1_500

_SEARCH_NEEDS: tuple[Service, ...] = ("nlp", "index", "frontend")


class Fault(NamedTuple):
    name: str
    strike: Callable[[Episode], None]
    may_stop_searches: bool = False


def schedule(installation: Installation, kills: int, seed: int) -> list[Fault]:
    """Kill each service in turn, and put the other faults anywhere between."""
    chance, faults = random.Random(seed), []
    for turn in range(kills):
        service = SERVICES[turn % len(SERVICES)]
        replicas = installation.stack[service]
        strike = partial(_kill, [chance.choice(replicas)])
        is_vital = len(replicas) == 1 and service in _SEARCH_NEEDS
        faults.append(Fault(f"kill -9 {service}", strike, is_vital))
    for turn in range(math.ceil(kills / KILLS_A_ROUND)):
        for fault in _others(installation, turn):
            faults.insert(chance.randint(0, len(faults)), fault)
    return faults


def _others(installation: Installation, turn: int) -> Iterator[Fault]:
    stack, postgres = installation.stack, installation.postgres
    yield Fault("A flood of searches", partial(_flood, stack["index"][0]), may_stop_searches=True)
    if len(stack["crawler"]) > 1:
        yield Fault("kill -9 every crawler", partial(_kill, stack["crawler"]))
    if nodes := installation.search_nodes:
        node = turn % len(nodes.urls)
        yield Fault(f"kill -9 OpenSearch node {node}", partial(_kill_node, nodes, node))
    if postgres:
        yield Fault("PostgreSQL restarts", lambda _: postgres.restart(), may_stop_searches=True)
        yield Fault("PostgreSQL crashes", partial(_crash, postgres), may_stop_searches=True)
    for owner, disk in installation.disks.items():
        yield Fault(f"Full disk: {owner}", partial(_fill, disk, installation))


def _kill(replicas: Sequence[Replica], episode: Episode) -> None:
    for replica in replicas:
        replica.kill()
    _endure(episode)
    for replica in replicas:
        replica.start()


def _kill_node(nodes: OpenSearch, node: int, episode: Episode) -> None:
    nodes.kill(node)
    _endure(episode)
    nodes.start(node)
    nodes.wait()


def _crash(postgres: Postgres, episode: Episode) -> None:
    """It stays down for longer than a search will wait."""
    postgres.kill()
    _endure(episode)
    postgres.start()


def _fill(disk: Disk, installation: Installation, episode: Episode) -> None:
    """It stays full until a push has failed, or an index replica reports that it cannot write."""
    postgres = installation.postgres

    def unfelt() -> str:
        disk.fill()  # again, since a store frees room as it works
        has_failed = any(call.outcome != OK for call in episode.of("push"))
        return "" if has_failed or _has_fault(installation.stack) else "no write failed"

    try:
        wait_out(unfelt)
        _endure(episode)
        if postgres and not postgres.is_up():  # it stops if its write-ahead log cannot grow
            episode.may_stop_searches = True
    finally:
        disk.free()
    if postgres:
        postgres.start()


def _has_fault(stack: Stack) -> bool:
    with suppress(UnavailableError), stack.client(index=stack["index"][0]) as client:
        return bool(client.index.GetIndexStats(GetIndexStatsRequest()).fault)
    return False


def _flood(replica: Replica, episode: Episode) -> None:
    request, began = SearchRequest(query="封闭", page_size=1).SerializeToString(), time.monotonic()
    flood = Flood("", "/xunlu.v1.IndexService/Search", FLOOD_CALLS, request, token="")
    with sending(flood, replica.address) as calls:
        for call in calls:
            outcome, caller = call.code().name, Caller("flood", "the flood")
            episode.calls.append(Call(caller, began, time.monotonic(), outcome, call.details()))


def _endure(episode: Episode) -> None:
    """A search that may fail takes seconds to do so, and one is enough."""
    episode.await_searches(1 if episode.may_stop_searches else SEARCHES_A_FAULT)
