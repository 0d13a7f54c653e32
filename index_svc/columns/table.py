"""A table of NumPy columns, and ways to pick its rows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Mask = NDArray[np.bool_]
Rows = NDArray[np.intp]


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

    def of(self, owners: Rows) -> Rows:
        """The rows of these owners, at a cost that does not depend on the size of the table."""
        firsts = self._firsts[owners]
        counts = self._firsts[owners + 1] - firsts
        rows: Rows = np.repeat(firsts - np.cumsum(counts) + counts, counts)
        return rows + np.arange(len(rows))


def firsts(ordered: Array) -> Mask:
    """Where each run of equal values begins."""
    begins = np.ones(len(ordered), bool)
    begins[1:] = ordered[1:] != ordered[:-1]
    return begins


def marked(rows: Rows, size: int) -> Mask:
    mask = np.zeros(size, bool)
    mask[rows] = True
    return mask
