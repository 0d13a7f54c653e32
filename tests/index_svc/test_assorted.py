"""Filters, counts and marks on random notices, against a plain reading of each tetrad."""

import random
from collections import Counter
from datetime import datetime, timedelta

import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from index_svc import digest, matches
from index_svc.engines import EVERYTHING
from index_svc.footprint import affected_places, places_of
from index_svc.marks import clusters
from index_svc.road_names import names_starting
from xunlu.periods import in_force
from xunlu.times import CHINA, parse_interval
from xunlu.v1 import tetrad_pb2 as pb
from xunlu.v1.index_pb2 import (
    Facet,
    Filter,
    GetDigestRequest,
    Interval,
    ListMarksRequest,
    SearchRequest,
)

ROADS = ["解放东路", "中山中路", "滨江路"]
WORDS = ["封闭", "施工", "隧道", "停运"]
HOSTS = ["a.example", "b.example", "c.example"]
COUNTIES = {"450302": "秀峰区", "450303": "叠彩区"}


def hour(count):
    """Hours into three weeks that hold National Day and two weekend days worked in lieu."""
    return datetime(2026, 9, 20, tzinfo=CHINA) + timedelta(hours=count)


def any_period(dice):
    period = pb.Period()
    start = dice.randrange(0, 480, 2)
    if dice.random() < 0.8:
        period.start = hour(start)
    if dice.random() < 0.7:
        period.end = hour(start + dice.randrange(0, 200, 2))
    for _ in range(dice.choice([0, 0, 1, 1, 2])):
        period.daily.add(start=f"{dice.randrange(24):02}:00", end=f"{dice.randrange(25):02}:00")
    if dice.random() < 0.2:
        period.weekdays.extend(dice.sample(range(1, 8), 2))
    if dice.random() < 0.2:
        period.days = dice.choice(pb.Days.values())
    return period


def any_place(dice, mention):
    place = pb.Place(mention=mention, role=dice.choice([pb.ROLE_AFFECTED, *pb.Role.values()]))
    place.divisions.add(adcode="450300", name="桂林市")
    for code in dice.sample(list(COUNTIES), dice.randrange(2)):
        place.divisions.add(adcode=code, name=COUNTIES[code])
    kind = dice.choice(["point", "line", "county"])
    if kind == "county":
        place.lon, place.lat = 110 + len(place.divisions) / 7, 25.2
        place.precision, place.fallback = pb.PRECISION_COUNTY, pb.FALLBACK_UNKNOWN_NAME
        place.box.CopyFrom(pb.Box(west=110.1, south=25.1, east=110.4, north=25.3))
        return place
    lon, lat = place.lon, place.lat = 110 + dice.randrange(5) / 7, 25 + dice.randrange(5) / 10
    if kind == "line":
        line = shapely.LineString([(lon - 0.2, lat - 0.2), (lon, lat), (lon + 0.2, lat + 0.2)])
        place.geometry = shapely.to_geojson(line)
    return place


def any_entry(dice, entry, key):
    made = entry(key, f"{'/'.join(dice.sample(WORDS, 2))}/请过往车辆注意安全/谨慎驾驶/第{key}号")
    tetrad = made.tetrad
    tetrad.topic.category = dice.choice(pb.Category.values())
    tetrad.topic.url = f"http://{dice.choice(HOSTS)}/{key}"
    if dice.random() < 0.9:
        tetrad.context.published = hour(dice.randrange(480))
    for road in dice.sample(ROADS, 3):
        tetrad.context.mentions.add(text=road, grade=dice.choice(pb.Grade.values()))
    for _ in range(dice.randrange(4)):
        tetrad.context.impacts.add(
            effect=dice.choice(pb.Effect.values()),
            mentions=dice.sample(range(3), dice.randrange(3)),
            periods=[any_period(dice) for _ in range(dice.randrange(3))],
        )
    for mention in dice.sample([None, 0, 1, 2], dice.randrange(4)):
        tetrad.location.places.append(any_place(dice, mention))
    return made


@pytest.fixture(scope="module")
def index(index_of, entry):
    """Some notices are rewritten, some withdrawn, and some reposted on another host."""
    dice = random.Random(1)
    index = index_of([any_entry(dice, entry, str(number)) for number in range(60)])
    entries = [any_entry(dice, entry, str(number)) for number in range(30, 160)]
    index.put(entries)
    for copy in entries[:50]:
        copy.tetrad.id += "+"
        copy.tetrad.topic.url = f"http://{dice.choice(HOSTS)}/{copy.tetrad.id}"
    index.put(entries[:50])
    index.withdraw([str(number) for number in range(25, 35)])
    assert index.total(Filter()) < index.count() - 20
    return index


@pytest.fixture(scope="module")
def stored(index):
    """Each tetrad as later notices have left it, with the ids of all the copies of its notice."""
    changes = index.source.changes(0, 1000).values()
    found = [index.source.get(each.entry.tetrad.id) for each in changes if not each.withdrawn]
    return [(each.tetrad, frozenset(t.id for t in (each.tetrad, *each.reposts))) for each in found]


def touches(place, box):
    def rectangle(box):
        return shapely.multipoints([(box.west, box.south), (box.east, box.north)]).envelope

    if place.fallback:
        return rectangle(place.box).intersects(rectangle(box))
    point = shapely.Point(place.lon, place.lat)
    return (shapely.from_geojson(place.geometry or None) or point).intersects(rectangle(box))


def meets(tetrad, wanted):
    """Each stretch of each impact is tried alone. Every road of these notices is affected."""
    box, when = (getattr(wanted, f) if wanted.HasField(f) else None for f in ("box", "in_force"))
    if not (when or wanted.effects or wanted.road):
        return not box or any(touches(place, box) for place in affected_places(tetrad))
    ends = [each.ToDatetime(CHINA) for _, each in when.ListFields()] if when else []
    names = [mention.text for mention in tetrad.context.mentions]
    for impact in tetrad.context.impacts:
        apart = impact.mentions and (impact.amendments or impact.amends)
        for some in [[each] for each in impact.mentions] if apart else [impact.mentions]:
            places = places_of(tetrad, pb.Impact(mentions=some))
            if (
                (not when or in_force(tetrad, impact, *ends, mention=some[0] if apart else None))
                and (not wanted.effects or impact.effect in wanted.effects)
                and (not wanted.road or not some or names.index(wanted.road) in some)
                and (not box or any(touches(place, box) for place in places))
            ):
                return True
    return False


SIDES = st.lists(st.integers(-1, 5), min_size=2, max_size=2).map(sorted)
BOXES = st.builds(
    lambda x, y: pb.Box(
        west=110 + x[0] / 7, east=110 + x[1] / 7, south=25 + y[0] / 10, north=25 + y[1] / 10
    ),
    SIDES,
    SIDES,
)
NUDGES = st.sampled_from([0, 0, -0.5, 0.5]).map(lambda seconds: timedelta(seconds=seconds))
TIMES = st.builds(
    lambda first, hours, nudge: Interval(
        start=hour(first) + nudge, end=hours and hour(first + hours) + nudge
    ),
    st.integers(-24, 700),
    st.none() | st.integers(1, 72),
    NUDGES,
)
EFFECTS = st.lists(st.sampled_from(pb.Effect.values()), max_size=4)
SEARCHES = st.builds(
    SearchRequest,
    query=st.sampled_from(["", "封闭", "封闭 隧道", "封闭 隧道 停运", "-施工"]),
    filter=st.builds(
        Filter,
        in_force=st.none() | TIMES,
        box=st.none() | BOXES,
        effects=EFFECTS,
        road=st.sampled_from(["", "", ROADS[0]]),
        sources=st.lists(st.sampled_from(HOSTS), max_size=2),
        districts=st.lists(st.sampled_from(list(COUNTIES)), max_size=1),
    ),
)


def assert_finds_what_meets(index, stored, wanted):
    notices = {tetrad.id: copies for tetrad, copies in stored}
    expected = {copies for tetrad, copies in stored if meets(tetrad, wanted)}
    assert Counter(notices[tetrad.id] for tetrad in index.matching(wanted)) == Counter(expected)


@settings(max_examples=150)
@given(TIMES)
def test_the_time_filter_agrees_with_the_meaning_of_periods(index, stored, when):
    assert_finds_what_meets(index, stored, Filter(in_force=when))


@settings(max_examples=40)
@given(TIMES, st.none() | BOXES, EFFECTS, st.sampled_from(["", *ROADS]))
def test_time_box_effect_and_road_meet_in_one_impact(index, stored, when, box, effects, road):
    wanted = Filter(in_force=when, box=box, effects=effects, road=road)
    assert_finds_what_meets(index, stored, wanted)


@settings(max_examples=60)
@given(SEARCHES, st.none() | TIMES)
def test_the_hull_loses_no_match_and_no_count(index, asked, published):
    asked.filter.MergeFrom(Filter(published=published))
    asked.facets.extend(CHOICES)
    bounded = index.search(asked)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(matches, "Bounded", lambda _: EVERYTHING)
        unbounded = index.search(asked)
    assert (bounded.total, bounded.breakdowns) == (unbounded.total, unbounded.breakdowns)


@settings(max_examples=20)
@given(BOXES)
def test_the_box_filter_agrees_with_the_places(index, stored, box):
    assert_finds_what_meets(index, stored, Filter(box=box))


CHOICES = {
    Facet.FACET_CATEGORY: lambda key: Filter(categories=[key]),
    Facet.FACET_EFFECT: lambda key: Filter(effects=[key]),
    Facet.FACET_GRADE: lambda key: Filter(grades=[key]),
    Facet.FACET_DISTRICT: lambda key: Filter(districts=[key]),
    Facet.FACET_SOURCE: lambda key: Filter(sources=[key]),
    Facet.FACET_ROAD: lambda key: Filter(road=key),
    Facet.FACET_PUBLISHED: lambda key: Filter(published=parse_interval(key)),
    Facet.FACET_IN_FORCE: lambda key: Filter(in_force=parse_interval(key)),
}


@settings(max_examples=12)
@given(SEARCHES)
def test_each_count_is_the_total_that_choosing_it_gives(index, asked):
    asked.facets.extend(CHOICES)
    for breakdown in index.search(asked).breakdowns:
        for count in breakdown.counts:
            choice = CHOICES[breakdown.facet](count.key)
            narrower = SearchRequest(query=asked.query, filter=asked.filter, page_size=1)
            narrower.filter.ClearField(choice.ListFields()[0][0].name)
            narrower.filter.MergeFrom(choice)
            response = index.search(narrower)
            assert count.notices == response.total or (not count.notices and response.relaxed)


@settings(max_examples=40)
@given(SEARCHES, BOXES, st.sampled_from([3, 30, 600]), st.sampled_from([1, 300]))
def test_every_match_in_view_is_on_the_map_once(index, asked, view, room, divisions):
    def on_map(response):
        clustered = sum(cluster.notices for cluster in response.clusters)
        return clustered + len({mark.id for mark in response.marks})

    search = SearchRequest(filter=asked.filter)
    search.filter.ClearField("box")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(clusters, "MAX_DRAWN", room)
        patch.setattr(clusters, "MAX_DIVISIONS", divisions)
        whole = index.marks(ListMarksRequest(search=search))
        part = index.marks(ListMarksRequest(search=search, view=view))
    assert on_map(whole) + whole.unplaced == index.total(search.filter)
    assert len(whole.marks) <= room
    if (view.west, view.south) != (view.east, view.north):
        search.filter.box.CopyFrom(view)
        assert on_map(part) == index.total(search.filter)


@settings(max_examples=40)
@given(SEARCHES, st.integers(1, 8), st.sampled_from([0, 2_000]), st.sampled_from([0, 1]))
def test_the_answer_does_not_depend_on_how_the_engine_is_asked(index, asked, limit, few, dense):
    def answer():
        asked.page_size = limit
        response = index.search(asked)
        return response.total, [hit.tetrad.id for hit in response.hits]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("index_svc.ranking.RESCORED", 1)
        at_once = answer()
        patch.setattr(matches, "_LEADERS", 2)
        patch.setattr(matches, "_FEW", few)
        patch.setattr("index_svc.engines.tantivy._DENSE", dense)
        assert answer() == at_once


@pytest.mark.parametrize("length", [1, 7, 40])
def test_a_digest_passes_over_only_what_neither_starts_nor_ends(index, monkeypatch, length):
    def digests():
        for start in range(-12, 600, 17):
            ahead = Interval(start=hour(start), end=hour(start + length))
            request = GetDigestRequest(since=datetime.now(CHINA), ahead=ahead)
            found = digest.digest(index, request, None, datetime.now(CHINA))
            yield [
                [(f.tetrad.id, f.impacts) for f in g.findings]
                for g in (found.starting, found.ending)
            ]

    sifted = list(digests())
    monkeypatch.setattr(digest, "turning", lambda columns, slots, *_: slots)
    assert sifted == list(digests())
    assert all(map(any, zip(*sifted, strict=True)))


@pytest.mark.parametrize("start", ["解放", "zs", "binjianglu"])
def test_names_are_counted_as_a_filter_by_road_counts_them(index, start):
    [found] = names_starting(index.matches(Filter()), [start]).values()
    assert found.notices == index.total(Filter(road=found.name)) > 0
    assert found.is_partial == (start != "binjianglu")
