"""The kinds of exercise: a number, a choice, a formula, and code."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mini_ml._validation import Floats
from mini_ml_book.keyboards import in_ascii
from mini_ml_book.marking.base import Blank, Exercise, InvalidAnswer
from mini_ml_book.marking.code import Code

__all__ = ["Choice", "Code", "Formula", "Number"]

_WORDS = ["no", "one", "two", "three", "four", "five", "six"]
_AS_TEXT = "Give the formula as text, inside quotation marks."
_YES_OR_NO = {"no": r"不是|不对|不|否|错|\bfalse\b", "yes": r"是的|是|对|\btrue\b"}


def _entries(answer: Any) -> list[Any]:
    """The answer as a flat list, however it was nested."""
    if isinstance(answer, list | tuple):
        return [entry for part in answer for entry in _entries(part)]
    return np.ravel(np.array(answer, dtype=object)).tolist()


def _which(right: Sequence[bool] | np.ndarray, what: str) -> str:
    """Point to the wrong entries of a list in which some are right."""
    places = [str(i) for i, good in enumerate(right, 1) if not good]
    if len(places) == len(right):
        return ""
    return f"Look again at {what}{'s' * (len(places) > 1)} {', '.join(places)}. "


@dataclass(frozen=True)
class Number(Exercise):
    """A number or a list of numbers, asked for to so many ``decimals``.

    The last decimal may be rounded either way. Where the answer has no more decimals than that,
    the reader's must round to it.
    """

    decimals: int = 3

    def _read(self, answer: Any) -> Floats:
        size = np.size(self.answer)
        wanted = "one number" if size == 1 else f"a list of {size} numbers"
        entries = [in_ascii(e) if isinstance(e, str) else e for e in _entries(answer)]
        if any(isinstance(entry, str) for entry in entries):
            wanted += ", without quotation marks"
        elif size == 1 and isinstance(answer, tuple):
            wanted += ", with a point before its decimals"
        try:
            if len(entries) == size and not any(np.iscomplexobj(entry) for entry in entries):
                return np.array([float(entry) for entry in entries])
        except (TypeError, ValueError, OverflowError):
            pass
        raise InvalidAnswer(f"Give {wanted}.")

    def _agree(self, values: Floats, expected: Any) -> np.ndarray:
        expected, unit = np.ravel(expected), 10.0**-self.decimals
        exact = np.abs(expected - np.round(expected, self.decimals)) < 1e-9
        return np.abs(values - expected) < np.where(exact, unit / 2, unit)

    def feedback(self, answer: Any) -> str | None:
        values, expected = self._read(answer), np.ravel(self.answer)
        right = self._agree(values, expected)
        if right.all():
            return None
        for wrong, hint in sorted(self.mistakes, key=lambda m: np.abs(values - m[0]).max()):
            if self._agree(values, wrong).all():
                return hint
        gap = np.abs(values - expected)
        near = gap <= np.abs(expected) / 10
        rounded = [np.abs(values - np.round(expected, k)) < 1e-9 for k in range(1, self.decimals)]
        if (right | near & np.any(rounded, axis=0)).all():
            return f"Close: give {_WORDS[self.decimals]} decimals."
        if (right | near & (gap < 3 * 10.0**-self.decimals)).all():
            return "Close, but the last digits are off. Do not round until the end."
        if np.abs(expected).max() <= 1 and self._agree(values / 100, expected).all():
            return "That is a percentage. Divide it by 100."
        return _which(right, "number") + self.hint


@dataclass(frozen=True)
class Choice(Exercise):
    """A word or a list of words, however they are capitalised or hyphenated."""

    any_order: bool = False  # the reader picks some of the options, and may pick any number

    def _read(self, answer: Any) -> list[str]:
        entries = _entries(list(answer) if isinstance(answer, set) else answer)
        text = unicodedata.normalize("NFKC", in_ascii(",".join(map(str, entries)))).lower()
        for word, spellings in _YES_OR_NO.items():
            text = re.sub(spellings, f"{word},", text)
        words = re.split(r",|;|和|\band\b", text)
        words = [re.sub(r"[\s()\[\]'\"]|(?<=[a-z])[-_.]", "", word) for word in words]
        words = [word for word in words if word.strip(".!")]
        return sorted(set(words)) if self.any_order else words

    def feedback(self, answer: Any) -> str | None:
        words, expected = self._read(answer), self._read(self.answer)
        if words == expected or "".join(words) == "".join(expected):  # commas may be left out
            return None
        if len(words) != len(expected) and not self.any_order:
            size = len(expected)
            raise InvalidAnswer(
                "Give one answer." if size == 1 else f"Give a list of {size} answers."
            )
        return next((h for wrong, h in self.mistakes if words == self._read(wrong)), self.hint)


@dataclass(frozen=True)
class Formula(Exercise):
    """A formula in the ``names`` listed. Any formula equal to it, as ``given``, is right."""

    names: str  # separated by spaces
    given: Sequence[str] = ()

    def feedback(self, answer: Any) -> str | None:
        from mini_ml_book.proofs.parse.syntax import FormulaError
        from mini_ml_book.proofs.working.formula import TypedFormula

        if not isinstance(answer, str | int | float) and not hasattr(answer, "free_symbols"):
            raise InvalidAnswer(_AS_TEXT)
        if "..." in str(answer):
            raise Blank
        try:
            typed = TypedFormula(str(answer), self.answer, self.names.split(), self.given)
            if typed.equals(self.answer):
                return None
            hint = next((hint for wrong, hint in self.mistakes if typed.equals(wrong)), None)
            if hint is None and isinstance(answer, float):  # a notebook made a number of it
                raise InvalidAnswer(_AS_TEXT)
            return f"{typed.difference()} {hint or self.hint}"
        except FormulaError as problem:
            raise InvalidAnswer(str(problem)) from None
