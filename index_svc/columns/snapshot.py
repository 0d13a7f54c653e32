"""The columns as they stood at one commit."""

from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np

from index_svc.columns.layout import NONE, ROW, Key
from index_svc.columns.table import Array, Mask, Rows, Table


class Vocabulary:
    """Words and their codes. It only grows, so every snapshot shares it."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = list(words)
        self.codes = {word: code for code, word in enumerate(self.words)}

    def add(self, word: str) -> int:
        if word not in self.codes:
            self.words.append(word)
            self.codes[word] = len(self.words) - 1
        return self.codes[word]


class Columns:
    """A tetrad's row is its slot. One that is rewritten gets a new slot, and the old one dies."""

    def __init__(
        self,
        tables: dict[str, Table],
        live: Mask,
        slots: Rows,
        vocabulary: Vocabulary,
        shapes: Callable[[Array], Array],
    ) -> None:
        self.tetrads, self.parts = tables["tetrads"], tables["parts"]
        self.windows, self.spots = tables["windows"], tables["spots"]
        self.keys = {key: tables[key.name] for key in Key}
        self.live = live
        self._slots = slots
        """By number. The last is NONE, and stands for any greater number."""
        self.vocabulary = vocabulary
        self.shapes = shapes
        """Gives the geometries that have some digests."""

    def slots(self, numbers: Array | Iterable[int]) -> Rows:
        """The slot of each of these tetrads, or NONE."""
        wanted = numbers if isinstance(numbers, np.ndarray) else np.fromiter(numbers, np.intp)
        return self._slots.take(wanted, mode="clip")

    def numbers(self, slots: Rows) -> list[int]:
        numbers: list[int] = self.tetrads["number"][slots].tolist()
        return numbers

    @cached_property
    def copies(self) -> Rows:
        """The slots whose notices have other copies, by notice and then oldest first."""
        slots = np.flatnonzero(self.live & (self.tetrads["notice"] != NONE))
        order = [self.tetrads[name][slots] for name in ("number", "seniority", "notice")]
        return slots[np.lexsort(order)]

    @cached_property
    def ranks(self) -> Array:
        """For each slot, where it stands in `copies`, or NONE."""
        ranks = np.full(len(self.live), NONE, ROW)
        ranks[self.copies] = np.arange(len(self.copies))
        return ranks

    @cached_property
    def notices(self) -> Rows:
        """For each of `copies`, the slot of the oldest copy of its notice."""
        shared = self.tetrads["notice"][self.copies]
        return self.copies[np.searchsorted(shared, shared)]

    @cached_property
    def size(self) -> int:
        """How many tetrads there are."""
        return int(np.count_nonzero(self.live))
