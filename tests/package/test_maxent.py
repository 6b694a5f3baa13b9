from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import LinearConstraint, linprog, minimize
from scipy.stats import entropy
from sklearn.datasets import load_iris, load_wine
from sklearn.linear_model import LogisticRegression

from mini_ml._base import ConvergenceWarning
from mini_ml.datasets import weather
from mini_ml.linear import SoftmaxRegression
from mini_ml.maxent import MaxEntClassifier, max_entropy_distribution

DIE = range(1, 7)
MEAN, MOMENTS = [lambda k: k], [lambda k: k, lambda k: k**2]
RULES = [
    lambda x, y: y == "yes",
    lambda x, y: x[0] == "sunny" and y == "no",
    lambda x, y: x[2] == "normal" and y == "yes",
    lambda x, y: x[3] == "yes" and y == "no",
]


def solve_primal(A, b):
    """Maximise -Σ p log p subject to A p = b, with a general constrained solver."""
    result = minimize(
        lambda p: (p @ np.log(p), np.log(p) + 1),
        np.full(A.shape[1], 0.3),
        jac=True,
        method="SLSQP",
        bounds=[(1e-12, 1)] * A.shape[1],
        constraints=LinearConstraint(A, b, b),
        options={"ftol": 1e-14, "maxiter": 500},
    )
    assert result.success
    return result.x


def column(j, k, x, y):
    return (y == k) * (1 if j is None else x[j])


def linear_features(d, K):
    return [partial(column, j, k) for k in range(K) for j in [None, *range(d)]]


def test_jaynes_die_has_the_published_values():
    p, multipliers = max_entropy_distribution(DIE, MEAN, [4.5])
    assert_allclose(p, [0.05435, 0.07877, 0.11416, 0.16545, 0.23977, 0.34749], atol=5e-6)
    assert_allclose([*multipliers, entropy(p)], [0.37105, 1.61358], atol=5e-6)


def test_no_constraint_gives_the_uniform_distribution():
    result = max_entropy_distribution(["red", "green", "blue", "grey"])
    assert result.probabilities.tolist() == [0.25] * 4
    assert result.multipliers.shape == (0,)


def test_two_constraints_agree_with_a_solver_of_the_primal_problem():
    p, multipliers = max_entropy_distribution(DIE, MOMENTS, [4, 18])
    A = np.array(DIE) ** np.c_[[0, 1, 2]]
    assert_allclose(p, solve_primal(A, [1, 4, 18]), atol=1e-6)
    assert_allclose(np.diff(np.log(p)), np.diff(multipliers @ A[1:]))


@pytest.mark.parametrize(
    ("features", "targets", "p", "multipliers"),
    [
        (MEAN, [6], [0, 0, 0, 0, 0, 1], [np.inf]),
        (MEAN, [1], [1, 0, 0, 0, 0, 0], [-np.inf]),
        (MOMENTS, [3.5, 12.5], [0, 0, 0.5, 0.5, 0, 0], [np.inf, -np.inf]),
        ([*MEAN, lambda k: k == 1], [4, 0], [0] + [0.2] * 5, [0, -np.inf]),
        ([lambda k: k * 0.1], [0.6], [0, 0, 0, 0, 0, 1], [np.inf]),
    ],
)
def test_a_constraint_on_the_edge_rules_outcomes_out(features, targets, p, multipliers):
    result = max_entropy_distribution(DIE, features, targets)
    assert_allclose(result.probabilities, p, rtol=1e-9)
    assert_allclose(result.multipliers, multipliers, atol=1e-9)


def test_a_mean_just_inside_the_edge_keeps_a_finite_multiplier():
    assert_allclose(max_entropy_distribution(DIE, MEAN, [6 - 1e-9]).multipliers, np.log(1e9))


@pytest.mark.parametrize(("unit", "offset"), [(1e-9, 0), (1e9, 0), (1, 1.7e9)])
def test_units_offsets_and_repeats_change_no_probability(unit, offset):
    features = [lambda k: unit * k + offset] * 2 + [lambda k: 1]
    p, _ = max_entropy_distribution(DIE, features, [unit * 4.5 + offset] * 2 + [1])
    assert_allclose(p, max_entropy_distribution(DIE, MEAN, [4.5]).probabilities)


def test_a_huge_unlikely_outcome_does_not_hide_the_others():
    assert_allclose(max_entropy_distribution([0, 1, 1e12], MEAN, [0.2])[0], [0.8, 0.2, 0])


def test_a_mean_on_the_counting_numbers_gives_the_geometric_distribution():
    p, _ = max_entropy_distribution(range(1000), MEAN, [0.5])
    assert_allclose(p[:20], 2 / 3 ** np.arange(1, 21))


def test_small_integer_outcomes_do_not_wrap_around():
    p, _ = max_entropy_distribution(np.array([0, 200], np.uint8), MOMENTS[1:], [10_000])
    assert_allclose(p, [0.75, 0.25])


def test_constraints_are_refused_exactly_when_a_linear_programme_finds_them_impossible():
    rng, verdicts = np.random.default_rng(0), []
    for _ in range(20):
        F = rng.normal(size=(2, 6))
        targets, features = rng.uniform(F.min(axis=1), F.max(axis=1)), [f.item for f in F]
        verdicts.append(linprog(np.zeros(6), A_eq=[*F, np.ones(6)], b_eq=[*targets, 1]).success)
        if verdicts[-1]:
            assert_allclose(F @ max_entropy_distribution(range(6), features, targets)[0], targets)
        else:
            with pytest.raises(ValueError, match="together"):
                max_entropy_distribution(range(6), features, targets)
    assert set(verdicts) == {True, False}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((DIE, MEAN, [7]), "between 1 and 6"),
        ((DIE, MOMENTS, [3.5, 12.4]), "together"),
        ((DIE, MEAN * 2, [3, 4]), "together"),
        ((DIE, MEAN, [3, 4]), "1 features but 2 expectations"),
        ((DIE, MEAN, [np.nan]), "missing"),
        ((DIE, MEAN[0], [3]), "list of functions"),
        ((DIE, [lambda k: None], [3]), r"features\[0\].*missing"),
        ((DIE, [lambda k: [k, k]], [3]), "one number"),
        (([],), "at least one outcome"),
        ((6,), "at least one outcome"),
    ],
)
def test_an_unusable_problem_names_its_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        max_entropy_distribution(*arguments)


def test_the_classifier_solves_the_primal_problem_on_text_categories():
    X, y, _ = weather()
    p = MaxEntClassifier(RULES).fit(X, y).predict_proba(X).ravel()
    F = np.array([[f(x, k) for x in X for k in ["no", "yes"]] for f in RULES], dtype=float)
    observed = [sum(map(f, X, y)) for f in RULES]
    assert_allclose(F @ p, observed, atol=1e-8)
    each_x_sums_to_one = np.kron(np.eye(len(X)), [1, 1])
    primal = solve_primal(np.vstack([F, each_x_sums_to_one]), observed + [1] * len(X))
    assert_allclose(p, primal, atol=1e-6)


def test_a_frame_and_an_unseen_category_are_taken_as_they_come():
    X, y, names = weather()
    model = MaxEntClassifier(RULES).fit(pd.DataFrame(X, columns=names).astype("category"), y)
    rows = [["fog", "hot", "high", "no"], ["rain", "hot", "high", "no"]]
    assert_allclose(model.coef_, MaxEntClassifier(RULES).fit(X, y).coef_)
    assert_allclose(model.predict_proba(rows)[:, 1], 1 / (1 + np.exp(-model.coef_[0])))


@pytest.mark.parametrize(
    ("load", "d", "C"), [(load_iris, 4, 1), (load_wine, 13, 0.1), (load_wine, 2, np.inf)]
)
def test_linear_features_give_softmax_regression(load, d, C):
    X, y = load(return_X_y=True)
    X = X[:, :d]
    model = MaxEntClassifier(linear_features(d, 3), C=C).fit(X, y)
    theirs = LogisticRegression(C=C, solver="newton-cholesky", tol=1e-12).fit(X, y)
    for other in SoftmaxRegression(C=C, tol=1e-12).fit(X, y), theirs:
        assert_allclose(model.predict_proba(X), other.predict_proba(X), atol=1e-7)
    weights = model.coef_.reshape(3, d + 1)[:, 1:]
    assert_allclose(weights - weights.mean(axis=0), theirs.coef_, atol=1e-6)


@pytest.mark.parametrize(
    ("unit", "offset", "C"), [([1e9, 1e-9], 0, np.inf), (1, 1.7e9, np.inf), (1, 1.7e9, 1)]
)
def test_units_and_offsets_do_not_change_the_classifier(unit, offset, C):
    X, y = load_wine(return_X_y=True)
    X = X[:, :2] * unit + offset
    model = MaxEntClassifier(linear_features(2, 3), C=C).fit(X, y)
    expected = SoftmaxRegression(C=C).fit(X, y).predict_proba(X)
    assert_allclose(model.predict_proba(X), expected, atol=1e-5)


@pytest.mark.parametrize("C", [1, np.inf])
def test_a_code_for_unknown_does_not_flatten_a_multiplier(C):
    X, y = load_wine(return_X_y=True)
    X, outlier = X[:, :2], [[999_999_999, 2]]
    theirs = LogisticRegression(C=C, solver="newton-cholesky", tol=1e-12).fit(X, y)
    model = MaxEntClassifier(linear_features(2, 3), C=C)
    model.fit(np.r_[outlier, X], np.r_[theirs.predict(outlier), y])
    assert_allclose(model.predict_proba(X), theirs.predict_proba(X), atol=1e-6)


def test_a_rule_without_exception_is_separation():
    X, y, _ = weather()
    model = MaxEntClassifier([*RULES, lambda x, y: x[0] == "overcast" and y == "yes"])
    with pytest.warns(ConvergenceWarning, match="separation") as caught:
        model.fit(X, y)
    assert caught[0].filename == __file__
    assert_allclose(model.predict_proba(X[X[:, 0] == "overcast"])[:, 1], 1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"features": []}, "depends on y"),
        ({"features": [lambda x, y: x[0] == "sunny"]}, "depends on y"),
        ({"features": [lambda x, y: x[0]]}, r"features\[0\] has text"),
        ({"features": None}, "list of functions"),
        ({"C": -1}, "C must"),
    ],
)
def test_a_failed_fit_names_its_cause_and_keeps_the_old_model(arguments, cause):
    X, y, _ = weather()
    model = MaxEntClassifier(RULES).fit(X, y)
    before = model.predict_proba(X)
    with pytest.raises(ValueError, match=cause):
        model.set_params(**arguments).fit(X, y)
    assert_allclose(model.predict_proba(X), before)


def test_a_table_too_large_for_memory_is_refused_at_once():
    with pytest.raises(ValueError, match="GB"):
        MaxEntClassifier(RULES * 25_000).fit(np.zeros((2000, 1)), [0, 1] * 1000)


def test_one_constraint_that_is_met_does_not_excuse_two_that_conflict():
    features = [lambda k: k == 1, lambda k: k == 2, lambda k: 7]
    with pytest.raises(ValueError, match="No distribution meets all"):
        max_entropy_distribution(DIE, features, [0.6, 0.6, 7])


def test_a_huge_unlikely_outcome_hides_nothing_beside_a_second_constraint():
    features = [lambda k: k, lambda k: k == 1]
    found = max_entropy_distribution([0, 1, 2, 1e15], features, [0.5, 0.3])
    assert_allclose(found.probabilities, [0.6, 0.3, 0.1, 0], atol=1e-9)


def test_an_outlier_hides_nothing_from_rows_that_are_sure_against_one_class():
    X, y = [[0.1, 0], [0.2, 0], [0.3, 0], [0.4, 0], [0.2, 100], [0.3, 100]], [0, 1, 0, 1, 2, 2]
    expected = LogisticRegression(C=100, solver="newton-cholesky", tol=1e-12).fit(X, y)
    model = MaxEntClassifier(linear_features(2, 3), C=100).fit([*X, [1e9, 0]], [*y, 1])
    assert_allclose(model.predict_proba(X), expected.predict_proba(X), atol=1e-5)


@pytest.mark.parametrize("label", [0, 1, 2])
@pytest.mark.parametrize("value", [-1e9, 1e9])
def test_an_outlier_on_any_side_is_fitted_without_a_warning(value, label):
    # On the wrong side, the row leaves rounding of about 1e-8 in the gradient: hence the tol.
    X, y = load_wine(return_X_y=True)
    outlier, y = np.r_[[[value, 2]], X[:, :2]], np.r_[label, y]
    expected = SoftmaxRegression().fit(outlier, y).predict_proba(outlier[1:])
    model = MaxEntClassifier(linear_features(2, 3), C=1, tol=1e-6).fit(outlier, y)
    assert_allclose(model.predict_proba(outlier[1:]), expected, atol=1e-5)
