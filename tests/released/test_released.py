"""What a release stored opens whole: as it lies, from a backup, and moved to a cluster.

Only single commands are run, which visit no source: the sample site's port is long gone.
"""

import json
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from tests.system.conftest import Xunlu
from xunlu.settings import load_settings
from xunlu.stack import connected

ARCHIVES = sorted(Path(__file__).parent.glob("*.tar.xz"))
OF_THE_MOMENT = {"condition", "next_visit", "state", "states"}
OF_THE_INSTALLATION = {"formats", "identity", "loads"}
"""Tables that a restore writes afresh."""


@pytest.fixture(params=ARCHIVES, ids=lambda path: path.name)
def released(request, tmp_path):
    with tarfile.open(request.param) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(tmp_path)
    xunlu = Xunlu(tmp_path / "data")
    xunlu.answers = json.loads((tmp_path / "answers.json").read_text())
    return xunlu


def cut_to(old, new):
    """The new answer without the fields that have been added since, or that the clock moves."""
    if isinstance(old, dict) and isinstance(new, dict):
        kept = old.keys() - OF_THE_MOMENT
        return old | {key: cut_to(old[key], new.get(key)) for key in kept}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(cut_to, old, new))
    return new


def assert_answers(xunlu, answers, database_url=""):
    with connected(load_settings(data_dir=str(xunlu.directory), database_url=database_url)):
        for question, answer in answers.items():
            assert cut_to(answer, xunlu.records(*question.split())) == answer, question


def stores(directory):
    found = [*directory.glob("*/*.db"), *directory.glob("*/*.sqlite")]
    return {path.relative_to(directory): path for path in found}


def assert_rows_kept(old, new):
    """Every value of the release's, such as a sequence number or a frontier's state."""
    for file, path in stores(old).items():
        with closing(sqlite3.connect(path)) as before, closing(sqlite3.connect(new / file)) as now:
            tables = before.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
            for table in {name for (name,) in tables} - OF_THE_INSTALLATION:
                rows = before.execute(f"SELECT * FROM {table}")
                columns = ", ".join(f'"{column[0]}"' for column in rows.description)
                assert set(now.execute(f"SELECT {columns} FROM {table}")) == set(rows), table


def test_it_opens_and_answers_as_it_did(released):
    assert len(released.answers["export"]) > 50
    assert_answers(released, released.answers)


@pytest.mark.cluster
def test_it_moves_to_a_cluster_and_back_with_every_row(released, postgres, tmp_path):
    url = postgres.new_database()
    before = {file: path.read_bytes() for file, path in stores(released.directory).items()}
    moving = Xunlu(released.directory, XUNLU_DATABASE_URL=url)
    assert postgres.password not in moving("migrate").stderr
    assert "Nothing was written" in moving("migrate").stderr
    assert {file: (released.directory / file).read_bytes() for file in before} == before

    cluster = Xunlu(tmp_path / "elsewhere", XUNLU_DATABASE_URL=url)
    assert_answers(cluster, released.answers, url)
    cluster("backup", tmp_path / "cluster.zip")
    back = Xunlu(tmp_path / "back")
    back("restore", tmp_path / "cluster.zip")
    assert_rows_kept(released.directory, back.directory)
