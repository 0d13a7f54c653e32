"""What a commit writes to the source database: tetrads, and the links that follow from them.

Each function is given a transaction that has the write lock, and the sequence number before it.
"""

import copy
import hashlib
import time
from collections.abc import Mapping, Sequence

import sqlalchemy as sa

from index_svc.amendments import links as amendments
from index_svc.fields import place_terms
from index_svc.lookup import Lookup
from index_svc.reposts import links as reposts
from index_svc.source.rows import to_row
from index_svc.source.tables import TETRADS
from xunlu.v1.index_pb2 import Entry
from xunlu.v1.tetrad_pb2 import Tetrad

_COLUMN = TETRADS.c
_STORED = Lookup(
    sa.select(*_COLUMN["number", "id", "digest", "withdrawn", "wording", "revised"]), _COLUMN.id
)
_WRITTEN = (
    sa.select(*_COLUMN["number", "id"])
    .where(_COLUMN.sequence > sa.bindparam("before"))
    .order_by(_COLUMN.sequence)
)
_INSERT = TETRADS.insert()
_UPDATE = TETRADS.update().where(_COLUMN.id == sa.bindparam("key"))


def put(connection: sa.Connection, before: int, entries: Sequence[Entry]) -> None:
    latest = {entry.tetrad.id: _unlinked(entry) for entry in entries}
    stored = {row.id: row for row in _STORED(connection, latest)}
    sequence, now, new, changed = before, time.time(), [], []
    for key, entry in latest.items():
        digest = hashlib.sha256(entry.SerializeToString(deterministic=True)).digest()
        if (old := stored.get(key)) and old.digest == digest and not old.withdrawn:
            continue
        sequence += 1
        row = to_row(entry, place_terms(entry.tetrad))
        row |= {"digest": digest, "sequence": sequence, "withdrawn": False}
        if old:
            reworded = old.withdrawn or old.wording != row["wording"]
            changed.append(row | {"key": key, "revised": now if reworded else old.revised})
        else:
            new.append(row | {"id": key, "learned": now})
    if new:
        connection.execute(_INSERT, new)
    if changed:
        connection.execute(_UPDATE, changed)
    if sequence > before:
        rows = connection.execute(_WRITTEN, {"before": before}).all()
        _relink(connection, {number: latest[key].tetrad for number, key in rows}, sequence)


def withdraw(connection: sa.Connection, before: int, ids: Sequence[str]) -> int:
    found = sorted(_STORED(connection, ids), key=lambda row: row.id)
    live = {row.number: row.id for row in found if not row.withdrawn}
    rows = [
        {"key": key, "sequence": sequence, "withdrawn": True, "revised": time.time()}
        for sequence, key in enumerate(live.values(), before + 1)
    ]
    if rows:
        connection.execute(_UPDATE, rows)
        _relink(connection, dict.fromkeys(live), before + len(rows))
    return len(rows)


def _relink(connection: sa.Connection, changed: Mapping[int, Tetrad | None], sequence: int) -> None:
    reposts.relink(connection, changed, sequence)
    amendments.relink(connection, changed, sequence)


def _unlinked(entry: Entry) -> Entry:
    """An entry that was read from an index comes with that index's amendments."""
    if any(impact.amendments or impact.amends for impact in entry.tetrad.context.impacts):
        entry = copy.deepcopy(entry)
        amendments.unlink(entry.tetrad)
    return entry
