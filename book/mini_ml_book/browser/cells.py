"""Run a cell as a notebook would, and hand each output to the page as it appears."""

import ast
import copy
import io
import json
import linecache
import sys
import traceback
import warnings
from collections.abc import Callable, Mapping
from contextlib import redirect_stderr, redirect_stdout, suppress
from typing import Any

import numpy as np

from mini_ml_book import display
from mini_ml_book.exercises import advice
from mini_ml_book.keyboards import mended
from mini_ml_book.marking.advice import POWER

MOST_CHARACTERS, MOST_DISPLAYS = 20_000, 200  # of one run: a loop must not flood the page
_CELL = "<cell "  # how the file name of a reader's code begins
_LIMITS: dict[type, str] = {
    ModuleNotFoundError: "The page has NumPy and `mini_ml`. For anything else, open the notebook.",
    NameError: "A cell knows its own names and its chapter's imports of NumPy and `mini_ml`. In a "
    "lab, it knows those of the cells above it, except steps that have not passed.",
}

_PLOTTING = ("matplotlib", "pylab", "seaborn", "plotly", "plt")
_PICTURES = (
    "The page has no matplotlib. Draw with `show_lines`, `show_points`, `show_bars`, "
    "`show_histogram`, `show_grid`, `show_images` or `show_tree`, which also work in a notebook. "
    "`help(show_lines)` tells you more.\n\n"
    "```\nfrom mini_ml.course import show_lines\n\nshow_lines([1, 2, 3], [1, 4, 9])\n```"
)

_NUMPY = dict(vars(np))  # a slip such as np.log = 2 must not outlast its run
namespace: dict[str, Any] = {}
_history: list[dict[str, Any]] = [{"__name__": "__main__"}]  # the names after 0, 1, … cells


class _Outputs(io.TextIOBase):
    def __init__(self, send: Callable[[str], None]) -> None:
        self._send, self._characters, self._displays = send, MOST_CHARACTERS, MOST_DISPLAYS
        self.wrong = False

    def send(self, kind: str, text: str, **more: Any) -> None:
        self._send(json.dumps({"kind": kind, "text": text[:MOST_CHARACTERS], **more}))

    def write(self, text: str) -> int:
        if text and self._characters >= 0:
            self.send("printed", text[: self._characters])
            self._characters -= len(text)
            if self._characters < 0:
                self.send("note", "The rest of the printed output is left out.")
        return len(text)

    def display(self, bundle: Mapping[str, Any], metadata: Mapping[str, Any]) -> None:
        self._displays -= 1
        self.wrong |= metadata.get("verdict") == "wrong"
        if "image/svg+xml" in bundle:
            self.send("picture", bundle["text/plain"], svg=bundle["image/svg+xml"])
        elif "text/markdown" not in bundle:
            self.write(f"{bundle['text/plain']}\n")
        elif self._displays >= 0:
            self.send("markdown", bundle["text/markdown"], **metadata)


def explain(error: BaseException) -> str:
    """The traceback, with only the lines that the reader can see."""
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if frame.filename.startswith(_CELL)]
    return "".join(report.format(chain=False))


def _limit(error: BaseException) -> str | None:
    """What the page lacks, if that may be the cause. ``mini_ml.course`` rewords a failed import."""
    missing = getattr(error.__cause__ or error, "name", None)
    if isinstance(error, ImportError | NameError) and str(missing).partition(".")[0] in _PLOTTING:
        return _PICTURES
    return _LIMITS.get(type(error))


def execute(source: str, name: str, names: dict[str, Any]) -> Any:
    """Run ``source`` among ``names``. Return the value of its last line, if that has one."""
    file = f"{_CELL}{name}>"
    linecache.cache[file] = (len(source), None, f"{source}\n".splitlines(keepends=True), file)
    tree = ast.parse(source, file)
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, file, "exec"), names)
    if isinstance(last, ast.Expr):
        return eval(compile(ast.Expression(last.value), file, "eval"), names)
    return None


def _copied(names: dict[str, Any]) -> dict[str, Any]:
    """The names, with copies of their data. Modules, classes and functions are shared."""
    copies: dict[int, Any] = {id(module): module for module in sys.modules.values()}
    found = {name: value for name, value in names.items() if name != "__builtins__"}
    for name, value in found.items():
        with suppress(Exception):  # an open file or a generator has no copy
            found[name] = copy.deepcopy(value, copies)
    return found


def _rewind(depth: int) -> None:
    """Put the names back as the first ``depth`` cells left them."""
    if depth == len(_history):  # the last of them has just run
        _history.append(_copied(namespace))
    del _history[depth + 1 :]
    vars(np).update(_NUMPY)
    namespace.clear()  # the reader's functions hold on to this very dict
    namespace.update(_copied(_history[depth]))


def run(send: Callable[[str], None], source: str, name: str, depth: int) -> bool:
    """Run a cell, and say whether it ran to its end. Each output is sent as JSON.

    The cell sees what it would on a fresh page: the names of the ``depth`` cells that it builds
    on, which the page has run at the depths before. Nothing remains of any other run.
    """
    outputs = _Outputs(send)
    _rewind(depth)
    if (meant := mended(source)) != source:
        send(json.dumps({"kind": "mended", "text": meant}))
    display.listeners.append(outputs.display)
    try:
        # Leaving catch_warnings makes Python forget which warnings it has shown.
        with redirect_stdout(outputs), redirect_stderr(outputs), warnings.catch_warnings():
            if (value := execute(meant, name, namespace)) is not None:
                print(repr(value))
    except BaseException as error:  # exit() too must leave Python running
        outputs.send("error", explain(error))
        if words := advice(meant, error) or _limit(error):
            outputs.send("markdown", words)
        return False
    finally:
        display.listeners.pop()
    if outputs.wrong and any(isinstance(node, ast.BitXor) for node in ast.walk(ast.parse(meant))):
        outputs.send("markdown", POWER)
    return True
