"""Pose and mark practice problems for the page, and set homework."""

import re
import unicodedata
from collections.abc import Callable
from hashlib import sha256
from typing import Any

from mini_ml_book.display import verdict_text
from mini_ml_book.practice import KINDS
from mini_ml_book.practice.problem import Problem

Send = Callable[[str], None]
MOST_NAMES = 500


def _shown(problem: Problem) -> dict[str, Any]:
    return {
        "question": "\n\n".join(problem.question),
        "labels": [part.label for part in problem.parts],
        "answers": [f"{round(part.answer, 3) + 0.0:g}" for part in problem.parts],
        "working": "\n\n".join(problem.working),
    }


def pose(send: Send, kind: str, seed: str) -> dict[str, Any]:
    return _shown(KINDS[kind].draw(seed))


def check(send: Send, kind: str, seed: str, *typed: str) -> list[list[str]]:
    """The verdict on each answer, with its hint."""
    parts = KINDS[kind].draw(seed).parts
    marks = (part.mark(text) for part, text in zip(parts, typed, strict=True))
    return [[verdict, verdict_text("This", verdict, remark)] for verdict, remark in marks]


def _plain(text: str) -> str:
    """The same text however it is spaced and capitalised, and whatever keyboard it came from."""
    return "".join(
        x for x in unicodedata.normalize("NFKC", text).casefold() if x.isprintable() and x != " "
    )


def roll(send: Send, pasted: str) -> list[str] | str:
    """The names in a pasted list, or else what is wrong with it."""
    names = [" ".join(line.split()) for line in pasted.splitlines() if _plain(line)]
    keys = [_plain(name) for name in names]
    if len(names) == 1 and len(re.split("[,;、，；]", names[0])) > 2:
        return "Put each name on a line of its own."
    if not 0 < len(names) <= MOST_NAMES:
        return f"Give from 1 to {MOST_NAMES} names, each on a line of its own."
    for place, key in enumerate(keys):
        if key in keys[:place]:
            return f"“{names[place]}” is listed twice. Add a student number to tell the two apart."
    return names


def sheet(send: Send, word: str, name: str, *kinds: str) -> dict[str, Any]:
    """One student's problems, and a short code by which to match their sheet and key."""
    seed = f"{_plain(word)} {_plain(name)}"
    code = sha256(" ".join([seed, *kinds]).encode()).hexdigest()[:4].upper()
    return {"problems": [_shown(KINDS[kind].draw(seed)) for kind in kinds], "code": code}
