"""A notice as the peers hold it: the words that Xunlu cut, and flat values to filter and count."""

from typing import Any

from index_svc import fields, footprint
from xunlu.v1.index_pb2 import Entry
from xunlu.v1.tetrad_pb2 import Category

FACETS = ("category", "district", "source")
HITS = 10
FOR_EVER = 2**40
"""Seconds that stand for a period's open end."""

Document = dict[str, Any]


def document(entry: Entry) -> Document:
    tetrad = entry.tetrad
    places = footprint.affected_places(tetrad)
    periods = {
        (int(max(each.start, -FOR_EVER)), int(min(each.end, FOR_EVER)))
        for part in footprint.parts(tetrad)
        for each in part.schedules
    }
    return {
        "title": entry.terms.title,
        "text": entry.terms.text,
        "place": fields.place_terms(tetrad),
        "url": tetrad.topic.url,
        "published": tetrad.context.published.seconds,
        "category": Category.Name(tetrad.topic.category),
        "district": sorted({each.adcode for place in places for each in place.divisions[-1:]}),
        "source": footprint.host(tetrad),
        "points": sorted({(place.lon, place.lat) for place in places}),
        "periods": [{"gte": start, "lt": end} for start, end in sorted(periods) if start < end],
    }
