"""Inputs that carry labels of their own, and categories that only seem to be new."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import mini_ml as ml

having = pytest.mark.having
rng = np.random.default_rng(0)
X = pd.DataFrame(rng.integers(4, size=(40, 3)), columns=[2021, 2022, 2023])
y = pd.Series(np.arange(40) % 2)
Y = pd.DataFrame({"a": y, "b": 1 - y})
P = pd.Series({"a": 0.9, "b": 0.1})


def test_targets_indexed_in_another_order_are_taken_by_position_with_a_warning(entry):
    target, turned = pd.DataFrame(entry.target(y)), X.set_axis(X.index[::-1])
    with pytest.warns(UserWarning, match="same index in different orders") as caught:
        model = entry.new().fit(turned, target)
        model.score(turned, target)
    assert [warning.filename for warning in caught] == [__file__] * 2
    assert_allclose(entry.output(model, X), entry.output(entry.fit(X, y), X))
    entry.new().fit(turned, target.set_axis(turned.index)).score(X.set_axis(X.index + 9), target)


@having("weights")
def test_weights_indexed_in_another_order_draw_the_warning(entry):
    with pytest.warns(UserWarning, match="same index in different orders"):
        entry.new().fit(X, entry.target(y), sample_weight=(y + 1)[::-1])


@pytest.mark.parametrize(
    "name",
    [name for name in ml.__all__ if name.endswith(("_score", "_curve", "_loss", "_matrix"))]
    + ["information_gain", "gain_ratio"],
)
def test_a_measure_of_two_series_indexed_in_different_orders_warns_once(name):
    with pytest.warns(UserWarning, match="same index in different orders") as caught:
        getattr(ml, name)(y, y.set_axis(y.index[::-1]))
    assert [warning.filename for warning in caught] == [__file__]


def code(labels):
    table = pd.DataFrame([[1], [0]], index=labels)
    return ml.OutputCodeClassifier(ml.GaussianNB(), code=table).fit(X, y.map({0: "a", 1: "b"}))


BY_LABEL = {
    "kl": lambda labels: ml.kl_divergence(P, P.set_axis(labels)),
    "cross-entropy": lambda labels: ml.cross_entropy(P, P.set_axis(labels)),
    "joint": lambda labels: ml.kl_divergence(Y.T, Y.T.set_axis(labels)),
    "posterior": lambda labels: ml.posterior(P, P.set_axis(labels)),
    "costs": lambda labels: ml.bayes_decision(P, pd.DataFrame([[0, 1], [50, 0]], index=labels)),
    "auc": lambda labels: ml.roc_auc_score(Y, Y.set_axis(labels, axis=1)),
    "precision": lambda labels: ml.average_precision_score(Y, Y.set_axis(labels, axis=1)),
    "one-hot": lambda labels: ml.log_loss(Y, Y.set_axis(labels, axis=1)),
    "log loss": lambda labels: ml.log_loss(Y.idxmax(axis=1), Y.set_axis(labels, axis=1)),
    "priors": lambda labels: ml.GaussianNB(priors=P.set_axis(labels)).fit(X, Y.idxmax(axis=1)),
    "code": code,
}


@pytest.mark.parametrize("use", BY_LABEL.values(), ids=BY_LABEL)
def test_labels_that_disagree_are_named_and_mere_numbering_is_not(use):
    use(["a", "b"]), use(range(2))
    with pytest.raises(ValueError, match=r"order differs.*\['a', 'b'\]"):
        use(["b", "a"])
    with pytest.raises(ValueError, match=r"\['b', 'c'\] where \['a', 'b'\]"):
        use(["b", "c"])


@pytest.mark.parametrize(
    "samples", [("aaaaaabbbc", "ddddddbbba"), ("aab", "ccd"), ([0, 0, 1], [1, 1, 2])]
)
def test_counts_of_different_outcomes_are_not_compared_by_position(samples):
    with pytest.raises(ValueError, match="same labels"):
        ml.kl_divergence(*(pd.Series(list(s)).value_counts() for s in samples))


def test_a_missing_outcome_is_a_label_like_any_other():
    counts = partial(pd.Series([1, 1, np.nan]).value_counts, dropna=False)
    assert ml.kl_divergence(counts(), counts()) == 0


def test_scores_may_go_by_names_of_their_own():
    assert ml.roc_auc_score(Y, Y.add_prefix("p_")) == 1


def test_numbered_columns_that_have_shifted_are_named(entry):
    with pytest.raises(ValueError, match=r"\[2022, 2023, 2024\] where \[2021, 2022, 2023\]"):
        entry.fit(X, y).predict(X.set_axis(X.columns + 1, axis=1))


@having("categories")
@pytest.mark.parametrize(
    ("known", "asked"),
    [
        (np.float32([0.1, 0.2]), [0.1, 0.2]),
        (np.float32([0.1, 0.5]), [0.1, 0.5]),
        (["Yes", "No"], ["yes", "No"]),
        (["Yes", "No"], ["Yes ", "No"]),
        (["01", "x"], [1, "x"]),
        (["sun", "rain"], ["fog", "fog"]),
    ],
)
def test_a_respelt_category_or_a_column_of_new_ones_is_named(entry, known, asked):
    model = entry.fit(pd.DataFrame({"a": known}).iloc[[0, 1, 1]], [0, 1, 1])
    with pytest.warns(UserWarning, match=rf"Column ('a'|0) of X has \[{asked[0]!r}") as caught:
        p = model.predict_proba(pd.DataFrame({"a": asked}))
    assert caught[0].filename == __file__
    assert_allclose(p[0], [1 / 3, 2 / 3])


@having("categories")
def test_one_new_category_among_known_ones_is_ordinary(entry):
    model = entry.fit([[1000001], [1000002], [1000002]], [0, 1, 1])
    assert_allclose(model.predict_proba([[1000003], [1000001]])[0], [1 / 3, 2 / 3])
