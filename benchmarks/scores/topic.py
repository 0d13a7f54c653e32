"""Topic F1. The shipped vector has seen these articles, so the recipe is rerun for each fold."""

from collections.abc import Callable, Iterator
from pathlib import Path

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from benchmarks import notices
from benchmarks.data import Row
from benchmarks.scores import Score, micro_f1
from nlp_svc.topic.relevance import TopicVector
from nlp_svc.topic.terms import TopicTerms
from nlp_svc.words import Segmenter
from scripts.build_topic_vector import Recipe, full_text

FOLDS = 3

_KEYWORDS = (
    "交通 道路 公路 高速 公交 地铁 铁路 列车 航班 车辆 路段 通行 施工 封闭 管制 绕行 拥堵 事故 交警"
)

Verdict = Callable[[str], bool]


def report(data: Path) -> Iterator[Score]:
    recipe, terms = Recipe(data), TopicTerms(Segmenter())

    def by_vector(topic: TopicVector) -> Verdict:
        return lambda text: topic.accepts(terms(text))

    ours = _cross_validate(recipe.scored, lambda rows: by_vector(recipe.learn(rows)))
    keywords = _cross_validate(recipe.scored, lambda rows: by_vector(_keywords(rows, terms)))
    regression = _cross_validate(recipe.scored, _regression)
    yield Score(
        f"Topic F1, {len(recipe.scored)} articles, {FOLDS}-fold cross-validation",
        f"{ours:.3f}",
        f"keyword cosine {keywords:.3f}, logistic regression {regression:.3f}",
    )
    shipped = by_vector(TopicVector.load())
    kept = [shipped(full_text(row)) for row in notices.load(data, "aside")]
    yield Score(f"On topic, {len(kept)} notices kept aside", f"{sum(kept) / len(kept):.3f}")


def _cross_validate(rows: list[Row], learn: Callable[[list[Row]], Verdict]) -> float:
    verdicts = []
    for fold in range(FOLDS):
        verdict = learn([row for index, row in enumerate(rows) if index % FOLDS != fold])
        verdicts += [(row, verdict(row["text"])) for row in rows[fold::FOLDS]]
    return _f1(verdicts)


def _f1(verdicts: list[tuple[Row, bool]]) -> float:
    found = {row["id"] for row, verdict in verdicts if verdict}
    return micro_f1([(found, {row["id"] for row, _ in verdicts if row["traffic"]})])


def _keywords(rows: list[Row], terms: TopicTerms) -> TopicVector:
    """Equal weights on traffic words, with the threshold that does best on the rows."""
    weights = dict.fromkeys(_KEYWORDS.split(), 1.0)
    cosines = [(row, TopicVector(weights, 0).cosine(terms(row["text"]))) for row in rows]
    thresholds = (cosine for _, cosine in cosines)
    best = max(thresholds, key=lambda least: _f1([(row, c >= least) for row, c in cosines]))
    return TopicVector(weights, best)


def _regression(rows: list[Row]) -> Verdict:
    """scikit-learn's logistic regression on characters and their pairs, which beat words."""
    model = make_pipeline(
        TfidfVectorizer(analyzer="char", ngram_range=(1, 2), min_df=3, sublinear_tf=True),
        LogisticRegression(C=10, class_weight="balanced"),
    )
    model.fit([row["text"] for row in rows], [row["traffic"] for row in rows])
    return lambda text: bool(model.predict([text])[0])
