"""The answer to a formula exercise: one line, read as a line of working is."""

import re
from collections.abc import Sequence

from mini_ml_book.proofs.compare import number, refute, where
from mini_ml_book.proofs.parse.context import read
from mini_ml_book.proofs.parse.syntax import FormulaError, parse
from mini_ml_book.proofs.typed.reader import readings
from mini_ml_book.proofs.typed.vocabulary import Vocabulary


class TypedFormula:
    """Raises FormulaError, in Markdown, for what cannot be read or worked out."""

    def __init__(self, text: str, right: str, names: Sequence[str], given: Sequence[str]) -> None:
        self.right = parse(right)
        self.names = Vocabulary(read([*map(parse, names), self.right], where={}, given=given), {})
        text = re.sub(r"^\s*\w+\s*[>≥]=?(?=.*\w)", "", text)  # a threshold, as in p > …
        typed = self.names.tokens(text)
        start = max((i + 1 for i, token in enumerate(typed) if token.text == "="), default=0)
        meanings = readings(typed[start:], self.names)
        if meanings[0][1:] or meanings[0][0].relation:
            raise FormulaError("Give one formula, with no inequality.")
        self.formulas = [parts[0].formula for parts in meanings]
        self.names.context.formulas += self.formulas  # so that points lie near their numbers too

    def equals(self, other: str) -> bool:
        """Whether any way to read it has the other's value."""
        known, context = parse(other), self.names.context
        return any(not refute(context, known, "=", yours, quick=True) for yours in self.formulas)

    def difference(self) -> str:
        """How it was read, and a point at which it is not the right formula."""
        yours, tex = self.formulas[0], self.names.tex
        found = refute(self.names.context, self.right, "=", yours)
        assert found
        values = f"gives {number(found.right)}, but it should give {number(found.left)}"
        outcome = values if found.left else "is not defined"
        return f"We read that as ${tex(yours)}$. {where(found, tex)} your formula {outcome}."
