"""Chapter 17: case studies."""

from typing import Any

import numpy as np

from mini_ml_book.marking.generators import labels
from mini_ml_book.marking.kinds import Choice, Code, Formula, Number


def _draw(rng: np.random.Generator, n: int) -> tuple[Any, ...]:
    p = (1 + rng.permutation(99)[: 2 * n + 1]) / 100
    return p, labels(rng, len(p), at_least=0), int(rng.integers(1, len(p) + 1))


EXERCISES = {
    "17.1": Choice(
        ["b", "d"],
        "For each, ask whether it uses something from after the decision, or the labels of "
        "held-out rows.",
        [
            (["d"], "One of the columns is filled in only after the loan has been given."),
            (["b"], "One of the steps learns from the labels of the rows that are held out."),
            (["b", "c", "d"], "A ratio within one row learns nothing from the other rows."),
            (["a", "b", "d"], "The debts are already known when the bank must decide."),
        ],
        any_order=True,
    ),
    "17.2": Number(
        0.005 / np.sqrt(5),
        "Subtract fold by fold. Divide the standard deviation of the differences by $\\sqrt5$.",
        [
            (0.005, "That is the standard deviation of the differences. Divide it by $\\sqrt5$."),
            (0.002, "Give four decimals, and divide the sum of squares by 4, not 5 (`ddof=1`)."),
            (0.02, "That is the mean difference. The question asks for its standard error."),
            (0.0515, "That treats the two models' scores as independent. Subtract them first."),
        ],
        decimals=4,
    ),
    "17.3": Formula(
        "g / (g + s*A)",
        "Lending earns $(1 - p)g - psA$ on average. Find the $p$ at which that is zero.",
        [
            ("s*A / (g + s*A)", "Swap the costs: a larger loss should lower the threshold."),
            ("g / (s*A)", "Those are the odds at the threshold. Turn them into a probability."),
        ],
        names="g s A",
        given=["g > 0", "0 < s < 1", "A > 0"],
    ),
    "17.4": Number(
        299,
        "Find the smallest whole $n$ with $0.99^n \\le 0.05$.",
        [
            (np.log(0.05) / np.log(0.99), "Cancers come in whole numbers. Round up."),
            (298, "Round up: with 298 the chance is still just above 0.05."),
            (100, "A model that misses 1% passes 100 cases more than a third of the time."),
            (300, "That is the rule of three, an approximation. Solve $0.99^n = 0.05$."),
        ],
    ),
    "17.5": Code(
        lambda p, bought, letters: 10 * bought[np.argsort(-p)[:letters]].sum() - letters,
        "`np.argsort(-p)` lists the customers from the most likely to the least.",
        [
            (
                lambda p, bought, letters: 10 * bought[np.argsort(p)[:letters]].sum() - letters,
                "`np.argsort` puts the smallest first. Write to the most likely buyers.",
            ),
            (
                lambda p, bought, letters: 10 * bought[np.argsort(-p)[:letters]].sum(),
                "Every letter costs 1, whether or not it leads to a sale.",
            ),
            (
                lambda p, bought, letters: 10 * bought[:letters].sum() - letters,
                "The customers come in any order. Use `p` to choose among them.",
            ),
        ],
        inputs=_draw,
    ),
}
