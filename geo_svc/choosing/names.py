"""Longest match of division names, and of the words that must not be taken for them."""

from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, MatchKind

from geo_svc.divisions.table import Division, divisions
from xunlu.text import fold
from xunlu.wordlists import read_rows, read_words


class Doubt(IntEnum):
    """How often a name is something other than a place."""

    NONE = 0
    OFTEN = 1
    """As 大同 and 天河 are. The words around it can settle that."""
    NEARLY_ALWAYS = 2
    """As 资源 and 城区 are. Only the rest of its address or another name from its city can."""


class Name(NamedTuple):
    text: str
    meanings: tuple[Division, ...]
    """The divisions so called; none for a place abroad, or for `WHOLE_PROVINCE`."""
    is_full: bool = False
    """Whether it ends in its rank: 桂林市, not 桂林."""
    doubt: Doubt = Doubt.NONE
    is_county: bool = False
    """Whether it can only be a county, and so is little known outside its own city."""
    is_outlet: bool = False
    """Whether it is a newspaper or a site, whose home is its meaning."""


WHOLE_PROVINCE = Name("全省", ())

_RANKS = tuple("区县市盟旗州")


def find_names(folded: str) -> Iterator[tuple[int, Name]]:
    """Each name in a folded text, with its offset.

    >>> [name.text for _, name in find_names("北京时间8时,临桂县和罗湖")]
    ['临桂县', '罗湖']
    """
    automaton, meanings = _automaton()
    for number, start, _ in automaton.find_matches_as_indexes(folded):
        if name := meanings[number]:
            yield start, name


@cache
def division_names() -> dict[str, Name]:
    full, short, former = defaultdict(list), defaultdict(list), defaultdict(list)
    for division in divisions().values():
        full[fold(division.name)].append(division)
        if stem := fold(division.short_name):
            short[stem].append(division)
            for name in _other_ranks(stem, division):
                former[name].append(division)
    for name, division in (*_listed("former_names.txt"), *_listed("other_names.txt")):
        (former if name.endswith(_RANKS) else short)[name].append(division)
    doubts = dict.fromkeys(read_words("geo_svc", "doubtful_names.txt"), Doubt.OFTEN)
    doubts |= dict.fromkeys(read_words("geo_svc", "ordinary_words.txt"), Doubt.NEARLY_ALWAYS)
    return {
        text: Name(
            text,
            tuple(dict.fromkeys(meanings)),
            is_full,
            doubts.get(text, Doubt.NONE),
            all(division.is_county for division in meanings),
        )
        for table, is_full in ((short, False), (former, True), (full, True))
        for text, meanings in table.items()
    }


def _other_ranks(stem: str, division: Division) -> list[str]:
    """What else it is called: 临桂县 before it became a district, 阿坝州 for short."""
    if "自治" in division.name:
        return [stem + division.name[-1], stem + division.name[-3:]]
    if division.is_county and division.name.endswith(("区", "市")):
        return [stem + "县"]
    return []


@cache
def _automaton() -> tuple[AhoCorasick, list[Name | None]]:
    names: dict[str, Name | None] = {
        word: Name(word, ()) for word in read_words("geo_svc", "abroad.txt")
    }
    names |= division_names() | {WHOLE_PROVINCE.text: WHOLE_PROVINCE}
    names |= {name: Name(name, (home,), is_outlet=True) for name, home in _listed("outlets.txt")}
    names |= dict.fromkeys(read_words("geo_svc", "not_places.txt"))
    return AhoCorasick(list(names), matchkind=MatchKind.LeftmostLongest), list(names.values())


def _listed(file: str) -> Iterator[tuple[str, Division]]:
    for adcode, _, *names in read_rows("geo_svc", file):
        for name in names:
            yield name, divisions()[adcode]
