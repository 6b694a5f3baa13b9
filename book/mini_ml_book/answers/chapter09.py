"""Chapter 9: many labels, many outputs."""

from typing import Any

import numpy as np

from mini_ml_book.marking.kinds import Choice, Code, Formula, Number


def _draw(rng: np.random.Generator, n: int) -> tuple[Any, ...]:
    Y, Y_hat = rng.integers(2, size=(2, n + 1, rng.integers(2, 4 + n // 3)))
    Y[np.arange(len(Y)), rng.integers(Y.shape[1], size=len(Y))] = 1
    return Y, Y_hat


EXERCISES = {
    "9.1": Choice(
        ["multi-label", "multiclass", "multi-output"],
        'Count the answers for one sample, and the values of each. Use "multiclass", '
        '"multi-label" and "multi-output".',
        [
            (
                ["multiclass", "multiclass", "multi-output"],
                "A dish can contain several allergens at once, or none.",
            ),
            (
                ["multi-output", "multiclass", "multi-output"],
                "Each allergen is a yes or a no, so (a) has a more specific name.",
            ),
            (
                ["multi-label", "multiclass", "multi-label"],
                "A size or a colour is not a yes or a no.",
            ),
        ],
    ),
    "9.2": Number(
        [(0.9 + 0.25) / 2, (90 * 0.9 + 10 * 0.25) / 100, 166 / 196],
        "Find each label's F1 and its support, TP + FN. For micro F1, add the counts first.",
        [
            (
                [0.575, (90 * 0.9 + 6 * 0.25) / 96, 166 / 196],
                "The support counts the actual positives, TP + FN, not the predicted ones.",
            ),
            ([0.575, 166 / 196, 0.835], "The last two are swapped. Micro pools the counts."),
            ([166 / 196, 0.835, 0.575], "Macro is the plain mean. Micro pools the counts."),
        ],
    ),
    "9.3": Formula(
        "2*(1 - a)/K",
        "How many entries of a row are wrong when the wrong class is predicted?",
        [
            ("(1 - a)/K", "A wrong class spoils two entries: a false alarm and a miss."),
            ("1 - a", "That is the share of wrong rows. The Hamming loss counts entries."),
        ],
        names="a K",
        given=["0 < a < 1", "K >= 2"],
    ),
    "9.4": Number(
        [0.25, 0.40],
        "Add up the shares to find each genre's own probability, and compare it with 0.5.",
        [
            ([0.40, 0.25], "The two are swapped. The separate models come first."),
            ([0.35, 0.40], "Comedy has probability 0.35, so its model says no."),
            ([0.40, 0.40], "Romance has probability 0.35 + 0.25, so its model says yes."),
        ],
    ),
    "9.5": Code(
        lambda Y, Y_hat: np.mean(2 * (Y * Y_hat).sum(axis=1) / (Y + Y_hat).sum(axis=1)),
        "In one row, TP is the sum of `Y * Y_hat`, and 2 TP + FP + FN is the sum of `Y + Y_hat`.",
        [
            (
                lambda Y, Y_hat: np.mean(2 * (Y * Y_hat).sum(axis=0) / (Y + Y_hat).sum(axis=0)),
                "That is macro F1. Sum along each row, with `axis=1`.",
            ),
            (
                lambda Y, Y_hat: 2 * (Y * Y_hat).sum() / (Y + Y_hat).sum(),
                "That is micro F1. Divide within each row, then take the mean.",
            ),
        ],
        inputs=_draw,
    ),
}
