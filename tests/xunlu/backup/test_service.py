"""Dumps and loads of small made-up stores, over gRPC, on both databases."""

import dataclasses
import io
import itertools
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from types import SimpleNamespace

import pytest
import sqlalchemy as sa

from xunlu.backup import calls, chunks, copying, service
from xunlu.backup.originals import claiming
from xunlu.client import Client
from xunlu.database import Storage, Store
from xunlu.errors import ConflictError, ForbiddenError, InvalidInputError, XunluError
from xunlu.errors import UnavailableError as Unavailable
from xunlu.serving import process
from xunlu.serving.server import serving
from xunlu.settings import Settings
from xunlu.v1.status_pb2 import GetStatusRequest
from xunlu.v1.store_pb2 import DumpStoresRequest, LoadStoresRequest

TABLES = sa.MetaData()
NOTES = sa.Table(
    "notes",
    TABLES,
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("text", sa.Text),
    sa.Column("data", sa.LargeBinary),
    sa.Column("weight", sa.Float),
)
LEASES = sa.Table("leases", TABLES, sa.Column("holder", sa.Text), info={"transient": True})
FILES = {
    "archive": "crawler/archive.db",
    "tetrads": "index/tetrads.db",
    "ledger": "crawler/ledger.db",
    "roads": "geo/roads.db",
}
STORES = [Store(name, file, TABLES) for name, file in FILES.items()]


@pytest.fixture
def reopened(monkeypatch):
    asked = threading.Semaphore(0)
    monkeypatch.setattr(process, "reopen", asked.release)
    monkeypatch.setattr(service, "WATCH_SECONDS", 0.05)
    return asked


@pytest.fixture
def running(tmp_path, database_url, reopened):
    @contextmanager
    def run(folder=tmp_path / "data", url=database_url, stores=STORES, **more):
        ports = {f"{name}_port": 0 for name in calls.STORING}
        settings = Settings(data_dir=str(folder), **ports, **more)
        with ExitStack() as stack:
            engines, addresses = {}, {}
            for name in calls.STORING:
                storage = Storage(folder, url)
                for store in [store for store in stores if store.file.startswith(name)]:
                    engines[store.name] = stack.enter_context(storage.open(store))
                server = serving(name, None, lambda *_: None, settings, storage)
                addresses[name] = stack.enter_context(server)
            client = stack.enter_context(Client(addresses, retries=False, settings=settings))
            yield SimpleNamespace(client=client, engines=engines, folder=folder)

    return run


def write(engine, table=NOTES, **values):
    with engine.begin() as connection:
        connection.execute(table.insert().values(values))


def rows(engine, table=NOTES):
    with engine.connect() as connection:
        return [*map(tuple, connection.execute(table.select().order_by(table.c[0])))]


def dump(stack):
    files = {}

    @contextmanager
    def keep(file):
        yield (buffer := io.BytesIO())
        files[file] = buffer.getvalue()

    return calls.dump(stack.client, keep), files


def load(stack, files, replace=True):
    return calls.load(
        stack.client, files, lambda file: io.BytesIO(files[file]), "Monday's data", replace=replace
    )


def edited(content, path, statement):
    path.write_bytes(content)
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        connection.execute(statement)
    return path.read_bytes()


@pytest.fixture
def backup(running, tmp_path):
    with running(tmp_path / "original", "") as stack:
        for engine in stack.engines.values():
            write(engine, number=7, text="backed up")
        return dump(stack)[1]


def test_odd_values_come_back_and_counters_go_on(running, tmp_path):
    odd = [(1, "nul \0 \1 𠮷", b"\0" * 3_000_000, 0.1), (2**40, None, b"", 1e-300)]
    with running(tmp_path / "first", "") as stack:
        for row in odd:
            write(stack.engines["tetrads"], **dict(zip(NOTES.c.keys(), row, strict=True)))
        write(stack.engines["tetrads"], LEASES, holder="a replica")
        counts, files = dump(stack)
    assert counts == {f"{name}.notes": 2 * (name == "tetrads") for name in FILES}
    with running() as stack:
        write(stack.engines["tetrads"], LEASES, holder="another, which is not data")
        assert load(stack, files, replace=False) == counts
    with running() as stack:
        assert rows(stack.engines["tetrads"], LEASES) == []
        write(stack.engines["tetrads"], text="next")
        files = dump(stack)[1]
    with running(tmp_path / "last", "") as stack:
        load(stack, files)
        assert rows(stack.engines["tetrads"]) == [*odd, (2**40 + 1, "next", None, None)]


def test_a_dump_is_one_instant_of_all_stores_while_writes_go_on(running, monkeypatch):
    stop, one_by_one, begin = threading.Event(), threading.Lock(), copying.begin_snapshot

    def begin_late(connection):
        with one_by_one:
            time.sleep(0.05)  # in which a writer that is not held back gets ahead
            begin(connection)

    monkeypatch.setattr(copying, "begin_snapshot", begin_late)

    def write_in_turn(engines):
        for name in itertools.takewhile(lambda _: not stop.is_set(), itertools.cycle(FILES)):
            write(engines[name], text="")

    with running() as stack, ThreadPoolExecutor() as threads:
        writer = threads.submit(write_in_turn, stack.engines)
        try:
            dumped = [dump(stack)[0] for _ in range(4)]
        finally:
            stop.set()
        writer.result()
    seen = [[counts[f"{name}.notes"] for name in FILES] for counts in dumped]
    assert seen[0] != seen[-1]
    for counts in seen:
        assert counts == sorted(counts, reverse=True)
        assert counts[0] - counts[-1] <= 1


def test_a_caller_that_stalls_does_not_hold_commits_for_ever(running, monkeypatch):
    monkeypatch.setattr(service, "SHUT_SECONDS", 0.2)
    with running() as stack, closing(calls._Call(stack.client.stores("geo").DumpStores)) as call:
        next(call.responses)
        write(stack.engines["roads"], text="after the wait")
        call.send([DumpStoresRequest()])
        with pytest.raises(XunluError, match=r"(?i)cancel"):
            next(call.responses)


def test_data_is_kept_unless_it_is_to_be_replaced(running, backup, monkeypatch):
    with running() as stack:
        write(stack.engines["tetrads"], number=1, text="mine")
        with pytest.raises(ConflictError, match="data already, in index"):
            load(stack, backup, replace=False)
        monkeypatch.setattr(calls, "holding_data", lambda _: [])  # as if it came a moment later
        with pytest.raises(ConflictError, match="index holds data"):
            load(stack, backup, replace=False)
        assert sum(len(rows(engine)) for engine in stack.engines.values()) == 1


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda whole, path: edited(whole, path, "UPDATE formats SET version = 9"), "has format 9"),
        (lambda whole, path: edited(whole, path, "DROP TABLE notes"), "is damaged"),
        (lambda whole, _: whole[:-4096] + b"\xff" * 4096, "damaged|Cannot open"),
        (lambda whole, _: whole[:-4096], "damaged|Cannot open"),
        (lambda *_: b"not a database" * 100, "Cannot open"),
    ],
    ids=["newer", "no table", "bad page", "cut short", "foreign"],
)
def test_one_bad_store_changes_no_service(running, backup, tmp_path, spoil, words):
    backup["index/tetrads.db"] = spoil(backup["index/tetrads.db"], tmp_path / "edited.db")
    with running() as stack:
        write(stack.engines["archive"], number=1, text="mine")
        with pytest.raises(ConflictError, match=f"(?:{words}).*Nothing was changed") as caught:
            load(stack, backup)
        assert "transit" not in str(caught.value)
        assert not calls.describe(stack.client).unfinished
        write(stack.engines["archive"], number=2, text="still writable")
        assert [row[1] for row in rows(stack.engines["archive"])] == ["mine", "still writable"]


def test_a_load_that_only_some_commit_is_known_until_it_is_repeated(running, backup, monkeypatch):
    def problems(stack):
        return list(stack.client.status("index").GetStatus(GetStatusRequest()).problems)

    commit = calls._commit
    with running() as stack, monkeypatch.context() as dying:
        dying.setattr(calls, "_commit", lambda every, origin: commit(every[:1], origin))
        load(stack, backup, replace=False)
    with running() as stack:
        assert calls.holding_data(stack.client) == ["crawler"]
        assert problems(stack) == [calls.cut_short("Monday's data")]
        with pytest.raises(ConflictError, match="Monday's data was cut short"):
            load(stack, backup, replace=False)
        load(stack, backup)
    with running() as stack:
        assert calls.holding_data(stack.client) == list(calls.STORING)
        assert not problems(stack)


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_a_damaged_store_does_not_pass_for_backed_up(running):
    with running() as stack:
        write(stack.engines["roads"], data=b"\0" * 100_000)
    path = stack.folder / FILES["roads"]
    whole = path.read_bytes()
    path.write_bytes(whole[:-8192] + b"\xff" * 8192)
    with running() as stack, pytest.raises(ConflictError, match=r"roads\.db is damaged"):
        dump(stack)


@pytest.mark.parametrize("file", ["index/later.db", "index/../outside.db", "later/store.db"])
def test_an_unknown_store_is_refused(running, backup, file):
    with running() as stack:
        with pytest.raises(InvalidInputError, match="later release"):
            load(stack, backup | {file: b"data"})
        assert not calls.holding_data(stack.client)
        assert not list(stack.folder.rglob("outside.db"))


def test_an_older_format_is_migrated_and_a_missing_store_is_emptied(running, backup):
    def shout(connection):
        connection.execute(NOTES.update().values(text=sa.func.upper(NOTES.c.text)))

    del backup["geo/roads.db"]
    with running(stores=[dataclasses.replace(s, migrations=(shout,)) for s in STORES]) as stack:
        write(stack.engines["roads"], text="mine")
        load(stack, backup)
        assert rows(stack.engines["ledger"]) == [(7, "BACKED UP", None, None)]
        assert rows(stack.engines["roads"]) == []


def test_readers_go_on_during_a_load_and_a_waiting_writer_is_refused(running, backup, reopened):
    with running() as stack, ThreadPoolExecutor() as threads:
        roads = stack.engines["roads"]
        write(roads, number=1, text="old")
        with closing(calls._Call(stack.client.stores("geo").LoadStores)) as call:
            pieces = chunks.split(["geo/roads.db"], lambda file: io.BytesIO(backup[file]))
            call.send([LoadStoresRequest(chunk=piece) for piece in pieces])
            call.send([LoadStoresRequest(prepare={"replace": True})])
            next(call.responses)
            late = threads.submit(write, roads, number=2, text="from the old data")
            assert rows(roads) == [(1, "old", None, None)]
            call.send([LoadStoresRequest(commit={})])
            next(call.responses)
        with pytest.raises(Unavailable, match="restore has replaced"):
            late.result()
        assert rows(roads) == [(7, "backed up", None, None)]
        assert reopened.acquire(timeout=60)
        assert [name for name, _ in calls.answering(stack.client)] == ["crawler", "index"]


@pytest.mark.cluster
@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_another_replica_may_not_write_and_opens_again(running, backup, reopened, tmp_path):
    with running() as one, running(tmp_path / "other") as other:
        load(one, backup)
        with pytest.raises(Unavailable, match="restore has replaced"):
            write(other.engines["ledger"], text="from the old data")
        assert all(reopened.acquire(timeout=60) for _ in range(2 * len(calls.STORING)))
        assert len(rows(other.engines["ledger"])) == 1
        with running(tmp_path / "third") as third:  # the refused write has kept no lock
            load(third, backup)


def test_the_read_token_neither_dumps_nor_loads(running, backup):
    with (
        running(token="w" * 32, read_token="r" * 32) as stack,
        Client(stack.client.addresses, settings=Settings(token="r" * 32)) as stack.client,
    ):
        with pytest.raises(ForbiddenError):
            dump(stack)
        with pytest.raises(ForbiddenError):
            load(stack, backup)


def test_what_a_killed_transfer_left_is_removed(running):
    with running() as stack:
        (stack.folder / "transit" / "left").mkdir(parents=True)
        dump(stack)
    assert not list((stack.folder / "transit").iterdir())


def test_originals_are_refused_in_use_and_whole_after_a_crash(tmp_path):
    with Storage(tmp_path / "live").open(STORES[0]) as engine:
        write(engine, text="only in the log")
        with pytest.raises(ConflictError, match="in use"), claiming(tmp_path / "live"):
            pass
        (tmp_path / "crashed/crawler").mkdir(parents=True)
        for name in ("crawler/archive.db", "crawler/archive.db-wal"):
            (tmp_path / "crashed" / name).write_bytes((tmp_path / "live" / name).read_bytes())
    with claiming(tmp_path / "crashed") as files:
        assert files == ["crawler/archive.db"]
        assert b"only in the log" in (tmp_path / "crashed" / files[0]).read_bytes()
