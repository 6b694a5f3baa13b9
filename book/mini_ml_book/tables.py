"""Show a table with its numbers rounded."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from mini_ml_book.display import show_markdown


def _literal(text: str) -> str:
    """Text that Markdown or MathJax could take for markup, set as code."""
    text = " ".join(text.split())
    if not re.search(r"[$*`~\\\[&]|<\S|\b_|_\b|://", text):
        return text
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}"


def show_table(
    table: Any, formats: str | Mapping[str, str] = ".3f", *, index: bool = True, markup: bool = True
) -> None:
    """Display a data frame, or anything that makes one, with its numbers rounded.

    ``formats`` is one format for every column of floats, or a format for each named column.
    Headings and cells may hold Markdown and ``$formulas$``. For text from a file, such as the
    label ``$0-$50``, set ``markup=False`` to show it as it is written.

    Examples
    --------
    >>> show_table({"rule": ["guess"], "error": [0.5]}, ".0%", index=False)
    | rule | error |
    |:--|--:|
    | guess | 50% |
    """
    frame = pd.DataFrame(table)
    named = formats if isinstance(formats, Mapping) else {}
    usual = formats if isinstance(formats, str) else ".3f"

    def words(value: Any) -> str:
        return (str(value) if markup else _literal(str(value))).replace("|", r"\|")

    def format_cell(value: Any, column: Any) -> str:
        if pd.api.types.is_scalar(value) and pd.isna(value):
            return "–"
        is_float = isinstance(value, float | np.floating)
        if is_float or (column in named and not isinstance(value, str)):
            text = format(value, named.get(column, usual))
            # A rounding error may fall on either side of zero, so -0.000 is shown as 0.000.
            return text.replace("-", "−" if text.strip("-0.%") else "")
        return words(value)

    columns = [
        [words(name), "--:" if pd.api.types.is_numeric_dtype(values) else ":--"]
        + [format_cell(value, name) for value in values]
        for name, values in frame.items()
    ]
    if index:
        columns.insert(0, [words(frame.index.name or ""), ":--", *map(words, frame.index)])
    lines = [f"| {' | '.join(row)} |" for row in zip(*columns, strict=True)]
    lines[1] = lines[1].replace(" ", "")
    show_markdown("\n".join(lines))
