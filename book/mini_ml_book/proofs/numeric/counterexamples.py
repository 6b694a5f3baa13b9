"""Look for a point at which a step fails. This can refuse a step, and can never prove one.

It shares the reading of formulas with the prover, and nothing else.
"""

import ast
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from mini_ml_book.proofs.numeric.arithmetic import (
    TINY,
    Undefined,
    in_words,
    is_exact,
    rounded,
    subtract,
)
from mini_ml_book.proofs.numeric.evaluate import ALLOWED, Point, each, entries
from mini_ml_book.proofs.numeric.sampling import Sampler, meets_assumptions
from mini_ml_book.proofs.parse.context import Context
from mini_ml_book.proofs.parse.syntax import FormulaError

_ATTEMPTS, _WORK = 30, 6000  # the most points, and the work on each line after which no more start
_MOST_SHOWN = 10


class Counterexample(NamedTuple):
    """Values such as ``n = 1``, and what the two sides come to. None stands for undefined."""

    at: list[str]
    left: str | None
    right: str | None
    entry: int = 0  # which entry of a vector or matrix, counting from 1

    def opening(self, style: Callable[[str], str] = str) -> str:
        if not self.at:
            return "Here"
        values = [style(value) for value in self.at[:_MOST_SHOWN]]
        return "At " + ", ".join(values + ["…"] * (len(self.at) > _MOST_SHOWN))


def _described(point: Point, *formulas: ast.expr) -> list[str]:
    point.read, point.calls = {}, {}
    for formula in formulas:
        with suppress(ArithmeticError):
            point.value(formula)
    found = {}
    for values, brackets in ((point.read, "[]"), (point.calls, "()")):
        for (name, at), value in values.items():
            plain = all(is_exact(x) and x.denominator < 10**6 for x in at)
            if plain and not name.endswith("()") and not isinstance(value, list):
                inside = ", ".join(map(in_words, at)).join(brackets) if at else ""
                found[name + inside] = f"{name}{inside} = {in_words(value, 6)}"
    return [found[name] for name in sorted(found, key=lambda name: (name[-1] in "])", name))]


def _breaks(a: Any, relation: str, b: Any, rough: bool) -> bool:
    gap = subtract(a, b)
    noise = (1e-3 if rough else TINY) * (1 + abs(rounded(a)) + abs(rounded(b)))
    if not is_exact(gap) and abs(gap) <= noise:
        return False
    return int(gap > 0) - int(gap < 0) not in ALLOWED[relation]


def failure(
    point: Point, left: ast.expr, relation: str, right: ast.expr, values: tuple[Any, Any]
) -> Counterexample | None:
    """How the relation fails, if it does so by the same amount when worked out more finely."""
    a, b = map(entries, values)
    for i in range(len(a)) if len(a) == len(b) else ():
        if _breaks(a[i], relation, b[i], point.rough):
            x, y = (entries(point.value(side, fine=True))[i] for side in (left, right))
            gap, first = rounded(subtract(x, y)), rounded(subtract(a[i], b[i]))
            if abs(gap - first) <= abs(gap) / 1000 and meets_assumptions(point):
                digits = next((d for d in (4, 8, 16) if in_words(x, d) != in_words(y, d)), 30)
                x, y = (in_words(value, digits if gap else 4) for value in (x, y))
                return Counterexample(_described(point, left, right), x, y, (i + 1) * (len(a) > 1))
    return None


def undefined(point: Point, formula: ast.expr) -> Counterexample | None:
    """The point, if the formula has no value there even when worked out more finely."""
    try:
        point.value(formula, fine=True)
    except Undefined:
        if meets_assumptions(point):
            return Counterexample(_described(point, formula), None, None)
    return None


def require_a_point(context: Context) -> None:
    """Assumptions that cannot all hold would prove anything, so some point must meet them."""
    if context.given and next(Sampler(context).points(150, 150_000), None) is None:
        raise FormulaError(
            "No values were found that meet all the assumptions, so it seems that they cannot hold "
            'together. If they can, show how, as in example={"x": 2, "f(t)": "exp(-t)"}.'
        )


def first_false_step(
    context: Context, lines: Sequence[ast.expr], relations: Sequence[str]
) -> tuple[int, Counterexample] | None:
    """The earliest line found to be undefined, or not to follow from the line before."""
    found, end = None, len(lines)
    for point in Sampler(context).points(_ATTEMPTS, _WORK * len(lines)):
        before = None
        for i, line in enumerate(lines[:end]):
            value = example = None
            with suppress(ArithmeticError):
                try:
                    value = point.value(line)
                except Undefined:
                    example = undefined(point, line)
                if value is not None and before is not None:
                    example = failure(point, lines[i - 1], relations[i], line, (before, value))
            if example:
                found, end = (i, example), i
                break
            before = value
    return found


def first_false_equation(
    context: Context, lines: Sequence[ast.Compare]
) -> tuple[int, Counterexample] | None:
    """The earliest equation found to hold where the one before it fails, or the other way round.

    The counterexample's left and right say whether the earlier and the later one hold.
    """
    sampler, found = Sampler(context), {}
    for i, line in enumerate(lines):
        for point in sampler.points(_ATTEMPTS // 2, _WORK // 2, line):
            for j in {max(i - 1, 0), min(i + 1, len(lines) - 1)} - {i}:
                left, right = lines[j].left, lines[j].comparators[0]
                with suppress(ArithmeticError):
                    values = point.value(left), point.value(right)
                    each(subtract, *values)
                    if max(i, j) not in found and failure(point, left, "=", right, values):
                        at = _described(point, left, right, line.left, *line.comparators)
                        words = ("holds", "fails") if i < j else ("fails", "holds")
                        found[max(i, j)] = Counterexample(at, *words)
    return min(found.items(), default=None)
