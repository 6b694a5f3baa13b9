"""What theory promises for any data, tried on seeded random data."""

import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx

import mini_ml as ml
from mini_ml._numerics.duals import ConditionalDual, Dual
from mini_ml._numerics.losses import LogisticLoss, SoftmaxLoss

having = pytest.mark.having
few = settings(derandomize=True, database=None, deadline=None, max_examples=6)
many = settings(few, max_examples=60)
# From a wide range, Hypothesis would also draw the constants that it finds in our source.
seeds = given(seed=st.sampled_from(range(few.max_examples)))


def problem(entry, seed):
    """Training rows full of ties, noisy labels, new rows, and the generator that made them."""
    rng = np.random.default_rng(seed)
    K = 2 if entry.has("binary") else rng.integers(2, 4)
    y = rng.permutation(np.arange(45) % K)
    X = rng.integers(6, size=(45, 3)) + 2.0 * (y[:, None] == np.arange(3))
    new = rng.integers(8, size=(20, 3)) + (0 if entry.has("categories") else rng.random((20, 3)))
    return X, y, new, rng


@having(without="draws_rows")
@few
@seeds
def test_the_order_of_the_rows_changes_nothing(entry, seed):
    X, y, new, rng = problem(entry, seed)
    rows = rng.permutation(len(X))
    expected = entry.output(entry.fit(X, y), new)
    assert_allclose(entry.output(entry.fit(X[rows], y[rows]), new), expected, atol=1e-9)


@pytest.mark.filterwarnings("ignore:.*count as new categories")  # a lone row may hold one
@few
@seeds
def test_a_row_gets_the_same_answer_alone_as_among_others(entry, seed):
    X, y, new, _ = problem(entry, seed)
    model = entry.fit(X, y)
    assert_allclose(entry.output(model, new[7:8])[0], entry.output(model, new)[7], atol=1e-12)


@having("classifier")
@few
@seeds
def test_the_names_of_the_classes_change_nothing(entry, seed):
    X, y, new, _ = problem(entry, seed)
    # A code gives its rows to the classes in sorted order, and a stump's tie goes to the first.
    by_order = isinstance(entry.model, ml.OutputCodeClassifier | ml.AdaBoostClassifier)
    names = np.array(["no", "two", "zero"] if by_order else ["one", "yes", "three"])
    numbered, named = entry.fit(X, y), entry.fit(X, names[y])
    if entry.has("proba"):
        order = np.argsort(names[: y.max() + 1])
        assert_allclose(entry.output(named, new), entry.output(numbered, new)[:, order], atol=1e-7)
    else:
        assert_array_equal(named.predict(new), names[numbered.predict(new)])


@having("proba")
@few
@seeds
def test_probabilities_sum_to_one_and_predict_takes_the_largest(entry, seed):
    X, y, new, _ = problem(entry, seed)
    model = entry.fit(X, y)
    p = entry.output(model, new)
    assert p.shape == (len(new), y.max() + 1)
    assert p.min() >= 0
    assert_allclose(p.sum(axis=1), 1)
    assert_array_equal(p[np.arange(len(new)), entry.predict(model, new)], p.max(axis=1))


@having(without="counts origin")
@few
@seeds
def test_shifting_the_features_changes_nothing(entry, seed):
    X, y, new, rng = problem(entry, seed)
    shift = rng.integers(-1000, 1000, size=3)
    expected = entry.output(entry.fit(X, y), new)
    assert_allclose(entry.output(entry.fit(X + shift, y), new + shift), expected, atol=1e-7)


@few
@seeds
def test_rescaling_the_features_matters_exactly_where_theory_says(entry, seed):
    X, y, new, rng = problem(entry, seed)
    scale = 10.0 ** rng.permutation([-4, 0, 4]) * rng.uniform(1, 2, size=3)
    new = new if entry.has("unit_free") else np.vstack([new, X])
    before = entry.output(entry.fit(X, y), new)
    after = entry.output(entry.fit(X * scale, y), new * scale)
    assert np.allclose(after, before, atol=1e-9) == entry.has("unit_free")


@pytest.mark.parametrize(
    ("model", "to_match"),
    [
        (ml.KNeighborsClassifier(), lambda c: {}),
        (ml.KernelDensityClassifier(), lambda c: {"bandwidth": c}),
        (ml.SoftmaxRegression(), lambda c: {"C": 1 / c**2}),
    ],
    ids=["neighbours", "kernel", "penalty"],
)
@few
@seeds
def test_one_scale_for_all_features_is_undone_by_the_matching_argument(model, to_match, seed):
    rng = np.random.default_rng(seed)
    X, y, c = rng.normal(size=(30, 3)), np.arange(30) % 3, 10 ** rng.uniform(-6, 6)
    scaled = type(model)(**to_match(c)).fit(c * X, y)
    assert_allclose(scaled.predict_proba(c * X), model.fit(X, y).predict_proba(X), atol=1e-7)


def log_loss_of(scores, y, weights=1):
    """The mean of -log softmax(scores)[label], in SymPy."""
    terms = [sp.log(sum(map(sp.exp, z))) - z[k] for z, k in zip(scores, y, strict=True)]
    return np.sum(weights * np.array(terms)) / len(terms)


def objectives():
    """Each objective that a solver is given, beside its formula, written afresh."""
    w, rng = sp.symarray("w", 6), np.random.default_rng(0)
    X, y, penalty = np.array([[1, 2], [1, -1], [1, 3]]), np.array([0, 1, 2]), np.array([0, 3])
    F, R, W = rng.integers(-2, 3, size=(3, 3, 2)), np.array([[1, 2], [0, 1]]), w.reshape(3, 2)
    v = np.array([0.25, 2, 0.75])
    logistic = log_loss_of([[0, z] for z in X @ w[:2]], y % 2, v) + penalty @ w[:2] ** 2 / 2
    softmax = log_loss_of(X @ W.T, y, v) + np.sum(penalty * W**2) / 2
    conditional = log_loss_of(F @ w[:2], y) + np.sum((R @ w[:2]) ** 2) / 2
    return [
        pytest.param(LogisticLoss(1.0 * X, y % 2, 1.0 * penalty, v), logistic, id="logistic"),
        pytest.param(SoftmaxLoss(1.0 * X, y, 1.0 * penalty, v), softmax, id="softmax"),
        pytest.param(ConditionalDual(1.0 * F, y, 1.0 * R), conditional, id="conditional dual"),
        pytest.param(Dual(1.0 * F[0]), sp.log(sum(map(sp.exp, F[0] @ w[:2]))), id="dual"),
    ]


@pytest.mark.parametrize(("ours", "formula"), objectives())
def test_every_loss_gradient_and_hessian_matches_sympys(ours, formula):
    w = sorted(formula.free_symbols, key=str)
    exact = sp.lambdify(w, [formula, [formula.diff(v) for v in w], sp.hessian(formula, w)])
    for theta in np.random.default_rng(0).normal(size=(10, len(w))):
        loss, gradient, hessian = exact(*theta)
        if isinstance(ours, Dual):  # it adds this to shorten the steps
            hessian = hessian + np.dot(gradient, gradient) * np.eye(len(w))
        assert ours(theta)[0] == approx(loss, rel=1e-12)
        assert_allclose(ours(theta)[1], gradient, atol=1e-12)
        assert_allclose(ours.hessian(theta), hessian, atol=1e-12)


def counts(shape):
    return arrays(int, shape, elements=st.integers(0, 9)).filter(np.any)


@many
@given(joint=counts((3, 4)))
def test_the_chain_rule_and_the_forms_of_mutual_information_hold(joint):
    rows, columns = joint.sum(axis=1), joint.sum(axis=0)
    H, shared = ml.entropy, ml.mutual_information(joint)
    assert H(joint) == approx(H(rows) + ml.conditional_entropy(joint))
    assert shared == approx(H(rows) + H(columns) - H(joint))
    assert shared == approx(ml.mutual_information(joint.T))
    assert shared == approx(ml.kl_divergence(joint, np.outer(rows, columns)))
    assert 0 <= shared <= min(H(rows), H(columns)) + 1e-12
    assert H(np.outer(rows, columns)) == approx(H(rows) + H(columns))


@many
@given(p=counts(5), q=counts(5))
def test_cross_entropy_is_entropy_plus_divergence_and_uniform_is_most_uncertain(p, q):
    assert ml.cross_entropy(p, q) == approx(ml.entropy(p) + ml.kl_divergence(p, q))
    assert (ml.kl_divergence(p, q) < 1e-12) == np.array_equal(p * q.sum(), q * p.sum())
    assert ml.entropy(p) == approx(np.log2(5) - ml.kl_divergence(p, np.ones(5)))
    assert ml.entropy(p, base=np.e) == approx(ml.entropy(p) * np.log(2))
