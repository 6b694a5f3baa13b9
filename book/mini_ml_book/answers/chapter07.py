"""Chapter 7: maximum entropy."""

from typing import Any

import numpy as np

from mini_ml._validation import Floats
from mini_ml.maxent import max_entropy_distribution
from mini_ml_book.marking.kinds import Code, Formula, Number


def _best(values: Floats, mean: float) -> tuple[Floats, Floats]:
    return max_entropy_distribution(values, [lambda value: value], [mean])


def _draw(rng: np.random.Generator, n: int) -> tuple[Any, ...]:
    values = rng.permutation(np.arange(-2.0, 5))[: 2 + n // 3]
    return values, round(float(values.mean() + values.std() * rng.uniform(-0.6, 0.6)), 1)


EXERCISES = {
    "7.1": Number(
        [1 / 8] * 4 + [1 / 4] * 2,
        "Nothing tells 5 from 6, or one of the other faces from another. Share each half equally.",
        [
            ([1 / 6] * 6, "A fair die shows a 5 or a 6 only a third of the time."),
            ([0.1] * 5 + [0.5], "Faces 5 and 6 must have a half between them."),
        ],
    ),
    "7.2": Number(
        np.log(2),
        "The probabilities are in the ratio $1 : r : r^2$. Set their mean to $10/7$.",
        [
            (2, "That is $r$. The multiplier is its logarithm."),
            (-np.log(2), "The mean is above the middle value, so the multiplier is positive."),
        ],
    ),
    "7.3": Formula(
        "a/(1 + a)",
        "Differentiate $G = \\log Z - \\lambda a$ with respect to $\\lambda$, and set it to zero.",
        [
            ("1/(1 + a)", "That is $1 - r$, the probability of a count of 0."),
            ("log(a/(1 + a))", "That is $\\lambda$. The question asks for $r = e^\\lambda$."),
            ("1 - 1/a", "By the chain rule, the slope of $\\log Z$ has a factor $e^\\lambda$."),
        ],
        names="a",
        given=["a > 0"],
    ),
    "7.4": Number(
        [np.log(4), np.log(1 / 2)],
        "Find the log-odds of walking in each weather. In rain only $f_2$ adds to the score.",
        [
            (
                [np.log(2), np.log(1 / 2)],
                "A sunny walk has both features, so its score is $\\lambda_1 + \\lambda_2$.",
            ),
            ([np.log(2), 0], "Then more than half of all days would be walks."),
        ],
    ),
    "7.5": Code(
        lambda values, mean: _best(values, mean)[0],
        "At each step, subtract 0.1 times (the model's mean minus `mean`) from the multiplier.",
        [
            (
                lambda values, mean: _best(values, mean)[1][0],
                "That is the multiplier. Return the probabilities.",
            ),
        ],
        inputs=_draw,
        repeats=1,  # each case takes the reader 2,000 steps
        tol=1e-6,
    ),
}
