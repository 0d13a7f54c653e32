"""Places as lines of text."""

from collections.abc import Sequence

from xunlu.enums import enum_word
from xunlu.plain import plain
from xunlu.v1.tetrad_pb2 import Fallback, Kind, KnownName, Mention, Place, Precision

_SURENESS = {
    Precision.PRECISION_JUNCTION: "the junction",
    Precision.PRECISION_SECTION: "the section between its two ends",
    Precision.PRECISION_ROAD: "the whole road",
    Precision.PRECISION_AREA: "the whole area",
    Precision.PRECISION_COUNTY: "somewhere in this county or district",
    Precision.PRECISION_CITY: "somewhere in this city",
    Precision.PRECISION_PROVINCE: "somewhere in this province",
}
_FALLBACKS = {
    Fallback.FALLBACK_UNKNOWN_NAME: "the gazetteer does not have the name there",
    Fallback.FALLBACK_AMBIGUOUS: "more than one place fits the name",
    Fallback.FALLBACK_UNKNOWN_EXTENT: "the text does not say which part of the road is meant",
    Fallback.FALLBACK_PART_NOT_FOUND: "the road is known, but not its junction, ends or edges",
}


def entry_line(place: Place) -> str:
    """
    >>> entry_line(Place(name="解放桥", kind="KIND_BRIDGE", lon=110.3, lat=25.28, id="7f"))
    '解放桥 · bridge · 110.30000,25.28000 · id 7f'
    """
    return _line(place, kind_words(place))


def match_line(place: Place, mentions: Sequence[Mention]) -> str:
    """A place found for a text: how sure it is, or which name it stands in for and why."""
    is_exact = place.precision == Precision.PRECISION_POINT
    sureness = f"the {kind_words(place)}" if is_exact else _SURENESS.get(place.precision, "")
    if not (reason := _FALLBACKS.get(place.fallback)):
        return _line(place, sureness)
    mention = mentions[place.mention]
    if mention.stakes and place.fallback == Fallback.FALLBACK_UNKNOWN_EXTENT:
        reason = "the map has no stake marks"
    line = _line(place, f"{sureness}, because {reason}")
    return f"{plain(mention.text)} → {line}"


def mention_line(mention: Mention, known: KnownName | None) -> str:
    """What the text and the gazetteer add to a name; empty if nothing.

    >>> known = KnownName(name="包茂高速", other_names=["G65"])
    >>> mention_line(Mention(text="G65", stakes=["K2456+300"], direction="往阳朔方向"), known)
    'G65 · also 包茂高速 · stake K2456+300 · direction 往阳朔方向'
    >>> mention_line(Mention(text="1号线", from_name="四惠", to_name="国贸"), None)
    '1号线 · from 四惠 to 国贸'
    """
    names = [known.name, *known.other_names] if known else []
    facts = {
        "also": "、".join(name for name in names if name != mention.text),
        "from": mention.from_name and f"{mention.from_name} to {mention.to_name}",
        "at": mention.junction_name,
        "part": mention.stretch,
        "stake": " to ".join(mention.stakes),
        "direction": mention.direction,
    }
    said = [f"{label} {fact}" for label, fact in facts.items() if fact]
    return plain(" · ".join([mention.text, *said])) if said else ""


def kind_words(place: Place) -> str:
    return enum_word(Kind, place.kind).replace("_", " ") if place.kind else "place"


def position(place: Place) -> str:
    return f"{place.lon:.5f},{place.lat:.5f}" if place.lon or place.lat else "not on the map"


def _line(place: Place, what: str) -> str:
    within = "".join(each.name for each in place.divisions if each.adcode != place.id)
    facts = [place.name, what, within, position(place), place.id and f"id {place.id}"]
    return plain(" · ".join(filter(None, facts)))
