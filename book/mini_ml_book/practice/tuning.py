"""Problems on choosing a model: chapter 18."""

from random import Random

import numpy as np

from mini_ml import plain
from mini_ml_book.practice.problem import Part, Problem, kind, require
from mini_ml_book.practice.writing import (
    chain,
    dot,
    frac,
    num,
    samples,
    signed,
    table,
    total,
    whole,
)


@kind(18, "the-bias-variance-decomposition", "Bias, variance and noise")
def bias_and_variance(rng: Random) -> Problem:
    truth, noise, fits = rng.randint(3, 9), rng.randint(1, 6) / 2, whole(rng, 1, 12, 4)
    bias, variance = fits.mean() - truth, plain.squared_error(fits) / 4
    require(fits.sum() % 2 == 0 and abs(bias) <= 3)
    error = noise + bias**2 + variance
    return Problem(
        [
            f"At one point, the true mean of a label is {truth}, and its noise has the variance "
            f"{num(noise)}. A model is equally likely to come out as each of these four fits.",
            samples({"prediction": fits}, "fit"),
        ],
        [
            Part(
                "The squared bias",
                bias**2,
                "Compare the mean prediction with the truth.",
                (abs(bias), "Square it."),
                (bias**2 + variance, "Take the mean of the predictions *before* you square."),
            ),
            Part(
                "The variance of the model",
                variance,
                "It is the mean squared gap from the mean prediction.",
                (variance * 4 / 3, "These four are all the cases, so divide by 4."),
                (bias**2 + variance, "Measure from the mean prediction, and not from the truth."),
            ),
            Part(
                "The expected squared error on a new label",
                error,
                "It has three parts.",
                (error - noise, "Add the noise, which no model can remove."),
            ),
        ],
        [
            f"The mean prediction is {num(fits.mean())}. The bias is its gap from the truth.",
            chain(r"\text{bias}^2", f"({num(fits.mean())} - {truth})^2", bias**2),
            "The variance is the mean squared gap of the predictions from their own mean.",
            chain(r"\text{variance}", frac(total((fits - fits.mean()) ** 2), 4), variance),
            "The error is the sum of noise, squared bias and variance.",
            chain(r"\text{error}", total([noise, bias**2, variance]), error),
        ],
    )


@kind(18, "proximal-steps", "A proximal step for the L1 penalty")
def proximal_step(rng: Random) -> Problem:
    w, g, eta = signed(rng, 9, 3) / 10, signed(rng, 5, 3) / 5, rng.choice([0.5, 2])
    n, C = rng.choice([20, 40, 50, 100]), rng.choice([0.05, 0.1, 0.2, 0.25])
    moved, t = w - eta * g, eta / (C * n)
    new = plain.soft_threshold(moved, t)
    require(np.sum(new == 0) == 1 and t <= 0.5)
    return Problem(
        [
            f"A logistic regression with the L1 penalty has $C = {C}$ and $n = {n}$ samples. The "
            "table gives its weights and the slopes of the mean log loss. Take one proximal step "
            rf"with $\eta = {eta}$.",
            table("$j$", [1, 2, 3], {"$w_j$": w, "slope": g}),
        ],
        [
            Part(
                f"The new $w_{j + 1}$",
                new[j],
                r"Take a gradient step, and soft-threshold with $t = \eta/(Cn)$.",
                (moved[j], "That is the gradient step. Now move it towards 0."),
                (
                    moved[j] - t * np.sign(moved[j]) * (1 if new[j] == 0 else -1),
                    "Move *towards* 0, and stop there.",
                ),
            )
            for j in range(3)
        ],
        [
            r"The threshold is $t = \eta/(Cn)$.",
            chain("t", frac(eta, dot([C], [n])), t),
            r"Subtract $\eta$ times each slope. Then move each weight towards 0 by $t$, and stop "
            "at 0.",
            table("$j$", [1, 2, 3], {"after the step": moved, "after the threshold": new}),
        ],
    )
