"""How the optimisers choose a step that rounding and flat ground cannot spoil."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from mini_ml._validation import Floats

Objective: TypeAlias = Callable[..., tuple[float, Floats]]
State: TypeAlias = tuple[Floats, float, Floats]  # parameters, loss, gradient


def line_search(
    objective: Objective, theta: Floats, loss: float, gradient: Floats, direction: Floats
) -> State | None:
    """Try the whole of ``direction``, then half, and so on, until the loss falls enough."""
    slope = gradient @ direction
    for length in 0.5 ** np.arange(1000):
        trial = theta + length * direction
        if np.array_equal(trial, theta):  # too short to make a difference
            break
        new_loss, new_gradient = objective(trial)
        if abs(new_loss - loss) <= 1e-14 * abs(loss):
            # Rounding hides any change in the loss, so judge by the slope instead.
            enough = abs(new_gradient @ direction) < -slope
        else:
            enough = new_loss <= loss + 1e-4 * length * slope
        if enough:
            return trial, new_loss, new_gradient
    return None


def stretch(objective: Objective, theta: Floats, gradient: Floats, state: State) -> State:
    """Double a move until the slope eases: only then has it felt some curvature."""
    for _ in range(50):
        s = state[0] - theta
        if state[2] @ s >= 0.9 * gradient @ s:
            break
        further = theta + 2 * s, *objective(theta + 2 * s)
        if not further[1] < state[1]:
            break
        state = further
    return state


def newton_direction(curvature: Floats, gradient: Floats) -> Floats:
    """Solve ``curvature @ direction = -gradient``, moving only where the loss curves."""
    scale = np.sqrt(np.abs(np.diag(curvature)))
    scale[scale == 0] = 1
    # With a unit diagonal, what counts as flat does not depend on the parameters' units.
    bends, axes = np.linalg.eigh(curvature / np.outer(scale, scale))
    bends = np.abs(bends)  # where the loss curves downwards, still go downhill
    curved = bends > 1e-14 * bends.max()
    return -axes[:, curved] @ ((gradient / scale) @ axes[:, curved] / bends[curved]) / scale
