"""The tables, and their columns. A row belongs to a tetrad or to one of its parts."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

NONE = -1
ROW = np.dtype("<i4")
"""How the position of a row is kept."""


class Key(IntEnum):
    """The kinds of word that find a tetrad. Each has a table of its name."""

    CITY = 0
    CATEGORY = 1
    GRADE = 2
    DISTRICT = 3
    SOURCE = 4
    EFFECT = 5
    ROAD = 6

    @property
    def of_parts(self) -> bool:
        return self in (Key.EFFECT, Key.ROAD)


class Extent(IntEnum):
    """What a spot's bounds are the bounds of."""

    EXACT = 0
    """A point, or the shape that the spot refers to."""
    ANYWHERE = 1
    """The division in which a name could not be placed. No part of it is all clear."""
    SEAT = 2
    """The division that a whole document is about. A box must hold its seat to match."""


class Layout(NamedTuple):
    owner: str | None
    """The earlier table to whose rows this one's belong, by a first column called `owner`."""
    row: np.dtype[np.void]


def _table(owner: str | None, /, **columns: str) -> Layout:
    kinds = [(name, np.dtype(f"<{kind}")) for name, kind in columns.items()]
    return Layout(owner, np.dtype([("owner", ROW), *kinds] if owner else kinds))


# Times are Unix seconds, and infinite where there is none. `word`, `label`, `calendar` and
# `division` are codes in the vocabulary.
LAYOUT = {
    "tetrads": _table(
        None,
        number="i4",
        notice="i8",  # shared by the copies of a notice; NONE if there is only one
        seniority="i8",
        published="f8",
        end="f8",
        relevance="f8",
        places="i4",
    ),
    "parts": _table("tetrads", impact="i4"),
    Key.CITY.name: _table("tetrads", word="i4"),
    # `label` is the word to offer in a breakdown, or NONE for a key that only filters match.
    **{
        key.name: _table("parts" if key.of_parts else "tetrads", word="i4", label="i4")
        for key in Key
        if key != Key.CITY
    },
    # One for each daily window of each schedule. `opens` and `closes` count from midnight.
    "windows": _table(
        "parts", start="f8", end="f8", close="f8", opens="i4", closes="i4", calendar="i4"
    ),
    "spots": _table(
        "parts",
        place="i4",
        extent="i1",
        shape="i8",  # a digest, or 0 if there is none
        division="i4",  # NONE if the extent is exact
        lon="f8",
        lat="f8",
        west="f8",
        south="f8",
        east="f8",
        north="f8",
    ),
}
