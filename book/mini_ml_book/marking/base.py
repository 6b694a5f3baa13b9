"""What every kind of exercise shares: an answer, its hints and a verdict."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

Status = Literal["blank", "wrong", "right"]


class Blank(Exception):
    """The reader has left a ``...`` in place."""


class InvalidAnswer(Exception):
    """The answer is not of the kind asked for. The message, in Markdown, tells the reader why."""


def is_blank(answer: Any) -> bool:
    parts = answer if isinstance(answer, list | tuple) else [answer]
    return any(
        part is ... or (isinstance(part, str) and part.strip() in ("", "...", "…"))
        for part in parts
    )


@dataclass(frozen=True)
class Exercise:
    """The right answer, a hint, and likely wrong answers, each with a hint of its own."""

    answer: Any
    hint: str
    mistakes: Sequence[tuple[Any, str]]

    def mark(self, answer: Any) -> tuple[Status, str]:
        """The verdict, and a remark for the reader in Markdown."""
        try:
            if is_blank(answer):
                raise Blank
            remark = self.feedback(answer)
        except Blank:
            return "blank", "Replace each `...` and run the cell."
        except InvalidAnswer as problem:
            return "wrong", str(problem)
        return ("right", "") if remark is None else ("wrong", remark)

    def feedback(self, answer: Any) -> str | None:
        """What to tell the reader about a wrong answer, or None for a right one."""
        raise NotImplementedError
