"""Chapter 3: gradient descent."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mini_ml._validation import Floats
from mini_ml_book.marking.generators import function, numbers
from mini_ml_book.marking.kinds import Code, Formula, Number


def _heavy_ball(
    gradient: Callable[[Floats], Floats], theta: Floats, eta: float, beta: float, steps: int
) -> Floats:
    move = np.zeros_like(theta)
    for _ in range(steps):
        move = beta * move - eta * gradient(theta)
        theta = theta + move
    return theta


def _draw(rng: np.random.Generator, n: int) -> tuple[Any, ...]:
    d = 1 + n // 4
    curvatures = numbers(rng, d, low=0.5, high=8).tolist()
    gradient = function(f"lambda theta: np.array({curvatures}) * theta - {rng.integers(1, 4)}")
    eta, beta = rng.choice([0.05, 0.1, 0.2]), rng.choice([0.3, 0.5, 0.9])
    return gradient, numbers(rng, d), float(eta), float(beta), n


EXERCISES = {
    "3.1": Number(
        [0.8, 0.2],
        "The gradient is $(2\\theta_1, 8\\theta_2)$. Subtract 0.1 times it from $(1, 1)$.",
        [
            ([1.2, 1.8], "That step goes along the gradient, which is uphill."),
            ([0.9, 0.6], "The derivative of $\\theta^2$ is $2\\theta$."),
        ],
    ),
    "3.2": Number(
        0.25,
        "Find the larger of the two second derivatives. The limit is 2 divided by it.",
        [
            (1, "That is safe for $\\theta_1$ only. The sharpest curvature sets the limit."),
            (0.5, "The curvature of $4\\theta_2^2$ is its second derivative, which is not 4."),
            (0.125, "That is the perfect step size for $\\theta_2$. Longer steps still converge."),
        ],
    ),
    "3.3": Formula(
        "2/(a + A)",
        "Solve $1 - \\eta a = -(1 - \\eta A)$ for $\\eta$.",
        [("1/A", "That settles the sharp direction at once. A longer step helps the flat one.")],
        names="a A",
        given=["a > 0", "A > a"],
    ),
    "3.4": Formula(
        "theta - 1 + 2*exp(-theta)",
        "Find $J'$ and $J''$, and write $\\theta - J'/J''$.",
        [
            ("theta - (exp(theta) - 2)", "That is a gradient step. Divide the slope by $J''$."),
            ("-1 + 2*exp(-theta)", "That is the move. Add it to $\\theta$."),
            ("log(2)", "That is the minimum. One step falls short or goes past it."),
        ],
        names="theta",
    ),
    "3.5": Code(
        _heavy_ball,
        "Start with a move of zero. In each step update the move first, and then add it.",
        [
            (
                lambda gradient, theta, eta, beta, steps: _heavy_ball(
                    gradient, theta, eta, 0, steps
                ),
                "That is plain descent. Keep `beta` times the last move.",
            )
        ],
        inputs=_draw,
    ),
}
