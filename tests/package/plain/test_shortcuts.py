"""The shortcuts give the answers of the long way round."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial import KDTree

from mini_ml import plain


def test_counting_into_bins_gives_the_gains_of_sorting():
    rng = np.random.default_rng(0)
    x, Y = rng.choice([-1.5, 0, 2, 3, 7], 60), rng.normal(size=(60, 3))
    bins, node = plain.bin_edges(x).searchsorted(x), x != 2  # a node may lack a value
    last, gains = plain.binned_gains(bins[node], Y[node])
    assert last.tolist() == [0, 1, 3]
    assert_allclose(gains, plain.split_gains(x[node], Y[node])[1])


def test_bins_hold_equally_many_rows_however_skewed_the_feature():
    x = 2.0 ** np.arange(12)
    assert plain.bin_edges(x, 3).tolist() == [12, 192]


@pytest.mark.parametrize(("d", "least", "most"), [(2, 0, 0.1), (20, 0.9, 1)])
def test_a_kd_tree_finds_the_neighbours_and_skips_much_only_in_few_dimensions(d, least, most):
    X, Q = np.split(np.random.default_rng(0).random((505, d)), [500])
    root = plain.kd_tree(X)
    for q in Q:
        rows, opened, skipped = plain.kd_search(q, X, root, k=3)
        assert_array_equal(rows, KDTree(X).query(q, 3)[1])
        assert sorted(row for box in opened + skipped for row in box.rows) == list(range(500))
        assert least <= sum(len(box.rows) for box in opened) / 500 <= most
