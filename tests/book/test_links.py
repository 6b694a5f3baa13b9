"""Links to sections work in JupyterLab as on the site, and lead where they say."""

import re
from functools import cache

import pytest

from mini_ml_book.notebooks import notebooks, prose
from tests import BOOK

NOTEBOOKS = notebooks(BOOK)
GLOSSARY = BOOK / "reference" / "glossary.md"
ANCHOR = r'<a id="([\w-]+)"></a>'
every_notebook = pytest.mark.parametrize("notebook", NOTEBOOKS, ids=lambda path: path.stem)


@cache
def without_code(notebook):
    return re.sub(r"```.*?```", "", prose(notebook), flags=re.S)


def sections(notebook):
    """The heading and text under each written anchor. The opening is under the empty one."""
    found = re.findall(
        rf"((?:{ANCHOR}\s+)*)^(#+ .*(?:\n(?!#+ |<a id).*)*)", without_code(notebook), re.M
    )
    named = {name: text for above, _, text in found for name in re.findall(ANCHOR, above)}
    return {"": found[0][2]} | named


def words(text):
    return re.sub(r"[-–\s]+", " ", re.sub(r"[*$`]", "", text.lower()))


@every_notebook
def test_a_written_anchor_is_unique_and_stands_above_a_heading(notebook):
    text = without_code(notebook)
    assert ["", *re.findall(ANCHOR, text)] == list(sections(notebook))
    assert not re.search(rf"[^\n]{ANCHOR}|{ANCHOR}\n?#", text), "Leave a blank line around it."


@every_notebook
def test_a_link_to_a_section_of_a_notebook_names_a_written_anchor(notebook):
    for file, anchor in re.findall(r"\]\(([\w./-]+\.ipynb)?#(.+?)\)", without_code(notebook)):
        target = (notebook.parent / file).resolve() if file else notebook
        assert anchor in sections(target), f'{target.name} needs <a id="{anchor}"></a>'


def test_a_glossary_link_leads_to_a_section_that_uses_the_term():
    text = GLOSSARY.read_text("utf-8")
    rows = re.findall(r"^\| \[(.+?)(?:, .+?)?\]\(\.\./(.+?\.ipynb)#?(.*?)\)", text, re.M)
    assert len(rows) == text.count("\n| [") > 300
    assert [
        f"{term}: {file}#{anchor}"
        for term, file, anchor in rows
        if not re.search(
            rf"\b{re.escape(words(term))}", words(sections(BOOK / file).get(anchor, ""))
        )
    ] == []
