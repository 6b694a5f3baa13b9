"""Chapter 8: from two classes to many."""

from typing import Any

import numpy as np

from mini_ml_book.marking.kinds import Choice, Code, Formula, Number


def _draw(rng: np.random.Generator, n: int) -> tuple[Any, ...] | None:
    signs, length = [-1, 1], 3 + n // 2
    code = rng.choice(signs, (rng.integers(2, 4 + n // 4), length))
    answers = rng.choice(signs, (n + 1, length))
    products = answers @ code.T
    clear = np.sum(products == products.max(axis=1, keepdims=True), axis=1) == 1
    return (answers[clear], code) if clear.any() else None


EXERCISES = {
    "8.1": Number(
        [325, 400, 25],
        "Count the pairs, the rows in two classes, and the pairs that hold one given letter.",
        [
            ([650, 400, 25], "A against B is the same problem as B against A. Count it once."),
            ([325, 200, 25], "Each learner sees the rows of two letters."),
            ([325, 400, 325], "A letter can win only the contests that it takes part in."),
        ],
    ),
    "8.2": Choice(
        "C",
        "Count each class's wins. For the leaders, add up the scores in their favour and against.",
        [
            ("B", "B ties on votes. Subtract the amount it lost by from the amounts it won by."),
            ("D", "D has the largest single win, but only one vote. Votes come first."),
        ],
    ),
    "8.3": Formula(
        "2^(K - 2)",
        "Put the first class on the + side and the second on the − side. How many are still free?",
        [
            ("2^(K - 1)", "That counts each split twice, once with its sides swapped."),
            ("2^(K - 1) - 1", "That is every column. Count those that separate two given classes."),
        ],
        names="K",
        given=["K >= 2"],
    ),
    "8.4": Number(
        3 * 0.1**2 * 0.9 + 0.1**3,
        "The word is decoded wrongly if two or three of the answers are wrong.",
        [
            (0.1**3, "Two wrong answers are already enough."),
            (1 - 0.9**3, "One wrong answer is corrected."),
            (0.1**2 * 0.9 + 0.1**3, "There are three ways to choose the two wrong learners."),
        ],
    ),
    "8.5": Code(
        lambda answers, code: (answers @ code.T).argmax(axis=1),
        "Entry $(i, k)$ of `answers @ code.T` is agreements minus disagreements, $M - 2r$.",
        [
            (
                lambda answers, code: (answers @ code.T).argmin(axis=1),
                "The nearest word has the largest product, not the smallest.",
            ),
            (
                lambda answers, code: (answers @ code.T).argmax(axis=0),
                "Choose a class for each sample: take the best entry in each row.",
            ),
        ],
        inputs=_draw,
    ),
}
