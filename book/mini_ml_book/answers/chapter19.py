"""Chapter 19: calibration."""

from typing import Any

import numpy as np
from numpy.random import Generator

from mini_ml_book.marking.kinds import Code, Formula, Number


def _forecasts(rng: Generator, n: int) -> tuple[Any, ...]:
    values = rng.integers(0, 101, 1 + n // 3) / 100
    return rng.integers(2, size=n), rng.choice(values, n)


def _gaps(y: Any, p: Any) -> Any:
    """For each sample, its probability minus the share of ones in its group."""
    return p - np.array([y[p == value].mean() for value in p])


EXERCISES = {
    "19.1": Number(
        0.165,
        "Subtract each label, 0 or 1, from its risk. Then take the mean of the squares.",
        [
            (0.66, "That is the sum of the squared errors. Take their mean."),
            (0.35, "That is the mean absolute error. Square each error first."),
            (0.465, "A bad loan has the label 1, and a good one 0."),
        ],
    ),
    "19.2": Number(
        0.25,
        "The expected loss is $0.1(1 - p)^3 + 0.9p^3$. Set its slope to zero.",
        [
            (0.1, "That would be the answer for a proper rule. Work out the slope for this one."),
            (0.75, "With probability 0.1 the label is 1, and then the loss is $(1 - p)^3$."),
        ],
    ),
    "19.3": Number(
        [0, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5],
        "Go from left to right. After each pooling, compare the block with the one before it.",
        [
            ([0, 0.5, 0.5, 1, 0.5, 0.5, 0], "These values still fall. Go on pooling."),
            ([0, 1, 1, 1, 1, 1, 1], "A fall is removed by giving both sides their mean."),
            (
                [0, 0.5, 0.5, 2 / 3, 2 / 3, 2 / 3, 0],
                "The last sample is below the block before it, so it joins that block.",
            ),
        ],
    ),
    "19.4": Formula(
        "p / (p + c * (1 - p))",
        "Turn $p$ into odds, undo the weight, and turn the odds back into a probability.",
        [
            ("p / c", "The weight multiplies the odds, and not the probability."),
            ("c * p / (c * p + 1 - p)", "That applies the weight again. Divide the odds by $c$."),
            ("p / (c * (1 - p))", "Those are the true odds. Turn them into a probability."),
        ],
        names="p c",
        given=["0 < p < 1", "c > 0"],
    ),
    "19.5": Code(
        lambda y, p: np.mean(_gaps(y, p) ** 2),
        "For each `value` in `np.unique(p)`, the group's labels are `y[p == value]`.",
        [
            (
                lambda y, p: np.mean((p - y) ** 2),
                "That is the whole Brier score. Compare `p` with its group's share of ones.",
            ),
            (
                lambda y, p: np.mean([(v - y[p == v].mean()) ** 2 for v in np.unique(p)]),
                "Weight each group by its share of the samples.",
            ),
        ],
        inputs=_forecasts,
    ),
}
