"""Eq. 3, Lucene's classic score: coord × query_norm × Σ tf × idf² × boost × length_norm."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from whoosh.query import Term

from index_svc.engines import Snapshot
from xunlu.v1.index_pb2 import Explanation, TermScore

RESCORED = 1_000
"""How many of the engine's best hits are scored again."""


class _Summand(NamedTuple):
    term: str
    field: str
    tf: float
    idf: float
    boost: float
    length_norm: float
    score: float


class Classic:
    """The scorer for one query."""

    def __init__(self, terms: Sequence[Term], snapshot: Snapshot) -> None:
        # Matches are counted, since an engine's own frequencies include deleted rows.
        tetrads = max(snapshot.columns.size, 1)
        self._terms = [(term, 1 + math.log(tetrads / (snapshot.count(term) + 1))) for term in terms]
        squares = sum((idf * term.boost) ** 2 for term, idf in self._terms)
        self._query_norm = 1 / math.sqrt(squares) if squares else 1.0

    def score(self, fields: Mapping[str, bytes]) -> float:
        """Score a tetrad, given its terms by field."""
        return sum(summand.score for summand in self._summands(fields))

    def explain(self, fields: Mapping[str, bytes]) -> Explanation:
        summands = self._summands(fields)
        return Explanation(
            coord=len(summands) / len(self._terms) if summands else 0,
            query_norm=self._query_norm,
            terms=[TermScore(**summand._asdict()) for summand in summands],
        )

    def _summands(self, fields: Mapping[str, bytes]) -> list[_Summand]:
        found = [
            (term, idf, frequency)
            for term, idf in self._terms
            if (frequency := _frequency(term.text.encode(), fields[term.fieldname]))
        ]
        summands = []
        for term, idf, frequency in found:
            coord = len(found) / len(self._terms)
            tf = math.sqrt(frequency)
            length_norm = 1 / math.sqrt(fields[term.fieldname].count(b" ") + 1)
            score = coord * self._query_norm * tf * idf**2 * term.boost * length_norm
            summands.append(
                _Summand(term.text, term.fieldname, tf, idf, term.boost, length_norm, score)
            )
        return summands


def _frequency(term: bytes, terms: bytes) -> int:
    """How often a term stands whole among terms, without the cost of splitting them all.

    >>> _frequency(b"G6", b"G6 G6 G65 XG6 G6")
    3
    """
    if term not in terms:
        return 0
    between = (b" %b " % terms).split(term)
    return sum(before[-1:] == after[:1] == b" " for before, after in pairwise(between))
