"""Dates and times as users type them. One without a zone is China Standard Time."""

import re
import unicodedata
from datetime import datetime, time, timedelta, timezone
from email.utils import parsedate_to_datetime

from xunlu.errors import InvalidInputError
from xunlu.lengths import is_length, parse_length
from xunlu.numerals import NUMBER, read_number
from xunlu.v1.index_pb2 import Interval

CHINA = timezone(timedelta(hours=8), "CST")

# 2026-03-05, 2026/3/5, 2026.3.5, 2026年3月5日, 20260305
_DAY = (
    r"(?=\d{8}|\d{4}\D+\d\d?\D)"
    r"(?P<year>\d{4})[-/.年 ]*(?P<month>\d\d?+)[-/.月 ]*(?P<day>\d\d?+) ?[日号]?"
)
# 23:00, 23:00:15.250, 下午3点, 11:00 PM
_CLOCK = (
    r"(?P<half>[上中下]午|凌晨|早上|晚上)? ?(?P<hour>\d\d?)[:时点]"
    r"(?:(?P<minute>\d\d?)[:分]?(?:(?P<second>\d\d?)(?:\.\d+|秒)?)?)? ?(?P<meridiem>[AP]M)?"
)
_ZONE = r"(?:(?:UTC|GMT)?(?P<zone>[+-]\d\d?(?::?\d\d)?)|(?P<utc>Z|UTC|GMT)|CST|\(?北京时间\)?)"
_MOMENT = re.compile(rf"{_DAY}(?: ?\(?(?:星期|周).\)?)?(?:[T, ]*{_CLOCK} ?{_ZONE}?)?")
_ONE_DIGIT_HOUR = re.compile(r"(?<=[+-])(?=\d(?!\d))")  # GMT+8
_UNIX_TIME = re.compile(r"(?P<seconds>\d{10})(?:\d{3}|\.\d+)?")
_MAIL_DATE = re.compile(r"(?:[A-Z]{3}, )?\d\d? [A-Z]{3} \d{4} \d\d:.*")
_MONTHS = ("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC")
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[A-Z]{{0,6}}\.?"
_NTH = r"(?P<day>\d\d?)(?:ST|ND|RD|TH)?"
_WEEKDAY = r"(?:(?:MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]*,? )?"
_NAMED_MONTH = (
    re.compile(rf"{_WEEKDAY}{_NTH}[- ]{_MONTH}[-, ]+(?P<year>\d{{4}})"),  # 5-Mar-2026
    re.compile(rf"{_WEEKDAY}{_MONTH} {_NTH},? (?P<year>\d{{4}})"),  # March 5, 2026
)
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})")  # 25/03/2026
_RUN_TOGETHER = re.compile(r"(\d{8})T?(\d\d)(\d\d)(\d\d)?(?!\d)")  # 20260305230000
# 二〇二六年三月五日
_HAN_DAY = re.compile(rf"([〇零O一二三四五六七八九]{{4}})年({NUMBER})月({NUMBER})日")
_RANGE = re.compile(r"\.\.|[~～至到]")
_NOW = ("now", "现在", "当前", "此刻")
# The first day and the day after the last, counted from today.
_DAYS_AHEAD = {
    **dict.fromkeys(("today", "今天", "今日"), (0, 1)),
    **dict.fromkeys(("tomorrow", "明天", "明日"), (1, 2)),
    **dict.fromkeys(("week", "未来七天", "未来7天", "七天", "一周"), (0, 7)),
}


def parse_time(text: str) -> datetime:
    """Read a day, as its first moment, or a moment.

    >>> parse_time("2026年3月5日 下午3点").isoformat()
    '2026-03-05T15:00:00+08:00'
    """
    return _parse(text)[0]


def parse_when(text: str, now: datetime | None = None) -> tuple[datetime, datetime | None]:
    """Read a start and an exclusive end, which a single moment lacks.

    It takes now, today, tomorrow, week (seven days from today), a day, a moment, or two of those
    as A..B, which includes all of B.

    >>> [f"{moment:%d %H:%M}" for moment in parse_when("2026-03-05T22:00..2026-03-07")]
    ['05 22:00', '08 00:00']
    """
    now = (now or datetime.now(CHINA)).astimezone(CHINA)
    ends = [end.strip() for end in _RANGE.split(text, maxsplit=1)]
    if len(ends) == 1:
        return _when(text, now)
    if not all(ends):
        raise InvalidInputError("A range needs both ends, as in 2026-03-05..2026-03-20.")
    (start, _), (last, after) = (_when(end, now) for end in ends)
    if (end := after or last) <= start:
        raise InvalidInputError(f"The range {text[:80]!r} does not end after it starts.")
    return start, end


def parse_interval(text: str) -> Interval:
    """`parse_when`, as a request takes it."""
    return interval_of(*parse_when(text))


def parse_since(text: str) -> datetime:
    """Read 12h or 7d as that long ago, or else a day or a moment."""
    if not is_length(text):
        return parse_when(text)[0]
    if (seconds := parse_length(text)) > (now := datetime.now(CHINA)).timestamp():
        raise InvalidInputError(f"{text[:50]!r} reaches back before 1970.")
    return now - timedelta(seconds=seconds)


def interval_of(start: datetime, end: datetime | None = None) -> Interval:
    interval = Interval()
    interval.start.FromDatetime(start)
    if end:
        interval.end.FromDatetime(end)
    return interval


def _when(text: str, now: datetime) -> tuple[datetime, datetime | None]:
    word = text.strip().lower()
    if word in _NOW:
        return now, None
    if word in _DAYS_AHEAD:
        midnight = datetime.combine(now, time.min, CHINA)
        first, after = _DAYS_AHEAD[word]
        return midnight + timedelta(days=first), midnight + timedelta(days=after)
    if word.isalpha() and "年" not in word:
        raise InvalidInputError(
            f"{text[:50]!r} is not a date. Write now, today, tomorrow, week, a day or a moment"
            " such as 2026-03-05 or 2026-03-05T23:00, or a range A..B."
        )
    start, whole_day = _parse(text)
    return start, start + timedelta(days=1) if whole_day else None


def _parse(text: str) -> tuple[datetime, bool]:
    plain = " ".join(unicodedata.normalize("NFKC", text).upper().replace("○", "〇").split())
    try:
        if found := _UNIX_TIME.fullmatch(plain):
            return datetime.fromtimestamp(int(found["seconds"]), CHINA), False
        if found := _MOMENT.fullmatch(_year_first(plain)):
            return _moment(found), found["hour"] is None
        if _MAIL_DATE.fullmatch(plain):
            moment = parsedate_to_datetime(plain.removesuffix(" CST"))  # not America's CST
            return moment.replace(tzinfo=moment.tzinfo or CHINA), False
    except (ValueError, OverflowError) as error:
        raise InvalidInputError(f"{text[:50]!r} is not a date: {error}.") from error
    raise InvalidInputError(
        f"{text[:50]!r} is not a date with its year first. Write 2026-03-05 or 2026-03-05T23:00."
    )


def _year_first(plain: str) -> str:
    """Respell a day that can mean only one thing. 03/05/2026 is left, to be refused."""
    if found := _NAMED_MONTH[0].match(plain) or _NAMED_MONTH[1].match(plain):
        day = f"{found['year']}-{_MONTHS.index(found['month']) + 1}-{found['day']}"
    elif found := _YEAR_LAST.match(plain):
        low, high = sorted([int(found[1]), int(found[2])])
        day = f"{found[3]}-{low}-{high}" if high > 12 or low == high else found[0]
    elif found := _RUN_TOGETHER.match(plain):
        day = f"{found[1]} {found[2]}:{found[3]}:{found[4] or 0}"
    elif found := _HAN_DAY.match(plain):
        day = "-".join(str(read_number(part)) for part in found.groups())
    else:
        return plain
    return day + plain[found.end() :]


def _moment(found: re.Match[str]) -> datetime:
    year, month, day, hour, minute, second = (
        int(found[part] or 0) for part in ("year", "month", "day", "hour", "minute", "second")
    )
    if not 1900 <= year <= 2200:
        raise ValueError("the year is out of range")
    half = found["half"] or found["meridiem"]
    if half == "晚上":
        hour += 12 if 5 <= hour <= 12 else 0
    elif half == "中午":
        hour += 12 if hour < 3 else 0
    elif half:
        hour = hour % 12 + (12 if half in ("下午", "PM") else 0)
    offset = _ONE_DIGIT_HOUR.sub("0", found["zone"] or ("Z" if found["utc"] else "+08"))
    zone = datetime.fromisoformat(f"2000-01-01T00:00{offset}").tzinfo
    if (hour, minute, second) == (24, 0, 0):
        return datetime(year, month, day, tzinfo=zone) + timedelta(days=1)
    return datetime(year, month, day, hour, minute, second, tzinfo=zone)
