"""The word lists in data/, and the short forms of names."""

import re

from xunlu.expressways import expressway
from xunlu.names import name_key
from xunlu.v1.tetrad_pb2 import Grade
from xunlu.wordlists import read_rows, read_words

_PROVINCE_OR_COUNTY = r"省|县"  # 灵川县
_CITY = r"(?<![城超])市"  # 桂林市, but not 大城市
_DISTRICT = r"(?<![小社景园郊市辖地灾校厂片务业])区"  # 临桂区, but not 服务区
_AFTER_EXPRESSWAY = r"(?<=高速)(?:公路|路)"  # 包茂高速公路
_LONG_NAME = re.compile(
    rf"(.{{2,}}?)(?:{_PROVINCE_OR_COUNTY}|{_CITY}|{_DISTRICT}|{_AFTER_EXPRESSWAY})"
)
_WAY = r".{2,30}(?:[路街道巷桥站线]|高速|高铁|高架|立交|互通|机场|服务区)"  # 解放东路
_NUMBERED = r"[A-Z]?\d{1,4}路|[GSXY]\d{1,4}"  # 10路, G65
_LINE = re.compile(r"[A-Z]?\d{1,4}(?:路|号线)")
_NAME = re.compile(rf"{_WAY}|{_NUMBERED}")


def is_name(word: str) -> bool:
    """Whether a word is shaped like the name of a road, a station or a line.

    >>> [is_name(word) for word in ("解放东路", "1路", "322国道", "G65", "道路", "收费站", "改道")]
    [True, True, True, True, False, False, False]
    """
    return word not in COMMON_NOUNS and bool(_NAME.fullmatch(name_key(word)))


def is_line(word: str) -> bool:
    """
    >>> [is_line(word) for word in ("K10路", "十号线", "经十路")]
    [True, True, False]
    """
    return bool(_LINE.fullmatch(name_key(word)))


def spellings(word: str) -> list[str]:
    """The other ways to write a word.

    >>> spellings("G65高速"), spellings("桂林市"), spellings("封闭")
    (['G65', '包茂高速', '包头至茂名高速'], ['桂林'], [])
    """
    key = name_key(word) if is_name(word) else word
    names = [word, key, *filter(None, expressway(key) or ())]
    return [name for name in dict.fromkeys(map(short_form, names)) if name != word]


def alternatives(word: str) -> list[str]:
    """A word's other spellings, and its synonyms."""
    return [*spellings(word), *(each for each in SYNONYMS.get(word, ()) if each != word)]


def is_asking(word: str) -> bool:
    """Whether a word only asks how a road stands. It may be several that were not cut apart.

    >>> [is_asking(word) for word in ("改道", "堵不堵", "还开", "桂林")]
    [True, True, True, False]
    """
    ends = {0}
    for end in range(1, len(word) + 1):
        if any(word[start:end] in _ASKING_WORDS for start in ends):
            ends.add(end)
    return len(word) in ends


def short_form(name: str) -> str:
    """A name without the ending that writers often leave out.

    >>> [short_form(name) for name in ("桂林市", "包茂高速公路", "沙县", "服务区", "大城市")]
    ['桂林', '包茂高速', '沙县', '服务区', '大城市']
    """
    found = _LONG_NAME.fullmatch(name)
    return found[1] if found else name


FUNCTION_WORDS = read_words("index_svc", "function_words.txt")
COMMON_NOUNS = read_words("index_svc", "common_nouns.txt")
_ASKING_WORDS = FUNCTION_WORDS.union(*read_rows("index_svc", "asking_words.txt"))
SYNONYMS = {word: row for row in read_rows("index_svc", "synonyms.txt") for word in row}
GRADE_WORDS = {Grade.Value(grade): words for grade, *words in read_rows("index_svc", "grades.txt")}
FACT_WORDS = {kind: words for kind, *words in read_rows("index_svc", "facts.txt")}
PLAIN_WORDS = read_words("index_svc", "plain_words.txt")
FURNITURE = [pattern for (pattern,) in read_rows("index_svc", "furniture.txt")]
