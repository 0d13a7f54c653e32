"""Crawl to searchable: `xunlu crawl` beside Scrapy, trafilatura, jieba, cpca and Whoosh.

Each side starts and crawls a small site before it is measured. That start-up is reported apart.

The saved pages link to real sites. Both sides keep to their seeds' hosts, and in case one does
not, its proxy for every other host is a local server that refuses: no name is even looked up.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import click
import psutil

from benchmarks.cluster.stack import XUNLU
from benchmarks.versus.meter import Cost, Meter, Row, cpu_seconds, family, stack
from xunlu.settings import Settings
from xunlu.stack import connected
from xunlu.v1.index_pb2 import GetIndexStatsRequest

PAGES = 1_000
PEER = "Scrapy, trafilatura, jieba, cpca, Whoosh"


class Crawler(NamedTuple):
    name: str
    crawl: Callable[[list[str]], int]
    """Crawls from seeds, and says how many pages it made searchable."""
    processes: Callable[[], list[psutil.Process]]


class Outcome(NamedTuple):
    cost: Cost
    kept: int
    start_up: float
    """Seconds of CPU."""


class _Child(subprocess.Popen[str]):
    """A module that answers each line with a line of JSON."""

    def __init__(self, module: str, *arguments: object) -> None:
        command = [sys.executable, "-m", f"benchmarks.versus.{module}", *map(str, arguments)]
        super().__init__(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def hear(self) -> Any:
        assert self.stdout
        if not (line := self.stdout.readline()):
            raise click.ClickException(f"{self.args!r} failed.")
        return json.loads(line)

    def ask(self, words: list[str]) -> Any:
        print(*words, file=self.stdin, flush=True)
        return self.hear()


class Sites(_Child):
    def __init__(self, data: Path, pages: int) -> None:
        super().__init__("crawl_sites", data, pages)
        self.pages, self.served = pages, self.hear()

    def measure(self, started: Callable[[str], Any]) -> Outcome:
        """`started` gives a context in which a crawler runs on a directory."""
        proxies = dict.fromkeys(["http_proxy", "https_proxy", "all_proxy"], self.served["proxy"])
        with (
            patch.dict(os.environ, proxies, no_proxy="127.0.0.1"),
            tempfile.TemporaryDirectory() as directory,
            started(str(Path(directory).resolve())) as crawler,
        ):
            crawler.crawl(self.served["warm_up"])
            start_up, meter = (
                cpu_seconds(crawler.processes()),
                Meter(crawler.name, crawler.processes),
            )
            with meter.running():
                kept = crawler.crawl(self.served["seeds"])
        asked = self.ask([])
        if asked != {"fetched": self.pages, "strays": []}:
            raise click.ClickException(f"{crawler.name} did not crawl just the pages: {asked}.")
        return Outcome(meter.cost(self.pages), kept, start_up)


@contextmanager
def xunlu(directory: str, database_url: str = "") -> Iterator[Crawler]:
    settings = Settings(data_dir=directory, overpass_url="none", database_url=database_url)
    options = ["--depth", "1", "--max-pages", "1000000", "--delay", "0", "--allow-private"]
    commands: list[psutil.Process] = []

    def crawl(seeds: list[str]) -> int:
        before = client.index.GetIndexStats(GetIndexStatsRequest()).tetrads
        line = [XUNLU, "crawl", *seeds, *options]
        command = subprocess.Popen(line, env=settings.environment(), stdout=sys.stderr)
        commands.append(psutil.Process(reaping.enter_context(command).pid))
        if os.waitid(os.P_PID, command.pid, os.WEXITED | os.WNOWAIT).si_status:  # type: ignore[union-attr]
            raise click.ClickException("xunlu crawl failed.")
        return client.index.GetIndexStats(GetIndexStatsRequest()).tetrads - before

    # A command that has ended shows its CPU time until it is reaped.
    with connected(settings) as client, ExitStack() as reaping:
        yield Crawler("Xunlu", crawl, lambda: [*{*stack(directory), *commands}])


@contextmanager
def peer(directory: str, *options: str) -> Iterator[Crawler]:
    with _Child("crawl_peer", directory, *options) as child:
        yield Crawler(PEER, child.ask, lambda: family(child.pid))


def row(data: Path, pages: int = PAGES) -> Row:
    with Sites(data, pages) as sites:
        ours, theirs = sites.measure(xunlu), sites.measure(peer)
        sifting = sites.measure(lambda directory: peer(directory, "--sift")).cost
    whole = (theirs.cost.cpu + theirs.start_up) / (ours.cost.cpu + ours.start_up)
    notes = [
        f"Of {pages:,} pages, {sites.served['traffic']:,} carry a traffic article. "
        f"Xunlu kept {ours.kept:,} and the peer {theirs.kept:,}.",
        f"Starting and a first small crawl cost Xunlu {ours.start_up:.1f} s of CPU and the peer "
        f"{theirs.start_up:.1f} s. With them, the ratio is {whole:.1f}.",
        "The peer extracts each page's text and then judges it, as is usual. If it first drops "
        f"pages with too few traffic words in their markup, it takes {1000 * sifting.cpu_each:.0f} "
        f"ms a page, and the ratio is {sifting.cpu / ours.cost.cpu:.1f}.",
    ]
    return Row("Crawl to searchable", "page", ours.cost, theirs.cost, target=8, notes=notes)
