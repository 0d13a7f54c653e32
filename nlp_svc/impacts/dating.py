"""Gives each claim its periods: its own or, by the rule in `linking`, those that it inherits."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from nlp_svc.impacts.claims import Claim
from nlp_svc.impacts.endings import ended
from nlp_svc.impacts.offers import REACH, Offers
from nlp_svc.impacts.outline import Heading
from nlp_svc.impacts.phases import joined, other_hours, throughout, without_open_hours
from nlp_svc.impacts.statements import MOST_CARRIED, Statement
from nlp_svc.impacts.wordings import OTHER_HOURS
from nlp_svc.periods import Sense, TimePhrase
from xunlu.periods import CHINA_OFFSET, DAY
from xunlu.v1 import tetrad_pb2 as pb

_MEANWHILE = re.compile(f"[期其]间|届时|同[时日期步]|上述(?:时|日期)|时段内|{OTHER_HOURS}")
_THROUGHOUT = re.compile("施工全过?程|整个(?:施工|工期)|(?:各|[两三]个?)阶段(?:施工)?期间")
_TIME_WORD = re.compile(r"时间|时段|期限|工期|日期|起(?:施行|实施|执行)")
_REASON = re.compile(r"因|由于|受")


def day_of(period: pb.Period) -> int:
    """Return the number of the day on which a period starts."""
    return (period.start.seconds + CHINA_OFFSET) // DAY


def has_hour(period: pb.Period) -> bool:
    """Whether a period starts at a time of day."""
    return period.HasField("start") and (period.start.seconds + CHINA_OFFSET) % DAY != 0


def own_times(statement: Statement) -> list[TimePhrase]:
    """Return a statement's periods or, if it has only moments, the most exact of them."""
    times = statement.times
    if len(times) <= 1 or any(phrase.listed for phrase in times):
        return times
    if periods := [phrase for phrase in times if phrase.sense is Sense.PERIOD]:
        return periods
    # 23时许通报称,18:40发生险情: of two moments, the one nearer to the event is its own.
    event = statement.cues[-1].start if statement.cues else statement.end
    moments = [phrase for phrase in times if phrase.sense is Sense.MOMENT]
    best = max(
        moments, key=lambda at: (at.start < event, has_hour(at.period), at.start), default=None
    )
    return [best] if best else times


def add_periods(statements: Sequence[Statement], claims: Sequence[Claim]) -> None:
    """Date the claims, which are in the order of their statements."""
    inherited = _inherited(statements, claims)
    latest: dict[int | None, list[pb.Period]] = {}
    periods: list[pb.Period] = []
    previous, again = None, False
    for index, claim in enumerate(claims):
        source = inherited.get(claim.statement) or inherited.get(claim.naming)
        if claim.measure.effect == pb.EFFECT_REOPENED:
            claim.periods = _reopening(claim, source)
            latest.pop(claim.mention, None)
            continue
        if previous != (claim.statement, claim.naming):  # the roads of a list share their periods
            previous = (claim.statement, claim.naming)
            periods, again = _periods(claim, source), claim.statement.happens_again
            if not claim.statement.times and _THROUGHOUT.search(claim.statement.words):
                periods = throughout(claims[max(index - MOST_CARRIED, 0) : index]) or periods
        claim.periods = periods
        if claim.mention is not None:  # more on a road that is already dated
            known = [] if again else latest.get(claim.mention, [])
            claim.periods = latest[claim.mention] = periods or known


def _periods(claim: Claim, source: Statement | None) -> list[pb.Period]:
    times = own_times(claim.statement) or own_times(claim.naming)
    own = [phrase.period for phrase in times if phrase.sense is not Sense.END] if times else []
    offered = [phrase.period for phrase in own_times(source)] if source else []
    if claim.statement.in_other_hours and not claim.statement.times:
        return [other_hours(period) for period in offered or own]
    if own and source and not source.subjects and day_of(own[-1]) == day_of(offered[0]):
        return ended(own, offered[-1])  # 0时至比赛结束, under a lead that says 0时至15时
    periods = own or offered
    if periods and periods[0].daily:
        periods = [without_open_hours(period, claim.statement) for period in periods]
    return joined(periods) if len(periods) > 1 else periods


def _reopening(claim: Claim, source: Statement | None) -> list[pb.Period]:
    """A reopening never borrows the times of the closure that it ends."""
    times = own_times(claim.statement)
    if not times and source and not any(_disrupts(cue.effect) for cue in source.cues):
        times = own_times(source)
    return [phrase.period for phrase in times if phrase.sense is not Sense.END]


def _disrupts(effect: pb.Effect.ValueType) -> bool:
    return effect not in (pb.EFFECT_REOPENED, pb.EFFECT_UNSPECIFIED)


def _inherited(
    statements: Sequence[Statement], claims: Sequence[Claim]
) -> dict[Statement, Statement]:
    """Return, for each statement, the one whose times it would take."""
    end = Sense.END
    dated = {s for s in statements for phrase in s.times if phrase.sense is not end}
    if not dated:
        return {}
    placed = {claim.statement for claim in claims if claim.mention is not None}
    time_lines = {statement for statement in dated if _is_time_line(statement, placed)}
    asking = {s.sentence.start for claim in claims for s in (claim.statement, claim.naming)}
    heard = [s for s in statements if s in dated or s.sentence.start in asking]
    sources = dict(_from_above(heard, Offers(statements), dated, time_lines))
    if time_lines:
        _add_from_below(sources, statements, placed, time_lines)

    # 因解放路封闭,3月5日至20日,10路绕行 dates the closure too.
    for reason, result in pairwise(statements):
        if result.times and result.sentence is reason.sentence and _REASON.match(reason.words):
            sources.setdefault(reason, result)
    return sources


def _add_from_below(
    sources: dict[Statement, Statement],
    statements: Sequence[Statement],
    placed: set[Statement],
    time_lines: set[Statement],
) -> None:
    """Where the last 时间: line has no road after it, each such line follows its roads."""
    layout = [
        s in time_lines for s in statements if s in time_lines or (s.subjects and s in placed)
    ]
    times_follow = layout[-1:] == [True]
    below: Offers[Statement] = Offers(statements)
    for statement in reversed(statements):
        if statement in time_lines:
            below.add(statement, statement)
        elif offer := below.get(statement):
            source = sources.get(statement)
            if not source or (times_follow if source in time_lines else _is_moment(source)):
                sources[statement] = offer


def _from_above(
    statements: Sequence[Statement],
    above: Offers[Statement],
    dated: set[Statement],
    time_lines: set[Statement],
) -> Iterator[tuple[Statement, Statement]]:
    previous = None  # the last statement with times of its own
    sources: dict[int, Statement] = {}  # by the sentence that has taken its times from them
    for statement in statements:
        offer, sentence = above.get(statement), statement.sentence.start
        if previous and _goes_on_from(previous, statement):
            sources[sentence] = previous
        elif (
            offer
            and sentence not in sources
            and (offer in time_lines or _covers(offer, statement, alone=len(dated) == 1))
        ):
            sources[sentence] = offer
        if sentence in sources:
            yield statement, sources[sentence]
        if statement in dated:
            previous = statement
            sources.pop(sentence, None)
            labelled = offer and offer.sentence.heading is Heading.TIME
            if statement in time_lines or (_is_fronted(statement) and not labelled):
                above.add(statement, statement)


def _is_time_line(statement: Statement, placed: set[Statement]) -> bool:
    """Whether it gives times for others to use: 施工时间:3月5日至20日."""
    if statement.subjects:
        return False
    if statement.sentence.heading is Heading.TIME:
        return True
    if statement in placed and statement.has_measure and "时间" not in statement.words:
        return False
    return bool(_TIME_WORD.search(statement.words)) and not _is_moment(statement)


def _is_moment(statement: Statement) -> bool:
    return Sense.PERIOD not in [phrase.sense for phrase in statement.times]


def _is_fronted(statement: Statement) -> bool:
    """A time ahead of the road sets the scene for what follows. One after it is the road's own."""
    if statement.sentence.columns or statement.reopens:
        return False
    return (
        not statement.subjects
        or statement.sentence.introduces
        or statement.times[0].start < statement.subjects[0].start
    )


def _goes_on_from(dated: Statement, statement: Statement) -> bool:
    if statement.sentence is dated.sentence:
        # 5日至9日,甲路恢复通行,乙路封闭 is a phase, but a moment belongs to the reopening.
        return statement.reopens or not dated.reopens or dated.times[0].period.HasField("end")
    if dated.reopens:
        return statement.reopens and dated.sentence.stop == statement.sentence.stop
    if statement.start - dated.end >= REACH:
        return False
    # The word may stand in a heading between the two: 二、同期实施的措施
    start = (
        dated.end
        if statement.passage is dated.passage and not statement.reopens
        else statement.start
    )
    end = statement.start + len(statement.words)
    return bool(_MEANWHILE.search(statement.masked, start, end)) and not _is_moment(dated)


def _covers(offer: Statement, statement: Statement, *, alone: bool) -> bool:
    """A lead's time covers what follows. A road's covers its sentence, unless it stands alone."""
    if offer.sentence.introduces or offer.sentence.stop == statement.sentence.stop:
        return True
    if _is_moment(offer) and (offer.subjects or not offer.has_measure):
        follows = not offer.subjects and statement.sentence.stop == offer.sentence.stop + 1
        return follows and not offer.tells_of_weather
    if offer.tells_of_weather or (offer.subjects and statement.happens_again):
        return False
    listed = len(statement.sentence.item) > len(offer.sentence.item) or statement.sentence.columns
    near = statement.start - offer.end < REACH
    return bool(listed) or (near and (alone or not offer.subjects))
