"""Tell the reader, in Markdown, what went wrong in a trial and how to run it again."""

import inspect
import re
import textwrap
import traceback
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

from mini_ml_book.display import quote
from mini_ml_book.marking.advice import about_error
from mini_ml_book.marking.trees import building, drawn, trees_in
from mini_ml_book.marking.trials import Outcome, Trial
from mini_ml_book.marking.values import as_python, is_node


def raised(error: BaseException, piece: Any) -> str:
    """The error, the last line of the reader's own that it passed through, and any advice."""
    functions = vars(piece).values() if isinstance(piece, type) else [piece]
    homes = [f.__globals__ for f in functions if inspect.isfunction(f)]
    path = traceback.walk_tb(error.__traceback__)
    own = [step for step in path if any(step[0].f_globals is home for home in homes)]
    message = re.sub(r"<(?:[\w.<>]+\.)?(\w+) object[^>]* at 0x\w+>", r"\1(…)", str(error))
    text = f"raised {quote(f'{type(error).__name__}: {message}')}"
    for last in traceback.StackSummary.extract(iter(own[-1:])):
        text += f" in {quote(last.name)}, at line {last.lineno}"
        text += f", {quote(last.line)}" if last.line else ""
    return f"{text}. {about_error(error)}".strip()


def _assignments(inputs: dict[str, Any]) -> Iterator[str]:
    for name, value in inputs.items():
        if getattr(value, "__name__", None) == name:  # a class or function that the reader has
            continue
        if isinstance(value, SimpleNamespace):
            yield "from types import SimpleNamespace"
        names: dict[int, str] = {}
        for i, (place, tree) in enumerate(trees_in(value, name)):
            yield from building(tree, name if place == name else f"tree{i}", names)
        if not is_node(value):
            line = textwrap.shorten(f"{name} = {as_python(value, names=names)}", 5000)
            width = 5000 if callable(value) else 80  # a line may break only inside brackets
            yield from textwrap.wrap(line, width, subsequent_indent="    ", break_on_hyphens=False)


def listing(trial: Trial) -> str:
    """A block of Python that makes the inputs, and runs the trial if that takes several lines."""
    lines = [*_assignments(trial.inputs), *(trial.lines if len(trial.lines) > 1 else [])]
    return "```python\n" + "\n".join(lines) + "\n```"


def report(piece: Any, outcome: Outcome, remark: str, one_right_result: bool) -> str:
    """The call and the remark on it, then any trees, then the case."""
    trial, name = outcome.trial, getattr(piece, "__name__", "f")
    call = (
        outcome.line.removeprefix("model = ")
        if trial.lines
        else f"{name}({', '.join(trial.inputs)})"
    )
    given = [found for key, value in trial.inputs.items() for found in trees_in(value, key)]
    trees = [(f"The tree {quote(place)}", tree) for place, tree in given]
    if outcome.changed and is_node(after := outcome.names[outcome.changed]):
        trees += [("After the call", after)]
    elif is_node(outcome.value):
        trees += [("Your result", outcome.value)]
        trees += [("The right result", trial.wanted)] * (one_right_result and is_node(trial.wanted))
    case = "What we ran:" if trial.meaning else "The smallest of our cases that fails:"
    pictures = (f"{title}:\n\n{drawn(tree)}" for title, tree in trees)
    remark = remark.replace("\n\n ", "\n\n").strip()  # it may hold a tree of its own
    return "\n\n".join([f"{quote(call)} {remark}", *pictures, case, listing(trial)])
