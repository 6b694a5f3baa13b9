"""Chapter 18: choosing and tuning a model."""

from typing import Any

import numpy as np
from numpy.random import Generator

from mini_ml_book.marking.generators import numbers
from mini_ml_book.marking.kinds import Choice, Code, Formula, Number


def _refits(rng: Generator, n: int) -> tuple[Any, ...]:
    points = 1 + n // 3
    return numbers(rng, n + 1, points), numbers(rng, points)


EXERCISES = {
    "18.1": Number(
        [1, 2, 3.25],
        "The bias is the mean prediction less the truth. The variance is the mean squared "
        "distance of the predictions from their own mean. The noise is $\\sigma^2$.",
        [
            ([1, 2, 3], "Add the noise, $\\sigma^2$, to the error."),
            ([1, 2, 3.5], "The noise is $\\sigma^2$, not $\\sigma$."),
            ([1, 3, 4.25], "Measure the variance from the mean prediction, not from the truth."),
            ([1, 8 / 3, 47 / 12], "These four are all the possibilities, so divide by 4."),
        ],
    ),
    "18.2": Code(
        lambda H, f: np.mean((H.mean(axis=0) - f) ** 2),
        "Average over the refits first, with `axis=0`. Then subtract `f`, square, and average.",
        [
            (
                lambda H, f: np.mean((H - f) ** 2),
                "That includes the variance. Average over the refits before you square.",
            ),
            (
                lambda H, f: np.mean(H - f) ** 2,
                "Biases at different points must not cancel. Square each before you average them.",
            ),
        ],
        inputs=_refits,
    ),
    "18.3": Choice(
        ["bias", "variance"],
        'Answer "bias" or "variance" for each. Look at the gap between its two scores.',
        [(["variance", "bias"], "A model that fails even on its own training rows is too rigid.")],
    ),
    "18.4": Number(
        4 * (12 * 5 + 1),
        "Count the fits of one search, with its final refit. Each outer fold runs one search.",
        [
            (4 * 12 * 5, "Each search also refits its winner."),
            (12 * 5 + 1, "That is one search. Each outer fold runs its own."),
            (4 * (7 * 5 + 1), "A grid has every combination: multiply 3 by 4."),
            (5 * (12 * 5 + 1), "There are four outer folds. Leave out the search on all the rows."),
        ],
    ),
    "18.5": Formula(
        "a / (1 + t)",
        "Set the slope with respect to $w$ to zero, and solve for $w$.",
        [
            ("a - t", "That is the L1 penalty's answer for $a > t$. Here its slope is $tw$."),
            ("a / (1 + 2*t)", "The slope of $\\frac t2 w^2$ is $tw$."),
        ],
        names="a t",
        given=["t > 0"],
    ),
    "18.6": Choice(
        ["grouped", "time-ordered", "shuffled"],
        'Answer "shuffled", "grouped" or "time-ordered" for each. What will be new in real use?',
        [
            (
                ["shuffled", "time-ordered", "shuffled"],
                "In (a), shuffled folds would validate on voices that the model has heard.",
            ),
            (
                ["grouped", "shuffled", "shuffled"],
                "In (b), shuffled folds would let the model learn from the future.",
            ),
        ],
    ),
}
