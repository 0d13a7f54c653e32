"""Which windows are open during an interval: `Schedule.meets`, for whole columns at once."""

import math
from functools import lru_cache

import numpy as np

from index_svc.columns.layout import NONE
from index_svc.columns.snapshot import Columns
from index_svc.columns.table import Rows, Some, kept
from xunlu.periods import DAY, DAY_ZERO, Schedule
from xunlu.v1.tetrad_pb2 import Period

_LONGEST_GAP = 800
"""Days that come round at all do so within this many."""


def overlapping(columns: Columns, rows: Some, start: float, until: float) -> Rows:
    """Those of some windows whose schedules begin before `until`, and are not over at `start`."""
    windows = columns.windows
    return kept(rows, (windows["start"][rows] < until) & (start < windows["close"][rows]))


def open_during(columns: Columns, among: Some, start: float, until: float) -> Rows:
    """Those of some windows that are open at any moment from `start` up to `until`."""
    windows, rows = columns.windows, overlapping(columns, among, start, until)
    opens, closes, calendars = (windows[name][rows] for name in ("opens", "closes", "calendar"))
    is_open = (opens == 0) & (closes == DAY) & (calendars == NONE)
    is_open &= windows["close"][rows] <= windows["end"][rows]
    if is_open.all():
        return rows

    # For the others, find the first and last day on which a window could start and be in time.
    recurring = np.flatnonzero(~is_open)
    opens, closes, calendars = opens[recurring], closes[recurring], calendars[recurring]
    begins, ends, over = (windows[name][rows[recurring]] for name in ("start", "end", "close"))
    low, high = np.floor(np.maximum(start, begins)), np.ceil(np.minimum(until, over))
    first = np.floor((np.maximum(low - closes + DAY, begins) - DAY_ZERO) / DAY)
    last = np.ceil((np.minimum(high, ends) - opens - DAY_ZERO) / DAY) - 1
    days = np.clip(last - first + 1, 0, _LONGEST_GAP).astype(np.int64)
    is_open[recurring] = days > 0

    limited = np.flatnonzero((days > 0) & (calendars != NONE))
    runs = list(zip(*(each[limited].tolist() for each in (calendars, first, days)), strict=True))
    words = columns.vocabulary.words
    held = {run: _holds(words[run[0]], *run[1:]) for run in set(runs)}
    is_open[recurring[limited]] = list(map(held.__getitem__, runs))
    return rows.compress(is_open)


@lru_cache(maxsize=16_384)
def _holds(calendar: str, first: float, days: int) -> bool:
    always = Schedule(-math.inf, math.inf, Period.FromString(bytes.fromhex(calendar)))
    return always.meets(DAY_ZERO + first * DAY, DAY_ZERO + (first + days) * DAY)
