"""What leads a reader of the Chinese notes: the map's titles, the guides and the terms in bold."""

import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from mini_ml_book.notebooks import notebooks, prose
from tests import BOOK, NODE_MODULES, SITE
from tests.site.test_accessibility import SERIOUS
from tests.site.test_files import source, text

PAGES = SITE / "book"
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True}

# Bold that is no term: heads and sentences, a guide's labels, formulas and numbers.
NO_TERM = r"[A-Z].*[.:?]|[一-鿿]+|.* = .*|[\d½].*"
NOT_TERMS = {
    *("Check", "Derive it yourself", "Another sample"),  # buttons
    *("actually negative", "actually positive", "romance", "comedy"),  # in tables
    *("Before the question", "The six owners", "The other nine", "After the question"),
    *("Name the decision", "Put a test set aside", "Compare models", "Choose"),
    *("Look at the test set once", "Move the threshold", "sort once"),
    "This is a good place to pause",
    "write 0 where you do not know",
    "the log loss is the mean cross-entropy of the samples, in nats",
    "of all densities with a given variance, the Gaussian has the greatest entropy",
    "every sample belongs to exactly one of the K classes",
    "The information gain is the mutual information between the feature and the label",
}


def plain(words):
    return re.sub(r"\$|\\[()]", "", words).replace("’", "'")


def explained(page):
    """The words of each marked term, and the text of the row that it shows."""
    html = source(page)
    rows = dict(re.findall(r'<template id="(term-.+?)">(.+?)</template>', html))
    marked = re.findall(r'<strong class="term (.+?)">(.+?)</strong>', html)
    return [(plain(text(words)), text(rows[name])) for name, words in marked]


@pytest.mark.parametrize("notebook", notebooks(BOOK), ids=lambda path: path.stem)
def test_the_terms_in_bold_have_a_row_of_the_glossary_and_nothing_else_has(notebook):
    written = re.sub(r"```.*?```|`.*?`", "", prose(notebook), flags=re.S)
    bold = map(plain, re.findall(r"\*\*(.+?)\*\*", written))
    terms = [words for words in bold if words not in NOT_TERMS and not re.fullmatch(NO_TERM, words)]
    page = PAGES / notebook.relative_to(BOOK).with_suffix(".html")
    assert [words for words, _ in explained(page)] == terms, "Add a row, or add to NOT_TERMS."


@pytest.mark.parametrize(
    ("page", "words", "shown"),
    [
        ("01-classification", "classes", "One of the possible labels"),
        ("01-classification", "i.i.d.", "独立同分布"),
        ("02-logistic-regression", "logit", "对数几率"),
        ("06-softmax", "logits", "go into softmax"),
        ("05-entropy", "chain rule", "熵的链式法则"),
        ("refresher", "chain rule", "复合函数求导"),
        ("12-ensembles", "shrinkage", "each correction"),
        ("15-gaussian-classifiers", "shrinkage", "协方差收缩"),
        ("12-ensembles", "margin", "函数间隔"),
        ("20-margins", "margin of a boundary", "几何间隔"),
        ("20-margins", "soft-margin", "软间隔"),
        ("14-bayes-classifier", "kernel", "bump"),
        ("20-margins", "kernel", "dot product"),
        ("18-tuning", "bias", "refits"),
        ("19-calibration", "Uncertainty", "Brier"),
    ],
)
def test_a_term_shows_the_meaning_that_it_has_in_its_chapter(page, words, shown):
    assert shown in dict(explained(PAGES / f"{page}.html"))[words]


def test_each_link_of_the_map_shows_the_heading_that_it_leads_to():
    cells = "".join(re.findall("<td>.*?</td>", source(PAGES / "reference" / "lecture-notes.html")))
    links = re.findall(
        r'<a class="reference internal" href="\.\./(.+?)(?:#(.+?))?">(.+?)</a>', cells
    )
    written = (BOOK / "reference" / "lecture-notes.md").read_text("utf-8")
    assert len(links) == written.count(".ipynb") > 70
    for page, anchor, title in links:
        place = f'<section [^>]*id="{anchor}"' if anchor else "<article"
        heading = re.search(
            rf'{place}.*?<h\d>(.+?)<a class="headerlink"', source(PAGES / page), re.S
        )
        assert text(title) == text(heading[1])


@pytest.mark.deep
def test_a_title_follows_its_heading_when_that_is_reworded_with_a_formula(tmp_path):
    (tmp_path / "conf.py").write_text(
        f"import sys\nsys.path.append({str(BOOK / '_ext')!r})\n"
        "extensions = ['myst_parser', 'book_anchors']\nmyst_enable_extensions = ['dollarmath']\n"
        "myst_heading_anchors = 3\n"
    )
    (tmp_path / "index.md").write_text("# Map\n\n[§ vote](other.md#vote)\n", "utf-8")
    for heading, shown in [("Votes", "Votes"), ("The $k$ nearest", r"The \(k\) nearest")]:
        page = f'---\norphan: true\n---\n# Other\n\n<a id="vote"></a>\n\n## {heading}\n'
        (tmp_path / "other.md").write_text(page)
        command = [sys.executable, "-m", "sphinx", "-qW", tmp_path, tmp_path / "_build"]
        subprocess.run(command, check=True)
        html = (tmp_path / "_build" / "index.html").read_text("utf-8")
        assert text(re.search('href="other.html#vote">(.+?)</a>', html)[1]) == shown


def test_the_chinese_page_says_that_it_is_chinese():
    assert re.search('<section [^>]*lang="zh-Hans"', source(PAGES / "chinese.html"), re.I)


def term(page, words):
    return page.locator("strong.term").get_by_text(words, exact=True)


def test_a_term_shows_its_row_to_the_mouse_and_the_keyboard(visit, site):
    page = visit(f"{site}book/refresher.html")
    tip, rule = page.locator("#glossary-tip"), term(page, "product rule")
    rule.hover()
    expect(tip).to_contain_text("乘积法则")
    expect(tip.locator("mjx-container")).to_have_count(2)
    tip.hover()
    page.wait_for_timeout(500)
    expect(tip).to_be_visible()
    page.evaluate("getSelection().selectAllChildren(document.querySelector('#product-rule'))")
    copied = page.evaluate("getSelection().toString()")
    assert "That is the product rule" in copied and "乘积法则" not in copied
    page.mouse.move(0, 0)
    expect(tip).to_be_hidden()

    term(page, "derivative").focus()
    page.keyboard.press("Tab")
    expect(tip).to_contain_text("切线")
    page.keyboard.press("Escape")
    expect(tip).to_be_hidden()
    expect(term(page, "tangent")).to_be_focused()

    term(page, "chain rule").focus()
    expect(tip).to_be_visible()
    page.emulate_media(media="print")
    expect(tip).to_be_hidden()
    page.emulate_media(media="screen")
    page.keyboard.press("Enter")
    expect(page.locator("tr:target")).to_contain_text("复合函数求导")
    expect(page.locator("tr:target")).to_be_in_viewport()


@pytest.mark.deep
@pytest.mark.parametrize("theme", ["light", "dark"])
def test_on_a_phone_a_tap_shows_a_row_that_fits_the_window_and_passes_axe(visit, site, theme):
    page = visit(f"{site}book/01-classification.html", color_scheme=theme, **PHONE)
    tip = page.locator("#glossary-tip")
    for each in page.locator("strong.term").all()[::2]:
        each.evaluate("term => term.scrollIntoView({ block: 'end' })")
        each.tap()
        expect(tip).to_be_in_viewport(ratio=1)
        page.touchscreen.tap(3, 320)
        expect(tip).to_be_hidden()
    page.get_by_text("中文导读").tap()
    term(page, "label").tap()
    page.evaluate((NODE_MODULES / "axe-core" / "axe.min.js").read_text("utf-8"))
    assert page.evaluate(SERIOUS) == []
    tip.get_by_role("link").tap()
    expect(page.locator("tr:target")).to_contain_text("标签")


@pytest.mark.deep
def test_a_guide_is_printed_only_if_it_was_unfolded(visit, site):
    page = visit(f"{site}book/01-classification.html")
    guide = page.locator("details[lang]")
    for unfolded in (False, True):
        guide.evaluate("(guide, open) => guide.open = open", unfolded)
        page.emulate_media(media="print")
        page.evaluate("dispatchEvent(new Event('beforeprint'))")
        expect(guide).to_be_visible(visible=unfolded)
