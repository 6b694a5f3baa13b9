"""Write an expression in a standard form, using the given equations. Its value never changes."""

from functools import lru_cache
from typing import Any

import sympy as sp

from mini_ml_book.proofs.symbolic.hypotheses import (
    NEGATIVE,
    POSITIVE,
    TOTALS,
    ZERO,
    Fact,
    Hypotheses,
    outermost,
)
from mini_ml_book.proofs.symbolic.signs import factored, signs
from mini_ml_book.proofs.symbolic.sums import Standardiser, multiply_out


@lru_cache(1024)
def standard(expression: Any, hypotheses: Hypotheses) -> Any:
    """The standard form, without the help of given equations."""
    return _twice(Standardiser(_split), expression, hypotheses)


@lru_cache(1024)
def with_equations(expression: Any, hypotheses: Hypotheses) -> Any:
    """The standard form, with each given equation solved for one of its parts and put in."""
    for fact in filter(_is_symmetry, hypotheses.facts):
        if not any(index in hypotheses.ranges for index in fact.every):
            expression = expression.replace(
                lambda e, base=fact.subject.base: isinstance(e, sp.Indexed) and e.base == base,
                lambda e: (e + e.base[e.indices[::-1]]) / 2,
            )
    return _twice(
        Standardiser(lambda e, inside: _put_in(_split(e, inside), inside)), expression, hypotheses
    )


def _is_symmetry(fact: Fact) -> bool:
    """Whether it says that B[j, k] equals B[k, j]."""
    entry = fact.subject
    if fact.signs != ZERO or not isinstance(entry, sp.Indexed) or len(fact.every) != 2:
        return False
    return entry.indices == fact.every and fact.value == entry - entry.base[fact.every[::-1]]


def _twice(standardise: Standardiser, expression: Any, hypotheses: Hypotheses) -> Any:
    # Splitting a logarithm can uncover more sums to split.
    once = standardise(expression, hypotheses)
    return standardise(once, hypotheses) if once.has(*TOTALS) else once


def _outside_sums(expression: Any, change: Any) -> Any:
    """Apply a change to every part, from the inside out, that is not in a sum or a subscript."""
    if not expression.args or isinstance(expression, (*TOTALS, sp.Indexed)):
        return expression
    arguments = [_outside_sums(argument, change) for argument in expression.args]
    return change(expression if arguments == list(expression.args) else expression.func(*arguments))


def _split(expression: Any, hypotheses: Hypotheses) -> Any:
    """log(a bᶜ) = log a + c log b and (a b)ᶜ = aᶜ bᶜ, for the factors known to be positive."""

    def change(part: Any) -> Any:
        is_log = isinstance(part, sp.log)
        if not is_log and not (part.is_Pow and not part.exp.is_integer):
            return part
        positive, rest = [], sp.S.One
        for factor in sp.Mul.make_args(factored(part.args[0])):
            base, power = factor.as_base_exp()
            if (sign := signs(base, hypotheses)) == POSITIVE:
                positive.append((base, power))
            elif sign == NEGATIVE and power.is_integer and base != -1:
                positive.append((-base, power))
                rest *= (-1) ** power
            else:
                rest *= factor
        if not is_log:
            return (
                sp.Mul(*(base ** (power * part.exp) for base, power in positive)) * rest**part.exp
            )
        logs = (
            sp.expand_log(sp.log(b), factor=True) if b.is_number else sp.log(b) for b, _ in positive
        )
        return sp.Add(
            *(power * log for (_, power), log in zip(positive, logs, strict=True))
        ) + sp.log(rest)

    return _outside_sums(expression, change)


def _put_in(expression: Any, hypotheses: Hypotheses) -> Any:
    general = Hypotheses(
        tuple(f for f in hypotheses.facts if f.signs == ZERO and not _is_symmetry(f)),
        hypotheses.ranges,
    )
    equations = [
        (standard(fact.value, hypotheses), fact.subject and standard(fact.subject, hypotheses))
        for fact in general.about(expression)
    ]
    while equations:
        (zero, left), t = equations.pop(0), sp.Dummy(real=True)
        parts = outermost(zero, (*TOTALS, sp.Indexed, sp.Symbol, sp.Function))
        parts.sort(key=sp.default_sort_key, reverse=True)
        parts.sort(key=lambda part: (not (left and left.has(part)), not isinstance(part, TOTALS)))
        for part in parts + sorted(zero.atoms(sp.Pow), key=sp.default_sort_key):
            rest, own = multiply_out(zero.xreplace({part: t})).as_independent(t, as_Add=True)
            slope = sp.Add(*(term / t for term in sp.Add.make_args(own)))
            if own != 0 and not slope.has(t) and 0 not in signs(slope, hypotheses):
                value = {part: -rest / slope}
                expression = expression.xreplace(value)
                equations = [(other.xreplace(value), side) for other, side in equations]
                break
    return expression
