"""Links between notices, and the digest that tells of them. Times are days of March 2026."""

import json
from datetime import datetime, timedelta
from itertools import count
from types import SimpleNamespace

import pytest
from google.protobuf.json_format import ParseDict
from hypothesis import given, settings
from hypothesis import strategies as st

from index_svc.digest import digest
from index_svc.source import writes
from index_svc.source.database import open_source
from xunlu.database import Storage
from xunlu.errors import InvalidInputError
from xunlu.times import CHINA
from xunlu.v1.index_pb2 import Entry, GetDigestRequest, SearchRequest
from xunlu.v1.route_pb2 import Ground

LIFTING = "EFFECT_REOPENED"


def day(number):
    return datetime(2026, 2, 28, tzinfo=CHINA) + timedelta(number)


def notice(key, published, start=None, end=None, effect="EFFECT_CLOSED", **options):
    given = {"start": start, "end": end}
    period = {name: day(each).isoformat() for name, each in given.items() if each is not None}
    period |= {"extension": True} if options.get("extends") else {}
    ends = options.get("ends", ("中山中路", "滨江路"))
    mention = {"text": options.get("road", "解放东路"), "from_name": ends[0], "to_name": ends[1]}
    impact = {"effect": effect, "mentions": [0], "periods": [period] if period else []}
    topic = {
        "title": key,
        "text": options.get("text", key),
        "url": f"https://{options.get('host', 'police')}.example/{key}",
        "category": options.get("category", "CATEGORY_ROADWORKS"),
    }
    context = {"mentions": [mention], "impacts": [impact]}
    context |= {"published": day(published).isoformat()} if published else {}
    location = {"adcode": options.get("adcode", "450300")}
    tetrad = {"id": key, "topic": topic, "context": context, "location": location}
    return ParseDict({"tetrad": tetrad}, Entry())


CLOSED = notice("closed", 2, 5, 21)
OPENED = notice("opened", 12, effect=LIFTING, text="现已恢复通行")
LONGER = notice("longer", 10, end=26, extends=True)
LONGEST = notice("longest", 24, end=31, extends=True)
AGAIN = notice("again", 14, 15, 18)
ACCIDENT = {"category": "CATEGORY_ACCIDENT"}
BARE = {"ends": ("", "")}


def on(index, *days):
    """The notices in force at noon on each day, joined by +."""
    requests = (
        SearchRequest(filter={"in_force": {"start": day(each + 0.5)}}, page_size=100)
        for each in days
    )
    return ["+".join(sorted(hit.tetrad.id for hit in index.search(r).hits)) for r in requests]


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        ([CLOSED, OPENED], {11: "closed", 12: ""}),
        ([CLOSED, LONGER, LONGEST], {20: "closed", 30: "closed", 31: ""}),
        ([LONGER, LONGEST], {20: "longer", 30: "longer"}),
        ([CLOSED, LONGER, OPENED], {11: "closed", 13: "", 25: ""}),
        ([CLOSED, OPENED, AGAIN], {13: "", 16: "again", 19: ""}),
        (
            [CLOSED, OPENED, AGAIN, notice("more", 17, end=26, extends=True)],
            {13: "", 20: "again", 25: "again"},
        ),
        # Late reposts: of the closure, of its extension, and of the reopening.
        ([CLOSED, OPENED, notice("copy", 14, 5, 21, host="paper")], {16: ""}),
        (
            [CLOSED, LONGER, OPENED, notice("copy", 14, end=26, extends=True, text="longer")],
            {16: ""},
        ),
        (
            [
                *(CLOSED, OPENED, AGAIN),
                notice("copy", 16, effect=LIFTING, text="现已恢复通行", host="paper"),
            ],
            {17: "again"},
        ),
        (
            [CLOSED, OPENED, AGAIN, notice("twice", 16, effect=LIFTING, text="现已恢复通行")],
            {15: "again", 17: ""},
        ),
        # A reopening means the last thing that happened, even if that has just ended.
        ([CLOSED, notice("race", 9, 11, 12), OPENED], {13: "closed"}),
        ([CLOSED, notice("crash", 11, **ACCIDENT), OPENED], {13: "closed"}),
        (
            [notice("crash", 12, **ACCIDENT), notice("clear", 12, effect=LIFTING, **ACCIDENT)],
            {12: "crash", 13: ""},
        ),
        ([CLOSED, notice("race", 7, 8, 9), LONGER], {24: "closed"}),
        ([CLOSED, notice("crash", 9, **ACCIDENT), LONGER], {24: "closed"}),
        # A road's name alone is enough only while one stretch of it is closed.
        ([CLOSED, notice("opened", 12, effect=LIFTING, **BARE)], {13: ""}),
        (
            [
                *(CLOSED, notice("other", 2, 5, 21, ends=("甲路", "乙路"))),
                notice("opened", 12, effect=LIFTING, **BARE),
            ],
            {13: "closed+other"},
        ),
        ([CLOSED, notice("opened", 12, effect=LIFTING, adcode="450200")], {13: "closed"}),
        ([CLOSED, notice("opened", 3, effect=LIFTING)], {13: "closed"}),
        ([CLOSED, notice("opened", None, effect=LIFTING)], {13: "closed"}),
        ([notice("closed", None, 5, 21), notice("on", None, end=26, extends=True)], {25: "closed"}),
        ([notice("closed", None, 5, 21), notice("on", None, 12, effect=LIFTING)], {13: ""}),
    ],
)
def test_what_is_in_force_whichever_arrives_first(index_of, entries, expected):
    for order in (entries, entries[::-1]):
        index = index_of(order[:1])
        index.put(order[1:])
        assert dict(zip(expected, on(index, *expected), strict=True)) == expected


@pytest.mark.parametrize(
    ("west", "east", "left"), [(0, 3, ""), (1, 3, ""), (0, 1, "closed"), (1.5, 3, "closed")]
)
def test_a_longer_section_reopens_only_what_lies_wholly_in_it(index_of, west, east, left):
    def along(entry, *ends):
        line = {"type": "LineString", "coordinates": [[110 + end / 100, 25] for end in ends]}
        entry.tetrad.location.places.add(
            mention=0, lon=110.015, lat=25, precision="PRECISION_SECTION", geometry=json.dumps(line)
        )
        return entry

    opened = notice("opened", 12, effect=LIFTING, ends=("甲路", "乙路"))
    index = index_of([along(notice("closed", 2, 5, 21), 1, 2), along(opened, west, east)])
    assert on(index, 11, 13) == ["closed", left]


@pytest.mark.parametrize("later", [{"effect": LIFTING}, {"end": 20, "extends": True}])
def test_a_standing_ban_outlasts_news_of_a_closure_that_was_never_seen(index_of, later):
    control = {"category": "CATEGORY_CONTROL", **BARE}
    ban = notice("ban", 2, 5, effect="EFFECT_RESTRICTED", **control)
    ban.tetrad.context.impacts[0].vehicles.over_weight = 20
    assert on(index_of([ban, notice("later", 12, **later, **control)]), 25) == ["ban"]


def test_a_link_goes_both_ways_and_overwrites_nothing(index_of):
    index = index_of([CLOSED, LONGER])
    (earlier,), (later,) = (
        index.source.get(key).tetrad.context.impacts for key in ("closed", "longer")
    )
    assert earlier.periods == CLOSED.tetrad.context.impacts[0].periods
    assert [(each.id, each.end.ToDatetime(CHINA)) for each in earlier.amendments] == [
        ("longer", day(26))
    ]
    assert [each.id for each in later.amends] == ["closed"]


def test_withdrawing_or_rewriting_the_later_notice_undoes_it(index_of):
    index = index_of([CLOSED, OPENED])
    index.withdraw(["opened"])
    assert on(index, 13) == ["closed"]
    index.put([OPENED])
    assert on(index, 13) == [""]
    index.put([notice("opened", 12, effect=LIFTING, road="信义路")])
    assert on(index, 13) == ["closed"]


def test_only_the_index_makes_links(index_of):
    index = index_of([CLOSED, OPENED])
    read_back, sequence = Entry(tetrad=index.source.get("closed").tetrad), index.source.sequence()
    index.put([read_back])
    assert index.source.sequence() == sequence
    assert on(index_of([read_back]), 13) == ["closed"]


DAYS = st.integers(1, 12)
NOTICES = st.builds(
    notice,
    st.sampled_from("abcdef"),
    st.none() | DAYS,
    st.none() | DAYS,
    st.none() | DAYS.map(lambda each: each + 6),
    st.sampled_from(["EFFECT_CLOSED", "EFFECT_CLOSED", LIFTING]),
    extends=st.booleans(),
    text=st.sampled_from("甲乙"),
    ends=st.sampled_from([("", ""), ("甲路", "乙路"), ("甲路", "乙路")]),
)


@settings(max_examples=60)
@given(st.lists(NOTICES | st.sampled_from("abcdef"), min_size=4, max_size=12))
def test_links_depend_only_on_what_is_stored_and_reach_the_changes(tmp_path_factory, steps):
    folder, live, told, after = tmp_path_factory.mktemp("links"), {}, {}, 0
    with (
        open_source(Storage(folder / "a")) as stepwise,
        open_source(Storage(folder / "b")) as at_once,
    ):
        for step in steps:
            if isinstance(step, str):
                stepwise.withdraw([step])
                live.pop(step, None)
            else:
                stepwise.put([step])
                live[step.tetrad.id] = step
            for change in stepwise.changes(after, 100).values():
                told[change.entry.tetrad.id], after = change.entry.tetrad, change.sequence
        at_once.put([live[key] for key in sorted(live)])
        assert [told[key] for key in live] == [at_once.get(key).tetrad for key in live]


@pytest.fixture
def diary(index_of, monkeypatch):
    """An index whose clock stands at `today`, with its digest of the last day in brief."""
    diary = SimpleNamespace(index=index_of([]), today=2)
    ticks = count(1)
    clock = SimpleNamespace(time=lambda: day(diary.today).timestamp() + next(ticks))
    monkeypatch.setattr(writes, "time", clock)

    def put(today, *entries):
        diary.today = today
        diary.index.put(entries)

    def read(today, **request):
        found = digest(diary.index, GetDigestRequest(**request), None, day(today + 0.5))
        return [
            " ".join([name, each.tetrad.id, *(Ground.Name(why)[7:] for why in each.grounds)])
            for name in ("added", "changed", "starting", "ending")
            for each in getattr(found, name).findings
        ]

    diary.put, diary.read = put, read
    return diary


def test_digest_follows_a_closure_from_news_to_end(diary):
    diary.put(2, CLOSED)
    assert diary.read(2) == ["added closed"]
    assert diary.read(2, city="4502") == diary.read(3) == []
    assert diary.read(4, city="4503") == ["starting closed"]
    diary.put(10, LONGER)
    assert diary.read(10) == ["changed closed EXTENDED"]
    assert diary.read(20) == []
    assert diary.read(24) == ["ending closed"]


def test_digest_tells_of_a_lifting_and_of_its_withdrawal(diary):
    diary.put(2, CLOSED)
    diary.put(12, OPENED)
    assert diary.read(12) == ["changed closed LIFTED"]
    diary.today = 14
    diary.index.withdraw(["opened"])
    assert diary.read(14) == ["changed closed REINSTATED"]
    diary.today = 16
    diary.index.withdraw(["closed"])
    assert diary.read(16) == ["changed closed WITHDRAWN"]


def test_only_new_words_are_news(diary):
    text = "因管网施工，2026年3月5日至3月20日，解放东路全封闭，请车辆绕行杉湖北路。"
    diary.put(10, notice("old", 2, 5, 21, text=text))
    assert diary.read(10) == []
    diary.put(12, notice("old", 2, 5, 21, text=text, adcode="450302"))
    assert diary.read(12) == []
    repost = notice("repost", 14, 5, 21, text=text, adcode="450302", host="paper")
    repost.tetrad.topic.title = "old"
    diary.put(14, repost)
    assert diary.read(14) == []
    diary.today = 15
    diary.index.withdraw(["repost"])
    assert diary.read(15) == []
    diary.put(17, notice("old", 2, 5, 23, text="改为3月22日"))
    assert diary.read(17) == ["changed old REWRITTEN"]


def test_nights_and_ageing_are_no_starts_or_ends(diary):
    nights = notice("nights", 2, 5, 21)
    nights.tetrad.context.impacts[0].periods[0].daily.add(start="22:00", end="06:00")
    diary.put(8, nights, notice("crash", 8, road="信义路", **ACCIDENT))
    assert [diary.read(each) for each in (5, 10, 20)][1:] == [[], ["ending nights"]]
    assert "starting nights" in diary.read(5)


@pytest.mark.parametrize(
    "wanted",
    [{"since": day(9)}, {"since": {"seconds": -(2**40)}}, {"ahead": {"end": day(1)}}],
)
def test_digest_refuses_times_that_mean_nothing(diary, wanted):
    with pytest.raises(InvalidInputError, match="A digest's"):
        diary.read(2, **wanted)
