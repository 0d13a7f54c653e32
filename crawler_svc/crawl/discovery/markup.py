"""The links of a page that nlp_svc does not report: all but those in the anchors on view."""

import re
from collections.abc import Iterator

from crawler_svc.crawl.discovery import hanweb, looks, paging
from crawler_svc.crawl.discovery.elements import CDATA
from crawler_svc.crawl.discovery.lead import Clue
from crawler_svc.crawl.discovery.scripts import handler_target, script_clues
from crawler_svc.crawl.discovery.tags import anchors, attributes, best_title, unquoted
from crawler_svc.urls import Url
from xunlu.markup import ATTRIBUTES, VALUE

_HOLDERS = "script|style|textarea|noscript|template|select"
_EMBEDDERS = "iframe|frame|embed|object|link"
_PART = re.compile(
    r"<(?=[!sStTnNiIfFeEoOlL])(?!li>|li |span|td|tr|img)(?:"
    r"!--(?P<comment>[^-]*+(?:-(?!->)[^-]*+)*+)"
    rf"|{CDATA[1:]}"
    rf"|(?P<holder>(?i:{_HOLDERS}))(?=[\s>])(?P<given>{ATTRIBUTES})>?"
    r"(?P<content>[^<]*+(?:<(?!/(?i:(?P=holder)))[^<]*+)*+)"
    rf"|(?P<embedder>(?i:{_EMBEDDERS}))\s(?P<written>{ATTRIBUTES}))"
)
_HOLDS_LINK = re.compile(r"<(?:[aA]\s|script)")
_AFTER_NAME = rf"\s*+=\s*+({VALUE})"
# Each begins with fixed letters, which are found ten times faster than alternatives.
_HANDLERS = [re.compile(name + _AFTER_NAME) for name in ("lick(?<=n[cC]lick)", "ONCLICK")]
_TARGETS = [re.compile(name + _AFTER_NAME) for name in ("data-(?:href|url|link)", "pdfsrc")]
_ELEMENT = re.compile(rf"<(\w++)({ATTRIBUTES})>((?:[^<]++|<(?!/\1>))*+)")
_MAX_ELEMENT_CHARS = 1_000
_OPTION = re.compile(rf"<(?i:option)({ATTRIBUTES})>?([^<]*+)")
_FEED_TYPES = ("application/rss+xml", "application/atom+xml")


class Markup:
    """One pass over a page, or over a fragment that a script would put into one."""

    def __init__(self, html: str, url: Url) -> None:
        self.clues: list[Clue] = []
        self.scripts: list[str] = []
        self.script_tags: list[str] = []
        """The attributes, as written, of the scripts that are kept in files."""
        self._url = url
        self._scan(html, in_comment=False)
        groups = list(hanweb.next_groups(html)) if "<nextgroup>" in html else []
        if not groups and any(".jpage(" in code for code in self.scripts):
            groups += hanweb.jpage_lists("\n".join(self.scripts))
        self.clues[:0] = groups

    def _scan(self, html: str, *, in_comment: bool) -> None:
        shown, at = [], 0
        for part in _PART.finditer(html):
            if part["embedder"]:
                self.clues += _embedded(part["embedder"].lower(), part["written"])
                continue
            shown.append(html[at : part.start()])
            at = part.end()
            if part["holder"]:
                self._read_holder(part["holder"].lower(), part["given"], part["content"])
            elif not in_comment and _HOLDS_LINK.search(hidden := part["comment"] or part[2] or ""):
                self._scan(hidden, in_comment=True)
        markup = "".join([*shown, html[at:]])
        if in_comment:
            self.clues += anchors(markup)
        self.clues += _clickable(markup)

    def _read_holder(self, tag: str, written: str, content: str) -> None:
        if tag == "select":
            self.scripts.append(written)
            self.clues += self._options(content)
        elif tag == "script":
            self._read_script(written, content)
        elif tag != "style":
            self.clues += anchors(content)

    def _read_script(self, written: str, code: str) -> None:
        if not code or code.isspace():
            self.script_tags.append(written)
            if "querydata" in written.lower():
                self.clues += hanweb.unit(attributes(written))
        elif "<record>" in code or (code.lstrip()[0] == "<" and "<!--" not in code[:50]):
            self.clues += anchors(code)
        else:
            self.scripts.append(code)
            self.clues += script_clues(code)

    def _options(self, content: str) -> list[Clue]:
        options: list[Clue] = []
        selected = None
        for written, label in _OPTION.findall(content):
            if "/" in written or "." in written or "?" in written:
                given = attributes(written)
                href = given.get("value", "")
                if looks.is_address(href):
                    selected = len(options) if "selected" in given else selected
                    options.append(Clue(href, "inline", looks.as_title(label)))
        return list(paging.selected_pages(options, selected, self._url))


def _embedded(tag: str, written: str) -> Iterator[Clue]:
    if tag == "link" and "xml" not in written:
        return
    given = attributes(written)
    href = given.get("src") or given.get("data") or given.get("href") or ""
    if not looks.is_whole(href):
        return
    if tag == "link":
        if given.get("type", "").lower() in _FEED_TYPES:
            yield Clue(href, "feed", looks.as_title(given.get("title", "")))
    elif tag.endswith("frame"):
        yield Clue(href, "frame")
    elif looks.FILE.search(href) or "pdf" in given.get("type", ""):
        yield Clue(href, "attachment")


def _clickable(markup: str) -> Iterator[Clue]:
    """Elements that a script makes into links."""
    for pattern in (*_HANDLERS, *_TARGETS):
        for found in pattern.finditer(markup):
            value = unquoted(found[1])
            href = handler_target(value) if pattern in _HANDLERS else value
            if href and looks.is_address(href):
                yield Clue(href, "inline", _label(markup, found.start()))


def _label(markup: str, at: int) -> str:
    start = markup.rfind("<", max(0, at - _MAX_ELEMENT_CHARS), at)
    element = start >= 0 and _ELEMENT.match(markup, start, at + _MAX_ELEMENT_CHARS)
    return best_title(element[3], attributes(element[2])) if element else ""
