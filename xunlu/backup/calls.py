"""Driving the StoreService of three services, step by step, so that they act as one."""

import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, closing
from itertools import chain
from queue import SimpleQueue
from typing import Any

from xunlu.backup import chunks
from xunlu.client import Client
from xunlu.errors import ConflictError, InvalidInputError, UnavailableError, XunluError
from xunlu.settings import Service
from xunlu.v1.store_pb2 import (
    DescribeStoresRequest,
    DescribeStoresResponse,
    DumpStoresRequest,
    LoadStoresRequest,
)

STORING: tuple[Service, ...] = ("crawler", "geo", "index")
"""The crawler is first: once it cannot write, it sends the index nothing more."""
LAST = STORING[-1]
"""Once it has committed a load, all have."""
OPENING_SECONDS = 600.0
_ASKING_SECONDS = 5.0


class _Call:
    """A call whose requests are given as it goes."""

    def __init__(self, method: Callable[[Iterator[Any]], Any]) -> None:
        self._steps: SimpleQueue[Iterable[Any] | None] = SimpleQueue()
        self.responses = method(chain.from_iterable(iter(self._steps.get, None)))

    def send(self, requests: Iterable[Any]) -> None:
        self._steps.put(requests)

    def close(self) -> None:
        self.responses.close()
        self._steps.put(None)


def holding_data(client: Client) -> list[Service]:
    return [service for service in STORING if describe(client, service).holds_data]


def describe(client: Client, service: Service = LAST) -> DescribeStoresResponse:
    return client.stores(service).DescribeStores(DescribeStoresRequest())


def cut_short(origin: str) -> str:
    return (
        f"The restore or move of {origin} was cut short, so the stores may not agree. "
        "Run it again with --replace."
    )


def dump(client: Client, open_file: chunks.Opener) -> dict[str, int]:
    """Write every store's file, as of one instant, and return the counts of their rows."""
    rows: dict[str, int] = {}
    with ExitStack() as stack:
        calls = [stack.enter_context(closing(_Call(client.stores(s).DumpStores))) for s in STORING]
        for call in calls:
            next(call.responses)
        for call in calls:
            call.send([DumpStoresRequest()])
        for call in calls:
            rows.update(next(call.responses).rows)
            chunks.join((response.chunk for response in call.responses), open_file)
    return rows


def load(
    client: Client, files: Collection[str], open_file: chunks.Opener, origin: str, *, replace: bool
) -> dict[str, int]:
    """Replace every store, or none, and return the counts of their rows."""
    for file in files:
        if _owner(file) not in STORING:
            raise InvalidInputError(f"No service has a store {file!r}. A later release may have.")
    if not replace and (holders := holding_data(client)):
        if (latest := describe(client)).unfinished:
            raise ConflictError(cut_short(latest.origin))
        raise ConflictError(
            f"There is data already, in {', '.join(holders)}. Nothing was changed. To destroy it, "
            "add --replace; `xunlu backup` keeps a copy first."
        )
    rows: dict[str, int] = {}
    prepare = LoadStoresRequest(prepare=LoadStoresRequest.Prepare(replace=replace, origin=origin))
    with ExitStack() as stack:
        calls = [stack.enter_context(closing(_Call(client.stores(s).LoadStores))) for s in STORING]
        for service, call in zip(STORING, calls, strict=True):
            pieces = chunks.split([file for file in files if _owner(file) == service], open_file)
            call.send(chain((LoadStoresRequest(chunk=piece) for piece in pieces), [prepare]))
            try:
                rows.update(next(call.responses).rows)
            except XunluError as error:
                raise type(error)(f"{error} Nothing was changed.") from error
        _commit(calls, origin)
    return rows


def answering(client: Client) -> list[tuple[Service, str]]:
    """Each replica that is up, with its address."""
    replicas = [(service, address) for service in STORING for address in client.replicas(service)]
    return [replica for replica in replicas if _answers(client, *replica)]


def wait_for(client: Client, replicas: list[tuple[Service, str]]) -> list[tuple[Service, str]]:
    """Wait until the replicas have opened what was loaded. Return any that take too long."""
    deadline = time.monotonic() + OPENING_SECONDS
    while replicas and time.monotonic() < deadline:
        time.sleep(0.1)
        replicas = [replica for replica in replicas if not _answers(client, *replica)]
    return replicas


def _commit(calls: list[_Call], origin: str) -> None:
    try:
        for call in calls:
            call.send([LoadStoresRequest(commit=LoadStoresRequest.Commit())])
            next(call.responses)
    except (XunluError, KeyboardInterrupt) as error:
        raise UnavailableError(f"{cut_short(origin)} {error}") from error


def _owner(file: str) -> str:
    return file.partition("/")[0]


def _answers(client: Client, service: Service, address: str) -> bool:
    with client.replica(service, address, _ASKING_SECONDS) as replica:
        try:
            describe(replica, service)
        except XunluError:  # a call that meets a server as it stops is CANCELLED
            return False
    return True
