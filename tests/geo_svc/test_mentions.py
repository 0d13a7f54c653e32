"""Notices as nlp_svc reads them, placed on a made-up town in central Guilin."""

import math

import pytest
import shapely

from geo_svc.gazetteer.importing import import_files
from geo_svc.gazetteer.store import open_gazetteer
from geo_svc.locate import locate
from geo_svc.places import MOST_VERTICES
from nlp_svc.names import read_passage
from nlp_svc.notice import read_notice
from xunlu.database import Storage
from xunlu.v1.tetrad_pb2 import Fallback, Precision, Role, Tetrad

YANGSHUO = (20_000, -55_000)


def at(east, north):
    """The position so many metres from the town's main crossing."""
    return [110.286 + east / 100_550, 25.279 + north / 111_195]


def line(name, *spots, **tags):
    return {"name": name, **tags}, [at(*spot) for spot in spots]


def point(name, kind, east, north):
    return {"name": name, "kind": kind}, at(east, north)


TOWN = [
    line("解放东路", (-200, 0), (1000, 0)),
    line("中山北路", (0, 900), (0, 300)),
    line("中山中路", (0, 300), (0, -300)),
    line("中山南路", (0, -300), (0, -900)),
    line("滨江路", (600, -500), (600, 500)),
    line("东长安街", (0, 400), (700, 400)),
    line("西长安街", (0, 400), (-500, 400)),
    line("建设北路", (-900, 900), (-900, 700)),
    line("建设南路", (-900, -900), (-900, -700)),
    line("月牙路", (100, 0), (100, -300), (500, -300), (500, 0)),
    line("二环东路", (1500, -1500), (1500, 1500)),
    line("二环北路", (1500, 1500), (-1500, 1500)),
    line("二环西路", (-1500, 1500), (-1500, -1500)),
    line("二环南路东段", (0, -1500), (1500, -1500)),
    line("二环南路西段", (0, -1500), (-1500, -1500)),
    line("新星火路", (-400, 100), (-200, 100)),
    line("西华里", (-400, 200), (-200, 200)),
    line("解放桥", (800, 0), (900, 0)),
    line("人民路", (-400, -100), (-200, -100)),
    line("人民路", YANGSHUO, (20_400, -55_000)),
    line("叠翠路", (20_000, -55_200), (20_400, -55_200)),
    line(
        "包茂高速公路",
        *((14_000 + 40 * math.sin(step), -100 * step) for step in range(600)),
        highway="motorway",
        ref="G65",
    ),
    point("高田收费站", "toll_station", 14_000, -50_000),
    point("雁山互通", "interchange", 14_000, -20_000),
    line("桂林地铁1号线", (-1000, 50), (1000, 50), kind="metro_line"),
    line("10路", (0, -900), (0, 900), kind="bus_line"),
    point("文化宫", "station", -600, 60),
    point("漓江剧院", "station", 400, 60),
    point("桂林北", "station", 1300, 6000),
    point("桂林两江国际机场", "airport", -24_000, -7000),
    point("乐群菜市", "bus_stop", 0, 200),
    point("解放东路滨江路", "bus_stop", 550, 0),
]


@pytest.fixture
def placed(tmp_path, geojson):
    with open_gazetteer(Storage(tmp_path / "town")) as gazetteer:
        import_files(gazetteer, [geojson(TOWN)])

        def place(text, hint="桂林"):
            tetrad = Tetrad(topic={"text": text}, location={"city_hint": hint})
            read_notice(tetrad, read_passage("", in_title=True), read_passage(text))
            return locate(gazetteer, tetrad)

        yield place


def box_in_metres(place):
    (west, south), (east, north) = at(0, 0), at(1, 1)
    box = place.box
    xs = [(x - west) / (east - west) for x in (box.west, box.east)]
    ys = [(y - south) / (north - south) for y in (box.south, box.north)]
    return xs[0], ys[0], xs[1], ys[1]


PLACES = [
    ("中山路封闭", "ROAD", (0, -900, 0, 900)),
    ("长安街封闭", "ROAD", (-500, 400, 700, 400)),
    ("南二环封闭", "ROAD", (-1500, -1500, 1500, -1500)),
    ("为缓解拥堵，解放东路封闭施工", "ROAD", (-200, 0, 1000, 0)),
    ("解放东路因积水全线封闭", "ROAD", (-200, 0, 1000, 0)),
    ("西华里封闭施工", "ROAD", (-400, 200, -200, 200)),
    ("人民路封闭，请绕行叠翠路", "ROAD", (*YANGSHUO, 20_400, -55_000)),
    ("人民路封闭，请绕行解放东路", "ROAD", (-400, -100, -200, -100)),
    ("10路临时改道", "ROAD", (0, -900, 0, 900)),
    ("两江机场关闭", "POINT", (-24_000, -7000) * 2),
    ("桂林北高铁站关闭", "POINT", (1300, 6000) * 2),
    ("包茂高速高田收费站入口关闭", "POINT", (14_000, -50_000) * 2),
    ("包茂高速高田站入口关闭", "POINT", (14_000, -50_000) * 2),
    ("解放东路西口封闭", "POINT", (-200, 0) * 2),
    ("解放东路滨江路站停用", "POINT", (550, 0) * 2),
    ("解放东路中山中路站停用", "JUNCTION", (0, 0) * 2),
    ("中山路与解放东路交叉口发生事故", "JUNCTION", (0, 0) * 2),
    ("滨江北路与东长安街交叉口施工", "JUNCTION", (600, 400) * 2),
    ("中山中路与解放东路交叉口以东200米发生事故", "JUNCTION", (200, 0) * 2),
    ("解放东路与中山中路交叉口以南200米发生事故", "JUNCTION", (0, -200) * 2),
    ("解放东路与中山中路交叉口以东200米范围封闭", "SECTION", (0, 0, 200, 0)),
    ("解放东路进滨江路西约100米封闭", "JUNCTION", (500, 0) * 2),
    ("解放东路出滨江路(南)东约100米封闭", "JUNCTION", (700, 0) * 2),
    ("解放东路与滨江路北侧封闭", "JUNCTION", (600, 0) * 2),
    ("解放东路近滨江路封闭", "JUNCTION", (600, 0) * 2),
    ("解放东路/滨江路封闭", "JUNCTION", (600, 0) * 2),
    ("解放东路与滨江路发生事故", "JUNCTION", (600, 0) * 2),
    ("解放东路禁止左转进入滨江路", "JUNCTION", (600, 0) * 2),
    ("解放东路自中山中路向东200米封闭", "SECTION", (0, 0, 200, 0)),
    ("解放东路（中山中路以东0.1公里至滨江路口以西50米）封闭", "SECTION", (100, 0, 550, 0)),
    ("解放东路（中山中路与解放东路交叉口以东50米至滨江路）封闭", "SECTION", (50, 0, 600, 0)),
    ("解放东路（解放东路与中山中路交叉口以东50米至滨江路）封闭", "SECTION", (50, 0, 600, 0)),
    ("解放东路（中山路至滨江路）封闭", "SECTION", (0, 0, 600, 0)),
    ("解放东路（中山中路路口以东50米至东端）封闭", "SECTION", (50, 0, 1000, 0)),
    ("解放东路滨江路以东路段封闭", "SECTION", (600, 0, 1000, 0)),
    ("解放东路（滨江路至解放桥）封闭", "SECTION", (600, 0, 800, 0)),
    ("中山路（解放东路至长安街）封闭", "SECTION", (0, 0, 0, 400)),
    ("解放东路（中山中路至月牙路）封闭", "SECTION", (0, 0, 100, 0)),
    ("解放东路（月牙路至月牙路）封闭", "SECTION", (100, 0, 500, 0)),
    ("包茂高速雁山互通至高田收费站段封闭", "SECTION", (13_980, -50_000, 14_020, -20_000)),
    ("地铁1号线文化宫站至漓江剧院站停运", "SECTION", (-600, 50, 400, 50)),
    ("二环以内禁止货车通行", "AREA", (-1500, -1500, 1500, 1500)),
    ("中山路以东、长安街以南、滨江路以西、解放东路以北区域禁行", "AREA", (0, 0, 600, 400)),
]
FALLBACKS = [
    ("芙蓉路封闭", "UNKNOWN_NAME"),
    ("星火路封闭", "UNKNOWN_NAME"),
    ("新滨江路封闭", "UNKNOWN_NAME"),
    ("包茂高速桂林北收费站关闭", "UNKNOWN_EXTENT"),
    ("人民路封闭", "AMBIGUOUS"),
    ("解放东路与月牙路交叉口封闭", "AMBIGUOUS"),
    ("建设路封闭", "UNKNOWN_EXTENT"),
    ("滨江北路封闭", "UNKNOWN_EXTENT"),
    ("中山路步行街封闭", "UNKNOWN_EXTENT"),
    ("解放东路北段封闭", "UNKNOWN_EXTENT"),
    ("解放东路医院门口封闭", "UNKNOWN_EXTENT"),
    ("解放东路20号至36号封闭", "UNKNOWN_EXTENT"),
    ("解放东路（中山中路往滨江路）封闭", "UNKNOWN_EXTENT"),
    ("解放东路燃气泄漏，临时封闭", "UNKNOWN_EXTENT"),
    ("解放东路发生追尾事故", "UNKNOWN_EXTENT"),
    ("解放东路积水严重，临时封闭", "UNKNOWN_EXTENT"),
    ("包茂高速全线入口关闭", "UNKNOWN_EXTENT"),
    ("包茂高速阳朔段发生事故", "UNKNOWN_EXTENT"),
    ("G65包茂高速K2456+300处封闭", "UNKNOWN_EXTENT"),
    ("解放东路（中山中路至芙蓉路）封闭", "PART_NOT_FOUND"),
    ("解放东路与中山中路交叉口以东5000米封闭", "PART_NOT_FOUND"),
    ("中山路以东、长安街以南、漓江以西、解放东路以北区域禁行", "PART_NOT_FOUND"),
]


@pytest.mark.parametrize(("text", "precision", "box"), PLACES)
def test_the_part_that_is_meant(placed, text, precision, box):
    place = placed(text).places[0]
    assert Precision.Name(place.precision) == f"PRECISION_{precision}"
    assert box_in_metres(place) == pytest.approx(
        box, abs=55 if "解放桥" in text or "高速" in text else 10
    )


@pytest.mark.parametrize(("text", "why"), FALLBACKS)
def test_what_is_not_known_is_not_drawn(placed, text, why):
    affected = [place for place in placed(text).places if place.role == Role.ROLE_AFFECTED]
    assert Fallback.Name(affected[0].fallback) == f"FALLBACK_{why}"
    assert all(place.fallback and not place.geometry for place in affected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("七星区全域禁止货车通行", ["七星区"]),
        ("全市范围内禁止货车通行", ["桂林市"]),
        ("阳朔县交警通告：全县范围内禁止货车通行", ["阳朔县"]),
        ("全区范围内禁止货车通行", []),
        ("全市范围内部分道路禁止货车通行", []),
        ("全市高速公路封闭", []),
        ("七星区全区河道提前泄洪，低洼处实行交通管制", []),
    ],
)
def test_a_whole_district(placed, text, expected):
    areas = [place for place in placed(text).places if place.precision == Precision.PRECISION_AREA]
    assert [area.name for area in areas] == expected
    for area in areas:
        assert shapely.from_geojson(area.geometry).area > 0


def test_an_area_lists_its_edges(placed):
    [area] = placed("中山路以东、长安街以南、滨江路以西、解放东路以北区域禁行").places
    assert (area.mention, area.edges) == (0, [0, 1, 2, 3])


def test_each_road_of_a_junction_has_the_same_spot(placed):
    first, second = placed("中山中路与解放东路交叉口以东200米发生事故").places
    assert (first.mention, second.mention) == (0, 1)
    assert (first.lon, first.lat) == (second.lon, second.lat)


def test_a_highway_is_cut_to_the_county_named_and_kept_small(placed):
    [whole], [part] = placed("包茂高速封闭").places, placed("包茂高速阳朔段因大雾封闭").places
    assert (part.precision, part.divisions[-1].name) == (Precision.PRECISION_SECTION, "阳朔县")
    assert part.box.north < whole.box.north - 0.2
    assert shapely.get_num_coordinates(shapely.from_geojson(whole.geometry)) <= MOST_VERTICES


def test_a_stretch_in_another_city_falls_back_there(placed):
    places = placed("桂林交警提醒桂林车主：包茂高速梧州段封闭").places
    assert [place.name for place in places if place.fallback] == ["梧州市"]


@pytest.mark.parametrize("text", ["包茂高速桂林至阳朔段封闭", "包茂高速（雁山至阳朔）封闭"])
def test_a_section_between_towns_is_in_neither(placed, text):
    assert [place.name for place in placed(text).places if place.fallback] == ["桂林市"]


@pytest.mark.parametrize(
    "text", ["解放东路除滨江路路口外全线封闭", "解放东路（不含滨江路路口）封闭"]
)
def test_what_is_excepted_is_not_affected(placed, text):
    affected = [each.name for each in placed(text).places if each.role == Role.ROLE_AFFECTED]
    assert affected == ["解放东路"]


def test_a_stop_with_no_ending_is_found_in_a_list(placed):
    places = placed("10路取消文化宫、乐群菜市站点").places
    assert {"文化宫", "乐群菜市"} <= {
        each.name for each in places if each.role == Role.ROLE_AFFECTED
    }


@pytest.mark.parametrize("hint", ["桂林", "西安", ""])
@pytest.mark.parametrize("name", ["G65", "包茂高速", "G65包茂高速公路"])
def test_an_expressway_is_known_with_or_without_a_map(placed, name, hint):
    [known] = placed(f"{name}K2456+300处封闭", hint).known_names
    assert {"G65", "包茂高速"} <= {known.name, *known.other_names}
    assert len(known.ids) == (hint == "桂林")


def test_a_split_name_is_known_by_all_its_parts(placed):
    [known] = placed("中山路封闭").known_names
    assert (known.name, len(known.ids)) == ("中山路", 3)
