import numpy as np
import pandas as pd
import pytest
from sklearn.base import is_classifier, is_regressor
from sklearn.metrics import r2_score
from sklearn.svm import SVC

from mini_ml._base import Classifier, NotFittedError, Regressor, all_or_nothing, clone


class Shares(Classifier):
    def __init__(self, inner=None, *, size=1):
        self.inner = inner
        self.size = size

    @all_or_nothing
    def fit(self, X, y):
        codes = self._fit_labels(y, len(self._fit_input(X)))
        self.shares_ = np.bincount(codes) / len(codes)
        return self

    def predict_proba(self, X):
        rows = len(self._predict_input(X))
        return np.tile(self.shares_, (rows, 1))


class Echo(Regressor):
    def predict(self, X):
        return np.ravel(X)


def test_inner_arguments_are_read_and_set_by_their_long_names():
    model = Shares().set_params(inner__size=5, inner=Shares(), size=2)
    assert model.get_params() == {
        "inner": model.inner,
        "size": 2,
        "inner__inner": None,
        "inner__size": 5,
    }


def test_an_unknown_argument_is_named_and_nothing_is_set():
    model = Shares()
    with pytest.raises(ValueError, match="no argument 'sise'"):
        model.set_params(size=3, sise=3)
    assert model.size == 1


def test_repr_shows_only_what_differs_from_the_defaults():
    assert repr(Shares(Shares(size=2))) == "Shares(inner=Shares(size=2))"


def test_a_clone_keeps_the_arguments_and_forgets_the_fit():
    X, y = [[0], [1]], [0, 1]
    copy = clone(Shares([SVC(C=3).fit(X, y)], size=2).fit(X, y))
    assert (copy.size, copy.inner[0].C) == (2, 3)
    assert not hasattr(copy, "classes_") and not hasattr(copy.inner[0], "classes_")


def test_a_failed_first_fit_leaves_the_estimator_unfitted():
    model = Shares()
    with pytest.raises(ValueError, match="only one class, 'a'"):
        model.fit([[0], [1]], ["a", "a"])
    with pytest.raises(NotFittedError, match="Shares is not fitted"):
        model.predict([[0]])


def test_column_names_are_checked_until_a_fit_without_them():
    frame = pd.DataFrame({"a": [0, 1], "b": [2, 3]})
    model = Shares().fit(frame, [0, 1])
    with pytest.raises(ValueError, match=r"missing \['b'\], new \['c'\]"):
        model.predict(frame.rename(columns={"b": "c"}))
    assert not hasattr(model.fit(frame.to_numpy(), [0, 1]), "feature_names_in_")


def test_a_tie_goes_to_the_first_class():
    assert Shares().fit([[0], [1]], ["b", "a"]).predict([[0]]).tolist() == ["a"]


def test_a_classifiers_score_is_accuracy_on_labels_of_the_same_kind():
    X = [[0]] * 4
    model = Shares().fit(X, [1, 1, 1, 0])
    assert model.score(X, [[1], [0], [0], [0]]) == 0.25
    with pytest.raises(ValueError, match="mix text and numbers"):
        model.score(X, ["1"] * 4)


@pytest.mark.parametrize(
    ("y", "predicted"), [([1, 2, 4], [1, 3, 3]), ([2, 2], [2, 2]), ([2, 2], [1, 2])]
)
def test_a_regressors_score_is_scikit_learns_r2(y, predicted):
    assert Echo().score(predicted, y) == pytest.approx(r2_score(y, predicted))


def test_scikit_learn_tells_classifiers_from_regressors():
    assert is_classifier(Shares()) and is_regressor(Echo()) and not is_classifier(Echo())
