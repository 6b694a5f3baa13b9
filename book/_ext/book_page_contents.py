"""List all that a reader can do on a page, for the table of contents and the page of progress."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mini_ml_book import notebooks
from mini_ml_book.proofs.render.chain import MIME_TYPE
from mini_ml_book.proofs.working.task import Task, is_exercise


def answer_anchor(number: str) -> str:
    return f"answer-{number}"


def tasks(path: Path) -> dict[str, dict[str, Any]]:
    """What the marker needs to know of each derivation that a reader can do, by its id."""
    return {Task(task).id: task for task in notebooks.derivations(path) if is_exercise(task)}


def items(path: Path) -> Iterator[dict[str, str]]:
    """Each in turn, with its kind: "exercise", "derivation" or "recommended" derivation."""
    exercises, heading, count = notebooks.exercise_cells(path), "", 0
    for place, cell in enumerate(notebooks.cells(path)):
        if cell.cell_type == "markdown":
            heading = [heading, *re.findall(r"^##+ (.*)", cell.source, re.M)][-1]
        if place in exercises:
            number = exercises[place].id
            label = re.sub(r"^Exercise lab\w+\.", "Step ", f"Exercise {number}")
            yield {
                "id": number,
                "anchor": answer_anchor(number),
                "label": label,
                "kind": "exercise",
            }
        for output in cell.get("outputs", []):
            if (chain := output.get("data", {}).get(MIME_TYPE)) and is_exercise(chain["task"]):
                count, key = count + 1, Task(chain["task"]).id
                label = f"Derivation {count}: {chain['name'] or heading}".removesuffix(": ")
                kind = "recommended" if chain["task"]["recommended"] else "derivation"
                yield {"id": key, "anchor": key, "label": label, "kind": kind}
