import pickle
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.spatial.distance import pdist
from sklearn import multiclass as theirs
from sklearn.base import BaseEstimator, clone
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_iris, make_blobs
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC

from mini_ml import LogisticRegression, multiclass
from mini_ml.multiclass import OneVsOneClassifier, OneVsRestClassifier, OutputCodeClassifier

X, y = make_blobs(120, n_features=4, centers=4, cluster_std=4, random_state=0)


def output_code(learner):
    return OutputCodeClassifier(learner, random_state=0)


each_strategy = pytest.mark.parametrize(
    "strategy", [OneVsOneClassifier, OneVsRestClassifier, output_code]
)


class Dictated(BaseEstimator):
    """A learner whose score is whatever the query holds in a given column."""

    def __init__(self, column=0):
        self.column = column

    def fit(self, X, y):
        return self

    def predict(self, X):
        return (X[:, self.column] > 0).astype(int)


class DictatedScore(Dictated):
    def decision_function(self, X):
        return X[:, self.column]


class DictatedProbability(Dictated):
    def predict_proba(self, X):
        p = 1 / (1 + np.exp(-X[:, self.column]))
        return np.column_stack([1 - p, p])


def dictated(model, K, length):
    model.fit(np.zeros((K, length)), np.arange(K))
    for j, learner in enumerate(model.estimators_):
        learner.column = j
    return model


@pytest.mark.parametrize("learner", [LogisticRegression(), SVC()])
@pytest.mark.parametrize("name", ["OneVsOneClassifier", "OneVsRestClassifier"])
@pytest.mark.parametrize("labels", [y, y % 2])
def test_scores_and_predictions_agree_with_scikit_learn(name, learner, labels):
    model = globals()[name](learner).fit(X, labels)
    reference = getattr(theirs, name)(learner).fit(X, labels)
    assert len(model.estimators_) == len(reference.estimators_)
    assert_allclose(model.decision_function(X), reference.decision_function(X), atol=1e-9)
    assert_array_equal(model.predict(X), reference.predict(X))


@pytest.mark.parametrize("learner", [LogisticRegression(), GaussianNB()])
@pytest.mark.parametrize("labels", [y, y % 2])
def test_one_versus_rest_probabilities_agree_with_scikit_learn(learner, labels):
    model = OneVsRestClassifier(learner).fit(X, labels)
    reference = theirs.OneVsRestClassifier(learner).fit(X, labels)
    assert_allclose(model.predict_proba(X), reference.predict_proba(X), atol=1e-12)
    assert_array_equal(model.predict(X), reference.predict(X))


@each_strategy
@pytest.mark.parametrize("learner", [LogisticRegression(), SVC(), GaussianNB()])
def test_distinct_clusters_are_classified_without_error(strategy, learner):
    X, y = make_blobs(80, centers=10 * np.eye(4), cluster_std=0.5, random_state=0)
    assert strategy(learner).fit(X[:50], y[:50]).score(X[50:], y[50:]) == 1


def test_one_versus_rest_offers_only_what_its_learner_offers():
    assert not hasattr(OneVsRestClassifier(SVC()), "predict_proba")
    assert not hasattr(OneVsRestClassifier(GaussianNB()), "decision_function")


@pytest.mark.parametrize("learner", [DictatedScore(), DictatedProbability()])
def test_confidence_breaks_a_tie_but_never_outweighs_a_vote(learner):
    model = dictated(OneVsOneClassifier(learner), K=3, length=3)  # pairs 01, 02, 12
    cycles = [[-0.3, 0.1, -0.1], [-0.1, 0.1, -0.3], [-0.1, 0.3, -0.1]]  # one vote each
    assert model.predict(cycles).tolist() == [0, 1, 2]
    assert model.predict([[-0.01, -0.01, 500]]).tolist() == [0]


def test_a_learner_with_only_predict_can_still_vote():
    model = dictated(OneVsOneClassifier(Dictated()), K=3, length=3)
    assert model.predict([[1, 1, -1], [1, 1, 1]]).tolist() == [1, 2]
    # The confidences are ±1, so they add up to -2, 0 and 2, and each c adds c / (3 (1 + |c|)).
    assert_allclose(model.decision_function([[1, 1, 1]]), [[-2 / 9, 1, 2 + 2 / 9]])


@pytest.mark.parametrize("learner", [DictatedScore(), DictatedProbability()])
def test_an_unclaimed_row_goes_to_the_highest_score(learner):
    model = dictated(OneVsRestClassifier(learner), K=3, length=3)
    assert model.predict([[-3, -1, -2], [-300, -200, -100]]).tolist() == [1, 2]


def test_probabilities_sum_to_one_when_every_learner_says_zero():
    model = OneVsRestClassifier(LogisticRegression()).fit(X, y)
    for learner in model.estimators_:
        learner.intercept_ -= 1e4
    assert_allclose(model.predict_proba(X), 0.25)


def test_the_exhaustive_code_for_five_classes_corrects_any_three_errors():
    model = dictated(OutputCodeClassifier(DictatedScore(), code="exhaustive"), K=5, length=15)
    code = model.code_book_
    assert code.shape == (5, 15)
    assert_allclose(15 * pdist(code, "hamming"), 8)
    flips = np.ones((455, 15))
    for row, wrong in zip(flips, combinations(range(15), 3), strict=True):
        row[list(wrong)] = -100  # wrong, and sure of it
    for k in range(5):
        assert_array_equal(model.predict(flips * code[k]), k)


@pytest.mark.parametrize("code", [np.eye(3), 2 * np.eye(3) - 1, np.eye(3, dtype=bool).tolist()])
def test_a_readers_code_is_used_and_confidence_breaks_its_ties(code):
    model = dictated(OutputCodeClassifier(DictatedScore(), code=code), K=3, length=3)
    assert_array_equal(model.code_book_, 2 * np.eye(3) - 1)
    assert model.predict([[1, 2, -1], [2, 1, -1], [-3, -2, -1]]).tolist() == [1, 0, 2]


@pytest.mark.parametrize("K, code_size", [(2, 0.5), (2, 1.5), (3, 1.5), (16, 0.25), (10, 3)])
def test_a_random_code_has_no_constant_column_and_no_identical_rows(K, code_size):
    for seed in range(5):
        model = OutputCodeClassifier(Dictated(), code_size=code_size, random_state=seed)
        code = dictated(model, K, 1).code_book_
        assert code.shape == (K, int(K * code_size))
        assert_array_equal(np.ptp(code, axis=0), 2)
        assert len(np.unique(code, axis=0)) == K


def test_the_code_of_one_versus_rest_has_one_plus_in_each_column():
    code = dictated(OneVsRestClassifier(Dictated()), 3, 3).code_book_
    assert code.tolist() == [[1, -1, -1], [-1, 1, -1], [-1, -1, 1]]


def test_the_random_code_that_is_kept_has_its_rows_furthest_apart(monkeypatch):
    drawn, draw = [], multiclass._random_code
    monkeypatch.setattr(multiclass, "_random_code", lambda *a: drawn.append(draw(*a)) or drawn[-1])
    kept = dictated(OutputCodeClassifier(Dictated(), code_size=3, random_state=0), 8, 1).code_book_
    distances = [round(pdist(code, "cityblock").min() / 2) for code in drawn]
    assert len(drawn) == 20
    assert list(map(multiclass._least_distance, drawn)) == distances
    assert multiclass._least_distance(kept) == max(distances) > min(distances)


@pytest.mark.parametrize("K", [3, 5])
def test_even_the_shortest_random_code_splits_and_separates_the_classes(K):
    for seed in range(30):
        code = multiclass._random_code(K, 3, np.random.default_rng(seed))
        assert np.ptp(code, axis=0).all() and pdist(code).all()


def test_the_exhaustive_code_serves_twelve_classes():
    model = dictated(OutputCodeClassifier(Dictated(), code="exhaustive"), 12, 1)
    assert model.code_book_.shape == (12, 2047)


def test_a_single_document_can_be_classified():
    model = OneVsRestClassifier(make_pipeline(CountVectorizer(), MultinomialNB()))
    assert model.fit(["red", "green", "blue"], [0, 1, 2]).predict(["green"]).tolist() == [1]


def test_the_seed_alone_decides_a_random_code():
    models = [OutputCodeClassifier(Dictated(), random_state=seed) for seed in (0, 0, 1)]
    a, b, c = (dictated(model, 8, 1).code_book_.tolist() for model in models)
    assert a == b != c


@each_strategy
def test_the_learner_gets_frames_text_sparse_matrices_and_missing_values(strategy):
    words, labels = ["red", "green", "blue"] * 6, [0, 1, 2] * 6
    frame = pd.DataFrame({"word": words, "size": 1.0}, index=np.arange(18)[::-1])
    encoder = OneHotEncoder(handle_unknown="ignore")  # a pair of classes lacks the third word
    holes = np.column_stack([np.eye(3)[labels], [np.nan, 1] * 9])
    for table, *steps in [
        (frame, make_column_transformer((encoder, ["word"])), SVC()),
        ([[word] for word in words], encoder, SVC()),
        (words, CountVectorizer(), MultinomialNB()),
        (frame["word"], CountVectorizer(), MultinomialNB()),
        (sparse.coo_matrix(np.eye(3)[labels]), MultinomialNB()),
        (holes, SimpleImputer(), LogisticRegression()),
    ]:
        assert strategy(make_pipeline(*steps)).fit(table, labels).score(table, labels) == 1


@each_strategy
def test_a_class_in_place_of_an_estimator_is_named(strategy):
    with pytest.raises(ValueError, match="Pass an estimator"):
        strategy(LogisticRegression).fit(X, y)


@pytest.mark.parametrize(
    "K, arguments, cause",
    [
        (3, {"code": "best"}, "exhaustive"),
        (13, {"code": "exhaustive"}, "code='random'"),
        (5, {"code_size": 0.4}, "Raise code_size"),
        (3, {"code_size": -1}, "code_size must"),
        (3, {"code": np.eye(2)}, "row for each"),
        (3, {"code": [[1, 0], [-1, 1], [0, -1]]}, "only 0 and 1"),
        (2, {"code": [[1, 0], [1, 1]]}, "constant column"),
        (3, {"code": [[1, 0], [1, 0], [0, 1]]}, "identical rows"),
    ],
)
def test_an_unusable_code_is_refused(K, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        dictated(OutputCodeClassifier(Dictated(), **arguments), K, 1)


@each_strategy
def test_strategies_work_with_scikit_learns_tools(strategy):
    X, y = load_iris(return_X_y=True)
    model = strategy(SVC())
    search = GridSearchCV(model, {"estimator__gamma": [1e4, 0.5]}, cv=3).fit(X, y)
    assert search.best_params_ == {"estimator__gamma": 0.5}
    assert cross_val_score(make_pipeline(StandardScaler(), model), X, y, cv=3).min() > 0.85
    assert_array_equal(pickle.loads(pickle.dumps(search)).predict(X), search.predict(X))
    assert not hasattr(clone(search.best_estimator_), "estimators_")
    assert not hasattr(search.best_estimator_.estimator, "classes_")
