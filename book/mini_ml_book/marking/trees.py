"""Show the trees of labs 10 to 12: drawn, as lines that build them, and where two of them part."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from mini_ml_book.display import quote
from mini_ml_book.marking.values import alike, as_python, is_node, parts, told_apart

_MOST_LINES = 40


def branches(node: Any) -> dict[str, Any]:
    """The children of a node, each under the condition that leads to it."""
    x, children = f"x[{as_python(node.feature)}]", node.children
    if isinstance(children, Mapping):
        return {f"{x} == {as_python(value)}": child for value, child in children.items()}
    if hasattr(node, "threshold") and isinstance(children, list | tuple) and len(children) == 2:
        t = as_python(node.threshold, 6)
        return {f"{x} <= {t}": children[0], f"{x} > {t}": children[1]}
    return {}


def _held(node: Any) -> dict[str, Any]:
    return {key: vars(node)[key] for key in ("shares", "value", "error") if key in vars(node)}


def _lines(node: Any, label: str, depth: int) -> Iterator[str]:
    below = branches(node) if is_node(node) else {}
    if is_node(node):
        held = ", ".join(f"{key} {as_python(value, 4)}" for key, value in _held(node).items())
        text = held if below else f"leaf, {held}"
    else:
        text = as_python(node, 4)
    yield "    " * depth + quote(f"{label}: {text}")[1:-1]
    for condition, child in below.items():
        yield from _lines(child, condition, depth + 1)


def drawn(tree: Any) -> str:
    """A block with a line for each node, and its children indented below it."""
    lines = list(islice(_lines(tree, "top", 0), _MOST_LINES + 1))  # a tree may even hold itself
    lines[_MOST_LINES:] = ["…"] * (len(lines) > _MOST_LINES)
    return "```text\n" + "\n".join(lines) + "\n```"


def trees_in(value: Any, place: str, depth: int = 2) -> Iterator[tuple[str, Any]]:
    """Each tree that a value is or holds, with the text that picks it out."""
    if is_node(value):
        yield place, value
    elif depth and not hasattr(value, "dtype"):
        for key, part in (parts(value) or {}).items():
            yield from trees_in(part, place + key, depth - 1)


def nodes(tree: Any) -> Iterator[Any]:
    """The tree, and every node below it."""
    yield tree
    for child in branches(tree).values():
        yield from nodes(child)


def building(node: Any, name: str, names: dict[int, str]) -> Iterator[str]:
    """Lines of Python that build a tree from its leaves up. ``names`` gains its nodes, by id."""
    below = branches(node)
    for i, child in enumerate(below.values()):
        yield from building(child, f"{name}_{i}", names)
    fields = vars(node) if below else _held(node)
    arguments = ", ".join(as_python(value, names=names) for value in fields.values())
    names[id(node)] = name
    yield f"{name} = {type(node).__name__}({arguments})"


def at(path: tuple[str, ...]) -> str:
    """The words that begin a sentence about the node at the end of these conditions."""
    return f"Where {' and '.join(map(quote, path))}" if path else "At the top"


def _role(node: Any) -> str:
    below = branches(node)
    return f"split into {', '.join(map(quote, below))}" if below else "be a leaf"


def parting(got: Any, wanted: Any, tol: float, path: tuple[str, ...] = ()) -> str:
    """A sentence about the first node, from the top, at which a tree is not the one wanted."""
    if not is_node(got):
        return f"{at(path)}, there should be a node, but there is {quote(as_python(got, 4))}."
    for key, value in _held(wanted).items():
        if not alike(mine := getattr(got, key, None), value, tol):
            shown = told_apart(mine, value)
            return f"{at(path)}, the node's `{key}` should be {shown[1]}, not {shown[0]}."
    ours, theirs = branches(got), branches(wanted)
    asked, right = ([node.feature, getattr(node, "threshold", 0)] for node in (got, wanted))
    if len(ours) != len(theirs) or (theirs and not alike(asked, right, tol)):
        does = f"splits into {', '.join(map(quote, ours))}" if ours else "is a leaf"
        return f"{at(path)}, the node should {_role(wanted)}, but yours {does}."
    by_value = isinstance(wanted.children, Mapping)
    if (parts(got.children) or {}).keys() == (parts(wanted.children) or {}).keys():
        for i, (condition, child) in enumerate(theirs.items()):
            mine = got.children[list(wanted.children)[i] if by_value else i]
            if not alike(mine, child, tol):
                return parting(mine, child, tol, (*path, condition))
    kind = "dict" if by_value else "tuple"
    return f"{at(path)}, the node should {_role(wanted)}, with a {kind} as its `children`."
