"""An engine: a text engine that matches and scores words, and columns for all else.

Queries arrive as trees of Whoosh's nodes: Term, Phrase, Among, Bounded, Not, And and Or. An empty
And matches everything, and an empty Or nothing. One tree says what matches; a list of Terms and
Phrases says how it scores.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np
from whoosh.query import And, Query

from index_svc import fields
from index_svc.columns.hull import Hull, Ranges
from index_svc.columns.layout import NONE
from index_svc.columns.records import Record, record
from index_svc.columns.snapshot import Columns
from index_svc.columns.store import open_store
from index_svc.columns.table import Array, Rows

if TYPE_CHECKING:
    from index_svc.replicas.shared_texts import SharedTexts

EVERYTHING = And([])


class Among(Query):  # type: ignore[misc]
    """Matches the rows with these numbers, however many."""

    def __init__(self, numbers: Iterable[int]) -> None:
        self.numbers = list(numbers)


class Bounded(Query):  # type: ignore[misc]
    """Matches at least the rows whose hulls lie in these ranges. An engine may let all pass."""

    def __init__(self, ranges: Ranges) -> None:
        self.ranges = ranges


class Scored(NamedTuple):
    """Slots and their BM25 scores, best first."""

    slots: Rows
    scores: Array
    is_all: bool
    """Whether nothing else matches."""


class TextSnapshot(Protocol):
    """The texts as they stood at one commit."""

    def count(self, query: Query) -> int:
        """How many match. Deleted ones never count."""

    def numbers(self, query: Query) -> Array:
        """The numbers of all that match, in any order."""

    def best(self, query: Query, scoring: Sequence[Query], limit: int) -> dict[int, float]:
        """The numbers and BM25 scores of the best that match, in order."""


class TextEngine(Protocol):
    """A store of texts, with one writer and any number of readers."""

    def write(self, deleted: Iterable[int], texts: Iterable[tuple[int, fields.Text, Hull]]) -> None:
        """Delete texts by number and then add texts. Readers need not see it before a commit."""

    def commit(self) -> None:
        """Make all that was written durable, and show it."""

    def rollback(self) -> None:
        """Get ready, after a failure, to be given again what was written since the last commit."""

    def snapshot(self) -> AbstractContextManager[TextSnapshot]: ...

    def close(self) -> None: ...


class Snapshot:
    def __init__(self, columns: Columns, texts: TextSnapshot) -> None:
        self.columns = columns
        self._texts = texts

    def count(self, query: Query) -> int:
        """How many rows match. Only a row that both stores hold is one of everything."""
        found = self._texts.count(query)
        return min(found, self.columns.size) if query is EVERYTHING else found

    def matching(self, query: Query) -> Rows:
        """The slots whose text matches, ascending."""
        slots = np.sort(self.columns.slots(self._texts.numbers(query)))
        return slots[slots.searchsorted(NONE, "right") :]

    def best(self, query: Query, scoring: Sequence[Query], limit: int) -> Scored:
        found = self._texts.best(query, scoring, limit)
        slots, scores = self.columns.slots(found), np.fromiter(found.values(), float)
        return Scored(slots[slots != NONE], scores[slots != NONE], len(found) < limit)


class Engine:
    """Both stores, written together. If a crash parts them, the write is applied again."""

    def __init__(self, name: str, directory: Path, shared: "SharedTexts | None") -> None:
        """Raises ValueError or OSError if its files are damaged. It only reads `shared` texts."""
        self._shared = shared
        self._staged: dict[int, Record | None] = {}
        """What the next commit does to the columns, by number. None deletes."""
        with ExitStack() as opened:
            self._store = opened.enter_context(open_store(directory / "columns.db"))
            if not shared:
                self._texts = opened.enter_context(closing(_open_texts(name, directory)))
            self.close = opened.pop_all().close

    def write(self, deleted: Collection[int], rows: Sequence[fields.Row]) -> None:
        """Delete rows by number and then add rows, as of the next commit."""
        records = self._records(rows)
        if not self._shared:
            texts = ((row.number, fields.text(row.entry), records[row.number].hull) for row in rows)
            self._texts.write(deleted, texts)
        self._staged |= dict.fromkeys(deleted) | records

    def relink(self, rows: Sequence[fields.Row]) -> None:
        """Rewrite rows whose texts are as they were."""
        self._staged |= self._records(rows)

    def commit(self) -> None:
        staged, self._staged = self._staged, {}
        if not self._shared:
            self._texts.commit()
        self._store.write(list(staged), {number: each for number, each in staged.items() if each})

    def rollback(self) -> None:
        self._staged = {}
        if not self._shared:
            self._texts.rollback()

    def _records(self, rows: Iterable[fields.Row]) -> dict[int, Record]:
        code = self._store.vocabulary.add
        return {number: record(number, entry.tetrad, link, code) for number, entry, link in rows}

    @property
    def size(self) -> int:
        """How many rows the columns hold."""
        return self._store.columns.size

    @contextmanager
    def snapshot(self, pinned: bool = False) -> Iterator[Snapshot]:
        """Shared texts go on changing under it, unless it is `pinned`.

        They may lag the columns, or lead them, by writes that are still under way.
        """
        columns = self._store.columns  # first, so that every tetrad in them has its embedded text
        with self._shared.snapshot(pinned) if self._shared else self._texts.snapshot() as texts:
            yield Snapshot(columns, texts)


def _open_texts(name: str, directory: Path) -> TextEngine:
    if name == "whoosh":
        from index_svc.engines.whoosh import WhooshEngine

        return WhooshEngine(directory)
    from index_svc.engines.tantivy import TantivyEngine

    return TantivyEngine(directory)
