"""Draw friendly numbers, and write them into questions and working."""

from collections.abc import Iterable
from random import Random
from typing import Any

import numpy as np


def whole(rng: Random, low: int, high: int, *shape: int) -> Any:
    """Whole numbers from ``low`` to ``high``, in an array of that shape."""
    return np.reshape([rng.randint(low, high) for _ in range(int(np.prod(shape)))], shape)[()]


def signed(rng: Random, high: int, *shape: int) -> Any:
    """Whole numbers of either sign, and never 0."""
    return whole(rng, 1, high, *shape) * (2 * whole(rng, 0, 1, *shape) - 1)


def shares(rng: Random, count: int, total: int) -> Any:
    """Positive multiples of 1 / ``total`` that add up to 1."""
    return np.diff([0, *sorted(rng.sample(range(1, total), count - 1)), total]) / total


def num(x: Any) -> str:
    """At most four decimals, which is one more than an answer needs."""
    return f"{round(float(x), 4) + 0.0:g}"


def term(x: Any) -> str:
    """A number that may follow a sign."""
    return f"({num(x)})" if x < 0 else num(x)


def total(terms: Iterable[Any]) -> str:
    """A sum, of numbers or of LaTeX."""
    text = " + ".join(x if isinstance(x, str) else num(x) for x in terms)
    return text.replace("+ -", "- ")


def dot(a: Iterable[Any], b: Iterable[Any]) -> str:
    return total(rf"{num(x)} \times {term(y)}" for x, y in zip(a, b, strict=True))


def frac(top: Any, bottom: Any) -> str:
    return rf"\dfrac{{{total([top])}}}{{{total([bottom])}}}"


def vector(values: Iterable[Any]) -> str:
    return f"({', '.join(map(num, values))})"


def matrix(rows: Iterable[Iterable[Any]]) -> str:
    body = r" \\ ".join(" & ".join(map(num, row)) for row in rows)
    return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"


def chain(*sides: Any) -> str:
    """Equal formulas, and last their value. A narrow window can break the line between them."""
    first, *middle, value = sides
    sign = "=" if abs(value - round(value, 4)) < 1e-7 else r"\approx"
    links = [*(f"= {side}" for side in middle), f"{sign} {num(value)}"]
    return " ".join([f"${first}$", *(f"${link}$" for link in links)])


def table(corner: str, columns: Iterable[Any], rows: dict[str, Iterable[Any]]) -> str:
    def line(first: str, cells: Iterable[Any]) -> str:
        texts = (x if isinstance(x, str) else num(x).replace("-", "−") for x in cells)
        return f"| {first} | {' | '.join(texts)} |"

    head = list(columns)
    rule = "|:--|" + "--:|" * len(head)
    return "\n".join([line(corner, head), rule, *(line(*row) for row in rows.items())])


def samples(rows: dict[str, Any], corner: str = "sample") -> str:
    """A table with a numbered column for each sample."""
    return table(corner, range(1, 1 + len(next(iter(rows.values())))), rows)
