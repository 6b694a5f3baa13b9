"""Integrals and limits. SymPy's answers hold for most values of a name, and we need all values."""

from functools import lru_cache
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef

from mini_ml_book.proofs.symbolic.hypotheses import (
    NONZERO,
    POSITIVE,
    TOTALS,
    Signs,
    outermost,
    peel,
)

NOT_REAL = (sp.nan, sp.zoo, sp.I, sp.AccumBounds, sp.Piecewise, sp.Limit)
_CONTINUOUS = (
    sp.Add,
    sp.Mul,
    sp.Pow,
    sp.exp,
    sp.log,
    sp.cos,
    sp.sin,
    sp.erf,
    sp.Abs,
    sp.Max,
    sp.Min,
)
_LONGEST = 60  # operations in a formula that SymPy is asked to integrate or take the limit of


def between(low: Any, high: Any, u: Any) -> Any:
    """A point that goes from ``low`` to ``high`` as u goes from 0 to ∞; None for all the line."""
    if low.is_infinite and high.is_infinite:
        return None
    if low.is_infinite or high.is_infinite:
        end, far = (high, low) if low.is_infinite else (low, high)
        return end + sp.sign(far) * u
    return (low + high * u) / (1 + u)


def is_finite(expression: Any) -> bool:
    """Whether nothing infinite or undefined is left in it, apart from the ends of integrals."""
    if isinstance(expression, sp.Integral):
        return is_finite(expression.function)
    if expression in (sp.oo, -sp.oo, sp.nan, sp.zoo, sp.I):
        return False
    return not isinstance(expression, NOT_REAL[3:]) and all(map(is_finite, expression.args))


def conditions(expression: Any) -> list[tuple[Any, Signs]]:
    """What must hold for the expression to be defined, here and close by."""
    found = [(log.args[0], POSITIVE) for log in expression.atoms(sp.log)]
    for power in expression.atoms(sp.Pow):
        if not (power.exp.is_integer and power.exp.is_nonnegative):
            found.append((power.base, NONZERO if power.exp.is_integer else POSITIVE))
    return sorted(found, key=str)


def is_proper(integral: Any) -> bool:
    """Whether the range is finite, and nothing in the integrand can grow without bound on it."""
    term, t, low, high = peel(integral)
    anywhere = {t: sp.Dummy(real=True)}
    risks = [part.xreplace(anywhere) for part, _ in conditions(term) if part.has(t)]
    finite = not (low.is_infinite or high.is_infinite or term.has(sp.Integral, sp.factorial))
    return finite and all(part.is_positive for part in risks)


def _is_simple(factor: Any, t: Any) -> bool:
    """Whether SymPy integrates products of such factors quickly and reliably."""
    base, power = factor.as_base_exp()
    if base is sp.E:
        return bool(power.is_polynomial(t) and sp.degree(power, t) == 1)
    if isinstance(base, sp.log | sp.cos | sp.sin) and power in (1, 2):
        base = base.args[0]
    elif base == t:
        return not power.has(t) and all(abs(x) < 20 for x in power.atoms(sp.Rational))
    return power in (1, 2, -1, -2) and base.is_polynomial(t) and sp.degree(base, t) <= 2


@lru_cache(256)
def integrated(integral: Any) -> Any:
    """The integral with all terms worked out that hold no unknown function; None on failure."""
    term, t, low, high = peel(integral)
    term = with_integrals_done(term)
    if term is None or sp.count_ops(term) > 2 * _LONGEST:
        return None
    bells, plain, rest = [], [], []
    hidden = {part: sp.Dummy(real=True) for part in outermost(term, TOTALS)}
    for part in sp.Add.make_args(sp.expand(term.xreplace(hidden))):
        if any(
            f.has(t)
            for f in [*part.atoms(AppliedUndef), *(p for p in hidden if part.has(hidden[p]))]
        ):
            rest.append(part)
        elif (value := _bell(part, t, low, high)) is not None:
            bells.append(value)
        else:
            factors = [f for f in sp.Mul.make_args(part) if f.has(t)]
            kinds = {type(f.as_base_exp()[0]) for f in factors} - {type(t)}
            if len(kinds) > 1 or not all(_is_simple(f, t) for f in factors):
                return None
            plain.append(part)
    value = sp.integrate(sp.Add(*plain), (t, low, high)) if plain else sp.S.Zero
    if value.has(sp.Integral) or not is_finite(value):
        return None
    value += sp.Add(*bells) + (sp.Integral(sp.Add(*rest), (t, low, high)) if rest else 0)
    return value.xreplace({name: part for part, name in hidden.items()})


def _bell(term: Any, t: Any, low: Any, high: Any) -> Any:
    """The integral of tⁿ exp(-a t² + b t) times a constant, with a > 0; None for anything else.

    SymPy's answer would divide by b.
    """
    constant, moving = term.as_independent(t, as_Add=False)
    power, bell = moving.as_independent(sp.exp, as_Add=False)
    n, factors = power.as_coeff_exponent(t)[1], sp.Mul.make_args(bell)
    if power != t**n or n not in range(9) or not all(isinstance(f, sp.exp) for f in factors):
        return None
    exponent = sp.expand(sp.Add(*(f.args[0] for f in factors)))
    a, b = -exponent.coeff(t, 2), exponent.coeff(t, 1)
    if not a.is_positive or (a + b).has(t) or sp.expand(exponent + a * t**2 - b * t) != 0:
        return None

    def primitive(k: int, end: Any) -> Any:
        if k <= 0:
            step = sp.sign(end) if end.is_infinite else sp.erf(sp.sqrt(a) * (end - b / (2 * a)))
            return sp.sqrt(sp.pi / a) / 2 * sp.exp(b**2 / (4 * a)) * step
        edge = 0 if end.is_infinite else (t ** (k - 1) * bell).xreplace({t: end})
        return (b * primitive(k - 1, end) + (k - 1) * primitive(k - 2, end) - edge) / (2 * a)

    return constant * (primitive(int(n), high) - primitive(int(n), low))


def with_integrals_done(expression: Any) -> Any:
    """The expression with its integrals worked out; None if one of them cannot be."""
    values = {integral: integrated(integral) for integral in outermost(expression, (sp.Integral,))}
    return None if any(v is None for v in values.values()) else expression.xreplace(values)


def limit(expression: Any, t: Any, end: Any) -> tuple[Any, list[tuple[Any, Signs]]]:
    """The limit, or None, and the conditions on which it rests.

    SymPy is asked only about parts that hold no other name. The rest follows from continuity.
    """
    needs: list[tuple[Any, Signs]] = []

    def of(part: Any) -> Any:
        if not part.has(t):
            return part
        if not all(
            isinstance(p, (*_CONTINUOUS, AppliedUndef)) or not p.has(t) or p == t
            for p in sp.preorder_traversal(part)
        ):
            return sp.nan
        if part.free_symbols == {t} and not part.has(AppliedUndef, *TOTALS):
            small = sp.count_ops(part) < _LONGEST and not part.has(sp.Max, sp.Min)
            return sp.limit(part, t, end) if small else sp.nan
        arguments = list(part.args)
        if part.is_Add or part.is_Mul:  # parts in t alone may have a limit only when together
            alone = [a for a in arguments if a.free_symbols == {t} and not a.has(AppliedUndef)]
            arguments = [a for a in arguments if a not in alone] + [part.func(*alone)]
        values = [of(argument) for argument in arguments]
        if not all(map(is_finite, values)):
            if not all(is_finite(v) or v.is_infinite for v in values) or isinstance(
                part, AppliedUndef
            ):
                return sp.nan
            if part.is_Pow and not (values[0] == sp.oo and values[1].is_nonzero):
                return sp.nan
            value = part.func(*values)
            return value if value in (sp.oo, -sp.oo) or is_finite(value) else sp.nan
        if isinstance(part, sp.log):
            needs.append((values[0], POSITIVE))
        elif part.is_Pow and not (part.exp.is_integer and part.exp.is_nonnegative):
            needs.append((values[0], NONZERO if part.exp.is_integer else POSITIVE))
        return part.func(*values)

    value = of(expression)
    if value is sp.nan and end.is_infinite and expression.is_rational_function(t):
        s = sp.Dummy(positive=True)
        return limit(sp.cancel(expression.xreplace({t: sp.sign(end) / s})), s, sp.S.Zero)
    return value if value in (sp.oo, -sp.oo) or is_finite(value) else None, needs
