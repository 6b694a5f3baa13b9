"""Write the index that ``search.js`` reads: each section's prose, and the terms that it teaches.

It replaces Sphinx's search, which finds pages, not sections, and fetches them for its excerpts.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from book_terms import GLOSSARY, read_terms
from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

_API = "book/reference/api"


def _text(node: nodes.Node) -> str:
    if isinstance(node, nodes.math):
        return f"${node.astext()}$"
    if isinstance(node, nodes.Text):
        return " ".join(node.astext().splitlines())
    return "" if isinstance(node, nodes.raw) else "".join(map(_text, node.children))


def _paragraphs(section: nodes.section) -> Iterator[str]:
    """What a reader sees of a section itself, without code and folds."""
    folded = False
    for part in section.children:
        if isinstance(part, nodes.raw):
            folded = (folded or "<details" in part.astext()) and "</details>" not in part.astext()
        elif not folded and not isinstance(part, nodes.section):
            yield from filter(None, map(_text, part.findall(nodes.paragraph)))


def _own(section: nodes.section, kind: Any) -> list[Any]:
    """The nodes of that kind in a section, outside its subsections."""
    parts = (part for part in section.children if not isinstance(part, nodes.section))
    return [node for part in parts for node in part.findall(kind)]


def _results(section: nodes.section) -> list[str]:
    """The names of its derivations, as their anchors spell them."""
    html = "".join(node.astext() for node in _own(section, nodes.raw))
    return re.findall(r'<div class="derivation" id="result-(.+?)"', html)


def _code_names(section: nodes.section) -> list[str]:
    """The functions, classes, methods, arguments and attributes that an entry of the API names."""
    kinds = addnodes.desc_name | addnodes.literal_strong | nodes.literal | nodes.strong
    found = _own(section, lambda node: isinstance(node, kinds))
    return sorted({re.split(r"[(=]", node.astext())[0] for node in found})


def _collect(app: Sphinx, page: nodes.document) -> None:
    app.env.metadata[app.env.docname]["sections"] = [
        {
            "ids": section["ids"],
            "heading": _text(section[0]),
            "paragraphs": list(_paragraphs(section)),
            "results": _results(section),
            "code": _code_names(section) if app.env.docname == _API else [],
        }
        for section in page.findall(nodes.section)
    ]


def _write(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    terms = read_terms(Path(app.srcdir))
    index = []
    for name in sorted(app.env.found_docs - {GLOSSARY}):
        for at, section in enumerate(app.env.metadata[name]["sections"]):
            anchors = section["ids"] + [""] * (at == 0)
            taught = [
                {"names": f"{term.english}, {term.chinese}".split(", "), "meaning": term.meaning}
                for term in terms
                if term.page == name and term.anchor in anchors
            ]
            address = f"{app.builder.get_target_uri(name)}#{anchors[0]}"
            title = app.env.titles[name].astext()
            index.append(section | {"address": address, "page": title, "terms": taught})
    script = f"window.bookSections = {json.dumps(index, ensure_ascii=False)};\n"
    (Path(app.outdir) / "sections.js").write_text(script, "utf-8")


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("builder-inited", lambda app: setattr(app.builder, "search", False))
    app.connect("doctree-read", _collect)
    app.connect("build-finished", _write)
    return {"parallel_read_safe": True, "env_version": 2}  # of what _collect stores
