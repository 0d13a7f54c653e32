"""StoreService, which each service that stores anything serves beside its own."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import IO

import grpc

from xunlu.backup import calls, chunks, copying, journal
from xunlu.backup.commits import SHUT_SECONDS, Gate
from xunlu.backup.scratch import scratch_folder
from xunlu.database import Storage
from xunlu.errors import ConflictError, InvalidInputError, UnavailableError, XunluError
from xunlu.serving import process
from xunlu.settings import Service
from xunlu.v1.store_pb2 import (
    DescribeStoresRequest,
    DescribeStoresResponse,
    DumpStoresRequest,
    DumpStoresResponse,
    LoadStoresRequest,
    LoadStoresResponse,
    StoreChunk,
)
from xunlu.v1.store_pb2_grpc import StoreServiceServicer, add_StoreServiceServicer_to_server

WATCH_SECONDS = 1.0


class StoreService(StoreServiceServicer):
    def __init__(self, service: Service, storage: Storage, loads: journal.Journal | None) -> None:
        self._service = service
        self._loads = loads
        self._storage = storage
        self._engines = {
            store: engine
            for store, engine in storage.stores.items()
            if copying.lasting_tables(store)
        }
        self._stale = threading.Event()
        self._gate = Gate(service, storage, self._engines, self._stale.set)

    def DescribeStores(
        self, request: DescribeStoresRequest, context: grpc.ServicerContext
    ) -> DescribeStoresResponse:
        with self._connecting() as connections:
            self._gate.check(connections)
            holds_data = connections.hold_data()
        return DescribeStoresResponse(holds_data=holds_data, **self._latest_load()._asdict())

    def DumpStores(
        self, requests: Iterator[DumpStoresRequest], context: grpc.ServicerContext
    ) -> Iterator[DumpStoresResponse]:
        rows: copying.Rows = {}
        with scratch_folder(self._storage.directory) as folder:
            with self._connecting() as connections:
                with self._gate.shut(), _cancelling(context, SHUT_SECONDS):
                    yield DumpStoresResponse()
                    if next(requests, None) is None:
                        return
                    connections.freeze()
                    self._gate.check(connections)
                for store, connection in connections:
                    rows |= copying.dump(store, connection, folder, partial(_heed, context))
            yield DumpStoresResponse(rows=rows)
            files = [store.file for store in self._engines]
            for chunk in chunks.split(files, lambda file: (folder / file).open("rb")):
                yield DumpStoresResponse(chunk=chunk)

    def LoadStores(
        self, requests: Iterator[LoadStoresRequest], context: grpc.ServicerContext
    ) -> Iterator[LoadStoresResponse]:
        rows: copying.Rows = {}
        with scratch_folder(self._storage.directory) as folder, ExitStack() as stack:
            prepare = self._receive(requests, folder)
            sources = {
                store: stack.enter_context(copying.open_checked(store, folder))
                for store in self._engines
            }
            connections = stack.enter_context(self._connecting())
            self._gate.exclude_writers(connections)
            if not prepare.replace and connections.hold_data():
                raise ConflictError(f"{self._service} holds data, and `replace` is not set.")
            for store, connection in connections:
                rows |= copying.load(store, sources[store], connection, partial(_heed, context))
            _heed(context)
            with self._loads.committing(prepare.origin) if self._loads else nullcontext():
                yield LoadStoresResponse(rows=rows)
                if not next(requests, LoadStoresRequest()).HasField("commit"):
                    raise InvalidInputError("`commit` must follow `prepare`. Nothing was changed.")
                self._gate.replace(connections)
            yield LoadStoresResponse()

    def readings(self) -> Iterator[str]:
        if (latest := self._latest_load()).unfinished:
            yield calls.cut_short(latest.origin)

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Have the process open its stores again after a restore, by this replica or another."""
        ended = threading.Event()

        def watch() -> None:
            while not self._stale.wait(WATCH_SECONDS if self._storage.shared else None):
                with suppress(XunluError), self._connecting() as connections:
                    self._gate.check(connections)
            if not ended.is_set():
                process.reopen()

        watcher = threading.Thread(target=watch, name="restores", daemon=True)
        watcher.start()
        try:
            yield
        finally:
            ended.set()
            self._stale.set()
            watcher.join(WATCH_SECONDS)

    def _latest_load(self) -> journal.Load:
        return self._loads.latest() if self._loads else journal.Load()

    def _connecting(self) -> AbstractContextManager[copying.Connections]:
        return copying.connecting(self._engines, self._storage.shared)

    def _receive(
        self, requests: Iterator[LoadStoresRequest], folder: Path
    ) -> LoadStoresRequest.Prepare:
        request = LoadStoresRequest()

        def pieces() -> Iterator[StoreChunk]:
            nonlocal request
            while (request := next(requests, LoadStoresRequest())).HasField("chunk"):
                yield request.chunk

        def open_file(file: str) -> IO[bytes]:
            if file not in {store.file for store in self._storage.stores}:
                raise InvalidInputError(
                    f"{self._service} has no store {file[:100]!r}. A later release may have."
                )
            (folder / file).parent.mkdir(exist_ok=True)
            return (folder / file).open("ab")

        chunks.join(pieces(), open_file)
        if not request.HasField("prepare"):
            raise InvalidInputError("`prepare` must follow the files. Nothing was changed.")
        return request.prepare


@contextmanager
def serving_stores(
    service: Service, storage: Storage, server: grpc.Server
) -> Iterator[StoreService]:
    """Add StoreService to a server, for the stores that are open."""
    with storage.open(journal.STORE) if service == calls.LAST else nullcontext() as database:
        servicer = StoreService(service, storage, journal.Journal(database) if database else None)
        add_StoreServiceServicer_to_server(servicer, server)
        with servicer.watching():
            yield servicer


@contextmanager
def _cancelling(context: grpc.ServicerContext, seconds: float) -> Iterator[None]:
    timer = threading.Timer(seconds, context.cancel)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def _heed(context: grpc.ServicerContext) -> None:
    if not context.is_active():
        raise UnavailableError("The caller has left.")
