"""A tetrad as rows of the tables."""

import hashlib
import math
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import shapely

from index_svc import footprint
from index_svc.columns.hull import Hull, hull
from index_svc.columns.layout import LAYOUT, NONE, Extent
from index_svc.columns.table import Array
from index_svc.reposts.links import Link
from xunlu import periods
from xunlu.names import name_key
from xunlu.v1 import tetrad_pb2 as pb

Coder = Callable[[str], int]
"""Gives a word its code in the vocabulary."""

_Labels = dict[str, str | None]
"""The words that find a tetrad, each with its label if a breakdown should offer it."""


class Record(NamedTuple):
    tables: dict[str, list[tuple[Any, ...]]]
    """Rows as LAYOUT has them, but that owners count from this tetrad's first row."""
    shapes: dict[int, bytes]
    """Well-known binary, by digest."""
    hull: Hull


def record(number: int, tetrad: pb.Tetrad, link: Link | None, code: Coder) -> Record:
    parts, context, places = footprint.parts(tetrad), tetrad.context, tetrad.location.places
    published = context.published.seconds if context.HasField("published") else -math.inf
    end = max((each.close for part in parts for each in part.schedules), default=-math.inf)
    shapes: dict[int, bytes] = {}
    placed = {place for part in parts for place in part.places}
    spots = {place: _spot(places[place], shapes, code) for place in placed}
    rows: dict[str, list[tuple[Any, ...]]] = {
        "tetrads": [
            (number, *(link or Link(NONE, 0)), published, end, tetrad.topic.relevance, len(places))
        ],
        "parts": [(0, NONE if part.impact is None else part.impact) for part in parts],
        "CITY": [(0, code(word)) for word in footprint.division_keys(tetrad)],
        "windows": [
            (index, *window)
            for index, part in enumerate(parts)
            for schedule in part.schedules
            for window in _windows(schedule, code)
        ],
        "spots": [
            (index, place, *spots[place])
            for index, part in enumerate(parts)
            for place in part.places
        ],
    }
    for name, owner, labels in _keys(tetrad, parts):
        keys = rows.setdefault(name, [])
        for word, label in labels.items():
            if word:
                keys.append((owner, code(word), NONE if label is None else code(label)))
    spans = [(each.start, each.close) for part in parts for each in part.schedules]
    return Record(rows, shapes, hull(published, spans, (spot[-4:] for spot in spots.values())))


def stack(records: Collection[Record], sizes: Mapping[str, int]) -> dict[str, Array]:
    """The rows of some records, to follow tables of these sizes."""
    tables, firsts = {}, {}
    for name, (owner, row) in LAYOUT.items():
        own = [each.tables.get(name, ()) for each in records]
        counts = np.fromiter(map(len, own), np.intp)
        firsts[name] = sizes[name] + counts.cumsum() - counts
        tables[name] = np.fromiter(chain.from_iterable(own), row)
        if owner:
            tables[name]["owner"] += firsts[owner].repeat(counts)
    return tables


def _keys(tetrad: pb.Tetrad, parts: list[footprint.Part]) -> Iterator[tuple[str, int, _Labels]]:
    """The labelled keys, each with its table and owner."""
    affected = {mention for part in parts for mention in part.mentions}
    places = footprint.affected_places(tetrad)
    yield "CATEGORY", 0, _value(pb.Category, tetrad.topic.category)
    for grade in _grades(tetrad, affected, places):
        yield "GRADE", 0, _value(pb.Grade, grade)
    yield "DISTRICT", 0, _districts(places, tetrad.location.city)
    host = footprint.host(tetrad)
    yield "SOURCE", 0, {host: host}
    for index, part in enumerate(parts):
        if part.impact is not None:
            yield "EFFECT", index, _value(pb.Effect, tetrad.context.impacts[part.impact].effect)
        if part.mentions or tetrad.topic.lines:
            yield "ROAD", index, _roads(tetrad, part)


@lru_cache
def _value(enum: Any, value: int) -> _Labels:
    return {name: name if value else None for name, each in enum.items() if each == value}


def _grades(tetrad: pb.Tetrad, mentions: set[int], places: list[pb.Place]) -> set[int]:
    """The gazetteer's grade of each affected road or, failing that, the grade of its form."""
    grades = {index: each.grade for index, each in enumerate(tetrad.context.mentions)}
    grades |= {known.mention: known.grade for known in tetrad.location.known_names if known.grade}
    found = {grades.get(mention) for mention in mentions} | {tetrad.topic.grade}
    found |= {place.grade for place in places}
    return {grade for grade in found if grade}


def _districts(places: list[pb.Place], city: str) -> _Labels:
    found: _Labels = {}
    for place in places:
        found = dict.fromkeys(division.adcode for division in place.divisions) | found
        for smallest in place.divisions[-1:]:
            if not smallest.adcode.endswith("0000") or smallest.name == city:
                found[smallest.adcode] = smallest.name
    return found


def _roads(tetrad: pb.Tetrad, part: footprint.Part) -> _Labels:
    named = [footprint.spellings(tetrad, mention) for mention in part.mentions]
    # A line that no mention stands for belongs to the whole document.
    written = {mention.text for mention in tetrad.context.mentions}
    named += [[line] for line in tetrad.topic.lines if line not in written]
    found: _Labels = {name_key(name): None for names in named for name in names}
    return found | {name_key(names[0]): names[0] for names in named if names}


def _windows(schedule: periods.Schedule, code: Coder) -> Iterator[tuple[float, ...]]:
    period, calendar = schedule.period, NONE
    if period.weekdays or period.days:
        days = pb.Period(weekdays=sorted(set(period.weekdays)), days=period.days)
        calendar = code(days.SerializeToString().hex())
    for hours in {periods.hours(window) for window in period.daily} or {(0, periods.DAY)}:
        yield schedule.start, schedule.end, schedule.close, *hours, calendar


def _spot(place: pb.Place, shapes: dict[int, bytes], code: Coder) -> tuple[float, ...]:
    position, box = (place.lon, place.lat), place.box
    if footprint.in_division(place):
        sides = (
            (box.west, box.south, box.east, box.north) if place.HasField("box") else position * 2
        )
        division = place.divisions[-1] if place.divisions else pb.Division(name=place.name)
        extent = Extent.ANYWHERE if place.fallback else Extent.SEAT
        return extent, 0, code(division.SerializeToString().hex()), *position, *sides
    shape = footprint.shape(place)
    if shape is None:
        return Extent.EXACT, 0, NONE, *position * 3
    binary = shapely.to_wkb(shape)
    digest = int.from_bytes(hashlib.blake2b(binary, digest_size=8).digest(), signed=True)
    shapes[digest] = binary
    return Extent.EXACT, digest, NONE, *position, *shapely.bounds(shape)
