"""The archive and the index agree on each id's last version, whoever writes and whoever dies."""

import random
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from types import SimpleNamespace

import pytest

from crawler_svc import inputs
from crawler_svc.archive import open_archive
from crawler_svc.inputs import admit
from crawler_svc.patience import Patience
from crawler_svc.pipeline import Pipeline
from crawler_svc.reindexing import Reindexer
from xunlu.errors import InvalidInputError, NotFoundError, OverloadedError
from xunlu.v1.document_pb2 import Document
from xunlu.v1.index_pb2 import Entry, GetTetradRequest, PutTetradsRequest


class KilledError(Exception):
    pass


@pytest.fixture
def desk(client, storage, notice, monkeypatch):
    """A pipeline and one id, with a way to step in around the next call to a service."""
    id_ = uuid.uuid4().hex
    with open_archive(storage) as archive:
        pipeline = Pipeline(client, archive)

        def write(title, id_=id_, patience=None):
            if title is None:
                pipeline.withdraw([id_])
            else:
                item = admit("", Document(id=id_, title=title, text=notice))
                list(pipeline.index([item], patience))

        def indexed(id_=id_):
            with suppress(NotFoundError):
                return client.index.GetTetrad(GetTetradRequest(id=id_)).tetrad

        def titles():
            kept, tetrad = archive.get(id_), indexed()
            return kept and kept.document.title, tetrad and tetrad.topic.title

        def intercept(method, before=lambda: None, after=lambda: None, stub=client.index):
            real = getattr(stub, method)

            def call(request, **options):
                monkeypatch.setattr(stub, method, real)
                before()
                response = real(request, **options)
                after()
                return response

            monkeypatch.setattr(stub, method, call)

        def misplace(id_=id_):
            tetrad = indexed()
            tetrad.id, tetrad.location.city = id_, "北京市"
            client.index.PutTetrads(PutTetradsRequest(entries=[Entry(tetrad=tetrad)]))

        yield SimpleNamespace(
            id=id_,
            archive=archive,
            write=write,
            indexed=indexed,
            titles=titles,
            intercept=intercept,
            misplace=misplace,
            reindexer=lambda alone=True: Reindexer(pipeline, client, alone=alone),
        )
        pipeline.withdraw([f"{id_}-foreign", *(item.document.id for item in archive.replay())])


def kill():
    raise KilledError


@contextmanager
def killed():
    with pytest.raises(KilledError):
        yield


def call_for(title):
    return "PutTetrads" if title else "WithdrawTetrads"


RACES = pytest.mark.parametrize(("slow", "fast"), [("旧", "新"), ("旧", None), (None, "新")])


@RACES
def test_a_writer_that_is_overtaken_puts_the_later_version_back(desk, slow, fast):
    desk.intercept(call_for(slow), before=lambda: desk.write(fast))
    desk.write(slow)
    assert (desk.titles(), desk.archive.pending()) == ((fast, fast), [])


@RACES
def test_another_replica_mends_after_an_overtaken_writer_that_died(desk, slow, fast):
    desk.intercept(call_for(slow), before=lambda: desk.write(fast), after=kill)
    with killed():
        desk.write(slow)
    other = desk.reindexer(alone=False)
    other.mend()  # the writer may only be slow
    assert desk.titles() == (fast, slow)
    other.mend()
    assert (desk.titles(), desk.archive.pending()) == ((fast, fast), [])


@pytest.mark.parametrize("title", ["新", None])
def test_a_kill_between_the_two_is_mended_at_the_next_start(desk, title):
    desk.write("旧")
    desk.intercept(call_for(title), before=kill)
    with killed():
        desk.write(title)
    assert desk.titles() == (title, "旧")
    desk.reindexer().mend()
    assert desk.titles() == (title, title)


@pytest.mark.parametrize("title", ["新", None])
@pytest.mark.parametrize("moment", ["Locate", "PutTetrads"])
@pytest.mark.parametrize("way", ["replay", "relocate"])
def test_a_reindex_leaves_what_was_written_meanwhile(desk, client, way, moment, title):
    desk.write("旧")
    desk.misplace()
    stub = client.geo if moment == "Locate" else client.index
    desk.intercept(moment, before=lambda: desk.write(title), stub=stub)
    list(getattr(desk.reindexer(), way)())
    assert (desk.titles(), desk.archive.pending()) == ((title, title), [])


def test_a_mend_leaves_a_tetrad_that_did_not_come_through_the_crawler(desk):
    desk.write("旧")
    desk.misplace(foreign := f"{desk.id}-foreign")
    desk.intercept("PutTetrads", after=kill)
    with killed():
        list(desk.reindexer().relocate())
    desk.reindexer().mend()
    assert desk.indexed(foreign).location.city == "桂林市"


def test_a_patient_writer_outlasts_a_busy_index(desk):
    def busy():
        raise OverloadedError("Too many writes.")

    desk.intercept("PutTetrads", after=busy)
    desk.write("新", patience=Patience())
    assert (desk.titles(), desk.archive.pending()) == (("新", "新"), [])


def test_many_writers_of_one_id(desk):
    choose = random.Random(7).choice
    with ThreadPoolExecutor(4) as threads:
        for turn in range(6):
            list(threads.map(desk.write, [choose([f"第{turn}-{n}号", None]) for n in range(4)]))
            assert len(set(desk.titles())) == 1


def test_a_reindex_carries_on_from_its_token(desk, monkeypatch):
    monkeypatch.setattr(inputs, "BATCH_ITEMS", 2)
    for number in range(5):
        desk.write("通告", f"{desk.id}-{number}")
    whole = list(desk.reindexer().replay())
    assert [update.progress.indexed for update in whole] == [0, 2, 4, 5]
    assert list(desk.reindexer().replay(whole[2].resume_token)) == whole[2:]
    for token in ["x", "00", "9292c2a0c401ff"]:
        with pytest.raises(InvalidInputError, match="token"):
            next(desk.reindexer().replay(token))
