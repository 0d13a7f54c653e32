"""How a name is typed without a Chinese keyboard."""

import os
from functools import cache
from itertools import islice, product

from xunlu.wordlists import read_rows

MAX_READINGS = 8


def pinyin_keys(folded: str) -> frozenset[str]:
    """Its pinyin and its initials, in lower case, which keeps them apart from names' keys.

    Dictionaries of words do not know how most roads are read, so every likely reading counts.

    >>> sorted(pinyin_keys("厦门路"))
    ['shamenlu', 'sml', 'xiamenlu', 'xml']
    """
    readings = islice(product(*map(_readings, filter(str.isalnum, folded))), MAX_READINGS)
    keys = set()
    for syllables in readings:
        keys |= {"".join(syllables), "".join([syllable[0] for syllable in syllables])}
    return frozenset(keys - {""})


@cache
def _readings(character: str) -> list[str]:
    os.environ["PYPINYIN_NO_PHRASES"] = "1"  # they take 40 MB, and it is asked one character
    from pypinyin import lazy_pinyin

    readings = _polyphones().get(character) or [lazy_pinyin(character)[0].lower()]
    # ü is typed as v, and written on signs as u.
    return list(
        dict.fromkeys([*readings, *(each[0] + each[1:].replace("v", "u") for each in readings)])
    )


@cache
def _polyphones() -> dict[str, list[str]]:
    return {character: readings for character, *readings in read_rows("xunlu", "readings.txt")}
