"""One crawl's durable frontier.

A URL stays queued until its page is searchable, and leaves the queue in the transaction that adds
its links. So a crawl that stops at any moment loses nothing.
"""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace

import msgspec
import sqlalchemy as sa
from more_itertools import chunked

from crawler_svc.crawl import traps
from crawler_svc.crawl.discovery import NOISE, Lead
from crawler_svc.crawl.entries import KEYS_PER_QUERY, Entries, Entry
from crawler_svc.crawl.focus import MIN_LIST_LINKS, PASSAGES, Column, Kind
from crawler_svc.crawl.plan import Plan
from crawler_svc.crawl.recent import Recent
from crawler_svc.crawl.tables import QUEUED, Fence, unfenced
from crawler_svc.crawl.traps import TRAP
from crawler_svc.tally import INDEXED
from crawler_svc.urls import Url

__all__ = ["BEYOND_DEPTH", "NOT_DUE", "Entry", "Frontier", "Visit"]

BEYOND_DEPTH = "beyond_depth"
NOT_DUE = "not_due"
WORTH_WAITING = 4
"""Wait for a list that is being read if it is worth so many times the best queued URL."""

_FREE_WAYS = frozenset(["paging", "frame", "data", "sitemap", "endpoint"])
_KEPT_WAYS = _FREE_WAYS - {"sitemap"} | {"seed", "attachment"}
"""Leads that say how their page is to be read, and so are never replaced."""
_LEFT_FOR_NOW = frozenset([NOISE, BEYOND_DEPTH, TRAP])
_REMEMBERED_LEADS = 5_000
_DECODE_LINKS = msgspec.msgpack.Decoder(list[tuple[str, int]]).decode


@dataclass
class Visit:
    """What came of a URL that was taken from the queue."""

    key: str
    state: str
    message: str = ""
    requested: bool = True
    page: Url | None = None
    """Where it gave a document."""
    leads: list[Lead] = field(default_factory=list)
    text: str = ""
    """The page's main text. New text shows that a page is no part of a trap."""


class Frontier:
    def __init__(
        self,
        database: sa.Engine,
        plan: Plan,
        skip: Callable[[list[str]], set[str]] = lambda keys: set(),
        fence: Fence = unfenced,
    ) -> None:
        """`skip` picks, from the keys of links, those that are not due."""
        self._plan = plan
        self._skip = skip
        self._entries = Entries(database, plan.id, fence)
        self._focus = self._entries.focus
        self._traps = traps.Traps()
        self._offered: Recent[Lead, int] = Recent(_REMEMBERED_LEADS)
        """The depth at which each lead was last offered. Most of a page's links are its menus."""
        self._paused: set[str] = set()
        self.taken: dict[str, Entry] = {}
        """The URLs that are being fetched or read, by key."""
        self.sites = dict.fromkeys([*(seed.site for seed in plan.seeds), *self._entries.queued])
        """The sites that may have queued URLs, the one that has waited longest first."""
        self.states = self._entries.states
        self.add((Lead(seed.key, seed.text, seed.site, "seed"), 0) for seed in plan.seeds)

    @property
    def requested(self) -> int:
        return self._entries.requested

    @property
    def read(self) -> int:
        return self._entries.read

    def add(self, leads: Iterable[tuple[Lead, int]]) -> None:
        """Queue leads that no page gave, each at its depth. `skip` has no say in these."""
        for batch in chunked(leads, KEYS_PER_QUERY):
            self._entries.load(lead.key for lead, _ in batch)
            for lead, depth in batch:
                self._offer(Entry(lead, lead.key, lead.site, "", depth), Column())
            self._entries.save()

    def take(self, site: str) -> Entry | None:
        """The site's best URL. None if it has none, or should wait for one that is taken."""
        self.sites.pop(site, None)
        while site not in self._paused and self._entries.queued[site]:
            entry = self._best(site)
            if entry and entry.suspect and self._traps.is_closed(entry.lead):
                self._entries.load([entry.key])
                self._entries.put(replace(entry, state=TRAP))
                self._entries.save()
                continue
            self.sites[site] = None
            if entry:
                self.taken[entry.key] = entry
            return entry
        return None

    def pause(self, site: str) -> None:
        """Take no more from a site in this run. Its URLs stay queued."""
        self._paused.add(site)
        self.sites.pop(site, None)

    def settle(self, visits: list[Visit]) -> None:
        """Record what came of URLs, and queue their links."""
        self._entries.load(visit.key for visit in visits)
        for visit in visits:
            self._record(visit)
        self._entries.save()
        for visit in visits:
            self.taken.pop(visit.key, None)

    def entries(self) -> Iterator[Entry]:
        return self._entries.stream()

    def clear(self) -> None:
        """Forget a finished crawl, so that the same request fetches afresh."""
        self._entries.clear()

    def _best(self, site: str) -> Entry | None:
        taken = [entry for entry in self.taken.values() if entry.site == site]
        busy = Counter(entry.kind for entry in taken)
        kinds = [kind for kind, count in self._entries.queued[site].items() if count > busy[kind]]
        if not kinds:
            return None
        worth = self._focus.worth(kinds)
        entry = self._entries.best(kinds[worth.argmax()], [entry.key for entry in taken])
        if self._plan.breadth_first:
            return None if any(other.depth < entry.depth for other in taken) else entry
        lists = [kind for kind in busy if self._focus.kinds[kind].role in PASSAGES]
        awaited = self._focus.worth(lists).max(initial=0)
        return None if awaited > WORTH_WAITING * worth.max() else entry

    def _record(self, visit: Visit) -> None:
        entry = self._entries[visit.key]
        assert entry
        entry = replace(entry, requested=visit.requested)
        if entry.read:  # a redirect got there first
            self._put(entry)
            return
        if (page := visit.page) and page.key != entry.key:
            self._put(replace(entry, state="redirect"))
            self._entries.load([page.key])
            lead = entry.lead._replace(key=page.key, url=page.text, site=page.site)
            target = self._entries[page.key]
            if target:
                entry = replace(target, depth=min(target.depth, entry.depth))
            else:
                entry = replace(entry, lead=lead, key=page.key, site=page.site, requested=False)
        entry = replace(entry, state=visit.state, message=visit.message, read=bool(page))
        self._put(entry)
        links, added = self._follow(entry, visit)
        reward = None
        if visit.requested and not self._plan.breadth_first:
            reward = 1.0 if visit.state == INDEXED else self._focus.reward(added)
            self._focus.learn(entry.kind, reward)
        self._put(replace(entry, reward=reward, links=msgspec.msgpack.encode(links)))

    def _follow(self, page: Entry, visit: Visit) -> tuple[list[tuple[str, int]], list[int]]:
        """Offer a page's leads. Return the links that could come nearer, and the kinds added."""
        links, unknown = self._sift(visit.leads, page.depth)
        self._entries.load(lead.key for lead, _ in unknown)
        new = [lead.key for lead, _ in unknown if not self._entries[lead.key]]
        # Items that other pages have listed are still news on a page that may be in a trap.
        reviewed = visit.leads if page.suspect else [lead for lead, _ in unknown]
        telling = visit.state == INDEXED or len(visit.text) >= traps.MIN_TEXT_CHARS
        items, fruitful = self._traps.review(
            page.lead,
            visit.text if telling else "",
            [lead for lead in reviewed if not lead.excluded],
        )
        if page.suspect:
            self._traps.count(page.lead, fruitful=fruitful, breeds=bool(new))
        not_due = self._skip(new) if new else set()
        first_page = self._focus.kinds[page.kind].column
        if len(new) >= MIN_LIST_LINKS and page.lead.way != "paging" and visit.state != INDEXED:
            first_page = page.key
        column = Column.of(first_page, [lead for lead, _ in unknown])
        added = []
        for lead, cost in unknown:
            if lead.excluded == NOISE and not self._plan.breadth_first and column.lists(lead):
                lead = lead._replace(excluded="")
            turns = 0 if cost else page.turns + 1
            entry = Entry(lead, lead.key, lead.site, page.url, page.depth + cost, turns)
            if lead.key not in items and not (fruitful and column.lists(lead)):
                entry.suspect = not fruitful or traps.is_variant(lead, page.lead)
            if lead.key in not_due and not lead.excluded:
                entry.state = NOT_DUE
            if self._offer(entry, column) and not (lead.way == page.lead.way == "paging"):
                added.append(entry.kind)
            if not entry.suspect:
                self._offered[lead] = entry.depth
        return links, added

    def _sift(
        self, leads: list[Lead], depth: int
    ) -> tuple[list[tuple[str, int]], list[tuple[Lead, int]]]:
        """The keys that could come nearer and the leads worth offering, each with its cost."""
        links, unknown = [], []
        for lead in leads:
            cost, offered = int(lead.way not in _FREE_WAYS), self._offered.get(lead)
            if not lead.excluded and (offered is None or offered > cost):
                links.append((lead.key, cost))
            if offered is None or (offered > depth + cost and not lead.excluded):
                unknown.append((lead, cost))
        return links, unknown

    def _offer(self, entry: Entry, column: Column) -> bool:
        """Add a URL, or a better way to a known one. Say whether it is newly queued."""
        known, lead = self._entries[entry.key], entry.lead
        if known and lead.excluded:
            return False
        if known and entry.depth < known.depth and known.state != NOISE:
            known = self._bring_nearer(known, entry.depth)
        if known and known.state not in _LEFT_FOR_NOW:
            if known.state == QUEUED and known.key not in self.taken:
                self._reconsider(known, entry, column)
            return False
        if known and known.state != NOISE:
            entry.depth = known.depth
        if entry.state == QUEUED:
            entry.state = self._reason_to_leave(entry) or QUEUED
        entry.position = known.position if known else self.states.total()
        if not lead.excluded:
            self._rank(entry, column)
        self._put(entry)
        return entry.state == QUEUED

    def _reason_to_leave(self, entry: Entry) -> str:
        lead = entry.lead
        if lead.excluded or lead.way == "seed":
            return lead.excluded
        if (
            entry.turns > traps.MAX_TURNS
            or (entry.suspect and self._traps.is_closed(lead))
            or traps.loops(lead.key)
            or self._traps.is_copy(lead)
        ):
            return TRAP
        return BEYOND_DEPTH if entry.depth > self._plan.depth else ""

    def _rank(self, entry: Entry, column: Column) -> None:
        if self._plan.breadth_first:
            entry.kind, entry.priority = self._focus.number(Kind(entry.site)), -entry.depth
        else:
            entry.kind = self._focus.number(Kind.of(entry.lead, column))
            entry.priority = 0.0 if entry.lead.way == "paging" else entry.lead.relevance

    def _reconsider(self, known: Entry, offer: Entry, column: Column) -> None:
        """Keep the more telling of two links to a queued URL."""
        suspect = known.suspect and offer.suspect
        if offer.lead.title != known.lead.title and known.lead.way not in _KEPT_WAYS:
            offer = replace(offer, depth=known.depth, position=known.position, suspect=suspect)
            self._rank(offer, column)
            before, after = self._focus.worth([known.kind, offer.kind])
            if offer.lead.title and (after > before or not known.lead.title):
                self._put(offer)
                return
        if suspect != known.suspect:
            self._put(replace(known, suspect=suspect))

    def _bring_nearer(self, first: Entry, depth: int) -> Entry:
        """A shorter way to a page that was read brings its own links nearer too."""
        pending = deque([(first.key, depth)])
        while pending:
            key, depth = pending.popleft()
            if not (entry := self._entries[key]) or depth >= entry.depth:
                continue
            entry = replace(entry, depth=depth)
            if self._plan.breadth_first:
                entry.priority = -depth
            if entry.state == BEYOND_DEPTH and depth <= self._plan.depth:
                entry.state = QUEUED
            self._put(entry)
            links = _DECODE_LINKS(entry.links) if entry.links else []
            self._entries.load(key for key, _ in links)
            pending += [(key, depth + cost) for key, cost in links]
        return self._entries[first.key] or first

    def _put(self, entry: Entry) -> None:
        self._entries.put(entry)
        if entry.state == QUEUED and entry.site not in self._paused:
            self.sites.setdefault(entry.site)
