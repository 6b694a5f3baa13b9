"""A lab: steps that build on each other, where the book's piece stands in for an unfinished one."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from mini_ml_book.marking.base import Exercise, Status
from mini_ml_book.marking.code import Code

Namespace = dict[str, Any]


def _listed(names: list[str]) -> str:
    *others, last = (f"`{name}`" for name in names)
    return f"{', '.join(others)} and {last}" if others else last


def stand_in_note(names: list[str]) -> str:
    stand, they = ("stands", "it passes its") if len(names) == 1 else ("stand", "each passes its")
    return f"The book's {_listed(names)} {stand} in for yours, until {they} check."


class Lab:
    """The steps of a lab, in order. Each ``Code`` step asks for the piece of its answer's name."""

    def __init__(self, name: str, steps: dict[str, Exercise]) -> None:
        self.name, self.steps = name, steps
        self.pieces = {s.answer.__name__: s.answer for s in steps.values() if isinstance(s, Code)}
        self._passed: Namespace = {}  # for each piece, the reader's object that was marked right

    def missing(self, namespace: Namespace, before: str | None = None) -> list[str]:
        """The pieces that have not passed as they now are; with ``before``, only earlier ones.

        Nothing is run to find out, because a piece that has not passed may never return.
        """
        names = list(self.pieces)
        names = names[: names.index(before)] if before else names
        return [
            n for n in names if n not in self._passed or namespace.get(n) is not self._passed[n]
        ]

    @contextmanager
    def standing_in(self, namespace: Namespace, before: str | None = None) -> Iterator[list[str]]:
        """Put the book's version in place of each missing piece, and afterwards take it out."""
        missing = self.missing(namespace, before)
        own = {name: namespace[name] for name in missing if name in namespace}
        namespace.update({name: self.pieces[name] for name in missing})
        try:
            yield missing
        finally:
            for name in missing:
                namespace.pop(name, None)
            namespace.update(own)

    def mark(self, number: str, answer: Any, namespace: Namespace) -> tuple[Status, str]:
        """Mark one step, whose code looks up the earlier pieces in ``namespace``."""
        step = self.steps[number]
        if not isinstance(step, Code):
            return step.mark(answer)
        name = step.answer.__name__
        self._passed.pop(name, None)
        with self.standing_in(namespace, before=name) as missing:
            status, remark = step.mark(answer)
        if status == "right":
            self._passed[name] = answer
        if missing and status != "blank":
            remark += f"\n\n{stand_in_note(missing)}"
        return status, remark
