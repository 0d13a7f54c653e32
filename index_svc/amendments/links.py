"""The links between notices and their amendments, kept in the same commit as the tetrads.

Each stored outline carries its links, so that reading needs no join. A write follows again the
history of those of its roads that any notice extends or lifts, which few are.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from itertools import chain
from operator import attrgetter
from typing import Any

import msgspec
import sqlalchemy as sa

from index_svc.amendments.history import follow
from index_svc.amendments.reports import Report, read_reports
from index_svc.amendments.stories import Copy
from index_svc.lookup import Lookup
from index_svc.source.tables import STRETCHES, TETRADS
from xunlu.v1.tetrad_pb2 import Amendment, Tetrad

MOST_PARTIAL = 10
"""The latest so many of the links that change nothing are kept, on each impact."""

_NUMBER, _ROAD = STRETCHES.c["number", "road"]
_STORED = Lookup(sa.select(_NUMBER, _ROAD, STRETCHES.c.links.is_not(None)), _NUMBER)
_DELETE = Lookup(STRETCHES.delete(), _NUMBER)
_INSERT = STRETCHES.insert()
_AMENDED = Lookup(sa.select(_ROAD).where(STRETCHES.c.amends).distinct(), _ROAD)
_HISTORIES = Lookup(
    sa.select(STRETCHES, TETRADS.c.id).join(TETRADS, TETRADS.c.number == _NUMBER), _ROAD
)
_LINKED = Lookup(
    sa.select(_NUMBER, STRETCHES.c.links).where(STRETCHES.c.links.is_not(None)).order_by(_ROAD),
    _NUMBER,
)
_OUTLINES = Lookup(sa.select(*TETRADS.c["number", "sequence", "outline"]), TETRADS.c.number)
_SET_LINKS = STRETCHES.update().filter_by(number=sa.bindparam("of"), road=sa.bindparam("on"))
_SET_OUTLINE = TETRADS.update().where(TETRADS.c.number == sa.bindparam("of"))


class _End(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """One tetrad's end of a link."""

    at: float
    is_later: bool
    impact: int
    mention: int | None
    other: int
    lifts: bool
    end: float
    partial: bool


_REPORTS = msgspec.msgpack.Decoder(list[Report])
_ENDS = msgspec.msgpack.Decoder(list[_End])


def unlink(tetrad: Tetrad) -> None:
    """Take off a tetrad's links, which only the index may make."""
    for impact in tetrad.context.impacts:
        impact.ClearField("amendments")
        impact.ClearField("amends")


def relink(connection: sa.Connection, changed: Mapping[int, Tetrad | None], sequence: int) -> None:
    """Follow a commit that ends at `sequence`. By number, None is a withdrawn tetrad.

    Any other tetrad whose links change gets a later sequence number.
    """
    stored = _STORED(connection, changed)
    roads = {road for _, road, had_links in stored if had_links}
    # One that had no links may still have kept a later notice from meaning another.
    touched = {row.road for row in stored}
    _DELETE(connection, {row.number for row in stored})
    if rows := [row for number, each in changed.items() if each for row in _rows(number, each)]:
        connection.execute(_INSERT, rows)
        touched |= {row["road"] for row in rows}
    roads |= {road for (road,) in _AMENDED(connection, touched)}

    histories = defaultdict(list)
    for row in _HISTORIES(connection, roads):
        histories[row.road].append(row)
    updates, stale = [], set()
    for road, history in histories.items():
        ends = _ends(history)
        for row in history:
            links = msgspec.msgpack.encode(ends[row.number]) if row.number in ends else None
            if links != row.links:
                updates.append({"of": row.number, "on": road, "links": links})
            if links != row.links or any(end.other in changed for end in ends.get(row.number, ())):
                stale.add(row.number)
    if updates:
        connection.execute(_SET_LINKS, updates)
    _write_outlines(connection, stale, changed, sequence)


def _rows(number: int, tetrad: Tetrad) -> Iterator[dict[str, Any]]:
    for road, reports in read_reports(tetrad).items():
        amends = any(report.amends for report in reports)
        encoded = msgspec.msgpack.encode(reports)
        yield {"number": number, "road": road, "amends": amends, "stretches": encoded}


def _ends(history: list[Any]) -> dict[int, list[_End]]:
    """Every copy of a notice is linked to the oldest copy of the other."""
    numbers = {row.id: row.number for row in history}
    copies = [Copy(row.id, report) for row in history for report in _REPORTS.decode(row.stretches)]
    ends = defaultdict(list)
    for link in follow(copies):
        for story, other in ((link.earlier, link.later), (link.later, link.earlier)):
            is_later, oldest = story is link.later, numbers[other.id]
            for key, report in story.copies:
                if (number := numbers[key]) != oldest:
                    mention = report.mention if link.stands_for or not is_later else None
                    side = link.at, is_later, report.impact, mention, oldest
                    ends[number].append(_End(*side, link.lifts, link.end, link.partial))
    return dict(ends)


def _write_outlines(
    connection: sa.Connection, stale: set[int], changed: Collection[int], sequence: int
) -> None:
    ends: dict[int, list[_End]] = defaultdict(list)
    for number, links in _LINKED(connection, stale):
        ends[number] += _ENDS.decode(links)
    shown = {number: _shown(ends[number]) for number in stale}
    wanted = stale | {end.other for each in shown.values() for end in each}
    rows = {row.number: row for row in _OUTLINES(connection, wanted)}
    tetrads = {number: Tetrad.FromString(row.outline) for number, row in rows.items()}
    updates = []
    for number in sorted(stale):
        _attach(tetrads[number], shown[number], tetrads)
        if (outline := tetrads[number].SerializeToString()) != rows[number].outline:
            sequence += number not in changed
            latest = rows[number].sequence if number in changed else sequence
            updates.append({"of": number, "outline": outline, "sequence": latest})
    if updates:
        connection.execute(_SET_OUTLINE, updates)


def _shown(ends: list[_End]) -> dict[_End, set[int]]:
    """The links that an outline carries, in order of time, each with its mentions."""
    links: dict[_End, set[int]] = defaultdict(set)
    for end in sorted(ends, key=attrgetter("at")):
        mentions = links[msgspec.structs.replace(end, mention=None)]
        if end.mention is not None:
            mentions.add(end.mention)
    partials: dict[int, list[_End]] = defaultdict(list)
    for end in links:
        if end.partial:
            partials[end.impact].append(end)
    for end in chain.from_iterable(each[:-MOST_PARTIAL] for each in partials.values()):
        del links[end]
    return links


def _attach(tetrad: Tetrad, links: Mapping[_End, set[int]], others: Mapping[int, Tetrad]) -> None:
    unlink(tetrad)
    for end, mentions in links.items():
        other, impact = others[end.other], tetrad.context.impacts[end.impact]
        link = Amendment(
            id=other.id,
            title=other.topic.title,
            published=other.context.published if other.context.HasField("published") else None,
            lifts=end.lifts,
            mentions=sorted(mentions),
            partial=end.partial,
        )
        if end.end < math.inf:
            link.end.seconds = int(end.end)
        (impact.amends if end.is_later else impact.amendments).append(link)
