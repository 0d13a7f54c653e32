"""Where on a road, and for whom, a report holds, and how much of one another covers."""

import re
from enum import IntEnum
from functools import lru_cache

import msgspec
import shapely

from xunlu.names import name_key
from xunlu.text import fold
from xunlu.v1 import tetrad_pb2 as pb

_WHOLE = re.compile("全[线段路]")
_SOME = re.compile("部分|局部|个别|相关|有关|多个|一些|某|附近|一带")
_STAKE = re.compile(r"K(\d{1,5})(?:\+(\d{1,4}))?")
_HEADING = re.compile(r"[由自从]?(?:(.*)[向往至])?(.+?)(?:行线?)?(?:方向)?")  # 由东向西, 西行方向
_ANY_HEADING = re.compile("[向往]|[上下]行")
_OPPOSITES = ({"东", "西"}, {"南", "北"}, {"上", "下"}, {"进城", "出城"}, {"进京", "出京"})
_END_OF_NAME = re.compile("(?:交叉|路)口$|(?<=[路街道])口$")  # 滨江路口 is 滨江路
_RAMP = re.compile(r"[^,。;:、()\s]{0,16}\)?匝道")
_SLACK = 1e-4  # degrees, or about 10 m
_LONG_GRADES = (pb.GRADE_EXPRESSWAY, pb.GRADE_NATIONAL, pb.GRADE_PROVINCIAL)
_LONG_KINDS = (pb.KIND_RAILWAY, pb.KIND_METRO_LINE)


class Cover(IntEnum):
    """How much of an earlier stretch a later one covers."""

    NONE = 0
    PART = 1
    UNSAID = 2
    """The later names only the road, and so means the stretch if there is no other."""
    MORE = 3
    SAME = 4


class Extent(msgspec.Struct, frozen=True, array_like=True, cache_hash=True):
    """A part of a road. With nothing set, the text gives only the road's name."""

    ends: tuple[str, ...] = ()
    metres: tuple[int, ...] = ()
    words: str = ""
    """A junction, a side, or words such as 北段."""
    whole: bool = False
    unknown: bool = False


class Stretch(msgspec.Struct, frozen=True, array_like=True, cache_hash=True):
    county: str
    """Its name; empty if only the city is known."""
    long: bool
    """Whether the road is so long that its name alone says nothing of where."""
    extent: Extent
    origin: str
    destination: str
    parts: frozenset[int]
    ramps: frozenset[str]
    vehicles: bytes
    """Empty for all traffic."""


BARE = Extent()
WHOLE = Extent(whole=True)


def read_stretch(tetrad: pb.Tetrad, impact: pb.Impact, mention: pb.Mention, county: str) -> Stretch:
    direction = fold(impact.direction or mention.direction)
    if any(_ANY_HEADING.search(each.text) for each in impact.conditions):
        # The field holds one direction and the others are quoted. Doubt widens what is closed.
        direction = direction if impact.effect == pb.EFFECT_REOPENED else ""
    heading = _HEADING.fullmatch(direction)
    return Stretch(
        county=county,
        long=mention.grade in _LONG_GRADES or mention.kind in _LONG_KINDS,
        extent=_extent(mention),
        origin=(heading and heading[1]) or "",
        destination=heading[2] if heading else "",
        parts=frozenset(impact.parts),
        ramps=_ramps(tetrad, impact, mention) if pb.ROAD_PART_RAMP in impact.parts else frozenset(),
        vehicles=_vehicles(impact.vehicles),
    )


@lru_cache(maxsize=4096)  # a road has many reports, and few stretches
def cover(later: Stretch, earlier: Stretch) -> Cover:
    """The least of what the later covers by place, direction, part of the road and vehicles."""
    return min(
        _by_county(later, earlier),
        _by_extent(later.extent, earlier.extent, long=later.long or earlier.long),
        _by_limit(later.destination, earlier.destination),
        _by_parts(later, earlier),
        _by_limit(later.vehicles, earlier.vehicles),
    )


def read_line(tetrad: pb.Tetrad, mention: int) -> bytes:
    """A section's geometry as WKB, or nothing unless the gazetteer knows both its ends."""
    for place in tetrad.location.places:
        own = place.HasField("mention") and place.mention == mention
        if own and place.precision == pb.PRECISION_SECTION and place.geometry:
            line = shapely.simplify(shapely.from_geojson(place.geometry), _SLACK / 4)
            return bytes(shapely.to_wkb(line))
    return b""


def contains(longer: bytes, shorter: bytes) -> bool:
    """Names alone cannot tell whether one section lies within another."""
    if not (longer and shorter):
        return False
    return bool(shapely.covers(_around(longer), shapely.from_wkb(shorter)))


def opposite(one: Stretch, other: Stretch) -> bool:
    """Whether they are the two directions of a road."""
    swapped = (one.origin, one.destination) == (other.destination, other.origin)
    return bool(one.origin and swapped) or {one.destination, other.destination} in _OPPOSITES


@lru_cache(maxsize=1)  # one later report is held against many in a row
def _around(line: bytes) -> shapely.Geometry:
    return shapely.from_wkb(line).buffer(_SLACK)


def _extent(mention: pb.Mention) -> Extent:
    stakes = (_STAKE.search(stake) for stake in mention.stakes)
    if metres := [int(found[1]) * 1000 + int(found[2] or 0) for found in stakes if found]:
        return Extent(metres=(min(metres), max(metres)))
    if mention.from_name and mention.to_name:
        ends = (name_key(name) for name in (mention.from_name, mention.to_name))
        return Extent(ends=tuple(sorted(_END_OF_NAME.sub("", end) for end in ends)))
    if mention.junction_name:
        side = f"{mention.offset.bearing}" if mention.HasField("offset") else ""
        return Extent(words=f"{name_key(mention.junction_name)}×{side}")
    if mention.HasField("boundary"):
        return Extent(words=pb.Side.Name(mention.boundary.side))
    words = fold(mention.stretch or mention.from_name or mention.to_name)
    if _WHOLE.match(words):
        return WHOLE
    if _SOME.match(words) or (mention.extent_unknown and not words):
        return Extent(unknown=True)
    return Extent(words=words)


def _ramps(tetrad: pb.Tetrad, impact: pb.Impact, mention: pb.Mention) -> frozenset[str]:
    """The words that tell an interchange's ramps apart: A匝道, 东转北匝道."""
    found = set()
    for span in impact.spans:
        text = tetrad.topic.title if span.in_title else tetrad.topic.text
        lead = fold(text[max(span.end - 20, 0) : span.end])
        if lead.endswith("匝道"):
            found.add(_RAMP.findall(lead)[-1].rpartition(fold(mention.text)[-2:])[2].lstrip("的"))
    return frozenset(found)


def _vehicles(vehicles: pb.Vehicles) -> bytes:
    limits = [vehicles.over_height, vehicles.over_weight, vehicles.over_width]
    if not any(limits) and (not vehicles.classes or pb.VEHICLE_CLASS_MOTOR in vehicles.classes):
        return b""
    return msgspec.msgpack.encode([sorted(vehicles.classes), limits])


def _by_county(later: Stretch, earlier: Stretch) -> Cover:
    """Each county town has its own 人民路, while the districts of a city share their roads."""
    counties = {later.county, earlier.county}
    if len(counties) == 1:
        return Cover.SAME
    if later.long and later.extent.metres and earlier.extent.metres:
        return Cover.SAME
    same_ends = later.extent.ends and later.extent.ends == earlier.extent.ends
    if "" in counties:
        return Cover.SAME if same_ends or max(counties).endswith("区") else Cover.NONE
    urban = all(county.endswith("区") for county in counties)
    return Cover.SAME if same_ends and urban else Cover.NONE


def _by_extent(later: Extent, earlier: Extent, *, long: bool) -> Cover:
    if later.unknown:
        return Cover.PART
    if later == earlier:
        return Cover.UNSAID if long and later == BARE else Cover.SAME
    if later.whole:
        return Cover.MORE
    if later == BARE:
        return Cover.PART if long and not earlier.whole else Cover.UNSAID
    if later.metres and earlier.metres:
        (start, end), (first, last) = later.metres, earlier.metres
        if start <= first and last <= end:
            return Cover.MORE
        return Cover.PART if start < last and first < end else Cover.NONE
    return Cover.PART if earlier == BARE or earlier.whole or earlier.unknown else Cover.NONE


def _by_limit(later: str | bytes, earlier: str | bytes) -> Cover:
    """A later notice seldom repeats a limit, so one that has none covers any."""
    if not later or later == earlier:
        return Cover.SAME
    return Cover.NONE if earlier else Cover.PART


def _by_parts(later: Stretch, earlier: Stretch) -> Cover:
    if not later.parts:
        return Cover.SAME
    if not earlier.parts:
        return Cover.PART
    if not later.parts & earlier.parts or (earlier.ramps and not later.ramps & earlier.ramps):
        return Cover.NONE
    whole = later.parts >= earlier.parts and later.ramps >= earlier.ramps
    return Cover.SAME if whole else Cover.PART
