"""One soak: strike with each fault once all have recovered from the last, and then audit."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import click

from benchmarks.cluster.stack import Stack
from benchmarks.soak.faults import Fault
from benchmarks.soak.journal import Episode, Journal, StuckError
from benchmarks.soak.promises import check_calls, check_processes, check_stores
from benchmarks.soak.table import outcomes
from benchmarks.soak.traffic import NOTICES_A_LIST, running_traffic
from xunlu.errors import XunluError


class Result(NamedTuple):
    episodes: list[Episode]
    notices: dict[str, int]
    """How many were promised, by how they came."""
    broken: list[str]


def soak(stack: Stack, faults: Sequence[Fault], seed: int) -> Result:
    journal, chance, broken = Journal(), random.Random(seed), list[str]()
    with running_traffic(stack, journal, seed) as traffic:
        try:
            journal.episodes[0].await_recovery()
            for number, fault in enumerate(faults, 1):
                traffic.await_push(chance.random())  # a write under way has the most to lose
                episode = journal.begin(fault.name, may_stop_searches=fault.may_stop_searches)
                fault.strike(episode)
                episode.await_recovery()
                searches = outcomes(episode.of("search"))
                click.echo(f"{number}/{len(faults)} {fault.name}. Searches: {searches}", err=True)
                broken += check_processes(stack)
            journal.begin("None", may_stop_searches=False)
            traffic.finish()
            archived = len(traffic.promised) - traffic.loaded + traffic.lists
            broken += check_stores(stack, traffic.promised, archived)
        except (StuckError, XunluError) as error:
            broken += [f"{journal.episodes[-1].fault}: {error}.", *check_processes(stack)]
    broken += (sentence for episode in journal.episodes for sentence in check_calls(episode))
    notices = {"crawled": traffic.lists * NOTICES_A_LIST, "loaded": traffic.loaded}
    notices["pushed"] = len(traffic.promised) - sum(notices.values())
    return Result(journal.episodes, notices, [*dict.fromkeys(broken)])
