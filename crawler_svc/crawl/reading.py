"""What a fetch amounts to, given what the ledger knew. Nothing here writes."""

import time
from dataclasses import dataclass, field, replace
from functools import partial

import msgspec

from crawler_svc.crawl import discovery
from crawler_svc.crawl.discovery import Lead
from crawler_svc.crawl.entries import Entry
from crawler_svc.crawl.ledger import Ledger
from crawler_svc.crawl.outcomes import (
    ABSENT,
    DATA,
    HOLLOW,
    LIST,
    LISTS,
    MISSING,
    NEEDS_BROWSER,
    REDIRECT,
)
from crawler_svc.crawl.page import Page, Validators
from crawler_svc.crawl.plan import Plan
from crawler_svc.crawl.records import Record
from crawler_svc.crawl.scope import OFF_SITE, Scope
from crawler_svc.formats.attachment import read_attachment
from crawler_svc.inputs import Input, admit, batches, digest
from crawler_svc.patience import Patience
from crawler_svc.pipeline import Pipeline, Result
from crawler_svc.tally import INDEXED
from xunlu.errors import RefusedError
from xunlu.packing import pack, unpack
from xunlu.periods import schedules
from xunlu.v1.document_pb2 import Document, Refusal
from xunlu.v1.nlp_pb2 import Analysis

MIN_ARTICLE_CHARS = 30
"""Less text than this is a page's furniture, and cannot take a notice's place."""

_DECODE_LEADS = msgspec.msgpack.Decoder(list[Lead]).decode
_HOLLOW = "It has lost its content, so what it held before is kept. Look at it in a browser."
_BROWSER = "Its content comes from a script, which needs a browser. Name its JSON endpoint."


@dataclass
class Reading:
    """One URL on its way from the fetch to the ledger."""

    entry: Entry
    record: Record
    """That of the page, which after a redirect is not the entry's."""
    validators: Validators | None = None
    """Set if the request may be conditional."""
    page: Page | None = None
    refusal: Refusal | None = None
    redirect: Record | None = None
    analysed: Result | None = None
    result: Result | None = None
    """What to publish, if anything."""
    leads: list[Lead] = field(default_factory=list)
    off_site: set[str] = field(default_factory=set)
    text: str = ""
    read: bool = False
    unchanged: bool = False
    news: bool = False

    def conclude(self, outcome: str, message: str = "") -> None:
        _conclude(self.record, outcome, message)


class Reader:
    """Its methods block, and wait for services that are down."""

    def __init__(self, plan: Plan, pipeline: Pipeline, ledger: Ledger, patience: Patience) -> None:
        self._plan = plan
        self._scope = Scope(plan.seeds)
        self._pipeline = pipeline
        self._ledger = ledger
        self._patience = patience
        self._options = digest(repr([plan.city, plan.endpoints]))

    def begin(self, entry: Entry) -> Reading:
        """A request is conditional only if "not modified" would leave nothing to fetch."""
        record = self._record(entry.lead, entry)
        validators = Validators(record.etag, record.last_modified)
        usable = any(validators) and record.outcome != REDIRECT and self._is_kept(record)
        return Reading(entry, record, validators if usable else None)

    def analyse(self, readings: list[Reading]) -> list[Reading]:
        """The first half of reading, which mostly waits for other services."""
        wanted = [(each, item) for each in readings if (item := self._prepare(each))]
        results = [
            result
            for batch in batches(item for _, item in wanted)
            for result in self._pipeline.read(batch, links=True, patience=self._patience)
        ]
        for (reading, _), result in zip(wanted, results, strict=True):
            reading.analysed = result
        return readings

    def judge(self, readings: list[Reading]) -> list[Reading]:
        """The second half, which mostly looks for leads."""
        for reading in readings:
            if reading.analysed:
                self._judge(reading, reading.analysed)
            reading.page = None  # it is large, and many wait to be indexed
        return readings

    def _record(self, lead: Lead, entry: Entry) -> Record:
        record = self._ledger.get(self._plan.owner, lead.key) or Record(lead.key, lead, 0)
        referrer = entry.referrer or record.referrer
        return replace(record, lead=lead, depth=entry.depth, referrer=referrer, leaving=False)

    def _is_kept(self, record: Record) -> bool:
        return record.options == self._options and (
            record.read_as == DATA
            or record.version == self._pipeline.archive.version(digest(record.key))
        )

    def _is_searchable(self, record: Record) -> bool:
        return self._patience.persist(partial(self._pipeline.is_searchable, digest(record.key)))

    def _is_held(self, record: Record) -> bool:
        """Another crawl, an import or a reindex may have indexed it."""
        return record.searchable or bool(
            self._pipeline.archive.version(digest(record.key)) and self._is_searchable(record)
        )

    def _prepare(self, reading: Reading) -> Input | None:
        """Settle what needs no analysis, and return what does."""
        page, lead = reading.page, reading.entry.lead
        if reading.refusal:
            self._refuse(reading, reading.refusal)
            return None
        if not page:
            return self._repeat(reading)
        if page.url.key != lead.key.partition("#")[0]:
            reading.redirect = reading.record
            _conclude(reading.redirect, REDIRECT, f"It redirects to {page.url.text}.")
            lead = lead._replace(key=page.url.key, url=page.url.text, site=page.url.site)
            reading.record = self._record(lead, reading.entry)
        item = None if page.media == "data" else self._input(page, lead)
        version = item.version if item else digest(page.text)
        if version == reading.record.version and self._is_kept(reading.record):
            reading.record.etag, reading.record.last_modified = page.validators
            return self._repeat(reading)
        if not item and self._follow(reading, page, None):
            self._accept(reading, DATA, "It is data, which only gives links.", version)
        return item

    def _input(self, page: Page, lead: Lead) -> Input:
        try:
            if page.media == "html":
                document = Document(html=page.text)
            else:
                document = read_attachment(page.media, page.body, lead.title)
                if lead.published and not document.HasField("published"):
                    document.published.seconds = lead.published
        except RefusedError as error:
            return Input(lead.url, refusal=error.refusal)
        document.url, document.id = page.url.text, digest(lead.key)
        return admit(lead.url, document, city=self._plan.city)

    def _refuse(self, reading: Reading, refusal: Refusal) -> None:
        record = reading.record
        guessed = record.lead.guessed and not record.read_as
        reading.conclude(ABSENT if guessed else refusal.reason, refusal.message)
        if record.outcome == MISSING:
            record.leaving = record.searchable = self._is_held(record)

    def _repeat(self, reading: Reading) -> Input | None:
        """An unchanged page is read again, from the archive, only if the index has lost it."""
        record = reading.record
        if not record.read_as:
            reading.conclude("bad_response", 'The site said "not modified" without being asked.')
            return None
        reading.read = reading.unchanged = True
        reading.leads = _kept_leads(record)
        reading.conclude(record.read_as, record.verdict)
        if record.read_as == INDEXED:
            record.searchable = self._is_searchable(record)
            if not record.searchable:
                return self._pipeline.archive.get(digest(record.key))
        return None

    def _judge(self, reading: Reading, result: Result) -> None:
        record, analysis = reading.record, result.analysis
        if result.refusal and result.failed:
            self._refuse(reading, result.refusal)
            return
        topic = analysis.tetrad.topic
        reading.text = topic.text
        page = reading.page
        if page and page.media == "html" and not self._follow(reading, page, analysis):
            return
        reading.read = True
        outcome = result.refusal.reason if result.refusal else INDEXED
        message = result.refusal.message if result.refusal else ""
        if result.refusal and self._is_held(record):
            record.searchable = True
            if outcome == LIST or len(topic.text) < MIN_ARTICLE_CHARS:
                reading.conclude(HOLLOW, _HOLLOW)
                return
            if record.lead.way != "seed":  # a parked domain also turns every page off topic
                reading.conclude(outcome, message)
                record.leaving = True
                return
        if result.refusal and outcome != LIST:
            score, threshold = analysis.relevance.score, analysis.relevance.threshold
            message += f" It scores {score:.3f}, and the threshold is {threshold:.3f}."
        reading.result = result
        self._accept(reading, outcome, message, result.item.version)
        tetrad, gist = analysis.tetrad, digest(f"{topic.title}\n{topic.text}")
        if gist != record.gist:
            published = 0 if record.gist else tetrad.context.published.seconds
            record.dated, record.gist = published or record.fetched, gist
            reading.news = outcome == INDEXED
        record.in_force_until = max(
            (s.close for impact in tetrad.context.impacts for s in schedules(tetrad, impact)),
            default=0.0,
        )

    def _follow(self, reading: Reading, page: Page, analysis: Analysis | None) -> bool:
        """Find the page's leads, and say whether it is more than a shell."""
        record, score = reading.record, self._pipeline.score_titles
        find = partial(discovery.leads, page, record.lead, analysis, self._scope, self._plan, score)
        reading.leads, reading.off_site = found = self._patience.persist(find)
        leads_on = any(not lead.excluded for lead in reading.leads)
        if record.lead.guessed and not leads_on:
            reading.conclude(ABSENT, "It gives no links.")
        elif discovery.needs_browser(page, analysis, found):
            reading.conclude(NEEDS_BROWSER, _BROWSER)
        elif analysis and not analysis.on_topic and not leads_on and _led_on(record):
            reading.conclude(HOLLOW, _HOLLOW)
        else:
            return True
        return False

    def _accept(self, reading: Reading, outcome: str, message: str, version: str) -> None:
        record = reading.record
        reading.read = True
        reading.conclude(outcome, message)
        record.read_as, record.verdict, record.searchable = outcome, message, outcome == INDEXED
        record.version, record.options = version, self._options
        record.leads = pack(msgspec.msgpack.encode(reading.leads))
        if reading.page:
            record.etag, record.last_modified = reading.page.validators


def _led_on(record: Record) -> bool:
    """Whether it was a list or a seed that gave links."""
    if not record.leads or not (record.read_as in LISTS or record.lead.way == "seed"):
        return False
    return any(not lead.excluded for lead in _kept_leads(record))


def _kept_leads(record: Record) -> list[Lead]:
    """Release 0.1.0 kept those to other sites too."""
    return [lead for lead in _DECODE_LEADS(unpack(record.leads)) if lead.excluded != OFF_SITE]


def _conclude(record: Record, outcome: str, message: str) -> None:
    record.fetched = time.time()
    if outcome != record.outcome:
        record.since = record.fetched
    record.outcome, record.message = outcome, message
