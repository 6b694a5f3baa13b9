"""Work out a formula's value at a point, from its syntax tree alone and without SymPy.

Derivatives are differences, integrals are sums and a limit is a value very near its target. A
vector or matrix is a list of rows.
"""

import ast
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, reduce
from typing import Any, NamedTuple, TypeAlias

from mini_ml_book.proofs.numeric.arithmetic import (
    FUNCTIONS,
    MP,
    Undefined,
    Unsure,
    add,
    divide,
    is_exact,
    multiply,
    power,
    rounded,
    sign,
    subtract,
    whole,
)
from mini_ml_book.proofs.parse.context import Context
from mini_ml_book.proofs.parse.syntax import (
    DERIVATIVES,
    PRIME,
    RELATIONS,
    FormulaError,
    head,
    source,
)

Key: TypeAlias = tuple[str, tuple[Any, ...]]  # a name, and its subscripts or arguments
ALLOWED = {"=": {0}, "!=": {-1, 1}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}
_ZERO, _ONE = Fraction(0), Fraction(1)
_OPERATIONS: dict[type, Callable[[Any, Any], Any]] = {ast.Add: add, ast.Sub: subtract}
_OPERATIONS |= {ast.Mult: multiply, ast.MatMult: multiply, ast.Div: divide, ast.Pow: power}
_MOST_WORK = 60_000  # parts of a formula that one value may visit
_EXTREME = 100  # bits; beside a number larger or smaller than this, rounding can hide another
_number = cache(Fraction)


@dataclass
class Point:
    """A value for each free name and entry, drawn when it is first asked for."""

    context: Context
    draw: Callable[[], Any]
    decays: bool  # whether unknown functions must have integrals
    values: dict[Key, Any] = field(default_factory=dict)
    read: dict[Key, Any] = field(default_factory=dict)  # what formulas have asked for, in order
    calls: dict[Key, Any] = field(default_factory=dict)  # the same, of unknown functions
    work: int = 0
    rough: bool = False  # whether an integral was met, since those have few digits

    def value(
        self, node: ast.expr, bound: Mapping[str, Any] | None = None, fine: bool = False
    ) -> Any:
        """The value of a formula. ``fine`` takes more digits and smaller steps."""
        with MP.workdps(110 if fine else 60):
            return self.place(bound, fine).value(node)

    def place(self, bound: Mapping[str, Any] | None = None, fine: bool = False) -> "_Place":
        return _Place(self, bound or {}, {}, fine, self.work + _MOST_WORK * (1 + fine), False)

    def __getitem__(self, key: Key) -> Any:
        if key not in self.values:
            self.values[key] = self.draw()
        self.read[key] = self.values[key]
        return self.values[key]


def entries(value: Any) -> list[Any]:
    return [x for row in value for x in row] if isinstance(value, list) else [value]


def each(operation: Callable[[Any, Any], Any], a: Any, b: Any) -> Any:
    """An operation on two numbers, or on the entries of two matrices of one shape."""
    if not isinstance(a, list) and not isinstance(b, list):
        return operation(a, b)
    if type(a) is not type(b) or (len(a), len(a[0])) != (len(b), len(b[0])):
        raise Undefined
    return [list(map(operation, *rows)) for rows in zip(a, b, strict=True)]


def _scaled(value: Any, change: Callable[[Any], Any]) -> Any:
    return [list(map(change, row)) for row in value] if isinstance(value, list) else change(value)


def _matrix(value: Any, square: bool = False) -> list[list[Any]]:
    rows = value if isinstance(value, list) else [[value]]
    if square and len(rows) != len(rows[0]):
        raise Undefined
    if square and len(rows) > 5:
        raise Unsure
    return rows


def _scalar(value: Any) -> Any:
    if len(found := entries(value)) > 1:
        raise Undefined
    return found[0]


def _transposed(a: Any) -> list[list[Any]]:
    return [list(column) for column in zip(*a, strict=True)]


def _product(a: Any, b: Any) -> Any:
    if len(a[0]) != len(b):
        raise Undefined
    return [[reduce(add, map(multiply, row, other)) for other in _transposed(b)] for row in a]


def _cofactor(a: Any, i: int, j: int) -> Any:
    minor = [row[:j] + row[j + 1 :] for row in a[:i] + a[i + 1 :]]
    return _determinant(minor) * (-1) ** (i + j)


def _determinant(a: Any) -> Any:
    terms = (multiply(a[0][j], _cofactor(a, 0, j)) for j in range(len(a)))
    return reduce(add, terms) if a else _ONE


def _inverse(a: Any) -> Any:
    size, determinant = range(len(a)), _determinant(a)
    return [[divide(_cofactor(a, j, i), determinant) for j in size] for i in size]


def _diagonal(values: list[Any]) -> Any:
    return [[x if i == j else _ZERO for j in range(len(values))] for i, x in enumerate(values)]


def _small(x: Any) -> int:
    if not 0 < whole(x) <= 12:
        raise Unsure
    return int(x)


_OF_MATRICES: dict[str, Callable[[Any], Any]] = {
    "eye": lambda n: _diagonal([_ONE] * _small(n)),
    "diag": lambda v: _diagonal(entries(v)[: _small(Fraction(len(entries(v))))]),
    "det": lambda a: _determinant(_matrix(a, square=True)),
    "inv": lambda a: _inverse(_matrix(a, square=True)),
    "trace": lambda a: reduce(add, (row[i] for i, row in enumerate(_matrix(a, square=True)))),
    "norm": lambda v: FUNCTIONS["sqrt"](reduce(add, (multiply(x, x) for x in entries(v)))),
}


@cache
def _rule(infinite_ends: int, per_unit: int) -> list[tuple[Any, Any]]:
    """Places and weights for (0, 1), (0, ∞) or the whole line: trapezoids on a stretched axis."""
    stretch, first, last = [
        (lambda t: 1 / (1 + MP.exp(-3 * MP.sinh(t))), -3, 3),
        (lambda t: MP.exp(t - MP.exp(-t)), -4, 6),
        (MP.sinh, -5, 5),
    ][infinite_ends]
    grid = (MP.mpf(i) / per_unit for i in range(first * per_unit, last * per_unit + 1))
    h = MP.mpf("1e-15")
    return [(stretch(t), (stretch(t + h) - stretch(t - h)) / (2 * h * per_unit)) for t in grid]


class _Place(NamedTuple):
    """A place inside a formula: the bound names, and how far derivatives have moved the others."""

    point: Point
    bound: Mapping[str, Any]
    moved: Mapping[Key, Any]
    fine: bool
    deadline: int
    far: bool  # inside an integral or limit, where extreme numbers are expected

    def bind(self, values: Mapping[str, Any]) -> "_Place":
        moved = {key: by for key, by in self.moved.items() if key[0] not in values}
        return _Place(self.point, {**self.bound, **values}, moved, *self[3:])

    def value(self, node: ast.expr) -> Any:
        self.point.work += 1
        if self.point.work > self.deadline:
            raise Unsure
        if isinstance(node, ast.Name):
            return self.lookup(node.id, ())
        if isinstance(node, ast.BinOp):
            return self._arithmetic(type(node.op), self.value(node.left), self.value(node.right))
        match node:
            case ast.Constant(digits):
                return _number(str(digits).replace("_", ""))
            case ast.Subscript():
                return self.lookup(*self.key(node))
            case ast.Call():
                return self._call(*head(node))
            case ast.UnaryOp(op, operand):
                return _scaled(self.value(operand), lambda x: -x if isinstance(op, ast.USub) else x)
            case ast.Attribute(matrix):
                return _transposed(a) if isinstance(a := self.value(matrix), list) else a
            case ast.List(rows):
                cells = [row.elts if isinstance(row, ast.List) else [row] for row in rows]
                return [[_scalar(self.value(cell)) for cell in row] for row in cells]
        raise FormulaError(f"Give one formula here, not {source(node)}.")

    def key(self, node: ast.expr) -> Key:
        name, indices = head(node)
        return name, tuple(Fraction(whole(self.value(index))) for index in indices)

    def _in_view(self, x: Any) -> Any:
        if not is_exact(x) and x != 0 and abs(MP.mag(x)) > (2**200 if self.far else _EXTREME):
            raise Unsure
        return x

    def _arithmetic(self, op: type, a: Any, b: Any) -> Any:
        operation = _OPERATIONS[op]
        if not isinstance(a, list) and not isinstance(b, list):
            return self._in_view(power(a, b)) if op is ast.Pow else operation(a, b)
        self.point.work += len(entries(a)) * len(entries(b))
        if op in (ast.Add, ast.Sub):
            result = each(operation, _matrix(a), _matrix(b))
        elif op is ast.Pow:
            a = _matrix(a, square=True)
            factors = [a if whole(b) > 0 else _inverse(a)] * _small(abs(b))
            result = reduce(_product, factors)
        elif not isinstance(b, list):
            result = _scaled(a, lambda x: operation(x, b))
        elif op is ast.Div:
            raise Undefined
        else:
            result = _product(a, b) if isinstance(a, list) else _scaled(b, lambda x: multiply(a, x))
        return result[0][0] if len(entries(result)) == 1 else result

    def lookup(self, name: str, at: tuple[Any, ...]) -> Any:
        context = self.point.context
        rule = context.definitions.get(name)
        if name in self.bound or (rule and not rule.parameters):
            value = self.bound[name] if name in self.bound or not rule else self.value(rule.body)
            return self._part(name, value, at)
        if name in context.sizes:
            value = Fraction(context.sizes[name])
        elif sizes := context.shapes.get(name, [])[len(at) :]:
            places = range(1, _small(self.value(sizes[0])) + 1)
            return [entries(self.lookup(name, (*at, Fraction(i)))) for i in places]
        elif rule:
            value = self.bind(dict(zip(rule.parameters, at, strict=False))).value(rule.body)
        elif name in ("e", "pi", "oo") and not at:
            if name == "oo":
                raise Unsure
            value = +getattr(MP, name)
        elif name in context.example:
            value = self.point.read[name, at] = self._example(name, at)
        else:
            value = self.point[name, at]
        return add(value, self.moved[name, at]) if (name, at) in self.moved else value

    def _example(self, name: str, at: tuple[Any, ...]) -> Any:
        rule = self.point.context.example[name]
        if rule.parameters and len(rule.parameters) != len(at):
            raise FormulaError(f"The example of {name} must have {len(at)} arguments.")
        place = self._replace(bound=dict(zip(rule.parameters, at, strict=False)), moved={})
        value = place.value(rule.body)
        return place._part(name, value, at) if isinstance(value, list) else value

    def _part(self, name: str, value: Any, at: tuple[Any, ...]) -> Any:
        """An entry, a row or the whole of a value that is worked out in one piece."""
        if not isinstance(value, list):
            if at:
                raise Undefined
            return add(value, self.moved[name, ()]) if (name, ()) in self.moved else value
        sizes = (len(value), len(value[0]))
        if len(at) > 2 or not all(1 <= i <= size for i, size in zip(at, sizes, strict=False)):
            raise Undefined
        value = [list(row) for row in value]
        for (other, place), by in self.moved.items():
            if other == name:
                i, j = (int(i) - 1 for i in (*place, 1)[:2])
                value[i][j] = add(value[i][j], by)
        if not at:
            return value
        row = value[int(at[0]) - 1]
        return row[int((*at, 1)[1]) - 1] if len(at) == 2 or len(row) == 1 else [[x] for x in row]

    def _call(self, name: str, nodes: list[ast.expr]) -> Any:
        match name, nodes:
            case "Sum" | "Product", [body, ast.Tuple([ast.Name(index), low, high])]:
                places = range(whole(self.value(low)), whole(self.value(high)) + 1)
                terms = [self.bind({index: Fraction(i)}).value(body) for i in places]
                if name == "Product":
                    return reduce(multiply, map(_scalar, terms), _ONE)
                return reduce(lambda a, b: each(add, a, b), terms) if terms else _ZERO
            case "Integral", [body, ast.Tuple([ast.Name(variable), low, high])]:
                return self._integral(body, variable, self._end(low), self._end(high))
            case "Limit", [body, ast.Name(variable), target]:
                end, far = self._end(target), MP.mpf(10) ** (40 if self.fine else 20)
                return self._afar(
                    body, variable, MP.sign(end) * far if MP.isinf(end) else end + 1 / far
                )
            case "indicator", [ast.Compare(left, [op], [right])]:
                gap = subtract(_scalar(self.value(left)), _scalar(self.value(right)))
                return Fraction(sign(gap) in ALLOWED[RELATIONS[type(op)]])
            case _, [body, *variables] if name in DERIVATIVES:
                return self._derivative(body, variables * 2 if name == "hessian" else variables)
            case _, [argument] if name.endswith(PRIME):
                call = ast.Call(ast.Name(name.removesuffix(PRIME)), [ast.Name("_t")], [])
                return self.bind({"_t": self.value(argument)})._derivative(call, [ast.Name("_t")])
        arguments = [self.value(node) for node in nodes]
        if rule := self.point.context.definitions.get(name):
            return self.bind(dict(zip(rule.parameters, arguments, strict=False))).value(rule.body)
        if name in _OF_MATRICES:
            self.point.work += 100
            return _OF_MATRICES[name](*arguments)
        if name in FUNCTIONS:
            self.point.work += 50 if name in ("binomial", "factorial", "erf") else 3
            value = FUNCTIONS[name](*map(_scalar, arguments))
            return self._in_view(value) if name in ("exp", "factorial") else value
        at = tuple(x for argument in arguments for x in entries(argument))
        self.point.calls[name, at] = value = self._unknown(name, at)
        return value

    def _unknown(self, name: str, at: tuple[Any, ...]) -> Any:
        """A smooth function, whose three coefficients belong to the point."""
        if name in self.point.context.example:
            return self._example(name, at)
        self.point.work += 10
        a, b, c = (rounded(self.point[f"{name}()", (i,)]) for i in range(3))
        xs = [rounded(x) for x in at]
        if self.point.decays:
            return a * FUNCTIONS["exp"](-sum((x - b / j) ** 2 for j, x in enumerate(xs, 1)))
        t = sum(x / MP.sqrt(j) for j, x in enumerate(xs, 1))
        return a + b * t + c * FUNCTIONS["cos"](t + 1)

    def _derivative(self, body: ast.expr, variables: list[ast.expr]) -> Any:
        if not variables:
            return self.value(body)
        *earlier, last = variables
        name, at = self.key(last)
        here, variable = self._derivative(body, earlier), self.lookup(name, at)
        h = Fraction(1, 10 ** (22 if self.fine else 14))

        def slope(key: Key) -> Any:
            ahead, behind = (
                self._replace(moved={**self.moved, key: self.moved.get(key, 0) + step})._derivative(
                    body, earlier
                )
                for step in (h, -h)
            )
            for a, b, c in zip(*map(entries, (ahead, here, behind)), strict=True):
                up, down = rounded(subtract(a, b)), rounded(subtract(b, c))
                if abs(up - down) > (abs(up) + abs(down) + rounded(h)) / 1000:
                    raise Undefined if len(variables) < 3 else Unsure  # a corner or a jump
            return _scaled(each(subtract, ahead, behind), lambda x: rounded(x) / rounded(2 * h))

        if not isinstance(variable, list):
            return slope((name, at))
        rows, columns = ([Fraction(i + 1) for i in range(len(v))] for v in (variable, variable[0]))
        if len(columns) > 1:
            return [[_scalar(slope((name, (i, j)))) for j in columns] for i in rows]
        return [entries(slope((name, (*at, i)))) for i in rows]

    def _end(self, node: ast.expr) -> Any:
        infinite = {"oo": MP.inf, "-oo": -MP.inf}.get(source(node))
        return infinite or rounded(_scalar(self.value(node)))

    def _afar(self, body: ast.expr, variable: str, x: Any) -> Any:
        try:
            return rounded(_scalar(self.bind({variable: x})._replace(far=True).value(body)))
        except Undefined:  # one point decides nothing about an integral or a limit
            raise Unsure from None

    def _integral(self, body: ast.expr, variable: str, low: Any, high: Any) -> Any:
        if low >= high:
            return -self._integral(body, variable, high, low) if low > high else MP.zero
        self.point.rough = True

        def nodes() -> Iterator[tuple[Any, Any]]:
            infinite = MP.isinf(low) + MP.isinf(high)
            for x, weight in _rule(infinite, 6 if self.fine else 4):
                if infinite == 0:
                    yield low + (high - low) * x, (high - low) * weight
                else:
                    yield x if infinite == 2 else high - x if MP.isinf(low) else low + x, weight

        terms = [weight * self._afar(body, variable, x) for x, weight in nodes()]
        size, wobble = MP.fsum(terms, absolute=True), MP.fsum(terms[::2]) - MP.fsum(terms[1::2])
        if abs(wobble) > size / 10 or abs(terms[0]) + abs(terms[-1]) > size / 10**7:
            raise Unsure  # the steps are too long, or the tails too heavy
        return MP.fsum(terms)
