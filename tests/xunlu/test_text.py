import pytest
from hypothesis import given
from hypothesis import strategies as st

from xunlu.text import fold


@pytest.mark.parametrize(
    ("written", "folded"),
    [
        ("由於道路工程，車輛繞行", "由于道路工程,车辆绕行"),
        ("⻄安市⻓安区３⽉５⽇", "西安市长安区3月5日"),
        ("ｇ６５　k12＋300", "G65 K12+300"),
        ("乾县", "乾县"),
        ("①3月", "①3月"),
        ("二○二六年", "二〇二六年"),
        ("\ud800", "\ufffd"),
    ],
)
def test_fold(written, folded):
    assert fold(written) == folded


@given(st.text(st.characters() | st.characters(min_codepoint=0x2E80, max_codepoint=0x9FFF)))
def test_folding_keeps_offsets(text):
    assert len(fold(text)) == len(text)


def test_folding_twice_changes_nothing():
    once = fold("".join(map(chr, range(0x10000))))
    assert [(a, b) for a, b in zip(once, fold(once), strict=True) if a != b] == []


def test_a_long_text_folds_as_its_characters_do():
    text = "\ufeff" + "".join(map(chr, range(0, 0x30000, 37))) + "\ud83d\ude00"
    assert fold(text) == "".join(map(fold, text))
