"""Write the API page: an autodoc entry for each public name, beside scikit-learn's."""

import inspect
from collections.abc import Iterator
from itertools import groupby
from types import ModuleType

from book_notebooks import taught
from book_sklearn import differences

import mini_ml
import mini_ml.course

_PROTOCOL = ("_params", "_request", "_routing")  # methods described once, at the top of the page


def _members(item: type) -> list[str]:
    """The methods and properties that have an entry of their own."""
    found = inspect.getmembers(item, lambda x: inspect.isfunction(x) or isinstance(x, property))
    return [key for key, _ in found if key[0] != "_" and not key.endswith(_PROTOCOL)]


def _entry(package: ModuleType, name: str) -> Iterator[str]:
    item = getattr(package, name)
    yield f"(api-{name})=\n### {name}"
    yield taught(name)
    kind = "class" if inspect.isclass(item) else "function"
    directive = f".. auto{kind}:: {package.__name__}.{name}"
    if kind == "class" and (members := _members(item)):
        directive += f"\n   :members: {', '.join(members)}"
        # A link to any other member, such as an argument, leads to the head of the entry.
        others = {
            *dir(item),
            *(key for base in item.__mro__ for key in inspect.get_annotations(base)),
        }
        anchors = (key for key in sorted(others - {*members}) if key[0] != "_")
        yield "".join(f'<span id="{package.__name__}.{name}.{key}"></span>' for key in anchors)
    yield f"```{{eval-rst}}\n{directive}\n```"
    if package is mini_ml:
        yield differences(name, item)


def _public(package: ModuleType) -> list[str]:
    return [
        name
        for name, item in inspect.getmembers(package, callable)
        if name[0] != "_" and item.__module__.startswith("mini_ml")
    ]


def _home(name: str) -> str:
    module = getattr(mini_ml, name).__module__.split(".")[1]
    return {"_base": "warnings and errors", "_pickles": "stored models"}.get(module, module)


def api() -> str:
    """Every public name, by module."""
    parts = []
    for home, names in groupby(sorted(_public(mini_ml), key=_home), _home):
        parts.append(f"## {'SVM' if home == 'svm' else home.capitalize().replace('_', ' ')}")
        parts += [part for name in names for part in _entry(mini_ml, name)]
    for package in (mini_ml.datasets, mini_ml.course):
        parts += [f"## `{package.__name__}`", inspect.getdoc(package) or ""]
        parts += [part for name in _public(package) for part in _entry(package, name)]
    return "\n\n".join(parts)
