import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import mutual_info_score

from mini_ml.datasets import challenger, customers, loan_applications, weather


def test_challenger_gives_the_published_fit():
    X, y, names = challenger()
    assert (X.shape, y.sum(), names) == ((23, 1), 7, ["temperature"])
    model = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10).fit(X, y)
    assert_allclose([*model.intercept_, *model.coef_[0]], [15.0429, -0.2322], atol=5e-5)


@pytest.mark.parametrize(
    ("load", "n", "gains"),
    [
        (loan_applications, 15, {"age": 0.0830, "job": 0.3237, "house": 0.42, "credit": 0.363}),
        (
            weather,
            14,
            {"outlook": 0.2467, "temperature": 0.0292, "humidity": 0.1518, "windy": 0.0481},
        ),
        (customers, 14, {"age": 0.2467, "income": 0.0292, "student": 0.1518, "credit": 0.0481}),
    ],
)
def test_each_table_has_the_published_information_gains(load, n, gains):
    X, y, names = load()
    found = [mutual_info_score(column, y) / np.log(2) for column in X.T]
    assert len(y) == n
    assert dict(zip(names, found, strict=True)) == pytest.approx(gains, abs=5e-5)
