"""How long a reader waits for a verdict: ``python -m tests.benchmarks.first_verdict``.

Each first verdict is timed from a press of Check in a fresh browser profile, with no head start
from typing. Beside it is a bare start of Pyodide and NumPy as their makers publish them.
"""

import json
import shutil
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Page

from book._runtime.fetch import fetch_wheels
from mini_ml_book.notebooks import derivations, exercise_cells, notebooks
from tests import BOOK, NODE_MODULES, ROOT, SITE
from tests.benchmarks.pages import chromium, served

ROUNDS, TARGET = 5, 1.3
FIRSTS = {"a number": "2.1", "a formula": "2.3", "a function": "2.4", "a lab's step": "lab3.1"}

_BARE_WORKER = """import { loadPyodide } from "./pyodide.mjs";
const [python, wheel] = await Promise.all([loadPyodide(), fetch("numpy.whl")]);
python.unpackArchive(await wheel.arrayBuffer(), "zip");
postMessage(python.runPython("import numpy; numpy.__version__"));
"""
_BARE = """() => new Promise((report, fail) => {
  const [start, worker] = [performance.now(), new Worker("worker.js", { type: "module" })];
  worker.onmessage = () => report((performance.now() - start) / 1000);
  worker.onerror = (event) => fail(new Error(event.message));
})"""
_CHECK = """(number) => new Promise((report, fail) => {
  const cell = document.getElementById(`keys-${number}`).closest(".live-cell");
  const [check, start] = [cell.querySelector(".main"), performance.now()];
  check.click();
  new MutationObserver(() => {
    if (cell.querySelector(".live-text.right")) report((performance.now() - start) / 1000);
    else fail(new Error(cell.innerText));
  }).observe(check, { attributeFilter: ["aria-disabled"] });
})"""
_LINES = """async ([scripts, task, lines]) => {
  const session = await (await import(`${scripts}python.js`)).python.ready();
  const seconds = [];
  for (let count = 0; count <= lines.length; count++) {
    const start = performance.now();
    await session.call("derivations.check", [task, lines.slice(0, count).join("\\n"), count]);
    seconds.push((performance.now() - start) / 1000);
  }
  return seconds.slice(1); // the first call is made when the exercise opens
}"""


def _open_solved(page: Page, site: str, notebook: Path) -> None:
    for cell in exercise_cells(notebook).values():
        answer = json.dumps({"version": 2, "draft": {"code": cell.solved, "saved": "2026-01-01"}})
        key = f"mini_ml.site:/html/:answer.{cell.id}"
        page.add_init_script(f"localStorage['{key}'] = {json.dumps(answer)}")
    page.goto(site + notebook.relative_to(ROOT).with_suffix(".html").as_posix())
    page.wait_for_selector(".live-button.main")
    page.evaluate("window.formulasSet")


def _verdicts(browser: Browser, site: str, notebook: Path, numbers: list[str]) -> list[float]:
    with browser.new_context() as context:
        _open_solved(page := context.new_page(), site, notebook)
        return [page.evaluate(_CHECK, number) for number in numbers]


def _bare(browser: Browser, address: str) -> float:
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(address)
        return page.evaluate(_BARE)


def _lines(browser: Browser, site: str, ending: str) -> list[float]:
    """The wait for each line of every derivation; or for the first alone, made false."""
    seconds = []
    with browser.new_context() as context:
        (page := context.new_page()).goto(f"{site}book/setup.html")
        for task in (task for path in notebooks(BOOK) for task in derivations(path)):
            lines = [f"{sign.strip('=')} {text}{ending}" for sign, text, _ in task["lines"][1:]]
            asked = [f"{site}_static/page/", json.dumps(task), lines[:1] if ending else lines]
            seconds += page.evaluate(_LINES, asked)
    return seconds


def main() -> None:
    numbers = {path: [c.id for c in exercise_cells(path).values()] for path in notebooks(BOOK)}
    homes = {number: path for path in numbers for number in numbers[path]}
    with served() as site, chromium() as browser, TemporaryDirectory(dir=SITE.parent) as scratch:
        bare = Path(scratch)
        shutil.copytree(NODE_MODULES / "pyodide", bare, dirs_exist_ok=True)
        fetch_wheels(bare)
        next(bare.glob("numpy-*")).rename(bare / "numpy.whl")
        (bare / "worker.js").write_text(_BARE_WORKER, "utf-8")
        rounds = [
            [_bare(browser, f"{site}../{bare.name}/")]
            + [_verdicts(browser, site, homes[n], [n])[0] for n in FIRSTS.values()]
            for _ in range(ROUNDS)
        ]
        print("| wait | seconds | ÷ bare start | target |\n|:--|--:|--:|:--|")
        print(f"| bare start of Pyodide with NumPy | {median(r[0] for r in rounds):.1f} | | |")
        for at, kind in enumerate(FIRSTS, 1):
            seconds, ratio = median(r[at] for r in rounds), median(r[at] / r[0] for r in rounds)
            verdict = f"≤ {TARGET}, {'met' if ratio <= TARGET else 'MISSED'}"
            print(f"| first verdict, on {kind} | {seconds:.1f} | {ratio:.2f} | {verdict} |")
        later = [
            seconds
            for path in filter(numbers.__getitem__, numbers)
            for seconds in _verdicts(browser, site, path, numbers[path])[1:]
        ]
        waits = {
            "a later verdict on a solution": later,
            "a true line of a derivation": _lines(browser, site, ""),
            "a changed line, with its diagnosis": _lines(browser, site, " * 7 + 1"),
        }
    print("\n| wait | cases | under a second | median | nine in ten | longest |")
    print("|:--|--:|--:|--:|--:|--:|")
    for kind, each in waits.items():
        times = (median(each), quantiles(each, n=10)[-1], max(each))
        counts = f"{len(each)} | {sum(s < 1 for s in each)}"
        print(f"| {kind} | {counts} | {' | '.join(f'{time:.2f} s' for time in times)} |")


if __name__ == "__main__":
    main()
