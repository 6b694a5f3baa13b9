"""The playground's sets of points. Links name them, so a set keeps its name and its points."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mini_ml.plain.basics import Floats, Ints

EDGE = 3  # both features run from -EDGE to EDGE
SAMPLES = 5  # of each set
_ROWS = 90  # to train on, and as many held out

_SEEDS = {"overlap": 5, "moons": 18}  # a first sample that shows what most samples show

Random = np.random.RandomState  # whose draws NumPy promises never to change


def _polar(radius: Any, angle: Any) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _noise(rng: Random, y: Ints, spread: Any) -> Floats:
    return rng.normal(size=(len(y), 2)) * spread


def _centres(y: Ints, K: int, radius: float) -> Floats:
    return _polar(radius, np.pi * (7 / 6 - 2 * y / K))


def _clouds(rng: Random, y: Ints, K: int) -> Floats:
    return _centres(y, K, 0.55 + 0.3 * K) + _noise(rng, y, 0.65)


def _overlap(rng: Random, y: Ints, K: int) -> Floats:
    return _centres(y, K, 0.35 + 0.25 * K) + _noise(rng, y, 0.9)


def _gap(rng: Random, y: Ints, K: int) -> Floats:
    disc = _polar(np.sqrt(rng.uniform(size=len(y))), rng.uniform(0, 2 * np.pi, len(y)))
    return _centres(y, K, 1.5) + disc + [0.2, 0.4]


def _outlier(rng: Random, y: Ints, K: int) -> Floats:
    X = _centres(y, K, 0.3 * K) + _noise(rng, y, 0.3) - [1.2, 1.2]
    far = np.flatnonzero(y == 1)[:5]
    X[far] = [2.6, 2.4] + _noise(rng, far, 0.15)
    return X


def _stretched(rng: Random, y: Ints, K: int) -> Floats:
    along, across = _noise(rng, y, [0.95, 0.17]).T
    return np.column_stack([along + across + 1.1 * (y - (K - 1) / 2), along - across])


def _unequal(rng: Random, y: Ints, K: int) -> Floats:
    centres = np.array([[-0.6, -0.3], [0.4, 0.2], [1.4, 1.4]])
    return centres[y] + _noise(rng, y, np.array([[0.35, 0.35], [1.2, 1.2], [0.7, 0.25]])[y])


def _row(rng: Random, y: Ints, K: int) -> Floats:
    return np.outer(y - (K - 1) / 2, [1.6, 0.5]) + _noise(rng, y, [0.35, 0.7])


def _rings(rng: Random, y: Ints, K: int) -> Floats:
    return _polar(0.5 + 1.8 * y / (K - 1), rng.uniform(0, 2 * np.pi, len(y))) + _noise(rng, y, 0.2)


def _xor(rng: Random, y: Ints, K: int) -> Floats:
    angle = np.pi * (1 / 4 + y / K + np.arange(len(y)) // K % 2)
    return _polar(1.8, angle) + _noise(rng, y, 1.1 / K)


def _moons(rng: Random, y: Ints, K: int) -> Floats:
    radius, up = 3.2 / K, 1 - 2 * (y % 2)
    centres = radius * np.column_stack([(y - (K - 1) / 2) * (1 if K == 2 else 1.35), -0.25 * up])
    return centres + _polar(radius, up * rng.uniform(0, np.pi, len(y))) + _noise(rng, y, radius / 5)


def _spirals(rng: Random, y: Ints, K: int) -> Floats:
    t = np.sqrt(rng.uniform(0.02, 1, len(y)))
    return _polar(2.7 * t, 2 * np.pi * (y + 2.2 * t) / K) + _noise(rng, y, 0.12)


SETS: dict[str, tuple[str, Callable[[Random, Ints, int], Floats]]] = {
    "clouds": ("Clouds", _clouds),
    "overlap": ("Overlap", _overlap),
    "gap": ("Gap", _gap),
    "outlier": ("Outliers", _outlier),
    "stretched": ("Stretched", _stretched),
    "unequal": ("Unequal", _unequal),
    "rare": ("Rare", _overlap),
    "row": ("Row", _row),
    "rings": ("Rings", _rings),
    "xor": ("XOR", _xor),
    "moons": ("Moons", _moons),
    "spirals": ("Spirals", _spirals),
}


def points(name: str, K: int = 2, sample: int = 1) -> list[tuple[float, float, int, bool]]:
    """Each point's two features, its class, and whether it is held out."""
    rows = np.arange(2 * _ROWS)
    y = rows % K if name != "rare" else np.where(rows % 10 < K - 1, rows % 10 + 1, 0)
    X = (
        SETS[name][1](Random(_SEEDS.get(name, 0) + sample), y, K)
        .clip(0.1 - EDGE, EDGE - 0.1)
        .round(2)
    )
    return list(zip(*X.T.tolist(), y.tolist(), (rows >= _ROWS).tolist(), strict=True))
