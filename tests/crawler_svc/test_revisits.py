"""Crawls of a site that changes, with the real services behind the pipeline."""

import asyncio
import time
from dataclasses import replace
from types import SimpleNamespace

import pytest

from crawler_svc.archive import open_archive
from crawler_svc.crawl import job, ledger
from crawler_svc.crawl.plan import Plan
from crawler_svc.crawl.runs import open_crawls
from crawler_svc.inputs import admit, digest
from crawler_svc.pipeline import Pipeline
from crawler_svc.reindexing import Reindexer
from crawler_svc.urls import parse_url
from xunlu.errors import ConflictError, DeadlineError
from xunlu.settings import Settings
from xunlu.v1.document_pb2 import Document
from xunlu.v1.index_pb2 import WithdrawTetradsRequest

RECIPE = "<p>红烧肉先焯水，再加冰糖和酱油，小火慢炖一个小时，收汁后撒上葱花。</p>"


def links(*paths):
    return "".join(f'<li><a href="{path}">关于道路封闭施工的通告</a></li>' for path in paths)


@pytest.fixture
def bureau(client, site, notice, storage):
    """A site with two notices, and a crawler of its own."""
    pages = {"/": links("a", "b"), "/a": f"<p>{notice}</p>", "/b": f"<p>{notice}特此通告。</p>"}
    served = site(pages)
    plan = Plan((parse_url(served.url),), delay=0, allow_private=True)
    with open_archive(storage) as archive:
        pipeline = Pipeline(client, archive)
        with open_crawls(storage, pipeline, Settings()) as runs, asyncio.Runner() as loop:

            def crawl(**options):
                reports = []
                served.paths.clear()
                loop.run(runs.run(replace(plan, **options), reports.append))
                return reports[-1]

            def explain(path):
                return runs.ledger.explain(served.url + path)

            yield SimpleNamespace(
                pages=pages,
                served=served,
                pipeline=pipeline,
                crawl=crawl,
                visit=lambda **options: crawl(source="s", only_due=True, **options),
                reindex=lambda: list(Reindexer(pipeline, client, alone=True).replay()),
                ledger=runs.ledger,
                explain=explain,
                reason=lambda path: explain(path).refusal.reason,
            )
        pipeline.withdraw([item.document.id for item in archive.replay()])


def test_a_second_crawl_is_conditional_and_mends_a_lost_index(bureau, client, notice):
    def tagged():
        if bureau.served.headers["If-None-Match"]:
            return 304, {}, b""
        return 200, {"ETag": '"1"'}, f"<p>{notice}</p>".encode()

    bureau.pages["/a"] = tagged
    assert bureau.crawl().indexed == 2
    client.index.WithdrawTetrads(WithdrawTetradsRequest(ids=[bureau.explain("/a").id]))
    assert bureau.reason("/a") == "not_indexed"
    again = bureau.crawl()
    assert (again.indexed, again.unchanged, bureau.reason("/a")) == (2, 3, "")


def test_an_unlinked_page_that_is_gone_stays_withdrawn_until_it_comes_back(bureau):
    bureau.crawl()
    bureau.pages["/"], page = links("b"), bureau.pages.pop("/a")
    assert bureau.crawl().withdrawn == 1
    bureau.reindex()
    assert bureau.reason("/a") == "withdrawn"
    bureau.pages["/a"] = page
    assert (bureau.crawl().indexed, bureau.reason("/a")) == (2, "")


@pytest.mark.parametrize("reply", [(404, {}, b""), (403, {}, b""), "<p>网站维护中</p>", RECIPE])
def test_a_site_that_is_out_of_order_removes_nothing(bureau, reply):
    bureau.crawl()
    bureau.pages.update(dict.fromkeys(bureau.pages, reply))
    with pytest.raises(ConflictError, match="Nothing could be fetched"):
        bureau.crawl()
    bureau.reindex()
    assert (bureau.reason("/a"), bureau.reason("/b")) == ("", "")


@pytest.mark.parametrize(
    ("page", "reason"), [("<div>正文</div>", ""), (links("/", "b"), ""), (RECIPE, "off_topic")]
)
def test_only_another_article_takes_a_notices_place(bureau, page, reason):
    bureau.crawl()
    bureau.pages["/a"] = page
    bureau.crawl()
    assert bureau.reason("/a") == reason


def test_visits_finish_what_lies_behind_an_unchanged_list_and_then_rest(bureau):
    assert [bureau.visit(max_pages=2).indexed for _ in range(4)] == [1, 1, 0, 0]
    assert [path for path in bureau.served.paths if path != "/robots.txt"] == ["/"]
    assert bureau.explain("/a").due.seconds > bureau.explain("/a").fetched.seconds


def test_a_deeper_list_page_is_asked_for_only_after_news(bureau, notice):
    pager = '<a href="index_1.html">下一页</a>'
    bureau.pages |= {"/": links("a") + pager, "/index_1.html": links("b"), "/c": f"<p>{notice}</p>"}
    assert bureau.visit().indexed == 2
    bureau.visit()
    assert "/index_1.html" not in bureau.served.paths
    bureau.pages["/"] = links("c") + pager
    bureau.visit()
    assert {"/c", "/index_1.html"} <= set(bureau.served.paths)


def test_every_url_is_explained(bureau):
    bureau.pages["/"] = links("a", "recipe", "secret")
    bureau.pages["/a"] += '<a href="b">下一篇通告</a>'
    bureau.pages |= {"/recipe": RECIPE, "/robots.txt": "User-agent: *\nDisallow: /secret"}
    bureau.crawl(depth=1)
    pushed = Document(url=f"{bureau.served.url}/pushed", html=RECIPE)
    list(bureau.pipeline.index([admit("", pushed)]))
    paths = ["/a?utm_source=x#top", "/recipe", "/secret", "/b", "/pushed", "/other"]
    reasons = ["", "off_topic", "robots", "beyond_depth", "imported", "not_seen"]
    assert list(map(bureau.reason, paths)) == reasons
    assert "threshold" in bureau.explain("/recipe").refusal.message


@pytest.mark.parametrize(("source", "kept"), [("s", {"", "a", "recipe"}), ("", {"a"})])
def test_the_ledger_forgets_what_has_long_been_of_no_use(bureau, source, kept):
    def paths():
        return {record.key.partition("/")[2] for record in bureau.ledger.records(owner)}

    bureau.pages |= {"/": links("a", "recipe", "gone", "map.zip"), "/recipe": RECIPE}
    bureau.crawl(source=source)
    owner = Plan((parse_url(bureau.served.url),), source=source).owner
    assert paths() >= {"", "a", "recipe", "gone", "map.zip"}
    bureau.ledger.prune(owner, time.time() + ledger.FORGET_SECONDS + 1)
    assert paths() == kept


def test_the_ledger_remembers_a_list_that_fails(bureau):
    bureau.pages |= {"/": links("column"), "/column": links("a", "b")}
    bureau.visit()
    del bureau.pages["/column"]
    bureau.visit()
    bureau.ledger.prune("s", time.time() + ledger.FORGET_SECONDS + 1)
    assert bureau.reason("/column") == "missing"


def test_links_that_are_new_each_day_do_not_fill_the_ledger(bureau, monkeypatch):
    monkeypatch.setattr(ledger, "MAX_LEFT_ALONE", 3)
    for day in range(3):
        bureau.pages["/"] = links("a", *(f"{day}-{number}.zip" for number in range(3)))
        bureau.visit()
    left = bureau.ledger.records("s", ledger.COLUMN.outcome == "not_html")
    assert [record.key.partition("/")[2] for record in left] == ["2-0.zip", "2-1.zip", "2-2.zip"]


def test_a_service_that_stays_hung_ends_the_crawl_and_loses_nothing(bureau, client, monkeypatch):
    def hung(*_, **__):
        raise DeadlineError("The service nlp could not answer.")

    with monkeypatch.context() as patch:
        patch.setattr(job, "OUTAGE_SECONDS", 0.1)
        patch.setattr(client.nlp, "Analyze", hung)
        with pytest.raises(ConflictError, match=r"gave up.* nlp"):
            bureau.crawl()
    assert (bureau.reason("/"), bureau.crawl().indexed) == ("queued", 2)


def test_the_longest_addresses_fit_the_database(bureau, notice):
    path = "".join(digest(str(number)) for number in range(80))
    bureau.pages |= {"/": links(path, f"a?{path}", f"b#/{path}"), f"/{path}": f"<p>{notice}</p>"}
    bureau.crawl()
    assert bureau.reason(f"/{path}") == ""
