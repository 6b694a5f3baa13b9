"""Show code from its live source."""

import ast
import inspect
import textwrap
from typing import Any

from mini_ml_book.display import show_markdown


def _short_heading(node: ast.FunctionDef, source: str) -> str:
    """The ``def`` line without its annotations."""
    for argument in ast.walk(node.args):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    # As the source spells them: ast.unparse would turn 1e-9 into 1e-09.
    node.args.defaults = [
        ast.Name(str(ast.get_source_segment(source, d))) for d in node.args.defaults
    ]
    indent = " " * node.col_offset
    heading = f"{indent}def {node.name}({ast.unparse(node.args)}):"
    return textwrap.fill(heading, 96, subsequent_indent=indent + " " * 8)


def listing(item: Any) -> str:
    """The source of a function or class, less docstrings and the annotations in its functions."""
    source = textwrap.dedent(inspect.getsource(item))
    lines = dict(enumerate(source.splitlines(), 1))
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node):
            last = node.body[0].end_lineno or 0
            for number in range(node.body[0].lineno, last + 1 + (lines.get(last + 1) == "")):
                del lines[number]
        if isinstance(node, ast.FunctionDef):
            for local in ast.walk(node):
                if isinstance(local, ast.AnnAssign):
                    hint = f": {ast.get_source_segment(source, local.annotation)}"
                    lines[local.lineno] = lines[local.lineno].replace(hint, "", 1)
        if isinstance(node, ast.FunctionDef) and node.returns:
            last = node.returns.end_lineno or 0
            lines = {k: line for k, line in lines.items() if not node.lineno < k <= last}
            lines[node.lineno] = _short_heading(node, source)
    return "\n".join(lines.values())


def show_source(*objects: Any) -> None:
    """Display functions or classes from their live source, without docstrings or type hints."""
    pieces = [f"# {item.__module__}.{item.__qualname__}\n{listing(item)}" for item in objects]
    show_markdown("```python\n" + "\n\n\n".join(pieces) + "\n```")
