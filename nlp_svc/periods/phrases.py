"""Builds periods from the ranges, durations and limits on days that a text gives in turn."""

import re
from datetime import date, timedelta
from operator import attrgetter

from nlp_svc.periods.anchors import Anchors, Stretch
from nlp_svc.periods.days import Lean
from nlp_svc.periods.drafts import Draft, latest
from nlp_svc.periods.endings import Endings
from nlp_svc.periods.ranges import Range, find_ranges
from nlp_svc.periods.recurrence import Recurrence, find_recurrences
from nlp_svc.periods.repeats import Repeats
from nlp_svc.periods.senses import ASIDES, Sense, TimePhrase
from nlp_svc.periods.signature import find_signature
from nlp_svc.periods.wording import Cue, lean_of, read_wording, sense_of
from xunlu.durations import Duration, find_durations

_FAR = 300  # how far a date lends its year to the next
_ADJOINING = 4
_INHERITED = frozenset({Cue.PLANNED, Cue.DAILY, Cue.FORECASTER})  # along a list
_SAME_ROW = re.compile(r"(?:(?!封闭|管制|停运|施工)[^。]){0,16}")  # of a timetable
_LONGEST_MEASURE = timedelta(3660)  # anything longer is a toll term or a concession
_MEASURE_FOLLOWS = re.compile(r"[^。;\n]{0,30}?(?:封闭|管制|禁行|禁止|限行|停运|中断)")
_SENTENCE_END = re.compile(r"[。\n]")


def find_times(folded: str, published: date | None, *, in_title: bool = False) -> list[TimePhrase]:
    """Return every time phrase in order. One whose day cannot be known is left out.

    >>> [phrase] = find_times("3月5日至20日封闭", date(2026, 3, 2))
    >>> phrase.period.end.ToJsonString()
    '2026-03-20T16:00:00Z'
    """
    drafts = _Reader(folded, published).read()
    return [phrase for draft in drafts for phrase in draft.phrases(in_title=in_title)]


class _Reader:
    """Reads left to right, since each part adds to what came before it."""

    def __init__(self, text: str, published: date | None) -> None:
        self._text = text
        self._signature = find_signature(text)
        self._anchors = Anchors(text, published or (self._signature and self._signature.day))
        self._drafts: list[Draft] = []
        self._repeats = Repeats(text, self._drafts)
        self._endings = Endings(text, self._drafts)
        self._cues: set[Cue] = set()  # those of the range before
        self._reported: date | None = None  # the dateline, which dates a later 记者8日获悉
        self._done = 0  # where the range before ends

    def read(self) -> list[Draft]:
        rules = list(find_recurrences(self._text))
        parts: list[Range | Duration | Recurrence] = [
            *find_ranges(_blank(self._text, rules)),
            *find_durations(self._text),
            *rules,
        ]
        for part in sorted(parts, key=attrgetter("start")):
            if isinstance(part, Range):
                self._read_range(part)
                self._done = part.end
            elif isinstance(part, Duration):
                self._repeats.settle()
                self._endings.read_duration(part)
            else:
                self._repeats.read_rule(part)
        self._repeats.settle()
        self._demote()
        return self._drafts

    def _read_range(self, found: Range) -> None:
        cues = self._cues_of(found)
        sense = sense_of(found, cues)
        if found.hours and sense is Sense.PERIOD and self._repeats.read_hours(found, cues):
            return
        self._repeats.settle()
        last_day = self._anchors.last_day
        stretch = self._place(found, sense, cues)
        if stretch is None:
            return
        if Cue.DATELINE in cues and found.first.month and self._anchors.published:
            self._anchors.published = stretch.opens.date()  # a reprint keeps the writer's 今天
        today = self._anchors.published
        deadline = cues and Cue.DEADLINE in cues and Cue.TALLY not in cues
        if deadline and today and stretch.opens.date() > today:
            sense = Sense.END  # 截止3月20日, which is no report while it lies ahead
        if sense is Sense.END:
            self._endings.read_end(found, stretch, cues)
            return
        began_long_ago = not found.last and self._anchors.is_old(stretch.opens)
        if found.vague and (sense is Sense.MOMENT or began_long_ago) and self._is_too_vague(found):
            sense, self._anchors.last_day = Sense.BACKGROUND, last_day
        draft = _draft(found, stretch, sense, cues)
        if last_day is None and found.last and found.hours:
            draft.hours = (found.first.minutes or 0, found.last.minutes or 0)
        if sense not in ASIDES:
            self._join(found, draft, stretch, cues)
            self._endings.read_start(draft, stretch)
        self._repeats.add(draft)
        self._endings.apply_waiting(found.start)

    def _is_too_vague(self, found: Range) -> bool:
        """Whether 明年年底 or 7月份 stands with no measure: it names no day on which one starts."""
        first = found.first
        broad = not first.part or (first.month == "12" and first.part == "底")
        return broad and not (found.listed or _MEASURE_FOLLOWS.match(self._text, found.end))

    def _cues_of(self, found: Range) -> set[Cue]:
        """The cues around a range, and those that it inherits from the one before."""
        if self._signature and found.start == self._signature.start:
            return {Cue.REPORTED}
        cues = read_wording(self._text, found.start, found.end, self._done)
        if found.listed:
            cues |= self._cues & _INHERITED
        if (
            self._cues
            and Cue.TIMETABLE in self._cues
            and _SAME_ROW.fullmatch(self._text, self._done, found.start)
        ):
            cues.add(Cue.TIMETABLE)
        if cues and found.first.dated:  # 5日首班车起 is no timetable
            cues.discard(Cue.TIMETABLE)
        self._cues = cues
        return cues

    def _place(self, found: Range, sense: Sense, cues: set[Cue]) -> Stretch | None:
        """Date a range. Background lends no day to what follows, nor history past its sentence."""
        anchors, last_day = self._anchors, self._anchors.last_day
        same_sentence = not _SENTENCE_END.search(self._text, self._done, found.start)
        before = latest(self._drafts, found.start, _FAR)
        follows = bool(before and (same_sentence or before.sense is Sense.PERIOD))
        lean = lean_of(found, sense, cues)
        if sense is Sense.END and before and before.opens and not before.closes:
            follows, lean = True, Lean.FUTURE
        elif sense is Sense.REPORTED and found.first.dated:
            anchors.last_day, follows = self._reported, False
        elif before and before.opens and not same_sentence and anchors.is_old(before.opens):
            follows = follows and bool(before.closes)
        stretch = anchors.place(found, lean, follows=follows)
        if sense is Sense.BACKGROUND and Cue.PLANNED not in cues:
            anchors.last_day = last_day
        elif sense is Sense.REPORTED and stretch and found.first.month:
            self._reported = anchors.last_day
        return stretch

    def _join(self, found: Range, draft: Draft, stretch: Stretch, cues: set[Cue]) -> None:
        """Tie a draft to the days that stand straight before it."""
        before = self._drafts[-1] if self._drafts else None
        if not (before and before.opens and before.whole_days) or before.sense in ASIDES:
            return
        if not found.first.dated:
            if before.sense is Sense.MOMENT and found.start - before.end <= _ADJOINING:
                draft.spans[:0] = self._drafts.pop().spans  # 3月5日 | 8:00-12:00
                draft.listed = before.listed
            return
        listed = found.listed and self._text[found.start - 1] != "," and Cue.STARTS not in cues
        if listed and draft.whole_days and (draft.closes or not found.vague):
            # Each day of 5日、7日、9日 is a period of its own.
            before.closes = before.closes or before.opens + timedelta(1)
            before.sense = draft.sense = Sense.PERIOD
            draft.closes = stretch.closes

    def _demote(self) -> None:
        """Make background of history, of terms of decades, and of a holiday that is spelt out."""
        spelt = any(d.sense is Sense.PERIOD and d.closes and not d.holiday for d in self._drafts)
        for draft in self._drafts:
            ended = draft.closes or (draft.opens if draft.sense is Sense.MOMENT else None)
            old = ended and self._anchors.is_old(ended)
            term = draft.opens and draft.closes and draft.closes - draft.opens > _LONGEST_MEASURE
            if old or term or (draft.holiday and spelt and not draft.recurs):
                draft.sense = Sense.BACKGROUND


def _draft(found: Range, stretch: Stretch, sense: Sense, cues: set[Cue]) -> Draft:
    draft = Draft([(found.start, found.end)], sense, stretch.opens, listed=found.listed)
    draft.whole_days, draft.holiday = found.first.minutes is None, bool(found.first.holiday)
    draft.holiday &= not found.first.feast_day
    draft.estimated, whole = found.hedged or found.vague, found.first.several_days
    if cues:
        draft.planned = Cue.PLANNED in cues
        draft.extension = Cue.EXTENDED in cues and not cues & {Cue.HELD, Cue.STARTS}
        draft.estimated |= Cue.ESTIMATED in cues
        draft.reopens = Cue.REOPENS in cues and not found.last
        whole = (whole or Cue.WHOLE_DAY in cues) and Cue.STARTS not in cues
    if found.last or (whole and draft.whole_days):
        draft.closes = stretch.closes
    elif draft.planned and (draft.reopens or Cue.ENDS in cues):
        draft.opens, draft.closes = None, stretch.closes
    return draft


def _blank(text: str, rules: list[Recurrence]) -> str:
    """Hide the weekdays of 周一至周五, which name no one day."""
    pieces, done = [], 0
    for rule in rules:
        pieces += [text[done : rule.start], "_" * (rule.end - rule.start)]
        done = rule.end
    return "".join([*pieces, text[done:]])
