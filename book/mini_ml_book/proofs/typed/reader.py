"""Turn a line, as a reader typed it, into the strict formulas that it can mean."""

import ast
from collections.abc import Collection
from itertools import combinations, islice

from mini_ml_book.proofs.parse.syntax import FormulaError, Line, parse
from mini_ml_book.proofs.typed.algebra import RELATIONS
from mini_ml_book.proofs.typed.calculus import Reader
from mini_ml_book.proofs.typed.symbols import TooIntricate, unknown
from mini_ml_book.proofs.typed.tokens import NAME_OF, Token
from mini_ml_book.proofs.typed.vocabulary import Vocabulary, free_names

_MOST_PARTS, _MOST_TRIES = 8, 40


def _read(reader: Reader, also: Collection[str]) -> list[Line]:
    parts = [(reader.take(*RELATIONS), reader.sum())]
    while relation := reader.take(*RELATIONS):
        parts.append((relation, reader.sum()))
    reader.close("")
    if len(parts) > _MOST_PARTS:
        raise FormulaError("That is a long chain. Give each step a line of its own.")
    lines = [Line(relation, parse(text), "") for relation, text in parts]
    names = reader.names
    if parts[1:] and not parts[0][0]:  # a side calculation may be about any one term of a sum
        also = {*also, *names.bound}
    for name in (name for line in lines for name in free_names(line.formula)):
        if name in also or (name, 0) in names.uses or name in ("e", "pi", "oo"):
            continue
        if name in names.bound and name not in names.free:
            letter = f"${names.tex(ast.Name(name))}$"
            raise FormulaError(f"{letter} stands outside any sum or integral over {letter}.")
        typed = (t.word for t in reader.tokens if NAME_OF.get(t.text, t.text) == name)
        raise unknown(next(typed, name), names)
    return lines


def readings(
    tokens: list[Token], names: Vocabulary, also: Collection[str] = ()
) -> list[list[Line]]:
    """What a line can mean, the likeliest first: its formulas, each with the sign before it.

    ``also`` holds further plain names that it may use. Raises FormulaError, in Markdown, if it
    cannot be read.
    """
    found: dict[str, list[Line]] = {}
    problems: list[FormulaError] = []

    def read(*swap: object) -> list[object]:
        reader = Reader(tokens, names, swap)
        try:
            lines = _read(reader, also)
            found.setdefault(str([(r, ast.dump(formula)) for r, formula, _ in lines]), lines)
        except FormulaError as problem:
            problems.append(problem)
        return list(reader.choices)

    try:
        choices = read()
        for swap in islice(
            [*combinations(choices, 1), *combinations(choices[:12], 2)], _MOST_TRIES
        ):
            read(*swap)
    except (TooIntricate, RecursionError):
        raise FormulaError("That is too deeply nested. A short one is enough.") from None
    if not found:
        raise problems[0]
    return list(found.values())
