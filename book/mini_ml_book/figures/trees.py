"""A picture of any of the package's trees."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgb
from matplotlib.text import Text

from mini_ml._validation import check_number
from mini_ml.tree._rules import TreeModel, branches_of, names_of, node_answer

_ACROSS = 8  # the most leaves that are legible side by side
_LINE = "0.45"


@dataclass
class _Box:
    node: int
    depth: int
    answer: str  # to the parent's question
    children: list["_Box"] = field(default_factory=list)
    place: float = 0  # along the row of leaves


def _lay_out(model: TreeModel, max_depth: float, decimals: int | None) -> list[_Box]:
    """Give each leaf a place of its own, and put each question midway between its answers."""
    boxes, stack, n_leaves = [], [_Box(0, 0, "")], 0
    while stack:
        boxes.append(box := stack.pop())
        for sign, value, child in branches_of(model, box.node) if box.depth < max_depth else []:
            if decimals is not None and sign != "=":
                value = f"{model.tree_.threshold[box.node]:z.{decimals}f}"
            answer = {"<=": "≤ ", ">": "> ", "=": ""}[sign] + value
            box.children.append(_Box(child, box.depth + 1, answer))
        stack += reversed(box.children)
        if not box.children:
            box.place, n_leaves = n_leaves, n_leaves + 1
    for box in reversed(boxes):
        if box.children:
            box.place = (box.children[0].place + box.children[-1].place) / 2
    return boxes


def _wrap(text: str, width: int) -> str:
    """Break long text into lines, and keep matplotlib from reading $…$ as mathematics."""
    return textwrap.fill(text, width, break_long_words=False).replace("$", r"\$")


def _describe(model: TreeModel, node: int, sideways: bool) -> tuple[str, dict[str, Any]]:
    """The text and style of a leaf, or of a subtree that is cut off."""
    answer, n = node_answer(model, node), model.tree_.n_node_samples[node]
    if hasattr(model, "classes_"):
        p = model.tree_.value[node]
        colour, count = f"C{p.argmax()}", f"{p.max():.0%} of {n:,}"
    else:
        colour, count = "0.6", f"n = {n:,}"
        answer = f"{answer:.4g}" if abs(answer) < 1000 else f"{answer:.10g}".partition(".")[0]
    text = _wrap(str(answer), 20 if sideways else 11) + (", " if sideways else "\n") + count
    style = {"facecolor": 0.3 * np.array(to_rgb(colour)) + 0.7, "edgecolor": colour}
    if branches_of(model, node):
        return text + (" …" if sideways else "\n…"), style | {"linestyle": "--"}
    return text, style


class _ShrinkToFit(Artist):
    """Makes the type smaller until nothing overlaps, or leaves the axes.

    It acts as the figure is drawn, since only then are the layout, limits and resolution final.
    """

    def __init__(self, ax: Axes, texts: list[Text]) -> None:
        super().__init__()
        self.ax, self.texts = ax, texts

    def draw(self, renderer: RendererBase) -> None:
        room = self.ax.bbox
        for size in 10 * 0.95 ** np.arange(45):
            plt.setp(self.texts, fontsize=size)
            margin = 0.3 * size * self.ax.figure.dpi / 72
            spans = np.array([t.get_window_extent(renderer).padded(margin) for t in self.texts])
            low, high = spans[:, 0], spans[:, 1]
            overlaps = ((low[:, None] < high) & (low < high[:, None])).all(axis=2).sum() > len(low)
            if not overlaps and (low >= room.min).all() and (high <= room.max).all():
                return


def draw_tree(
    model: TreeModel,
    ax: Axes | None = None,
    *,
    feature_names: Sequence[str] | None = None,
    max_depth: int | None = 3,
    decimals: int | None = None,
) -> Axes:
    """Draw a fitted tree, with the root at the top or, beyond eight leaves, at the left.

    A leaf gives its prediction and its number of training rows. Class k is tinted with colour
    "Ck" of the cycle. A dashed box with "…" stands for a subtree that is not shown.

    Parameters
    ----------
    model : ID3Classifier, DecisionTreeClassifier or DecisionTreeRegressor
    ax : Axes, optional
        By default a new figure, 7 inches wide and as tall as the tree needs.
    feature_names : list of str, optional
        By default the columns of the data frame that was fitted, or else x0, x1, ...
    max_depth : int or None
        The most questions to show on the way to a leaf; None shows all.
    decimals : int, optional
        Round the thresholds to this many places. By default they are written as in ``rules``.

    Examples
    --------
    >>> from mini_ml.tree import DecisionTreeClassifier
    >>> ax = draw_tree(DecisionTreeClassifier().fit([[1], [2]], ["no", "yes"]))
    >>> plt.close(ax.figure)
    """
    if not isinstance(model, TreeModel):
        raise TypeError(
            f"draw_tree draws one mini_ml tree, not a {type(model).__name__}. From an ensemble, "
            "pass one of its estimators_."
        )
    if max_depth is not None:
        check_number("max_depth", max_depth, at_least=0, whole=True)
    if decimals is not None:
        check_number("decimals", decimals, at_least=0, whole=True)
    names = names_of(model, feature_names)
    boxes = _lay_out(model, np.inf if max_depth is None else max_depth, decimals)
    n_leaves, n_levels = sum(not b.children for b in boxes), 1 + max(b.depth for b in boxes)
    sideways = n_leaves > _ACROSS
    if ax is None:
        height = 0.52 * n_leaves + 0.2 if sideways else 0.95 * n_levels + 0.2
        ax = plt.figure(figsize=(7, min(height, 100)), layout="none").add_axes((0, 0, 1, 1))
    flip = slice(None, None, -1 if sideways else 1)  # (place, depth) to (x, y)
    places_shown = (-0.9 if sideways else -0.55, n_leaves - 0.45)
    limits = [places_shown, (-0.45, n_levels - (0.45 if sideways else 0.55))][flip]
    ax.set(xlim=limits[0], ylim=limits[1][::-1])
    ax.set_axis_off()

    texts: list[Text] = []
    for box in boxes:
        if box.children:
            text = _wrap(f"{names[model.tree_.feature[box.node]]}?", 14)
            style: dict[str, Any] = {"facecolor": "white", "edgecolor": _LINE}
        else:
            text, style = _describe(model, box.node, sideways)
        x, y = [box.place, box.depth][flip]
        style |= {"boxstyle": "round,pad=0.25", "linewidth": 0.9}
        label = ax.text(x, y, text, ha="center", va="center", color="black", bbox=style)
        texts.append(label)
        if box.answer:
            texts.append(
                ax.annotate(
                    _wrap(box.answer, 24 if sideways else 12),
                    (0.5, 1),
                    (0, 0.65),
                    xycoords=label,
                    textcoords="offset fontsize",
                    ha="center",
                    va="bottom",
                    color="black",
                    bbox={"facecolor": "white", "edgecolor": "none", "pad": 1},
                )
            )
        for child in box.children:
            fork = box.depth + (0.45 if sideways else 0.36)
            places = [box.place, box.place, child.place, child.place]
            ax.plot(*(places, [box.depth, fork, fork, child.depth])[flip], color=_LINE, lw=0.9)
    for each in texts:
        each.set_in_layout(False)
    ax.add_artist(_ShrinkToFit(ax, texts))  # its zorder is 0, so it comes before the texts
    return ax
