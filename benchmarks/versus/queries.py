"""Distinct queries, drawn by one seeded rule from the corpus's traffic notices.

Each comes from a notice that is placed and dated. Its box lies around that notice and its day is
one on which the notice is in force, so that a filter seldom makes the answer empty.
"""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import cycle, product
from typing import NamedTuple

from benchmarks.versus.documents import document
from index_svc.lexicon import FUNCTION_WORDS
from xunlu.periods import DAY, DAY_ZERO
from xunlu.v1.index_pb2 import Entry

KINDS = (
    *("common word", "place"),
    *("name", "name"),
    *("place and subject", "place and subject", "name and subject"),
    *("words", "words", "words"),
)
"""Of every ten queries."""
FILTERS = ("none", "box", "day", "box and day")
SUBJECTS = (
    *("交通", "施工", "封闭", "道路", "高速", "管制", "事故", "拥堵", "绕行", "积水", "地铁"),
    *("公交", "停运", "通车", "开通", "暴雨", "恢复", "通行", "列车", "航班", "抢修", "改造"),
)
BOX_DEGREES = 0.4
"""About a large city, as the map first shows it."""
_TRIES = 200
_OPENING = 300
"""Characters of a notice from which words are taken. Its end is credits and advertisements."""
_NEIGHBOURS = 12

Cutter = Callable[[str], Iterable[str]]
"""Gives the words of a text."""


class Box(NamedTuple):
    west: float
    south: float
    east: float
    north: float


class Query(NamedTuple):
    kind: str
    filter: str
    text: str
    """As it is typed."""
    tokens: Sequence[str]
    """As the peers are given it. A match has them all."""
    box: Box | None
    day: tuple[int, int] | None


class Queries(NamedTuple):
    """No text is in both, or twice in either."""

    measured: Sequence[Query]
    """The first that were drawn, which have the commonest words."""
    warming: Sequence[Query]


class _Notice(NamedTuple):
    words: list[str]
    names: list[str]
    places: list[str]
    point: tuple[float, float]
    midnight: int


def draw(entries: Iterable[Entry], cut: Cutter) -> Iterator[Query]:
    """Queries, until the notices have no new ones."""
    notices = [notice for entry in entries if (notice := _notice(entry, cut))]
    frequency = Counter(word for notice in notices for word in dict.fromkeys(notice.words))
    commonest = iter(dict.fromkeys([*SUBJECTS, *(word for word, _ in frequency.most_common())]))
    chance, seen = random.Random(0), set[str]()

    def candidates(kind: str) -> Iterator[tuple[str, _Notice]]:
        if kind == "common word":
            for word in commonest:
                if holders := [notice for notice in notices if word in notice.words]:
                    yield word, chance.choice(holders)
        else:
            for notice in chance.choices(notices, k=_TRIES if notices else 0):
                yield _text(kind, notice, chance), notice

    misses = 0
    for kind, limit in cycle(product(KINDS, FILTERS)):
        found = next((each for each in candidates(kind) if each[0] and each[0] not in seen), None)
        misses = 0 if found else misses + 1
        if misses == len(KINDS) * len(FILTERS):
            return
        if found:
            text, notice = found
            seen.add(text)
            words = list(dict.fromkeys(word for run in text.split() for word in cut(run)))
            tokens = [word for word in words if word not in FUNCTION_WORDS] or words
            box = _around(*notice.point) if "box" in limit else None
            day = (notice.midnight, notice.midnight + DAY) if "day" in limit else None
            yield Query(kind, limit, text, tokens, box, day)


def _text(kind: str, notice: _Notice, chance: random.Random) -> str:
    """Empty if the notice has no query of that kind."""
    if kind == "words":
        near = list(dict.fromkeys(notice.words[chance.randrange(len(notice.words)) :]))
        count, near = chance.choice((2, 2, 3)), near[:_NEIGHBOURS]
        return " ".join(chance.sample(near, count)) if len(near) >= count else ""
    choices = {
        "name": notice.names,
        "place": notice.places,
        "subject": [word for word in SUBJECTS if word in notice.words],
    }
    parts = [choices[part] for part in kind.split(" and ")]
    return " ".join(map(chance.choice, parts)) if all(parts) else ""


def _notice(entry: Entry, cut: Cutter) -> _Notice | None:
    tetrad = entry.tetrad
    if tetrad.topic.relevance <= 0:
        return None
    held = document(entry)
    words = [word for word in cut(tetrad.topic.text[:_OPENING]) if _is_content(word)]
    if not (words and held["points"] and held["periods"]):
        return None
    period = held["periods"][0]
    moment = min(max(held["published"], period["gte"]), period["lt"] - 1)
    divisions = [each for place in tetrad.location.places for each in place.divisions[1:]]
    return _Notice(
        words,
        names=[mention.text for mention in tetrad.context.mentions if _is_typed(mention.text)],
        places=[each.short_name or each.name for each in divisions],
        point=held["points"][0],
        midnight=int(moment - (moment - DAY_ZERO) % DAY),
    )


def _is_content(word: str) -> bool:
    return len(word) > 1 and word.isalpha() and word not in FUNCTION_WORDS


def _is_typed(name: str) -> bool:
    """Brackets and dashes would be operators to Xunlu, and nothing to a peer."""
    return name.isalnum()


def _around(lon: float, lat: float) -> Box:
    half = BOX_DEGREES / 2
    return Box(west=lon - half, south=lat - half, east=lon + half, north=lat + half)
