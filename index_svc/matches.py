"""The notices that match a query and a filter, and the orders in which they can be listed."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from whoosh.query import And, Query

from index_svc.columns.table import ALL, Array, Mask, Rows, Some, marked, within
from index_svc.engines import EVERYTHING, Among, Bounded, Scored, Snapshot
from index_svc.filters import Clause, Limits, Selection
from index_svc.reposts.folding import Counts, fold_reposts
from xunlu.v1.index_pb2 import Filter

_LEADERS = 2_000
"""The engine is first asked for so many of its best. For most queries that is all there are."""
_FEW = 2_000
"""So few matches are named to the engine. More are picked from its best for the query alone."""


class Matches:
    """The work grows with the number of matches, and with the index only if there are no words."""

    def __init__(
        self, snapshot: Snapshot, query: Query, limits: Limits, scoring: Sequence[Query] = ()
    ) -> None:
        """With `scoring`, one pass of the engine may both find the matches and rank them."""
        self.columns = snapshot.columns
        self.limits = limits
        self._snapshot, self._scoring = snapshot, scoring
        self._query = And([query, Bounded(limits.ranges)]) if limits.ranges else query
        self._leaders = snapshot.best(self._query, scoring, _LEADERS) if scoring else None
        self._by_text: Some
        if query is EVERYTHING:
            self._by_text = ALL
        elif self._leaders and self._leaders.is_all:
            self._by_text = np.sort(self._leaders.slots)
        else:
            self._by_text = snapshot.matching(self._query)
        self.selection = limits.select(self._by_text)
        self.slots = fold_reposts(self.columns, self.selection.slots)
        """The hits, ascending."""
        self.total = len(self.slots)

    @cached_property
    def shown(self) -> Mask:
        """For each slot, whether it is a hit."""
        return marked(self.slots, len(self.columns.live))

    def without(self, clause: Clause) -> Selection:
        """What would match if the filter lacked a clause."""
        return (
            self.limits.select(self._by_text, clause) if clause in self.limits else self.selection
        )

    def best(self, limit: int) -> tuple[Rows, Array]:
        """The slots and BM25 scores of the best hits, in order."""
        limit, asked = min(limit, self.total), _LEADERS
        leaders = self._leaders or self._snapshot.best(self._query, self._scoring, asked)
        while len(hits := np.flatnonzero(within(leaders.slots, self.slots))) < limit:
            if leaders.is_all:
                break
            asked = 2 * max(asked, limit * asked // max(len(hits), 1))
            if self.total <= max(_FEW, asked):
                leaders = self.scored(self.slots, limit)
                return leaders.slots, leaders.scores
            leaders = self._snapshot.best(self._query, self._scoring, asked)
        return leaders.slots[hits[:limit]], leaders.scores[hits[:limit]]

    def scored(self, slots: Rows, limit: int) -> Scored:
        """The best of some hits."""
        return self._snapshot.best(Among(self.columns.numbers(slots)), self._scoring, limit)

    def highest(self, column: str, limit: int) -> Rows:
        """The slots of the hits that are highest in a column, in order. Ties go to the older."""
        slots = self.slots
        values = self.columns.tetrads[column][slots]
        if 0 < limit < len(slots):
            high = values >= np.partition(values, -limit)[-limit]
            slots, values = slots[high], values[high]
        return slots[np.lexsort([self.columns.tetrads["number"][slots], -values])[:limit]]

    def meeting(self, wanted: Filter) -> Rows:
        """The hits that meet another filter too."""
        return Limits(wanted, self.columns).select(self.slots).slots


class Tries:
    """A search requires all its words, and makes do with any of them if that finds nothing."""

    def __init__(self, first: Matches, relaxed: Callable[[], Matches] | None = None) -> None:
        self.first = first
        self.matches = relaxed() if relaxed and not first.total else first

    def totals(self, count: Callable[[Matches], Counts]) -> Counts:
        """The totals of searches with another filter, each of which makes that choice anew."""
        counts = count(self.first)
        if self.matches is self.first:
            return counts
        keys, notices = map(np.append, counts, count(self.matches))
        keys, earliest = np.unique(keys, return_index=True)
        return Counts(keys, notices[earliest])
