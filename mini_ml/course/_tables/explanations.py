"""What a fitted pipeline has learned, in the table's own names and units."""

from typing import Any

import numpy as np
import pandas as pd

from mini_ml import DecisionTreeClassifier, LogisticRegression, SoftmaxRegression
from mini_ml.course._tables.columns import listed
from mini_ml.course._tables.preparation import (
    MISSING,
    Feature,
    Preparation,
    category_label,
    fitted_preparation,
)


def _last_step(model: Any, kinds: tuple[type, ...], name: str) -> Any:
    if len(model) != 2 or not isinstance(model[-1], kinds):
        raise ValueError(
            f"This explains a {name}, but the model ends in {type(model[-1]).__name__}. Fit "
            f"comparison.models[{name!r}], or use scikit-learn's permutation_importance."
        )
    return model[-1]


def odds_ratios(model: Any, against: Any = None) -> pd.DataFrame:
    """How a change in one column multiplies the odds, while the others stay as they are.

    A number changes by a round step in its own units: the largest power of ten that is within its
    standard deviation, and at least 1 for whole numbers. A category is compared with the
    commonest of its column, and a gap in numbers with their median.

    Parameters
    ----------
    model : pipeline
        ``Comparison.models["logistic regression"]``, fitted.
    against : label, optional
        The odds are those of each other class against this one; by default, the first.

    Returns
    -------
    data frame
        The "column", its "change", the class that the odds are "for", the "weight", which is the
        change in the log-odds, and the "odds ratio". For each class, the largest effect is first.

    Examples
    --------
    >>> from mini_ml.course import compare_models, load_breast_cancer
    >>> X, y = load_breast_cancer()
    >>> X, name = X[["mean radius"]], "logistic regression"
    >>> model = compare_models(X, y, models=[name]).models[name].fit(X, y)
    Lowest log loss: logistic regression, by more than the noise.
    >>> odds_ratios(model).round(1).iloc[0].tolist()[:3]
    ['mean radius', '+1', 'malignant']
    """
    prepare = fitted_preparation(model)
    linear = _last_step(model, (LogisticRegression, SoftmaxRegression), "logistic regression")
    classes = linear.classes_.tolist()
    against = classes[0] if against is None else against
    if against not in classes:
        raise ValueError(f"against must be one of {listed(classes)}; got {against!r}.")
    W = linear.coef_ if len(linear.coef_) > 1 else np.vstack([0 * linear.coef_, linear.coef_])
    W = W - W[classes.index(against)]  # (classes, features)
    features = prepare.features()
    places = {feature[:2]: j for j, feature in enumerate(features)}
    changes = []  # the column, the change in words, and what it adds to each class's log-odds
    for (column, value, _, scale), w in zip(features, W.T, strict=True):
        if column in prepare.counts_:
            shown = map(category_label, prepare.counts_[column].index)
            usual = next(other for other in shown if (column, other) in places)
            if value != usual:
                changes.append((column, f"{usual} → {value}", w - W[:, places[column, usual]]))
        elif value == MISSING:
            median = prepare.numbers_["median"][column]
            changes.append((column, f"{median:,.12g} → {MISSING}", w / scale))
        else:
            step = _step(prepare, column, scale)
            changes.append((column, f"+{step:,.12g}", w / scale * step))
    rows = [
        (column, change, label, effect[k])
        for k, label in enumerate(classes)
        if label != against
        for column, change, effect in sorted(changes, key=lambda change: -abs(change[2][k]))
    ]
    table = pd.DataFrame(rows, columns=["column", "change", "for", "weight"])
    return table.assign(**{"odds ratio": np.exp(table["weight"])})


def _step(prepare: Preparation, column: str, deviation: float) -> float:
    step = 10.0 ** np.floor(np.log10(deviation))
    return max(step, 1.0) if prepare.numbers_["whole"][column] else step


def _conditions(prepare: Preparation, feature: Feature, cut: float, gap: float) -> list[str]:
    """The two sides of a split in words, the lower first."""
    column, value, mean, scale = feature
    if value:
        return [f"{column} is not {value}", f"{column} is {value}"]
    cut = cut * scale + mean
    rounded = (float(f"{cut:.{digits}g}") for digits in range(1, 18))
    cut = next(r for r in rounded if abs(r - cut) <= gap * scale / 100)  # moves no training row
    sides = [f"{column} ≤ {cut:,.15g}", f"{column} > {cut:,.15g}"]
    if prepare.numbers_["gaps"][column]:
        filled = int(prepare.numbers_["median"][column] > cut)
        sides[filled] = f"({sides[filled]} or {MISSING})"
    return sides


def tree_rules(model: Any) -> pd.DataFrame:
    """A tree as one rule for each leaf, with thresholds in the table's own units.

    Parameters
    ----------
    model : pipeline
        ``Comparison.models["tree"]``, fitted. Limit its depth first, to get rules worth reading.

    Returns
    -------
    data frame
        The "rule", the number of training "rows" that meet it, and each class's share of those.

    Examples
    --------
    >>> from mini_ml.course import compare_models, load_iris
    >>> X, y = load_iris()
    >>> model = compare_models(X, y, models=["tree"]).models["tree"]
    Lowest log loss: tree, by more than the noise.
    >>> tree_rules(model.fit(X[["petal length (cm)"]], y))["rule"][0]
    'petal length (cm) ≤ 2.45'
    """
    prepare = fitted_preparation(model)
    tree = _last_step(model, (DecisionTreeClassifier,), "tree").tree_
    features, rows = prepare.features(), []
    stack: list[tuple[int, dict[tuple[int, int], str]]] = [(0, {})]
    while stack:
        node, path = stack.pop()
        children, j = (tree.children_left[node], tree.children_right[node]), tree.feature[node]
        if children[0] < 0:
            rule = " and ".join(path.values()) or "always"
            rows.append([rule, tree.n_node_samples[node], *tree.value[node]])
            continue
        sides = _conditions(prepare, features[j], tree.threshold[node], tree.gap[node])
        # A tighter bound replaces a looser one.
        stack += [(children[side], path | {(j, side): sides[side]}) for side in (1, 0)]
    return pd.DataFrame(rows, columns=["rule", "rows", *(f"P({c})" for c in model.classes_)])
