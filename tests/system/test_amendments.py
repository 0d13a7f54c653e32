"""Extensions and reopenings in the words of real notices, through the installed command."""

import json
from datetime import datetime, timedelta

import pytest

from xunlu.times import CHINA

SECTION = "{road}（中山中路至滨江路段）"
CLOSED = f"因管网施工，2026年3月5日至3月20日，{SECTION}全封闭。"
FOR_NOW = f"因管网施工，自2026年3月5日起，{SECTION}全封闭，恢复时间另行通知。"
NIGHTS = f"2026年3月5日至3月20日，每日22:00至次日6:00，{SECTION}封闭施工。"
WESTWARDS = f"因管网施工，2026年3月5日至3月20日，{SECTION}由东向西方向封闭。"
RAMP = "2026年3月5日至3月20日，{name}互通A匝道封闭施工。"
STAKES = "2026年3月5日至3月20日，{name}高速桂林往阳朔方向K100+000至K105+000封闭施工。"
OPEN = f"{SECTION}施工已完成，现已恢复通行。"

# The first notice is of 2 March, and those after it of the 12th, the 13th and so on.
LIFTED = [
    (CLOSED, OPEN),
    (FOR_NOW, OPEN),
    (NIGHTS, OPEN),
    (WESTWARDS, OPEN),
    (CLOSED, f"{SECTION}施工已完成，自2026年3月13日6时起恢复通行。"),
    (CLOSED, "{road}滨江路至中山中路段已于3月12日恢复正常通行。"),
    (CLOSED, f"自3月12日起，解除{SECTION}交通管制。"),
    (CLOSED, f"{SECTION}封闭施工已提前结束。"),
    (CLOSED, f"{SECTION}封闭施工结束时间调整为3月15日。"),
    (CLOSED, f"{SECTION}封闭施工时间调整为3月5日至3月15日。"),
    (CLOSED, f"原定3月5日至3月20日的{SECTION}封闭施工，现变更为3月12日至3月16日。"),
    (CLOSED, f"{SECTION}将于3月14日恢复通行。"),
    (CLOSED, f"{SECTION}此前因施工封闭。目前施工已完成，道路已恢复通行。"),
    (CLOSED, f"{SECTION}自3月5日起封闭施工。经过一周抢修，该路段现已恢复通行。"),
    (CLOSED, f"原定3月5日至3月20日封闭的{SECTION}已提前完工，于3月12日恢复通行。"),
    (CLOSED, "{road}全线恢复通行。"),
    (CLOSED, "{road}施工已完成，即日起恢复通行。"),
    (CLOSED, f"{SECTION}由东向西方向恢复通行。", f"{SECTION}西往东方向恢复通行。"),
    (CLOSED, f"{SECTION}封闭施工延长至4月10日。", OPEN),
    (WESTWARDS, f"{SECTION}东往西方向恢复通行。"),
    (CLOSED, f"{SECTION}封闭施工提前至3月15日结束。"),
    (NIGHTS, f"{SECTION}封闭施工结束时间由3月20日提前至3月15日。"),
    (CLOSED, f"{SECTION}将提前至3月15日恢复通行。"),
    (STAKES, "{name}高速K90至K120已恢复通行。"),
    (RAMP, "{name}互通A匝道恢复通行。"),
    (STAKES, "{name}高速桂林往阳朔方向K100至K105已恢复通行。"),
]
UNCHANGED = [
    (CLOSED, f"{SECTION}货车禁行时间调整为3月5日至3月15日。"),
    (CLOSED, f"{SECTION}由东向西方向封闭时间调整为3月5日至3月15日。"),
    (CLOSED, "{road}（信义路至中山中路段）封闭时间调整为3月5日至3月15日。"),
    (CLOSED, f"{SECTION}由东向西方向恢复通行。"),
    (CLOSED, f"{SECTION}由东向西方向已恢复通行，由西向东方向继续封闭。"),
    (CLOSED, f"{SECTION}由东向西方向恢复通行。", f"{SECTION}西行方向已恢复通行。"),
    (CLOSED, "{road}（信义路至中山中路段）已恢复通行。"),
    (CLOSED, "{road}与中山中路交叉口已恢复通行。"),
    (CLOSED, "{road}北段已恢复通行。"),
    (CLOSED, "{road}部分路段恢复通行。"),
    (CLOSED, "{road}辅路恢复通行。"),
    (CLOSED, f"柳州市{SECTION}已恢复通行。"),
    (CLOSED, "阳朔县{road}已恢复通行。"),
    (CLOSED, f"{SECTION}半幅恢复通行。"),
    (CLOSED, f"{SECTION}北侧恢复通行。"),
    (CLOSED, f"{SECTION}人行道恢复通行。"),
    (CLOSED, f"{SECTION}小型车辆恢复通行。"),
    (CLOSED, f"{SECTION}恢复通行，货车仍禁止通行。"),
    (CLOSED, f"3月12日至3月13日，{SECTION}暂时恢复通行。"),
    (CLOSED, f"{SECTION}道路已抢通。"),
    (CLOSED, f"{SECTION}预计3月14日恢复通行。"),
    (CLOSED, f"{SECTION}尚未恢复通行。"),
    (CLOSED, f"网传{SECTION}已恢复通行，消息不实。"),
    (CLOSED, f"{SECTION}两车追尾事故已处理完毕，道路恢复通行。"),
    (CLOSED, f"因马拉松比赛，3月13日7时起{SECTION}实行交通管制，12时恢复通行。"),
    (CLOSED, f"{SECTION}由东向西方向封闭时间延长至4月10日。"),
    (CLOSED, "{road}（信义路至中山中路段）封闭施工延长至4月10日。"),
    (CLOSED, f"2026年4月1日至4月10日，{SECTION}封闭施工。"),
    (WESTWARDS, f"{SECTION}由西向东方向恢复通行。"),
    (CLOSED, f"{SECTION}公交车恢复通行。"),
    (CLOSED, f"{SECTION}计划于3月15日恢复通行。"),
    (CLOSED, f"{SECTION}封闭施工预计提前至3月15日结束。"),
    (CLOSED, f"{SECTION}由东向西方向封闭施工提前至3月15日结束。"),
    (CLOSED, f"原定于3月15日的{SECTION}封闭施工取消。"),
    (RAMP, "{name}互通B匝道恢复通行。"),
    (STAKES, "{name}高速阳朔往桂林方向K100至K105已恢复通行。"),
    (STAKES, "{name}高速桂林往阳朔方向K100至K102已恢复通行。"),
    (STAKES, "{name}高速已恢复通行。"),
]
EXTENDED = [
    (CLOSED, f"{SECTION}封闭施工时间延长至2026年4月10日。"),
    (NIGHTS, f"{SECTION}封闭施工时间延长至2026年4月10日。"),
    (FOR_NOW, f"{SECTION}封闭施工延长至4月10日。"),
    (CLOSED, f"原定于2026年3月5日至3月20日的{SECTION}封闭施工，因雨延期至4月10日。"),
    (CLOSED, f"{SECTION}封闭施工原定3月20日结束，现延长至4月10日24时。"),
    (CLOSED, f"{SECTION}施工工期顺延至4月10日，交通管制措施不变。"),
    (CLOSED, f"{SECTION}继续封闭至4月10日。"),
    (CLOSED, f"{SECTION}封闭施工结束时间调整为4月10日。"),
    (CLOSED, f"原定3月5日至3月20日的{SECTION}封闭施工，现调整为3月5日至4月10日。"),
    (CLOSED, *(f"{SECTION}封闭时间调整为3月5日至{end}。" for end in ("3月25日", "4月10日"))),
    (CLOSED, f"{SECTION}恢复通行时间推迟至4月10日。"),
    (CLOSED, f"因工程未完工，{SECTION}需延期封闭。延期时间：2026年3月21日至4月10日。"),
    (CLOSED, "{road}封闭施工延长至4月10日。"),
    (CLOSED, f"{SECTION}封闭施工延长至3月30日。", f"{SECTION}封闭施工再次延长至4月10日。"),
    (CLOSED, f"{SECTION}封闭时间延长，恢复时间另行通知。", f"{SECTION}封闭延长至4月10日。"),
    (CLOSED, f"{SECTION}将于3月15日恢复通行。", f"{SECTION}恢复通行时间推迟至4月10日。"),
    (CLOSED, f"因连续降雨，{SECTION}封闭施工时间延长20天。"),
    (NIGHTS, f"{SECTION}施工工期顺延三周，交通管制措施不变。"),
    (CLOSED, f"{SECTION}封闭施工延长10天。", f"{SECTION}封闭施工再延长10天。"),
]
AHEAD = f"因管网施工，2026年3月15日至3月25日，{SECTION}全封闭。"
CALLED_OFF = [
    (AHEAD, f"原定于3月15日至3月25日的{SECTION}封闭施工因故取消。"),
    (AHEAD, f"原定3月15日起实施的{SECTION}封闭施工暂缓实施，具体时间另行通知。"),
    (AHEAD, f"{SECTION}封闭施工计划取消，道路正常通行。"),
    (AHEAD, f"现取消原定于3月15日对{SECTION}实施的交通管制。"),
    (AHEAD, f"原定于3月15日至3月25日的{SECTION}封闭施工，推迟至3月22日至4月1日进行。"),
]
STILL_AHEAD = [
    (AHEAD, f"{SECTION}封闭施工，如遇雨天则取消。"),
    (AHEAD, f"若遇大雨，{SECTION}封闭施工暂缓。"),
    (AHEAD, f"网传{SECTION}封闭施工取消，消息不实。"),
    (AHEAD, f"{SECTION}封闭施工不会取消。"),
    (AHEAD, f"现取消原定于3月17日对{SECTION}实施的交通管制。"),
    (AHEAD, f"因马拉松停办，{SECTION}交通管制不再实施。"),
    (AHEAD, f"原定于3月15日的{SECTION}由东向西方向封闭施工取消。"),
    (AHEAD, "原定于3月15日的{road}（信义路至中山中路段）封闭施工取消。"),
    (AHEAD, f"{SECTION}现已恢复通行。"),
]
LASTING = [
    (f"因路面塌陷，{SECTION}即日起封闭，恢复时间另行通知。",),
    (f"因交通事故造成桥梁受损，{SECTION}全封闭。",),
    (f"受暴雨影响，{SECTION}发生山体滑坡，交通中断。",),
    (f"3月1日至3月5日，{SECTION}封闭施工。因工程未完工，封闭时间顺延，恢复时间另行通知。",),
    (f"因降雪结冰，即日起{SECTION}禁止通行。",),
    (f"受台风影响，{SECTION}封闭，恢复时间另行通知。",),
]
PASSING = [
    (f"受暴雨影响，{SECTION}积水严重，已临时封闭。",),
    ("受大雾影响，{name}高速临时封闭。",),
    ("因大雾，{name}高速实施交通管制，禁止车辆通行。",),
    ("受台风影响，3月2日起京广高铁部分列车停运。",),
    (f"3月1日至3月5日，{SECTION}封闭施工。如遇雨天，封闭时间顺延，恢复时间另行通知。",),
    (f"{SECTION}发生追尾事故，车辆损毁严重，道路封闭。",),
]
STORIES = [*LIFTED, *UNCHANGED, *EXTENDED, *CALLED_OFF, *STILL_AHEAD, *LASTING, *PASSING]
NAMES = [
    first + second for first in "翠锦兰枫桃榕樟槐梅松荷桐杉" for second in "竹湖岭溪园林泉峰岩"
]


def write(path, documents):
    path.write_text("".join(json.dumps(each, ensure_ascii=False) + "\n" for each in documents))
    return path


@pytest.fixture(scope="module")
def in_force(command_on, tmp_path_factory):
    """The ids in force at some moments. Each story has its own road, and arrives backwards."""
    folder = tmp_path_factory.mktemp("amendments")
    documents = [
        {
            "id": f"{number}.{turn}",
            "text": text.format(name=NAMES[number], road=f"{NAMES[number]}路"),
            "published": f"2026-03-{11 + turn if turn else 2:02}",
        }
        for number, story in enumerate(STORIES)
        for turn, text in enumerate(story)
    ]
    xunlu = command_on(folder / "data")
    xunlu("import", write(folder / "all.jsonl", documents[::-1]), "--city", "桂林", "--keep-all")
    moments = (
        "03-03T12:00",
        "03-10T23:00",
        "03-18T23:00",
        "04-09T23:00",
        "04-09T12:00",
        "04-12T23:00",
    )
    search = ("", "--limit", 500, "--in-force")
    return {at: {hit["id"] for hit in xunlu.search(*search, f"2026-{at}")} for at in moments}


def evenings(in_force, story):
    """Whether the first notice is in force on 10 and 18 March, and on 9 and 12 April."""
    first = f"{STORIES.index(story)}.0"
    return [first in ids for at, ids in in_force.items() if at.endswith("23:00")]


def own(ids, story):
    return {each for each in ids if each.startswith(f"{STORIES.index(story)}.")}


@pytest.mark.parametrize("story", LIFTED)
def test_a_reopening_ends_a_closure_from_then_on(in_force, story):
    assert evenings(in_force, story) == [True, False, False, False]
    assert not own(in_force["03-18T23:00"], story)


@pytest.mark.parametrize("story", UNCHANGED)
def test_a_notice_about_something_else_or_less_changes_nothing(in_force, story):
    assert evenings(in_force, story) == [True, True, False, False]


@pytest.mark.parametrize("story", EXTENDED)
def test_an_extension_moves_the_end_and_is_not_a_second_closure(in_force, story):
    assert evenings(in_force, story) == [True, True, True, False]
    assert len(own(in_force["04-09T23:00"], story)) == 1
    assert len(own(in_force["04-09T12:00"], story)) == (story[0] != NIGHTS)


@pytest.mark.parametrize("story", CALLED_OFF)
def test_a_plan_that_is_called_off_or_put_off_never_begins(in_force, story):
    assert not own(in_force["03-18T23:00"], story)


@pytest.mark.parametrize("story", STILL_AHEAD)
def test_a_plan_stands_unless_that_very_one_is_called_off(in_force, story):
    assert evenings(in_force, story) == [False, True, False, False]


@pytest.mark.parametrize("story", [*LASTING, *PASSING])
def test_with_no_end_only_news_of_a_passing_event_ages_out(in_force, story):
    assert own(in_force["03-03T12:00"], story)
    assert evenings(in_force, story) == [story in LASTING] * 4


def test_digest_tells_a_city_its_news_once(xunlu, tmp_path):
    def day(offset):
        return f"{datetime.now(CHINA) + timedelta(offset):%Y年%m月%d日}"

    closed = f"{day(-20)}至{day(20)}，桂林市{SECTION}封闭施工。"
    documents = [
        {"id": "old", "text": closed.format(road="翠竹路"), "published": day(-22)},
        {"id": "lifted", "text": closed.format(road="锦湖路"), "published": day(-22)},
        {"id": "open", "text": "桂林市" + OPEN.format(road="锦湖路"), "published": day(-1)},
        {"id": "new", "text": f"{day(5)}至{day(9)}，桂林市兰岭路封闭施工。", "published": day(0)},
        {"id": "far", "text": f"{day(5)}至{day(9)}，柳州市枫溪路封闭施工。", "published": day(0)},
    ]
    xunlu("import", write(tmp_path / "all.jsonl", documents))
    text = xunlu("digest", "--city", "桂林").stdout
    assert ["兰岭路" in text, "锦湖路" in text] == [True, True]
    assert ["翠竹路" in text, "枫溪路" in text] == [False, False]

    since = datetime.now(CHINA)
    xunlu("reindex")
    (digest,) = xunlu.records("digest", "--json", "--since", since.isoformat())
    assert (digest["added"]["total"], digest["changed"]["total"], digest["in_force"]) == (0, 0, 1)
    assert "火星" in xunlu("digest", "--city", "火星", status=1).stderr
