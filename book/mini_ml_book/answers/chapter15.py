"""Chapter 15: Gaussian and linear classifiers."""

from typing import Any

import numpy as np

from mini_ml._validation import Floats, Indices
from mini_ml.discriminant import LinearDiscriminantAnalysis
from mini_ml_book.marking.generators import clouds
from mini_ml_book.marking.kinds import Code, Formula, Number


def _weights_from(covariance: Floats, X: Floats, y: Indices) -> Floats:
    return np.linalg.solve(covariance, X[y == 1].mean(axis=0) - X[y == 0].mean(axis=0))


def _covariance(X: Floats) -> Floats:
    return np.cov(X.T, bias=True)


def _draw(rng: np.random.Generator, n: int) -> tuple[Any, ...] | None:
    d = 2 + n // 5
    X, y = clouds(rng, n + d + 4, d, at_least=2)
    return (X, y) if np.linalg.cond(_covariance(X[y == 0]) + _covariance(X[y == 1])) < 1e3 else None


EXERCISES = {
    "15.1": Number(
        5,
        "Divide each part of the step by that feature's standard deviation, then find the length.",
        [
            (25, "That is $\\Delta^2$. Take its square root."),
            (np.sqrt(40), "That is the distance on a ruler. Count in standard deviations."),
            (np.hypot(6 / 4, 2 / 0.25), "4 and 0.25 are variances, not standard deviations."),
        ],
    ),
    "15.2": Number(
        3 + np.log(4) / 2,
        "Find $w$, then set $w(x - \\text{midpoint}) + \\log(\\pi_1/\\pi_0)$ to zero.",
        [
            (3, "That is the boundary for equal priors."),
            (3 - np.log(4) / 2, "The common class should gain ground. Check the sign."),
            (3 + np.log(4), "2 is the variance already, so $w = (5 - 1)/2$."),
        ],
    ),
    "15.3": Formula(
        "x^2/2 - x^2/(2*v) - log(v)/2",
        "With one feature and mean 0, $\\Delta^2$ is $x^2$ over the variance, and the determinant "
        "is the variance.",
        [
            ("x^2/2 - x^2/(2*v)", "The determinants differ, so their term does not cancel."),
            ("x^2/(2*v) - x^2/2 + log(v)/2", "That is $z_0 - z_1$."),
            ("x^2/2 - x^2/(2*v) - log(v)", "The log of the determinant is halved too."),
        ],
        names="x v",
        given=["v > 0"],
    ),
    "15.4": Number(
        [2720, 21440],
        "Each class has a mean of $d$ numbers. A covariance holds $d(d + 1)/2$.",
        [
            ([4736, 41600], "A covariance is symmetric: count each pair of features once."),
            ([2080, 20800], "Those are the covariances. Add the means."),
            ([2144, 21440], "LDA shares the covariance, but each class still has its own mean."),
        ],
    ),
    "15.5": Code(
        lambda X, y: LinearDiscriminantAnalysis().fit(X, y).coef_[0],
        "Centre each row on the mean of its own class, and divide the sum of products by $n$.",
        [
            (
                lambda X, y: _weights_from(_covariance(X), X, y),
                "The covariance of the whole table includes the gap between the classes.",
            ),
            (
                lambda X, y: _weights_from(
                    (_covariance(X[y == 0]) + _covariance(X[y == 1])) / 2, X, y
                ),
                "Weight each class's covariance by the size of the class.",
            ),
            (
                lambda X, y: _weights_from(
                    np.average([np.cov(X[y == k].T) for k in (0, 1)], 0, np.bincount(y)), X, y
                ),
                "`np.cov` divides by $n_k - 1$ unless you pass `bias=True`.",
            ),
            (
                lambda X, y: -LinearDiscriminantAnalysis().fit(X, y).coef_[0],
                "Subtract the mean of class 0 from that of class 1.",
            ),
        ],
        inputs=_draw,
        squeeze=True,  # so that the weights may have the shape of coef_
    ),
}
