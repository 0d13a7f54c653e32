"""The kind of news that a document is, by a weighted vote of its words."""

import math
import re
from collections import Counter

from ahocorasick_rs import AhoCorasick, MatchKind

from nlp_svc.names import Passage
from nlp_svc.names.mentions import LINES
from xunlu.v1 import tetrad_pb2 as pb
from xunlu.wordlists import read_rows

_TITLE_WEIGHT = 2
_LEAD_WEIGHT = 2  # news states its subject first
_LEAD_LENGTH = 150
_LEAST_SCORE = 1.2
_LINE_WEIGHT = 2  # 10路临时绕行 has no other word of transit
# A cause outranks the measure that it leads to: 因施工实行交通管制 is roadworks.
_PRIORS = {pb.CATEGORY_CONTROL: 0.8, pb.CATEGORY_CONGESTION: 0.8}
# A law that is cited, as in 根据《公路安全保护条例》, is not the subject.
_CITED_LAW = re.compile(r"(?:[根依]据|[按依]照)(?:[、和及]?《[^《》]{1,40}》)+")

_VOTES = {
    word: (pb.Category.Value(f"CATEGORY_{category}"), int(weight))
    for category, weight, *words in read_rows("nlp_svc", "categories.txt")
    for word in words
}
_WORDS = AhoCorasick(_VOTES, matchkind=MatchKind.LeftmostLongest)


def categorise(title: Passage, text: Passage) -> pb.Category.ValueType:
    """Return the category with the most evidence, or OTHER if none has enough."""
    body = _CITED_LAW.sub("", text.masked())
    lead = _WORDS.find_matches_as_strings(body[:_LEAD_LENGTH])
    rest = _WORDS.find_matches_as_strings(body[_LEAD_LENGTH:])
    # A word that the text repeats counts for less each time; the title votes on top of that.
    says = {
        word: 1 + math.log(count) for word, count in Counter(lead * _LEAD_WEIGHT + rest).items()
    }
    for word in dict.fromkeys(_WORDS.find_matches_as_strings(title.masked())):
        says[word] = says.get(word, 0.0) + _TITLE_WEIGHT
    scores: dict[pb.Category.ValueType, float] = {}
    for word, say in says.items():
        category, weight = _VOTES[word]
        scores[category] = scores.get(category, 0.0) + weight * say * _PRIORS.get(category, 1.0)
    if any(name.kind in LINES for passage in (title, text) for name in passage.names[:1]):
        scores[pb.CATEGORY_TRANSIT] = scores.get(pb.CATEGORY_TRANSIT, 0.0) + _LINE_WEIGHT
    best = max(scores, key=scores.__getitem__, default=pb.CATEGORY_OTHER)
    return best if scores.get(best, 0.0) >= _LEAST_SCORE else pb.CATEGORY_OTHER
