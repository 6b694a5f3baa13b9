"""Show code cells: derivations as grids, figures with their alt text, folds with a true label."""

from typing import Any

from book_formulas import chain_html
from docutils import nodes
from myst_nb.core import render
from sphinx.application import Sphinx

from mini_ml_book.proofs.render.chain import MIME_TYPE


class _ChainRenderer:
    """A MyST-NB renderer for the data that ``derive`` outputs beside its Markdown."""

    mime_priority_overrides = (("*", MIME_TYPE, 1),)

    @staticmethod
    def handle_mime(renderer: Any, data: Any, inline: bool) -> list[nodes.Element] | None:
        if data.mime_type != MIME_TYPE:
            return None
        return [nodes.raw(text=chain_html(data.content), format="html")]


class _FigureRenderer:
    """MyST-NB reads a picture's width from the output's metadata, but not its alternative text."""

    mime_priority_overrides = ()

    @staticmethod
    def handle_mime(renderer: Any, data: Any, inline: bool) -> list[nodes.Element] | None:
        if data.mime_type != "image/png":
            return None
        [image] = renderer.render_image(data)
        image["alt"] = data.output_metadata.get("image/png", {}).get("alt", "A plot.")
        return [image]


def _label_silent_folds(app: Sphinx, page: nodes.document) -> None:
    """Under "Show the code" a reader looks for that code's result. Say why some have none."""
    for cell in page.findall(nodes.container):
        if cell.get("hide_mode") == "input" and len(cell) == 1:
            code = cell.astext()
            checks = "claim(" in code and "import " not in code and "def " not in code
            what = "the check of what the text says" if checks else "the set-up code"
            cell["prompt_show"], cell["prompt_hide"] = f"Show {what}", f"Hide {what}"


def setup(app: Sphinx) -> dict[str, Any]:
    # MyST-NB finds renderers through entry points, which would load these into every Sphinx
    # project in the environment. Replacing the look-up keeps them to this book.
    render.load_mime_renders = lambda: [_ChainRenderer, _FigureRenderer]
    app.connect("doctree-read", _label_silent_folds)
    return {"parallel_read_safe": True}
