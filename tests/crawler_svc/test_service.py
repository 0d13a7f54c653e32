import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import pairwise

import psutil
import pytest

from xunlu.errors import ConflictError, InvalidInputError, UnavailableError
from xunlu.v1 import crawler_pb2 as pb
from xunlu.v1.document_pb2 import Document, FileChunk
from xunlu.v1.index_pb2 import ListChangesRequest

RECIPE = "红烧肉先焯水，再加冰糖和酱油，小火慢炖一个小时，收汁后撒上葱花。"


def start(client, served, **options):
    options = {"delay": 0, "allow_private": True} | options
    return client.crawler.Crawl(pb.CrawlRequest(seeds=[served.url], **options))


def links(*paths):
    return "".join(f'<li><a href="{path}">关于道路封闭施工的通告</a></li>' for path in paths)


def searchable(client):
    changes = client.index.ListChanges(ListChangesRequest(page_size=1000)).changes
    return {c.entry.tetrad.id: c.entry.tetrad for c in changes if not c.withdrawn}


def crawler_process(client):
    port = int(client.addresses["crawler"].rpartition(":")[2])
    (crawler,) = [
        child
        for child in psutil.Process().children(recursive=True)
        if any(held.laddr.port == port for held in child.net_connections())
    ]
    return crawler


@contextmanager
def no_room(process):
    """No file of the process can be written, as on a full disk."""
    limits = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        process.rlimit(psutil.RLIMIT_FSIZE, limits)


def test_a_crawl_accounts_for_every_url(client, site, notice):
    other = site({})
    pages = {
        "/": links("a", "a#top", "moved", "gone", "secret", "map.zip", other.url),
        "/a": f'<p>{notice}</p><a href="deep">下一篇通告</a>',
        "/moved": (301, {"Location": "/a"}, b""),
        "/robots.txt": "User-agent: *\nDisallow: /secret",
    }
    reports = [response.progress for response in start(client, site(pages), depth=1)]
    reasons = "list_page redirect missing robots not_html off_site beyond_depth"
    assert dict(reports[-1].skipped) == dict.fromkeys(reasons.split(), 1)
    assert (reports[-1].indexed, reports[-1].documents, other.paths) == (1, 2, [])
    assert [f.refusal.reason for report in reports for f in report.failures] == ["missing"]


def test_a_paused_crawl_carries_on_and_a_finished_one_starts_afresh(client, site, notice):
    release = threading.Event()
    served = site({"/": links("a"), "/a": lambda: release.wait(30) and f"<p>{notice}</p>"})
    stream = start(client, served)
    next(response for response in stream if response.progress.documents)
    stream.close()
    assert client.crawler.GetCrawlerStats(pb.GetCrawlerStatsRequest()).queued == 2  # and a sitemap
    threading.Timer(0.3, release.set).start()
    for fetches in (1, 2):
        assert list(start(client, served))[-1].progress.indexed == 1
        assert served.paths.count("/") == fetches


def test_the_delay_holds_across_crawls(client, site):
    served = site({"/": links("a", "b")})
    with ThreadPoolExecutor() as threads:
        list(threads.map(list, [start(client, served, delay=0.05, max_pages=n) for n in (1, 2)]))
    assert sorted(served.paths) == ["/", "/", "/a", "/robots.txt", "/robots.txt"]
    assert all(later - earlier >= 0.05 for earlier, later in pairwise(served.times))


def test_a_crawl_that_cannot_run_says_why(client, site):
    with pytest.raises(ConflictError, match="--allow-private"):
        list(start(client, site({}), allow_private=False))
    with pytest.raises(InvalidInputError, match="depth"):
        list(start(client, site({}), depth=-1))


def test_a_document_that_goes_off_topic_is_withdrawn(client, notice):
    for text, reason in [(notice, ""), (RECIPE, "off_topic")]:
        request = pb.PushDocumentsRequest(documents=[Document(), Document(id="n", text=text)])
        outcomes = client.crawler.PushDocuments(request).outcomes
        assert [outcome.refusal.reason for outcome in outcomes] == ["empty", reason]
        assert ("n" in searchable(client)) == (not reason)


@pytest.mark.parametrize("places_only", [False, True])
def test_reindex_keeps_the_options_of_an_import(client, places_only):
    line = json.dumps({"id": "recipe", "text": RECIPE})
    chunk = FileChunk(name="a.jsonl", data=f"{line}\n{line}\noops".encode())
    request = pb.ImportFilesRequest(chunk=chunk, city="桂林", keep_all=True)
    last = list(client.crawler.ImportFiles(iter([request])))[-1].progress
    assert (last.indexed, dict(last.skipped)) == (1, {"duplicate": 1, "bad_json": 1})
    assert last.done == last.total == len(chunk.data)
    before = searchable(client)
    last = list(client.crawler.Reindex(pb.ReindexRequest(places_only=places_only)))[-1].progress
    assert (searchable(client), last.indexed) == (before, len(before))
    assert before["recipe"].location.city_hint == "桂林"


def test_analysis_is_in_order_and_stores_nothing(client, notice):
    lines = [json.dumps({"text": notice}), "oops", json.dumps({"text": RECIPE})]
    chunk = FileChunk(name="a.jsonl", data="\n".join(lines).encode())
    before = client.crawler.GetCrawlerStats(pb.GetCrawlerStatsRequest())
    responses = client.crawler.AnalyzeFiles(iter([pb.AnalyzeFilesRequest(chunk=chunk)]))
    road, bad, recipe = (response.analysis for response in responses)
    assert (road.tetrad.location.city, bad.refusal.reason) == ("桂林市", "bad_json")
    assert (recipe.on_topic, "酱油" in recipe.tokens) == (False, True)
    assert client.crawler.GetCrawlerStats(pb.GetCrawlerStatsRequest()) == before


@pytest.mark.skipif(not psutil.LINUX, reason="Only Linux can limit another process")
@pytest.mark.parametrize("is_notice", [True, False], ids=["archive", "ledger"])
def test_a_crawl_waits_for_room_on_the_disk(client, site, notice, is_notice):
    release, page = threading.Event(), f"<p>{notice}</p>"
    reply = page if is_notice else (404, {}, b"")
    stream = start(client, site({"/": links("a"), "/a": lambda: release.wait(30) and reply}))
    next(response for response in stream if response.progress.documents)
    with no_room(crawler_process(client)):
        release.set()
        assert "disk" in next(filter(None, (response.progress.waiting for response in stream)))
        chunk = FileChunk(name="a.html", data=page.encode())
        with pytest.raises(UnavailableError, match="disk"):
            list(client.crawler.ImportFiles(iter([pb.ImportFilesRequest(chunk=chunk)])))
    last = list(stream)[-1].progress
    assert (last.indexed, last.waiting) == (is_notice, "")


def test_a_crawl_carries_on_after_kill_9(client, site, notice):
    release = threading.Event()
    page = f"<p>{notice}</p>"
    served = site({"/": links("a", "b"), "/a": page, "/b": lambda: release.wait(30) and page})
    stream = start(client, served)
    next(response for response in stream if response.progress.indexed)
    crawler_process(client).kill()
    with pytest.raises(UnavailableError):
        list(stream)
    release.set()
    client.crawler.GetCrawlerStats(pb.GetCrawlerStatsRequest(), wait_for_ready=True)
    assert list(start(client, served))[-1].progress.indexed == 2
    assert served.paths.count("/a") == 1
