"""Damage of the kinds that break parsers: cuts, splices, odd tokens and long repeats."""

import random
import re
from collections.abc import Sequence

LONGEST = 30_000
_TOKEN = re.compile(r"\d+|[A-Za-z_]+|.", re.DOTALL)
_NUMBER = re.compile(r"\d+")
_NUMBERS = ("0", "00", "-1", "13", "24", "29", "31", "60", "99", "366", "9999", "1e999", "9" * 5000)
_ODD = (*"\0\x1b\r\n\t \u3000\ufeff\u202e\"'\\%&<>()[]{}²①٣𠮷〇两百", "NaN", "null", "%00", "&#0;")


def mutated(samples: Sequence[str], chance: random.Random) -> str:
    text = chance.choice(samples)
    for _ in range(chance.choice((1, 2, 4, 8))):
        start, end = _stretch(text, chance)
        other = chance.choice(samples)
        match chance.randrange(7):
            case 0:
                new = ""
            case 1 | 2:
                new = other[slice(*_stretch(other, chance))]
            case 3:
                new = chance.choice(_TOKEN.findall(other)) + text[start:end]
            case 4:
                new = chance.choice(_ODD) + text[start + chance.randrange(2) : end]
            case 5 if number := _NUMBER.search(text, start):
                (start, end), new = number.span(), chance.choice(_NUMBERS)
            case _:
                new = text[start:end] * (LONGEST if chance.random() < 0.02 else 2)
        text = text[:start] + new[:LONGEST] + text[end:]
    return text


def damaged(data: bytes, chance: random.Random) -> bytes:
    """Now and then, cut short or with a byte changed."""
    at = chance.randrange(len(data) + 1)
    flipped = data[:at] + chance.randbytes(1) + data[at + 1 :]
    return chance.choices([data, data[:at], flipped], [8, 1, 1])[0]


def _stretch(text: str, chance: random.Random) -> tuple[int, int]:
    start = chance.randrange(len(text) + 1)
    return start, start + chance.choice((1, 2, 4, 8, 16, 64))
