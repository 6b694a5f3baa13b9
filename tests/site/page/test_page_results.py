"""Pictures in the page, and whose results a lab shows."""

import json

import pytest
from playwright.sync_api import expect

from mini_ml_book.notebooks import cells, exercise_cells
from tests import BOOK
from tests.plugin import sampled

LABS = sorted(BOOK.glob("labs/*.ipynb"))
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
STORED = "These results are the book's, not yours."


@pytest.mark.parametrize(
    "lab", sampled(LABS, lambda path: path == LABS[0]), ids=lambda path: path.stem
)
def test_one_press_gives_the_readers_results_and_the_books_never_pass_for_them(reader, cell, lab):
    page, steps = reader(f"labs/{lab.stem}.html"), exercise_cells(lab)
    stored = [i for i, one in enumerate(cells(lab)) if one.get("outputs") and i not in steps]
    labels = page.locator(".live-whose:visible", has_text=STORED)
    expect(labels).to_have_count(len(stored))
    for step in steps.values():
        assert "✓ Right." in cell(page, step.id).run(step.solved)
    page.reload()
    expect(labels).to_have_count(len(stored))
    expect(page.locator(".live-cell .cell_output")).to_have_count(len(stored))

    labels.last.get_by_role("button", name="Show my results").press("Enter")
    expect(page.locator(".live-button.main[aria-disabled=true]")).to_have_count(0)
    expect(page.locator(".live-outputs:focus")).to_have_count(1)
    expect(page.locator(".live-cell .cell_output, .live-whose:visible")).to_have_count(0)
    shown = " ".join(page.locator(".live-outputs").all_inner_texts())
    alts = page.locator(".live-picture").evaluate_all("all => all.map((image) => image.alt)")
    assert "yours" in shown and "ⓘ" not in shown and "plain code" not in shown + str(alts)
    assert len(alts) == json.dumps([cells(lab)[i].outputs for i in stored]).count('"image/svg+xml"')
    expect(page.locator(".live-error, .live-outputs .live-failure")).to_have_count(0)

    first = next(iter(steps.values()))
    cell(page, first.id).run(f"# again\n{first.solved}")
    expect(page.locator(".live-whose:visible", has_text="has changed")).to_have_count(len(stored))


@pytest.mark.deep
def test_results_that_were_stopped_or_had_stand_ins_are_not_called_the_readers(reader, cell):
    page = reader(f"labs/{LABS[0].stem}.html")
    results = cell(page, 7)
    results.write("print('stuck')\nwhile True: pass")
    results.button("Show my results").click()
    expect(results.outputs).to_contain_text("stuck")
    results.button("Stop").click()
    expect(cell(page, 9).root).to_contain_text(STORED)
    expect(cell(page, 9).button("Show my results")).to_be_visible()
    results.button("Reset").click()
    shown = results.run()
    assert "stands in for yours" in shown and "the book's plain code" in shown


def test_an_exercise_can_draw_and_one_that_asks_for_matplotlib_is_told_how(reader, cell):
    page = reader("02-logistic-regression.html", **PHONE)
    answer = cell(page, "2.1")
    for code in [
        "import matplotlib.pyplot as plt",
        "plt.plot([1])",
        "from mini_ml.course import draw_tree",
    ]:
        assert "The page has no matplotlib" in answer.run(code), code
    example = answer.outputs.locator(".live-text pre").inner_text()
    assert "logarithmic" in answer.run(f"{example}\nhelp(show_lines)")
    title = '<img src=x> & "50%" #1'
    loop = f"{example}\nfor _ in range(100_000):\n    show_lines([1, 2], title={title!r})"
    assert "The rest are left out" in answer.run(loop)
    pictures = answer.outputs.locator("img")
    expect(pictures).to_have_count(24)
    assert pictures.last.get_attribute("alt").startswith(title)
    assert pictures.last.evaluate("image => image.decode().then(() => image.naturalWidth)") > 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
