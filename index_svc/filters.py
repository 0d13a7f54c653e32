"""A search's filter, checked and then applied to the columns."""

import math
from collections.abc import Callable, Iterable
from functools import cached_property, partial
from typing import Any

import numpy as np

from index_svc.columns import hull, spots, windows
from index_svc.columns.layout import Key
from index_svc.columns.snapshot import Columns
from index_svc.columns.table import Rows, Some, kept, marked
from index_svc.footprint import division_key
from xunlu.errors import InvalidInputError
from xunlu.limits import MAX_BATCH_ITEMS
from xunlu.names import name_key
from xunlu.periods import DAY
from xunlu.times import CHINA
from xunlu.v1 import tetrad_pb2 as pb
from xunlu.v1.index_pb2 import Filter, Interval

MAX_NAME_CHARACTERS = 300
NOWHERE = "000000"
"""As a city, it stands for the notices of no known division."""
TIME = "time"
DAYS_AHEAD = 14
"""The days that the facet of what is in force counts, from the filter's first."""
Clause = Key | str
_Sieve = Callable[[Some], Rows]
"""Gives those of some slots, or of some parts, that meet one clause."""


class Selection:
    """What meets a filter, before reposts are folded. Slots and parts ascend."""

    def __init__(self, columns: Columns, slots: Rows, parts: Rows | None = None) -> None:
        self.slots = slots
        self._columns, self._parts = columns, parts

    @cached_property
    def parts(self) -> Rows:
        return self._columns.parts.of(self.slots) if self._parts is None else self._parts


class Limits:
    """What each clause of a filter lets through. They stay apart, as a facet ignores its own."""

    def __init__(self, wanted: Filter, columns: Columns, undated: bool = False) -> None:
        """With `undated`, a tetrad with an impact of no known time passes `in_force` too."""
        self._columns = columns
        self._slots: dict[Clause, _Sieve] = {}
        self._parts: dict[Clause, _Sieve] = {}
        self.ranges: hull.Ranges = {}
        """Where the hull lies of whatever meets the filter, or counts in one of its facets."""
        for key, words in _words(wanted).items():
            if words:
                sieves = self._parts if key.of_parts else self._slots
                sieves[key] = partial(_keyed, columns, key, words)
        if wanted.city == NOWHERE:
            self._slots[Key.CITY] = partial(_nowhere, columns)
        self.interval = seconds(wanted.in_force) if wanted.HasField("in_force") else None
        if self.interval:
            start, until = self.interval
            self._parts[TIME] = partial(_in_force, columns, start, until, undated)
            if not undated:
                self.ranges |= hull.lasting_into(start - DAY, max(until, start + DAYS_AHEAD * DAY))
        if wanted.HasField("published"):
            start, end = seconds(wanted.published, "published")
            self._slots["published"] = partial(_published, columns, start, end)
            self.ranges |= hull.published_within(start, end)
        if wanted.HasField("box"):
            box = checked_box(wanted.box)
            self._parts["box"] = partial(_in_box, columns, box)
            self.ranges |= hull.reaching(box)

    def __contains__(self, clause: Clause) -> bool:
        return clause in self._slots or clause in self._parts

    def select(self, among: Some, without: Clause | None = None) -> Selection:
        """The slots, of some, that meet every clause but one, and the parts in which they do."""
        columns = self._columns
        slots = _sift(among, self._slots, without)
        if not self._parts.keys() - {without}:
            return Selection(columns, kept(slots, columns.live[slots]))
        parts = _sift(columns.parts.of(slots), self._parts, without)
        parts = kept(parts, columns.live[columns.parts["owner"][parts]])
        return Selection(columns, columns.parts.owners(parts), parts)


def _sift(rows: Some, sieves: dict[Clause, _Sieve], without: Clause | None) -> Some:
    for clause, sieve in sieves.items():
        if clause != without:
            rows = sieve(rows)
    return rows


def _keyed(columns: Columns, key: Key, words: list[str], owners: Some) -> Rows:
    table, codes = columns.keys[key], columns.vocabulary.codes
    if not (wanted := [codes[word] for word in words if word in codes]):
        return np.empty(0, np.intp)
    rows = table.of(owners)
    held = table["word"][rows]
    return table.owners(kept(rows, np.isin(held, np.array(wanted, held.dtype), kind="sort")))


def _nowhere(columns: Columns, slots: Some) -> Rows:
    return kept(slots, ~marked(columns.keys[Key.CITY]["owner"], len(columns.tetrads))[slots])


def _published(columns: Columns, start: float, end: float, slots: Some) -> Rows:
    published = columns.tetrads["published"][slots]
    return kept(slots, (start <= published) & (published < end))


def _in_force(columns: Columns, start: float, until: float, undated: bool, parts: Some) -> Rows:
    rows = windows.open_during(columns, columns.windows.of(parts), start, until)
    if not undated:
        return columns.windows.owners(rows)
    # With no day of publication, an incident is undated whatever the other impacts say.
    slots, tetrads = columns.parts["owner"][parts], columns.tetrads
    timeless = np.isneginf(tetrads["end"][slots]) | np.isneginf(tetrads["published"][slots])
    return kept(parts, timeless | marked(columns.windows["owner"][rows], len(columns.parts))[parts])


def _in_box(columns: Columns, box: pb.Box, parts: Some) -> Rows:
    return columns.spots.owners(spots.matching(columns, columns.spots.of(parts), box))


def checked_box(box: pb.Box) -> pb.Box:
    if not (box.west <= box.east and box.south <= box.north):
        raise InvalidInputError("A box needs west ≤ east and south ≤ north, in degrees.")
    # A map that is zoomed far out reports bounds beyond the globe.
    sides = [min(max(side, -360), 360) for side in (box.west, box.south, box.east, box.north)]
    return pb.Box(west=sides[0], south=sides[1], east=sides[2], north=sides[3])


def _words(wanted: Filter) -> dict[Key, list[str]]:
    names = [wanted.city, wanted.road, *wanted.districts, *wanted.sources]
    if len(names) > MAX_BATCH_ITEMS or max(map(len, names)) > MAX_NAME_CHARACTERS:
        raise InvalidInputError(
            f"A filter takes at most {MAX_BATCH_ITEMS} names, of {MAX_NAME_CHARACTERS} characters."
        )
    for code in wanted.districts:
        if not (len(code) == len("450302") and code.isascii() and code.isdigit()):
            raise InvalidInputError(f"A district is a six-digit code, not {code[:20]!r}.")
    return {
        Key.CITY: [division_key(wanted.city)] if wanted.city.strip() else [],
        Key.CATEGORY: _names(pb.Category, wanted.categories),
        Key.GRADE: _names(pb.Grade, wanted.grades),
        Key.DISTRICT: list(wanted.districts),
        Key.SOURCE: [host.strip().lower() for host in wanted.sources],
        Key.EFFECT: _names(pb.Effect, wanted.effects),
        Key.ROAD: [name_key(wanted.road)] if wanted.road.strip() else [],
    }


def _names(enum: Any, values: Iterable[int]) -> list[str]:
    if unknown := set(values).difference(enum.values()):
        raise InvalidInputError(f"There is no {enum.DESCRIPTOR.name.lower()} {min(unknown)}.")
    return [enum.Name(value) for value in set(values)]


def seconds(interval: Interval, name: str = "in_force") -> tuple[float, float]:
    """An interval's first moment and exclusive end, checked. A moment is the shortest interval."""
    if not interval.HasField("start"):
        raise InvalidInputError(f"{name} needs a start.")
    try:
        start, end = (each.ToDatetime(CHINA).timestamp() for each in (interval.start, interval.end))
    except (ValueError, OverflowError) as error:
        raise InvalidInputError(f"{name} must lie within the years 1 to 9999.") from error
    if not interval.HasField("end"):
        return start, math.nextafter(start, math.inf)
    if end <= start:
        raise InvalidInputError(f"{name} must end after it starts. For a moment, give no end.")
    return start, end
