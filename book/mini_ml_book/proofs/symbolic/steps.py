"""Prove that each line of a chain is defined, and follows from the line before."""

import ast
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import sympy as sp

from mini_ml_book.proofs.parse.context import Context
from mini_ml_book.proofs.parse.syntax import FormulaError, Line, parse, source
from mini_ml_book.proofs.symbolic.assumptions import cases
from mini_ml_book.proofs.symbolic.equations import are_the_same, solved
from mini_ml_book.proofs.symbolic.hypotheses import (
    ANY,
    NONNEGATIVE,
    NONZERO,
    OF_RELATION,
    POSITIVE,
    Hypotheses,
)
from mini_ml_book.proofs.symbolic.prove import exists, has_sign
from mini_ml_book.proofs.symbolic.signs import TooLarge
from mini_ml_book.proofs.symbolic.translate import Scope

_NEEDED = {NONZERO: "is not zero", POSITIVE: "is positive", NONNEGATIVE: "is not negative"}
_MOST_PARTS = 20_000  # of one line, with every definition and every sum of fixed size written out


class DerivationError(Exception):
    """A step of a derivation could not be proved."""


def step_label(lines: Sequence[Line], i: int) -> str:
    return f"step {i} ({lines[i].reason})" if i else "the first line"


def step_text(lines: Sequence[Line], i: int, solve_for: str | None) -> str:
    link = "<=>" if solve_for else lines[i].relation
    return f"{source(lines[i - 1].formula)} {link} {source(lines[i].formula)}"


def prove(
    lines: Sequence[Line], context: Context, solve_for: str | None, needs: bool = True
) -> None:
    """Raise DerivationError at the first step that is not proved.

    Without ``needs``, a line need not be proved to be defined.
    """
    for scope, hypotheses in cases(context):
        before = None
        for i, line in enumerate(lines):
            label = step_label(lines, i)
            try:
                value = _value(line, label, scope, hypotheses, needs)
                if solve_for and needs:
                    value = _solutions(value, solve_for, label, scope, hypotheses)
                    follows = i == 0 or are_the_same(before or [], value, hypotheses)
                else:
                    follows = i == 0 or _follows(before, line.relation, value, hypotheses)
            except TooLarge:
                follows = False
            if not follows:
                step = step_text(lines, i, solve_for) if i else source(line.formula)
                raise DerivationError(
                    f"Cannot prove {label}: {step}. It is false, or needs an assumption or more "
                    "steps."
                )
            before = value


def prove_defined(lines: Sequence[Line], i: int, context: Context) -> None:
    """Raise DerivationError unless line ``i`` has a value wherever the assumptions hold."""
    for scope, hypotheses in cases(context):
        _value(lines[i], step_label(lines, i), scope, hypotheses)


def _value(line: Line, label: str, scope: Scope, hypotheses: Hypotheses, needs: bool = True) -> Any:
    """The value of a line that is proved to be defined; for an equation, left less right."""
    scope = replace(scope, needs=[], budget=iter(range(_MOST_PARTS)))
    if isinstance(line.formula, ast.Compare):
        value = scope.number(line.formula.left) - scope.number(line.formula.comparators[0])
    else:
        value = scope.line(line.formula)
    for need in dict.fromkeys(n for n in scope.needs if needs and not n.corner):
        if need.signs == ANY:
            if not exists(need.value, hypotheses):
                raise DerivationError(f"Cannot prove {label}: {need.text} may not exist.")
        elif not has_sign(need.value, need.signs, hypotheses):
            raise DerivationError(
                f"Cannot prove {label}: it is defined only if {need.text} {_NEEDED[need.signs]}. "
                "If that is an assumption, state it in given."
            )
    return value[0] if value.is_Matrix and len(value) == 1 else value


def _solutions(
    zero: Any, solve_for: str, label: str, scope: Scope, hypotheses: Hypotheses
) -> list[Any]:
    unknown = scope(parse(solve_for))
    if not isinstance(unknown, sp.Symbol | sp.Indexed):
        raise FormulaError(f"Cannot solve for {solve_for}, which is not a single unknown.")
    found = solved(zero, unknown, hypotheses)
    for part in found:
        if not part.has(getattr(unknown, "base", unknown)):
            raise DerivationError(
                f"Cannot prove {label}: any {solve_for} solves it if {part} is zero. If that "
                "cannot be, state it in given."
            )
    return found


def _follows(before: Any, relation: str, after: Any, hypotheses: Hypotheses) -> bool:
    if before.is_Matrix != after.is_Matrix or (before.is_Matrix and before.shape != after.shape):
        return False
    if before.is_Matrix and relation != "=" and 1 not in before.shape:
        raise FormulaError("An inequality between matrices is ambiguous. Compare their entries.")
    if relation == "=" and before == after and before in (sp.oo, -sp.oo):
        return True
    return has_sign(before - after, OF_RELATION[relation], hypotheses)
