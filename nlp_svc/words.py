"""Words: jieba's segmentation with names and a user's words kept whole, tags, search terms."""

import re
import warnings
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

from nlp_svc.dictionary import Dictionary, Span
from nlp_svc.names import Passage

NAME_TAG = "ns"

_CACHED_WORDS = 100_000
_PIECE = re.compile(r"[^\W_]+")  # G4-G5 has the pieces G4 and G5
_SHORT_FORM = re.compile(r"^.+(?:高速|高架|立交)(?=公路$|[路桥]$)")  # 包茂高速 for 包茂高速公路
_NUMERAL = "[一二三四五六七八九十]"
# 十一号线 does not hold 一号线
_NUMBERED = re.compile(rf"(?<!{_NUMERAL})({_NUMERAL}{{2,}}+)(?:号线|路)$")


class _Library(NamedTuple):
    cut: Callable[[str], list[str]]
    cut_for_search: Callable[[str], list[str]]
    tag: Callable[[str], Iterable[tuple[str, str]]]


class Segmenter:
    """Cuts folded text. What depends on a word alone, such as its parts, is remembered."""

    def __init__(
        self, library: Literal["rjieba", "jieba"] = "rjieba", dictionary: Dictionary | None = None
    ) -> None:
        self._library = _load_jieba() if library == "jieba" else _load_rjieba()
        self._dictionary = dictionary or Dictionary({})
        self.parts = lru_cache(_CACHED_WORDS)(self._parts)
        self._tag = lru_cache(_CACHED_WORDS)(self._find_tag)
        self._terms = lru_cache(_CACHED_WORDS)(self._join_terms)

    def cut_plain(self, folded: str) -> list[str]:
        """The words that the library finds, with no regard to names or the user's dictionary."""
        return self._library.cut(folded)

    def cut(self, passage: Passage, plain: list[str] | None = None) -> list[str]:
        """The folded words, punctuation and white space, which join up to the whole passage.

        `plain` saves work if it is what `cut_plain` gave for the whole passage.
        """
        folded = passage.folded
        if not plain or sum(map(len, plain)) != len(folded):
            plain = self.cut_plain(folded)
        if not (whole := self._kept_whole(passage)):
            return plain
        edges = list(accumulate(map(len, plain), initial=0))

        def between(start: int, end: int) -> list[str]:
            first, last = bisect_left(edges, start), bisect_left(edges, end)
            if (edges[first], edges[last]) == (start, end):
                return plain[first:last]
            return self.cut_plain(folded[start:end])  # a word ran into a name, as 有桂柳 does

        words: list[str] = []
        done = 0
        for start, end in whole:
            words += between(done, start)
            words.append(folded[start:end])
            done = end
        return words + between(done, len(folded))

    def tags(self, words: list[str], passage: Passage) -> list[str]:
        """A part-of-speech tag for each word that `cut` gave."""
        names = {(name.start, name.end) for name in passage.names}
        return [
            self._dictionary.tags.get(word) or (NAME_TAG if span in names else self._tag(word))
            for word, span in zip(words, _spans(words), strict=True)
        ]

    def terms(self, words: list[str]) -> str:
        """What a text is indexed under: each word and then its parts, joined by spaces."""
        return " ".join(filter(None, map(self._terms, words)))

    def _kept_whole(self, passage: Passage) -> list[Span]:
        """The names and the user's words, in order. Of two that overlap, the longer is kept."""
        names = [(name.start, name.end) for name in passage.names]
        if not (own := self._dictionary.find(passage.folded)):
            return names
        kept, taken = [], bytearray(len(passage.folded))
        for start, end in sorted(own + names, key=lambda span: span[0] - span[1]):
            if not any(taken[start:end]):
                taken[start:end] = b"\1" * (end - start)
                kept.append((start, end))
        return sorted(kept)

    def _join_terms(self, word: str) -> str:
        return " ".join((as_term(word), *self._parts(word))) if is_term(word) else ""

    def _parts(self, word: str) -> tuple[str, ...]:
        """The plain parts of a word, and the user's words inside it."""
        own = (word[start:end] for start, end in self._dictionary.find(word))
        inner = [as_term(part) for part in own if part != word]
        return tuple(dict.fromkeys([*self.plain_parts(word), *inner]))

    def plain_parts(self, word: str) -> tuple[str, ...]:
        """The shorter words inside a word: 包茂高速公路 has 包茂, 高速, 包茂高速 and more."""
        if len(word) <= 2:
            return ()
        inner = self._library.cut_for_search(word)
        parts = [piece for part in inner for piece in _PIECE.findall(part)]
        parts += _SHORT_FORM.findall(term := as_term(word))
        cut = range(number.start() + 1, number.end(1)) if (number := _NUMBERED.search(word)) else ()
        return tuple(
            part for part in dict.fromkeys(parts) if part != term and word.rfind(part) not in cut
        )

    def _find_tag(self, word: str) -> str:
        """A word that the tagger would split takes the tag of its head, which comes last."""
        *_, (_, tag) = self._library.tag(word)
        return tag


def is_term(word: str) -> bool:
    """Whether a word is more than punctuation or white space."""
    return _PIECE.search(word) is not None


def as_term(word: str) -> str:
    """Terms are joined by spaces, so a name such as `G65 包茂高速` loses its own."""
    return "".join(word.split())


def as_written(words: list[str], passage: Passage) -> list[str]:
    """The original spelling of each word that `Segmenter.cut` gave."""
    return [passage.original[start:end] for start, end in _spans(words)]


def _spans(words: list[str]) -> Iterator[Span]:
    return pairwise(accumulate(map(len, words), initial=0))


def _load_rjieba() -> _Library:
    import rjieba

    return _Library(rjieba.cut, rjieba.cut_for_search, rjieba.tag)


def _load_jieba() -> _Library:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # its source has old escapes and imports pkg_resources
        import jieba
        import jieba.posseg

    tokenizer = jieba.Tokenizer()
    # `initialize` would log, and unmarshal whatever anyone has left at /tmp/jieba.cache.
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    tagger = jieba.posseg.POSTokenizer(tokenizer)
    return _Library(tokenizer.lcut, tokenizer.lcut_for_search, tagger.cut)
