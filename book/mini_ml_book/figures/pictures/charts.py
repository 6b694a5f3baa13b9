"""Lines, bars and histograms. Each takes one series, or a dict of them by name."""

from collections.abc import Collection, Mapping
from numbers import Real
from typing import Any

import numpy as np

from mini_ml._validation import check_number
from mini_ml_book.figures.pictures.axes import Axis, draw_axes, draw_x_axis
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

_DASHES = ["none", "7 3", "2 3", "8 3 2 3"]  # so that a line shows through one that covers it
_MOST_SERIES, _MOST_BARS, _MOST_POINTS, _FEW_POINTS = 10, 100, 10_000, 20


def _series(given: Any) -> dict[str, Any]:
    named = given if isinstance(given, Mapping) else {"": given}
    if not 1 <= len(named) <= _MOST_SERIES:
        raise ValueError(f"A picture takes 1 to {_MOST_SERIES} series, and here are {len(named)}.")
    return {str(name): values for name, values in named.items()}


def _row(values: Any, what: str) -> np.ndarray:
    row = np.atleast_1d(floats(values, what).squeeze())
    if row.ndim > 1:
        raise ValueError(
            f"{what} has shape {row.shape}. Give one row of numbers, or a dict of rows by name."
        )
    return row


def _called(name: str) -> str:
    return f"“{name}”" if name else "the series"


def _line(name: str, x: Any, y: Any) -> np.ndarray:
    """Two rows, x and y."""
    if x is None and isinstance(y, tuple) and len(y) == 2 and not np.isscalar(y[0]):
        x, y = y
    y = _row(y, _called(name))
    x = np.arange(len(y)) if x is None else _row(x, "x")
    if len(x) != len(y):
        raise ValueError(f"x has {len(x)} values, but {_called(name)} has {len(y)}.")
    return np.array([x, y])


def _thinned(u: np.ndarray, v: np.ndarray) -> np.ndarray:
    """Of each run of points in one narrow column, a line needs the ends and the extremes."""
    column = np.where(np.isnan(u + v), -1, np.floor(2 * u + 1e-4))
    starts = np.flatnonzero(np.diff(column, prepend=-2))
    if len(starts) > _MOST_POINTS:
        raise ValueError(
            f"This line turns back or breaks off more than {_MOST_POINTS:,} times. "
            "Sort its points by x, or draw fewer."
        )
    kept = set()
    for start, end in zip(starts, [*starts[1:], len(u)], strict=True):
        run = v[start:end].round(3)
        kept |= {start, end - 1, start + run.argmin(), start + run.argmax()}
    return np.array([u, v])[:, np.array(sorted(kept))]


def _path(u: np.ndarray, v: np.ndarray, steps: bool) -> str:
    """A value that is left out leaves a gap."""
    path, joined = [], False
    for x, y in _thinned(u, v).T:
        if drawn := not np.isnan(x + y):
            onward = f"H{at(x)}V{at(y)}" if steps else f"L{at(x, y)}"
            path.append(onward if joined else f"M{at(x - 1, y)}h1")  # a lone point shows too
        joined = drawn
    return "".join(path)


def _chosen(option: bool | str | Collection[str], lines: Collection[str]) -> set[str]:
    if isinstance(option, bool):
        return set(lines) if option else set()
    names = {option} if isinstance(option, str) else set(map(str, option))
    if unknown := names - set(lines):
        raise ValueError(f"No line is called {min(unknown)!r}. Choose from {list(lines)}.")
    return names


@rationed
def show_lines(
    x: Any,
    y: Any = None,
    *,
    title: str = "",
    xlabel: str = "x",
    ylabel: str = "y",
    log: str = "",
    steps: bool | str | Collection[str] = False,
    dots: bool | str | Collection[str] = False,
    diagonal: bool = False,
) -> None:
    """Display a chart of lines. Like all pictures here, it also works in the page.

    Parameters
    ----------
    x, y
        ``y`` is a list of values, or a dict of up to ten such lists by name. Without ``x``, values
        stand at 0, 1, 2, … In the dict, a tuple ``(x, y)`` is a line with its own ``x``, and one
        number is a level line, such as a baseline. A dict of numbers by number is one line.
    title, xlabel, ylabel
        Plain text. The alternative text is made from these and from the values.
    log
        "x", "y" or "xy": the axes that get a logarithmic scale.
    steps, dots
        True, or the names of some lines. Steps hold each value until the next; dots are not joined.
    diagonal
        Add the line from (0, 0) to (1, 1), as for an ROC curve or a reliability diagram.

    Examples
    --------
    >>> show_lines([0.69, 0.31, 0.2], xlabel="step", ylabel="loss")
    Lines of loss against step. The series goes from (0, 0.69) to (2, 0.2).
    """
    if log not in ("", "x", "y", "xy") or (log and diagonal):
        raise ValueError('log must be "x", "y" or "xy", and cannot go with the diagonal.')
    if y is None and isinstance(x, Mapping) and all(isinstance(v, Real) for v in [*x, *x.values()]):
        x, y = sorted(x), [x[key] for key in sorted(x)]
    x, given = (None, _series(x)) if y is None else (x, _series(y))
    level = {name for name in given if name and np.isscalar(given[name])}
    if level == set(given):
        raise ValueError("A line needs a list of values. For one number each, use show_bars.")
    lines = {name: _line(name, None if name in level else x, given[name]) for name in given}
    stepped, dotted = _chosen(steps, lines), _chosen(dots, lines) - level
    logs = np.array([["x" in log], ["y" in log]])
    for name, line in lines.items():
        line[0] += name in level  # any x that a log scale accepts
        line[:, (np.isnan(line) | logs & (line <= 0)).any(axis=0)] = np.nan
    drawn = {name: line[:, ~np.isnan(line[0])] for name, line in lines.items()}
    xs = np.concatenate([drawn[name][0] for name in lines if name not in level])
    ys = np.concatenate([line[1] for line in drawn.values()])
    picture, total = Picture(title), sum(line.shape[1] for line in lines.values())
    picture.left_out(total - len(ys) if len(xs) else total, total, log)
    across = Axis(np.append(xs, [0, 1] * diagonal), "x" in log)
    up = Axis(np.append(ys, [0, 1] * diagonal), "y" in log)
    names = list(lines)
    marked = dotted | {n for n in set(names) - level - stepped if len(lines[n][0]) <= _FEW_POINTS}

    def draw(k: int, path: str, u: Any, v: Any) -> None:
        if names[k] not in dotted:
            picture.stroke(
                path, colour(k), 1 if names[k] in level else 2, stroke_dasharray=_DASHES[k % 4]
            )
        if names[k] in marked:
            picture.marks(k, u, v)

    picture.legend(names, lambda k, u, v: draw(k, f"M{at(u - 11, v)}h22", u, v))
    draw_axes(picture, across, up, xlabel, ylabel, 300 if diagonal else 210)
    words = [f"Lines of {ylabel} against {xlabel}{', with the diagonal' * diagonal}."]
    if diagonal:
        picture.stroke(f"M{at(across(0), up(0), across(1), up(1))}", GREY, stroke_dasharray="3 3")
    for k, (name, (u, v)) in enumerate(drawn.items()):
        if len(u) == 0:
            continue
        if name in level:
            draw(k, f"M{at(across.start, up(v[0]))}H{at(across.end)}", [], [])
            words.append(f"{_called(name)} is level at {number(v[0])}.")
            continue
        if name in dotted and len(u) > _MOST_POINTS:
            raise ValueError(f"A series takes {_MOST_POINTS:,} dots, and here are {len(u):,}.")
        whole = across(lines[name][0]), up(lines[name][1])
        draw(k, "" if name in dotted else _path(*whole, name in stepped), across(u), up(v))
        first, last = (f"({number(u[i])}, {number(v[i])})" for i in (0, -1))
        course = f"has {len(u):,} dots" if name in dotted else f"goes from {first} to {last}"
        course = course if len(u) > 1 else f"is one point, at {first}"
        words.append(f"{_called(name) if name else 'The series'} {course}.")
    picture.show(" ".join(words))


@rationed
def show_bars(names: Any, values: Any = None, *, title: str = "", xlabel: str = "value") -> None:
    """Display a bar for each name, with its value.

    Give a dict of numbers by name, or the names and then their values. For bars side by side,
    ``values`` is a dict of lists. There may be 100 bars.

    Examples
    --------
    >>> show_bars({"baseline": 0.63, "yours": 0.986}, xlabel="accuracy")
    Bars of accuracy. baseline: 0.63; yours: 0.986.
    """
    if values is None and hasattr(names, "items"):
        names, values = list(names.keys()), [value for _, value in names.items()]
    elif values is None:
        values = _row(names, "the series")
        names = range(len(values))
    rows = {name: _row(row, _called(name)) for name, row in _series(values).items()}
    for name, row in rows.items():
        if len(row) != len(names):
            raise ValueError(f"There are {len(names)} names, but {_called(name)} has {len(row)}.")
    table = np.column_stack(list(rows.values()))
    if table.size > _MOST_BARS:
        raise ValueError(
            f"A picture takes {_MOST_BARS} bars, and here are {table.size:,}. "
            "Try show_histogram or show_lines."
        )
    picture = Picture(title)
    picture.left_out(np.isnan(table).sum(), table.size)
    picture.swatches(rows)
    across, room = Axis(table[~np.isnan(table)], from_zero=True), min(max(map(span, names)), 160)
    across.start = EDGE + room + 6
    across.end = WIDTH - EDGE - 6 - max(span(number(value)) for value in table.flat)
    top, pitch = picture.bottom + EDGE, LINE * len(rows) + 4
    picture.bottom = top + pitch * len(table)
    draw_x_axis(picture, across, top, xlabel)
    for i, name in enumerate(names):
        picture.text(across.start - 6, top + pitch * (i + 0.5), name, "end", room)
        for k, value in enumerate(table[i]):
            y, length = top + pitch * i + LINE * k + 3, across(np.nan_to_num(value)) - across(0)
            picture.add("path", d=box(across(0), y, length, LINE - 2), fill=colour(k))
            picture.text(WIDTH - EDGE, y + LINE / 2 - 1, number(value), "end")
    said = (f"{n}: {', '.join(map(number, row))}" for n, row in zip(names, table, strict=True))
    picture.show(f"Bars of {xlabel}{_for(rows)}. {'; '.join(said)}.")


def _for(series: Collection[str]) -> str:
    return f", for {', '.join(map(_called, series))}" if any(series) else ""


@rationed
def show_histogram(values: Any, *, bins: int = 20, title: str = "", xlabel: str = "value") -> None:
    """Display how many values fall in each of ``bins`` equal bins.

    ``values`` is a list, or a dict of lists by name, such as one for each class.

    Examples
    --------
    >>> show_histogram([0, 1, 1, 4], bins=2, xlabel="score")
    A histogram of score, from 0 to 4. The counts are 3, 1.
    """
    check_number("bins", bins, at_least=1, at_most=200, whole=True)
    rows = {name: _row(row, _called(name)) for name, row in _series(values).items()}
    picture, every = Picture(title), np.concatenate(list(rows.values()))
    picture.left_out(np.isnan(every).sum(), len(every))
    low, high = np.nanmin(every), np.nanmax(every)
    across = Axis([low, high])
    edges = np.linspace(low, high, bins + 1)
    if high - low < (across.high - across.low) / 2:  # all values are the same
        edges = low + np.array([-1, 1]) * (across.high - across.low) / 20
    counts = [np.histogram(row[~np.isnan(row)], edges)[0] for row in rows.values()]
    up = Axis(np.append(counts, 2), from_zero=True)
    picture.swatches(rows)
    draw_axes(picture, across, up, xlabel, "count")
    for k, heights in enumerate(counts):
        tops = (f"V{at(v)}H{at(u)}" for u, v in zip(across(edges[1:]), up(heights), strict=True))
        outline = f"M{at(across(edges[0]), up(0))}{''.join(tops)}V{at(up(0))}"
        style = {"stroke": colour(k), "stroke_width": 1.5, "stroke_dasharray": _DASHES[k % 4]}
        picture.add("path", d=outline, fill=colour(k), fill_opacity="0.35", **style)
    said = "; and ".join(", ".join(map(str, heights)) for heights in counts)
    picture.show(
        f"A histogram of {xlabel}{_for(rows)}, from {number(low)} to {number(high)}. "
        f"The counts are {said}."
    )
