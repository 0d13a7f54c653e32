"""Putting queries to a side, one at a time, and comparing two sides' answers."""

import statistics
from collections.abc import Callable, Iterable
from functools import reduce
from itertools import groupby
from operator import add
from typing import NamedTuple, Protocol

import psutil

from benchmarks.versus.meter import Cost, Meter, Row, settle
from benchmarks.versus.queries import Queries, Query

Group = tuple[str, str]
"""A kind of query, and whether it has a filter."""


class Answer(NamedTuple):
    total: int
    snippets: int
    """How many hits came with a marked passage."""
    keys: int
    """How many keys its facets have."""


class Searcher(Protocol):
    name: str

    def processes(self) -> Iterable[psutil.Process]: ...

    def prepare(self, query: Query) -> Callable[[], Answer]:
        """Make the request. The call that is returned sends it and decodes the whole reply."""


class Run(NamedTuple):
    costs: dict[Group, Cost]
    answers: list[Answer]

    def cost(self, label: str = "") -> Cost:
        """Of the queries of one kind, or with or without a filter. By default, of them all."""
        return reduce(add, (each for group, each in self.costs.items() if label in ("", *group)))


def run(side: Searcher, queries: Queries) -> Run:
    processes = list(side.processes())
    for query in queries.warming:
        side.prepare(query)()
    settle(processes)
    costs, answers = {}, []
    for group, members in groupby(sorted(queries.measured, key=_group), _group):
        calls, meter = list(map(side.prepare, members)), Meter(side.name, lambda: processes)
        with meter.running():
            for call in calls:
                with meter.call():
                    answers.append(call())
        costs[group] = meter.cost(len(calls))
    return Run(costs, answers)


def _group(query: Query) -> Group:
    return query.kind, "no filter" if query.filter == "none" else "box, day or both"


def row(size: int, ours: Run, peer: Run, target: float) -> Row:
    mine, theirs = ours.cost(), peer.cost()
    notes = [_matches(ours), _matches(peer), _agreement(ours, peer), _tail_and_memory(mine, theirs)]
    kinds, limits = zip(*ours.costs, strict=True)
    labels = dict.fromkeys([*limits, *kinds])
    parts = [Row(label, "query", ours.cost(label), peer.cost(label)) for label in labels]
    return Row(f"Search, {size:,} documents", "query", mine, theirs, target, notes, parts)


def _matches(side: Run) -> str:
    totals, snippets, keys = zip(*side.answers, strict=True)
    cuts = statistics.quantiles(totals, n=20, method="inclusive")
    spread = " / ".join(f"{each:,.0f}" for each in (cuts[0], cuts[9], cuts[18], max(totals)))
    return (
        f"{side.cost().side} matches {spread} documents (p5 / p50 / p95 / most), and returns "
        f"{statistics.mean(snippets):.1f} marked snippets and {statistics.mean(keys):.0f} facet "
        "keys on average."
    )


def _agreement(ours: Run, peer: Run) -> str:
    pairs = [(a.total, b.total) for a, b in zip(ours.answers, peer.answers, strict=True)]
    close = sum(max(pair) <= 2 * min(pair) for pair in pairs) / len(pairs)
    fewer = sum(2 * mine < theirs for mine, theirs in pairs) / len(pairs)
    return (
        f"The totals are within a factor of two for {close:.0%} of the {len(pairs):,} queries; "
        f"Xunlu finds under half as many for {fewer:.0%}."
    )


def _tail_and_memory(ours: Cost, peer: Cost) -> str:
    return (
        f"Xunlu's p95 is {ours.percentile(95) / peer.percentile(95):.2f} times {peer.side}'s, "
        f"and its memory {ours.resident / peer.resident:.2f} times, or "
        f"{ours.anonymous / peer.anonymous:.2f} times without mapped files."
    )
