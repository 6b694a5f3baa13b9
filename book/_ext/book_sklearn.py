"""Say how a function or an estimator differs from scikit-learn's of the same name."""

import inspect
import warnings
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn import calibration, linear_model, metrics
from sklearn.utils.discovery import all_estimators


@cache
def _sklearn_names() -> dict[str, Any]:
    functions = {name: getattr(m, name) for m in (metrics, calibration) for name in dir(m)}
    return functions | dict(all_estimators())


def _members(estimator: type) -> tuple[list[str], list[str]]:
    """The methods and the fitted attributes. Only a fit shows which ones really exist."""
    X = pd.DataFrame(np.random.default_rng(0).integers(5, size=(40, 2)), columns=["a", "b"])
    y = np.arange(40) % 2
    base = inspect.signature(estimator).parameters.get("estimator")
    needed = [linear_model.LogisticRegression()] if base and base.default is base.empty else []
    with warnings.catch_warnings(action="ignore"):  # of attributes that are deprecated
        model = estimator(*needed).fit(X, np.c_[y, y] if "MultiOutput" in estimator.__name__ else y)
        public = [name for name in dir(model) if name[0] != "_" and hasattr(model, name)]
    methods = [name for name in public if inspect.isroutine(getattr(estimator, name, None))]
    return (
        [name for name in methods if not name.endswith(("_request", "_routing"))],
        [name for name in public if name.endswith("_")],
    )


def _compare(what: str, ours: list[str], theirs: list[str], changed: list[str]) -> str:
    lists = {
        "Other defaults": changed,
        "Only here": [f"`{name}`" for name in ours if name not in theirs],
        "Not offered": [f"`{name}`" for name in theirs if name not in ours],
    }
    found = " ".join(f"{label}: {', '.join(names)}." for label, names in lists.items() if names)
    return f"- *{what}.* {found or 'The same.'}"


def differences(name: str, ours: Any) -> str:
    """A list in Markdown, or nothing if scikit-learn has no such name."""
    if not (theirs := _sklearn_names().get(name)):
        return ""
    a, b = (inspect.signature(item).parameters for item in (ours, theirs))
    changed = [
        f"`{key}={a[key].default!r}` (theirs is `{b[key].default!r}`)"
        for key in a
        if key in b and a[key].default != b[key].default
    ]
    lines = ["Beside scikit-learn's:\n", _compare("Arguments", [*a], [*b], changed)]
    if inspect.isclass(ours):
        members = zip(["Methods", "Attributes"], _members(ours), _members(theirs), strict=True)
        lines += [_compare(what, here, there, []) for what, here, there in members]
    return "\n".join(lines)
