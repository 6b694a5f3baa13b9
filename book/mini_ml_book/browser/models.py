"""The playground's models and their settings. Links name them, so none may go or be renamed."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

import mini_ml
from mini_ml.plain.basics import Floats
from mini_ml_book.browser.point_sets import EDGE


@dataclass(frozen=True)
class Setting:
    """An argument of the estimator, or of the function that makes its features."""

    name: str
    label: str
    values: tuple[Any, ...]
    default: Any


Settings = Mapping[str, Any]


def _powers(X: Floats, settings: Settings) -> Floats:
    """Every product of the two features up to the degree. Halving keeps high powers in hand."""
    u, v = X.T / 2
    orders = range(1, settings["degree"] + 1)
    return 2 * np.column_stack([u ** (n - j) * v**j for n in orders for j in range(n + 1)])


def _binned(X: Floats, settings: Settings) -> Any:
    return np.digitize(X, np.linspace(-EDGE, EDGE, settings["bins"] + 1)[1:-1])


def _counts(X: Floats, settings: Settings) -> Floats:
    return 3 * (X + EDGE)


def _moments(X: Floats, K: int) -> dict[str, Any]:
    """For each class but the first: its share, and the mean of each column within it."""
    shares = [lambda x, y, k=k: y == k for k in range(1, K)]
    columns = [(j, k) for j in range(X.shape[1]) for k in range(1, K)]
    return {"features": shares + [lambda x, y, j=j, k=k: x[j] if y == k else 0 for j, k in columns]}


@dataclass(frozen=True)
class Model:
    label: str
    estimator: str  # its name in mini_ml, and in the lab where the reader writes it
    chapter: int
    settings: tuple[Setting, ...] = ()
    features: Callable[[Floats, Settings], Any] = lambda X, settings: X
    inner: str = ""  # an estimator that it wraps, which gets the settings that are not its own
    arguments: Callable[[Floats, int], dict[str, Any]] = lambda X, K: {}
    note: str = ""

    def build(self, kind: type, settings: Settings, X: Floats, K: int) -> tuple[Any, str]:
        """An unfitted ``kind``, given those settings that it takes; and that call as Python."""
        given = {**settings, "random_state": 0, **self.arguments(X, K)}
        literals = {name: repr(value) for name, value in settings.items()}
        if self.inner:
            inner = getattr(mini_ml, self.inner)
            given["estimator"] = inner(**_taken(inner, settings))
            literals = {"estimator": _call(inner, literals)} | literals
        return kind(**_taken(kind, given)), _call(kind, literals)


def _taken(kind: type, arguments: Settings) -> dict[str, Any]:
    return {k: value for k, value in arguments.items() if k in inspect.signature(kind).parameters}


def _call(kind: type, literals: Settings) -> str:
    return f"{kind.__name__}({', '.join(map('='.join, _taken(kind, literals).items()))})"


def _depth(default: int | None) -> Setting:
    return Setting("max_depth", "Depth", (1, 2, 3, 4, 5, 6, 8, None), default)


def _count(label: str) -> Setting:
    return Setting("n_estimators", label, (1, 2, 3, 5, 10, 20, 50, 100, 200), 50)


_C = Setting("C", "C", (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 100, 1000, 1000000), 1)
_DEGREE = Setting("degree", "Degree", (1, 2, 3, 4, 5, 7, 9), 1)
_MOMENTS = Setting("degree", "Degree", (1, 2, 3), 1)
_BINS = Setting("bins", "Bins", (2, 3, 4, 6, 8, 12, 20), 6)
_LEAF = Setting("min_samples_leaf", "Least leaf", (1, 2, 3, 5, 10, 20), 1)
_PRUNING = Setting("ccp_alpha", "Pruning α", (0, 0.005, 0.01, 0.02, 0.05, 0.1), 0)
_RATE = Setting("learning_rate", "Step size", (0.01, 0.03, 0.1, 0.3, 1), 0.1)
_K = Setting("n_neighbors", "k", (1, 3, 5, 9, 15, 25, 45, 75), 5)
_WEIGHTS = Setting("weights", "Weights", ("uniform", "distance"), "uniform")
_BANDWIDTH = Setting("bandwidth", "Bandwidth", (0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 2), 0.3)
_SHRINKAGE = Setting("shrinkage", "Shrinkage", (None, 0.1, 0.3, 0.5, 0.9, 1), None)
_ALPHA = Setting("alpha", "Smoothing α", (0.01, 0.1, 1, 10), 1)
_METHOD = Setting("method", "Method", ("sigmoid", "isotonic"), "sigmoid")
_PASSES = Setting("max_iter", "Passes", (1, 2, 3, 5, 10, 30, 100), 30)
_KERNEL = Setting("kernel", "Kernel", ("linear", "rbf"), "rbf")
_GAMMA = Setting("gamma", "γ, for rbf", (0.03, 0.1, 0.5, 1, 3, 10, 30), 0.5)
_BINNED = "Each feature is cut into equal bins, which serve as its categories."
_LINE = "LogisticRegression"

# fmt: off
MODELS = {
    "logistic": Model("Logistic regression", _LINE, 2, (_C, _DEGREE), _powers),
    "softmax": Model("Softmax regression", "SoftmaxRegression", 6, (_C, _DEGREE), _powers),
    "maxent": Model("Maximum entropy", "MaxEntClassifier", 7,
                    (replace(_C, default=100), _MOMENTS), _powers, arguments=_moments),
    "one-vs-rest": Model("One versus rest", "OneVsRestClassifier", 8, (_C,), inner=_LINE),
    "one-vs-one": Model("One versus one", "OneVsOneClassifier", 8, (_C,), inner=_LINE),
    "output-code": Model("Output code", "OutputCodeClassifier", 8, (_C,), inner=_LINE,
                         arguments=lambda X, K: {"code": 2 * np.eye(K, dtype=int) - 1},
                         note="Every split of three classes sets one against the rest."),
    "id3": Model("ID3 tree", "ID3Classifier", 10, (_BINS, _depth(None)), _binned, note=_BINNED),
    "tree": Model("CART tree", "DecisionTreeClassifier", 11, (_depth(4), _LEAF, _PRUNING)),
    "adaboost": Model("AdaBoost", "AdaBoostClassifier", 12, (_count("Stumps"),)),
    "boosting": Model("Gradient boosting", "GradientBoostingClassifier", 12,
                      (_count("Trees"), _RATE, _depth(3))),
    "forest": Model("Random forest", "RandomForestClassifier", 12, (_count("Trees"), _depth(None))),
    "knn": Model("Nearest neighbours", "KNeighborsClassifier", 13, (_K, _WEIGHTS)),
    "kernel-density": Model("Kernel density Bayes", "KernelDensityClassifier", 14, (_BANDWIDTH,)),
    "lda": Model("Linear discriminant (LDA)", "LinearDiscriminantAnalysis", 15, (_SHRINKAGE,)),
    "qda": Model("Quadratic discriminant (QDA)", "QuadraticDiscriminantAnalysis", 15,
                 (_SHRINKAGE,)),
    "gaussian-nb": Model("Gaussian naive Bayes", "GaussianNB", 16),
    "categorical-nb": Model("Categorical naive Bayes", "CategoricalNB", 16, (_BINS, _ALPHA),
                            _binned, note=_BINNED),
    "multinomial-nb": Model("Multinomial naive Bayes", "MultinomialNB", 16, (_ALPHA,), _counts,
                            note="Distances from the left and bottom edges serve as word counts."),
    "calibrated": Model("AdaBoost, calibrated", "CalibratedClassifierCV", 19,
                        (_METHOD, _count("Stumps")), inner="AdaBoostClassifier"),
    "perceptron": Model("Perceptron", "Perceptron", 20, (_PASSES,)),
    "svm": Model("Support vector machine", "SVC", 20, (_KERNEL, _C, _GAMMA)),
}
# fmt: on

OF_FEATURES = {"degree", "bins"}  # the settings that no estimator takes
TWO_CLASSES = {"logistic", "perceptron", "svm"}
TWO_CLASSES_IN_A_LAB = TWO_CLASSES | {"adaboost", "boosting", "calibrated"}
