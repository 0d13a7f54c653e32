"""Showing how the sources are doing."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

import click
from google.protobuf.timestamp_pb2 import Timestamp

from xunlu.cli.output import print_table
from xunlu.enums import enum_word
from xunlu.lengths import round_length
from xunlu.plain import plain
from xunlu.sources import troubled
from xunlu.times import CHINA
from xunlu.v1.crawler_pb2 import CONDITION_NEW, Condition, Source


def label(source: Source) -> str:
    return plain(f"{source.name or source.crawl.seeds[0]} ({source.id})")


def condition(source: Source) -> str:
    return enum_word(Condition, source.health.condition)


def problem(source: Source) -> str:
    return plain(f"{label(source)} is {condition(source)}. {source.health.problem.message}")


def census(sources: Iterable[Source]) -> str:
    """Such as `3 good, 1 blocked`."""
    counts = Counter(source.health.condition for source in sources)
    return ", ".join(f"{counts[each]:,} {enum_word(Condition, each)}" for each in sorted(counts))


def print_sources(sources: Sequence[Source]) -> None:
    print_table(
        ["ID", "CONDITION", "LAST SUCCESS", "PAGES", "INDEXED", "HARVEST", "CITY", "SOURCE"],
        [
            [
                source.id,
                condition(source) + (", visiting" if source.health.HasField("visiting") else ""),
                ago(source.health.last_success),
                f"{source.health.pages:,}",
                f"{source.health.indexed:,}",
                f"{source.health.harvest_rate:.0%}" if source.health.pages else "-",
                source.crawl.city or "-",
                f"{source.crawl.seeds[0]} {source.name}".strip(),
            ]
            for source in sources
        ],
    )
    for source in troubled(sources):
        if source.health.condition != CONDITION_NEW:
            click.echo(f"\n{problem(source)}")


def duration(seconds: float) -> str:
    """
    >>> [duration(seconds) for seconds in (45, 1800, 5400, 7300, 86_400)]
    ['45 s', '30 min', '90 min', '2 h', '1 d']
    """
    count, unit = round_length(seconds)
    return f"{count} {unit}"


def ago(moment: Timestamp) -> str:
    if not moment.seconds:
        return "never"
    passed = (datetime.now(UTC) - moment.ToDatetime(UTC)).total_seconds()
    return f"{duration(passed)} ago" if passed >= 0 else f"in {duration(-passed)}"


def when(moment: Timestamp) -> str:
    if not moment.seconds:
        return "never"
    return f"{moment.ToDatetime(CHINA):%Y-%m-%d %H:%M} ({ago(moment)})"
