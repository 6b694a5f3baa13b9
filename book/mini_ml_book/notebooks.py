"""Read the notebooks: for the site's build, the tests and the benchmark alike."""

import re
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import nbformat

from mini_ml_book.proofs.render.chain import MIME_TYPE

_CHECK = re.compile(r'^check_answer\(\s*"(.*?)",(.*)\)\s*\Z', re.S | re.M)
SOLUTION = re.compile(r"<details><summary>Solution</summary>.*?```python\n(.*?)```", re.S)


class ExerciseCell(NamedTuple):
    """A cell with the tag "exercise", and the solution that is folded under it."""

    id: str
    source: str
    marked: str  # the expression that it hands to ``check_answer``
    solution: str

    @property
    def solved(self) -> str:
        """The cell with its solution filled in."""
        return self.solution + self.source[self.source.rindex("check_answer(") :]


def notebooks(book: Path) -> list[Path]:
    """The chapters in order, the other notebooks beside them, and then the labs."""
    return [*sorted(book.glob("*.ipynb")), *sorted(book.glob("labs/*.ipynb"))]


def read(path: Path) -> Any:
    return nbformat.read(path, as_version=4)


@cache
def cells(path: Path) -> list[Any]:
    """The cells, which callers share and must not change."""
    return read(path).cells


def tags(cell: Any) -> list[str]:
    return cell.metadata.get("tags", [])


def code(path: Path) -> list[str]:
    """The source of each code cell."""
    return [cell.source for cell in cells(path) if cell.cell_type == "code"]


def prose(path: Path) -> str:
    return "\n\n".join(cell.source for cell in cells(path) if cell.cell_type == "markdown")


def outputs(path: Path) -> list[Any]:
    return [output for cell in cells(path) for output in cell.get("outputs", [])]


def derivations(path: Path) -> list[dict[str, Any]]:
    """The arguments of each call of ``derive`` that was proved, as its output stores them."""
    shown = (output.get("data", {}).get(MIME_TYPE) for output in outputs(path))
    return [chain["task"] for chain in shown if chain]


def exercise_cells(path: Path) -> dict[int, ExerciseCell]:
    """The exercises of a chapter or the steps of a lab, by their places among the cells."""
    found, sources = {}, [*(cell.source for cell in cells(path)), ""]
    for place, cell in enumerate(cells(path)):
        if "exercise" in tags(cell):
            check, solution = _CHECK.search(cell.source), SOLUTION.search(sources[place + 1])
            if not (check and solution):
                raise ValueError(
                    f"Cell {place + 1} of {path.name} is an exercise. It must end with "
                    'check_answer("id", answer), and the next cell must hold '
                    "<details><summary>Solution</summary> with a python block."
                )
            found[place] = ExerciseCell(check[1], cell.source, check[2].strip(), solution[1])
    return found
