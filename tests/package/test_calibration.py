import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn import calibration, isotonic, metrics, naive_bayes
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.model_selection import KFold, PredefinedSplit, StratifiedKFold

import mini_ml as ml
from mini_ml import plain
from mini_ml._numerics.calibrators import stratified_folds
from mini_ml.calibration import CalibratedClassifierCV, brier_score_loss, calibration_curve

rng = np.random.default_rng(0)
p = rng.random(300).round(1)
happened = 1 * (rng.random(300) < p**2)
X, y = load_breast_cancer(return_X_y=True)
X = X[:, :2]


def test_the_brier_score_is_scikit_learns():
    w, words = rng.random(300), np.array(["no", "yes"])[happened]
    assert_allclose(plain.brier_score_loss(happened, p), metrics.brier_score_loss(happened, p))
    assert_allclose(
        brier_score_loss(words, p, sample_weight=w, pos_label="no"),
        metrics.brier_score_loss(words, p, sample_weight=w, pos_label="no"),
    )


@pytest.mark.parametrize("n_bins", [1, 5, 40])
def test_the_curve_is_scikit_learns_with_ties_on_the_edges_and_empty_bins(n_bins):
    for strategy in ("quantile", "uniform"):
        theirs = calibration.calibration_curve(happened, p, n_bins=n_bins, strategy=strategy)
        assert_allclose(calibration_curve(happened, p, n_bins=n_bins, strategy=strategy), theirs)
    assert_allclose(plain.calibration_curve(happened, p, n_bins), theirs)


@pytest.mark.parametrize("measure", [brier_score_loss, calibration_curve])
@pytest.mark.parametrize(
    ("labels", "said", "cause"),
    [
        (["no", "yes"], [0.1, 0.2], "pos_label"),
        ([0, 1, 2], [0.1, 0.2, 0.3], "more than two"),
        ([0, 1], [0.1, 1.2], "0 and 1|0 to 1"),
        ([0, 1], [0.1, np.nan], "missing"),
        ([0, 1], [[0.9, 0.1], [0.2, 0.8]], r"predict_proba\(X\)\[:, 1\]"),
        ([0, 1], [0.1], "Unequal lengths"),
    ],
)
def test_unusable_probabilities_are_named(measure, labels, said, cause):
    with pytest.raises(ValueError, match=cause):
        measure(labels, said)


def test_pooling_is_isotonic_regression():
    means, w = rng.normal(size=50) + np.arange(50) / 20, rng.random(50)
    assert_allclose(
        plain.pool_violators(means, w), isotonic.isotonic_regression(means, sample_weight=w)
    )


def test_the_folds_are_stratified_as_scikit_learns():
    labels = rng.choice(4, size=103, p=[0.1, 0.2, 0.3, 0.4])
    theirs = [test.tolist() for _, test in StratifiedKFold(4).split(labels, labels)]
    assert [test.tolist() for _, test in stratified_folds(labels, 4)] == theirs


@pytest.mark.parametrize("method", ["sigmoid", "isotonic"])
@pytest.mark.parametrize("learner", [ml.LinearDiscriminantAnalysis(), naive_bayes.GaussianNB()])
@pytest.mark.parametrize("load", [load_breast_cancer, load_wine])
@pytest.mark.parametrize("cv", [None, KFold(3, shuffle=True, random_state=0)])
def test_calibrated_probabilities_are_scikit_learns(method, learner, load, cv):
    table, labels = load(return_X_y=True, as_frame=True)
    table, labels = table.iloc[:, :2], labels.map(dict(enumerate("cab")))
    ours, theirs = (
        kind(learner, method=method, cv=cv).fit(table, labels).predict_proba(table * 1.01)
        for kind in (CalibratedClassifierCV, calibration.CalibratedClassifierCV)
    )
    assert_allclose(ours, theirs, atol=1e-4)  # their sigmoid is fitted to about this


@pytest.mark.parametrize("method", ["sigmoid", "isotonic"])
def test_weights_reach_the_learner_and_the_curves(method):
    w = np.random.default_rng(0).integers(1, 4, len(y))
    ours, theirs = (
        kind(naive_bayes.GaussianNB(), method=method).fit(X, y, w).predict_proba(X)
        for kind in (CalibratedClassifierCV, calibration.CalibratedClassifierCV)
    )
    assert_allclose(ours, theirs, atol=1e-4)


@pytest.mark.parametrize("method", ["sigmoid", "isotonic"])
def test_the_estimator_is_its_plain_reference(method):
    folds = list(PredefinedSplit(np.arange(len(y)) % 5).split())
    ours = CalibratedClassifierCV(ml.LogisticRegression(), method=method, cv=folds).fit(X, y)
    reference = plain.CalibratedClassifierCV(plain.LogisticRegression(), method).fit(X, y)
    assert_allclose(ours.predict_proba(X + 0.1), reference.predict_proba(X + 0.1), atol=1e-5)


@pytest.mark.parametrize(
    ("model", "labels", "w", "cause"),
    [
        (
            CalibratedClassifierCV(ml.GaussianNB()),
            np.arange(569) < 3,
            None,
            "True has 3 .*smaller cv",
        ),
        (CalibratedClassifierCV(ml.GaussianNB(), cv=KFold(3)), np.sort(y), None, "every class"),
        (CalibratedClassifierCV(ml.DecisionTreeRegressor()), y, None, "predict_proba"),
        (CalibratedClassifierCV(ml.KNeighborsClassifier()), y, np.ones(569), "no sample_weight"),
    ],
)
def test_what_cannot_be_calibrated_is_named(model, labels, w, cause):
    with pytest.raises(ValueError, match=cause):
        model.fit(pd.DataFrame(X), labels, w)
