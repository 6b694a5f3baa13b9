import itertools
import operator

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

from mini_ml.tree import DecisionTreeClassifier, DecisionTreeRegressor, ID3Classifier


def holds(condition, row):
    """Read a condition from its text, as a person would."""
    name, sign, value = condition.split(" ", 2)
    x = row[int(name[1:])]
    if sign == "not":
        return x not in value.removeprefix("in {").removesuffix("}").split(", ")
    return (
        x == value if sign == "=" else {"<=": operator.le, ">": operator.gt}[sign](x, float(value))
    )


def assert_one_rule_holds_and_agrees(model, X, exact):
    rules = model.rules(exact=exact)
    for row, predicted in zip(X, model.predict(X), strict=True):
        fired = [r.prediction for r in rules if all(holds(c, row) for c in r.conditions)]
        assert fired == [predicted]


@pytest.mark.parametrize("kind", [DecisionTreeClassifier, DecisionTreeRegressor])
@pytest.mark.parametrize("ccp_alpha", [0, 0.015])
def test_cart_rules_are_exclusive_complete_and_predict_as_the_tree_does(kind, ccp_alpha):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(80, 3)), rng.integers(3, size=80)
    model = kind(ccp_alpha=ccp_alpha).fit(X, y)
    thresholds = model.tree_.threshold[model.tree_.splits]
    edges = rng.choice(np.append(thresholds, np.nextafter(thresholds, np.inf)), (400, 3))
    assert model.get_n_leaves() > 3
    assert_one_rule_holds_and_agrees(model, X, exact=False)
    assert_one_rule_holds_and_agrees(model, edges, exact=True)


@pytest.mark.parametrize(("values", "exact"), [("abc", False), ("abcz", True)])
def test_id3_rules_are_exclusive_complete_and_predict_as_the_tree_does(values, exact):
    rng = np.random.default_rng(0)
    model = ID3Classifier().fit(rng.choice(list("abc"), (30, 4)), rng.integers(3, size=30))
    assert_one_rule_holds_and_agrees(model, list(itertools.product(values, repeat=4)), exact)


def test_rules_use_the_columns_of_a_data_frame_unless_given_names():
    X, y = load_iris(return_X_y=True, as_frame=True)
    model = DecisionTreeClassifier(max_depth=1).fit(X, y)
    assert str(model.rules()[0]) == "if petal length (cm) <= 2.45 then 0"
    assert model.rules(list("abcd"))[1].conditions == ("c > 2.45",)
    with pytest.raises(ValueError, match="4 names"):
        model.rules(["a"])
    frame = pd.DataFrame({"sky": pd.Categorical(["dull", "clear"])})
    assert str(ID3Classifier().fit(frame, [False, True]).rules()[0]) == "if sky = clear then True"
