"""Chapter 6: softmax regression."""

from typing import Any

import numpy as np

from mini_ml._validation import Floats, Indices
from mini_ml.links import log_softmax
from mini_ml_book.marking.generators import labels, numbers
from mini_ml_book.marking.kinds import Code, Formula, Number


def _losses(scores: Floats, y: Indices) -> Floats:
    return -log_softmax(scores)[np.arange(len(y)), y]


def _unshifted(scores: Floats, y: Indices) -> float:
    return float(np.mean(np.log(np.exp(scores).sum(axis=1)) - scores[np.arange(len(y)), y]))


def _draw(rng: np.random.Generator, n: int) -> tuple[Any, ...]:
    scores = numbers(rng, n + 1, rng.integers(2, 4 + n // 3))
    if n > 3 and rng.random() < 0.5:
        scores += rng.choice([-1000, 0, 1000], (n + 1, 1))
    return scores, labels(rng, n + 1, scores.shape[1], at_least=0)


EXERCISES = {
    "6.1": Number(
        [1 / 8, 2 / 8, 5 / 8],
        "Subtract 100 from every score, take exponentials, and divide by their total.",
        [
            ([1, 2, 5], "Those are the exponentials. Divide them by their total."),
            ([0, 2 / 7, 5 / 7], "A score of 0 has the exponential 1, not 0."),
        ],
    ),
    "6.2": Number(
        [-0.1, 0.14, -0.04],
        "The slope for class $k$ is $(p_k - y_k)\\,x$. A step is $-0.1$ times the slope.",
        [
            ([0.1, -0.14, 0.04], "That step goes uphill. The true class's weight should rise."),
            ([-0.05, 0.07, -0.02], "Those are the intercepts' changes. Multiply by the feature."),
        ],
    ),
    "6.3": Formula(
        "log(1 + (K - 1)*exp(-a))",
        "Give the true class the score 0 and the others $-a$. Then find the log-sum-exp.",
        [
            ("log(1 + K*exp(-a))", "The true class has $K - 1$ rivals, not $K$."),
            ("1/(1 + (K - 1)*exp(-a))", "That is the probability. The loss is $-\\log$ of it."),
        ],
        names="a K",
        given=["K >= 2", "a > 0"],
    ),
    "6.4": Number(
        6,
        "Add the squares of $-w/2$ and $w/2$, and compare the total with $w^2$.",
        [
            (1.5, "Logistic regression needs the weaker penalty, which means a larger $C$."),
            (12, "The penalty covers both classes, so count $w^2/4$ twice."),
        ],
    ),
    "6.5": Code(
        lambda scores, y: _losses(scores, y).mean(),
        "Subtract each row's own largest score. Then take log-sum-exp minus the true score.",
        [
            (lambda scores, y: _losses(scores, y).sum(), "Take the mean, not the sum."),
            (_unshifted, "`np.exp(1000)` overflows. Shift each row first."),
            (
                lambda scores, y: _unshifted(scores - scores.max(), y),
                "One shift for the whole table leaves the low rows to underflow. Use `axis=1`.",
            ),
            (
                lambda scores, y: -np.log(np.exp(-_losses(scores, y))).mean(),
                "A tiny probability rounds to 0. Work with scores, and never form the probability.",
            ),
        ],
        inputs=_draw,
        cases=[(np.array([[1000.0, 999, 0], [-1000, -1001, -1002]]), np.array([2, 0]))],
        pitfall=(
            lambda case: np.abs(case.scores).max() > 100,
            "That fails for extreme scores. Shift each row by its own largest, and never take the "
            "log of a probability, which may have rounded to 0.",
        ),
    ),
}
