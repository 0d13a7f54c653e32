"""Which spots lie in a box."""

import numpy as np
import shapely

from index_svc.columns.layout import Extent
from index_svc.columns.snapshot import Columns
from index_svc.columns.table import Mask, Rows, Some, kept
from xunlu.v1.tetrad_pb2 import Box


def touching(columns: Columns, among: Some, box: Box) -> Rows:
    """Those of some spots whose shape, point or division's bounds meet a box."""
    spots = columns.spots
    rows = kept(among, (spots["west"][among] <= box.east) & (box.west <= spots["east"][among]))
    rows = rows[(spots["south"][rows] <= box.north) & (box.south <= spots["north"][rows])]
    inside = (box.west <= spots["west"][rows]) & (spots["east"][rows] <= box.east)
    inside &= (box.south <= spots["south"][rows]) & (spots["north"][rows] <= box.north)
    met = inside | (spots["shape"][rows] == 0)
    if met.all():
        return rows
    digests, which = np.unique(spots["shape"][rows[~met]], return_inverse=True)
    met[~met] = shapely.intersects(columns.shapes(digests), rectangle(box))[which]
    return rows.compress(met)


def matching(columns: Columns, among: Some, box: Box) -> Rows:
    """Those of some spots that meet a filter's box."""
    rows = touching(columns, among, box)
    by_seat = columns.spots["extent"][rows] == Extent.SEAT
    return rows.compress(~by_seat | positioned(columns, rows, box))


def positioned(columns: Columns, rows: Rows, box: Box) -> Mask:
    """Whether each spot's point, midpoint or seat is in a box."""
    lon, lat = columns.spots["lon"][rows], columns.spots["lat"][rows]
    return np.asarray(
        (box.west <= lon) & (lon <= box.east) & (box.south <= lat) & (lat <= box.north)
    )


def rectangle(box: Box) -> shapely.Geometry:
    return shapely.multipoints([(box.west, box.south), (box.east, box.north)]).envelope
