"""Chapter 14: the Bayes classifier."""

from typing import Any

import numpy as np

from mini_ml_book.marking.generators import shares
from mini_ml_book.marking.kinds import Code, Formula, Number


def _draw(rng: np.random.Generator, n: int) -> tuple[Any, ...]:
    classes = rng.integers(2, 3 + n // 3)
    return shares(rng, n, classes), shares(rng, classes), shares(rng, classes)


EXERCISES = {
    "14.1": Number(
        81 / 105.75,
        "Use the posterior after the first test as the prior for the second.",
        [
            (0.81, "That is the likelihood of two positive tests if you are ill."),
            (0.81 / 0.8125, "That treats ill and well as equally common. Use the prior."),
            (90 / 585, "That is the posterior after one test."),
        ],
    ),
    "14.2": Number(
        0.22,
        "Multiply each likelihood by its prior. At each value, the smaller product is lost.",
        [
            (0.25, "That leaves out the priors. Multiply each likelihood by its own."),
            (0.31, "That rule picks the larger likelihood. Compare prior times likelihood."),
            (0.3, "That is the error of always saying 0. At one value, class 1 is more probable."),
            (0.78, "That is the accuracy of the Bayes rule."),
        ],
    ),
    "14.3": Number(
        [0.3 / 9, 0.7],
        "Saying 0 costs $9p$ on average, and saying 1 costs $1 - p$. When is 0.3 below both?",
        [
            ([0.3, 1 - 0.3 / 9], "The costs are swapped. A miss is saying 0 when the class is 1."),
            ([0.3, 0.7], "That would be right if a miss cost 1, but it costs 9."),
        ],
    ),
    "14.4": Formula(
        "log(pi_0/(c*pi_1))/Delta",
        "Write $cp > 1 - p$ as a condition on the log-odds, which is a straight line in $u$.",
        [
            ("log(c*pi_0/pi_1)/Delta", "Costly misses should lower the threshold, not raise it."),
            ("log(pi_0/pi_1)/Delta", "That is the threshold for equal costs."),
            ("log(c*pi_1/pi_0)/Delta", "Check the sign: costly misses should lower the threshold."),
            ("1/(1 + c)", "That is the threshold on $p$. Turn it into one on $u$."),
        ],
        names="Delta pi_0 pi_1 c",
        given=["Delta > 0", "pi_0 > 0", "pi_1 > 0", "pi_0 + pi_1 == 1", "c > 0"],
    ),
    "14.5": Code(
        lambda p, old, new: p / old * new / np.sum(p / old * new, axis=1, keepdims=True),
        "Divide by the old priors, multiply by the new ones, and make each row add up to 1.",
        [
            (lambda p, old, new: p / old * new, "Each row must add up to 1 again."),
            (
                lambda p, old, new: p / old * new / np.sum(p / old * new),
                "That makes the whole table add up to 1. Divide each row by its own total.",
            ),
            (
                lambda p, old, new: p * new / np.sum(p * new, axis=1, keepdims=True),
                "The old priors are still inside `p`. Divide by them first.",
            ),
        ],
        inputs=_draw,
    ),
}
