"""What the source database has learned since some moment that is news to a reader."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import sqlalchemy as sa

from index_svc.lookup import Lookup
from index_svc.reposts.likeness import read_likeness
from index_svc.source.tables import COPIES, TETRADS, VARIANTS
from xunlu.periods import DAY
from xunlu.v1 import route_pb2 as route
from xunlu.v1.tetrad_pb2 import Tetrad

LATE_SECONDS = 3 * DAY
"""How long a notice may take to be found. One that is older than that is from an archive."""
ADDED = route.GROUND_UNSPECIFIED

_COLUMN = TETRADS.c
_WITH_COPIES = TETRADS.outerjoin(COPIES, COPIES.c.number == _COLUMN.number).outerjoin(
    VARIANTS, VARIANTS.c.id == COPIES.c.variant
)
_ROWS = sa.select(*_COLUMN["id", "withdrawn", "outline"], VARIANTS.c.notice).select_from(
    _WITH_COPIES
)
_BY_ID = Lookup(_ROWS.order_by(_COLUMN.published, _COLUMN.number), _COLUMN.id)


class Item(NamedTuple):
    notice: int | str
    """Shared by all the copies of a notice."""
    tetrad: Tetrad
    """Without its text."""
    ground: route.Ground.ValueType
    """ADDED, or how it changed."""


def read_news(connection: sa.Connection, since: float) -> list[Item]:
    """Only words are news: a tetrad that was read or placed again is not."""
    items = [*_added(connection, since), *_revised(connection, since)]
    return [*items, *_amended(connection, items)]


def _added(connection: sa.Connection, since: float) -> Iterator[Item]:
    recent = sa.or_(_COLUMN.published.is_(None), _COLUMN.published >= since - LATE_SECONDS)
    copy, link, variant = TETRADS.alias(), COPIES.alias(), VARIANTS.alias()
    known_before = sa.exists().where(
        variant.c.notice == VARIANTS.c.notice,
        link.c.variant == variant.c.id,
        copy.c.number == link.c.number,
        copy.c.learned <= since,
    )
    added = _ROWS.where(_COLUMN.learned > since, recent, ~_COLUMN.withdrawn, ~known_before)
    for row in connection.execute(added.order_by(_COLUMN.published, _COLUMN.number)):
        yield _item(row, ADDED)


def _revised(connection: sa.Connection, since: float) -> Iterator[Item]:
    revised = _ROWS.where(_COLUMN.revised > since).order_by(_COLUMN.revised, _COLUMN.number)
    for row in connection.execute(revised).all():
        item = _item(row, route.GROUND_WITHDRAWN if row.withdrawn else route.GROUND_REWRITTEN)
        if not (row.withdrawn and _has_copy(connection, item.tetrad)):
            yield item


def _amended(connection: sa.Connection, items: list[Item]) -> Iterator[Item]:
    """The notices that these extend or lift, or did until they were withdrawn."""
    grounds: dict[str, list[route.Ground.ValueType]] = {}
    for _, tetrad, ground in items:
        for link in (link for impact in tetrad.context.impacts for link in impact.amends):
            if not link.partial:
                how = route.GROUND_LIFTED if link.lifts else route.GROUND_EXTENDED
                undone = ground == route.GROUND_WITHDRAWN
                grounds.setdefault(link.id, []).append(route.GROUND_REINSTATED if undone else how)
    for row in _BY_ID(connection, grounds):
        if not row.withdrawn:
            yield from (_item(row, ground) for ground in set(grounds[row.id]))


def _has_copy(connection: sa.Connection, tetrad: Tetrad) -> bool:
    text = connection.scalar(sa.select(_COLUMN.text).where(_COLUMN.id == tetrad.id))
    whole = Tetrad()
    whole.CopyFrom(tetrad)
    whole.topic.text = text or ""
    if not (read := read_likeness(whole)):
        return False
    (_, variant), _ = read
    return bool(connection.execute(VARIANTS.select().where(VARIANTS.c.id == variant)).first())


def _item(row: sa.Row[*tuple[Any, ...]], ground: route.Ground.ValueType) -> Item:
    return Item(row.notice or row.id, Tetrad.FromString(row.outline), ground)
