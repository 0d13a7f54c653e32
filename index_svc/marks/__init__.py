"""What a map shows of all the matches of a search: marks where they are few, else clusters."""

from datetime import datetime

import numpy as np

from index_svc.columns import spots
from index_svc.columns.layout import Extent
from index_svc.columns.snapshot import Columns
from index_svc.columns.table import Rows, firsts, marked
from index_svc.filters import checked_box
from index_svc.marks.clusters import Crowd
from index_svc.marks.drawing import draw
from index_svc.matches import Matches
from index_svc.source.database import Source
from xunlu.times import CHINA
from xunlu.v1.index_pb2 import ListMarksResponse
from xunlu.v1.tetrad_pb2 import Box

_HAIR = 1e-7
"""Degrees, about a centimetre: a point that was worked out to be on a line is this near it."""


def list_marks(matches: Matches, view: Box | None, source: Source) -> ListMarksResponse:
    columns, asked = matches.columns, view and checked_box(view)
    parts = matches.selection.parts
    rows = columns.spots.of(parts[matches.shown[columns.parts["owner"][parts]]])
    unplaced = matches.total - int(np.count_nonzero(firsts(_slots(columns, rows))))
    if not len(rows):
        return ListMarksResponse(unplaced=unplaced)
    bounds = _bounds(columns, rows)
    is_point = asked is not None and (asked.west, asked.south) == (asked.east, asked.north)
    if asked:
        rows = _at(columns, rows, asked) if is_point else spots.touching(columns, rows, asked)

    crowd = Crowd(columns, _one_each(columns, rows), asked or bounds)
    drawn = crowd.newest() if is_point else crowd.sparse()
    rows = rows[marked(crowd.slots[drawn], len(columns.tetrads))[_slots(columns, rows)]]
    return ListMarksResponse(
        marks=draw(
            columns, rows, source, None if is_point else asked or bounds, datetime.now(CHINA)
        ),
        clusters=crowd.clusters(~drawn),
        bounds=bounds,
        unplaced=unplaced,
    )


def _slots(columns: Columns, rows: Rows) -> Rows:
    return np.asarray(columns.parts["owner"][columns.spots["owner"][rows]])


def _one_each(columns: Columns, rows: Rows) -> Rows:
    """The spot at which each notice is counted: its first exact one, or else its first."""
    slots = _slots(columns, rows)
    exact = columns.spots["extent"][rows] == Extent.EXACT
    kept = exact | ~marked(slots[exact], len(columns.tetrads))[slots]
    return rows.compress(kept).compress(firsts(slots[kept]))


def _at(columns: Columns, rows: Rows, point: Box) -> Rows:
    """The spots of a cluster that no zoom can part."""
    there = rows[spots.positioned(columns, rows, point)]
    if len(there):
        return there
    lon, lat = point.west, point.south
    near = Box(west=lon - _HAIR, south=lat - _HAIR, east=lon + _HAIR, north=lat + _HAIR)
    return spots.touching(columns, rows[columns.spots["shape"][rows] != 0], near)


def _bounds(columns: Columns, rows: Rows) -> Box:
    """Beside exact places a division counts by its seat, or one province would dwarf them all."""
    table = columns.spots
    rough = table["extent"][rows] != Extent.EXACT
    by_seat = rough & ~rough.all()
    lon, lat = table["lon"][rows], table["lat"][rows]
    return Box(
        west=np.where(by_seat, lon, table["west"][rows]).min(),
        south=np.where(by_seat, lat, table["south"][rows]).min(),
        east=np.where(by_seat, lon, table["east"][rows]).max(),
        north=np.where(by_seat, lat, table["north"][rows]).max(),
    )
