"""One way to read headings and cells, for the rows that a model learns from and for new ones."""

import textwrap
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_any_real_numeric_dtype as is_numeric
from pandas.api.types import is_scalar


def print_wrapped(text: str) -> None:
    print(textwrap.fill(text, 80, subsequent_indent="  ", break_on_hyphens=False))


def listed(values: Iterable[Any], most: int = 8) -> str:
    literals = [repr(value) for value in values]
    more = f" and {len(literals) - most} more" if len(literals) > most else ""
    return ", ".join(literals[:most]) + more


def trimmed(value: Any) -> str:
    """Without outer spaces, and with an accented letter always stored in the same way."""
    return unicodedata.normalize("NFC", str(value)).strip()


def as_category(value: Any) -> Any:
    """One spelling for a category, however it was stored: 20, 20.0 and " 20" all become "20"."""
    if not isinstance(value, str):
        if is_scalar(value) and pd.isna(value):
            return np.nan
        if isinstance(value, float | np.floating) and value.is_integer():
            value = int(value)
    return trimmed(value) or np.nan


def normal_form(category: str) -> str:
    """What is left of a category without capitals, width, leading zeros or a final full stop."""
    return unicodedata.normalize("NFKC", category).casefold().rstrip(".").lstrip("0")


def with_trimmed_headings(table: Any) -> pd.DataFrame:
    """The table with headings that are text, and rows numbered from 0."""
    table = pd.DataFrame(table)
    names = [trimmed(name) for name in table.columns]
    if twice := sorted(name for name, count in Counter(names).items() if count > 1):
        raise ValueError(f"More than one column is called {listed(twice)}. Rename them.")
    return table.set_axis(names, axis=1).reset_index(drop=True)


def require_columns(table: pd.DataFrame, names: Iterable[str]) -> None:
    if missing := [name for name in names if name not in table]:
        raise ValueError(
            f"There is no column {listed(missing)}. The columns are {listed(table, 100)}. If "
            "those are not the names, the first line of the file is not the header: add one, or "
            "pass skiprows to read_csv. If they are cut in the wrong places, set sep; if their "
            "letters are garbled, set the encoding."
        )


def as_text(column: pd.Series) -> pd.Series:
    """Each cell as a category, with NaN for a gap."""
    cells = [as_category(value) for value in column.to_numpy(dtype=object)]
    return pd.Series(cells, index=column.index, dtype=object, name=column.name)


def as_numbers(column: pd.Series) -> pd.Series:
    """Each cell as a finite float, with NaN for a gap."""
    if not is_numeric(column):
        try:
            column = column.astype(object).where(column.notna(), np.nan).astype(float)
        except (TypeError, ValueError):
            raise ValueError(read_as_text(column)) from None
    numbers = column.astype(float)
    if np.isinf(numbers.to_numpy()).any():
        raise ValueError(
            f"Column {column.name!r} holds infinity. Correct it, or leave those cells empty."
        )
    return numbers


def read_as_text(column: pd.Series) -> str:
    """Say which cell kept a column from being read as numbers, and what to do."""
    cells = column.dropna().map(str)
    unread = cells[pd.to_numeric(cells, errors="coerce").isna()]
    row, cell = next((unread if len(unread) else cells).items())
    cure = (
        "Pass skipinitialspace=True to read_csv, since a space follows the separator."
        if cell.startswith(" ")
        else "Check the decimal mark. Name a sign for missing values with na_values in read_csv, "
        "and a thousands separator with thousands. Remove units and rows that are not data."
    )
    return (
        f"Column {column.name!r} looks like numbers but was read as text: data row {row + 1} "
        f"holds {cell!r}. {cure}"
    )
