"""What all crawls share: the frontiers, the ledger and each site's turn."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext

import sqlalchemy as sa

from crawler_svc.crawl.books import Summary
from crawler_svc.crawl.entries import Entries
from crawler_svc.crawl.fetcher import open_fetcher
from crawler_svc.crawl.job import Job, Report
from crawler_svc.crawl.leases import Leases
from crawler_svc.crawl.ledger import Ledger
from crawler_svc.crawl.plan import Plan
from crawler_svc.crawl.politeness import FORGET_SECONDS, Politeness
from crawler_svc.crawl.records import open_records
from crawler_svc.crawl.scope import Scope
from crawler_svc.crawl.tables import Fence, count_queued, open_frontiers, unfenced
from crawler_svc.pipeline import Pipeline
from xunlu.database import Storage
from xunlu.errors import ConflictError
from xunlu.settings import Settings

__all__ = ["Runs", "Summary", "open_crawls"]


class Runs:
    def __init__(
        self,
        frontiers: sa.Engine,
        ledger: Ledger,
        leases: Leases | None,
        pipeline: Pipeline,
        settings: Settings,
    ) -> None:
        self.ledger = ledger
        self.leases = leases
        """None for a crawler that has its database to itself."""
        self._frontiers = frontiers
        self._pipeline = pipeline
        self._settings = settings
        self.politeness = Politeness(leases=leases)

    async def run(self, plan: Plan, report: Report, fence: Fence = unfenced) -> Summary:
        """A one-off crawl that read nothing raises ConflictError; a visit's summary says so."""
        if self.leases:
            await self.leases.off_loop(self.leases.prune, FORGET_SECONDS)
        scope = Scope(plan.seeds)
        async with open_fetcher(plan, scope, self.politeness, self._settings) as fetcher:
            job = Job(plan, fetcher, self._pipeline, self.ledger, report)
            summary = await job.run(self._frontiers, fence)
        read_nothing = not summary.lists_read and not summary.counts.get("indexed")
        if not plan.source and summary.problem and read_nothing:
            raise ConflictError(f"Nothing could be fetched. {summary.problem.message}")
        return summary

    def count_queued(self) -> int:
        return count_queued(self._frontiers)

    def forget(self, source: str) -> None:
        """Drop a source's records, and any visit of it that was paused."""
        Entries(self._frontiers, source).clear()
        self.ledger.forget(source)


@contextmanager
def open_crawls(storage: Storage, pipeline: Pipeline, settings: Settings) -> Iterator[Runs]:
    with (
        open_frontiers(storage) as frontiers,
        open_records(storage) as records,
        closing(Leases(frontiers)) if storage.shared else nullcontext() as leases,
    ):
        yield Runs(frontiers, Ledger(records, frontiers, pipeline), leases, pipeline, settings)
