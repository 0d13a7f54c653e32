"""Boxes, the block-level elements of a page, and what their markup says they are for."""

import re
from functools import lru_cache

import msgspec
from selectolax.lexbor import LexborNode

from nlp_svc.pages.tags import named

_FURNITURE_TAGS = named("aside footer nav")
_ADVERT_WORDS = named("ad ads adv gg")
_FURNITURE_WORDS = _ADVERT_WORDS | named("nav menu foot side tag tags cmt reply ewm")
_ADVERT_STEMS = re.compile("advert|sponsor|guanggao")
_FURNITURE_STEMS = re.compile(
    f"{_ADVERT_STEMS.pattern}|comment|footer|copyright|sidebar|share|recommend|related|crumb|login"
    "|qrcode|disclaimer|player|toolbar|pagination|tuijian|fenxiang|shenming"
)
_WORD = re.compile("[a-z]+")
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_MAX_NAMES_CHARS = 200


class Box(msgspec.Struct, eq=False, gc=False):
    """A block-level element, which holds the blocks from `start` up to `end`.

    Its attributes are read on demand, as most boxes hold only a link and are never asked.
    """

    tag: str
    node: LexborNode
    parent: "Box | None"
    start: int
    end: int = 0

    @property
    def names(self) -> str:
        """Its class and id, in lower case."""
        return _names(self.node.attributes)

    @property
    def is_advert(self) -> bool:
        return _names_advert(_names(self.node.attributes))

    @property
    def is_furniture(self) -> bool:
        """Whether its markup says that it is hidden or is not the article."""
        if self.tag in _FURNITURE_TAGS:
            return True
        if not (given := self.node.attributes):
            return False
        style = given.get("style")
        return bool(style and _HIDDEN.search(style)) or _names_furniture(_names(given))


def _names(given: dict[str, str | None]) -> str:
    return f"{given.get('class') or ''} {given.get('id') or ''}"[:_MAX_NAMES_CHARS].lower()


@lru_cache(10_000)
def _names_advert(names: str) -> bool:
    return bool(_ADVERT_STEMS.search(names)) or not _ADVERT_WORDS.isdisjoint(_WORD.findall(names))


@lru_cache(10_000)
def _names_furniture(names: str) -> bool:
    words = _WORD.findall(names)
    return bool(_FURNITURE_STEMS.search(names)) or not _FURNITURE_WORDS.isdisjoint(words)
