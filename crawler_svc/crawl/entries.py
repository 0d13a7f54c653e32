"""One crawl's rows, read and written in batches."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import msgspec
import sqlalchemy as sa
from more_itertools import chunked

from crawler_svc.crawl.discovery import Lead
from crawler_svc.crawl.focus import Focus, Kind
from crawler_svc.crawl.tables import IS_QUEUED, KINDS, QUEUED, URLS, Fence, unfenced

KEYS_PER_QUERY = 1_000
_BEST_PER_QUERY = 8


@dataclass(slots=True)
class Entry:
    """A row of `tables.URLS`."""

    lead: Lead
    key: str
    site: str
    referrer: str
    depth: int
    turns: int = 0
    suspect: bool = False
    kind: int = 0
    priority: float = 0.0
    position: int = 0
    state: str = QUEUED
    message: str | None = None
    requested: bool = False
    read: bool = False
    reward: float | None = None
    links: bytes | None = None

    @property
    def url(self) -> str:
        return self.lead.url


_FIELDS = list(Entry.__dataclass_fields__)
_DECODE_LEAD = msgspec.msgpack.Decoder(Lead).decode
_MINE = URLS.c.crawl == sa.bindparam("crawl")
_NAMED = URLS.c.key.in_(sa.bindparam("keys", expanding=True))
_ALL = sa.select(*(URLS.c[name] for name in _FIELDS)).where(_MINE)
_BY_KEY = _ALL.where(_NAMED)
_DELETE = URLS.delete().where(_MINE, _NAMED)
_BEST = (
    _ALL.where(URLS.c.kind == sa.bindparam("kind"), IS_QUEUED, ~_NAMED)
    .order_by(URLS.c.priority.desc(), URLS.c.position)
    .limit(_BEST_PER_QUERY)
)


class Entries:
    """The rows, their totals, and the focus that they have taught."""

    def __init__(self, database: sa.Engine, crawl: str, fence: Fence = unfenced) -> None:
        self._fence = fence
        self._database = database
        self._crawl = {"crawl": crawl}
        self._loaded: dict[str, Entry | None] = {}
        self._changed: dict[str, Entry] = {}
        self._stored: set[str] = set()
        self._best: dict[int, list[Entry]] = {}
        self.focus = Focus()
        self.states: Counter[str] = Counter()
        self.queued: defaultdict[str, Counter[int]] = defaultdict(Counter)
        """For each site, how many URLs of each kind are queued."""
        self.requested = self.read = 0
        with database.connect() as connection:
            self._restore(connection)
        self._saved_kinds = len(self.focus.kinds)

    def __getitem__(self, key: str) -> Entry | None:
        """A row that has been loaded, or None for an unknown URL."""
        return self._loaded[key]

    def load(self, keys: Iterable[str]) -> None:
        """Bring rows into memory until the next save."""
        if missing := dict.fromkeys(key for key in keys if key not in self._loaded):
            self._loaded |= missing
            for chunk in chunked(missing, KEYS_PER_QUERY):
                for entry in self._select(_BY_KEY, keys=chunk):
                    self._loaded[entry.key] = entry
                    self._stored.add(entry.key)

    def put(self, entry: Entry) -> None:
        if old := self._loaded[entry.key]:
            self._count(old.site, old.kind, old.state, old.requested, old.read, -1)
        self._count(entry.site, entry.kind, entry.state, entry.requested, entry.read, 1)
        self._loaded[entry.key] = self._changed[entry.key] = entry

    def save(self) -> None:
        """Write every change in one transaction."""
        kinds = [
            self._crawl | {"number": number, "traits": msgspec.msgpack.encode(kind)}
            for number, kind in enumerate(self.focus.kinds[self._saved_kinds :], self._saved_kinds)
        ]
        with self._database.begin() as connection:
            self._fence(connection)
            if kinds:
                connection.execute(KINDS.insert(), kinds)
            for chunk in chunked(self._changed.keys() & self._stored, KEYS_PER_QUERY):
                connection.execute(_DELETE, self._crawl | {"keys": chunk})
            if self._changed:
                connection.execute(URLS.insert(), list(map(self._row, self._changed.values())))
        self._saved_kinds += len(kinds)
        self._loaded, self._changed, self._stored, self._best = {}, {}, set(), {}

    def best(self, kind: int, but: list[str]) -> Entry:
        """The first of a kind's queued URLs. The next few are held ready until the next save."""
        ready = [entry for entry in self._best.get(kind, ()) if entry.key not in but]
        self._best[kind] = ready = ready or self._select(_BEST, kind=kind, keys=but)
        return ready[0]

    def stream(self) -> Iterator[Entry]:
        page = _ALL.where(URLS.c.key > sa.bindparam("after")).order_by(URLS.c.key)
        after = ""
        while entries := self._select(page.limit(KEYS_PER_QUERY), after=after):
            yield from entries
            after = entries[-1].key

    def clear(self) -> None:
        with self._database.begin() as connection:
            self._fence(connection)
            for table in URLS, KINDS:
                connection.execute(table.delete().filter_by(**self._crawl))

    def _restore(self, connection: sa.Connection) -> None:
        kinds = sa.select(KINDS.c.traits).filter_by(**self._crawl).order_by(KINDS.c.number)
        for traits in connection.scalars(kinds):
            self.focus.add(msgspec.msgpack.decode(traits, type=Kind))
        lessons = sa.select(URLS.c.kind, URLS.c.reward).where(_MINE, URLS.c.reward.is_not(None))
        for kind, reward in connection.execute(lessons.order_by(URLS.c.position), self._crawl):
            self.focus.learn(kind, reward)
        groups = URLS.c.site, URLS.c.kind, URLS.c.state, URLS.c.requested, URLS.c.read
        totals = sa.select(*groups, sa.func.count()).where(_MINE).group_by(*groups)
        for site, kind, state, requested, read, count in connection.execute(totals, self._crawl):
            self._count(site, kind, state, requested, read, count)

    def _count(
        self, site: str, kind: int, state: str, requested: bool, read: bool, count: int
    ) -> None:
        self.states[state] += count
        self.requested += requested * count
        self.read += read * count
        if state == QUEUED:
            queued = self.queued[site]
            queued[kind] += count
            if not queued[kind]:
                del queued[kind]

    def _select(self, query: sa.Select[*tuple[Any, ...]], **values: object) -> list[Entry]:
        with self._database.connect() as connection:
            rows = connection.execute(query, self._crawl | values)
            return [Entry(_DECODE_LEAD(lead), *rest) for lead, *rest in rows]

    def _row(self, entry: Entry) -> dict[str, Any]:
        row = {name: getattr(entry, name) for name in _FIELDS}
        return row | self._crawl | {"lead": msgspec.msgpack.encode(entry.lead)}
