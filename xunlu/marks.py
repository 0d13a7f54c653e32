"""What a map says of one place of a notice."""

from collections.abc import Iterable
from datetime import datetime

from xunlu.phrases import Phrases
from xunlu.states import GRAVITY, OVER, impact_state, notice_state
from xunlu.v1 import tetrad_pb2 as pb
from xunlu.v1.index_pb2 import Mark

_TITLE_CHARACTERS = 200
_PHRASES = Phrases("zh")
"""A heading stands in for a title, so it is in the language of the notices."""
_HOLDING = (pb.STATE_IN_FORCE, pb.STATE_OPEN_ENDED)


def mark_of(
    tetrad: pb.Tetrad, place: pb.Place, impacts: Iterable[pb.Impact], now: datetime
) -> Mark:
    """A place with the state and effect of the most urgent of the impacts on it."""
    mention = place.mention if place.HasField("mention") else None
    found = [(impact_state(tetrad, impact, now, mention), impact.effect) for impact in impacts]
    state, effect = min(found or [(notice_state(tetrad, now), pb.EFFECT_UNSPECIFIED)], key=_urgency)
    title = _PHRASES.heading(tetrad)[:_TITLE_CHARACTERS]
    return Mark(id=tetrad.id, title=title, place=place, effect=effect, state=state)


def _urgency(pair: tuple[pb.State.ValueType, pb.Effect.ValueType]) -> tuple[int, ...]:
    """A closure that is over must not lend its colour to a restriction that still holds."""
    state, effect = pair
    return state not in _HOLDING, not state or state in OVER, GRAVITY.get(effect, len(GRAVITY))
