"""Mark a reader's working for the page."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any

from mini_ml_book.display import verdict_text
from mini_ml_book.proofs.working.marking import mark
from mini_ml_book.proofs.working.task import Task


@cache
def _task(stated: str) -> Task:
    return Task(json.loads(stated))


def check(send: Callable[[str], None], stated: str, text: str, checked: int) -> dict[str, Any]:
    """The report on the first ``checked`` lines, with how each of the others was read."""
    report = mark(_task(stated), text, checked)
    return report._asdict() | {
        "text": verdict_text("This derivation", report.verdict, report.remark)
    }
