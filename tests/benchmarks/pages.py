"""How soon the site's pages are ready to read: ``python -m tests.benchmarks.pages [PAGE ...]``."""

import os
import shutil
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median

from playwright.sync_api import Browser, sync_playwright

from book._runtime.serve import server
from tests import SITE

ROUNDS = 7

# Ready: the page has loaded, and a frame shows every formula of the window set in its font.
_WATCH = """window.times = new Promise((report) => {
  let freeze = 0;
  new PerformanceObserver((tasks) => {
    freeze = Math.max(freeze, ...tasks.getEntries().map((task) => task.duration));
  }).observe({ type: "longtask" });
  const unset = () => [...document.querySelectorAll(".math:not(:has(mjx-container))")];
  const inWindow = (formula) => formula.getBoundingClientRect().top < innerHeight;
  const frame = () => new Promise((next) => requestAnimationFrame(() => setTimeout(next)));
  addEventListener("load", async () => {
    while (unset().some((formula) => formula.checkVisibility() && inWindow(formula))) await frame();
    await frame();
    while (document.fonts.status !== "loaded") await frame();
    const ready = performance.now();
    await window.formulasSet;
    await frame();
    report([ready, performance.now(), freeze]);
  });
});"""


@contextmanager
def served() -> Iterator[str]:
    """The address of the built site, under a sub-path as on GitHub Pages."""
    if not (SITE / "index.html").exists():
        raise FileNotFoundError("Build the site first, with make book or make preview.")
    with server(SITE.parent, 0) as listening:
        threading.Thread(target=listening.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{listening.server_port}/html/"
        finally:
            listening.shutdown()


@contextmanager
def chromium() -> Iterator[Browser]:
    if not (program := shutil.which(os.environ.get("CHROMIUM", "chromium"))):
        raise FileNotFoundError(
            "Install Chromium, or name it in the environment variable CHROMIUM."
        )
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


def _load(browser: Browser, address: str) -> list[float]:
    """Milliseconds until ready and until every formula is set, and the longest freeze."""
    with browser.new_context() as context:  # so that nothing is cached
        page = context.new_page()
        page.add_init_script(_WATCH)
        page.goto(address, timeout=120_000)
        return page.evaluate("window.times")


def main() -> None:
    names = ["index", *(sys.argv[1:] or ["07-maximum-entropy"])]
    with served() as site, chromium() as browser:
        rounds = [[_load(browser, f"{site}book/{n}.html") for n in names] for _ in range(ROUNDS)]
    print("| page | ready ÷ landing page | ready (ms) | all formulas (ms) | longest freeze (ms) |")
    print("|:--|--:|--:|--:|--:|")
    for at, name in enumerate(names):
        ratio = median(loads[at][0] / loads[0][0] for loads in rounds)
        times = [f"{median(loads[at][k] for loads in rounds):.0f}" for k in range(3)]
        print(f"| {name} | {ratio:.1f} | {' | '.join(times)} |")


if __name__ == "__main__":
    main()
