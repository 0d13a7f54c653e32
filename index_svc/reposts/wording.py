"""A notice's own words: without a site's credits and datelines, punctuation or white space."""

import re
from datetime import date
from typing import NamedTuple

from index_svc.lexicon import FACT_WORDS, FURNITURE
from xunlu.numerals import read_number


def any_of(*kinds: str) -> str:
    """A pattern for the words of some kinds in data/facts.txt."""
    return "|".join(word for kind in kinds for word in FACT_WORDS[kind])


def led_by(heads: str, tail: str) -> str:
    """The same as (?:heads)tail, but `re` skims a text if each alternative opens with a literal.

    >>> led_by("今|明", "[天日]")
    '今[天日]|明[天日]'
    """
    return "|".join(head + tail for head in heads.split("|"))


_ROLE = (
    "来源|作者|责任编辑|责编|编辑|审核|校对|监制|记者|通讯员|供稿|摄影|转载?自"
    "|发布时间|发布日期|浏览次数|阅读量?|点击数?"
)
_BRACKETED = led_by(r"\(|【|\[", rf"[^()【】\n]{{0,12}}(?:{_ROLE})[^()【】\n]{{0,40}}[)】\]]")
_LABELLED = led_by(_ROLE, r" ?[:|/丨] ?(?:\d[\d年月日:./ -]*|[^\s,。;]{1,20}(?![^\s。]))")
_CREDIT = re.compile(f"{_BRACKETED}|{_LABELLED}")  # (责任编辑:李四), or 来源:桂林日报 up to a stop
_DAY = r"(?:\d{4}年)?(?:\d{1,2}月)?\d{1,2}日"
_DATELINE = re.compile(  # 中新网桂林3月2日电, 本报讯, or 3月2日,记者从
    rf"(?:新华社|中新[网社]|(?<!\w))\w{{0,10}}?(?:{_DAY}(?:电|讯)|[报网]讯)(?=\W)"
    rf"|(?:{_DAY}|[今昨近][日天]),?(?=记者从)|(?<=记者){_DAY}(?=从)"
)
_FOOTER = re.compile(r"(?m)^.{0,40}(?:版权所有|ICP备|扫一扫|扫码关注|打印本页|关闭窗口).{0,40}$")
_FURNITURE = re.compile("|".join(FURNITURE))
_CAPTION = re.compile(  # 车辆在积水中行驶。张三 摄
    r"(?<=[。\s])[^。\s]{4,60}。\s?\w{2,12} ?(?:摄|供图)(?!\S)"
)
_CUES = {
    _CAPTION: ("摄", "供图"),
    _DATELINE: ("日电", "日讯", "报讯", "网讯", "记者从", "日从"),
}
"""These patterns are slow to seek, and none looks further than _REACH beyond one of its cues."""
_REACH = 4
_MEASURE = re.compile(any_of("measure", "reversal"))
_SIGNATURE = re.compile(  # 2026年3月1日 or 二〇二六年三月一日, closing the text
    r"(?<![至到于自从:])([\d〇零一二三四五六七八九]{4})年(\w{1,2})月(\w{1,3})日\W*\Z"
)
_SPACE_AFTER_COMMA = re.compile(", +")
_MARKS = re.compile(r"[\W_]")
_BETWEEN_DIGITS = re.compile(r"\d\s*[^\w\s]\W*(?=\d)")  # 1、2路 is not 12路, nor 3.5吨 35吨
_SEPARATOR = "ǀ"  # a letter to `re`, so it outlives the marks
_ENDING = 100


class Wording(NamedTuple):
    words: str
    signed: date | None
    """The date under the text, which is not among the words: many reposts leave it out."""


def read_wording(folded: str) -> Wording:
    """
    >>> read_wording("本报讯(记者 张三)甲路封闭。\\n二〇二六年三月十一日\\n编辑:李四")
    Wording(words='甲路封闭', signed=datetime.date(2026, 3, 11))
    """
    text = _FURNITURE.sub(" ", _SPACE_AFTER_COMMA.sub(",", folded))
    for addition in (_CREDIT, _FOOTER, _CAPTION, _DATELINE):
        text = _without(addition, text)
    text = text.rstrip()
    found = _SIGNATURE.search(text, max(len(text) - _ENDING, 0))
    if found and (signed := _date(found)):
        return Wording(bare(text[: found.start()]), signed)
    return Wording(bare(text), None)


def bare(folded: str) -> str:
    words = _MARKS.sub("", _BETWEEN_DIGITS.sub(lambda found: found[0][0] + _SEPARATOR, folded))
    return words.replace("瞭", "了").replace("覆", "复")  # `fold` keeps these, as in 瞭解 and 回覆


def _without(addition: re.Pattern[str], text: str) -> str:
    end = max(map(text.rfind, _CUES[addition])) + _REACH if addition in _CUES else len(text)
    return addition.sub(_unless_measure, text[:end]) + text[end:]


def _unless_measure(found: re.Match[str]) -> str:
    return found[0] if _MEASURE.search(found[0].replace("关闭窗口", "")) else " "


def _date(found: re.Match[str]) -> date | None:
    try:
        return date(*map(read_number, found.groups()))
    except ValueError:
        return None
