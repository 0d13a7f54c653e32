import math

import pytest

from nlp_svc.topic.relevance import Judge, TopicVector
from nlp_svc.topic.terms import TopicTerms
from nlp_svc.words import Segmenter
from xunlu.errors import InvalidInputError
from xunlu.settings import Settings

TERMS = TopicTerms(Segmenter())
SMALL = TopicVector({"道路": 4.0, "银行": -3.0}, threshold=0.2)


@pytest.mark.parametrize(
    ("terms", "cosine"),
    [
        ([], 0),
        (["道路"], 0.8),
        (["银行"], -0.6),
        (["道路", "天气"], 0.8 / math.sqrt(2)),
        (["道路", "道路", "天气"], 0.8 * (1 + math.log(2)) / math.hypot(1 + math.log(2), 1)),
    ],
)
def test_equation_2(terms, cosine):
    assert SMALL.cosine(terms) == pytest.approx(cosine)


def test_equation_1_uses_the_settings():
    judge = Judge(SMALL, TERMS, Settings(text_weight=0.7, link_weight=0.3, threshold=0.5))
    page = judge.relevance(["道路"], ["银行"])
    assert (page.text, page.links, page.threshold) == pytest.approx((0.8, -0.6, 0.5))
    assert page.score == pytest.approx(0.7 * 0.8 - 0.3 * 0.6)


def test_a_text_loses_nothing_for_having_no_links():
    text = Judge(SMALL, TERMS, Settings()).relevance(["道路"], [])
    assert (text.score, text.text_weight, text.link_weight) == pytest.approx((0.8, 1, 0))


def test_a_saved_vector_loads_again(tmp_path):
    (tmp_path / "topic.tsv").write_text(SMALL.as_table("Two\nlines"), encoding="utf-8")
    loaded = TopicVector.load(tmp_path / "topic.tsv")
    assert (loaded.weights, loaded.threshold) == (SMALL.weights, SMALL.threshold)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("(threshold) 0.1\n道路 high", "topic.tsv:2: expected a term and its weight"),
        ("(threshold) 0.1\n道路", "topic.tsv:2: expected a term and its weight"),
        ("(threshold) 0.1\n道路 nan", "topic.tsv:2: expected a finite weight"),
        ("道路 1", "THRESHOLD"),
        ("(threshold) 0.1\n道路 0", "some weights"),
    ],
)
def test_a_bad_vector_is_explained(tmp_path, table, cause):
    (tmp_path / "topic.tsv").write_text(table, encoding="utf-8")
    with pytest.raises(InvalidInputError, match=cause):
        TopicVector.load(tmp_path / "topic.tsv")


@pytest.fixture(scope="module")
def judge():
    return Judge(TopicVector.load(), TERMS, Settings())


@pytest.mark.parametrize(
    ("text", "on_topic"),
    [
        ("解放东路封闭施工", True),
        ("解放東路封閉施工", True),
        ("漓江桥今晚封闭。", True),
        ("中山中路与解放东路交叉口发生事故", True),
        ("上海南京路步行街今晚临时管制", True),
        ("朝阳区红旗街积水，长春交警提示绕行", True),
        ("罗湖宝岗路封闭", True),
        ("临桂县人民路改造完成", True),
        ("京沪高速济南段因大雾封闭", True),
        ("灵川县发生山体滑坡致国道322中断", True),
        ("10路公交明起改道。", True),
        ("桂林的主要高速公路有桂柳高速公路和两江国际机场高速公路。", True),
        ("99路停运", True),
        ("截至14时，全区仍有5处断路", True),
        ("穿山路单行", True),
        ("G1502次停运", True),
        ("88路不停靠十字街", True),
        ("临时封闭滨江路", True),
        ("彌敦道封閉", True),
        ("磨盘山码头停航", True),
        (
            "因供水管道迁改，经市人民政府同意，自2026年3月5日零时起至2026年4月10日二十四时止，"
            "穿山路（漓江路至龙隐路段）改为单行。不便之处，敬请广大市民朋友理解支持，"
            "咨询电话0773-1234567。",
            True,
        ),
        ("两车相撞三人受伤", True),
        ("学校封闭管理", False),
        ("人生的道路很长", False),
        ("生产线停运", False),
        ("中山路小学封闭管理", False),
        ("产品路线调整", False),
        ("交通银行", False),
        ("高速增长", False),
        ("交通银行今日下调存款利率。", False),
        ("前三季度外贸出口高速增长。", False),
        ("这款轿车降价两万元，销量大涨。", False),
        ("走中国特色发展道路。", False),
        ("hello, world", False),
    ],
)
def test_the_shipped_vector(judge, text, on_topic):
    relevance = judge.relevance(TERMS(text), [])
    assert (relevance.score >= relevance.threshold) == on_topic


@pytest.mark.parametrize("text", ["99路停运", "穿山路单行", "因管道施工，芦笛路明起封闭，请绕行。"])
def test_off_topic_links_do_not_sink_a_notice(judge, text):
    anchors = ["银行理财产品", "球队夺冠", "新片票房破亿", "手机降价", "股市收盘", "高校招生"] * 50
    relevance = judge.relevance(TERMS(text), anchors)
    assert relevance.links < 0 < relevance.threshold < relevance.score
