"""A Sphinx extension: exercises, labs and the playground run in the reader's browser.

It marks the cells that can run, and writes the files that the scripts in ``_static/page`` read.
Python itself is put into the site by ``book/_runtime``.
"""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from book_formulas import json_html
from book_page_cells import Page, read_page
from book_page_contents import answer_anchor, items, tasks
from book_page_playground import PLAYGROUND, NeighboursFigure, catalogue, link_scenes
from docutils import nodes
from sphinx.application import Sphinx

import mini_ml
import mini_ml_book
from mini_ml_book.lab_data import export

_STYLES = {
    PLAYGROUND: "playground/playground",
    "book/gradebook": "gradebook/gradebook",
    "book/practice": "problems",
    "book/teaching": "problems",
}


def _pages(app: Sphinx) -> dict[str, Page]:
    paths = {name: Path(app.env.doc2path(name)) for name in sorted(app.env.found_docs)}
    return {name: read_page(path) for name, path in paths.items() if path.suffix == ".ipynb"}


def _raw(html: str) -> nodes.raw:
    return nodes.raw(text=html, format="html")


def _mark_cells(app: Sphinx, document: nodes.document, name: str) -> None:
    path = Path(app.env.doc2path(name))
    if path.suffix != ".ipynb" or not (page := read_page(path)).cells:
        return
    for node in list(document.findall(nodes.container)):
        if node.get("nb_element") == "cell_code" and node["cell_index"] in page.cells:
            node["classes"].append("live-cell")
            if (cell := page.cells[node["cell_index"]]).marked:
                node["ids"].append(answer_anchor(cell.id))
            node.insert(0, _raw(json_html(vars(cell))))
            if node["cell_index"] == min(page.cells):
                setup = app.builder.get_relative_uri(name, "book/setup")
                absent = (
                    '<p class="live-absent">To answer in this page, allow scripts and open the book'
                    f' with <code>make serve</code>: see <a href="{setup}">the set-up page</a>.</p>'
                )
                about = json_html({"lab": page.lab, "imports": page.imports}, "live-page")
                node.parent.insert(node.parent.index(node), _raw(absent + about))


def _pack_course(archive: Path) -> None:
    """The source of both packages, and the data of the labs."""
    with (
        ZipFile(archive, "w", ZIP_DEFLATED, strict_timestamps=False) as packed,
        TemporaryDirectory() as scratch,
    ):
        for package in (Path(module.__path__[0]) for module in (mini_ml, mini_ml_book)):
            for path in sorted(package.rglob("*.py")):
                packed.write(path, path.relative_to(package.parent))
        for path in export(scratch):
            packed.write(path, f"lab_data/{path.name}")


def _write_files(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    static, pages = Path(app.outdir, "_static"), _pages(app)
    contents = [
        {"name": name, "title": app.env.titles[name].astext(), "items": found}
        for name in app.env.collect_relations()
        if name in pages and (found := list(items(Path(app.env.doc2path(name)))))
    ]
    gradebook = {
        name: {
            "lab": page.lab,
            "imports": page.imports,
            "cells": [vars(cell) for cell in page.cells.values()],
            "tasks": tasks(Path(app.env.doc2path(name))),
        }
        for name, page in pages.items()
    }
    files = {"contents": contents, "gradebook": gradebook, "playground": catalogue(pages)}
    for name, content in files.items():
        text = json.dumps(content, separators=(",", ":"))
        (static / "page" / f"{name}.json").write_text(text, "utf-8")
    _pack_course(static / "page" / "course.zip")
    if not (index := static / "runtime" / "index.json").exists():
        index.parent.mkdir(exist_ok=True)
        index.write_text("null", "utf-8")  # the scripts learn that there is none, with no error


def _add_style(app: Sphinx, name: str, *_: Any) -> None:
    if name in _STYLES:
        app.add_css_file(f"page/{_STYLES[name]}.css")


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_css_file("page/page.css", priority=900)
    app.add_css_file("page/working.css", priority=900)
    app.add_js_file("page/start.js", loading_method="defer")
    app.add_directive("neighbours-figure", NeighboursFigure)
    app.connect("doctree-read", link_scenes)
    app.connect("doctree-resolved", _mark_cells)
    app.connect("html-page-context", _add_style)
    app.connect("build-finished", _write_files)
    return {"parallel_read_safe": True}
