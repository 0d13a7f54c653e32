"""The lasting record of every URL that crawls have met inside their sites."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import msgspec
import sqlalchemy as sa
from more_itertools import chunked

from crawler_svc.crawl.discovery import Lead
from crawler_svc.crawl.entries import KEYS_PER_QUERY, Entry
from crawler_svc.crawl.outcomes import LEFT_ALONE, LISTS, MISSING, READ_WELL, WITHDRAWN
from crawler_svc.crawl.plan import ONE_OFF
from crawler_svc.crawl.records import RECORDS, Record
from crawler_svc.crawl.revisits import DAY
from crawler_svc.crawl.tables import IS_QUEUED, QUEUED, URLS
from crawler_svc.inputs import digest
from crawler_svc.pipeline import Pipeline
from crawler_svc.tally import INDEXED
from crawler_svc.urls import Url, parse_url
from xunlu.database import take_write_lock
from xunlu.v1.crawler_pb2 import ExplainUrlResponse
from xunlu.v1.document_pb2 import Refusal

FORGET_SECONDS = 90 * DAY
MAX_LEFT_ALONE = 20_000
"""Of one owner's URLs that were never asked for. Traps and advertisements make new ones daily."""

COLUMN = RECORDS.c
_FIELDS = list(Record.__dataclass_fields__)
_ALL = sa.select(*(COLUMN[name] for name in _FIELDS))
_OWNED = COLUMN.owner == sa.bindparam("whose")
_NAMED = COLUMN.key.in_(sa.bindparam("keys", expanding=True))
_ONE = _ALL.where(_OWNED, COLUMN.key == sa.bindparam("key"))
_DUES = sa.select(COLUMN.key, COLUMN.due).where(_OWNED, _NAMED)
_DELETE = RECORDS.delete().where(_OWNED, _NAMED)
_DECODE_LEAD = msgspec.msgpack.Decoder(Lead).decode


class Counts(NamedTuple):
    pages: int
    """URLs that have been asked for."""
    indexed: int
    skipped: dict[str, int]


class Ledger:
    """An owner is a source's id, or `Plan.owner`."""

    def __init__(self, database: sa.Engine, frontiers: sa.Engine, pipeline: Pipeline) -> None:
        self._database = database
        self._frontiers = frontiers
        self._pipeline = pipeline

    def get(self, owner: str, key: str) -> Record | None:
        return next(iter(self._select(_ONE, whose=owner, key=key)), None)

    def records(self, owner: str, *conditions: sa.ColumnElement[bool]) -> Iterator[Record]:
        query = _ALL.where(_OWNED, COLUMN.key > sa.bindparam("after"), *conditions)
        query, after = query.order_by(COLUMN.key).limit(KEYS_PER_QUERY), ""
        while records := self._select(query, whose=owner, after=after):
            yield from records
            after = records[-1].key

    def dues(self, owner: str, keys: list[str]) -> dict[str, float]:
        """When each of the keys that are on record is due."""
        dues: dict[str, float] = {}
        with self._database.connect() as connection:
            for chunk in chunked(keys, KEYS_PER_QUERY):
                rows = connection.execute(_DUES, {"whose": owner, "keys": chunk})
                dues |= {row.key: row.due for row in rows}
        return dues

    def put(self, owner: str, records: Iterable[Record]) -> None:
        rows = {
            record.key: {name: getattr(record, name) for name in _FIELDS}
            | {"owner": owner, "lead": msgspec.msgpack.encode(record.lead)}
            for record in records
        }
        if rows:
            with self._database.begin() as connection:
                take_write_lock(connection, owner)  # crawls with other options may share it
                connection.execute(_DELETE, {"whose": owner, "keys": list(rows)})
                connection.execute(RECORDS.insert(), list(rows.values()))

    def note_left_alone(self, owner: str, entries: Iterable[Entry]) -> None:
        """Keep why URLs were never asked for. Links to other sites are not kept."""
        left, now = (entry for entry in entries if entry.state in LEFT_ALONE), time.time()
        for batch in chunked(left, KEYS_PER_QUERY):
            dues = self.dues(owner, [entry.key for entry in batch])
            never_asked = [entry for entry in batch if not dues.get(entry.key)]
            records = [
                Record(e.key, e.lead, e.depth, e.referrer, e.state, LEFT_ALONE[e.state], since=now)
                for e in never_asked
            ]
            self.put(owner, records)

    def prune(self, owner: str, now: float) -> None:
        """Forget what has long been of no use. The rows of searchable notices always stay."""
        long_ago, mine = now - FORGET_SECONDS, COLUMN.owner == owner
        left_alone = sa.and_(mine, COLUMN.fetched == 0, COLUMN.outcome != QUEUED)
        surplus = sa.select(COLUMN.key).where(left_alone).order_by(COLUMN.since.desc(), COLUMN.key)
        dead = COLUMN.outcome.not_in(READ_WELL | {QUEUED}) & (COLUMN.since < long_ago)
        dead &= COLUMN.read_as.not_in(LISTS)  # or its source would pass for good
        useless = [mine & dead, mine & COLUMN.key.in_(surplus.offset(MAX_LEFT_ALONE))]
        if owner.startswith(ONE_OFF):  # others from other seeds may never run again
            is_old = (COLUMN.fetched < long_ago) & (COLUMN.since < long_ago)
            useless.append(COLUMN.owner.between(ONE_OFF, f"{ONE_OFF}~") & is_old)
        with self._database.begin() as connection:
            take_write_lock(connection, owner)
            for rows in useless:
                connection.execute(RECORDS.delete().where(rows, ~COLUMN.searchable))

    def counts(self, source: str) -> Counts:
        kinds = COLUMN.outcome, COLUMN.searchable
        asked = sa.func.count().filter(COLUMN.fetched > 0)
        query = sa.select(*kinds, asked, sa.func.count()).where(_OWNED).group_by(*kinds)
        pages, totals = 0, Counter[str]()
        with self._database.connect() as connection:
            for outcome, searchable, fetched, count in connection.execute(query, {"whose": source}):
                pages += fetched
                totals[INDEXED if searchable else outcome] += count
        return Counts(pages, totals.pop(INDEXED, 0), dict(totals))

    def document_ids(self, source: str) -> list[str]:
        """The documents that this source has read and no other source keeps current."""
        other = RECORDS.alias()
        shared = sa.exists().where(
            other.c.key == COLUMN.key,
            other.c.owner != source,
            ~other.c.owner.startswith(ONE_OFF),
            other.c.version != "",
        )
        return [digest(each.key) for each in self.records(source, COLUMN.version != "", ~shared)]

    def forget(self, source: str) -> None:
        with self._database.begin() as connection:
            connection.execute(RECORDS.delete().where(COLUMN.owner == source))

    def explain(self, written: str) -> ExplainUrlResponse:
        url = parse_url(written if "://" in written else f"http://{written.strip()}")
        named = _ALL.where(COLUMN.key == url.key)
        records = self._select(named.order_by(COLUMN.fetched.desc()))
        response = ExplainUrlResponse()
        if self._pipeline.is_searchable(digest(url.key)):
            response.id = digest(url.key)
        else:
            response.refusal.CopyFrom(self._why_not(url, records[0] if records else None))
        if records:
            response.referrer = records[0].referrer
            if records[0].fetched:
                response.fetched.seconds = int(records[0].fetched)
        visited = self._select(named.where(~COLUMN.owner.startswith(ONE_OFF), COLUMN.due > 0))
        if visited:
            response.due.seconds = int(min(record.due for record in visited))
        return response

    def _why_not(self, url: Url, record: Record | None) -> Refusal:
        if record and record.fetched:
            if record.searchable:
                message = "It was indexed, but the index lacks it now. Crawl it again."
                return Refusal(reason="not_indexed", message=message)
            if record.outcome == MISSING and record.read_as == INDEXED:
                message = f"It was taken out of search because its page is gone. {record.message}"
                return Refusal(reason=WITHDRAWN, message=message)
            return Refusal(reason=record.outcome, message=record.message)
        with self._frontiers.connect() as connection:
            if connection.scalar(sa.select(sa.exists().where(IS_QUEUED, URLS.c.key == url.key))):
                return Refusal(reason=QUEUED, message=LEFT_ALONE[QUEUED])
        if record:
            return Refusal(reason=record.outcome, message=record.message)
        if kept := self._pipeline.archive.get(digest(url.key)):
            refusal = self._pipeline.read([kept])[0].refusal
            cause = refusal.message if refusal else "The index lacks it. Run `xunlu reindex`."
            return Refusal(reason="imported", message=f"It was imported, not crawled. {cause}")
        if self._select(
            _ALL.where(COLUMN.key.startswith(f"{url.site}/", autoescape=True)).limit(1)
        ):
            message = f"No page that was read on {url.site} links to it. Give it as a seed."
        else:
            message = (
                f"It is outside every crawled site. Crawl {url.origin}/ or add it as a source."
            )
        return Refusal(reason="not_seen", message=message)

    def _select(self, query: sa.Executable, **values: str) -> list[Record]:
        with self._database.connect() as connection:
            rows = connection.execute(query, values)
            return [Record(key, _DECODE_LEAD(lead), *rest) for key, lead, *rest in rows]
