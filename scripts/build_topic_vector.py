"""Make the shipped topic vector: `python -m scripts.build_topic_vector DATA`.

DATA/text holds the corpora that docs/quality.md lists. Few articles are labelled, so a first
vector labels the clear cases among the rest, and the second learns from those as well.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import click

from benchmarks import notices
from benchmarks.data import Row, folder_argument, rows
from nlp_svc.topic.forms import NOTICE
from nlp_svc.topic.relevance import TOPIC_FILE, TopicVector
from nlp_svc.topic.terms import TopicTerms
from nlp_svc.topic.training import Example, train
from nlp_svc.words import Segmenter

_OPENING_CHARS = 60
# Multiples of the first vector's threshold beyond which its verdict is taken as a label.
_CLEARLY_OFF, _CLEARLY_ON = 0.4, 1.8
_GUESS_WEIGHT = 0.1
_LENIENCY = 0.9
"""The threshold is lowered to this share: a lost notice is worse than a stray article."""
_OTHER_NEWS_STEP = 5
"""One in so many articles with no traffic wording is enough."""
_CLAUSE = re.compile(r"[^。！？；，\n]{4,}")
_TRAFFIC_WORDING = re.compile(r"道路|交通|公路|公交|地铁|列车|航班|路段|交警")
_LOOK_ALIKE = re.compile(r"[路街桥车站]|交通|高速|封闭|关闭|暂停|管制|施工|恢复")
_CLAUSES_TAKEN = 3
_COMMENT = """\
The topic vector of eq. 2: a term and its weight. Made by scripts/build_topic_vector.py.
Learned from CRUD_RAG's news (IAAR-Shanghai), Li Ronglu's corpus and
the Hong Kong Transport Department's traffic news."""


class Unlabelled(NamedTuple):
    terms: list[str]
    clauses: list[list[str]]
    """The terms of its clauses that sound like traffic, as 走共同富裕道路 does."""


class Recipe:
    """The training texts, as terms. `scored` is the set that topic F1 is defined on."""

    def __init__(self, data: Path) -> None:
        self._terms = TopicTerms(Segmenter())
        self.scored = rows(data / "text" / "topic_2023.jsonl.gz")
        self.scored += [row | {"traffic": True} for row in notices.load(data, "given")]
        self._labelled = list(self._other_corpora(data))
        self._unlabelled: list[Unlabelled] = []
        barred = {_opening(row) for row in self.scored + notices.load(data, "aside")}
        develop = notices.load(data, "develop")
        for row in develop:
            if _opening(row) not in barred:
                self._labelled += self._article(row, True, 0.5)
        barred.update(map(_opening, develop))
        labels = dict(_examples("labels.tsv"))
        for index, row in enumerate(rows(data / "text" / "news_2023.jsonl.gz")):
            if _opening(row) in barred:
                continue
            if row["id"] in labels:
                self._labelled += self._article(row, labels[row["id"]], 1)
            elif index % _OTHER_NEWS_STEP == 0 or len(_TRAFFIC_WORDING.findall(row["text"])) > 1:
                self._unlabelled.append(self._unlabelled_article(row["text"]))

    def learn(self, scored: Iterable[Row]) -> TopicVector:
        """Learn from some of the scored rows, and from everything else."""
        labelled = [each for row in scored for each in self._article(row, row["traffic"], 1)]
        labelled += self._labelled
        first = train(labelled)
        guessed = [each for article in self._unlabelled for each in _guess(first, article)]
        second = train(labelled + guessed)
        return TopicVector(second.weights, second.threshold * _LENIENCY)

    def _unlabelled_article(self, text: str) -> Unlabelled:
        clauses = [each for each in _CLAUSE.findall(text) if len(each) <= _OPENING_CHARS]
        alike = list(filter(_LOOK_ALIKE.search, clauses))[:_CLAUSES_TAKEN]
        return Unlabelled(self._terms(text), list(map(self._terms, alike)))

    def _other_corpora(self, data: Path) -> Iterator[Example]:
        frames = cycle(_lines("frames.txt"))
        for (text, on_topic), frame in zip(_examples("sentences.tsv"), frames, strict=False):
            yield Example(terms := self._terms(text), on_topic, 3)
            if NOTICE in terms or not on_topic:
                yield Example(self._terms(frame.format(text)), on_topic)
        for row in rows(data / "text" / "topic_lironglu.jsonl.gz"):
            yield from self._article(row, row["traffic"], 0.1)
        for row in rows(data / "text" / "traffic_hk_td.jsonl.gz"):
            yield Example(self._terms(row["text"]), True, 0.02)  # they repeat each other

    def _article(self, row: Row, on_topic: bool, weight: float) -> list[Example]:
        """An opening teaches that a short text, which has few terms, may be on either side."""
        text = full_text(row)
        return [
            Example(self._terms(text), on_topic, weight),
            Example(self._terms(text[:_OPENING_CHARS]), on_topic, weight / 4),
        ]


def full_text(row: Row) -> str:
    return f"{row.get('title') or ''}\n{row['text']}"


def _opening(row: Row) -> str:
    """What reposts of an article share."""
    return str(row["text"][:_OPENING_CHARS])


def _guess(first: TopicVector, article: Unlabelled) -> Iterator[Example]:
    """A clear case and its clauses. An off-topic article may hold a true notice, though."""
    ratio = first.cosine(article.terms) / first.threshold
    if _CLEARLY_OFF < ratio < _CLEARLY_ON:
        return
    yield Example(article.terms, ratio > 1, _GUESS_WEIGHT)
    for clause in article.clauses:
        is_notice = NOTICE in clause
        if ratio > 1 and is_notice:
            yield Example(clause, True)
        elif ratio > 1 and first.cosine(clause) > 0:
            yield Example(clause, True, _GUESS_WEIGHT)
        elif ratio < 0 and not is_notice:
            yield Example(clause, False, _GUESS_WEIGHT)


def _examples(name: str) -> Iterator[tuple[str, bool]]:
    """The rows of a file of examples: a text or an id, and its label."""
    for line in _lines(name):
        key, label = line.split("\t")
        yield key, label == "1"


def _lines(name: str) -> list[str]:
    """The lines of a file beside the vector, less its comments."""
    lines = TOPIC_FILE.with_name(name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


@click.command(help=__doc__)
@folder_argument
def main(data: Path) -> None:
    recipe = Recipe(data)
    TOPIC_FILE.write_text(recipe.learn(recipe.scored).as_table(_COMMENT), encoding="utf-8")


if __name__ == "__main__":
    main()
