"""Chapter 11: CART."""

from typing import Any

import numpy as np

from mini_ml._validation import Floats
from mini_ml_book.marking.generators import apart, numbers
from mini_ml_book.marking.kinds import Code, Formula, Number


def _errors(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """The slow search, which works out both squared errors afresh for each threshold."""
    values = np.unique(x)
    middles = (values[:-1] + values[1:]) / 2
    errors = [sum(len(side) * side.var() for side in (y[x <= t], y[x > t])) for t in middles]
    return middles, np.array(errors)


def _best_threshold(x: Floats, y: Floats) -> float:
    middles, errors = _errors(x, y)
    return float(middles[np.argmin(errors)])


def _without_division(x: Floats, y: Floats) -> float:
    return max(_errors(x, y)[0], key=lambda t: np.sum(y[x <= t] - y.mean()) ** 2)


def _parting_equal_values(x: Floats, y: Floats) -> float:
    order = np.argsort(x, kind="stable")
    last_left = int(_best_threshold(np.arange(len(x), dtype=float), y[order]))
    return float(x[order][last_left : last_left + 2].mean())


def _draw(rng: np.random.Generator, n: int) -> tuple[Any, ...] | None:
    x = rng.integers(-n, n + 3, 2 * n + 2) / rng.choice([1, 2])
    y = np.round(rng.choice([0.1, 1, 1]) * numbers(rng, len(x)) + rng.integers(-5, 9), 2)
    errors = _errors(x, y)[1]
    return (x, y) if len(errors) and apart(np.sort(errors)[:2]) else None


EXERCISES = {
    "11.1": Number(
        38 / 64,
        "Turn the counts into shares, and subtract the sum of their squares from 1.",
        [
            (26 / 64, "That is the chance that two picks agree. Subtract it from 1."),
            (0.5, "The formula $2p(1 - p)$ holds only for two classes."),
        ],
    ),
    "11.2": Number(
        [0, 0.08],
        "Work out each measure before the split, and its mean over the two sides after it.",
        [
            ([0.2, 0.24], "Those are the values after the split. How far did each fall?"),
            ([0, 0.24], "0.24 is the Gini score after the split. Subtract it from the node's."),
            ([0, -0.16], "Multiply each side's index by its share of the samples."),
        ],
    ),
    "11.3": Number(
        0.025,
        "Find $R(v)$ and $R(T_v)$, and divide their difference by $|T_v| - 1$.",
        [
            (0.1, "$R(v)$ is the node's impurity times its share of the samples."),
            (0.02, "One leaf remains after the cut, so divide by $|T_v| - 1$."),
        ],
    ),
    "11.4": Formula(
        "a*b*g^2/(a + b)",
        "The left mean is $\\bar y + S/a$. Write the right mean too, and solve for $S$.",
        [("a*b*g/(a + b)", "That is $S$. Put it into the formula for the gain.")],
        names="a b g",
        given=["a > 0", "b > 0", "g > 0"],
    ),
    "11.5": Code(
        _best_threshold,
        "Sort by `x`, take running sums of the residuals, and return the middle of the best gap.",
        [
            (_parting_equal_values, "Rule out the positions that lie between equal values of `x`."),
            (_without_division, "$S^2$ alone favours the middle. Allow for the size of each side."),
            (
                lambda x, y: x[x <= _best_threshold(x, y)].max(),
                "That is the last value on the left. Return the middle of the gap after it.",
            ),
        ],
        inputs=_draw,
        repeats=10,
    ),
}
