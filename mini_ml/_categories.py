"""Tables whose entries are categories: text, numbers or anything else that can name a group."""

from collections.abc import Hashable, Sequence
from numbers import Real
from typing import Any

import numpy as np

from mini_ml._validation import (
    Indices,
    Labels,
    as_array,
    check_table_shape,
    column_names,
    reject_missing,
    warn,
)


def as_categories(X: Any) -> Labels:
    """A table of categories, as objects of shape (n, d)."""
    array = as_array(X.astype(object) if hasattr(X, "columns") else X, "X")
    check_table_shape(array.shape)
    reject_missing(array, "X", column_names(X))
    table = array.astype(object)
    if any(isinstance(v, float | np.floating) and abs(v) == np.inf for v in table.flat):
        raise ValueError("X has infinity, which is neither an amount nor a category. Replace it.")
    return table


def distinct(column: Labels) -> list[Any]:
    """The categories of a column, sorted; if of mixed kinds, numbers and then the rest by text."""
    if not all(issubclass(kind, Hashable) for kind in set(map(type, column))):
        raise TypeError("Each entry of the X argument must be a string or a number, not a list.")
    found = set(column)
    try:
        return sorted(found)
    except TypeError:
        return sorted(found, key=lambda v: (0, v) if isinstance(v, Real) else (1, str(v)))


def _normal_form(value: Any) -> str:
    """A category with its case, its outer spaces and the last digits of a fraction blurred."""
    text = str(value).strip().casefold()
    try:
        return f"{float(text):.6g}" if float(text) % 1 else str(float(text))
    except ValueError:
        return text


def encode(X: Labels, categories: Sequence[Any], names: Labels | None = None) -> Indices:
    """Each entry's place among the ``categories`` of its column; -1 for a new category.

    A new category is ordinary. A column with nothing else, or a known one respelt, is a slip.
    """
    codes = np.empty(X.shape, dtype=np.intp)
    for j, fitted in enumerate(categories):
        asked, column = distinct(X[:, j]), j if names is None else repr(names[j])
        if {isinstance(v, str) for v in asked}.isdisjoint(isinstance(v, str) for v in fitted):
            raise ValueError(
                f"Column {column} of X has {asked[0]!r} where fit saw values like {fitted[0]!r}. "
                "Text never equals a number: use one kind."
            )
        place = {category: k for k, category in enumerate(fitted)}
        codes[:, j] = [place.get(value, -1) for value in X[:, j]]
        if new := [value for value in asked if value not in place]:
            alike = {_normal_form(category): category for category in fitted}
            respelt = [value for value in new if _normal_form(value) in alike]
            if respelt or len(new) == len(asked):
                seen = [alike[_normal_form(value)] for value in respelt] or list(fitted)
                warn(
                    f"Column {column} of X has {(respelt or new)[:5]} where fit saw values like "
                    f"{seen[:5]}. These count as new categories, which tell the model nothing."
                )
    return codes
