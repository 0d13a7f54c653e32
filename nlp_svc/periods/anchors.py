"""Dates each range by the publication date and by the days named before it."""

import re
from datetime import date, datetime, timedelta
from typing import NamedTuple

from nlp_svc.periods.days import YEARS, Days, Lean, days_of
from nlp_svc.periods.moments import Moment
from nlp_svc.periods.ranges import Range
from xunlu.numerals import YEAR

# 2026年, 〔2026〕12号; not the year of a law, 《…》(2021年修订)
_NAMED_YEAR = re.compile(rf"(?<!\d)({YEAR})(?:年(?![^,。]{{0,8}}(?:修[订正]|施行|版))|[〕\]])")
# An end that wraps further than this into the next year or month is a slip of the pen.
_LONGEST_WRAP = {True: timedelta(275), False: timedelta(15)}
_RECENT = timedelta(300)
_FAR_AHEAD = timedelta(120)
_JUST_ENDED = timedelta(30)
_DAY = timedelta(1)
_MINUTE = timedelta(minutes=1)


class Stretch(NamedTuple):
    """When a range opens and closes. A lone day closes at its end, and a lone clock at once."""

    opens: datetime
    closes: datetime


class Anchors:
    """Remembers the last day named, since a moment takes what it omits from that."""

    def __init__(self, folded: str, published: date | None) -> None:
        self.published = published if published and published.year in YEARS else None
        self.last_day: date | None = None
        self._year = "" if self.published else _named_year(folded)

    def is_old(self, moment: datetime) -> bool:
        """Whether a moment lies so long before publication that it is history."""
        return bool(self.published and self.published - moment.date() > _RECENT)

    def place(self, found: Range, lean: Lean, *, follows: bool) -> Stretch | None:
        """Return when a range is, or None if that cannot be known or makes no sense.

        With `follows`, it continues from the last day named and so shares its year.
        """
        first, last = found.first, found.last
        days = self._beginning(found, lean, follows=follows)
        if days is None:
            return None
        opens = _at(days.first, first.minutes)
        if last is None:
            if first.relative != "次" or first.minutes is None:  # every 次日6时 is the same one
                self.last_day = days.first
            return Stretch(opens, _closing(first, days))
        if (ending := self._ending(last, days.first)) is None:
            return None
        closes = _closing(last, ending)
        if last.relative == "次" and (last.minutes or 0) >= 24 * 60 and last.half:
            closes -= _DAY  # 次日夜里2点 has crossed midnight once only
        elif closes <= opens and not last.day_given:  # 22时至6时
            closes += _DAY
        if closes <= opens:
            return None
        if (
            first.month
            and not (first.year or last.year or follows)
            and self._is_under_way(opens, closes, lean)
        ):
            first.year = str(opens.year - 1)
            return self.place(found, lean, follows=follows)
        self.last_day = ending.last if last.dated else days.first
        return Stretch(opens, closes)

    def _is_under_way(self, opens: datetime, closes: datetime, lean: Lean) -> bool:
        """Whether a range far ahead fits better a year earlier: 1月1日至8月31日, said in August."""
        today = self.published
        if not today or lean is Lean.FUTURE or opens.date() - today < _FAR_AHEAD:
            return False
        return closes.date() - timedelta(365) > today - _JUST_ENDED

    def _beginning(self, found: Range, lean: Lean, *, follows: bool) -> Days | None:
        first, last = found.first, found.last
        near = self.last_day or self.published
        if (first.month or first.holiday) and not (follows or first.year in ("当", "同", "次")):
            near = self.published or near
        if first.month and not first.year and last and len(last.year) == 4:
            ending = days_of(last, None, None, lean)  # 12月28日至2027年1月5日
            near, lean = ending.last - timedelta(365) if ending else None, Lean.ONWARD
        elif near is None and (first.month or first.holiday) and not first.year:
            first.year = self._year
        return days_of(first, self.published, near, lean)

    def _ending(self, last: Moment, first_day: date) -> Days | None:
        days = days_of(last, self.published, first_day, Lean.ONWARD)
        if days is None or last.year or not last.day:
            return days
        yearly = bool(last.month)
        wraps = days.last.year != first_day.year if yearly else last.day < first_day.day
        return None if wraps and days.last - first_day > _LONGEST_WRAP[yearly] else days


def _named_year(folded: str) -> str:
    """The first year named that is not a law's."""
    found = _NAMED_YEAR.search(folded)
    return found[1] if found else ""


def _at(day: date, minutes: int | None) -> datetime:
    midnight = datetime.fromordinal(day.toordinal())
    return midnight + _MINUTE * minutes if minutes else midnight


def _closing(moment: Moment, days: Days) -> datetime:
    return _at(days.last + _DAY, 0) if moment.minutes is None else _at(days.last, moment.minutes)
