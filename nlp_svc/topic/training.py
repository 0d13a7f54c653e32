"""Learning a topic vector from examples.

A text's vector has length 1, so logistic regression over such vectors finds a direction and a
cut along it: the topic vector of eq. 2 and its threshold.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nlp_svc.topic.relevance import TopicVector, text_vector
from xunlu.errors import InvalidInputError

MAX_TERMS = 3_000
FOLDS = 5
_MANY_EXAMPLES = 1_000
_LEAST_LENGTH = 0.1
_LEAST_SPREAD = 0.01
_PENALTY = 0.02
_STEPS = 100
_RATE = 0.3


class Example(NamedTuple):
    terms: list[str]
    on_topic: bool
    weight: float = 1.0


def train(examples: Sequence[Example], max_terms: int = MAX_TERMS) -> TopicVector:
    """Fit every term, keep those that matter most, and fit those again."""
    texts = Counter(term for example in examples for term in set(example.terms))
    # Among many examples a rare term is noise; among few it is all there is to go on.
    least_texts = 3 if len(examples) >= _MANY_EXAMPLES else 1
    weights, _ = _fit(examples, sorted(term for term in texts if texts[term] >= least_texts))
    telling = sorted(weights, key=lambda term: -abs(weights[term]) * texts[term] ** 0.25)
    weights, bias = _fit(examples, telling[:max_terms])
    if (length := float(np.linalg.norm(list(weights.values())))) < _LEAST_LENGTH:
        raise InvalidInputError("No word tells the examples on topic from the others.")
    return TopicVector(weights, threshold=-bias / length)


def balanced(on_topic: Sequence[list[str]], off_topic: Sequence[list[str]]) -> list[Example]:
    """Examples in which the two sides weigh the same, however many texts each has."""
    if min(len(on_topic), len(off_topic)) < FOLDS:
        raise InvalidInputError(
            f"Training needs at least {FOLDS} different examples on each side, and got "
            f"{len(on_topic)} on topic and {len(off_topic)} off topic."
        )
    half = (len(on_topic) + len(off_topic)) / 2
    sides = (on_topic, True), (off_topic, False)
    return [Example(terms, side, half / len(texts)) for texts, side in sides for terms in texts]


def train_and_test(examples: Sequence[Example]) -> tuple[TopicVector, list[bool]]:
    """A vector, and for each example the verdict of one that was trained without it.

    A vector fits its own few examples far better than new texts, so the threshold is set by the
    cosines of examples that were held out.
    """
    labels = np.array([example.on_topic for example in examples])
    folds = np.arange(len(examples)) % FOLDS
    cosines, verdicts = np.zeros(len(examples)), np.zeros(len(examples), bool)
    for fold in range(FOLDS):
        topic = train(list(compress(examples, folds != fold)))
        cosines[fold::FOLDS] = [topic.cosine(each.terms) for each in examples[fold::FOLDS]]
    for fold in range(FOLDS):
        rest = folds != fold
        verdicts[~rest] = cosines[~rest] >= _threshold(cosines[rest], labels[rest])
    return TopicVector(train(examples).weights, _threshold(cosines, labels)), verdicts.tolist()


def _threshold(cosines: NDArray[np.float64], labels: NDArray[np.bool_]) -> float:
    """The point that is as many standard deviations from one side's mean as from the other's."""
    sides = cosines[labels], cosines[~labels]
    nearness = [1 / (side.std() + _LEAST_SPREAD) for side in sides]
    return float(np.average([side.mean() for side in sides], weights=nearness))


def _fit(examples: Sequence[Example], terms: list[str]) -> tuple[dict[str, float], float]:
    """L2-penalised logistic regression, by AdaGrad with momentum over the whole set."""
    rows, columns, values = _sparse_vectors(examples, terms)
    labels = np.array([example.on_topic for example in examples])
    importance = np.array([example.weight for example in examples])
    fitted, velocity, squares = np.zeros((3, len(terms) + 1))
    for _ in range(_STEPS):
        margins = np.bincount(rows, values * fitted[columns], len(examples)) + fitted[-1]
        errors = importance * ((1 + np.tanh(margins / 2)) / 2 - labels)
        slopes = np.bincount(columns, values * errors[rows], len(terms)) + _PENALTY * fitted[:-1]
        gradient = np.append(slopes, errors.sum())
        squares += gradient**2
        velocity = 0.9 * velocity + _RATE * gradient / np.sqrt(squares + 1e-12)
        fitted -= velocity
    return dict(zip(terms, fitted[:-1].tolist(), strict=True)), float(fitted[-1])


def _sparse_vectors(
    examples: Sequence[Example], terms: list[str]
) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.float64]]:
    """The row, column and value of each entry of the examples' vectors that `terms` covers."""
    column_of = {term: column for column, term in enumerate(terms)}
    counts = [Counter(example.terms) for example in examples]
    rows = np.repeat(np.arange(len(counts)), [len(text) for text in counts])
    columns = np.array([column_of.get(term, -1) for text in counts for term in text], np.intp)
    vectors = [np.array(text_vector(text)) for text in counts]
    values = np.concatenate([vector / np.linalg.norm(vector) for vector in vectors])
    known = columns >= 0
    return rows[known], columns[known], values[known]
