import pytest

from nlp_svc.names import read_passage
from nlp_svc.names.mentions import read_mentions


def read(text, title=""):
    return read_mentions(read_passage(title, in_title=True), read_passage(text))[0]


def subjects(text, title=""):
    return [mention for mention in read(text, title) if not mention.role]


def sections(text, title=""):
    return [f"{m.text} {m.from_name} {m.to_name}" for m in read(text, title) if m.from_name]


@pytest.mark.parametrize(
    "text",
    [
        "解放东路（中山中路至滨江路段）封闭",
        "解放东路(中山中路-滨江路)封闭",
        "解放东路【中山中路——滨江路】封闭",
        "解放东路（中山中路～滨江路，含路口）封闭",
        "解放东路（中山中路口至滨江路路口）封闭",
        "解放东路（中山中路（不含）至滨江路（含））封闭",
        "解放东路（解放东路与中山中路交叉口至滨江路与解放东路交叉口）封闭",
        "解放东路中山中路至滨江路段封闭",
        "解放东路中山中路口至滨江路口封闭",
        "解放东路与中山中路交叉口至解放东路与滨江路交叉口封闭",
        "解放东路从中山中路到滨江路之间封闭",
        "解放东路由东向西方向（中山中路至滨江路）封闭",
        "解放东路北半幅（中山中路至滨江路）封闭",
        "解放东路改造工程（中山中路至滨江路）开工",
        "中山中路至滨江路之间的解放东路封闭",
        "中山中路（不含）至滨江路（不含）之间的解放东路封闭",
        "中山中路与解放东路交叉口至滨江路与解放东路交叉口封闭",
        "解放东路东半幅中山中路至滨江路段封闭",
        "封闭中山中路至滨江路段的解放东路",
        "解放东路：中山中路至滨江路",
        "解放东路将封闭施工，施工范围西起中山中路，东至滨江路。",
        "解放东路要大修了。工程东至中山中路、西至滨江路。",
        "解放东路要大修了，该路中山中路至滨江路段封闭。",
        "一、施工道路：解放东路\n二、施工路段：中山中路至滨江路",
        "道路 | 路段 | 方式\n解放东路 | 中山中路至滨江路 | 全封闭",
        "道路 | 方式 | 路段\n解放东路 | 全封闭 | 中山中路—滨江路",
        "序号 | 道路 | 起点 | 终点\n1 | 解放东路 | 中山中路 | 滨江路",
        "起点 | 终点 | 道路\n中山中路 | 滨江路 | 解放东路",
    ],
)
def test_wordings_of_one_section(text):
    [road] = subjects(text)
    assert (road.text, road.from_name, road.to_name) == ("解放东路", "中山中路", "滨江路")
    assert not road.extent_unknown


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("翠竹路（实验小学南门至区界）封闭", ["翠竹路 实验小学南门 区界"]),
        ("翠竹路大河村路口至市界封闭", ["翠竹路 大河村路口 市界"]),
        ("包茂高速桂林至阳朔路段封闭", ["包茂高速 桂林 阳朔"]),
        ("包茂高速高田收费站至白沙收费站封闭", ["包茂高速 高田收费站 白沙收费站"]),
        ("G321线K12+100至K14+600封闭", ["G321线 K12+100 K14+600"]),
        ("G321线将封闭。施工路段：K12+100-K14+600。", ["G321线 K12+100 K14+600"]),
        ("地铁2号线东门站至大学城站区间停运", ["2号线 东门站 大学城站"]),
        (
            "翠竹路（东华路至滨江路、信义路至普陀路）封闭",
            ["翠竹路 东华路 滨江路", "翠竹路 信义路 普陀路"],
        ),
        ("包茂高速桂林至阳朔段、平乐至钟山段封闭", ["包茂高速 桂林 阳朔", "包茂高速 平乐 钟山"]),
        ("京港澳高速大河湾至市界封闭", ["京港澳高速 大河湾 市界"]),
        ("翠竹路向东延伸至滨江路", []),
        ("翠竹路（8时至18时）封闭", []),
        ("翠竹路（周一至周五）封闭", []),
        ("翠竹路（由东至西）封闭", []),
        ("翠竹路3月5日至20日期间封闭", []),
        ("翠竹路封闭，10路（汽车站-七星公园）停运", []),
        ("翠竹路封闭，请绕行东华路-滨江路-信义路", []),
    ],
)
def test_sections(text, expected):
    assert [section.removeprefix("地铁") for section in sections(text)] == expected


def test_the_text_gives_the_ends_of_the_road_in_the_title():
    assert sections("东华路至滨江路段封闭。", "翠竹路施工通告") == ["翠竹路 东华路 滨江路"]


@pytest.mark.parametrize(
    "words",
    [
        "解放东路（中山中路与滨江路之间）",
        "解放东路在中山中路和滨江路之间的路段",
        "中山中路与滨江路之间的解放东路",
        "解放东路（中山中路以东、滨江路以西）",
        "解放东路西起中山中路东至滨江路",
        "解放东路起于中山中路止于滨江路，",
        "解放东路以中山中路为起点、滨江路为终点",
        "解放东路从中山中路开始到滨江路为止",
        "解放东路从中山中路路口起，至滨江路路口止",
        "解放东路自中山中路起向东至滨江路止",
        "解放东路从中山中路一直到滨江路",
        "解放东路（与中山中路交叉口至与滨江路交叉口）",
        "解放东路（中山中路口东至滨江路口）",
        "解放东路（中山中路->滨江路）",
        "解放东路（中山中路———滨江路）",
        "解放东路（中山中路至滨江路方向）",
        "解放东路—中山中路至滨江路段",
        "解放东路中山中路至滨江路一段",
        "中山中路到滨江路这段解放东路",
    ],
)
def test_other_words_for_the_two_ends(words):
    assert sections(f"{words}封闭") == ["解放东路 中山中路 滨江路"]


@pytest.mark.parametrize(
    "words",
    [
        "解放东路（中山路南段至滨江路北段）",
        "解放东路中山路南段路口至滨江路北段路口",
        "解放东路（西起中山路南段，东至滨江路北段）",
        "中山路南段至滨江路北段之间的解放东路",
    ],
)
def test_an_end_keeps_the_part_of_its_road(words):
    assert sections(f"{words}封闭") == ["解放东路 中山路南段 滨江路北段"]


@pytest.mark.parametrize(
    "text",
    [
        "从中山中路路口到滨江路路口，行人很多",
        "解放东路西段到东段已经贯通",
        "解放东路（中山中路以东、滨江路以北）封闭",
    ],
)
def test_words_that_give_no_two_ends(text):
    assert sections(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("登高路从踏青路路口到雁林路路口封闭", "登高路 踏青路 雁林路"),
        ("科技路高新路至白沙路段封闭", "科技路 高新路 白沙路"),
        ("解放东路从西部大道路口起，至学府大街路口止封闭", "解放东路 西部大道 学府大街"),
        ("环城南路东段辅路（环城东路至咸宁西路）封闭", "环城南路东段辅路 环城东路 咸宁西路"),
    ],
)
def test_the_wording_of_a_section_shows_where_its_names_are(text, expected):
    assert sections(text) == [expected]
