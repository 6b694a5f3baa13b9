"""Run a cell as a notebook would, and hand each output to the page as it appears."""

import ast
import io
import json
import linecache
import traceback
import warnings
from collections.abc import Callable, Mapping
from contextlib import redirect_stderr, redirect_stdout
from typing import Any

from mini_ml_book import display

MOST_CHARACTERS, MOST_DISPLAYS = 20_000, 200  # of one run: a loop must not flood the page
_CELL = "<cell "  # how the file name of a reader's code begins

namespace: dict[str, Any] = {"__name__": "__main__"}


class _Outputs(io.TextIOBase):
    def __init__(self, send: Callable[[str], None]) -> None:
        self._send, self._characters, self._displays = send, MOST_CHARACTERS, MOST_DISPLAYS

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
        if "text/markdown" not in bundle:
            self.write(f"{bundle['text/plain']}\n")
        elif self._displays >= 0:
            self.send("markdown", bundle["text/markdown"], **metadata)


def explain(error: BaseException) -> str:
    """The traceback, with only the lines that the reader can see."""
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if frame.filename.startswith(_CELL)]
    return "".join(report.format(chain=False))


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


def run(send: Callable[[str], None], source: str, name: str) -> bool:
    """Run a cell of this page, and say whether it ran to its end. Each output is sent as JSON."""
    outputs = _Outputs(send)
    display.listeners.append(outputs.display)
    try:
        # Leaving catch_warnings makes Python forget which warnings it has shown.
        with redirect_stdout(outputs), redirect_stderr(outputs), warnings.catch_warnings():
            if (value := execute(source, name, namespace)) is not None:
                print(repr(value))
    except BaseException as error:  # exit() too must leave Python running
        outputs.send("error", explain(error))
        if isinstance(error, NameError | ModuleNotFoundError):
            outputs.send(
                "note",
                "The page has NumPy and mini_ml, and the names from cells that can be run here. "
                "For anything else, open the notebook.",
            )
        return False
    finally:
        display.listeners.pop()
    return True
