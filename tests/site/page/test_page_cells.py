"""An exercise in the page, as a reader meets it."""

import re

import pytest
from playwright.sync_api import expect

from tests import NODE_MODULES, SITE

CHAPTER = "02-logistic-regression.html"
RIGHT = 'check_answer("2.1", 0.731)'
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}


def python_files(reader):
    return [url for url in reader.requests if re.search(r"/runtime/.*(wasm|zip)$", url)]


def test_python_loads_when_the_reader_types_and_only_once_and_the_keyboard_is_enough(reader, cell):
    page = reader(CHAPTER)
    answer = cell(page, "2.1")
    answer.editor.focus()
    page.keyboard.press("Tab")  # passing through
    expect(answer.button("Check")).to_be_focused()
    page.wait_for_load_state("networkidle")
    assert python_files(reader) == []

    page.keyboard.press("Shift+Tab")
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type("def p():\nx = 1\n")
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Tab")
    page.keyboard.type("return x / (1 + np.exp(-1))\n")
    page.keyboard.press("Shift+Tab")
    page.keyboard.type('check_answer("2.1", p())')
    page.keyboard.press("Shift+Enter")
    expect(answer.outputs).to_contain_text("✓ Right.")
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(answer.button("Check")).to_be_focused()
    fetched = python_files(reader)
    assert fetched

    page.reload()
    assert "✓ Right." in answer.run()
    assert python_files(reader) == fetched


def test_output_errors_and_hints_are_shown_as_text_and_nothing_freezes_the_page(reader, cell):
    page = reader(CHAPTER, **PHONE)
    answer, other = cell(page, "2.1"), cell(page, "2.4")
    answer.write('check_answer("2.1", 0.2)')
    answer.button("Check").tap()
    expect(answer.outputs).to_contain_text("Not yet")
    expect(answer.outputs.locator("mjx-container").first).to_be_visible()

    markup = "<img src=x> ![a](x.png) [b](c) **d** $e$ `"
    printed = answer.run(f"print({markup!r})\nraise ValueError({markup!r})")
    assert printed.count(markup) == 3  # printed, quoted in the traceback, and as the message
    assert "line 2" in printed and "mini_ml" not in printed
    verdict = other.run(f'def f(z, y):\n    raise ValueError({markup!r})\ncheck_answer("2.4", f)')
    assert "<img src=x> ![a](x.png) [b](c) **d** $e$" in verdict
    assert page.locator(".live-outputs :is(img, a)").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 390

    answer.run('print("✓ **Right.**")')
    expect(answer.tick).to_be_hidden()
    assert "SyntaxError" in answer.run("x = (")
    assert "SystemExit" in answer.run("raise SystemExit")
    assert "Error" in answer.run("input()")
    assert "open the notebook" in answer.run("import pandas")
    assert re.search("MemoryError|too big", answer.run("np.ones((50_000, 50_000))"))
    assert "RecursionError" in answer.run("def f():\n    f()\nf()")
    assert len(answer.run("list(range(10**6))")) < 21_000

    answer.start("while True:\n    print('again')")
    expect(answer.outputs).to_contain_text("left out")
    other.start()
    expect(other.root).to_contain_text("Waiting")
    other.button("Stop").tap()
    expect(answer.outputs).to_contain_text("Stopped.")
    assert "✓ Right." in answer.run(RIGHT)
    assert "Try again" in answer.run("import os\nos.abort()")
    assert "✓ Right." in answer.run(RIGHT)


def test_a_missing_check_line_is_offered_and_a_phones_signs_are_retyped(reader, cell):
    answer = cell(reader(CHAPTER), "2.1")
    assert "Nothing was checked" in answer.run("probability = 0.731")
    answer.button("Add it and check").click()
    expect(answer.tick).to_be_visible()
    shown = answer.run("check_answer（“2.1”，73.1%）")
    assert "were retyped" in shown and "✓ Right." in shown
    expect(answer.editor).to_have_text('check_answer("2.1",0.731)')
    expect(answer.tick).to_be_visible()


def test_a_download_that_fails_or_stalls_says_so_and_can_be_tried_again(reader, cell):
    page = reader(CHAPTER)
    answer = cell(page, "2.1")
    stalled = []
    page.route("**/wheels.zip", lambda route: stalled.append(route))
    answer.start(RIGHT)
    expect(answer.root.get_by_role("progressbar")).to_be_visible()
    expect(answer.root).to_contain_text(re.compile(r"Downloading Python, \d+ MB"))
    answer.button("Stop").click()
    stalled[0].abort()
    page.unroute("**/wheels.zip")
    for file, fail in [
        ("wheels.zip", lambda route: route.fulfill(body="a captive portal's page")),
        ("wheels.zip", lambda route: route.fulfill(status=503)),
        ("course.zip", lambda route: route.abort()),
        ("worker.js", lambda route: route.abort()),
    ]:
        page.route(f"**/{file}", fail)
        assert "could not be downloaded" in answer.run(), file
        page.unroute(f"**/{file}")
    assert "✓ Right." in answer.run()


@pytest.mark.parametrize("lacking", ["runtime", "scripts", "server"])
def test_without_python_the_pages_read_as_built_and_say_how_to_get_it(browser, site, lacking):
    root = f"{SITE.as_uri()}/" if lacking == "server" else site
    with browser.new_context(java_script_enabled=lacking != "scripts") as context:
        if lacking == "runtime":
            context.route("**/runtime/index.json", lambda route: route.fulfill(body="null"))
        page = context.new_page()
        page.goto(f"{root}book/{CHAPTER}", wait_until="networkidle")
        expect(page.locator(".live-absent")).to_contain_text("make serve")
        expect(page.locator(".live-cell pre").first).to_contain_text("check_answer")
        expect(page.locator(".live-button:visible")).to_have_count(0)
        page.goto(f"{root}book/playground.html", wait_until="networkidle")
        expect(page.locator(".playground")).to_contain_text("make serve")


@pytest.mark.deep
def test_editors_verdicts_and_the_playground_have_no_serious_fault_of_access(reader, cell):
    chapter, playground = reader(CHAPTER), reader("playground.html#left=svm")
    cell(chapter, "2.1").run(RIGHT)
    cell(chapter, "2.4").run('def f(z, y):  # a note\n    return 0\ncheck_answer("2.4", f)\n1 / 0')
    chapter.get_by_role("button", name="Derive it yourself").first.click()
    chapter.keyboard.type("p = e^z(1 - p)\np = z\n")
    expect(chapter.locator(".working [aria-invalid=true]")).to_have_count(1)
    expect(playground.locator(".playground-errors b")).to_have_count(6)
    audit = """async (theme) => {
      document.documentElement.dataset.theme = theme;
      await new Promise((done) => setTimeout(done, 500));  // colours change gradually
      const { violations } = await axe.run(
        ".live-cell, .own, .live-answers, .live-count, .playground");
      return violations
        .filter(({ impact }) => ["serious", "critical"].includes(impact))
        .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`));
    }"""
    for page in (chapter, playground):
        page.add_script_tag(path=NODE_MODULES / "axe-core" / "axe.min.js")
        assert page.evaluate(audit, "light") + page.evaluate(audit, "dark") == []


def test_the_site_carries_the_licence_of_all_that_it_serves():
    text = (SITE / "_static/runtime/licences.txt").read_text("utf-8")
    titles = " ".join(re.findall(r"^=+\n(.+)\n=+$", text, re.M)).lower()
    served = ["pyodide", "python", "emscripten", "numpy", "mpmath", "codemirror", "marked"]
    assert [name for name in served if name not in titles] == []
