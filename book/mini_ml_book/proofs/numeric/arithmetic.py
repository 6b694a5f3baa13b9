"""Numbers for testing a formula at a point: exact fractions where possible, else many digits."""

import operator
from collections.abc import Callable
from fractions import Fraction
from math import factorial, isqrt
from typing import Any

import mpmath  # type: ignore[import-untyped]

MP = mpmath.MPContext()  # not mpmath's shared context, whose precision belongs to the reader
MP.dps = 60
TINY = MP.mpf("1e-24")  # a rounded number below this may be zero
_LONGEST = 500  # bits of a fraction that is kept exact, and of the argument of a function


class Undefined(ArithmeticError):
    """The formula has no value at this point."""


class Unsure(ArithmeticError):
    """The value is out of reach: too large, too costly or too close to call."""


def is_exact(x: Any) -> bool:
    return type(x) is Fraction


def rounded(x: Any) -> Any:
    return MP.mpf(x.numerator) / x.denominator if type(x) is Fraction else x


def _bits(x: Fraction) -> int:
    return max(x.numerator.bit_length(), x.denominator.bit_length())


def _operation(op: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def apply(a: Any, b: Any) -> Any:
        if type(a) is Fraction and type(b) is Fraction:
            result = op(a, b)
            return result if _bits(result) < _LONGEST else rounded(result)
        return op(rounded(a), rounded(b))

    return apply


add, subtract, multiply = map(_operation, (operator.add, operator.sub, operator.mul))
_quotient = _operation(operator.truediv)


def sign(x: Any) -> int:
    """-1, 0 or 1, where rounding cannot have changed it."""
    if not is_exact(x) and abs(x) < TINY:
        raise Unsure
    return int(x > 0) - int(x < 0)


def divide(a: Any, b: Any) -> Any:
    if b == 0:
        raise Undefined if is_exact(b) else Unsure
    return _quotient(a, b)


def whole(x: Any) -> int:
    if not is_exact(x) or x.denominator != 1:
        raise Unsure
    return int(x)


def _modest(x: Any) -> Any:
    if MP.mag(x := rounded(x)) > _LONGEST:
        raise Unsure
    return x


def _exp(x: Any) -> Any:
    return Fraction(1) if is_exact(x) and x == 0 else MP.exp(_modest(x))


def _log(x: Any) -> Any:
    if x <= 0:
        sign(x)
        raise Undefined
    return Fraction(0) if is_exact(x) and x == 1 else MP.log(rounded(x))


def power(base: Any, exponent: Any) -> Any:
    if is_exact(exponent) and exponent.denominator == 1:
        if exponent < 0:
            return divide(Fraction(1), power(base, -exponent))
        if is_exact(base) and _bits(base) * exponent < _LONGEST:
            return base ** int(exponent)
        if exponent < 1000:
            return rounded(base) ** int(exponent)
        return power(rounded(abs(base)), rounded(exponent)) * (
            -1 if base < 0 and exponent % 2 else 1
        )
    if base <= 0:
        if sign(base) == 0 and sign(exponent) > 0:
            return base
        raise Undefined if is_exact(exponent) or sign(exponent - MP.nint(exponent)) else Unsure
    if is_exact(base) and is_exact(exponent) and exponent.denominator == 2:
        root = Fraction(isqrt(base.numerator), isqrt(base.denominator))
        if root * root == base:
            return power(root, 2 * exponent)
    return _exp(multiply(exponent, _log(base)))


def _floor(x: Any) -> Any:
    if is_exact(x):
        return Fraction(x // 1)
    sign(_modest(x) - MP.nint(x))
    return Fraction(int(MP.floor(x)))


def _factorial(x: Any) -> Any:
    if not -1 < x < 1000:
        raise Unsure
    if is_exact(x) and x.denominator == 1 and x < 80:
        return Fraction(factorial(int(x)))
    return MP.factorial(rounded(x))


def _binomial(n: Any, k: Any) -> Any:
    if not 0 <= whole(k) <= 100:
        raise Unsure
    result = Fraction(1)
    for i in map(Fraction, range(int(k))):
        result = divide(multiply(result, subtract(n, i)), i + 1)
    return result


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "exp": _exp,
    "log": _log,
    "log2": lambda x: divide(_log(x), MP.log(2)),
    "sqrt": lambda x: power(x, Fraction(1, 2)),
    "abs": abs,
    "cos": lambda x: Fraction(1) if is_exact(x) and x == 0 else MP.cos(_modest(x)),
    "erf": lambda x: MP.erf(_modest(x)),
    "floor": _floor,
    "max": lambda *xs: max(xs) if all(map(is_exact, xs)) else max(map(rounded, xs)),
    "min": lambda *xs: min(xs) if all(map(is_exact, xs)) else min(map(rounded, xs)),
    "binomial": _binomial,
    "factorial": _factorial,
    "kronecker": lambda a, b: Fraction(sign(subtract(a, b)) == 0),
}


def in_words(x: Any, digits: int = 4) -> str:
    """A number as the reader would type it. What rounding has left of a zero is shown as one."""
    if not is_exact(x) and abs(x) < TINY:
        return "0"
    if is_exact(x) and 1 < x.denominator < 100 and 10**6 % x.denominator and abs(x) < 100:
        return str(x)
    return str(MP.nstr(rounded(x), digits, min_fixed=-5, max_fixed=9)).removesuffix(".0")
