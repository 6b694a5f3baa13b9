"""Derive it yourself, and the page of progress."""

import pytest
from playwright.sync_api import expect

from mini_ml_book.notebooks import derivations, notebooks
from mini_ml_book.proofs.working.task import Task, is_exercise
from tests import BOOK
from tests.benchmarks.gradebook import workings
from tests.site.page.test_page_answers import CHAPTER, export, import_

STEPS = ["d/dz (1+e^-z)^-1", "e^-z/(1+e^-z)^2", "σ(z)(1 - σ(z))"]
MARK = """async ([scripts, page, workings]) => {
  const session = await (await import(`${scripts}python.js`)).python.ready();
  const html = new DOMParser().parseFromString(await (await fetch(page)).text(), "text/html");
  const reports = [];
  for (const script of html.querySelectorAll(".working script")) {
    const { id, task } = JSON.parse(script.text);
    for (const text of workings[id]) {
      reports.push(await session.call("derivations.check", [JSON.stringify(task), text, 40]));
    }
  }
  return reports;
}"""


@pytest.mark.parametrize("half", [0, 1])
def test_every_derivation_passes_with_its_own_lines_and_fails_at_a_damaged_one(reader, site, half):
    page = reader("setup.html")
    for path in notebooks(BOOK)[half::2]:
        tasks = [Task(stated) for stated in derivations(path) if is_exercise(stated)]
        if not tasks:
            continue
        cases = {task.id: workings(task, turn) for turn, task in enumerate(tasks)}
        texts = {key: both for key, (both, _) in cases.items()}
        reports = page.evaluate(MARK, [f"{site}_static/page/", f"{path.stem}.html", texts])
        for (both, at), own, damaged in zip(
            cases.values(), reports[::2], reports[1::2], strict=True
        ):
            assert own["verdict"] == "right", (both[0], own["remark"])
            assert damaged["remark"].startswith(f"Line {at + 1} does not follow."), both[1]


def slope(page):
    return page.locator("#result-the-slope-of-the-sigmoid")


def press(root, name):
    root.get_by_role("button", name=name, exact=True).click()


def enter(page, *lines):
    for line in lines:
        page.keyboard.insert_text(line)
        page.keyboard.press("Enter")


def test_a_reader_derives_errs_takes_hints_and_finds_the_work_again(reader):
    page = reader(CHAPTER, viewport={"width": 390, "height": 800})
    root, rows = slope(page), slope(page).locator(".working li")
    expect(root.get_by_role("button", name="Derive it yourself")).to_be_enabled()
    assert not [url for url in reader.requests if "pyodide" in url or "course.zip" in url]
    press(root, "Derive it yourself")
    expect(root.locator(".link:visible")).to_have_count(0)

    page.keyboard.type(STEPS[0])
    expect(rows.nth(0).locator(".working-read mjx-mfrac")).to_be_visible()
    expect(rows.nth(0).locator(".working-mark")).to_be_empty()
    enter(page, "", f"-{STEPS[1]}")
    expect(rows.nth(1)).to_contain_text("Line 2 does not follow. The sign is wrong.")
    expect(root.get_by_label("Line 2")).to_be_focused()

    press(root, "Hint")
    expect(root.locator(".link:visible").get_by_role("link")).to_have_text("chain rule")
    expect(root.locator(".right:visible")).to_have_count(0)
    press(root, "Hint")
    expect(root.locator(".right:visible")).to_have_count(1)

    root.get_by_label("Line 2").fill(STEPS[1])
    page.keyboard.press("Enter")
    for key in ("σ(z)", "()"):
        press(root, key)
    enter(page, "1 - σ(z)")
    expect(root.locator(".live-outputs")).to_contain_text("Right.")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390

    page.reload()
    expect(root.locator(".offer")).to_contain_text("✓ Derived")
    press(root, "Derive it yourself")
    expect(root.locator("[data-status=follows]")).to_have_count(3)
    press(root, "Reset")
    expect(root.get_by_label("Line 1")).to_have_value("")
    press(root, "Back to your right answer")
    expect(root.get_by_label("Line 3")).to_have_value(STEPS[2])
    press(root, "Show the book's lines")
    expect(root.locator(".link:visible")).to_have_count(5)


def test_working_is_exported_and_the_page_of_progress_leads_back_to_it(reader):
    page = reader(CHAPTER)
    press(slope(page), "Derive it yourself")
    enter(page, STEPS[2])
    expect(slope(page).locator(".live-outputs")).to_contain_text("no line shows how")
    progress = reader("progress.html")
    begun = progress.locator("h2:text('Begun') + *")
    expect(begun).to_contain_text("The slope of the sigmoid")

    slope(page).get_by_label("Line 1").focus()
    press(slope(page), "Insert a line above")
    enter(page, "<b>z</b>")
    expect(slope(page).locator(".working-remark").first).to_contain_text("could not be read")
    slope(page).get_by_label("Line 1").fill(STEPS[1])
    press(slope(page), "Check")
    expect(begun).to_have_text("Nothing.")
    file = export(page)
    assert [a["passed"]["code"] for a in file["answers"].values()] == ["\n".join(STEPS[1:])]

    progress.evaluate("localStorage.clear()")
    assert import_(progress, file) == "Imported 1 answer."
    expect(progress.locator(".live-derived:visible").first).to_have_text("1 derived")
    progress.locator(".your-progress summary", has_text="2. Logistic").click()
    progress.locator("[data-state=done] a").click()
    expect(slope(progress).get_by_label("Line 2")).to_have_value(STEPS[2])
    expect(slope(progress).locator(".link:visible")).to_have_count(0)
