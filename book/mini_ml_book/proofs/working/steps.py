"""Whether one line follows from another and, if not, what to tell the reader."""

import ast
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from mini_ml_book.proofs.compare import number, refute, where
from mini_ml_book.proofs.numeric.counterexamples import Counterexample
from mini_ml_book.proofs.parse.context import Context
from mini_ml_book.proofs.parse.syntax import FormulaError, parse
from mini_ml_book.proofs.render.latex import SIGNS
from mini_ml_book.proofs.typed.vocabulary import Vocabulary, free_names
from mini_ml_book.proofs.working.diagnosis import diagnose


class Refused(Exception):
    """``explain`` gives the reason in Markdown. That takes time, so it waits until it is needed."""

    def __init__(self, explain: Callable[[], str], what: str = "does not follow") -> None:
        self.explain, self.what = explain, what


def _context(names: Vocabulary, *formulas: ast.expr) -> Context:
    """A side calculation may be about any one term of a sum, so its index takes each value."""
    loose = {name for formula in formulas for name in free_names(formula)} - names.free
    ranges = {i: tuple(map(parse, names.ranges[i].split(", "))) for i in loose & set(names.ranges)}
    context = names.context
    known = [*context.formulas, *formulas]  # points are also drawn near the numbers in these
    whole, ranges = context.whole | set(ranges), context.ranges | ranges
    return replace(context, formulas=known, whole=whole, ranges=ranges)  # type: ignore[arg-type]


def holds(names: Vocabulary, left: ast.expr, relation: str, right: ast.expr) -> bool:
    return not refute(_context(names, left, right), left, relation, right, quick=True)


def _undefined(found: Counterexample, names: Vocabulary) -> str:
    return (
        f"{where(found, names.tex)} it is not defined. Look for a division by zero, or the "
        "logarithm or root of a negative number."
    )


def check_step(
    names: Vocabulary, above: ast.expr, relation: str, yours: ast.expr, whose: str, wanted: str = ""
) -> None:
    """Raise Refused unless ``above``, which is called ``whose``, has that relation to it.

    An inequality must also point the way that is ``wanted``, if one is.
    """
    context = _context(names, above, yours)
    if not (first := refute(context, above, relation, yours, quick=True)):
        if wanted and relation[0] not in ("=", wanted[0]) and not holds(names, above, "=", yours):
            words = f"After a step with ${SIGNS[relation]}$, no chain can show ${SIGNS[wanted]}$."
            raise Refused(lambda: words, "is true, but leads away from the goal")
        return

    def slip() -> str:
        signs = [sign for sign in ("<=", ">=") if holds(names, above, sign, yours)]
        if relation != "=" and signs:
            turned = all(sign[0] != relation[0] for sign in signs)
            return "The inequality is the wrong way round." if turned else "The two can be equal."
        if relation != "=":
            return ""
        if wanted[:1] + "=" in signs:
            return f"The two are not equal. Did you mean to begin with ${SIGNS[signs[0]]}$?"
        return diagnose(above, yours, first.point, lambda x: holds(names, above, "=", x), names)

    def explain() -> str:
        found = refute(context, above, relation, yours) or first
        if found.left is None or first.left is None:
            return _undefined(first if found.left else found, names)
        entry = f"entry {found.entry} of " if found.entry else ""
        values = f"{entry}{whose} is {number(found.left)} and yours is {number(found.right)}"
        return f"{slip()} {where(found, names.tex)} {values}.".strip()

    raise Refused(explain)


def check_equation(names: Vocabulary, above: ast.Compare, yours: ast.Compare) -> None:
    """Raise Refused unless the two equations have the same solutions."""

    def against(solved: ast.Compare, other: ast.Compare, quick: bool) -> Counterexample | None:
        return refute(names.context, other.left, "=", other.comparators[0], solved, quick=quick)

    def loses() -> str:
        found = against(above, yours, False)
        assert found
        if found.left is None:
            return _undefined(found, names)
        words = diagnose(above, yours, found.point, lambda x: not against(above, x, True), names)  # type: ignore[arg-type]
        sides = f"the left of yours is {number(found.left)} and the right {number(found.right)}"
        return f"{words} {where(found, names.tex)} the equation above holds, but {sides}.".strip()

    def gains() -> str:
        found = against(yours, above, False)
        assert found
        return f"{where(found, names.tex)} your equation holds, but the one above does not."

    if against(above, yours, True):
        raise Refused(loses)
    with suppress(FormulaError):  # the search may find no solution of the reader's
        if against(yours, above, True):
            raise Refused(gains)
