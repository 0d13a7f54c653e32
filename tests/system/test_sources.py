"""Sources, their health and their jobs, on sites that change, refuse and hang."""

import signal
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler
from types import SimpleNamespace

import pytest

from xunlu import connect
from xunlu.errors import ConflictError, NotFoundError
from xunlu.v1 import crawler_pb2 as pb

LOCAL = ["--city", "桂林", "--allow-private", "--delay", "0"]


@pytest.fixture
def bureau(serve_http):
    """Sites that list a notice for each of their `roads`. Notices wait for `open` to be set."""
    sites = []

    def serve(*roads, status=200):
        site = SimpleNamespace(roads=list(roads), status=status, paths=[], open=threading.Event())
        site.open.set()

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                site.paths.append(self.path)
                status, page = 404, ""
                if self.path == "/":
                    status, page = site.status, list_page(site.roads)
                elif (number := self.path[1:].removesuffix(".html")).isdigit():
                    site.open.wait(60)
                    status, page = 200, notice_page(site.roads[int(number)])
                with suppress(ConnectionError):
                    self.send_response(status)
                    self.send_header("Content-Type", "text/html; charset=utf-8")
                    self.end_headers()
                    self.wfile.write(page.encode())

            def log_message(self, *_):
                pass

        site.url = serve_http(Handler)
        sites.append(site)
        return site

    yield serve
    for site in sites:
        site.open.set()


def list_page(roads):
    return "".join(
        f'<li><a href="/{number}.html">关于{road}封闭施工的通告</a></li>'
        for number, road in enumerate(roads)
    )


def notice_page(road):
    return (
        f"<h1>关于{road}封闭施工的通告</h1><p>因道路施工，{road}自2026年3月5日起封闭，"
        "实行交通管制，禁止机动车通行。请过往车辆减速慢行，提前绕行，并服从现场交警指挥。</p>"
    )


def eventually(holds):
    for _ in range(900):
        if found := holds():
            return found
        time.sleep(0.1)
    pytest.fail("It never happened.")


def healths(client):
    return [source.health for source in client.crawler.ListSources(pb.ListSourcesRequest()).sources]


def jobs(client):
    return client.crawler.ListJobs(pb.ListJobsRequest()).jobs


@contextmanager
def started(xunlu, *args):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*xunlu.command, *args], env=xunlu.environment, **pipes) as process:
        try:
            yield process
        finally:
            process.send_signal(signal.SIGINT)


def test_sources_are_kept_current_only_while_up_runs(xunlu, bureau):
    site, blocked = bureau("解放东路"), bureau(status=403)
    with connect(xunlu.directory) as client:
        bare = site.url.removeprefix("http://")
        added = xunlu("source", "add", blocked.url, bare, "--every", "1s", *LOCAL)
        assert "while `xunlu up` runs" in added.stderr
        time.sleep(1)
        assert site.paths == []
        with xunlu.running("up", "--port", "0"):
            eventually(lambda: healths(client)[1].indexed == 1)
            xunlu.processes()["crawler_svc"].kill()
            site.roads.append("中山中路")
            eventually(lambda: xunlu.search('"中山中路"'))
            status = xunlu("status").stdout
            assert "1 good, 1 blocked" in status
            assert "403" in status
        eventually(lambda: not jobs(client))
        time.sleep(0.5)
        requests = len(site.paths)
        time.sleep(2)
        assert len(site.paths) == requests
        assert "withdrawn: 2" in xunlu("source", "remove", bare, "--withdraw").stdout
        assert (xunlu.records("export"), len(healths(client))) == ([], 1)


def test_an_empty_answer_names_a_blocked_source_though_no_stack_runs(xunlu, bureau):
    xunlu("source", "add", bureau(status=403).url, *LOCAL)
    xunlu("source", "visit", status=1)
    warning = xunlu("search", "--in-force", "now").stderr
    assert "Notices may be missing" in warning
    assert "403" in warning


def test_a_visit_tells_no_news_from_no_access(xunlu, bureau):
    site = bureau("解放东路")
    with connect(xunlu.directory):
        xunlu("source", "add", site.url, "--name", "交通局", *LOCAL)
        assert "1 indexed" in xunlu("source", "visit").stdout
        assert "yes" in xunlu("why", f"{site.url}/0.html").stdout
        assert "not_seen" in xunlu("why", f"{site.url}/other.html").stdout
        assert xunlu("source", "visit", "--due").stdout == ""
        site.status = 403
        assert "403" in xunlu("source", "visit", "交通局", status=1).stderr
        (shown,) = xunlu.records("source", "show", "交通局", "--json")
        health = shown["health"]
        assert (health["condition"], health["indexed"]) == ("CONDITION_BLOCKED", 1)
        assert "last_success" in health
        site.status = 200
        xunlu("source", "visit")
        assert "left in search: 1" in xunlu("source", "remove", shown["id"]).stdout


def test_a_job_runs_while_anyone_watches_and_until_it_is_cancelled(xunlu, bureau):
    site = bureau("解放东路")
    site.open.clear()
    with connect(xunlu.directory) as client:
        crawl = pb.CrawlRequest(seeds=[site.url], delay=0, allow_private=True)
        request = pb.AddSourcesRequest(sources=[pb.Source(crawl=crawl)])
        (added,) = client.crawler.AddSources(request).outcomes
        visit = pb.VisitSourceRequest(source=added.id)
        first, second = client.crawler.VisitSource(visit), client.crawler.VisitSource(visit)
        next(first), next(second)
        eventually(lambda: "/0.html" in site.paths)
        first.close()
        assert added.id in xunlu("jobs").stdout
        xunlu("jobs", "cancel", added.id)
        with pytest.raises(ConflictError, match="cancelled"):
            list(second)
        with pytest.raises(NotFoundError):
            client.crawler.CancelJob(pb.CancelJobRequest(id=added.id))
        assert site.paths.count("/") == 1

        with started(xunlu, "crawl", site.url, *LOCAL) as command:
            xunlu("jobs", "cancel", eventually(lambda: jobs(client))[0].id)
            assert "cancelled" in command.communicate()[1]
        assert command.returncode == 1

        with started(xunlu, "crawl", site.url, *LOCAL) as command:
            eventually(lambda: any(job.progress.total for job in jobs(client)))
            xunlu.processes()["crawler_svc"].kill()
            site.open.set()
            assert "1 indexed" in command.communicate()[0]
        assert command.returncode == 0


def test_bad_rows_are_named_and_starters_are_only_offered(xunlu, tmp_path):
    path = tmp_path / "seeds.csv"
    path.write_text("网址,城市\n127.0.0.1:1,临桂\n待定,桂林\n127.0.0.1:2,火星\n127.0.0.1:3,深圳\n")
    with connect(xunlu.directory) as client:  # a temporary stack, which visits nothing
        assert healths(client) == []
        complaints = xunlu("source", "add", "--file", path).stderr
        assert ["seeds.csv:3" in complaints, "seeds.csv:4" in complaints] == [True, True]
        assert "火星" in xunlu("source", "add", "127.0.0.1:4", "--city", "火星", status=1).stderr
        assert "unverified" in xunlu("source", "add", "--starters", "桂林").stderr
        (listed,) = xunlu.records("source", "list", "--city", "桂林", "--json")
        cities = {source["crawl"]["city"] for source in listed["sources"]}
        assert cities == {"桂林市临桂区", "桂林市", "广西壮族自治区"}
        assert {health.condition for health in healths(client)} == {pb.CONDITION_NEW}
        assert not jobs(client)
