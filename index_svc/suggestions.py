"""Names that start with what has been typed: the gazetteer's, and those that only notices know."""

import re
from contextlib import suppress

from index_svc.index import Index
from index_svc.road_names import names_starting, spellings_of
from xunlu.client import Client
from xunlu.errors import DeadlineError, UnavailableError
from xunlu.names import name_key, prefixes, suggestion_limit
from xunlu.v1.geo_pb2 import SuggestPlacesRequest
from xunlu.v1.index_pb2 import Filter, SuggestNamesRequest
from xunlu.v1.tetrad_pb2 import Place

_FEW_LETTERS = re.compile(r"[A-Za-z]{1,3}")  # jf is all the initials of some county, by chance


def suggest_names(request: SuggestNamesRequest, index: Index, client: Client) -> list[Place]:
    limit = suggestion_limit(request.prefix, request.limit)
    asked = SuggestPlacesRequest(prefix=request.prefix, city=request.city, limit=limit)
    places: list[Place] = []
    with suppress(UnavailableError, DeadlineError):  # the notices' names are still worth giving
        places += client.geo.SuggestPlaces(asked).places
    starts = prefixes(request.prefix)
    affected = names_starting(index.matches(Filter(city=request.city)), starts)
    is_initials = _FEW_LETTERS.fullmatch(request.prefix) is not None
    known = {name_key(name) for place in places for name in _names(place)}
    others = [each for key, each in affected.items() if key not in known]
    others.sort(key=lambda each: (is_initials or each.is_partial, -each.notices))
    places += [Place(name=each.name) for each in others[:limit]]

    def rank(place: Place) -> tuple[bool, int]:
        names = _names(place)
        is_partial = is_initials or all(spellings_of(name).isdisjoint(starts) for name in names)
        counts = (each.notices for name in names if (each := affected.get(name_key(name))))
        return is_partial, -max(counts, default=0)

    return sorted(places, key=rank)[:limit]


def spell_names(index: Index) -> None:
    """Work out the pinyin that the first suggestion would otherwise wait for."""
    spellings_of("路")  # an empty index needs the dictionary too
    names_starting(index.matches(Filter()), [])


def _names(place: Place) -> list[str]:
    # A county's short name is often the start of a road's: 解放 seldom means 焦作's 解放区.
    is_large = place.id.endswith("00")
    short = [each.short_name for each in place.divisions if is_large and each.adcode == place.id]
    return [place.name, *place.other_names, *filter(None, short)]
