"""ID3 (Quinlan 1986): a branch for each category of the most informative feature."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from mini_ml._base import Classifier, all_or_nothing
from mini_ml._categories import as_categories, distinct, encode
from mini_ml._numerics.nodes import LEAF
from mini_ml._validation import Floats, Indices, check_number, check_option, column_names
from mini_ml.information import gain_ratio, information_gain
from mini_ml.tree._rules import Branch, TreeModel

_Score = Callable[[Indices, Indices], float]
_ROUNDING = 1e-12


class CategoryTree(NamedTuple):
    """One entry for each node. They are numbered level by level, from the root, 0."""

    feature: list[int]  # LEAF at a leaf
    children: list[dict[int, int]]  # the child for each category, by its place in categories_
    value: list[Floats]  # the class shares
    n_node_samples: list[int]


def _groups(rows: Indices, x: Indices) -> Iterator[tuple[int, Indices]]:
    """Each category in ``x``, with its rows. One sort finds them, however many they are."""
    order = x.argsort(kind="stable")
    categories, starts = np.unique(x[order], return_index=True)
    return zip(categories.tolist(), np.split(rows[order], starts[1:]), strict=True)


def best_feature(X: Indices, y: Indices, score: _Score, min_gain: float) -> int:
    """The first feature with the greatest gain, or LEAF if none gains more than ``min_gain``."""
    gains = np.array([score(feature, y) if np.ptp(feature) else 0 for feature in X.T])
    if gains.max() <= min_gain + _ROUNDING:
        return LEAF
    return int(np.argmax(gains >= gains.max() - _ROUNDING))


def grow(X: Indices, y: Indices, score: _Score, min_gain: float, max_depth: float) -> CategoryTree:
    """Split each node on its best feature, with a child for each category found there."""
    tree, K = CategoryTree([], [], [], []), y.max() + 1
    waiting = deque([(np.arange(len(y)), 0)])
    while waiting:
        rows, depth = waiting.popleft()
        stop = depth == max_depth or np.ptp(y[rows]) == 0
        j = LEAF if stop else best_feature(X[rows], y[rows], score, min_gain)
        tree.feature.append(j)
        tree.children.append({})
        tree.value.append(np.bincount(y[rows], minlength=K) / len(rows))
        tree.n_node_samples.append(len(rows))
        if j != LEAF:
            for category, part in _groups(rows, X[rows, j]):
                tree.children[-1][category] = len(tree.feature) + len(waiting)
                waiting.append((part, depth + 1))
    return tree


@dataclass(eq=False, repr=False, kw_only=True)
class ID3Classifier(TreeModel, Classifier):
    """A tree for features that are categories, as text or numbers. Derived in chapter 10.

    Of equally good features it takes the first. A row with no branch at a node gets that node's
    class shares. Each number is a category: for measurements, use ``DecisionTreeClassifier``.

    Parameters
    ----------
    criterion : {"gain", "gain_ratio"}
        How features are compared: by ``information_gain`` or by ``gain_ratio``.
    max_depth : int, optional
        The most questions on the way to a leaf.
    min_gain : float
        A node is split only if the criterion exceeds this.

    Attributes
    ----------
    classes_ : the labels, sorted.
    categories_ : for each feature, its categories, sorted.
    tree_ : the nodes, as lists ``feature``, ``children``, ``value`` and ``n_node_samples``.

    Examples
    --------
    >>> from mini_ml.datasets import loan_applications
    >>> X, y, names = loan_applications()
    >>> ID3Classifier().fit(X, y).rules(names)
    if house = no and job = no then no
    if house = no and job = yes then yes
    if house = yes then yes
    """

    criterion: str = "gain"
    max_depth: int | None = None
    min_gain: float = 0.0

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Grow the tree on a table of categories ``X``, shape (n, d), and its labels ``y``."""
        scores: dict[str, _Score] = {"gain": information_gain, "gain_ratio": gain_ratio}
        check_option("criterion", self.criterion, scores)
        check_number("min_gain", self.min_gain, at_least=0)
        if self.max_depth is not None:
            check_number("max_depth", self.max_depth, at_least=1, whole=True)
        X = self._fit_input(X, as_categories)
        y = self._fit_labels(y, len(X))
        self.categories_ = [distinct(column) for column in X.T]
        X, score = encode(X, self.categories_), scores[self.criterion]
        self.tree_: CategoryTree = grow(X, y, score, self.min_gain, self.max_depth or np.inf)
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The class shares at the last node that each row reaches, shape (n, K)."""
        codes = encode(self._predict_input(X, as_categories), self.categories_, column_names(X))
        p = np.empty((len(codes), len(self.classes_)))
        waiting = [(0, np.arange(len(codes)))]
        while waiting:
            node, rows = waiting.pop()
            p[rows] = self.tree_.value[node]
            if children := self.tree_.children[node]:
                parts = _groups(rows, codes[rows, self.tree_.feature[node]])
                waiting += [(children[c], part) for c, part in parts if c in children]
        return p

    def _branches(self, node: int, exact: bool = False) -> list[Branch]:
        seen = self.categories_[self.tree_.feature[node]]
        return [("=", str(seen[k]), child) for k, child in self.tree_.children[node].items()]

    def _otherwise(self, node: int, exact: bool) -> str | None:
        values = [value for _, value, _ in self._branches(node)]
        needed = exact or len(values) < len(self.categories_[self.tree_.feature[node]])
        return f"not in {{{', '.join(values)}}}" if needed else None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.categorical = True
        return tags
