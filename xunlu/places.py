"""What a tetrad's places may be taken for, and in which city they lie."""

from collections import Counter

from xunlu.v1 import tetrad_pb2 as pb

_SPOTS = (pb.PRECISION_JUNCTION, pb.PRECISION_POINT, pb.PRECISION_SECTION)
_EXTENTS = (pb.PRECISION_ROAD, pb.PRECISION_AREA)


def main_place(tetrad: pb.Tetrad) -> pb.Place | None:
    """Where a notice is: never on a detour or a landmark."""
    return next((place for place in tetrad.location.places if place.role == pb.ROLE_AFFECTED), None)


def is_rough(place: pb.Place) -> bool:
    """Whether its coordinates only stand for something larger, as a seat does for its city."""
    is_drawn = place.precision in _SPOTS or (place.precision in _EXTENTS and place.geometry)
    return bool(place.fallback) or not is_drawn


def mentions_of(place: pb.Place) -> set[int]:
    """The mentions that it stands for: none if it stands for the whole document."""
    return {place.mention, *place.edges} if place.HasField("mention") else set()


def city_code(adcode: str) -> str | None:
    """The code of a division's prefecture or municipality; None for a province.

    >>> [city_code(code) for code in ("450302", "110108", "429004", "450000")]
    ['450300', '110000', '429004', None]
    """
    if adcode[:2] in ("11", "12", "31", "50", "81", "82"):
        return adcode[:2] + "0000"
    if adcode[2:4] == "90":  # a county directly under its province
        return adcode
    return adcode[:4] + "00" if adcode[2:4].strip("0") else None


def city_of(place: pb.Place) -> str:
    """The name of its prefecture or municipality, else of its province."""
    code = city_code(place.divisions[-1].adcode) if place.divisions else None
    names = [each.name for each in place.divisions if each.adcode == code]
    return next(iter(names or [each.name for each in place.divisions]), "")


def main_city(cities: Counter[str]) -> str:
    """The city that has most of the documents whose city is known, if any has.

    >>> main_city(Counter({"桂林市": 2, "深圳市": 1, "": 5})), main_city(Counter(["甲市", "乙市"]))
    ('桂林市', '')
    """
    known = cities.total() - cities[""]
    return next((city for city, count in cities.items() if city and count > known / 2), "")
