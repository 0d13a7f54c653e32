"""The page in Chromium, from each action until all that follows from it has been drawn."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlencode

import click
from playwright.sync_api import Page, sync_playwright

from benchmarks.wide.inputs import CITY
from benchmarks.wide.operation import Operation, Step, Subject
from benchmarks.wide.questions import LAT, LON, NOTICE, PREFIXES, QUERIES, ROUTE

_LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
_FAILURES = "#panel .state code, #sources-outcome .danger, #route-problem:not(:empty)"


@contextmanager
def browser_page() -> Iterator[Page]:
    with sync_playwright() as playwright:
        path = shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=path, args=[_LOOPBACK_ONLY])
        page = browser.new_page(viewport={"width": 1360, "height": 800})
        page.add_init_script(path=Path(__file__).with_name("stopwatch.js"))
        yield page


def first_load(s: Subject) -> timedelta:
    s.page.goto(s.installation.page)
    return _drawn(s)


def bytes_sent(page: Page) -> int:
    return sum(page.evaluate("performance.getEntries().map((each) => each.transferSize ?? 0)"))


def _drawn(s: Subject) -> timedelta:
    lap = timedelta(milliseconds=s.page.evaluate("stopwatch.stop()"))
    if failures := s.page.locator(_FAILURES).all_inner_texts():
        raise click.ClickException(f"{s.page.url} failed: {failures[0]}")
    return lap


def _visit(**address: object) -> Step:
    """As every link, tab and filter does."""

    def visit(s: Subject) -> timedelta:
        script = "(address) => { stopwatch.start(); xunlu.page.visit(address) }"
        s.page.evaluate(script, f"?{urlencode(address)}")
        return _drawn(s)

    return visit


def _click(selector: str) -> Step:
    def click_it(s: Subject) -> timedelta:
        s.page.locator(selector).first.click()
        return _drawn(s)

    return click_it


def _enter(selector: str, *texts: str, key: str = "Enter") -> Step:
    def enter(s: Subject) -> timedelta:
        s.page.fill(selector, s.pick(texts).format(site=s.site))
        s.page.keyboard.press(key)
        return _drawn(s)

    return enter


def _type(s: Subject) -> timedelta:
    s.page.fill("#q", "")
    s.page.keyboard.insert_text(s.pick(PREFIXES))
    s.page.evaluate("stopwatch.start()")
    s.page.wait_for_selector("#suggestions li")
    lap = _drawn(s)
    s.page.keyboard.press("Escape")
    return lap


def _move(zoom: int) -> Step:
    def move(s: Subject) -> timedelta:
        script = """async ([centre, zoom]) => {
          stopwatch.start();
          (await xunlu.map.ready).setView(centre, zoom, { animate: false });
        }"""
        s.page.evaluate(script, [[LAT, LON], zoom])
        return _drawn(s)

    return move


def _add_source(s: Subject) -> timedelta:
    s.page.get_by_role("checkbox").check()
    s.page.fill("#sources [name=url]", f"{s.site}0/")
    s.page.keyboard.press("Enter")
    return _drawn(s)


def _get(path: str) -> Step:
    def get(s: Subject) -> None:
        if not (answer := s.page.request.get(s.installation.page + path, timeout=0)).ok:
            raise click.ClickException(f"{path} failed: {answer.text()}")

    return get


def _action(title: str, run: Step, before: Step = lambda _: None, rounds: int = 2) -> Operation:
    return Operation(f"Page: {title}", run, before, rounds)


_QUERY = _visit(q=QUERIES[0])
_ROUTE = _visit(view="route", route=ROUTE.name)
_SOURCES = _visit(view="sources")

ACTIONS = [
    _action("a search", _enter("#q", *QUERIES), rounds=len(QUERIES)),
    _action("suggestions, with their pause of 100 ms", _type, rounds=len(PREFIXES)),
    _action("all in force now", _visit()),
    _action("everything, at any time", _visit(when="any")),
    _action("zoom to a city", _move(10), _move(4)),
    _action("zoom to some streets", _move(14), _move(10), rounds=1),
    _action("zoom to the country", _move(4), _move(14), rounds=1),
    _action("a filter", _visit(q=QUERIES[0], city=CITY, effect="closed")),
    _action("classic scores", _visit(q=QUERIES[0], ranking="classic")),
    _action("page 40", _visit(q="路", page=40)),
    _action("cards of a city's main roads", _visit(q=f"{CITY}主要道路")),
    _action("open a notice", _click(".hit .title"), _QUERY, rounds=1),
    _action("the digest of the country", _visit(view="digest"), rounds=1),
    _action("the digest of a city", _visit(view="digest", city=CITY), rounds=1),
    _action("check a route", _ROUTE, rounds=1),
    _action("save a route", _enter("#route-save [name=name]", ROUTE.name), _ROUTE, rounds=0),
    _action("the sources", _SOURCES),
    _action("open a source", _click("[data-open]"), _SOURCES, rounds=0),
    _action(
        "what became of an address",
        _enter("[name=link]", "{site}0/10000.html"),
        _visit(view="sources", tool="why"),
        rounds=0,
    ),
    _action(
        "paste a notice",
        _enter("#sources textarea", NOTICE, key="Control+Enter"),
        _visit(view="sources", tool="paste"),
        rounds=0,
    ),
    _action("add a source", _add_source, _visit(view="sources", tool="add"), rounds=0),
    _action("the feed", _get("feed.atom"), _QUERY, rounds=1),
    _action("download a city's notices in force", _get(f"export.csv?city={CITY}"), rounds=1),
]
