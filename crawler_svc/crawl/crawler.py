"""Runs all crawls on one event loop. A job runs for as long as anyone watches it."""

import asyncio
import logging
import queue
import threading
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from crawler_svc.crawl.job import Report
from crawler_svc.crawl.leases import Leases
from crawler_svc.crawl.plan import Plan
from crawler_svc.crawl.roster import FAILED, Roster, Work, cancelled, describe, note_progress
from crawler_svc.crawl.tables import unfenced
from xunlu.errors import NotFoundError, UnavailableError, XunluError
from xunlu.v1.crawler_pb2 import Job, Progress

FIRST_RETRY_SECONDS = 0.5
LONGEST_RETRY_SECONDS = 30.0

_T = TypeVar("_T")

log = logging.getLogger(__name__)


class Watch:
    """One follower of a job. Iterating gives its progress, and raises what it failed with."""

    def __init__(self, plan: Plan, leave: Callable[["Watch"], None]) -> None:
        self.plan = plan
        """The job's, which may have been started by another."""
        self.news: queue.SimpleQueue[Progress | XunluError | None] = queue.SimpleQueue()
        self._leave = leave

    def __iter__(self) -> Iterator[Progress]:
        try:
            while (news := self.news.get()) is not None:
                if isinstance(news, XunluError):
                    raise news
                yield news
        finally:
            self.leave()

    def leave(self) -> None:
        """Stop following, from any thread. The job pauses if nobody else follows it."""
        self.news.put(None)
        self._leave(self)


@dataclass
class _Running:
    plan: Plan
    described: Job
    """Replaced and never changed, since other threads read it."""
    task: asyncio.Task[None] = field(init=False)
    watches: set[Watch] = field(default_factory=set)

    def report(self, progress: Progress) -> None:
        latest = copy(self.described)
        note_progress(latest, progress)
        self.described = latest
        for watch in list(self.watches):
            watch.news.put(progress)

    def stop(self) -> None:
        if not self.task.cancelling():  # a second cancel would cut its cleaning up short
            self.task.cancel()


class Crawler:
    """Its methods may be called from any thread but the loop's, on which the jobs change."""

    def __init__(self, loop: asyncio.AbstractEventLoop, roster: Roster | None) -> None:
        self._roster = roster
        self._loop = loop
        self._running: dict[str, _Running] = {}

    def watch(self, plan: Plan, work: Work) -> Watch:
        """Follow the job with the plan's id, which is started if it is not running."""
        return self.call(self._watch(plan, work))

    def jobs(self) -> list[Job]:
        """Those of all replicas, oldest first."""
        here = [job.described for job in self._running.copy().values()]
        jobs = {job.id: job for job in here + (self._roster.jobs() if self._roster else [])}
        return sorted(jobs.values(), key=lambda job: job.started.seconds)

    def elsewhere(self) -> set[str]:
        """The ids of the jobs that other replicas run, and that this one does not follow."""
        return {job.id for job in self.jobs()} - self._running.copy().keys()

    def cancel(self, id_: str) -> None:
        """Pause a job wherever it runs and whoever follows it, and wait until it has stopped."""
        stopped = self._roster and self._roster.stop(id_)
        if not (self.call(self._cancel(id_)) or stopped):
            raise NotFoundError(f"No job with the id {id_[:50]!r} is running. See `xunlu jobs`.")

    def call(self, call: Coroutine[Any, Any, _T]) -> _T:
        """Run a coroutine on the loop, where the sites' turns are kept."""
        return asyncio.run_coroutine_threadsafe(call, self._loop).result()

    async def _watch(self, plan: Plan, work: Work) -> Watch:
        while (job := self._running.get(plan.id)) and (job.task.cancelling() or job.task.done()):
            await asyncio.wait([job.task])  # its frontier must be let go first
        if not job:
            job = self._running[plan.id] = _Running(plan, describe(plan))
            job.task = asyncio.ensure_future(self._run(job, work))
            job.task.add_done_callback(lambda _: self._end(plan.id))
        watch = Watch(job.plan, self._leave)
        job.watches.add(watch)
        watch.news.put(job.described.progress)
        return watch

    async def _run(self, job: _Running, work: Work) -> None:
        """When the database fails or a lease is lost, start again from what is stored."""
        pause, furthest = FIRST_RETRY_SECONDS, 0
        run = (self._roster.runner if self._roster else _alone)(job.plan, work, job.report)
        while True:
            try:
                await run()
                return
            except UnavailableError as error:
                log.warning("job %s waits: %s", job.plan.id, error)
                progress = copy(job.described.progress)
                progress.waiting = str(error)
            job.report(progress)
            if progress.done > furthest:
                pause, furthest = FIRST_RETRY_SECONDS, progress.done
            await asyncio.sleep(pause)
            pause = min(2 * pause, LONGEST_RETRY_SECONDS)

    async def _cancel(self, id_: str) -> bool:
        if job := self._running.get(id_):
            job.stop()
            await asyncio.wait([job.task])
        return job is not None

    def _leave(self, watch: Watch) -> None:
        def leave() -> None:
            if (job := self._running.get(watch.plan.id)) and watch in job.watches:
                job.watches.remove(watch)
                if not job.watches:
                    job.stop()

        with suppress(RuntimeError):  # the loop has closed, and its jobs with it
            self._loop.call_soon_threadsafe(leave)

    def _end(self, id_: str) -> None:
        job = self._running.pop(id_)
        ending = _ending(job)
        for watch in job.watches:
            watch.news.put(ending)


def _alone(plan: Plan, work: Work, report: Report) -> Callable[[], Awaitable[object]]:
    return partial(work, plan, report, unfenced)


def _ending(job: _Running) -> XunluError | None:
    if job.task.cancelled():
        return cancelled(job.plan)
    if (error := job.task.exception()) is None or isinstance(error, XunluError):
        return error
    log.error("job %s failed", job.plan.id, exc_info=error)
    return XunluError(FAILED)


@contextmanager
def open_crawler(leases: Leases | None = None) -> Iterator[Crawler]:
    """The loop has its own thread. Leaving the block pauses its jobs and waits for them."""
    started: Future[asyncio.AbstractEventLoop] = Future()
    stop = asyncio.Event()

    async def main() -> None:
        started.set_result(asyncio.get_running_loop())
        await stop.wait()

    thread = threading.Thread(target=asyncio.run, args=[main()], name="crawls")
    thread.start()
    loop = started.result()
    try:
        yield Crawler(loop, Roster(leases) if leases else None)
    finally:
        loop.call_soon_threadsafe(stop.set)
        thread.join()
