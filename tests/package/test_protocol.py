"""Every estimator works with scikit-learn's tools. The table of estimators is in conftest.py."""

import inspect
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone, is_classifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.utils import all_estimators, get_tags
from sklearn.utils.estimator_checks import check_estimator

import mini_ml

X = np.random.default_rng(0).integers(5, size=(90, 3)).astype(float)
y = 1 * (X[:, 0] > X[:, 2])
FOLDS = KFold(3)


def test_the_table_holds_every_estimator_that_is_exported(estimators):
    exported = [name for name in mini_ml.__all__ if hasattr(getattr(mini_ml, name), "fit")]
    assert sorted(type(entry.model).__name__ for entry in estimators) == sorted(exported)


def test_the_table_tells_the_truth(entry):
    assert entry.has("classifier") == is_classifier(entry.model)
    assert entry.has("proba") == hasattr(entry.model, "predict_proba")
    assert entry.has("categories") == get_tags(entry.model).input_tags.categorical


def test_defaults_are_scikit_learns_but_for_the_documented_ones():
    def defaults(kind):
        return {name: p.default for name, p in inspect.signature(kind).parameters.items()}

    different = {
        (name, argument)
        for name, theirs in all_estimators()
        if name in mini_ml.__all__
        for argument, value in defaults(getattr(mini_ml, name)).items()
        if defaults(theirs).get(argument, value) != value
    }
    assert different == {
        *[("LogisticRegression", name) for name in ["solver", "tol", "max_iter"]],
        ("SVC", "max_iter"),
        ("CalibratedClassifierCV", "estimator"),
    }


@pytest.mark.filterwarnings("ignore:Estimator .* does not inherit from")
def test_scikit_learns_checks_fail_on_the_deliberate_differences_and_no_others(entry, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")  # or one check is skipped
    results = check_estimator(entry.model, on_fail=None, on_skip=None)
    others = {r["check_name"]: r["exception"] for r in results if r["status"] != "passed"}
    assert len(results) > 30
    assert others.keys() == entry.expected_failures.keys(), others


def test_a_pipeline_gives_what_its_steps_give_by_hand(entry):
    pipeline = make_pipeline(MinMaxScaler(), entry.new()).fit(X, entry.target(y))
    scaled = X / 4
    assert_allclose(entry.output(pipeline, X), entry.output(entry.fit(scaled, y), scaled))


@pytest.mark.having("tunable")
def test_a_grid_search_finds_the_better_argument(entry):
    search = GridSearchCV(entry.model, entry.search, cv=FOLDS, error_score="raise")
    bad, good = search.fit(X, entry.target(y)).cv_results_["mean_test_score"]
    assert good > bad
    assert search.best_index_ == 1


@pytest.mark.having("classifier", without="columns")
def test_cross_validated_auc_ranks_the_second_class_first(entry):
    labels = np.array(["no", "yes"])[y]
    if not hasattr(entry.model, "decision_function") and not entry.has("proba"):
        with pytest.raises(AttributeError, match="decision_function, predict_proba"):
            cross_val_score(entry.model, X, labels, scoring="roc_auc", error_score="raise")
        return
    scores = cross_val_score(entry.model, X, labels, cv=FOLDS, scoring="roc_auc")
    for score, (train, test) in zip(scores, FOLDS.split(X), strict=True):
        output = entry.output(entry.fit(X[train], y[train]), X[test])
        ranking = output[:, 1] if entry.has("proba") else output
        assert score == pytest.approx(roc_auc_score(y[test], ranking), abs=0.01)
        assert score > 0.75


@pytest.mark.having("classifier columns")
def test_cross_validated_auc_of_equal_outputs_is_that_of_one(entry):
    both = cross_val_score(entry.model, X, entry.target(y), cv=FOLDS, scoring="roc_auc")
    assert_allclose(both, cross_val_score(entry.model.estimator, X, y, cv=FOLDS, scoring="roc_auc"))


def test_a_clone_forgets_the_fit_and_a_pickle_keeps_it(entry):
    model = entry.fit(X, y)
    assert vars(clone(model)).keys() == model.get_params(deep=False).keys()
    assert_array_equal(entry.output(pickle.loads(pickle.dumps(model)), X), entry.output(model, X))


def test_a_second_fit_leaves_nothing_of_the_first(entry):
    model = entry.fit(pd.DataFrame(X[:40, ::2], columns=["a", "b"]), 1 - y[:40])
    assert model.fit(X, entry.target(y)) is model
    assert vars(model).keys() == vars(entry.fit(X, y)).keys()
    assert_array_equal(entry.output(model, X), entry.output(entry.fit(X, y), X))


@pytest.mark.parametrize("order", ["C", "F"])
def test_fit_neither_changes_its_input_nor_depends_on_it_afterwards(entry, order):
    table, target = X.copy(order), entry.target(y).astype(float)
    model = entry.new().fit(table, target)
    before = entry.output(model, table)
    assert_array_equal(table, X)
    assert_array_equal(target, entry.target(y))
    table[:], target[:] = 0, 0
    assert_array_equal(entry.output(model, X.copy(order)), before)


def test_fit_leaves_its_arguments_and_numpys_global_state_alone(entry):
    model = entry.new()
    before = pickle.dumps((model.get_params(), np.random.get_state()))  # noqa: NPY002
    model.fit(X, entry.target(y))
    assert pickle.dumps((model.get_params(), np.random.get_state())) == before  # noqa: NPY002
