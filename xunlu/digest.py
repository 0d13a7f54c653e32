"""A digest as plain text for WeChat, which shows no markup and links any address on its own."""

import re
from collections.abc import Iterator
from importlib.resources import files
from itertools import groupby

from xunlu.phrases import Phrases
from xunlu.plain import plain
from xunlu.sources import Coverage, troubled
from xunlu.times import CHINA
from xunlu.v1 import route_pb2 as route
from xunlu.v1.crawler_pb2 import Condition
from xunlu.v1.index_pb2 import Finding, GetDigestResponse, Group
from xunlu.v1.tetrad_pb2 import Impact, Tetrad

MOST_NOTICES = 15
"""In each group, so that a digest stays about the size of one message."""
SAID_BY_IMPACTS = (route.GROUND_EXTENDED, route.GROUND_LIFTED)
"""These may hold for only a part of a notice, or not yet, so each impact's line says them."""

_WORDS = files("xunlu") / "digest.toml"
_GROUPS = ("added", "changed", "starting", "ending")
_MOST_IMPACTS = 3
_MOST_CHANGES = 3
_MOST_SOURCES = 10
_LONGEST_LINE = 120
_LINK = re.compile(r"https?://\S+", re.IGNORECASE)


def digest_text(
    response: GetDigestResponse, scope: str, covered: Coverage | None, language: str = "zh"
) -> str:
    """`scope` names the city or the route, and `covered` is None if its sources are unknown."""
    words = Phrases(language, _WORDS)
    since, start, end = (
        words.moment(moment.ToDatetime(CHINA))
        for moment in (response.since, response.ahead.start, response.ahead.end)
    )
    head = [
        words.say("digest_title", scope=scope or words.say("digest_everywhere")),
        words.say("digest_since", since=since),
        words.say("digest_ahead", start=start, end=end if ":" in end else f"{end} 00:00"),
        words.say("digest_in_force", count=response.in_force),
    ]
    groups = [[*_group(words, name, getattr(response, name))] for name in _GROUPS]
    foot = [words.say("digest_caveat"), words.say("china_time")]
    parts = [head, [*_sources(words, covered)], *groups, foot]
    return "\n\n".join("\n".join(map(_line, filter(None, part))) for part in parts if part)


def _sources(words: Phrases, covered: Coverage | None) -> Iterator[str]:
    if covered is None:
        yield words.say("digest_sources_unknown")
        return
    sources, uncovered = covered
    if not sources:
        yield words.say("digest_no_sources")
    elif uncovered:
        yield words.say("digest_uncovered", cities=words.listed(uncovered))
    if unwell := troubled(sources):
        yield words.say("digest_unwell", count=len(unwell), total=len(sources))
    for source in unwell[:_MOST_SOURCES]:
        health = source.health
        read = words.date(health.last_success) if health.HasField("last_success") else ""
        yield words.say(
            "digest_source" if read else "digest_source_unread",
            name=source.name or next(iter(source.crawl.seeds), source.id),
            condition=words.say(f"digest_{Condition.Name(health.condition)}"),
            date=read,
        )
    if len(unwell) > _MOST_SOURCES:
        yield words.say("digest_more_sources", count=len(unwell) - _MOST_SOURCES)


def _group(words: Phrases, name: str, group: Group) -> Iterator[str]:
    key = "digest_group" if group.total else "digest_empty_group"
    yield words.say(key, name=words.say(f"digest_{name}"), count=group.total)
    shown = group.findings[:MOST_NOTICES]
    for rank, finding in enumerate(shown, 1):
        yield words.say("digest_notice", rank=rank, heading=words.heading(finding.tetrad))
        yield from _finding(words, finding)
    if group.total > len(shown):
        yield words.say("digest_more", count=group.total - len(shown))


def _finding(words: Phrases, finding: Finding) -> Iterator[str]:
    tetrad = finding.tetrad
    impacts = [tetrad.context.impacts[each] for each in finding.impacts]
    grounds = [words.ground(each) for each in finding.grounds if each not in SAID_BY_IMPACTS]
    if route.GROUND_WITHDRAWN in finding.grounds:
        yield words.say("digest_withdrawn")
    else:
        state = words.state(tetrad, finding.state, impacts)
        yield words.listed([*grounds, state, words.district(tetrad)], "dot")
    # What changed must not be what is left out.
    impacts.sort(key=lambda impact: not impact.amendments)
    for when, alike in groupby(impacts[:_MOST_IMPACTS], lambda each: _when(words, tetrad, each)):
        yield from dict.fromkeys(_what(words, tetrad, impact) for impact in alike)
        yield from when
    if len(impacts) > _MOST_IMPACTS:
        yield words.say("digest_more_impacts", count=len(impacts) - _MOST_IMPACTS)
    if tetrad.topic.read_original:
        yield words.say("read_original")
    if _LINK.fullmatch(tetrad.topic.url) and route.GROUND_WITHDRAWN not in finding.grounds:
        yield tetrad.topic.url


def _what(words: Phrases, tetrad: Tetrad, impact: Impact) -> str:
    roads = words.few(words.stretches(tetrad, impact.mentions))
    limits = [impact.direction, words.parts(impact), words.vehicles(impact.vehicles)]
    return words.listed([words.effect(impact.effect), roads, *limits], "dot")


def _when(words: Phrases, tetrad: Tetrad, impact: Impact) -> list[str]:
    """The times as first stated, then a line for each of the latest changes."""
    stated = words.listed(map(words.period, impact.periods), "semicolon")
    changes = (words.change(tetrad, impact, each) for each in impact.amendments[-_MOST_CHANGES:])
    return [stated or words.say("no_period"), *(f"→ {change}" for change in changes)]


def _line(text: str) -> str:
    line = " ".join(plain(text).split())
    short = len(line) <= _LONGEST_LINE or _LINK.fullmatch(line)
    return line if short else f"{line[: _LONGEST_LINE - 1]}…"
