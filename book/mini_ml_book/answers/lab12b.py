"""Lab 12b: a random forest. Right answers may draw differently, so no draws are compared."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from mini_ml import plain
from mini_ml.plain.basics import Floats, Ints
from mini_ml.plain.cart import Node
from mini_ml_book.marking.generators import apart, clouds, labels
from mini_ml_book.marking.kinds import Code, Number

_LARGE = 100  # rows enough that a right answer shows all that chance can do
_MANY = 20  # bags enough that each of three rows is in one, and missing from another


class _Choice(NamedTuple):
    """What a node could ask. A feature can win a draw of k if k - 1 others are no better."""

    thresholds: dict[int, float]  # the best of each feature that varies; empty at a leaf
    gains: dict[int, float]

    def no_better(self, j: int) -> int:
        """How many features, with j itself, do not beat feature j."""
        return sum(gain < self.gains[j] + 1e-9 for gain in self.gains.values())

    def allows(self, split: Any, k: int) -> bool:
        if split is None or not self.gains:
            return split is None and not self.gains
        j, threshold = split
        enough = self.no_better(j) >= min(k, len(self.gains))
        return enough and abs(threshold - self.thresholds[j]) < 1e-9


def _choice(X: Floats, Y: Floats) -> _Choice:
    choice = _Choice({}, {})
    for j, x in enumerate(X.T if np.ptp(Y, axis=0).any() else []):
        thresholds, gains = plain.split_gains(x, Y)
        if len(gains):
            choice.thresholds[j], choice.gains[j] = thresholds[plain.first_best(gains)], gains.max()
    return choice


def _nodes(node: Node, X: Floats, Y: Floats, side: int = 0) -> Iterator[tuple[Any, ...]]:
    """Each node, the targets that reach it, its choice, and which child of its parent it is."""
    yield node, Y, _choice(X, Y), side
    for side, child in enumerate(node.children):
        rows = (X[:, node.feature] > node.threshold) == side
        yield from _nodes(child, X[rows], Y[rows], side)


def _well_grown(root: Node, X: Floats, Y: Floats, k: int) -> bool:
    return all(
        choice.allows((node.feature, node.threshold) if node.children else None, k)
        and len(node.children) in (0, 2)
        and np.shape(node.value) == Y.shape[1:]
        and np.allclose([*node.value, node.error], [*here.mean(axis=0), plain.squared_error(here)])
        for node, here, choice, _ in _nodes(root, X, Y)
    )


def _unlucky_sides(root: Node, X: Floats, Y: Floats, k: int) -> set[int]:
    """The sides on which some node drew the k worst of the features, and so missed the best."""
    return {
        side
        for node, _, choice, side in _nodes(root, X, Y)
        if node.children and choice.no_better(node.feature) == k < len(choice.gains)
    }


def _table(rng: Generator, n: int, features: int) -> tuple[Floats, Ints]:
    """The labels are noise, so that trees grow large."""
    y = labels(rng, n, 2 + (n > 8))
    return rng.integers(100, size=(len(y), features)).astype(float), y


def _drawing(rng: Generator, n: int) -> dict[str, Any] | None:
    """No two features tie. In every third case, one of them is constant."""
    X, y = _table(rng, n + 3, 2 + (n > 3))
    X, Y = np.insert(X, 1, 5, axis=1) if n % 3 == 0 else X, plain.one_hot(y, y.max() + 1)
    if not apart(list(_choice(X, Y).gains.values())):
        return None
    return {"X": X, "Y": Y, "n_features": 2 - n % 2, "rng": np.random.default_rng(n)}


def _every_winner(got: Any, case: Any) -> bool:
    choice = _choice(case.X, case.Y)
    winners = {j for j in choice.gains if choice.no_better(j) >= case.n_features}
    return winners <= {split[0] for split in got if split}


def _growing(rng: Generator, n: int) -> tuple[Any, ...]:
    X, y = _table(rng, _LARGE if n == 12 else n + 1, 3)
    return X, plain.one_hot(y, y.max() + 1), 1 + n % 3, np.random.default_rng(n)


def _task(rng: Generator, n: int) -> dict[str, Any]:
    large = n in (11, 12)
    X, y = _table(rng, _LARGE if large else n + 2, 4)
    return {
        "n_estimators": 4 if large else 1 + n // 3,
        "max_features": [1, 3, "sqrt"][n % 3],
        "seed": n,
        "X": X,
        "y": y,
        "X_new": _table(rng, 4, 4)[0] + 0.2,
    }


def _members(forest: Any, case: Any) -> Iterator[tuple[Node, Floats, Floats, int]]:
    """Each tree, with the data and the number of features that it should have been grown with."""
    Y = plain.one_hot(case.y, case.y.max() + 1)
    k = 2 if case.max_features == "sqrt" else case.max_features
    for tree, rows in zip(forest.trees_, forest.bags_, strict=True):
        yield tree, case.X[rows], Y[rows], k


def _bootstrapped(forest: Any, case: Any) -> bool:
    bags, n = np.array(forest.bags_), len(case.y)
    drawn = {frozenset(bag) for bag in bags}
    by_chance = len(drawn) == len(bags) and all(0.45 < len(rows) / n < 0.8 for rows in drawn)
    every_row = len(bags) < _MANY or set(bags.flat) == set(range(n))
    return bags.shape == (case.n_estimators, n) and (n < _LARGE or by_chance) and every_row


def _repeatable(forest: Any, case: Any) -> bool:
    again = type(forest)(case.n_estimators, case.max_features, case.seed).fit(case.X, case.y)
    return np.array_equal(again.bags_, forest.bags_)


def _averaged(forest: Any, p: Floats, case: Any) -> bool:
    each = [[plain.find_leaf(tree, x).value for x in case.X_new] for tree in forest.trees_]
    return np.shape(p) == np.shape(each)[1:] and np.allclose(p, np.mean(each, axis=0))


@dataclass
class Forest:
    """As much of a forest as a failing case needs to show."""

    bags_: list[Ints]
    trees_: list[Node]


def _judging(rng: Generator, n: int) -> tuple[Any, ...] | None:
    """A forest of stumps, in which some row is out of bag and no vote is tied."""
    X, y = clouds(rng, n + 2, features=1, classes=2 + n // 8)
    Y, bags = plain.one_hot(y, len(set(y))), list(rng.integers(len(y), size=(1 + n // 3, len(y))))
    trees = [plain.grow(X[rows], Y[rows], 1) for rows in bags]
    votes = [
        [plain.find_leaf(t, x).value for t, rows in zip(trees, bags, strict=True) if i not in rows]
        for i, x in enumerate(X)
    ]
    tops = [np.sort(np.sum(vote, axis=0))[-2:] for vote in votes if vote]
    return (Forest(bags, trees), X, y) if tops and apart(tops) else None


_RNG = np.random.default_rng(0)
_THREE = {"X": np.eye(3), "y": np.arange(3), "X_new": np.eye(3)}

EXERCISES = {
    "lab12b.1": Code(
        plain.random_split,
        "Draw `n_features` columns, without replacement, from those that vary. Give only those to "
        "`best_split`. Then turn its feature back into a column number of `X`.",
        [
            (
                ("features[split[0]]", "split[0]"),
                "`best_split` numbers the columns that it was given. Look that up in your draw.",
            ),
            (("X.min(axis=0) <", "X.min(axis=0) <="), "Leave out the columns that are constant."),
            (("rng.permutation(varying)", "varying"), "Draw the features at random, with `rng`."),
            (("None if split is None else ", ""), "`best_split` may give `None`. Pass that on."),
        ],
        inputs=_drawing,
        cases=[
            {"X": np.ones((2, 1)), "Y": np.eye(2), "n_features": 1, "rng": _RNG},
            {"X": np.array([[5.0, 0], [5, 1]]), "Y": np.eye(2), "n_features": 2, "rng": _RNG},
            {"X": np.eye(2), "Y": np.eye(2)[[0, 0]], "n_features": 1, "rng": _RNG},
        ],
        calls=["[random_split(X, Y, n_features, rng) for _ in range(40)]"],
        should={
            "give only splits that are the best on some `n_features` different columns that vary, "
            "or `None` where `best_split` does": lambda got, case: all(
                _choice(case.X, case.Y).allows(split, case.n_features) for split in got
            ),
            "give other splits too in 40 calls, as other columns are drawn": _every_winner,
        },
        repeats=1,
    ),
    "lab12b.2": Code(
        plain.grow_random,
        "Follow `grow`, with no limit on the depth. Each node, at every level, calls "
        "`random_split`.",
        [(("(left, right)", "(right, left)"), "The first child has $x_j \\le t$.")],
        inputs=_growing,
        should={
            "be a full tree, in which each node holds the mean and squared error of its own rows, "
            "and a split from `random_split`": lambda got, case: _well_grown(
                got, case.X, case.Y, case.n_features
            ),
            "draw `n_features` features afresh at every node, on both sides": lambda got, case: (
                len(case.X) < _LARGE
                or _unlucky_sides(got, case.X, case.Y, case.n_features) == {0, 1}
            ),
        },
        repeats=2,
    ),
    "lab12b.3": Code(
        plain.RandomForestClassifier,
        "Each bag is `n` row numbers, drawn with replacement. Tree $m$ is grown on the rows of bag "
        "$m$, and `predict_proba` averages the trees' leaves.",
        [(("np.mean", "np.sum"), "That is the sum. Divide by the number of trees.")],
        inputs=_task,
        cases=[{"n_estimators": _MANY, "max_features": 1, "seed": 0} | _THREE],
        calls=[
            "(forest := RandomForestClassifier(n_estimators, max_features, seed).fit(X, y)), "
            "forest.predict_proba(X_new), forest.predict(X_new)"
        ],
        should={
            "keep in `bags_` a fresh bootstrap sample for each tree: `n` draws from 0 to `n - 1`": (
                lambda got, case: _bootstrapped(got[0], case)
            ),
            "keep in `trees_` a tree from `grow_random` for the rows of each bag, with a share "
            "for every class": lambda got, case: all(
                _well_grown(*member) for member in _members(got[0], case)
            ),
            "let a node choose among only `n_features` features": lambda got, case: (
                len(case.X) < _LARGE
                or any(_unlucky_sides(*member) for member in _members(got[0], case))
            ),
            "give the mean of the trees' leaf values, with a row for each sample": (
                lambda got, case: _averaged(got[0], got[1], case)
            ),
            "predict the class with the largest mean share": lambda got, case: np.array_equal(
                got[2], np.argmax(got[1], axis=1)
            ),
            "draw with `rng`, so that the same seed gives the same bags": lambda got, case: (
                len(case.X) >= _LARGE or _repeatable(got[0], case)
            ),
        },
        repeats=1,
    ),
    "lab12b.4": Code(
        plain.out_of_bag_score,
        "For each row, add up the leaf values of the trees whose bags lack it. Leave out the rows "
        "that have no such tree.",
        [
            (
                ("np.setdiff1d(np.arange(len(y)), rows)", "range(len(y))"),
                "Only the trees that did not draw a row may vote on it.",
            ),
            (("votes.any(axis=1)", "y >= 0"), "Leave out the rows that every tree drew."),
            (("== y[judged]", "!= y[judged]"), "That is the error. Give the accuracy."),
            (("votes[i] +=", "votes[i] ="), "Add each tree's vote to those before it."),
        ],
        inputs=_judging,
    ),
    "lab12b.5": Number(
        [64, 1],
        "Call `compare` for 1, 8 and 64. The gain is the forest's accuracy minus one tree's.",
        [([1, 64], "Give first the setting whose single trees are best.")],
    ),
}
