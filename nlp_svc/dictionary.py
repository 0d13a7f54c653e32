"""A user's own words, from a file in jieba's format."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Self

from ahocorasick_rs import AhoCorasick

from nlp_svc.tables import read_table

Span = tuple[int, int]

# 漓江东线 20 ns. Only a Latin word may hold a space: 漓江 东线 is two words on one line.
_ENTRY = re.compile(
    r"(?P<word>(?=\S*[^\W_])\S++(?: [A-Z]{4}\S*+)*)"
    r"(?: (?P<frequency>\d+)(?:\.0)?)?(?: (?P<tag>[A-Z]{1,4}))?"
)
_INSIDE_CODE = re.compile(r"(?<=[A-Z])[A-Z]|(?<=\d)\d")  # K1 is not a word of K12


class Dictionary:
    """Folded words, each with its part-of-speech tag or an empty one."""

    def __init__(self, tags: Mapping[str, str]) -> None:
        self.tags = tags
        self._words = AhoCorasick(tags)

    @classmethod
    def load(cls, path: Path) -> Self:
        tags = {}
        for row in read_table(path):
            if not (entry := _ENTRY.fullmatch(" ".join(row.cells))):
                raise row.error(
                    "one word, then an optional frequency and tag, as in 漓江东线 20 ns"
                )
            if entry["frequency"] != "0":  # jieba's way to say that it is no word
                tags[entry["word"]] = (entry["tag"] or "").lower()
        return cls(tags)

    def find(self, folded: str) -> list[Span]:
        """Where the words stand in a text. They may overlap."""
        if not self.tags:
            return []
        found = self._words.find_matches_as_indexes(folded, overlapping=True)
        return [
            (start, end)
            for _, start, end in found
            if not _INSIDE_CODE.match(folded, start) and not _INSIDE_CODE.match(folded, end)
        ]
