"""One run's frontier and ledger, kept in step. Every method blocks, and only one runs at a time."""

import time
from collections import Counter
from dataclasses import dataclass, field
from itertools import islice

import sqlalchemy as sa

from crawler_svc.crawl import revisits
from crawler_svc.crawl.discovery import Lead
from crawler_svc.crawl.entries import Entry
from crawler_svc.crawl.frontier import Frontier, Visit
from crawler_svc.crawl.ledger import COLUMN, Ledger
from crawler_svc.crawl.outcomes import (
    ABSENT,
    BEFORE_ANY_REQUEST,
    DATA,
    LEFT_ALONE,
    LISTS,
    MISSING,
    NEEDS_BROWSER,
    NO_FAILURE,
    READ_WELL,
)
from crawler_svc.crawl.plan import Plan
from crawler_svc.crawl.reading import Reading
from crawler_svc.crawl.recent import Recent
from crawler_svc.crawl.scope import OFF_SITE
from crawler_svc.crawl.tables import QUEUED, Fence
from crawler_svc.tally import INDEXED
from crawler_svc.urls import parse_url
from xunlu.serving import metrics
from xunlu.v1.crawler_pb2 import Failure, Progress
from xunlu.v1.document_pb2 import Refusal

MAX_FAILURES = 20
MAX_PAGES_IN_FLIGHT = 12
"""Of one site, besides the one being fetched. A crash costs it no more fetches than this."""
MAX_PAGES_AT_ONCE = 128
"""Of all sites. Many share the fixed costs of a batch, but all are held in memory."""
MAX_SITES_AT_ONCE = 64

_REMEMBERED_OFF_SITE = 20_000
_WAS_A_LIST = COLUMN.read_as.in_(LISTS)
_FINE_SEEDS = frozenset(["redirect"])
"""A seed that robots.txt forbids, or that leads off its site, has failed."""


@dataclass
class Summary:
    """What a run showed of its sites."""

    lists_read: int = 0
    """Seeds count as lists."""
    lists_failed: int = 0
    pages_read: int = 0
    pages_failed: int = 0
    """Lists are among them, but not articles that are merely gone."""
    problem: Refusal | None = None
    """That of the failed list that is nearest a seed, or else of any failed page."""
    counts: dict[str, int] = field(default_factory=dict)
    news: int = 0
    """New or changed notices."""
    failures: list[Failure] = field(default_factory=list)


class Books:
    def __init__(self, plan: Plan, frontiers: sa.Engine, ledger: Ledger, fence: Fence) -> None:
        self._plan = plan
        self._ledger = ledger
        self._started = time.time()
        self._woken: set[str] = set()
        self._turned: set[str] = set()
        self._down: dict[str, Failure] = {}
        self._counts: Counter[str] = Counter()
        self._off_site: Recent[str, bool] = Recent(_REMEMBERED_OFF_SITE)
        self.frontier = Frontier(frontiers, plan, self._not_due, fence)

    def due_among(self, leads: list[Lead]) -> list[Lead]:
        not_due = self._not_due([lead.key for lead in leads])
        return [lead for lead in leads if lead.key not in not_due]

    def queue_due(self) -> None:
        """What is due or unfinished may lie behind pages that this visit will not ask for."""
        waits = COLUMN.outcome.not_in(LEFT_ALONE.keys() - {QUEUED})
        self._queue(waits, COLUMN.due <= self._started)

    def queue_orphans(self) -> None:
        """Notices that no list links to any more must still be seen to change or go."""
        self._queue(COLUMN.read_as == INDEXED)

    def take(self, busy_sites: set[str]) -> list[Entry]:
        """One URL for each idle site, within the budget."""
        frontier, taken = self.frontier, list[Entry]()
        in_flight = Counter(entry.site for entry in frontier.taken.values())
        for site in [site for site in frontier.sites if site not in busy_sites]:
            if (
                frontier.requested + len(frontier.taken) >= self._plan.max_pages
                or len(busy_sites) + len(taken) >= MAX_SITES_AT_ONCE
                or len(frontier.taken) >= MAX_PAGES_AT_ONCE
            ):
                break
            if in_flight[site] <= MAX_PAGES_IN_FLIGHT and (entry := frontier.take(site)):
                taken.append(entry)
        return taken

    def site_down(self, entry: Entry, refusal: Refusal) -> None:
        self._down[entry.site] = Failure(origin=entry.url, refusal=refusal)
        self.frontier.pause(entry.site)

    def settle(self, readings: list[Reading]) -> list[Failure]:
        """The ledger goes first: after a crash between the two, the page is merely unchanged."""
        visits, records, failures = [], [], []
        for reading in readings:
            record = reading.record
            if reading.result and (refusal := reading.result.refusal) and reading.result.failed:
                reading.conclude(refusal.reason, refusal.message)  # the index turned it away
                record.searchable, record.version = False, ""
            if moved := reading.redirect:
                moved.leaving = moved.searchable and record.outcome == INDEXED
                records.append(moved)
            records.append(record)
            visits.append(self._visit(reading))
            self._counts.update(unchanged=int(reading.unchanged), news=int(reading.news))
            self._counts[OFF_SITE] += self._off_site.put_all(reading.off_site, True)
            if record.outcome not in NO_FAILURE:
                refusal = Refusal(reason=record.outcome, message=record.message)
                failures.append(Failure(origin=reading.entry.url, refusal=refusal))
        for record in records:
            record.due = revisits.due(record)
        self._ledger.put(self._plan.owner, records)
        self.frontier.settle(visits)
        for visit in visits:
            metrics.URLS.add(visit.state)
        return failures

    def progress(self, *, finished: bool = False) -> Progress:
        frontier = self.frontier
        skipped = frontier.states + Counter({OFF_SITE: self._counts[OFF_SITE]})
        queued = skipped.pop(QUEUED, 0)
        del skipped[ABSENT]
        if finished and queued:
            spent = frontier.requested >= self._plan.max_pages
            skipped["max_pages" if spent else "site_down"] = queued
        return Progress(
            done=frontier.requested,
            total=min(frontier.requested + queued, self._plan.max_pages),
            documents=frontier.read - skipped[DATA],
            indexed=skipped.pop(INDEXED, 0),
            skipped=skipped,
            unchanged=self._counts["unchanged"],
        )

    def close(self) -> Summary:
        """End the run, so that the same request starts afresh."""
        summary = self._summary()
        self._ledger.note_left_alone(self._plan.owner, self.frontier.entries())
        self._ledger.prune(self._plan.owner, time.time())
        self.frontier.clear()
        return summary

    def _summary(self) -> Summary:
        summary = Summary(counts=dict(+self.frontier.states), news=self._counts["news"])
        lists = {each.key for each in self._ledger.records(self._plan.owner, _WAS_A_LIST)}
        failed: list[tuple[bool, int, int, Entry]] = []
        for entry in self.frontier.entries():
            is_seed = entry.lead.way == "seed"
            is_list = is_seed or entry.lead.way == "endpoint" or entry.key in lists
            if entry.state in READ_WELL:
                summary.pages_read += 1
                summary.lists_read += is_list and entry.lead.way != "sitemap"
            elif entry.message and entry.state not in (_FINE_SEEDS if is_seed else NO_FAILURE):
                is_list = is_list or entry.state == NEEDS_BROWSER
                summary.lists_failed += is_list
                summary.pages_failed += is_list or entry.state != MISSING
                failed.append((not is_list, entry.depth, entry.position, entry))
                failed = sorted(failed, key=lambda each: each[:3])[:MAX_FAILURES]
        summary.lists_failed += len(self._down)
        summary.failures = [
            Failure(
                origin=entry.url, refusal=Refusal(reason=entry.state, message=entry.message or "")
            )
            for *_, entry in failed
        ]
        for failure in islice(summary.failures or self._down.values(), 1):
            message = f"{failure.origin}: {failure.refusal.message}"
            summary.problem = Refusal(reason=failure.refusal.reason, message=message)
        return summary

    def _visit(self, reading: Reading) -> Visit:
        record = reading.record
        free = record.outcome in BEFORE_ANY_REQUEST or record.outcome == ABSENT
        visit = Visit(reading.entry.key, record.outcome, record.message, requested=not free)
        visit.leads, visit.text = self._worth_following(reading), reading.text
        if reading.read or reading.redirect:
            visit.page = parse_url(record.lead.url)._replace(key=record.key)
        return visit

    def _worth_following(self, reading: Reading) -> list[Lead]:
        """A page of a list that brings news makes the next page due, and only that one."""
        leads = reading.leads
        if reading.record.outcome in LISTS:
            self._turned.add(reading.record.key)
        pages = [lead.key for lead in leads if lead.way == "paging" and not lead.excluded]
        if not (self._plan.only_due and pages):
            return leads
        items = [lead.key for lead in leads if lead.way != "paging" and not lead.excluded]
        dues = self._ledger.dues(self._plan.owner, items + pages)
        if any(key not in dues for key in items):
            self._woken.update(islice((key for key in pages if key not in self._turned), 1))
        # The frontier would mark the later pages as not due for the rest of the run.
        asleep = self._not_due(pages)
        return [lead for lead in leads if lead.key not in asleep]

    def _not_due(self, keys: list[str]) -> set[str]:
        if not self._plan.only_due:
            return set()
        dues = self._ledger.dues(self._plan.owner, keys)
        return {key for key, due in dues.items() if due > self._started} - self._woken

    def _queue(self, *conditions: sa.ColumnElement[bool]) -> None:
        records = self._ledger.records(self._plan.owner, *conditions)
        self.frontier.add((each.lead, each.depth) for each in records)
