"""Run a student's cell for the gradebook, which believes only the marker and flags what is odd.

Code that shares a Python with the marker can always tamper with it. The flags catch the plain ways.
"""

import ast
import io
import json
import re
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from types import FrameType
from typing import Any

import numpy as np

from mini_ml_book.browser import cells
from mini_ml_book.exercises import check_answer, find, stand_ins
from mini_ml_book.keyboards import mended
from mini_ml_book.marking import trials
from mini_ml_book.marking.code import Code

_HARMLESS = re.compile(
    "__future__|abc|bisect|cmath|collections|contextlib|copy|dataclasses|decimal|enum|fractions|"
    "functools|heapq|itertools|math|numbers|operator|pprint|random|re|statistics|string|time|"
    "typing|warnings"
)
_OURS = re.compile(r"js|_?pyodide\w*|mini_ml_book")
_BUILT_IN = {"compile", "delattr", "eval", "exec", "getattr", "globals", "open", "setattr"}
_INNER = re.compile(
    r"__(?!(?:init|post_init|call|repr|len|lt|name|main|doc|version|future)__)\w+__|"
    r"_?sys|_?os|builtins|_import_module|attrgetter|f_(?:back|globals|locals)|(?:tb|gi|cr)_frame"
)
_NUMPY = dict(vars(np))


def _reached(nodes: list[ast.AST]) -> Iterator[str]:
    imports = [node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    shared = {"np", "mini_ml"}
    for line in imports:
        for alias in line.names:
            shared.add((alias.asname or alias.name).partition(".")[0])
            module = (getattr(line, "module", None) or alias.name).partition(".")[0]
            standard = module in sys.stdlib_module_names and not _HARMLESS.fullmatch(module)
            if standard or _OURS.fullmatch(module):
                yield module
    spelt_out = set()  # getattr(self, "w_", None) hides nothing
    for node in nodes:
        match node:
            case ast.Call(ast.Name("getattr") as function, [_, ast.Constant(), *_]):
                spelt_out.add(function)
            case ast.Call(ast.Name("vars")):  # uncalled, it is likely to hold variances
                yield "vars"
            case ast.Name(name, ast.Load()) if name in _BUILT_IN and node not in spelt_out:
                yield name
            case ast.Attribute(ctx=ast.Store() | ast.Del()) if (
                ast.unparse(node).partition(".")[0] in shared
            ):
                yield ast.unparse(node)
            case (
                ast.Name(name)
                | ast.Attribute(attr=name)
                | ast.FunctionDef(name)
                | ast.alias(name)
                | ast.Constant(str(name))
            ) if _INNER.fullmatch(name):
                yield name


def reaches(source: str) -> list[str]:
    """The names in some code that lead to the marker, its answers or the browser.

    Examples
    --------
    >>> reaches("import math, js; np.abs = check_answer.__globals__")
    ['__globals__', 'js', 'np.abs']
    """
    try:
        with trials.hushed(io.StringIO()):
            tree = ast.parse(mended(source))
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # it will not run either
        return []
    return sorted(set(_reached(list(ast.walk(tree)))))


def _borrowed(number: str, answer: Any) -> str | None:
    """The package's own solution, if the answer is that or calls it, under whatever name."""
    exercise, called = find(number), {}
    if not isinstance(exercise, Code):
        return None

    def note(frame: FrameType, event: str, _: Any) -> None:
        if event == "call" and frame.f_globals.get("__name__", "").startswith("mini_ml."):
            name = frame.f_code.co_qualname.partition(".")[0]
            called[name] = frame.f_globals.get(name)

    name, sample = exercise.answer.__name__, exercise.trials[:: len(exercise.trials) // 3 + 1]
    lab = number.partition(".")[0]
    among = {"stand_ins": stand_ins, "lab": lab}  # it swaps the names of its caller
    pieces = eval("stand_ins(lab)", cells.namespace, among) if "lab" in lab else nullcontext()
    with trials.hushed(io.StringIO()), pieces:
        sys.setprofile(note)
        try:
            list(trials.run(answer, name if name.isidentifier() else "answer", sample))
        finally:
            sys.setprofile(None)
    if name in called:
        return name
    solves = (n for n, f in called.items() if callable(f) and exercise.passes(f, exercise.trials))
    return next(solves, None)


def _being_checked() -> dict[str, Any]:
    """The variables of the call of ``check_answer`` that is under way, if one is."""
    frames = (frame for frame, _ in traceback.walk_stack(sys._getframe()))
    return next((dict(f.f_locals) for f in frames if f.f_code is check_answer.__code__), {})


def run(send: Callable[[str], None], source: str, name: str, depth: int) -> None:
    """As ``cells.run``, with no pictures and with two more kinds of output.

    "reaches" has a name that could tamper with the marker. It is sent before the code runs, so the
    code cannot hold it back. "borrows" has the name of the package's solution.
    """
    checked: dict[str, Any] = {}

    def flag(kind: str, text: str) -> None:
        send(json.dumps({"kind": kind, "text": text}))

    def relay(message: str) -> None:
        output = json.loads(message)
        if "verdict" in output:
            found = _being_checked()
            if any(output.get(key) != found.get(key) for key in ("number", "verdict")):
                return
            if output["number"] == name:
                checked.update(found)
            if any(vars(np).get(key) is not _NUMPY[key] for key in _NUMPY if key[0] != "_"):
                flag("reaches", "NumPy's own functions")
        if output["kind"] != "picture":
            send(message)

    for word in reaches(source):
        flag("reaches", word)
    with np.errstate(**np.geterr()):  # np.seterr in one answer must not fail the next
        ended = cells.run(relay, source, name, depth)
    if ended and checked.get("verdict") == "right" and (own := _borrowed(name, checked["answer"])):
        flag("borrows", own)
