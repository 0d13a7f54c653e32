"""What links look like once their particulars are masked."""

import re
from functools import lru_cache

MIN_HEADLINE_CHARS = 8

# 9f8e7d6c5b4a3f21, (S(lit3py55t21z5v55vlm25s55)) or a UUID
_TOKEN = re.compile(
    r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}"
    r"|(?<![a-z\d])(?=[a-z\d]{24}|[a-z]*+\d++[a-z]++\d)[a-z\d]{8,}",
    re.IGNORECASE | re.ASCII,
)
_NUMBER = re.compile(r"\d+")
# The last part of /news/ring-road-closed.html
_SLUG = re.compile(r"(?<=/)[^/?.]*[-%][^/?.]*(?=(?:\.\w+|/)?$)")
# 2026-03-05, 202603, 2026/3 or 2026&month=3
_DATE = re.compile(
    r"(?<!\d)(?:(?:19|20|21)\d{4}(?:\d\d)?|\d{4}(?:[-/_.]\d\d?){1,2})(?!\d)"
    r"|\b(?:y|year|m|month|d|day|week|date)=[\d-]+"
)
# The frontier and the traps each ask about a page's links in turn.
_remembered = lru_cache(2_000)


def is_headline(title: str) -> bool:
    return len(title) >= MIN_HEADLINE_CHARS


@_remembered
def without_tokens(key: str) -> str:
    """
    >>> without_tokens("a.cn/s/9f8e7d6c5b4a3f21/news/12.html")
    'a.cn/s/*/news/12.html'
    """
    return _TOKEN.sub("*", key)


def without_numbers(text: str) -> str:
    return _NUMBER.sub("#", text)


@_remembered
def shape(key: str) -> str:
    """What the URLs of one template share.

    >>> shape("a.cn/tzgg/202603/t20260305_123.html"), shape("a.cn/news/road-closed.html")
    ('a.cn/tzgg/#/t#_#.html', 'a.cn/news/*.html')
    """
    return without_numbers(_SLUG.sub("*", without_tokens(key)))


def is_day(key: str) -> bool:
    """Whether a date is the only number in a URL, as in a calendar's.

    >>> is_day("a.cn/events?month=3&year=2031"), is_day("a.cn/2026/03/05/123.html")
    (True, False)
    """
    rest, dates = _DATE.subn("", key.partition("/")[2])
    return bool(dates) and not _NUMBER.search(rest)
