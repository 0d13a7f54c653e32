"""Lengths of time as users type and read them: 30m, 2小时, 7d."""

import re

from xunlu.errors import InvalidInputError

_UNIT_SECONDS = {
    unit: seconds
    for seconds, units in {
        1: "s sec second seconds 秒",
        60: "m min minute minutes 分 分钟",
        3_600: "h hr hour hours 时 小时",
        86_400: "d day days 天 日",
    }.items()
    for unit in units.split()
}
_LENGTH = re.compile(
    rf"(?P<number>\d{{1,9}}(?:\.\d+)?) ?(?P<unit>{'|'.join(_UNIT_SECONDS)})"
)  # 1.5h


def parse_length(typed: str) -> float:
    """A length of time in seconds. A bare number is refused, as its unit would be a guess.

    >>> parse_length("30m"), parse_length("1.5小时")
    (1800.0, 5400.0)
    """
    if not (found := _LENGTH.fullmatch(typed.strip().lower())):
        raise InvalidInputError(f"{typed[:50]!r} is not a length of time, such as 30m, 2h or 1d.")
    return float(found["number"]) * _UNIT_SECONDS[found["unit"]]


def is_length(typed: str) -> bool:
    return bool(_LENGTH.fullmatch(typed.strip().lower()))


def round_length(seconds: float) -> tuple[int, str]:
    """A length of time as a count of d, h, min or s.

    >>> round_length(5400), round_length(7300)
    ((90, 'min'), (2, 'h'))
    """
    for unit in ("d", "h", "min"):
        size = _UNIT_SECONDS[unit]
        if seconds == size or seconds >= 2 * size:
            return int(seconds // size), unit
    return round(seconds), "s"
