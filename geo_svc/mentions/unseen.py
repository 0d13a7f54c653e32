"""Names with no telltale ending, which only the gazetteer knows: 西华里封闭."""

import re
from collections.abc import Iterator

from geo_svc.choosing.names import division_names
from geo_svc.divisions.table import Division
from geo_svc.gazetteer.entry import STOPS
from geo_svc.mentions.lookup import LINES, Lookup
from geo_svc.mentions.wording import Wording
from geo_svc.places import stored_place
from xunlu.v1.tetrad_pb2 import Category, Effect, Place, Role, Tetrad

SHORTEST_NAME = 3
"""Two characters are too often an ordinary word."""
LONGEST_NAME = 10
MOST_IMPACTS = 5
LIST_CHARACTERS = 2_000

_RUN = re.compile(r"[^\W\d]+")
_SERVICE_CHANGES = (Effect.EFFECT_SUSPENDED, Effect.EFFECT_DIVERTED)
# 取消 + 十字街、西华里 + 站点
_STOP_LIST = re.compile(
    r"(?:取消|撤销|撤消|停用|不停靠?|暂停使用)(?:停靠)?:?“?(?P<names>[\w、“”]{2,120}?)”?"
    r"(?:等?(?:[\d两三四五六七八九]{1,2}个?)?(?:公交)?站|[,(。;\n]|$)"
)
_SUBJECT = re.compile(rf"([^\W\d]{{1,{LONGEST_NAME}}}?)(?:全线|全段|将|临时|实施|进行|道路)*$")


def unseen_places(
    lookup: Lookup, tetrad: Tetrad, wording: Wording, division: Division
) -> Iterator[Place]:
    """Places for names that are no mention. Each name tried is one key, not a search."""
    seen = {mention.text for mention in tetrad.context.mentions}
    choices = [each for each in _candidates(tetrad, wording) if not seen.intersection(each[0])]
    lookup.prepare((), (name for names, _ in choices for name in names))
    for names, is_stop in choices:
        name = next((each for each in names if lookup.exactly(each)), "")
        entries = [
            match.entry
            for match in lookup.exactly(name)
            if (match.entry.kind in STOPS) == is_stop and match.entry.kind not in LINES
            if any(division in each.lineage for each in match.entry.divisions)
        ]
        if len(entries) == 1 and name not in seen:
            seen.add(name)
            place = stored_place(entries[0])
            place.role = Role.ROLE_AFFECTED
            yield place


def _candidates(tetrad: Tetrad, wording: Wording) -> Iterator[tuple[list[str], bool]]:
    """The spellings of each name that may be affected, and whether it would be a stop."""
    if tetrad.topic.category == Category.CATEGORY_TRANSIT:
        for listed in _STOP_LIST.finditer(wording.opening(LIST_CHARACTERS)):
            yield from (([name], True) for name in _RUN.findall(listed["names"]))
    for impact in tetrad.context.impacts[:MOST_IMPACTS]:
        if impact.effect and impact.spans and not impact.mentions and not impact.parts:
            subject = _SUBJECT.search(wording.around(impact.spans[0], 2 * LONGEST_NAME)[0])
            words = subject[1] if subject and not wording.tells_of_incident(impact.spans[0]) else ""
            names = [words[start:] for start in range(len(words) - SHORTEST_NAME + 1)]
            names = [name for name in names if name not in division_names()]
            yield names, impact.effect in _SERVICE_CHANGES
