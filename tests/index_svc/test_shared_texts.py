"""Several replicas on one PostgreSQL and one OpenSearch."""

import secrets
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from index_svc import fields
from index_svc.index import open_index
from index_svc.replicas import follower
from xunlu.database import Storage
from xunlu.errors import UnavailableError
from xunlu.serving import process
from xunlu.settings import Settings

pytestmark = pytest.mark.cluster

WRITE = "index_svc.engines.opensearch.Texts.write"


@pytest.fixture
def settings(tmp_path, postgres, opensearch):
    name = f"shared{secrets.token_hex(4)}"
    yield Settings(
        data_dir=str(tmp_path),
        database_url=postgres.new_database(),
        engine="opensearch",
        opensearch_url=opensearch.url,
        opensearch_index=name,
        opensearch_shards=1,
        opensearch_replicas=0,
    )
    opensearch.ask("DELETE", f"/{name}-*")


@pytest.fixture
def indexes(settings, opensearch):
    return lambda: set(opensearch.ask("GET", f"/{settings.opensearch_index}-*/_alias"))


@pytest.fixture
def running(settings):
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def start(settings, running, segment):
    return lambda *_: running.enter_context(open_index(settings, Storage.of(settings), segment))


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_replicas_that_start_and_write_at_once_share_one_index(start, indexes, entry, found):
    def write(number):
        replicas[number % 3].put([entry(f"k{number}", f"封闭/k{number}")])
        return found(replicas[(number + 1) % 3].current(), f"k{number}")

    with ThreadPoolExecutor(3) as threads:
        replicas = list(threads.map(start, range(3)))
        assert list(threads.map(write, range(9))) == [[f"k{n}"] for n in range(9)]
    replicas[0].withdraw([f"k{n}" for n in range(8)])
    built = indexes()
    assert [found(each.current(), "封闭") for each in (*replicas, start())] == [["k8"]] * 4
    assert indexes() == built
    assert len(built) == 1


def test_searches_go_on_while_the_texts_take_no_writes(start, entry, found, monkeypatch):
    def refuse(*_):
        raise UnavailableError("OpenSearch has no leader.")

    one, other = start(), start()
    one.put([entry("a", "封闭")])
    with monkeypatch.context() as leaderless:
        leaderless.setattr(WRITE, refuse)
        with pytest.raises(UnavailableError, match="no leader"):
            one.put([entry("b", "封闭")])
        assert [found(each.current(), "封闭") for each in (one, other)] == [["a"]] * 2
        stats = one.stats()
        assert (stats.applied, stats.sequence, stats.fault) == (1, 2, "OpenSearch has no leader.")
    wait_until(lambda: other.stats().applied == 2)  # with no further write to prompt it
    assert sorted(found(other, "封闭")) == ["a", "b"]


def test_a_deleted_index_gives_no_answer_until_it_is_whole_again(
    start, settings, opensearch, entry, found
):
    one, other = start(), start()
    one.put([entry("a", "封闭")])
    with Storage.of(settings).lock("texts"):
        opensearch.ask("DELETE", f"/{settings.opensearch_index}-*")
        for call in (lambda: found(other.current(), "封闭"), lambda: one.put([entry("b", "封闭")])):
            with pytest.raises(UnavailableError):
                call()
    wait_until(lambda: other.stats().applied == 2)
    assert sorted(found(other.current(), "封闭")) == ["a", "b"]


def test_texts_that_lack_a_tetrad_are_built_anew_at_a_start(
    start, indexes, opensearch, entry, found
):
    one = start()
    one.put([entry("a", "封闭"), entry("b", "封闭")])
    (old,) = indexes()
    opensearch.ask("DELETE", f"/{old}/_doc/1?refresh=true")
    start()
    assert old not in indexes()
    one.put([entry("c", "封闭")])
    assert sorted(found(one.current(), "封闭")) == ["a", "b", "c"]


def test_a_new_format_is_built_beside_the_old(start, entry, found, monkeypatch):
    monkeypatch.setattr(follower, "TEXTS_WAIT_SECONDS", 120)
    old = start()
    old.put([entry("a", "封闭")])
    text, during = fields.text, []

    def searching_meanwhile(each):
        during.append(found(old, "封闭"))
        return text(each)

    with monkeypatch.context() as upgraded:
        upgraded.setattr(fields, "FORMAT", fields.FORMAT + 1)
        upgraded.setattr(fields, "text", searching_meanwhile)
        new = start()
    assert during == [["a"]]
    old.put([entry("b", "封闭")])
    new.put([entry("c", "封闭")])
    assert [sorted(found(each.current(), "封闭")) for each in (old, new)] == [["a", "b", "c"]] * 2


def test_the_texts_of_a_replaced_database_are_dropped(
    start, running, indexes, entry, found, monkeypatch
):
    reopening = threading.Event()
    monkeypatch.setattr(process, "reopen", reopening.set)
    index = start()
    index.put([entry("a", "封闭")])
    index.source.history.end()
    assert reopening.wait(120)
    running.close()
    assert not indexes()
    assert found(start(), "封闭") == ["a"]
