"""Look for a point at which a step fails. This can refuse a step, and can never prove one.

It shares the reading of formulas with the prover, and nothing else.
"""

import ast
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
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
_MOST_SHOWN = 24


class Counterexample(NamedTuple):
    """Values such as ``n = 1``, and what the two sides come to. None stands for undefined."""

    at: list[str]
    left: str | None
    right: str | None
    point: Point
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


def _gap(a: Any, b: Any) -> Any:
    """a - b. Two numbers that share 55 digits are equal, since no more are worked out."""
    gap = subtract(a, b)
    return Fraction(0) if not is_exact(gap) and abs(gap) < abs(rounded(a)) / 10**55 else gap


def breaks(a: Any, relation: str, b: Any, rough: bool) -> bool:
    gap = _gap(a, b)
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
        if breaks(a[i], relation, b[i], point.rough):
            x, y = (entries(point.value(side, fine=True))[i] for side in (left, right))
            gap, first = rounded(_gap(x, y)), rounded(_gap(a[i], b[i]))
            if abs(gap - first) <= abs(gap) / 1000 and meets_assumptions(point):
                digits = next((d for d in (4, 8, 16) if in_words(x, d) != in_words(y, d)), 30)
                x, y = (0 * v if point.rough and abs(v) < 1e-6 else v for v in (x, y))
                x, y = (in_words(value, digits if gap else 4) for value in (x, y))
                at = _described(point, left, right)
                return Counterexample(at, x, y, point, (i + 1) * (len(a) > 1))
    return None


def undefined(point: Point, formula: ast.expr) -> Counterexample | None:
    """The point, if the formula has no value there even when worked out more finely."""
    try:
        point.value(formula, fine=True)
    except Undefined:
        if meets_assumptions(point):
            return Counterexample(_described(point, formula), None, None, point)
    return None


def plainest(
    found: Counterexample, test: Callable[[Point], Counterexample | None], *also: ast.Compare
) -> Counterexample:
    """One to check by hand, if ``test`` finds any: two or three terms, and round numbers."""
    context, others = found.point.context, list[Counterexample]()
    for point in Sampler(context, plain=True).points(_ATTEMPTS, _WORK, *also):
        with suppress(ArithmeticError):
            others += filter(None, [test(point)])

    def effort(example: Counterexample) -> tuple[bool, bool, int]:
        single = any(f"{size} = 1" in example.at for size in {*"KMNn", *context.counts})
        numbers = [*(text.split(" = ")[1] for text in example.at), example.left, example.right]
        return single, example.left is None, len(str(numbers))

    return min([*others, found], key=effort)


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

    def test(point: Point, i: int) -> Counterexample | None:
        try:
            value = point.value(lines[i])
        except Undefined:
            return undefined(point, lines[i])
        values = (point.value(lines[i - 1]), value) if i else None
        return values and failure(point, lines[i - 1], relations[i], lines[i], values)

    found, end = None, len(lines)
    for point in Sampler(context).points(_ATTEMPTS, 2 * _WORK * len(lines)):
        for i in range(end):
            with suppress(ArithmeticError):
                if example := test(point, i):
                    found, end = example, i
                    break
    return found and (end, plainest(found, lambda point: test(point, end)))


def first_false_equation(
    context: Context, lines: Sequence[ast.Compare]
) -> tuple[int, Counterexample] | None:
    """The earliest equation found to hold where the one before it fails, or the other way round.

    The counterexample's left and right say whether the earlier and the later one hold.
    """

    def test(point: Point, i: int, j: int) -> Counterexample | None:
        left, right = lines[j].left, lines[j].comparators[0]
        each(subtract, *(values := (point.value(left), point.value(right))))
        if not failure(point, left, "=", right, values):
            return None
        at = _described(point, left, right, lines[i].left, *lines[i].comparators)
        return Counterexample(at, *(("holds", "fails") if i < j else ("fails", "holds")), point)

    sampler, found = Sampler(context), {}
    for i, line in enumerate(lines):
        for point in sampler.points(_ATTEMPTS // 2, _WORK // 2, line):
            for j in {max(i - 1, 0), min(i + 1, len(lines) - 1)} - {i}:
                with suppress(ArithmeticError):
                    if max(i, j) not in found and (example := test(point, i, j)):
                        found[max(i, j)] = plainest(example, partial(test, i=i, j=j), line)
    return min(found.items(), key=lambda entry: entry[0], default=None)
