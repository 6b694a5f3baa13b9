"""Check a reader's table for the faults that would make a comparison mislead."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype
from pandas.api.types import is_any_real_numeric_dtype as is_numeric
from sklearn.tree import DecisionTreeClassifier

from mini_ml._validation import Indices
from mini_ml.course._tables.columns import (
    as_numbers,
    as_text,
    listed,
    normal_form,
    print_wrapped,
    read_as_text,
    require_columns,
    trimmed,
    with_trimmed_headings,
)
from mini_ml.course._tables.comparison import FOLDS
from mini_ml.course._tables.preparation import MOST_CATEGORIES

_FEWEST_ROWS = 2 * FOLDS  # of a class: enough for every fold after a test set is put aside
_NUMBER = r"[-+−(]?[$€£¥]?\s?[-+−]?[.,]?\d[\d.,'’\s]*([eE][-+]?\d+)?\s?[%$€£¥]?[-)]?"
_WITH_UNIT = _NUMBER + r"\s?°?[^\W\d]{0,3}"
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = rf"(\d{{1,4}}([-/.])\d\d?\2|(\d\d?\W?)?{_MONTH}\W*(\d\d?\W+)?)\d\d(\d\d)?([ T].*)?"
_DURATION = r"-?\d+ days?.*|\d+:\d\d.*"
_IDENTIFIER_NAME = r"(^|[\W_])(?i:id)$|[a-z]I[dD]$"


def _tidy(column: pd.Series) -> pd.Series:
    """Numbers as floats; anything else as text. A gap becomes NaN."""
    column = column.infer_objects()
    return column.astype(float) + 0.0 if is_numeric(column) else as_text(column)  # -0.0 + 0.0 is 0


def _is_mostly(usual: str, if_many: str, counts: pd.Series) -> bool:
    """Whether half the rows or half the values of some text fit a pattern.

    A few values such as "1st" or "8:00" are categories, so ``if_many`` counts only among many.
    """
    pattern = re.compile(f"{usual}|{if_many}" if len(counts) > MOST_CATEGORIES / 2 else usual)
    fits = np.array([bool(pattern.fullmatch(value)) for value in counts.index])
    return bool(max(fits.mean(), counts[fits].sum() / counts.sum()) >= 0.5)


def _spelt_twice(counts: pd.Series) -> list[str]:
    return sorted(counts.index[counts.index.map(normal_form).duplicated(keep=False)])


def _labels(column: pd.Series, target: str) -> pd.Series:
    """The labels as text, if they are classes that can be cross-validated."""
    counts = column.value_counts()
    rare = counts[counts < _FEWEST_ROWS]
    if is_numeric(column):
        fractions, many = (column % 1 != 0).any(), len(counts) > MOST_CATEGORIES
        if sum([fractions, many, len(rare) > len(counts) / 2]) >= 2:
            raise ValueError(
                f"The target {target!r} holds {len(counts)} different numbers, so it looks like an "
                "amount and not a class. Choose another column, or group it with pandas.cut."
            )
        return _labels(column.map("{:.15g}".format).astype(object), target)
    if len(counts) < 2:
        raise ValueError(f"The target {target!r} needs two or more classes; it has {len(counts)}.")
    if twice := _spelt_twice(counts):
        raise ValueError(
            f"The target {target!r} has the labels {listed(twice)}. Spell each one way."
        )
    if len(rare):
        raise ValueError(
            f"The target {target!r} has classes too rare to cross-validate, with under "
            f"{_FEWEST_ROWS} rows: {listed(rare.index)}. Correct them if they are no real labels; "
            "otherwise merge them with another class, drop their rows or collect more."
        )
    return column


def _reason_to_leave_out(column: pd.Series, y: Indices, is_category: bool) -> str:
    counts, filled = column.value_counts(), column.notna().to_numpy()
    different, n = len(counts), filled.sum()
    if different + (n < len(y)) < 2:
        return "it is the same in every row" if different else "it is empty"
    if different == y.max() + 1 and counts.min() >= FOLDS:  # fewer could match by chance
        pairs = set(zip(column[filled], y[filled], strict=True))
        if len(pairs) == different == len(set(y[filled])):
            return "it is a copy of the target, perhaps under other names"
    if is_category:
        return ""
    is_counter = (
        is_numeric(column)
        and different == n > MOST_CATEGORIES / 2
        and all(value.is_integer() for value in counts.index)
        and column.max() - column.min() < 2 * n
    )
    if is_counter or (different > 2 and re.search(_IDENTIFIER_NAME, str(column.name))):
        return "it looks like an identifier"
    if is_numeric(column):
        return ""
    if _is_mostly(_DATE, _DURATION, counts):
        return "it holds dates or durations. Turn them into numbers, such as an age in days"
    is_scattered = different > n / 2 or counts.head(MOST_CATEGORIES).sum() < n / 4
    if different > MOST_CATEGORIES / 2 and is_scattered and not _looks_numeric(counts):
        return f"its {different} values are too many, as in an identifier, a date or free text"
    return ""


def _looks_numeric(counts: pd.Series) -> bool:
    return _is_mostly(_NUMBER, _WITH_UNIT, counts)


def _errors_alone(column: pd.Series, y: Indices) -> int:
    """The cross-validated errors of a small tree that sees only this column.

    Text gets a leaf for each value. Numbers get two leaves for each class, and one for the gaps.
    """
    K, x = y.max() + 1, pd.factorize(column, sort=True)[0] + 1  # ranks, with 0 for a gap
    fold = np.argsort(np.argsort(y, kind="stable")) % 3  # the rows of each class are dealt in turn
    errors = 0
    for train in (fold != f for f in range(3)):
        leaves = x
        if is_numeric(column) and x.max() > 2 * K:
            tree = DecisionTreeClassifier(max_leaf_nodes=2 * K + 1, random_state=0)
            leaves = tree.fit(x[train, None], y[train]).apply(x[:, None])
        votes = np.tile(np.bincount(y) / len(y), (leaves.max() + 1, 1))  # the shares settle a tie
        np.add.at(votes, (leaves[train], y[train]), 1)
        errors += np.sum(votes.argmax(axis=1)[leaves[~train]] != y[~train])
    return int(errors)


def _doubts(column: pd.Series, y: Indices) -> Iterator[str]:
    counts = column.value_counts()
    errors, by_guessing = _errors_alone(column, y), len(y) - np.bincount(y).max()
    if errors <= by_guessing / 10:
        yield (
            f"alone it almost gives the target away: it cuts the errors from {by_guessing} to "
            f"{errors}. Drop it unless it is known beforehand"
        )
    if is_numeric(column):
        if counts.sum() == len(counts) > MOST_CATEGORIES and (counts.index % 1 == 0).all():
            yield "it holds whole numbers, no two alike. Drop it if it is an identifier"
        return
    if twice := _spelt_twice(counts):
        yield f"{listed(twice)} count as different values"
    if len(counts) > MOST_CATEGORIES:
        yield f"it has {len(counts)} different values, so the rarest will be merged"


def _as_given(labels: pd.Series, column: pd.Series) -> pd.Series:
    """The labels in the type of the column that they came from."""
    values = column[labels.index]
    if infer_dtype(values.astype(object)) == "boolean":
        return values.astype(bool)
    if not is_numeric(values.astype(object).infer_objects()):
        return labels
    numbers = labels.astype(float)
    return numbers.astype(int) if (numbers % 1 == 0).all() else numbers


def _summarise(X: pd.DataFrame, y: pd.Series) -> None:
    classes = (f"{label!r} ({count:,})" for label, count in y.value_counts().sort_index().items())
    print_wrapped(f"{len(y):,} rows. Classes: {', '.join(classes)}.")
    numbers = X.dtypes.map(is_numeric).astype(bool)
    for kind, chosen in [("Numbers", numbers), ("Text", ~numbers), ("With gaps", X.isna().any())]:
        if chosen.any():
            print_wrapped(f"{kind}: {listed(X.columns[chosen], 12)}.")


def check_table(
    table: pd.DataFrame, target: str, *, text_labels: bool = True, ignore_index: bool = True
) -> tuple[pd.DataFrame, pd.Series]:
    """Split a table into features and labels, and print what was left out or looks doubtful.

    Rows without a label are left out, and so are identifiers, dates, durations, free text, constant
    columns and copies of the target. A column is doubtful if a small tree on it alone makes a tenth
    of the baseline's errors or fewer. A column of pandas' ``category`` type is taken as categories,
    whatever its values. These are rules of thumb: they cannot tell when a value became known.

    Parameters
    ----------
    table : data frame
        A row for each sample.
    target : str
        The heading of the column to predict.
    text_labels : bool
        If False, labels that are numbers or booleans stay so.
    ignore_index : bool
        If False, the rows keep the table's index, so that they can be matched with it.

    Returns
    -------
    X : data frame
        Columns of floats and columns of text, with NaN for a missing value.
    y : series
        The labels, as text by default.

    Raises
    ------
    ValueError
        If the target is no column, is continuous or has a class of under 10 rows, if numbers were
        read as text, or if no feature is left.

    Examples
    --------
    >>> table = pd.DataFrame({"id": range(20), "age": [30, 40, 50, 60] * 5})
    >>> X, y = check_table(table.assign(paid=[0] * 10 + [1] * 10), "paid")
    Left out 'id': it looks like an identifier.
    20 rows. Classes: '0' (10), '1' (10).
    Numbers: 'age'.
    """
    raw, target = with_trimmed_headings(table), trimmed(target)
    require_columns(raw, [target])
    tidy = pd.DataFrame({name: _tidy(column) for name, column in raw.items()}).dropna(how="all")
    labelled = tidy.dropna(subset=target)
    if labelled.empty:
        raise ValueError(f"No row has a value in {target!r}. Check the file and the target.")
    if unlabelled := len(tidy) - len(labelled):
        print_wrapped(
            f"Left out {unlabelled} of {len(tidy)} rows: their label is missing. (pandas reads "
            "'NA' and 'None' as missing; if one is a class, rename it in the file.)"
        )
    y = _labels(labelled[target], target)
    codes, kept = pd.factorize(y, sort=True)[0], {}
    for name, column in labelled.drop(columns=target).items():
        is_category = raw[name].dtype == "category"
        if reason := _reason_to_leave_out(column, codes, is_category):
            print_wrapped(f"Left out {name!r}: {reason}.")
            continue
        # The whole column is looked at, since a row without a label may be the cause.
        if not (is_numeric(column) or is_category) and _looks_numeric(tidy[name].value_counts()):
            raise ValueError(
                f"{read_as_text(raw[name])} If the values are categories, pass "
                f"dtype={{{name!r}: 'category'}}."
            )
        kept[name] = as_numbers(column) if is_numeric(column) else column
        for doubt in _doubts(column, codes):
            print_wrapped(f"Check {name!r}: {doubt}.")
    if not kept:
        raise ValueError(f"No column is left to predict {target!r} from. Add a feature.")
    if repeats := labelled.duplicated().sum():
        print_wrapped(
            f"Check the rows: {repeats} repeat an earlier row. Drop them if they are the same case."
        )
    X, y = pd.DataFrame(kept), y if text_labels else _as_given(y, raw[target])
    _summarise(X, y)
    index = pd.RangeIndex(len(y)) if ignore_index else table.index[y.index]
    return X.set_axis(index), y.set_axis(index)
