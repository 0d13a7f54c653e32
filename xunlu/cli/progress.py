"""Following a job: a bar on a terminal, a line now and then in a log, and a closing summary."""

import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Protocol, TypeVar

from rich.console import Console
from rich.progress import BarColumn, TaskProgressColumn, TextColumn, TimeElapsedColumn
from rich.progress import Progress as Bar

from xunlu.cli.output import tell
from xunlu.errors import UnavailableError
from xunlu.plain import plain
from xunlu.v1.crawler_pb2 import Progress

ROWS_SHOWN = 20
"""Bad rows or files of one reason. Each is the user's to mend."""
PAGES_SHOWN = 3
"""Failed pages of one reason. They are only examples."""
LOG_SECONDS = 10
RESUME_ATTEMPTS = 8
"""In a row that get no further, so a page that brings crawlers down cannot hold a command."""


class Update(Protocol):
    @property
    def progress(self) -> Progress: ...


_Update = TypeVar("_Update", bound=Update)


class Failures:
    """Prints the first failures of each reason, and counts the rest."""

    def __init__(self, shown: int = ROWS_SHOWN) -> None:
        self._shown = shown
        self._counts: Counter[str] = Counter()

    def __len__(self) -> int:
        return self._counts.total()

    def add(self, origin: str, reason: str, message: str) -> None:
        self._counts[reason] += 1
        if self._counts[reason] <= self._shown:
            print(plain(f"{origin}: {message}"), file=sys.stderr)  # which a live bar stays below

    def finish(self) -> None:
        if more := self._counts - Counter(dict.fromkeys(self._counts, self._shown)):
            tell(f"… and {more.total():,} more like these: {by_reason(more)}.")


def follow(
    verb: str, updates: Iterable[Update], total: int = 0, shown: int = ROWS_SHOWN
) -> tuple[Progress, int]:
    """Show a job until it ends. Return its last progress and how many of its items failed."""
    console = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)
    progress, failures, logged, waited = Progress(), Failures(shown), time.monotonic(), False
    with Bar(
        verb,
        BarColumn(),
        TaskProgressColumn(),
        TextColumn("{task.description}", markup=False),
        TimeElapsedColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    ) as bar:
        task = bar.add_task("", total=total or None)
        for update in updates:
            progress = update.progress
            for failure in progress.failures:
                failures.add(failure.origin, failure.refusal.reason, failure.refusal.message)
            bar.update(
                task,
                completed=progress.done,
                total=total or progress.total or None,
                description=state(progress),
            )
            first_wait = bool(progress.waiting) and not waited  # no other message may follow it
            if not console.is_terminal and (first_wait or time.monotonic() - logged > LOG_SECONDS):
                console.print(f"{verb}: {state(progress)}")
                logged, waited = time.monotonic(), bool(progress.waiting)
    failures.finish()
    return progress, len(failures)


def resuming(start: Callable[[], Iterable[_Update]], *, repeats: bool = False) -> Iterator[_Update]:
    """The updates of a job, which is asked for again if its crawler goes away.

    A job that `repeats` starts from its beginning, so the failures that it has told are dropped.
    """
    attempts, furthest, told = RESUME_ATTEMPTS, -1, 0
    while True:
        known = told if repeats else 0
        try:
            for update in start():
                failures = update.progress.failures
                repeated = min(known, len(failures))
                del failures[:repeated]
                known, told = known - repeated, told + len(failures)
                if update.progress.done > furthest:
                    attempts, furthest = RESUME_ATTEMPTS, update.progress.done
                yield update
            return
        except UnavailableError as error:
            if furthest < 0:
                raise
            if not attempts:
                raise UnavailableError(
                    f"{error}\nNothing is lost: the same command finishes the work."
                ) from error
            if attempts == RESUME_ATTEMPTS:
                print(plain(str(error)), "Trying again.", sep="\n", file=sys.stderr)
            attempts -= 1
            time.sleep(1)


def summary(progress: Progress) -> str:
    """
    >>> summary(Progress(documents=1200, indexed=3, skipped={"robots": 1, "off_topic": 1197}))
    '1,200 read, 3 indexed. Left out: off_topic 1,197, robots 1.'
    """
    return f"{_counts(progress)}.{left_out(progress.skipped)}"


def state(progress: Progress) -> str:
    """
    >>> state(Progress(documents=9, indexed=1, unchanged=7, withdrawn=1, waiting="index"))
    '9 read, 1 indexed, 7 unchanged, 1 withdrawn (waiting: index)'
    """
    waiting = f" (waiting: {plain(progress.waiting)})" if progress.waiting else ""
    return _counts(progress) + waiting


def left_out(skipped: Mapping[str, int]) -> str:
    return f" Left out: {by_reason(skipped)}." if skipped else ""


def by_reason(counts: Mapping[str, int]) -> str:
    reasons = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    return ", ".join(f"{reason} {count:,}" for reason, count in reasons)


def _counts(progress: Progress) -> str:
    others = {"unchanged": progress.unchanged, "withdrawn": progress.withdrawn}
    rest = "".join(f", {count:,} {word}" for word, count in others.items() if count)
    return f"{progress.documents:,} read, {progress.indexed:,} indexed{rest}"
