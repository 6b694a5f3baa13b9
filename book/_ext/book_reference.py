"""Fill the reference pages from the notebooks and the package, so that they cannot go stale.

A page asks for its content with a comment such as ``<!-- generated: formulas -->``.
"""

import posixpath
import re
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any

from book_api import api
from book_arguments import gather_arguments
from book_download import offer
from book_formulas import chain_html, result_id, verdict_html
from book_notebooks import Section, sections
from book_plain import plain_code
from book_teaching import kinds, problems, short_course, ten_weeks
from sphinx.application import Sphinx

import mini_ml

_REQUEST = re.compile(r"<!-- generated: (\w+) -->")
_SLIP = re.compile(
    r'<div class="admonition warning slip" id="(.+?)">\s*'
    r'<p class="admonition-title"><b>Common slip: (.+?)</b></p>(.+?)</div>',
    re.S,
)


def _by_chapter(entries: Callable[[Section], Iterator[str]]) -> str:
    """A heading for each notebook in whose sections ``entries`` finds any."""
    parts = []
    for chapter, within in groupby(sections(), lambda section: section.chapter):
        if found := [entry for section in within for entry in entries(section)]:
            parts += [f"## {chapter}", *found]
    return "\n\n".join(parts)


def _formulas(section: Section) -> Iterator[str]:
    for chain in section.results():
        links = f'<a href="{section.page}#{result_id(chain["name"])}">derivation</a>'
        if code := chain.get("code"):
            page = "api" if hasattr(mini_ml, code) else "plain"
            links += f" · [`{code}`](#{page}-{code.rpartition('.')[2]})"
        yield (
            f":::{{container}} result\n**{chain['name']}** · {links}\n\n"
            f"$$\n{chain['result']}\n$$\n\n{verdict_html(chain)}\n\n:::"
        )


def _slips(section: Section) -> Iterator[str]:
    folder, file = posixpath.split(section.page.removesuffix(".html"))
    for anchor, claim, text in _SLIP.findall(section.prose):
        text = text.strip().replace("](#", f"]({file}.ipynb#")
        text = re.sub(r"\]\((?=[\w./-]+\.(ipynb|md)[#)])", f"]({folder}/", text)
        back = f'<a href="{section.page}#{anchor}">See it in the chapter.</a>'
        yield f"**✗ {claim}**\n\n{text} {back}"


def _first_derivation() -> str:
    """The one that the landing page offers."""
    results = {chain["name"]: chain for section in sections() for chain in section.results()}
    return f"```{{raw}} html\n{chain_html(results['The slope of the sigmoid'])}\n```"


_CONTENT: dict[str, Callable[[], str]] = {
    "api": api,
    "derivation": _first_derivation,
    "download": offer,
    "formulas": lambda: _by_chapter(_formulas),
    "kinds": kinds,
    "plain": plain_code,
    "problems": problems,
    "short_course": short_course,
    "slips": lambda: _by_chapter(_slips),
    "ten_weeks": ten_weeks,
}


def _fill(app: Sphinx, docname: str, source: list[str]) -> None:
    source[0], found = _REQUEST.subn(lambda request: _CONTENT[request[1]](), source[0])
    if found:
        app.env.note_reread()  # in the next build too, whatever changed


def setup(app: Sphinx) -> dict[str, Any]:
    app.setup_extension("sphinx.ext.autodoc")
    app.connect("source-read", _fill)
    app.connect("autodoc-process-docstring", gather_arguments, priority=400)  # before Napoleon
    return {"parallel_read_safe": True}
