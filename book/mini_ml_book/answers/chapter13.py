"""Chapter 13: nearest neighbours."""

from typing import Any

import numpy as np

from mini_ml._validation import Floats
from mini_ml_book.marking.generators import apart, numbers
from mini_ml_book.marking.kinds import Code, Formula, Number


def _weighted_mean(distances: Floats, y: Floats, k: int, power: int = -1) -> float:
    """The mean of the k nearest labels, each weighted by a power of its distance."""
    nearest = np.argsort(distances)[:k]
    return float(np.average(y[nearest], weights=distances[nearest] ** power))


def _draw(rng: np.random.Generator, n: int) -> tuple[Any, ...] | None:
    X = numbers(rng, n + 2, rng.integers(2, 3 + n // 3)) if n != 6 else numbers(rng, n, 1)
    q = numbers(rng, X.shape[1])
    if not apart([0, *np.abs(X - q).sum(axis=1)]):
        return None
    return X, numbers(rng, len(X), low=-5, high=20), q, int(rng.integers(1, len(X) + 1))


EXERCISES = {
    "13.1": Number(
        2 / 3.25,
        "Each vote is 1 / distance. Divide the cat's vote by the total of all three.",
        [
            (1 / 3, "That is the share with equal votes. Give each neighbour 1 / distance."),
            (0.5 / 5.5, "A nearer neighbour counts for more: use 1 / distance, not the distance."),
            (2, "That is the cat's vote. Divide it by the total of all three."),
        ],
    ),
    "13.2": Number(
        1 - 0.9**20,
        "The points that are not extreme fill a smaller cube. What is its volume?",
        [
            (0.9**20, "That is the share of the points that are not extreme."),
            (1 - 0.95**20, "Each feature has two ends, so the inner cube has side 0.9."),
        ],
    ),
    "13.3": Number(
        0.1,
        "Solve $2\\varepsilon^*(1 - \\varepsilon^*) = 0.18$, and take the smaller solution.",
        [
            (0.09, "That comes from $2\\varepsilon^*$. Two classes have a sharper upper bound."),
            (0.18, "That is the largest value that the Bayes error can have."),
        ],
    ),
    "13.4": Formula(
        "r + (1 - 2*r)*(r^3 + 3*r^2*(1 - r))",
        "Find the chance that the less likely class wins the vote. Then add the two ways in which "
        "the vote and the query's label can differ.",
        [
            (
                "r^3 + 3*r^2*(1 - r)",
                "That is the chance that the less likely class wins the vote. The query's own "
                "label is random too.",
            ),
            (
                "(1 - r)*(r^3 + 3*r^2*(1 - r))",
                "That is one kind of mistake. The query may also be in the less likely class, "
                "and be outvoted.",
            ),
            (
                "(1 - r)*(r^3 + r^2*(1 - r)) + r*((1 - r)^3 + r*(1 - r)^2)",
                "A vote of two to one can happen in three ways: any neighbour may be the odd one.",
            ),
            ("2*r*(1 - r)", "That is the error of one neighbour."),
        ],
        names="r",
        given=["0 < r < 1/2"],
    ),
    "13.5": Code(
        lambda X, y, q, k: _weighted_mean(np.abs(X - q).sum(axis=1), y, k),
        "Find one distance for each row of `X`. Weight the labels of the `k` nearest by "
        "1 / distance, and divide by the total weight.",
        [
            (
                lambda X, y, q, k: _weighted_mean(np.linalg.norm(X - q, axis=1), y, k),
                "That is the Euclidean distance. Add up the sizes of the gaps, not their squares.",
            ),
            (
                lambda X, y, q, k: _weighted_mean((X - q).sum(axis=1), y, k),
                "A gap can be negative. Take its size with `np.abs` before adding.",
            ),
            (
                lambda X, y, q, k: _weighted_mean(np.abs(X - q).sum(axis=1), y, k, power=0),
                "That is the plain mean. Give each neighbour the weight 1 / distance.",
            ),
        ],
        inputs=_draw,
    ),
}
