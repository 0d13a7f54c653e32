import pytest

from nlp_svc.names import read_passage
from nlp_svc.names.mentions import read_mentions


def subjects(text):
    return [mention for mention in read_mentions(read_passage(text))[0] if not mention.role]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("10路公交途经翠竹路、东华路，今日停运。", "10路"),
        ("途经翠竹路的公交线路停运。", "翠竹路"),
        ("公交车途经翠竹路时发生事故。", "翠竹路"),
        ("翠竹路靠近解放桥处封闭。", "翠竹路"),
    ],
)
def test_landmarks_are_not_subjects(text, expected):
    assert [mention.text for mention in subjects(text)] == expected.split()
