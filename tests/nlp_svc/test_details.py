import pytest

from nlp_svc.names import read_passage
from nlp_svc.names.mentions import read_mentions


def subjects(text):
    return [mention for mention in read_mentions(read_passage(text))[0] if not mention.role]


@pytest.mark.parametrize(
    ("text", "offset"),
    [
        ("翠竹路与东华路交叉口封闭", None),
        ("翠竹路东华路路口封闭", None),
        ("翠竹路、东华路交叉口封闭", None),
        ("翠竹路/东华路封闭", None),
        ("翠竹路东华路发生事故", None),
        ("翠竹路与东华路路口以东200米封闭", (90, 200)),
        ("翠竹路东华路西约150米封闭", (270, 150)),
        ("翠竹路东华路口往北封闭", (0, 0)),
        ("翠竹路与东华路交叉口向西南1.5公里处封闭", (225, 1500)),
    ],
)
def test_a_junction_is_a_mention_of_each_road(text, offset):
    first, second = subjects(text)
    assert (first.junction_name, second.junction_name) == (second.text, first.text)
    found = (first.offset.bearing, first.offset.metres) if first.HasField("offset") else None
    assert found == offset


@pytest.mark.parametrize(
    ("text", "direction"),
    [
        ("包茂高速桂林往阳朔方向封闭", "桂林往阳朔方向"),
        ("翠竹路由南向北封闭", "由南向北"),
        ("翠竹路（南往北）封闭", "南往北"),
        ("京藏高速进京方向封闭", "进京方向"),
        ("包茂高速上行K12+300处封闭", "上行"),
        ("包茂高速K12+300处（梧州方向）封闭", "梧州方向"),
    ],
)
def test_directions(text, direction):
    assert [mention.direction for mention in subjects(text)] == [direction]


def test_number_stake_and_direction():
    [road] = subjects("G65包茂高速K2456+300处桂林往阳朔方向")
    assert (road.route_number, road.stakes) == ("G65", ["K2456+300"])
    assert road.direction == "桂林往阳朔方向"


@pytest.mark.parametrize(
    ("text", "stretch", "unknown"),
    [
        ("京沪高速济南段因大雾封闭", "济南段", True),
        ("翠竹路东华路段封闭", "东华路段", True),
        ("翠竹路北段封闭", "北段", True),
        ("翠竹路部分路段封闭", "部分路段", True),
        ("翠竹路人民医院门口封闭", "人民医院门口", True),
        ("翠竹路附近积水", "附近", True),
        ("翠竹路（东华路以东）封闭", "东华路以东", True),
        ("包茂高速入口匝道封闭", "入口", True),
        ("翠竹路全线封闭", "全线", False),
        ("翠竹路封闭", "", False),
        ("翠竹路该路段封闭", "", False),
        ("翠竹路因积水全线封闭", "全线", False),
        ("翠竹路步行街封闭", "步行街", True),
        ("翠竹路20号至36号封闭", "20号至36号", True),
        ("翠竹路100弄封闭", "100弄", True),
        ("翠竹路百货大楼前封闭", "百货大楼前", True),
        ("翠竹路（工商银行）封闭", "（工商银行）", True),
        ("翠竹路工商银行至邮局封闭", "工商银行至邮局", True),
        ("翠竹路沿线多个路口封闭", "沿线多个路口", True),
        ("翠竹路及周边道路封闭", "及周边道路", True),
        ("翠竹路局部封闭", "局部", True),
        ("封闭翠竹路约300米", "", True),
        ("翠竹路北侧YB061约11米封闭", "", True),
        ("翠竹路封闭施工，封闭长度约200米", "", True),
        ("翠竹路封闭施工。施工地点：百货大楼门前。", "", True),
        ("医院门前的翠竹路封闭", "", True),
        ("翠竹路5号起封闭", "", False),
        ("翠竹路近期封闭", "", False),
        ("翠竹路即日起至月底封闭", "", False),
        ("翠竹路限高3米", "", False),
        ("翠竹路全长1.2公里，将封闭施工", "", False),
        ("翠竹路禁止12米以上客车通行", "", False),
        ("翠竹路部分车道封闭", "", False),
        ("翠竹路（不含东华路路口）封闭", "", False),
    ],
)
def test_stretches(text, stretch, unknown):
    [road] = subjects(text)
    assert (road.stretch, road.extent_unknown) == (stretch, unknown)
