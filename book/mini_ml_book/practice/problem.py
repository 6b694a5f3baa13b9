"""What every kind of problem shares: how it is drawn, and how its answers are marked."""

import math
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from typing import Any

from mini_ml_book.keyboards import in_ascii
from mini_ml_book.marking.base import Status
from mini_ml_book.marking.kinds import Number


class Redraw(Exception):
    """These numbers would make a poor problem."""


def require(condition: Any) -> None:
    if not condition:
        raise Redraw


def _number(text: str) -> float:
    """What people type for one number: 0.75, 0,75, 3/4 or 75%."""
    text = in_ascii(re.sub("[,，]", ".", text.strip())).removesuffix(".")
    top, stroke, bottom = text.replace("- ", "-").partition("/")
    return float(top) / float(bottom if stroke else 1)


class Part:
    """One number that a problem asks for, with a hint, and likely mistakes with their own."""

    def __init__(self, label: str, answer: Any, hint: str, *mistakes: tuple[Any, str]) -> None:
        self.label, self.answer = label, round(float(answer), 6) + 0.0  # less a solver's error
        self.exercise = Number(self.answer, hint, [(float(x), why) for x, why in mistakes])

    def is_telling(self) -> bool:
        """Whether three decimals show the answer, and tell it and each mistake from the others."""
        values = sorted([self.answer, *(wrong for wrong, _ in self.exercise.mistakes)])
        apart = all(high - low > 0.005 for low, high in zip(values, values[1:], strict=False))
        return apart and not 0 < abs(self.answer) < 0.02

    def mark(self, text: str) -> tuple[Status, str]:
        """What is not a number counts as no answer, and not as a wrong one."""
        with suppress(ValueError, ZeroDivisionError):
            if math.isfinite(value := _number(text)):
                return self.exercise.mark(value)
        return "blank", "Give one number, such as `-0.25` or `2/3`."


@dataclass(frozen=True)
class Problem:
    """The question and the working are paragraphs of Markdown."""

    question: Sequence[str]
    parts: Sequence[Part]
    working: Sequence[str]


@dataclass(frozen=True)
class Kind:
    name: str  # in links, saved results and the seeds of homework, so it never changes
    title: str
    chapter: int
    anchor: str  # of the section that teaches it
    make: Callable[[Random], Problem]

    def draw(self, seed: object) -> Problem:
        rng = Random(f"{self.name} {seed}")  # the same on every machine, and with every NumPy
        for _ in range(2000):
            with suppress(Redraw):
                problem = self.make(rng)
                if all(part.is_telling() for part in problem.parts):
                    return problem
        raise RuntimeError(f"Every draw of {self.name} was refused.")


def kind(chapter: int, anchor: str, title: str) -> Callable[[Callable[[Random], Problem]], Kind]:
    """Make a kind of problem from a function that draws one, or calls ``require`` to refuse."""
    return lambda make: Kind(make.__name__.replace("_", "-"), title, chapter, anchor, make)
