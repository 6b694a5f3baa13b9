"""Find the exercises and labs, which have one module each, and show the verdict on an answer."""

import importlib
import pkgutil
import re
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import Any

from mini_ml_book import answers
from mini_ml_book.display import notebook, quote, show_markdown, show_verdict, verdict_text
from mini_ml_book.keyboards import mended
from mini_ml_book.marking.advice import about_error, about_text
from mini_ml_book.marking.base import Exercise
from mini_ml_book.marking.kinds import Choice, Formula
from mini_ml_book.marking.labs import Lab, Namespace, stand_in_note


def _modules() -> dict[str, str]:
    """The module of each chapter and lab, by the start of its numbers: "2", "lab3", "lab12a"."""
    names = (module.name for module in pkgutil.iter_modules(answers.__path__))
    matches = (re.fullmatch(r"(?:chapter|(lab))0*(\d+[a-z]?)", name) for name in names)
    return {(match[1] or "") + match[2]: match[0] for match in matches if match}


def _group(name: str) -> dict[str, Exercise]:
    """The exercises of one chapter, or the steps of one lab, by their ids."""
    if name not in _modules():
        return {}
    return importlib.import_module(f"{answers.__name__}.{_modules()[name]}").EXERCISES


@cache  # a lab remembers which of the reader's pieces have passed
def _lab(name: str) -> Lab:
    if not name.startswith("lab") or name not in _modules():
        raise ValueError(f"There is no lab {name!r}. They are named like 'lab3'.")
    return Lab(name, _group(name))


def exercises() -> dict[str, Exercise]:
    """Every exercise of the chapters, by its number, such as "2.1"."""
    chapters = [name for name in _modules() if not name.startswith("lab")]
    return {number: found for name in chapters for number, found in _group(name).items()}


def labs() -> dict[str, Lab]:
    """Every lab, by its name, such as "lab3"."""
    return {name: _lab(name) for name in _modules() if name.startswith("lab")}


def find(number: str) -> Exercise:
    """One exercise or step. Only its own module is imported."""
    exercise = _group(number.partition(".")[0]).get(number)
    if exercise is None:
        raise ValueError(f"There is no exercise {number!r}. They are numbered like '2.1'.")
    return exercise


def check_answer(number: str, answer: Any) -> None:
    """Display the verdict on an answer, with a hint if it is wrong. ``...`` means no answer yet.

    Code is run on many seeded cases, and the verdict shows the smallest that fails. In a lab, the
    book's version stands in for each piece of an earlier step that has not passed.

    Examples
    --------
    >>> check_answer("2.1", ...)
    ○ **Exercise 2.1 is not answered yet.** Replace each `...` and run the cell.
    """
    number = str(number)
    exercise, title = find(number), f"Exercise {number}"
    if number.startswith("lab"):
        name, _, step = number.partition(".")
        title = f"Step {step}"
        verdict, remark = _lab(name).mark(number, answer, sys._getframe(1).f_globals)
    else:
        verdict, remark = exercise.mark(answer)
    show_verdict(verdict_text(title, verdict, remark), number, verdict)


def advice(source: str, error: BaseException) -> str:
    """What to type, in Markdown, after a cell has raised ``error``. It may be empty."""
    check = re.search(r'check_answer\("(\w+\.\d+)", *(\w+)\)', source)
    if check and isinstance(error, NameError) and error.name == check[2]:
        return f"The last line checks `{check[2]}`. Give your answer that name, spelt the same."
    exercise = _group(check[1].partition(".")[0]).get(check[1]) if check else None
    if check and isinstance(exercise, Formula | Choice):
        what = "formula" if isinstance(exercise, Formula) else "words"
        return about_text(source, check[2], what) or about_error(error)
    return about_error(error)


def _advise_in_notebook(result: Any) -> None:
    source, error = result.info.raw_cell, result.error_before_exec or result.error_in_exec
    if error is None or "check_answer" not in source:
        return
    lines = zip(source.splitlines(), mended(source).splitlines(), strict=False)
    if retyped := [quote(new) for old, new in lines if old != new]:
        show_markdown(f"Python cannot read every sign in this cell. Type {', '.join(retyped)}.")
    elif words := advice(source, error):
        show_markdown(words)


if notebook():
    notebook().events.register("post_run_cell", _advise_in_notebook)


@contextmanager
def _announced(lab: Lab, namespace: Namespace) -> Iterator[str]:
    with lab.standing_in(namespace) as missing:
        if len(missing) == len(lab.pieces):
            show_markdown("ⓘ The book's code stands in for yours, until a step passes its check.")
            yield "the book's plain code"
        elif missing:
            show_markdown(f"ⓘ {stand_in_note(missing)}")
            yield "yours, with stand-ins"
        else:
            yield "yours"


def stand_ins(lab: str) -> AbstractContextManager[str]:
    """In a ``with`` block, let the book's version stand in for each piece that has not passed.

    A note names those pieces. The block is given a label that says whose code runs in it.

    Examples
    --------
    >>> with stand_ins("lab3") as whose:
    ...     print(whose, LogisticRegression().C)
    ⓘ The book's code stands in for yours, until a step passes its check.
    the book's plain code 1.0
    """
    return _announced(_lab(lab), sys._getframe(1).f_globals)
