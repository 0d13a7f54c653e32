"""The generic last part of a name, which says what kind of thing it names."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from xunlu.v1 import tetrad_pb2 as pb
from xunlu.wordlists import read_rows, read_words


class Suffix(NamedTuple):
    """What a suffix says of a name. Suffixes of one family take stems that look alike."""

    family: str
    kind: pb.Kind.ValueType
    grade: pb.Grade.ValueType


SUFFIXES = {
    suffix: Suffix(
        family,
        pb.Kind.Value(f"KIND_{kind}"),
        pb.Grade.Value(f"GRADE_{'UNSPECIFIED' if grade == '-' else grade}"),
    )
    for family, kind, grade, *suffixes in read_rows("nlp_svc", "names/suffixes.txt")
    for suffix in suffixes
}
ORDINARY = read_words("nlp_svc", "names/ordinary.txt")

# Where an ordinary word begins with one of these, it is only a hint: 中山路面向… has a name.
_DECISIVE = {word for word in ORDINARY if word[0] not in "路街桥站巷"} | {"街道", "路线"}
_OF_NEXT_WORD = "(?!(?<=[口段]路)(?:道大|街))"  # backwards: the 路 of 西部大道路口
# Written backwards, so that the longest word that ends at a place is the one matched.
_BACKWARDS = re.compile(
    "|".join(
        f"{last}{_OF_NEXT_WORD if last == '路' else ''}"
        f"(?:{'|'.join(word[-2::-1] for word in words if word[-1] == last)})"
        for words in [sorted({*SUFFIXES, *_DECISIVE}, key=len, reverse=True)]
        for last in sorted({suffix[-1] for suffix in SUFFIXES})
    )
)
_LONGER_WORDS = "|".join(sorted(word for word in _DECISIVE if word.startswith(tuple(SUFFIXES))))
# 高速增长, 街道, the ends of 南京路步行街 and 东华路交汇处; but 崇文街道路改造 is about 崇文街
_RUNS_ON = re.compile(rf"(?!街道路)(?:{_LONGER_WORDS})|(?<=[路街])步行街|(?<=[路街道速线])交汇处")


def find_suffixes(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each suffix, last first, but not the 站 of 网站."""
    for found in _BACKWARDS.finditer(text[::-1]):
        at, end = len(text) - found.end(), len(text) - found.start()
        if text.endswith("开封", 0, at + 1) and at + 1 < end:  # the city, not the verb of 封路
            at += 1
        suffix = text[at:end]
        # The second 路 of 滨江路路段 begins another word.
        if suffix in SUFFIXES and not text.endswith(suffix, 0, at) and not _RUNS_ON.match(text, at):
            yield at, end
