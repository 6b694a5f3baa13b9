"""What a reader does: open a menu, follow a link, go back, save and print."""

import json
import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from tests import BOOK, SITE
from tests.plugin import sampled

DISK = SITE.as_uri() + "/"
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True}
expect.set_options(timeout=30_000)


def test_the_site_root_leads_to_the_landing_page(browser, site):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(site, wait_until="commit")
        page.wait_for_url(f"{site}book/index.html")


@pytest.mark.parametrize("width", [390, 900])
def test_the_menu_opens_and_leads_to_a_chapter(visit, site, width):
    page = visit(f"{site}book/index.html", viewport={"width": width, "height": 800}, has_touch=True)
    expect(page.locator(".primary-toggle:visible")).to_have_count(1)
    expect(page.locator(".search-button__button:visible")).to_have_count(1)
    page.locator(".primary-toggle:visible").tap()
    page.get_by_role("dialog").get_by_role("link", name="5. Entropy").tap()
    page.wait_for_url("**/05-entropy.html")


def test_on_a_phone_the_contents_lead_to_a_section_and_close(visit, site):
    page = visit(f"{site}book/01-classification.html", **PHONE)
    page.locator(".secondary-toggle:visible").tap()
    page.get_by_role("dialog").get_by_role("link", name="Exercises").tap()
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.locator("#exercises > h2")).to_be_in_viewport()


@pytest.mark.parametrize("anchoring", ["auto", "none"])  # none is how Safari behaves
def test_a_section_stays_in_place_while_the_formulas_above_it_are_set(visit, site, anchoring):
    page = visit(f"{site}book/07-maximum-entropy.html#from-a-die-to-a-classifier", wait=False)
    page.add_style_tag(content=f"* {{ overflow-anchor: {anchoring} }}")
    page.evaluate("window.formulasSet")
    assert 40 < page.locator("#from-a-die-to-a-classifier").bounding_box()["y"] < 120
    assert page.evaluate("find('Further reading')")


def test_after_back_the_thumb_the_value_and_the_picture_are_as_they_were_left(visit, site):
    page = visit(f"{site}book/02-logistic-regression.html")
    figure = page.locator(".movable").first
    slider = figure.get_by_role("slider").first

    def state():
        return slider.input_value(), figure.inner_text(), figure.locator("img").get_attribute("src")

    start = state()
    slider.press("Home")
    left = state()
    assert all(before != after for before, after in zip(start, left, strict=True))
    page.locator("a.right-next").click()
    page.wait_for_url("**/03-*")
    page.go_back()
    assert state() == left
    page.reload()
    assert state() == start


def test_without_scripts_a_movable_figure_is_a_still(browser, site):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(f"{site}book/02-logistic-regression.html")
        expect(page.locator(".movable img").first).to_be_visible()
        expect(page.locator(".movable input")).to_have_count(0)


def test_the_tab_key_passes_over_formulas_on_its_way_to_a_slider(visit, site):
    page = visit(f"{site}book/02-logistic-regression.html")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")  # on "Skip to main content"
    terms = page.locator("strong.term")
    slider = page.get_by_role("slider").first.bounding_box()["y"]
    above = sum(term.bounding_box()["y"] < slider for term in terms.all())  # one stop each
    for _ in range(40 + above):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.type") == "range":
            return
    pytest.fail("Apart from the terms, the first slider is more than 40 presses away.")


def test_the_dark_theme_does_not_dim_figures(visit, site):
    page = visit(f"{site}book/01-classification.html", wait=False, color_scheme="dark")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    filters = page.evaluate("[...document.images].map(image => getComputedStyle(image).filter)")
    assert set(filters) == {"none"}


@pytest.mark.parametrize("from_disk", [False, True])
def test_the_download_button_saves_the_very_notebook_that_is_tested(visit, site, from_disk):
    page = visit(f"{DISK if from_disk else site}book/01-classification.html")
    page.get_by_label("Download this page").click()
    with page.expect_download() as saving:
        page.locator("a.btn-download-source-button").click()
    assert saving.value.suggested_filename == "01-classification.ipynb"
    saved, tested = saving.value.path(), BOOK / "01-classification.ipynb"
    assert json.loads(saved.read_bytes()) == json.loads(tested.read_bytes())


@pytest.mark.deep
def test_printing_at_once_from_the_dark_theme_gives_a_whole_handout(visit, site, tmp_path):
    assert shutil.which("pdftotext"), "Install Poppler's tools, which read the printed pages."
    page = visit(f"{site}book/04-evaluation.html", wait=False, color_scheme="dark")
    page.evaluate("MathJax.startup.promise")
    page.evaluate("""addEventListener("beforeprint", () => {
      window.ink = getComputedStyle(document.querySelector("article p")).color;
    })""")
    page.pdf(path=tmp_path / "handout.pdf", format="A4")
    printed = subprocess.check_output(["pdftotext", "-raw", tmp_path / "handout.pdf", "-"]).decode()
    assert "\\(" not in printed and "Show the" not in printed
    code = page.locator("details:not([class]) pre, .cell:not(.tag_hide-input, .tag_exercise) pre")
    lines = [
        "".join(line.split()) for text in code.all_text_contents() for line in text.split("\n")
    ]
    assert len(lines) > 50
    whole = "".join(printed.split())
    assert [line for line in lines if line.isascii() and line not in whole] == []
    assert max(map(int, page.evaluate("ink.match(/\\d+/g)"))) < 80
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    expect(page.locator("article details[open]")).to_have_count(0)


@pytest.mark.parametrize(
    "window, anchoring", [pytest.param({}, "auto", marks=pytest.mark.deep), (PHONE, "none")]
)
def test_back_and_reload_return_to_the_words_that_were_left(visit, site, window, anchoring):
    page = visit(f"{site}book/refresher.html", **window)
    page.add_init_script(
        f"""addEventListener("DOMContentLoaded", () => {{
          document.body.style.overflowAnchor = "{anchoring}";
        }})"""
    )
    page.evaluate("document.querySelectorAll('details').forEach((fold) => fold.open = true)")
    page.wait_for_timeout(500)
    link = page.locator("#bernoulli a[href^='01-']")
    link.evaluate("link => scrollBy(0, link.getBoundingClientRect().top - 250)")
    link.click()
    page.wait_for_url("**/01-*", wait_until="commit")
    for come_back in (page.go_back, page.reload):
        come_back()
        page.evaluate("window.formulasSet")
        page.wait_for_timeout(500)
        assert link.evaluate("link => link.getBoundingClientRect().top") == pytest.approx(
            250, abs=30
        )


def test_a_reader_who_has_come_back_can_scroll_away_at_once(visit, site):
    page = visit(f"{site}book/refresher.html#gaussian")
    page.wait_for_function("history.state?.place")
    page.reload(wait_until="domcontentloaded")
    page.keyboard.press("Home")
    page.evaluate("window.formulasSet")
    expect(page.locator("article h1")).to_be_in_viewport()


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_link_to_a_source_marks_the_class_without_painting_it(visit, site, theme):
    page = visit(f"{site}book/reference/api.html", color_scheme=theme)
    page.locator("[id='mini_ml.SVC'] a[href*=_modules]").click()
    marked = page.locator(".viewcode-block:target")
    expect(marked).to_contain_text("class SVC")
    expect(marked).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    expect(marked).not_to_have_css("box-shadow", "none")


# Whatever hides a part of a formula, and whether it says that it scrolls.
CUT_OFF = """() => [...document.querySelectorAll("article mjx-math")].flatMap((formula) => {
  const edge = formula.getBoundingClientRect().right;
  for (let part = formula; part && edge; part = part.parentElement) {
    const clips = getComputedStyle(part).overflowX !== "visible" || part.tagName === "ARTICLE";
    if (clips && edge > part.getBoundingClientRect().right + 4) {
      return getComputedStyle(part, "::before").content.includes("Scroll") && part.tabIndex === 0;
    }
  }
  return [];
})"""


@pytest.mark.parametrize("name", sampled(["07-maximum-entropy", "20-margins"], lambda n: n > "1"))
def test_on_a_phone_a_formula_that_is_cut_off_says_that_it_scrolls(visit, site, name):
    page = visit(f"{site}book/{name}.html", **PHONE)
    page.evaluate("document.querySelectorAll('details').forEach((fold) => fold.open = true)")
    page.locator("article section > p .math").first.evaluate(  # too long for a line of text
        """async (formula) => {
          formula.textContent = `\\\\(${"x + ".repeat(30)} 1\\\\)`;
          await MathJax.typesetPromise([formula]);
        }"""
    )
    page.wait_for_function(f"({CUT_OFF})().every(Boolean)", timeout=20_000)
    assert page.evaluate(CUT_OFF)
