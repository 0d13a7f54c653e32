import gc
import shutil
from types import SimpleNamespace

import pytest

from index_svc import fields
from index_svc.engines import Engine
from index_svc.source.database import open_source
from xunlu.database import Storage
from xunlu.errors import ConflictError, OverloadedError, UnavailableError


@pytest.fixture
def folder(tmp_path, index_at, entry):
    with index_at(tmp_path) as index:
        index.put([entry("a", "封闭"), entry("b", "封闭")])
    return tmp_path


@pytest.fixture
def reopened(folder, engine, index_at, found):
    def search(engine=engine):
        with index_at(folder, engine=engine) as index:
            return sorted(found(index, "封闭"))

    return search


def test_changes_that_the_engine_missed_are_applied(folder, reopened, entry, caplog):
    with open_source(Storage(folder)) as source:
        source.put([entry("c", "封闭"), entry("a", "通车")])
        source.withdraw(["b"])
    assert reopened() == ["c"]
    assert not caplog.records


def test_a_change_applied_twice_counts_once(folder, engine, reopened, caplog):
    checkpoint = folder / "index" / engine / "checkpoint.json"
    checkpoint.write_text(checkpoint.read_text().replace('"sequence":2', '"sequence":0'))
    assert reopened() == ["a", "b"]
    assert not caplog.records


def test_a_deleted_engine_is_rebuilt(folder, engine, reopened):
    shutil.rmtree(folder / "index" / engine)
    assert reopened() == ["a", "b"]


@pytest.mark.filterwarnings("ignore::ResourceWarning")
@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_text("?")])
def test_a_damaged_engine_is_rebuilt(folder, engine, reopened, damage):
    for path in list((folder / "index" / engine).iterdir()):
        if path.name != "checkpoint.json":
            damage(path)
    assert reopened() == ["a", "b"]
    gc.collect()  # Whoosh leaves open the file that it could not read


def test_an_engine_of_another_format_is_rebuilt(reopened, monkeypatch, caplog):
    monkeypatch.setattr(fields, "FORMAT", fields.FORMAT + 1)
    assert reopened() == ["a", "b"]
    assert f"format {fields.FORMAT - 1}" in caplog.text


def test_an_engine_of_another_database_is_rebuilt(folder, reopened, entry):
    (folder / "index" / "tetrads.db").unlink()
    with open_source(Storage(folder)) as source:
        source.put([entry("x", "通车"), entry("y", "封闭")])
    assert reopened() == ["y"]


def test_the_engine_can_be_changed(reopened):
    assert reopened("whoosh") == reopened("tantivy") == ["a", "b"]


def test_an_older_copy_of_the_database_is_noticed_by_every_engine(
    folder, index_at, reopened, entry
):
    database = folder / "index" / "tetrads.db"
    older = database.read_bytes()
    with index_at(folder) as index:
        index.put([entry("a", "通车")])
    assert reopened("whoosh") == reopened("tantivy") == ["b"]
    database.write_bytes(older)
    with index_at(folder) as index:
        index.put([entry("b", "通车")])  # the same sequence number and count as before
    assert reopened("whoosh") == reopened("tantivy") == reopened() == ["a"]


def test_a_second_writer_is_refused_and_deletes_nothing(folder, index_at, entry, found):
    with index_at(folder) as first:
        files = set(folder.rglob("*"))
        with pytest.raises(ConflictError, match="in use by another process"), index_at(folder):
            pass
        assert set(folder.rglob("*")) >= files
        first.put([entry("c", "封闭")])
        assert sorted(found(first, "封闭")) == ["a", "b", "c"]


def test_a_full_disk_is_not_taken_for_damage(folder, reopened, entry, monkeypatch, caplog):
    with open_source(Storage(folder)) as source:
        source.put([entry("c", "封闭")])

    def fail(*_):
        raise ValueError("An index writer was killed")

    with monkeypatch.context() as full:
        full.setattr(Engine, "write", fail)
        full.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
        with pytest.raises(OverloadedError, match="is full"):
            reopened()
    assert reopened() == ["a", "b", "c"]
    assert not caplog.records


def test_lazy_writes_share_a_commit_and_no_search_misses_them(
    tmp_path, engine, index_at, entry, found, reopened, monkeypatch
):
    monkeypatch.setattr("index_svc.replicas.backlog.LAZY_SECONDS", 3600)
    with index_at(tmp_path) as index:
        index.put([entry("c", "封闭")], lazy=True)
        index.put([entry("d", "封闭")], lazy=True)
        assert index.withdraw(["a"], lazy=True) == 1
        stats = index.stats()
        assert stats.sequence - stats.applied == (0 if engine == "opensearch" else 3)
        assert sorted(found(index.current(), "封闭")) == ["b", "c", "d"]
        index.put([entry("e", "封闭")], lazy=True)
    assert reopened() == ["b", "c", "d", "e"]


@pytest.mark.parametrize("step", ["write", "commit"])
def test_what_was_staged_outlives_a_failure(tmp_path, index_at, entry, found, monkeypatch, step):
    def fail(*_):
        raise OSError("Input/output error")

    monkeypatch.setattr("index_svc.replicas.backlog._UNSTAGED", 1)
    with index_at(tmp_path) as index:
        index.put([entry("a", "封闭"), entry("b", "封闭")], lazy=True)
        with monkeypatch.context() as broken:
            broken.setattr(Engine, step, fail)
            with pytest.raises(UnavailableError):
                index.put([entry("a", "通车"), entry("c", "封闭")])
            with pytest.raises(UnavailableError):  # no more is promised for later
                index.put([entry("d", "封闭")], lazy=True)
        index.put([entry("e", "封闭")], lazy=True)
        assert sorted(found(index.current(), "封闭")) == ["b", "c", "d", "e"]
