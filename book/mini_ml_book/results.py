"""The table of results with which a lab ends. It needs no library."""

from collections.abc import Mapping
from typing import Any

from mini_ml_book.display import show


def show_results(rows: Mapping[Any, Mapping[str, Any]], digits: int = 3) -> None:
    """Display a table, given as a dict of rows. Each row is a dict of its entries by column.

    Floats get ``digits`` decimal places. An entry that a row lacks is left empty.

    Examples
    --------
    >>> show_results({"baseline": {"accuracy": 0.6294}, "yours": {"accuracy": 0.95, "steps": 7}})
    model     accuracy  steps
    baseline     0.629
    yours        0.950      7
    """

    def text(entry: Any) -> str:
        return f"{entry:.{digits}f}" if isinstance(entry, float) else str(entry)

    columns = list(dict.fromkeys(column for row in rows.values() for column in row))
    table = [["model", *map(str, columns)]]
    table += [[str(name), *(text(row.get(c, "")) for c in columns)] for name, row in rows.items()]
    first, *widths = (max(map(len, column)) for column in zip(*table, strict=True))
    plain = [
        "  ".join([name.ljust(first), *map(str.rjust, entries, widths)]).rstrip()
        for name, *entries in table
    ]
    lines = ["| " + " | ".join(entry.replace("|", r"\|") for entry in row) + " |" for row in table]
    lines.insert(1, "|:--|" + "--:|" * len(columns))
    show({"text/markdown": "\n".join(lines), "text/plain": "\n".join(plain)})
