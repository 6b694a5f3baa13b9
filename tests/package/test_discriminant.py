import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit
from sklearn import discriminant_analysis as reference
from sklearn.datasets import load_breast_cancer, load_digits, load_iris, load_wine
from sklearn.preprocessing import scale

from mini_ml.discriminant import LinearDiscriminantAnalysis as LDA
from mini_ml.discriminant import QuadraticDiscriminantAnalysis as QDA

both = pytest.mark.parametrize("kind", [LDA, QDA])
X, y = load_iris(return_X_y=True)


@both
def test_three_of_fishers_irises_are_missed(kind):
    assert (np.flatnonzero(kind().fit(X, y).predict(X) != y) + 1).tolist() == [71, 84, 134]


@both
@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("option", ["plain", "priors", "shrinkage"])
def test_the_model_agrees_with_scikit_learn(kind, classes, option):
    X, y = load_wine(return_X_y=True)
    X, y = scale(X)[y < classes], y[y < classes]
    priors = [0.9, 0.1] if classes == 2 else [0.1, 0.2, 0.7]
    arguments = {"plain": {}, "priors": {"priors": priors}, "shrinkage": {"shrinkage": 0.3}}[option]
    ours = kind(**arguments).fit(X, y)
    # Only the eigen solver gives the maximum likelihood covariance in every version. It pools by
    # the priors, so LDA is fitted without them, and they replace the class shares afterwards.
    theirs = getattr(reference, kind.__name__)(solver="eigen", store_covariance=True, **arguments)
    if (kind, option) == (LDA, "priors"):
        change = np.log(priors / theirs.set_params(priors=None).fit(X, y).priors_)
        theirs.intercept_ += np.diff(change) if classes == 2 else change
        theirs.priors_ = np.array(priors)
    else:
        theirs.fit(X, y)
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-9)
    assert_allclose(ours.means_, theirs.means_, atol=1e-12)
    assert_allclose(ours.priors_, theirs.priors_)
    assert_allclose(ours.covariance_, theirs.covariance_, atol=1e-12)
    if kind is LDA and classes == 3:  # ours measures from the overall mean, and eigen from 0
        centre, w = theirs.priors_ @ theirs.means_, theirs.priors_ @ theirs.coef_
        theirs.coef_ -= w
        theirs.intercept_ += centre @ w / 2
    assert_allclose(ours.decision_function(X), theirs.decision_function(X), atol=1e-8)
    if kind is LDA:
        assert_allclose(ours.coef_, theirs.coef_)
        assert_allclose(ours.intercept_, theirs.intercept_)


def test_the_posterior_of_lda_is_a_sigmoid_of_its_weights():
    X, y = load_breast_cancer(return_X_y=True)
    model = LDA().fit(X, y)
    assert_allclose(model.predict_proba(X)[:, 1], expit(X @ model.coef_[0] + model.intercept_))


@both
@pytest.mark.parametrize("Z", [X * [1e9, 1, 1e-9, -3], (10 * X).round() + 1.7e9])
def test_units_and_offsets_change_no_probability(kind, Z):
    expected = kind().fit(X, y).predict_proba(X)
    assert_allclose(kind().fit(Z, y).predict_proba(Z), expected, atol=1e-6)


@pytest.mark.parametrize("extra", [X[:, 0], X[:, 1] - 1e6 * X[:, 2], np.full(150, 0.1)])
def test_lda_ignores_a_column_that_adds_nothing(extra):
    Z = np.column_stack([X, extra])
    assert_allclose(LDA().fit(Z, y).predict_proba(Z), LDA().fit(X, y).predict_proba(X), atol=1e-8)


def test_lda_with_no_variance_at_all_gives_the_priors():
    assert_allclose(LDA().fit([[1]] * 3, [0, 0, 1]).predict_proba([[5]]), [[2 / 3, 1 / 3]])


@pytest.mark.parametrize("extra", [y, X[:, 0] + y, np.random.default_rng(0).random((150, 200))])
def test_lda_never_drops_a_direction_that_separates_the_classes(extra):
    Z = np.column_stack([X, extra])
    with pytest.raises(ValueError, match="singular.*shrinkage"):
        LDA().fit(Z, y)
    assert LDA(shrinkage=0.1).fit(Z, y).score(Z, y) > 0.99


def test_qda_on_digits_names_the_class_and_the_cure():
    X, y = load_digits(return_X_y=True)
    with pytest.raises(ValueError, match="class 0 is singular.*shrinkage=0.1"):
        QDA().fit(X, y)
    assert QDA(shrinkage=0.1).fit(X[::2], y[::2]).score(X[1::2], y[1::2]) > 0.97
    assert LDA().fit(X[::2], y[::2]).score(X[1::2], y[1::2]) > 0.92


def test_qda_does_not_offer_shrinkage_to_a_class_of_one():
    with pytest.raises(ValueError, match="class 'b'.*rows that differ"):
        QDA(shrinkage=0.5).fit([[0], [1], [2]], list("aab"))


@both
def test_a_prior_of_zero_rules_a_class_out(kind):
    assert not kind(priors=[0, 0.5, 0.5]).fit(X, y).predict_proba(X)[:, 0].any()


@both
@pytest.mark.parametrize("bad", [{"shrinkage": 2}, {"priors": [1, 1, 1]}, {"priors": [0.5, 0.5]}])
def test_a_bad_argument_is_named(kind, bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        kind(**bad).fit(X, y)


@both
def test_shrinkage_is_at_most_one(kind):
    with pytest.raises(ValueError, match="shrinkage must"):
        kind(shrinkage=1.5).fit(X, y)


def test_a_far_row_is_not_blamed_for_a_repeated_column():
    far = np.vstack([X[0] + [5000, 0, 0, 0], X[1:]])
    repeated = far[:, [0, 1, 2, 3, 3]]
    assert_allclose(
        LDA().fit(repeated, y).predict_proba(repeated),
        reference.LinearDiscriminantAnalysis(solver="lsqr").fit(far, y).predict_proba(far),
        atol=1e-8,
    )


@both
@pytest.mark.parametrize("unit", [1, 1e-6])
def test_a_row_that_is_an_outlier_in_some_columns_only_is_named(kind, unit):
    outlier = np.vstack([X[0] + [1e9, 1e9, 0, 0], X[1:]])
    with pytest.raises(ValueError, match="far out"):
        kind().fit(unit * outlier, y)


@pytest.mark.parametrize(("kind", "size"), [(LDA, "22.4 GB"), (QDA, "35.2 GB")])
def test_a_refusal_counts_two_matrices_for_each_covariance_and_five_for_the_work(kind, size):
    with pytest.raises(ValueError, match=f"needs {size}"):
        kind().fit(np.zeros((3, 20_000)), [0, 1, 2])


def visits(spread=50, n=1000):
    """Start times, durations that tell the classes apart, and the classes."""
    rng, labels = np.random.default_rng(0), np.arange(n) % 2
    return 1.6e9 + rng.integers(1e8, size=n), spread * rng.normal(4 + 4 * labels), labels


@both
@pytest.mark.parametrize("spread", [0.05, 50, 500, 5e4])
def test_a_faint_direction_between_large_columns_is_kept(kind, spread):
    start, duration, labels = visits(spread)
    times, direct = np.c_[start, start + duration], np.c_[start, duration]
    model = kind().fit(times, labels)
    assert model.score(times, labels) > 0.97
    expected = kind().fit(direct, labels).predict_proba(direct)
    assert_allclose(model.predict_proba(times), expected, atol=1e-4)


def test_a_faint_direction_is_told_from_redundant_ones_and_shrinkage_comes_with_a_caution():
    start, duration, labels = visits()
    table = np.c_[start, start + duration, start / 3, np.full(1000, 0.1)]
    assert LDA().fit(table, labels).score(table, labels) > 0.97
    with pytest.raises(ValueError, match="2 of 4 directions. Drop.*erases.*its own column"):
        QDA().fit(table, labels)


def test_a_faint_direction_that_gives_the_label_away_is_named():
    start, _, labels = visits()
    with pytest.raises(ValueError, match="differs between classes but never within one"):
        LDA().fit(np.c_[start, start + labels], labels)


@pytest.mark.parametrize("rounded", [np.float32, lambda total: total.round(6)])
def test_lda_does_not_take_the_rounding_of_a_total_for_a_faint_direction(rounded):
    total = X.sum(axis=1) / 7
    model = LDA().fit(np.c_[X, rounded(total)], y)
    expected = LDA().fit(X, y).predict_proba(X)
    assert_allclose(model.predict_proba(np.c_[X, total.round(4)]), expected, atol=1e-3)
