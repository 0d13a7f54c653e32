"""Pages that stand in for another: a redirect, a challenge, "not found" or "out of order".

A false sign could take a notice out of search. So a page is taken at its word only if it is short,
says so in a clause of its own, and says nothing else that reads like a notice.
"""

import re
import tomllib
from html import unescape
from pathlib import Path
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

from crawler_svc.crawl.redirects import written_redirect
from xunlu.markup import ATTRIBUTES
from xunlu.text import fold

MAX_TAGS = 5_000
MAX_CHARACTERS = 800
"""Of text outside links. A page with more is a page in its own right."""
MAX_BARE_CHARACTERS = 120
MAX_BARE_LINKS = 4
MIN_LIST_HEADLINES = 5

MESSAGES = {
    "blocked": "It refuses crawlers, or sets a challenge or captcha, which Xunlu never works "
    "around. Ask the site's owner to allow Xunlu, or import its notices from files.",
    "missing": "The site says that there is no such page.",
    "http_error": "The site shows an error or maintenance page. Try again later.",
}

_WORDS = tomllib.loads((Path(__file__).parent.parent / "data" / "signs.toml").read_text("utf-8"))
_BREAK = r"[,.!?:;。、~…|_—–-]"
_OPENING = rf"\W*+(?:(?:{'|'.join(_WORDS['openers'])})\W*+){{0,4}}"


def _first_clause(choices: list[str]) -> re.Pattern[str]:
    return re.compile(rf"{_OPENING}(?:{'|'.join(choices)})(?:{_BREAK}|\(|$)")


# 很抱歉,您访问的页面不存在!
_CLAUSES = {reason: _first_clause(_WORDS[reason]["clauses"]) for reason in MESSAGES}
_HINTS = {reason: _first_clause(_WORDS[reason]["hints"]) for reason in MESSAGES}
_ABOUT_THE_SITE = re.compile("|".join(_WORDS["about_the_site"]))
# 解放东路封闭。 or a headline's worth of characters
_PROSE = re.compile(r"[一-鿿]{4}[,。;]|[一-鿿]{16}")
_TITLE_BREAK = re.compile(r"[|_—–-]+")
_ALERT = re.compile(r"""\s*alert\(\s*["']([^"']{1,80})["']""")
_SETS_COOKIE = re.compile(r"document\.cookie\s*=[^=]")
_RELOADS = re.compile(r"location\.reload\(|location(?:\.href)?\s*=\s*(?:\w+\.)?location\b")

_UNSEEN = ["script", "style", "noscript", "template", "textarea", "select", "svg", "title"]
_NOT_TEXT = "|".join(
    [
        r"!--[^-]*+(?:-(?!->)[^-]*+)*+(?:-->)?",
        r"[aA](?=[\s>])[^<]*+(?:<(?!/?[aA][\s>])[^<]*+)*+",
        *(rf"(?i:{tag})(?=[\s>])[^<]*+(?:<(?!/(?i:{tag}))[^<]*+)*+" for tag in _UNSEEN),
        rf"[a-zA-Z/!?]{ATTRIBUTES}>?",
    ]
)
_NEXT_TEXT = re.compile(rf"(?:\s*+<(?:{_NOT_TEXT}))*+(?P<text><?[^<]{{,2000}}+)", re.ASCII)
_HIDDEN = (
    '[hidden], [style*="display:none" i], [style*="display: none" i], .hide, .hidden, '
    "[v-if], [v-else], [v-show], [ng-if], [ng-show]"
)
_INLINE = ["b", "strong", "em", "i", "u", "font", "span"]


class Sign(NamedTuple):
    """Both are empty for an ordinary page."""

    reason: str = ""
    redirect: str = ""
    """As written."""


class _Face(NamedTuple):
    """What a short page shows."""

    title: list[str]
    lines: list[str]
    """Folded, and without the text of links."""
    has_prose: bool
    is_bare: bool


def read(html: str) -> Sign:
    if not _is_short(html) or html.count("<") > MAX_TAGS:
        return Sign()
    tree = LexborHTMLParser(html)
    scripts = [script.text() for script in tree.css("script")]
    face = _face(tree, scripts)
    for reason, clause in _CLAUSES.items():
        in_title = any(map(clause.fullmatch, face.title))
        if in_title or (not face.has_prose and any(map(clause.match, face.title + face.lines))):
            return Sign(reason)
    if face.has_prose or not face.is_bare:
        return Sign()
    for reason, hint in _HINTS.items():
        # A number further down may be a count of readers.
        lines = face.lines[:1] + [line for line in face.lines if not line.isdigit()]
        if any(map(hint.fullmatch, face.title)) or any(map(hint.match, lines)):
            return Sign(reason)
    if _is_challenge(html, scripts):
        return Sign("blocked")
    return Sign(redirect=written_redirect(LexborHTMLParser(html)))


def _is_short(html: str) -> bool:
    """Most pages are not, and show it early, so they are spared a parse."""
    characters = 0
    for run in _NEXT_TEXT.finditer(html):
        characters += len("".join(unescape(run["text"]).split()))
        if characters > MAX_CHARACTERS:
            return False
    return True


def _face(tree: LexborHTMLParser, scripts: list[str]) -> _Face:
    title = _plain(node.text()[:200]) if (node := tree.css_first("title")) else ""
    links = [link.text() for link in tree.css("a[href]")]
    tree.strip_tags([*_UNSEEN, "a"], recursive=True)
    all_lines = _lines(tree.clone())
    # Hidden text is no sign, but it may be a notice that a script reveals.
    has_prose = any(_PROSE.search(line) and not _is_about_the_site(line) for line in all_lines)
    has_prose |= sum(bool(_PROSE.search(link)) for link in links) >= MIN_LIST_HEADLINES
    parts = [part.rstrip("!.。") for part in _TITLE_BREAK.split(title) if part]
    if has_prose:  # only its title can then be a sign
        return _Face(parts, [], has_prose, is_bare=False)
    for hidden in reversed(tree.css(_HIDDEN)):
        hidden.decompose()
    alerts = [_plain(found[1]) for script in scripts if (found := _ALERT.match(script))]
    is_bare = len(links) <= MAX_BARE_LINKS and sum(map(len, all_lines)) <= MAX_BARE_CHARACTERS
    return _Face(parts, _lines(tree) + alerts, has_prose, is_bare)


def _lines(tree: LexborHTMLParser) -> list[str]:
    tree.unwrap_tags(_INLINE)
    tree.merge_text_nodes()
    return list(filter(None, _plain(tree.text(separator="\0")).split("\0")))


def _plain(text: str) -> str:
    return "".join(fold("".join(text.split())).lower().split())


def _is_about_the_site(line: str) -> bool:
    return bool(_ABOUT_THE_SITE.search(line)) or any(
        clause.match(line) for clause in _CLAUSES.values()
    )


def _is_challenge(html: str, scripts: list[str]) -> bool:
    lowered = html.lower()
    return any(name in lowered for name in _WORDS["challenge_scripts"]) or any(
        _SETS_COOKIE.search(script) and _RELOADS.search(script) for script in scripts
    )
