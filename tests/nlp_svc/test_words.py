import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlp_svc.dictionary import Dictionary
from nlp_svc.names import read_passage
from nlp_svc.words import Segmenter, as_written

PAPER = "桂林的主要高速公路有桂柳高速公路和两江国际机场高速公路。"

OWN = Dictionary({"潮汐车道": "nz", "人民路夜市": "", "桂柳": "", "K1": ""})


@pytest.fixture(scope="module", params=["rjieba", "jieba"])
def segmenter(request):
    return Segmenter(request.param, OWN)


def test_the_papers_names_are_whole_and_tagged(segmenter):
    passage = read_passage(PAPER)
    words = segmenter.cut(passage)
    tags = dict(zip(words, segmenter.tags(words, passage), strict=True))
    assert tags["桂柳高速公路"] == tags["两江国际机场高速公路"] == "ns"
    assert tags["有"] == "v"


@pytest.mark.parametrize(
    ("word", "parts"),
    [
        ("包茂高速公路", {"包茂", "高速", "公路", "高速公路", "包茂高速"}),
        ("解放东路", {"解放", "东路"}),
        ("G4-G5", {"G4", "G5"}),
        ("封闭", set()),
    ],
)
def test_parts(segmenter, word, parts):
    assert set(segmenter.parts(word)) == parts


def test_terms_are_folded_and_have_no_punctuation(segmenter):
    words = segmenter.cut(read_passage("封閉，\n施工！ ｇ６５"))
    assert segmenter.terms(words) == "封闭 施工 G65"


@pytest.mark.parametrize(
    ("text", "word", "tag"),
    [
        ("增设潮汐車道后", "潮汐车道", "nz"),
        ("人民路夜市开张", "人民路夜市", "n"),
        ("桂柳高速公路封闭", "桂柳高速公路", "ns"),
        ("位于K12处", "K12", "eng"),
    ],
)
def test_a_users_word_is_whole_unless_it_is_inside_a_longer_one(segmenter, text, word, tag):
    passage = read_passage(text)
    words = segmenter.cut(passage)
    assert segmenter.tags(words, passage)[words.index(word)] == tag


def test_a_name_is_indexed_under_the_users_words_in_it(segmenter):
    assert "桂柳" in segmenter.parts("桂柳高速公路")


def test_the_start_of_a_text_is_not_taken_for_the_whole(segmenter):
    passage = read_passage(PAPER)
    assert segmenter.cut(passage, ["桂林", "的", "主"]) == segmenter.cut(passage)


@given(text=st.text("解放东路桥桂柳K高速封閉，。 \r\nG65-+%.ａ😀\x00", max_size=40))
def test_words_join_up_to_the_text_as_written(segmenter, text):
    passage = read_passage(text)
    words = segmenter.cut(passage)
    assert "".join(as_written(words, passage)) == text
    assert len(segmenter.tags(words, passage)) == len(words)


def test_jieba_is_silent_and_keeps_no_cache(capfd, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    assert Segmenter("jieba").cut_plain("道路封闭") == ["道路", "封闭"]
    assert capfd.readouterr() == ("", "")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("word", "other"), [("十一号线", "一号线"), ("地铁十二号线", "二号线")])
def test_no_part_begins_inside_a_lines_number(segmenter, word, other):
    assert other not in segmenter.parts(word)
