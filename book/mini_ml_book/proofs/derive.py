"""``derive``: a chain of steps, each proved from the one before and shown with its reason."""

import ast
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import sympy as sp

from mini_ml_book.proofs.check import check
from mini_ml_book.proofs.parse.context import Context, read
from mini_ml_book.proofs.parse.syntax import FormulaError, Line, parse, source
from mini_ml_book.proofs.render.chain import lay_out, overall_relation, show_chain
from mini_ml_book.proofs.symbolic.assumptions import cases
from mini_ml_book.proofs.symbolic.calculus import integrated
from mini_ml_book.proofs.symbolic.signs import TooLarge
from mini_ml_book.proofs.symbolic.steps import DerivationError
from mini_ml_book.proofs.symbolic.translate import Scope, outer_scope
from mini_ml_book.proofs.working.attempt import show_attempt
from mini_ml_book.proofs.working.task import Task


def _worked_out(value: Any) -> Any:
    done = {integral: integrated(integral) for integral in value.atoms(sp.Integral)}
    return value.xreplace({old: new for old, new in done.items() if new is not None})


class Derivation:
    """A chain that ``derive`` has proved.

    Attributes
    ----------
    strength : how generally it is proved.
    expression : the last line in SymPy, with every definition written out.
    """

    task: Mapping[str, Any]  # what ``attempt`` makes the exercise from

    def __init__(self, last: ast.expr, scope: Scope, strength: str) -> None:
        self._last = last.comparators[0] if isinstance(last, ast.Compare) else last
        self._scope = scope
        self.strength = strength

    @property
    def expression(self) -> Any:
        """The last line as a SymPy expression, with every definition written out."""
        return _worked_out(self._scope.line(self._last))

    def function(self, *names: str, **fixed: float) -> Callable[..., Any]:
        """The last line as a NumPy function of ``names``, to compare with the code.

        Pass an array for a name that has indices. It starts at index 1, or at the lowest index that
        the line uses if that is lower. ``fixed`` sets sizes and indices, as in ``n=23``.
        """
        scope = replace(self._scope, freed=frozenset(names), needs=[])
        scope = scope.bind({k: sp.sympify(v) for k, v in fixed.items()})
        value = _worked_out(scope.line(self._last))
        entries, from_zero = value.atoms(sp.Indexed), {}
        for entry in entries:
            used = [e.indices for e in entries if e.base.name == entry.base.name]
            first = [
                min([1, *(i for i in axis if i.is_Integer)]) for axis in zip(*used, strict=True)
            ]
            place = tuple(i - start for i, start in zip(entry.indices, first, strict=True))
            from_zero[entry] = sp.IndexedBase(entry.base.name)[place]
        value = value.xreplace(from_zero)
        if missing := {s.name for s in value.atoms(sp.Symbol)} - set(names):
            raise ValueError(f"The last line also depends on {', '.join(sorted(missing))}.")
        if value.is_Matrix:
            value = list(value) if value.cols == 1 else value.tolist()
        compiled = sp.lambdify(names, value)
        return lambda *arrays: np.asarray(compiled(*(np.asarray(a, float) for a in arrays)), float)

    def attempt(self, text: str, hints: int = 0) -> None:
        """Mark your own working, with a step on each line of ``text``, and display the verdict.

        Each line is checked numerically against the one before. Any route to the last line will do,
        except a jump straight to it. ``hints=1`` adds the book's reason for the next step, and
        ``hints=2`` its next line.

        Examples
        --------
        >>> square = derive("(a + b)^2", ("(a + b)*(a + b)", ""), ("a^2 + 2*a*b + b^2", ""))
        (a + b) ** 2 = a ** 2 + 2 * a * b + b ** 2  [proved]
        >>> square.attempt("a(a + b) + b(a + b) \\n a² + 2ab + b²")
        ✓ **Right.** You reached the goal, and each line was checked numerically.
        """
        show_attempt(Task(self.task), text, hints)

    def _ipython_display_(self) -> None:
        """``derive`` has shown the chain already, so a cell that ends with it adds nothing."""


def _read_step(step: Sequence[Any]) -> Line:
    parts = tuple(step) if isinstance(step, tuple | list) else ()
    relation, *rest = parts if len(parts) == 3 else ("=", *parts)
    if len(rest) != 2 or relation not in ("=", "<", "<=", ">", ">="):
        raise FormulaError(f"A step is (formula, reason) or (relation, formula, reason): {step!r}.")
    return Line(relation, parse(rest[0]), str(rest[1]))


def _text(formula: Any) -> str:
    return formula if isinstance(formula, str) else source(parse(formula))


def _stated_by_symbols(formulas: list[Any]) -> list[str]:
    """What SymPy symbols in the formulas assume about their own signs."""
    symbols = {s for f in formulas if isinstance(f, sp.Basic) for s in f.atoms(sp.Symbol)}
    signed = sorted((s for s in symbols if s.is_nonnegative), key=str)
    return [f"{s} {'>' if s.is_positive else '>='} 0" for s in signed]


def _check_form(lines: list[Line], context: Context, solve_for: str | None) -> None:
    if {"<", ">"} <= {line.relation[0] for line in lines}:
        raise DerivationError("A chain with both < and > says nothing about its two ends.")
    for line in lines:
        ops = line.formula.ops if isinstance(line.formula, ast.Compare) else []
        if solve_for and (list(map(type, ops)) != [ast.Eq] or line.relation != "="):
            raise FormulaError(
                f"With solve_for, every line is an equation; {source(line.formula)} is not."
            )
        if ops and not solve_for:
            raise FormulaError(f"{source(line.formula)} is no single formula. It needs solve_for.")
    has_lists = any(isinstance(node, ast.List) for node, _ in context.parts())
    if (context.shapes or has_lists) and not context.sizes:
        raise FormulaError("A proof with vectors or matrices holds for one size. Give it in sizes.")


def _scope_of_all_cases(context: Context) -> Scope:
    """The outer scope, with the signs that names have in every case."""
    scope, each = outer_scope(context), [scope.traits for scope, _ in cases(context)]
    scope.traits.update({k: v for k, v in each[0].items() if all(t.get(k) == v for t in each)})
    return scope


def derive(
    first: Any,
    *steps: Sequence[Any],
    where: Mapping[str, Any] | None = None,
    given: str | Sequence[str] = (),
    sizes: Mapping[str, int] | None = None,
    shapes: Mapping[str, str] | None = None,
    solve_for: str | None = None,
    symbols: Mapping[str, str] | None = None,
    name: str = "",
    code: str = "",
    example: Mapping[str, Any] | None = None,
    called: str = "",
    argued: str = "",
    recommended: bool = False,
    id: str = "",
) -> Derivation:
    r"""Prove each step from the one before with SymPy, and display the chain with its reasons.

    A formula is text in Python's syntax (or a SymPy expression), and is typeset as written. A name
    stands for any real number. Every line must be defined wherever the assumptions hold. The
    page for contributors lists the functions that a formula may use.

    Parameters
    ----------
    first : str
        The first line.
    *steps : (formula, reason) or (relation, formula, reason)
        The later lines. The relation is "=" unless given as "<", "<=", ">" or ">=".
    where : dict
        Definitions, such as ``{"sigma(z)": "1 / (1 + exp(-z))", "z[i]": "w*x[i] + b"}``.
    given : str or list of str
        Assumptions, such as ``"0 < p < 1"``, ``"y in (0, 1)"``, ``"j in indices(n)"`` or
        ``"Sum(p[k], (k, 1, K)) == 1"``. One with an index, as ``"p[k] > 0"``, holds for every k.
    sizes : dict
        Sizes to fix, such as ``{"n": 3}``. The result is then marked as proved for that size.
    shapes : dict
        The vectors and matrices, such as ``{"X": "n, d", "w": "d"}``. They are set in bold.
    solve_for : str
        Makes every line an equation, which must have the same solutions for this unknown.
    symbols : dict
        LaTeX for a name, with #1, #2 for its arguments: ``{"p": r"p(#1 \mid #2)"}``.
    name : str
        Lists the result on the book's page of formulas, under this name.
    code : str
        The function or class of ``mini_ml`` to which that page links the result.
    example : dict
        Values that meet the assumptions, where none are found without help: ``{"q(x)": "x^2"}``.
    called : str
        LaTeX for what the first line is, such as ``r"\mathrm{AUC}"``. The result starts with it.
    argued : str
        Names a step of the result that the chain takes as given and the text argues in words.
        It completes "Argued in words: …" under the verdict.
    recommended : bool
        Marks it as one of the two or three in its chapter that are most worth doing oneself.
    id : str
        The key of readers' saved working. It is made from the first and last lines, so give the
        old one if you change either of those after a release.

    Raises
    ------
    DerivationError
        If a step cannot be proved, with a counterexample if one is found. Numerical evidence can
        refuse a step, but never accepts one.
    FormulaError
        If a formula cannot be read or is ambiguous, or the assumptions cannot all hold.

    Examples
    --------
    >>> square = derive("(a + b)^2", ("a^2 + 2*a*b + b^2", "multiply out"))
    (a + b) ** 2 = a ** 2 + 2 * a * b + b ** 2  [proved]
    >>> float(square.function("a", "b")(1, 2))
    9.0
    """
    if not steps:
        raise FormulaError("A derivation needs at least one step.")
    lines = [Line("=", parse(first), ""), *map(_read_step, steps)]
    stated = [given] if isinstance(given, str) else list(given)
    written = [first, *(step[-2] for step in steps)]
    facts = _stated_by_symbols(written) + list(map(_text, stated))
    formulas = [line.formula for line in lines]
    tables = {"where": where, "shapes": shapes, "example": example}
    around = {
        part: {_text(k): _text(v) for k, v in (table or {}).items()}
        for part, table in tables.items()
    }
    try:
        context = read(formulas, given=facts, sizes=sizes, **around)
        _check_form(lines, context, solve_for)
        chain = lay_out(
            lines, context, symbols or {}, name=name, code=code, called=called, argued=argued
        )
        check(lines, context, solve_for)
    except TooLarge:
        raise FormulaError(
            "A formula is too large to multiply out. Write it more simply."
        ) from None
    except RecursionError:
        raise FormulaError("The definitions and brackets are nested too deeply.") from None
    strength = "proved for a fixed size" if sizes else "proved"
    link = "<=>" if solve_for else overall_relation(lines)
    text = f"{source(formulas[0])} {link} {source(formulas[-1])}  [{strength}]"
    chain["task"] = {
        "lines": [
            [x.relation, _text(text), x.reason] for x, text in zip(lines, written, strict=True)
        ],
        "context": around | {"given": facts, "sizes": context.sizes},
        "symbols": dict(symbols or {}),
        "called": called,
        "solve_for": solve_for,
        "recommended": recommended,
        "id": id,
    }
    show_chain(chain, text + (f"\nArgued in words: {argued}" if argued else ""))
    proved = Derivation(formulas[-1], _scope_of_all_cases(context), strength)
    proved.task = chain["task"]
    return proved
