"""Where a page leads. Each module finds clues of one kind, and this one makes leads of them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain

import msgspec

from crawler_svc.crawl.discovery import paging
from crawler_svc.crawl.discovery.attachments import as_attachment, viewed_file
from crawler_svc.crawl.discovery.browser import is_hollow, list_scripts, needs_browser
from crawler_svc.crawl.discovery.data import data_clues, is_mislabelled
from crawler_svc.crawl.discovery.lead import NOISE, Clue, Found, Lead
from crawler_svc.crawl.discovery.markup import Markup
from crawler_svc.crawl.discovery.scripts import handler_target
from crawler_svc.crawl.discovery.series import Series
from crawler_svc.crawl.discovery.tags import anchors
from crawler_svc.crawl.page import Page
from crawler_svc.crawl.plan import Plan
from crawler_svc.crawl.scope import OFF_SITE, Scope
from crawler_svc.crawl.shapes import MIN_HEADLINE_CHARS
from crawler_svc.inputs import digest
from crawler_svc.urls import Url, parse_url
from xunlu.errors import RefusedError
from xunlu.limits import MAX_URL_LENGTH
from xunlu.v1.nlp_pb2 import BLOCK_LABEL_NOISE, Analysis

__all__ = ["NOISE", "Found", "Lead", "first_leads", "leads", "needs_browser"]

Score = Callable[[list[str]], Sequence[float]]
_Sieve = Callable[[str], bool]

_MIN_ARTICLE_SENTENCES = 5
_UNSCORED = -2.0
"""Below any cosine."""


def first_leads(plan: Plan, sitemaps: Sequence[str]) -> list[Lead]:
    """The plan's endpoints, the sitemaps that robots.txt names, and else the customary one."""
    clues = [Series(each.url, each.body, each.link).clue("endpoint") for each in plan.endpoints]
    if plan.depth:
        clues += [Clue(sitemap, "sitemap") for sitemap in sitemaps]
    scope = Scope(plan.seeds)
    found = _resolved(clues, plan.seeds[0], "utf-8", scope)
    mapped = {lead.site for lead in found if lead.way == "sitemap"}
    for seed in {seed.site: seed for seed in plan.seeds}.values():
        if plan.depth and seed.site not in mapped:
            url = parse_url("/sitemap.xml", seed.text)
            found.append(Lead(url.key, url.text, url.site, "sitemap", guessed=True))
    return found


def leads(
    page: Page, lead: Lead, analysis: Analysis | None, scope: Scope, plan: Plan, score: Score
) -> Found:
    """One lead for each URL in scope that a page names. `lead` is how the page was reached."""
    series, off_site = Series.of(lead.series), set[str]()

    def is_near(href: str) -> bool:
        if is_far := scope.is_far(href) and not viewed_file(href):
            off_site.add(href)
        return not is_far

    if page.media == "html" and not is_mislabelled(page, lead):
        base = _target(analysis.base if analysis else "", page.url.text) or page.url
        if analysis and _is_other_news(lead, analysis):
            clues = list(_shown(page, analysis, is_near))
        else:
            clues = _page_clues(page, analysis, series, base, is_near)
    else:
        analysis = None
        base = _target(series.base, page.url.text) or page.url
        clues = data_clues(page, lead, series)
    clues = [clue for clue in clues if is_near(clue.href)]
    paging.mark_paging(clues)
    found = _resolved((as_attachment(clue, analysis) for clue in clues), base, page.encoding, scope)
    off_site.update(each.url for each in found if each.excluded == OFF_SITE)
    return Found(_scored([each for each in found if each.excluded != OFF_SITE], score), off_site)


def _is_other_news(lead: Lead, analysis: Analysis) -> bool:
    """Whether it is surely an article, and on another subject. Its scripts then hold no list
    worth reading, only advertisements, comments and more of its kind."""
    tetrad = analysis.tetrad
    return (
        lead.way in ("anchor", "inline", "feed")
        and len(lead.title) >= MIN_HEADLINE_CHARS
        and not (analysis.on_topic or analysis.list_page or lead.series)
        and tetrad.context.HasField("published")
        and tetrad.topic.text.count("。") >= _MIN_ARTICLE_SENTENCES
    )


def _page_clues(
    page: Page, analysis: Analysis | None, series: Series, base: Url, is_near: _Sieve
) -> list[Clue]:
    """The surest first, as the first clue to a URL decides its way."""
    markup = Markup(page.text, page.url)
    hidden = [clue for clue in markup.clues if clue.way == "inline"]
    named = [clue for clue in markup.clues if clue.way != "inline"]
    items = partial(_shown, page, analysis, bool)  # those of a list may all be on other sites
    if is_hollow(analysis):
        named += list_scripts(markup.script_tags, chain(items(), hidden))
    if series.url:
        named += series.following([*items(), *hidden], "", "paging")
    return [
        *paging.scripted_pages(markup.scripts, page.text, page.url, series),
        *(_loaded_by(base, clue) if clue.way in ("data", "paging") else clue for clue in named),
        *_shown(page, analysis, is_near),
        *hidden,
    ]


def _shown(page: Page, analysis: Analysis | None, is_wanted: _Sieve) -> Iterator[Clue]:
    if not analysis:
        yield from anchors(page.text)
        return
    for link in analysis.links:
        if is_wanted(href := link.href):
            if href[:11].lower() == "javascript:":
                href = handler_target(href)
            if href and href[0] != "#":
                yield Clue(href, "anchor", link.text, link.relevance, link.block)


def _loaded_by(page: Url, clue: Clue) -> Clue:
    series = msgspec.structs.replace(Series.of(clue.series), base=page.text)
    return clue._replace(series=series.packed)


def _resolved(clues: Iterable[Clue], base: Url, encoding: str, scope: Scope) -> list[Lead]:
    """Clues that are no web address, such as mailto:, are dropped."""
    found: dict[str, Lead] = {}
    for href, way, title, relevance, block, post, published, modified, series in clues:
        if len(href) > MAX_URL_LENGTH or not (url := _target(href, _base(href, base), encoding)):
            continue
        key = f"{url.key}#{digest(post)}" if post else url.key
        excluded = scope.excludes(url)
        if excluded == "not_html" and way in ("data", "sitemap"):
            excluded = ""
        elif not excluded and block == BLOCK_LABEL_NOISE and way == "anchor":
            excluded = NOISE
        if relevance is None:
            relevance = _UNSCORED if title and not excluded else 0.0
        if (known := found.get(key)) is None or (known.excluded and not excluded):
            found[key] = Lead(
                key, url.text, url.site, way, title, relevance, block, excluded,
                post, published, modified, series,
            )  # fmt: skip
        elif len(title) > len(known.title):
            found[key] = known._replace(title=title, relevance=relevance)
    return list(found.values())


def _scored(found: list[Lead], score: Score) -> list[Lead]:
    unscored = [at for at, lead in enumerate(found) if lead.relevance == _UNSCORED]
    titles = [found[at].title for at in unscored]
    for at, relevance in zip(unscored, score(titles) if titles else (), strict=True):
        found[at] = found[at]._replace(relevance=relevance)
    return found


def _base(href: str, base: Url) -> str:
    """As little of the base as the link needs, so that a site's menus are parsed only once."""
    if href.startswith(("http://", "https://")):
        return ""
    return base.origin if href.startswith("/") else base.text


@lru_cache(maxsize=10_000)
def _target(href: str, base: str, encoding: str = "utf-8") -> Url | None:
    try:
        return parse_url(href, base, encoding)
    except RefusedError:
        return None
