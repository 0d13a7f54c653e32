import pytest

from nlp_svc.names import read_passage
from nlp_svc.names.mentions import read_mentions
from xunlu.v1 import tetrad_pb2 as pb


def subjects(text):
    return [mention for mention in read_mentions(read_passage(text))[0] if not mention.role]


@pytest.mark.parametrize(
    ("text", "edges", "count"),
    [
        (
            "翠竹路（含）以东、东华路（不含）以南、滨江路以西合围区域禁行",
            ["翠竹路 EAST True", "东华路 SOUTH False", "滨江路 WEST None"],
            3,
        ),
        (
            "限行区域：东至翠竹路、南至东华路、西至漓江、北至滨江路（均不含）。",
            ["翠竹路 WEST False", "东华路 NORTH False", "滨江路 SOUTH False"],
            4,
        ),
        (
            "东起翠竹路，西至东华路，南起信义路，北至滨江路的区域禁行",
            ["翠竹路 WEST None", "东华路 EAST None", "信义路 NORTH None", "滨江路 SOUTH None"],
            4,
        ),
        (
            "翠竹路—东华路—滨江路所围成的区域（含上述道路）禁行",
            [f"{road} UNSPECIFIED True" for road in ("翠竹路", "东华路", "滨江路")],
            3,
        ),
        *[
            (text, [f"{road} UNSPECIFIED None" for road in ("翠竹路", "东华路", "滨江路")], 3)
            for text in (
                "翠竹路～东华路～滨江路所围区域禁行",
                "由翠竹路、东华路以及滨江路三条道路合围的区域禁行",
                "以翠竹路、东华路、滨江路为界的区域禁行",
                "合围区域（翠竹路、东华路、滨江路）禁行",
                "翠竹路—东华路—滨江路—翠竹路围合的区域禁行",
                "限行区域为：翠竹路—东华路—滨江路—翠竹路。",
            )
        ],
        *[
            (text, ["翠竹路 EAST None", "东华路 SOUTH None", "滨江路 WEST None"], count)
            for text, count in (
                ("翠竹路东侧、东华路南侧、滨江路西侧合围区域禁行", 3),
                ("西边界为翠竹路，北边界为东华路，东边界为滨江路。", 3),
                ("西至翠竹路西侧，北侧至东华路，东抵滨江路。", 3),
                ("桃花江以北、翠竹路以东、东华路沿线以南以及滨江路以西区域禁行", 4),
            )
        ],
        *[
            (
                text,
                ["翠竹路 EAST None", "东华路 SOUTH None", "信义路 SOUTH None", "滨江路 WEST None"],
                4,
            )
            for text in (
                "翠竹路以东、东华路—信义路以南、滨江路以西区域禁行",
                "西至翠竹路，北至东华路、信义路，东至滨江路。",
            )
        ],
        *[
            (text, [f"{road} UNSPECIFIED None" for road in ("翠竹路", "东华路", "滨江路")], 4)
            for text in (
                "漓江—翠竹路—东华路—滨江路合围区域禁行",
                "翠竹路、东华路、滨江路、漓江合围区域禁行",
            )
        ],
        ("二环路以外、三环路以内禁行", ["二环路 UNSPECIFIED None", "三环路 INSIDE None"], 2),
        ("五环路以内道路（不含五环路）禁止通行", ["五环路 INSIDE False"], 1),
        ("环城路合围区域禁止货车通行", ["环城路 INSIDE None"], 1),
        ("二环路以内禁止货车通行", ["二环路 INSIDE None"], 1),
        ("二环路（不含）以内禁止货车通行", ["二环路 INSIDE False"], 1),
        ("二环路及以内区域禁止货车通行", ["二环路 INSIDE True"], 1),
    ],
)
def test_areas(text, edges, count):
    def described(road):
        included = road.boundary.included if road.boundary.HasField("included") else None
        return f"{road.text} {pb.Side.Name(road.boundary.side).removeprefix('SIDE_')} {included}"

    found = subjects(text)
    assert [described(road) for road in found] == edges
    assert {(road.boundary.area, road.boundary.edges) for road in found} == {(1, count)}
    assert all(road.stretch and not road.from_name for road in found)


@pytest.mark.parametrize(
    "text",
    [
        "滨江路（东华路以南、信义路以北）封闭施工",
        "翠竹路东侧、东华路南侧、滨江路西侧人行道封闭",
        "翠竹路、东华路、滨江路以内侧车道施工为主",
        "比赛路线为：翠竹路—东华路—滨江路—翠竹路。",
        "二环路以外区域不限行",
    ],
)
def test_what_is_no_area(text):
    assert not any(road.HasField("boundary") for road in subjects(text))


def test_areas_are_numbered_once_each():
    found = subjects("二环路以内禁止货车。三环路以内禁止拖拉机。二环路以内限行。")
    assert [(road.text, road.boundary.area) for road in found] == [("二环路", 1), ("三环路", 2)]
