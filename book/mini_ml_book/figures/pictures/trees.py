"""A lab's tree, with a row for each node, so that it is legible at any size and on a phone."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np

from mini_ml._validation import check_number
from mini_ml_book.figures.pictures.svg import (
    EDGE,
    GREY,
    WIDTH,
    Picture,
    at,
    box,
    colour,
    fitted,
    floats,
    number,
    rationed,
    span,
)

_MOST_NODES, _DEEPEST, _ROW, _INDENT, _BAR = 100, 10, 21, 14, 48
_Test = tuple[str, str]  # a feature, and what holds for it


def _name(names: Any, index: Any, what: str, otherwise: str) -> Any:
    if names is None or len(names) == 0:
        return otherwise
    if not 0 <= index < len(names):
        raise ValueError(f"The tree has {what} {index}, but only {len(names)} have names.")
    return names[int(index)]


def _rows(
    node: Any,
    features: Any,
    categories: Any,
    limit: int,
    depth: int = 0,
    test: _Test = ("", "all rows"),
) -> Iterator[tuple[Any, int, _Test]]:
    """Each node with its depth and the test that leads to it, parents first."""
    yield node, depth, test
    if not node.children or depth == limit:
        return
    feature = _name(features, node.feature, "feature", f"x{node.feature}")
    if isinstance(node.children, dict):
        values = _name(categories, node.feature, "feature", "")
        branches = [
            (f"= {_name(values, code, 'category', str(code))}", child)
            for code, child in sorted(node.children.items())
        ]
    else:
        tests = [f"{sign} {number(node.threshold, 5)}" for sign in "≤>"]
        branches = list(zip(tests, node.children, strict=True))
    for answer, child in branches:
        yield from _rows(child, features, categories, limit, depth + 1, (feature, answer))


def _prediction(value: np.ndarray, classes: list[str]) -> str:
    return classes[value.argmax()] if classes and not np.isnan(value).any() else number(value.sum())


@rationed
def show_tree(
    tree: Any,
    features: Sequence[str] | None = None,
    classes: Sequence[str] | None = None,
    categories: Sequence[Sequence[str]] | None = None,
    *,
    title: str = "",
    max_depth: int = 3,
) -> None:
    """Display a tree of the labs or of ``mini_ml.plain``. For an estimator's, use ``draw_tree``.

    Each row gives the test that leads to a node, and a bar with the shares of the classes there.
    A leaf also gives its prediction, and "…" stands for a subtree that is not shown.

    Parameters
    ----------
    tree
        A ``Node`` or an ``ID3Node``, or a fitted model that keeps one in ``root_``.
    features, classes, categories
        Their names, as ``load_lab_data`` gives them.
    max_depth
        The most questions to show on the way to a leaf, up to 10. At most 100 nodes are shown.

    Examples
    --------
    >>> from mini_ml.plain import DecisionTreeClassifier
    >>> model = DecisionTreeClassifier().fit(np.array([[1.0], [2.0]]), np.array([0, 1]))
    >>> show_tree(model, ["age"], ["no", "yes"])
    A tree. Depth 1, age ≤ 1.5: no. Depth 1, age > 1.5: yes.
    """
    check_number("max_depth", max_depth, at_least=0, at_most=_DEEPEST, whole=True)
    root = getattr(tree, "root_", tree)
    if not hasattr(root, "children"):
        raise TypeError(
            "show_tree takes a node from a lab, or a fitted model that keeps one in root_. For "
            "one of mini_ml's estimators, print its rules(), or use draw_tree in a notebook."
        )
    rows = list(islice(_rows(root, features, categories, max_depth), _MOST_NODES + 1))
    values = [
        np.ravel(floats(node.shares if hasattr(node, "shares") else node.value, "a node's value"))
        for node, *_ in rows
    ]
    picture, K, words = Picture(title), max(map(len, values)), ["A tree."]
    if len(rows) > _MOST_NODES:
        picture.notes.append(f"Only the first {_MOST_NODES} nodes are drawn.")
    names = [str(_name(classes, k, "class", f"class {k}")) for k in range(K)] if K > 1 else []
    picture.swatches(names)
    picture.bottom += 6
    answers = [
        "…" * (depth == max_depth) if node.children else _prediction(value, names)
        for (node, depth, _), value in zip(rows, values, strict=True)
    ]
    room = min(max(map(span, answers)), 90)
    bar = WIDTH - EDGE - room - 6 - _BAR * bool(names)
    heights: dict[int, float] = {}  # of the latest row at each depth
    for (_, depth, test), value, answer in zip(rows[:_MOST_NODES], values, answers, strict=False):
        x, y = EDGE + _INDENT * depth, picture.bottom + _ROW / 2
        heights[depth], picture.bottom = y, picture.bottom + _ROW
        if depth:
            picture.stroke(f"M{at(x - 10, heights[depth - 1] + 8)}V{at(y)}h7", GREY)
        feature, outcome = test
        short = fitted(feature, bar - x - 12 - span(outcome))  # a long name gives way to the rest
        picture.text(x, y, f"{short} {outcome}".strip(), room=bar - x - 4)
        shares = np.nan_to_num(value).clip(0) if names else np.zeros(0)
        widths = _BAR * shares / (shares.sum() or 1)
        for k in np.flatnonzero(widths).tolist():
            picture.add("path", d=box(bar + widths[:k].sum(), y - 6, widths[k], 12), fill=colour(k))
        picture.text(WIDTH - EDGE - room, y, answer, room=room)
        if depth or answer:
            words.append(f"Depth {depth}, {feature} {outcome}{': ' * bool(answer)}{answer}.")
    picture.show(" ".join(words))
