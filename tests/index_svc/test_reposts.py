import random
import shutil

import pytest

from index_svc.reposts import links
from index_svc.source.database import open_source
from xunlu.database import Storage
from xunlu.v1 import index_pb2 as pb

TEXT = (
    "因管网改造需要，2026年3月5日8时至3月20日，解放东路（百货大楼至滨江路）由东向西方向实行封闭施工，"
    "禁止货车通行，10路公交改道，K12+300处设卡。请广大市民提前规划出行路线，不便之处敬请谅解。"
)
LEAD_IN = "经常开车过江的朋友看过来，这条路要封闭了。"
TONIGHT = "因管网改造需要，今晚22时起解放东路封闭施工，请绕行。"
YEARLESS = TEXT.replace("2026年", "")
REPOSTS = {
    "headline": {"title": "注意！解放东路要封15天"},
    "dateline": {"text": f"中新网桂林3月2日电 （记者 张三）{TEXT}"},
    "credits": {"text": f"来源：桂林日报\n{TEXT}\n责任编辑：李四\n版权所有 桂ICP备123号"},
    "signature": {"text": f"{TEXT}\n桂林市交警支队\n二〇二六年三月一日"},
    "punctuation": {"text": TEXT.replace("，", " ").replace("（", "(")},
    "lines of a PDF": {"text": "\n".join(TEXT[at : at + 17] for at in range(0, len(TEXT), 17))},
    "traditional": {"text": TEXT.replace("东", "東").replace("闭", "閉")},
    "lead-in": {"text": LEAD_IN + TEXT},
    "words": {"text": TEXT.replace("实行", "实施").replace("广大市民", "过往司机")},
    "later": {"day": "2026-03-09"},
    "better placed": {"adcode": "450302"},
}
SWAPS = [
    *[("解放东路", "解放西路"), ("解放东路", "和平东路"), ("百货大楼", "人民医院")],
    *[("东向西", "西向东"), ("10路", "11路"), ("10路", "1、0路"), ("K12", "K13")],
    *[("5日", "6日"), ("8时", "9时"), ("货车", "客车"), ("货车", "重型货车")],
    *[("封闭施工", "恢复通行"), ("实行", "不实行"), ("封闭", "半幅封闭")],
    *[("5日8时至3月20日", "20日8时至3月5日"), ("谅解。", "谅解。体育馆门前同时封闭。")],
]
OTHERS = {f"{old} {new}": ({}, {"text": TEXT.replace(old, new)}) for old, new in SWAPS} | {
    "city": ({}, {"city": "柳州市"}),
    "county": ({"adcode": "450302"}, {"adcode": "450303"}),
    "tonight": ({"text": TONIGHT}, {"text": TONIGHT, "day": "2026-03-02"}),
    "next year": ({"text": YEARLESS}, {"text": YEARLESS, "day": "2027-03-01"}),
    "bulletin": ({}, {"text": f"中山路今起封闭。{TEXT}"}),
    "unknown ends": (
        {"text": f"{TEXT}范围：沃尔玛至金茂大厦"},
        {"text": f"{TEXT}范围：家乐福到国贸中心"},
    ),
    "longer list": ({"text": f"{TEXT}撤点：沃尔玛"}, {"text": f"{TEXT}撤点：沃尔玛、金茂大厦"}),
    "pictures": ({"topic": {"read_original": True}},) * 2,
    "road in the headline": ({"title": "王家村施工通告"}, {"title": "李家村施工通告"}),
    "lifted in the headline": ({}, {"title": "【已解除】施工通告"}),
}


@pytest.fixture(scope="module")
def copy(entry):
    def make(key, text=TEXT, day="2026-03-01", city="桂林市", adcode="450300", **rest):
        context = {"published": f"{day}T02:00:00Z"}
        return entry(key, text, context=context, location={"city": city, "adcode": adcode}, **rest)

    return make


@pytest.fixture
def folds(tmp_path, copy):
    def check(one, other):
        with open_source(Storage(tmp_path)) as source:
            source.put([copy("a", **one), copy("b", **other)])
            return bool(source.get("a").reposts)

    return check


def notices(index, **request):
    response = index.search(pb.SearchRequest(page_size=999, **request))
    assert response.total == len(response.hits)
    return sorted([hit.tetrad.id, *(each.id for each in hit.reposts)] for hit in response.hits)


@pytest.mark.parametrize("name", REPOSTS)
def test_a_repost_folds(folds, name):
    assert folds({}, REPOSTS[name])


@pytest.mark.parametrize("name", OTHERS)
def test_another_notice_does_not(folds, name):
    assert not folds(*OTHERS[name])


def test_the_oldest_copy_that_matches_is_shown(index_of, copy):
    repost = copy("b", LEAD_IN + TEXT, "2026-03-02", adcode="450302", title="速看")
    index = index_of([repost, copy("c", day="2026-03-03"), copy("a")])
    assert notices(index) == notices(index, ranking=pb.RANKING_CLASSIC) == [["a", "b", "c"]]
    assert notices(index, query="速看") == [["b", "a", "c"]]
    assert notices(index, filter={"city": "450302"}) == [["b", "a", "c"]]
    assert len(index.source.changes(0, 9)) == index.count() == 3
    index.withdraw(["a"])
    assert notices(index) == [["b", "c"]]
    index.put([copy("c", TEXT.replace("20日", "25日"))])
    assert notices(index) == [["b"], ["c"]]


def test_pages_hold_each_notice_once(index_of, copy, found):
    days = range(10, 17)
    index = index_of(
        [copy(f"{day}{key}", TEXT.replace("20日", f"{day}日")) for day in days for key in "abc"]
    )
    pages = [found(index, "封闭", page_size=3, skip=skip) for skip in (0, 3, 6)]
    assert sorted(int(key[:2]) for page in pages for key in page) == list(days)


def test_history_leaves_no_trace(index_of, copy, monkeypatch):
    monkeypatch.setattr(links, "CROWD", 3)
    kinds = [*REPOSTS.values(), {"adcode": "450303"}, {"text": TEXT.replace("货车", "客车")}]
    dice, index, held = random.Random(5), index_of([]), {}
    for _ in range(12):
        written = {key: copy(key, **dice.choice(kinds)) for key in dice.sample("abcdefgh", 2)}
        index.put(list(written.values()))
        index.withdraw([gone := dice.choice("abcdefgh")])
        held = {key: value for key, value in (held | written).items() if key != gone}
        assert notices(index) == notices(index_of([held[key] for key in sorted(held)]))


def test_links_outlast_a_crash_and_a_rebuild(tmp_path, engine, index_at, copy):
    with index_at(tmp_path) as index:
        index.put([copy("a")])
    with open_source(Storage(tmp_path)) as source:
        source.put([copy("b", LEAD_IN + TEXT, "2026-03-02")])
    for _ in range(2):
        with index_at(tmp_path) as index:
            assert notices(index) == [["a", "b"]]
        shutil.rmtree(tmp_path / "index" / engine)
