"""Replicas on one PostgreSQL, and each way in which it or they can fail."""

import signal
import subprocess
import sys
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

import psutil
import psycopg
import pytest
import sqlalchemy as sa

from xunlu.database import LockTakenError, Storage, Store, connecting, dialect, take_write_lock
from xunlu.database import postgres as pooling
from xunlu.errors import ConflictError, InvalidInputError, OverloadedError, UnavailableError

pytestmark = pytest.mark.cluster

ROADS = sa.Table("roads", sa.MetaData(), sa.Column("name", sa.Text, primary_key=True))
STORE = Store("roads", "roads.db", ROADS.metadata)
NOWHERE = Path("/nonexistent")


@pytest.fixture
def url(postgres):
    return postgres.new_database()


@pytest.fixture
def engine(url):
    with Storage(NOWHERE, url).open(STORE) as opened:
        yield opened


def add(engine, name):
    with engine.begin() as connection:
        connection.execute(ROADS.insert().values(name=name))


def names(engine):
    with engine.connect() as connection:
        return connection.scalars(ROADS.select().order_by(ROADS.c.name)).all()


def refusal(url, kind):
    """All that a log could show of the failure to open a store."""
    with pytest.raises(kind) as caught, Storage(NOWHERE, url).open(STORE):
        pass
    return "".join(traceback.format_exception(caught.value))


def test_replicas_that_start_together_create_and_migrate_once(url):
    ready, migrated = threading.Barrier(8), []

    def start(store):
        ready.wait()
        with Storage(NOWHERE, url).open(store) as engine:
            return names(engine)

    with ThreadPoolExecutor(8) as replicas:
        for store in (STORE, replace(STORE, migrations=(migrated.append,))):
            assert list(replicas.map(start, [store] * 8)) == [[]] * 8
    assert len(migrated) == 1


def test_a_statement_may_have_more_values_than_the_protocol_counts(engine):
    add(engine, "100%'\0")
    wanted = ROADS.c.name.in_(["100%'\0", *map(str, range(66_000))])
    with engine.connect() as connection:
        assert connection.scalar(ROADS.select().where(wanted)) == "100%'\0"


def test_all_stores_share_a_bounded_pool(url, monkeypatch):
    monkeypatch.setattr(pooling, "POOL_SECONDS", 0.01)
    storage = Storage(NOWHERE, url)
    with storage.open(STORE) as one, storage.open(replace(STORE, name="other")) as other:
        with ExitStack() as held:
            for _ in range(pooling.CONNECTIONS):
                held.enter_context(one.connect())
            with pytest.raises(OverloadedError, match="connections"):
                names(other)
        assert names(other) == []


def test_a_crash_fails_the_open_transaction_and_is_waited_out(postgres, engine, monkeypatch):
    monkeypatch.setattr(connecting, "RESTART_SECONDS", 120)
    add(engine, "committed")
    with engine.connect() as connection:
        connection.execute(ROADS.insert().values(name="not committed"))
        names(engine)  # which leaves a second connection in the pool, soon dead
        postgres.kill()
        with ThreadPoolExecutor(1) as thread:
            waiting = thread.submit(names, engine)
            postgres.start()
        with pytest.raises(UnavailableError, match="was lost"):
            connection.commit()
    assert waiting.result() == ["committed"]


def test_an_outage_is_named_and_ends_by_itself(postgres, engine, url, monkeypatch):
    monkeypatch.setattr(connecting, "RESTART_SECONDS", 0.2)
    one, other = Storage(NOWHERE, url), Storage(NOWHERE, url)
    with one.lock("a") as check:
        postgres.stop()
        try:
            with pytest.raises(UnavailableError, match=f"Cannot reach .*:{postgres.port}/xunlu"):
                names(engine)
            assert postgres.password not in refusal(url, UnavailableError)
        finally:
            postgres.start()
        with pytest.raises(UnavailableError, match="lock on a was lost"):
            check()
        with other.lock("a", wait=False):
            assert names(engine) == []
    with one.lock("a", wait=False) as check:
        check()


def test_a_frozen_server_is_an_outage(postgres, url, monkeypatch):
    monkeypatch.setattr(dialect, "PING_SECONDS", 0.2)
    monkeypatch.setattr(connecting, "RESTART_SECONDS", 0.2)
    monkeypatch.setattr(connecting, "PGconn", None)  # whose ping would stop the whole process
    server = psutil.Process(int((postgres.folder / "data/postmaster.pid").read_text().split()[0]))
    with Storage(NOWHERE, f"{url}?connect_timeout=3").open(STORE) as engine:
        with ExitStack() as frozen:
            for process in (server, *server.children()):
                with suppress(psutil.NoSuchProcess):
                    process.suspend()
                    frozen.callback(process.resume)
            with pytest.raises(UnavailableError, match=r"Cannot reach .*timeout"):
                names(engine)
        assert names(engine) == []


def test_a_full_disk_is_named_and_ends_by_itself(postgres, url):
    with Storage(NOWHERE, url).open(STORE), psycopg.connect(url) as connection:
        [(name,)] = connection.execute("SELECT pg_relation_filepath('xunlu_roads.roads')")
    file = postgres.folder / "data" / name
    kept = file.rename(file.with_suffix(".kept"))
    file.symlink_to("/dev/full")  # each write to it fails as on a full disk
    with (
        Storage(NOWHERE, url).open(STORE) as engine,
        pytest.raises(OverloadedError, match=r"disk is full.*No space left"),
    ):
        add(engine, "滨江路")
    kept.replace(file)
    with Storage(NOWHERE, url).open(STORE) as engine:
        add(engine, "滨江路")
        assert names(engine) == ["滨江路"]


HOLDER = """
import pathlib, sys
from xunlu.database import Storage, replica_locks
replica_locks.FROZEN_SECONDS = 2
with Storage(pathlib.Path(), sys.argv[1]).lock("a"):
    print(flush=True)
    sys.stdin.read()
"""


@pytest.mark.parametrize("fate", [signal.SIGKILL, signal.SIGSTOP])
def test_a_dead_or_frozen_replica_loses_its_lock(url, fate):
    storage = Storage(NOWHERE, url)
    command = [sys.executable, "-c", HOLDER, url]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        try:
            holder.stdout.readline()
            with pytest.raises(LockTakenError), storage.lock("a", wait=False):
                pass
            holder.send_signal(fate)
            with storage.lock("a") as check:
                check()
        finally:
            holder.kill()


def test_a_silent_writer_is_rolled_back_for_the_next(engine):
    with engine.connect() as silent:
        take_write_lock(silent, "a", idle_seconds=1)
        silent.execute(ROADS.insert().values(name="late"))
        with engine.begin() as connection:
            take_write_lock(connection, "a")
        with pytest.raises(UnavailableError):
            silent.commit()
    assert names(engine) == []


def test_a_wrong_password_database_or_encoding_is_named(postgres, url):
    wrong = postgres.password[::-1]
    said = refusal(url.replace(postgres.password, wrong), ConflictError)
    assert "password authentication failed" in said
    assert wrong not in said
    assert '"absent" does not exist' in refusal(postgres.url("absent"), ConflictError)
    latin = postgres.new_database("ENCODING LATIN1 TEMPLATE template0")
    assert "encoding LATIN1" in refusal(latin, ConflictError)


def test_an_ordinary_user_needs_the_right_to_create_and_a_free_connection(postgres, url):
    theirs = url.replace("xunlu:", "ordinary:")
    with psycopg.connect(url, autocommit=True) as admin:
        admin.execute(f"CREATE USER ordinary PASSWORD '{postgres.password}'")
        assert "lacks a right" in refusal(theirs, ConflictError)
        admin.execute(f"GRANT CREATE ON DATABASE {admin.info.dbname} TO ordinary")
        with Storage(NOWHERE, theirs).open(STORE) as engine:
            assert names(engine) == []
        admin.execute("ALTER USER ordinary CONNECTION LIMIT 0")
        assert "no connection to spare" in refusal(theirs, OverloadedError)


@pytest.mark.parametrize(
    "written",
    [
        "mysql://xunlu:hunter2@127.0.0.1/xunlu",
        "postgresql://xunlu:a@hunter2@127.0.0.1/xunlu",
        "postgresql://xunlu:hunter2/a@127.0.0.1/xunlu",
        "postgresql://xunlu:hunter2%@127.0.0.1/xunlu",
    ],
)
def test_a_malformed_url_is_never_quoted(written):
    said = refusal(written, InvalidInputError)
    assert "must look like" in said
    assert "hunter2" not in said
