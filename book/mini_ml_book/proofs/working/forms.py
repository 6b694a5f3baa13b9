"""The form of a formula: what is left of it when order and spelling do not count."""

import ast
import copy
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from itertools import permutations

from mini_ml_book.proofs.parse.context import Definition
from mini_ml_book.proofs.parse.syntax import PRIME, head, parse, source

_HALF, _MINUS_ONE = parse("1/2"), parse("-1")


def replaced(node: ast.expr, change: Callable[[ast.expr], ast.expr | None]) -> ast.expr:
    """A copy, in which each part for which ``change`` has another is that other."""
    if new := change(node):
        return new
    twin = copy.copy(node)
    for field, value in ast.iter_fields(node):
        if isinstance(value, ast.expr) and not (
            field == "func" or isinstance(node, ast.Subscript) and field == "value"
        ):
            setattr(twin, field, replaced(value, change))
        elif isinstance(value, list) and field not in ("ops", "keywords"):
            setattr(twin, field, [replaced(part, change) for part in value])
    return twin


def expanded(node: ast.expr, definitions: Mapping[str, Definition]) -> ast.expr:
    """The formula, with each of these definitions written out once."""

    def change(part: ast.expr) -> ast.expr | None:
        if not isinstance(part, ast.Name | ast.Subscript | ast.Call):
            return None
        name, arguments = head(part)
        if not (rule := definitions.get(name)) or len(arguments) != len(rule.parameters):
            return None
        values = dict(zip(rule.parameters, (replaced(a, change) for a in arguments), strict=True))
        return replaced(rule.body, lambda x: values.get(x.id) if isinstance(x, ast.Name) else None)

    return replaced(node, change)


def terms(node: ast.expr) -> Iterator[tuple[int, ast.expr]]:
    """What is added up, each with its sign. A bracket after a minus stays whole."""
    match node:
        case ast.BinOp(left, ast.Add(), right):
            yield from [*terms(left), *terms(right)]
        case ast.BinOp(left, ast.Sub(), right):
            yield from [*terms(left), (-1, right)]
        case _:
            yield 1, node


def factors(node: ast.expr, power: int = 1) -> Iterator[tuple[int, ast.expr]]:
    """What is multiplied, each with 1, or with -1 if it divides. A minus is the factor -1."""
    match node:
        case ast.BinOp(_, ast.Div(), _) if power < 0:  # to turn a fraction over is a step
            yield power, node
        case ast.BinOp(left, ast.Mult() | ast.MatMult() | ast.Div() as op, right):
            yield from factors(left, power)
            yield from factors(right, -power if isinstance(op, ast.Div) else power)
        case ast.UnaryOp(op, operand):
            yield from [(1, _MINUS_ONE)] * isinstance(op, ast.USub)
            yield from factors(operand, power)
        case ast.BinOp(base, ast.Pow(), ast.UnaryOp(ast.USub(), ast.Constant("1"))) | ast.Call(
            ast.Name("inv"), [base]
        ):
            yield from factors(base, -power)
        case ast.BinOp(base, ast.Pow(), ast.UnaryOp(ast.USub(), ast.Constant() as size)):
            yield -power, ast.BinOp(base, ast.Pow(), size)
        case _:
            yield power, node


class Form:
    """Calling it gives text that is the same for two formulas of one form.

    With ``tidy``, padding does not count either: adding 0 or multiplying by 1, or giving the whole
    formula a term or a factor and then taking it away.
    """

    def __init__(self, tidy: bool = False, dummies: tuple[str, ...] = ()) -> None:
        self.tidy, self.dummies = tidy, dummies

    def __call__(self, node: ast.expr) -> str:
        return self._sum(node, self.tidy)

    def _sum(self, node: ast.expr, cancel: bool = False) -> str:
        if isinstance(node, ast.Compare):
            sides = [self(node.left), *map(self, node.comparators)]
            equal = isinstance(node.ops[0], ast.Eq)
            return f" {type(node.ops[0]).__name__} ".join(sorted(sides) if equal else sides)
        parts = list(terms(node))
        signed = Counter(self._product(t, sign, cancel and not parts[1:]) for sign, t in parts)
        if cancel:
            signed -= Counter({(-sign, text): count for (sign, text), count in signed.items()})
        texts = [
            "-" * (sign < 0) + text for sign, text in signed.elements() if sign or not self.tidy
        ]
        return f"({' + '.join(sorted(texts))})" if texts[1:] else [*texts, "0"][0]

    def _product(self, node: ast.expr, sign: int, cancel: bool) -> tuple[int, str]:
        numbers, parts = {1: 1, -1: 1}, {1: Counter[str](), -1: Counter[str]()}
        for power, factor in factors(node):
            if factor is _MINUS_ONE:
                if sign < 0 and not self.tidy:  # and so is cancelling two minus signs
                    parts[1]["--"] += 1
                sign = -sign
            elif isinstance(factor, ast.Constant):
                value = Fraction(str(factor.value).replace("_", ""))
                numbers[power] *= value.numerator
                numbers[-power] *= value.denominator
            else:
                parts[power][self._atom(factor)] += 1
        if numbers[1] == 0 and (self.tidy or not parts[1]):
            return 0, "0"
        if cancel and numbers[-1]:
            parts = {1: parts[1] - parts[-1], -1: parts[-1] - parts[1]}
            numbers[1], numbers[-1] = Fraction(numbers[1], numbers[-1]).as_integer_ratio()
        top, bottom = (
            "*".join(sorted(t for t in [str(numbers[i]), *parts[i].elements()] if t != "1"))
            for i in (1, -1)
        )
        return sign, f"[{top or 1}/{bottom}]" if bottom else top or "1"

    def _atom(self, node: ast.expr) -> str:
        match node:
            case ast.Name(name) if name in self.dummies:
                return f"#{self.dummies[::-1].index(name)}"
            case ast.BinOp(base, ast.Pow(), exponent):
                once = self.tidy and self._sum(exponent) == "1"
                return (
                    self._sum(base) if once else f"{{{self._sum(base)}}}^{{{self._sum(exponent)}}}"
                )
            case ast.BinOp():
                return self._sum(node)
            case ast.Call(ast.Name("exp"), [power]):
                return self._atom(ast.BinOp(ast.Name("e"), ast.Pow(), power))
            case ast.Call(ast.Name("sqrt"), [square]):
                return self._atom(ast.BinOp(square, ast.Pow(), _HALF))
            case ast.Call(ast.Name("Sum" | "Product" | "Integral" as name)):
                return self._nested(name, node)
            case ast.Call(ast.Name("diff" | "partial"), [body, *variables]):
                while isinstance(body, ast.Call) and head(body)[0] in ("diff", "partial"):
                    body, *variables = *body.args, *variables
                return f"d({self._sum(body)}; {sorted(map(self._sum, variables))})"
            case ast.Call(ast.Name(name), [x]) if name.endswith(PRIME):
                inner = ast.Call(ast.Name(name.removesuffix(PRIME)), [x], [])
                return self._atom(ast.Call(ast.Name("diff"), [inner, x], []))
            case ast.Call() | ast.Subscript():
                name, arguments = head(node)
                texts = list(map(self._sum, arguments))
                return f"{name}{sorted(texts) if name in ('kronecker', 'max', 'min') else texts}"
            case ast.Attribute(matrix):
                return f"{{{self._sum(matrix)}}}.T"
            case ast.List([only]):
                return self._sum(only)
            case ast.List(rows):
                return str(list(map(self._sum, rows)))
        return source(node)

    def _nested(self, name: str, body: ast.expr) -> str:
        """Sums inside one another, in whichever order and with whichever indices."""
        ranges: list[list[ast.expr]] = []
        while isinstance(body, ast.Call) and head(body)[0] == name and len(ranges) < 3:
            body, limits = body.args
            ranges.append(limits.elts)  # type: ignore[attr-defined]
        texts = []
        for order in permutations(ranges):
            inside = Form(self.tidy, (*self.dummies, *(source(index) for index, *_ in order)))
            ends = [inside._sum(end) for _, *both in order for end in both]
            texts.append(f"{name}({inside._sum(body)}; {ends})")
        return min(texts)
