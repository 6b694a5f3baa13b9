"""Chapter 10: decision trees."""

from typing import Any

import numpy as np

from mini_ml.information import entropy, gain_ratio, information_gain
from mini_ml_book.marking.generators import labels
from mini_ml_book.marking.kinds import Choice, Code, Formula, Number

_FEATURE, _LABELS = list("aaaabbbbbbbb"), [1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0]
_GAIN = information_gain(_FEATURE, _LABELS)


def _unweighted_gain(feature: np.ndarray, y: np.ndarray) -> float:
    groups = [y[feature == value] for value in np.unique(feature)]
    return entropy(np.bincount(y)) - float(np.mean([entropy(np.bincount(g)) for g in groups]))


def _draw(rng: np.random.Generator, n: int) -> tuple[Any, ...]:
    values = np.array(list("abcd")) if rng.random() < 0.7 else np.array([1, 2, 5, 7])
    feature = values[labels(rng, 2 * n + 1, rng.integers(2, 5), at_least=0)]
    return feature, labels(rng, 2 * n + 1, rng.integers(2, 5), at_least=0)


EXERCISES = {
    "10.1": Number(
        [_GAIN, gain_ratio(_FEATURE, _LABELS)],
        "Weight each group's entropy by its share of the 12 samples, and subtract from 1 bit.",
        [
            (
                [_GAIN, _GAIN],
                "Divide by the entropy of the group sizes, 4 and 8, not of the labels.",
            ),
            (
                [1 - entropy([2, 6]) / 2, (1 - entropy([2, 6]) / 2) / entropy([4, 8])],
                "The groups differ in size, so their weights are 4/12 and 8/12.",
            ),
            (
                [1 - _GAIN, (1 - _GAIN) / entropy([4, 8])],
                "That is the entropy that remains. The gain is the part that is removed.",
            ),
        ],
    ),
    "10.2": Choice(
        ["no", "yes", "yes"],
        "Start at the root each time. With no branch to follow, use the majority at that node.",
        [
            (["no", "no", "yes"], "On a rainy morning the tree asks about wind, not humidity."),
            (["no", "yes", "no"], "Fog has no branch at the root, where 9 of 14 mornings say yes."),
        ],
    ),
    "10.3": Formula(
        "1/m",
        "The gain is all of $H(D)$. The feature has $2^m$ equally common values.",
        [
            ("1", "That is the gain. Divide it by the entropy of the feature's own values."),
            (
                "1/2^m",
                "The entropy of $2^m$ equally common values is the logarithm of that number.",
            ),
        ],
        names="m",
        given=["m > 0"],
    ),
    "10.4": Code(
        lambda feature, y: information_gain(feature, y),
        "Subtract each group's entropy, times its share of the samples, from the entropy of `y`.",
        [
            (_unweighted_gain, "Weight each group by its size."),
            (
                lambda feature, y: information_gain(feature, y, base=np.e),
                "Use `np.log2`, for bits.",
            ),
        ],
        inputs=_draw,
    ),
}
