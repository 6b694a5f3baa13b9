"""The pages of practice and of teaching, as a student and a lecturer use them."""

import re
import subprocess

import pytest
from playwright.sync_api import expect

from mini_ml_book.browser.practice import sheet
from mini_ml_book.practice import KINDS
from tests import BOOK
from tests.site.page.test_page_derivations import press

NAMES = ["Student 1", "学生二", "<img src=x> **$x$**"]


def asked(page):
    """The kind of problem that the address names, once the page shows it."""
    name, seed = re.search(r"problem=([\w-]+)&seed=(\d+)", page.url).groups()
    expect(page.locator(".practice :not([inert]) > form h2")).to_have_text(KINDS[name].title)
    return KINDS[name].draw(seed)


def test_a_problem_is_marked_worked_and_kept_through_back_and_a_reload(reader):
    page = reader("practice.html#chapter-4")
    page.locator("a[href='#problem=auc']").click()
    page.wait_for_url(re.compile("seed"))
    ((part,), field) = asked(page).parts, page.get_by_label("The AUC")
    field.fill(f"{1 - part.answer:.3f}")
    field.press("Enter")
    expect(page.locator(".live-text.wrong")).to_contain_text("wrong order")
    expect(page.locator(".practice-working")).to_be_empty()
    field.fill(f"{part.answer:.3f}")
    press(page, "Check")
    expect(page.locator(".practice-working")).to_contain_text("A tie counts as half")
    press(page, "New numbers")
    expect(field).to_have_value("")
    field.press_sequentially(f"{asked(page).parts[0].answer * 1000:.0f}/1000")
    field.press("Enter")
    expect(page.locator("[data-kind=auc] + span")).to_have_text("✗✓")
    page.go_back()
    page.reload()
    expect(field).to_have_value(f"{part.answer:.3f}")
    expect(page.locator(".live-text.right")).to_be_visible()
    expect(page.locator("[data-kind=auc] + span")).to_have_text("✗✓")
    page.go_back()
    expect(page.locator(".practice-card")).to_have_count(0)


def test_the_review_draws_on_chapters_begun_and_most_on_what_was_missed(reader):
    page = reader("practice.html")
    expect(page.locator(".practice")).to_contain_text("of chapter 2, until")
    drawn = page.evaluate("""async () => {
      (await import("../_static/page/answers.js")).type("lab12a.1", "begun");
      const { set } = await import("../_static/page/storage.js");
      set("practice.lda", [["1", true], ["2", false], ["3", false]]);
      set("practice.mahalanobis", "damaged");
      return Array.from({ length: 8 }, (_, at) => {
        Math.random = () => (at + 0.5) / 8;
        document.querySelector(".practice button").click();
        return new URLSearchParams(location.hash.slice(1)).get("problem");
      });
    }""")
    assert drawn == ["boosting-round", "adaboost-round", "mahalanobis", *["lda"] * 5]


def make(page, what, word="maple"):
    page.get_by_label("Secret word").fill(word)
    press(page, f"Make the {what}")
    expect(page.get_by_role("button", name=f"Print the {what}")).to_be_visible()
    return page.locator(".papers")


def choose(page, kinds):
    page.get_by_label("Names").fill("\n".join(NAMES))
    for name in kinds:
        page.get_by_label(KINDS[name].title).check()


@pytest.mark.parametrize(
    "kinds", [["auc", "lda"], pytest.param(list(KINDS), marks=pytest.mark.deep)], ids=len
)
def test_sheets_hold_no_answers_and_the_key_agrees_with_python_outside_the_page(reader, kinds):
    page = reader("teaching.html")
    choose(page, kinds)
    press(page, "Make the sheets")
    expect(page.locator(".homework [role=status]")).to_have_text("Choose a secret word.")
    expected = [sheet(None, "maple", name, *kinds) for name in NAMES]
    papers = make(page, "sheets")
    assert papers.locator(".sheet > .paper-name").all_text_contents() == [
        f"{name}Homework 1 · {one['code']}" for name, one in zip(NAMES, expected, strict=True)
    ]
    assert papers.locator("img, mjx-merror, .key, .live-text strong").count() == 0
    page.reload()
    expect(page.get_by_label("Secret word")).to_have_value("")
    assert "maple" not in page.evaluate("JSON.stringify(localStorage)")
    shown = make(page, "key", " Maple").locator(".live-text strong").all_text_contents()
    assert [text.replace("−", "-") for text in shown if "Problem" not in text] == [
        answer for one in expected for problem in one["problems"] for answer in problem["answers"]
    ]
    page.get_by_label("Secret word").fill("oak")
    expect(papers).to_be_empty()


@pytest.mark.deep
def test_each_sheet_prints_on_pages_of_its_own_and_nothing_else_does(reader):
    page = reader("teaching.html")
    choose(page, ["auc", "lda"])
    make(page, "sheets")
    text = subprocess.check_output(["pdftotext", "-", "-"], input=page.pdf(format="A4")).decode()
    *sheets, _ = text.split("\f")
    assert [(sheet.count("Homework 1"), sheet.count("Problem ")) for sheet in sheets] == [
        (1, 2)
    ] * 3
    assert not re.search("maple|Secret|Teaching", text)


def test_the_ten_weeks_hold_every_chapter_and_lab_once_and_are_even(reader):
    page = reader("teaching.html")
    links = page.locator("#ten-weeks td a").evaluate_all(
        "all => all.map(a => a.getAttribute('href'))"
    )
    chapters = [path.stem for path in BOOK.glob("[0-9]*.ipynb")]
    labs = [f"labs/{path.stem}" for path in BOOK.glob("labs/*.ipynb")]
    wanted = ["refresher", *chapters, *labs, *(f"slides/{name}" for name in chapters)]
    assert sorted(links) == sorted(f"{name}.html" for name in wanted)
    for plan, weeks in [("ten-weeks", 10), ("short-course", 4)]:
        times = re.findall(r"(\d+)\sh\s(\d+)", page.locator(f"#{plan}").inner_text())
        minutes = [60 * int(hours) + int(rest) for hours, rest in times]
        assert len(minutes) == weeks and max(minutes) < 1.3 * min(minutes)
