"""Let a term in bold show its row of the glossary, which ``glossary.js`` does.

The term gets the classes ``term`` and ``term-<name>``. Its row is a template after the page's text.
"""

import re
from html import escape
from pathlib import Path
from typing import Any

from book_formulas import prose_html
from book_terms import GLOSSARY, Term, find_term, read_terms
from docutils import nodes
from sphinx.application import Sphinx


def _anchor(english: str) -> str:
    return nodes.make_id(f"term {english}")


def _is_notebook(app: Sphinx, name: str) -> bool:
    return Path(app.env.doc2path(name)).suffix == ".ipynb"


def _in_prose(node: nodes.Element) -> bool:
    """Not in a cell's output, such as a caption or a table of results, nor in a link."""
    if isinstance(node, nodes.reference) or node.get("nb_element") == "cell_code":
        return False
    return node.parent is None or _in_prose(node.parent)


def _follow_glossary(app: Sphinx, page: nodes.document) -> None:
    if _is_notebook(app, app.env.docname):
        app.env.note_dependency(str(app.env.doc2path(GLOSSARY)))


def _mark(app: Sphinx, page: nodes.document, name: str) -> None:
    terms = read_terms(Path(app.srcdir))
    if name == GLOSSARY:
        rows = [row for body in page.findall(nodes.tbody) for row in body.findall(nodes.row)]
        for row, term in zip(rows, terms, strict=True):
            row["ids"].append(_anchor(term.english))
    elif _is_notebook(app, name):
        for bold in filter(_in_prose, page.findall(nodes.strong)):
            section = bold.parent
            while not isinstance(section, nodes.section):
                section = section.parent
            if found := find_term(bold.astext(), name, section["ids"], terms):
                bold["classes"] += ["term", _anchor(found.english)]


def _template(term: Term, glossary: str) -> str:
    meaning = re.sub("`(.+?)`", r"<code>\1</code>", prose_html(term.meaning))
    return (
        f'<template id="{_anchor(term.english)}"><b>{escape(term.english)}</b> '
        f'<span lang="zh-Hans">{escape(term.chinese.replace(", ", "、"))}</span> '
        f"<span>{meaning}</span> "
        f'<a href="{glossary}#{_anchor(term.english)}">In the glossary</a></template>'
    )


def _add_rows(app: Sphinx, name: str, template: str, context: Any, page: Any) -> None:
    if used := set(re.findall('<strong class="term (.+?)">', context.get("body", ""))):
        glossary = app.builder.get_relative_uri(name, GLOSSARY)
        for term in read_terms(Path(app.srcdir)):
            if _anchor(term.english) in used:
                context["body"] += _template(term, glossary)
        app.add_js_file("glossary.js", defer="defer")


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_css_file("glossary.css")
    app.connect("doctree-read", _follow_glossary)
    app.connect("doctree-resolved", _mark)
    app.connect("html-page-context", _add_rows, priority=400)  # before the search for formulas
    return {"parallel_read_safe": True}
