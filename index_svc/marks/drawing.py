"""The marks of the notices that are drawn."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime

import shapely

from index_svc import footprint
from index_svc.columns.snapshot import Columns
from index_svc.columns.table import Rows
from index_svc.source.database import Source
from xunlu.marks import mark_of
from xunlu.v1 import tetrad_pb2 as pb
from xunlu.v1.index_pb2 import Mark

_PIXELS = 2_000
"""Detail finer than this share of the view is dropped."""
_PLAIN_CHARACTERS = 1_000
"""A geometry this short is sent as it is."""


def draw(
    columns: Columns, rows: Rows, source: Source, view: pb.Box | None, now: datetime
) -> Iterator[Mark]:
    """A mark for the place of each of these spots, and for the ways round their impacts."""
    parts = columns.spots["owner"][rows]
    numbers = columns.numbers(columns.parts["owner"][parts])
    places, impacts = columns.spots["place"][rows].tolist(), columns.parts["impact"][parts].tolist()
    wanted: dict[int, dict[int, set[int]]] = defaultdict(lambda: defaultdict(set))
    for number, place, impact in zip(numbers, places, impacts, strict=True):
        wanted[number][place].add(impact)
    lighter: dict[str, str] = {}
    for number, tetrad in source.outlines(list(wanted)):
        for place, on_it in _with_detours(tetrad, wanted[number]):
            mark = mark_of(tetrad, place, on_it, now)
            if footprint.in_division(place):
                mark.place.ClearField("geometry")
            elif len(place.geometry) > _PLAIN_CHARACTERS:
                if place.geometry not in lighter:
                    lighter[place.geometry] = _lighten(place.geometry, view or place.box)
                mark.place.geometry = lighter[place.geometry]
            yield mark


def _with_detours(
    tetrad: pb.Tetrad, wanted: dict[int, set[int]]
) -> Iterator[tuple[pb.Place, list[pb.Impact]]]:
    every = dict(enumerate(tetrad.context.impacts))
    shown = [
        impact for index, impact in every.items() if any(index in at for at in wanted.values())
    ]
    claimed = {mention for impact in every.values() for mention in impact.detours}
    for index, place in enumerate(tetrad.location.places):
        if place.role == pb.ROLE_DETOUR:
            served = [impact for impact in shown if place.mention in impact.detours]
            # "Somewhere in the city" is no way round.
            if not footprint.in_division(place) and (served or place.mention not in claimed):
                yield place, served or shown
        elif index in wanted:
            yield place, [every[impact] for impact in wanted[index] if impact in every]


def _lighten(geometry: str, view: pb.Box) -> str:
    """Only what can be seen of a line or an area in and around a view."""
    reach = max(view.east - view.west, view.north - view.south)
    if not reach:
        return geometry
    shape = shapely.from_geojson(geometry)
    sides = view.west - reach, view.south - reach, view.east + reach, view.north + reach
    near = shapely.clip_by_rect(shape, *sides) if shape.is_valid else shape
    return shapely.to_geojson(shapely.simplify(near or shape, reach / _PIXELS))
