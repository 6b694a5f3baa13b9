"""The chapters' decks of slides: what they hold, that it fits, and how a lecturer uses them."""

import json
import re
import subprocess

import pytest
from bs4 import BeautifulSoup

from mini_ml_book.notebooks import cells, outputs, prose, tags
from mini_ml_book.proofs.render.chain import MIME_TYPE
from tests import ROOT, SITE
from tests.plugin import sampled

CHAPTERS = [path.stem for path in sorted(ROOT.glob("book/[0-9][0-9]-*.ipynb"))]
SAMPLE = "02-logistic-regression"
LEGIBLE = 18  # pixels on a slide of 1280 by 720, which is 13.5 points

# Each slide's faults. A formula counts by its own size, and not by that of its subscripts.
FAULTS = """(legible) => [...document.querySelectorAll("section")].flatMap((slide, at) => {
  const [frame, body] = [slide, slide.querySelector(".body")].map((e) => e.getBoundingClientRect());
  const parts = [...slide.querySelectorAll(".body :not(mjx-container *)")]
    .filter((part) => part.checkVisibility());
  const outside = (part) => {
    const box = part.getBoundingClientRect();
    return box.bottom > body.bottom + 2 || box.right > body.right + 2 || box.left < frame.left;
  };
  const small = (part) => parseFloat(getComputedStyle(part).fontSize) < legible;
  return [
    ...(slide.querySelector(".body").textContent.trim() ? [] : ["is empty"]),
    ...(parts.some(outside) ? ["overflows"] : []),
    ...(parts.some(small) ? ["is too small"] : []),
    ...(slide.querySelector(".math:not(:has(mjx-container)), mjx-merror") ? ["is not set"] : []),
  ].map((fault) => `${at + 1} ${fault}`);
})"""


def deck_file(chapter):
    return (SITE / "book" / "slides" / f"{chapter}.html").read_text("utf-8")


def phrases(text):
    """Each run of five words in a paragraph, and each of six Chinese characters."""
    text = re.sub("</(p|h2)>", " endofparagraph ", text)
    words = re.findall(r"[a-z]{2,}", re.sub(r"<.*?>|\\[a-z]+|\]\(.*?\)", " ", text).lower())
    runs = {" ".join(words[at : at + 5]) for at in range(len(words) - 4)}
    return runs | set(re.findall(r"[一-鿿]{6}", text))


@pytest.fixture
def deck(visit, site):
    def open_deck(chapter=SAMPLE, **options):
        page = visit(f"{site}book/slides/{chapter}.html", **options)
        page.evaluate("window.slidesReady")
        return page

    return open_deck


def number(page):
    return int(page.inner_text(".present footer").split()[-3])


def turn_to(page, selector):
    """Go to the first slide that holds such an element."""
    at = page.evaluate(
        "(s) => [...document.querySelectorAll('section')].findIndex((e) => e.querySelector(s))",
        selector,
    )
    page.evaluate(f"location.hash = '#/slide-{at + 1}'")
    page.wait_for_selector(f".present {selector}", state="attached")
    return at + 1


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_no_fold_exercise_or_solution_reaches_a_slide_or_its_notes(chapter):
    path = ROOT / "book" / f"{chapter}.ipynb"
    withheld = re.compile(r"<details.*?</details>|^## Exercises.*?(?=^## )", re.S | re.M)
    text = prose(path)
    public = withheld.sub("", text) + json.dumps([o.get("data") for o in outputs(path)])
    public += " ".join(c.source for c in cells(path) if c.cell_type == "code" and not tags(c))
    secret = phrases(" ".join(withheld.findall(text))) - phrases(public)
    assert len(secret & phrases((SITE / "book" / f"{chapter}.html").read_text("utf-8"))) > 50
    assert secret & phrases(deck_file(chapter)) == set()
    assert not re.search("check_answer|Solution|<details", deck_file(chapter))


@pytest.mark.parametrize("chapter", sampled(CHAPTERS, lambda name: name == SAMPLE))
def test_a_deck_has_every_section_figure_step_listing_and_slip_of_its_chapter(chapter):
    path = ROOT / "book" / f"{chapter}.ipynb"
    shown = [output.get("data", {}) for output in outputs(path)]
    page = BeautifulSoup(deck_file(chapter), "html.parser")
    anchors = {slide["data-anchor"] for slide in page.select("section")}
    titles = re.findall("^#+ ", re.sub("```.*?```", "", prose(path), flags=re.S), re.M)
    assert len(anchors) == len(titles) - 2  # the exercises and the further reading
    assert "summary" in anchors and len(page.select_one(".opening .aims").get_text()) > 50
    assert len(page.select(".figure:has(img) + .caption")) == sum("image/png" in d for d in shown)
    steps = sum(len(data[MIME_TYPE]["rows"]) - 1 for data in shown if MIME_TYPE in data)
    assert len(page.select(".line.fragment")) == steps
    assert len(page.select(".slip.admonition")) == prose(path).count("warning slip")
    code = {line for pre in page.select(".code") for line in pre.get_text().splitlines()}
    for text in (data.get("text/markdown", "") for data in shown):
        if text.startswith("```python"):
            assert set(text.splitlines()[1:-1]) - code <= {""}
    assert f'href="slides/{chapter}.html"' in (SITE / "book" / f"{chapter}.html").read_text("utf-8")


@pytest.mark.parametrize("chapter", sampled(CHAPTERS, lambda name: name == SAMPLE))
def test_every_slide_fits_in_legible_type(deck, chapter):
    assert deck(chapter).evaluate(FAULTS, LEGIBLE) == []


@pytest.mark.deep
def test_the_check_refuses_a_slide_that_is_too_long_too_wide_or_too_small(deck):
    page = deck()
    styles = ["height: 700px", "width: 1300px", "font-size: 17px"]
    page.evaluate(
        """(styles) => styles.forEach((style, at) => {
          document.querySelectorAll(".body")[at + 1].firstElementChild.style = style;
        })""",
        styles,
    )
    assert page.evaluate(FAULTS, LEGIBLE) == ["2 overflows", "3 overflows", "4 is too small"]


def test_a_lecturer_steps_through_a_derivation_moves_a_figure_and_comes_back(deck):
    page = deck()
    at = turn_to(page, ".first-line")
    for lines in (1, 2, 3):
        assert page.locator(".present .link:visible").count() == lines and number(page) == at
        page.keyboard.press("ArrowRight")

    at = turn_to(page, ".movable")
    page.keyboard.press("ArrowRight")  # it follows a question
    seen = {page.get_attribute(".present img", "src")}
    slider = page.locator(".present input").first
    slider.drag_to(slider, target_position={"x": 5, "y": 5})
    seen.add(page.get_attribute(".present img", "src"))
    page.keyboard.press("ArrowRight")
    seen.add(page.get_attribute(".present img", "src"))
    assert len(seen) == 3 and number(page) == at
    for _ in range(page.locator(".present .fragment:not(.visible)").count() + 1):
        page.keyboard.press("PageDown")
    assert number(page) == at + 1

    page.wait_for_url(re.compile(f"#/slide-{at + 1}"))
    page.reload()
    assert number(page) == at + 1
    section = page.get_attribute(".present", "data-anchor")
    page.click("text=Back to the chapter")
    page.wait_for_url(f"**/book/{SAMPLE}.html#{section}")
    assert page.evaluate("performance.getEntries().filter((e) => /reveal/.test(e.name))") == []
    page.go_back()
    assert number(page) == at + 1

    turn_to(page, "img[alt*='test loss']")
    assert "Predict" in page.inner_text(".present .body") and page.is_hidden(".present img")


@pytest.mark.deep
@pytest.mark.parametrize("width", [1280, 390])
def test_a_deck_prints_one_slide_on_each_page_with_all_its_lines(deck, tmp_path, width):
    page = deck(viewport={"width": width, "height": 720})
    page.pdf(path=tmp_path / "deck.pdf", prefer_css_page_size=True)
    text = subprocess.check_output(["pdftotext", tmp_path / "deck.pdf", "-"], text=True)
    sheets, count = text.split("\f")[:-1], page.locator("section").count()
    assert len(sheets) == count
    assert all(f"{at} / {count}" in sheet for at, sheet in enumerate(sheets, 1))
    assert "divide top and bottom" in text and "\\" not in text and "Back to the" not in text


@pytest.mark.deep
def test_the_speaker_sees_the_prose_of_the_slide(deck):
    page = deck()
    turn_to(page, ".first-line")
    with page.expect_popup() as opened:
        page.click("text=Speaker's notes")
    opened.value.wait_for_selector(".speaker-controls-notes:has(math) >> text=So we solve for")
    assert number(opened.value.frames[1]) == number(page)


@pytest.mark.deep
def test_the_print_control_prints(deck):
    page = deck()
    page.evaluate("() => { window.print = () => { window.printed = true; }; }")
    page.click("button:text('Print')")
    assert page.evaluate("window.printed")


@pytest.mark.deep
def test_without_scripts_a_deck_reads_as_a_plain_page(visit, site):
    page = visit(f"{site}book/slides/{SAMPLE}.html", wait=False, java_script_enabled=False)
    assert page.is_visible("text=divide top and bottom") and page.is_visible("h2:text('Summary')")
    assert page.is_hidden("#print")
