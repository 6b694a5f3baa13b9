import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from sklearn.metrics import mutual_info_score

from mini_ml import datasets
from mini_ml.information import (
    conditional_entropy,
    cross_entropy,
    entropy,
    gain_ratio,
    gaussian_entropy,
    gini,
    information_gain,
    kl_divergence,
    mutual_information,
    self_information,
)

COVER_AND_THOMAS = np.array([[4, 2, 1, 1], [2, 4, 1, 1], [2, 2, 2, 2], [8, 0, 0, 0]])  # rows: Y


def test_cover_and_thomas_table_is_reproduced_by_conditioning_on_the_row():
    joint = COVER_AND_THOMAS
    assert entropy(joint.sum(axis=0)) == approx(7 / 4)
    assert entropy(joint.sum(axis=1)) == approx(2)
    assert entropy(joint) == approx(27 / 8)
    assert conditional_entropy(joint) == approx(11 / 8)
    assert conditional_entropy(joint.T) == approx(13 / 8)
    assert mutual_information(joint) == approx(3 / 8)
    assert mutual_information(joint.T / 32) == approx(3 / 8)


@pytest.mark.parametrize("base", [2, np.e, 10])
@pytest.mark.parametrize("seed", range(5))
def test_measures_agree_with_scipy(base, seed):
    rng = np.random.default_rng(seed)
    p, q = rng.integers(0, 4, size=(4, 5)), rng.random((4, 5))
    p[1] = 0
    H, KL = stats.entropy(p.ravel(), base=base), stats.entropy(p.ravel(), q.ravel(), base=base)
    independent = np.outer(p.sum(axis=1), p.sum(axis=0)).ravel()
    assert entropy(p, base=base) == approx(H)
    assert kl_divergence(p, q, base=base) == approx(KL)
    assert cross_entropy(p, q, base=base) == approx(H + KL)
    assert conditional_entropy(p, base=base) == approx(H - stats.entropy(p.sum(axis=1), base=base))
    assert mutual_information(p, base=base) == approx(stats.entropy(p.ravel(), independent, base))
    assert self_information(1 / base**3, base=base) == approx(3)


def test_kl_divergence_is_not_symmetric():
    assert kl_divergence([0.5, 0.5], [0.75, 0.25]) == approx(0.2075, abs=5e-5)
    assert kl_divergence([0.75, 0.25], [0.5, 0.5]) == approx(0.1887, abs=5e-5)


def test_certainty_has_zero_entropy_and_the_impossible_is_infinitely_surprising():
    assert str(entropy([1, 0])) == str(conditional_entropy(np.eye(2))) == "0.0"
    assert kl_divergence([0.5, 0.5], [1, 0]) == cross_entropy([0.5, 0.5], [1, 0]) == np.inf
    assert kl_divergence([1, 0], [1, 0]) == cross_entropy([1, 0], [1, 0]) == 0


def test_rounding_never_makes_a_divergence_negative():
    rng = np.random.default_rng(0)
    for p, q in rng.random((100, 2, 5)):
        assert 0 <= mutual_information(np.outer(p, q)) < 1e-14
        assert 0 <= kl_divergence(p, 3 * p) < 1e-14


def test_tiny_probabilities_and_small_integer_counts_are_safe():
    assert mutual_information([[1, 0], [0, 1e-200]]) / 1e-200 == approx(200 * np.log2(10))
    assert entropy(np.array([200, 200], dtype=np.uint8)) == 1


def test_gaussian_entropy_agrees_with_scipy():
    A = np.random.default_rng(0).normal(size=(4, 4))
    expected = stats.multivariate_normal(cov=A @ A.T).entropy()
    assert gaussian_entropy(A @ A.T, base=np.e) == approx(expected)
    assert gaussian_entropy(9) == approx(stats.norm(scale=3).entropy() / np.log(2))
    assert gaussian_entropy(np.diag([1, 4]), base=np.e) == approx(3.531, abs=5e-4)


def test_mixed_units_shift_gaussian_entropy_by_the_log_of_the_scale():
    cov, scale = np.array([[2, 1], [1, 3]]), np.array([2.0**40, 2.0**-30])
    assert gaussian_entropy(cov * np.outer(scale, scale)) == approx(gaussian_entropy(cov) + 10)


def test_a_direction_with_no_variance_gives_minus_infinity():
    x, y = np.random.default_rng(0).normal(size=(2, 50))
    for cov in 0, np.diag([1, 0]), np.cov([x, y, 0.3 * x + y]):
        assert gaussian_entropy(cov) == -np.inf


def test_lis_gains_and_gain_ratios_are_reproduced():
    X, y, _ = datasets.loan_applications()
    assert [information_gain(x, y) for x in X.T] == approx([0.0830, 0.3237, 0.42, 0.363], abs=5e-5)
    assert [gain_ratio(x, y) for x in X.T] == approx([0.0524, 0.3524, 0.4325, 0.2319], abs=5e-5)
    assert information_gain(range(15), y) == approx(0.9710, abs=5e-5)
    assert gain_ratio(range(15), y) == approx(0.249, abs=5e-4)


def test_lis_gini_values_are_reproduced():
    X, y, _ = datasets.loan_applications()
    for j, value, expected in [(0, "young", 0.44), (2, "yes", 0.2667), (3, "good", 0.4741)]:
        sides = [y[X[:, j] == value], y[X[:, j] != value]]
        after = sum(len(s) * gini(np.unique(s, return_counts=True)[1]) for s in sides) / 15
        assert after == approx(expected, abs=5e-5)


@pytest.mark.parametrize("table", [datasets.weather, datasets.customers])
def test_quinlans_gains_are_reproduced(table):
    X, y, _ = table()
    assert entropy(np.unique(y, return_counts=True)[1]) == approx(0.9403, abs=5e-5)
    gains = [information_gain(x, y) for x in X.T]
    assert gains == approx([0.2467, 0.0292, 0.1518, 0.0481], abs=5e-5)


def test_gain_is_mutual_information_whatever_the_categories_are_called():
    x, y = np.random.default_rng(0).integers(3, size=(2, 60))
    shuffled = pd.Series(x, index=np.arange(60)[::-1], dtype="category")
    for feature in x, x / 2, shuffled, [["a", 1, "1"][v] for v in x], x[:, None]:
        assert information_gain(feature, y, base=np.e) == approx(mutual_info_score(x, y))


def test_a_constant_feature_gains_nothing():
    assert information_gain(["a", "a", "a"], [0, 1, 1]) == gain_ratio([7, 7, 7], [0, 1, 1]) == 0


@pytest.mark.parametrize(
    "call, cause",
    [
        (lambda: entropy([1.5, -0.5]), "negative"),
        (lambda: gini([0, 0]), "all zero"),
        (lambda: entropy([]), "empty"),
        (lambda: entropy(0.5), "each outcome"),
        (lambda: entropy([np.nan, 1]), "missing"),
        (lambda: entropy([np.inf, 1]), "infinity"),
        (lambda: entropy(["a", "b"]), "text"),
        (lambda: entropy([1, 1], base=1), "base"),
        (lambda: self_information(2), "between 0 and 1"),
        (lambda: kl_divergence([1, 1], [1]), "same outcomes"),
        (lambda: mutual_information([1, 1]), "table"),
        (lambda: gaussian_entropy(-1e-12), "never negative"),
        (lambda: gaussian_entropy([1, 4]), "np.diag"),
        (lambda: gaussian_entropy([[1, 2], [2, 1]]), "eigenvalue"),
        (lambda: gaussian_entropy([[1, 0.5], [0, 1]]), "symmetric"),
        (lambda: information_gain(["a", None], [0, 1]), "missing"),
        (lambda: information_gain([1, 2], [0, 1, 1]), "Unequal"),
        (lambda: gain_ratio([1, 2], [0.5, 1.2]), "continuous"),
    ],
)
def test_unusable_input_is_an_error_that_names_the_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
