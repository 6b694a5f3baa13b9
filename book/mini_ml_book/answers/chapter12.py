"""Chapter 12: boosting and forests."""

from typing import Any

import numpy as np

from mini_ml.links import logit
from mini_ml_book.marking.kinds import Code, Number

_VOTES = logit([0.9, 0.7, 0.65]) / 2


def _draw(rng: np.random.Generator, n: int) -> tuple[Any, ...] | None:
    said = rng.integers(2, size=(3 + n // 2, 2 * n + 2))
    unseen = rng.random(said.shape) < 0.6
    clear = 2 * (said * unseen).sum(axis=0) != unseen.sum(axis=0)
    y = rng.integers(2, size=clear.sum())
    return (said[:, clear], unseen[:, clear], y) if clear.any() else None


EXERCISES = {
    "12.1": Number(
        10.5,
        "Subtract the mean, find the best stump for the residuals, and add half of what it says.",
        [
            (13, "That adds the whole stump. Multiply it by $\\eta$ first."),
            (2.5, "That is the correction. Add it to the mean, where the ensemble starts."),
            (6.5, "Start from the mean, and fit the stump to the residuals, not to the labels."),
            (12, "The cut at 3.5 is not the best. Compare the gains of all three cuts."),
        ],
    ),
    "12.2": Number(
        _VOTES @ [1, -1, -1],
        "Turn each error into a vote, multiply it by the stump's answer, and add.",
        [
            (2 * _VOTES @ [1, -1, -1], "The derived vote has a factor of one half."),
            (_VOTES.sum(), "A stump that says $-1$ subtracts its vote."),
            (-1, "The stumps do not have equal votes."),
        ],
    ),
    "12.3": Number(
        0.5,
        "The mistakes now weigh $\\varepsilon e^\\alpha$. Put in $\\alpha$, and divide by $Z$.",
        [(1, "That compares the mistakes with the other samples. Divide by the weight of all.")],
    ),
    "12.4": Number(
        16,
        "Set $\\rho + (1 - \\rho)/M$ equal to one quarter, and solve for $M$.",
        [
            (4, "That would be enough for independent trees. These are correlated."),
            (20, "The term that shrinks is $(1 - \\rho)/M$, not $1/M$."),
        ],
    ),
    "12.5": Code(
        lambda said, unseen, y: np.mean((np.average(said, axis=0, weights=unseen) > 0.5) != y),
        "For each column, take the majority of the entries where `unseen` is true.",
        [
            (
                lambda said, unseen, y: np.mean((said.mean(axis=0) > 0.5) != y),
                "Only the trees that did not see a sample may vote on it.",
            ),
            (
                lambda said, unseen, y: np.mean((said != y)[unseen]),
                "That is the error of single trees. Let them vote first.",
            ),
            (
                lambda said, unseen, y: np.mean(((said * unseen).mean(axis=0) > 0.5) != y),
                "Divide by the number of trees that vote, not by the number of all trees.",
            ),
        ],
        inputs=_draw,
    ),
}
