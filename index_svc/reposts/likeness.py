"""What is compared of a tetrad, and the keys that spare it being compared with most others."""

import hashlib
import re
from datetime import date
from typing import NamedTuple

from index_svc.reposts.occasion import occasion
from index_svc.reposts.wording import any_of, bare, read_wording
from xunlu.text import fold
from xunlu.times import CHINA
from xunlu.v1.tetrad_pb2 import Tetrad

SHORTEST = 15
"""Fewer characters than this say too little to tell one notice from another."""
LONGEST = 8_000
"""Longer wordings are not compared, and fold only if they are the same."""
_ARTICLE = 300
"""A text this long, with no date and no impact, is an article and not an alert."""
_ONE_DAY = len("2026-03-05")
"""An occasion of one day is part of the family, or a daily alert would crowd it."""

_PRESS = re.compile(r"记者|日电|报讯|网讯|据.{2,20}(?:消息|报道)")
_FIGURE = re.compile(r"[A-Z\d](?:(?<=\d)|\d)[\dǀ]*[年月日时点分路号线]?")  # 5日, K12ǀ300, 10路
_HEADLINE_FACT = re.compile(  # not 15天 or 3条, which an editor works out from the text
    r"[A-Z]\d[\dǀ]*|\d[\dǀ]*[月日时点路号期]|第\w{1,3}?[号期批]|"
    + any_of("reversal", "direction", "vehicle")
)
_HEADLINE_SUBJECT = re.compile(
    rf"\w\w(?:[路街桥站村镇]|大道|隧道|高速)|{any_of('measure', 'extent')}"
)


class Likeness(NamedTuple):
    words: str
    names: tuple[str, ...]
    county: str
    """Empty if unknown."""
    headline: tuple[str, ...]
    """The places and measures that only the headline gives."""
    occasion: str
    is_report: bool
    """Whether it is a full article from the press."""


class Keys(NamedTuple):
    family: int
    """Shared by tetrads with the same city, names and figures."""
    variant: int
    """Shared by those of a family that have the same likeness."""


def read_likeness(tetrad: Tetrad) -> tuple[Keys, Likeness] | None:
    """None for a tetrad that can never be shown to be a copy."""
    topic, location = tetrad.topic, tetrad.location
    text = fold(topic.text)
    words, signed = read_wording(text)
    if topic.read_original or len(words) < SHORTEST:
        return None
    timeless = len(words) >= _ARTICLE and not tetrad.context.impacts
    if (when := occasion(words, signed or _published(tetrad), timeless=timeless)) is None:
        return None
    title = bare(fold(topic.title))
    names = sorted({bare(fold(mention.text)) for mention in tetrad.context.mentions})
    figures = {figure.lstrip("0") for figure in _FIGURE.findall(words)}
    figures |= _only_in(title, _HEADLINE_FACT, words)
    city = location.city or location.adcode or location.city_hint
    family = _key(city, when if len(when) == _ONE_DAY else "", names, sorted(figures))
    county = "" if location.adcode.endswith("00") else location.adcode
    headline = tuple(sorted(_only_in(title, _HEADLINE_SUBJECT, words)))
    is_report = len(words) >= _ARTICLE and bool(_PRESS.search(text))
    likeness = Likeness(words, tuple(names), county, headline, when, is_report)
    keys = Keys(family, _key(family, likeness))
    return keys, likeness if len(words) <= LONGEST else likeness._replace(words="")


def _only_in(title: str, pattern: re.Pattern[str], words: str) -> set[str]:
    return {found for found in set(pattern.findall(title)) if found not in words}


def _published(tetrad: Tetrad) -> date | None:
    if not tetrad.context.HasField("published"):
        return None
    try:
        return tetrad.context.published.ToDatetime(CHINA).date()
    except (ValueError, OverflowError):
        return None


def _key(*parts: object) -> int:
    """A digest that fits a signed 64-bit column."""
    return int.from_bytes(hashlib.blake2b(repr(parts).encode(), digest_size=8).digest()) >> 1
