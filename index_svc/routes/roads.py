"""The roads that a route lists: what the gazetteer makes of each, and which mentions name it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from index_svc import footprint
from xunlu.cities import City
from xunlu.client import Client
from xunlu.names import name_key
from xunlu.places import city_code
from xunlu.v1 import tetrad_pb2 as pb
from xunlu.v1.geo_pb2 import GeocodeRequest, GetPlaceRequest, SuggestPlacesRequest

# There is one G65 and one 桂柳高速, but every province has an S201 and many a city a 机场高速.
_NATIONAL = re.compile(r"G\d+|(?!.*(?:绕城|环城|机场|[内中外一二三四五六]环|环线)).{2,}高速")
_JUNCTION = re.compile("口|交[叉汇界]|十字")
_MOST_SUGGESTED = 100


class Road(NamedTuple):
    typed: str
    keys: set[str]
    """All its names and numbers."""
    places: list[pb.Place]
    """Empty if the gazetteer cannot say where it is."""
    whole: bool
    """Whether all of it is meant, and not a section or a junction."""
    within: Sequence[City]
    """Empty if nobody said."""

    @property
    def is_national(self) -> bool:
        return any(map(_NATIONAL.fullmatch, self.keys))

    def is_at(self, adcode: str) -> bool | None:
        """Whether its name means this road in that division; None if that cannot be told."""
        if not self.within:
            return self.is_national or city_code(adcode) in map(_city_at, self.places) or None
        around = [city for city in self.within if city.overlaps(adcode)]
        if not around:
            return False
        return bool(city_code(adcode)) or any(city.adcode == adcode for city in around) or None


def read_roads(client: Client, typed: str, within: Sequence[City]) -> Iterator[Road]:
    """What one item of a route's list names: one road, or the two of a junction, or a chain."""
    hint = within[0].adcode if len(within) == 1 else ""
    for road in _geocode(client, typed, hint, within):
        if not road.places and not city_code(hint):
            for city in _cities_with(client, road):
                there = _geocode(client, typed, city, within)
                road.places.extend(
                    p for each in there if each.keys & road.keys for p in each.places
                )
        yield road


def _geocode(client: Client, typed: str, hint: str, within: Sequence[City]) -> Iterator[Road]:
    answer = client.geo.Geocode(GeocodeRequest(text=typed, city=hint))
    location = answer.location
    tetrad = pb.Tetrad(context=pb.Context(mentions=answer.mentions), location=location)
    meant = {n: each for n, each in enumerate(answer.mentions) if each.role != pb.ROLE_LANDMARK}
    if (
        len(meant) > 1
        and not _JUNCTION.search(typed)
        and all(m.junction_name for m in meant.values())
    ):
        # In a notice 甲路-乙路 is a junction. In a route it is two roads, each meant whole.
        lead = typed[: max(typed.find(answer.mentions[0].text), 0)]
        for mention in meant.values():
            for road in _geocode(client, lead + mention.text, hint, within):
                yield road._replace(typed=typed)
        return
    if not meant:
        yield Road(typed, {name_key(typed)}, [], True, within)
    for number, mention in meant.items():
        own = (each for each in location.places if each.HasField("mention"))
        places = [each for each in own if each.mention == number and not each.fallback]
        whole = not (mention.from_name or mention.junction_name or mention.stakes)
        whole = whole and not (mention.extent_unknown or mention.HasField("boundary"))
        if whole and not places:
            asked = (GetPlaceRequest(id=each) for each in known_ids(tetrad, number))
            places = [client.geo.GetPlace(request).place for request in asked]
        road = Road(typed, footprint.road_names(tetrad, number), places, whole, within)
        # 桂林市解放东路 says where it is. 南京路 does not.
        if (
            location.city
            and typed.partition(mention.text)[0].strip()
            and location.city[:2] in typed
        ):
            road = road._replace(within=[City(location.city, city_code(location.adcode) or "")])
        yield road


def _cities_with(client: Client, road: Road) -> list[str]:
    """Where the gazetteer has a road whose city was not given. A street must have just one."""
    found = {
        city
        for key in road.keys
        for place in client.geo.SuggestPlaces(
            SuggestPlacesRequest(prefix=key[:_MOST_SUGGESTED], limit=_MOST_SUGGESTED)
        ).places
        if key in map(name_key, (place.name, *place.other_names))
        and (city := _city_at(place))
        and road.is_at(city) is not False
    }
    return sorted(found) if road.is_national or len(found) == 1 else []


def _city_at(place: pb.Place) -> str | None:
    return city_code(place.divisions[-1].adcode) if place.divisions else None


def known_ids(tetrad: pb.Tetrad, mention: int) -> list[str]:
    """The gazetteer ids of the whole of what a mention names."""
    known = (each for each in tetrad.location.known_names if each.mention == mention)
    return [place_id for each in known for place_id in each.ids]
