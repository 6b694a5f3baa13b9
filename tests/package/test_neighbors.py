import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn import neighbors as reference
from sklearn.datasets import load_wine
from sklearn.preprocessing import scale

from mini_ml import plain
from mini_ml._numerics import distances as _distances
from mini_ml._numerics.kdtree import KDTree
from mini_ml.neighbors import KNeighborsClassifier, KNeighborsRegressor

METRICS = [{}, {"p": 1}, {"p": 3}, {"p": np.inf}, {"metric": "manhattan"}, {"metric": "euclidean"}]


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("metric", METRICS)
def test_votes_and_means_agree_with_scikit_learn(metric, weights):
    X, y = load_wine(return_X_y=True)
    X = scale(X) + np.random.default_rng(0).normal(0, 0.01, X.shape)  # no tied distances
    for ours, method in [(KNeighborsClassifier, "predict_proba"), (KNeighborsRegressor, "predict")]:
        a, b = (
            getattr(kind(weights=weights, **metric).fit(X[::2], y[::2]), method)(X[1::2])
            for kind in (ours, getattr(reference, ours.__name__))
        )
        assert_allclose(a, b, atol=1e-12)


@pytest.mark.parametrize("p", [1, 2, 3])
@pytest.mark.parametrize("k", [1, 7, 1501])
@pytest.mark.parametrize("layout", ["plain", "offset", "clusters", "outlier", "units", "grid"])
def test_the_search_is_exact(layout, k, p, monkeypatch):
    monkeypatch.setattr(_distances, "_BLOCK", 20_000)
    rng = np.random.default_rng(0)
    Z = rng.normal(size=(1541, 3))
    Z = {
        "plain": Z,
        "offset": Z + 1.7e9,
        "clusters": Z + rng.choice([-1e10, 0, 1e7], (len(Z), 1)),
        "outlier": np.vstack([Z, [1e15, 0, 0]])[:0:-1],
        "units": Z * [1e9, 1, 1e-9],
        "grid": Z.round(),
    }[layout]
    X, Q = Z[:1501], Z[1501:]
    distances, rows = KNeighborsRegressor(k, p=p).fit(X, X[:, 0]).kneighbors(Q)
    true = cdist(Q, X, "minkowski", p=p)
    assert_allclose(distances, np.sort(true)[:, :k], rtol=1e-12)
    assert_allclose(np.take_along_axis(true, rows, 1), distances, rtol=1e-12)
    assert all(len(set(row)) == k for row in rows)


@pytest.mark.parametrize("p", [1, 2, 3, np.inf])
@pytest.mark.parametrize(
    ("layout", "helps"),
    [("plain", True), ("offset", True), ("units", True), ("grid", True), ("sorted", True)]
    + [("two values", False), ("ring", False)],
)
def test_the_kd_tree_changes_no_answer_and_gives_way_if_it_cannot_skip(
    layout, helps, p, monkeypatch
):
    rng = np.random.default_rng(0)
    Z = rng.normal(size=(3601, 2))
    Z = {
        "plain": Z,
        "offset": Z + 1.7e9,
        "units": Z * [1e9, 1e-9],
        "grid": (4 * Z).round() / 10,
        "sorted": np.sort(Z, axis=0),
        "two values": np.sign(Z),
        "ring": Z / np.linalg.norm(Z, p, axis=1, keepdims=True) * np.c_[np.arange(3601) < 3001],
    }[layout]
    X, Q, y = Z[:3001], Z[3001:], rng.integers(3, size=3001)
    found, search = [], KDTree.search
    monkeypatch.setattr(
        KDTree, "search", lambda *a, **k: found.append(search(*a, **k)) or found[-1]
    )
    model = KNeighborsClassifier(3, p=p).fit(X, y)
    P, (distances, rows) = model.predict_proba(Q), model.kneighbors(Q)
    assert [result is not None for result in found] == [helps] * 2
    few = slice(0, None, 20)  # so few queries are compared with every point
    assert_array_equal((distances[few], rows[few]), model.kneighbors(Q[few]))
    assert_allclose(P[few], model.predict_proba(Q[few]), atol=1e-15)
    assert len(found) == 2
    if p <= 2:
        assert_allclose(P[few], plain.KNeighborsClassifier(3, p=p).fit(X, y).predict_proba(Q[few]))


def test_the_kd_tree_leaves_each_point_out_of_its_own_neighbours(monkeypatch):
    monkeypatch.setattr(_distances, "_BLOCK", 50_000)
    X = np.random.default_rng(0).normal(size=(3333, 2))
    X[:700] = X[:700, :1] * 1e-300  # their distances vanish, so their blocks are compared in full
    distances, rows = KNeighborsRegressor(2).fit(X, X[:, 0]).kneighbors()
    expected = reference.NearestNeighbors(n_neighbors=2).fit(X).kneighbors()
    assert_allclose(distances, expected[0])
    assert (rows != np.c_[:3333]).all()


def test_without_queries_no_point_is_its_own_neighbour(monkeypatch):
    monkeypatch.setattr(_distances, "_BLOCK", 500)
    X = np.random.default_rng(0).normal(size=(60, 2))
    ours = KNeighborsRegressor().fit(X, X[:, 0]).kneighbors(n_neighbors=3)
    assert_allclose(ours, reference.NearestNeighbors(n_neighbors=3).fit(X).kneighbors())
    duplicates = KNeighborsRegressor(1).fit([[0], [0], [0]], [1, 2, 3])
    assert duplicates.kneighbors(return_distance=False).tolist() == [[1], [0], [0]]


@pytest.mark.parametrize("x", [1.7e9 + np.array([0, 3, 7, 12]), 20240301 + 3 * np.arange(4)])
def test_a_large_offset_changes_no_neighbour(x):
    model = KNeighborsClassifier(1).fit(x[:, None], list("abcd"))
    assert model.predict(x[:, None] + 1).tolist() == list("abcd")


@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_a_high_power_neither_overflows_nor_vanishes(unit):
    model = KNeighborsClassifier(1, p=100).fit([[unit], [3 * unit]], [0, 1])
    assert_allclose(model.kneighbors([[2.5 * unit]]), [[[unit / 2]], [[1]]])


def test_points_tied_for_the_last_place_share_it():
    X = [[0, 0], [1, 0], [0, 1], [-1, 0], [5, 5]]
    model = KNeighborsClassifier(2).fit(X, list("aabbb"))
    assert_allclose(model.predict_proba([[0, 0]]), [[2 / 3, 1 / 3]])
    assert_allclose(KNeighborsRegressor(2).fit(X, [10, 1, 2, 3, 99]).predict([[0, 0]]), [6])
    model = KNeighborsRegressor(2).fit([[0], [-1], [1]], [8, 0, 4])
    assert_allclose(model.predict([[0]]), (8 + 0 / 2 + 4 / 2) / 2)


@pytest.mark.parametrize("labels", ["ab", "ba"])
def test_a_tied_vote_goes_to_the_nearer_class(labels):
    model = KNeighborsClassifier(2).fit([[0], [1]], list(labels))
    assert model.predict([[0.4], [0.6], [0.5]]).tolist() == [*labels, "a"]
    assert_allclose(model.predict_proba([[0.4]]), [[0.5, 0.5]], rtol=1e-15)


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("p", [1, 2])
def test_row_order_and_label_names_change_no_probability_among_many_ties(p, weights):
    rng = np.random.default_rng(0)
    X, Q, y = rng.integers(6, size=(200, 3)), rng.integers(6, size=(90, 3)), rng.choice(3, 200)
    order = rng.permutation(200)
    model = KNeighborsClassifier(4, p=p, weights=weights)
    expected = model.fit(X, y).predict_proba(Q)
    assert_array_equal(model.fit(X[order], y[order]).predict_proba(Q), expected)
    assert_allclose(model.fit(X, -y).predict_proba(Q)[:, ::-1], expected, atol=1e-15)


def test_a_query_on_a_training_point_takes_its_label():
    X = [[0], [0.1], [0.2], [5], [5]]
    model = KNeighborsClassifier(3, weights="distance").fit(X, list("abbab"))
    assert model.predict_proba([[0], [5]]).tolist() == [[1, 0], [0.5, 0.5]]
    assert KNeighborsRegressor(3, weights="distance").fit(X, range(5)).predict([[0.1]]) == 1


@pytest.mark.parametrize("kind", [KNeighborsClassifier, KNeighborsRegressor])
@pytest.mark.parametrize(
    "bad", [{"n_neighbors": k} for k in (0, 4, 1.5)] + [{"p": 0.5}, {"metric": "x"}, {"weights": 1}]
)
def test_a_bad_argument_is_named(kind, bad):
    with pytest.raises(ValueError, match=f"^{next(iter(bad))}"):
        kind(**{"n_neighbors": 1} | bad).fit([[0], [1], [2]], [0, 1, 1])


@pytest.mark.parametrize("p", [1, 2])
def test_memory_stays_far_below_the_table_of_all_distances(p):
    X = np.random.default_rng(0).normal(size=(20_000, 2))
    model = KNeighborsClassifier(p=p).fit(X, X[:, 0] > 0)
    tracemalloc.start()
    model.predict(X[:1000])  # the whole table would take 160 MB
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6


def test_without_queries_a_point_has_one_neighbour_fewer_to_choose_from():
    model = KNeighborsRegressor(3).fit([[0], [1], [3]], [0, 0, 0])
    assert model.kneighbors(n_neighbors=2)[1].tolist() == [[1, 2], [0, 2], [1, 0]]
    with pytest.raises(ValueError, match="n_neighbors=3 is more"):
        model.kneighbors()


@pytest.mark.parametrize("d", [1, 50])
def test_rough_squares_keep_within_their_stated_error(d):
    X = np.random.default_rng(0).normal(size=(90, d)) + np.c_[[0, 0, 1e7] * 30]
    [(_, squares, slack)] = _distances.rough_squares(X, X)
    allowed = slack[:, None] + _distances.rounding(d) * np.abs(squares)
    assert np.all(np.abs(squares - cdist(X, X, "sqeuclidean")) <= allowed)
