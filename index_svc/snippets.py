"""Titles and passages, with a query's matches marked."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from itertools import islice

from xunlu.text import fold
from xunlu.v1.index_pb2 import Fragment

PASSAGE = 120
"""Characters in a snippet, unless it must grow to finish a match."""
_LEAD = 30
_MATCHES_WEIGHED = 100
_SENTENCE_END = re.compile(r"[。!?;\n]\s*")
_ELLIPSIS = "…"


class Highlighter:
    def __init__(self, strings: Iterable[str]) -> None:
        longest_first = sorted(strings, key=len, reverse=True)
        choices = [r"\s*".join(map(re.escape, string)) for string in longest_first]
        self._pattern = re.compile("|".join(choices) or "(?!)")

    def title(self, title: str) -> list[Fragment]:
        return self._fragments(title, fold(title), 0, len(title))

    def snippet(self, text: str) -> list[Fragment]:
        """The earliest passage with the most different matches; the opening if there is none."""
        folded = fold(text)
        anchor = _most_varied(list(islice(self._pattern.finditer(folded), _MATCHES_WEIGHED)))
        start = max(anchor - _LEAD, 0)
        if start and (stops := list(_SENTENCE_END.finditer(folded, start, anchor))):
            start = stops[-1].end()
        return self._fragments(text, folded, start, min(start + PASSAGE, len(text)))

    def _fragments(self, text: str, folded: str, start: int, end: int) -> list[Fragment]:
        runs = []
        lead = _ELLIPSIS if start else ""
        for match in self._pattern.finditer(folded, start):
            if match.start() >= end:
                break
            runs += [
                (lead + text[start : match.start()], False),
                (text[slice(*match.span())], True),
            ]
            lead, start = "", match.end()
        tail = _ELLIPSIS if max(start, end) < len(text) else ""
        runs.append((lead + text[start:end] + tail, False))
        return [Fragment(text=run, highlighted=marked) for run, marked in runs if run]


def _most_varied(matches: list[re.Match[str]]) -> int:
    """Where the match starts that has the most different ones in its passage."""
    starts, words = list(map(re.Match.start, matches)), list(map(re.Match.group, matches))
    anchor, most, possible = 0, 0, len(set(words))
    for first, start in enumerate(starts):
        variety = len(set(words[first : bisect_left(starts, start + PASSAGE - _LEAD)]))
        if variety > most:
            anchor, most = start, variety
        if most == possible:
            break
    return anchor
