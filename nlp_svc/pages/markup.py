"""Parsing HTML in linear time.

A standard parser takes quadratic time over unclosed formatting tags, deep nesting and crowds of
attributes. So every page loses its formatting tags, and a page that is large or crowded enough
for the rest to matter is rebuilt first.
"""

import re
from collections.abc import Set
from itertools import groupby
from operator import itemgetter

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from nlp_svc.pages.rebuild import rebuild
from nlp_svc.pages.tags import STYLING
from xunlu.errors import RefusedError
from xunlu.markup import ATTRIBUTES, VALUE

MAX_TAGS = 400_000

# Below both, the parser takes well under a second however the tags are nested.
_FEW_TAGS = 12_000
_FEW_CHARS = 500_000


def _any_case(names: Set[str]) -> str:
    """A pattern that rejects most names at their first letter, which IGNORECASE cannot do."""
    return "|".join(
        f"[{first}{first.upper()}](?i:{'|'.join(name[1:] for name in group)})"
        for first, group in groupby(sorted(names), itemgetter(0))
    )


_NAME_END = r"(?=[\s/>])"
_COMMENT = r"!(?=--)[^-]*+(?:-(?!-!?>)[^-]*+)*+(?:--!?>)?"
_CODE = "|".join(
    rf"{_any_case({name})}{_NAME_END}[^<]*+(?:<(?!/(?i:{name}))[^<]*+)*+[^>]*+>?"
    for name in ("script", "style", "textarea")
)
_STYLING = rf"/?+(?:{_any_case(STYLING)}){_NAME_END}{ATTRIBUTES}>?"
_COMMONEST = r"(?!/[adl][>i]|div|li)"  # turned away at once, for speed
# The parser copies an unclosed link, attributes and all, into every paragraph that follows.
_MODEST = (
    r"""(?:[^>=]{1,60}+(?:=\s{,9}+(?:"[^"]{,2000}+"|'[^']{,2000}+'|(?!["'])[^\s>]{,2000}+))?+)"""
)
_BLOATED_LINK = rf"[aA](?=[\s/])(?!{_MODEST}{{,24}}+>){ATTRIBUTES}>?"
_UNREAD = re.compile(rf"<{_COMMONEST}(?:{_COMMENT}|{_CODE}|{_STYLING}|{_BLOATED_LINK})", re.ASCII)
_NOTHING = "</>"
"""The parser skips this, and it keeps the text on its two sides from joining into a new tag."""

_STRIDE = 3_000
_REST_OF_VALUE = rf"""(?:|[^"]{{,{_STRIDE}}}+"|[^']{{,{_STRIDE}}}+'|[^\s>]{{,{_STRIDE}}}+)"""
_ATTRIBUTE = rf"[\s/]*+[^\s/>][^\s/>=]*+(?:\s*+=\s*+{VALUE})?+"
_CROWD = re.compile(rf"\A{_REST_OF_VALUE}(?>{_ATTRIBUTE}){{500}}", re.ASCII)


def parse(html: str) -> LexborHTMLParser:
    """The page's tree, without its comments, scripts, styles and formatting."""
    if len(html) > MAX_TAGS and html.count("<") > MAX_TAGS:
        raise RefusedError("too_large", f"The page has over {MAX_TAGS:,} tags.")
    html, dropped = _UNREAD.subn(_NOTHING, html)
    if len(html) > _FEW_CHARS or html.count("<") - dropped > _FEW_TAGS or _may_be_crowded(html):
        html = rebuild(html.replace(_NOTHING, ""))
    return LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)


def _may_be_crowded(html: str) -> bool:
    """Whether a tag may have hundreds of attributes. It would be long, so sampling finds it."""
    return any(_CROWD.match(html[at : at + 8 * _STRIDE]) for at in range(0, len(html), _STRIDE))
