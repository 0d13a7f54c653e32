"""China's public holidays, and the weekends that are worked in their place."""

from datetime import date
from functools import cache

_FIXED_HOLIDAYS = [(1, 1), (5, 1), (5, 2), (10, 1), (10, 2), (10, 3)]


@cache
def holiday_break(name: str, year: int) -> tuple[date, date] | None:
    """The first and last day off for a public holiday, or None if the calendar lacks it.

    >>> [str(day) for day in holiday_break("国庆", 2025)]
    ['2025-10-01', '2025-10-08']
    """
    from holidays import country_holidays

    official = country_holidays("CN", years=year, language="zh_CN")
    named = [day.toordinal() for day, names in official.items() if name in names]
    if not named:
        return None
    first = last = min(named)
    _, holidays = days_off_around(year)
    while first - 1 in holidays:
        first -= 1
    while last + 1 in holidays:
        last += 1
    return date.fromordinal(first), date.fromordinal(last)


@cache
def days_off_around(year: int) -> tuple[set[int], set[int]]:
    """The days off and the public holidays in and around a year.

    The library has the State Council's arrangements as far as they are published, and the
    statutory holidays up to 2100. Those with a fixed date stand in for any other year.
    """
    from holidays import country_holidays

    years = range(max(year - 1, date.min.year), min(year + 1, date.max.year) + 1)
    official = country_holidays("CN", years=years)
    named = list(official) or [date(year, month, day) for month, day in _FIXED_HOLIDAYS]
    holidays = {day.toordinal() for day in named}
    days = range(date(years[0], 1, 1).toordinal(), date(years[-1], 12, 31).toordinal() + 1)
    weekends = {day for day in days if date.fromordinal(day).isoweekday() > 5}
    weekends -= {day.toordinal() for day in official.weekend_workdays}
    for _ in ("Saturday", "Sunday"):  # a weekend that adjoins a holiday is part of the break
        holidays |= {day for day in weekends if day - 1 in holidays or day + 1 in holidays}
    return weekends | holidays, holidays
