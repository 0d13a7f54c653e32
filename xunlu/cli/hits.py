"""Hits and place cards as lines of text."""

from collections.abc import Iterable, Iterator, Sequence

import click

from xunlu.phrases import Phrases
from xunlu.plain import plain
from xunlu.states import OVER
from xunlu.times import CHINA
from xunlu.v1 import tetrad_pb2 as pb
from xunlu.v1.index_pb2 import Explanation, Fragment, Hit, NoticeLink, PlaceCard, Repost

_SHOWN_IMPACTS = 3
_SHOWN_REPOSTS = 5
_READ_ORIGINAL = "Only the title could be read: read the original (请查看原文)."
_ENGLISH = Phrases("en")


def card_lines(card: PlaceCard) -> list[str]:
    place = card.place
    facts = [
        _ENGLISH.say(pb.Grade.Name(place.grade) if place.grade else pb.Kind.Name(place.kind)),
        " ".join(division.name for division in place.divisions),
        place.postcode and _ENGLISH.say("postcode", postcode=place.postcode),
    ]
    also = f" ({'、'.join(place.other_names)})" if place.other_names else ""
    more = card.total - len(card.notices)
    return [
        f"  ◆ {click.style(plain(place.name), bold=True)}{plain(also)}",
        click.style(plain(_ENGLISH.listed(facts, "dot")), fg="cyan"),
        plain(f"Meets {'、'.join(card.crossings)}") if card.crossings else "",
        *map(_notice_line, card.notices),
        plain(f"and {more:,} more, which --road {place.name} lists") if more > 0 else "",
        ""
        if card.total
        else click.style(
            "No notice is known for it, which does not mean that it is clear.", dim=True
        ),
    ]


def hit_lines(rank: int, hit: Hit) -> list[str]:
    tetrad = hit.tetrad
    title = _marked(hit.title, bold=True) or click.style(plain(_ENGLISH.heading(tetrad)), bold=True)
    facts = [
        f"{hit.score:.3f}" if hit.score else "",
        _ENGLISH.category(tetrad),
        _ENGLISH.whereabouts(tetrad),
        _ENGLISH.published(tetrad),
    ]
    return [
        f"{rank:>2}. {_badge(_ENGLISH.state(tetrad, hit.state), hit.state)}{title}",
        *_impacts(tetrad),
        _marked(hit.snippet),
        click.style(plain(_ENGLISH.listed(facts, "dot")), fg="cyan"),
        click.style(plain(tetrad.topic.url or tetrad.id), dim=True),
        click.style(_READ_ORIGINAL, fg="yellow") if tetrad.topic.read_original else "",
        *(click.style(plain(line), dim=True) for line in _sources(hit.reposts)),
        *(_score_table(hit.explanation) if hit.explanation.terms else []),
    ]


def _notice_line(notice: NoticeLink) -> str:
    badge = _badge(_ENGLISH.say(pb.State.Name(notice.state)), notice.state)
    words = _ENGLISH.listed([_ENGLISH.effect(notice.effect), notice.title or notice.id], "dot")
    return f"- {badge}{plain(words)}"


def _badge(words: str, state: pb.State.ValueType) -> str:
    return words and click.style(f"[{words}] ", fg=None if state in OVER else "yellow")


def _impacts(tetrad: pb.Tetrad) -> Iterator[str]:
    lines = _ENGLISH.impacts(tetrad)
    yield from (f"- {plain(line)}" for line in lines[:_SHOWN_IMPACTS])
    if len(lines) > _SHOWN_IMPACTS:
        yield f"- and {len(lines) - _SHOWN_IMPACTS} more, which --json lists"


def _sources(reposts: Sequence[Repost]) -> Iterator[str]:
    for repost in reposts[:_SHOWN_REPOSTS]:
        dated = repost.HasField("published")
        day = f" ({repost.published.ToDatetime(CHINA):%Y-%m-%d})" if dated else ""
        yield f"also at {repost.url or repost.id}{day}"
    if len(reposts) > _SHOWN_REPOSTS:
        yield f"and {len(reposts) - _SHOWN_REPOSTS} more, which --json lists"


def _marked(fragments: Iterable[Fragment], bold: bool = False) -> str:
    return "".join(
        click.style(plain(fragment.text), fg="red" if fragment.highlighted else None, bold=bold)
        for fragment in fragments
    )


def _score_table(explanation: Explanation) -> list[str]:
    return [
        f"coord {explanation.coord:.3f}, queryNorm {explanation.query_norm:.4f}",
        f"{'tf':>7}{'idf':>8}{'boost':>7}{'lengthNorm':>12}{'score':>8}  field  term",
        *(
            f"{row.tf:7.3f}{row.idf:8.3f}{row.boost:7.1f}{row.length_norm:12.4f}{row.score:8.4f}"
            f"  {row.field:<7}{plain(row.term)}"
            for row in explanation.terms
        ),
    ]
