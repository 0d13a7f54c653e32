"""What an installation is given, at each size: files to import and sites to crawl."""

import json
import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from html import escape
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

from benchmarks.data import Row, rows
from benchmarks.made_up_map import write_map
from benchmarks.portal.columns import headline, is_traffic
from benchmarks.versus.corpus import Corpus
from benchmarks.versus.crawl_pages import pages
from xunlu.v1.index_pb2 import Entry, PutTetradsRequest

CITY = "北京市"
PLACES_A_MAPPED_NOTICE = 100
PAGES_A_SOURCE = 2


class Size(NamedTuple):
    notices: int
    places: int
    articles: int
    """In a file to import."""
    pages: int
    """In a crawl."""
    sources: int
    routes: int
    batch: int
    """Items in a call that takes many."""

    def scaled(self, factor: float) -> "Size":
        return Size(*(max(round(count * factor), 1) for count in self))


USUAL = Size(10_000, 10_000, articles=100, pages=40, sources=30, routes=10, batch=100)
"""What a large city gathers in a year, and is given at one time."""


class Inputs:
    """Each file is written when it is first asked for."""

    def __init__(self, data: Path, folder: Path) -> None:
        self._data, self._folder = data, folder

    @cached_property
    def corpus(self) -> Corpus:
        """Of the articles in traffic wording alone, as an index holds no others."""
        corpus = Corpus(self._folder)
        if not corpus.articles.exists():
            corpus.analyse(_write_lines(self._folder / "traffic.jsonl", self.traffic))
        return corpus

    @cached_property
    def entries(self) -> Sequence[Entry]:
        return PutTetradsRequest.FromString(self.corpus.articles.read_bytes()).entries

    @cached_property
    def traffic(self) -> list[Row]:
        return [row for row in self._news if is_traffic(row["text"])]

    def articles(self, count: int) -> Path:
        return _write_lines(self._folder / f"articles-{count}.jsonl", self.traffic[:count])

    def examples(self, count: int) -> list[Path]:
        """Two folders, of articles on the topic and off it."""
        others = (row for row in self._news if not is_traffic(row["text"]))
        sides = {"on": self.traffic[:count], "off": list(islice(others, count))}
        return [
            _write_lines(self._folder / f"{side}-{count}" / "examples.jsonl", examples).parent
            for side, examples in sides.items()
        ]

    def map(self, places: int) -> Path:
        """It has the roads of some of the notices, those of `CITY` first."""
        tetrads = [entry.tetrad for entry in self.entries]
        tetrads.sort(key=lambda tetrad: tetrad.location.city != CITY)
        path = self._folder / f"map-{places}.geojson"
        if not path.exists():
            write_map(path, places, tetrads[: places // PLACES_A_MAPPED_NOTICE])
        return path

    @contextmanager
    def site(self, size: Size) -> Iterator[str]:
        """Saved pages under `pages/`, and a short column under each number from `0/`."""
        root = self._folder / f"site-{size.pages}"
        saved = pages(self._data, size.pages)
        _write_column(root / "pages", [(p.title, p.body.decode(p.charset)) for p in saved])
        texts = cycle(row["text"] for row in reversed(self.traffic))
        for number in range(size.sources):
            _write_column(root / str(number), list(map(_article, islice(texts, PAGES_A_SOURCE))))
        command = [sys.executable, "-um", "http.server", "0", "--bind", "127.0.0.1"]
        with subprocess.Popen(
            command, cwd=root, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        ) as server:
            try:
                assert server.stdout
                yield re.findall(r"http://\S+/", server.stdout.readline())[0]
            finally:
                server.terminate()

    @cached_property
    def _news(self) -> list[Row]:
        return rows(self._data / "text" / "news_2023.jsonl.gz")


def _write_lines(path: Path, lines: Sequence[Row]) -> Path:
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        path.write_text("\n".join(map(json.dumps, lines)))
    return path


def _article(text: str) -> tuple[str, str]:
    title = headline(text)
    return title, f"<title>{escape(title)}</title><p>{escape(text)}"


def _write_column(folder: Path, titled: Sequence[tuple[str, str]]) -> None:
    """Pages and their list. A byte order mark overrules the charset that a page declares."""
    folder.mkdir(parents=True, exist_ok=True)
    items = ""
    for number, (title, html) in enumerate(titled, 10_000):
        (folder / f"{number}.html").write_text(html, "utf-8-sig")
        items += f'<li><a href="{number}.html">{escape(title)}</a>'
    (folder / "index.html").write_text(f"<title>通告</title><ul>{items}</ul>", "utf-8-sig")
