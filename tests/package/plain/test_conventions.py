"""What makes the plain code plain."""

import ast
import sys
from pathlib import Path

import pytest

from mini_ml import plain

FOLDER = Path(plain.__file__).parent
SOURCES = {path.stem: path.read_text("utf-8") for path in FOLDER.glob("*.py")}
TREES = {name: ast.parse(source) for name, source in SOURCES.items()}
ORDER = [node.module.split(".")[-1] for node in TREES.pop("__init__").body[1:]]
PIECES = [
    node
    for name in ORDER
    for node in TREES[name].body
    if isinstance(node, ast.FunctionDef | ast.ClassDef)
]


def lines_of_code():
    """Without blank lines and docstrings, which are one line each."""
    lines = [line.strip() for name in ORDER for line in SOURCES[name].splitlines()]
    return sum(bool(line) and not line.startswith('"""') for line in lines)


def test_each_piece_fits_a_screen_and_all_of_it_a_thousand_lines():
    assert [node.name for node in PIECES if node.end_lineno - node.lineno >= 45] == []
    assert lines_of_code() < 1000


def test_every_module_is_offered_and_no_name_hides_another():
    assert sorted(ORDER) == sorted(TREES)
    assert len({node.name for node in PIECES} - set(ORDER)) == len(PIECES)


@pytest.mark.parametrize("name", ORDER)
def test_a_module_imports_numpy_and_earlier_modules_only(name):
    earlier = [f"mini_ml.plain.{other}" for other in ORDER[: ORDER.index(name)]]
    for node in ast.walk(TREES[name]):
        if isinstance(node, ast.Import | ast.ImportFrom):
            module = getattr(node, "module", node.names[0].name)
            assert module in earlier or module.split(".")[0] in {"numpy", *sys.stdlib_module_names}
