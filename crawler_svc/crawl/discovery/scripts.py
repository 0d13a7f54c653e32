"""The links in a script. A quoted string counts only if its setting says that it is a link."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from crawler_svc.crawl.discovery import looks
from crawler_svc.crawl.discovery.lead import Clue
from crawler_svc.crawl.discovery.literals import STRING, Literals, read_literals, unescaped
from crawler_svc.crawl.discovery.records import as_clue
from crawler_svc.crawl.discovery.series import Series
from crawler_svc.crawl.discovery.tags import anchors

_MAX_CACHED_CHARS = 20_000
_MIN_TITLE_CHARS = 6
# url: "/a"
_ADDRESS_FIELD = re.compile(r""":\s?\\?["'](?:https?:|\.{,2}\\?/|\{)""")
_LINK_SIGNS = ("<a ", "<A ", ".htm", ".shtm", ".jsp", ".asp", ".php", ".do?", ".action", ".pdf")
_FILE_END = re.compile(r"""\.(?:json|xml|pdf|docx)(?:\?[^"'\s]{,200}+)?["'](?!\s?\+)""")
_MAX_PATH_CHARS = 300
_OPENING_QUOTE = re.compile(r"""(?:[^"'\s]*+)["'](?!\s?\+)""")  # matched backwards
# $.getJSON("list.do?id=7"), url: "textNews.do?action=getNewsJsonList"
_REQUEST = re.compile(
    r"""(?:\.(?:get|getJSON|load)\(|fetch\(|url\s?:)\s*+["']([^"'\s]{1,300}+)["'](\s?\+)?"""
)
_POSTS = re.compile(r"""["'](?:post|POST)["']""")
_NEARBY = 120
_FIRST_PAGE = re.compile(rf"([?&]{looks.PAGE_PARAMETER}=)(?:1(?![^&])|$)")
REQUEST_CALLS = (".ajax(", ".getJSON(", "$.get(", "$.post(", "fetch(", "axios", ").load(")
LISTING = re.compile(r"list|news|article|notice|tzgg", re.IGNORECASE)
_NOT_CONTENT = re.compile(
    r"count|click|hits|visit|stats|login|comment|vote|delete|config|manifest|relat", re.IGNORECASE
)
_OPENS = re.compile(r"open\s?\(|location|navigate")
_ARGUMENT = re.compile(rf"(\+\s?)?({STRING})(\s?\+)?")
_NUMBERED = re.compile(r"\d")


def script_clues(code: str) -> Sequence[Clue]:
    """A site repeats most of its scripts on every page."""
    return _cached(code) if len(code) <= _MAX_CACHED_CHARS else _clues(code)


def _clues(code: str) -> tuple[Clue, ...]:
    found = [*_requests(code), *_files(code)]
    may_have_titles = not code.isascii() or "\\u" in code or "<a " in code
    if may_have_titles and (
        any(sign in code for sign in _LINK_SIGNS) or _ADDRESS_FIELD.search(code)
    ):
        found += literal_clues(read_literals(code), titled=True)
    return tuple(found)


_cached = lru_cache(500)(_clues)


def literal_clues(literals: Literals, *, titled: bool) -> Iterator[Clue]:
    """The links in records, in written markup, and in rows such as ["/1.html", "封闭通告"]."""
    for record in literals.records:
        if (clue := as_clue(record, "inline")) and (
            looks.is_title(clue.title) or (not titled and (clue.title or _is_page(clue.href)))
        ):
            yield clue
    yield from anchors(looks.GAP.join(literals.strings))
    yield from _rows(literals.loose, titled=titled)


def _is_page(text: str) -> bool:
    return bool(looks.PAGE.search(text) and _NUMBERED.search(text)) and looks.is_address(text)


def _rows(strings: list[str], *, titled: bool) -> Iterator[Clue]:
    places = [at for at, text in enumerate(strings) if _is_page(text)]

    def title(at: int) -> str:
        text = strings[at] if 0 <= at < len(strings) else ""
        is_headline = len(text) >= _MIN_TITLE_CHARS and looks.is_title(text)
        return looks.as_title(text) if is_headline else ""

    side = max((1, -1), key=lambda step: sum(bool(title(at + step)) for at in places))
    for at in places:
        if (headline := title(at + side)) or not titled:
            yield Clue(strings[at], "inline", headline)


def _files(code: str) -> Iterator[Clue]:
    """The data files and documents that a script names. Their endings are quickest to find."""
    for ending in _FILE_END.finditer(code):
        before = code[max(0, ending.start() - _MAX_PATH_CHARS) : ending.start()]
        if not (start := _OPENING_QUOTE.match(before[::-1])):
            continue
        href = (before[len(before) - len(start[0]) + 1 :] + ending[0][:-1]).replace("\\/", "/")
        named = before[: len(before) - len(start[0])]
        if not looks.is_whole(href) or named.rstrip().endswith(('":', "':")):
            continue  # a field's value is read with its record
        if looks.FILE.search(href):
            yield Clue(href, "attachment")
        elif not _NOT_CONTENT.search(href.rpartition("/")[2]):
            yield Clue(href, "data")


def _requests(code: str) -> Iterator[Clue]:
    """The lists that a script asks for. What it posts is not seen, and so not imitated."""
    if not any(call in code for call in REQUEST_CALLS):
        return
    for request in _REQUEST.finditer(code):
        href, joined = request.groups()
        if (
            not (looks.DATA.search(href) or LISTING.search(href))
            or not looks.is_whole(href)
            or _NOT_CONTENT.search(href.rpartition("/")[2])
            or _POSTS.search(code, max(0, request.start() - _NEARBY), request.end() + _NEARBY)
        ):
            continue
        paged, places = _FIRST_PAGE.subn(r"\1{page}", href)
        if places and (not joined or paged.endswith("{page}")):
            yield Series(paged).clue("data")
        elif not joined:
            yield Clue(href, "data")


def handler_target(code: str) -> str:
    """Where an onclick or a javascript: link goes; empty if it does something else.

    >>> handler_target("window.open('/a?id=1', '_blank')"), handler_target("show('tab1')")
    ('/a?id=1', '')
    """
    for before, literal, after in _ARGUMENT.findall(code):
        text = unescaped(literal)
        if not (before or after) and looks.is_address(text):
            is_page = looks.PAGE.search(text) or looks.FILE.search(text)
            return text if is_page or _OPENS.search(code) else ""
    return ""
