"""The tables in memory. They only grow, so that a snapshot of one is a view and no copy."""

import mmap
from collections.abc import Iterable

import numpy as np

from index_svc.columns.layout import LAYOUT, ROW, Layout
from index_svc.columns.table import Array, Table


class GrowingTables:
    def __init__(self, pieces: Iterable[tuple[str, Array]] = ()) -> None:
        self._tables = {name: _GrowingTable(layout) for name, layout in LAYOUT.items()}
        self.extend(pieces)

    def extend(self, pieces: Iterable[tuple[str, Array]]) -> None:
        """Add rows to tables, by name. An owner and all its rows come in one call."""
        for name, rows in pieces:
            self._tables[name].extend(rows)
        self.views: dict[str, Table] = {}
        for name, layout in LAYOUT.items():
            owners = len(self.views[layout.owner]) if layout.owner else None
            self.views[name] = self._tables[name].view(owners)


class _GrowingTable:
    def __init__(self, layout: Layout) -> None:
        self._columns = {name: _Column(layout.row[name]) for name in layout.row.names or ()}
        self._size = 0
        self._firsts = _Column(ROW)
        self._firsts.extend(np.zeros(1, ROW))

    def extend(self, rows: Array) -> None:
        for name, column in self._columns.items():
            column.extend(rows[name])
        self._size += len(rows)

    def view(self, owners: int | None) -> Table:
        columns = {name: column.view for name, column in self._columns.items()}
        if owners is None:
            return Table(columns, np.array([0, self._size]))
        first_owner, first_row = len(self._firsts.view) - 1, self._firsts.view[-1]
        new = columns["owner"][first_row:] - first_owner
        self._firsts.extend(first_row + np.bincount(new, minlength=owners - first_owner).cumsum())
        return Table(columns, self._firsts.view)


class _Column:
    def __init__(self, kind: np.dtype[np.generic]) -> None:
        self._buffer: Array = np.empty(0, kind)
        self.view: Array = self._buffer

    def extend(self, values: Array) -> None:
        start, end = len(self.view), len(self.view) + len(values)
        if end > len(self._buffer):
            # Pages of its own take no memory until they are written, and none once it is dropped.
            pages = mmap.mmap(-1, 2 * end * self.view.itemsize, mmap.MAP_PRIVATE)
            self._buffer = np.frombuffer(pages, self.view.dtype)
            self._buffer[:start] = self.view
        self._buffer[start:end] = values
        self.view = self._buffer[:end]
