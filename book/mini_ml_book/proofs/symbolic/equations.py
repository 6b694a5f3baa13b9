"""Show that two equations have the same solutions, by steps that can each be undone."""

from typing import Any

import sympy as sp

from mini_ml_book.proofs.symbolic.hypotheses import (
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    TOTALS,
    ZERO,
    Hypotheses,
    outermost,
)
from mini_ml_book.proofs.symbolic.prove import has_sign
from mini_ml_book.proofs.symbolic.rewrite import standard
from mini_ml_book.proofs.symbolic.signs import factored
from mini_ml_book.proofs.symbolic.sums import multiply_out


def alternatives(zero: Any, unknown: Any, hypotheses: Hypotheses) -> list[Any]:
    """Expressions of which one is zero exactly when ``zero`` is, with the unknown set free.

    No factor is dropped unless it is proved not to be zero, so no solution can be lost.
    """
    found = []
    for factor in sp.Mul.make_args(factored(zero)):
        base, power = factor.as_base_exp()
        if power.is_negative or base is sp.E:
            continue
        base = base if power.is_positive else factor
        if not has_sign(base, NONZERO, hypotheses):
            simpler = _undone(base, unknown, hypotheses)
            found += [z for part in simpler or [] for z in alternatives(part, unknown, hypotheses)]
            found += [_alone(base, unknown, hypotheses)] if simpler is None else []
    return found


def _linear(zero: Any, unknown: Any, hypotheses: Hypotheses) -> tuple[Any, Any] | None:
    """g and v, if the equation says that one part g, which holds the unknown, equals v."""
    rest, own = multiply_out(zero).as_independent(unknown, as_Add=True)
    terms = [term.as_independent(unknown, as_Add=False) for term in sp.Add.make_args(own)]
    slope = sp.Add(*(slope for slope, _ in terms))
    if own != 0 and len({part for _, part in terms}) == 1 and has_sign(slope, NONZERO, hypotheses):
        return terms[0][1], -rest / slope
    return None


def _alone(zero: Any, unknown: Any, hypotheses: Hypotheses) -> Any:
    found = _linear(zero, unknown, hypotheses)
    return found[0] - found[1] if found else zero


def _undone(zero: Any, unknown: Any, hypotheses: Hypotheses) -> list[Any] | None:
    """Equations without the outermost logarithm, exponential or power; None if there is none."""
    rest, own = multiply_out(zero).as_independent(unknown, as_Add=True)
    logs = [term.as_coeff_Mul() for term in sp.Add.make_args(own)]
    if len(logs) > 1 and all(c.is_Integer and isinstance(log, sp.log) for c, log in logs):
        return [sp.Mul(*(log.args[0] ** c for c, log in logs)) - sp.exp(-rest)]
    if not (found := _linear(zero, unknown, hypotheses)):
        return None
    part, value = found
    if isinstance(part, sp.log):
        return [part.args[0] - sp.exp(value)]
    base, power = part.as_base_exp()
    if not base.has(unknown) and has_sign(base, POSITIVE, hypotheses):
        if has_sign(value, NONPOSITIVE, hypotheses):
            return []
        if has_sign(value, POSITIVE, hypotheses) and has_sign(base - 1, NONZERO, hypotheses):
            return [power - sp.log(value) / sp.log(base)]
    elif part.is_Pow and not power.has(unknown) and has_sign(power, POSITIVE, hypotheses):
        if has_sign(value, NONNEGATIVE, hypotheses):
            root = value ** (1 / power)
            if power.is_odd or has_sign(base, NONNEGATIVE, hypotheses):
                return [base - root]
            return [base - root, base + root] if power.is_even else None
        if power.is_odd and has_sign(value, NEGATIVE, hypotheses):
            return [base + (-value) ** (1 / power)]
    return None


def solved(zero: Any, unknown: Any, hypotheses: Hypotheses) -> list[Any]:
    """The alternatives of an equation, whose sums are first cleared of what they can be."""
    sums = {total: standard(total, hypotheses) for total in outermost(zero, TOTALS)}
    return alternatives(zero.xreplace(sums), unknown, hypotheses)


def are_the_same(before: list[Any], after: list[Any], hypotheses: Hypotheses) -> bool:
    """Whether each alternative of one equation is, but for its sign, one of the other's."""
    same = [
        [has_sign(a - b, ZERO, hypotheses) or has_sign(a + b, ZERO, hypotheses) for a in before]
        for b in after
    ]
    return bool(before and after) and all(map(any, same)) and all(map(any, zip(*same, strict=True)))
