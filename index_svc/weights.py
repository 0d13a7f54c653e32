"""What scores in a query, and how much: the terms of eq. 3, and the summands of BM25."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import add

from whoosh.query import Phrase, Query, Term

from index_svc import fields
from index_svc.lexicon import alternatives
from xunlu.v1.nlp_pb2 import Word

ALTERNATIVE = 0.5
"""Each other spelling or synonym of a word, beside the word as it was typed."""
PARTS = 0.25
"""All the parts of a word together."""
STRING = 0.25
"""An exact string, beside its words."""
PAIR = 0.1
"""Two words that stand side by side, as they do in the query."""
MAX_PAIRS = 16

WRITTEN = ("title", "text")
"""The fields that hold what a document itself says."""


def classic_terms(words: Sequence[Word], field: str | None, boost: float) -> Iterator[Term]:
    for word in words:
        for name, weight in ({field: 1.0} if field else fields.WORDS).items():
            yield Term(name, word.term, boost * weight)


def summands(words: Sequence[Word], field: str | None, boost: float) -> Iterator[Query]:
    """Fields weigh alike. Each is scored apart, so a word in the title already counts again."""
    for word in words:
        weights = dict.fromkeys(word.parts, PARTS / max(len(word.parts), 1))
        weights |= dict.fromkeys(alternatives(word.term), ALTERNATIVE) | {word.term: 1.0}
        for name in within(field):
            yield from (Term(name, term, boost * weight) for term, weight in weights.items())
    for one, other in pairwise(words[: MAX_PAIRS + 1]):
        yield from strings(one.term + other.term, field, boost * PAIR)


def strings(text: str, field: str | None, boost: float = 1.0) -> list[Query]:
    return [string(name, text, boost) for name in within(field, WRITTEN)]


def string(field: str, text: str, boost: float = 1.0) -> Query:
    """Finds characters in a row, however the field was cut into words."""
    if not (pairs := list(map(add, text, text[1:]))):
        return Term(fields.CHARACTERS[field], text, boost)
    twin = fields.PAIRS[field]
    return Phrase(twin, pairs, boost=boost) if pairs[1:] else Term(twin, text, boost)


def within(field: str | None, default: Sequence[str] = tuple(fields.WORDS)) -> Sequence[str]:
    return [field] if field else default
