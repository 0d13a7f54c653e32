"""What both crawlers are given: real saved pages, half with a traffic article put in.

A page keeps its markup, scripts, links and charset.
"""

import re
from collections.abc import Iterator
from html import escape
from itertools import cycle
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks.data import rows
from benchmarks.portal.columns import headline, is_traffic

MIN_PROSE_CHARS = 100
MAX_GAP_CHARS = 1_500
"""Of markup between two paragraphs of one article."""

_TEXT = re.compile(
    r"<!--.*?-->|<(a|script|style|textarea|title)\b.*?</\1|>(?P<text>[^<>]+)(?=<)",
    re.DOTALL | re.IGNORECASE,
)
_PROSE = re.compile(r"[一-鿿]{2}[，。]")
_SENTENCE = re.compile(r"[^。]+。?")
_TITLE = re.compile(r"<title[^>]*>([^<]*)", re.IGNORECASE)
_TITLE_BREAK = re.compile(r"[-_|—]")

_Span = tuple[int, int]


class Page(NamedTuple):
    title: str
    body: bytes
    charset: str
    is_traffic: bool = False


class _Layout(NamedTuple):
    html: str
    charset: str
    title: str
    paragraphs: list[_Span]
    """Those of its article; none on a list page."""

    @classmethod
    def of(cls, body: bytes, charset: str) -> "_Layout":
        html = body.decode(charset, "replace")
        titles = _TITLE_BREAK.split(found[1] if (found := _TITLE.search(html)) else "")
        return cls(html, charset, max(titles, key=len).strip(), _paragraphs(html))

    def page(self, number: int, article: str) -> Page:
        html, title = self.html, self.title
        if article:
            html, title = _refilled(html, self.paragraphs, escape(article)), headline(article)
            html = html.replace(self.title, escape(title)) if self.title else html
        body = f"{html}<!-- {number} -->".encode(self.charset, "xmlcharrefreplace")
        return Page(title or f"第{number}页", body, self.charset, bool(article))


def pages(data: Path, count: int) -> list[Page]:
    """The saved pages in turn, again and again. No two are the same."""
    chance, folder = Random(0), data / "pages"
    layouts = [
        _Layout.of((folder / row["file"]).read_bytes(), row["encoding"])
        for row in rows(folder / "index.jsonl")
    ]
    chance.shuffle(layouts)
    chosen = [layouts[number % len(layouts)] for number in range(count)]
    roomy = [number for number, layout in enumerate(chosen) if layout.paragraphs]
    texts = (row["text"] for row in rows(data / "text" / "news_2023.jsonl.gz"))
    traffic = (text for text in texts if is_traffic(text, different=2))  # not a quarrel on a bus
    articles = dict(zip(chance.sample(roomy, count // 2), cycle(traffic)))
    return [layout.page(number, articles.get(number, "")) for number, layout in enumerate(chosen)]


def _paragraphs(html: str) -> list[_Span]:
    """The longest run of prose. Neither side's extractor has a say in where an article goes."""
    runs: list[list[_Span]] = []
    for found in _TEXT.finditer(html):
        if _PROSE.search(found["text"] or ""):
            if not runs or found.start() - runs[-1][-1][1] > MAX_GAP_CHARS:
                runs.append([])
            runs[-1].append(found.span("text"))
    longest = max(runs, key=_length, default=[])
    return longest if _length(longest) >= MIN_PROSE_CHARS else []


def _length(spans: list[_Span]) -> int:
    return sum(end - start for start, end in spans)


def _refilled(html: str, paragraphs: list[_Span], article: str) -> str:
    pieces, at = list[str](), 0
    for (start, end), text in zip(paragraphs, _shares(article, len(paragraphs)), strict=True):
        pieces += html[at:start], text
        at = end
    return "".join(pieces) + html[at:]


def _shares(article: str, count: int) -> Iterator[str]:
    """Whole sentences, spread evenly. If they are few, the last shares are empty."""
    sentences = _SENTENCE.findall(article)
    size = -(-len(sentences) // count)
    return ("".join(sentences[at * size : (at + 1) * size]) for at in range(count))
