"""The Bayes rule for features taken to be independent within each class. Chapter 16."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from mini_ml import plain
from mini_ml._base import all_or_nothing
from mini_ml._categories import as_categories, distinct, encode
from mini_ml._generative import (
    GenerativeClassifier,
    centred_classes,
    log,
    overall_mean,
)
from mini_ml._numerics.distances import blocks
from mini_ml._validation import (
    Floats,
    Indices,
    Labels,
    as_floats,
    as_matrix,
    check_number,
    check_table_shape,
    column_names,
)


def _smoothed_log_shares(counts: Floats, alpha: float) -> Floats:
    """log P(value | class) from counts of shape (K, values), each raised by alpha."""
    return log(plain.smoothed_shares(counts, alpha))


def _gaussian_log_likelihood(X: Floats, means: Floats, variances: Floats) -> Floats:
    """The sum over features of each class's Gaussian log density, shape (n, K)."""
    # Expanding Σ (x - μ)² / σ² serves all classes with two matrix products.
    constant = np.sum(means**2 / variances, axis=1)
    squares = X**2 @ (1 / variances).T - X @ (2 * means / variances).T + constant
    for k in np.flatnonzero(constant > 1e6):  # here the expanded terms would cancel badly
        squares[:, k] = (X - means[k]) ** 2 @ (1 / variances[k])
    return -(squares + np.log(2 * np.pi * variances).sum(axis=1)) / 2


def _as_counts(X: Any) -> Any:
    """A table of counts. A sparse one stays sparse: all we ask of it is matrix products."""
    if hasattr(X, "tocsr"):
        check_table_shape(X.shape)
        X = X.tocsr()
        values = as_floats(X.data, "X")
    else:
        X = values = as_matrix(X)
    if np.any(values < 0):
        raise ValueError("Negative values in data: X must hold counts. Try GaussianNB instead.")
    return X


class _NaiveBayes(GenerativeClassifier):
    def predict_joint_log_proba(self, X: ArrayLike) -> Floats:
        """log P(class) + log P(x | class), shape (n, K): the posterior before normalising."""
        raise NotImplementedError

    def _scores(self, X: ArrayLike) -> Floats:
        z = self.predict_joint_log_proba(X)
        if z.min() == -np.inf and (impossible := np.isinf(z).all(axis=1)).any():
            raise ValueError(
                f"Row {impossible.argmax()} of X has probability 0 in every class, so it has no "
                "posterior. Use more smoothing: alpha, or var_smoothing, above 0."
            )
        return z


@dataclass(eq=False, repr=False, kw_only=True)
class _CountingNB(_NaiveBayes):
    """What the two models that count share: their arguments, and the prior."""

    alpha: float = 1.0
    class_prior: ArrayLike | None = None

    def _fit_prior(
        self, X: Any, y: ArrayLike, w: ArrayLike | None
    ) -> tuple[Labels, Indices, Floats]:
        check_number("alpha", self.alpha, at_least=0)
        X, y, w = self._fit_weighted(X, y, w)
        self.class_count_ = np.bincount(y, w).astype(float)
        self.class_log_prior_ = log(self._priors(self.class_prior, y, "class_prior", w))
        return X, y, w


class CategoricalNB(_CountingNB):
    """Naive Bayes for features that are categories, as text or numbers. Derived in chapter 16.

    Parameters
    ----------
    alpha : float
        Added to every count: 1 is Laplace smoothing, and 0 is maximum likelihood.
    class_prior : shape (K,), optional
        In the order of ``classes_``, summing to 1. By default, the classes' shares.

    Attributes
    ----------
    class_count_, class_log_prior_ : shape (K,).
    categories_ : for each feature, the values seen, sorted.
    category_count_, feature_log_prob_ : for each feature, shape (K, its categories).

    Notes
    -----
    Unlike scikit-learn's, this needs no encoding: the categories are the values seen in ``fit``,
    not 0 up to the largest. Where a value was never seen, that feature is left out, with a
    warning if its column holds no known value, or if it looks like a known one respelt.

    Examples
    --------
    >>> model = CategoricalNB().fit([["sun"], ["sun"], ["rain"]], ["out", "out", "in"])
    >>> model.predict_proba([["rain"], ["snow"]]).round(2).tolist()
    [[0.57, 0.43], [0.33, 0.67]]
    """

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Count each category in each class, from ``X``, shape (n, d), and its labels ``y``."""
        X, y, w = self._fit_prior(self._fit_input(X, as_categories), y, sample_weight)
        self.categories_ = [np.fromiter(distinct(column), dtype=object) for column in X.T]
        self.n_categories_ = np.array([len(values) for values in self.categories_])
        self.category_count_ = [np.zeros((len(self.classes_), m)) for m in self.n_categories_]
        for places, counts in zip(encode(X, self.categories_).T, self.category_count_, strict=True):
            np.add.at(counts, (y, places), w)
        self.feature_log_prob_ = [_smoothed_log_shares(c, self.alpha) for c in self.category_count_]
        return self

    def predict_joint_log_proba(self, X: ArrayLike) -> Floats:
        """log P(class) + log P(x | class), shape (n, K): the posterior before normalising."""
        codes = encode(self._predict_input(X, as_categories), self.categories_, column_names(X))
        z = np.tile(self.class_log_prior_, (len(codes), 1))
        for places, log_p in zip(codes.T, self.feature_log_prob_, strict=True):
            seen = places >= 0  # a new category leaves its feature out
            z[seen] += log_p.T[places[seen]]
        return z

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.categorical = tags.input_tags.string = True
        return tags


class MultinomialNB(_CountingNB):
    """Naive Bayes for counts, such as of words, dense or sparse. Derived in chapter 16.

    The arguments are those of ``CategoricalNB``.

    Attributes
    ----------
    class_count_, class_log_prior_ : shape (K,).
    feature_count_, feature_log_prob_ : each word's count and log probability, shape (K, d).

    Notes
    -----
    Unlike scikit-learn's, this is exact with ``alpha=0``: a word that a class never used rules
    it out only in the rows that hold that word, and a word that no class used is left out.

    Examples
    --------
    >>> model = MultinomialNB().fit([[3, 0], [0, 3]], ["horror", "romance"])
    >>> model.predict_proba([[2, 1]]).round(2).tolist()
    [[0.8, 0.2]]
    """

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Total each word in each class, from counts ``X``, shape (n, d), and labels ``y``."""
        X, y, w = self._fit_prior(self._fit_input(X, _as_counts), y, sample_weight)
        self.feature_count_ = (X.T @ (plain.one_hot(y, len(self.classes_)) * w[:, None])).T
        if self.alpha == 0 and (empty := ~self.feature_count_.any(axis=1)).any():
            raise ValueError(
                f"Class {self.classes_[empty].item(0)!r} has no counts at all. Use alpha above 0."
            )
        self.feature_log_prob_ = _smoothed_log_shares(self.feature_count_, self.alpha)
        return self

    def predict_joint_log_proba(self, X: ArrayLike) -> Floats:
        """log P(class) + Σ count × log P(word | class), shape (n, K)."""
        X = self._predict_input(X, _as_counts)
        never = np.isinf(self.feature_log_prob_)  # only without smoothing; 0 log 0 counts as 0
        z = X @ np.where(never, 0, self.feature_log_prob_).T + self.class_log_prior_
        if never.any():
            z[X @ (never & ~never.all(axis=0)).T.astype(float) > 0] = -np.inf
        return z

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        tags.classifier_tags.poor_score = True  # on the Gaussian blobs of scikit-learn's checks
        return tags


@dataclass(eq=False, repr=False, kw_only=True)
class GaussianNB(_NaiveBayes):
    """Naive Bayes for measurements, each Gaussian within a class. Derived in chapter 16.

    Parameters
    ----------
    priors : shape (K,), optional
        In the order of ``classes_``, summing to 1. By default, the classes' shares.
    var_smoothing : float
        The share of a feature's overall variance that is added to its variance in each class.

    Attributes
    ----------
    class_count_, class_prior_ : shape (K,).
    theta_, var_ : the means and the smoothed variances, shape (K, d).
    epsilon_ : what was added to each feature's variances, shape (d,).

    Notes
    -----
    Unlike scikit-learn's, this smooths each feature by its own variance, not by the largest, so
    units cannot matter. A feature that is constant in training is left out.

    Examples
    --------
    >>> model = GaussianNB().fit([[0], [2], [4], [6]], ["a", "a", "b", "b"])
    >>> model.predict_proba([[3], [3.5]]).round(2).tolist()
    [[0.5, 0.5], [0.12, 0.88]]
    """

    priors: ArrayLike | None = None
    var_smoothing: float = 1e-9

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Estimate each class's means and variances from ``X``, shape (n, d), and ``y``."""
        check_number("var_smoothing", self.var_smoothing, at_least=0)
        X, y, w = self._fit_weighted(self._fit_input(X), y, sample_weight)
        self.class_count_ = np.bincount(y, w).astype(float)
        self.class_prior_ = self._priors(self.priors, y, w=w)
        self.theta_, within = np.empty((2, len(self.classes_), X.shape[1]))
        for k, (mean, rows) in enumerate(centred_classes(X, y, w)):
            self.theta_[k], within[k] = mean, w.compress(y == k) @ np.square(rows, out=rows)
        within /= self.class_count_[:, None]
        shares = self.class_count_ / w.sum()
        self._centre = overall_mean(self.theta_, shares)
        overall = shares @ (within + (self.theta_ - self._centre) ** 2)
        self.epsilon_ = self.var_smoothing * overall
        self.var_ = within + self.epsilon_
        self._varies = overall > 0
        if len(flat := np.argwhere((self.var_ == 0) & self._varies)):
            raise ValueError(
                f"Column {flat[0, 1]} of X has no variance in class "
                f"{self.classes_.item(flat[0, 0])!r}. Use var_smoothing above 0."
            )
        return self

    def predict_joint_log_proba(self, X: ArrayLike) -> Floats:
        """log P(class) + log p(x | class), shape (n, K): the posterior before normalising."""
        X = self._predict_input(X)
        used = slice(None) if self._varies.all() else self._varies
        centre = self._centre[used]  # measured from here, a large offset costs no digits
        means, variances = self.theta_[:, used] - centre, self.var_[:, used]
        z = np.empty((len(X), len(self.classes_)))
        for block in blocks(len(X), 32 * X.shape[1]):  # short runs stay in the processor's cache
            z[block] = _gaussian_log_likelihood(X[block, used] - centre, means, variances)
        return z + log(self.class_prior_)
