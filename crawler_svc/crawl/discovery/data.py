"""The links in a file of data: a sitemap, a feed, other XML, JSON, JSONP or a script."""

import re
from collections.abc import Iterator

from crawler_svc.crawl.discovery import hanweb, looks
from crawler_svc.crawl.discovery.elements import read_elements
from crawler_svc.crawl.discovery.lead import Clue, Lead
from crawler_svc.crawl.discovery.literals import read_literals
from crawler_svc.crawl.discovery.records import Record, as_clue, field
from crawler_svc.crawl.discovery.scripts import literal_clues
from crawler_svc.crawl.discovery.series import Series
from crawler_svc.crawl.discovery.tags import anchors
from crawler_svc.crawl.page import Page
from crawler_svc.crawl.shapes import is_headline
from crawler_svc.urls import parse_url
from xunlu.errors import RefusedError

_ROOT = re.compile(r"<(?:\w{1,20}:)?(?:(urlset|sitemapindex)|rss|feed|RDF)[\s>]")
_PROLOGUE_CHARS = 5_000
_BLANKS = "\ufeff \t\r\n"
_MIN_ITEMS = 3


def data_clues(page: Page, lead: Lead, series: Series) -> list[Clue]:
    text = page.text.lstrip(_BLANKS)
    turns: list[Clue] = []
    if text.startswith("<"):
        if root := _ROOT.search(text, 0, _PROLOGUE_CHARS):
            items = _sitemap(text) if root[1] else list(_feed(text))
        else:
            items = list(_xml(text, series))
            turns += hanweb.next_groups(text)
    elif text.startswith(("http://", "https://")):
        items = [Clue(line, "sitemap") for line in text.split()]
    else:
        literals = read_literals(text)
        items = [*series.items(literals.records)] or [*literal_clues(literals, titled=False)]
        if items and "?" in page.url.text:
            turns += hanweb.next_unit(looks.GAP.join(literals.strings), page.url.text)
    if series.url:
        return [*items, *series.following(items, text, lead.way)]
    # The next file is beside this one, though the items are beside the page that shows them.
    return [Clue(_beside(page, turn.href), "paging", series=lead.series) for turn in turns] + items


def _beside(page: Page, href: str) -> str:
    try:
        return parse_url(href, page.url.text, page.encoding).text
    except RefusedError:
        return href


def is_mislabelled(page: Page, lead: Lead) -> bool:
    """Whether a page is JSON or XML, which many servers send as text/html."""
    start = page.text[:_PROLOGUE_CHARS].lstrip(_BLANKS)
    if not start.startswith("<"):
        return lead.way in ("data", "endpoint") or start.startswith(("{", "["))
    return start.startswith(("<?xml", "<datastore")) and "<html" not in start.lower()


def has_items(text: str) -> bool:
    """Whether JSON lists headlines, with or without their addresses."""
    titles = (field(record, "title") for record in read_literals(text).records)
    return sum(map(is_headline, titles)) >= _MIN_ITEMS


def _sitemap(xml: str) -> list[Clue]:
    """The latest first, as a crawl may end before the sitemap does."""
    found = [
        as_clue(record, "sitemap", record["loc"])
        for name, record in read_elements(xml)
        if name in ("url", "sitemap") and "loc" in record
    ]
    return sorted(filter(None, found), key=lambda clue: -clue.modified)


def _feed(xml: str) -> Iterator[Clue]:
    for name, record in read_elements(xml):
        if name in ("item", "entry") and (clue := as_clue(record, "feed")):
            yield clue


def _xml(xml: str, series: Series) -> Iterator[Clue]:
    records: list[Record] = [record for _, record in read_elements(xml)]
    if series.link:
        yield from series.items(records)
        return
    yield from (clue for clue in anchors(xml) if "dataproxy.jsp" not in clue.href)
    for record in records:
        if (clue := as_clue(record, "inline")) and (clue.title or looks.PAGE.search(clue.href)):
            yield clue
