"""Tables of numbers as colours: one with its entries written in, or many small images."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from mini_ml._validation import check_number
from mini_ml_book.figures.pictures.axes import draw_y_label
from mini_ml_book.figures.pictures.svg import (
    EDGE,
    GREY,
    LINE,
    WIDTH,
    Picture,
    at,
    box,
    colour,
    floats,
    number,
    rationed,
    span,
)

_MOST_CELLS, _MOST_IMAGES, _SHADES = 20_000, 60, 24


class _Shades:
    """From white to blue. With both signs, white is zero and the negative values are orange."""

    def __init__(self, picture: Picture, values: np.ndarray) -> None:
        if values.size > _MOST_CELLS:
            raise ValueError(
                f"A picture takes {_MOST_CELLS:,} numbers, and here are {values.size:,}."
            )
        self.picture = picture
        picture.left_out(np.isnan(values).sum(), values.size)
        self.low, self.high = np.nanmin(values), np.nanmax(values)
        self.range = f"from {number(self.low)} to {number(self.high)}"
        if self.low < 0 < self.high:
            self.high = max(-self.low, self.high)
            self.low, self.white = -self.high, 0
        else:
            self.white = self.low

    def of(self, values: np.ndarray) -> np.ndarray:
        return np.round(_SHADES * (values - self.white) / (self.high - self.white or 1) + 1e-6)

    def paint(self, table: np.ndarray, x: float, y: float, width: float, height: float) -> None:
        shades, (rows, columns) = self.of(table), table.shape
        cells = []
        for shade in np.unique(shades[np.abs(shades) > 0]):
            path = "".join(f"M{j} {i}h1v1h-1z" for i, j in np.argwhere(shades == shade))
            fill = f'fill="{colour(int(shade < 0))}" opacity="{abs(shade) / _SHADES:.2f}"'
            cells.append(f'<path d="{path}" {fill}/>')
        if crosses := "".join(f"M{j} {i}l1 1m0-1l-1 1" for i, j in np.argwhere(np.isnan(table))):
            cells.append(f'<path d="{crosses}" stroke="{GREY}" stroke-width="0.03"/>')
        onto = f"translate({at(x, y)}) scale({width / columns:.4f} {height / rows:.4f})"
        self.picture.add("g", "".join(cells), transform=onto, shape_rendering="crispEdges")
        self.picture.stroke(box(x, y, width, height), GREY, 0.5)

    def key(self) -> None:
        y = self.picture.bottom + 6
        self.paint(np.linspace([self.low], [self.high], 25).T, WIDTH / 2 - 75, y, 150, 10)
        self.picture.text(WIDTH / 2 - 81, y + 5, number(self.low), "end")
        self.picture.text(WIDTH / 2 + 81, y + 5, number(self.high))
        self.picture.bottom += LINE + 3


def _names(given: Any, n: int, what: str) -> list[str]:
    if given is not None and len(given) != n:
        raise ValueError(f"There are {n} {what}, but {len(given)} names for them.")
    names = range(n) if given is None else given
    return [number(name) if isinstance(name, float) else str(name) for name in names]


@rationed
def show_grid(
    table: Any,
    rows: Sequence[Any] | None = None,
    columns: Sequence[Any] | None = None,
    *,
    title: str = "",
    xlabel: str = "column",
    ylabel: str = "row",
    digits: int = 3,
) -> None:
    """Display a table of numbers as colours, such as a confusion matrix or the scores of a grid.

    ``rows`` and ``columns`` name them. Where they fit, the entries are written in, to ``digits``
    significant digits.

    Examples
    --------
    >>> show_grid([[8, 1], [2, 5]], ["no", "yes"], ["no", "yes"], xlabel="said", ylabel="truth")
    A grid of truth by said (no, yes), from 1 to 8. no: 8, 1; yes: 2, 5.
    """
    check_number("digits", digits, at_least=1, at_most=15, whole=True)
    table = np.atleast_2d(floats(table, "the table"))
    if table.ndim != 2:
        raise ValueError(f"The table has shape {table.shape}. For several, use show_images.")
    picture = Picture(title)
    shades, (n, m) = _Shades(picture, table), table.shape
    down, along = _names(rows, n, "rows"), _names(columns, m, "columns")
    room = min(max(map(span, down)), 110)
    left, top = EDGE + LINE + room + 6, picture.bottom + EDGE
    width = min((WIDTH - EDGE - left) / m, 90)
    height = min(max(width, LINE), 44, 340 / n)
    shades.paint(table, left, top, m * width, n * height)
    entries = [[number(value, digits) for value in row] for row in table]
    if height >= LINE and all(span(entry) <= width - 2 for row in entries for entry in row):
        for (i, j), shade in np.ndenumerate(shades.of(table)):
            x, y = left + (j + 0.5) * width, top + (i + 0.5) * height
            ink = "white" if shade > 0.85 * _SHADES else "black"
            picture.text(x, y, entries[i][j], "middle", fill=ink)
    for i in range(0, n, math.ceil(14 / height)):
        picture.text(left - 5, top + (i + 0.5) * height, down[i], "end", room)
    base, longest = top + n * height, min(max(map(span, along)), 110)
    upright = longest > width - 2
    for j in range(0, m, math.ceil(14 / width)):
        x = left + (j + 0.5) * width
        if upright:
            turn = f"translate({at(x, base + 5)}) rotate(-90)"
            picture.text(0, 0, along[j], "end", longest, transform=turn)
        else:
            picture.text(x, base + 12, along[j], "middle", width)
    picture.bottom = base + (longest + 8 if upright else LINE + 3) + LINE
    picture.text(left + m * width / 2, picture.bottom - LINE / 2, xlabel, "middle", 260)
    draw_y_label(picture, top, base, ylabel)
    shades.key()
    words = (
        f"A grid of {ylabel} by {xlabel} ({', '.join(along) if m <= 12 else m}), {shades.range}."
    )
    said = (f"{name}: {', '.join(row)}" for name, row in zip(down, entries, strict=True))
    picture.show(f"{words} {'; '.join(said)}." if table.size <= 144 else words)


@rationed
def show_images(images: Any, names: Sequence[Any] | None = None, *, title: str = "") -> None:
    """Display up to 60 small images on one scale of colours, such as digits or their weights.

    ``images`` has shape (n, height, width), or a row of pixels for each square image.

    Examples
    --------
    >>> show_images(np.eye(2, 64), ["a", "b"])
    Images of 8 by 8 pixels, with values from 0 to 1: a, b.
    """
    images = np.atleast_2d(floats(images, "images"))
    if images.ndim == 2 and (side := math.isqrt(images.shape[1])) ** 2 == images.shape[1]:
        images = images.reshape(-1, side, side)
    if images.ndim != 3 or len(images) > _MOST_IMAGES:
        raise ValueError(
            f"images has shape {images.shape}. Give up to {_MOST_IMAGES}, each a table or the "
            "pixels of a square. For one table, write [image]."
        )
    picture, (n, rows, columns) = Picture(title), images.shape
    shades, labels = _Shades(picture, images), _names(names, n, "images")
    abreast = min(n, 5 if n <= 30 else 10)
    pitch = min((WIDTH - 2 * EDGE) / abreast, 150)
    width, height = np.array([columns, rows]) * (pitch - 6) / max(rows, columns)
    for i, image in enumerate(images):
        if i % abreast == 0:
            picture.bottom += height + LINE + 6
        x = WIDTH / 2 + (i % abreast - (abreast - 1) / 2) * pitch
        shades.paint(image, x - width / 2, picture.bottom - height - LINE, width, height)
        picture.text(x, picture.bottom - LINE / 2 + 1, labels[i], "middle", pitch)
    shades.key()
    picture.show(
        f"Images of {rows} by {columns} pixels, with values {shades.range}: {', '.join(labels)}."
    )
