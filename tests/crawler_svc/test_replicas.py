"""Two crawler processes on one PostgreSQL, which are killed, frozen and cut off under commands."""

import json
import signal
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import pairwise

import pytest

from benchmarks.cluster.stack import XUNLU, running
from xunlu.v1 import crawler_pb2 as pb
from xunlu.v1.index_pb2 import GetIndexStatsRequest

pytestmark = pytest.mark.cluster

PAGES = 20


@pytest.fixture(scope="module")
def stack(postgres, tmp_path_factory):
    counts = {"nlp": 1, "geo": 1, "index": 1, "crawler": 2}
    url = postgres.new_database()
    with running(tmp_path_factory.mktemp("stack"), counts, XUNLU_DATABASE_URL=url) as stack:
        yield stack


@pytest.fixture
def crawlers(stack):
    """A client of each replica."""
    first, second = stack["crawler"]
    with stack.client(crawler=first) as one, stack.client(crawler=second) as other:
        yield [one.crawler, other.crawler]


@pytest.fixture
def bureau(site, notice):
    """A site whose sixth notice is not answered until `release` is set."""

    def article(number):
        if len(asked := served.notices) == 5:
            served.reached.set()
        asked.append(number)
        if served.reached.is_set():
            served.release.wait(120)
        return f"<h1>第{number}号通告</h1><p>{notice}</p>"

    home = "".join(f'<li><a href="{n}">关于道路封闭施工的通告</a></li>' for n in range(PAGES))
    served = site({"/": home} | {f"/{n}": lambda n=n: article(n) for n in range(PAGES)})
    served.notices, served.reached, served.release = [], threading.Event(), threading.Event()
    yield served
    served.release.set()


@contextmanager
def command(stack, *arguments):
    """Run a command during the block, and give its output in the list once it has succeeded."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([XUNLU, *map(str, arguments)], env=stack.environment, **pipes) as process:
        try:
            yield (output := [])
            output += process.communicate(timeout=180)
        finally:
            process.kill()
    assert process.returncode == 0, output


def until(holds):
    deadline = time.monotonic() + 120
    while not (found := holds()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def searchable(stack):
    with stack.client() as client:
        return client.index.GetIndexStats(GetIndexStatsRequest()).tetrads


def request(served, **options):
    return pb.CrawlRequest(seeds=[served.url], allow_private=True, **{"delay": 0} | options)


def test_the_delay_holds_across_replicas_and_for_a_pasted_link(crawlers, bureau):
    bureau.release.set()
    link = pb.PasteNoticeRequest(url=f"{bureau.url}/0", allow_private=True)
    with ThreadPoolExecutor() as threads:
        crawls = [
            threads.submit(list, crawler.Crawl(request(bureau, delay=0.1, max_pages=pages)))
            for pages, crawler in enumerate(crawlers, 5)
        ]
        assert crawlers[0].PasteNotice(link).id
        assert [crawl.result()[-1].progress.done for crawl in crawls] == [5, 6]
    assert min(later - earlier for earlier, later in pairwise(bureau.times)) >= 0.1


def test_a_due_source_is_visited_by_one_replica_and_cancelled_from_either(crawlers, bureau):
    source = pb.Source(crawl=request(bureau))
    (added,) = crawlers[0].AddSources(pb.AddSourcesRequest(sources=[source])).outcomes
    assert bureau.reached.wait(120)
    for crawler in crawlers:
        assert [job.id for job in crawler.ListJobs(pb.ListJobsRequest()).jobs] == [added.id]
        assert crawler.ListSources(pb.ListSourcesRequest()).sources[0].health.HasField("visiting")
    crawlers[1].CancelJob(pb.CancelJobRequest(id=added.id))
    until(lambda: not any(each.ListJobs(pb.ListJobsRequest()).jobs for each in crawlers))
    bureau.release.set()
    visit = crawlers[0].VisitSource(pb.VisitSourceRequest(source=added.id))
    assert list(visit)[-1].progress.indexed == PAGES
    assert bureau.paths.count("/") == 1
    removal = pb.RemoveSourceRequest(source=added.id, withdraw=True)
    assert crawlers[1].RemoveSource(removal).withdrawn == PAGES


def test_a_frozen_replicas_crawl_is_taken_over_and_it_spoils_nothing(stack, crawlers, bureau):
    before, frozen = searchable(stack), stack["crawler"][0].process
    leading = crawlers[0].Crawl(request(bureau))
    next(leading)
    assert bureau.reached.wait(120)
    frozen.send_signal(signal.SIGSTOP)
    try:
        bureau.release.set()
        following = crawlers[1].Crawl(request(bureau))
        next(update for update in following if update.progress.indexed > 6)
    finally:
        frozen.send_signal(signal.SIGCONT)
    assert list(following)[-1].progress.indexed == PAGES
    leading.close()
    assert searchable(stack) == before + PAGES


def test_a_command_outlasts_a_restart_of_the_database_and_kills(stack, bureau, postgres):
    before = searchable(stack)
    with command(stack, "crawl", bureau.url, "--allow-private", "--delay", 0) as output:
        assert bureau.reached.wait(120)
        postgres.kill()
        postgres.start()
        for replica in stack["crawler"]:
            replica.restart()
        bureau.release.set()
    assert f" {PAGES} indexed" in output[0]
    assert (searchable(stack), bureau.paths.count("/")) == (before + PAGES, 1)


def test_an_import_outlasts_a_kill_of_each_replica(stack, notice, tmp_path):
    lines = ["oops", *(json.dumps({"id": f"n{n}", "text": f"{notice}{n}"}) for n in range(2000))]
    (file := tmp_path / "notices.jsonl").write_text("\n".join(lines))
    before = searchable(stack)
    with command(stack, "import", file) as output:
        until(lambda: searchable(stack) > before)
        for replica in stack["crawler"]:
            replica.kill()
        for replica in stack["crawler"]:
            replica.start()
    assert output[0].startswith("2,000 read, 2,000 indexed")
    assert (output[1].count("notices.jsonl:1:"), "Trying again" in output[1]) == (1, True)
    assert searchable(stack) == before + 2000
