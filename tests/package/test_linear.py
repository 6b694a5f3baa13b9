import warnings
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import linprog
from sklearn import datasets, linear_model
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from mini_ml import optimize
from mini_ml._base import ConvergenceWarning
from mini_ml.datasets import challenger
from mini_ml.linear import LogisticRegression, SoftmaxRegression

both = pytest.mark.parametrize("Model", [LogisticRegression, SoftmaxRegression])


def overlapping(K=2, n=150, d=3):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, d))
    return X, (X @ rng.normal(size=(d, K)) + rng.gumbel(size=(n, K))).argmax(axis=1)


def sample_for(Model):
    return overlapping(2 if Model is LogisticRegression else 3)


def reference(X, y, C=1.0):
    return linear_model.LogisticRegression(C=C, solver="newton-cholesky", tol=1e-12).fit(X, y)


def test_challenger_has_the_published_coefficients():
    model = LogisticRegression(C=np.inf).fit(*challenger()[:2])
    assert_allclose([model.intercept_[0], model.coef_[0, 0]], [15.0429, -0.2322], atol=5e-5)
    assert model.predict_proba([[31]])[0, 1] == pytest.approx(0.9996, abs=5e-5)


@both
@pytest.mark.parametrize("C", [0.01, 1, np.inf])
def test_fit_agrees_with_scikit_learn(Model, C):
    X, y = sample_for(Model)
    X = X * [1, 10, 0.1] + 3
    ours, theirs = Model(C=C, tol=1e-12).fit(X, y), reference(X, y, C)
    assert_allclose(ours.coef_, theirs.coef_, atol=1e-6)
    assert_allclose(ours.intercept_, theirs.intercept_, atol=1e-6)
    assert_allclose(ours.decision_function(X), theirs.decision_function(X), atol=1e-6)
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-8)


def test_logistic_defaults_reach_the_optimum_on_unscaled_breast_cancer():
    X, y = datasets.load_breast_cancer(return_X_y=True)
    assert_allclose(LogisticRegression().fit(X, y).coef_, reference(X, y).coef_, atol=1e-6)


@pytest.mark.parametrize("name", ["iris", "wine", "digits", "breast_cancer"])
def test_softmax_defaults_reach_the_optimum_on_unscaled_data(name):
    X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    theirs = reference(X, y, C=2 if y.max() == 1 else 1)
    assert_allclose(
        SoftmaxRegression().fit(X, y).predict_proba(X), theirs.predict_proba(X), atol=1e-4
    )


@pytest.mark.parametrize("C", [0.1, np.inf])
def test_two_class_softmax_is_logistic_regression_with_twice_the_c(C):
    X, y = overlapping()
    two, one = SoftmaxRegression(C=C).fit(X, y), LogisticRegression(C=2 * C).fit(X, y)
    assert_allclose(two.coef_, np.vstack([-one.coef_, one.coef_]) / 2, atol=1e-7)
    assert_allclose(two.decision_function(X), one.decision_function(X), atol=1e-7)


@pytest.mark.parametrize("C", [1, np.inf])
def test_softmax_weights_are_centred_over_unequal_classes(C):
    model = SoftmaxRegression(C=C).fit(*overlapping(4))
    assert_allclose(model.coef_.sum(axis=0), 0, atol=1e-12)
    assert_allclose(model.intercept_.sum(), 0, atol=1e-12)


def test_one_dominant_class_among_many_gets_its_share():
    y = np.r_[np.zeros(900), np.arange(1, 100), 0]
    model = SoftmaxRegression(solver="newton").fit(np.zeros((1000, 1)), y)
    assert_allclose(model.predict_proba([[0]])[0], [0.901] + [0.001] * 99, atol=1e-7)


@both
@pytest.mark.parametrize("solver", ["newton", "lbfgs", "gd", "sgd"])
def test_every_solver_reaches_the_same_optimum(Model, solver):
    X, y = sample_for(Model)
    tol, close = (1e-3, 1e-2) if solver == "sgd" else (1e-8, 1e-6)  # noise never quite dies down
    model = Model(C=0.1, solver=solver, tol=tol, random_state=0).fit(X, y)
    assert_allclose(model.coef_, reference(X, y, 0.1).coef_, atol=close)


@pytest.mark.parametrize("d", [1, 20])
def test_the_default_solver_reaches_the_optimum_of_a_large_table(d):
    X, y = overlapping(n=1_100_000 // (d + 1), d=d)
    assert_allclose(LogisticRegression().fit(X, y).coef_, reference(X, y, 1).coef_, atol=1e-6)


@both
@pytest.mark.parametrize("solver", ["auto", "lbfgs", "gd"])
@pytest.mark.parametrize("x", [[1, 2, 3, 4], [1, 2, 2, 4]], ids=["complete", "quasi-complete"])
def test_separation_is_named_and_leaves_finite_weights(Model, solver, x):
    with pytest.warns(ConvergenceWarning, match="separation") as caught:
        model = Model(C=np.inf, solver=solver).fit(np.c_[x], [0, 0, 1, 1])
    assert caught[0].filename == __file__
    assert np.isfinite(model.coef_).all()
    assert model.predict([[1], [4]]).tolist() == [0, 1]


@pytest.mark.parametrize("tol", [0, 1e-8, 0.1])
def test_one_separable_class_is_found_whatever_the_tolerance(tol):
    with pytest.warns(ConvergenceWarning, match="separation"):
        SoftmaxRegression(C=np.inf, tol=tol, max_iter=60).fit(*datasets.load_iris(return_X_y=True))


@both
def test_the_slightest_overlap_is_not_separation(Model):
    model = Model(C=np.inf).fit([[1], [2.00001], [2], [4]], [0, 0, 1, 1])
    assert_allclose(model.predict_proba([[2]]), 0.5, atol=1e-3)


def test_separation_is_reported_exactly_when_a_linear_programme_finds_it():
    rng, verdicts = np.random.default_rng(1), []
    for K in [2, 3] * 40:
        X = rng.integers(-1, 2, size=(20, 2))
        y = (X @ rng.normal(size=(2, K)) * 2 + rng.gumbel(size=(20, K))).argmax(axis=1)
        y[:K], unit = range(K), np.eye(K)
        A = np.vstack([np.kron(unit[k] - unit, [1, *x]) for x, k in zip(X, y, strict=True)])
        separated = linprog(-A.sum(axis=0), -A, np.zeros(len(A)), bounds=(-1, 1)).fun < -1e-7
        with warnings.catch_warnings(record=True, action="always") as caught:
            (LogisticRegression if K == 2 else SoftmaxRegression)(C=np.inf).fit(X, y)
        assert ["separation" in str(w.message) for w in caught] == [True] * separated
        verdicts.append(separated)
    assert 5 <= sum(verdicts) <= 75


@both
@pytest.mark.parametrize("far", [1e3, 1e6, 999_999_999])
def test_a_far_point_on_its_own_side_changes_nothing(Model, far):
    X, y = [[1], [2], [3], [4]], [0, 1, 0, 1]
    model = Model(C=np.inf).fit([*X, [far]], [*y, 1])
    assert_allclose(model.predict_proba(X), reference(X, y, np.inf).predict_proba(X), atol=1e-4)


@both
def test_a_code_for_unknown_does_not_flatten_a_penalised_weight(Model):
    X, y = sample_for(Model)
    outlier = [[999_999_999, 0, 0]]
    plain = reference(X, y)
    model = Model().fit(np.r_[outlier, X], np.r_[plain.predict(outlier), y])
    assert_allclose(model.coef_, plain.coef_, atol=1e-6)


@both
@pytest.mark.parametrize("d", [3, 120])
def test_running_out_of_steps_warns(Model, d):
    with pytest.warns(ConvergenceWarning, match="did not converge in 2 iterations"):
        Model(max_iter=2).fit(*overlapping(d=d))


@both
@pytest.mark.parametrize(
    ("change", "C"),
    [
        pytest.param(lambda X: X + 1.7e9, 1, id="offset"),
        pytest.param(lambda X: X * [1e9, 1, 1e-9], np.inf, id="units"),
        pytest.param(lambda X: np.c_[X, np.full(len(X), 0.1)], 1, id="constant"),
        pytest.param(lambda X: np.c_[X, np.full(len(X), 0.1)], np.inf, id="constant, no penalty"),
        pytest.param(lambda X: np.c_[X, X[:, 0]], np.inf, id="duplicate"),
    ],
)
def test_columns_that_cannot_matter_do_not(Model, change, C):
    X, y = sample_for(Model)
    got = Model(C=C).fit(change(X), y).predict_proba(change(X))
    assert_allclose(got, reference(X, y, C).predict_proba(X), atol=1e-6)


@both
@pytest.mark.parametrize("bad", [{"C": 0}, {"max_iter": None}])
def test_an_argument_just_out_of_range_is_named(Model, bad):
    with pytest.raises(ValueError, match=f"{next(iter(bad))} must"):
        Model(**bad).fit(np.eye(2, 200), [0, 1])


def test_logistic_regression_names_the_ways_to_more_classes():
    with pytest.raises(ValueError, match="SoftmaxRegression.*OneVsRest"):
        LogisticRegression().fit(*overlapping(3))


@both
def test_a_grid_search_scores_as_it_does_with_scikit_learn(Model):
    def scores(model, grid):
        pipeline = make_pipeline(StandardScaler(), model)
        search = GridSearchCV(pipeline, {f"{pipeline.steps[1][0]}__C": grid}, scoring="roc_auc")
        return search.fit(*overlapping()).cv_results_["mean_test_score"]

    grid = np.array([0.01, 1])
    ours = scores(Model(), grid if Model is LogisticRegression else grid / 2)
    assert_allclose(ours, scores(linear_model.LogisticRegression(tol=1e-10), grid))


@pytest.mark.parametrize("solver", ["gd", "sgd"])
def test_descent_takes_the_step_that_the_curvature_bound_allows(solver):
    # The column is halved and its penalty is 3/4, so the bound is 1/2 + 3/4. The slope is -1/4,
    # which gives a step of 1/5: a weight of 1/10 for the column as it came.
    with pytest.warns(ConvergenceWarning):
        model = LogisticRegression(C=1 / 6, solver=solver, max_iter=1).fit([[-1], [1]], [0, 1])
    assert_allclose(model.coef_, 1 / 10)


@pytest.mark.parametrize(
    ("solver", "n", "d", "route"),
    [
        ("auto", 1000, 99, ["newton"]),
        ("auto", 1000, 100, ["lbfgs", "newton"]),
        ("auto", 10_000, 99, ["newton"]),
        ("auto", 10_001, 99, ["lbfgs", "newton"]),
        ("auto", 10, 1999, ["lbfgs", "newton"]),
        ("auto", 10, 2000, ["lbfgs"]),
        ("lbfgs", 10, 2, ["lbfgs"]),
        ("newton", 10, 200, ["newton"]),
    ],
)
def test_the_solver_is_chosen_as_documented(solver, n, d, route, monkeypatch):
    taken = []

    def record(name, loss, *arguments, keep_path, **stop):
        assert not keep_path  # a path of many parameters would fill the memory
        taken.append(name)
        return optimize.OptimizeResult(arguments[-1], 0, True, 1, None, None)

    for name in "newton", "lbfgs":
        monkeypatch.setattr(optimize, name, partial(record, name))
    model = LogisticRegression(solver=solver).fit(np.zeros((n, d)), np.arange(n) % 2)
    assert taken == route
    assert model.n_iter_ == len(route)


def test_two_solvers_in_turn_share_max_iter():
    X, y = overlapping(d=100)
    with pytest.warns(ConvergenceWarning, match="in 35 iterations"):  # 34 of L-BFGS come first
        LogisticRegression(C=1e6, tol=0, max_iter=35).fit(np.cumsum(X, axis=1), y)


@both
def test_beyond_newtons_reach_only_complete_separation_is_named(Model):
    X = np.pad(np.c_[[1.0, 2, 3, 4]], [(0, 0), (0, 2000)])
    assert_allclose(Model(C=np.inf).fit(X, [0, 1, 1, 0]).predict_proba(X), 0.5)
    with pytest.warns(ConvergenceWarning, match="separation"):
        Model(C=np.inf, tol=0.3).fit(X, [0, 0, 1, 1])


def test_an_outlier_hides_no_small_column_from_softmax():
    # The first four rows are in doubt between two classes, and sure to be outside the third.
    X, y = np.c_[[0.1, 0.2, 0.3, 0.4], [0, 0, 0, 0]], [0, 1, 0, 1]
    far = [[0.2, 100], [0.3, 100]]
    expected = reference(np.r_[X, far], [*y, 2, 2], C=100).predict_proba(X)
    model = SoftmaxRegression(C=100).fit(np.r_[X, far, [[999_999_999, 0]]], [*y, 2, 2, 1])
    assert_allclose(model.predict_proba(X), expected, atol=1e-5)
