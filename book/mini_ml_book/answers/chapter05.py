"""Chapter 5: entropy."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mini_ml.information import entropy, kl_divergence, mutual_information
from mini_ml_book.marking.kinds import Code, Formula, Number


def _keeping_empty_cells(counts: ArrayLike) -> float:
    joint = np.asarray(counts) / np.asarray(counts).sum()
    independent = np.outer(joint.sum(axis=1), joint.sum(axis=0))
    return float(np.sum(joint * np.log2(joint / independent)))


_TRUTH, _BELIEF = [1 / 2, 1 / 4, 1 / 4], [1 / 8, 1 / 8, 3 / 4]


def _draw(rng: np.random.Generator, n: int) -> tuple[Any, ...] | None:
    counts = rng.integers(n < 3, rng.choice([4, 10, 200]), (2 + n // 5, 2 + n // 4))
    if n > 8:  # a value that never occurs
        counts[rng.integers(len(counts))] = 0
    return (counts,) if counts.any() else None


EXERCISES = {
    "5.1": Number(
        [entropy(_TRUTH), kl_divergence(_TRUTH, _BELIEF)],
        "Weight each $-\\log_2 p_k$, and then each $\\log_2(p_k/q_k)$, by the true $p_k$.",
        [
            (
                [entropy(_TRUTH), entropy(_TRUTH) + kl_divergence(_TRUTH, _BELIEF)],
                "Your second number is the cross-entropy. Subtract the entropy from it.",
            ),
            (
                [entropy(_TRUTH), kl_divergence(_BELIEF, _TRUTH)],
                "That is the divergence in the other direction. The weights are the true $p_k$.",
            ),
            (
                [entropy(_TRUTH, base=np.e), kl_divergence(_TRUTH, _BELIEF, base=np.e)],
                "Those are nats. Use logarithms to base 2.",
            ),
        ],
    ),
    "5.2": Number(
        np.log2(100),
        "The change multiplies $\\sigma$ by 100. Subtract the old entropy from the new one.",
        [
            (np.log(100), "That is in nats. Divide by $\\log 2$."),
            (np.log2(100) / 2, "The variance is multiplied by $100^2$, not by 100."),
            (2 * np.log2(100), "The entropy has a factor of one half before the logarithm."),
            (0, "A differential entropy does depend on the unit, because $\\sigma$ does."),
        ],
    ),
    "5.3": Formula(
        "1 + log(m)",
        "Write $-\\log p(x)$ as a constant plus a multiple of $x$, and take the mean of each part.",
        [
            ("log(m)", "That is the constant part. Add the mean of $x/m$."),
            ("1 - log(m)", "Check the sign of the constant: $-\\log(1/m) = \\log m$."),
            ("-1 - log(m)", "That is the mean of $\\log p(x)$. The entropy has a minus sign."),
        ],
        names="m",
        given=["m > 0"],
    ),
    "5.4": Formula(
        "-log(1 - rho^2)/2",
        "Use $I = H(X) + H(Y) - H(X, Y)$, with $\\det \\boldsymbol\\Sigma = 1 - \\rho^2$.",
        [
            ("log(1 - rho^2)/2", "That is negative. The joint entropy is subtracted."),
            ("-log(1 - rho^2)", "Each entropy has a factor of one half."),
        ],
        names="rho",
        given=["-1 < rho < 1"],
    ),
    "5.5": Code(
        lambda counts: mutual_information(counts),
        "Divide by the total, and compare each cell with its row sum times its column sum.",
        [
            (_keeping_empty_cells, "Leave out the empty cells: $0 \\log 0$ counts as 0."),
            (lambda counts: mutual_information(counts, base=np.e), "Use `np.log2`, for bits."),
        ],
        inputs=_draw,
        cases=[(np.array([[4, 0, 1], [0, 0, 3]]),), (np.array([[90000, 1], [2, 30000]]),)],
    ),
}
