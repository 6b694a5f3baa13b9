import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from mini_ml.datasets import loan_applications, weather
from mini_ml.tree import ID3Classifier


@pytest.mark.parametrize("criterion", ["gain", "gain_ratio"])
def test_the_loan_tree_asks_about_the_house_and_then_the_job(criterion):
    X, y, names = loan_applications()
    assert ID3Classifier(criterion=criterion).fit(X, y).rules(names) == [
        (("house = no", "job = no"), "no"),
        (("house = no", "job = yes"), "yes"),
        (("house = yes",), "yes"),
    ]


def test_the_weather_tree_is_quinlans():
    X, y, names = weather()
    model = ID3Classifier().fit(X, y)
    assert str(model.rules(names)).splitlines() == [
        "if outlook = overcast then yes",
        "if outlook = rain and windy = no then yes",
        "if outlook = rain and windy = yes then no",
        "if outlook = sunny and humidity = high then no",
        "if outlook = sunny and humidity = normal then yes",
    ]
    assert_array_equal(model.predict(X), y)
    assert (model.get_depth(), model.get_n_leaves()) == (2, 5)


def test_an_identifier_wins_by_gain_but_not_by_gain_ratio():
    X, y, _ = loan_applications()
    X = np.column_stack([X, np.arange(15)])
    assert ID3Classifier().fit(X, y).tree_.feature[0] == 4
    assert ID3Classifier(criterion="gain_ratio").fit(X, y).tree_.feature[0] == 2


def test_growth_stops_at_the_depth_or_at_the_published_gain():
    X, y, _ = weather()
    assert ID3Classifier(max_depth=1).fit(X, y).get_n_leaves() == 3
    assert ID3Classifier(min_gain=0.2467).fit(X, y).get_n_leaves() == 5
    assert ID3Classifier(min_gain=0.2468).fit(X, y).get_n_leaves() == 1


def test_an_unseen_category_is_answered_from_the_node_reached():
    model = ID3Classifier().fit(*weather()[:2])
    p = model.predict_proba([["fog", "hot", "high", "no"], ["sunny", "hot", "dry", "no"]])
    assert_allclose(p, [[5 / 14, 9 / 14], [3 / 5, 2 / 5]])


@pytest.mark.parametrize("criterion", ["gain", "gain_ratio"])
@pytest.mark.parametrize("X", [[[0, 0], [0, 1], [1, 0], [1, 1]], [["a", 1]] * 4])
def test_xor_and_equal_rows_end_in_one_leaf(criterion, X):
    model = ID3Classifier(criterion=criterion).fit(X, [0, 1, 1, 0])
    assert model.get_n_leaves() == 1
    assert_allclose(model.predict_proba(X), 0.5)


def test_a_column_may_mix_text_and_numbers():
    X = [[1], ["1"], [2.0], ["many"]]
    assert ID3Classifier().fit(X, list("abcd")).predict([[2], ["1"], [1]]).tolist() == list("cba")


def test_row_order_changes_nothing_and_the_first_of_equal_features_wins():
    rng = np.random.default_rng(0)
    X, y, rows = rng.integers(3, size=(60, 3)), rng.integers(3, size=60), rng.permutation(60)
    copies = np.hstack([X, 5 - X])
    assert ID3Classifier().fit(copies[rows], y[rows]).rules() == ID3Classifier().fit(X, y).rules()
