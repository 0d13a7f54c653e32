"""Stops that are named after their junction: 延安东路西藏南路 and 延安东路西藏南路站."""

import re
from collections.abc import Sequence

from geo_svc.gazetteer.entry import STOPS
from xunlu.text import fold
from xunlu.v1.tetrad_pb2 import Kind, Mention

_ROAD = r".{2,8}?(?:大道|大街|公路|[路街道])"
_STOP = r"(?:公交车?|地铁|车)?站[点台]?"
_ONE_ROAD = re.compile(rf"({_ROAD})(?:{_STOP})?")
_TWO_ROADS = re.compile(rf"({_ROAD})[(·]?(?!步行|商业)({_ROAD})\)?(?:路?口)?(?:{_STOP})?")


def paired_roads(mentions: Sequence[Mention]) -> dict[int, tuple[str, str]]:
    """For each mention that is such a name or half of one, its own road and the other."""
    plain = {
        number: mention
        for number, mention in enumerate(mentions)
        if not (mention.from_name or mention.junction_name or mention.HasField("boundary"))
    }
    roads = {
        (span.in_title, span.end): number
        for number, mention in plain.items()
        if mention.kind == Kind.KIND_ROAD and mention.stretch
        for span in mention.spans
    }
    pairs = {}
    for number, mention in plain.items():
        if mention.kind != Kind.KIND_ROAD and mention.kind not in STOPS:
            continue
        if mention.kind in STOPS and (both := _TWO_ROADS.fullmatch(fold(mention.text))):
            pairs[number] = both[1], both[2]
        for span in mention.spans if roads else ():
            first = roads.get((span.in_title, span.start))
            if first is None or mentions[first].stretch != mention.text:
                continue
            if second := _ONE_ROAD.fullmatch(fold(mention.text)):
                pairs[first] = mentions[first].text, second[1]
                pairs[number] = second[1], mentions[first].text
    return pairs
