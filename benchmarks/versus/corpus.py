"""The documents that every side is given: a made-up year of the analysed news."""

import pickle
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TypeVar

import click

import xunlu
from benchmarks.cluster.stack import XUNLU
from benchmarks.made_up_year import made_up_year
from xunlu.v1.index_pb2 import Entry, ListChangesRequest, PutTetradsRequest

BATCH = 1_000
_REPORTS = 20

Kept = TypeVar("Kept")


@dataclass(frozen=True)
class Corpus:
    """Its folder holds the articles, and the indexes, queries and figures made from them."""

    folder: Path

    @property
    def articles(self) -> Path:
        """A serialised `PutTetradsRequest`. The year ends when this file was written."""
        return self.folder / "articles.binpb"

    @cached_property
    def _analysed(self) -> Sequence[Entry]:
        return PutTetradsRequest.FromString(self.articles.read_bytes()).entries

    def analyse(self, news: Path) -> None:
        request = ListChangesRequest(page_size=BATCH, with_terms=True)
        articles = PutTetradsRequest()
        with tempfile.TemporaryDirectory() as directory, xunlu.connect(directory) as client:
            command = [XUNLU, "--data-dir", directory, "import", str(news), "--keep-all"]
            subprocess.run(command, check=True, stdout=sys.stderr)
            while changes := client.index.ListChanges(request).changes:
                articles.entries.extend(change.entry for change in changes)
                request.after = changes[-1].sequence
        self.articles.write_bytes(articles.SerializeToString())

    def kept(self, name: str, make: Callable[[], Kept], *, afresh: bool = False) -> Kept:
        """What an earlier run has made under that name, or else what `make` gives now."""
        path = self.folder / f"{name}.pickle"
        if afresh or not path.exists():
            path.write_bytes(pickle.dumps(make()))
        made: Kept = pickle.loads(path.read_bytes())
        return made

    def entries(self, size: int, start: int = 0) -> Iterator[Entry]:
        """A smaller corpus is the beginning of a larger one."""
        year = made_up_year(self._analysed, int(self.articles.stat().st_mtime))
        return islice(year, start, size)

    def first_round(self) -> Iterator[Entry]:
        """One notice from each article."""
        return self.entries(len(self._analysed))

    def batches(self, size: int, start: int = 0) -> Iterator[list[Entry]]:
        entries = self.entries(size, start)
        return iter(lambda: list(islice(entries, BATCH)), [])

    def feed(self, side: str, size: int, start: int = 0) -> Iterator[list[Entry]]:
        """The batches, with a word now and then on how far a side has come."""
        started, step = time.monotonic(), max(size // BATCH // _REPORTS, 1)
        for number, batch in enumerate(self.batches(size, start), 1):
            yield batch
            if not number % step:
                done, seconds = min(start + number * BATCH, size), time.monotonic() - started
                click.echo(f"{side}: {done:,} of {size:,} documents in {seconds:.0f} s", err=True)
