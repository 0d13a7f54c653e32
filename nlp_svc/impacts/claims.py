"""A claim is one effect on one road: the unit that is linked, dated and weighed."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, auto

from nlp_svc.impacts.effects import Cue
from nlp_svc.impacts.statements import MOST_CARRIED, Statement
from nlp_svc.names.mentions import LINES
from nlp_svc.names.passage import NAME
from xunlu.v1 import tetrad_pb2 as pb

# Of several effects in one statement, the most specific: 半幅封闭 outranks the 封闭 beside it.
_PRECEDENCE = (
    pb.EFFECT_REOPENED,
    pb.EFFECT_PARTLY_CLOSED,
    pb.EFFECT_ONE_WAY,
    pb.EFFECT_CLOSED,
    pb.EFFECT_SUSPENDED,
    pb.EFFECT_DIVERTED,
    pb.EFFECT_RESTRICTED,
    pb.EFFECT_UNSPECIFIED,
)
_SERVICES = LINES | {pb.KIND_RAILWAY}
_STOPS = frozenset({pb.KIND_STATION, pb.KIND_BUS_STOP, pb.KIND_AIRPORT})
_TRANSIT = _SERVICES | _STOPS
_CONTROL = re.compile("管制|管控")
# 封闭施工期间, 封闭路段:
_AS_NOUN = re.compile(r"(?:施工)?的?(?:期间|时[间段,]|路段|道路:|范围|区域|线路|列车)")
_SKIPS_STOPS = re.compile("停靠|[甩跳越]站|跳停")
# 10路东门至西湖段停运 shortens the line, but brackets hold its terminals.
_STRETCH = re.compile(r"[\ue000\ue001][^,()\d]{0,24}?至[^,()\d]{1,20}\Z")
_STRETCH_REACH = 48
# 东门站至西湖站, unless 各站 follows
_BETWEEN = re.compile(
    rf"({NAME})(?:\(不?含\))?(?:[至到—~-]|——)({NAME})(?![^,。]{{0,8}}(?:各|[座个]车?)站)"
)
_NEW_SERVICE = re.compile("航[线班]|班线|专线|列车")
_TRAINS = re.compile(r"列车|车次|动车|\d次")
_TRAINS_REACH = 8  # 停运33趟旅客列车


class Firmness(IntEnum):
    """How exactly words state a measure. The firmer claim on a road replaces the vaguer."""

    INCIDENT = auto()
    """No measure: 追尾, 施工."""
    CONTROL = auto()
    """Some measure: 交通管制."""
    IN_PASSING = auto()
    """A measure taken as known: 封闭路段, 封闭期间."""
    STATED = auto()


@dataclass(slots=True, eq=False)
class Measure:
    """An effect, and the statement that gives it. Without a cue, only a time is known."""

    statement: Statement
    cue: Cue | None = None
    firmness: Firmness = Firmness.INCIDENT
    effect: pb.Effect.ValueType = field(init=False)

    def __post_init__(self) -> None:
        self.effect = self.cue.effect if self.cue else pb.EFFECT_UNSPECIFIED


@dataclass(slots=True, eq=False)
class Claim:
    """One effect on one mention, or on none."""

    measure: Measure
    mention: int | None
    statement: Statement
    """Where it is made."""
    naming: Statement
    """Where its road is named."""
    periods: list[pb.Period] = field(default_factory=list)
    detours: list[int] = field(default_factory=list)


def by_statement(claims: Iterable[Claim]) -> dict[Statement, list[Claim]]:
    """Group claims by where they are made."""
    made: dict[Statement, list[Claim]] = {}
    for claim in claims:
        made.setdefault(claim.statement, []).append(claim)
    return made


def read_measure(statement: Statement, mentions: Sequence[pb.Mention]) -> Measure | None:
    """Return the most exact effect that a statement gives and its subjects can undergo."""
    cues = statement.cues
    if not statement.has_measure:
        return Measure(statement, cues[0]) if cues else None
    kinds = {mentions[subject.mention].kind for subject in statement.subjects}
    if kinds & _SERVICES:
        cues = [_as_diversion(cue, statement, kinds) for cue in cues]
        if not any(cue.effect == pb.EFFECT_SUSPENDED for cue in cues[:1]):
            cues = [cue for cue in cues if cue.effect == pb.EFFECT_DIVERTED] or cues
    elif pb.KIND_STATION in kinds and _TRAINS.search(
        statement.masked, statement.start, cues[0].end + _TRAINS_REACH
    ):
        # 北京西站部分列车停运 leaves the station open.
        cues = [cue._replace(effect=pb.EFFECT_UNSPECIFIED) for cue in cues]
    elif kinds or not _is_about_lines(statement):  # 车辆请绕行 is advice
        cues = [cue for cue in cues if cue.effect != pb.EFFECT_DIVERTED]
    measures = [Measure(statement, cue, _firmness(cue, statement)) for cue in cues]
    return measures[0] if len(measures) == 1 else min(measures, key=_rank, default=None)


def as_listed(lead: Measure, entry: Statement, mentions: Sequence[pb.Mention]) -> Measure:
    """Return a lead's measure as it falls on an entry: lines listed under 甩站 still run."""
    if lead.effect != pb.EFFECT_SUSPENDED or not lead.cue or entry is lead.statement:
        return lead
    only_lines = all(mentions[subject.mention].kind in LINES for subject in entry.subjects)
    if only_lines and _SKIPS_STOPS.search(lead.statement.masked, lead.cue.start, lead.cue.end):
        return Measure(lead.statement, lead.cue._replace(effect=pb.EFFECT_DIVERTED), lead.firmness)
    return lead


def undergoing(
    measure: Measure, naming: Statement, mentions: Sequence[pb.Mention], most: int | None = None
) -> list[int]:
    """Return the subjects that an effect falls on. The others only say where."""
    indexes = list({subject.mention: None for subject in naming.subjects[:most]})
    if not measure.effect:
        return indexes

    def of(kinds: frozenset[pb.Kind.ValueType]) -> list[int]:
        return [index for index in indexes if mentions[index].kind in kinds]

    if measure.effect == pb.EFFECT_REOPENED:  # 机场开通新航线 does not open the airport
        words = measure.statement.words
        if naming is not measure.statement and "线路" in words:  # the termini in a list of lines
            return of(_SERVICES)
        if ("开通" in words or "试运" in words) and _NEW_SERVICE.search(words):
            return [index for index in indexes if mentions[index].kind not in _STOPS]
        return indexes
    if measure.effect == pb.EFFECT_DIVERTED:
        return of(_SERVICES)
    if measure.effect == pb.EFFECT_SUSPENDED:  # 2号线螃蟹岬站停运 leaves the line running
        if _TRAINS.search(measure.statement.words) and naming is not measure.statement:
            return of(_SERVICES)
        bounds = _bounds(naming).intersection(of(_STOPS))
        indexes = [index for index in indexes if index not in bounds]
        others = [index for index in indexes if mentions[index].kind != pb.KIND_ROAD]
        return of(_STOPS) or of(_SERVICES) or others
    return [index for index in indexes if mentions[index].kind not in _SERVICES] or indexes


def is_transit(mention: pb.Mention) -> bool:
    """Whether it is a line, a stop or a station."""
    return mention.kind in _TRANSIT


def _as_diversion(cue: Cue, statement: Statement, kinds: set[pb.Kind.ValueType]) -> Cue:
    """A line that loses a stretch or some unnamed stops still runs."""
    if cue.effect != pb.EFFECT_SUSPENDED:
        return cue
    masked, lead = statement.masked, max(statement.start, cue.start - _STRETCH_REACH)
    shortened = pb.KIND_BUS_LINE in kinds and _STRETCH.search(masked, lead, cue.start)
    skips = not kinds & _STOPS and _SKIPS_STOPS.search(masked, cue.start, cue.end)
    return cue._replace(effect=pb.EFFECT_DIVERTED) if shortened or skips else cue


def _bounds(statement: Statement) -> set[int]:
    """Return the mentions that are only the ends of a stretch."""
    found = _BETWEEN.finditer(statement.words)
    ends = {statement.start + each.start(group) for each in found for group in (1, 2)}
    return {
        subject.mention for subject in statement.subjects[:MOST_CARRIED] if subject.start in ends
    }


def _is_about_lines(statement: Statement) -> bool:
    return "公交" in statement.words or "线路" in statement.words


def _rank(measure: Measure) -> tuple[int, int]:
    return -measure.firmness, _PRECEDENCE.index(measure.effect)


def _firmness(cue: Cue, statement: Statement) -> Firmness:
    if not cue.effect:
        return Firmness.INCIDENT
    if cue.effect == pb.EFFECT_RESTRICTED and _CONTROL.search(statement.masked, cue.start, cue.end):
        return Firmness.CONTROL
    if cue.start < statement.sentence.label_end or _AS_NOUN.match(statement.masked, cue.end):
        return Firmness.IN_PASSING
    return Firmness.STATED
