"""The other pages of a list. Each page names only the next few, and those name more."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from crawler_svc.crawl.discovery.lead import Clue
from crawler_svc.crawl.discovery.looks import PAGE_PARAMETER
from crawler_svc.crawl.discovery.series import Series
from crawler_svc.urls import Url

PAGES_AHEAD = 3
"""More than one, so that a missing page does not end the list."""

_N = r"(\d{1,6}+)"
# TRS: createPageHTML(25, 0, "index", "html")
# UCAP: createPageHTML('page_div', 10, 1, 'list', 'shtml')
_CALL = re.compile(
    rf"""age\w{{,12}}+\(\s*+(["'][^"']{{,40}}+["']\s*+,\s*+)?["']?{_N}["']?\s*+,\s*+["']?{_N}["']?"""
    r"""\s*+,\s*+["']([\w./-]{1,200}+)["']\s*+,\s*+["']\.?(s?html?|jhtml|jsp|aspx?|php)["']"""
)
_SHORT_CALL = re.compile(rf"createPage\w{{,9}}+\({_N}, ?{_N}[,)]")  # createPageHTML(25, 0)
_ASSIGNED = rf"""["']?\s*+[=:]\s*+(?:parseInt\()?["']?{_N}"""
_COUNT = re.compile(
    rf"(?:(?:count|total|max)_?page(?:s|count|num)?|page_?(?:count|total)){_ASSIGNED}"
)
_CURRENT = re.compile(rf"(?:cur(?:r|rent)?_?(?:page|index)|page_?(?:no|index)){_ASSIGNED}")
_SHOWN_COUNT = re.compile(
    rf"共(?:计|有)?(?:\s|&nbsp;|<[^<>]{{,80}}+>){{,6}}+{_N}[^页条\d]{{,30}}+页"
)
_TURN = re.compile(rf"""[pP]age\w{{,9}}+\(["']?{_N}["']?\)""")  # javascript:goPage(12)
_JOINT = re.compile(r"""["']\s?\+\s?["']""")
_SUM = r"\s?\+[^\"';]{1,40}?\+\s?"
# "index_" + nextPage + ".html"
_FILE_TEMPLATE = re.compile(
    rf"""["']([\w./-]{{1,200}}+)(?<=[_/-])["']{_SUM}["'](\.(?:s?html?|jhtml|jsp))"""
)
# "/content/column/67?pageIndex=" + (pageIndex + 1)
_QUERY_TEMPLATE = re.compile(
    rf"""["']([^"'\s<>?]{{,200}}+\?(?:[^"'\s<>&]{{,99}}+&){{,12}}?{PAGE_PARAMETER}=)["']\s?\+"""
    r"""(?:[^"';]{1,40}?\+\s?["'](&[^"'\s<>]{,200}+)["'](?!\s?\+))?"""
)
_SUFFIX = re.compile(r"[_/-](\d{1,6})\.\w+$")
_EXTENSION = re.compile(r"\.s?html?$")

_TURNING_WORD = re.compile(r"\W*(?:[上下前后]一?页|[尾末]页|最后一页|(?i:next|prev))\W*|[>›»]{1,2}")
_PAGE_NUMBER = re.compile(r"\W?第?\d{1,4}页?\W?")
_NUMBERED_PAGE = re.compile(rf"(?:index|list|default)[_-]?\d{{1,4}}\.|[?&]{PAGE_PARAMETER}=\d")
_DIGITS = re.compile(r"\d+")
_MAX_LABEL_CHARS = 8


class _Pages(NamedTuple):
    """The addresses head + number + tail."""

    head: str
    tail: str
    total: int
    current: int | None
    """As the script counts; None if it does not say."""
    from_one: bool = False
    """How to count if nothing else tells."""


def scripted_pages(scripts: Sequence[str], html: str, url: Url, series: Series) -> Iterator[Clue]:
    pagers = [code for code in scripts if "Page" in code or "page" in code]
    called = [
        _Pages(f"{name}_", f".{extension}", int(count), int(current), bool(element))
        for code in pagers
        for element, count, current, name, extension in _CALL.findall(code)
    ]
    for pages in called or _written(pagers, html, url):
        yield from _ahead(pages, url, series)


def _written(pagers: list[str], html: str, url: Url) -> Iterator[_Pages]:
    """The pages of a script that builds their addresses itself."""
    for code in pagers:
        short_call = _SHORT_CALL.search(code)
        is_trs = bool(short_call) or "countPage" in code
        if not is_trs and "+" not in code:
            continue
        whole = _JOINT.sub("", code)
        in_file = ".htm" in whole or ".shtm" in whole or ".j" in whole
        template = (in_file and _FILE_TEMPLATE.search(whole)) or (
            "?" in whole and _QUERY_TEMPLATE.search(whole)
        )
        if not (template or is_trs):
            continue
        settings = "\n".join([code, *pagers]).lower()
        current = int(found[1]) if (found := _CURRENT.search(settings)) else None
        count = _count(settings, html)
        if short_call:
            count, current = map(int, short_call.groups())
        if template:
            yield _Pages(template[1], template[2] or "", count, current, not is_trs)
        else:  # TRS keeps the rest in a file of its own
            name = _SUFFIX.sub("", url.path).rpartition("/")[2].partition(".")[0] or "index"
            extension = found[0] if (found := _EXTENSION.search(url.path)) else ".html"
            yield _Pages(f"{name}_", extension, count, current)
        return


def _count(settings: str, html: str) -> int:
    stated = _COUNT.findall(settings) or _SHOWN_COUNT.findall(html) or _TURN.findall(html)
    return max(map(int, stated), default=0)


def _ahead(pages: _Pages, url: Url, series: Series) -> Iterator[Clue]:
    """The first page has no number in its address, and the second may be _1 or _2."""
    name = re.escape(pages.head.rpartition("/")[2].rpartition("&")[2].rpartition("?")[2])
    found = re.search(rf"[/?&]{name}{_N}(?![^.&])", url.text)
    if pages.head.endswith("="):
        here, from_one = int(found[1]) if found else 1, True
    elif not found:
        from_one = pages.from_one if pages.current is None else pages.current > 0
        here = int(from_one)
    else:
        here = int(found[1])
        from_one = pages.from_one if series.from_one is None else series.from_one
        if pages.current == here + 1:  # the script counts from 1, and the files from 0
            from_one = False
    second, last = 1 + from_one, pages.total - 1 + from_one
    packed = Series(from_one=from_one).packed
    for number in range(max(second, here - 1), min(last, here + PAGES_AHEAD) + 1):
        if number != here:
            yield Clue(f"{pages.head}{number}{pages.tail}", "paging", series=packed)


def selected_pages(options: Sequence[Clue], selected: int | None, url: Url) -> Sequence[Clue]:
    """The few options after the current one, if the selector is one of pages; else all."""
    if not all(_PAGE_NUMBER.fullmatch(option.title.partition("/")[0]) for option in options):
        return options
    shown = (at for at, option in enumerate(options) if url.text.endswith(_ending(option.href)))
    here = next(shown, selected or 0)
    return [Clue(option.href, "paging") for option in options[here + 1 : here + 1 + PAGES_AHEAD]]


def _ending(href: str) -> str:
    return href if href.startswith("?") else "/" + href.lstrip("./")


def mark_paging(clues: list[Clue]) -> None:
    """Mark 下一页 and its like, and the page numbers beside them. A calendar's days are neither."""
    labels = [
        (at, clue) for at, clue in enumerate(clues) if 0 < len(clue.title) <= _MAX_LABEL_CHARS
    ]
    turning = {
        at
        for at, clue in labels
        if _TURNING_WORD.fullmatch(clue.title)
        and (clue.title[0] not in ">›»" or _NUMBERED_PAGE.search(clue.href))
    }
    forms = {_DIGITS.sub("0", clues[at].href) for at in turning}
    for at, clue in labels:
        if at in turning or (
            _PAGE_NUMBER.fullmatch(clue.title)
            and (_NUMBERED_PAGE.search(clue.href) or _DIGITS.sub("0", clue.href) in forms)
        ):
            clues[at] = clue._replace(way="paging")
