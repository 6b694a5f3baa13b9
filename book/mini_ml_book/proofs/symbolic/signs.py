"""Work out which signs a real expression can take. The answer may be too wide, never too narrow."""

from functools import lru_cache
from itertools import product
from math import comb, prod
from typing import Any

import sympy as sp

from mini_ml_book.proofs.symbolic.hypotheses import (
    ANY,
    NONNEGATIVE,
    POSITIVE,
    TOTALS,
    UNKNOWNS,
    ZERO,
    Hypotheses,
    Signs,
    outermost,
)

_NOTHING = Hypotheses()
MOST_TERMS = 3000  # of an expression that is multiplied out


class TooLarge(Exception):
    """Multiplying this out would take too long."""


def _terms(expression: Any) -> tuple[int, int]:
    """At most how many terms the numerator and the denominator have, when multiplied out."""
    if expression.is_Pow and expression.exp.is_Rational:
        times = abs(expression.exp.p) // expression.exp.q
        top, bottom = (comb(min(n, MOST_TERMS) + times - 1, times) for n in _terms(expression.base))
        return (top, bottom) if expression.exp > 0 else (bottom, top)
    if not (expression.is_Add or expression.is_Mul):
        return 1, 1
    parts = [_terms(part) for part in expression.args]
    if expression.is_Mul:
        return prod(top for top, _ in parts), prod(bottom for _, bottom in parts)
    return sum(top for top, _ in parts), max(bottom for _, bottom in parts)


def modest(expression: Any) -> Any:
    """The expression, unless it is too large to multiply out."""
    parts = [expression, *(a for f in expression.atoms(sp.Function, sp.Pow) for a in f.args)]
    powers = [power.exp for power in expression.atoms(sp.Pow)]
    fractions = [x for power in powers for x in power.atoms(sp.Rational) if x.q > 1]
    if any(max(abs(x.p), x.q) > 100 for x in fractions):  # x^2.001 is of degree 2001 in x^0.001
        raise TooLarge
    if any(max(_terms(part)) > MOST_TERMS for part in parts if part.args):
        raise TooLarge
    return expression


def on_plain_symbols(change: Any, expression: Any) -> Any:
    """Apply a SymPy rewriting with each sum and each indexed entry treated as one symbol."""
    parts = sorted(outermost(expression, (*TOTALS, sp.Indexed)), key=sp.default_sort_key)
    names = {
        part: sp.Symbol(f"_part{i}", real=True, positive=signs(part) == POSITIVE or None)
        for i, part in enumerate(parts)
    }
    return change(modest(expression.xreplace(names))).xreplace({v: k for k, v in names.items()})


@lru_cache(4096)
def factored(expression: Any) -> Any:
    """The expression as a product, over one denominator."""
    return on_plain_symbols(_factor, expression)


@lru_cache(4096)
def _factor(expression: Any) -> Any:
    together = modest(sp.together(sp.expand_power_exp(expression)))
    high = any(p.exp.is_Rational and abs(p.exp) > 30 for p in together.atoms(sp.Pow))
    return together if high or sum(_terms(together)) > 300 else sp.factor(together)


def times(a: Signs, b: Signs) -> Signs:
    return frozenset(s * t for s, t in product(a, b))


def plus(a: Signs, b: Signs) -> Signs:
    pairs = list(product(a, b))
    return ANY if any(s * t < 0 for s, t in pairs) else frozenset(s or t for s, t in pairs)


@lru_cache(4096)
def signs(expression: Any, hypotheses: Hypotheses = _NOTHING, rewrite: bool = True) -> Signs:
    """The possible signs, from the expression's form and from facts about other expressions."""
    found = _from_form(expression, hypotheses)
    if len(found) > 1 and expression.is_Add and rewrite:
        found &= signs(factored(expression), hypotheses, rewrite=False)
    for fact in hypotheses.about(expression) if len(found) > 1 else ():
        shared = fact.value.atoms(*UNKNOWNS) & expression.atoms(*UNKNOWNS)
        if fact.signs == ANY or not shared or len(found) < 2:
            continue
        ratio = factored(expression) / factored(fact.value)
        if ratio.is_finite and (ratio.is_number or sp.count_ops(ratio) < sp.count_ops(expression)):
            found &= times(signs(ratio, hypotheses, False), fact.signs)
        for side in (1, -1) if expression.is_Add or fact.value.is_Add else ():
            rest = _from_form(expression - side * fact.value, _NOTHING, rewrite=False)
            found &= plus(times(frozenset({side}), fact.signs), rest)
    return found


def _from_form(expression: Any, hypotheses: Hypotheses, rewrite: bool = True) -> Signs:
    if expression.is_Add or expression.is_Mul:
        combine, found = (plus, ZERO) if expression.is_Add else (times, POSITIVE)
        for part in expression.args:
            found = combine(found, signs(part, hypotheses, rewrite))
            if found == ANY and expression.is_Add:
                break
    elif expression.is_Pow:
        base, power = signs(expression.base, hypotheses), expression.exp
        even = frozenset(map(abs, base))
        found = base if power.is_odd else even if power.is_even else base | even
        found = found if power.is_integer or base <= NONNEGATIVE else ANY
        found = found if power.is_nonzero else found | POSITIVE
        found = found - ZERO if power.is_negative and found != ZERO else found
    elif isinstance(expression, sp.exp):
        found = POSITIVE
    elif isinstance(expression, sp.log):
        found = signs(expression.args[0] - 1, hypotheses)
    elif isinstance(expression, sp.KroneckerDelta | sp.Heaviside):
        return NONNEGATIVE
    elif isinstance(expression, sp.Abs):
        found = frozenset(map(abs, signs(expression.args[0], hypotheses)))
    elif isinstance(expression, TOTALS):
        term, (_, low, high), inside = hypotheses.enter(expression)
        length = high - low + int(isinstance(expression, sp.Sum))
        lengths = POSITIVE if length is sp.oo else signs(length, hypotheses)
        found = signs(term, inside)
        return times(plus(found, found), lengths)
    else:
        found = ANY
    # SymPy's own view overlooks that a sum may be empty, and is slow on anything long.
    long = (expression.is_Add or expression.is_Mul) and sp.count_ops(expression) > 6
    if expression.has(*TOTALS) or (long and not expression.is_number):
        return found
    ruled_out = {
        1: expression.is_extended_nonpositive,
        -1: expression.is_extended_nonnegative,
        0: expression.is_zero is False,
    }
    return frozenset(sign for sign in found if not ruled_out[sign])
