"""Several replicas on one PostgreSQL."""

import shutil
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack

import pytest
import sqlalchemy as sa

from benchmarks.cluster.stack import reserved_port
from index_svc.engines import Engine
from index_svc.index import SHARED_EXPORTS, SHARED_WRITES
from index_svc.replicas import follower, replica
from index_svc.routes.store import open_saved_routes
from index_svc.service import IndexService
from index_svc.source import database as source
from index_svc.source.tables import TETRADS
from xunlu.client import Client
from xunlu.database import Storage
from xunlu.errors import OverloadedError, UnavailableError
from xunlu.serving import process
from xunlu.v1 import index_pb2 as pb
from xunlu.v1.route_pb2 import Route

pytestmark = pytest.mark.cluster


@pytest.fixture(scope="module")
def engine():
    return "tantivy"


@pytest.fixture
def url(postgres):
    return postgres.new_database()


@pytest.fixture
def start(tmp_path, url, index_at):
    """Start a replica. They all share a data directory, unless one is given a folder."""
    with ExitStack() as running:
        yield lambda folder="": running.enter_context(index_at(tmp_path / folder, database_url=url))


@pytest.fixture
def idle(monkeypatch):
    """Replicas catch up only when a search makes them."""
    monkeypatch.setattr(follower, "POLL_SECONDS", 600)


@pytest.fixture
def reopening(monkeypatch):
    asked = threading.Event()
    monkeypatch.setattr(process, "reopen", asked.set)
    return asked


def test_every_replica_reads_every_write(idle, start, entry, found):
    one, other = start(), start()
    one.put([entry("a", "封闭"), entry("b", "封闭")])
    assert sorted(found(other.current(), "封闭")) == ["a", "b"]
    other.put([entry("a", "通车")])
    other.withdraw(["b"])
    for each in (one, other, start("elsewhere")):
        assert (found(each.current(), "封闭"), found(each, "通车")) == ([], ["a"])


def test_replicas_that_start_and_write_at_once_agree(start, entry, found):
    def write(number):
        for turn in range(5):
            key = f"{number}x{turn}"
            replicas[number % 3].put([entry(key, key), entry("contested", f"封闭/{key}y")])
            assert found(replicas[(number + 1) % 3].current(), key) == [key]

    with ThreadPoolExecutor(6) as threads:
        replicas = list(threads.map(start, [""] * 3))
        writing, seen, after = [threads.submit(write, n) for n in range(6)], {}, 0
        while not all(each.done() for each in writing) or after < 60:
            assert not any(each.done() and each.result() for each in writing)
            for change in replicas[0].feed.page(after, 100, with_terms=True):
                seen[change.entry.tetrad.id], after = change.entry, change.sequence
    assert (len(seen), after) == (31, 60)  # a reader that only goes forward has missed nothing
    last = seen["contested"].terms.text.split()[-1]
    assert [found(each.current(), last) for each in replicas] == [["contested"]] * 3


def test_every_call_that_uses_the_engine_catches_up(idle, start, entry):
    one, other = start(), start()
    with reserved_port() as port, Client({"geo": f"127.0.0.1:{port}"}, retries=False) as nobody:
        service = IndexService(other, None, nobody, nobody)
        for number, (method, request) in enumerate(
            {
                service.Search: pb.SearchRequest(),
                service.ListMarks: pb.ListMarksRequest(),
                service.ExportHits: pb.ExportHitsRequest(),
                service.GetTetrad: pb.GetTetradRequest(id="1", query="封闭"),
                service.SuggestNames: pb.SuggestNamesRequest(prefix="解放"),
                service.GetDigest: pb.GetDigestRequest(),
                service.GetIndexStats: pb.GetIndexStatsRequest(),
            }.items(),
            1,
        ):
            one.put([entry(str(number), "封闭")])
            assert other.stats().applied == number - 1
            method(request, None)
            assert other.stats().applied == number, method


def test_a_replica_that_is_behind_refuses_and_holds_up_no_other(start, entry, found, monkeypatch):
    monkeypatch.setattr(follower, "WAIT_SECONDS", 0.05)
    one, slow = start(), start()
    with slow._replica._applying:
        one.put([entry("a", "封闭")])
        with pytest.raises(UnavailableError, match="yet to apply change 1"):
            slow.current()
        assert (slow.stats().sequence, slow.stats().applied) == (1, 0)
        assert found(one.current(), "封闭") == ["a"]


def test_a_tetrad_that_is_rewritten_during_a_catch_up_is_never_missing(
    idle, start, entry, found, monkeypatch
):
    monkeypatch.setattr(source, "_CHANGES_A_PAGE", 1)
    monkeypatch.setattr(replica, "_CHANGES_A_COMMIT", 1)
    one, behind = start(), start()
    one.put([entry(key, "封闭") for key in "abc"])
    write, settled = Engine.write, {}

    def overtaken(engine, *changes):
        if not settled:
            one.source.put([entry("b", "封闭/施工")])
        settled[behind.stats().applied] = behind._replica.progress.settled
        write(engine, *changes)

    monkeypatch.setattr(Engine, "write", overtaken)
    assert sorted(found(behind.current(), "封闭")) == ["a", "b", "c"]
    assert settled == {0: 0, 1: 0, 3: 0}  # at 3 it had all that was asked for, but not b


def test_a_fault_is_named_and_outlived(idle, start, entry, found, monkeypatch):
    one, broken = start(), start()
    one.put([entry("a", "封闭")])

    def fail(*_):
        raise OSError("Input/output error")

    with monkeypatch.context() as failing:
        failing.setattr(Engine, "write", fail)
        with pytest.raises(UnavailableError, match=r"cannot write to .*Input/output"):
            broken.current()
        assert "Input/output" in broken.stats().fault
        assert (broken.is_stuck(), one.is_stuck()) == (True, False)
    assert (found(broken.current(), "封闭"), broken.stats().fault) == (["a"], "")
    assert not broken.is_stuck()


def test_exports_leave_connections_for_searches(idle, start, entry, found):
    one, other = start(), start()
    one.put([entry(str(number), "封闭") for number in range(3)])
    request = pb.SearchRequest(query="封闭", with_text=True)
    streams = [other.export(request) for _ in range(SHARED_EXPORTS)]
    assert [next(each).total for each in streams] == [3] * SHARED_EXPORTS
    with pytest.raises(OverloadedError, match="exports under way"):
        next(other.export(request))
    one.put([entry("0", "通车")])
    assert found(other.current(), "通车") == ["0"]
    streams.clear()
    assert next(other.export(request)).total == 2


def test_writes_that_are_held_up_leave_threads_for_searches(start, entry, found):
    frozen, other = start(), start()
    other.put([entry("a", "封闭")])
    with ThreadPoolExecutor(SHARED_WRITES + 1) as threads, frozen.source._writing():
        writes = [threads.submit(other.put, [entry("b", "封闭")]) for _ in range(SHARED_WRITES + 1)]
        assert isinstance(next(as_completed(writes)).exception(), OverloadedError)
        assert found(other.current(), "封闭") == ["a"]
    assert sum(each.exception() is None for each in writes) == SHARED_WRITES


def test_a_lost_data_directory_is_noticed_and_its_successor_left_alone(
    idle, start, tmp_path, entry, found, reopening
):
    old = start()
    old.put([entry("a", "封闭")])
    shutil.rmtree(tmp_path / "index")
    new = start()
    with pytest.raises(UnavailableError, match="was deleted"):
        old.put([entry("b", "封闭")])
    with pytest.raises(UnavailableError):
        old.current()
    assert reopening.wait(60)
    assert sorted(found(new.current(), "封闭")) == ["a", "b"]


def test_a_database_that_went_back_is_noticed_by_all(
    idle, start, index_at, tmp_path, url, entry, found, reopening
):
    running = start("running")
    running.put([entry("a", "封闭"), entry("lost", "封闭")])
    with index_at(tmp_path / "stopped", database_url=url):
        pass
    with Storage(tmp_path, url).open(source.STORE) as database, database.begin() as connection:
        connection.execute(sa.delete(TETRADS).where(TETRADS.c.id == "lost"))
    for call in (running.current, lambda: running.put([entry("x")])):
        with pytest.raises(UnavailableError, match="replaced"):
            call()
    assert reopening.wait(60)
    start("running").put([entry("b", "通车")])  # the same sequence number as the lost change
    assert [found(start("stopped"), word) for word in ("封闭", "通车")] == [["a"], ["b"]]


def test_a_restart_of_the_database_is_outlived(start, postgres, entry, found):
    one, other = start(), start()
    postgres.restart()
    one.put([entry("a", "封闭")])
    assert found(other.current(), "封闭") == ["a"]


def test_a_route_saved_on_two_replicas_at_once_is_new_once(tmp_path, url):
    with (
        open_saved_routes(Storage(tmp_path, url)) as one,
        open_saved_routes(Storage(tmp_path, url)) as other,
        ThreadPoolExecutor(8) as threads,
    ):
        replaced = threads.map(lambda routes: routes.put(Route(name="通勤")), [one, other] * 8)
        assert sum(replaced) == 15
        other.delete("通勤")
        assert one.outlines() == []
