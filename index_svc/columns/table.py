"""A table of NumPy columns, and ways to pick its rows."""

from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Mask = NDArray[np.bool_]
Rows = NDArray[np.intp]
Some = Rows | slice
"""Ascending rows, or ALL: to read a whole column is quicker than to pick each of its rows."""
ALL = slice(None)


class Table:
    """Columns of one length. A row's `owner` is a row of another table, and they ascend."""

    def __init__(self, columns: dict[str, Array], firsts: Array) -> None:
        self._columns = columns
        self._firsts = firsts
        """Where each owner's rows begin, and at last where the table ends."""

    def __len__(self) -> int:
        return int(self._firsts[-1])

    def __getitem__(self, name: str) -> Array:
        return self._columns[name]

    @overload
    def of(self, owners: Rows) -> Rows: ...
    @overload
    def of(self, owners: Some) -> Some: ...
    def of(self, owners: Some) -> Some:
        """The rows of these owners, at a cost that does not depend on the size of the table."""
        if isinstance(owners, slice):
            return ALL
        firsts = self._firsts[owners]
        counts = self._firsts[1:][owners] - firsts
        rows: Rows = (firsts - counts.cumsum() + counts).repeat(counts)
        rows += np.arange(len(rows))
        return rows

    def owners(self, rows: Rows) -> Rows:
        """The owners of some ascending rows, once each."""
        owners = self["owner"][rows]
        return owners[firsts(owners)].astype(np.intp)


def firsts(ordered: Array) -> Mask:
    """Where each run of equal values begins."""
    begins = np.ones(len(ordered), bool)
    begins[1:] = ordered[1:] != ordered[:-1]
    return begins


def marked(rows: Rows, size: int) -> Mask:
    mask = np.zeros(size, bool)
    mask[rows] = True
    return mask


def kept(rows: Some, passed: Mask) -> Rows:
    """Those of some rows that passed a test."""
    return np.flatnonzero(passed) if isinstance(rows, slice) else rows.compress(passed)


def within(rows: Rows, ascending: Rows) -> Mask:
    """Whether each of some rows is one of others."""
    if not len(ascending):
        return np.zeros(len(rows), bool)
    return np.asarray(ascending.take(ascending.searchsorted(rows), mode="clip") == rows)
