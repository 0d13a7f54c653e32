"""Folding: matches narrowed to one copy of each notice, so that totals and pages need no more."""

from typing import NamedTuple

import numpy as np

from index_svc.columns.layout import NONE
from index_svc.columns.snapshot import Columns
from index_svc.columns.table import Array, Rows, firsts


class Counts(NamedTuple):
    keys: Array
    """Those that some notice has, ascending."""
    notices: Array


def fold_reposts(columns: Columns, slots: Rows) -> Rows:
    """Keep, of each notice, the oldest of the copies among some ascending slots."""
    ranks = columns.ranks[slots]
    ranks = np.sort(ranks[ranks != NONE])
    younger = columns.copies[ranks[~firsts(columns.notices[ranks])]]
    return np.delete(slots, slots.searchsorted(younger)) if len(younger) else slots


def count_notices(columns: Columns, slots: Rows, keys: Array) -> Counts:
    """How many notices have each key, of some pairs of slot and key."""
    ranks, pairs = columns.ranks[slots], slots.astype(np.int64)
    copies = ranks != NONE
    pairs[copies] = columns.notices[ranks[copies]]
    pairs |= keys.astype(np.int64) << 32
    pairs.sort()
    keys = pairs[firsts(pairs)] >> 32
    distinct = keys[firsts(keys)]
    return Counts(distinct, keys.searchsorted(distinct, "right") - keys.searchsorted(distinct))
