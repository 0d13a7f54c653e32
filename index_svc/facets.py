"""Breakdowns: for each key, the total that choosing it would give."""

import math
import time

import numpy as np

from index_svc.columns import windows
from index_svc.columns.layout import NONE, ROW, Key
from index_svc.columns.table import Array
from index_svc.filters import DAYS_AHEAD, TIME
from index_svc.matches import Matches, Tries
from index_svc.reposts.folding import Counts, count_notices
from xunlu.errors import InvalidInputError
from xunlu.periods import CHINA_OFFSET, DAY
from xunlu.v1 import index_pb2 as pb

MAX_KEYS = 50
MAX_BARS = 62

_KEYS = {
    pb.FACET_CATEGORY: Key.CATEGORY,
    pb.FACET_EFFECT: Key.EFFECT,
    pb.FACET_GRADE: Key.GRADE,
    pb.FACET_DISTRICT: Key.DISTRICT,
    pb.FACET_SOURCE: Key.SOURCE,
    pb.FACET_ROAD: Key.ROAD,
}


def breakdown(facet: pb.Facet.ValueType, tries: Tries) -> pb.Breakdown:
    if facet in _KEYS:
        return pb.Breakdown(facet=facet, counts=keyed(_KEYS[facet], tries, MAX_KEYS))
    if facet == pb.FACET_PUBLISHED:
        return pb.Breakdown(facet=facet, counts=_published(tries))
    if facet == pb.FACET_IN_FORCE:
        return pb.Breakdown(facet=facet, counts=_in_force(tries))
    raise InvalidInputError(f"There is no facet {facet}.")


def keyed(key: Key, tries: Tries, limit: int | None = None) -> list[pb.Count]:
    """The greatest counts of one kind of key, greatest first."""
    columns = tries.matches.columns
    table, words = columns.keys[key], columns.vocabulary.words
    labels = np.empty(len(words), ROW)  # by code; only those of the matches are ever touched

    def count(matches: Matches) -> Counts:
        selection = matches.without(key)
        rows = table.of(selection.parts if key.of_parts else selection.slots)
        owners, codes, offered = table["owner"][rows], table["word"][rows], table["label"][rows]
        is_offered = offered != NONE
        labels[codes] = NONE
        labels[codes[is_offered]] = offered[is_offered]
        slots = columns.parts["owner"][owners] if key.of_parts else owners
        return count_notices(columns, slots, codes)

    codes, notices = tries.totals(count)
    order = np.argsort(-notices, kind="stable")
    order = order[labels[codes[order]] != NONE][:limit]
    shown = (each.tolist() for each in (codes[order], labels[codes[order]], notices[order]))
    return [
        pb.Count(key=words[code], label=words[label], notices=count)
        if key == Key.DISTRICT
        else pb.Count(key=words[label], notices=count)
        for code, label, count in zip(*shown, strict=True)
    ]


def _published(tries: Tries) -> list[pb.Count]:
    columns = tries.matches.columns
    published = columns.tetrads["published"]
    bars = _bars(published[tries.matches.selection.slots])
    starts, ends = (_seconds(each) for each in (bars, bars + 1))

    def count(matches: Matches) -> Counts:
        slots = matches.selection.slots
        at = np.searchsorted(starts, published[slots], "right") - 1
        within = (at >= 0) & (published[slots] < ends[at])
        return count_notices(columns, slots[within], at[within])

    return _timeline(bars, tries.totals(count)) if len(bars) else []


def _bars(published: Array) -> Array:
    """The finest run of days, months or years that holds some moments."""
    dated = (published[np.isfinite(published)] + CHINA_OFFSET).astype(np.int64)
    moments = dated.view("datetime64[s]")
    for unit in "DMY" if len(dated) else "":
        first, last = np.array([moments.min(), moments.max()]).astype(f"datetime64[{unit}]")
        if (last - first).astype(int) < MAX_BARS:
            return np.arange(first, last + 1)
    # A stray date centuries away must not push the others out, so the empty years go.
    return np.unique(moments.astype("datetime64[Y]"))[-MAX_BARS:]


def _in_force(tries: Tries) -> list[pb.Count]:
    columns, interval = tries.matches.columns, tries.matches.limits.interval
    start = math.floor(interval[0] if interval else time.time())
    bars = np.datetime64((start + CHINA_OFFSET) // DAY, "D") + np.arange(DAYS_AHEAD)
    midnights, parts = _seconds(bars).tolist(), columns.windows["owner"]

    def count(matches: Matches) -> Counts:
        rows = columns.windows.of(matches.without(TIME).parts)
        rows = windows.overlapping(columns, rows, midnights[0], midnights[-1] + DAY)
        held = [windows.open_during(columns, rows, each, each + DAY) for each in midnights]
        days = np.repeat(np.arange(DAYS_AHEAD), list(map(len, held)))
        slots = columns.parts["owner"][parts[np.concatenate(held)]]
        return count_notices(columns, slots, days)

    return _timeline(bars, tries.totals(count))


def _seconds(bars: Array) -> Array:
    """When some days, months or years begin in China."""
    return bars.astype("datetime64[s]").astype(np.int64) - CHINA_OFFSET


def _timeline(bars: Array, counts: Counts) -> list[pb.Count]:
    notices = dict(zip(counts.keys.tolist(), counts.notices.tolist(), strict=True))
    return [pb.Count(key=str(bar), notices=notices.get(at, 0)) for at, bar in enumerate(bars)]
