"""Put sums of any length into a standard form: they are linear, and their order does not matter."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import permutations
from typing import Any

import sympy as sp

from mini_ml_book.proofs.symbolic.hypotheses import TOTALS, Hypotheses, outermost, peel
from mini_ml_book.proofs.symbolic.signs import modest

_Limit = tuple[Any, Any, Any]  # an index, its first value and its last
_MOST_EXCHANGED = 4


@dataclass(frozen=True)
class Standardiser:
    """``tidy`` rewrites an expression, outside its sums, by what is known at its place."""

    tidy: Callable[[Any, Hypotheses], Any]

    def __call__(self, expression: Any, hypotheses: Hypotheses) -> Any:
        """Split each sum term by term, take out what is constant, and name all indices alike."""
        totals = {}
        for total in outermost(expression, TOTALS):
            term, limit, inside = hypotheses.enter(total)
            terms = sp.Add.make_args(multiply_out(self(term, inside)))
            if isinstance(total, sp.Sum):
                totals[total] = sp.Add(*(self._sum(term, [limit], inside) for term in terms))
            else:
                totals[total] = sp.Add(*(_integral(term, limit) for term in terms))
        return self.tidy(expression.xreplace(totals), hypotheses)

    def _sum(self, term: Any, limits: list[_Limit], hypotheses: Hypotheses) -> Any:
        """The sum of a product over several indices, none of which is in another's limits."""
        indices = [index for index, _, _ in limits]
        if term == 0 or not limits:
            return term
        if term.is_Add:
            return sp.Add(*(self._sum(part, limits, hypotheses) for part in term.args))
        for factor in sp.Mul.make_args(term):
            inner, power = factor.as_base_exp()
            if isinstance(inner, sp.Sum) and power.is_Integer and power > 0 and inner.has(*indices):
                body, limit, inside = hypotheses.enter(inner)
                if len(limits) < _MOST_EXCHANGED and not sp.Tuple(*limit).has(*indices):
                    return self._sum(term / inner * body, [*limits, limit], inside)
            if isinstance(factor, sp.KroneckerDelta):
                for limit in limits:
                    for index, other in permutations(factor.args):
                        if index == limit[0] and hypotheses.covers(other, *limit[1:]):
                            rest = [each for each in limits if each is not limit]
                            return self._sum(term.xreplace({index: other}), rest, hypotheses)
        for limit in limits if len(limits) > 1 else ():
            # If one sum, done first, cancels or is given, then do it first.
            rest, own = term.as_independent(limit[0], as_Add=False)
            done = self.tidy(rest * _named(sp.Sum, own, [limit]), hypotheses)
            if done.count(sp.Sum) < term.count(sp.Sum) + (own != 1):
                others = [each for each in limits if each is not limit]
                return self._sum(multiply_out(done), others, hypotheses)
        return sp.Mul(*_groups(term, limits))


def _groups(term: Any, limits: list[_Limit]) -> Iterator[Any]:
    """The factors of a multiple sum: one for each group of indices that the term ties together."""
    factors = list(sp.Mul.make_args(term))
    while limits:
        group, inside = [limits[0]], []
        for index, _, _ in group:
            inside += [factor for factor in factors if factor.has(index)]
            factors = [factor for factor in factors if not factor.has(index)]
            group += [each for each in limits if each not in group and sp.Mul(*inside).has(each[0])]
        limits = [each for each in limits if each not in group]
        yield _named(sp.Sum, sp.Mul(*inside), group)
    yield from factors


def _integral(term: Any, limit: _Limit) -> Any:
    constant, rest = term.as_independent(limit[0], as_Add=False)
    return constant * _named(sp.Integral, rest, [limit]) if term != 0 else term


def _named(kind: Any, term: Any, limits: list[_Limit]) -> Any:
    """The sum, in the one order and with the one set of names that all its equals get."""
    if term == 1 and not sp.Tuple(*limits[0]).has(sp.oo, -sp.oo):
        return limits[0][2] - limits[0][1] + int(kind is sp.Sum)
    if kind is sp.Sum and len(limits) == 1 and term in [limits[0][0] ** p for p in range(1, 5)]:
        return sp.summation(term, limits[0])
    inner = {limit[0] for total in term.atoms(*TOTALS) for limit in total.limits}
    first = max((int(name.name[1:]) + 1 for name in inner if name.name[1:].isdigit()), default=0)
    forms = []
    for order in permutations(limits):
        names = {
            index: sp.Symbol(f"_{first + i}", **index.assumptions0)
            for i, (index, _, _) in enumerate(order)
        }
        forms.append(kind(term.xreplace(names), *((names[i], *ends) for i, *ends in order)))
    return min(forms, key=sp.default_sort_key)


def multiply_out(expression: Any) -> Any:
    """Expand products of brackets, leaving denominators and inner sums as they are."""
    names = {part: sp.Dummy(real=True) for part in outermost(expression, TOTALS)}
    expression = modest(expression.xreplace(names))
    expression = expression.replace(sp.exp, lambda t: sp.expand_power_exp(sp.exp(sp.expand_mul(t))))
    closed = set(outermost(expression, (sp.Function,)))
    closed |= {p for p in expression.atoms(sp.Pow) if not (p.exp.is_Integer and p.exp > 0)}
    more = {part: sp.Dummy() for part in closed}
    expanded = sp.expand(expression.xreplace(more)).xreplace({v: k for k, v in more.items()})
    return expanded.xreplace({v: k for k, v in names.items()})


def as_one_term(expression: Any, hypotheses: Hypotheses) -> Iterator[tuple[Any, Hypotheses]]:
    """For each range that its sums have, a term whose sum over that range is ``expression``."""
    totals = outermost(expression, TOTALS)
    ranges = {(t.func, low, high) for t in totals for _, low, high in _exchangeable(t)}
    for kind, low, high in sorted(ranges, key=str):
        length = high - low + int(kind is sp.Sum)
        if not length.is_extended_positive:
            continue
        _, (index, _, _), inside = hypotheses.enter(kind(1, (sp.Dummy(), low, high)))
        merged = []
        for term in sp.Add.make_args(multiply_out(expression)):
            choices = [
                (total, limit)
                for total in sp.Mul.make_args(term)
                if isinstance(total, kind)
                for limit in _exchangeable(total)
                if limit[1:] == (low, high)
            ]
            if choices:
                total, limit = choices[-1]
                others = [each for each in total.limits if each != limit]
                body = kind(total.function, *others) if others else total.function
                merged.append(term / total * body.xreplace({limit[0]: index}))
            elif term == 0 or not length.is_infinite:
                merged.append(term / length)
            else:
                break
        else:
            yield sp.Add(*merged), inside


def _exchangeable(total: Any) -> list[Any]:
    """The limits that can be moved to the outside of a multiple sum."""
    indices = [index for index, _, _ in total.limits]
    tangled = any(sp.Tuple(*ends).has(*indices) for _, *ends in total.limits)
    stuck = tangled or isinstance(total, sp.Integral) or len(set(indices)) < len(indices)
    return list(total.limits[-1:] if stuck else total.limits)


def aligned(expression: Any) -> Any:
    """Make each sum run from 1 to n, by splitting off the terms just before and after."""
    totals = {}
    for total in outermost(expression, (sp.Sum,)):
        term, index, low, high = peel(total)
        term, (extra, n) = aligned(term), high.as_coeff_Add()
        if not (low.is_Integer and n.is_nonnegative and abs(low) < 4 and abs(extra) < 4):
            continue
        ends = [(i, 1) for i in range(low, 1)] + [(i, -1) for i in range(1, low)]
        ends += [(n + i, 1) for i in range(1, extra + 1)] + [(n - i, -1) for i in range(-extra)]
        parts = [side * aligned(term.xreplace({index: sp.S(i)})) for i, side in ends]
        totals[total] = sp.Add(sp.Sum(term, (index, 1, n)) if n else 0, *parts)
    return expression.xreplace(totals)
