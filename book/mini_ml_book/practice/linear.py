"""Problems on linear scores and their training: chapters 2, 3, 6 and 20."""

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
    total,
    vector,
    whole,
)

_NATURAL = "Use the natural logarithm, which a calculator calls ln."


@kind(2, "from-likelihood-to-log-loss", "A probability and its log loss")
def log_loss(rng: Random) -> Problem:
    w, b, x, y = signed(rng, 3, 2) / 2, signed(rng, 3), signed(rng, 3, 2), whole(rng, 0, 1)
    z = w @ x + b
    require(abs(z) <= 3)
    p, loss = plain.sigmoid(z), plain.logistic_loss(np.append(b, w), plain.with_ones(x[None]), y)
    return Problem(
        [
            rf"A logistic regression has the weights $\mathbf w = {vector(w)}$ and the intercept "
            rf"$b = {b}$. A sample has the features $\mathbf x = {vector(x)}$ and the label $y = "
            f"{y}$."
        ],
        [
            Part(
                "Its score",
                z,
                "Multiply each feature by its weight.",
                (w @ x, "Add the intercept."),
            ),
            Part(
                "The probability of class 1",
                p,
                "Put the score through the sigmoid.",
                (1 - p, "That is for class 0. Mind the sign in $1/(1 + e^{-z})$."),
            ),
            Part(
                "Its log loss",
                loss,
                "Take minus the log of the true label's probability.",
                (-loss, "The loss is *minus* the log, so it is positive."),
                (-np.log(1 - p if y else p), f"The label is {y}. Use that class's probability."),
                (loss / np.log(10), _NATURAL),
            ),
        ],
        [
            "The score is the weighted sum of the features, plus the intercept.",
            chain("z", total([dot(w, x), b]), z),
            "The sigmoid turns it into the probability of class 1.",
            chain("p", frac(1, f"1 + e^{{{num(-z)}}}"), p),
            f"The true label is {y}, to which the model gave ${'p' if y else '1 - p'}$.",
            chain(r"\ell", rf"-\log {num(np.exp(-loss))}", loss),
        ],
    )


@kind(2, "reading-a-weight", "What a weight does to the odds")
def odds(rng: Random) -> Problem:
    p, w, rise = whole(rng, 1, 19) / 20, signed(rng, 9) / 10, whole(rng, 2, 4)
    before, after = p / (1 - p), plain.sigmoid(np.log(p / (1 - p)) + w * rise)
    new = after / (1 - after)
    require(new < 10)
    return Problem(
        [
            f"A logistic regression gives a sample the probability {num(p)} of class 1. A feature "
            f"whose weight is ${num(w)}$ then rises by {rise}, and the others stay as they are."
        ],
        [
            Part(
                "The odds before",
                before,
                "The odds are $p/(1 - p)$.",
                (1 / before, "Those are the odds *against* class 1."),
            ),
            Part(
                "The odds after",
                new,
                "Each unit of the feature multiplies the odds by $e^w$.",
                (before + w * rise, "The weight adds to the *log* of the odds."),
                (before * np.exp(w), f"That is for one unit, and the feature rises by {rise}."),
            ),
            Part(
                "The probability after",
                after,
                "Turn the new odds back into a probability.",
                (p * np.exp(w * rise), "The odds are multiplied, and not the probability."),
            ),
        ],
        [
            "The odds compare the probabilities of the two classes.",
            chain(r"\text{odds}", frac(p, 1 - p), before),
            "The score is the log of the odds. Adding to it multiplies the odds.",
            chain(r"\text{new odds}", rf"{frac(p, 1 - p)} \times e^{{{dot([w], [rise])}}}", new),
            "Odds of $a$ to 1 mean a probability of $a/(1 + a)$.",
            chain("p", frac(new, total([1, new])), after),
        ],
    )


@kind(3, "which-way", "A step of gradient descent")
def gradient_step(rng: Random) -> Problem:
    x, y = np.array(sorted(rng.sample(range(-3, 4), 3))), whole(rng, 0, 1, 3)
    theta, eta = np.array([whole(rng, -1, 1), signed(rng, 2) / 2]), rng.choice([0.2, 0.5, 2])
    require(0 < y.sum() < 3)
    X = plain.with_ones(x)
    p, g = plain.sigmoid(X @ theta), plain.logistic_gradient(theta, X, y)
    new = plain.gradient_descent(lambda _: g, theta, eta, max_iter=1)
    return Problem(
        [
            f"A logistic regression on one feature has $b = {num(theta[0])}$ and $w = "
            rf"{num(theta[1])}$. Take one step of gradient descent with $\eta = {eta}$, on the "
            "mean log loss of these samples. There is no penalty.",
            samples({"$x$": x, "$y$": y}),
        ],
        [
            Part(
                f"The new ${name}$",
                new[j],
                f"The slope for ${name}$ is the mean of ${slope}$.",
                (
                    theta[j] + eta * g[j],
                    "That goes uphill. Subtract the step, with errors $p - y$.",
                ),
                (theta[j] - 3 * eta * g[j], "The loss is a mean: divide the sum by 3."),
                (theta[j] - g[j], r"Multiply the slope by $\eta$."),
            )
            for j, (name, slope) in enumerate([("b", "p - y"), ("w", "(p - y)x")])
        ],
        [
            "First find each sample's score, its probability and its error.",
            samples({"$z$": X @ theta, "$p$": p, "$p - y$": p - y}),
            "The slope for $b$ is the mean error. For $w$, multiply each error by $x$ first.",
            chain(r"\partial J/\partial b", frac(total(p - y), 3), g[0]),
            chain(r"\partial J/\partial w", frac(total((p - y) * x), 3), g[1]),
            "Then step against the slope.",
            *(
                chain(name, f"{num(theta[j])} - {dot([eta], [g[j]])}", new[j])
                for j, name in enumerate("bw")
            ),
        ],
    )


@kind(3, "better-steps-newton-s-method", "A step of Newton's method")
def newton_step(rng: Random) -> Problem:
    n, b = rng.choice([10, 20, 25, 40, 50]), signed(rng, 3) / 2
    ones = rng.randint(2, n - 2)
    X, y, theta = np.ones((n, 1)), (np.arange(n) < ones).astype(int), np.array([b])
    p, g = plain.sigmoid(b), plain.logistic_gradient(theta, X, y)[0]
    h = plain.logistic_hessian(theta, X)[0, 0]
    require(abs(g) < 0.3)
    return Problem(
        [
            rf"A model with no features gives every sample $p = \sigma(b)$. Of {n} samples, "
            f"{ones} are in class 1. Take one full step of Newton's method on the mean log loss, "
            f"from $b = {num(b)}$."
        ],
        [
            Part(
                "The slope",
                g,
                "The slope is the mean of $p - y$.",
                (-g, "The error is $p - y$."),
                (n * g, f"The loss is a mean: divide by {n}."),
            ),
            Part(
                "The curvature",
                h,
                "Each sample's curvature is the slope of the sigmoid.",
                (n * h, f"The loss is a mean: divide by {n}."),
            ),
            Part(
                "The new $b$",
                b - g / h,
                "The step is minus the slope over the curvature.",
                (b + g / h, "That goes uphill."),
                (b - g * h, "*Divide* by the curvature."),
            ),
        ],
        [
            "Every sample has the same probability.",
            chain("p", frac(1, f"1 + e^{{{num(-b)}}}"), p),
            "The slope is the mean of $p - y$, and the curvature is the mean of $p(1 - p)$.",
            chain("J'", f"{num(p)} - {frac(ones, n)}", g),
            chain("J''", dot([p], [1 - p]), h),
            "Newton's method goes to the bottom of the parabola with this slope and curvature.",
            chain("b", f"{num(b)} - {frac(g, h)}", b - g / h),
        ],
    )


@kind(6, "how-scores-move-the-loss", "Softmax, its loss and its gradient")
def softmax(rng: Random) -> Problem:
    z, y = np.array(rng.sample(range(-3, 5), 3)) / 2, whole(rng, 1, 3)
    other, model = y % 3 + 1, (np.vstack([z, 0 * z]), np.zeros((1, 1)), plain.one_hot(y - 1, 3))
    p, loss = plain.softmax(z), plain.softmax_loss(*model)
    slopes, e = plain.softmax_gradient(*model)[0], np.exp(z)
    return Problem(
        [
            rf"Softmax regression gives a sample the scores $\mathbf z = {vector(z)}$ for classes "
            f"1, 2 and 3. Its true class is {y}."
        ],
        [
            Part(
                f"The probability of class {other}",
                p[other - 1],
                "Divide $e^z$ by its sum over the classes.",
                (plain.sigmoid(z[other - 1]), "A sigmoid of one score ignores the other classes."),
            ),
            Part(
                "The cross-entropy loss",
                loss,
                "Take minus the log of the true class's probability.",
                (-loss, "The loss is *minus* the log."),
                (loss / np.log(10), _NATURAL),
            ),
            Part(
                f"The slope of the loss with respect to $z_{y}$",
                slopes[y - 1],
                "It is the probability minus the one-hot label.",
                (-slopes[y - 1], "Raising the true class's score lowers the loss: mind the sign."),
                (p[y - 1], "For the true class, subtract 1."),
            ),
        ],
        [
            "Take the exponential of each score, and add them up.",
            chain("Z", total(f"e^{{{num(score)}}}" for score in z), total(e), e.sum()),
            "Each probability is a share of this sum.",
            *(chain(f"p_{k}", frac(e[k - 1], e.sum()), p[k - 1]) for k in (other, y)),
            "The loss looks only at the true class, whose one-hot label is 1.",
            chain(r"\ell", rf"-\log {num(p[y - 1])}", loss),
            chain(rf"\partial \ell/\partial z_{y}", f"{num(p[y - 1])} - 1", slopes[y - 1]),
        ],
    )


@kind(20, "the-perceptron", "A pass of the perceptron")
def perceptron(rng: Random) -> Problem:
    X, y = whole(rng, -3, 3, 4, 2), signed(rng, 1, 4)
    rows = plain.with_ones(X)
    after = np.array([plain.perceptron_epoch(np.zeros(3), rows[:i], y[:i]) for i in range(5)])
    z = np.sum(after[:-1] * rows, axis=1)
    wrong = y * z <= 0
    require(z[1:].all() and 1 < wrong.sum() < 4 and np.ptp(y) and len(np.unique(X, axis=0)) == 4)
    return Problem(
        [
            r"A perceptron starts with $b$ and $\mathbf w$ at zero, and passes once through these "
            "samples, in order. A score of zero counts as a mistake. Give the parameters at the "
            "end.",
            samples({"$x_1$": X[:, 0], "$x_2$": X[:, 1], "$y$": y}),
        ],
        [
            Part(
                name,
                after[-1, j],
                r"After a mistake, add $y$ to $b$ and $y\mathbf x$ to $\mathbf w$.",
                (
                    y @ rows[:, j],
                    "Update only after a mistake, and score each sample with the newest weights.",
                ),
            )
            for j, name in enumerate(["$b$", "$w_1$", "$w_2$"])
        ],
        [
            r"Score each sample with the newest parameters. If $yz \le 0$, it is a mistake: add "
            r"$y$ to $b$, and $y\mathbf x$ to $\mathbf w$. The last column holds the answer.",
            samples(
                {"$z$": z, "a mistake?": ["yes" if w else "no" for w in wrong]}
                | {f"then ${name}$": after[1:, j] for j, name in enumerate(["b", "w_1", "w_2"])}
            ),
        ],
    )


@kind(20, "slack-and-the-hinge-loss", "Distance to a boundary, and the hinge loss")
def hinge_loss(rng: Random) -> Problem:
    w = np.array(rng.sample(rng.choice([[1.5, 2], [0.3, 0.4], [1.2, 1.6]]), 2)) * signed(rng, 1, 2)
    b, X, y = signed(rng, 2), whole(rng, -2, 3, 3, 2), signed(rng, 1, 3)
    z, norm = X @ w + b, plain.minkowski(np.zeros(2), w[None])[0]
    margins, losses = y * z, np.maximum(0, 1 - y * z)
    require(np.sum(margins > 1.01) == np.sum(margins < -0.01) == 1 and np.ptp(y))
    return Problem(
        [
            rf"A linear SVM has $\mathbf w = {vector(w)}$ and $b = {b}$.",
            samples({"$x_1$": X[:, 0], "$x_2$": X[:, 1], "$y$": y}),
        ],
        [
            Part(
                "The distance from sample 1 to the boundary",
                abs(z[0]) / norm,
                r"Divide the size of the score by $\lVert\mathbf w\rVert$.",
                (
                    abs(z[0]),
                    r"That is the size of the score. Divide it by $\lVert\mathbf w\rVert$.",
                ),
                (abs(z[0]) / norm**2, "The length is the square *root* of the sum of squares."),
                (-abs(z[0]) / norm, "A distance is never negative."),
            ),
            Part(
                "The sum of the three hinge losses",
                losses.sum(),
                r"Each is $\max(0, 1 - yz)$.",
                (np.sum(1 - margins), "A hinge loss is never below 0."),
                (losses[margins < 0].sum(), "A sample on its correct side pays too, if $yz < 1$."),
            ),
        ],
        [
            "Find each score. The hinge loss is $1 - yz$ if $yz < 1$, and otherwise 0.",
            samples({"$z$": z, "$yz$": margins, "hinge loss": losses}),
            chain(r"\text{sum}", total(losses), losses.sum()),
            "The distance is the size of the score over the length of the weights.",
            chain(
                r"\text{distance}", frac(abs(z[0]), rf"\sqrt{{{total(w**2)}}}"), abs(z[0]) / norm
            ),
        ],
    )
