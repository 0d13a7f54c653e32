"""What a query means: which tetrads match, which terms score and what is highlighted."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from whoosh.qparser import plugins, syntax
from whoosh.query import And, Not, Or, Query, Term

from index_svc import fields, weights
from index_svc.engines import EVERYTHING, Snapshot
from index_svc.lexicon import (
    FUNCTION_WORDS,
    alternatives,
    is_asking,
    is_line,
    is_name,
    short_form,
    spellings,
)
from index_svc.segmenter import Segmenter
from index_svc.syntax import Juxtaposed, parse
from xunlu.text import fold
from xunlu.v1.nlp_pb2 import Word

PROSE_WORDS = 4
SENTENCE_SUBJECTS = 3
SENTENCE_CHARACTERS = 9
"""Prose is a sentence if it is the whole query, this long, and has that many subjects."""
ENOUGH_FOR_A_SENTENCE = 10
"""Few of its answers repeat all a sentence's words, so it falls back on any of them sooner."""

_VEHICLES = ("车", "线", "汽车", "公车")
_ROUTE_NUMBER = re.compile(r"[GSXY]\d+")
_QUESTION = re.compile(
    r"[吗呢嘛?？]|[没么不]\s*$|没有|有没|是否|能否|可否|(.)不\1|怎|什么|啥|哪|何时|多久|几点|几号|路况|情况"
)


class Meaning:
    """A query, read. Its trees are in the nodes that engines take."""

    def __init__(self, text: str, segment: Segmenter) -> None:
        self._text, self._root = text, parse(text)
        leaves = list(_positive_leaves(self._root))
        texts = list(dict.fromkeys(leaf.text for leaf in leaves))
        self._said = dict(zip(texts, segment(texts) if texts else [], strict=True))
        self._words = self._without_function_words(leaves)
        self.subject = " ".join(texts)
        """The query without its operators and exclusions."""
        self.words = list(dict.fromkeys(w.term for each in self._words.values() for w in each))
        self.names = list(filter(is_name, self.words))
        """The words that may be roads, stations and lines."""
        self._is_sentence = (
            len(leaves) == 1
            and self._is_prose(self.subject)
            and len(self._words[self.subject]) >= SENTENCE_SUBJECTS
            and sum(len(word.term) for word in self._said[self.subject]) >= SENTENCE_CHARACTERS
        )

        self.terms: list[Term] = []
        """The query's words in each field: the terms of eq. 3."""
        self.scoring: list[Query] = []
        """What BM25 adds up."""
        self.highlights: set[str] = set()
        for leaf in leaves:
            self._weigh(leaf)
        self.terms = list(dict.fromkeys(self.terms))
        self.scoring = list(dict.fromkeys(self.scoring))

    @cached_property
    def strict(self) -> Query:
        """Matches tetrads with all the words."""
        return self._whole(strict=True)

    @cached_property
    def relaxed(self) -> Query:
        """Matches tetrads with any of them. Quotes, exclusions and AND still bind."""
        return self._whole(strict=False)

    def is_too_strict(self, snapshot: Snapshot) -> bool:
        """Whether it is a sentence, and a few tetrads but no more have all its words."""
        if not self._is_sentence:
            return False
        strict = snapshot.count(self.strict)
        return 0 < strict < ENOUGH_FOR_A_SENTENCE and snapshot.count(self.relaxed) > strict

    def _without_function_words(self, leaves: list[syntax.TextNode]) -> dict[str, Sequence[Word]]:
        kept: dict[str, Sequence[Word]] = {
            text: [word for word in words if word.term not in FUNCTION_WORDS]
            for text, words in self._said.items()
        }
        return kept if any(kept.values()) or any(map(_is_quoted, leaves)) else self._said

    def _weigh(self, leaf: syntax.TextNode) -> None:
        words, field = self._words[leaf.text], leaf.fieldname
        if (string := fields.characters(leaf.text)) and self._is_exact(leaf):
            self.highlights.add(string)
            self.scoring += weights.strings(string, field, weights.STRING)
        if not _is_quoted(leaf):
            self.highlights |= {form for w in words for form in (w.term, *alternatives(w.term))}
        self.terms += weights.classic_terms(words, field, leaf.boost)
        # What prose asks, such as 怎么 or 多少, tells its answers from others on its subject.
        scored = self._said[leaf.text] if self._is_prose(leaf.text) else words
        self.scoring += weights.summands(scored, field, leaf.boost)

    def _is_prose(self, text: str) -> bool:
        return not self.names and len(self._said[text]) >= PROSE_WORDS

    def _is_exact(self, leaf: syntax.TextNode) -> bool:
        """Whether a leaf is an exact string: quoted, or a lone character, or only punctuation."""
        lone = len(leaf.text) == 1 and bool(self._words[leaf.text])
        return _is_quoted(leaf) or lone or not any(self._said.values())

    def _whole(self, strict: bool) -> Query:
        tree = self._tree(self._root, strict, negated=False)
        if tree is not None:
            return tree
        # Nothing but operators and brackets must not pass for a search for everything.
        string = fields.characters(self._text)
        return Or(weights.strings(string, None)) if string else EVERYTHING

    def _tree(self, node: syntax.SyntaxNode, strict: bool, negated: bool) -> Query | None:
        if isinstance(node, syntax.TextNode):
            return self._leaf(node, strict, negated)
        if not isinstance(node, syntax.GroupNode):
            return None
        negated = negated or isinstance(node, syntax.NotGroup)
        clauses = [
            (child, tree)
            for child in node
            if (tree := self._tree(child, strict, negated)) is not None
        ]
        trees = [tree for _, tree in clauses]
        if not trees:
            return None
        if isinstance(node, syntax.NotGroup):
            return Not(trees[0])
        if isinstance(node, syntax.OrGroup):
            return Or(trees)
        if strict or negated or not isinstance(node, Juxtaposed):
            return And(trees)
        binding = [tree for child, tree in clauses if _binds(child)]
        if any(_binds(child) and any(_positive_leaves(child)) for child, _ in clauses):
            return And(binding)  # what binds is enough, and the other words only add to the score
        optional = [tree for child, tree in clauses if not _binds(child)]
        return And([*binding, Or(optional)] if optional else binding)

    def _leaf(self, leaf: syntax.TextNode, strict: bool, negated: bool) -> Query | None:
        if not (string := fields.characters(leaf.text)):
            return None
        if negated or self._is_exact(leaf):
            return Or(weights.strings(string, leaf.fieldname))
        within = weights.within(leaf.fieldname)
        words = [_word(word, within, strict) for word in self._wanted(leaf.text, strict)]
        return (And if strict else Or)(words) if words else None

    def _wanted(self, text: str, strict: bool) -> Sequence[Word]:
        """The words of a run that a match must have. One that was typed apart always counts."""
        if strict and len(said := self._said[text]) == 1:
            return said
        # In 10路车 the last word only says what 10路 is.
        words = [
            word
            for before, word in pairwise([Word(), *self._words[text]])
            if not (is_line(before.term) and word.term in _VEHICLES)
        ]
        if self.names and _QUESTION.search(fold(text)):
            # 10路改道了吗 must also find that 10路 is not running at all.
            return [word for word in words if word.term in self.names or not is_asking(word.term)]
        return words


def _word(word: Word, within: Sequence[str], strict: bool) -> Query:
    """Matches a word however a document was cut, by looking for its characters in a row."""
    written = word.term if _is_whole(word.term) else short_form(word.term)
    # Eq. 3 takes any word, and has no score for a synonym.
    forms = dict.fromkeys([written, *(alternatives if strict else spellings)(word.term)])
    ways = [
        Term(field, form) if _is_whole(form) else weights.string(field, form)
        for form in forms
        for field in within
        # G6 is also a car and G109 a train: only where it was read as a road is it 京藏高速.
        if form == written or field == "place" or not _ROUTE_NUMBER.fullmatch(form)
    ]
    # Scattered parts are a last resort: 两江机场 finds 两江国际机场.
    if not strict and word.parts and set(word.term) <= set("".join(word.parts)):
        ways.append(And([Or([Term(field, part) for field in within]) for part in word.parts]))
    return Or(ways)


def _is_whole(word: str) -> bool:
    """Whether a word must match whole: 10路 is not in 110路, nor 十路 in 经十路."""
    return word[0].isascii() or word[-1].isascii() or is_line(word)


def _is_quoted(node: syntax.SyntaxNode) -> bool:
    return isinstance(node, plugins.PhrasePlugin.PhraseNode)


def _binds(node: syntax.SyntaxNode) -> bool:
    """Whether a clause holds even when any word is enough."""
    if isinstance(node, Juxtaposed):
        return all(map(_binds, node))
    return _is_quoted(node) or isinstance(node, syntax.NotGroup | syntax.AndGroup)


def _positive_leaves(node: syntax.SyntaxNode) -> Iterator[syntax.TextNode]:
    if isinstance(node, syntax.TextNode):
        yield node
    elif isinstance(node, syntax.GroupNode) and not isinstance(node, syntax.NotGroup):
        for child in node:
            yield from _positive_leaves(child)
