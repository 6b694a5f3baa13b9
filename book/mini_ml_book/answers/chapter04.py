"""Chapter 4: evaluating a classifier."""

from typing import Any

import numpy as np

from mini_ml_book.marking.generators import labels, numbers
from mini_ml_book.marking.kinds import Code, Formula, Number


def _draw(rng: np.random.Generator, n: int) -> tuple[Any, ...]:
    y = labels(rng, 2 * n + 1)
    scores = numbers(rng, len(y), low=int(rng.choice([0, -2])), high=int(rng.choice([1, 3])))
    return y, scores, float(rng.choice([0.125, 0.25, 0.5, 0.625, 0.75, 0.875, 1]))


EXERCISES = {
    "4.1": Number(
        [30 / 80, 30 / 50, 60 / 130],
        "The matrix is [[TN, FP], [FN, TP]]. Precision divides TP by a column, recall by a row.",
        [
            ([30 / 50, 30 / 80, 60 / 130], "Precision and recall are swapped. Rows are the truth."),
            ([30 / 80, 30 / 50, 0.4875], "F1 is the harmonic mean, not the ordinary one."),
            ([900 / 920, 900 / 950, 1800 / 1870], "Junk is class 1, so TP is at the bottom right."),
        ],
    ),
    "4.2": Number(
        9.5 / 12,
        "For each positive, count the negatives below it, and half of those equal to it.",
        [
            (8 / 12, "A tied pair counts as half a right pair, not as none."),
            (11 / 12, "A tied pair counts as half a right pair, not a whole one."),
            (2.5 / 12, "That is the share of pairs in the wrong order."),
        ],
    ),
    "4.3": Formula(
        "q*r + (1 - q)*s",
        "Of $n$ samples, $nq$ are positive. Write TP and TN as shares of their classes.",
        [
            ("(r + s)/2", "That holds only if the classes have the same size."),
            ("q*s + (1 - q)*r", "Recall belongs to the positives, whose share is $q$."),
            ("q*r + (1 - q)*(1 - s)", "That is the share predicted positive. Count TN, not FP."),
        ],
        names="q r s",
        given=["0 < q < 1", "0 < r < 1", "0 < s < 1"],
    ),
    "4.4": Number(
        1 - 0.02 * 0.9 / 0.98,
        "Precision is one half when TP equals FP. Count both among 1,000 people.",
        [(0.02 * 0.9 / 0.98, "That is the false positive rate. Subtract it from 1.")],
    ),
    "4.5": Code(
        lambda y, scores, target: max(t for t in scores if np.mean(scores[y == 1] >= t) >= target),
        "Try each score as the threshold, or use the thresholds that `roc_curve` returns.",
        [
            (
                lambda y, scores, target: scores.min(),
                "The lowest threshold always has enough recall. Find the highest that does.",
            ),
            (
                lambda y, scores, target: max(
                    (t for t in scores if np.mean(scores[y == 1] > t) >= target),
                    default=scores.min(),
                ),
                "A score equal to the threshold counts as positive.",
            ),
            (
                lambda y, scores, target: max(
                    (t for t in scores if np.mean(scores[y == 1] >= t) > target),
                    default=scores[y == 1].min(),
                ),
                "A recall that equals `target` is enough.",
            ),
        ],
        inputs=_draw,
    ),
}
