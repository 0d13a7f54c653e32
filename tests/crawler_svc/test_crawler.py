"""Jobs and their watchers."""

import asyncio
import threading

import pytest

from crawler_svc.crawl.crawler import open_crawler
from crawler_svc.crawl.plan import Plan
from crawler_svc.urls import parse_url
from xunlu.errors import OverloadedError, XunluError
from xunlu.v1.crawler_pb2 import Progress

PLAN = Plan((parse_url("http://a.example/"),))


def test_a_job_outlives_one_watcher_and_ends_for_the_other():
    release, runs = threading.Event(), []

    async def work(plan, report, fence):
        runs.append(plan)
        await asyncio.to_thread(release.wait, 30)
        report(Progress(indexed=1))

    with open_crawler() as crawler:
        leaver, stayer = crawler.watch(PLAN, work), crawler.watch(PLAN, work)
        leaver.leave()
        release.set()
        assert list(stayer)[-1].indexed == 1
        assert (runs, crawler.jobs()) == ([PLAN], [])


def test_a_job_that_was_left_stops_before_it_starts_again():
    events, started = [], threading.Event()

    async def endless(plan, report, fence):
        try:
            started.set()
            await asyncio.Event().wait()
        finally:
            await asyncio.sleep(0.05)
            events.append("stopped")

    async def again(plan, report, fence):
        events.append("again")

    with open_crawler() as crawler:
        watch = crawler.watch(PLAN, endless)
        started.wait(30)
        watch.leave()
        list(crawler.watch(PLAN, again))
    assert events == ["stopped", "again"]


def test_a_fault_reaches_the_watcher():
    async def work(plan, report, fence):
        raise KeyError

    with open_crawler() as crawler, pytest.raises(XunluError, match="log"):
        list(crawler.watch(PLAN, work))


def test_a_job_starts_again_after_a_fault_of_the_database_and_says_why():
    faults = [OverloadedError("The disk is full.")]

    async def work(plan, report, fence):
        report(Progress(done=2 - len(faults)))
        if faults:
            raise faults.pop()

    with open_crawler() as crawler:
        reports = [(each.done, each.waiting) for each in crawler.watch(PLAN, work)]
    assert reports[-2:] == [(1, "The disk is full."), (2, "")]
