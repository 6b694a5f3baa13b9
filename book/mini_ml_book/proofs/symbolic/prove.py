"""Decide whether a step is proved. Every tactic is exact: no number is ever merely close.

An expression's sign is read off its form, or the question is turned into simpler ones.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, TypeAlias

import sympy as sp

from mini_ml_book.proofs.symbolic.calculus import conditions, integrated, is_finite, is_proper
from mini_ml_book.proofs.symbolic.hypotheses import (
    NEGATIVE,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    TOTALS,
    ZERO,
    Fact,
    Hypotheses,
    Signs,
    outermost,
)
from mini_ml_book.proofs.symbolic.rewrite import standard, with_equations
from mini_ml_book.proofs.symbolic.signs import TooLarge, modest, on_plain_symbols, signs
from mini_ml_book.proofs.symbolic.sums import aligned, as_one_term

_Goals: TypeAlias = list[tuple[Any, Hypotheses]]  # if each has the sign, so has the original
_PIECEWISE = (sp.Abs, sp.sign, sp.Heaviside, sp.Max, sp.Min, sp.KroneckerDelta)
_DEEPEST = 4  # tactics, one after another
_MOST_PARTS = 3000  # of all the goals of one search, after the first
_LONGEST = 100  # operations in a formula that SymPy is asked to simplify


def has_sign(expression: Any, wanted: Signs, hypotheses: Hypotheses) -> bool:
    """Whether every entry of ``expression`` is proved to have one of the ``wanted`` signs."""
    if expression.is_Matrix:
        return all(has_sign(entry, wanted, hypotheses) for entry in expression)
    search = _Search(wanted, {})
    return any(search.proves(expression, hypotheses, depth) for depth in range(_DEEPEST + 1))


def exists(integral: Any, hypotheses: Hypotheses) -> bool:
    """Whether an integral converges, taking it that those of unknown functions do."""
    return is_proper(integral) or _integrals_done(integral, hypotheses) is not None


def _integrals_done(expression: Any, hypotheses: Hypotheses) -> Any:
    values = {}
    for integral in outermost(expression, (sp.Integral, sp.Sum)):
        if isinstance(integral, sp.Integral):
            if (value := integrated(modest(integral))) is None:
                return None
            done = value.xreplace(dict.fromkeys(value.atoms(sp.Integral), sp.Dummy(real=True)))
            if not all(has_sign(part, needed, hypotheses) for part, needed in conditions(done)):
                return None
            values[integral] = value
    return expression.xreplace(values)


@dataclass
class _Search:
    """Looks for a proof with few tactics before one with more, and gives up after so much work."""

    wanted: Signs
    seen: dict[tuple[Any, int], tuple[bool, list[_Goals], Iterator[_Goals], Hypotheses]]
    spent: int = 0

    def proves(self, expression: Any, hypotheses: Hypotheses, depth: int) -> bool:
        key = expression, id(hypotheses)
        try:
            if key not in self.seen:
                self.spent += bool(self.seen) * (20 + len(list(sp.preorder_traversal(expression))))
                if self.spent > _MOST_PARTS or not is_finite(expression):
                    return False
                self.seen[key] = False, [], iter(()), hypotheses
                holds = self._plainly(expression, hypotheses)
                self.seen[key] = holds, [], self._tactics(expression, hypotheses), hypotheses
            holds, tried, untried, _ = self.seen[key]
            if holds or depth == 0:
                return holds
            for i in count():
                if i == len(tried):
                    if self.spent > _MOST_PARTS or (goals := next(untried, None)) is None:
                        break
                    tried.append(goals)
                if all(self.proves(goal, inside, depth - 1) for goal, inside in tried[i]):
                    return True
        except TooLarge:
            pass
        return False

    def _plainly(self, expression: Any, hypotheses: Hypotheses) -> bool:
        if self.wanted != ZERO and self._reads(expression, hypotheses):
            return True
        if 0 in self.wanted and not expression.has(*TOTALS) and _cancels(expression):
            return True
        for form in _forms(expression, hypotheses):
            if 0 in self.wanted and _cancels(form):
                return True
            about_sums = [fact for fact in hypotheses.about(form) if fact.value.has(*TOTALS)]
            alike = [Fact(standard(fact.value, hypotheses), fact.signs) for fact in about_sums]
            if self.wanted != ZERO and self._reads(
                form, hypotheses.plus(*alike) if alike else hypotheses
            ):
                return True
        return False

    def _reads(self, expression: Any, hypotheses: Hypotheses) -> bool:
        found = signs(expression, hypotheses)
        return is_finite(expression) and bool(found) and found <= self.wanted

    def _tactics(self, expression: Any, hypotheses: Hypotheses) -> Iterator[_Goals]:
        ordered = not self.wanted >= NONZERO  # terms that are not zero may still add up to zero
        yield from (simpler := list(_both_sides(expression, hypotheses)))
        if simpler and expression.has(
            sp.Sum
        ):  # the same question, and sums are costly to ask twice
            return
        if ordered:
            yield from ([goal] for goal in as_one_term(expression, hypotheses))
        yield from _by_cases(expression, hypotheses)
        if ordered and self.wanted != ZERO:
            yield from _known_bounds(expression, hypotheses)
        forms = list(dict.fromkeys(_forms(expression, hypotheses)))
        for form in forms if ordered else ():
            if form != expression:
                yield from ([goal] for goal in as_one_term(form, hypotheses))
        yield from _within_bounds(forms[-1] if self.wanted == ZERO else expression, hypotheses)
        if self.wanted != ZERO and len(forms) > 1:
            yield [(forms[-1], hypotheses)]
        if (
            expression.has(sp.Integral)
            and (done := _integrals_done(expression, hypotheses)) is not None
        ):
            yield [(done, hypotheses)]
        if (changed := aligned(expression)) != expression:
            yield [(changed, hypotheses)]
        if self.wanted == ZERO:
            self.spent += _MOST_PARTS // 10
            yield from [[]] if _simplifies(forms[-1]) else []
        if ordered:
            yield from _by_induction(expression, hypotheses)


def _forms(expression: Any, hypotheses: Hypotheses) -> Iterator[Any]:
    yield standard(expression, hypotheses)
    if any(fact.signs == ZERO for fact in hypotheses.facts):
        yield with_equations(expression, hypotheses)


def _cancels(expression: Any) -> bool:
    def numerator(plain: Any) -> Any:
        return sp.expand(modest(sp.numer(sp.together(plain))))

    try:
        return bool(
            expression == 0
            or (is_finite(expression) and on_plain_symbols(numerator, expression) == 0)
        )
    except TooLarge:
        return False


def _simplifies(expression: Any) -> bool:
    """SymPy's last resort, for roots and functions. Multiplying out has decided all the rest."""
    parts = outermost(expression, (*TOTALS, sp.Indexed, sp.Function))
    roots = any(not power.exp.is_Integer for power in expression.atoms(sp.Pow))
    worth = roots or any(isinstance(part, sp.Function) for part in parts)
    small = sp.count_ops(expression) < _LONGEST
    return worth and small and on_plain_symbols(sp.simplify, expression) == 0


def _loose(expression: Any, kinds: tuple[type, ...]) -> list[Any]:
    """The parts of these kinds that lie in no sum, innermost first."""
    if isinstance(expression, TOTALS):
        return []
    inside = [part for argument in expression.args for part in _loose(argument, kinds)]
    return list(dict.fromkeys(inside + [expression] * isinstance(expression, kinds)))


def _by_cases(expression: Any, hypotheses: Hypotheses) -> Iterator[_Goals]:
    """Split the first function that has a corner or a jump into its pieces."""
    for part in _loose(expression, _PIECEWISE)[:1]:
        u = part.args[0]
        if isinstance(part, sp.Max | sp.Min):
            _, v, *others = part.args
            ahead, behind = (u, v) if isinstance(part, sp.Max) else (v, u)
            winners = {POSITIVE: ahead, ZERO: u, NEGATIVE: behind}
            pieces = [(part.func(w, *others), [Fact(u - v, s)]) for s, w in winners.items()]
        elif isinstance(part, sp.Abs):
            pieces = [(u, [Fact(u, NONNEGATIVE)]), (-u, [Fact(u, NEGATIVE)])]
        elif isinstance(part, sp.KroneckerDelta):
            gap = u - part.args[1]
            pieces = [(sp.S.One, [Fact(gap, ZERO)]), (sp.S.Zero, [Fact(gap, NONZERO)])]
        else:
            pieces = [(part.func(s, *part.args[1:]), [Fact(u, frozenset({s}))]) for s in (1, 0, -1)]
        yield [
            (expression.xreplace({part: value}), hypotheses.plus(*facts))
            for value, facts in pieces
            if all(signs(fact.value, hypotheses) & fact.signs for fact in facts)
        ] or [(sp.nan, hypotheses)]


def _within_bounds(expression: Any, hypotheses: Hypotheses) -> Iterator[_Goals]:
    """Write each bounded quantity so that it keeps its bounds, or try each of its values."""
    facts = hypotheses.about(expression)
    goals = [(expression, tuple(fact for fact in facts if not fact.values))]
    for fact in reversed(facts):  # later bounds may mention earlier quantities
        if fact.values and len(goals) < 16 and any(goal.has(fact.subject) for goal, _ in goals):
            changes = [{fact.subject: value} for value in fact.values]
            goals = [
                (
                    goal.xreplace(change),
                    tuple(Fact(f.value.xreplace(change), f.signs) for f in others),
                )
                for goal, others in goals
                for change in changes
            ]
    if goals[0][0] != expression:
        general = tuple(fact for fact in hypotheses.facts if fact.every)
        yield [(goal, replace(hypotheses, facts=others + general)) for goal, others in goals]


def _known_bounds(expression: Any, hypotheses: Hypotheses) -> Iterator[_Goals]:
    """Use a standard inequality, as an equation with a gap that is not negative.

    They are log t ≤ t - 1, exp t ≥ 1 + t, -1 ≤ cos t ≤ 1, and that a sum with no negative term is
    at least one of its terms.
    """
    if any(symbol.name == "_slack" for symbol in expression.atoms(sp.Dummy)):
        return  # a second round seldom helps, and makes a false step slow to refuse
    parts = outermost(expression, (sp.log, sp.exp, sp.cos, *TOTALS))
    gaps = {part: sp.Dummy("_slack", nonnegative=True) for part in parts}
    logs = [p for p in parts if isinstance(p, sp.log) and signs(p.args[0], hypotheses) == POSITIVE]
    if len(logs) > 1:
        yield [(expression.xreplace({p: p.args[0] - 1 - gaps[p] for p in logs}), hypotheses)]
    for part, gap in gaps.items():
        t = part.args[0]
        options = []
        if part in logs:
            options = [[t - 1 - gap], [1 - 1 / t + gap]]
        elif isinstance(part, sp.exp):
            options = [[1 + t + gap]]
        elif isinstance(part, sp.cos):
            options = [[(1 - gap) / (1 + gap), sp.S.NegativeOne]]
        elif isinstance(part, sp.Sum):
            term, (index, low, high), inside = hypotheses.enter(part)
            used = {i for entry in _loose(expression, (sp.Indexed,)) for i in entry.indices}
            if used and signs(term, inside) <= NONNEGATIVE:
                places = [i for i in sorted(used, key=str) if hypotheses.covers(i, low, high)]
                options = [[term.xreplace({index: i}) + gap] for i in places]
        for values in options:
            yield [(expression.xreplace({part: value}), hypotheses) for value in values]


def _both_sides(expression: Any, hypotheses: Hypotheses) -> Iterator[_Goals]:
    """a - b has the sign of a² - b², or of log a - log b, if a and b are positive."""
    terms = sp.Add.make_args(expression)
    a = sp.Add(*(term for term in terms if not term.as_coeff_Mul()[0].is_negative))
    b = a - expression
    roots = [p for p in _loose(expression, (sp.Pow,)) if p.exp.is_Rational and p.exp.q == 2]
    products = [p for p in _loose(expression, (sp.exp,)) if p.has(sp.Sum)]
    if (roots or products) and a != 0 and b != 0:
        found = signs(a, hypotheses) | signs(b, hypotheses)
        if roots and found <= NONNEGATIVE:
            yield [(a**2 - b**2, hypotheses)]
        if products and found == POSITIVE:
            yield [(_log(a, hypotheses) - _log(b, hypotheses), hypotheses)]


def _log(positive: Any, hypotheses: Hypotheses) -> Any:
    constant, rest = positive.as_independent(sp.exp, as_Add=False)
    if isinstance(rest, sp.exp):
        return sp.log(constant) + rest.args[0]
    return sp.log(positive)


def _by_induction(expression: Any, hypotheses: Hypotheses) -> Iterator[_Goals]:
    """It has the sign at n = 1, and so has the change from each n to the next."""
    ends = {
        s for total in outermost(expression, (sp.Sum,)) for s in total.limits[-1][2].free_symbols
    }
    fixed = [fact.value for fact in hypotheses.facts]  # what is known must not depend on n
    free = expression.free_symbols | {s for fact in hypotheses.facts for s in fact.every}
    fixed += [sp.Tuple(*limits) for index, limits in hypotheses.ranges.items() if index in free]
    fixed += [value for fact in hypotheses.facts for value in fact.values]
    for n in sorted(ends, key=str):
        if n.is_Symbol and n.is_positive and not n.is_Dummy and not sp.Tuple(*fixed).has(n):
            change = expression.xreplace({n: n + 1}) - expression
            yield [
                (aligned(expression.xreplace({n: sp.S.One})), hypotheses),
                (aligned(change), hypotheses),
            ]
