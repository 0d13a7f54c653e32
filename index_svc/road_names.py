"""The roads, stations and lines that notices affect, found by how a name or its pinyin starts."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from index_svc.columns.layout import NONE, Key
from index_svc.columns.snapshot import Vocabulary
from index_svc.columns.table import Array, marked
from index_svc.matches import Matches
from index_svc.reposts.folding import count_notices
from xunlu.names import as_typed, name_key
from xunlu.pinyin import pinyin_keys


class RoadName(NamedTuple):
    name: str
    notices: int
    is_partial: bool
    """Whether none of its spellings was typed in full."""


def names_starting(matches: Matches, starts: Sequence[str]) -> dict[str, RoadName]:
    """Those that some matches affect, by `name_key`."""
    columns = matches.columns
    table, words = columns.keys[Key.ROAD], columns.vocabulary.words
    found = _spellings(columns.vocabulary).starting(table["label"], starts)
    chosen = marked(np.fromiter(found, np.intp), len(words) + 1)  # the last stands for NONE
    selected = marked(matches.selection.slots, len(columns.tetrads))
    slots, keys, labels = columns.parts["owner"][table["owner"]], table["word"], table["label"]
    rows = np.flatnonzero(chosen[labels] & selected[slots])
    names = dict(zip(keys[rows].tolist(), labels[rows].tolist(), strict=True))
    # A notice that calls a road by another of its names counts too.
    rows = np.flatnonzero(marked(keys[rows], len(words))[keys] & selected[slots])
    counts = count_notices(columns, slots[rows], keys[rows])
    return {
        words[key]: RoadName(words[names[key]], notices, found[names[key]])
        for key, notices in zip(counts.keys.tolist(), counts.notices.tolist(), strict=True)
    }


def spellings_of(name: str) -> frozenset[str]:
    typed = as_typed(name)
    return pinyin_keys(typed) | {typed, name_key(name)}


class _Spellings:
    """Each name of a vocabulary is spelt once, when it is first seen among the labels."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._words = vocabulary.words
        self._spelt = np.zeros(0, bool)
        self._by_initial: dict[str, list[tuple[str, int]]] = defaultdict(list)
        self._lock = threading.Lock()

    def starting(self, labels: Array, starts: Sequence[str]) -> dict[int, bool]:
        """The code of each name, and whether it was typed only in part."""
        found: dict[int, bool] = {}
        with self._lock:
            self._learn(labels[labels != NONE])
            for start in starts:
                for spelling, code in self._by_initial.get(start[0], ()):
                    if spelling.startswith(start):
                        found[code] = found.get(code, True) and spelling != start
        return found

    def _learn(self, codes: Array) -> None:
        self._spelt = np.pad(self._spelt, (0, len(self._words) - len(self._spelt)))
        for code in np.unique(codes[~self._spelt[codes]]).tolist():
            if not (name := self._words[code]).isdigit():
                for spelling in spellings_of(name):
                    self._by_initial[spelling[:1]].append((spelling, code))
            self._spelt[code] = True


_spellings = lru_cache(maxsize=1)(_Spellings)
"""An index that is rebuilt has a new vocabulary."""
