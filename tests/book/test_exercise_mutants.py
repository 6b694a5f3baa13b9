"""The marker refuses every small change to the solution of an exercise or of a lab's step.

A mutant of a function or class is taken to compute something else, whatever the marker's own
inputs say. It may pass only if ``equivalent_mutants/`` gives a reason why it is right.
Each line there is ``number | the changed line | the reason``.
"""

import ast
import copy
import functools
import inspect
import itertools
import re
from pathlib import Path

import numpy as np
import pytest
import sympy as sp

from mini_ml_book.exercises import exercises, labs
from mini_ml_book.marking.kinds import Choice, Code, Formula, Number
from mini_ml_book.notebooks import exercise_cells
from tests import BOOK

STEPS = {number: step for lab in labs().values() for number, step in lab.steps.items()}
CODE = {n: found for n, found in (exercises() | STEPS).items() if isinstance(found, Code)}
OPERATORS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.Gt],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.Lt],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
}
PAIRS = ["sum mean", "max min", "argmax argmin", "maximum minimum", "log log2", "any all"]
PAIRS += ["zeros ones", "zeros_like ones_like", "var std"]
SWAPS = {a: b for pair in PAIRS for a, b in itertools.permutations(pair.split())}


def changes(node):
    """What may take the place of a node: another operator, constant or function, or a part."""

    def but(**fields):
        return type(node)(**dict(ast.iter_fields(node)) | fields)

    match node:
        case ast.BinOp(left, op, right):
            yield from [left, right, *(but(op=new()) for new in OPERATORS.get(type(op), []))]
        case ast.BoolOp(op) | ast.AugAssign(op=op):
            yield from (but(op=new()) for new in OPERATORS.get(type(op), []))
        case ast.Compare(ops=[op]):
            yield from (but(ops=[new()]) for new in OPERATORS.get(type(op), []))
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.IfExp(_, body, orelse):
            yield from [body, orelse]
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value) | float(value)):
            yield ast.Constant(value + 1)
            yield from [ast.Constant(value - 1)] if isinstance(value, int) and value else []
        case ast.Attribute(attr=name) if name in SWAPS:
            yield but(attr=SWAPS[name])
        case ast.Name(name, ast.Load()) if name in ("max", "min"):
            yield but(id=SWAPS[name])
        case ast.Call(ast.Attribute(attr="abs" | "sqrt" | "exp" | "log" | "sort"), [argument]):
            yield argument
        case ast.Break() | ast.Continue():
            yield ast.Pass()


def places(node):
    """Each node below this one, with a way to replace it. Signatures are given, so left out."""
    for field, value in ast.iter_fields(node):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and field != "body":
            continue
        holder, keys = (value, range(len(value))) if type(value) is list else (vars(node), [field])
        for key in keys:
            if isinstance(holder[key], ast.AST) and field != "annotation":
                yield holder, key
                yield from places(holder[key])


def mutants(source):
    """The changed line and the whole source of each mutant."""
    tree = ast.parse(source)
    lines = ast.unparse(tree).splitlines()
    for holder, key in list(places(tree)):
        node = holder[key]
        for holder[key] in changes(node):
            mutant = ast.unparse(tree)
            pairs = zip(mutant.splitlines(), lines, strict=False)
            yield from [(new.strip(), mutant) for new, old in pairs if new != old][:1]
        holder[key] = node


def built(source, name, names):
    """The piece that some source defines. Its while loops raise rather than run for ever."""
    tree, turns = ast.parse(source), itertools.count()
    for loop in ast.walk(tree):
        if isinstance(loop, ast.While):
            loop.body[:0] = ast.parse("assert next(turns) < 200_000").body
    names = copy.copy(names) | {"turns": turns}
    exec(compile(tree, "mutant", "exec"), names)
    return names[name]


def solution(number):
    """The source of a solution, the name that it defines, and the names that it may use."""
    if number in STEPS:
        piece = STEPS[number].answer
        return inspect.getsource(piece), piece.__name__, vars(inspect.getmodule(piece))
    return *folded()[number], {"np": np}


@functools.cache
def folded():
    """For each exercise of a chapter, its folded solution and the expression that is marked."""
    found = (cell for path in BOOK.glob("*.ipynb") for cell in exercise_cells(path).values())
    return {cell.id: (cell.solution, cell.marked) for cell in found}


def of_kind(kind):
    return [number for number, exercise in exercises().items() if isinstance(exercise, kind)]


def value(source, expression):
    names = {"np": np}
    exec(source, names)
    return eval(expression, names)


def equivalent(number):
    files = Path(__file__).parent.glob("equivalent_mutants/*.txt")
    lines = [line for path in files for line in path.read_text("utf-8").splitlines()]
    rows = [re.fullmatch(r"(\S+) \| (.+) \| (.{10,})", line).groups() for line in lines if line]
    return {line for its_number, line, _ in rows if its_number == number}


@pytest.mark.parametrize("number", CODE, ids=lambda n: re.sub(r"lab(\d\D)", r"lab0\1", n))
def test_a_mutant_passes_only_if_it_is_known_to_be_right(number):
    exercise, (source, name, names) = CODE[number], solution(number)
    assert exercise.passes(built(source, name, names), exercise.trials)
    pieces = [(line, built(mutant, name, names)) for line, mutant in mutants(source)]
    passing = [(line, piece) for line, piece in pieces if exercise.passes(piece, exercise.trials)]
    lines, listed = {line for line, _ in passing}, equivalent(number)
    unexplained = "\n".join(f"{number} | {line} | " for line in sorted(lines - listed))
    assert not unexplained, (
        f"Add inputs that refuse these, or say why each is right:\n{unexplained}"
    )
    assert not listed - lines, "These are listed as right, but are refused or no longer made."
    if passing:  # a reason can be mistaken, so try cases that the marker has never seen
        fresh = exercise.prepare(exercise.draw(range(2, 18, 3), seed=1))
        assert [line for line, piece in passing if not exercise.passes(piece, fresh)] == []


@pytest.mark.parametrize("number", of_kind(Number))
def test_a_mutant_that_changes_a_number_in_the_digits_asked_for_is_refused(number):
    exercise, (source, expression) = exercises()[number], folded()[number]
    right, changed = np.array(value(source, expression), float), 0
    for line, mutant in mutants(source):
        try:
            with np.errstate(all="ignore"):
                answer = np.array(value(mutant, expression), float)
        except (ArithmeticError, LookupError, TypeError, ValueError, RuntimeWarning):
            continue
        if (
            answer.shape != right.shape
            or np.abs(answer - right).max() > 1.5 * 0.1**exercise.decimals
        ):
            changed += 1
            assert exercise.mark(answer)[0] == "wrong", line
    assert changed


@pytest.mark.parametrize("number", of_kind(Formula))
def test_a_mutant_of_a_formula_passes_only_if_sympy_finds_the_same_values(number):
    exercise, right = exercises()[number], value(*folded()[number]).replace("^", "**")
    symbols = {name: sp.Symbol(name) for name in exercise.names.split()}
    point = dict(zip(symbols.values(), np.random.default_rng(0).uniform(0.1, 0.4, 9), strict=False))
    for _, mutant in mutants(right):
        if exercise.mark(mutant)[0] == "right":
            gap = sp.sympify(f"({mutant}) - ({right})", symbols).subs(point)
            assert abs(complex(gap)) < 1e-12, mutant


@pytest.mark.parametrize("number", of_kind(Choice))
def test_a_choice_with_one_word_changed_dropped_or_added_is_refused(number):
    exercise, right = exercises()[number], np.ravel(value(*folded()[number])).tolist()
    words = {*right, *(word for wrong, _ in exercise.mistakes for word in np.ravel(wrong))}
    for i, word in enumerate(right):
        for new in [[], *([other] for other in words - {word}), [word, "z"]]:
            assert exercise.mark(right[:i] + new + right[i + 1 :])[0] == "wrong"


def test_mutants_change_operators_constants_and_reductions_and_drop_terms():
    lines = {line for line, _ in mutants("def f(x, k=3):\n    return x.sum() - 1")}
    bodies = ["x.sum()", "1", "x.sum() + 1", "x.mean() - 1", "x.sum() - 2", "x.sum() - 0"]
    assert lines == {f"return {body}" for body in bodies}
