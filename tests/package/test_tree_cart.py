import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import entropy
from sklearn import tree as reference
from sklearn.datasets import make_classification, make_regression

from mini_ml import plain
from mini_ml._base import clone
from mini_ml._numerics import distances, grow
from mini_ml.datasets import loan_applications
from mini_ml.tree import DecisionTreeClassifier, DecisionTreeRegressor

CRITERIA = ["gini", "entropy", "squared_error"]


def ours(criterion, **arguments):
    kind = DecisionTreeRegressor if criterion == "squared_error" else DecisionTreeClassifier
    return kind(criterion=criterion, **arguments)


def theirs(model):
    return getattr(reference, type(model).__name__)(**model.get_params() | {"random_state": 0})


def untied(criterion, n=400):
    """Data that single precision holds exactly, with random weights to prevent tied splits."""
    if criterion == "squared_error":
        X, y = make_regression(n, 5, noise=40, random_state=0)
    else:
        X, y = make_classification(n, 5, n_informative=3, n_classes=3, flip_y=0.3, random_state=0)
    return X.astype(np.float32), y, np.random.default_rng(0).uniform(0.5, 2, n)


def impurity(criterion, y, w):
    if criterion == "squared_error":
        return np.average((y - np.average(y, weights=w)) ** 2, weights=w)
    p = np.bincount(y, w) / w.sum()
    return 1 - p @ p if criterion == "gini" else entropy(p, base=2)


def exhaustive_split(criterion, X, y, w, least):
    best, split = np.inf, (-1, np.nan)
    for j, x in enumerate(X.T if np.ptp(y) else []):
        values = np.unique(x)
        for threshold in (values[:-1] + values[1:]) / 2:
            sides = [x <= threshold, x > threshold]
            cost = sum(w[s].sum() * impurity(criterion, y[s], w[s]) for s in sides)
            if min(s.sum() for s in sides) >= least and cost < best - 1e-9:
                best, split = cost, (j, threshold)
    return split


@settings(derandomize=True, deadline=None, max_examples=120)
@given(st.sampled_from(CRITERIA), st.integers(0, 10**6), st.integers(1, 3), st.booleans())
def test_every_node_has_the_first_best_split_of_an_exhaustive_search(
    criterion, seed, least, weighted
):
    rng = np.random.default_rng(seed)
    n = rng.integers(2, 30)
    X, y = rng.integers(4, size=(n, 3)), np.append([0, 1], rng.integers(2 + seed % 2, size=n - 2))
    w = rng.choice([0.1, 0.3, 2], n) if weighted else np.ones(n)
    tree = ours(criterion, min_samples_leaf=least).fit(X, y, w).tree_
    stack = [(0, np.arange(n))]
    while stack:
        t, rows = stack.pop()
        j, threshold = exhaustive_split(criterion, X[rows], y[rows], w[rows], least)
        assert_array_equal([tree.feature[t], tree.threshold[t]], [j, threshold])
        assert tree.impurity[t] == pytest.approx(impurity(criterion, y[rows], w[rows]))
        if j >= 0:
            left = X[rows, j] <= threshold
            stack += [(tree.children_left[t], rows[left]), (tree.children_right[t], rows[~left])]


def mixed_table(n, rng):
    """Columns that are counted, with two values or several, and columns that are sorted."""
    return np.column_stack([rng.integers(k, size=n) for k in (40, 2, 1, 5, 10**6, 2, 3)]) * 1.0


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize(
    ("K", "least", "weights"), [(2, 1, [1]), (3, 3, [0.1, 2]), (12, 2, [0.3, 1])]
)
def test_counting_and_sorting_in_any_mixture_find_the_first_best_split(
    criterion, K, least, weights, monkeypatch
):
    monkeypatch.setattr(distances, "_BLOCK", 20_000)
    rng = np.random.default_rng(K)
    X, y, w = mixed_table(150, rng), rng.integers(K, size=150), rng.choice(weights, 150)
    sorted_only = ours(criterion, min_samples_leaf=least).fit(X, y, w).tree_
    monkeypatch.setattr(grow, "_WORTH_A_CALL", 0)
    tree = ours(criterion, min_samples_leaf=least).fit(X, y, w).tree_
    assert_array_equal([tree.feature, tree.threshold], [sorted_only.feature, sorted_only.threshold])
    for rows, nodes in list(tree.descend(X))[:3]:
        for t in set(nodes):
            at = rows[nodes == t]
            expected = exhaustive_split(criterion, X[at], y[at], w[at], least)
            assert_array_equal([tree.feature[t], tree.threshold[t]], expected)


@pytest.mark.parametrize("K", [2, 30])
def test_a_tree_on_one_hot_columns_is_the_plain_tree(K):
    rng = np.random.default_rng(0)
    X, Q = (np.c_[mixed_table(n, rng), np.eye(12)[rng.integers(12, size=n)]] for n in (600, 200))
    y = rng.integers(K, size=600)
    model, other = (
        kind(min_samples_leaf=5).fit(X, y)
        for kind in (DecisionTreeClassifier, plain.DecisionTreeClassifier)
    )
    assert_allclose(model.predict_proba(Q), other.predict_proba(Q))


def test_a_column_with_more_values_than_16_bits_hold_is_split_exactly():
    x = np.random.default_rng(0).permutation(70_000)
    model = DecisionTreeRegressor(max_depth=2).fit(x[:, None], 9.0 * (x > 66_000) + (x > 69_000))
    assert model.tree_.threshold[model.tree_.splits].tolist() == [66_000.5, 69_000.5]


@pytest.mark.parametrize("layout", [np.asfortranarray, lambda X: np.repeat(X, 2, axis=1)[:, ::2]])
def test_the_layout_of_a_table_in_memory_changes_no_leaf(layout):
    X, y, _ = untied("gini", 100)
    X = X.astype(float)
    leaves = DecisionTreeClassifier().fit(X, y).apply(X)
    assert_array_equal(DecisionTreeClassifier().fit(layout(X), y).apply(layout(X)), leaves)


@pytest.mark.parametrize(
    ("j", "value", "gini"),
    [
        (0, "young", 0.44),
        (0, "middle", 0.48),
        (0, "old", 0.44),
        (1, "yes", 0.32),
        (2, "yes", 0.2667),
        (3, "excellent", 0.3636),
        (3, "good", 0.4741),
        (3, "fair", 0.32),
    ],
)
def test_splits_of_the_loan_table_leave_the_published_gini(j, value, gini):
    X, y, _ = loan_applications()
    path = DecisionTreeClassifier().cost_complexity_pruning_path(X[:, [j]] == value, y)
    assert path.impurities[0] == pytest.approx(gini, abs=5e-5)


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize(
    "limit", [{"max_depth": 3}, {"min_samples_split": 60}, {"ccp_alpha": 0.02}]
)
def test_trees_and_pruning_paths_equal_scikit_learns(criterion, limit):
    X, y, w = untied(criterion)
    model = ours(criterion, min_samples_leaf=12, **limit).fit(X, y, w)
    other = theirs(model).fit(X, y, w)
    new = np.random.default_rng(1).normal(size=(500, 5)).astype(np.float32)
    method = "predict" if criterion == "squared_error" else "predict_proba"
    assert_allclose(getattr(model, method)(new), getattr(other, method)(new))
    assert_allclose(model.feature_importances_, other.feature_importances_)
    assert (model.get_depth(), model.get_n_leaves()) == (other.get_depth(), other.get_n_leaves())
    path, expected = (m.cost_complexity_pruning_path(X, y, w) for m in (model, other))
    assert_allclose(path.ccp_alphas, expected.ccp_alphas)
    assert_allclose(path.impurities, expected.impurities)


def test_each_alpha_gives_the_cheapest_subtree_by_dynamic_programming():
    X, y, _ = untied("gini", 120)
    tree = DecisionTreeClassifier().fit(X, y).tree_
    alphas = DecisionTreeClassifier().cost_complexity_pruning_path(X, y).ccp_alphas
    assert (np.diff(alphas) >= 0).all()
    for alpha in alphas[1:]:
        best = [(cost + alpha, 1) for cost in tree.impurity * tree.n_node_samples / 120]
        for t in tree.splits[::-1]:
            below = np.add(best[tree.children_left[t]], best[tree.children_right[t]])
            best[t] = below if below[0] < best[t][0] - 1e-12 else best[t]
        assert DecisionTreeClassifier(ccp_alpha=alpha).fit(X, y).get_n_leaves() == best[0][1]


@pytest.mark.parametrize("criterion", CRITERIA)
def test_pruning_picks_the_smallest_subtree_that_is_best_on_validation_data(criterion):
    X, y, _ = untied(criterion, 200)
    train, valid = (X[:80], y[:80]), (X[80:], y[80:])
    full = ours(criterion).fit(*train)
    alphas = full.cost_complexity_pruning_path(*train).ccp_alphas
    refits = [ours(criterion, ccp_alpha=alpha).fit(*train) for alpha in alphas]
    best = max(refits, key=lambda model: (model.score(*valid), -model.get_n_leaves()))
    pruned = full.pruned(*valid)
    assert pruned.rules() == best.rules() == clone(pruned).fit(*train).rules()
    assert pruned.get_n_leaves() < full.get_n_leaves()
    assert full.ccp_alpha == 0


@pytest.mark.parametrize("criterion", CRITERIA)
def test_row_order_changes_nothing_and_weights_count_as_repeats(criterion):
    rng = np.random.default_rng(0)
    X, y, w = rng.integers(5, size=(300, 4)), rng.integers(3, size=300), rng.integers(4, size=300)
    rows = rng.permutation(np.repeat(np.arange(300), w))
    expected = ours(criterion).fit(X[rows], y[rows]).tree_
    for scale in 1, 0.1, 1e-200:
        tree = ours(criterion).fit(X, y, w * scale).tree_
        assert_array_equal(tree.feature, expected.feature)
        assert_array_equal(tree.threshold, expected.threshold)
        assert_allclose(tree.value, expected.value)


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize(
    "x",
    [
        [20240301, 20240302, 20240303, 20240304],
        [1e-9, 3e-9],
        [1 + 2**-52, 1 + 2**-51],
        1.7e9 + np.array([0, 3, 7, 12]),
        np.array([100, 200, 250], dtype=np.uint8),
    ],
)
def test_a_threshold_parts_the_closest_values(criterion, x):
    X, y = np.array(x)[:, None], [0] * (len(x) - 1) + [1]
    model = ours(criterion).fit(X, y)
    assert_array_equal(model.predict(X), y)
    assert x[-2] <= model.tree_.threshold[0] < x[-1]
    assert x[-2] <= float(model.rules()[0].conditions[0].split()[-1]) < x[-1]


def test_units_and_offsets_change_no_split():
    X, y, _ = untied("squared_error")
    X, y = np.round(X.astype(float) * 100), np.round(y)
    leaves = DecisionTreeRegressor().fit(X, y).apply(X)
    moved = X * [1e-9, 1, 1e9, 1, 1] + [0, 1.7e12, 0, 0, 0]
    for target in y + 1e13, y * 1e-200, y * 1e100:
        assert_array_equal(DecisionTreeRegressor().fit(moved, target).apply(moved), leaves)


def test_huge_targets_in_one_branch_do_not_blur_the_other():
    X, y, _ = untied("squared_error", 100)
    both = DecisionTreeRegressor().fit(np.vstack([X - 100, X]), np.append(1e15 + 1e11 * y, y))
    new = np.random.default_rng(0).normal(size=(300, 5))
    assert_array_equal(both.predict(new), DecisionTreeRegressor().fit(X, y).predict(new))


def test_equal_rows_give_a_leaf_with_the_class_shares():
    model = DecisionTreeClassifier().fit([[1, 2]] * 4, ["a", "b", "b", "b"])
    assert model.predict_proba([[0, 0]]).tolist() == [[0.25, 0.75]]
    assert model.feature_importances_.tolist() == [0, 0]
    assert str(model.pruned([[1, 2]], ["a"]).rules()) == "always b"


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("max_features", [None, 1, 0.5, "sqrt", "log2"])
def test_xor_is_fitted_and_a_constant_column_is_ignored(criterion, max_features):
    X, y = [[7, 0, 0], [7, 0, 1], [7, 1, 0], [7, 1, 1]], [0, 1, 1, 0]
    model = ours(criterion, max_features=max_features, random_state=0).fit(X, y)
    assert model.predict(X).tolist() == y
    assert 0 not in model.tree_.feature


def test_a_very_deep_tree_fits_predicts_prints_prunes_and_pickles():
    x = np.arange(3000)
    model = pickle.loads(pickle.dumps(DecisionTreeClassifier().fit(x[:, None], x % 2)))
    assert model.get_depth() == 2999
    assert_array_equal(model.predict(x[:, None]), x % 2)
    assert str(model.rules()).splitlines()[-2] == "if x0 > 2997.5 and x0 <= 2998.5 then 0"
    assert model.pruned(x[:, None], 0 * x).get_n_leaves() == 1


def test_pruning_refuses_labels_of_another_kind_and_other_columns():
    X = pd.DataFrame({"a": [1, 2], "b": [3, 4]})
    model = DecisionTreeClassifier().fit(X, [0, 1])
    with pytest.raises(ValueError, match="text and numbers"):
        model.pruned(X, ["0", "1"])
    with pytest.raises(ValueError, match="order"):
        model.pruned(X[["b", "a"]], [0, 1])


@pytest.mark.parametrize(
    ("max_features", "d"), [(0.5, 10), (0.01, 10), (1.0, 4), ("sqrt", 3), ("sqrt", 10), ("log2", 1)]
)
def test_a_share_or_a_rule_for_max_features_means_what_it_does_in_scikit_learn(max_features, d):
    X, y = make_regression(60, d, random_state=0)
    model = DecisionTreeRegressor(max_features=max_features, random_state=0)
    counted = clone(model).set_params(max_features=theirs(model).fit(X, y).max_features_)
    assert model.fit(X, y).rules() == counted.fit(X, y).rules()


def test_a_share_of_the_features_is_at_most_one():
    with pytest.raises(ValueError, match="max_features must"):
        DecisionTreeRegressor(max_features=1.5).fit([[0], [1]], [0, 1])


def test_an_infinite_price_prunes_to_the_root():
    model = DecisionTreeRegressor(ccp_alpha=np.inf).fit([[0], [1]], [0, 1])
    assert model.predict([[0], [1]]).tolist() == [0.5, 0.5]


def test_limbs_of_equal_price_tie_despite_rounding():
    y = (10 * np.c_[:8] + [0.1, 0.2]).ravel()  # eight pairs, each 0.1 apart
    alphas = DecisionTreeRegressor().cost_complexity_pruning_path(np.c_[:16], y).ccp_alphas
    assert len(set(alphas[1:9])) == 1
    assert_allclose(alphas[1], 2 * 0.05**2 / 16)


def test_rules_round_a_threshold_to_three_digits_unless_asked_not_to():
    model = DecisionTreeRegressor().fit([[0], [2.46875]], [0, 1])
    assert model.rules()[0].conditions == ("x0 <= 1.23",)
    assert model.rules(exact=True)[0].conditions == ("x0 <= 1.234375",)


@pytest.mark.parametrize("node", range(3))
def test_a_node_whose_children_are_cut_off_predicts_as_a_leaf(node):
    X, y = np.c_[:4], [0, 1, 10, 12]
    model = DecisionTreeRegressor().fit(X, y)
    model.tree_.children_left[node] = model.tree_.children_right[node] = -1
    means = [[5.75] * 4, [0.5, 0.5, 10, 12], [0, 1, 11, 11]]
    assert_allclose(model.predict(X), means[node])
