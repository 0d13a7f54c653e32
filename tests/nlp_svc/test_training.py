import pytest

from nlp_svc.topic.training import Example, balanced, train, train_and_test
from xunlu.errors import InvalidInputError

EXAMPLES = [
    Example(["交通", "道路", "封闭"], True),
    Example(["交通", "公交"], True),
    Example(["交通", "银行", "利率"], False),
    Example(["小区", "封闭"], False),
] * 3


def test_the_vector_and_its_threshold_part_the_examples():
    topic = train(EXAMPLES)
    assert topic.weights["道路"] > 0 > topic.weights["银行"]
    for example in EXAMPLES:
        assert (topic.cosine(example.terms) >= topic.threshold) == example.on_topic


def test_only_the_most_telling_terms_are_kept():
    weights = train([*EXAMPLES, Example(["罕见"], True)], max_terms=4).weights
    assert len(weights) == 4
    assert not {"交通", "罕见"} & weights.keys()


def test_the_sides_weigh_the_same():
    examples = balanced([["道路"]] * 5, [["银行"]] * 20)
    assert sum(each.weight * (1 if each.on_topic else -1) for each in examples) == 0


def test_a_held_out_example_is_not_learned():
    unrelated = balanced([[f"on{n}"] for n in range(10)], [[f"off{n}"] for n in range(10)])
    _, verdicts = train_and_test(unrelated)
    assert len(verdicts) == 20
    assert len(set(verdicts)) == 1


def test_too_few_examples_are_refused():
    with pytest.raises(InvalidInputError, match="4 on topic and 9 off"):
        balanced([["道路"]] * 4, [["银行"]] * 9)


def test_sides_that_nothing_tells_apart_are_refused():
    with pytest.raises(InvalidInputError, match="No word"):
        train(balanced([["道路"]] * 5, [["道路"]] * 5))
