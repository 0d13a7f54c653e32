"""What every store can count on, with SQLite and with PostgreSQL."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from random import Random

import pytest
import sqlalchemy as sa

from xunlu.database import LockTakenError, Storage, Store, begin_snapshot, insert, take_write_lock
from xunlu.errors import ConflictError, OverloadedError

TABLES = sa.MetaData()
ROADS = sa.Table(
    "roads",
    TABLES,
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("name", sa.Text, unique=True),
    sa.Column("lanes", sa.Integer),
)
STORE = Store("roads", "a folder?/roads.db", TABLES)
NAME = sa.select(ROADS.c.name)


def add_width(connection):
    connection.exec_driver_sql("ALTER TABLE roads ADD COLUMN width INTEGER")


def widen(connection):
    connection.execute(ROADS.update().values(lanes=ROADS.c.lanes * 2))


def run(engine, statement, rows=None):
    with engine.begin() as connection:
        result = connection.execute(statement, rows)
        return result.scalars().all() if statement.is_select else None


@pytest.fixture
def engine(storage):
    with storage.open(STORE) as opened:
        yield opened


@pytest.fixture
def filled(storage):
    with storage.open(STORE) as engine:
        run(engine, ROADS.insert().values(name="滨江路", lanes=2))
    return storage


def test_rows_outlast_the_opening(filled):
    with filled.open(STORE) as engine:
        assert (run(engine, NAME), filled.stores) == (["滨江路"], {STORE: engine})
    assert filled.stores == {}


def test_stores_with_the_same_tables_are_apart(filled):
    with filled.open(STORE), filled.open(Store("others", "others.db", TABLES)) as others:
        assert run(others, NAME) == []


def test_each_migration_runs_once(filled):
    for migrations in [(widen,), (widen,), (widen, add_width, widen)]:
        with filled.open(replace(STORE, migrations=migrations)) as engine:
            lanes = run(engine, sa.select(ROADS.c.lanes))
    assert lanes == [8]


def test_a_new_store_needs_no_migration(storage):
    with storage.open(replace(STORE, migrations=(pytest.fail,))) as engine:
        assert run(engine, NAME) == []


def test_a_failed_migration_changes_nothing(filled):
    broken = replace(STORE, migrations=(add_width, widen, lambda _: 1 / 0))
    with pytest.raises(ZeroDivisionError), filled.open(broken):
        pass
    with filled.open(replace(STORE, migrations=(add_width,))) as engine:
        assert run(engine, sa.select(ROADS.c.lanes)) == [2]


def test_a_newer_format_is_refused(filled):
    newer = replace(STORE, migrations=(widen,))
    with filled.open(newer):
        pass
    with pytest.raises(ConflictError, match=r"roads.* has format 2"), filled.open(STORE):
        pass
    with filled.open(newer) as engine:
        assert run(engine, sa.select(ROADS.c.lanes)) == [4]


@pytest.mark.parametrize("journal", ["WAL", "DELETE"])
def test_a_newer_file_keeps_every_byte(tmp_path, journal):
    with Storage(tmp_path).open(replace(STORE, migrations=(widen,))) as engine:
        run(engine, sa.text(f"PRAGMA journal_mode = {journal}"))
    before = (tmp_path / STORE.file).read_bytes()
    with pytest.raises(ConflictError, match="has format 2"), Storage(tmp_path).open(STORE):
        pass
    assert (tmp_path / STORE.file).read_bytes() == before


def test_a_file_has_one_writer(tmp_path):
    with (
        Storage(tmp_path).open(STORE),
        pytest.raises(ConflictError, match="in use"),
        Storage(tmp_path).open(STORE),
    ):
        pass


def test_a_file_that_is_no_database_is_named(tmp_path):
    (tmp_path / "roads.db").write_text("not a database, though long enough to have a header" * 9)
    store = replace(STORE, file="roads.db")
    with pytest.raises(ConflictError, match=r"Cannot open .*roads"), Storage(tmp_path).open(store):
        pass


def test_a_full_file_is_said_to_be(tmp_path):
    with Storage(tmp_path).open(STORE) as engine:
        run(engine, sa.text("PRAGMA max_page_count = 20"))
        with pytest.raises(OverloadedError, match="disk is full"):
            run(engine, ROADS.insert().values(name="路" * 100_000))
        assert run(engine, NAME) == []


def test_one_machine_never_loads_the_driver(tmp_path):
    program = """
import pathlib, sys, sqlalchemy
from xunlu.database import Storage, Store
storage = Storage(pathlib.Path(sys.argv[1]))
with storage.open(Store("a", "a.db", sqlalchemy.MetaData())), storage.lock("a"):
    print([name for name in sys.modules if "psycopg" in name or "postgres" in name])
"""
    assert subprocess.check_output([sys.executable, "-c", program, tmp_path]) == b"[]\n"


def test_any_text_is_kept_found_and_sorted_by_code_point(engine):
    chance = Random(1)
    alphabet = "\0\1\2 %_'\\aAbB-é桂林𠮷"
    names = {"".join(chance.choices(alphabet, k=chance.randrange(5))) for _ in range(500)}
    names.add("".join(chr(chance.randrange(0x4E00, 0x9FA5)) for _ in range(2_000)))
    run(engine, ROADS.insert(), [{"name": name} for name in names])
    ordered = NAME.order_by(ROADS.c.name)
    assert run(engine, ordered) == sorted(names)
    assert run(engine, ordered.where(ROADS.c.name.in_(names))) == sorted(names)
    assert run(engine, ordered.where(ROADS.c.name > "\0")) == sorted(n for n in names if n > "\0")
    with pytest.raises(sa.exc.IntegrityError):
        run(engine, ROADS.insert().values(name=max(names, key=len)))


def test_integers_have_64_bits_and_null_is_the_least(engine):
    lanes = ROADS.c.lanes
    run(engine, ROADS.insert(), [{"number": 2**40 + n, "lanes": n or None} for n in (0, 1, 2**40)])
    assert run(engine, sa.select(lanes).order_by(lanes)) == [None, 1, 2**40]
    assert run(engine, sa.select(lanes).order_by(lanes.desc())) == [2**40, 1, None]
    assert repr(run(engine, sa.select(sa.func.sum(lanes)))) == repr([2**40 + 1])


def test_an_insert_can_update(engine):
    for lanes in (2, 3):
        new = insert(ROADS).values(number=1, lanes=lanes)
        more = {"lanes": ROADS.c.lanes + new.excluded.lanes}
        run(engine, new.on_conflict_do_update(["number"], set_=more))
    run(engine, new.on_conflict_do_nothing())
    assert run(engine, sa.select(ROADS.c.lanes)) == [5]


def test_a_snapshot_does_not_see_later_writes(engine):
    with engine.connect() as connection:
        begin_snapshot(connection)
        assert connection.scalar(NAME) is None
        run(engine, ROADS.insert().values(name="滨江路"))
        assert connection.scalar(NAME) is None
    assert run(engine, NAME) == ["滨江路"]


def test_writers_with_the_lock_lose_no_update(engine):
    def count_up(_):
        with engine.begin() as connection:
            take_write_lock(connection, "lanes")
            lanes = connection.scalar(sa.select(ROADS.c.lanes))
            connection.execute(ROADS.update().values(lanes=lanes + 1))

    run(engine, ROADS.insert().values(lanes=0))
    with ThreadPoolExecutor(10) as threads:
        list(threads.map(count_up, range(60)))
    assert run(engine, sa.select(ROADS.c.lanes)) == [60]


def test_a_lock_keeps_out_other_threads_and_no_other_name(storage):
    def take(name):
        with storage.lock(name, wait=False) as check:
            check()
        return threading.current_thread()

    with ThreadPoolExecutor(1) as other:
        with storage.lock("a"):
            assert other.submit(take, "b").result()
            assert isinstance(other.submit(take, "a").exception(), LockTakenError)
        assert other.submit(take, "a").result()
