"""Replicas in one process, each with its own event loop, on a real PostgreSQL."""

import asyncio
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from itertools import pairwise
from types import SimpleNamespace

import pytest

from crawler_svc.crawl import leases as module
from crawler_svc.crawl.crawler import open_crawler
from crawler_svc.crawl.faults import SiteDownError
from crawler_svc.crawl.frontier import Frontier, Visit
from crawler_svc.crawl.leases import LeaseLostError, Leases
from crawler_svc.crawl.plan import Plan
from crawler_svc.crawl.politeness import Politeness
from crawler_svc.crawl.tables import LEASES, count_queued, open_frontiers
from crawler_svc.urls import parse_url
from xunlu.database import Storage
from xunlu.errors import ConflictError, NotFoundError, RefusedError
from xunlu.v1.crawler_pb2 import Failure, Progress

pytestmark = pytest.mark.cluster

SITE = "a.example"
PLAN = Plan((parse_url(f"http://{SITE}/"),))


@pytest.fixture
def replicas(postgres, tmp_path, monkeypatch):
    monkeypatch.setattr(module, "RENEW_SECONDS", 0.05)
    url = postgres.new_database()
    with ExitStack() as stack:

        def replica():
            database = stack.enter_context(open_frontiers(Storage(tmp_path, url)))
            leases = stack.enter_context(closing(Leases(database)))
            return SimpleNamespace(
                database=database,
                leases=leases,
                crawler=stack.enter_context(open_crawler(leases)),
                politeness=Politeness(leases=leases),
            )

        yield [replica() for _ in range(3)]


def hand_to_another(replica):
    """What a replica finds when it wakes from a freeze."""
    replica.leases.execute(LEASES.update().values(holder="another", expires=0))


def test_a_site_is_asked_by_one_replica_at_a_time_and_none_is_starved(replicas):
    turns = []

    async def ask(replica, enough):
        while not enough():
            async with replica.politeness.turn(SITE, 0.03, {}):
                start = time.monotonic()
                await asyncio.sleep(0.01)
                turns.append((start, time.monotonic(), id(replica)))

    def enough():
        return len(turns) > 200 or all(sum(t[2] == id(r) for t in turns) > 2 for r in replicas)

    with ThreadPoolExecutor() as threads:
        list(threads.map(lambda replica: replica.crawler.call(ask(replica, enough)), replicas))
    assert len(turns) < 200
    assert all(later[0] - earlier[1] >= 0.03 for earlier, later in pairwise(sorted(turns)))


def test_a_slow_down_and_a_hold_reach_the_other_replicas(replicas):
    async def turn(replica, act):
        async with replica.politeness.turn(SITE, 0, {}) as pace:
            return act(pace)

    first, second, third = replicas
    first.crawler.call(turn(first, lambda pace: pace.adapt(overloaded=True)))
    assert second.crawler.call(turn(second, lambda pace: pace.slowdown)) == 0.25
    second.crawler.call(turn(second, lambda pace: pace.hold(600, RefusedError("blocked", "429."))))
    for replica in (third, first):
        with pytest.raises(SiteDownError, match=r"429\. It asks for a pause of 10 minutes"):
            replica.crawler.call(turn(replica, id))


def test_a_replica_that_lost_its_turn_while_it_waited_queues_again(replicas):
    replica, waits = replicas[0], []

    async def sleep(seconds):
        waits.append(seconds)
        if len(waits) == 1:
            hand_to_another(replica)
            await asyncio.sleep(0.5)

    async def turn():
        async with Politeness(sleep=sleep, leases=replica.leases).turn(SITE, 0, {}):
            return replica.leases.look(f"site:{SITE}").held

    assert replica.crawler.call(turn())


def test_a_replica_that_lost_its_job_cannot_touch_the_frontier(replicas):
    async def run(replica):
        async with replica.leases.claim("job") as lease:
            frontier = Frontier(replica.database, PLAN, fence=lease.fence)
            entry = frontier.take(SITE)
            hand_to_another(replica)
            for write in (lambda: frontier.settle([Visit(entry.key, "indexed")]), frontier.clear):
                with pytest.raises(LeaseLostError):
                    write()

    asyncio.run(run(replicas[0]))
    assert count_queued(replicas[0].database) == 1


class Work:
    """A job that reports a failure, and then waits to be let go."""

    def __init__(self, error=None):
        self.runs, self.release, self.error = 0, threading.Event(), error

    async def __call__(self, plan, report, fence):
        self.runs += 1
        report(Progress(done=self.runs, failures=[Failure(origin=f"run {self.runs}")]))
        while not self.release.is_set():
            await asyncio.sleep(0.01)
        report(Progress(done=self.runs, indexed=1))
        if self.error:
            raise self.error


def join(replica, work):
    """Watch the job until its first report. Return the watch, the rest and that report."""
    watch = replica.crawler.watch(PLAN, work)
    updates = iter(watch)
    return watch, updates, next(update for update in updates if update.done)


def test_a_job_runs_once_and_is_listed_and_followed_everywhere(replicas):
    work = Work()
    (_, leading, _), (_, following, first) = (join(replica, work) for replica in replicas[:2])
    assert [failure.origin for failure in first.failures] == ["run 1"]
    assert [(job.id, job.progress.done) for job in replicas[2].crawler.jobs()] == [(PLAN.id, 1)]
    assert [replica.crawler.elsewhere() for replica in replicas] == [set(), set(), {PLAN.id}]
    work.release.set()
    assert list(leading)[-1] == list(following)[-1] == Progress(done=1, indexed=1)
    assert (work.runs, replicas[2].crawler.jobs()) == (1, [])


def test_a_follower_gets_the_error_that_a_job_ends_with(replicas):
    work = Work(ConflictError("Nothing could be fetched."))
    watches = [join(replica, work) for replica in replicas[:2]]
    work.release.set()
    for _, updates, _ in watches:
        with pytest.raises(ConflictError, match="Nothing could be fetched"):
            list(updates)


def test_a_follower_takes_over_a_job_that_is_left(replicas):
    work = Work()
    (leader, _, _), (_, following, _) = [join(replica, work) for replica in replicas[:2]]
    leader.leave()
    next(update for update in following if update.done == 2)
    work.release.set()
    assert list(following)[-1].indexed == 1


def test_a_job_whose_lease_is_lost_stops_and_claims_it_again(replicas):
    work = Work()
    _, updates, _ = join(replicas[0], work)
    hand_to_another(replicas[0])
    assert "taken the work over" in next(updates).waiting
    work.release.set()
    assert list(updates)[-1] == Progress(done=2, indexed=1)


def test_a_job_that_was_cancelled_while_its_replica_was_frozen_stays_so(replicas):
    work = Work()
    _, updates, _ = join(replicas[0], work)
    replicas[1].leases.execute(LEASES.update().values(holder="another", expires=0, stopped=True))
    with pytest.raises(ConflictError, match="cancelled"):
        list(updates)
    assert work.runs == 1


@pytest.mark.parametrize("canceller", range(3))
def test_any_replica_cancels_a_job_for_all_who_follow_it(replicas, canceller):
    work = Work()
    watches = [join(replica, work) for replica in replicas[:2]]
    replicas[canceller].crawler.cancel(PLAN.id)
    for _, updates, _ in watches:
        with pytest.raises(ConflictError, match="cancelled"):
            list(updates)
    assert work.runs == 1
    with pytest.raises(NotFoundError):
        replicas[canceller].crawler.cancel(PLAN.id)
