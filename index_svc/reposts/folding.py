"""Folding: matches narrowed to one copy of each notice, so that totals and pages need no more."""

import numpy as np

from index_svc.columns.layout import NONE
from index_svc.columns.snapshot import Columns
from index_svc.columns.table import Array, Rows, firsts


def fold_reposts(columns: Columns, slots: Rows) -> Rows:
    """Keep, of each notice, the oldest of the copies among some ascending slots."""
    ranks = columns.ranks[slots]
    ranks = np.sort(ranks[ranks != NONE])
    younger = columns.copies[ranks[~firsts(columns.notices[ranks])]]
    return np.delete(slots, slots.searchsorted(younger)) if len(younger) else slots


def count_notices(columns: Columns, slots: Rows, keys: Array, size: int) -> Array:
    """For each key below `size`, how many notices have it, of some pairs of slot and key."""
    ranks, notices = columns.ranks[slots], slots.astype(np.int64)
    copies = np.flatnonzero(ranks != NONE)
    notices[copies] = columns.notices[ranks[copies]]
    pairs = np.sort(notices << 32 | keys)
    return np.bincount(pairs[firsts(pairs)] & 0xFFFFFFFF, minlength=size)
