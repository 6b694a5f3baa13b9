"""The playground's part of the build: links to its scenes, its catalogue, and a figure of it."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any
from urllib.parse import unquote

import numpy as np
from book_page_cells import Page
from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective
from sphinx.util.osutil import relative_uri

from mini_ml import KNeighborsClassifier, course
from mini_ml_book import display
from mini_ml_book.browser.models import MODELS
from mini_ml_book.browser.playground import fit
from mini_ml_book.browser.point_sets import EDGE, SAMPLES, SETS, points
from mini_ml_book.exercises import labs

PLAYGROUND = "book/playground"


def _address(origin: str, page: str) -> str:
    return relative_uri(f"{origin}.html", f"{page}.html")


def link_scenes(app: Sphinx, page: nodes.document) -> None:
    """What follows ``playground.md#`` may be a scene, which MyST would look up as a heading."""
    for link in list(page.findall(addnodes.pending_xref)):
        scene = link.get("reftargetid") or ""
        if link["reftarget"] == PLAYGROUND and "=" in scene:
            target = f"{_address(app.env.docname, PLAYGROUND)}#{unquote(scene)}"
            words = link.children[0].children  # inside MyST's wrapper
            link.replace_self(nodes.reference("", "", *words, refuri=target, internal=True))


def _lab_of(estimator: str, pages: Mapping[str, Page]) -> dict[str, Any] | None:
    """The lab in which a reader writes this class, and its cells as far as the last piece."""
    for name, page in pages.items():
        lab = labs()[page.numbers[0].partition(".")[0]] if page.lab else None
        if lab and estimator in lab.pieces:
            cells = list(page.cells.values())
            last = max(i for i, cell in enumerate(cells) if f"class {estimator}" in cell.source)
            return {
                "name": lab.name,
                "address": _address(PLAYGROUND, name),
                "cells": [vars(cell) for cell in cells[: last + 1]],
            }
    return None


def _opening(model: str, size: int = 61) -> dict[str, Any]:
    """A request that the page makes when its address names no scene, with Python's answer."""
    settings = {setting.name: setting.default for setting in MODELS[model].settings}
    request = {"model": model, "settings": settings, "lab": None, "points": points("moons")}
    result = fit(print, json.dumps(request | {"size": size}))
    del result["seconds"]
    for name, field in result.items():
        if isinstance(field, np.ndarray):
            result[name] = field.astype(float).round(2).tolist()
    return {"request": request, "size": size, "result": result}


def catalogue(pages: Mapping[str, Page]) -> dict[str, Any]:
    """The sets of points and the models, so that the page can show them before Python starts."""
    chapters = {int(name[5:7]): name for name in pages if name[5:7].isdigit()}  # book/02-…
    models = {
        name: {
            "label": model.label,
            "note": model.note,
            "settings": [asdict(setting) for setting in model.settings],
            "chapter": model.chapter,
            "address": model.chapter in chapters and _address(PLAYGROUND, chapters[model.chapter]),
            "lab": _lab_of(model.estimator, pages),
        }
        for name, model in MODELS.items()
    }
    samples = range(1, SAMPLES + 1)
    sets = {
        name: {"label": label} | {K: [points(name, K, n) for n in samples] for K in (2, 3)}
        for name, (label, _) in SETS.items()
    }
    opening = [_opening("logistic"), _opening("knn")]
    return {"edge": EDGE, "samples": SAMPLES, "sets": sets, "models": models, "opening": opening}


def _draw_neighbours(k: int) -> str:
    import matplotlib.pyplot as plt

    table = np.array(points("moons"))
    X, y, held = table[:, :2], table[:, 2].astype(int), table[:, 3] > 0
    model = KNeighborsClassifier(k).fit(X[~held], y[~held])
    _, ax = plt.subplots(figsize=(5.6, 3.4))
    course.plot_classes(ax, X[~held], y[~held], ["class A", "class B"], s=30)
    ax.set(xlim=(-EDGE, EDGE), ylim=(-2.2, 2.2), xlabel="$x_1$", ylabel="$x_2$")
    ax.legend(loc="upper right", handletextpad=0)
    course.plot_regions(ax, model.predict, [0, 1])
    wrong = model.predict(X) != y
    return (
        f"Mistakes: {wrong[~held].sum()} on the {(~held).sum()} points shown, "
        f"and {wrong[held].sum()} on {held.sum()} that it has not seen."
    )


class NeighboursFigure(SphinxDirective):
    """A movable figure for a page that is no notebook. It needs no Python in the browser."""

    def run(self) -> list[nodes.Node]:
        shown: list[Mapping[str, Any]] = []
        display.listeners.append(lambda bundle, metadata: shown.append(bundle))
        try:
            course.use_style()
            course.movable(
                _draw_neighbours,
                {"neighbours that vote": [1, 3, 5, 9, 15, 25, 45, 75]},
                start=[5],
                caption="",
                alt="Two interlocking crescents of points, and the boundary that a vote of the "
                "nearest neighbours draws between them. It straightens as more neighbours vote.",
            )
        finally:
            display.listeners.pop()
        return [nodes.raw(text=shown[0]["text/html"], format="html")]
