"""The random forest: deep trees, grown side by side."""

import itertools
import warnings
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from mini_ml._base import Classifier, all_or_nothing
from mini_ml._numerics.bins import BinnedTable
from mini_ml._numerics.nodes import shares
from mini_ml._validation import (
    ClassWeight,
    Floats,
    Indices,
    Seed,
    as_generator,
    as_weights,
    check_number,
    check_option,
    weigh_classes,
)
from mini_ml.tree import DecisionTreeClassifier
from mini_ml.tree._cart import grow_members


@dataclass(eq=False, repr=False)
class RandomForestClassifier(Classifier):
    """The mean of deep trees that chance has made unalike (Breiman 2001). See chapter 12.

    Parameters
    ----------
    n_estimators : int
        The number of trees.
    criterion, max_depth, min_samples_leaf, max_features
        As in ``DecisionTreeClassifier``. ``max_features=None`` gives plain bagging.
    bootstrap : bool
        Whether each tree gets n rows drawn with replacement, rather than the data itself.
    oob_score : bool
        Whether to test each row on the trees that did not draw it.
    random_state : int, optional
        Seeds the draws of rows and of features.
    class_weight : dict, "balanced" or "balanced_subsample", optional
        As in ``DecisionTreeClassifier``. The last balances the rows that each tree has drawn.

    Attributes
    ----------
    classes_ : the labels, sorted.
    estimators_ : the trees.
    oob_decision_function_, oob_score_ : the out-of-bag probabilities, and their accuracy.

    Notes
    -----
    Unlike scikit-learn's, this leaves a row that every tree drew out of ``oob_score_``, and weighs
    the others by ``sample_weight``. Rows of weight 0 do not count towards n. Its trees predict the
    labels themselves. The same seed gives other draws.

    Examples
    --------
    >>> X, y = [[1], [2], [3], [7], [8], [9]], ["low"] * 3 + ["high"] * 3
    >>> RandomForestClassifier(random_state=0).fit(X, y).predict([[0], [10]]).tolist()
    ['low', 'high']
    """

    n_estimators: int = 100
    _: KW_ONLY
    criterion: str = "gini"
    max_depth: int | None = None
    min_samples_leaf: int = 1
    max_features: int | float | str | None = "sqrt"
    bootstrap: bool = True
    oob_score: bool = False
    random_state: Seed = None
    class_weight: ClassWeight = None

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Grow the trees on ``X``, shape (n, d), and ``y``. Weights are chances of being drawn."""
        check_number("n_estimators", self.n_estimators, at_least=1, whole=True)
        check_option("bootstrap", self.bootstrap, [True, False])
        check_option("oob_score", self.oob_score, [True, False])
        if self.oob_score and not self.bootstrap:
            raise ValueError("oob_score needs bootstrap=True, or no row is ever out of the bag.")
        X = self._fit_input(X)
        y, w = self._fit_labels(y, len(X)), as_weights(sample_weight, len(X))
        by_tree = isinstance(self.class_weight, str) and self.class_weight == "balanced_subsample"
        chances = weigh_classes(None if by_tree else self.class_weight, self.classes_, y, w)
        self._check_weighted_classes(y, chances, 2)
        table, bags = BinnedTable(X), self._bag(y, chances, by_tree)
        self.estimators_: list[DecisionTreeClassifier] = []
        unseen: list[Any] = []
        together = max(1, min(2**16 // len(X), 2**24 // X.size))  # small trees share NumPy's calls
        while batch := list(itertools.islice(bags, together)):
            trees, weights = zip(*batch, strict=True)
            self.estimators_ += grow_members(list(trees), self, table, y, weights)
            unseen += [line == 0 for line in weights]
        for name in "oob_score_", "oob_decision_function_":
            vars(self).pop(name, None)
        if self.oob_score:
            self._score_out_of_bag(X, y, w, unseen)
        return self

    def _bag(self, y: Indices, w: Floats, by_tree: bool) -> Iterator[tuple[Any, Floats]]:
        """Yield each tree, not yet grown, and the weight that each row has for it."""
        rows, rng = np.flatnonzero(w), as_generator(self.random_state)
        chances = w[rows] / w.sum() if np.ptp(w[rows]) else None
        for _ in range(self.n_estimators):
            if self.bootstrap:  # drawn twice is weighted twice
                drawn = rng.choice(rows, len(rows), p=chances)
                w = np.bincount(drawn, minlength=len(y)).astype(float)
            tree = DecisionTreeClassifier(
                criterion=self.criterion,
                max_depth=self.max_depth,
                min_samples_leaf=self.min_samples_leaf,
                max_features=self.max_features,
                random_state=int(rng.integers(2**31)),
            )
            yield tree, weigh_classes("balanced" if by_tree else None, self.classes_, y, w)

    def _score_out_of_bag(self, X: Floats, y: Indices, w: Floats, unseen: list[Any]) -> None:
        p = np.zeros((len(X), len(self.classes_)))
        for tree, rows in zip(self.estimators_, unseen, strict=True):
            p[rows] += tree.tree_.predict(X[rows])
        n_trees = np.sum(unseen, axis=0)
        if not n_trees.all():
            warnings.warn(
                f"{np.sum(n_trees == 0)} of the rows were drawn by every tree, so oob_score_ "
                "leaves them out. Use a larger n_estimators.",
                stacklevel=4,
            )
        right, w = p.argmax(axis=1) == y, w * (n_trees > 0)
        self.oob_decision_function_ = p / np.maximum(n_trees, 1)[:, None]
        self.oob_score_ = float(np.average(right, weights=w)) if w.any() else np.nan

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The mean of the trees' class shares, shape (n, K), in the order of ``classes_``."""
        table = self._predict_input(X)
        each = (tree.tree_.predict(table) for tree in self.estimators_)
        return np.divide(sum(each), len(self.estimators_))

    @property
    def feature_importances_(self) -> Floats:
        """The mean of the trees' importances."""
        self._check_fitted()
        return shares(np.sum([tree.feature_importances_ for tree in self.estimators_], axis=0))
