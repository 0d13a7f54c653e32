"""Which replica runs a job. Any other that is asked for it follows, and is ready to take over."""

import asyncio
import sys
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

import msgspec
from google.protobuf.timestamp_pb2 import Timestamp

from crawler_svc.crawl.job import Report
from crawler_svc.crawl.leases import POLL_SECONDS, Lease, LeaseLostError, Leases, Sight
from crawler_svc.crawl.plan import Plan
from crawler_svc.crawl.tables import Fence
from xunlu.errors import ConflictError, UnavailableError, XunluError
from xunlu.v1.crawler_pb2 import Failure, Job, Progress

Work = Callable[[Plan, Report, Fence], Awaitable[object]]

FAILURES_SHOWN = 100
"""The latest, which is all that a follower can see of those between two looks."""
FAILED = "The crawl failed. The crawler's log has why."

_JOB = "job:"


@dataclass
class _Bulletin:
    """What a job's runner shows to the other replicas."""

    holder: str = ""
    job: bytes = b""
    only_due: bool = False
    failures: list[bytes] = field(default_factory=list)
    failures_in_all: int = 0
    ended: bool = False
    error: str = ""

    @classmethod
    def of(cls, sight: Sight) -> "_Bulletin":
        """Until its first renewal, a lease still shows the last holder's."""
        bulletin = msgspec.msgpack.decode(sight.state, type=cls) if sight.state else cls()
        return bulletin if bulletin.holder == sight.holder else cls()


def describe(plan: Plan) -> Job:
    seeds, now = [seed.text for seed in plan.seeds], Timestamp(seconds=int(time.time()))
    return Job(id=plan.id, seeds=seeds, started=now, progress=Progress())


def note_progress(job: Job, progress: Progress) -> None:
    job.progress.CopyFrom(progress)
    job.progress.ClearField("failures")


def cancelled(plan: Plan) -> ConflictError:
    kind = "visit" if plan.source else "crawl"
    return ConflictError(f"The {kind} was cancelled. The same command carries on from there.")


class Roster:
    def __init__(self, leases: Leases) -> None:
        self._leases = leases

    def runner(self, plan: Plan, work: Work, report: Report) -> Callable[[], Awaitable[None]]:
        """What sees a job to its end, wherever it runs, and may be called again after a fault."""
        joined, told = False, dict[str, int]()

        async def run() -> None:
            nonlocal joined
            # Once it has joined, it looks first: the job may have ended while it was cut off.
            while not (joined and await self._follow(plan, report, told)):
                async with self._leases.claim(_JOB + plan.id) as lease:
                    joined = True
                    if lease:
                        told[lease.holder] = sys.maxsize
                        return await _lead(lease, plan, work, report)
            return None

        return run

    def jobs(self) -> list[Job]:
        bulletins = map(_Bulletin.of, self._leases.held(_JOB))
        return [Job.FromString(each.job) for each in bulletins if each.job]

    def stop(self, id_: str) -> bool:
        """Cancel a job and wait until its runner has let go. Say whether it was running."""
        if holder := self._leases.stop(_JOB + id_):
            while (sight := self._leases.look(_JOB + id_)).held and sight.holder == holder:
                time.sleep(POLL_SECONDS)
        return bool(holder)

    async def _follow(self, plan: Plan, report: Report, told: dict[str, int]) -> bool:
        """Pass on another replica's progress until it lets go. Say whether the job is done.

        `told` counts the failures of each holder that have been passed on already.
        """
        seen = None
        while True:
            sight = await self._leases.off_loop(self._leases.look, _JOB + plan.id)
            bulletin = _Bulletin.of(sight)
            if bulletin.job and bulletin != seen:
                progress = Job.FromString(bulletin.job).progress
                if (new := bulletin.failures_in_all - told.get(bulletin.holder, 0)) > 0:
                    progress.failures.extend(map(Failure.FromString, bulletin.failures[-new:]))
                    told[bulletin.holder] = bulletin.failures_in_all
                report(progress)
                seen = bulletin
            if not sight.held:
                break
            await asyncio.sleep(POLL_SECONDS)
        if sight.stopped and not bulletin.ended:
            raise cancelled(plan)
        if bulletin.error:
            raise XunluError(FAILED) if bulletin.error == FAILED else ConflictError(bulletin.error)
        return bulletin.ended and (plan.only_due or not bulletin.only_due)


async def _lead(lease: Lease, plan: Plan, work: Work, report: Report) -> None:
    job, bulletin = describe(plan), _Bulletin(lease.holder, only_due=plan.only_due)

    def post(progress: Progress) -> None:
        note_progress(job, progress)
        bulletin.failures += [failure.SerializeToString() for failure in progress.failures]
        del bulletin.failures[:-FAILURES_SHOWN]
        bulletin.failures_in_all += len(progress.failures)
        report(progress)

    def state() -> bytes:
        bulletin.job = job.SerializeToString()
        return msgspec.msgpack.encode(bulletin)

    lease.state = state
    await lease.renew()  # so that every replica lists the job before it does anything
    task = asyncio.ensure_future(work(plan, post, lease.fence))
    interruption = asyncio.ensure_future(lease.interrupted.wait())
    try:
        await asyncio.wait([task, interruption], return_when=asyncio.FIRST_COMPLETED)
    finally:
        interruption.cancel()
        if not task.cancelling():
            task.cancel()
        await asyncio.wait([task])
    if task.cancelled():
        raise cancelled(plan) if lease.stopped else LeaseLostError()
    error = task.exception()
    bulletin.ended = not isinstance(error, UnavailableError)
    if error and bulletin.ended:
        bulletin.error = str(error) if isinstance(error, XunluError) else FAILED
    task.result()
