"""Compare a reader's formula with another, at many points and without SymPy."""

import ast
import re
from contextlib import suppress
from fractions import Fraction

from mini_ml_book.proofs.numeric.arithmetic import Undefined, add
from mini_ml_book.proofs.numeric.counterexamples import (
    Counterexample,
    failure,
    plainest,
    undefined,
)
from mini_ml_book.proofs.numeric.evaluate import Point, entries
from mini_ml_book.proofs.numeric.sampling import Sampler
from mini_ml_book.proofs.parse.context import Context
from mini_ml_book.proofs.parse.syntax import FormulaError, parse
from mini_ml_book.proofs.render.latex import Typesetter

_MOST_WORK = 100_000


def _hole(point: Point, known: ast.expr, yours: ast.expr) -> Counterexample | None:
    """The point, if the formula is also undefined a little to one side of it."""
    context, hole, start = point.context, undefined(point, yours), dict(point.values)
    for side in (1, -1):
        for i, (key, x) in enumerate(start.items()):
            if key[0] not in context.counts | context.whole | set(context.listed):
                point.values[key] = add(x, Fraction(side, 1009 + 100 * i))
        if undefined(point, yours) and not undefined(point, known):
            return hole
    return None


def refute(
    context: Context,
    known: ast.expr,
    relation: str,
    yours: ast.expr,
    *also: ast.Compare,
    quick: bool = False,
) -> Counterexample | None:
    """A point at which the assumptions and ``also`` hold, and the relation fails; or None.

    ``yours`` may be undefined on the edges, as x/x is at 0, but not over a whole stretch. The work
    is bounded, and what cannot be worked out at most points raises FormulaError. The point is a
    plain one, unless the answer is wanted ``quick``.
    """
    tried, agreed, holes = 0, 0, []

    def test(point: Point) -> Counterexample | None:
        nonlocal tried, agreed
        wanted = point.value(known)
        tried += 1
        try:
            value = point.value(yours)
        except Undefined:
            holes.append(undefined(point, yours))
            return _hole(point, known, yours)
        if len(entries(value)) != len(entries(wanted)):
            raise FormulaError("One of the two is a number, vector or matrix of another shape.")
        found = failure(point, known, relation, yours, (wanted, value))
        agreed += not found
        return found

    # Cheap formulas get more points, and an inequality, which may fail in a small corner, most.
    work, ample = 0, 0 if also else 4000 if relation == "=" else 12_000
    for point in Sampler(context, smallest=2).points(24 if also else 150, _MOST_WORK, *also):
        with suppress(ArithmeticError):
            if found := test(point):
                return found if quick else plainest(found, test, *also)
        work += point.work
        if not point.values or (tried >= 10 and work > ample) or (tried >= 2 and work > 30_000):
            break
    if 2 * agreed <= tried:
        if any(holes):
            return next(filter(None, holes))
        raise FormulaError("It cannot be worked out: its numbers grow too large or too small.")
    return None


def number(text: str | None) -> str:
    """A number of a counterexample, as a formula in Markdown."""
    return "$" + re.sub(r"e\+?(.*)", r" \\times 10^{\1}", str(text)) + "$"


def where(found: Counterexample, tex: Typesetter) -> str:
    """The opening of a sentence that gives the point, in Markdown."""

    def typeset(text: str) -> str:
        name, _, value = text.rpartition(" = ")
        return f"${tex(parse(name))} = {number(value)[1:]}"

    return found.opening(typeset)
