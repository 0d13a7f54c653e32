"""Which notices may start or end during an interval. Most of those in force do neither."""

import numpy as np

from index_svc.columns import windows
from index_svc.columns.layout import NONE
from index_svc.columns.snapshot import Columns
from index_svc.columns.table import Rows, marked
from xunlu.periods import DAY

_DAILY_MARGIN = 2 * DAY
"""Daily hours come round within this time of their period's start, and of its end."""


def turning(columns: Columns, slots: Rows, start: float, until: float) -> Rows:
    """Those of some slots, in their order, with a schedule that may not run right through."""
    table = columns.windows
    rows = windows.overlapping(columns, table.of(columns.parts.of(slots)), start, until)
    is_daily = (table["opens"][rows] != 0) | (table["closes"][rows] != DAY)
    margin = np.where(is_daily, _DAILY_MARGIN, 1)
    steady = (table["start"][rows] < start - margin) & (until + margin < table["end"][rows])
    # Certain days may be months apart, so the first or the last of them can come at any time.
    steady &= table["calendar"][rows] == NONE
    owners = columns.parts["owner"][table["owner"][rows[~steady]]]
    return slots[marked(owners, len(columns.tetrads))[slots]]
