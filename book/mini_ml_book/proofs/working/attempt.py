"""Show the verdict on a reader's working in a notebook."""

from mini_ml_book.display import quote, show, verdict_text
from mini_ml_book.proofs.render.latex import SIGNS
from mini_ml_book.proofs.working.marking import mark
from mini_ml_book.proofs.working.task import Task

_MARKS = {"follows": "✓", "aside": "✓ aside", "wrong": "✗", "unread": "?"}


def show_attempt(task: Task, text: str, hints: int) -> None:
    """The verdict, and in Markdown the lines as they were read. The first with text is line 1."""
    if not isinstance(text, str):
        raise TypeError("Give your working as one text, with a step on each line.")
    report, tex = mark(task, text.strip()), task.names.tex
    parts = [verdict_text("This derivation", report.verdict, report.remark)]
    if report.verdict == "blank":
        names = ", ".join(map(quote, task.names.keys()))
        parts.append(f"{task.brief()}\n\nYou can use {names}.")
    relation, formula, reason = task.lines[report.next]
    sign = "" if task.equations else SIGNS[relation] + " "
    if report.verdict != "right":
        parts += [f"Hint: {reason}.", f"The book's next line: ${sign}{tex(formula)}$"][:hints]
    read = [
        f"- Line {number}: ${line['tex']}$ {_MARKS.get(line['status'], '')}"
        for number, line in enumerate(report.lines, 1)
        if line["tex"]
    ]
    show({"text/markdown": "\n\n".join([*parts, "\n".join(read)]), "text/plain": "\n".join(parts)})
