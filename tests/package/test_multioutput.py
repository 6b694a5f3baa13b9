import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx
from scipy import sparse
from sklearn import multioutput as theirs
from sklearn.compose import make_column_transformer
from sklearn.datasets import make_multilabel_classification
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import KFold, cross_val_score
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC

from mini_ml import LogisticRegression
from mini_ml.multioutput import MultiOutputClassifier, MultiOutputModel

X, Y = make_multilabel_classification(90, n_features=8, n_classes=3, random_state=0)
LINE = [[1], [2], [3], [4]]


@pytest.mark.parametrize("learner, Y", [(LogisticRegression(), Y), (GaussianNB(), Y.cumsum(1))])
def test_the_classifier_agrees_with_scikit_learn(learner, Y):
    model = MultiOutputClassifier(learner).fit(X, Y)
    reference = theirs.MultiOutputClassifier(learner).fit(X, Y)
    assert_array_equal(model.predict(X), reference.predict(X), strict=True)
    assert model.score(X, Y) == approx(reference.score(X, Y))
    for j in range(3):
        assert_array_equal(model.classes_[j], reference.classes_[j])
        assert_allclose(model.predict_proba(X)[j], reference.predict_proba(X)[j])


def test_one_regressor_for_all_columns_agrees_with_scikit_learn():
    features, values = X[:, :5], X[:, 5:] / 3
    model = MultiOutputModel(Ridge()).fit(features, values)
    reference = theirs.MultiOutputRegressor(Ridge()).fit(features, values)
    assert_allclose(model.predict(features), reference.predict(features))
    assert model.score(features, values) == approx(reference.score(features, values))


def test_a_constant_column_is_predicted_with_certainty():
    pixels = np.column_stack([Y[:, 0], np.full(90, 255)]).astype(np.uint8)
    model = MultiOutputClassifier(LogisticRegression()).fit(X, pixels)
    assert_array_equal(model.predict(X)[:, 1], pixels[:, 1], strict=True)
    assert_array_equal(model.predict_proba(X)[1], np.ones((90, 1)), strict=True)
    assert model.classes_[1].tolist() == [255]


@pytest.mark.parametrize("pair", [["no", "yes"], [False, True], [2**60 + 1, 2**60 + 3]])
@pytest.mark.parametrize("form", [list, pd.DataFrame, lambda Y: np.array(Y, dtype=object)])
def test_mixed_targets_come_back_unharmed(pair, form):
    targets = form([[pair[0], 1.5], [pair[0], 2.5], [pair[1], 3.5], [pair[1], 4.5]])
    model = MultiOutputModel([LogisticRegression(), LinearRegression()]).fit(LINE, targets)
    labels, values = model.predict([[0], [5]]).T.tolist()
    assert labels == pair and type(labels[0]) is type(pair[0])
    assert values == approx([0.5, 5.5])
    assert model.score(LINE, targets) == approx(1)


def test_columns_of_a_frame_keep_their_own_labels_and_are_matched_by_position():
    targets = pd.DataFrame(
        {
            "word": pd.Categorical(["a", "a", "b", "b"]),
            "flag": pd.array([True, True, False, False], dtype="boolean"),
            "count": pd.array([2, 2, 7, 7], dtype="Int64"),
        },
        index=[3, 2, 1, 0],
    )
    model = MultiOutputClassifier(LogisticRegression()).fit(LINE, targets)
    assert repr(model.predict([[0], [5]]).tolist()) == "[['a', True, 2], ['b', False, 7]]"
    assert model.score(LINE, targets) == 1


def test_the_learner_gets_frames_text_and_sparse_matrices():
    words, targets = ["red", "blue"] * 3, [[0, 1, 0], [1, 0, 0]] * 3
    for table, *steps in [
        (pd.DataFrame({"w": words}), make_column_transformer((OneHotEncoder(), ["w"])), SVC()),
        (words, CountVectorizer(), MultinomialNB()),
        (sparse.csr_matrix(targets), MultinomialNB()),
    ]:
        model = MultiOutputClassifier(make_pipeline(*steps)).fit(table, targets)
        assert model.predict(table).tolist() == targets


def test_probabilities_are_offered_only_if_the_learner_has_them():
    assert not hasattr(MultiOutputClassifier(SVC()), "predict_proba")


def test_estimators_must_suit_the_columns():
    with pytest.raises(ValueError, match="3 columns, but 2 estimators"):
        MultiOutputModel([Ridge(), Ridge()]).fit(X, Y)
    with pytest.raises(ValueError, match="Use MultiOutputModel"):
        MultiOutputClassifier(Ridge()).fit(X, Y)


@pytest.mark.parametrize("wrapper", [MultiOutputClassifier, MultiOutputModel])
def test_unusable_targets_name_their_cause_and_leave_the_model_as_it_was(wrapper):
    model, frame = wrapper(LogisticRegression()), pd.DataFrame(X, columns=list("abcdefgh"))
    before = model.fit(frame, Y).predict(frame)
    for call, cause in [
        (lambda: model.fit(X, Y[:, 0]), "column for each output"),
        (lambda: model.fit(X, Y + [0, 0.5, 0]), "Column 1 of Y holds continuous"),
        (lambda: model.fit(X, Y + [0, 0, np.nan]), "Column 2 of Y has 90 missing"),
        (lambda: model.score(frame, Y[:, :2]), "shape|columns"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()
    assert_array_equal(model.predict(frame), before)


def test_a_list_of_estimators_survives_a_pipeline_and_cross_validation():
    targets = np.column_stack([Y[:, 0], X[:, 0] / 2]).astype(object)
    model = make_pipeline(StandardScaler(), MultiOutputModel([SVC(), LinearRegression()]))
    accuracy = cross_val_score(make_pipeline(StandardScaler(), SVC()), X, Y[:, 0], cv=KFold(3))
    assert_allclose(cross_val_score(model, X, targets, cv=KFold(3)), (accuracy + 1) / 2)
