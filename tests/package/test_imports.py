"""The rules on imports that import-linter cannot state. The others are in pyproject.toml."""

import ast
import re
import sys

import pytest

from tests import BOOK, ROOT

SOURCES = {
    ".".join(path.relative_to(top).with_suffix("").parts).removesuffix(".__init__"): path
    for top, package in [(ROOT, "mini_ml"), (BOOK, "mini_ml_book")]
    for path in sorted((top / package).rglob("*.py"))
}


def libraries(node):
    """Those imported below ``node``, less scikit-learn in the methods that only it calls."""
    match node:
        case ast.FunctionDef("__sklearn_tags__" | "get_metadata_routing"):
            return libraries_below(node) - {"sklearn"}
        case ast.Import(names):
            return {alias.name.partition(".")[0] for alias in names}
        case ast.ImportFrom(module):
            return {str(module).partition(".")[0]}
    return libraries_below(node)


def libraries_below(node):
    return set().union(*map(libraries, ast.iter_child_nodes(node)))


def test_outside_course_the_package_imports_numpy_and_the_standard_library_alone():
    modules = [name for name in SOURCES if re.match(r"mini_ml\b(?!\.course)", name)]
    found = {(m, x) for m in modules for x in libraries(ast.parse(SOURCES[m].read_bytes()))}
    assert ("mini_ml.linear", "numpy") in found
    assert {
        (m, x) for m, x in found if x not in {"mini_ml", "numpy", *sys.stdlib_module_names}
    } == set()


def borrowed(source):
    """The underscore names that some source takes from elsewhere, other than by inheriting."""
    nodes = list(ast.walk(ast.parse(source)))
    own = {n.name for n in nodes if isinstance(n, ast.FunctionDef | ast.ClassDef)}
    found = set()
    for node in nodes:
        if isinstance(node, ast.ImportFrom):
            found |= {a.name for a in node.names if f"{node.module}.{a.name}" not in SOURCES}
        elif isinstance(node, ast.Attribute):
            if ast.unparse(node.value) not in ("self", "cls", "super()"):
                found |= {node.attr} - own
            elif isinstance(node.ctx, ast.Store):
                own.add(node.attr)
    documented = {"_asdict", "_fields", "_replace", "_getframe"}  # by the standard library
    return {name for name in found - own - documented if re.match("_[^_]", name)}


@pytest.mark.parametrize("module", SOURCES)
def test_no_module_uses_anothers_underscore_names(module):
    assert borrowed(SOURCES[module].read_bytes()) == set()


def test_a_borrowed_name_is_noticed_however_it_is_reached():
    source = "from a import _b as b\nfrom mini_ml import _base\nc._d(e.f._g, self._h, i.__name__)"
    assert borrowed(source) == {"_b", "_d", "_g"}
