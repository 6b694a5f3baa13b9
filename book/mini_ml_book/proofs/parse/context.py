"""Read the definitions and assumptions around some formulas, and refuse what is ambiguous."""

import ast
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from numbers import Integral
from typing import Any, NamedTuple

from mini_ml_book.proofs.parse.syntax import (
    CONSTANTS,
    DERIVATIVES,
    FUNCTIONS,
    PRIME,
    FormulaError,
    head,
    items,
    parse,
    source,
    walk,
)

ACCENTS = ("hat", "bar", "tilde", "star")
_BINDERS = ("Sum", "Product", "Integral", "Limit")


class Definition(NamedTuple):
    parameters: list[str]
    body: ast.expr
    left: ast.expr


class Given(NamedTuple):
    """An assumption, which holds for every value of the names in ``every``."""

    fact: ast.Compare
    every: tuple[str, ...]


@dataclass
class Context:
    """What a derivation says about its names, as syntax alone."""

    formulas: list[ast.expr]
    definitions: dict[str, Definition]
    shapes: dict[str, list[ast.expr]]
    sizes: dict[str, int]
    example: dict[str, Definition]
    given: list[Given] = field(default_factory=list)
    ranges: dict[str, tuple[ast.expr, ast.expr]] = field(default_factory=dict)  # j in indices(n)
    listed: dict[str, list[ast.expr]] = field(default_factory=dict)  # y in (0, 1)
    counts: set[str] = field(default_factory=set)  # whole numbers from 1 up
    whole: set[str] = field(default_factory=set)  # other whole numbers: the names in subscripts

    def parts(self, *more: ast.expr) -> Iterator[tuple[ast.expr, frozenset[str]]]:
        """Every part of every formula and definition, with the names that are bound there."""
        for formula in [*self.formulas, *(given.fact for given in self.given), *more]:
            yield from walk(formula)
        for definition in self.definitions.values():
            yield from walk(definition.body, frozenset(definition.parameters))

    def reach(self, node: ast.expr) -> set[str]:
        """The names on which a formula depends, directly or through definitions."""
        found, waiting = set(), _free(node)
        while waiting:
            found.add(name := waiting.pop())
            if rule := self.definitions.get(name):
                waiting |= _free(rule.body, rule.parameters) - found
        return found


def _name(node: ast.expr) -> str:
    """The name of a number, array or function that is not the language's own; else nothing."""
    if not isinstance(node, ast.Name | ast.Subscript | ast.Call):
        return ""
    name = head(node)[0].replace(PRIME, "")
    return "" if isinstance(node, ast.Call) and name in FUNCTIONS else name


def _free(node: ast.expr, parameters: Sequence[str] = ()) -> set[str]:
    found = walk(node, frozenset(parameters))
    return {name for part, bound in found if (name := _name(part)) and name not in bound}


def _calls(node: ast.expr, *names: str) -> list[ast.expr]:
    """The arguments, if this is a call of one of the functions."""
    return node.args if isinstance(node, ast.Call) and head(node)[0] in names else []


def _variable(node: ast.expr) -> str:
    """The name that a sum, product, integral or limit binds; else nothing."""
    arguments = _calls(node, *_BINDERS)
    return head(items(arguments[1])[0])[0] if arguments else ""


def _definitions(where: Mapping[str, Any]) -> dict[str, Definition]:
    found: dict[str, Definition] = {}
    for text, body in where.items():
        name, arguments = head(left := parse(text))
        parameters = [a.id for a in arguments if isinstance(a, ast.Name)]
        if len(set(parameters)) < len(arguments) or name in found:
            raise FormulaError(f"Define {name} once, with a different name for each argument.")
        if not _name(left) or PRIME in name or (name in CONSTANTS and not arguments):
            raise FormulaError(f"{text} has a meaning already. Choose another name.")
        found[name] = Definition(parameters, parse(body), left)
    uses = {name: _free(rule.body, rule.parameters) for name, rule in found.items()}
    try:
        TopologicalSorter(uses).prepare()
    except CycleError as error:
        circle = " needs ".join(reversed(error.args[1]))
        raise FormulaError(f"The definitions go round in a circle: {circle}.") from None
    return found


def read(
    formulas: list[ast.expr],
    *,
    where: Mapping[str, Any],
    given: Sequence[Any],
    shapes: Mapping[str, str] | None = None,
    sizes: Mapping[str, int] | None = None,
    example: Mapping[str, Any] | None = None,
) -> Context:
    """The context of some formulas. Raises FormulaError unless it can be read in one way only."""
    if not all(isinstance(size, Integral) and size > 0 for size in (sizes or {}).values()):
        raise FormulaError("Each of the sizes must be a whole number, at least 1.")
    context = Context(
        formulas,
        _definitions(where),
        {name: items(parse(shape)) for name, shape in (shapes or {}).items()},
        {name: int(size) for name, size in (sizes or {}).items()},
        _definitions(example or {}),
    )
    facts = [_read_fact(parse(fact), context) for fact in given]
    for node, bound in context.parts(*facts):
        context.counts |= _counted(node, context) - bound
        if isinstance(node, ast.Subscript):
            context.whole |= _outside_subscripts(node.slice) - bound
    defined = {*context.definitions, *context.sizes, *context.listed, *context.shapes, *CONSTANTS}
    context.counts -= defined
    context.whole = (context.whole | set(context.ranges)) - defined - context.counts
    running = context.whole | {_variable(node) for node, _ in context.parts(*facts)}
    running -= defined | context.counts
    context.given = [Given(fact, _every(fact, running)) for fact in facts]
    summed = {_variable(n) for n, _ in context.parts() if _calls(n, "Sum", "Product")}
    context.whole |= summed & {name for given in context.given for name in given.every}
    if clash := set(context.sizes) & {*context.definitions, *context.shapes}:
        raise FormulaError(f"{min(clash)} is one of the sizes, so it cannot be anything else.")
    if clash := set(context.example) & {*context.definitions, *context.sizes, *context.listed}:
        raise FormulaError(f"{min(clash)} has a value already, so it needs no example.")
    _check_roles(context)
    _check_suffixes(context)
    _check_scopes(context)
    _check_variables(context)
    return context


def _read_fact(fact: ast.expr, context: Context) -> ast.Compare:
    match fact:
        case ast.Compare(ast.Name(name), [ast.In()], [members]):
            if name in {*context.ranges, *context.listed, *context.sizes, *context.definitions}:
                raise FormulaError(f"{name} is given its values twice.")
            if ends := _calls(members, "indices"):
                context.ranges[name] = (ends[0] if len(ends) == 2 else parse(1)), ends[-1]
            elif items(members):
                context.listed[name] = items(members)
            else:
                raise FormulaError("An assumption lists no values, so there is nothing to prove.")
            return fact
        case ast.Compare(ast.Subscript(ast.Name(name)), [ast.In()], [ast.Tuple([_, *_])]):
            if name not in context.definitions:
                return fact
        case ast.Compare(_, ops) if not any(isinstance(op, ast.In) for op in ops):
            return fact
    raise FormulaError(f"Cannot use {source(fact)} as an assumption.")


def _outside_subscripts(node: ast.AST) -> set[str]:
    if isinstance(node, ast.Subscript | ast.Call):
        return set()
    inside = (_outside_subscripts(child) for child in ast.iter_child_nodes(node))
    return {node.id} if isinstance(node, ast.Name) else set().union(*inside)


def _counted(node: ast.expr, context: Context) -> set[str]:
    """The n of a sum that runs up to n, n + 1 or n - 1, or that a definition is handed for one."""
    if arguments := _calls(node, "Sum", "Product", "indices"):
        ends = [items(arguments[-1])[-1]]
    elif (rule := context.definitions.get(_name(node))) and rule.parameters:
        inside = {n for part, bound in walk(rule.body) for n in _counted_here(part) - bound}
        ends = [a for p, a in zip(rule.parameters, head(node)[1], strict=False) if p in inside]
    else:
        return set()
    return {name for end in ends for name in _near_name(end)}


def _counted_here(node: ast.expr) -> set[str]:
    arguments = _calls(node, "Sum", "Product")
    return _near_name(items(arguments[1])[2]) if arguments else set()


def _near_name(node: ast.expr) -> set[str]:
    match node:
        case ast.Name(name) | ast.BinOp(ast.Name(name), ast.Add() | ast.Sub(), ast.Constant()):
            return {name}
    return set()


def _every(fact: ast.Compare, running: set[str]) -> tuple[str, ...]:
    """The subscripts and arguments in an assumption that stand for all their values."""
    found = [
        argument.id
        for node, bound in walk(fact)
        if _name(node)
        for argument in head(node)[1]
        if isinstance(argument, ast.Name) and argument.id in running - bound
    ]
    return tuple(dict.fromkeys(found))


def _check_roles(context: Context) -> None:
    """A name is one thing: a number, an array with so many subscripts, or a function."""
    seen: dict[str, ast.expr] = {}
    lefts = [(rule.left, frozenset[str]()) for rule in context.definitions.values()]
    for node, bound in [*lefts, *context.parts()]:
        if not (name := _name(node)) or (name in CONSTANTS and isinstance(node, ast.Name)):
            continue
        rule = context.definitions.get(name)
        if name in bound or name in context.shapes or (rule and not rule.parameters):
            agrees = not isinstance(node, ast.Call)
        else:
            first = seen.setdefault(name, node)
            agrees = type(first) is type(node) and len(head(first)[1]) == len(head(node)[1])
        if name in CONSTANTS | set(context.sizes) and isinstance(node, ast.Call):
            agrees = agrees and name == "pi" and bool(rule)
        if not agrees:
            other = seen.get(name, ast.Name(name))
            cure = "Give one of them another name."
            if {type(node), type(other)} == {ast.Name, ast.Call}:
                cure = f"To multiply, put * after {name}."
            raise FormulaError(f"{source(other)} and {source(node)} use {name} in two ways. {cure}")
    for node, _ in context.parts():
        match node:
            case ast.BinOp(_, ast.MatMult(), _) | ast.Attribute():
                operands = [node.left, node.right] if isinstance(node, ast.BinOp) else [node.value]
                for operand in operands:
                    _check_is_array(operand, context)


def _check_is_array(node: ast.expr, context: Context) -> None:
    names = context.reach(node)
    bodies = [node, *(rule.body for name, rule in context.definitions.items() if name in names)]
    parts = [part for body in bodies for part, _ in walk(body)]
    parameters = {p for rule in context.definitions.values() for p in rule.parameters}
    built = any(isinstance(part, ast.List) or _calls(part, "eye") for part in parts)
    if not built and not names & (set(context.shapes) | parameters):
        raise FormulaError(f"{source(node)} is used as a vector or matrix. Give it in shapes.")


def _check_suffixes(context: Context) -> None:
    """x_i is one fixed number, but it is typeset as the entry x[i] is."""
    parts = [node for node, _ in context.parts()] + [d.left for d in context.definitions.values()]
    arrays = {_name(node) for node in parts if isinstance(node, ast.Subscript)} | {*context.shapes}
    varying = {_variable(node) for node in parts} | context.whole | set(context.listed)
    varying |= {p for rule in context.definitions.values() for p in rule.parameters}
    varying |= {head(v)[0] for node in parts for v in _calls(node, *DERIVATIVES)[1:]}
    for name in sorted({_name(node) for node in parts}):
        letter, *suffixes = name.split("_")
        stem = "_".join([letter, *(s for s in suffixes if s in ACCENTS)])
        for suffix in suffixes:
            names_entry = stem in arrays and (suffix.isdigit() or suffix in context.counts)
            if suffix and (suffix in varying or names_entry):
                raise FormulaError(
                    f"{name} looks like the entry {stem}[{suffix}], but is a name of its own. "
                    f"Write {stem}[{suffix}], or choose another name."
                )


def _check_scopes(context: Context) -> None:
    for name, rule in context.definitions.items():
        for other in _free(rule.body, rule.parameters) & set(context.definitions):
            if hidden := context.reach(ast.Name(other)) & set(rule.parameters):
                raise FormulaError(
                    f"{min(hidden)} is an argument of {name}, and is also used by {other}. "
                    f"Rename the argument, or hand it to {other}."
                )
    bound = {name for _, names in context.parts() for name in names}
    if taken := (bound | {*context.sizes, *context.listed, *context.ranges}) & CONSTANTS:
        raise FormulaError(f"{min(taken)} is a constant. Choose another name for the variable.")
    every = {name for given in context.given for name in given.every}
    for fact, own in context.given:
        if isinstance(fact.ops[0], ast.In) and isinstance(fact.left, ast.Name):
            continue
        if both := (_free(fact) - set(own)) & every:
            raise FormulaError(
                f"One assumption holds for every {min(both)}, but {source(fact)} is about a single "
                f"{min(both)}. Use two names."
            )


def _check_variables(context: Context) -> None:
    """What is differentiated, integrated or summed over must be free to vary by itself."""
    tied: set[str] = set()
    for fact, every in context.given:
        names = context.reach(fact) - set(every)
        closed = any(isinstance(op, ast.LtE | ast.GtE) for op in fact.ops)  # x <= y <= x is x == y
        if any(isinstance(op, ast.Eq) for op in fact.ops) or (closed and len(names) > 1):
            tied |= names
        elif isinstance(fact.ops[0], ast.In):
            tied |= context.reach(fact.comparators[0]) - context.counts
    in_given = {node for given in context.given for node, _ in walk(given.fact)}
    numbers = context.counts | set(context.sizes) | CONSTANTS
    for node, bound in context.parts():
        moved = {_variable(node)} - {""}
        for limits in _calls(node, "Sum", "Product")[1:]:
            if any(moved & _free(end) for end in items(limits)[1:]):
                raise FormulaError(f"In {source(node)}, the index is also in a limit. Rename it.")
        body, *variables = _calls(node, *DERIVATIVES) or [node]
        for name in {head(variable)[0] for variable in variables} - bound:
            if name in CONSTANTS and any(isinstance(v, ast.Name) for v in variables):
                raise FormulaError(f"{name} is a constant. Choose another name for the variable.")
            inputs = context.reach(ast.Name(name)) - numbers
            moved |= inputs
            vector = _calls(node, "grad", "hessian") and name in context.shapes
            if name in context.definitions and not vector:
                others = {k: rule for k, rule in context.definitions.items() if k != name}
                shared = Context([], others, {}, {}, {}).reach(body) & inputs - {name}
                if shared:
                    raise FormulaError(
                        f"In {source(node)}, {min(shared)} cannot stay fixed while {name} moves. "
                        f"Write the formula in terms of {name} alone."
                    )
        if moved & tied and node not in in_given:
            raise FormulaError(
                f"{min(moved & tied)} varies in {source(node)}, but a given equation ties it. "
                "Put that equation in where, or leave it out. Two names that may be equal count as "
                "tied: write < for <=."
            )
