"""The source database: the record of tetrads, from which every engine is derived."""

import copy
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import chain
from typing import Any

import sqlalchemy as sa
from more_itertools import chunked

from index_svc.reposts import links
from index_svc.reposts.links import Link
from index_svc.source import writes
from index_svc.source.history import WRITE_LOCK, History
from index_svc.source.news import Item, read_news
from index_svc.source.rows import MOST_SHRINKING, to_entry, to_tetrad, unpacked
from index_svc.source.tables import TABLES, TETRADS
from xunlu.database import Storage, Store, begin_snapshot, take_write_lock
from xunlu.limits import MIB
from xunlu.v1.index_pb2 import Change, Entry, GetTetradResponse, Repost
from xunlu.v1.tetrad_pb2 import Tetrad

PAGE_BYTES = 3 * MIB
"""A page of changes stops short of this, to fit the 4 MiB that gRPC clients accept by default."""
MAX_REPOSTS = 100
_KEYS_A_STATEMENT = 1_000
_CHANGES_A_PAGE = 1_000

_COLUMN = TETRADS.c


def _by_number(*columns: str) -> Any:
    wanted = _COLUMN.number.in_(sa.bindparam("numbers", expanding=True))
    return sa.select(_COLUMN.number, _COLUMN.withdrawn, *_COLUMN[columns]).where(wanted)


def _page() -> Any:
    """The database cuts the page, since PostgreSQL would send even the rows that are not read."""
    later = _COLUMN.sequence > sa.bindparam("after")
    outline, text, title, terms = map(
        sa.func.length, _COLUMN["outline", "text", "title_terms", "text_terms"]
    )
    size = (outline + text + title + terms * MOST_SHRINKING).label("size")
    sized = sa.select(_COLUMN.sequence, size).where(later)
    first = sized.order_by(_COLUMN.sequence).limit(sa.bindparam("limit")).subquery()
    total = sa.func.sum(first.c.size).over(order_by=first.c.sequence).label("total")
    totals = sa.select(first, total).subquery()
    fits = (totals.c.total <= sa.bindparam("bytes")) | (totals.c.total == totals.c.size)
    last = sa.select(sa.func.max(totals.c.sequence)).where(fits).scalar_subquery()
    return TETRADS.select().where(later, _COLUMN.sequence <= last).order_by(_COLUMN.sequence)


_PAGE = _page()
_OUTLINES = _by_number("outline")
_STORED = _by_number("learned", "revised", "outline", "text")
_ENTRIES = _by_number("outline", "text", "title_terms", "text_terms")
_TERMS = _by_number("title_terms", "text_terms", "place_terms")


class Source:
    """Tetrads and the order of their changes. Any number of threads and replicas may write."""

    def __init__(self, database: sa.Engine) -> None:
        self._database = database
        self._connect: Callable[[], AbstractContextManager[sa.Connection]] = database.connect
        self._frozen_at: int | None = None
        self.history = History(database)

    def put(self, entries: Sequence[Entry]) -> None:
        """Store entries in one commit. One that is stored already, just so, is not a change."""
        with self._writing() as (connection, before):
            writes.put(connection, before, entries)

    def withdraw(self, ids: Sequence[str]) -> int:
        """Mark tetrads as withdrawn, and return how many were not so already."""
        with self._writing() as (connection, before):
            return writes.withdraw(connection, before, ids)

    @contextmanager
    def frozen(self) -> Iterator["Source"]:
        """A source whose reads all see the database as it is now."""
        with self._database.connect() as connection:
            begin_snapshot(connection)
            frozen = copy.copy(self)
            frozen._frozen_at = self.history.latest(connection)
            frozen._connect = lambda: nullcontext(connection)
            yield frozen

    def get(self, tetrad_id: str) -> GetTetradResponse | None:
        with self._connect() as connection:
            row = connection.execute(TETRADS.select().where(_COLUMN.id == tetrad_id)).first()
        if row is None or row.withdrawn:
            return None
        reposts = self.reposts([row.number]).get(row.number)
        return GetTetradResponse(tetrad=to_tetrad(row), reposts=reposts)

    def number(self, tetrad_id: str) -> int | None:
        live = sa.select(_COLUMN.number).where(_COLUMN.id == tetrad_id, ~_COLUMN.withdrawn)
        with self._connect() as connection:
            return connection.execute(live).scalar_one_or_none()

    def links(self, numbers: Collection[int]) -> dict[int, Link]:
        with self._connect() as connection:
            return links.links(connection, numbers)

    def relinked(self, after: int, until: int) -> list[int]:
        """The tetrads that joined or left a notice through some changes, perhaps to others."""
        with self._connect() as connection:
            return links.relinked(connection, after, until)

    def reposts(self, numbers: Collection[int]) -> dict[int, list[Repost]]:
        """The other copies of each tetrad that has any, oldest first."""
        if not numbers:
            return {}
        with self._connect() as connection:
            others = {
                number: links.copies(connection, link.notice, but=number, limit=MAX_REPOSTS)
                for number, link in links.links(connection, numbers).items()
            }
        outlines = self.outlines(list(chain.from_iterable(others.values())))
        found = {number: _repost(tetrad) for number, tetrad in outlines}
        return {
            number: [found[each] for each in copies if each in found]
            for number, copies in others.items()
        }

    def entries(self, numbers: Sequence[int]) -> Iterator[tuple[int, Entry]]:
        for row in self._live(_ENTRIES, numbers):
            yield row.number, to_entry(row)

    def stored(self, numbers: Sequence[int]) -> dict[int, tuple[Tetrad, float, float | None]]:
        """Each tetrad, when it was first stored, and when it was last reworded."""
        rows = self._live(_STORED, numbers)
        return {row.number: (to_tetrad(row), row.learned, row.revised) for row in rows}

    def outlines(self, numbers: Sequence[int]) -> Iterator[tuple[int, Tetrad]]:
        """Tetrads without their text."""
        for row in self._live(_OUTLINES, numbers):
            yield row.number, Tetrad.FromString(row.outline)

    def terms(self, numbers: Sequence[int]) -> Iterator[tuple[int, dict[str, bytes]]]:
        """Each tetrad's terms by field, in UTF-8 and joined by spaces."""
        for number, _, title, text, places in self._live(_TERMS, numbers):
            yield number, {"title": title, "text": unpacked(text), "place": places}

    def news(self, since: float) -> list[Item]:
        with self._connect() as connection:
            return read_news(connection, since)

    def changes(self, after: int, limit: int) -> dict[int, Change]:
        """The next changes in commit order, by the number of their tetrad."""
        with self._connect() as connection:
            rows = connection.execute(_PAGE, {"after": after, "limit": limit, "bytes": PAGE_BYTES})
            return {
                row.number: Change(
                    sequence=row.sequence, entry=to_entry(row), withdrawn=row.withdrawn
                )
                for row in rows
            }

    def pages(self, after: int) -> Iterator[dict[int, Change]]:
        """All the later changes, until a read finds no more."""
        while page := self.changes(after, _CHANGES_A_PAGE):
            yield page
            after = max(change.sequence for change in page.values())

    def withdrawn(self, after: int) -> Sequence[int]:
        """The tetrads that later changes withdrew."""
        gone = sa.select(_COLUMN.number).where(_COLUMN.withdrawn, _COLUMN.sequence > after)
        with self._connect() as connection:
            return connection.scalars(gone).all()

    def sequence(self) -> int:
        """The sequence number of the latest change. Raises ReplacedError if the history broke."""
        if self._frozen_at is not None:
            return self._frozen_at
        with self._connect() as connection:
            return self.history.latest(connection)

    def count(self) -> int:
        """How many tetrads are not withdrawn."""
        with self._connect() as connection:
            live = sa.select(sa.func.count()).where(~_COLUMN.withdrawn)
            return connection.execute(live).scalar_one()

    @contextmanager
    def _writing(self) -> Iterator[tuple[sa.Connection, int]]:
        """A transaction, and the sequence number before it. Turns make the numbers commit order."""
        with self._database.begin() as connection:
            take_write_lock(connection, WRITE_LOCK)
            yield connection, self.history.latest(connection)

    def _live(self, statement: Any, numbers: Sequence[int]) -> Iterator[Any]:
        """Yields with no connection held, since the reader may want one and there are few."""
        for some in chunked(numbers, _KEYS_A_STATEMENT):
            with self._connect() as connection:
                rows = connection.execute(statement, {"numbers": some}).all()
            yield from (row for row in rows if not row.withdrawn)


def _allow_packing(_: sa.Connection) -> None:
    """Format 2 may compress terms and leave out a likeness. Rows of format 1 stay as they are."""


STORE = Store("tetrads", "index/tetrads.db", TABLES, (_allow_packing,))


@contextmanager
def open_source(storage: Storage) -> Iterator[Source]:
    with storage.open(STORE) as database:
        yield Source(database)


def _repost(tetrad: Tetrad) -> Repost:
    published = tetrad.context.published if tetrad.context.HasField("published") else None
    return Repost(id=tetrad.id, url=tetrad.topic.url, title=tetrad.topic.title, published=published)
