"""How long a class takes to mark: ``python -m tests.benchmarks.gradebook [STUDENTS]``.

Each student hands in 20 answers, in words of their own: exercises, all of a lab, and derivations.
A quarter are wrong, some import the solution, and one student in twenty has an endless loop.
"""

import csv
import json
import random
import sys
import time
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from playwright.sync_api import Page

from mini_ml_book import notebooks
from mini_ml_book.exercises import find
from mini_ml_book.marking.code import Code
from mini_ml_book.proofs.render.latex import SIGNS
from mini_ml_book.proofs.working.task import Task, is_exercise
from tests import BOOK
from tests.benchmarks.pages import chromium, served

EXERCISES = ["2.1", "2.2", "2.3", "3.1", "4.1", "4.5", "5.1", "6.1", "7.5"]
STEPS = [f"lab6.{step}" for step in range(1, 8)]
TARGET = 600  # seconds, for 80 students on two cores


@cache
def exercise_cells() -> dict[str, notebooks.ExerciseCell]:
    found = (notebooks.exercise_cells(path).values() for path in notebooks.notebooks(BOOK))
    return {cell.id: cell for cells in found for cell in cells}


def tasks(chapter: str) -> list[Task]:
    stated = notebooks.derivations(next(BOOK.glob(f"{chapter}-*.ipynb")))
    return [Task(one) for one in stated if is_exercise(one)]


def workings(task: Task, turn: int) -> tuple[list[str], int]:
    """The book's lines as the page displays them; and the same, with one line made false."""
    signs = ["" if task.equations else SIGNS[line.relation] for line in task.lines[1:]]
    lines = [f"{s} {task.names.tex(x.formula)}" for s, x in zip(signs, task.lines[1:], strict=True)]
    at = turn % len(lines)
    damage = " - 1000" if task.lines[at + 1].relation[0] == "<" else " + 1000"
    return ["\n".join(lines), "\n".join([*lines[:at], lines[at] + damage, *lines[at + 1 :]])], at


def mistaken(number: str) -> str:
    """The cell with a likely mistake, or with a function that returns something else."""
    cell, exercise = exercise_cells()[number], find(number)
    if not isinstance(exercise, Code):
        wrong = exercise.mistakes[0][0]
        return f"check_answer({number!r}, {getattr(wrong, 'tolist', lambda: wrong)()!r})"
    edits = (edit for edit, _ in exercise.mistakes if not callable(edit) and edit[0] in cell.solved)
    return cell.solved.replace(*next(edits, ("return ", "return 0.5, ")))


def export(answers: dict[str, str | dict[str, str]], name: str | None = None) -> str:
    """The text of an export. An answer is its parts, or one text that claims to have passed."""
    parts = {
        id: {"draft": answer, "passed": answer} if isinstance(answer, str) else answer
        for id, answer in answers.items()
    }
    stored = {
        id: {part: {"code": code, "saved": "2026-03-01T09:00:00Z"} for part, code in texts.items()}
        for id, texts in parts.items()
    }
    return json.dumps({"format": "mini_ml answers", "version": 2, "name": name, "answers": stored})


def choose(page: Page, ids: list[str]) -> None:
    page.evaluate("ids => localStorage['mini_ml.site:/html/:gradebook'] = ids", json.dumps(ids))
    page.reload()


def add_folder(page: Page, folder: Path) -> None:
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a folder").click()
    chooser.value.set_files(folder)


def mark(page: Page) -> None:
    page.get_by_role("button", name="Mark", exact=True).click()
    stop = page.locator(".gradebook > .live-bar").get_by_text("Stop", exact=True)
    stop.wait_for(state="hidden", timeout=3000 * TARGET)


def sheet(page: Page) -> list[dict[str, str]]:
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    with Path(download.value.path()).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def _student(seed: int, derivations: list[Task]) -> tuple[dict[str, Any], dict[str, bool]]:
    """A student's answers, and the points that each should earn."""
    draw, answers, points = random.Random(seed), {}, {}
    for number in EXERCISES + STEPS:
        right = draw.random() < 0.75
        code = exercise_cells()[number].solved if right else mistaken(number)
        code = f"attempt_{seed} = {draw.random()}\n{code}"
        answers[number], points[number] = code if right else {"draft": code}, right
    for task in derivations:
        (own, damaged), _ = workings(task, seed)
        points[task.id] = draw.random() < 0.75
        answers[task.id] = f"{own if points[task.id] else damaged}\n# Student {seed}"
    if seed % 10 == 3:
        answers["lab6.2"] = 'from mini_ml.plain import softmax\ncheck_answer("lab6.2", softmax)'
        points["lab6.2"] = False
    if seed % 20 == 10:
        answers["lab6.3"], points["lab6.3"] = {"draft": "while True:\n    pass"}, False
    return answers, points


def main() -> None:
    count = int(sys.argv[1]) if sys.argv[1:] else 80
    derivations = [tasks(chapter)[0] for chapter in ("02", "03", "05", "06")]
    students = {f"Student {n}": _student(n, derivations) for n in range(1, count + 1)}
    with TemporaryDirectory() as folder, served() as site, chromium() as browser:
        for name, (answers, _) in students.items():
            Path(folder, name).mkdir()
            Path(folder, name, "mini_ml-answers.json").write_text(export(answers), "utf-8")
        page = browser.new_page()
        page.goto(f"{site}book/gradebook.html")
        choose(page, list(answers))
        contents = page.request.get(f"{site}_static/page/contents.json").json()
        ids = [item["id"] for one in contents for item in one["items"] if item["id"] in answers]
        start = time.perf_counter()
        add_folder(page, Path(folder))
        mark(page)
        seconds = time.perf_counter() - start
        got = {row["Name"]: list(row.values())[2:-2] for row in sheet(page)}
    wanted = {name: [str(int(points[id])) for id in ids] for name, (_, points) in students.items()}
    if misjudged := [name for name in wanted if got.get(name) != wanted[name]]:
        sys.exit(f"Wrong marks for {', '.join(misjudged)}.")
    print("| students | answers, all marked rightly | seconds | for each student | target for 80 |")
    print("|--:|--:|--:|--:|--:|")
    print(f"| {count} | {count * len(ids)} | {seconds:.0f} | {seconds / count:.1f} | {TARGET} |")


if __name__ == "__main__":
    main()
