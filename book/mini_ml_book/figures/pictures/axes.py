"""Axes with round ticks, which turn values into places in a picture."""

import math
from typing import Any

import numpy as np

from mini_ml_book.figures.pictures.svg import (
    EDGE,
    GREY,
    LINE,
    PALE,
    WIDTH,
    Picture,
    at,
    number,
    span,
)


class Axis:
    """It spans the finite ``values``, from place ``start`` to place ``end``."""

    start, end = 0.0, 1.0

    def __init__(self, values: Any, log: bool = False, from_zero: bool = False) -> None:
        self.log = log
        values = np.log10(values) if log else np.append(values, [0] * from_zero)
        low, high = float(np.min(values)), float(np.max(values))
        whole = bool(np.all(values == np.round(values))) and high - low > 1
        if high - low <= max(1e-9 * abs(high), 1e-300):  # constant, but for rounding
            half = abs(high) / 10 if abs(high) > 1e-290 and not log else 1
            low, high = low - half * (not from_zero), high + half
        margin = (high - low) / 25
        self.low = low - margin * (not from_zero or low < 0)
        self.high = high + margin
        if not log:
            self.ticks = _round_values(self.low, self.high, whole)
        elif self.high - self.low > 2:
            self.ticks = [10.0**n for n in _round_values(self.low, min(self.high, 308), True)]
        else:
            low, high = 10**self.low, 10**self.high
            near = [m * 10.0 ** (math.floor(self.low) + n) for n in range(4) for m in (1, 2, 5)]
            near = [tick for tick in near if low <= tick <= high]
            self.ticks = near if len(near) > 2 else _round_values(low, high, False)
        self.labels = _labels(self.ticks)

    def __call__(self, values: Any) -> Any:
        share = ((np.log10(values) if self.log else values) - self.low) / (self.high - self.low)
        return self.start + share * (self.end - self.start)


def _round_values(low: float, high: float, whole: bool) -> list[float]:
    """The multiples of 1, 2 or 5 times a power of ten, at most seven."""
    least = max((high - low) / 6.9, whole)
    power = 10.0 ** math.floor(math.log10(least))
    step = next(m * power for m in (1, 2, 5, 10) if m * power >= least)
    first, last = math.ceil(low / step - 1e-6), math.floor(high / step + 1e-6)
    return [n * step for n in range(first, last + 1)]


def _labels(ticks: list[float]) -> list[str]:
    """With as many digits as the ticks have."""
    exact = (
        d for d in range(3, 13) if all(f"{float(f'{t:.{d}g}'):.13g}" == f"{t:.13g}" for t in ticks)
    )
    digits = next(exact, 3)
    return [number(tick, digits) for tick in ticks]


def draw_x_axis(picture: Picture, x: Axis, top: float, label: str) -> None:
    """Along the bottom of the picture so far, with grid lines up to ``top``."""
    base, free = picture.bottom, 0.0
    picture.stroke("".join(f"M{at(x(tick), top)}V{at(base)}" for tick in x.ticks), PALE)
    picture.stroke(f"M{at(x.start, base)}H{at(x.end)}", GREY)
    for tick, text in zip(x.ticks, x.labels, strict=True):
        if free <= x(tick) - span(text) / 2 and x(tick) + span(text) / 2 <= WIDTH:
            picture.text(x(tick), base + 12, text, "middle")
            free = x(tick) + span(text) / 2 + 6
    picture.bottom += LINE + 3
    if label:
        middle = (x.start + x.end) / 2
        picture.text(middle, picture.bottom + LINE / 2, label, "middle", 2 * (WIDTH - middle))
        picture.bottom += LINE


def draw_y_label(picture: Picture, top: float, base: float, label: str) -> None:
    middle = (top + base) / 2
    turn = f"translate({at(EDGE + 6, middle)}) rotate(-90)"
    picture.text(0, 0, label, "middle", base - top + 3 * LINE, transform=turn)


def draw_axes(
    picture: Picture, x: Axis, y: Axis, xlabel: str, ylabel: str, height: float = 210
) -> None:
    """Give both axes their places, and draw them."""
    x.start, x.end = EDGE + LINE * bool(ylabel) + max(map(span, y.labels)) + 6, WIDTH - 2 * EDGE
    y.end = picture.bottom + EDGE
    y.start = picture.bottom = y.end + height
    picture.stroke("".join(f"M{at(x.start, y(tick))}H{at(x.end)}" for tick in y.ticks), PALE)
    draw_x_axis(picture, x, y.end, xlabel)
    picture.stroke(f"M{at(x.start, y.start)}V{at(y.end)}", GREY)
    for tick, text in zip(y.ticks, y.labels, strict=True):
        picture.text(x.start - 5, y(tick), text, "end")
    draw_y_label(picture, y.end, y.start, ylabel)
