"""Read a formula. It is Python's expression syntax, with ^ for powers and f'(x) for slopes."""

import ast
import re
import sys
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

PRIME = "__prime"
CONSTANTS = frozenset({"e", "pi", "oo"})
RELATIONS: dict[type, str] = {
    ast.Eq: "=",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.In: "in",
}
DERIVATIVES = ("diff", "partial", "grad", "hessian")
_OF_ONE = "exp log log2 sqrt abs cos erf floor factorial eye diag det trace inv norm indicator"
# The fewest and the most arguments of each function of the language.
FUNCTIONS = (
    dict.fromkeys(_OF_ONE.split(), (1, 1))
    | dict.fromkeys(["binomial", "kronecker", "grad", "hessian"], (2, 2))
    | dict.fromkeys(["Sum", "Product", "Integral"], (2, 2))
    | {"max": (2, 9), "min": (2, 9), "diff": (2, 5), "partial": (2, 5)}
    | {"Limit": (3, 3), "indices": (1, 2)}
)
_SYNONYMS = {"Derivative": "diff", "Abs": "abs", "ln": "log", "Max": "max", "Min": "min"}
_OPERATORS = (ast.Add, ast.Sub, ast.Mult, ast.MatMult, ast.Div, ast.Pow)
_NUMBER = re.compile(r"(\d{1,60}\.?\d{0,60}|\.\d{1,60})([eE][+-]?\d{1,3})?")
_LONGEST, _DEEPEST = 2000, 60


class FormulaError(ValueError):
    """A formula cannot be read, or has no meaning."""


class Line(NamedTuple):
    """A line of a chain, and how the line before compares with it."""

    relation: str
    formula: ast.expr
    reason: str


def parse(formula: Any) -> ast.expr:
    """The syntax tree of a formula given as text, a number or a SymPy expression."""
    sympy = sys.modules.get("sympy")  # if it is not loaded, this is none of its expressions
    if sympy and isinstance(formula, sympy.Basic):
        formula = formula.xreplace({sympy.E: sympy.Symbol("e")})
    text = " ".join(str(formula).split())
    if len(text) > _LONGEST:
        raise FormulaError(f"A formula may have at most {_LONGEST} characters.")
    text = re.sub(r"(\w)('{1,4})\(", lambda m: f"{m[1]}{PRIME * len(m[2])}(", text)
    text = text.replace("^", "**").replace("#", "?")  # Python would skip all that follows a #
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise FormulaError(
            f"Cannot read {formula!r}. Write it as Python would, with * for every product, "
            "== in an equation and lam for lambda."
        ) from None
    level: list[ast.AST] = [tree]
    for _ in range(_DEEPEST):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if level:
        raise FormulaError("This formula has too many terms or brackets. Write it more briefly.")
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            node.id = _SYNONYMS.get(node.id, node.id)
        elif isinstance(node, ast.Constant):
            # Keep the digits as written: 0.1 means one tenth, not the nearest float.
            node.value = text.encode()[node.col_offset : node.end_col_offset].decode()
            if not _NUMBER.fullmatch(node.value.replace("_", "")):
                raise FormulaError(f"{node.value} is not a decimal number of a usable size.")
        elif isinstance(node, ast.JoinedStr):
            raise FormulaError(f"Cannot read {formula!r}. Leave out the quotation marks.")
    for part in _sides(tree) if isinstance(tree, ast.Compare) else items(tree):
        _check(part)
    return tree


def _sides(node: ast.Compare) -> list[ast.expr]:
    if not all(type(op) in RELATIONS for op in node.ops):
        raise FormulaError(f"{source(node)} is not part of the formula language.")
    if isinstance(node.ops[-1], ast.In):
        return [node.left, *node.comparators[:-1], *items(node.comparators[-1])]
    return [node.left, *node.comparators]


def _check(node: ast.expr) -> None:
    """Refuse whatever is Python but no formula."""
    parts: list[ast.expr]
    match node:
        case ast.Constant():
            parts = []
        case ast.Name(name) if name in ("exp", "log", "log2", "sqrt"):
            raise FormulaError(f"{name} is a function. Write {name}(x), with round brackets.")
        case ast.Name(name) if not name.startswith("_") and "__" not in name:
            parts = []
        case ast.Subscript(ast.Name() as array, index) if items(index):
            parts = [array, *items(index)]
        case ast.Attribute(value, "T") | ast.UnaryOp(ast.USub() | ast.UAdd(), value):
            parts = [value]
        case ast.BinOp(left, op, right) if isinstance(op, _OPERATORS):
            parts = [left, right]
        case ast.List(rows) if rows:
            table = [row.elts if isinstance(row, ast.List) else [row] for row in rows]
            if not table[0] or len({len(row) for row in table}) > 1:
                raise FormulaError(f"The rows of {source(node)} must have the same length.")
            parts = [cell for row in table for cell in row]
        case ast.Call(ast.Name(name), arguments, []) if arguments and not name.startswith("_"):
            parts = _operands(name, arguments)
        case ast.Call(function, [_], []) if not isinstance(function, ast.Name | ast.Attribute):
            raise FormulaError(f"To multiply, put * after {source(function)}.")
        case _:
            raise FormulaError(f"{source(node)} is not part of the formula language.")
    for part in parts:
        _check(part)


def _operands(name: str, arguments: list[ast.expr]) -> list[ast.expr]:
    fewest, most = FUNCTIONS.get(name, (1, 1 if PRIME in name else 9))
    if not fewest <= len(arguments) <= most:
        count = (
            "one argument" if most == 1 else f"{fewest} arguments" + " or more" * (most > fewest)
        )
        raise FormulaError(f"{source(ast.Name(name))} takes {count}.")
    match name, arguments:
        case "Sum" | "Product" | "Integral", [body, ast.Tuple([ast.Name(), _, _] as limits)]:
            return [body, *limits]
        case "Sum" | "Product" | "Integral", _:
            raise FormulaError(f"Write {name}(term, (i, first, last)).")
        case "Limit", [_, variable, _] if not isinstance(variable, ast.Name):
            raise FormulaError("Write Limit(formula, x, target).")
        case "indicator", [ast.Compare(left, [op], [right])] if (
            RELATIONS.get(type(op), "in") != "in"
        ):
            return [left, right]
        case "indicator", _:
            raise FormulaError("Write one comparison inside indicator, as in indicator(x > 0).")
        case _, [_, *variables] if name in DERIVATIVES:
            if not all(isinstance(v, ast.Name | ast.Subscript) for v in variables):
                raise FormulaError(f"Write {name}(formula, x), where x is a name or an entry.")
    return arguments


def walk(node: ast.expr, bound: frozenset[str] = frozenset()) -> Iterator[tuple[ast.expr, Any]]:
    """Each part of a formula, with the names that a sum, integral or limit around it binds."""
    yield node, bound
    match node:
        case ast.Call(ast.Name("Sum" | "Product" | "Integral"), [body, ast.Tuple([index, *parts])]):
            yield from walk(body, bound | {head(index)[0]})
        case ast.Call(ast.Name("Limit"), [body, index, *parts]):
            yield from walk(body, bound | {head(index)[0]})
        case ast.Call() | ast.Subscript():
            parts = head(node)[1]
        case _:
            parts = [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
    for part in parts:
        yield from walk(part, bound)


def items(node: ast.expr) -> list[ast.expr]:
    """The members of a tuple, or else the node alone."""
    return node.elts if isinstance(node, ast.Tuple) else [node]


def head(node: ast.expr) -> tuple[str, list[ast.expr]]:
    """Split ``f``, ``f(a, b)`` or ``f[a, b]`` into the name and what follows it."""
    match node:
        case ast.Name(name):
            return name, []
        case ast.Call(ast.Name(name), arguments, []):
            return name, arguments
        case ast.Subscript(ast.Name(name), index):
            return name, items(index)
    raise FormulaError(f"Expected a name such as f, f(x) or f[i], not {source(node)}.")


def source(node: ast.AST) -> str:
    """A node as text, for messages."""
    return ast.unparse(node).replace("'", "").replace(PRIME, "'")
