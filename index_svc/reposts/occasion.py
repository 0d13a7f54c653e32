"""What must be known beside a text's words to tell which days they mean."""

import re
from datetime import date, timedelta

from index_svc.reposts.wording import led_by

UNDATED = "undated"
"""The occasion of dates that lack a year, in a text that has no date of its own."""

_DATE = re.compile(r"(?:(\d{4})年)?(?:(\d{1,2})月)?(\d{1,2})(?:日|(?<=月\d)号|(?<=月\d\d)号)")
_AROUND_DATE = re.compile(r"\d[\d年月]{0,9}[日号]")  # quicker to seek, as it opens with a digit
_NUMERIC_DATE = re.compile(r"20\d\dǀ\d{1,2}ǀ\d")  # 2026-03-05, once bare
_NEAR_DAY = led_by("今|明|昨", "(?<!说.)[天日晚早晨夜]")
_NEAR_WEEK = led_by("本|下|这", "周[一二三四五六日末]?")
_RELATIVE = re.compile(  # 今晚 or 本周六, but not 今天(3月5日) or 即日起至3月20日
    f"(?:{_NEAR_DAY}|后天|即日起?|现在起|{_NEAR_WEEK})"
    r"(?![起一二三四五六日末]?[至到]?(?:\d{4}年)?(?:\d{1,2}月)?\d{1,2}日)"
)
_YEAR_CARRIES = 40
"""How many characters a year holds for, as in 2026年3月5日至3月20日."""
_MONTH_DAYS = 30.44


def occasion(words: str, issued: date | None, *, timeless: bool) -> str | None:
    """Equal for two issues of the words that mean the same days; None if that cannot be told.

    A `timeless` text reports no event, so that it means the same whenever it appears.

    >>> [occasion(words, date(2026, 12, 30), timeless=False)
    ...  for words in ("今晚封闭", "1月2日封闭", "2日封闭", "2027年1月2日至3日封闭")]
    ['2026-12-30', '2027', '2027-01', '']
    """
    dates = [
        day for at in _AROUND_DATE.finditer(words) for day in _DATE.finditer(words, *at.span())
    ]
    if _RELATIVE.search(words) or not (dates or timeless or _NUMERIC_DATE.search(words)):
        return issued.isoformat() if issued else None
    if (yearless := _first_yearless(dates)) is None:
        return ""
    if issued is None:
        return UNDATED
    # The date meant is the nearest of that name, so step to the middle of its year or month.
    month, day = yearless[2], int(yearless[3])
    to_middle = 183 - (int(month) - 1) * _MONTH_DAYS - day if month else 15 - day
    try:
        return (issued + timedelta(to_middle)).isoformat()[: 4 if month else 7]
    except OverflowError:
        return None


def _first_yearless(dates: list[re.Match[str]]) -> re.Match[str] | None:
    reach = -1
    for found in dates:
        if not found[1] and found.start() > reach:
            return found
        reach = found.end() + _YEAR_CARRIES
    return None
