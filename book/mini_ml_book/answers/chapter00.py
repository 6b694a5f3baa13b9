"""The mathematics you need: the refresher before chapter 1."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from mini_ml_book.marking.generators import numbers
from mini_ml_book.marking.kinds import Code, Formula, Number


@dataclass(frozen=True)
class SelfTest(Number):
    """A number for each of the ``sections``. The verdict names those that the reader needs."""

    sections: Sequence[str] = ()

    def feedback(self, answer: Any) -> str | None:
        right = self._agree(self._read(answer), self.answer)
        needed = [f"*{name}*" for name, good in zip(self.sections, right, strict=True) if not good]
        remark = super().feedback(answer)
        return remark and f"{remark}\n\n**Read:** {'; '.join(needed)}."


_SKIP = "You can skip the sections whose questions you got right."

EXERCISES = {
    "0.1": SelfTest(
        [3, 11, 4, 0.5, 12, 10, 8],
        _SKIP,
        [
            ([3, 40, 4, 0.5, 12, 10, 8], "The log of a product is a sum, not a product."),
            ([3, 11, 1, 0.5, 12, 10, 8], "The slope of a product is not the product of slopes."),
            ([3, 11, 4, 0.5, 4, 10, 8], "The inside of the bracket has a slope too."),
        ],
        decimals=2,
        sections=[
            "Exponentials",
            "Logarithms",
            "The product rule",
            "The quotient rule",
            "The chain rule",
            "Partial derivatives",
            "The derivative of a sum",
        ],
    ),
    "0.2": SelfTest(
        [24, 3, 10, 12, 6, 36, 0.16, 6],
        _SKIP,
        [
            ([21, 3, 10, 12, 6, 36, 0.16, 6], "The 1 is inside the sum, so it is added 4 times."),
            ([24, 3, 10, 12, 6, 12, 0.16, 6], "A variance is a mean of squares: square the 3."),
            ([24, 3, 10, 12, 6, 36, 0.16, 18], "9 is the variance, not the standard deviation."),
        ],
        decimals=2,
        sections=[
            "Sums",
            "Dot products",
            "Matrix products",
            "Broadcasting",
            "Expectation",
            "Variance",
            "The Bernoulli distribution",
            "The Gaussian distribution",
        ],
    ),
    "0.3": Formula(
        "2*x*(w*x + b - y)",
        "Treat $x$, $b$ and $y$ as fixed numbers. The outer function is the square.",
        [
            ("2*(w*x + b - y)", "That is the outer slope. Multiply by the inside's slope in $w$."),
            ("2*w*(w*x + b - y)", "That is the slope in $x$. Here $w$ moves and $x$ is fixed."),
        ],
        names="w x b y",
    ),
    "0.4": Number(
        [5, 1, -3],
        "Each entry is the dot product of one row of $\\mathbf X$ with $\\mathbf w$.",
        [([7, 7, 3], "The second weight is $-1$, so its terms are subtracted.")],
    ),
    "0.5": Code(
        lambda A: A / A.sum(axis=1, keepdims=True),
        "Add along each row, and keep the totals as a column of shape `(n, 1)`.",
        [
            (lambda A: A / A.sum(axis=1), "Totals of shape `(n,)` count as a row, not a column."),
            (lambda A: A / A.sum(axis=0), "`axis=0` adds down each column. Add along each row."),
            (lambda A: A / A.sum(), "That is the total of the whole table. Each row has its own."),
        ],
        inputs=lambda rng, n: (numbers(rng, n + 1, rng.integers(2, 5), low=0.1, high=5),),
    ),
    "0.6": Number(
        0.025,
        "How many standard deviations above the mean is 190? The bell is symmetric.",
        [
            (0.05, "That counts both ends. Only half of those people are at the tall end."),
            (0.975, "That is the share who are shorter."),
            (0.16, "190 is two standard deviations above the mean, not one."),
        ],
        decimals=2,
    ),
}
