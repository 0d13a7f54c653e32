"""The roads, stations and lines that a query names or lists, and where a map should look."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import shapely

from geo_svc.choosing.verdict import given_city
from geo_svc.details import crossings
from geo_svc.divisions.table import Division
from geo_svc.gazetteer.entry import Entry
from geo_svc.gazetteer.store import Gazetteer
from geo_svc.places import RECENT_PLACES, stored_place, to_box, unmapped_place
from geo_svc.search.listing import read_listing
from geo_svc.search.reading import find_division, find_places
from xunlu.errors import InvalidInputError
from xunlu.expressways import expressway
from xunlu.text import fold
from xunlu.v1.geo_pb2 import GetPlaceResponse, SearchPlacesResponse
from xunlu.v1.tetrad_pb2 import Box

MAX_CHARACTERS = 1_000
MAX_PLACES = 50
MAX_NAMESAKES = 10


def search_places(gazetteer: Gazetteer, query: str, city: str) -> SearchPlacesResponse:
    if len(query) > MAX_CHARACTERS:
        raise InvalidInputError(f"{len(query)} characters; the limit is {MAX_CHARACTERS}.")
    given = given_city(city)
    division, rest = find_division(fold(query), given)
    keys: list[str] = []
    if (listing := read_listing(rest)) and (within := division or given):
        entries = listing.entries(gazetteer, within, MAX_PLACES)
    else:
        keys, rest = find_places(gazetteer, fold(query))
        division, _ = find_division(rest, given)
        entries = _named(gazetteer, keys[:MAX_PLACES], division or given)
    places = [_whole(gazetteer, gazetteer.edition, entry) for entry in entries]
    places += _unmapped(keys, entries)
    return SearchPlacesResponse(
        places=places[:MAX_PLACES], focus=_focus(entries, division), adcode=_adcode(division)
    )


def _named(gazetteer: Gazetteer, keys: list[str], within: Division | None) -> list[Entry]:
    found = (entry for key in keys for entry in gazetteer.between(key, key, within, MAX_NAMESAKES))
    return list({entry.id: entry for entry in found}.values())[:MAX_PLACES]


@lru_cache(maxsize=RECENT_PLACES)
def _whole(gazetteer: Gazetteer, edition: object, entry: Entry) -> GetPlaceResponse:
    """Kept for an edition of the gazetteer, since a long road's crossings take a while to find."""
    place = stored_place(entry)
    place.other_names[:] = entry.other_names
    return GetPlaceResponse(place=place, crossings=crossings(gazetteer, entry))


def _unmapped(keys: list[str], entries: list[Entry]) -> Iterator[GetPlaceResponse]:
    imported = {name for entry in entries for name in (entry.name, *entry.other_names)}
    for road in dict.fromkeys(map(expressway, keys)):
        if road and road.number not in imported:
            yield GetPlaceResponse(place=unmapped_place(road))


def _focus(entries: Sequence[Entry], division: Division | None) -> Box | None:
    """The places' bounds, cut to the division's: 桂林包茂高速 is not all the way to 包头."""
    shapes = [entry.geometry for entry in entries]
    if division:
        frame = shapely.box(*division.bounds)
        shapes = [part for part in shapely.intersection(shapes, frame) if part] or [frame]
    return to_box(shapely.total_bounds(shapes).tolist()) if shapes else None


def _adcode(division: Division | None) -> str:
    return division.adcode if division else ""
