"""Check a chain: each step must be proved symbolically, and have no numerical counterexample."""

import ast
from collections.abc import Sequence

from mini_ml_book.proofs.numeric.counterexamples import (
    Counterexample,
    first_false_equation,
    first_false_step,
    require_a_point,
)
from mini_ml_book.proofs.parse.context import Context
from mini_ml_book.proofs.parse.syntax import Line, source
from mini_ml_book.proofs.symbolic.steps import (
    DerivationError,
    prove,
    prove_defined,
    step_label,
    step_text,
)


def check(lines: Sequence[Line], context: Context, solve_for: str | None) -> None:
    """Raise DerivationError at the first step that is false or cannot be proved."""
    formulas = [line.formula for line in lines]
    prove(lines[:1], context, solve_for, needs=False)  # a formula with no meaning is reported first
    require_a_point(context)
    if solve_for:
        fault = first_false_equation(context, [f for f in formulas if isinstance(f, ast.Compare)])
    else:
        fault = first_false_step(context, formulas, [line.relation for line in lines])
    if not fault:
        prove(lines, context, solve_for)
        return
    last, example = fault
    prove(lines[:last], context, solve_for)
    try:
        prove_defined(lines, last, context)
    except DerivationError as error:
        raise DerivationError(f"{error} {_in_words(example, solve_for)}") from None
    step = step_text(lines, last, solve_for) if last else source(formulas[0])
    label, evidence = step_label(lines, last), _in_words(example, solve_for)
    raise DerivationError(f"Cannot prove {label}: {step}. It is false. {evidence}")


def _in_words(example: Counterexample, solve_for: str | None) -> str:
    opening = example.opening()
    if example.left is None:
        return f"{opening} the line is not defined."
    if solve_for:
        return f"{opening} the first equation {example.left} and the second {example.right}."
    entry = f"entry {example.entry} of " if example.entry else ""
    return f"{opening} {entry}the left is {example.left} and the right is {example.right}."
