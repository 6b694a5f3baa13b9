"""Classification and regression trees (Breiman, Friedman, Olshen and Stone 1984)."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from mini_ml._base import Classifier, Regressor, all_or_nothing, clone
from mini_ml._numerics.bins import BinnedTable
from mini_ml._numerics.grow import Grower
from mini_ml._numerics.nodes import LEAF, Tree, shares
from mini_ml._numerics.prune import PruningPath, Subtrees
from mini_ml._validation import (
    ClassWeight,
    Floats,
    Indices,
    Labels,
    Seed,
    as_generator,
    as_labels,
    as_values,
    as_weights,
    check_number,
    check_option,
    check_same_kind,
    warn_if_reordered,
    weigh_classes,
)
from mini_ml.tree._rules import Branch, TreeModel


def _count_features(max_features: Any, d: int) -> int:
    if max_features is None or isinstance(max_features, str):
        counts = {None: d, "sqrt": np.sqrt(d), "log2": np.log2(d)}
        check_option("max_features", max_features, counts)
        return max(1, int(counts[max_features]))
    if isinstance(max_features, float | np.floating):
        check_number("max_features", max_features, above=0, at_most=1)
        return max(1, int(max_features * d))
    check_number("max_features", max_features, at_least=1, at_most=d, whole=True)
    return int(max_features)


@dataclass(eq=False, repr=False, kw_only=True)
class _CART(TreeModel):
    """All but the kind of target."""

    _criteria: ClassVar[tuple[str, ...]]

    criterion: str = "gini"
    max_depth: int | None = None
    min_samples_split: int = 2
    min_samples_leaf: int = 1
    max_features: int | float | str | None = None
    ccp_alpha: float = 0.0
    random_state: Seed = None

    if TYPE_CHECKING:  # learned in fit, and so not a field
        tree_: Tree = field(init=False)

    def _fit_targets(self, y: ArrayLike, w: Floats) -> tuple[Any, Floats]:
        """The targets and the weights, as the grower takes them."""
        raise NotImplementedError

    def _node_errors(self, X: Floats, y: ArrayLike) -> Floats:
        """The error that each node, were it a leaf, would make on the rows that reach it."""
        raise NotImplementedError

    @all_or_nothing
    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Grow the tree on a table ``X``, shape (n, d); a row of weight 2 counts as two rows."""
        X = self._fit_input(X)
        y, w = self._fit_targets(y, as_weights(sample_weight, len(X)))
        self._grow([self], BinnedTable(X), y, w[None])
        return self

    def _grow(self, models: Sequence[Self], table: BinnedTable, y: Any, w: Floats) -> None:
        """Fit models that differ from this one only in their seeds, each to a line of ``w``."""
        check_option("criterion", self.criterion, self._criteria)
        if self.max_depth is not None:
            check_number("max_depth", self.max_depth, at_least=1, whole=True)
        check_number("min_samples_split", self.min_samples_split, at_least=2, whole=True)
        check_number("min_samples_leaf", self.min_samples_leaf, at_least=1, whole=True)
        check_number("ccp_alpha", self.ccp_alpha, at_least=0, infinite=True)
        trees = Grower(
            table,
            y,
            w,
            entropy=self.criterion == "entropy",
            max_depth=self.max_depth or np.inf,
            min_samples_split=self.min_samples_split,
            min_samples_leaf=self.min_samples_leaf,
            max_features=_count_features(self.max_features, self.n_features_in_),
            rngs=[as_generator(model.random_state) for model in models],
        ).grow()
        for model, tree in zip(models, trees, strict=True):
            model.tree_ = Subtrees(tree).subtree(self.ccp_alpha) if self.ccp_alpha else tree

    def apply(self, X: ArrayLike) -> Indices:
        """The number of the leaf that each row reaches."""
        X = self._predict_input(X)
        return self.tree_.apply(X)

    @property
    def feature_importances_(self) -> Floats:
        """Each feature's share of the impurity that the splits remove."""
        self._check_fitted()
        return shares(self.tree_.importances(self.n_features_in_))

    def cost_complexity_pruning_path(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> PruningPath:
        """Grow a separate, unpruned tree, and give ``ccp_alphas`` and ``impurities`` by cut."""
        tree = clone(self).set_params(ccp_alpha=0.0).fit(X, y, sample_weight).tree_
        subtrees = Subtrees(tree)
        return PruningPath(subtrees.alphas, subtrees.totals(tree.cost))

    def pruned(self, X: ArrayLike, y: ArrayLike) -> Self:
        """A copy, cut back to the subtree of its pruning path that errs least on ``X`` and ``y``.

        Pass validation data, not the training data. The error is the number of wrong labels, or
        the squared error; in a tie the smaller tree wins. The copy's ``ccp_alpha`` is the α
        chosen, so fitting it to the training data gives the same subtree.
        """
        warn_if_reordered(X, y)
        cost = self._node_errors(self._predict_input(X), y)
        subtrees, model = Subtrees(self.tree_), copy.copy(self)
        errors = subtrees.totals(cost)[[subtrees.cuts(alpha) for alpha in subtrees.alphas]]
        alpha = float(subtrees.alphas[errors <= errors.min() * (1 + 1e-10)][-1])
        model.tree_, model.ccp_alpha = subtrees.subtree(alpha), max(alpha, self.ccp_alpha)
        return model

    def _branches(self, node: int, exact: bool = False) -> list[Branch]:
        tree = self.tree_
        if tree.children_left[node] == LEAF:
            return []
        threshold = float(tree.threshold[node])
        if not exact:
            rounded = (float(f"{threshold:.{digits}g}") for digits in range(3, 18))
            threshold = next(r for r in rounded if abs(r - threshold) <= tree.gap[node] / 100)
        text = repr(threshold).removesuffix(".0")
        return [("<=", text, tree.children_left[node]), (">", text, tree.children_right[node])]


_Member = TypeVar("_Member", bound=_CART)


def grow_members(
    trees: list[_Member], ensemble: Any, table: BinnedTable, y: Any, w: ArrayLike
) -> list[_Member]:
    """Fit trees, each to a line of weights, on data that their ensemble has checked and sorted."""
    shared = {"n_features_in_", "feature_names_in_", "_columns", "classes_"}
    for tree in trees:
        vars(tree).update({k: v for k, v in vars(ensemble).items() if k in shared})
    trees[0]._grow(trees, table, y, np.asarray(w))
    return trees


@dataclass(eq=False, repr=False, kw_only=True)
class DecisionTreeClassifier(_CART, Classifier):
    """Asks whether x[j] <= threshold until the classes are apart. Derived in chapter 11.

    Parameters
    ----------
    criterion : {"gini", "entropy"}
        The impurity that each split lowers as far as it can.
    max_depth : int, optional
        The most questions on the way to a leaf.
    min_samples_split : int
        The fewest rows that a node needs to be split.
    min_samples_leaf : int
        The fewest rows that a leaf may hold.
    max_features : int, float, "sqrt" or "log2", optional
        The number, or share, of the features that each node draws and tries. ``None`` is all.
    ccp_alpha : float
        The price α of a leaf in cost-complexity pruning; ``pruned`` chooses it from data.
    random_state : int, optional
        Seeds the draws of ``max_features``. Nothing else is random.
    class_weight : dict or "balanced", optional
        Multiplies the weight of each row by that of its class: ``{label: weight}``, with 1 for a
        class not named. "balanced" gives every class the same total weight.

    Attributes
    ----------
    classes_ : the labels, sorted.
    tree_ : the nodes, as arrays ``children_left``, ``children_right``, ``feature``,
        ``threshold``, ``value``, ``impurity``, ``n_node_samples``, ``weighted_n_node_samples``.

    Notes
    -----
    Unlike scikit-learn's, this works in double precision and leaves no tie to chance: of equally
    good splits it takes the first feature (the first drawn, with ``max_features``) and then the
    lowest threshold, whatever the order of the rows. Features that are constant in a node are
    not drawn. Missing values, a single class and fractions for ``min_samples_*`` are errors.
    Nodes are numbered level by level, ``tree_.value`` has shape (nodes, K), and a leaf has
    feature -1 and threshold NaN. "balanced" goes by ``sample_weight``, not by the number of rows.

    Examples
    --------
    >>> model = DecisionTreeClassifier().fit([[1], [2], [3], [4]], ["no", "no", "no", "yes"])
    >>> model.rules(["dose"])
    if dose <= 3.5 then no
    if dose > 3.5 then yes
    """

    class_weight: ClassWeight = None
    _criteria = ("gini", "entropy")

    def _fit_targets(self, y: ArrayLike, w: Floats) -> tuple[Any, Floats]:
        y = self._fit_labels(y, len(w))
        w = weigh_classes(self.class_weight, self.classes_, y, w)
        self._check_weighted_classes(y, w, 2)  # any other just gets a share of 0
        return y, w

    def _node_errors(self, X: Floats, y: ArrayLike) -> Floats:
        labels: Labels = as_labels(y, "y", len(X))
        check_same_kind(labels, self.classes_)
        answers = self.classes_[self.tree_.value.argmax(axis=1)]
        return self.tree_.tally(X, lambda rows, nodes: labels[rows] != answers[nodes])

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The class shares in each row's leaf, shape (n, K), in the order of ``classes_``."""
        leaves = self.apply(X)
        return self.tree_.value[leaves]


@dataclass(eq=False, repr=False, kw_only=True)
class DecisionTreeRegressor(_CART, Regressor):
    """A tree that predicts the mean of y in each leaf. Derived in chapter 11.

    Its other arguments, and its ``tree_``, are those of ``DecisionTreeClassifier``.

    Parameters
    ----------
    criterion : {"squared_error"}
        The error that each split lowers as far as it can.

    Notes
    -----
    Unlike scikit-learn's, it gives the same splits when a large constant is added to y. It takes
    one target only, and also differs in the ways that ``DecisionTreeClassifier`` does.

    Examples
    --------
    >>> DecisionTreeRegressor(max_depth=1).fit([[1], [2], [3], [4]], [1, 2, 8, 9]).rules()
    if x0 <= 2.5 then 1.5
    if x0 > 2.5 then 8.5
    """

    criterion: str = "squared_error"
    _criteria = ("squared_error",)

    def _fit_targets(self, y: ArrayLike, w: Floats) -> tuple[Any, Floats]:
        return as_values(y, "y", len(w)), w

    def _node_errors(self, X: Floats, y: ArrayLike) -> Floats:
        values, means = as_values(y, "y", len(X)), self.tree_.value[:, 0]
        return self.tree_.tally(X, lambda rows, nodes: (values[rows] - means[nodes]) ** 2)

    def predict(self, X: ArrayLike) -> Floats:
        """The mean of the training targets in each row's leaf."""
        leaves = self.apply(X)
        return self.tree_.value[leaves, 0]
