"""Four ways to walk downhill, derived in chapter 3.

Each minimises an *objective*: a function from the parameters to ``(loss, gradient)``. Each stops
when no entry of the gradient exceeds ``tol``, or after ``max_iter`` steps, and says which in its
result. With ``keep_path=False`` only the last point is kept, which saves memory.
"""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mini_ml._steps import Objective, State, line_search, newton_direction, stretch
from mini_ml._validation import Floats, Seed, as_floats, as_generator, check_number


@dataclass(frozen=True)
class OptimizeResult:
    """Where an optimiser ended, and how it got there.

    Attributes
    ----------
    x : the last parameters.
    loss : the loss there.
    converged : whether the gradient fell to ``tol``.
    n_iter : the number of steps taken.
    path : the start and the parameters after each step, one to a row.
    losses : the loss at the start and after each step.
    """

    x: Floats
    loss: float
    converged: bool
    n_iter: int
    path: Floats
    losses: Floats


def _call(function: Callable[..., Any], theta: Floats, *rows: Any) -> Any:
    try:
        return function(theta, *rows)
    except TypeError:  # math.exp and its like take a number, not a vector of one
        if theta.shape != (1,):
            raise
        return function(theta[0], *rows)


def _on_vectors(objective: Callable[..., Any]) -> Objective:
    """The objective, with its loss as a number and its gradient as an array, however written."""

    def tidy(theta: Floats, *rows: Any) -> tuple[float, Floats]:
        pair = _call(objective, theta, *rows)
        if not isinstance(pair, tuple | list) or len(pair) != 2 or np.size(pair[0]) != 1:
            raise ValueError("objective must return two things: one loss, and its gradient.")
        return np.asarray(pair[0], dtype=float).item(), np.asarray(pair[1], dtype=float).ravel()

    return tidy


def _iterate(
    step: Callable[[Floats, float, Floats], State | None],
    objective: Objective,
    start: ArrayLike,
    tol: float,
    max_iter: int,
    keep_path: bool,
) -> OptimizeResult:
    """Repeat ``step`` until the ground is flat, the steps run out or the walk breaks down."""
    check_number("tol", tol, at_least=0)
    check_number("max_iter", max_iter, at_least=1, whole=True)
    theta = np.array(as_floats(start, "start"), ndmin=1)
    loss, gradient = objective(theta)
    if theta.ndim != 1 or np.shape(gradient) != theta.shape:
        raise ValueError(
            f"start and the gradient must be vectors of one length, but have shapes {theta.shape} "
            f"and {np.shape(gradient)}."
        )
    if not (np.isfinite(loss) and np.isfinite(gradient).all()):
        raise ValueError("The loss or its gradient is not finite at start. Start elsewhere.")
    path, losses = deque([theta], maxlen=None if keep_path else 1), [loss]
    while np.abs(gradient).max() > tol and len(losses) <= max_iter:
        with np.errstate(over="ignore", invalid="ignore"):  # too long a step may overflow
            state = step(theta, loss, gradient)
        if state is None or not all(np.isfinite(part).all() for part in state):
            break
        theta, loss, gradient = state
        path.append(theta)
        losses.append(loss)
    converged = bool(np.abs(gradient).max() <= tol)
    return OptimizeResult(
        theta, float(loss), converged, len(losses) - 1, np.array(path), np.array(losses)
    )


def gradient_descent(
    objective: Callable[..., Any],
    start: ArrayLike,
    *,
    step_size: float = 0.1,
    tol: float = 1e-8,
    max_iter: int = 1000,
    keep_path: bool = True,
) -> OptimizeResult:
    """Step against the gradient, by ``step_size`` times its length.

    Examples
    --------
    >>> gradient_descent(lambda x: (x @ x, 2 * x), [1], step_size=0.25, max_iter=2).path.tolist()
    [[1.0], [0.5], [0.25]]
    """
    check_number("step_size", step_size, above=0)
    objective = _on_vectors(objective)

    def step(theta: Floats, loss: float, gradient: Floats) -> State:
        theta = theta - step_size * gradient
        return theta, *objective(theta)

    return _iterate(step, objective, start, tol, max_iter, keep_path)


def stochastic_gradient_descent(
    objective: Callable[..., Any],
    start: ArrayLike,
    n_samples: int,
    *,
    batch_size: int = 32,
    step_size: float = 0.1,
    decay: float = 0.0,
    random_state: Seed = None,
    tol: float = 1e-8,
    max_iter: int = 100,
    keep_path: bool = True,
) -> OptimizeResult:
    """Step against the gradient of a few samples at a time.

    ``objective(theta, rows)`` averages over the given rows, and ``objective(theta)`` over all
    ``n_samples``. One iteration is an epoch: a pass through the samples in a new random order.
    Epoch t, counted from 0, has the step size ``step_size / (1 + decay * t)``.

    Examples
    --------
    >>> data = np.array([1.0, 2.0, 6.0])
    >>> def spread(m, rows=slice(None)):
    ...     return np.mean((m - data[rows]) ** 2) / 2, m - data[rows].mean()
    >>> fit = stochastic_gradient_descent(
    ...     spread, [0], 3, batch_size=1, step_size=0.5, decay=1, random_state=0)
    >>> fit.x.round(1).tolist()
    [3.0]
    """
    check_number("n_samples", n_samples, at_least=1, whole=True)
    check_number("batch_size", batch_size, at_least=1, whole=True)
    check_number("step_size", step_size, above=0)
    check_number("decay", decay, at_least=0)
    rng, epochs = as_generator(random_state), count()
    objective = _on_vectors(objective)

    def epoch(theta: Floats, loss: float, gradient: Floats) -> State:
        eta = step_size / (1 + decay * next(epochs))
        order = rng.permutation(n_samples)
        for first in range(0, n_samples, batch_size):
            rows = order[first : first + batch_size]
            share = len(rows) / min(batch_size, n_samples)  # a short last batch counts for less
            theta = theta - eta * share * objective(theta, rows)[1]
        return theta, *objective(theta)

    return _iterate(epoch, objective, start, tol, max_iter, keep_path)


def newton(
    objective: Callable[..., Any],
    hessian: Callable[[Floats], Any],
    start: ArrayLike,
    *,
    tol: float = 1e-8,
    max_iter: int = 100,
    keep_path: bool = True,
) -> OptimizeResult:
    """Step to the bottom of the parabola that matches the loss, or part of the way there.

    ``hessian(theta)`` is the matrix of second derivatives.

    Examples
    --------
    >>> newton(lambda x: (x @ x, 2 * x), lambda x: [[2]], [5]).n_iter
    1
    """
    objective = _on_vectors(objective)

    def step(theta: Floats, loss: float, gradient: Floats) -> State | None:
        curvature = np.asarray(_call(hessian, theta), dtype=float).reshape(len(theta), len(theta))
        direction = newton_direction(curvature, gradient)
        return line_search(objective, theta, loss, gradient, direction)

    return _iterate(step, objective, start, tol, max_iter, keep_path)


def _remembered_direction(history: deque[tuple[Floats, Floats]], gradient: Floats) -> Floats:
    """Estimate the Newton direction from past moves s and the changes u of the gradient."""
    direction, amounts = -gradient, []
    for s, u in reversed(history):  # set aside the part that each past move explains
        amounts.append(s @ direction / (s @ u))
        direction = direction - amounts[-1] * u
    if history:  # for the rest, assume the curvature of the latest move
        s, u = history[-1]
        direction = direction * (s @ u) / (u @ u)
    for (s, u), amount in zip(history, reversed(amounts), strict=True):  # put the parts back
        direction = direction + (amount - u @ direction / (s @ u)) * s
    return direction


def lbfgs(
    objective: Callable[..., Any],
    start: ArrayLike,
    *,
    memory: int = 10,
    tol: float = 1e-8,
    max_iter: int = 1000,
    keep_path: bool = True,
) -> OptimizeResult:
    """Imitate Newton's method, with the curvature felt along the last ``memory`` steps.

    Examples
    --------
    >>> lbfgs(lambda x: ((x - 3) @ (x - 3), 2 * (x - 3)), [0, 1]).x.round(6).tolist()
    [3.0, 3.0]
    """
    check_number("memory", memory, at_least=1, whole=True)
    history: deque[tuple[Floats, Floats]] = deque(maxlen=int(memory))
    objective = _on_vectors(objective)

    def step(theta: Floats, loss: float, gradient: Floats) -> State | None:
        direction = _remembered_direction(history, gradient)
        state = line_search(objective, theta, loss, gradient, direction)
        if state is not None:
            state = stretch(objective, theta, gradient, state)
            s, u = state[0] - theta, state[2] - gradient
            if s @ u > 0:
                history.append((s, u))
            else:  # the loss curved downwards here, so the old estimate misleads
                history.clear()
        return state

    return _iterate(step, objective, start, tol, max_iter, keep_path)
