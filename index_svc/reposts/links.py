"""The links between the copies of a notice, kept in the same commit as the tetrads.

A copy belongs to a variant, a variant to a family, and the variants of a family that say the same
to one notice. The notices are a function of a family's variants alone, so the order of arrival
leaves no trace. A write touches one row for its copy and at most CROWD for its family.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import msgspec
import sqlalchemy as sa

from index_svc.lookup import Lookup
from index_svc.reposts.differences import same_notice
from index_svc.reposts.likeness import Likeness, read_likeness
from index_svc.source.rows import to_tetrad
from index_svc.source.tables import COPIES, FAMILIES, TETRADS, VARIANTS
from xunlu.database import insert
from xunlu.v1.tetrad_pb2 import Tetrad

CROWD = 24
"""A family with more variants is a template's, and only copies of one variant fold in it."""

_UNDATED = 2**38
_ID_BITS = 24
_LINKED = COPIES.join(VARIANTS, COPIES.c.variant == VARIANTS.c.id)
_COPIES_OF = (
    sa.select(COPIES.c.number)
    .select_from(_LINKED)
    .where(VARIANTS.c.notice == sa.bindparam("notice"), COPIES.c.number != sa.bindparam("but"))
    .order_by(COPIES.c.seniority)
    .limit(sa.bindparam("limit"))
)
_LINKS = Lookup(
    sa.select(COPIES.c.number, VARIANTS.c.notice, COPIES.c.seniority).select_from(_LINKED),
    COPIES.c.number,
)
_RELINKED = (
    sa.select(COPIES.c.number)
    .select_from(_LINKED)
    .where(VARIANTS.c.relinked.between(sa.bindparam("first"), sa.bindparam("last")))
)
_OF_FAMILIES = Lookup(VARIANTS.select(), VARIANTS.c.family)
_A_COPY = (
    sa.select(TETRADS.c.outline, TETRADS.c.text)
    .join(COPIES, COPIES.c.number == TETRADS.c.number)
    .where(COPIES.c.variant == sa.bindparam("variant"))
    .limit(1)
)
_LIKE_NO_OTHER = Likeness("", (), "", (), "", is_report=False)


class _Rows:
    """A table's rows, by its one key."""

    def __init__(self, table: sa.Table, *changing: str) -> None:
        (key,) = table.primary_key
        self.read = Lookup(table.select(), key)
        self._delete = Lookup(table.delete(), key)
        new = insert(table)
        self._put = new.on_conflict_do_update([key], set_={c: new.excluded[c] for c in changing})

    def write(
        self, connection: sa.Connection, gone: Iterable[int], rows: list[dict[str, Any]]
    ) -> None:
        self._delete(connection, gone)
        if rows:
            connection.execute(self._put, rows)


_COPIES = _Rows(COPIES, "variant", "seniority")
_VARIANTS = _Rows(VARIANTS, "copies", "notice", "relinked", "likeness")
_FAMILIES = _Rows(FAMILIES, "variants")


class Link(NamedTuple):
    notice: int
    """Shared by all the copies of a notice."""
    seniority: int
    """Lowest for the oldest copy."""


@dataclass
class _Variant:
    id: int
    family: int
    likeness: bytes = b""
    copies: int = 0
    notice: int | None = None
    relinked: int = 0


def relink(connection: sa.Connection, changed: Mapping[int, Tetrad | None], sequence: int) -> None:
    """Follow a commit that ends at `sequence`. By number, None is a withdrawn tetrad."""
    old = _COPIES.read(connection, changed)
    gains: Counter[int] = Counter()
    gains.subtract(row.variant for row in old)
    copies, touched = [], {}
    for number, tetrad in changed.items():
        if tetrad and (read := read_likeness(tetrad)):
            (family, key), _ = read
            copies.append({"number": number, "variant": key, "seniority": _seniority(tetrad)})
            touched[key] = _Variant(key, family)
            gains[key] += 1
    _COPIES.write(connection, (row.number for row in old), copies)

    touched |= _variants(_VARIANTS.read(connection, gains))
    growth: Counter[int] = Counter()
    for variant in touched.values():
        existed = variant.copies > 0
        variant.copies += gains[variant.id]
        growth[variant.family] += (variant.copies > 0) - existed
    before, after = _resize(connection, growth)
    uncrowded = [family for family in before if min(before[family], after[family]) <= CROWD]
    variants = _variants(_OF_FAMILIES(connection, uncrowded)) | touched

    # Most variants are alone in their families, and their words need not be stored again.
    for variant in variants.values():
        if variant.copies and not variant.likeness and 1 < after[variant.family] <= CROWD:
            variant.likeness = msgspec.msgpack.encode(_likeness(connection, variant.id))
            touched[variant.id] = variant

    _assign_notices(variants.values(), after, sequence)
    altered = [one for one in variants.values() if one.id in touched or one.relinked == sequence]
    gone = (one.id for one in altered if not one.copies)
    _VARIANTS.write(connection, gone, [vars(one) for one in altered if one.copies])


def links(connection: sa.Connection, numbers: Collection[int]) -> dict[int, Link]:
    """The links of those tetrads that have other copies."""
    rows = _LINKS(connection, numbers)
    return {number: Link(notice, seniority) for number, notice, seniority in rows if notice}


def relinked(connection: sa.Connection, after: int, until: int) -> list[int]:
    """The numbers of the tetrads whose link was last changed by one of these changes."""
    return list(connection.scalars(_RELINKED, {"first": after + 1, "last": until}))


def copies(connection: sa.Connection, notice: int, *, but: int, limit: int) -> Sequence[int]:
    """The numbers of a notice's other copies, oldest first."""
    return connection.scalars(_COPIES_OF, {"notice": notice, "but": but, "limit": limit}).all()


def _likeness(connection: sa.Connection, variant: int) -> Likeness:
    """A copy that an older release stored may have none by today's rules."""
    read = read_likeness(to_tetrad(connection.execute(_A_COPY, {"variant": variant}).one()))
    return read[1] if read else _LIKE_NO_OTHER


def _assign_notices(variants: Iterable[_Variant], sizes: Mapping[int, int], sequence: int) -> None:
    families = defaultdict(list)
    for variant in variants:
        if variant.copies:
            families[variant.family].append(variant)
    for family, members in families.items():
        for group in _notices(members) if sizes[family] <= CROWD else ([one] for one in members):
            notice = group[0].id if sum(variant.copies for variant in group) > 1 else None
            for variant in group:
                if variant.notice != notice:
                    variant.notice, variant.relinked = notice, sequence


def _notices(variants: list[_Variant]) -> list[list[_Variant]]:
    """Each variant must agree with all of its group, so that a vague one bridges no two notices."""
    if len(variants) == 1:
        return [variants]
    likeness = {each.id: msgspec.msgpack.decode(each.likeness, type=Likeness) for each in variants}
    groups: list[list[_Variant]] = []
    for variant in sorted(variants, key=lambda variant: variant.id):
        for group in groups:
            if all(same_notice(likeness[other.id], likeness[variant.id]) for other in group):
                group.append(variant)
                break
        else:
            groups.append([variant])
    return groups


def _seniority(tetrad: Tetrad) -> int:
    """The time of publication and then, to settle ties alike everywhere, a digest of the id."""
    context = tetrad.context
    seconds: int = context.published.seconds if context.HasField("published") else _UNDATED
    return (seconds << _ID_BITS) + zlib.crc32(tetrad.id.encode()) % (1 << _ID_BITS)


def _variants(rows: list[Any]) -> dict[int, _Variant]:
    return {row.id: _Variant(**row._asdict()) for row in rows}


def _resize(
    connection: sa.Connection, growth: Mapping[int, int]
) -> tuple[dict[int, int], dict[int, int]]:
    """The sizes of those families that were known, and the new sizes of all."""
    before = dict(_FAMILIES.read(connection, growth))
    after = {family: before.get(family, 0) + gain for family, gain in growth.items()}
    sizes = [{"id": family, "variants": size} for family, size in after.items() if size]
    _FAMILIES.write(connection, (family for family in before if not after[family]), sizes)
    return before, after
