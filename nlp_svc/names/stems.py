"""Where a name starts, given where its suffix is.

A name is a core, any qualifiers and a suffix: 两江 + 国际机场 + 高速公路. Each possible start is
described by a few features, and scored by adding up their weights. "No name at all", as in
主要道路, scores 0. scripts/train_names.py learns the weights.
"""

import re
from collections import defaultdict
from functools import cache
from itertools import repeat

from nlp_svc.names.prose import OUTSIDE, STOPS, vocabulary
from nlp_svc.names.suffixes import ORDINARY, SUFFIXES
from xunlu.wordlists import read_rows

Value = str | tuple[str, ...]
Values = tuple[Value, ...]
Weights = dict[str, dict[Value, float]]

# Each `describe_` function returns one value for each feature of its group, in this order.
SUFFIX_FEATURES = (
    "suffix", "next", "next-two", "next-family", "next-word", "runs-on",
    "runs-in", "runs-in-far", "last", "last-two", "last-suffix",
)  # fmt: skip
EDGE_FEATURES = ("left", "left-two", "left-word", "stranded", "cut", "splits")
STEM_FEATURES = (
    "size", "qualifiers", "core", "core-family", "first", "first-word", "short",
    "ends", "settlement", "head", "head-family", "tail", "head-three",
    *["inner"] * 4,
)  # fmt: skip

_LONGEST_STEM = 11
_LONGEST_CORE = 6
_HOPELESS = -5.5  # no stem makes up for surroundings that score this low
_CERTAIN = 5.0  # no longer stem beats a name that scores this high
_NUMERAL = "[一二三四五六七八九十]"
_QUALIFIER = (
    r"国际|机场|[绕环]城|[内外]?环|长江|黄河|跨海|疏港|公铁|特长|火车|长途|汽车|公园|广场|中心|医院"
    r"|大学|航站楼|环线|双线|两用|过江|枢纽"
    rf"|高速|公路|大[道街桥]|立交|{_NUMERAL}|\d|[东西南北中号路街桥站镇村支辅新内外]"
)
# 解放[东]路, 科技[二]路, 武汉[长江]大桥, 南京[东路]站
_STEM = re.compile(rf"(.{{2,{_LONGEST_CORE}}}?|.)((?:{_QUALIFIER})*+)")
_QUALIFIER_CHARACTERS = frozenset(_QUALIFIER + "0123456789")
_WHOLE_STEMS = frozenset("东西南北中前后新老")  # 南街: other stems have two characters or more
_PART = re.compile("[东西南北中]段辅路")  # the end of 环城南路东段辅路, and never a name itself
_ENDS_NAME = "路街道桥环速"
_STOP_CHARACTERS = "".join(sorted(word for word in STOPS if len(word) == 1))
_RUN_BACKWARDS = re.compile(rf"(?:号\d{{1,2}}|[^\0-\u33ff\ua000-\U0010ffff{_STOP_CHARACTERS}])*+")
_SHAPES = str.maketrans(
    dict.fromkeys("东西南北中", "东")
    | dict.fromkeys("一二三四五六七八九十", "一")
    | dict.fromkeys("0123456789", "0")
)
_EDGES = dict.fromkeys("0123456789", "0") | dict.fromkeys(["", *" \t\r\n#"], "¶") | {":": "："}
_SIZES = "0123456"
_YES_NO = ("no", "yes")
_ZEROS = repeat(0.0)


def possible_starts(text: str, at: int) -> range:
    """Return where a name may start whose suffix is at `at`: back as far as a stop word."""
    longest = _LONGEST_STEM if text[at - 1] in _QUALIFIER_CHARACTERS else _LONGEST_CORE
    run = _RUN_BACKWARDS.match(text[at - longest if at > longest else 0 : at][::-1])
    limit = at - (run.end() if run else 0)
    last = at - 1 if text[at - 1 : at] in _WHOLE_STEMS else at - 2
    if _PART.match(text, max(at - 3, 0)):
        last = at - 5
    for start in range(at - 2, limit - 1, -1):
        if text[start : start + 2] in STOPS:
            return range(start + 1, last + 1)
    return range(limit, last + 1)


def family_at(text: str, at: int, end: int) -> str:
    """Return the suffix's family. 路段 has its own, as it also follows places: 甲村至乙村路段."""
    return "stretch" if text.startswith("路段", at) else SUFFIXES[text[at:end]].family


def describe_suffix(text: str, at: int, end: int) -> Values:
    """Describe a suffix and the two characters on each side of it."""
    tag = vocabulary().tags.get
    before, suffix, after = text[at - 2 if at > 2 else 0 : at], text[at:end], text[end : end + 2]
    right = _EDGES.get(after[:1]) or after[0]
    pair = right + (_EDGES.get(after[1:]) or after[1])
    last, runs_on = before[-1], suffix[-1] + right
    return (
        suffix,
        right,
        pair,
        (SUFFIXES[suffix].family, right),
        tag(pair, "-"),
        (_YES_NO[runs_on in ORDINARY], tag(runs_on, "-")),
        tag(last + suffix[0], "-"),
        tag(before + suffix[0], "-"),
        last,
        before,
        (last, suffix),
    )


def describe_edge(text: str, start: int, family: str) -> Values:
    """Describe the two characters before a name, and its first."""
    tag = vocabulary().tags.get
    edge = text[start - 2 : start + 1] if start > 1 else text[: start + 1].rjust(3)
    far, left = edge[0], edge[1]
    far, left = _EDGES.get(far, far), _EDGES.get(left, left)
    if not left.isalpha():
        return left, far + left, ("break", family)
    word, split = tag(far + left, "-"), tag(edge[1:], "-")
    # A character left alone between a name and a clear break most likely belongs to the name.
    stranded = word == "-" and (not far.isalpha() or far in OUTSIDE)
    return (
        left,
        far + left,
        ("name" if left in _ENDS_NAME else "to" if left == "至" else word, family),
        tag(left, "-") if stranded else "no",
        (_YES_NO[stranded], _YES_NO[left in OUTSIDE], _YES_NO[word != "-"], _YES_NO[split != "-"]),
        tag(edge, split),
    )


def describe_stem(stem: str, family: str) -> Values:
    """Describe a stem. One whose core would be too long has no description, and is no stem."""
    core, qualifiers = stem, ""
    if stem[-1] in _QUALIFIER_CHARACTERS and (parts := _STEM.fullmatch(stem)):
        core, qualifiers = parts[1], parts[2].translate(_SHAPES)
    if len(core) > _LONGEST_CORE:
        return ()
    size, tag = _SIZES[len(core)], vocabulary().tags.get
    whole, first, is_long = tag(core, "-"), core[0], len(core) > 2
    values = (
        (family, size),
        (family, qualifiers),
        (whole, size),
        (whole, family, _YES_NO[qualifiers != ""]),
        first,
        (tag(first, "-"), _YES_NO[is_long]),
        core.translate(_SHAPES) if core[-1] in _QUALIFIER_CHARACTERS else core,
        core[-1],
        (stem[-1] if stem[-1] in "村镇乡庄县市区" else "-", family),
    )
    if not is_long:
        return values
    head = tag(core[:2], "-")
    return (
        *values,
        (head, size),
        (head, family),
        (tag(core[-2:], "-"), size),
        # The 桂林市 of 桂林市乐群路
        ("division" if core[2] in "省市县区镇乡" else tag(core[:3], "-"), _YES_NO[len(core) > 4]),
        *core[1:-1],
    )


@cache
def weights() -> Weights:
    """Load the weight of each value of each feature."""
    tables: Weights = defaultdict(dict)
    for weight, *entries in read_rows("nlp_svc", "names/weights.txt"):
        for entry in entries:
            feature, *parts = entry.split(":")
            tables[feature][tuple(parts) if len(parts) > 1 else parts[0]] = float(weight)
    return tables


@cache
def _tables() -> list[list[dict[Value, float]]]:
    groups = SUFFIX_FEATURES, EDGE_FEATURES, STEM_FEATURES
    return [[weights()[feature] for feature in group] for group in groups]


def score_starts(text: str, at: int, end: int) -> list[tuple[float, int]]:
    """Return the score and start of each name that this suffix may end, best first."""
    if not (starts := possible_starts(text, at)):
        return []
    of_suffix, of_edge, of_stem = _tables()
    shared = sum(map(dict.get, of_suffix, describe_suffix(text, at, end), _ZEROS))
    if shared < _HOPELESS:
        return []
    family, scores = family_at(text, at, end), []
    for start in reversed(starts):
        around = sum(map(dict.get, of_edge, describe_edge(text, start, family), _ZEROS), shared)
        if around > _HOPELESS and (stem := describe_stem(text[start:at], family)):
            score = sum(map(dict.get, of_stem, stem, _ZEROS), around)
            scores.append((score, start))
            if score > _CERTAIN:
                break
    scores.sort(reverse=True)
    return scores
