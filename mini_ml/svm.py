"""Two classifiers that look only at the points near the boundary. Derived in chapter 20."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from mini_ml import plain
from mini_ml._base import Classifier, ConvergenceWarning, all_or_nothing
from mini_ml._numerics.hinge import solve_hinge
from mini_ml._numerics.kernels import KernelTable, rbf_scores
from mini_ml._validation import (
    ClassWeight,
    Floats,
    Indices,
    Labels,
    Seed,
    as_generator,
    check_number,
    check_option,
    warn,
)

_MOST_ROWS = 20_000
_PATIENCE = 20  # looks at the training error
_SCALE = "Standardise the features first, for example with sklearn.preprocessing.StandardScaler"


def _shift_if_worse_than_guessing(z: Floats, y: Any, w: Floats) -> float:
    """What to add to an unfinished fit's scores: 0, unless naming one class always would err less.

    Then it is the shift that errs least. Naming one class always is among the shifts.
    """
    if w @ ((z > 0) != (y > 0)) <= min(w @ (y > 0), w @ (y < 0)):
        return 0.0
    values, place = np.unique(z, return_inverse=True)
    far = 2 * np.abs(values).max() + 1
    below = np.append(0, np.bincount(place, y * w).cumsum()).argmin()
    return -float(np.r_[-far, values, far][below : below + 2].mean())


class _MarginClassifier(Classifier):
    """Two classes, told apart by the sign of a score."""

    class_weight: ClassWeight

    def _prepare(self, X: ArrayLike, y: ArrayLike, w: Any) -> tuple[Floats, Indices, Floats, Any]:
        """The rows that have weight, their labels as -1 and +1, their weights and their numbers."""
        X = self._fit_input(X)
        rows, y, w = self._fit_weighted(np.arange(len(X)), y, w, self.class_weight)
        if len(self.classes_) > 2:
            raise ValueError(
                f"Only binary classification is supported, and y has {len(self.classes_)} "
                f"classes. Use OneVsOneClassifier({type(self).__name__}()) or OneVsRestClassifier."
            )
        return X[rows], 2 * y - 1, w, rows

    def decision_function(self, X: ArrayLike) -> Floats:
        raise NotImplementedError

    def predict(self, X: ArrayLike) -> Labels:
        """The second class where the score is positive, and the first elsewhere."""
        second = self.decision_function(X) > 0
        return self.classes_[second.astype(int)]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


@dataclass(eq=False, repr=False, kw_only=True)
class Perceptron(_MarginClassifier):
    """Adds each wrongly classified row to the weights, until none is left. Chapter 20.

    Parameters
    ----------
    max_iter : int
        The most epochs, or passes through the rows.
    tol : float or None
        Give up when 20 looks at the training error have not found it lower by this much, and keep
        the weights from before them. It looks after each epoch, and on a long table up to ten
        times in one. With None, go on until no mistake is left, or warn at ``max_iter`` and keep
        the last weights.
    shuffle : bool
        Whether each epoch takes the rows in a new random order.
    random_state : int, optional
        Seeds the shuffling.
    class_weight : dict or "balanced", optional
        As in ``LogisticRegression``. A row's weight multiplies its update.

    Attributes
    ----------
    classes_ : the two labels, sorted.
    coef_ : w, shape (1, d).
    intercept_ : b, shape (1,).
    n_iter_ : the number of epochs.

    Notes
    -----
    Unlike scikit-learn's, it takes two classes only and stops as soon as they are separated. When
    it gives up, it goes by the error and not the loss, and keeps its best weights: the last may be
    no better than chance. If even those err more than always naming the commoner class, it moves
    the intercept to where they err least. The intercept learns by 1 at a time, so it warns if it
    gives up on features that lie far from zero for their spread.

    Examples
    --------
    >>> model = Perceptron(shuffle=False).fit([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
    >>> model.coef_.tolist(), model.intercept_.tolist()
    ([[1.0, 1.0]], [-3.0])
    """

    max_iter: int = 1000
    tol: float | None = 1e-3
    shuffle: bool = True
    random_state: Seed = 0
    class_weight: ClassWeight = None

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn the weights from a table ``X``, shape (n, d), and its labels ``y``."""
        check_number("max_iter", self.max_iter, at_least=1, whole=True)
        check_option("shuffle", self.shuffle, [True, False])
        if self.tol is not None:
            check_number("tol", self.tol, at_least=0)
        X, y, w, _ = self._prepare(X, y, sample_weight)
        X = plain.with_ones(X)
        theta = self._learn(X, y * w)
        self.intercept_ = theta[:1] + _shift_if_worse_than_guessing(X @ theta, y, w)
        self.coef_ = theta[None, 1:]
        return self

    def _stretches(self, n: int) -> Iterator[Indices]:
        """The rows to visit before each look at the error. It counts the epochs as they begin."""
        rng = as_generator(self.random_state)
        for epoch in range(self.max_iter):
            self.n_iter_ = epoch + 1
            rows = rng.permutation(n) if self.shuffle else np.arange(n)
            yield from np.array_split(rows, np.clip(n // 10_000, 1, 10))

    def _learn(self, X: Any, y: Floats) -> Any:
        theta: Any = np.zeros(X.shape[1])
        best, least, stalled = theta, np.inf, 0
        for rows in self._stretches(len(X)):
            theta = plain.perceptron_epoch(theta, X[rows], y[rows])
            error = np.average(y * (X @ theta) <= 0, weights=np.abs(y))
            if error == 0:
                return theta
            if self.tol is None or error <= least - self.tol:
                best, least, stalled = theta, error, 0
            elif (stalled := stalled + 1) == _PATIENCE:
                break
        if np.any(np.abs(X[:, 1:].mean(axis=0)) > 100 * np.maximum(X[:, 1:].std(axis=0), 0.1)):
            cause = f"A feature lies far from zero for its spread. {_SCALE}."
        elif stalled < _PATIENCE:
            cause = "Perhaps no line separates the classes; if one does, use a larger max_iter."
        else:
            return best
        warn(f"The perceptron did not converge. {cause}", ConvergenceWarning)
        return best

    def decision_function(self, X: ArrayLike) -> Floats:
        """The score w·x + b of each row, shape (n,)."""
        return self._predict_input(X) @ self.coef_[0] + self.intercept_[0]


@dataclass(eq=False, repr=False, kw_only=True)
class SVC(_MarginClassifier):
    """The support vector machine: the widest margin, at a price for each violation. Chapter 20.

    The "rbf" kernel is fitted by SMO. Its time grows faster than the square of the number of rows,
    so it refuses more than 20,000. The linear kernel is fitted by an interior-point method, whose
    time grows in proportion to the rows, and hardly depends on ``C`` or the features' units.

    Parameters
    ----------
    C : float
        The price of a unit of slack. The smaller, the wider the margin.
    kernel : {"rbf", "linear"}
        "rbf" is exp(-gamma ‖x - x'‖²).
    gamma : float or "scale"
        "scale" is one over the sum of the features' variances.
    tol : float
        SMO stops when no pair of multipliers can raise the dual at a steeper slope. The linear
        kernel goes on as far as rounding allows, and warns if the duality gap is then a larger
        share of the loss.
    max_iter : int
        The most steps. A step of SMO updates one pair.
    class_weight : dict or "balanced", optional
        As in ``LogisticRegression``. A row's weight multiplies its ``C``.

    Attributes
    ----------
    classes_ : the two labels, sorted.
    support_ : the row numbers of the support vectors, those of the first class first.
    support_vectors_ : those rows.
    dual_coef_ : the multiplier of each, times its label as -1 or +1; shape (1, len(support_)).
    intercept_ : b, shape (1,).
    n_iter_ : the steps taken, shape (1,).

    Notes
    -----
    Unlike scikit-learn's, it takes two classes only, and has a finite ``max_iter``. A fit that
    stops there warns; if it errs more than always naming the commoner class, its intercept is
    moved to where it errs least. Its "scale" leaves out the differences between the features'
    means, so that adding a constant to a feature changes nothing; on standardised features the two
    agree. Where several sets of multipliers give the best linear model, as with repeated rows, it
    has more support vectors. For probabilities, put it inside ``CalibratedClassifierCV``.

    Examples
    --------
    >>> model = SVC(kernel="linear").fit([[3, 3], [4, 3], [1, 1]], [1, 1, -1])
    >>> model.coef_.round(6).tolist(), model.intercept_.round(6).tolist()
    ([[0.5, 0.5]], [-2.0])
    """

    C: float = 1.0
    kernel: str = "rbf"
    gamma: float | str = "scale"
    tol: float = 1e-3
    max_iter: int = 100_000
    class_weight: ClassWeight = None

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Find the support vectors of a table ``X``, shape (n, d), and its labels ``y``."""
        check_number("C", self.C, above=0)
        check_option("kernel", self.kernel, ["rbf", "linear"])
        if self.gamma != "scale":
            check_number("gamma, if not 'scale',", self.gamma, above=0)
        check_number("tol", self.tol, above=0, at_most=1)
        check_number("max_iter", self.max_iter, at_least=1, whole=True)
        X, y, w, rows = self._prepare(X, y, sample_weight)
        if self.kernel == "rbf" and len(X) > _MOST_ROWS:
            raise ValueError(
                f"The rbf kernel takes at most {_MOST_ROWS:,} rows, and X has {len(X):,}. Fit a "
                "sample of them, or use kernel='linear' or GradientBoostingClassifier."
            )
        self._centre = np.median(X, axis=0)  # moves no boundary, and keeps products small
        centred = X - self._centre
        counts = None if sample_weight is None else np.asarray(sample_weight, float).ravel()[rows]
        self._gamma = self._width(centred, counts)
        if self._gamma is None:
            self._w, self._b, a, gap, steps = solve_hinge(centred, y, self.C * w, self.max_iter)
            finished = gap <= self.tol
        else:
            table = KernelTable(centred, self._gamma)
            a, self._b, steps = plain.smo(table, y, self.C * w, self.tol, self.max_iter)
            finished = steps < self.max_iter
        used = np.concatenate([np.flatnonzero(a < 0), np.flatnonzero(a > 0)])
        self.support_, self.support_vectors_, self.dual_coef_ = rows[used], X[used], a[None, used]
        if not finished:
            self._b += _shift_if_worse_than_guessing(self.decision_function(X), y, w)
            warn(
                f"SVC did not converge in {steps:,} steps. {_SCALE}; or use a smaller C or a "
                "larger max_iter.",
                ConvergenceWarning,
            )
        self.intercept_ = np.array([self._b - (0 if self._gamma else self._w @ self._centre)])
        self.n_iter_ = np.array([steps])
        return self

    def _width(self, X: Floats, w: Any) -> float | None:
        """The number that ``gamma`` stands for; None for the linear kernel."""
        if self.kernel == "linear":
            return None
        spread = np.average((X - np.average(X, axis=0, weights=w)) ** 2, axis=0, weights=w).sum()
        return float(1 / (spread or 1) if self.gamma == "scale" else self.gamma)

    @property
    def coef_(self) -> Floats:
        """The weights w, shape (1, d). Only the linear kernel has them."""
        self._check_fitted()
        if self._gamma:
            raise AttributeError("coef_ exists only for kernel='linear'.")
        return self._w[None, :]

    def decision_function(self, X: ArrayLike) -> Floats:
        """The score of each row, shape (n,): 0 on the boundary, and ±1 at the margin's edges."""
        Q = self._predict_input(X)
        if self._gamma is None:
            return (Q - self._centre) @ self._w + self._b
        return rbf_scores(Q, self.support_vectors_, self.dual_coef_[0], self._gamma) + self._b
