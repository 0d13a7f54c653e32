"""A statement: the names, effects and times that are about one set of roads."""

import re
from dataclasses import dataclass, field

from nlp_svc.impacts.effects import Cue
from nlp_svc.impacts.outline import Heading, Sentence
from nlp_svc.impacts.wordings import OTHER_HOURS
from nlp_svc.names import Passage
from nlp_svc.names.mentions import Reference
from nlp_svc.periods import Sense, TimePhrase
from xunlu.v1 import tetrad_pb2 as pb

MOST_CARRIED = 50
"""How many roads or times pass to another statement, which keeps the work linear."""

Term = Reference | Cue | TimePhrase
BESIDE_THE_POINT = (Heading.DETOUR, Heading.ASIDE)

_OTHER_HOURS = re.compile(f"{OTHER_HOURS}(?!.{{0,4}}(?:正常|照常|恢复|不[受限]))")
_OTHER_HOURS_REACH = 30
_WEATHER = re.compile(r"降[雨水雪]|[暴大阵][雨雪]|台风|预警|应急响应")
_WORDS = re.compile(r"[一-龥]+")
# An entry in a list has few words besides its names and times, and no verb.
_ENTRY_WORDS = 6
_WORDS_A_NAME = 4
_VERB = re.compile("[已将请可]|正在|正常|采取|进行|看到|位于|发车时间")


@dataclass(slots=True, eq=False)
class Statement:
    """A sentence, or the clauses of it that belong together."""

    passage: Passage
    masked: str
    sentence: Sentence
    start: int
    end: int
    subjects: list[Reference] = field(default_factory=list)
    detours: list[Reference] = field(default_factory=list)
    cues: list[Cue] = field(default_factory=list)
    times: list[TimePhrase] = field(default_factory=list)
    has_measure: bool = False
    """Whether it states more than an incident."""
    reopens: bool = False
    """Whether it says that something is open, or open again."""
    in_other_hours: bool = False
    """Whether its measure holds in the hours that the statement before leaves out."""
    words: str = ""
    """Its text with the names masked, once all its clauses are in."""

    @property
    def has_period(self) -> bool:
        """Whether it gives a start, an end or a stretch of time, and not only moments."""
        return any(phrase.sense is not Sense.MOMENT for phrase in self.times)

    @property
    def happens_again(self) -> bool:
        """Whether it is news of a second closure, to which the times of the first do not apply."""
        return "再次" in self.words or "再度" in self.words

    @property
    def tells_of_weather(self) -> bool:
        """Whether its time is that of the rain or the warning, and not of any measure."""
        return not (self.subjects or self.has_measure) and bool(_WEATHER.search(self.words))

    @property
    def is_entry(self) -> bool:
        """Whether it is an entry in a list or a table: names, perhaps times, and little else."""
        if not self.subjects or self.sentence.heading in BESIDE_THE_POINT:
            return False
        if self.sentence.columns or self.sentence.labelled:
            return True
        if _VERB.search(self.masked, self.start, self.end):
            return False
        spare = _ENTRY_WORDS + _WORDS_A_NAME * len(self.subjects)
        terms: list[Term] = [*self.subjects, *self.times]
        for term in terms:
            spare += _count_words(self.masked, term.start, term.end)
        return _count_words(self.masked, self.start, self.end) <= spare

    @property
    def is_bare(self) -> bool:
        """Whether it has no verb and ends in a name."""
        ends_in_name = self.subjects and self.end - self.subjects[-1].end <= len("等路段,")
        return bool(ends_in_name) and not _VERB.search(self.masked, self.start, self.end)

    def add_cue(self, cue: Cue) -> None:
        """Take in words that state an effect."""
        self.cues.append(cue)
        if cue.effect:
            lead = max(self.sentence.start, cue.start - _OTHER_HOURS_REACH)
            self.in_other_hours |= bool(_OTHER_HOURS.search(self.masked, lead, cue.start))
            self.has_measure = True
            self.reopens |= cue.effect == pb.EFFECT_REOPENED

    def extend(self, clause: "Statement") -> None:
        """Take in the next clause."""
        self.end = clause.end
        self.subjects += clause.subjects
        self.detours += clause.detours
        self.cues += clause.cues
        self.times += clause.times
        self.in_other_hours |= clause.in_other_hours and not self.has_measure
        self.has_measure |= clause.has_measure
        self.reopens |= clause.reopens
        del self.cues[MOST_CARRIED:], self.times[MOST_CARRIED:]


def _count_words(masked: str, start: int, end: int) -> int:
    return sum(map(len, _WORDS.findall(masked, start, end)))
