"""The order of the work on an installation: fill it, start it, leave it idle, and use it."""

import re
import time
from collections.abc import Iterable

import click

import xunlu
from benchmarks.versus import meter
from benchmarks.wide import page
from benchmarks.wide.calls import CALLS
from benchmarks.wide.commands import COMMANDS, search
from benchmarks.wide.jobs import JOBS
from benchmarks.wide.operation import Operation, Subject
from benchmarks.wide.table import Table, duration

IDLE_SECONDS = 4.0
IDLE_MEGABYTES = 800


def _start(s: Subject) -> None:
    s.held.enter_context(s.installation.up())


_ALONE = Operation("`xunlu search`, with no stack", search, budget=2)
_UP = Operation("`xunlu up`, until ready", _start, rounds=0, budget=4)
_FIRST_LOAD = Operation("Page: first load", page.first_load, rounds=0)

OPERATIONS = [*JOBS, _ALONE, _UP, *COMMANDS, *CALLS, _FIRST_LOAD, *page.ACTIONS]


class Plan:
    def __init__(self, subject: Subject, table: Table, only: re.Pattern[str]) -> None:
        self._subject, self._table, self._only = subject, table, only
        self._installation = subject.installation

    def carry_out(self) -> None:
        subject = self._subject
        if not (filled := self._installation.directory / "filled").exists():
            with subject.held:
                _start(subject)
                self._connect()
                self._measure(JOBS)
            filled.touch()
        self._measure(self._chosen([_ALONE]))
        with subject.held:
            self._measure([_UP])
            self._connect()
            self._idle()
            self._measure(self._chosen([*COMMANDS, *CALLS]))
            if actions := self._chosen(page.ACTIONS):
                self._browse(actions)
            self._weigh("Memory, after all this")

    def _connect(self) -> None:
        subject = self._subject
        subject.client = subject.held.enter_context(xunlu.connect(self._installation.directory))
        meter.settle(self._installation.processes)

    def _idle(self) -> None:
        before = self._installation.cpu_seconds()
        time.sleep(IDLE_SECONDS)
        share = (self._installation.cpu_seconds() - before) / IDLE_SECONDS
        self._table.add_amount(self._subject.size, "CPU, idle", 100 * share, "% of a core")
        self._weigh("Memory, idle", IDLE_MEGABYTES)

    def _browse(self, actions: list[Operation]) -> None:
        with page.browser_page() as self._subject.page:
            self._measure([_FIRST_LOAD])
            sent = page.bytes_sent(self._subject.page) / 1e3
            self._table.add_amount(self._subject.size, "Page: first load, as sent", sent, "KB")
            self._measure(actions)

    def _weigh(self, title: str, budget: float | None = None) -> None:
        resident, _ = meter.memory(self._installation.processes)
        self._table.add_amount(self._subject.size, title, resident / 1e6, "MB", budget)

    def _chosen(self, operations: Iterable[Operation]) -> list[Operation]:
        return [each for each in operations if self._only.search(each.title)]

    def _measure(self, operations: Iterable[Operation]) -> None:
        size = self._subject.size
        for operation in operations:
            figure = operation.measure(self._subject)
            self._table.add_times(size, operation, figure)
            title = operation.title.format(**size._asdict())
            click.echo(f"{duration(figure.wall):>9}{duration(figure.cpu):>9}  {title}", err=True)
