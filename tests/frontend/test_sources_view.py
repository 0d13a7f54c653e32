"""The sources view in Chromium, crawling a site on loopback."""

import re
from collections import deque
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from crawler_svc.crawl.outcomes import LEFT_ALONE
from frontend.views.sources import visits, warnings, wording
from tests.frontend.bureau import TITLE, Bureau, remove_all, sources
from xunlu.client import Client
from xunlu.errors import ConflictError, NotFoundError, RefusedError
from xunlu.starters import starters
from xunlu.v1.crawler_pb2 import VisitSourceRequest

CRAWL_MS = 60_000
MARKUP = "<img src=x onerror=alert(1)>"
TONIGHT = "因道路施工，今晚22时至明天6时，桂林市中山中路封闭，禁止机动车通行，请过往车辆绕行。"


@pytest.fixture
def bureau(serve_http, client):
    bureau = Bureau(serve_http)
    yield bureau
    bureau.release.set()
    remove_all(client)


def visit(client, id_):
    with suppress(ConflictError):
        deque(client.crawler.VisitSource(VisitSourceRequest(source=id_)))


def shows(page, selector, text):
    expect(page.locator(selector)).to_contain_text(text, timeout=CRAWL_MS)


def press(page, name):
    page.get_by_role("button", name=name).press("Enter")


def test_a_source_is_added_watched_visited_and_removed(page, site, client, bureau):
    page.goto(f"{site}?view=sources&tool=add")
    shows(page, ".verdict", "还没有任何来源")
    page.fill("#sources [name=url]", bureau.url)
    page.fill("#sources [name=name]", MARKUP)
    page.keyboard.press("Enter")
    shows(page, "#sources-list", "内网地址，未访问")
    assert not bureau.paths

    bureau.release.clear()
    page.get_by_text("允许内网地址").click()
    press(page, "添加并访问")
    shows(page, "#sources-list", "正在访问")
    press(page, MARKUP)
    expect(page.get_by_role("button", name="停止访问")).to_be_visible()
    bureau.release.set()
    shows(page, ".verdict", "1 个来源全部正常")
    shows(page, "#sources-list", "收录 1 条")
    expect(page.get_by_role("button", name=MARKUP)).to_be_focused()

    page.get_by_text("移除…").press("Enter")
    press(page, "移除，并撤下通告")
    shows(page, "#sources-outcome", f"已移除 {MARKUP}，撤下 1 条通告")
    assert not sources(client)


def test_a_blocked_source_is_told_from_a_quiet_one(page, site, client, bureau):
    visit(client, bureau.add(client, "/", "Good bureau"))
    blocked = bureau.add(client, "/closed/", "Closed bureau")
    page.goto(f"{site}?view=sources&lang=en&open={blocked}")
    press(page, "Visit now")
    shows(page, "#sources-list > ul > li:first-child", re.compile("Blocked.*Never read.*captcha"))
    shows(page, ".verdict", "1 of 2Notices may be missing")
    page.click(".failures a")
    shows(page, "#sources-outcome", "Not indexed: Blocked by the site")


def test_hits_come_with_a_warning_while_a_source_is_blocked(page, site, client, bureau):
    visit(client, bureau.add(client, "/", "Good bureau"))
    with page.expect_response("**/doubts.html*"):
        page.goto(f"{site}?when=any&lang=en")
    expect(page.locator("#doubts")).to_be_empty()

    visit(client, bureau.add(client, "/closed/", "Closed bureau"))
    page.reload()
    expect(page.locator(".hit").first).to_be_visible()
    shows(page, "#doubts", "1 of 2 Notices may be missing")
    page.click("#doubts a")
    shows(page, ".verdict", "1 of 2")
    expect(page.locator("#doubts")).to_be_hidden()


def test_others_may_look_and_ask_why_but_see_no_way_to_change(page, tunnel, client, bureau):
    id_ = bureau.add(client, "/", "交通局")
    visit(client, id_)
    page.goto(f"{tunnel}?view=sources&tool=paste&open={id_}")
    shows(page, "#sources", re.compile("只读.*收获率"))
    expect(page.locator("#sources :is(form, [data-command])")).to_have_count(0)
    page.get_by_text("为何没收录").click()
    for path, answer in [("/1.html", TITLE), ("/2.html", "从未见过这个网址")]:
        page.fill("[name=link]", bureau.url + path)
        page.keyboard.press("Enter")
        shows(page, "#sources-outcome", answer)


def test_picking_a_starter_only_fills_the_form(page, site, client):
    starter = starters()[0]
    page.goto(f"{site}?view=sources&tool=add")
    page.select_option(".starters", starter.url)
    expect(page.locator("#sources [name=url]")).to_have_value(starter.url)
    expect(page.locator("#sources [name=name]")).to_have_value(starter.name)
    assert not sources(client)


def test_a_pasted_text_is_shown_as_read_and_can_be_undone(page, site):
    page.goto(f"{site}?view=sources&tool=paste")
    page.fill("#sources textarea", f"{MARKUP}通告\n{TONIGHT}")
    page.keyboard.press("Control+Enter")
    shows(page, ".pasted .hit", re.compile("<img.*封闭.*中山中路.*22:00.*06:00"))
    shows(page, ".pasted", "按今天")
    press(page, "查看详情")
    shows(page, "#sheet", "中山中路")
    page.keyboard.press("Escape")
    press(page, "再粘贴一条")
    expect(page.locator("#sources textarea")).to_have_value("")
    press(page, "撤销")
    shows(page, "#sources-outcome", "已撤销")
    expect(page.locator("#sources-outcome")).to_be_focused()


def test_a_paste_that_is_too_long_or_misdated_says_so_and_keeps_the_text(page, site):
    page.goto(f"{site}?view=sources&tool=paste")
    page.fill("#sources textarea", TONIGHT)
    page.fill("[name=published]", "某天")
    page.keyboard.press("Enter")
    shows(page, "#sources-outcome", "日期有误")
    expect(page.locator("#sources textarea")).to_have_value(TONIGHT)
    page.fill("[name=published]", "")
    page.locator("#sources textarea").evaluate(
        "box => { box.hidden = true; box.value = '路'.repeat(400_000) }"  # over a megabyte
    )
    page.keyboard.press("Enter")
    shows(page, "#sources-outcome", "内容过大")


def test_visits_past_the_limit_are_refused(client, bureau, monkeypatch):
    monkeypatch.setattr(visits, "AT_ONCE", 1)
    started, id_ = visits.Visits(client), bureau.add(client, "/", "交通局")
    bureau.release.clear()
    with pytest.raises(NotFoundError):
        started.start("gone")
    started.start(id_)
    with pytest.raises(RefusedError, match="1 visits"):
        started.start(id_)


def test_a_refused_paste_offers_the_next_step(page, site, bureau):
    link = f"{bureau.url}/closed/1"
    page.goto(f"{site}?view=sources&tool=paste&link={quote(link)}")
    press(page, "读取并收录")
    shows(page, "#sources-outcome", "请勾选“允许内网地址”")
    assert not bureau.paths
    page.get_by_role("checkbox").press("Space")
    press(page, "读取并收录")
    shows(page, "#sources-outcome", "被网站拦截")
    expect(page.get_by_role("checkbox")).not_to_be_checked()

    press(page, "改贴正文")
    page.keyboard.insert_text("红烧肉的做法：五花肉切块，小火慢炖一小时。")
    press(page, "读取并收录")
    shows(page, "#sources-outcome", "与交通无关")
    press(page, "仍然收录")
    expect(page.locator(".pasted a.source")).to_have_attribute("href", link)
    press(page, "撤销")
    shows(page, "#sources-outcome", "已撤销")


def test_other_views_are_warned_unless_every_city_has_only_good_sources(client, bureau):
    visit(client, bureau.add(client, "/", "桂林交通局"))
    assert warnings(client, ["桂林市"]) is None
    assert "没有来源覆盖柳州市" in str(warnings(client, ["桂林市", "柳州市"]))
    visit(client, bureau.add(client, "/closed/", "柳州交警", "柳州"))
    assert "被网站拦截" in str(warnings(client, ["桂林市", "柳州市"]))
    assert warnings(client, ["桂林市"]) is None


def test_a_crawler_that_does_not_answer_is_a_warning_too(bureau):
    with Client({"crawler": bureau.url.removeprefix("http://")}) as silent:
        assert "无法确认来源的状况" in str(warnings(silent, ["桂林市"]))


def test_every_reason_that_a_crawl_gives_has_words_and_advice():
    root = Path(__file__).parents[2] / "crawler_svc"
    files = [*root.glob("crawl/*.py"), *root.glob("sources/*.py"), root / "pasting.py"]
    code = "".join(file.read_text("utf-8") for file in files)
    reasons = {*re.findall(r'(?:Error\(\s*|reason=)"([a-z_]+)",', code), *LEFT_ALONE}
    assert len(reasons) > 20
    assert not {reason for reason in reasons if not wording.advice(reason)}
