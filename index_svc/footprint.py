"""What a tetrad affects: its places and roads, and which impact each belongs to."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import urlsplit

import shapely

from index_svc.lexicon import short_form
from xunlu import periods
from xunlu.names import name_key
from xunlu.places import mentions_of
from xunlu.text import fold
from xunlu.v1 import tetrad_pb2 as pb

_BYSTANDERS = (pb.ROLE_DETOUR, pb.ROLE_LANDMARK)
_DIVISIONS = (pb.PRECISION_COUNTY, pb.PRECISION_CITY, pb.PRECISION_PROVINCE)


class Part(NamedTuple):
    """One effect, at the same times on all its places. Filters must meet in one part."""

    impact: int | None
    """None for the part that holds whatever no impact does."""
    mentions: list[int]
    places: list[int]
    schedules: list[periods.Schedule]


def parts(tetrad: pb.Tetrad) -> list[Part]:
    """A part for each impact or, where later notices change its stretches, for each stretch."""
    found = []
    for index, impact in enumerate(tetrad.context.impacts):
        if impact.mentions and (impact.amendments or impact.amends):
            for mention in impact.mentions:
                times = periods.schedules(tetrad, impact, mention)
                found.append(Part(index, [mention], _places(tetrad, [mention]), times))
        else:
            # An impact that names no road is about whatever the document is about.
            mentions = list(impact.mentions) or _affected(tetrad.context.mentions)
            places = _places(tetrad, impact.mentions)
            found.append(Part(index, mentions, places, periods.schedules(tetrad, impact)))
    mentions = _without(_affected(tetrad.context.mentions), (part.mentions for part in found))
    places = _without(_affected(tetrad.location.places), (part.places for part in found))
    return found + [Part(None, mentions, places, [])] * bool(mentions or places or not found)


def affected_places(tetrad: pb.Tetrad) -> list[pb.Place]:
    return [place for place in tetrad.location.places if place.role not in _BYSTANDERS]


def places_of(tetrad: pb.Tetrad, impact: pb.Impact) -> list[pb.Place]:
    """An impact's own places or, failing those, the place that stands for the whole document."""
    return [tetrad.location.places[index] for index in _places(tetrad, impact.mentions)]


def road_names(tetrad: pb.Tetrad, mention: int) -> set[str]:
    """The keys of all the names and numbers of what a mention names."""
    return set(map(name_key, spellings(tetrad, mention))) - {""}


def spellings(tetrad: pb.Tetrad, mention: int) -> list[str]:
    """The names and numbers of what a mention names, the gazetteer's own first."""
    known = [each for each in tetrad.location.known_names if each.mention == mention]
    names = [name for each in known for name in (each.name, *each.other_names)]
    for written in tetrad.context.mentions[mention : mention + 1]:
        names += [written.text, written.route_number]
    return [name for name in names if name.strip()]


@lru_cache(maxsize=16_384)  # every name and code of every division
def division_key(name_or_code: str) -> str:
    """The key of a division. A code may lack its trailing zeros.

    >>> division_key("4503"), division_key(" 廣西 ")
    ('450300', '广西')
    """
    key = "".join(fold(name_or_code).split())
    return key.ljust(6, "0") if key.isdigit() else key


def division_keys(tetrad: pb.Tetrad) -> set[str]:
    """The keys of all the names and codes of the divisions that a tetrad lies in."""
    location = tetrad.location
    code = location.adcode
    keys = {location.city, short_form(location.city), code, code[:4], code[:2]}
    for place in (*location.places[:1], *affected_places(tetrad)):
        for division in place.divisions:
            keys |= {division.adcode, division.name, division.short_name}
    return set(map(division_key, keys)) - {""}


def host(tetrad: pb.Tetrad) -> str:
    """The site that it came from; empty if unknown."""
    try:
        return urlsplit(tetrad.topic.url).hostname or ""
    except ValueError:
        return ""


def in_division(place: pb.Place) -> bool:
    """Whether it is known only to its division."""
    return bool(place.fallback) or place.precision in _DIVISIONS


def shape(place: pb.Place) -> shapely.Geometry | None:
    """The line or area of an exact place. None for a point, and for a rough place."""
    if not place.geometry or in_division(place):
        return None
    return shapely.from_geojson(place.geometry) or None


def _places(tetrad: pb.Tetrad, mentions: Iterable[int]) -> list[int]:
    places, named = tetrad.location.places, set(mentions)
    affected = _affected(places)
    general = [index for index in affected if not places[index].HasField("mention")]
    own = [index for index in affected if mentions_of(places[index]) & named]
    return own or general or ([] if named else affected)


def _affected(things: Iterable[pb.Mention | pb.Place]) -> list[int]:
    return [index for index, each in enumerate(things) if each.role not in _BYSTANDERS]


def _without(indexes: list[int], taken: Iterable[list[int]]) -> list[int]:
    return sorted(set(indexes).difference(*taken))
