"""What can be done with sources: add, list, visit and remove them."""

import asyncio
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from crawler_svc.crawl.crawler import Crawler, Watch
from crawler_svc.crawl.job import Report
from crawler_svc.crawl.plan import Plan
from crawler_svc.crawl.roster import cancelled
from crawler_svc.crawl.runs import Runs, Summary
from crawler_svc.crawl.tables import Fence
from crawler_svc.inputs import digest
from crawler_svc.pipeline import Pipeline
from crawler_svc.sources import health
from crawler_svc.sources.store import Record, Store
from xunlu.cities import Cities, City
from xunlu.client import Client
from xunlu.errors import (
    ConflictError,
    InvalidInputError,
    NotFoundError,
    RefusedError,
    UnavailableError,
    XunluError,
)
from xunlu.seeds import full_address
from xunlu.sources import find_source
from xunlu.v1 import crawler_pb2 as pb
from xunlu.v1.document_pb2 import Refusal

DEFAULT_INTERVAL = 1_800.0
LEAST_INTERVAL = 60.0
LEAST_PRIVATE_INTERVAL = 1.0
MAX_INTERVAL = 366 * 86_400.0
MAX_NAME_LENGTH = 200
ID_LENGTH = 8
GEO_SECONDS = 1.0
"""A list is asked for beside a search, which must not wait for geo_svc."""


class Sources:
    def __init__(
        self, store: Store, crawler: Crawler, runs: Runs, pipeline: Pipeline, client: Client
    ) -> None:
        self.store = store
        self._crawler = crawler
        self._runs = runs
        self._pipeline = pipeline
        self._client = client

    def add(self, sources: Sequence[pb.Source]) -> list[pb.Outcome]:
        cities = Cities(self._client, (source.crawl.city for source in sources))
        outcomes = []
        for source in sources:
            try:
                outcomes.append(pb.Outcome(id=self._add(source, cities[source.crawl.city])))
            except InvalidInputError as error:
                reason = error.reason if isinstance(error, RefusedError) else "bad_value"
                outcomes.append(pb.Outcome(refusal=Refusal(reason=reason, message=str(error))))
        return outcomes

    def covering(self, city_name: str) -> list[pb.Source]:
        """Those that may have news of a city, with their health. If in doubt, all of them."""
        records, city = self.store.all(), City()
        if records:
            with suppress(UnavailableError):
                city = Cities(self._client, [city_name], GEO_SECONDS)[city_name]
        return self._described([record for record in records if city.overlaps(record.adcode)])

    def conditions(self) -> Counter[pb.Condition.ValueType]:
        """How many sources are in each condition."""
        sources = [record.source for record in self.store.all()]
        for source in sources:
            health.age(source, time.time())
        return Counter(source.health.condition for source in sources)

    def find(self, which: str) -> str:
        """The id of the source with that id, name or address."""
        return find_source((record.source for record in self.store.all()), which).id

    def remove(self, id_: str, *, withdraw: bool) -> pb.RemoveSourceResponse:
        """The record goes after the documents, so that a removal that fails can be repeated."""
        response = pb.RemoveSourceResponse(source=self._described([self._record(id_)])[0])
        self.postpone(id_)
        self._stop(id_)
        if withdraw:
            response.withdrawn = self._pipeline.withdraw(self._runs.ledger.document_ids(id_))
        self.store.remove(id_)
        self._stop(id_)
        self._runs.forget(id_)
        return response

    def watch(self, id_: str, *, everything: bool = False) -> Watch:
        """Follow a source's visit, which is started if none is running."""
        source = self._record(id_).source
        only_due = not everything and source.health.HasField("last_visit")
        return self._crawler.watch(_plan(source, only_due), self._visit)

    def postpone(self, id_: str) -> None:
        """Skip a source's turn."""

        def edit(record: Record) -> None:
            record.due = max(record.due, time.time() + record.source.interval)

        self.store.change(id_, edit)

    def _add(self, source: pb.Source, city: City) -> str:
        id_, crawl = _checked(source), source.crawl
        crawl.city = city.name
        earlier = self.store.get(id_)
        changed = not earlier or earlier.source.crawl != crawl

        def edit(record: Record) -> None:
            kept = record.source
            kept.name, kept.interval = source.name.strip() or kept.name, source.interval
            kept.crawl.CopyFrom(crawl)
            record.adcode = city.adcode
            # Adding it again is also how a user says that a failing source has been mended.
            at_once = changed or record.setbacks or not kept.health.HasField("last_visit")
            record.due = time.time() if at_once else kept.health.last_visit.seconds + kept.interval
            record.setbacks = 0

        self.store.change(id_, edit, create=True)
        if earlier and changed:
            self._stop(id_)  # a visit with the old options
        return id_

    async def _visit(self, plan: Plan, report: Report, fence: Fence) -> None:
        record = await asyncio.to_thread(self._record, plan.source)
        if _plan(record.source, plan.only_due) != plan:  # changed while this replica was cut off
            raise cancelled(plan)
        try:
            summary = await self._runs.run(plan, report, fence)
        except UnavailableError:  # the visit will start again
            raise
        except Exception as error:  # it must still show in its health, and back off
            cause = error if isinstance(error, XunluError) else "The crawler's log has why."
            problem = Refusal(reason="internal", message=f"The visit broke off. {cause}")
            await self._note(plan, Summary(problem=problem))
            raise
        await self._note(plan, summary)
        condition, cause_of_failure = health.judge(summary)
        if cause_of_failure and condition in health.FAILING:
            raise ConflictError(cause_of_failure.message)

    async def _note(self, plan: Plan, summary: Summary) -> None:
        edit = partial(health.note_visit, summary=summary, now=time.time())
        await asyncio.to_thread(self.store.change, plan.source, edit)

    def _stop(self, id_: str) -> None:
        with suppress(NotFoundError):
            self._crawler.cancel(id_)

    def _record(self, id_: str) -> Record:
        if not (record := self.store.get(id_)):
            raise NotFoundError(f"The source {id_} has been removed.")
        return record

    def _described(self, records: list[Record]) -> list[pb.Source]:
        visits = {job.id: job.progress for job in self._crawler.jobs()}
        return [self._with_health(record, visits.get(record.source.id)) for record in records]

    def _with_health(self, record: Record, visiting: pb.Progress | None) -> pb.Source:
        source = record.source
        counts = self._runs.ledger.counts(source.id)
        source.health.MergeFrom(
            pb.Health(
                pages=counts.pages,
                indexed=counts.indexed,
                harvest_rate=counts.indexed / max(counts.pages, 1),
                skipped=counts.skipped,
                visiting=visiting,
            )
        )
        source.health.next_visit.seconds = int(record.due)
        health.age(source, time.time())
        return source


def _plan(source: pb.Source, only_due: bool) -> Plan:
    return replace(Plan.from_request(source.crawl), source=source.id, only_due=only_due)


def _checked(source: pb.Source) -> str:
    """Check a source and fill in its defaults. Return its id."""
    crawl = source.crawl
    if len(crawl.seeds) != 1:
        raise InvalidInputError("A source has exactly one seed URL.")
    crawl.seeds[0] = full_address(crawl.seeds[0])
    (seed,) = Plan.from_request(crawl).seeds
    if not source.HasField("interval"):
        source.interval = DEFAULT_INTERVAL
    least = LEAST_PRIVATE_INTERVAL if crawl.allow_private else LEAST_INTERVAL
    if not least <= source.interval <= MAX_INTERVAL:
        raise InvalidInputError(f"The time between visits must be from {least:.0f} s to a year.")
    if len(source.name) > MAX_NAME_LENGTH:
        raise InvalidInputError(f"The name is over {MAX_NAME_LENGTH} characters.")
    return digest(seed.key)[:ID_LENGTH]
