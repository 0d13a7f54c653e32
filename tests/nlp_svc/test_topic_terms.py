import pytest

from nlp_svc.topic.terms import JUDGED_CHARS, TopicTerms
from nlp_svc.words import Segmenter


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("人民路的etc，2026", ["人民", "…路", "ETC", "(SHORT)"]),
        ("99路停運", ["…路", "停运", "(NOTICE)"]),
        ("。" * JUDGED_CHARS + "封闭", []),
    ],
)
def test_terms(text, terms):
    assert TopicTerms(Segmenter())(text) == terms
