"""Points by class, over the regions of a classifier."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from mini_ml_book.figures.pictures.axes import Axis, draw_axes
from mini_ml_book.figures.pictures.svg import INK, Picture, at, colour, floats, rationed

_MOST_POINTS, _MOST_CLASSES = 3000, 10
_COARSE, _FINE = 8, 256  # the first grid's spacing, in cells of the last; and the last's cells


def _regions(label: Callable[[Any], Any], x: Axis, y: Axis, X: np.ndarray) -> np.ndarray:
    """The label of each place on a fine grid, from the top left.

    A reader's model may be slow. So a coarse grid is refined only in the squares whose corners
    disagree, or that hold one of the points ``X``, around which there may be an island.
    """
    u, v = np.linspace(x.low, x.high, _FINE + 1), np.linspace(y.high, y.low, _FINE + 1)
    held = np.searchsorted(-v, -X[:, 1]), np.searchsorted(u, X[:, 0])
    grid = np.zeros((_FINE // _COARSE + 1,) * 2, dtype=int)
    ask, step = np.ones(grid.shape, dtype=bool), _COARSE
    while True:
        if ask.any():
            rows, columns = np.nonzero(ask)
            grid[ask] = label(np.column_stack([u[columns * step], v[rows * step]]))
        if step == 1:
            return grid
        corner = grid[:-1, :-1]
        mixed = (corner != grid[1:, :-1]) | (corner != grid[:-1, 1:]) | (corner != grid[1:, 1:])
        if step == _COARSE:
            mixed[(held[0] - 1) // step, (held[1] - 1) // step] = True
        grid, step = grid.repeat(2, axis=0).repeat(2, axis=1)[:-1, :-1], step // 2
        ask = np.zeros(grid.shape, dtype=bool)
        for i, j in [(0, 1), (1, 0), (1, 1), (1, 2), (2, 1)]:  # each square's new places
            ask[i::2, j::2][: len(mixed), : len(mixed)] |= mixed


def _runs(mask: np.ndarray) -> Iterator[tuple[int, int, int]]:
    """The row, start and length of each run of true entries."""
    rows, edges = np.nonzero(np.diff(mask, axis=1, prepend=False, append=False))
    return zip(rows[::2], edges[::2], edges[1::2] - edges[::2], strict=True)


def _borders(grid: np.ndarray) -> str:
    level = (f"M{j} {i + 1}h{n}" for i, j, n in _runs(grid[1:] != grid[:-1]))
    upright = (f"M{j + 1} {i}v{n}" for j, i, n in _runs((grid[:, 1:] != grid[:, :-1]).T))
    return "".join([*level, *upright])


def _one_each(values: Any, n: int, what: str) -> np.ndarray:
    if np.shape(values) not in [(n,), (n, 1)]:
        raise ValueError(
            f"{what} must give one value for each of {n} points, not shape {np.shape(values)}."
        )
    return np.ravel(values)


def _classes(y: np.ndarray, names: Sequence[str] | None) -> tuple[list[Any], list[str]]:
    """The labels in the order of their colours, and their names. Label k is always class k."""
    if y.dtype.kind in "fO" and any(label is None or label != label for label in y):
        raise ValueError("y has missing labels. Leave those points out.")
    labels = np.unique(y).tolist()
    if len(labels) > _MOST_CLASSES:
        raise ValueError(f"A picture takes {_MOST_CLASSES} classes, and y has {len(labels):,}.")
    shown = set(labels)
    if shown <= set(range(_MOST_CLASSES)):
        labels = list(range(max(int(labels[-1]) + 1, 0 if names is None else len(names))))
    if names is None:
        return labels, [f"class {label}" * (label in shown) for label in labels]
    if len(names) != len(labels):
        raise ValueError(f"There are {len(labels)} classes, but {len(names)} names for them.")
    return labels, [str(name) for name in names]


@rationed
def show_points(
    X: Any,
    y: Any = None,
    predict: Callable[[Any], Any] | None = None,
    *,
    classes: Sequence[str] | None = None,
    title: str = "",
    xlabel: str = "feature 0",
    ylabel: str = "feature 1",
    rings: Any = None,
    weights: Any = None,
    margin: Callable[[Any], Any] | None = None,
) -> None:
    """Display points in the colours and markers of their classes, over a classifier's regions.

    Parameters
    ----------
    X, y
        The points, of shape (n, 2), and their labels. Of more than 3,000, a sample is drawn.
    predict
        Such as ``model.predict``. It gives the labels of an array of points.
    classes
        The names of the classes, in the order of their labels.
    title, xlabel, ylabel
        As for ``show_lines``.
    rings
        The points to ring, such as mistakes or support vectors: their row numbers, or a mask.
    weights
        One for each point. The area of its marker grows with it.
    margin
        Such as ``model.decision_function``. Thin lines show where it is −1 and +1.

    Examples
    --------
    >>> show_points([[0, 0], [1, 1]], [0, 1], lambda X: X[:, 0] > 0.5)  # doctest: +ELLIPSIS
    Points of feature 1 against feature 0: 1 of class 0, 1 of class 1. ... 0 lie in another's.
    """
    X = floats(X, "X")
    if X.ndim != 2 or X.shape[1] != 2:
        raise ValueError(f"X must have two columns, not shape {X.shape}. Pick two: X[:, [0, 1]].")
    if not all(f is None or callable(f) for f in (predict, margin)):
        raise ValueError("predict and margin must be functions, such as model.predict, with no ().")
    if y is None and predict:
        raise ValueError("To draw the regions of predict, give the labels y too.")
    n = len(X)
    labels, names = ([0], [""]) if y is None else _classes(_one_each(y, n, "y"), classes)

    def coded(values: Any) -> np.ndarray:
        matches = [values == label for label in labels]
        return np.select(matches, range(len(labels)), -1)

    codes = np.zeros(n, dtype=int) if y is None else coded(np.ravel(y))
    ringed, scales = np.zeros(n, dtype=bool), np.ones(n)
    if rings is not None and len(rings):
        ringed[np.asarray(rings)] = True
    if weights is not None:
        weights = _one_each(floats(weights, "weights"), n, "weights")
        if not (np.all(weights >= 0) and weights.any()):
            raise ValueError("The weights must be finite, not negative, and not all zero.")
        scales = np.sqrt(weights / weights.max())
        scales = np.maximum(scales * min(1 / scales.mean(), 4), 0.4)

    picture, kept = Picture(title), np.flatnonzero(~np.isnan(X).any(axis=1))
    picture.left_out(n - len(kept), n)
    across, up = Axis(X[kept, 0]), Axis(X[kept, 1])
    if len(kept) > _MOST_POINTS:
        picture.notes.append(f"A random {_MOST_POINTS:,} of the {len(kept):,} points are drawn.")
        kept = np.random.default_rng(0).choice(kept, _MOST_POINTS, replace=False)
    X, codes, ringed, scales = X[kept], codes[kept], ringed[kept], scales[kept]
    picture.legend(names, lambda k, u, v: picture.marks(k, u + 5, v, 1.3))
    draw_axes(picture, across, up, xlabel, ylabel, 270)
    counts = (f"{np.sum(codes == k):,} of {name}" for k, name in enumerate(names) if name)
    words = f"Points of {ylabel} against {xlabel}: {', '.join(counts) or len(X)}."
    cell = np.array([across.end - across.start, up.start - up.end]) / (_FINE + 1)
    onto = f"translate({at(across.start, up.end)}) scale({cell[0]:.4f} {cell[1]:.4f})"
    if predict:

        def predicted(points: np.ndarray) -> np.ndarray:
            return coded(_one_each(predict(points), len(points), "predict"))

        grid = _regions(predicted, across, up, X)
        for k in np.unique(grid[grid >= 0]):
            area = "".join(f"M{j} {i}h{n}v1h-{n}z" for i, j, n in _runs(grid == k))
            picture.add("path", d=area, fill=colour(k), fill_opacity="0.14", transform=onto)
        picture.stroke(_borders(grid), "#444444", 1.1, transform=onto)
        if (grid < 0).any():
            picture.notes.append("Where there is no tint, predict gives a label that y lacks.")
        wrong = np.sum(predicted(X.copy()) != codes)
        words += f" Each class's region is tinted, and {wrong:,} lie in another's."
    if margin:
        grid = _regions(
            lambda P: np.digitize(_one_each(margin(P), len(P), "margin"), [-1, 1]), across, up, X
        )
        picture.stroke(_borders(grid), "#777777", 0.6, transform=onto)
        words += " Thin lines mark the margin."
    u, v = across(X[:, 0]), up(X[:, 1])
    for k in np.unique(codes):
        picture.marks(k, u[codes == k], v[codes == k], scales[codes == k])
    if ringed.any():
        circles = (
            f"M{at(a - 6, b)}a6 6 0 1 0 12 0a6 6 0 1 0-12 0"
            for a, b in zip(u[ringed], v[ringed], strict=True)
        )
        picture.stroke("".join(circles), INK)
        words += f" Rings mark {ringed.sum():,}."
    picture.show(words)
