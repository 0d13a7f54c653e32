"""Which of an answer's three groups a notice belongs in, if any. One impact must meet it all."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from index_svc.routes.course import Course, Grounds
from index_svc.routes.timing import SUDDEN, timing
from index_svc.routes.vehicles import holds_for
from xunlu.periods import PLANNED
from xunlu.v1 import route_pb2 as why
from xunlu.v1 import tetrad_pb2 as pb

_OFF_THE_MAIN_LINE = {
    pb.ROAD_PART_RAMP,
    pb.ROAD_PART_ENTRANCE,
    pb.ROAD_PART_EXIT,
    pb.ROAD_PART_SIDE_ROAD,
}
_UNKNOWNS = {why.GROUND_UNPLACED, why.GROUND_UNDATED}
_DISTANT = (why.GROUND_UNPLACED, why.GROUND_NEARBY)
_CERTAIN = {why.GROUND_ON_ROUTE, why.GROUND_SAME_ROAD, why.GROUND_UNCONFIRMED}


class Answer(IntEnum):
    AFFECTS = 0
    MAY_AFFECT = 1
    UNKNOWN = 2


class Verdict(NamedTuple):
    answer: Answer
    impacts: list[int]
    grounds: Grounds


def judge(course: Course, tetrad: pb.Tetrad, start: float, end: float) -> Verdict | None:
    """The surest answer that any impact gives, with all the impacts that cannot be ruled out."""
    found: list[tuple[Answer, int | None, Grounds]] = []
    for index, impact, doubts in _impacts(course, tetrad):
        if not (overall := timing(tetrad, impact, None, start, end)):
            continue  # time is cheaper to test than place
        stretches = list(course.stretches(tetrad, impact))
        # A notice of no known city could be anywhere, so only a measure that surely holds counts.
        is_anywhere = course.cities and not (stretches or tetrad.location.adcode)
        if is_anywhere and impact.effect and overall.sure:
            stretches = [(None, {why.GROUND_UNPLACED})]
        is_amended = impact.amendments or impact.amends  # or all its stretches have one time
        for mention, place in stretches:
            if time := timing(tetrad, impact, mention, start, end) if is_amended else overall:
                grounds = place | doubts | ({time.ground} if time.ground else set())
                if grounds & _UNKNOWNS:
                    answer = Answer.UNKNOWN
                else:
                    is_sure = time.sure and grounds <= _CERTAIN
                    answer = Answer.AFFECTS if is_sure else Answer.MAY_AFFECT
                found.append((answer, index, grounds))
    if not found:
        return None
    found.sort(key=lambda each: (each[0], *(ground in each[2] for ground in _DISTANT)))
    answer, _, grounds = found[0]
    indexes = (index for _, index, _ in found)
    return Verdict(answer, [each for each in dict.fromkeys(indexes) if each is not None], grounds)


def _impacts(course: Course, tetrad: pb.Tetrad) -> Iterator[tuple[int | None, pb.Impact, Grounds]]:
    """The disruptions that may hold for the vehicle, with what leaves doubt."""
    topic, context = tetrad.topic, tetrad.context
    if not context.impacts and (topic.read_original or topic.category in PLANNED + SUDDEN):
        # It tells of trouble, though no measure could be read from it.
        named = [n for n, each in enumerate(context.mentions) if each.role == pb.ROLE_AFFECTED]
        effect = pb.EFFECT_RESTRICTED if topic.read_original else pb.EFFECT_UNSPECIFIED
        yield None, pb.Impact(effect=effect, mentions=named), {why.GROUND_UNDATED}
    for index, impact in enumerate(context.impacts):
        holds = holds_for(impact, course.route.vehicle)
        if impact.effect == pb.EFFECT_REOPENED or holds is False:
            continue
        doubts = {
            why.GROUND_SOME_VEHICLES: holds is None,
            why.GROUND_ONE_DIRECTION: impact.direction and "双" not in impact.direction,
            why.GROUND_EXTENT_UNKNOWN: impact.parts and set(impact.parts) <= _OFF_THE_MAIN_LINE,
        }
        yield index, impact, {ground for ground, applies in doubts.items() if applies}
