"""Turn a formula's syntax tree into SymPy, noting what must hold for it to be defined."""

import ast
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import combinations, count
from typing import Any, NamedTuple

import sympy as sp
from sympy.core.function import AppliedUndef

from mini_ml_book.proofs.parse.context import Context
from mini_ml_book.proofs.parse.syntax import (
    DERIVATIVES,
    PRIME,
    RELATIONS,
    FormulaError,
    head,
    source,
    walk,
)
from mini_ml_book.proofs.symbolic.calculus import between, is_proper, limit
from mini_ml_book.proofs.symbolic.hypotheses import (
    ANY,
    NONNEGATIVE,
    NONZERO,
    OF_RELATION,
    POSITIVE,
    Signs,
)

_OF_NUMBERS: dict[str, Callable[..., Any]] = {
    "exp": sp.exp,
    "log": sp.log,
    "log2": lambda x: sp.log(x) / sp.log(2),
    "sqrt": sp.sqrt,
    "abs": sp.Abs,
    "cos": sp.cos,
    "erf": sp.erf,
    "floor": sp.floor,
    "max": sp.Max,
    "min": sp.Min,
    "binomial": sp.binomial,
    "factorial": sp.factorial,
    "kronecker": sp.KroneckerDelta,
}
_OF_MATRICES: dict[str, Callable[[Any], Any]] = {
    "diag": lambda vector: sp.ImmutableMatrix(sp.diag(*vector)),
    "det": lambda matrix: matrix.det(method="berkowitz"),
    "trace": lambda matrix: matrix.trace(),
    "inv": lambda matrix: matrix.adjugate() / matrix.det(method="berkowitz"),
    "norm": lambda vector: sp.sqrt(sum(x**2 for x in vector)),
}
_LARGEST = 1000  # of an exponent, or of a number whose factorial is taken


class SideCondition(NamedTuple):
    """``value`` must have one of ``signs``, or the formula is undefined.

    With ANY for its signs it is an integral, which must exist. A ``corner`` binds only slopes.
    """

    value: Any
    signs: Signs
    text: str
    corner: bool = False


class _Smooth(AppliedUndef):  # type: ignore[misc]
    """An unknown function. Its slope is another one, about which f(a) = 0 says nothing."""

    def fdiff(self, argindex: int = 1) -> Any:
        name, _, taken = self.name.partition("'")
        order = "".join(sorted([*taken, chr(ord("0") + argindex)]))
        return sp.Function(f"{name}'{order}", bases=(_Smooth,), real=True)(*self.args)


@dataclass(frozen=True)
class Scope:
    """What each name stands for. Any other name is a real number, or a function of real numbers."""

    context: Context
    values: Mapping[str, Any]  # sizes, cases and bound variables
    traits: dict[str, dict[str, bool]]  # SymPy's assumptions about free names
    ranges: dict[Any, tuple[Any, Any]] = field(default_factory=dict)  # of every index so far
    needs: list[SideCondition] = field(default_factory=list)
    freed: frozenset[str] = frozenset()  # names that are unknowns here, whatever their definitions
    budget: Iterator[int] = field(default_factory=count)  # runs out if a formula is too large

    def bind(self, values: Mapping[str, Any]) -> "Scope":
        return replace(self, values={**self.values, **values})

    def __call__(self, node: ast.expr) -> Any:
        if next(self.budget, None) is None:
            raise FormulaError("Written out in full, this formula is too large. Use smaller sizes.")
        match node:
            case ast.Constant(digits):
                return sp.Rational(str(digits).replace("_", ""))
            case ast.Name() | ast.Subscript():
                name, indices = head(node)
                return self.lookup(name, [self.number(index) for index in indices])
            case ast.Call():
                return self._call(node, *head(node))
            case ast.Attribute(value, "T"):
                return getattr(matrix := self(value), "T", matrix)
            case ast.UnaryOp(op, operand):
                return -self(operand) if isinstance(op, ast.USub) else self(operand)
            case ast.BinOp(ast.Call(ast.Name("norm")) as length, ast.Pow(), ast.Constant("2")):
                square = self(length) ** 2
                self.needs.pop()  # the length has a corner at zero, but its square has none
                return square
            case ast.BinOp():
                result = self._arithmetic(node, self(node.left), self(node.right))
                return result[0] if result.is_Matrix and result.shape == (1, 1) else result
            case ast.List(rows):
                cells = [row.elts if isinstance(row, ast.List) else [row] for row in rows]
                return sp.ImmutableMatrix([[self.number(cell) for cell in row] for row in cells])
        raise FormulaError(f"Give one formula here, not {source(node)}.")

    def number(self, node: ast.expr) -> Any:
        if (value := self(node)).is_Matrix and value.shape != (1, 1):
            raise FormulaError(f"{source(node)} is a vector or matrix where a number is needed.")
        return value[0] if value.is_Matrix else value

    def end(self, node: ast.expr) -> Any:
        """An end of an integral or the target of a limit, which may be infinite."""
        infinite = {"oo": sp.oo, "-oo": -sp.oo}
        return infinite[text] if (text := source(node)) in infinite else self.number(node)

    def line(self, node: ast.expr) -> Any:
        """A whole line, which may be infinite although no part of a line may be."""
        match node:
            case ast.Call(ast.Name("Limit"), [body, ast.Name(variable), target]):
                return self._limit(node, body, variable, self.end(target))
        return self.end(node) if source(node) in ("oo", "-oo") else self(node)

    def _need(self, value: Any, signs: Signs, node: ast.expr, corner: bool = False) -> None:
        self.needs.append(SideCondition(value, signs, source(node), corner))

    def _replace_in_needs(self, start: int, change: Callable[[Any], Any]) -> None:
        self.needs[start:] = [n._replace(value=change(n.value)) for n in self.needs[start:]]

    def _arithmetic(self, node: ast.BinOp, left: Any, right: Any) -> Any:
        both, mismatch = left.is_Matrix and right.is_Matrix, f"The shapes in {source(node)} differ."
        match node.op:
            case ast.Add() | ast.Sub():
                if _shape(left) != _shape(right):
                    raise FormulaError(mismatch)
                left, right = (x[0] if x.is_Matrix and len(x) == 1 else x for x in (left, right))
                return left + right if isinstance(node.op, ast.Add) else left - right
            case ast.Mult() if both:
                raise FormulaError(f"Write the matrix product {source(node)} with @.")
            case ast.Mult() | ast.MatMult():
                if both and left.cols != right.rows:
                    raise FormulaError(mismatch)
                return left * right
        if right.is_Matrix:
            raise FormulaError(f"In {source(node)}, {source(node.right)} must be a number.")
        if isinstance(node.op, ast.Div):
            self._need(right, NONZERO, node.right)
            return left / right
        digits = max((len(str(x)) for x in left.atoms(sp.Rational)), default=1)
        # SymPy looks for whole roots of a number, so there a long decimal is as costly.
        constant = left.as_coeff_Mul()[0] not in (1, -1) or left.is_Add
        sizes = [max(abs(x.p), x.q) if constant else abs(x) for x in right.atoms(sp.Rational)]
        if any(size * digits > 3 * _LARGEST for size in sizes):
            raise FormulaError(f"The power {source(node)} is too large to work out.")
        if left.is_Matrix:
            if not (left.is_square and right.is_Integer and abs(right) < 5):
                raise FormulaError(f"{source(node)} needs a square matrix and a small whole power.")
            return (left if right >= 0 else self._of_matrix("inv", left, node.left)) ** abs(right)
        if not (right.is_integer and right.is_nonnegative):
            signs = NONZERO if right.is_integer else NONNEGATIVE if right.is_positive else POSITIVE
            self._need(left, signs, node.left)
            self._need(left, NONZERO, node.left, corner=True)
        if not right.is_number:  # a power of a negative number has no slope in its exponent
            self._need(sp.Tuple(left, right), POSITIVE, node.left, corner=True)
        return left**right

    def lookup(self, name: str, indices: list[Any]) -> Any:
        """A number, a whole vector or matrix, a row or an entry. Indices count from 1."""
        value = self.values.get(name)
        if value is not None and not isinstance(value, sp.IndexedBase):
            return _entry(name, value, indices)
        rule = self.context.definitions.get(name)
        rule = rule if value is None and name not in self.freed else None
        if rule and not rule.parameters:
            return _entry(name, self(rule.body), indices)
        shape = [self.number(size) for size in self.context.shapes.get(name, [])]
        if shape and len(indices) > len(shape):
            raise FormulaError(f"{name} has more subscripts here than its shape allows.")
        if any(((i - 1) * (size - i)).is_negative for i, size in zip(indices, shape, strict=False)):
            raise FormulaError(f"{name} has no entry {indices}. Its entries count from 1.")
        if sizes := shape[len(indices) :]:
            if len(sizes) > 2 or not all(size.is_Integer and size > 0 for size in sizes):
                raise FormulaError(f"Give the size of {name} in sizes.")
            if next(self.budget, None) is None:
                raise FormulaError(f"{name} is too large. Use smaller sizes.")
            rows = [self.lookup(name, [*indices, sp.Integer(i + 1)]) for i in range(sizes[0])]
            return sp.ImmutableMatrix([list(row) if row.is_Matrix else row for row in rows])
        if rule:
            return self._expand(name, indices)
        traits = {"real": True} | self.traits.get(name, {})
        if indices:
            if not all(index.is_integer for index in indices):
                raise FormulaError(f"A subscript of {name} must be a whole number that stays put.")
            return (sp.IndexedBase(name, **traits) if value is None else value)[tuple(indices)]
        if name == "oo":
            raise FormulaError("oo can only be an end of an integral, or a limit or its target.")
        return {"e": sp.E, "pi": sp.pi}.get(name) or sp.Symbol(name, **traits)

    def _expand(self, name: str, arguments: list[Any]) -> Any:
        parameters, body, _ = self.context.definitions[name]
        if len(parameters) != len(arguments):
            raise FormulaError(f"{name} is defined with the arguments {parameters}.")
        return self.bind(dict(zip(parameters, arguments, strict=True)))(body)

    def _call(self, node: ast.Call, name: str, nodes: list[ast.expr]) -> Any:
        match name, nodes:
            case "Sum" | "Product", [body, ast.Tuple([ast.Name(index), low, high])]:
                return self._repeat(name, body, index, self.number(low), self.number(high))
            case "Integral", [body, ast.Tuple([ast.Name(variable), low, high])]:
                ends = self.end(low), self.end(high)
                if ends[0] is sp.oo or ends[1] is -sp.oo:
                    raise FormulaError(f"Write {source(node)} from its lower end to its upper end.")
                value, t = self._between(body, variable, *ends)
                self._need(integral := sp.Integral(value, (t, *ends)), ANY, node)
                return integral
            case "Limit", _:
                if (value := self.line(node)).is_infinite:
                    raise FormulaError(f"{source(node)} is infinite, so it must be a whole line.")
                return value
            case "indicator", [ast.Compare(left, [op], [right])]:
                gap, signs = (
                    self.number(left) - self.number(right),
                    OF_RELATION[RELATIONS[type(op)]],
                )
                self._need(gap, NONZERO, ast.BinOp(left, ast.Sub(), right), corner=True)
                steps = {side: sp.Heaviside(side * gap, 0) for side in (1, -1)}
                if 0 in signs:
                    return 1 - sp.Add(*(steps[side] for side in steps if side not in signs))
                return sp.Add(*(steps[side] for side in signs))
            case "indices", _:
                raise FormulaError("indices belongs in an assumption, as in j in indices(n).")
            case _, [body, *variables] if name in DERIVATIVES:
                return self._differentiate(name, body, variables * (1 + (name == "hessian")))
            case _, [argument] if name.endswith(PRIME):
                call = ast.Call(ast.Name(name.removesuffix(PRIME)), [ast.Name("_t")], [])
                inside = self.bind({"_t": self.number(argument)})
                return inside._differentiate("diff", call, [ast.Name("_t")])
            case "eye", [size]:
                if not ((size := self.number(size)).is_Integer and 0 < size < _LARGEST):
                    raise FormulaError(f"Give the size of {source(node)} in sizes.")
                return sp.ImmutableMatrix(sp.eye(size))
            case _, [matrix] if name in _OF_MATRICES:
                return self._of_matrix(name, self(matrix), matrix)
            case _ if name in _OF_NUMBERS:
                return self._of_numbers(name, [self.number(n) for n in nodes], nodes)
        arguments = [self(node) for node in nodes]
        if name in self.context.definitions and name not in self.freed:
            return self._expand(name, arguments)
        entries = [x for a in arguments for x in (a if a.is_Matrix else [a])]
        traits = {"real": True} | self.traits.get(name, {})
        return sp.Function(name, bases=(_Smooth,), **traits)(*entries)

    def _of_numbers(self, name: str, xs: list[Any], nodes: list[ast.expr]) -> Any:
        x, first = xs[0], nodes[0]
        if name in ("log", "log2", "sqrt"):
            self._need(x, NONNEGATIVE if name == "sqrt" else POSITIVE, first)
        if name in ("factorial", "binomial") and not (name == "binomial" and xs[1].is_Integer):
            self._need(x, NONNEGATIVE, first)
        huge = any(n.is_number and n.is_finite and abs(n) > _LARGEST for n in xs)
        if huge and name in ("factorial", "binomial", "floor", "exp", "cos"):
            raise FormulaError(f"The numbers in this {name} are too large to work out.")
        if name == "binomial" and not xs[1].is_integer:
            raise FormulaError(f"In a binomial, {source(nodes[1])} must be a whole number.")
        if name in ("sqrt", "abs", "floor"):
            self._need(x - sp.floor(x) if name == "floor" else x, NONZERO, first, corner=True)
        if name in ("max", "min", "kronecker"):
            for (a, left), (b, right) in combinations(zip(xs, nodes, strict=True), 2):
                self._need(a - b, NONZERO, ast.BinOp(left, ast.Sub(), right), corner=True)
        if name in ("max", "min") and any(x.is_extended_real is False for x in xs):
            return sp.nan
        return _OF_NUMBERS[name](*xs)

    def _of_matrix(self, name: str, value: Any, node: ast.expr) -> Any:
        matrix = value if value.is_Matrix else sp.ImmutableMatrix([value])
        if name in ("det", "trace", "inv") and not matrix.is_square:
            raise FormulaError(f"{name} needs a square matrix, which {source(node)} is not.")
        if name in ("diag", "norm") and 1 not in matrix.shape:
            raise FormulaError(f"{name} needs a vector, which {source(node)} is not.")
        if name in ("det", "inv") and matrix.rows > 5:
            raise FormulaError(f"{source(node)} is too large for {name}. Use smaller sizes.")
        if name == "inv":
            self.needs.append(
                SideCondition(_OF_MATRICES["det"](matrix), NONZERO, f"det({source(node)})")
            )
        elif name == "norm":
            self._need(sum(x**2 for x in matrix), NONZERO, node, corner=True)
        return _OF_MATRICES[name](matrix)

    def _repeat(self, kind: str, body: ast.expr, index: str, low: Any, high: Any) -> Any:
        if not (low.is_integer and high.is_integer):
            raise FormulaError(f"The limits of a {kind}, {low} and {high}, must be whole numbers.")
        if (high - low).is_Integer:
            scopes = (self.bind({index: low + i}) for i in range(high - low + 1))
            if kind == "Product":
                return sp.Mul(*(scope.number(body) for scope in scopes))
            terms = [scope(body) for scope in scopes]
            return sum(terms[1:], terms[0]) if terms and terms[0].is_Matrix else sp.Add(*terms)
        if not (high - low + 1).is_nonnegative:
            raise FormulaError(f"A {kind} from {low} to {high} may run backwards. Fix its size.")
        i = sp.Dummy(index, integer=True, positive=low.is_positive or None)
        self.ranges[i] = low, high
        term = self.bind({index: i})(body)
        if term.is_Matrix:
            raise FormulaError(f"To add vectors or matrices, give {high} in sizes.")
        if kind == "Sum":
            return sp.Sum(term, (i, low, high))
        self._need(term, POSITIVE, body)
        return sp.exp(sp.Sum(sp.log(term), (i, low, high)))

    def _between(self, body: ast.expr, variable: str, low: Any, high: Any) -> tuple[Any, Any]:
        """The body, which need only be defined while ``variable`` is between the two ends."""
        positive = low.is_extended_nonnegative and high.is_extended_nonnegative
        t, start = sp.Dummy(variable, real=True, positive=positive or None), len(self.needs)
        value = self.bind({variable: t}).number(body)
        inside = between(low, high, sp.Dummy(positive=True))
        self._replace_in_needs(start, lambda need: need.xreplace({t: inside} if inside else {}))
        return value, t

    def _limit(self, node: ast.expr, body: ast.expr, variable: str, end: Any) -> Any:
        """The limit, from above if the target is finite."""
        near = (sp.sign(end), end) if end.is_infinite else (end, end + 1)
        value, conditions = limit(*self._between(body, variable, *near), end)
        if value is None:
            raise FormulaError(
                f"Cannot find {source(node)} for all values of its names. It may not exist, or may "
                "need a strict assumption such as a > 0."
            )
        self.needs.extend(SideCondition(part, signs, str(part)) for part, signs in conditions)
        return value

    def _differentiate(self, kind: str, body: ast.expr, variables: list[ast.expr]) -> Any:
        """The variable becomes a fresh unknown with no assumptions, then gets its value back."""
        *earlier, last = variables
        name, subscripts = head(last)
        if earlier:
            body = ast.Call(ast.Name("grad" if kind == "hessian" else kind), [body, *earlier], [])
        at, start = self(last), len(self.needs)
        alias = sp.Dummy(name, real=True)
        if subscripts or at.is_Matrix:
            alias = sp.IndexedBase(f"_{name}{alias.dummy_index}", real=True)
        self._refuse_hidden(name, body)
        free = self.bind({name: alias})
        value, variable = free(body), free(last)
        if variable.is_Matrix != at.is_Matrix or (
            kind == "grad" and value.is_Matrix and not earlier
        ):
            raise FormulaError(f"Cannot differentiate {source(body)} by {source(last)}.")
        for need in [need for need in self.needs[start:] if need.corner]:
            *_, moving = parts = need.value if isinstance(need.value, sp.Tuple) else [need.value]
            if moving.has(alias):
                self.needs.append(
                    SideCondition(parts[0], need.signs, f"(for its slope) {need.text}")
                )
        if any(i.function.has(alias) and not is_proper(i) for i in value.atoms(sp.Integral)):
            raise FormulaError(
                f"Work out the integral in {source(body)} before differentiating it."
            )
        if not variable.is_Matrix:
            slope = value.diff(variable)
        elif not value.is_Matrix:
            slope = variable.applyfunc(value.diff)
        elif kind == "hessian":
            slope = value.jacobian(variable)
        else:
            raise FormulaError(f"Differentiate {source(body)} by one entry of {name} at a time.")

        def restore(expression: Any) -> Any:
            if isinstance(alias, sp.Dummy):
                return expression.xreplace({alias: at})
            return expression.replace(
                lambda e: isinstance(e, sp.Indexed) and e.base == alias,
                lambda e: self.lookup(name, list(e.indices)),
            )

        slope = slope.replace(sp.DiracDelta, lambda *_: sp.S.Zero)  # corners are ruled out above
        if slope.has(sp.Derivative):
            raise FormulaError(f"Cannot differentiate {source(body)}.")
        self._replace_in_needs(start, restore)
        return restore(slope)

    def _refuse_hidden(self, name: str, body: ast.expr) -> None:
        """In ``D(u) = diff(u, x)``, D(x^2) could mean 2x or 0."""
        used = {node.id for node, _ in walk(body) if isinstance(node, ast.Name)} - {name}
        for other in sorted(used & set(self.values)) if name not in self.values else ():
            inputs = {s.name for s in self.values[other].atoms(sp.Symbol) if not s.is_Dummy}
            if (
                inputs
                & self.context.reach(ast.Name(name)) - self.context.counts - self.context.whole
            ):
                raise FormulaError(f"{other} hides {name} from a derivative. Write it out there.")


def _shape(value: Any) -> tuple[int, int]:
    return value.shape if value.is_Matrix else (1, 1)


def _entry(name: str, value: Any, indices: list[Any]) -> Any:
    if not indices:
        return value
    places = zip(indices, _shape(value), strict=False)
    if (
        not value.is_Matrix
        or indices[2:]
        or not all(i.is_Integer and 0 < i <= n for i, n in places)
    ):
        raise FormulaError(
            f"{name} has no entry {indices}. Entries need a fixed size, and count from 1."
        )
    if len(indices) == 2:
        return value[indices[0] - 1, indices[1] - 1]
    return value[indices[0] - 1] if value.cols == 1 else value[indices[0] - 1, :].T


def outer_scope(context: Context) -> Scope:
    """The scope outside all sums and cases, in which sizes and subscripts are whole numbers."""
    traits = {name: {"integer": True} for name in context.whole}
    traits |= {name: {"integer": True, "positive": True} for name in context.counts}
    return Scope(context, {name: sp.Integer(size) for name, size in context.sizes.items()}, traits)
