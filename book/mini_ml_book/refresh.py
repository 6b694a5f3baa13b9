"""Write the labs' solutions from ``mini_ml.plain``, run notebooks, and store their outputs."""

import argparse
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient

from mini_ml_book.exercises import find
from mini_ml_book.listings import listing
from mini_ml_book.marking.kinds import Code
from mini_ml_book.notebooks import SOLUTION, exercise_cells, notebooks, read


def with_solutions(path: Path) -> Any:
    """The notebook, with ``plain``'s code in the folded solution of each step that asks for it."""
    notebook = read(path)
    for place, cell in exercise_cells(path).items():
        if cell.id.startswith("lab") and isinstance(step := find(cell.id), Code):
            folds = notebook.cells[place + 1]
            start, end = next(SOLUTION.finditer(folds.source)).span(1)
            folds.source = f"{folds.source[:start]}{listing(step.answer)}\n{folds.source[end:]}"
    return notebook


def refresh(path: Path) -> None:
    notebook = with_solutions(path)
    client = NotebookClient(notebook, record_timing=False, coalesce_streams=True)
    client.execute(cwd=str(path.parent))
    notebook.metadata = read(path).metadata  # without this computer's version of Python
    nbformat.write(notebook, path)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m mini_ml_book.refresh", description=__doc__)
    parser.add_argument("notebooks", nargs="*", type=Path, help="by default, all in ./book")
    for path in parser.parse_args().notebooks or notebooks(Path("book")):
        print(path, flush=True)
        refresh(path)
