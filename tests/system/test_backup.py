"""`xunlu backup`, `restore` and `migrate`, as a user runs them."""

import re

import pytest

from benchmarks.cluster.stack import running
from crawler_svc.crawl.books import MAX_PAGES_IN_FLIGHT
from xunlu.demo import GAZETTEER
from xunlu.v1.geo_pb2 import GetGazetteerStatsRequest
from xunlu.v1.index_pb2 import SearchRequest

LATER = "因桥梁维修，桂林市滨江路即日起封闭施工，请车辆绕行中山中路。"


def found(xunlu):
    return {tetrad["id"] for tetrad in xunlu.search("")}


def test_a_running_stack_goes_back_to_its_backup(xunlu, notices, tmp_path):
    file, later = tmp_path / "xunlu.zip", tmp_path / "later.txt"
    later.write_text(LATER)
    with xunlu.running("up"):
        assert "nothing to back up" in xunlu("backup", file, status=1).stderr
        xunlu("import", notices)
        xunlu("route", "save", "早班", "解放东路", "--city", "桂林")
        exported = xunlu.records("export")
        counts = xunlu("backup", file).stdout
        assert "--replace" in xunlu("backup", file, status=1).stderr
        assert xunlu("restore", "--check", file).stdout == counts

        xunlu("import", later)
        xunlu("gazetteer", "import", GAZETTEER)
        xunlu("route", "remove", "早班")
        assert "--replace" in xunlu("restore", file, status=1).stderr
        (cut := tmp_path / "cut.zip").write_bytes(file.read_bytes()[:-30])
        assert "cut short" in xunlu("restore", "--replace", cut, status=1).stderr
        assert len(found(xunlu)) == 3

        processes = xunlu.processes()
        assert xunlu("restore", "--replace", file).stdout == counts
        assert found(xunlu) == {"works", "metro"}
        assert xunlu.records("export") == exported
        assert "早班" in xunlu("route", "list").stdout
        assert xunlu.records("gazetteer", "list", "--json")[0]["files"] == []
        xunlu("import", later)
        assert len(found(xunlu)) == 3
        assert xunlu.processes() == processes


def test_samples_stay_known_as_samples(xunlu, command_on, notices, tmp_path):
    xunlu("import", notices)
    (xunlu.directory / "samples").touch()
    xunlu("backup", tmp_path / "xunlu.zip")
    other = command_on(tmp_path / "other")
    assert "made-up samples" in other("restore", tmp_path / "xunlu.zip").stderr
    assert (other.directory / "samples").exists()


def urls(xunlu):
    return {tetrad["topic"]["url"] for tetrad in xunlu.records("export")}


def test_a_backup_in_mid_crawl_is_crawled_to_the_end(
    xunlu, command_on, stalled_crawl, database_url, tmp_path
):
    with stalled_crawl(xunlu) as crawl:
        xunlu("backup", tmp_path / "xunlu.zip")
    assert crawl.process.returncode == 0
    other = command_on(tmp_path / "other", XUNLU_DATABASE_URL=database_url)
    other("restore", tmp_path / "xunlu.zip")
    crawl.asked.clear()
    assert f"{len(crawl.urls)} indexed" in other(*crawl.command).stdout
    assert len(crawl.asked) <= len(crawl.urls) // 2 + MAX_PAGES_IN_FLIGHT
    assert urls(other) == crawl.urls


def test_a_crawl_that_a_restore_cuts_across_loses_nothing(
    command_on, stalled_crawl, database_url, notices, tmp_path
):
    xunlu = command_on(tmp_path / "data", XUNLU_DATABASE_URL=database_url)
    xunlu("import", notices)
    xunlu("backup", tmp_path / "xunlu.zip")
    with stalled_crawl(xunlu) as crawl:
        xunlu("restore", "--replace", tmp_path / "xunlu.zip")
    assert crawl.process.returncode == 0
    assert urls(xunlu) == {"", *crawl.urls}


def test_a_move_needs_a_cluster_data_and_a_stack_at_rest(xunlu, command_on):
    assert "XUNLU_DATABASE_URL" in xunlu("migrate", status=1).stderr
    moving = command_on(xunlu.directory, XUNLU_DATABASE_URL="postgresql:///never-reached")
    assert "nothing to move" in moving("migrate", status=1).stderr
    with xunlu.running("up"):
        assert "Stop it first" in moving("migrate", status=1).stderr


@pytest.mark.cluster
def test_every_replica_of_a_running_cluster_takes_a_move_and_a_restore(
    xunlu, command_on, notices, postgres, tmp_path
):
    xunlu("gazetteer", "import", GAZETTEER)
    xunlu("import", notices)
    (later := tmp_path / "later.txt").write_text(LATER)
    counts = {"nlp": 1, "geo": 2, "index": 2, "crawler": 2}
    variables = {"XUNLU_DATABASE_URL": postgres.new_database(), "XUNLU_TOKEN": "t" * 32}

    def assert_all_hold(tetrads):
        for index, geo in zip(stack["index"], stack["geo"], strict=True):
            with stack.client(index=index, geo=geo) as client:
                assert len(client.index.Search(SearchRequest()).hits) == tetrads
                assert client.geo.GetGazetteerStats(GetGazetteerStatsRequest()).places

    with running(tmp_path / "cluster", counts, **variables) as stack:
        remote = command_on(xunlu.directory, **stack.environment | {"XUNLU_DATABASE_URL": ""})
        remote("migrate")
        assert_all_hold(2)
        remote("backup", tmp_path / "cluster.zip")
        remote("import", later)
        assert_all_hold(3)
        remote("restore", "--replace", tmp_path / "cluster.zip")
        assert_all_hold(2)
        assert remote.records("export") == xunlu.records("export")
        remote("import", later)
        assert_all_hold(3)


@pytest.mark.cluster
def test_a_move_and_a_restore_fill_opensearch(
    xunlu, command_on, notices, postgres, opensearch, tmp_path
):
    xunlu("import", notices)
    exported = xunlu.records("export")
    (later := tmp_path / "later.txt").write_text(LATER)
    cluster = command_on(
        xunlu.directory,
        XUNLU_DATABASE_URL=postgres.new_database(),
        XUNLU_ENGINE="opensearch",
        XUNLU_OPENSEARCH_URL=opensearch.url,
        XUNLU_OPENSEARCH_INDEX="moved",
    )

    def indexes():
        return set(opensearch.ask("GET", "/moved-*/_alias"))

    cluster("migrate")
    (moved,) = indexes()
    with cluster.running("up"):
        assert cluster.records("export") == exported
        assert re.search(r"2 tetrads in opensearch \((green|yellow)\)", cluster("status").stdout)
        cluster("backup", tmp_path / "cluster.zip")
        cluster("import", later)
        assert len(cluster.search("封闭")) == 2
        assert indexes() == {moved}
        cluster("restore", "--replace", tmp_path / "cluster.zip")
        assert [tetrad["id"] for tetrad in cluster.search("封闭")] == ["works"]
        (restored,) = indexes()
        assert restored != moved
    xunlu("import", later)
    assert "There is data already" in cluster("migrate", status=1).stderr
    opensearch.ask("DELETE", "/moved-*")
