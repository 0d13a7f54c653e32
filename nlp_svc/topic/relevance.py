"""Topic relevance: the paper's eq. 1 and eq. 2, with a learned topic vector."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from itertools import chain, repeat
from operator import attrgetter, mul
from pathlib import Path
from typing import NamedTuple, Self

from nlp_svc.tables import read_table
from nlp_svc.topic.terms import TopicTerms
from xunlu.errors import InvalidInputError
from xunlu.settings import Settings
from xunlu.v1.nlp_pb2 import Relevance

TOPIC_FILE = Path(__file__).parent.parent / "data" / "topic" / "vector.tsv"
JUDGED_LINKS = 500

_THRESHOLD_ROW = "(THRESHOLD)"
_CACHED_ANCHORS = 50_000


def text_vector(counts: Mapping[str, int]) -> list[float]:
    """A text's vector, in the order of `counts`."""
    return list(map(_damped, counts.values()))


@cache
def _damped(count: int) -> float:
    return 1 + math.log(count)


class TopicVector:
    """A weight for each telling term, negative for other subjects, and the threshold it suits."""

    def __init__(self, weights: Mapping[str, float], threshold: float) -> None:
        self.weights = weights
        self.threshold = threshold
        self._length = math.hypot(*weights.values())

    @classmethod
    def load(cls, path: Path = TOPIC_FILE) -> Self:
        weights = {}
        # Guessing an encoding loads 27 MB of models.
        for row in read_table(path, "utf-8" if path == TOPIC_FILE else None):
            try:
                term, weight = row.cells
                weights[term] = float(weight)
            except ValueError:
                raise row.error("a term and its weight, as in 封闭 2.5") from None
            if not math.isfinite(weights[term]):
                raise row.error("a finite weight")
        threshold = weights.pop(_THRESHOLD_ROW, None)
        if threshold is None or not any(weights.values()):
            raise InvalidInputError(
                f"{path} needs a {_THRESHOLD_ROW} row and some weights. `xunlu train` writes both."
            )
        return cls(weights, threshold)

    def as_table(self, comment: str) -> str:
        """The text of a file that `load` reads."""
        lines = [f"# {line}" for line in comment.splitlines()]
        lines.append(f"{_THRESHOLD_ROW}\t{self.threshold:.5f}")
        ranked = sorted(self.weights.items(), key=lambda row: (-row[1], row[0]))
        lines += [f"{term}\t{weight:.2f}" for term, weight in ranked]
        return "\n".join(lines) + "\n"

    def accepts(self, terms: Iterable[str]) -> bool:
        """Whether a text with no links is on topic."""
        return self.cosine(terms) >= self.threshold

    def cosine(self, terms: Iterable[str]) -> float:
        """Eq. 2: the cosine of the angle between a text's vector and the topic's."""
        if not (counts := Counter(terms)):
            return 0.0
        text, topic = text_vector(counts), map(self.weights.get, counts, repeat(0.0))
        product: float = sum(map(mul, text, topic))
        return product / math.hypot(*text) / self._length


class _Anchor(NamedTuple):
    terms: tuple[str, ...]
    cosine: float


class Judge:
    """Scores texts and links with one topic vector and the settings' weights."""

    def __init__(self, topic: TopicVector, terms: TopicTerms, settings: Settings) -> None:
        self._topic = topic
        self._terms = terms
        self._weights = settings.text_weight, settings.link_weight
        self._threshold = topic.threshold if settings.threshold is None else settings.threshold
        self._anchor = lru_cache(_CACHED_ANCHORS)(self._read_anchor)  # a site repeats its menus

    def relevance(self, terms: list[str], anchors: list[str]) -> Relevance:
        """Eq. 1: R = w1·R_DT + w2·R_DL. With no link blocks, the text carries both weights."""
        weights = self._weights if anchors else (sum(self._weights), 0.0)
        judged = map(self._anchor, anchors[:JUDGED_LINKS])
        link_terms = chain.from_iterable(map(attrgetter("terms"), judged))
        cosines = self._topic.cosine(terms), self._topic.cosine(link_terms)
        return Relevance(
            score=sum(map(mul, weights, cosines)),
            text=cosines[0],
            links=cosines[1],
            text_weight=weights[0],
            link_weight=weights[1],
            threshold=self._threshold,
        )

    def anchor_relevances(self, anchors: Iterable[str]) -> Iterator[float]:
        """Eq. 2 for each link's text."""
        return map(attrgetter("cosine"), map(self._anchor, anchors))

    def _read_anchor(self, anchor: str) -> _Anchor:
        terms = tuple(self._terms.of_words(self._terms.cut(anchor)))
        return _Anchor(terms, self._topic.cosine(terms))
