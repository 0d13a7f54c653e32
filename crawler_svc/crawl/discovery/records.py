"""Records, the items of a list in JSON, script or XML, and the link that each one holds."""

import re
from contextlib import suppress
from functools import lru_cache

from crawler_svc.crawl.discovery.lead import Clue, Way
from crawler_svc.crawl.discovery.looks import as_title, is_address, is_title
from xunlu.errors import InvalidInputError
from xunlu.times import parse_time

Record = dict[str, str]
"""An item's fields. A field of a nested item that has no title of its own is one of them."""

# Surest first. TRS has DOCPUBURL, DOCTITLE and DOCRELTIME; UCAP has urls: {pc: …}.
_FIELDS = {
    "address": [r"loc|link|href|url|pc|.*puburl", r".*(?:url|link|href|path|uri)|guid"],
    "title": [r"(?:doc)?title|bt", r"(?!sub|channel|column|site).*title|subject", r".*name|text"],
    "published": [r".*(?:pub|rel|fb).*(?:date|time|ed|at|rq|sj)", r"date|time|updated"],
    "modified": [r"lastmod"],
}
_NOT_A_LINK = re.compile(r"im(?:g|age)|pic|photo|cover|logo|icon|thumb|avatar|relation|video|share")
_MAX_NAME_CHARS = _MAX_DATE_CHARS = 40


@lru_cache(2_000)
def _role(name: str) -> tuple[str, int]:
    name = name[:_MAX_NAME_CHARS].lower()
    if not _NOT_A_LINK.search(name):
        for role, patterns in _FIELDS.items():
            for rank, pattern in enumerate(patterns):
                if re.fullmatch(pattern, name):
                    return role, rank
    return "", 0


def field(record: Record, role: str) -> str:
    """The best value for a role, or the empty string."""
    best, best_rank = "", len(_FIELDS[role])
    for name, value in record.items():
        its_role, rank = _role(name)
        if its_role == role and rank < best_rank and value and _fits(role, rank, value):
            best, best_rank = value, rank
    return best


def _fits(role: str, rank: int, value: str) -> bool:
    if role == "address":
        return is_address(value)
    return role != "title" or rank == 0 or is_title(value)


def as_clue(record: Record, way: Way, href: str = "") -> Clue | None:
    if not (href := href or field(record, "address")):
        return None
    return Clue(
        href,
        way,
        as_title(field(record, "title")),
        published=_seconds(field(record, "published")),
        modified=_seconds(field(record, "modified")),
    )


def _seconds(date: str) -> int:
    if date:
        with suppress(InvalidInputError):
            return max(0, int(parse_time(date[:_MAX_DATE_CHARS]).timestamp()))
    return 0
