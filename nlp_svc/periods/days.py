"""The calendar days that a moment means, once what it omits is filled in."""

import re
from datetime import date, timedelta
from enum import Enum
from typing import NamedTuple

from nlp_svc.periods.moments import Moment
from xunlu.days_off import holiday_break
from xunlu.durations import add_months
from xunlu.numerals import WEEKDAYS, read_number

_FROM_PUBLICATION = {"即": 0, "今": 0, "明": 1, "后": 2, "昨": -1, "前": -2, "两": 0}
# Years, months or weeks from publication
_STEPS = {"前": -2, "后": 2, "去": -1, "上": -1, "今": 0, "本": 0, "这": 0, "明": 1, "下": 1}
_STEPS_ON = {"当": 0, "同": 0, "次": 1, "翌": 1}  # from the day named before
# The first and last day of each part of a month; 0 is the month's last.
_PARTS = {
    "": (1, 0),
    "初": (1, 10),
    "上旬": (1, 10),
    "中": (11, 20),
    "中旬": (11, 20),
    "下旬": (21, 0),
    "底": (25, 0),
    "末": (25, 0),
}
_HOLIDAY_NAMES = {"五一": "劳动", "十一": "国庆"}
YEARS = range(1900, 2200)


class Lean(float, Enum):
    """How far back a date may lie, as a share of the year, month or week that it omits."""

    PAST = 0.9  # 已于; a publication date can be some days early
    NONE = 0.56
    AHEAD = 0.45  # a range or a start, which notices announce
    FUTURE = 0.17  # 将于; a publication date can be some days late
    ONWARD = 0.0  # the end of a range


class Days(NamedTuple):
    """One day or a run of them, both ends included."""

    first: date
    last: date


def days_of(moment: Moment, published: date | None, near: date | None, lean: Lean) -> Days | None:
    """Return the days meant, or None if they cannot be known or do not exist.

    `near` is the day from which the moment takes what it omits.
    """
    if not moment.dated:
        return _run(near + timedelta(_STEPS_ON.get(moment.relative, 0))) if near else None
    if moment.relative:
        ahead = timedelta(_FROM_PUBLICATION[moment.relative])
        return _run(published + ahead, more=moment.relative == "两") if published else None
    if moment.weekday:
        return _weekday(
            moment, near if lean is Lean.ONWARD and not moment.week else published, lean
        )
    if moment.month in _STEPS or moment.month in _STEPS_ON:
        base = published if moment.month in _STEPS else near
        step = (_STEPS | _STEPS_ON)[moment.month]
        return _in_month(moment, base.year, base.month + step) if base else None
    if moment.year:
        year = _year(moment.year, published, near)
        return _in_year(moment, year) if year else None
    return _nearest(moment, near, lean) if near else None


def _nearest(moment: Moment, near: date, lean: Lean) -> Days | None:
    yearly = moment.month or moment.holiday
    cycle = 366 if yearly else 31
    earliest = near - timedelta(int(cycle * lean))
    for step in (0, 1):
        if yearly:
            days = _in_year(moment, earliest.year + step)
        else:
            days = _in_month(moment, earliest.year, earliest.month + step)
        if days and days.last >= earliest:
            return days if (days.first - earliest).days <= cycle else None
    return None


def _year(written: str, published: date | None, near: date | None) -> int | None:
    if written in _STEPS:
        return published.year + _STEPS[written] if published else None
    if written in _STEPS_ON:
        return near.year + _STEPS_ON[written] if near else None
    return read_number(written)


def _in_year(moment: Moment, year: int) -> Days | None:
    if moment.holiday:
        names = re.findall(r"[^节、”“].", moment.holiday)
        if moment.feast_day:
            return _feast_day(_HOLIDAY_NAMES.get(names[0], names[0]), year)
        breaks = [holiday_break(_HOLIDAY_NAMES.get(name, name), year) for name in names]
        days = [day for found in breaks for day in found or ()]
        return Days(min(days), max(days)) if days else None
    month = 1 if moment.month == "元" else read_number(moment.month or "0")
    return _in_month(moment, year, month) if 1 <= month <= 12 else None


def _feast_day(name: str, year: int) -> Days | None:
    from holidays import country_holidays  # slow to load, and seldom needed

    # Days off in lieu bear the feast's name too, but with a remark in brackets.
    official = country_holidays("CN", years=year, language="zh_CN")
    days = [day for day in official if {name, f"{name}节"} & set(official.get_list(day))]
    return _run(min(days)) if days else None


def _in_month(moment: Moment, year: int, month: int) -> Days | None:
    if year not in YEARS:
        return None
    year, month = year + (month - 1) // 12, (month - 1) % 12 + 1
    if moment.day is not None:
        try:
            return _run(date(year, month, moment.day))
        except ValueError:
            return None
    first, last = _PARTS[moment.part]
    month_end = add_months(date(year, month, 1), 1) - timedelta(1)
    return Days(date(year, month, first), date(year, month, last or month_end.day))


def _weekday(moment: Moment, base: date | None, lean: Lean) -> Days | None:
    if base is None:
        return None
    ahead = WEEKDAYS.get(moment.weekday, 6) - base.isoweekday()
    if moment.week:
        ahead += 7 * _STEPS[moment.week]
    else:
        ahead = -(-ahead % 7) if lean is Lean.PAST else ahead % 7
    return _run(base + timedelta(ahead), more=moment.several_days)


def _run(first: date, more: int = 0) -> Days:
    return Days(first, first + timedelta(more) if more else first)
