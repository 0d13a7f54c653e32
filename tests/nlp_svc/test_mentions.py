import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nlp_svc.names import read_passage
from nlp_svc.names.mentions import read_mentions


def read(text, title=""):
    return read_mentions(read_passage(title, in_title=True), read_passage(text))[0]


def subjects(text, title=""):
    return [mention for mention in read(text, title) if not mention.role]


def test_a_road_met_at_a_junction_may_also_be_closed_throughout():
    found = subjects("翠竹路与东华路交叉口封闭。东华路禁止通行。")
    assert [(m.text, m.junction_name, m.extent_unknown) for m in found][2] == ("东华路", "", False)


@pytest.mark.parametrize(
    "text",
    [
        "G65包茂高速封闭。包茂高速公路何时恢复？G65高速明日恢复。",
        "包茂高速公路封闭。G65高速明日恢复。G65包茂高速很长。",
        "包茂高速（G65）封闭。G65高速明日恢复。",
    ],
)
def test_a_number_and_its_names_are_one_road(text):
    assert [mention.route_number for mention in subjects(text)] == ["G65"]


def test_a_vague_name_means_the_one_section_spelled_out():
    [road] = subjects("翠竹路（东华路至滨江路）封闭。", "翠竹路部分路段封闭")
    assert (road.from_name, road.stretch, road.extent_unknown) == ("东华路", "", False)


def test_a_bare_name_among_several_sections_is_not_the_whole_road():
    text = "翠竹路分段封闭。先封翠竹路（东华路至滨江路），再封翠竹路（滨江路至信义路）。"
    assert [mention.extent_unknown for mention in subjects(text)] == [True, False, False]


PIECES = (
    "翠竹路,东华路,二环路,G65,10路,解放桥,至,-,（,）,、,与,路口,段,之间的,以东,以内,东至,西起,合围"
)
PIECES += ",K1+200,方向,绕行,线路：,封闭,。,\n, | ,起点,终点,大河村,/"


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES.split(",")), max_size=24).map("".join))
def test_references_are_in_order_and_fields_are_quotations(text):
    mentions, [references] = read_mentions(read_passage(text))
    starts = [reference.start for reference in references]
    assert starts == sorted(starts)
    assert {reference.mention for reference in references} == set(range(len(mentions)))
    for mention in mentions:
        assert text[mention.spans[0].start : mention.spans[0].end] == mention.text
        quoted = {text[span.start : span.end] for span in mention.detail_spans}
        assert {mention.junction_name, mention.direction} - {""} <= quoted
        assert bool(mention.from_name) == bool(mention.to_name)


def test_a_number_in_brackets_is_the_roads_number_and_a_name_too():
    found = read("包茂高速（G4201）封闭。")
    assert [(mention.text, mention.route_number) for mention in found] == [
        ("包茂高速", "G4201"),
        ("G4201", "G4201"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "翠竹路西起东华路，终至滨江路。",
        "翠竹路西起象山区东华路，东接七星区滨江路。",
        "翠竹路施工（起点东华路，终点滨江路）。",
    ],
)
def test_a_road_described_by_its_ends_has_one_section(text):
    assert [(m.from_name, m.to_name) for m in read(text) if m.from_name] == [("东华路", "滨江路")]


def test_ends_that_have_been_replaced_are_no_section():
    found = read("翠竹路的起止点由“西起信义路，东至中山路”变更为“西起东华路，东至滨江路”。")
    assert [(m.from_name, m.to_name) for m in found if m.from_name] == [("东华路", "滨江路")]
