"""Hits would cost an object each, so an engine's aggregation sums them into a bitmap."""

from collections.abc import Sequence

import numpy as np

from index_svc.columns.table import Array

_BITS = 52
"""Numbers to a block. A sum of so many distinct powers of two is exact in a double."""


def position(number: int) -> dict[str, int]:
    """The fields by which a text is found in the bitmap."""
    block, bit = divmod(number, _BITS)
    return {"number": number, "block": block, "bit": 1 << bit}


def unpack(blocks: Sequence[float], sums: Sequence[float]) -> Array:
    """The numbers whose bits were summed in each block."""
    firsts = np.array(blocks, np.intp) * _BITS
    words = np.array(sums).astype("<u8")
    bits = np.flatnonzero(np.unpackbits(words.view(np.uint8), bitorder="little"))
    return np.asarray(firsts[bits >> 6] + (bits & 63))
