import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize
from sklearn import linear_model, svm
from sklearn.datasets import load_breast_cancer, load_digits, load_iris
from sklearn.preprocessing import scale

from mini_ml import ConvergenceWarning, OneVsOneClassifier, plain
from mini_ml._numerics import kernels
from mini_ml.svm import SVC, Perceptron

POINTS, SIGNS = np.array([[3.0, 3], [4, 3], [1, 1]]), np.array([1, 1, -1])
RAW, y = load_breast_cancer(return_X_y=True)
X = scale(RAW)


def test_lis_three_points_give_the_published_perceptron():
    model = Perceptron(shuffle=False).fit(POINTS, SIGNS)
    assert [*model.intercept_, *model.coef_[0]] == [-3, 1, 1]
    assert plain.Perceptron().fit(POINTS, 1 * (SIGNS > 0)).theta_.tolist() == [-3, 1, 1]


def test_lis_three_points_give_the_published_margin():
    model = SVC(kernel="linear", C=1e9).fit(POINTS, SIGNS)
    assert_allclose([*model.intercept_, *model.coef_[0]], [-2, 0.5, 0.5])
    assert (model.support_.tolist(), model.dual_coef_.tolist()) == ([2, 0], [[-0.25, 0.25]])
    a, b, _ = plain.smo(POINTS @ POINTS.T, SIGNS, C=np.inf)
    assert_allclose([*a * SIGNS, b], [0.25, 0, 0.25, -2])


def test_the_perceptron_makes_scikit_learns_updates_with_weights_too():
    w = np.random.default_rng(0).integers(1, 4, len(y))
    settings = {"shuffle": False, "tol": None, "max_iter": 7, "class_weight": {0: 2}}
    with pytest.warns(ConvergenceWarning, match="no line separates.*max_iter") as caught:
        ours = Perceptron(**settings).fit(X, y, w)
    assert caught[0].filename == __file__
    theirs = linear_model.Perceptron(**settings).fit(X, y, sample_weight=w)
    assert_allclose(ours.decision_function(X), theirs.decision_function(X))


@pytest.mark.parametrize("seed", range(5))
def test_the_perceptron_is_its_plain_reference_and_separates_what_can_be_separated(seed):
    table = np.random.default_rng(seed).normal(size=(60, 3))
    table = table[np.abs(table.sum(axis=1)) > 0.2]
    labels = 1 * (table.sum(axis=1) > 0)
    ours = Perceptron(shuffle=False, tol=None).fit(table, labels)
    assert ours.score(table, labels) == 1
    assert_allclose(ours.coef_[0], plain.Perceptron().fit(table, labels).theta_[1:])


def test_the_perceptron_gives_up_soon_on_overlapping_classes_and_names_an_offset():
    model = Perceptron().fit(X[:, :2], y)
    assert model.n_iter_ < 100 and model.score(X[:, :2], y) > 0.85
    with pytest.warns(ConvergenceWarning, match="far from zero.*StandardScaler"):
        Perceptron().fit(X + 1.7e9, y)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("settings", [{}, {"C": 20, "gamma": 0.01, "class_weight": "balanced"}])
def test_the_decision_function_is_scikit_learns_on_real_data(kernel, settings):
    ours, theirs = (kind(kernel=kernel, tol=1e-7, **settings).fit(X, y) for kind in (SVC, svm.SVC))
    # Their kernel values are stored in single precision.
    assert_allclose(ours.decision_function(X / 2), theirs.decision_function(X / 2), atol=1e-3)
    assert ours.support_.tolist() == theirs.support_.tolist()
    assert_allclose(ours.intercept_, theirs.intercept_, atol=1e-3)
    assert hasattr(ours, "coef_") == hasattr(theirs, "coef_")


def test_the_dual_reaches_the_maximum_that_a_general_solver_finds():
    K, signs = plain.rbf_kernel(X[::20], X[::20], 0.05), 2 * y[::20] - 1
    best = optimize.minimize(
        lambda alpha: (alpha * signs) @ K @ (alpha * signs) / 2 - alpha.sum(),
        np.zeros(len(K)),
        bounds=[(0, 1)] * len(K),
        constraints={"type": "eq", "fun": lambda alpha: alpha @ signs},
        tol=1e-13,
    )
    assert_allclose(plain.smo(K, signs, 1, tol=1e-10)[0] * signs, best.x, atol=1e-5)


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_the_estimator_is_its_plain_reference_however_few_rows_it_keeps(kernel, monkeypatch):
    monkeypatch.setattr(kernels, "_KEPT", 300)
    table = X[:150, :4] * [1, 2, 3, 4] + [0, 9, 0, -9]
    ours, reference = (kind(kernel=kernel).fit(table, y[:150]) for kind in (SVC, plain.SVC))
    assert_allclose(ours.decision_function(table), reference.decision_function(table), atol=5e-3)


def test_a_weight_of_two_is_a_repeated_row():
    w = np.random.default_rng(0).integers(3, size=100)
    weighted = SVC(tol=1e-10).fit(X[:100], y[:100], w)
    repeated = SVC(tol=1e-10).fit(X[:100].repeat(w, axis=0), y[:100].repeat(w))
    assert_allclose(weighted.decision_function(X), repeated.decision_function(X), atol=1e-8)


def test_an_outlier_is_a_bump_of_its_own():
    outlier = np.vstack([X[:80], 1e9 + X[:2] / 30])
    ours, reference = (
        kind(gamma=0.03).fit(outlier, np.append(y[:80], [0, 1])) for kind in (SVC, plain.SVC)
    )
    assert_allclose(
        ours.decision_function(outlier), reference.decision_function(outlier), atol=5e-3
    )


def test_unscaled_data_stops_at_max_iter_with_advice():
    with pytest.warns(ConvergenceWarning, match="2,000 steps.*StandardScaler") as caught:
        assert SVC(kernel="linear", max_iter=2000).fit(RAW, y).n_iter_ == 2000
    assert caught[0].filename == __file__


def test_too_many_rows_or_classes_are_refused_with_the_way_forward():
    with pytest.raises(ValueError, match="at most 20,000 rows.*sample"):
        SVC().fit(np.zeros((20_001, 1)), np.arange(20_001) % 2)
    for kind in (SVC, Perceptron):
        with pytest.raises(ValueError, match="3 classes.*OneVsOneClassifier"):
            kind().fit(*load_iris(return_X_y=True))


def test_one_versus_one_gives_scikit_learns_ten_class_machine():
    pixels, digit = load_digits(return_X_y=True)
    ours = OneVsOneClassifier(SVC(gamma=0.001)).fit(pixels[:300], digit[:300])
    theirs = svm.SVC(gamma=0.001, break_ties=True).fit(pixels[:300], digit[:300])
    assert np.mean(ours.predict(pixels[300:]) == theirs.predict(pixels[300:])) > 0.995
