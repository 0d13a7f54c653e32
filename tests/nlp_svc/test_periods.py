from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nlp_svc.periods import Sense, find_signature, find_times
from nlp_svc.periods.senses import ASIDES
from xunlu.periods import check_period
from xunlu.text import fold
from xunlu.times import CHINA
from xunlu.v1.tetrad_pb2 import Days

MONDAY = date(2026, 3, 2)


def describe(period):
    """As 03-05 08:00/03-21, then hours, days and marks. 2026 and midnight are left out."""
    ends = [
        f"{getattr(period, end).ToDatetime(CHINA):%Y-%m-%d %H:%M}" if period.HasField(end) else ""
        for end in ("start", "end")
    ]
    words = [
        "/".join(end.removeprefix("2026-").removesuffix(" 00:00") for end in ends),
        *(f"{window.start}-{window.end}" for window in period.daily),
        "".join(map(str, period.weekdays)),
        Days.Name(period.days).removeprefix("DAYS_").lower() if period.days else "",
        "estimated" * period.estimated,
        "extension" * period.extension,
    ]
    return " ".join(filter(None, words))


def read(text, published=MONDAY):
    times = find_times(fold(text), published)
    return "; ".join(describe(found.period) for found in times if found.sense not in ASIDES)


def table(rows):
    return [tuple(cell.strip() for cell in row.split("=>")) for row in rows.strip().splitlines()]


SPELLINGS = """
自2026年3月5日0时起至4月10日24时止 => 03-05/04-11
二〇二六年三月五日起 => 03-05/
三月五日至八日封闭 => 03-05/03-09
２０２６．３．５－２０２６．３．８ => 03-05/03-09
2026-03-05 08:00至2026-03-06 18:00 => 03-05 08:00/03-06 18:00
3/5起封闭 => 03-05/
3.5-3.8封闭 => 03-05/03-09
3.5日-3.8日封闭 => 03-05/03-09
03-05 22:00至03-06 06:00 => 03-05 22:00/03-06 06:00
3月3至4月10 => 03-03/04-11
3月5日至6月月底 => 03-05/07-01 estimated
3月5-8日 => 03-05/03-09
5至8日 => 03-05/03-09
3月5号到8号 => 03-05/03-09
1.3月5日至8日 => 03-05/03-09
1、3日11:32积水 => 03-03 11:32/
3月5日（星期四）上午8时至下午6时 => 03-05 08:00/03-05 18:00
3月5日下午2点至5点 => 03-05 14:00/03-05 17:00
3月5日晚8点半起 => 03-05 20:30/
3月5日零时至中午1时 => 03-05/03-05 13:00
1日凌晨3时许 => 03-01 03:00/
3月5日7点30起 => 03-05 07:30/
3月5日17：30-23：002、限行道路 => 03-05 17:30/03-05 23:00
3月5日 | 8:00-12:00 => 03-05 08:00/03-05 12:00
3月5日全天 => 03-05/03-06
12月28日至2027年1月5日 => 12-28/2027-01-06
2026年11月1日至次年3月31日 => 11-01/2027-04-01
"""
RELATIVE = """
即日起至另行通知 => 03-02/
3月5日起至施工结束 => 03-05/
本通告自发布之日起施行 => 03-02/
今晚10点至明早6点 => 03-02 22:00/03-03 06:00
今晚（2日）10点起 => 03-02 22:00/
昨天下午3时 => 03-01 15:00/
本周五至周日 => 03-06/03-09
下周一起 => 03-09/
本周末封闭 => 03-07/03-09
下月5日起 => 04-05/
14时30分发生事故 => 03-02 14:30/
3月8日举行比赛。当日7时至12时管制 => 03-08/; 03-08 07:00/03-08 12:00
将于10月8日起封闭 => 10-08/
国庆期间封闭 => 10-01/10-08
“五一”假期 => 05-01/05-06
2026年春节假期 => 02-15/02-24
五一期间（5月1日至3日） => 05-01/05-04
"""
ENDS = """
自3月8日起施工，工期30天 => 03-08/04-07
工期30天，自3月8日起施工 => 03-08/04-07
3月8日起封闭。请绕行。为期两个月 => 03-08/05-08
3月8日起施工，历时三周 => 03-08/03-29
3月8日起施工，工期一个半月 => 03-08/04-23
3月8日9时起封闭，约2小时 => 03-08 09:00/03-08 11:00 estimated
3月8日起封闭，绕行约20分钟 => 03-08/
3月5日起封闭，预计4月底完工 => 03-05/05-01 estimated
3月5日至4月上旬 => 03-05/04-11 estimated
预计年底恢复通行 => /2027-01-01 estimated
封闭至月底 => /04-01 estimated
22时封闭，预计2时恢复 => 03-02 22:00/03-03 02:00 estimated
8时封闭，10时恢复通行 => 03-02 08:00/03-02 10:00; 03-02 10:00/
原定3月10日结束，现延长至3月31日 => /04-01 extension
原定3月5日至10日封闭，现延长至3月31日 => 03-05/04-01 extension
原定3月10日结束，现延长10天 => /03-21 extension
原定3月20日完工，提前至3月15日 => /03-16 extension
原定3月5日开始的施工推迟至3月8日 => 03-08/
原定3月5日至6日的施工调整为3月8日至9日 => 03-08/03-10
开始时间：3月5日；结束时间：3月9日 => 03-05/03-10
一期3月5日至8月31日。二期9月10日至12月1日 => 03-05/09-01; 09-10/12-02
3月5日起，计划工期一百二十天 => 03-05/07-03
从4月27日开始连续10天 => 04-27/05-07
明起三天封闭 => 03-03/03-06
今明两天封闭 => 03-02/03-04
一期3月5日起，工期10天；二期工期20天 => 03-05/03-15; 03-15/04-04 estimated
截至2日14时仍封闭，预计3小时后恢复 => /03-02 17:00 estimated
1日8时起封闭，已持续20小时 => 03-01 08:00/
3月5日起封闭，3月8日起恢复通行 => 03-05/03-08; 03-08/
原计划3月10日恢复通行，现推迟至3月20日 => /03-21 extension
封闭时间由3月10日延长至3月31日 => /04-01 extension
自1日起封闭，原定10日结束，现延至20日 => 03-01/03-21 extension
3月5日起实施的交通管制执行到今年年底 => 03-05/2027-01-01 estimated
由3月5日至8日封闭 => 03-05/03-09
预计3月5日至8日因大雪封闭 => 03-05/03-09 estimated
8时塌方，中断4天的铁路再度受阻 => 03-02 08:00/
封闭截止3月20日 => /03-21
"""
REPEATS = """
3月5日至20日，每晚22时开始封闭，次日6时恢复通行 => 03-05/03-21 22:00-06:00
22:00至次日6:00封闭，时间为3月5日至20日 => 03-05/03-21 22:00-06:00
7:00-22:00禁止货车通行 => / 07:00-22:00
3月5日至8日0:00-24:00 => 03-05/03-09
3月5日至20日，每日22:00至次日6:00 => 03-05/03-21 22:00-06:00
3月5日至20日22:00至次日6:00 => 03-05/03-21 22:00-06:00
每晚10点至次日凌晨5点封闭，3月5日至20日实施 => 03-05/03-21 22:00-05:00
3月5日至20日施工。每天7-9时、17-19时禁行 => 03-05/03-21 07:00-09:00 17:00-19:00
5日22时至6日6时 => 03-05 22:00/03-06 06:00
5日22时至次日6时 => 03-05 22:00/03-06 06:00
5日7时至9时、17时至19时 => 03-05 07:00/03-05 09:00; 03-05 17:00/03-05 19:00
3月5日、7日、9日 => 03-05/03-06; 03-07/03-08; 03-09/03-10
3月5、7、9日 => 03-05/03-06; 03-07/03-08; 03-09/03-10
5日、7日9时至17时 => 03-05/03-06 09:00-17:00; 03-07/03-08 09:00-17:00
5日至6日、9日至10日，每日9时至17时 => 03-05/03-07 09:00-17:00; 03-09/03-11 09:00-17:00
即日起，工作日7:00-9:00（节假日除外） => 03-02/ 07:00-09:00 working
周一至周五7:00-9:00，法定节假日除外 => / 07:00-09:00 12345 except_holidays
5日起，工作日7时至9时，周末10时至12时 => 03-05/ 07:00-09:00 working; 03-05/ 10:00-12:00 67
3月5日至31日每周六、日封闭 => 03-05/04-01 67
3月5日至31日（周末除外） => 03-05/04-01 12345
周末及法定节假日禁止货车通行 => / off
"""


@pytest.mark.parametrize(
    ("text", "periods"),
    [row for rows in (SPELLINGS, RELATIVE, ENDS, REPEATS) for row in table(rows)],
)
def test_periods(text, periods):
    assert read(text) == periods


@pytest.mark.parametrize(
    "text",
    [
        "2月30日起",
        "13月5日起",
        "3月5日25时起",
        "3月20日至3月5日",
        "2026年3月20日至2026年3月5日",
        "K12+300至K13+500，K3.5-K3.8",
        "电话0773-2823110",
        "主队以21:15获胜",
        "限高3.5-3.8米，占用1/2车道",
        "地铁2号线3号口，一时难以通行，提3点建议",
        "请在30日内联系，5个工作日办结",
        "周末游客很多",
        "本月事故下降",
        "完成6、7、8号墩，开放3、4号出入口",
        "历时三年零六个月",
    ],
)
def test_what_is_no_time_gives_nothing(text):
    assert read(text) == ""


@pytest.mark.parametrize(
    ("text", "sense"),
    [
        ("3月5日起封闭", Sense.PERIOD),
        ("2日8时许发生事故", Sense.MOMENT),
        ("预计18时恢复", Sense.END),
        ("截至2日14时，仍有3处断路", Sense.REPORTED),
        ("记者2日获悉", Sense.REPORTED),
        ("桂林3月2日电", Sense.REPORTED),
        ("根据2025年12月1日起施行的条例", Sense.BACKGROUND),
        ("该桥2019年5月通车", Sense.BACKGROUND),
        ("气象台预计3日至5日有大雨", Sense.BACKGROUND),
        ("首班车6:30，末班车延长至22:30", Sense.BACKGROUND),
        ("运营时间：6:00-22:00", Sense.BACKGROUND),
        ("可于30日内（含当日）退票", Sense.BACKGROUND),
        ("工程于2020年8月开工建设", Sense.BACKGROUND),
        ("自2020年8月起禁止货车通行", Sense.PERIOD),
        ("1月1日至2月28日，客流同比增长一成", Sense.REPORTED),
        ("2日10时至11时，全市降雨量达50毫米", Sense.REPORTED),
        ("村民在2日12时前撤离", Sense.BACKGROUND),
        ("工程于20日前完工", Sense.END),
    ],
)
def test_senses(text, sense):
    assert {found.sense for found in find_times(fold(text), MONDAY)} == {sense}


@pytest.mark.parametrize(
    ("text", "published", "periods"),
    [
        ("1月5日至8日", date(2025, 12, 28), "01-05/01-09"),
        ("12月30日至1月8日", date(2026, 1, 2), "2025-12-30/01-09"),
        ("31日8时发生事故", date(2026, 1, 1), "2025-12-31 08:00/"),
        ("将于3月5日起封闭", date(2026, 3, 9), "03-05/"),
        ("2026年养护工程：3月5日至8日封闭", None, "03-05/03-09"),
        ("3月5日至8日封闭", None, ""),
        ("桂林3月9日电 记者9日获悉，10日起封闭", date(2026, 2, 27), "03-10/"),
        ("桂林3月9日电 明天起封闭", date(2026, 3, 12), "03-10/"),
        ("继今年1月之后，1日8时又有塌陷", date(2026, 3, 2), "03-01 08:00/"),
        ("即日起封闭", None, ""),
    ],
)
def test_anchors(text, published, periods):
    assert read(text, published) == periods


@pytest.mark.parametrize(
    ("text", "signed"),
    [
        ("请绕行。\n市交警支队\n2026年3月2日", True),
        ("请绕行。市公安局 二〇二六年三月二日", True),
        ("请绕行。市公安局二O二六年三月二日（责任编辑：甲）", True),
        ("特此通告。2026.3.2", True),
        ("市公路管理处（盖章）\n2026 年 3 月 2 日\n附件：绕行图", True),
        ("请绕行。\n2026-03-02\n市交通运输局", True),
        ("封闭至2026年3月2日", False),
        ("恢复时间：\n2026年3月2日", False),
        ("封闭时间\n2026年3月1日至\n2026年3月2日", False),
        ("市交警支队2026年3月2日起封闭该路", False),
    ],
)
def test_signature(text, signed):
    signature = find_signature(fold(text))
    assert (signature and signature.day) == (MONDAY if signed else None)


PIECES = (
    "2026年 9999年 去年 3月 下月 0 5 31 十 零 两 日 号 时 点 半 :30 . / 至 、 , 。 起 每日 次日 "
    "今晚 周五 本周末 工作日 节假日 除外 国庆期间 月底 年底 工期 延长 天 个月 原定 "
    "预计 恢复 截至 9时至17时 5日至8日 当天25时"
)


@settings(derandomize=True, max_examples=500, deadline=None)
@given(
    st.lists(st.sampled_from(PIECES.split()), max_size=16).map("".join),
    st.sampled_from([MONDAY, None, date.min, date.max]),
)
def test_any_text_gives_sound_periods(text, published):
    for found in find_times(text, published):
        period = found.period
        check_period(period)
        assert period.spans
        assert all(0 <= span.start < span.end <= len(text) for span in period.spans)
        if period.HasField("start") and period.HasField("end"):
            assert period.start.seconds < period.end.seconds


@pytest.mark.parametrize(
    ("text", "expected"),
    table("""
8时发生事故，预计10时处理完毕 => 03-02 08:00/03-02 10:00 estimated
预计10时可完成清障 => /03-02 10:00 estimated
每周五22时至周一6时封闭 => / 22:00-24:00 5; / 00:00-24:00 67; / 00:00-06:00 1
3月5日至4月5日，每周五22时至周日24时封闭 => 03-05/04-06 22:00-24:00 5; 03-05/04-06 67
国庆节当天封闭 => 10-01/10-02
中秋节当天8时至12时封闭 => 09-25 08:00/09-25 12:00
施工时间：20260305-20260308 => 03-05/03-09
自20260305起封闭 => 03-05/
自2026年3月5日起施行2年 => 03-05/2028-03-05
5至6日，第二时段为9至10日，每日6至15时 => 03-05/03-07 06:00-15:00; 03-09/03-11 06:00-15:00
电话20260305 =>
预计明年年底通车 =>
收费期限为2026年3月5日至2031年3月4日 =>
自2026年3月5日起至2056年3月4日止 =>
行政拘留7日 =>
自2025年7月17日投运以来 =>
"""),
)
def test_ends_feasts_weekly_stretches_and_times_that_are_no_period(text, expected):
    assert read(text) == expected


def test_a_range_under_way_is_not_put_off_until_next_year():
    assert read("1月1日至8月31日封闭", date(2026, 8, 4)) == "01-01/09-01"


def test_hours_above_a_table_hold_for_each_row():
    text = "每晚0:00-5:00施工。\n一 | 3月5日至6日 | 东匝道\n二 | 3月9日至10日 | 西匝道"
    assert read(text) == "03-05/03-07 00:00-05:00; 03-09/03-11 00:00-05:00"
