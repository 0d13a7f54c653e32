"""Reading tags without a parser, for the fragments of markup that a parser never sees."""

import re
from collections.abc import Iterator
from html import unescape

from crawler_svc.crawl.discovery.lead import Clue
from crawler_svc.crawl.discovery.looks import as_title, is_whole
from xunlu.markup import ATTRIBUTES, VALUE

_ATTRIBUTE = re.compile(rf"([^\s=/]++)(?:\s*+=\s*+({VALUE}))?")
_ENTITY = re.compile(r"&#?\w{1,8};")
_ANCHOR = re.compile(rf"<[aA]\s({ATTRIBUTES})>?((?:[^<]++|<(?!/?[aA][\s>]))*+)")


def attributes(written: str) -> dict[str, str]:
    return {name.lower(): unquoted(value) for name, value in _ATTRIBUTE.findall(written)}


def unquoted(value: str) -> str:
    """An attribute's value; empty if its quote is never closed."""
    if value.startswith(('"', "'")):
        value = value[1:-1] if value[-1] == value[0] else ""
    return without_entities(value).strip()


def without_entities(text: str) -> str:
    """Only an entity with its semicolon counts, or ?a=1&region=2 would gain an ®."""
    return _ENTITY.sub(lambda entity: unescape(entity[0]), text) if "&" in text else text


def anchors(fragment: str) -> Iterator[Clue]:
    for written, inner in _ANCHOR.findall(fragment):
        given = attributes(written)
        if is_whole(href := given.get("href", "")):
            yield Clue(href, "inline", best_title(inner, given))


def best_title(inner: str, given: dict[str, str]) -> str:
    """Lists cut long headlines short, and keep the whole in the title attribute."""
    text, whole = as_title(inner), as_title(given.get("title", ""))
    return whole if len(whole) > len(text) or (whole and text.endswith(("..", "…"))) else text
