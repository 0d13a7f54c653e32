"""The fields in which a text engine holds a tetrad, and how each is filled."""

from typing import NamedTuple

import numpy as np

from index_svc.lexicon import GRADE_WORDS, short_form
from index_svc.reposts.links import Link
from xunlu.names import name_key
from xunlu.text import fold
from xunlu.v1 import tetrad_pb2 as pb
from xunlu.v1.index_pb2 import Entry

FORMAT = 2
"""Raise it when what fills a field or a column changes: every engine then rebuilds itself."""

WORDS = {"title": 2.0, "text": 1.0, "place": 1.0}
"""Fields of terms joined by spaces, with their weights in a score."""
CHARACTERS = {field: f"{field}_characters" for field in WORDS}
"""A twin of each, whose terms are its single characters."""
PAIRS = {field: f"{field}_pairs" for field in WORDS}
"""Another, whose terms are each two neighbouring characters, with positions.

They find a string however the text was cut. Most words are one pair, and a longer one is a phrase
of pairs, which are far rarer than its characters.
"""

Text = dict[str, str]


class Row(NamedTuple):
    """What an engine is given of a tetrad."""

    number: int
    entry: Entry
    link: Link | None


def text(entry: Entry) -> Text:
    topic, places = entry.tetrad.topic, place_terms(entry.tetrad)
    filled = {"title": entry.terms.title, "text": entry.terms.text, "place": places}
    strings = characters(topic.title), characters(topic.text), places.replace(" ", "|")
    for field, string in zip(WORDS, strings, strict=True):
        filled[CHARACTERS[field]], filled[PAIRS[field]] = _runs(string, 1), _runs(string, 2)
    return filled


def _runs(string: str, length: int) -> str:
    """Every run of so many characters, each with a space after it.

    >>> _runs("解放东路", 2), _runs("雾", 1), _runs("雾", 2)
    ('解放 放东 东路 ', '雾 ', '')
    """
    if (count := len(string) - length + 1) < 1:
        return ""
    codes = np.frombuffer(string.encode("utf-32-le"), "<u4")
    runs = np.empty((count, length + 1), "<u4")
    runs[:, length] = ord(" ")
    for at in range(length):
        runs[:, at] = codes[at : at + count]
    return str(runs.data, "utf-32-le")


def characters(text: str) -> str:
    """Text as exact strings are matched in it: folded, and without white space."""
    return "".join(fold(text).split())


def place_terms(tetrad: pb.Tetrad) -> str:
    """Every name of a tetrad's places and their ancestors, and the words for its roads' grades."""
    places, mentions = tetrad.location.places, tetrad.context.mentions
    names = [tetrad.location.city, *tetrad.topic.lines, *map(name_key, tetrad.topic.lines)]
    names += [mention.route_number for mention in mentions]
    for known in tetrad.location.known_names:
        names += [known.name, *known.other_names]
    for place in places:
        names.append(place.name)
        for division in place.divisions:
            names += [division.name, division.short_name]
    names += [short_form(name) for name in names]
    grades = [tetrad.topic.grade, *(place.grade for place in places)]
    grades += [known.grade for known in tetrad.location.known_names]
    for grade in grades + [mention.grade for mention in mentions]:
        names += GRADE_WORDS.get(grade, [])
    return " ".join(characters(name) for name in dict.fromkeys(names) if name)
