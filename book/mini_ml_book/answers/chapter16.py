"""Chapter 16: naive Bayes."""

from typing import Any

import numpy as np

from mini_ml.links import softmax
from mini_ml_book.marking.generators import shares
from mini_ml_book.marking.kinds import Code, Formula, Number

_YES, _NO = (3 * 4 * 3 * 3) / 9**4, (2 * 2 * 4 * 3) / 5**4  # the likelihoods in exercise 1


def _by_products(x: np.ndarray, theta: np.ndarray, priors: np.ndarray) -> np.ndarray:
    products = priors * np.prod(theta**x, axis=1)
    return products / products.sum()


def _draw(rng: np.random.Generator, n: int) -> tuple[Any, ...]:
    words, classes = 2 + n // 3, int(rng.integers(2, 4 + n // 6))
    x, theta = rng.integers(0, 5, words), shares(rng, classes, words)
    if n > 6 and rng.random() < 0.5:  # a long text, on which the classes nearly agree
        x += 1500
        theta = rng.permuted(np.tile(theta[0], (classes, 1)), axis=1)
    return x, theta, shares(rng, classes)


EXERCISES = {
    "16.1": Number(
        9 * _YES / (9 * _YES + 5 * _NO),
        "In each class, multiply the prior by four shares. Then divide by the total for both.",
        [
            (
                9 / 14 * _YES,
                "That is the product for buyers. Divide by the total for both classes.",
            ),
            (_YES / (_YES + _NO), "Multiply each likelihood by the prior of its class."),
            (5 * _NO / (9 * _YES + 5 * _NO), "That is the probability of not buying."),
        ],
    ),
    "16.2": Number(
        (6 + 2) / (150 + 50 * 2),
        "Add $\\alpha$ to the count of every word in the vocabulary, then take the share.",
        [
            (6 / 150, "That is the share without smoothing."),
            (8 / 152, "All 50 words gain $\\alpha$, so the total grows by $50\\alpha$."),
            (8 / 150, "The total must grow too, or the probabilities add up to more than 1."),
            (7 / 200, "That is Laplace smoothing, with $\\alpha = 1$. Here $\\alpha = 2$."),
        ],
    ),
    "16.3": Formula(
        "N / (N + V*alpha)",
        "Split $(c + \\alpha)/(N + V\\alpha)$ into two fractions, and look at the one with $c$.",
        [
            ("V*alpha / (N + V*alpha)", "That is $1 - \\lambda$, the weight of the even share."),
            ("N / (N + alpha)", "Each of the $V$ values gains $\\alpha$."),
        ],
        names="N V alpha",
        given=["N > 0", "V > 0", "alpha > 0"],
    ),
    "16.4": Number(
        16 / 17,
        "Work in odds. By what factor does one copy of the feature multiply the prior odds?",
        [
            (0.5, "Only the feature is counted three times. The prior still counts once."),
            (0.75, "Three copies multiply by the factor three times: cube it, do not triple it."),
            (64 / 65, "The prior odds of 1/4 still count."),
        ],
    ),
    "16.5": Code(
        lambda x, theta, priors: softmax(np.log(priors) + np.log(theta) @ x),
        "A score is the log of the prior, plus each count times the log of its word's probability. "
        "Take the softmax of the scores.",
        [
            (
                _by_products,
                "Products underflow. Add logs, and subtract the largest score before taking "
                "exponentials.",
            ),
            (
                lambda x, theta, priors: np.log(priors) + np.log(theta) @ x,
                "Those are the scores. The softmax turns them into posteriors.",
            ),
            (lambda x, theta, priors: softmax(np.log(theta) @ x), "Add the log of each prior."),
        ],
        inputs=_draw,
        cases=[
            (np.array([2001, 2000]), np.array([[0.6, 0.4], [0.4, 0.6]]), np.array([0.5, 0.5])),
            (np.array([3000, 1000]), np.array([[0.1, 0.9], [0.8, 0.2]]), np.array([0.5, 0.5])),
        ],
    ),
}
