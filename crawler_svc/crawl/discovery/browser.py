"""Telling when a page's content comes only from a script that a crawler cannot run."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from crawler_svc.crawl.discovery.data import has_items
from crawler_svc.crawl.discovery.lead import Clue, Found, Lead
from crawler_svc.crawl.discovery.scripts import LISTING, REQUEST_CALLS
from crawler_svc.crawl.discovery.tags import attributes
from crawler_svc.crawl.page import Page
from crawler_svc.crawl.shapes import MIN_HEADLINE_CHARS
from xunlu.v1.nlp_pb2 import Analysis


def _each(*patterns: str) -> Callable[[str], bool]:
    """Fixed beginnings are found ten times faster one by one than as alternatives."""
    compiled = list(map(re.compile, patterns))
    return lambda text: any(pattern.search(text) for pattern in compiled)


_MIN_TEXT_CHARS = 150
_MAX_COLUMN_NAME_CHARS = 14
_MAX_SHELL_LINKS = 3
_ID = re.compile(r"\d{3}")
_has_mount = _each(r"""id=["']?(?:app|root|__next|__nuxt)\b""", "<app-root", "nable JavaScript")
# <ul id="newsList"></ul>
_EMPTY_LIST = re.compile(
    r"<(?:(?:ul|tbody)\b[^<>]{,200}+|div\s(?=[^<>]{,200}?(?i:list|news))[^<>]{,200}+)>\s*+</"
)
_has_template = _each("v-for=", "ng-repeat=", r"\{\{[#\s]?each")
_SAYS_EMPTY = re.compile(r">\s*+(?:暂无|没有)[^<]{,8}+</")
_LIBRARY = re.compile(r"jquery|\.min\.|swiper|layui", re.IGNORECASE)
_LOADER = re.compile(r"(?:load|get|query|init)\w{,20}?(?:List|Data|News|Page)\w{,20}+\(")


def needs_browser(page: Page, analysis: Analysis | None, found: Found | None = None) -> bool:
    """Whether the page is an empty shell, or a list whose items the crawl cannot reach."""
    leads, off_site = found or ([], set())
    if page.media == "data":
        return not (leads or off_site) and (has_items(page.text) or _requests(page.text))
    if page.media != "html" or not is_hollow(analysis):
        return False
    inside = [lead for lead in leads if not lead.excluded]
    if any(lead.way in ("data", "frame", "attachment") or _is_item(lead) for lead in inside):
        return False
    if any(lead.way == "paging" and lead.post for lead in inside):
        return False
    html = page.text
    if "<script" not in html and "<SCRIPT" not in html:
        return False
    if _has_template(html) or (len(inside) <= _MAX_SHELL_LINKS and _has_mount(html)):
        return not (analysis and analysis.tetrad.context.HasField("published"))
    if not _EMPTY_LIST.search(html) or _SAYS_EMPTY.search(html):
        return False
    return _requests(html) or _LOADER.search(html) is not None


def is_hollow(analysis: Analysis | None) -> bool:
    """Whether a page has no article of its own."""
    if analysis is None or analysis.list_page:
        return True
    topic = analysis.tetrad.topic
    if analysis.on_topic or topic.read_original or len(topic.text) >= _MIN_TEXT_CHARS:
        return False
    return not (analysis.tetrad.context.HasField("published") and "。" in topic.text)


def list_scripts(tags: Sequence[str], clues: Iterable[Clue]) -> Iterator[Clue]:
    """The script files that may hold the items of a page that shows none."""
    if not any(len(clue.title) >= MIN_HEADLINE_CHARS and _ID.search(clue.href) for clue in clues):
        for href in (attributes(written).get("src", "") for written in tags):
            name = href.rpartition("/")[2]
            if (LISTING.search(name) or "data" in name) and not _LIBRARY.search(name):
                yield Clue(href, "data")


def _requests(code: str) -> bool:
    return any(call in code for call in REQUEST_CALLS)


def _is_item(lead: Lead) -> bool:
    """A column's name may be long too, but its address seldom ends in a number."""
    is_numbered = any(map(str.isdigit, lead.key.rpartition("/")[2]))
    return len(lead.title) >= (MIN_HEADLINE_CHARS if is_numbered else _MAX_COLUMN_NAME_CHARS)
