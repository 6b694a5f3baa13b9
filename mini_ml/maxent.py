"""The least committed distribution that agrees with what is known. Derived in chapter 7."""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from mini_ml._base import Classifier, all_or_nothing
from mini_ml._categories import as_categories
from mini_ml._numerics.duals import solve_conditional, solve_dual
from mini_ml._validation import Floats, Labels, as_floats, check_memory, check_number
from mini_ml.links import softmax

_Features = Sequence[Callable[..., Any]]


class _Distribution(NamedTuple):
    probabilities: Floats
    multipliers: Floats


def _tabulate(features: _Features, cases: Sequence[tuple[Any, ...]]) -> Floats:
    """The value of each feature function (a column) for each tuple of arguments (a row)."""
    if not isinstance(features, Sequence) or not all(map(callable, features)):
        raise ValueError(f"features must be a list of functions; got {features!r}.")
    m = len(features)
    check_memory(
        m * (len(cases) + 2 * m), f"the values and Hessian of {m:,} features", "Use fewer."
    )
    table = np.empty((len(cases), m))
    for j, f in enumerate(features):
        values = as_floats([f(*case) for case in cases], f"The result of features[{j}]")
        if values.ndim != 1:
            raise ValueError(f"features[{j}] must return one number, not shape {values.shape[1:]}.")
        table[:, j] = values
    return table


def max_entropy_distribution(
    outcomes: Iterable[Any], features: _Features = (), expectations: ArrayLike = ()
) -> _Distribution:
    """The distribution of greatest entropy in which each feature has the given expectation.

    Parameters
    ----------
    outcomes : the K things that can happen, of any kind.
    features : m functions, each from an outcome to a number. With none, the answer is uniform.
    expectations : the m values that their means must have.

    Returns
    -------
    probabilities : shape (K,), in proportion to exp(Σⱼ λⱼ fⱼ(outcome)).
    multipliers : the Lagrange multipliers λ, shape (m,). Those that must grow without limit to
        rule an outcome out are infinite. If one constraint follows from others, λ is not unique.

    Examples
    --------
    >>> die = max_entropy_distribution(range(1, 7), [lambda face: face], [4.5])
    >>> die.probabilities.round(3).tolist(), die.multipliers.round(3).tolist()
    ([0.054, 0.079, 0.114, 0.165, 0.24, 0.347], [0.371])
    """
    if not isinstance(outcomes, Iterable) or not (cases := [(o,) for o in outcomes]):
        raise ValueError("outcomes must list at least one outcome, such as range(1, 7) for a die.")
    cases = [(o.item() if isinstance(o, np.number) else o,) for (o,) in cases]  # no wrap-around
    F, targets = _tabulate(features, cases), np.ravel(as_floats(expectations, "expectations"))
    if len(targets) != len(features):
        raise ValueError(f"There are {len(features)} features but {len(targets)} expectations.")
    if not features:
        return _Distribution(np.full(len(F), 1 / len(F)), targets)
    F = np.where(np.abs(F - targets) <= 1e-15 * np.abs(targets), targets, F)  # equal to rounding
    for j, (low, target, high) in enumerate(zip(F.min(0), targets, F.max(0), strict=True)):
        if not low <= target <= high:
            raise ValueError(
                f"No distribution gives features[{j}] the expectation {target:.15g}: it must lie "
                f"between {low:.15g} and {high:.15g}."
            )
    return _Distribution(*solve_dual(F - targets))


@dataclass(eq=False, repr=False)
class MaxEntClassifier(Classifier):
    """P(y | x) of greatest conditional entropy in which each feature has its mean in the data.

    The answer is in proportion to exp(Σⱼ λⱼ fⱼ(x, y)). With the features ``x[j] * (y == k)`` and
    ``y == k``, for every column j and class k, it is ``SoftmaxRegression`` with the same ``C``.

    Parameters
    ----------
    features : list of functions
        Each takes a row ``x``, indexed by position and holding numbers or text, and a label ``y``,
        and returns a number. To pickle the model, define them with ``def``, not ``lambda``.
    C : float
        ``np.inf`` meets the constraints exactly. A finite value relaxes them, by adding
        ‖λ‖² / (2 C n) to the mean log loss. A feature that depends on ``y`` alone throughout the
        training data is an intercept, and is not penalised.
    tol : float
        Newton's method stops when no entry of the gradient, for rescaled features, is larger.
    max_iter : int
        The most steps to take.

    Attributes
    ----------
    classes_ : the K labels, sorted.
    coef_ : the multipliers λ, one for each feature.
    n_iter_ : the steps taken.

    Examples
    --------
    >>> X, y = [["sun"], ["sun"], ["sun"], ["rain"]], ["go", "go", "stay", "stay"]
    >>> model = MaxEntClassifier([lambda x, y: x[0] == "sun" and y == "go"]).fit(X, y)
    >>> model.predict_proba([["sun"], ["rain"]]).round(3).tolist()
    [[0.667, 0.333], [0.5, 0.5]]
    """

    features: _Features
    _: KW_ONLY
    C: float = np.inf
    tol: float = 1e-10
    max_iter: int = 100

    def _values(self, X: Labels) -> Floats:
        """f(x, k), shape (n, K, m), less its value for the first class: no probability changes."""
        labels = self.classes_.tolist()
        F = _tabulate(self._features, [(x, label) for x in X for label in labels])
        F = F.reshape(len(X), len(labels), F.shape[1])
        return F - F[:, :1]

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn the multipliers from a table ``X``, shape (n, d), and its labels ``y``."""
        check_number("C", self.C, above=0, infinite=True)
        X = self._fit_input(X, as_categories)
        y = self._fit_labels(y, len(X))
        self._features = copy(self.features)
        F = self._values(X)
        if not F.any():
            raise ValueError(
                "No feature tells the classes apart. Give an f(x, y) that depends on y."
            )
        self.coef_, self.n_iter_ = solve_conditional(F, y, self.C, self.tol, self.max_iter)
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The probability of each class, shape (n, K), in the order of ``classes_``."""
        return softmax(self._values(self._predict_input(X, as_categories)) @ self.coef_)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        return tags
