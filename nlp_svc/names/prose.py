"""What is known of ordinary Chinese: the class of each common word, and the names of places.

The words are those of jieba's dictionary, read as a file, so that names come out the same
whichever segmenter is in use.
"""

import re
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

from xunlu.wordlists import read_words

STOPS = read_words("nlp_svc", "names/stops.txt")
OUTSIDE = read_words("nlp_svc", "names/outside.txt") | STOPS

# Rare words are left out, because most of them would cost start-up time and decide nothing.
_COMMON_WORD = re.compile(r"\n([^ ]{1,3}+) (?:[0-9]{3,}+|[2-9][0-9]) ([a-z]++)")
_PLACE_NAME = re.compile(r"\n([^ ]{2,4}+) [0-9]++ ns\b")
# A count that cities reach and most counties do not. Some, such as 桂林, are tagged as people.
_WELL_KNOWN = re.compile(r"\n(..) (?:[0-9]{4,}+|[2-9][0-9]{2}) n[sr]\b")
_PROPER_NOUNS = ("ns", "nr", "nz")


class Vocabulary(NamedTuple):
    """Each common word's class, which is mostly its part of speech, and place names."""

    tags: dict[str, str]
    towns: frozenset[str]
    regions: frozenset[str]
    """Provinces and well-known cities."""
    places: frozenset[str]


@cache
def vocabulary() -> Vocabulary:
    """Load the common words."""
    path = Path(str(distribution("jieba").locate_file("jieba/dict.txt")))
    dictionary = path.read_text(encoding="utf-8")
    tags = dict(_COMMON_WORD.findall(dictionary))
    places = frozenset(_PLACE_NAME.findall(dictionary)) - OUTSIDE
    seats = {place[:-1] for place in places if len(place) > 2 and place[-1] in "市县"} - OUTSIDE
    towns = frozenset(seat for seat in seats if tags.get(seat, "ns").startswith(_PROPER_NOUNS))
    tags |= dict.fromkeys(towns, "town")
    tags |= dict.fromkeys(read_words("nlp_svc", "names/cores.txt"), "core")
    tags |= dict.fromkeys(OUTSIDE, "outside")
    regions = towns.intersection(_WELL_KNOWN.findall(dictionary))
    regions |= {place[:-1] for place in places if len(place) > 2 and place[-1] == "省"}
    return Vocabulary(tags, towns, regions, places | towns)


def is_place(words: str) -> bool:
    """Whether these words may name a place. Some are common words too, as the county 全州 is."""
    places = vocabulary().places
    return words in places or (len(words) > 1 and f"{words}县" in places)


def place_start(text: str, end: int) -> int | None:
    """Return where the name of a place starts, if one ends here."""
    return next((i for i in range(max(end - 4, 0), end - 1) if is_place(text[i:end])), None)
