"""Whether two wordings are one notice. Every difference counts unless it is plainly harmless."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from index_svc.lexicon import FACT_WORDS, PLAIN_WORDS
from index_svc.reposts.likeness import Likeness
from index_svc.reposts.occasion import UNDATED
from index_svc.reposts.wording import any_of

_SHARED = 0.5
"""The least share of the longer wording that both must have."""
_CONTEXT = 8
"""How far around a change its context reaches, in characters."""
_SENTENCE = 12
_LONGEST_WORD = max(map(len, PLAIN_WORDS))

_PLACE = r"\w\w(?<![道线条的])(?:路(?![线段面况])|[街巷桥站村镇县]|大道|隧道|高速)"  # 解放路
_FACT = re.compile(rf"{any_of(*FACT_WORDS)}|{_PLACE}|\d+|[周期][一二三四五六日]")
_MEASURE = re.compile(any_of("measure", "reversal"))
_PLAIN = re.compile(f"(?:{'|'.join(sorted(PLAIN_WORDS))})*")
_COURTESY = re.compile("请|谅解|不便|为保障|为确保|特此|提醒")
_WHEREABOUTS = re.compile("门前|门口|附近|周边|沿线|路口|交叉口")
_VOICE = re.compile(  # a site's or a bureau's own words, as in 据央视新闻消息
    "据|记者|消息|新闻|[日晚]报|原标题|编辑|关注|客户端|公众?号|朋友|市民|提醒|特此|交警|[支大]队"
)
_ANNOUNCES = re.compile("这|以下|如下|原标题")  # 注意,这条路要封闭


class _Change(NamedTuple):
    """One wording's side of a difference. It is empty where the other has an addition."""

    words: str
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.words[self.start : self.end]

    def near(self, pattern: re.Pattern[str], reach: int = _CONTEXT) -> bool:
        return bool(pattern.search(self.words, max(self.start - reach, 0), self.end + reach))


@lru_cache(maxsize=1024)  # a family is sorted out afresh whenever it gains a variant
def same_notice(one: Likeness, other: Likeness) -> bool:
    """Whether two likenesses of one family are copies of one notice."""
    if not _same_occasion(one, other):
        return False
    if one.county and other.county and one.county != other.county:
        return False
    if one.headline and other.headline and one.headline != other.headline:
        return False
    if not (one.words and other.words):
        return False
    enough = _SHARED * max(len(one.words), len(other.words))
    if LCSseq.similarity(one.words, other.words) < enough:  # a bound, and far quicker to find
        return False
    changes = list(_changes(one.words, other.words))
    if len(one.words) - sum(len(ours.text) for ours, _ in changes) < enough:
        return False
    return all(_harmless(ours, theirs, one.names) for ours, theirs in changes)


def _same_occasion(one: Likeness, other: Likeness) -> bool:
    """A bureau issues a notice again next year, but no paper runs its report again."""
    undated = UNDATED in (one.occasion, other.occasion)
    return one.occasion == other.occasion or (undated and one.is_report and other.is_report)


def _changes(one: str, other: str) -> Iterator[tuple[_Change, _Change]]:
    ours = theirs = 0
    for start, other_start, size in SequenceMatcher(None, one, other).get_matching_blocks():
        if 0 < size < 3 and (start, other_start) != (0, 0):
            continue  # a character or two in common is chance
        if start > ours or other_start > theirs:
            yield _Change(one, ours, start), _Change(other, theirs, other_start)
        ours, theirs = start + size, other_start + size


def _harmless(ours: _Change, theirs: _Change, names: tuple[str, ...]) -> bool:
    sides = (ours, theirs)
    if _reworded(ours, theirs):
        return True
    if all(side.start == 0 for side in sides) or all(side.end == len(side.words) for side in sides):
        swapped = all(side.text for side in sides)
        if any(_may_be_place(side, swapped=swapped) for side in sides):
            return False
        return _adds_nothing(ours, theirs.words, names) and _adds_nothing(theirs, ours.words, names)
    return all(side.near(_COURTESY) and not side.near(_FACT, 4) for side in sides)


def _reworded(ours: _Change, theirs: _Change) -> bool:
    """Whether both sides are plain words, once widened to take in what they share: 实行, 实施."""
    if any(_touches_fact(side) for side in (ours, theirs)):
        return False
    return any(
        all(
            _PLAIN.fullmatch(side.words, max(side.start - before, 0), side.end + after)
            for side in (ours, theirs)
        )
        for before in range(_LONGEST_WORD)
        for after in range(_LONGEST_WORD)
    )


def _touches_fact(side: _Change) -> bool:
    """Whether a change holds a fact or cuts into one, as 和 does into 和平路."""
    around = _FACT.finditer(side.words, max(side.start - _CONTEXT, 0), side.end + _CONTEXT)
    return any(fact.start() < side.end and side.start < fact.end() for fact in around)


def _may_be_place(side: _Change, *, swapped: bool) -> bool:
    """Whether an opening or an ending may be a name of no known form: 沃尔玛门前 + 封闭."""
    text = side.text
    if not text:
        return False
    if _WHEREABOUTS.search(text):
        return True
    return not _VOICE.search(text) and (swapped or len(text) < _SENTENCE)


def _adds_nothing(side: _Change, other: str, names: tuple[str, ...]) -> bool:
    """Whether a lead-in or a footer only repeats the other wording's facts."""
    text = side.text
    if any(fact not in other for fact in _FACT.findall(text)):
        return False
    if not _MEASURE.search(text):
        return True
    # A measure may be a further one, at a place that has not been recognised.
    return side.start == 0 and bool(_ANNOUNCES.search(text) or any(name in text for name in names))
