"""Analyze and Segment, over real gRPC."""

import subprocess
import sys

import pytest

from nlp_svc.service import serve
from xunlu.client import Client
from xunlu.errors import InvalidInputError
from xunlu.limits import MAX_DOCUMENT_BYTES
from xunlu.settings import Settings
from xunlu.v1.document_pb2 import Document
from xunlu.v1.nlp_pb2 import AnalyzeRequest, SegmentRequest

NOTICE = "因道路施工，解放东路自3月5日起封闭。\n请车辆绕行包茂高速公路。"
PAGE = (
    '<a href="/1">公交线路调整</a><a href="/2">银行理财产品</a><h1>解放东路封闭通告</h1>'
    f"<div>发布时间：2026-03-02</div><p>{NOTICE}</p>"
)


@pytest.fixture(scope="module")
def nlp():
    with serve(Settings(nlp_port=0)) as address, Client({"nlp": address}) as client:
        yield client.nlp


def analyze(nlp, *documents, **wanted):
    return nlp.Analyze(AnalyzeRequest(documents=documents, **wanted)).analyses


def test_a_text_is_kept_whole_with_what_the_caller_gave(nlp):
    [analysis] = analyze(nlp, Document(id="7", url="http://a.test/", city="桂林", text=NOTICE))
    tetrad = analysis.tetrad
    assert analysis.on_topic
    assert (tetrad.id, tetrad.topic.url, tetrad.location.city_hint) == (
        "7",
        "http://a.test/",
        "桂林",
    )
    assert (tetrad.topic.title, tetrad.topic.text) == ("", NOTICE)
    assert tetrad.topic.relevance == analysis.relevance.score
    assert tetrad.context.mentions[0].text == "解放东路"
    assert not analysis.tokens
    assert not analysis.HasField("terms")


def test_a_given_title_and_date_outrank_the_pages(nlp):
    given = Document(html=PAGE, title="通告", published={"seconds": 1_700_000_000})
    read, kept = (analysis.tetrad for analysis in analyze(nlp, Document(html=PAGE), given))
    assert read.topic.title == "解放东路封闭通告"
    assert read.context.published.ToJsonString() == "2026-03-01T16:00:00Z"
    assert (kept.topic.title, kept.context.published) == ("通告", given.published)


def test_details_and_links(nlp):
    [analysis] = analyze(nlp, Document(html=PAGE), with_details=True, with_links=True)
    assert "".join(analysis.tokens) == NOTICE.replace("\n", "")
    assert analysis.tags[list(analysis.tokens).index("解放东路")] == "ns"
    assert len(analysis.blocks) == 4
    assert analysis.links[0].relevance > 0 > analysis.links[1].relevance


@pytest.mark.parametrize("keep_all", [False, True])
def test_an_off_topic_text_is_read_only_when_asked(nlp, keep_all):
    text = "交通银行发布年报，净利润增长，总部位于银城中路。"
    [analysis] = analyze(nlp, Document(text=text), keep_all=keep_all, with_terms=True)
    assert not analysis.on_topic
    assert bool(analysis.terms.text) == bool(analysis.tetrad.context.mentions) == keep_all


def test_a_list_page_is_not_a_result(nlp):
    links = '<li><a href="/1">关于解放东路封闭施工的通告</a></li>' * 5
    [analysis] = analyze(nlp, Document(html=f"<title>交通管制</title>{links}"), with_links=True)
    assert (analysis.list_page, analysis.on_topic, len(analysis.links)) == (True, False, 5)


def test_bad_documents_do_not_sink_their_batch(nlp):
    analyses = analyze(
        nlp,
        Document(text=" "),
        Document(html="x" * (MAX_DOCUMENT_BYTES + 1)),
        Document(html="<div>" * 100_000),
        Document(text=NOTICE),
    )
    assert [a.refusal.reason for a in analyses] == ["empty", "too_large", "too_deep", ""]
    assert analyses[-1].on_topic


@pytest.mark.parametrize("text", [NOTICE, "Ｇ65包茂高速K2456+300處，2026-03-05 交通事故"])
def test_a_query_is_cut_as_a_document_is(nlp, text):
    [analysis] = analyze(nlp, Document(text=text), keep_all=True, with_terms=True)
    [cut] = nlp.Segment(SegmentRequest(texts=[text])).segmentations
    assert [
        t for word in cut.words for t in (word.term, *word.parts)
    ] == analysis.terms.text.split()


@pytest.mark.parametrize(
    "written", ["因道路施工，解放東路自３月５日起封閉。", "因道路施⼯，解放东路⾃3⽉5⽇起封闭。"]
)
def test_every_spelling_gives_the_same_relevance_and_cuts(nlp, written):
    texts = "因道路施工，解放东路自3月5日起封闭。", written
    documents = (Document(text=text) for text in texts)
    plain, other = analyze(nlp, *documents, with_details=True, with_terms=True)
    assert (other.relevance, other.terms, other.tags) == (plain.relevance, plain.terms, plain.tags)
    assert "".join(other.tokens) == written


def test_a_query_past_the_limit_is_refused(nlp):
    with pytest.raises(InvalidInputError, match="10,000"):
        nlp.Segment(SegmentRequest(texts=["路" * 10_001]))


def test_a_query_is_cut_without_the_modules_that_are_slow_to_load():
    program = (
        "import sys; from nlp_svc.service import Analyzer, Settings;"
        "Analyzer(Settings()).segment('解放东路封闭'); print(*sys.modules)"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert "nlp_svc.names.forms" in loaded
    assert not loaded & {"nlp_svc.names.mentions", "nlp_svc.notice", "numpy", "chardet"}
