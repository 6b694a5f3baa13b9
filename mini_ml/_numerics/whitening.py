"""Inverting a covariance, whatever the units and however faint a direction."""

import numpy as np

from mini_ml._numerics.outliers import clip_outliers
from mini_ml._validation import Floats, Indices

_FAINT = 1e-10  # with less variance, for standardised features, a covariance has too few digits


def whiten(covariance: Floats) -> tuple[Floats, float]:
    """W and log det Σ, where W Wᵀ inverts Σ: so ‖(x - μ) W‖ is the Mahalanobis distance.

    W has one column for each direction in which the data clearly vary.
    """
    scale = np.sqrt(np.diag(covariance))  # standardise, so that units cannot matter
    scale[scale == 0] = 1
    variances, axes = np.linalg.eigh(covariance / np.outer(scale, scale))
    varies = variances > _FAINT
    W = axes[:, varies] / np.sqrt(variances[varies]) / scale[:, None]
    return W, float(np.log(variances[varies]).sum() + 2 * np.log(scale).sum())


def whiten_rows(
    classes: list[Floats], means: Floats, shrinkage: float | None, rank: int
) -> tuple[Floats, float, bool]:
    """As ``whiten``, for a pooled covariance in which that found only ``rank`` directions.

    A covariance squares the data, and so loses half the digits. The rows themselves still show a
    faint direction, such as a duration between two timestamps. The last result is whether the
    means differ in a direction in which no class varies.
    """
    _reject_outliers(classes, rank)
    rows = np.vstack([rows - mean for rows, mean in zip(classes, means, strict=True)])
    root = np.linalg.qr(rows, mode="r") / np.sqrt(len(rows))  # rootᵀ root is the covariance
    d, size = root.shape[1], np.abs(means).max(axis=0)
    if shrinkage:
        sphere = np.sqrt(shrinkage * np.sum(root**2) / d) * np.eye(d)
        root = np.vstack([np.sqrt(1 - shrinkage) * root, sphere])
    scale = np.linalg.norm(root, axis=0)
    scale = np.where(scale > 0, scale, np.where(size > 0, size, 1))
    _, spreads, axes = np.linalg.svd(root / scale, full_matrices=False)

    def rounding(directions: Floats) -> Floats:
        return 1e-12 + 1e-15 * np.abs(directions) @ (size / scale)

    varies = spreads > np.minimum(rounding(axes), np.sqrt(_FAINT))
    spreads, axes = spreads[varies], axes[varies]
    W, flat = axes.T / spreads / scale[:, None], np.eye(d) - axes.T @ axes
    gaps = means - means[0]
    allowed = 10 * rounding(flat) * (1 + np.linalg.norm(gaps @ W))
    log_det = 2 * float(np.log(spreads).sum() + np.log(scale).sum())
    return W, log_det, bool(np.any(np.abs(gaps / scale @ flat) > allowed))


def without_noise(W: Floats, rank: int, means: Floats, counts: Indices) -> Floats:
    """W, less those columns after the first ``rank`` in which the classes differ only by chance.

    Such a faint direction may be nothing but the rounding of a redundant column, such as a total.
    """
    gaps = (means - np.average(means, axis=0, weights=counts)) @ W
    between = counts @ gaps**2 / counts.sum()  # variance, where that within the classes is 1
    by_chance = len(counts) / counts.sum() * (1 + between[:rank].sum())
    return W[:, (np.arange(W.shape[1]) < rank) | (between > 10 * by_chance)]


def _reject_outliers(classes: list[Floats], rank: int) -> None:
    """Raise if a covariance has only this rank because a few far rows swamp all the others."""
    steps = np.vstack([np.diff(rows, axis=0) for rows in classes])  # span what the rows vary in
    sizes = np.abs(steps).max(axis=1)
    if not sizes.any():
        return
    ordinary = np.flatnonzero(sizes <= 1000 * np.median(sizes[sizes > 0]))
    clipped = clip_outliers(steps, ordinary, np.abs(steps).max(axis=0))
    if clipped is not None and whiten(clipped.T @ clipped)[0].shape[1] > rank:
        raise ValueError(
            "A few rows of X lie so far out that the spread of the others is lost in rounding. "
            "Look for a code such as 999999999 for 'unknown', and fill it in or drop its rows."
        )
