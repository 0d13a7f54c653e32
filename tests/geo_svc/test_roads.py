"""Roads are drawn in metres east and north of a spot near Guilin."""

import math
from itertools import accumulate

import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from geo_svc.roads.bearing import along, end_of, stretch_from
from geo_svc.roads.junction import junctions
from geo_svc.roads.plane import Plane, midpoint
from geo_svc.roads.section import section

ORIGIN = (110, 25)
SCALE = Plane(25).scale
NORTH, EAST, SOUTH, WEST = 0, 90, 180, 270


def mapped(geometry):
    return shapely.transform(geometry, lambda spots: spots / SCALE + ORIGIN)


def drawn(geometry):
    return shapely.transform(geometry, lambda spots: (spots - ORIGIN) * SCALE)


def road(*lines):
    return mapped(shapely.line_merge(shapely.MultiLineString(lines)))


def at(x, y):
    return mapped(shapely.Point(x, y))


def spot(point):
    return point and tuple(round(metres) for metres in drawn(point).coords[0])


def across(x, south=-500, north=500):
    return [(x, south), (x, north)]


def eastward(y, west=0, east=2000):
    return [(west, y), (east, y)]


STREET = road(eastward(0))
DIVIDED = road(eastward(-10), eastward(10))
RING = road([(0, 0), (2000, 0), (2000, 2000), (0, 2000), (0, 0)])
BEND = road([(0, 0), (1000, 0), (950, 800)])
ROUNDABOUT = road(eastward(0, east=920), eastward(0, west=1080))

MEETINGS = {
    "crossroads": (STREET, road(across(1000)), [(1000, 0)]),
    "both divided": (DIVIDED, road(across(990), across(1010)), [(1000, 0)]),
    "T on one carriageway": (DIVIDED, road(across(1000, south=10)), [(1000, 0)]),
    "stops short": (STREET, road(across(1000, south=20)), [(1000, 0)]),
    "staggered": (STREET, road(across(950, south=0), across(1050, north=0)), [(1000, 0)]),
    "roundabout": (ROUNDABOUT, road(across(1000, south=80)), [(1000, 0)]),
    "continues": (STREET, road(eastward(0, 2000, 3000)), [(2000, 0)]),
    "continues after a gap": (STREET, road(eastward(5, 2040, 3000)), [(2020, 2)]),
    "landmark": (STREET, at(500, 200), [(500, 0)]),
    "far landmark": (STREET, at(500, 300), []),
    "stops well short": (STREET, road(across(1000, south=200)), []),
    "elsewhere": (STREET, road(across(9000)), []),
    "parallel": (STREET, road(eastward(100)), []),
    "crescent with a gap": (
        STREET,
        road([(500, 0), (500, 300), (1500, 300), (1500, 20)]),
        [(500, 0), (1500, 0)],
    ),
    "takes over one carriageway": (
        STREET,
        road([(520, 5), (560, 20), (1900, 20), (2000, 0), (3000, 0)]),
        [(2000, 0)],
    ),
    "shares a stretch": (
        STREET,
        road([(500, 300), (500, 0), (1500, 0), (1500, -300)]),
        [(500, 0), (1500, 0)],
    ),
}


@pytest.mark.parametrize(("one", "other", "expected"), MEETINGS.values(), ids=MEETINGS)
def test_roads_meet(one, other, expected):
    for pair in ((one, other), (other, one)):
        found = [drawn(point).coords[0] for point in junctions(*pair)]
        assert found == [pytest.approx(each, abs=1) for each in expected]


def test_roads_side_by_side_have_no_one_junction():
    assert len(junctions(STREET, road(eastward(20, 500, 1500)))) == 2


HAIRPINS = road(
    [(0, -10), (900, -10), (920, 0), (900, 10), (0, 10)],
    [(2000, -10), (1120, -10), (1100, 0), (1120, 10), (2000, 10)],
)
SECTIONS = {
    "street": (STREET, (1500, 0), 1000),
    "divided": (DIVIDED, (1500, 0), 2000),
    "side roads": (road(eastward(0), eastward(40), eastward(-40)), (1500, 0), 3000),
    "branch": (road(eastward(0), across(1000, south=0)), (1500, 0), 1000),
    "bend": (BEND, (975, 400), 901),
    "roundabout": (ROUNDABOUT, (1500, 0), 1000),
    "long bridge": (road(eastward(0, east=700), eastward(0, west=1400)), (1500, 0), 300),
    "carriageways that join at a break": (HAIRPINS, (1500, 0), 1830),
    "shorter way round": (RING, (0, 1000), 1500),
    "toss-up": (RING, (1450, 2000), None),
    "two towns": (road(eastward(0), eastward(0, 5000, 6000)), (5500, 0), None),
    "off the road": (STREET, (1500, 300), None),
    "far from the road": (road(eastward(9000)), (1500, 0), None),
    "no length": (STREET, (503, 0), None),
}


@pytest.mark.parametrize(("whole", "end", "metres"), SECTIONS.values(), ids=SECTIONS)
def test_section(whole, end, metres):
    line = section(whole, at(500, 0), at(*end))
    assert (line and drawn(line).length) == (metres and pytest.approx(metres, rel=0.02))


def test_a_section_of_a_divided_road_stops_square():
    line = section(DIVIDED, at(500, 0), at(1500, 0))
    assert drawn(line).bounds == pytest.approx((500, -10, 1500, 10), abs=1)


@pytest.mark.parametrize(
    ("whole", "start", "bearing", "metres", "expected"),
    [
        (STREET, (500, 0), EAST, 200, (700, 0)),
        (STREET, (500, 0), WEST, 200, (300, 0)),
        (STREET, (500, 0), 45, 200, (700, 0)),
        (STREET, (500, 0), NORTH, 200, None),
        (STREET, (500, 0), WEST, 800, None),
        (BEND, (500, 0), EAST, 660, (990, 160)),
        (ROUNDABOUT, (1000, 0), EAST, 200, (1200, 0)),
        (ROUNDABOUT, (800, 0), EAST, 400, (1200, 0)),
        (STREET, (500, 9000), EAST, 200, None),
        (RING, (500, 0), WEST, 200, (300, 0)),
    ],
)
def test_along(whole, start, bearing, metres, expected):
    assert spot(along(whole, at(*start), bearing, metres)) == expected


@pytest.mark.parametrize(
    ("bearing", "metres", "bounds"),
    [(EAST, 200, (500, -10, 700, 10)), (WEST, 0, (0, -10, 500, 10)), (SOUTH, 0, None)],
)
def test_stretch_from(bearing, metres, bounds):
    line = stretch_from(DIVIDED, at(500, 0), bearing, metres)
    assert (line and drawn(line).bounds) == pytest.approx(bounds, abs=1)


def test_an_end_is_not_a_bend_that_reaches_farther():
    assert [spot(end_of(BEND, bearing)) for bearing in (EAST, WEST)] == [(950, 800), (0, 0)]


def test_the_midpoint_of_a_divided_road_is_halfway_along_it():
    x, y = spot(midpoint(DIVIDED))
    assert (x, abs(y)) == (1000, 10)


@st.composite
def winding_roads(draw):
    """A road that never doubles back, and runs in any direction."""
    heading = draw(st.integers(0, 359))
    legs = draw(st.lists(st.tuples(st.integers(40, 400), st.integers(-40, 40)), min_size=3))
    steps = (metres * 1j ** ((heading + turn) / 90) for metres, turn in legs)
    return shapely.LineString([(each.real, each.imag) for each in accumulate(steps, initial=0j)])


@settings(max_examples=50, derandomize=True, deadline=None)
@given(winding_roads(), st.floats(0, 0.4), st.floats(0.6, 1))
def test_a_section_is_the_road_between_its_ends_either_way(line, first, last):
    start, end = (mapped(line.interpolate(share, normalized=True)) for share in (first, last))
    found = section(mapped(line), start, end)
    assert found.equals(section(mapped(line), end, start))
    assert line.buffer(0.1).covers(drawn(found))
    assert drawn(found).length == pytest.approx((last - first) * line.length, abs=10)


@settings(max_examples=50, derandomize=True, deadline=None)
@given(winding_roads(), winding_roads())
def test_roads_meet_at_the_same_spots_whichever_is_named_first(one, other):
    found = junctions(mapped(one), mapped(other))
    swapped = junctions(mapped(other), mapped(one))
    assert len(found) == len(swapped) > 0  # both start at the origin
    assert all(math.dist(spot(a), spot(b)) < 2 for a, b in zip(found, swapped, strict=True))
