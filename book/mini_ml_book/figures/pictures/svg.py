"""Write a picture as SVG, and display it with its alternative text."""

import base64
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, KeysView, ValuesView
from functools import wraps
from html import escape
from itertools import accumulate
from types import SimpleNamespace
from typing import Any, ParamSpec

import numpy as np

from mini_ml_book import display

# Lengths are in units of which a phone shows about 400, so that the type stays legible there.
WIDTH, EDGE, FONT, LINE = 400, 10, 13, 17
INK, GREY, PALE = "#222222", "#555555", "#e4e4e4"
MOST_PICTURES = 24  # of one run of a cell

_ZOOM = 1.2  # where there is room
_COLOURS = "0072B2 D55E00 009E73 CC79A7 E69F00 56B4E9 000000 999999 7A4E00 5B3A9B"  # book.mplstyle
_MARKERS = [  # those of class_style, as paths around the origin
    "M-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
    "M0-4 3.6 2.6H-3.6z",
    "M-2.7-2.7h5.4v5.4h-5.4z",
    "M0-3.8 3.8 0 0 3.8-3.8 0z",
    "M0 4 3.6-2.6H-3.6z",
    "M-1.2-3.6h2.4v2.4h2.4v2.4h-2.4v2.4h-2.4v-2.4h-2.4v-2.4h2.4z",
    "M0-4.4 2.6 3.6-4.2-1.4H4.2L-2.6 3.6z",
    "M0-1.7 1.8-3.5 3.5-1.8 1.7 0 3.5 1.8 1.8 3.5 0 1.7-1.8 3.5-3.5 1.8-1.7 0-3.5-1.8-1.8-3.5z",
    "M-4 0 2.6 3.6V-3.6z",
    "M4 0-2.6 3.6V-3.6z",
]
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_run = SimpleNamespace(cell=None, pictures=0)
_P = ParamSpec("_P")


def rationed(draw: Callable[_P, None]) -> Callable[_P, None]:
    """Let a loop of pictures neither flood a cell nor spend time on those that are left out."""

    @wraps(draw)
    def within_ration(*args: _P.args, **named: _P.kwargs) -> None:
        cell = display.running_cell()
        _run.pictures = _run.pictures + 1 if cell and cell == _run.cell else 1
        _run.cell = cell
        if _run.pictures <= MOST_PICTURES:
            draw(*args, **named)
        elif _run.pictures == MOST_PICTURES + 1:
            display.show_markdown(f"A cell shows {MOST_PICTURES} pictures. The rest are left out.")

    return within_ration


def floats(values: Any, what: str) -> np.ndarray:
    """An array of floats, with NaN for each that is too large to have a place on an axis."""
    if isinstance(values, Iterator | KeysView | ValuesView):
        values = list(values)
    try:
        if np.iscomplexobj(values):
            raise TypeError
        array = np.array(values, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"{what} must be real numbers, in rows of equal length.") from None
    if values is None or array.size == 0:
        raise ValueError(f"There is nothing to draw: {what} is empty.")
    return np.where(np.abs(array) <= 1e300, array, np.nan)


def colour(k: int) -> str:
    return "#" + _COLOURS.split()[k % 10]


def number(value: float, digits: int = 3) -> str:
    whole = 10**digits <= abs(value) + 0.5 < 1e6
    text = f"{value:,.0f}" if whole else f"{value:z.{digits}g}"
    return re.sub(r"e\+?(-?)0*", r"e\1", text).replace("-", "−").replace("nan", "NaN")


def at(*lengths: float) -> str:
    """To a tenth of a unit. The nudge lets a half round the same way on every computer."""
    return " ".join(f"{length + 1e-4:z.1f}".removesuffix(".0") for length in lengths)


def box(x: float, y: float, width: float, height: float) -> str:
    return f"M{at(x, y)}h{at(width)}v{at(height)}h{at(-width)}z"


def _widths(text: str) -> Iterable[float]:
    for letter in text:
        wide = unicodedata.east_asian_width(letter) in "WF" or letter in "MW@%…"
        share = 0.3 if letter in " .,:;'ijlft()" else 0.7 if letter.isupper() else 0.57
        yield FONT * (1 if wide else 0.8 if letter in "mw" else share)


def span(text: object) -> float:
    """About how wide the text is. The font is the reader's, so this errs on the wide side."""
    return sum(_widths(str(text)[:WIDTH]))


def fitted(text: object, room: float) -> str:
    text = str(text)[:WIDTH]
    if span(text) <= room + 1e-6:
        return text
    return text[: sum(end <= room - FONT for end in accumulate(_widths(text)))] + "…"


class Picture:
    """It grows downwards: ``bottom`` is where the next part goes. Its ground is always white."""

    def __init__(self, title: object) -> None:
        self.title, self.bottom = str(title)[:WIDTH], float(EDGE)
        self.parts: list[str] = []
        self.notes: list[str] = []
        self._markers: set[int] = set()
        self._paragraph(self.title, WIDTH - 5 * EDGE, font_weight="bold")

    def add(self, tag: str, content: str = "", /, **attributes: object) -> None:
        written = "".join(
            f' {name.replace("_", "-")}="{at(value) if isinstance(value, float) else value}"'
            for name, value in attributes.items()
        )
        self.parts.append(f"<{tag}{written}>{content}</{tag}>" if content else f"<{tag}{written}/>")

    def stroke(self, path: str, ink: str, width: float = 1, **style: object) -> None:
        self.add("path", d=path, fill="none", stroke=ink, stroke_width=width, **style)

    def text(
        self,
        x: float,
        y: float,
        text: object,
        anchor: str = "start",
        room: float = WIDTH,
        **style: Any,
    ) -> None:
        """Write a line whose middle is at height ``y``. All words of a picture pass here."""
        words = escape(_NOT_XML.sub(" ", fitted(text, room)))
        self.add("text", words, x=x, y=y + 0.35 * FONT, text_anchor=anchor, **style)

    def _paragraph(self, text: str, room: float, **style: Any) -> None:
        lines: list[str] = []
        for word in text.split():
            joins = lines and span(f"{lines[-1]} {word}") <= room
            lines.append(f"{lines.pop()} {word}" if joins else word)
        for line in lines:
            self.text(EDGE, self.bottom + LINE / 2, line, room=room, **style)
            self.bottom += LINE

    def marks(self, k: int, xs: Any, ys: Any, scales: Any = 1) -> None:
        """The marker of class k at each place."""
        self._markers.add(k % 10)
        uses = (
            f'<use href="#m{k % 10}" transform="translate({at(x, y)})'
            + ('"/>' if scale == 1 else f' scale({at(scale)})"/>')
            for x, y, scale in np.broadcast(xs, ys, scales)
        )
        self.add("g", "".join(uses), fill=colour(k), fill_opacity="0.8")

    def legend(self, names: Iterable[object], key: Callable[[int, float, float], None]) -> None:
        """Name each series, above the drawing. ``key(k, x, y)`` draws its sample around there."""
        x = float("inf")
        for k, name in enumerate(names):
            if name == "":
                continue
            if x + 26 + span(name) > WIDTH - EDGE:
                x, self.bottom = EDGE, self.bottom + LINE
            key(k, x + 11, self.bottom - LINE / 2 + 2)
            self.text(x + 26, self.bottom - LINE / 2 + 2, name, room=WIDTH - 26 - 2 * EDGE)
            x += 36 + span(name)

    def swatches(self, names: Iterable[object]) -> None:
        self.legend(
            names, lambda k, x, y: self.add("path", d=box(x - 3, y - 6, 12, 12), fill=colour(k))
        )

    def left_out(self, count: int, total: int, log: str = "") -> None:
        """Own up to values that have no place in the picture. If none has, there is no picture."""
        why = "NaN, infinite or not positive on a log scale" if log else "NaN or infinite"
        if count == total:
            raise ValueError(f"There is nothing to draw: every value is {why}.")
        if count:
            self.notes.append(f"Left out as {why}: {count:,} of {total:,}.")

    def show(self, description: str) -> None:
        for note in self.notes:
            self._paragraph(note, WIDTH - 2 * EDGE, fill=GREY)
        heading = self.title and self.title.rstrip(".") + "."
        alt = _NOT_XML.sub(" ", " ".join([heading, description[:1500], *self.notes])).strip()
        height, width = round(self.bottom + EDGE), round(WIDTH * _ZOOM)
        markers = "".join(f'<path id="m{k}" d="{_MARKERS[k]}"/>' for k in sorted(self._markers))
        opening = (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" '
            f'width="{width}" height="{round(height * _ZOOM)}" role="img" fill="{INK}" '
            f'font-family="Helvetica, Arial, sans-serif" font-size="{FONT}" '
            f'stroke-linejoin="round"><title>{escape(alt)}</title><defs>{markers}</defs>'
            f'<rect width="{WIDTH}" height="{height}" fill="white"/>'
        )
        svg = "\n".join([opening, *self.parts, "</svg>"])
        # JupyterLab gives a bare SVG no alternative text, and hides it in an untrusted notebook.
        source = f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
        html = f'<img src="{source}" alt="{escape(alt)}" width="{width}">'
        display.show({"text/html": html, "image/svg+xml": svg, "text/plain": alt})
