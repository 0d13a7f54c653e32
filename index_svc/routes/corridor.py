"""How a place lies to a route, in metres.

Shapes are compared on Mercator's projection. It keeps angles, and its scale at a place depends
only on the latitude there, so one index serves a route of any length.
"""

import math
from enum import IntEnum

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

NEARBY_METRES = 100.0
"""Beyond the radius, how far off a place still counts as close by."""
SHARED_METRES = 60.0
"""How far a route must follow a road to be on it: more than a drawn line overshoots a corner."""
PARALLEL = math.cos(math.radians(30))
"""At a wider angle a route crosses a road."""
LONG_CROSSING = 6
"""In radii. A line that stays beside a road for longer follows it, however much it wobbles."""
SIMPLIFIED = 1 / 2000
"""A road is stored with few vertices, and may stray from its course by this share of its length."""
STEP_METRES = 10.0
MOST_STEPS = 5_000
MOST_HULLS = 200

_EARTH_METRES = 6_371_000.0
_Points = NDArray[np.float64]


class Contact(IntEnum):
    APART = 0
    NEARBY = 1
    """It crosses the route, touches its end or lies close by."""
    ON = 2


class Corridor:
    """Lines, areas and points in WGS-84, and the metres around them that count as on them."""

    def __init__(self, shape: BaseGeometry, radius: float) -> None:
        self._radius = radius
        west, south, east, north = shape.bounds
        stretch = _stretch(max(abs(south), abs(north)))
        margin = math.degrees((radius + NEARBY_METRES) / _EARTH_METRES) * stretch
        self.bounds = (west - margin, south - margin, east + margin, north + margin)
        self.outline = _outline(shape, margin)
        """Roughly all that is on it or close by."""
        parts = shapely.get_parts(_project(shape))
        is_line = shapely.get_dimensions(parts) == 1
        self._zones = shapely.STRtree(parts[~is_line])
        # The jitter of a hand or of a GPS receiver is no change of heading.
        lines = shapely.simplify(parts[is_line], radius / 4, preserve_topology=False)
        self._starts, self._moves = _segments(lines)
        self._lines = shapely.STRtree(_straights(self._starts, self._moves))
        self._length = float(shapely.length(lines).sum())

    def contact(self, shape: BaseGeometry, *, wayside: bool = False) -> Contact:
        """A line may pass a `wayside` place, such as a toll station, without using it."""
        stretch = _stretch(sum(shape.bounds[1::2]) / 2)
        place = _project(shape)
        radius = self._radius * stretch
        close = radius + NEARBY_METRES * stretch + place.length * SIMPLIFIED
        if _within(self._zones, place, radius):
            return Contact.ON
        if not _within(self._lines, place, close):
            return Contact.NEARBY if _within(self._zones, place, close) else Contact.APART
        if shapely.get_dimensions(place) == 2:
            # A route along the edge of an area may or may not be let through.
            is_on = _within(self._lines, place.buffer(-radius) or place, 0)
        elif place.length:
            is_on = self._follows(place, radius, stretch)
        else:
            is_on = _within(self._lines, place, radius)
        return Contact.ON if is_on and not wayside else Contact.NEARBY

    def _follows(self, road: BaseGeometry, radius: float, stretch: float) -> bool:
        """Walk along the road, and add up the steps that the route runs beside."""
        step = max(STEP_METRES * stretch, road.length / MOST_STEPS)
        starts, moves = _segments(shapely.get_parts(road.segmentize(step)))
        middles, lengths = starts + moves / 2, np.hypot(*moves.T)
        steps, segments = self._lines.query(shapely.points(middles), "dwithin", radius)
        heading = self._moves[segments]
        reach = np.hypot(*heading.T)
        along = _dot(middles[steps] - self._starts[segments], heading) / reach
        abreast = (along >= 0) & (along <= reach)
        parallel = abs(_dot(moves[steps], heading)) >= PARALLEL * lengths[steps] * reach
        # Half of a short section or a short route will do.
        span = math.dist(road.bounds[:2], road.bounds[2:])
        enough = min(SHARED_METRES * stretch, span / 2, self._length / 2)
        breaks = np.hypot(*(starts - np.roll(starts + moves, 1, axis=0)).T) > step
        return (
            _longest(lengths, breaks, steps[abreast & parallel]) >= enough
            or _longest(lengths, breaks, steps) >= LONG_CROSSING * radius
        )


def _outline(shape: BaseGeometry, margin: float) -> BaseGeometry:
    """Hulls stand in for the shape, since a track that often crosses itself is slow to widen."""
    parts = shapely.get_parts(shape)
    is_line = shapely.get_dimensions(parts) == 1
    pieces = np.concatenate([parts[~is_line], _straights(*_segments(parts[is_line]))])
    runs = np.array_split(pieces, min(len(pieces), MOST_HULLS))
    hulls = [shapely.GeometryCollection(list(run)).convex_hull for run in runs]
    return shapely.union_all(shapely.buffer(hulls, margin, quad_segs=2))


def _project(shape: BaseGeometry) -> BaseGeometry:
    def mercator(degrees: _Points) -> _Points:
        lon, lat = np.radians(degrees.T)
        return np.asarray(_EARTH_METRES * np.column_stack([lon, np.arcsinh(np.tan(lat))]))

    return shapely.transform(shape, mercator)


def _stretch(latitude: float) -> float:
    """How many of the projection's units make a metre."""
    return 1 / math.cos(math.radians(latitude))


def _within(tree: shapely.STRtree, place: BaseGeometry, distance: float) -> bool:
    return bool(len(tree) and tree.query(place, "dwithin", distance).size)


def _segments(lines: NDArray[np.object_]) -> tuple[_Points, _Points]:
    """Where each straight piece starts, and how it moves."""
    points, line = shapely.get_coordinates(lines, return_index=True)
    moves = np.diff(points, axis=0)
    real = (np.diff(line) == 0) & moves.any(axis=1)
    return points[:-1][real], moves[real]


def _straights(starts: _Points, moves: _Points) -> NDArray[np.object_]:
    return np.asarray(shapely.linestrings(np.stack([starts, starts + moves], axis=1)))


def _dot(one: _Points, other: _Points) -> _Points:
    return np.asarray((one * other).sum(axis=1))


def _longest(lengths: _Points, breaks: NDArray[np.bool_], chosen: NDArray[np.intp]) -> float:
    """The longest run of chosen steps. Many crossings of one road do not add up to following it."""
    is_chosen = np.zeros(len(lengths), bool)
    is_chosen[chosen] = True
    runs = np.cumsum(breaks | ~is_chosen)
    return float(np.bincount(runs, lengths * is_chosen).max(initial=0))
