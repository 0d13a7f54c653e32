"""The default ranking: BM25, multiplied for what makes a traffic notice matter.

score = BM25 × affected × in the place × not over × fresh × on topic

Only the engine's best are rescored. No factor is under 1, so they stay ahead of the rest, and
pages follow one order however deep they go. The weights are round numbers, not fitted.
"""

import re
import time

import numpy as np

from index_svc.columns.table import Array, Rows, within
from index_svc.footprint import division_key
from index_svc.matches import Matches
from index_svc.query import Meaning
from xunlu.periods import DAY
from xunlu.v1.index_pb2 import Filter

RESCORED = 1_000
WORDS_WEIGHED = 8

AFFECTED = 0.5
"""Added if the query's roads are what a notice affects, and not its detour or a landmark."""
IN_THE_PLACE = 0.3
"""Added if it lies in a division that the query names, and does not merely speak of it."""
NOT_OVER = 0.3
"""Added if it is in force or still to come."""
FRESH = 0.2
"""Added for the newest match, and halved for each `HALF_LIFE` by which another is older."""
HALF_LIFE = 30 * DAY
ON_TOPIC = 0.5
"""Added as eq. 1 rises to `PLAINLY_TRAFFIC`: other news may share a notice's words."""
PLAINLY_TRAFFIC = 0.1

_DIVISION = re.compile(r"\D{2,15}")


def best(matches: Matches, meaning: Meaning, limit: int, first: Rows) -> tuple[Rows, Array]:
    """The slots and scores of the best matches, in order.

    Those in `first` lead: each gains the highest score of all.
    """
    slots, scores = matches.best(max(limit, RESCORED))
    scores[:RESCORED] *= _factors(matches, meaning, slots[:RESCORED])
    if len(first):
        rest = ~np.isin(slots, first)
        first, own = scored(matches, meaning, first)
        scores = np.append(own + scores.max(initial=0), scores[rest])
        slots = np.append(first, slots[rest])
    order = np.argsort(-scores, kind="stable")[:limit]
    return slots[order], scores[order]


def scored(matches: Matches, meaning: Meaning, slots: Rows) -> tuple[Rows, Array]:
    """Some matches, in another order, and their scores."""
    slots, bm25, _ = matches.scored(slots, len(slots))
    return slots, bm25 * _factors(matches, meaning, slots)


def _factors(matches: Matches, meaning: Meaning, slots: Rows) -> Array:
    if not len(slots):
        return np.ones(0)
    now, relevance = time.time(), matches.columns.tetrads["relevance"][slots]
    known = matches.columns.vocabulary.codes
    roads = [Filter(road=name) for name in meaning.names[:WORDS_WEIGHED]]
    words = filter(_DIVISION.fullmatch, meaning.words[:WORDS_WEIGHED])
    cities = [Filter(city=word) for word in words if division_key(word) in known]
    return np.asarray(
        (1 + AFFECTED * _share(matches, roads, slots))
        * (1 + IN_THE_PLACE * _share(matches, cities, slots))
        * (1 + NOT_OVER * _not_over(matches, slots, now))
        * (1 + FRESH * _freshness(matches, slots, now))
        * (1 + ON_TOPIC * (relevance / PLAINLY_TRAFFIC).clip(0, 1))
    )


def _share(matches: Matches, filters: list[Filter], slots: Rows) -> Array | float:
    """Of the filters that some match meets, the share that each of these does."""
    met = [within(slots, some) for some in map(matches.meeting, filters) if len(some)]
    return np.asarray(np.mean(met, axis=0)) if met else 0.0


def _not_over(matches: Matches, slots: Rows, now: float) -> Array:
    """With no end and no date either, nothing says that a notice is of our time."""
    end, published = (matches.columns.tetrads[name][slots] for name in ("end", "published"))
    return np.asarray((end > now) & (np.isfinite(end) | np.isfinite(published)))


def _freshness(matches: Matches, slots: Rows, now: float) -> Array:
    """Age counts from the newest match, so that an archive is ranked as it was in its day."""
    published = matches.columns.tetrads["published"]  # minus infinity if it is unknown
    newest = min(published[matches.slots].max(initial=0), now)
    return np.asarray(np.exp2(np.minimum(published[slots] - newest, 0) / HALF_LIFE))
