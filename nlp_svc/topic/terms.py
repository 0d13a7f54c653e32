"""The terms of a text, which are the axes of its vector in eq. 2."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain

from nlp_svc.topic.forms import find_form
from nlp_svc.words import Segmenter
from xunlu.text import fold

JUDGED_CHARS = 1_500
"""A text shows its subject within this many characters, and the rest is not read."""

_CACHED_WORDS = 50_000
_WORD = re.compile(r"[一-鿿]+|[A-Z]+")
# No vector can know every street, so 人民路 and a lone 路 also count as the term …路.
_STREET_ENDING = re.compile(r"[路街桥巷]$")


class TopicTerms:
    """Turns text into terms: its words and their parts. A user's dictionary plays no part."""

    def __init__(self, segmenter: Segmenter) -> None:
        self._segmenter = segmenter
        self._of_word = lru_cache(_CACHED_WORDS)(self._find_terms)

    def __call__(self, text: str) -> list[str]:
        return self.of_text(self.cut(text))

    def cut(self, text: str) -> list[str]:
        """The folded words of as much of a text as is judged."""
        return self._segmenter.cut_plain(fold(text[:JUDGED_CHARS]))

    def of_text(self, words: list[str]) -> list[str]:
        """The terms of a whole text, from its words."""
        terms = self.of_words(words)
        if form := find_form("".join(words).strip()):
            terms.append(form)
        return terms

    def of_words(self, words: Iterable[str]) -> list[str]:
        return list(chain.from_iterable(map(self._of_word, words)))

    def _find_terms(self, word: str) -> tuple[str, ...]:
        if not _WORD.fullmatch(word):
            return ()
        terms = [term for term in (word, *self._segmenter.plain_parts(word)) if len(term) > 1]
        if len(word) != 2 and (ending := _STREET_ENDING.search(word)):
            terms.append(f"…{ending[0]}")
        return tuple(terms)
