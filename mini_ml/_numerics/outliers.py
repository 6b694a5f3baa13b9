"""The guard against outliers, such as 999999999 for "unknown".

One such value can set the scale of its column, and so hide the other rows from a solver's ``tol``
or from the rounding of a covariance. The cure is to take the scale from a clipped table.
"""

import numpy as np

from mini_ml._validation import Floats, Indices

_CONFIDENT = 7  # a margin beyond which the other class has a probability below 0.001


def uncertain_rows(margins: Floats) -> Indices:
    """The rows that a fit is not yet sure of: only they affect where it ends."""
    return np.flatnonzero(margins.reshape(len(margins), -1).min(axis=1) < _CONFIDENT)


def clip_outliers(table: Floats, ordinary: Indices, spread: Floats) -> Floats | None:
    """The table with its far rows pulled in among the ``ordinary``, each along its own direction.

    None if there is no need: if no column's ``spread`` dwarfs that of the ordinary rows.
    """
    sample = table[ordinary[:: len(ordinary) // 1000 + 1]]
    reach = np.ptp(sample, axis=0) if len(sample) else 0 * spread
    if not np.any((reach > 0) & (reach < spread / 100)):
        return None
    gaps = table - sample[0]
    excess = np.max(np.abs(gaps) / np.where(reach > 0, reach, np.inf), axis=1, keepdims=True)
    return sample[0] + gaps / np.maximum(excess, 1)
