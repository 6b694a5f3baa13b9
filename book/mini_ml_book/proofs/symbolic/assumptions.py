"""Turn what a derivation is given into facts, in cases that between them cover it all."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, product
from math import prod
from typing import Any

import sympy as sp

from mini_ml_book.proofs.parse.context import Context, Given
from mini_ml_book.proofs.parse.syntax import RELATIONS, FormulaError, head, items, source
from mini_ml_book.proofs.symbolic.calculus import between
from mini_ml_book.proofs.symbolic.hypotheses import (
    ANY,
    NONNEGATIVE,
    OF_RELATION,
    POSITIVE,
    UNKNOWNS,
    ZERO,
    Fact,
    Hypotheses,
)
from mini_ml_book.proofs.symbolic.signs import signs
from mini_ml_book.proofs.symbolic.translate import Scope, outer_scope

_MOST_CASES = 256


def cases(context: Context) -> Iterator[tuple[Scope, Hypotheses]]:
    """Each combination of the listed values, with what is known in it. Cases share nothing."""
    outer = outer_scope(context)
    listed = dict(context.listed)
    for name, ends in context.ranges.items():
        low, high = map(outer.number, ends)
        if low.is_Integer and high.is_Integer:
            last = min(high, low + _MOST_CASES)
            listed[name] = [ast.Constant(str(i)) for i in range(low, last + 1)]
    if not 0 < prod(map(len, listed.values())) <= _MOST_CASES:
        raise FormulaError(f"The assumptions must list from 1 to {_MOST_CASES} cases.")
    for members in product(*listed.values()):
        scope = outer_scope(context)
        for name, (low, _) in context.ranges.items():
            scope.traits[name] |= {"positive": True} if scope.number(low).is_positive else {}
        values = {name: scope.number(m) for name, m in zip(listed, members, strict=True)}
        if any(s.name in values for value in values.values() for s in value.atoms(sp.Symbol)):
            raise FormulaError("The values listed for one name cannot use another listed name.")
        for given in context.given:
            _note_sign(given, scope.bind(values))
        # Evaluated again, since a name's sign is part of its SymPy symbol.
        scope = scope.bind({n: scope.number(m) for n, m in zip(listed, members, strict=True)})
        hypotheses = Hypotheses((), scope.ranges)
        for name in [name for name in context.ranges if name not in listed]:
            index, (low, high) = scope.lookup(name, []), map(scope.number, context.ranges[name])
            scope.ranges[index] = low, high
            hypotheses = hypotheses.plus(
                Fact(index - low, NONNEGATIVE), Fact(high - index, NONNEGATIVE)
            )
        for given in context.given:
            for fact in _facts(given, scope):
                if not signs(fact.value, hypotheses) & fact.signs:
                    raise FormulaError(f"The assumption {source(given.fact)} cannot hold.")
                if fact.values or not signs(fact.value) <= fact.signs:  # else SymPy knows it
                    hypotheses = hypotheses.plus(fact)
        yield (
            scope,
            hypotheses.plus(
                *(new for fact in hypotheses.facts for new in _parts(fact, hypotheses))
            ),
        )


def _general(given: Given, scope: Scope) -> tuple[Scope, tuple[Any, ...]]:
    """A scope in which the names that stand for all their values are fresh symbols."""
    every = {}
    for name in given.every:
        every[name] = sp.Dummy(name, real=True, integer=name in scope.context.whole or None)
        if name in scope.context.ranges:
            low, high = map(scope.number, scope.context.ranges[name])
            every[name] = sp.Dummy(name, integer=True, positive=low.is_positive or None)
            scope.ranges[every[name]] = low, high
    return replace(scope.bind(every), needs=[]), tuple(every.values())


def _note_sign(given: Given, scope: Scope) -> None:
    """Tell SymPy that a name is positive, if that is so for all its entries or arguments."""
    inside, every = _general(given, scope)
    sides = pairwise([given.fact.left, *given.fact.comparators])
    for op, pair in zip(given.fact.ops, sides, strict=True):
        if (relation := RELATIONS[type(op)])[0] not in "<>":
            continue
        low, high = pair if "<" in relation else pair[::-1]
        if not isinstance(high, ast.Name | ast.Subscript | ast.Call):
            continue
        (name, nodes), value, floor = head(high), inside(high), inside(low)
        if not isinstance(value, UNKNOWNS) or floor.is_Matrix or name in inside.values:
            continue
        own = value.base if isinstance(value, sp.Indexed) else value
        arguments = [inside(node) for node in nodes]
        general = all(
            a in every and a not in scope.ranges and not (a.is_integer and value.is_Function)
            for a in arguments
        )
        general = general and own.name == name and len(set(arguments)) == len(arguments)
        if general and (found := signs(floor)) <= NONNEGATIVE:
            strict = "=" not in relation or found == POSITIVE
            scope.traits.setdefault(name, {})["positive" if strict else "nonnegative"] = True


def _facts(given: Given, scope: Scope) -> Iterator[Fact]:
    fact, (inside, every) = given.fact, _general(given, scope)
    relations = [RELATIONS[type(op)] for op in fact.ops]
    if relations == ["in"]:
        if isinstance(fact.left, ast.Subscript):
            subject = inside.number(fact.left)
            values = tuple(map(inside.number, items(fact.comparators[0])))
            yield Fact(subject, ANY, every, subject, values)
        return
    sides = [inside(side) for side in [fact.left, *fact.comparators]]
    for relation, (left, right) in zip(relations, pairwise(sides), strict=True):
        if left.is_Matrix or right.is_Matrix:
            if getattr(left, "shape", None) != getattr(right, "shape", ()):
                raise FormulaError(f"The two sides of {source(fact)} differ in shape.")
            if relation == "!=":
                yield Fact(sum(gap**2 for gap in left - right), POSITIVE, every)
            elif relation != "=" and 1 not in left.shape:
                raise FormulaError(f"{source(fact)} is ambiguous. Compare the entries, as A[j, k].")
            else:
                yield from (Fact(gap, OF_RELATION[relation], every) for gap in left - right)
        else:
            yield Fact(
                left - right, OF_RELATION[relation], every, left if relation == "=" else None
            )
    if all(r[0] == "<" for r in relations) or all(r[0] == ">" for r in relations):
        yield from _interval(sides, relations, every)


def _interval(sides: list[Any], relations: list[str], every: tuple[Any, ...]) -> Iterator[Fact]:
    """A bounded unknown, in terms of a number from 0 to ∞, since SymPy can reason about those."""
    away = sp.oo if relations[0][0] == ">" else -sp.oo
    match sides, ["=" in relation for relation in relations]:
        case [subject, start], [closed] if isinstance(subject, UNKNOWNS):
            end, both = away, False
        case [start, subject], [closed]:
            end, both = -away, False
        case [start, subject, end], [closed, other]:
            start, end, closed, both = (
                (start, end, closed, other) if closed else (end, start, other, False)
            )
        case _:
            return
    if not isinstance(subject, UNKNOWNS) or start.is_Matrix or end.is_Matrix:
        return
    traits = {"nonnegative" if closed else "positive": True}
    if (start, end) == (0, sp.oo) and all(subject.assumptions0.get(trait) for trait in traits):
        return
    if subject.is_integer and start.is_integer and end.is_infinite:
        traits["integer"] = True
    name = f"_gap{sp.Dummy().dummy_index}"
    u = sp.Function(name, **traits)(*every) if every else sp.Symbol(name, **traits)
    yield Fact(subject, ANY, every, subject, (between(start, end, u), *[end] * both))


def _parts(fact: Fact, hypotheses: Hypotheses) -> Iterator[Fact]:
    """No term exceeds a total that is given, if no term is negative."""
    if fact.signs == ZERO and isinstance(total := fact.subject, sp.Sum):
        term, (index, low, high), inside = hypotheses.enter(total)
        if signs(term, inside) <= NONNEGATIVE:
            hypotheses.ranges[index] = low, high  # type: ignore[index]
            yield Fact(total - fact.value - term, NONNEGATIVE, (*fact.every, index))
