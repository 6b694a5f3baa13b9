"""AdaBoost: each weak learner attends to the mistakes of those before it."""

import inspect
import itertools
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from mini_ml._base import Classifier, all_or_nothing, as_decision, clone
from mini_ml._numerics.bins import BinnedTable
from mini_ml._numerics.nodes import shares
from mini_ml._validation import (
    Floats,
    Indices,
    Labels,
    Seed,
    as_generator,
    check_number,
)
from mini_ml.links import softmax
from mini_ml.tree import DecisionTreeClassifier
from mini_ml.tree._cart import grow_members

_PERFECT = np.log(1e12)  # the vote of a learner that errs once in 10¹²


@dataclass(eq=False, repr=False)
class AdaBoostClassifier(Classifier):
    """A vote of weak learners, each fitted with more weight on past mistakes. See chapter 12.

    A learner with weighted error e gets the vote ln((1 - e) / e) + ln(K - 1), as in SAMME (Zhu,
    Zou, Rosset and Hastie 2009). For two classes that is twice the textbook's ½ ln((1 - e) / e),
    which changes no decision. Boosting stops at a learner that is perfect, or no better than
    chance.

    The probabilities are those that the exponential loss implies: the softmax of the votes that the
    classes have. For two classes that is σ(2F), where F is the textbook's sum of votes. With few
    rows and many rounds they overfit and grow too sure; ``CalibratedClassifierCV`` repairs that.

    Parameters
    ----------
    estimator : classifier, optional
        The weak learner, whose ``fit`` must take ``sample_weight``. By default a tree of depth 1.
    n_estimators : int
        The most rounds.
    learning_rate : float
        Multiplies each vote.
    random_state : int, optional
        Seeds the weak learners, if they are random.

    Attributes
    ----------
    classes_ : the labels, sorted.
    estimators_, estimator_weights_, estimator_errors_ : each round's learner, vote and error.

    Notes
    -----
    Unlike scikit-learn's, the scores are not divided by the sum of the votes, which would hold
    every probability near 1 / K. The votes and errors are not padded after an early stop, and a
    perfect learner outvotes all those before it by 10¹² to one.

    Examples
    --------
    >>> X, y = [[0], [1], [2], [3], [4]], ["out", "out", "in", "in", "out"]
    >>> AdaBoostClassifier(n_estimators=3).fit(X, y).predict(X).tolist()
    ['out', 'out', 'in', 'in', 'out']
    """

    estimator: Any = None
    _: KW_ONLY
    n_estimators: int = 50
    learning_rate: float = 1.0
    random_state: Seed = None

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Boost on a table ``X``, shape (n, d), and its labels ``y``."""
        check_number("n_estimators", self.n_estimators, at_least=1, whole=True)
        check_number("learning_rate", self.learning_rate, above=0)
        X, y, w = self._fit_weighted(self._fit_input(X), y, sample_weight)
        rounds = list(self._boost(X, self.classes_[y], w, self._learner_fitter(X, y)))
        if not rounds:
            raise ValueError(
                "The first weak learner is no better than chance, so boosting cannot start. Use a "
                "stronger one, such as estimator=DecisionTreeClassifier(max_depth=2)."
            )
        learners, votes, errors = zip(*rounds, strict=True)
        self.estimators_ = list(learners)
        self.estimator_weights_, self.estimator_errors_ = np.array(votes), np.array(errors)
        self._scale = len(self.classes_) - 1.0  # from votes to scores
        return self

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A model saved before 0.4.0 keeps its answers: its scores were shares of the vote."""
        vars(self).update(state)
        if "estimators_" in state and "_scale" not in state:
            K = len(self.classes_)
            self._scale = K / (K - 1) / self.estimator_weights_.sum()

    def _boost(
        self, X: Floats, y: Labels, w: Floats, fit_learner: Callable[[Floats], Any]
    ) -> Iterator[tuple[Any, float, float]]:
        """Yield each round's learner, its vote α and its weighted error."""
        K, votes_so_far = len(self.classes_), 0.0
        for _ in range(self.n_estimators):
            w = np.maximum(w / w.sum(), np.finfo(float).eps)  # no weight is rounded to nothing
            learner = fit_learner(w)
            wrong = learner.predict(X) != y
            error = w[wrong].sum()
            if error >= 1 - 1 / K - 1e-12:  # no better than chance
                return
            if error == 0:  # the formula's vote is infinite; a large majority does the same
                yield learner, votes_so_far + _PERFECT, error
                return
            alpha = self.learning_rate * (np.log((1 - error) / error) + np.log(K - 1))
            w = np.where(wrong, w, w * np.exp(-alpha))  # the mistakes gain by a factor exp(α)
            votes_so_far += alpha
            yield learner, alpha, error

    def _learner_fitter(self, X: Floats, y: Indices) -> Callable[[Floats], Any]:
        """A function from weights to a newly fitted weak learner."""
        base = DecisionTreeClassifier(max_depth=1) if self.estimator is None else self.estimator
        fit = None if isinstance(base, type) else getattr(base, "fit", None)
        if fit is None or "sample_weight" not in inspect.signature(fit).parameters:
            raise ValueError(
                "estimator must be a classifier whose fit takes sample_weight, such as "
                f"DecisionTreeClassifier(max_depth=1); got {base!r}."
            )
        rng = as_generator(self.random_state)
        seeds = [name for name in base.get_params() if name.endswith("random_state")]

        def fresh() -> Any:
            return clone(base).set_params(**{name: int(rng.integers(2**31)) for name in seeds})

        if type(base) is DecisionTreeClassifier and base.class_weight is None:  # sort only once
            table = BinnedTable(X)
            return lambda w: grow_members([fresh()], self, table, y, [w])[0]
        return lambda w: fresh().fit(X, self.classes_[y], sample_weight=w)

    def _staged_votes(self, X: ArrayLike) -> Iterator[Floats]:
        """The votes that each class has after each round, shape (n, K)."""
        table = self._predict_input(X)
        return itertools.accumulate(
            alpha * (learner.predict(table)[:, None] == self.classes_)
            for learner, alpha in zip(self.estimators_, self.estimator_weights_, strict=True)
        )

    def staged_predict(self, X: ArrayLike) -> Iterator[Labels]:
        """The predicted labels after one round, two rounds, and so on."""
        return (self.classes_[votes.argmax(axis=1)] for votes in self._staged_votes(X))

    def _scores(self, X: ArrayLike) -> Floats:
        votes = deque(self._staged_votes(X), maxlen=1)[0]
        return self._scale * (votes - votes.mean(axis=1, keepdims=True))

    def decision_function(self, X: ArrayLike) -> Floats:
        """SAMME's scores, shape (n, K), which sum to 0; for two classes, the log-odds 2F."""
        return as_decision(self._scores(X))

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The probability of each class, shape (n, K), in the order of ``classes_``."""
        return softmax(self._scores(X) / (len(self.classes_) - 1))

    @property
    def feature_importances_(self) -> Floats:
        """The importances of the learners, averaged by vote."""
        self._check_fitted()
        each = np.array([learner.feature_importances_ for learner in self.estimators_])
        return shares(self.estimator_weights_ @ each)
