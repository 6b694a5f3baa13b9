"""Name the slip in a false line, by finding one small repair that makes it true."""

import ast
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import product
from typing import Any

from mini_ml_book.proofs.numeric.arithmetic import rounded
from mini_ml_book.proofs.numeric.counterexamples import breaks
from mini_ml_book.proofs.numeric.evaluate import Point, entries
from mini_ml_book.proofs.parse.syntax import PRIME, FormulaError, head, parse, source, walk
from mini_ml_book.proofs.typed.vocabulary import Vocabulary
from mini_ml_book.proofs.working.forms import expanded, factors, replaced, terms

_WORK = 25_000
_Repair = tuple[ast.expr, ast.operator, ast.expr, str]  # a part, what is done to it, and the words


def _distinct(nodes: list[ast.expr]) -> list[ast.expr]:
    return list({source(node): node for node in nodes}.values())


def _terms(formula: ast.expr) -> list[ast.expr]:
    """The terms of every sum in a formula, and whatever is summed, integrated or above an e."""
    found = []
    for node, _ in walk(formula):
        if len(parts := [term for _, term in terms(node)]) > 1:
            found += parts
        elif isinstance(node, ast.Call) and head(node)[0] in ("Sum", "Integral", "exp"):
            found.append(node.args[0])
    return list(dict.fromkeys(found))


def _inner(above: ast.expr, names: Vocabulary) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Each inner function under a derivative in the line above, and its own derivative."""
    for node, _ in walk(above):
        name, arguments = head(node) if isinstance(node, ast.Call) else ("", [])
        if name.endswith(PRIME):
            arguments = [parse(source(node).replace("'", "")), *arguments]
        elif name not in ("diff", "partial"):
            continue
        body, variable = arguments[0], arguments[-1]
        inner: list[ast.expr] = []
        for _ in range(3):
            for part, _ in walk(body):
                if isinstance(part, ast.Call) and head(part)[0] not in ("Sum", "diff", "partial"):
                    inner.append(part.args[0])
                elif isinstance(part, ast.BinOp) and isinstance(part.op, ast.Pow | ast.Div):
                    inner += [part.left, part.right][isinstance(part.op, ast.Div) :]
            body = expanded(body, names.context.definitions)
        for part in _distinct(inner)[:12]:
            if names.context.reach(variable) & names.context.reach(part):
                yield part, ast.Call(ast.Name("diff"), [part, variable], [])


def _repairs(
    above: ast.expr,
    yours: ast.expr,
    sides: list[ast.expr],
    slip: Sequence[Fraction],
    names: Vocabulary,
) -> Iterator[_Repair]:
    def tex(node: ast.expr) -> str:
        return f"${names.tex(parse(source(node)))}$"

    ratio, gap = slip
    parts = dict.fromkeys(sides, "") | {t: f" in the term {tex(t)}" for t in _terms(yours)}
    inners = list(_inner(above, names))
    minus = [tex(inner) for inner, _ in inners if isinstance(inner, ast.UnaryOp)][:1]
    for part, place in parts.items():
        mind = "".join(f" Mind the derivative of the inner function {inner}." for inner in minus)
        yield part, ast.Mult(), parse("-1"), f"The sign is wrong{place}.{mind}"
    for inner, slope in inners:
        rule = f"The chain rule multiplies by the derivative of {tex(inner)}."
        for part, place in parts.items():
            yield part, ast.Mult(), slope, f"An inner derivative is missing{place}. {rule}"
    inside = [factor for term in [above, *_terms(above)] for _, factor in factors(term)]
    constants = [parse(text) for text in (*sorted(names.context.counts), 2, ratio)]
    for factor in _distinct([*constants, *(f for f in inside if len(source(f)) < 16)]):
        for part, place in parts.items():
            yield part, ast.Mult(), factor, f"A factor of {tex(factor)} is missing{place}."
            yield part, ast.Div(), factor, f"There is a factor of {tex(factor)} too many{place}."
    for term in _terms(yours):
        yield term, ast.Mult(), parse("0"), f"The term {tex(term)} should not be there."
    own = _distinct(_terms(above))
    others = _distinct([term for line in names.context.formulas for term in _terms(line)])
    single = [f for part in parts for _, f in factors(part) if isinstance(f, ast.Subscript)]
    for sites, term in product([parts, single], [*own, *others, parse(gap)]):
        which = f": what became of {tex(term)}?" if term in own else "."
        for part in sites:
            for operation in (ast.Add(), ast.Sub()):
                yield part, operation, term, f"A term is missing{which}"


def diagnose(
    above: ast.expr,
    yours: ast.expr,
    point: Point,
    follows: Callable[[ast.expr], bool],
    names: Vocabulary,
) -> str:
    """A sentence in Markdown, or nothing. A repair is tried first at ``point``, where it fails."""
    sides = [yours.left, *yours.comparators] if isinstance(yours, ast.Compare) else [yours]

    known = None if isinstance(yours, ast.Compare) else point.value(above)

    def values(line: ast.expr) -> Iterator[tuple[Any, Any]]:
        if isinstance(line, ast.Compare):
            pair = point.value(line.left), point.value(line.comparators[0])
        else:
            pair = known, point.value(line)
        return zip(*map(entries, pair), strict=False)

    slip, deadline = [Fraction(2), Fraction(1)], point.work + _WORK
    with suppress(ArithmeticError, ValueError):  # the plain numbers nearest to the ratio and gap
        a, b = (float(rounded(x)) for x in next(values(yours)))
        sizes = max(abs(a / b), abs(b / a)), abs(a - b)
        slip = [Fraction(min(max(size, 0.1), 1000)).limit_denominator(12) for size in sizes]
    for part, operation, other, words in _repairs(above, yours, sides[::-1], slip, names):
        new = ast.BinOp(part, operation, other)
        mended = replaced(yours, lambda node: new if node is part else None)  # noqa: B023
        with suppress(ArithmeticError, FormulaError):
            if not any(breaks(a, "=", b, point.rough) for a, b in values(mended)):
                point.work += _WORK // 5
                if follows(mended):
                    return words
        if point.work > deadline:
            break
    return ""
