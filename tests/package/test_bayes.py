import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from scipy.special import log_softmax, logsumexp, softmax
from scipy.stats import norm
from sklearn.datasets import load_iris
from sklearn.neighbors import KernelDensity
from sklearn.preprocessing import scale

from mini_ml._numerics import distances as _distances
from mini_ml.bayes import KernelDensityClassifier, _log_kernel_density, bayes_decision, posterior


def test_the_posterior_of_a_screening_test_is_as_by_hand():
    found = posterior([0.99, 0.01], [[0.05, 0.9], [0.95, 0.1], [0, 2]])
    assert_allclose(found, [[11 / 13, 2 / 13], [9405 / 9415, 10 / 9415], [0, 1]])


def test_a_product_too_small_to_store_still_gives_a_posterior():
    assert_allclose(posterior([1e-200, 3e-200, 1], [1e-200, 1e-200, 0]), [0.25, 0.75, 0])


def test_costs_move_the_threshold_to_their_ratio():
    p = np.array([0.19, 0.21, 0.49, 0.51])
    table = np.column_stack([1 - p, p])
    assert bayes_decision(table).tolist() == [0, 0, 0, 1]
    assert bayes_decision(table, [[0, 1], [4, 0]]).tolist() == [0, 1, 1, 1]
    assert bayes_decision(table, [[0, 1, 0.2], [1, 0, 0.2]]).tolist() == [0, 2, 2, 2]


@pytest.mark.parametrize(
    ("function", "a", "b", "message"),
    [
        (posterior, [0.5, 0.6], [1, 1], "summing to 1"),
        (posterior, [-0.5, 1.5], [1, 1], "negative"),
        (posterior, [0.5, 0.5], [-1, 1], "negative"),
        (posterior, [0.5, 0.5], [1], "shape"),
        (posterior, 0.5, [1, 1], "each class"),
        (posterior, [1, 0], [0, 1], "impossible"),
        (posterior, [1, 0], [[1, 1], [0, 1]], "impossible"),
        (posterior, [0.5, 0.5], np.ones((2, 2, 2)), "shape"),
        (posterior, [], [], "each class"),
        (posterior, [1, 0], [np.nan, 1], "missing"),
        (bayes_decision, [0.1, 0.2, 0.3], None, "summing to 1"),
        (bayes_decision, [[0.5, 0.5], [0.5, 0.6]], None, "summing to 1"),
        (bayes_decision, [0.5, 0.5], np.ones((2, 0)), "a column for each"),
        (bayes_decision, [0.5, 0.5], [1, 4], "a row for each"),
        (bayes_decision, [0.5, 0.5], np.ones((3, 2)), "a row for each"),
    ],
)
def test_unusable_input_is_refused_with_its_cause(function, a, b, message):
    with pytest.raises(ValueError, match=message):
        function(a, b)


@pytest.mark.parametrize("priors", [None, [0.7, 0.2, 0.1]])
def test_kernel_densities_and_posteriors_agree_with_scikit_learn(priors):
    X, y = load_iris(return_X_y=True)
    X, y = scale(X)[:130], y[:130]
    logs = np.array(
        [KernelDensity(bandwidth=0.7).fit(X[y == k]).score_samples(X) for k in (0, 1, 2)]
    )
    model = KernelDensityClassifier(bandwidth=0.7, priors=priors).fit(X, y)
    expected = softmax(logs.T + np.log(priors or [50, 50, 30]), axis=1)
    assert_allclose(model.predict_proba(X), expected, atol=1e-9)
    assert_allclose(_log_kernel_density(X[:50], X[:50], 0.7), logs[0, :50])


@pytest.mark.parametrize("centres", [[0], [1.7e9], [-1e9, 0, 1e5, 1e9]])
def test_offsets_and_far_clusters_cost_no_accuracy(centres, monkeypatch):
    monkeypatch.setattr(_distances, "_BLOCK", 1000)
    rng = np.random.default_rng(0)
    Z = rng.normal(size=(300, 2)) + rng.choice(centres, (300, 1))
    X, Q, y = Z[:200], Z[200:], rng.choice(2, 200)
    z = [logsumexp(-2 * cdist(Q, X[y == k], "sqeuclidean"), axis=1) for k in (0, 1)]
    model = KernelDensityClassifier(bandwidth=0.5).fit(X, y)
    assert_allclose(model.predict_log_proba(Q), log_softmax(z, axis=0).T, atol=1e-8)


def test_far_from_all_the_data_the_nearer_class_wins():
    model = KernelDensityClassifier(bandwidth=0.01).fit([[0], [1]], ["a", "b"])
    assert model.predict_proba([[-1000], [1000]]).tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize("bad", [{"bandwidth": 0}, {"bandwidth": "scott"}, {"priors": [1]}])
def test_a_bad_argument_is_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        KernelDensityClassifier(**bad).fit([[0], [1]], [0, 1])


def test_memory_stays_far_below_the_table_of_all_distances():
    X = np.random.default_rng(0).normal(size=(20_000, 2))
    model = KernelDensityClassifier().fit(X, X[:, 0] > 0)
    tracemalloc.start()
    model.predict(X[:2000])  # one class's table would take 160 MB
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6


@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_far_clusters_cost_no_accuracy_in_any_units(unit):
    X = unit * (np.random.default_rng(0).normal(size=(30, 1)) + np.c_[[0, 0, 1e6] * 10])
    expected = logsumexp(norm.logpdf(X, X.T, unit), axis=1) - np.log(30)
    assert_allclose(_log_kernel_density(X, X, unit), expected, rtol=0, atol=1e-7)
