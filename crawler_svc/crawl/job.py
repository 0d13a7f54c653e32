"""One crawl: fetching, reading and indexing run side by side, joined by short queues."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

import sqlalchemy as sa

from crawler_svc.crawl import discovery
from crawler_svc.crawl.books import Books, Summary
from crawler_svc.crawl.discovery import Lead
from crawler_svc.crawl.entries import Entry
from crawler_svc.crawl.fetcher import Fetcher, SiteDownError
from crawler_svc.crawl.ledger import COLUMN, Ledger
from crawler_svc.crawl.outcomes import LIST, READ_WELL
from crawler_svc.crawl.plan import Plan
from crawler_svc.crawl.reading import Reader, Reading
from crawler_svc.crawl.records import Record
from crawler_svc.crawl.tables import Fence
from crawler_svc.inputs import digest
from crawler_svc.patience import Patience
from crawler_svc.pipeline import Pipeline
from crawler_svc.tally import INDEXED
from crawler_svc.urls import parse_url
from xunlu import tracing
from xunlu.errors import ConflictError, RefusedError
from xunlu.v1.crawler_pb2 import Failure, Progress

WATCH_SECONDS = 0.5
MAX_READ_AT_ONCE = 16
"""More would leave the other stages with nothing to do meanwhile."""
OUTAGE_SECONDS = 900.0
"""How long a crawl waits for a service that is down or hung."""

Report = Callable[[Progress], None]
_T = TypeVar("_T")
_Batch = TypeVar("_Batch")


class Job:
    _books: Books

    def __init__(
        self, plan: Plan, fetcher: Fetcher, pipeline: Pipeline, ledger: Ledger, report: Report
    ) -> None:
        self._plan = plan
        self._fetcher = fetcher
        self._pipeline = pipeline
        self._ledger = ledger
        self._report = report
        self._patience = Patience(OUTAGE_SECONDS)
        self._reader = Reader(plan, pipeline, ledger, self._patience)
        # A stage has its own thread, so one that waits for a service holds up no other crawl.
        self._reading, self._judging = tracing.Threads(1), tracing.Threads(1)
        self._indexing, self._booking = tracing.Threads(1), tracing.Threads(1)
        self._busy_sites: set[str] = set()
        self._in_flight = self._unread = self._withdrawn = 0
        self._last = Progress()
        self._changed = asyncio.Event()
        self._to_read: asyncio.Queue[Reading] = asyncio.Queue()
        self._to_index: asyncio.Queue[list[Reading]] = asyncio.Queue()

    async def run(self, frontiers: sa.Engine, fence: Fence) -> Summary:
        """Crawl to the end. A cancel or a fault leaves the frontier to carry on from."""
        try:
            open_books = partial(Books, self._plan, frontiers, self._ledger, fence)
            self._books = await self._book(open_books)
            self._tell(await self._book(self._books.progress))
            async with asyncio.TaskGroup() as tasks:
                stages = [tasks.create_task(s()) for s in (self._read, self._index, self._watch)]
                await self._crawl(tasks)
                for stage in stages:
                    stage.cancel()
            last = await self._book(partial(self._books.progress, finished=True))
            summary = await self._book(self._books.close)
            self._tell(last)
            return summary
        except ExceptionGroup as group:
            if self._patience.spent:
                raise ConflictError(
                    f"It gave up after waiting {OUTAGE_SECONDS / 60:.0f} minutes. "
                    f"{group.exceptions[0]}\nThe same command carries on from there."
                ) from None
            raise group.exceptions[0] from None
        finally:
            self._patience.end()
            for reader in (self._reading, self._judging):
                reader.shutdown(wait=False)
            for writer in (self._indexing, self._booking):  # no write may outlast the run
                await asyncio.to_thread(writer.shutdown)

    async def _crawl(self, tasks: asyncio.TaskGroup) -> None:
        plan, books = self._plan, self._books
        origins = dict.fromkeys(seed.origin for seed in plan.seeds)
        named = await asyncio.gather(*map(self._sitemaps, origins))
        first = discovery.first_leads(plan, [sitemap for each in named for sitemap in each])
        if plan.only_due:
            first = await self._book(partial(books.due_among, first))
        await self._book(partial(books.frontier.add, [(lead, 0) for lead in first]))
        if plan.only_due:
            await self._book(books.queue_due)
        await self._dispatch(tasks)
        if not plan.only_due:
            await self._book(books.queue_orphans)
            await self._dispatch(tasks)
        await self._withdraw()

    async def _sitemaps(self, origin: str) -> list[str]:
        try:
            return await self._fetcher.sitemaps(origin)
        except RefusedError:  # the seed's own fetch will give the cause
            return []

    async def _dispatch(self, tasks: asyncio.TaskGroup) -> None:
        """Keep one fetch going for each site, until the frontier or the page budget runs out."""
        while True:
            self._changed.clear()
            for reading in await self._book(partial(self._begin, set(self._busy_sites))):
                self._busy_sites.add(reading.entry.site)
                self._in_flight += 1
                tasks.create_task(self._visit(reading))
            if not (self._in_flight or self._changed.is_set()):
                return
            await self._changed.wait()

    def _begin(self, busy_sites: set[str]) -> list[Reading]:
        return list(map(self._reader.begin, self._books.take(busy_sites)))

    async def _visit(self, reading: Reading) -> None:
        await self._fetch(reading)
        self._unread += 1
        self._to_read.put_nowait(reading)
        self._busy_sites.remove(reading.entry.site)
        self._changed.set()

    async def _fetch(self, reading: Reading) -> None:
        entry = reading.entry
        url = parse_url(entry.url)
        try:
            reading.page = await self._fetcher.fetch(url, reading.validators, entry.lead.post)
        except RefusedError as error:
            reading.refusal = error.refusal
            if isinstance(error, SiteDownError):
                await self._book(partial(self._books.site_down, entry, error.refusal))

    async def _read(self) -> None:
        """Read whatever has arrived: single pages on a slow site, batches on fast ones."""
        while True:
            analyse = partial(self._reader.analyse, await _drain(self._to_read, MAX_READ_AT_ONCE))
            self._to_index.put_nowait(await _on(self._reading, analyse))

    async def _gather(self) -> list[Reading]:
        """A write costs much the same for few pages as for many, so take those about to come."""
        readings: list[Reading] = []
        while not readings or (self._unread and 2 * len(readings) < self._in_flight):
            judge = partial(self._reader.judge, await self._to_index.get())
            readings += (judged := await _on(self._judging, judge))
            self._unread -= len(judged)
        return readings

    async def _index(self) -> None:
        while True:
            readings = await self._gather()
            if results := [reading.result for reading in readings if reading.result]:
                more_follow = self._in_flight > len(readings)
                await self._write(partial(self._pipeline.publish, lazy=more_follow), results)
            failures = await self._book(partial(self._books.settle, readings))
            self._tell(await self._book(self._books.progress), failures)
            self._in_flight -= len(readings)
            self._changed.set()

    async def _withdraw(self) -> None:
        """Take out what is gone, but only from sites that are seen to work at this moment."""
        leaving: dict[str, list[Record]] = {}
        for record in await self._records(COLUMN.leaving):
            leaving.setdefault(record.lead.site, []).append(record)
        for records in leaving.values():
            if await self._site_works(records[0].lead):
                ids = [digest(record.key) for record in records]
                self._withdrawn += await self._write(self._pipeline.withdraw, ids)
                for record in records:
                    record.leaving = record.searchable = False
                    await self._book(partial(self._ledger.put, self._plan.owner, [record]))

    async def _site_works(self, gone: Lead) -> bool:
        """Ask once more for the page nearest a seed that was read well, or for the home page."""
        near = await self._records(COLUMN.depth <= 1, COLUMN.outcome.in_([LIST, INDEXED]))
        near += await self._records(COLUMN.depth == 0, COLUMN.outcome.in_(READ_WELL))
        known = [each for each in near if each.lead.site == gone.site and not each.leaving]
        home = parse_url("/", gone.url)
        nearest = min(known, key=lambda each: (each.depth, each.lead.way != "seed"), default=None)
        lead = nearest.lead if nearest else Lead(home.key, home.text, home.site)
        entry = Entry(lead, lead.key, lead.site, "", 0)
        await self._fetch(reading := await self._book(partial(self._reader.begin, entry)))
        await _on(self._reading, lambda: self._reader.judge(self._reader.analyse([reading])))
        outcome, leads_on = reading.record.outcome, any(not x.excluded for x in reading.leads)
        return outcome == INDEXED or (outcome in READ_WELL and leads_on)

    async def _records(self, *conditions: sa.ColumnElement[bool]) -> list[Record]:
        return await self._book(lambda: list(self._ledger.records(self._plan.owner, *conditions)))

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep(WATCH_SECONDS)
            if self._waiting != self._last.waiting:
                self._tell(self._last)

    @property
    def _waiting(self) -> str:
        return self._patience.waiting or self._fetcher.waiting

    def _tell(self, totals: Progress, failures: list[Failure] | None = None) -> None:
        progress = Progress(failures=failures)
        self._last = totals
        totals.waiting, totals.withdrawn = self._waiting, self._withdrawn
        progress.MergeFrom(totals)
        self._report(progress)

    async def _book(self, work: Callable[[], _T]) -> _T:
        return await _on(self._booking, work)

    async def _write(self, write: Callable[[_Batch, Patience], _T], batch: _Batch) -> _T:
        return await _on(self._indexing, partial(write, batch, self._patience))


async def _on(thread: ThreadPoolExecutor, work: Callable[[], _T]) -> _T:
    return await asyncio.wrap_future(thread.submit(work))


async def _drain(queue: asyncio.Queue[_T], most: int) -> list[_T]:
    return [await queue.get(), *(queue.get_nowait() for _ in range(min(queue.qsize(), most - 1)))]
