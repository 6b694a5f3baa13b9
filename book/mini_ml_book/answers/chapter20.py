"""Chapter 20: margins."""

from typing import Any

import numpy as np
from numpy.random import Generator

from mini_ml_book.marking.generators import numbers
from mini_ml_book.marking.kinds import Code, Formula, Number


def _problem(rng: Generator, n: int) -> tuple[Any, ...]:
    d, y = 1 + n // 4, rng.choice([-1, 1], n)
    return numbers(rng, d), numbers(rng, 1)[0], numbers(rng, n, d), y, rng.choice([0.5, 2, 10])


EXERCISES = {
    "20.1": Number(
        7 / 5,
        "Divide the size of the score by the length of $\\mathbf w$.",
        [
            (7, "That is the size of the score. Divide it by the length of $\\mathbf w$."),
            (-7 / 5, "A distance is not negative. The sign only says which side the point is on."),
            (7 / 25, "Divide by the length of $\\mathbf w$, not by its square."),
            (7 / 29**0.5, "The intercept is not part of $\\mathbf w$."),
        ],
    ),
    "20.2": Number(
        [0, 1, -3],
        "Update only if $yz \\le 0$. It adds $y$ to $b$, and $y\\,\\mathbf x$ to the weights.",
        [
            ([1, 4, -4], "The second sample is on its correct side, so it changes nothing."),
            ([1, 1, -3], "The intercept is updated too: its feature is 1."),
        ],
    ),
    "20.3": Formula(
        "2 / r^2",
        "The step is $s/c$. At the start $g = y$, and $c$ is the squared distance.",
        [
            ("1 / r^2", "The slope is $g_i - g_j = 1 - (-1)$."),
            ("2 / r", "That is the length of $\\mathbf w$, which is $\\alpha r$."),
        ],
        names="r",
        given=["r > 0"],
    ),
    "20.4": Code(
        lambda w, b, X, y, C: w @ w / 2 + C * np.sum(np.maximum(0, 1 - y * (X @ w + b))),
        "The slacks are `np.maximum(0, 1 - y * z)`, where `z` holds the scores.",
        [
            (
                lambda w, b, X, y, C: w @ w / 2 + C * np.mean(np.maximum(0, 1 - y * (X @ w + b))),
                "Take the sum of the slacks, not their mean.",
            ),
            (
                lambda w, b, X, y, C: w @ w / 2 + C * np.sum(1 - y * (X @ w + b)),
                "A sample with $yz > 1$ has slack 0, not a negative one.",
            ),
        ],
        inputs=_problem,
    ),
    "20.5": Number(
        [0, 2, 2],
        "Compare each $yz$ with 1. Which samples have slack?",
        [([0, 0, 2], "The second sample is on its correct side, but inside the strip.")],
    ),
}
