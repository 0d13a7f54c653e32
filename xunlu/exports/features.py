"""GeoJSON (RFC 7946): a feature for each affected place and each detour of a notice."""

import json
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any

import shapely

from xunlu.enums import enum_word
from xunlu.exports.bounds import stated_bounds
from xunlu.marks import mark_of
from xunlu.phrases import Phrases
from xunlu.places import is_rough, main_place, mentions_of
from xunlu.times import CHINA
from xunlu.v1 import tetrad_pb2 as pb
from xunlu.v1.index_pb2 import Hit

Json = dict[str, Any]


def geojson(hits: Iterable[Hit], phrases: Phrases) -> Iterator[str]:
    now = datetime.now(CHINA)
    yield '{"type": "FeatureCollection", "features": ['
    separator = "\n"
    for hit in hits:
        for feature in _features(hit.tetrad, phrases, now):
            yield separator + json.dumps(feature, ensure_ascii=False)
            separator = ",\n"
    yield "\n]}\n"


def _features(tetrad: pb.Tetrad, phrases: Phrases, now: datetime) -> Iterator[Json]:
    """A notice with no place still has a feature, so that none goes missing."""
    places = [each for each in tetrad.location.places if _is_shown(each)]
    if main_place(tetrad) is None:
        places.insert(0, pb.Place(role=pb.ROLE_AFFECTED))
    context = tetrad.context
    published = context.published.ToDatetime(CHINA) if context.HasField("published") else None
    notice = {
        "id": tetrad.id,
        "title": phrases.heading(tetrad),
        "url": tetrad.topic.url or None,
        "published": _time(published),
        "category": _word(pb.Category, tetrad.topic.category),
        "city": tetrad.location.city or None,
    }
    # An impact may name dozens of roads, and each is a feature.
    lines = [phrases.impact(tetrad, impact, in_full=True) for impact in context.impacts]
    for number, place in enumerate(places, 1):
        yield {
            "type": "Feature",
            "id": f"{tetrad.id}/{number}",
            "geometry": _geometry(place),
            "properties": notice | _where(tetrad, place) | _what(tetrad, place, lines, now),
        }


def _is_shown(place: pb.Place) -> bool:
    return place.role == pb.ROLE_AFFECTED or (place.role == pb.ROLE_DETOUR and not is_rough(place))


def _geometry(place: pb.Place) -> Json | None:
    """A place that is known only to its division gets that division's bounds, never its seat."""
    box = place.box
    if is_rough(place):
        if not (box.west < box.east and box.south < box.north):
            return None
        shape: shapely.Geometry = shapely.box(box.west, box.south, box.east, box.north)
    elif place.geometry:
        shape = shapely.orient_polygons(shapely.from_geojson(place.geometry))
    else:
        shape = shapely.Point(place.lon, place.lat)
    return dict(json.loads(shapely.to_geojson(shape)))


def _where(tetrad: pb.Tetrad, place: pb.Place) -> Json:
    mentions = tetrad.context.mentions
    named = [mentions[index].text for index in sorted(mentions_of(place)) if index < len(mentions)]
    return {
        "role": _word(pb.Role, place.role),
        "mention": "、".join(named) or None,
        "place": place.name or None,
        "adcode": place.divisions[-1].adcode if place.divisions else None,
        "exact": not is_rough(place),
        "precision": _word(pb.Precision, place.precision),
        "fallback": _word(pb.Fallback, place.fallback),
    }


def _what(tetrad: pb.Tetrad, place: pb.Place, lines: Sequence[str], now: datetime) -> Json:
    """Only the impacts on this place count: another road may have other times."""
    is_detour, own, every = place.role == pb.ROLE_DETOUR, mentions_of(place), tetrad.context.impacts
    chosen = [
        index
        for index, impact in enumerate(every)
        if not own or own.intersection(impact.detours if is_detour else impact.mentions)
    ]
    impacts = [every[index] for index in chosen]
    mark = mark_of(tetrad, place, impacts, now)
    start, end = stated_bounds(tetrad, impacts, place.mention if own else None)
    return {
        "effect": None if is_detour else _word(pb.Effect, mark.effect),
        "state": _word(pb.State, mark.state),
        "start": _time(start),
        "end": _time(end),
        "impacts": "\n".join(lines[index] for index in chosen if lines[index]) or None,
    }


def _word(enum: Any, number: int) -> str | None:
    return enum_word(enum, number) if number else None


def _time(moment: datetime | None) -> str | None:
    return moment.isoformat(timespec="seconds") if moment else None
