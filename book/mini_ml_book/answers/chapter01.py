"""Chapter 1: the classification problem."""

from typing import Any

import numpy as np

from mini_ml_book.marking.generators import labels
from mini_ml_book.marking.kinds import Choice, Code, Formula, Number


def _baseline(y_train: list[str], y_test: list[str]) -> float:
    return float(np.mean(np.array(y_test) == max(y_train, key=list(y_train).count)))


def _draw(rng: np.random.Generator, n: int) -> tuple[Any, ...] | None:
    names = rng.permutation(["cat", "dog", "owl", "rat"])[: rng.integers(2, 5)]
    y_train = labels(rng, n + 1, len(names), at_least=0)
    y_test = labels(rng, rng.integers(1, n + 4), len(names), at_least=0)
    counts = np.bincount(y_train)
    if np.sum(counts == counts.max()) > 1:
        return None
    return names[y_train].tolist(), names[y_test].tolist()


EXERCISES = {
    "1.1": Choice(
        ["yes", "no", "yes"],
        'Give three answers, each "yes" or "no". Is the thing predicted one of a few categories?',
        [(["yes", "no", "no"], "Digits are written as numbers, but is a 7 nearly an 8?")],
    ),
    "1.2": Number(
        0.02,
        "The error rate is 80/400. Put it into $\\sqrt{\\varepsilon(1 - \\varepsilon)/n}$.",
        [
            (0.0004, "That is the variance. The standard error is its square root."),
            (0.2, "That is the error rate itself. How far would it move on another test set?"),
            (0.4, "That is the spread of one case. Divide by $n$ before you take the root."),
            (2, "That is the percentage. Divide it by 100."),
        ],
    ),
    "1.3": Formula(
        "epsilon*(1 - epsilon)/s^2",
        "Set $s = \\sqrt{\\varepsilon(1 - \\varepsilon)/n}$, square both sides and solve for $n$.",
        [("epsilon*(1 - epsilon)/s", "The variance is $s^2$, not $s$.")],
        names="epsilon s",
        given=["0 < epsilon < 1", "s > 0"],
    ),
    "1.4": Code(
        _baseline,
        "Find the commonest label in `y_train`, then the share of `y_test` that equals it.",
        [
            (
                lambda y_train, y_test: _baseline(y_test, y_test),
                "The baseline is a model too: it must learn its answer from the training labels.",
            )
        ],
        inputs=_draw,
    ),
}
