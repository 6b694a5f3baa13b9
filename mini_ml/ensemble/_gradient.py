"""Gradient boosting (Friedman 2001): each small tree takes a step down the loss."""

import itertools
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from mini_ml._base import Classifier, Estimator, Regressor, all_or_nothing, as_decision
from mini_ml._numerics.bins import BinnedTable
from mini_ml._numerics.nodes import LEAF, shares
from mini_ml._validation import (
    Floats,
    Indices,
    Labels,
    as_values,
    as_weights,
    check_number,
)
from mini_ml.links import log_softmax, softmax
from mini_ml.tree import DecisionTreeRegressor
from mini_ml.tree._cart import grow_members

_LONGEST_STEP = 4  # in log-odds. At the default rate, no leaf's loss can then rise for two classes


@dataclass(eq=False, repr=False, kw_only=True)
class _GradientBoosting(Estimator):
    """All but the loss. A score is ``baseline_`` plus the trees in one column of estimators_."""

    n_estimators: int = 100
    learning_rate: float = 0.1
    max_depth: int | None = 3
    min_samples_leaf: int = 1
    max_bins: int | None = None

    def _fit_rounds(self, rounds: Iterator[tuple[list[Any], float]]) -> Self:
        check_number("n_estimators", self.n_estimators, at_least=1, whole=True)
        check_number("learning_rate", self.learning_rate, above=0, at_most=2)
        if self.max_bins is not None:
            check_number("max_bins", self.max_bins, at_least=2, whole=True)
        trees, losses = zip(*rounds, strict=True)
        self.estimators_, self.train_score_ = np.array(trees), np.array(losses)
        self._rate = self.learning_rate
        return self

    def _table(self, X: Floats, w: Floats) -> BinnedTable:
        """X never changes, so one sort serves every round. The trees read it by columns."""
        return BinnedTable(np.asfortranarray(X), self.max_bins, w)

    def _fit_tree(self, table: BinnedTable, y: Floats, w: Floats) -> tuple[Any, Indices]:
        """A tree fitted to ``y``, and the leaf of each row."""
        tree = DecisionTreeRegressor(
            max_depth=self.max_depth, min_samples_leaf=self.min_samples_leaf
        )
        grow_members([tree], self, table, y, [w])
        return tree, tree.tree_.apply(table.X)

    def _staged_sums(self, X: ArrayLike) -> Iterator[Floats]:
        """What the trees have added after each round, a column for each score."""
        table = self._predict_input(X)
        return itertools.accumulate(
            self._rate * np.hstack([tree.tree_.predict(table) for tree in trees])
            for trees in self.estimators_
        )

    @property
    def feature_importances_(self) -> Floats:
        """Each feature's share of the squared error that the trees remove."""
        self._check_fitted()
        saved = [tree.tree_.importances(self.n_features_in_) for tree in self.estimators_.flat]
        return shares(np.sum(saved, axis=0))


@dataclass(eq=False, repr=False, kw_only=True)
class GradientBoostingRegressor(_GradientBoosting, Regressor):
    """A sum of small trees, each fitted to the residuals so far. Derived in chapter 12.

    Parameters
    ----------
    n_estimators : int
        The number of rounds, each of which adds a tree.
    learning_rate : float
        The shrinkage: the share of each tree's prediction that is added.
    max_depth, min_samples_leaf
        As in ``DecisionTreeRegressor``.
    max_bins : int, optional
        Groups the values of each feature into at most this many bins of about equal weight, and
        tries only the thresholds between bins. That is quicker on a long table, and
        approximate for a feature with more values than bins. By default every threshold is tried.

    Attributes
    ----------
    baseline_ : the mean of y, from which the sum starts.
    estimators_ : the trees, shape (n_estimators, 1).
    train_score_ : the mean squared error on the training data after each round.

    Notes
    -----
    Unlike scikit-learn's, nothing here is random, and the start is the number ``baseline_``, not a
    model ``init_``. It refuses a ``learning_rate`` above 2, with which every round would make the
    training error larger. ``max_bins`` is the argument of its ``HistGradientBoostingRegressor``.

    Examples
    --------
    >>> model = GradientBoostingRegressor(n_estimators=2, learning_rate=0.5)
    >>> [stage.tolist() for stage in model.fit([[0], [1]], [0, 8]).staged_predict([[0], [1]])]
    [[2.0, 6.0], [1.0, 7.0]]
    """

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Boost on a table ``X``, shape (n, d), and its targets ``y``."""
        X = self._fit_input(X)
        y, w = as_values(y, "y", len(X)), as_weights(sample_weight, len(X))
        X, y, w = (X, y, w) if w.all() else (X[w > 0], y[w > 0], w[w > 0])
        self.baseline_ = float(np.average(y, weights=w))
        return self._fit_rounds(self._boost(X, y, w))

    def _boost(self, X: Floats, y: Floats, w: Floats) -> Iterator[tuple[list[Any], float]]:
        """Yield each round's tree, and the mean squared error that is left."""
        table, residuals = self._table(X, w), y - self.baseline_
        for _ in range(self.n_estimators):
            tree, leaves = self._fit_tree(table, residuals, w)
            residuals = residuals - self.learning_rate * tree.tree_.value[leaves, 0]
            yield [tree], float(np.average(residuals**2, weights=w))

    def staged_predict(self, X: ArrayLike) -> Iterator[Floats]:
        """The predictions after one round, two rounds, and so on."""
        return (self.baseline_ + total[:, 0] for total in self._staged_sums(X))

    def predict(self, X: ArrayLike) -> Floats:
        """The predictions after the last round."""
        return deque(self.staged_predict(X), maxlen=1)[0]


def _for_each_class(F: Floats) -> Floats:
    """Scores with a column for each class. Of two classes, the first has the score 0."""
    return np.column_stack([np.zeros(len(F)), F]) if F.shape[1] == 1 else F


@dataclass(eq=False, repr=False, kw_only=True)
class GradientBoostingClassifier(_GradientBoosting, Classifier):
    """Scores that are sums of small trees, each of which lowers the log loss. See chapter 12.

    A tree is fitted to the residuals y - p, and then each leaf takes one Newton step,
    Σ (y - p) / Σ p (1 - p). Two classes need one score, the log-odds of the second. With K classes
    each has a score and a tree in every round, and the steps are multiplied by (K - 1) / K.

    Where p is near 0 or 1 the loss is nearly straight, and a Newton step can be far too long. So
    no tree moves a score by more than 4, and a round that would raise the loss is halved until it
    does not. The arguments are those of ``GradientBoostingRegressor``.

    Attributes
    ----------
    classes_ : the labels, sorted.
    baseline_ : the scores from which the sums start, which give each class its share of y.
    estimators_ : the trees, shape (n_estimators, 1) for two classes, or else (n_estimators, K).
    train_score_ : the log loss on the training data after each round.

    Notes
    -----
    Unlike scikit-learn's, it limits its steps, and ``train_score_`` is the log loss for two classes
    too, and not twice it. It also differs in the ways that ``GradientBoostingRegressor`` does.

    Examples
    --------
    >>> model = GradientBoostingClassifier(n_estimators=1, learning_rate=1)
    >>> model.fit([[0], [1]], ["no", "yes"]).decision_function([[0], [1]]).tolist()  # ±½ / ¼
    [-2.0, 2.0]
    """

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Boost on a table ``X``, shape (n, d), and its labels ``y``."""
        X, y, w = self._fit_weighted(self._fit_input(X), y, sample_weight)
        logs = np.log(np.bincount(y, w))
        self.baseline_ = np.diff(logs) if len(logs) == 2 else logs - logs.mean()
        return self._fit_rounds(self._boost(X, y, w))

    def _boost(self, X: Floats, y: Indices, w: Floats) -> Iterator[tuple[list[Any], float]]:
        """Yield each round's trees, and the log loss that is left."""
        table, K, mean = self._table(X, w), len(self.classes_), w / w.sum()
        scored, factor = ([1], 1.0) if K == 2 else (list(range(K)), (K - 1) / K)
        F, step = np.zeros((2, K, len(X)))
        F[scored] = self.baseline_[:, None]
        true, longest = (y, np.arange(len(y))), _LONGEST_STEP / self.learning_rate
        log_p = log_softmax(F, axis=0)
        loss = -mean @ log_p[true]
        for _ in range(self.n_estimators):
            trees = []
            for k in scored:
                p, not_p = np.exp(log_p[k]), -np.expm1(log_p[k])
                tree, leaves = self._fit_tree(table, np.where(y == k, not_p, -p), w)
                nodes = tree.tree_
                curvature = np.bincount(leaves, w * p * not_p, len(nodes.value))
                curvature = np.maximum(curvature / nodes.weighted_n_node_samples, 1e-150)
                newton = (factor * nodes.value[:, 0] / curvature).clip(-longest, longest)
                np.copyto(nodes.value[:, 0], newton, where=nodes.children_left == LEAF)
                step[k] = self.learning_rate * newton[leaves]
                trees.append(tree)
            allowed = loss * (1 + 1e-14)  # a rise that is only rounding
            while (loss := -mean @ (log_p := log_softmax(F + step, axis=0))[true]) > allowed:
                step /= 2
                for tree in trees:
                    tree.tree_.value[tree.tree_.children_left == LEAF] /= 2
            F += step
            yield trees, float(loss)

    def _staged_scores(self, X: ArrayLike) -> Iterator[Floats]:
        return (_for_each_class(self.baseline_ + total) for total in self._staged_sums(X))

    def staged_predict_proba(self, X: ArrayLike) -> Iterator[Floats]:
        """The probabilities after one round, two rounds, and so on."""
        return map(softmax, self._staged_scores(X))

    def staged_predict(self, X: ArrayLike) -> Iterator[Labels]:
        """The predicted labels after one round, two rounds, and so on."""
        return (self.classes_[p.argmax(axis=1)] for p in self.staged_predict_proba(X))

    def decision_function(self, X: ArrayLike) -> Floats:
        """The scores, shape (n, K); for two classes, the log-odds of the second, shape (n,)."""
        return as_decision(deque(self._staged_scores(X), maxlen=1)[0])

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The softmax of the scores, shape (n, K), in the order of ``classes_``."""
        return softmax(deque(self._staged_scores(X), maxlen=1)[0])
