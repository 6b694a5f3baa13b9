"""Problems on Bayes' theorem and the classifiers built on it: chapters 14 to 16."""

from random import Random

import numpy as np

from mini_ml import plain
from mini_ml_book.practice.problem import Part, Problem, kind, require
from mini_ml_book.practice.writing import (
    chain,
    dot,
    frac,
    matrix,
    num,
    samples,
    signed,
    term,
    total,
    vector,
    whole,
)


@kind(14, "when-mistakes-have-different-costs", "A posterior, and the cheaper decision")
def bayes_theorem(rng: Random) -> Problem:
    ill, found, alarms = (
        rng.choice([2, 4, 5, 10, 20]),
        whole(rng, 14, 19) * 5,
        rng.choice([2, 5, 10, 15, 20]),
    )
    prior, likelihood = np.array([100 - ill, ill]) / 100, np.array([alarms, found]) / 100
    costs = np.array([[0, rng.randint(2, 3)], [rng.randint(4, 10), 0]])
    P, joint = plain.posterior(prior, likelihood), prior * likelihood
    expected, treat = P @ costs, plain.bayes_decision(P, costs)
    return Problem(
        [
            f"Of the patients at a clinic, {ill}% are ill. A test is positive for {found}% of the "
            f"ill and for {alarms}% of the healthy. Treating a healthy patient costs "
            f"{costs[0, 1]}, and not treating an ill one costs {costs[1, 0]}. A right decision is "
            "free. A patient tests positive."
        ],
        [
            Part(
                "The probability that the patient is ill",
                P[1],
                "Multiply each prior by its likelihood, and scale the two to add up to 1.",
                (
                    likelihood[1],
                    "That is the chance of a positive test if ill. We want it the other way round.",
                ),
                (joint[1], "Divide by the probability of a positive test."),
                (found / (found + alarms), "Use the priors too."),
            ),
            Part(
                "The expected cost of the better decision",
                expected[treat],
                "For each decision, multiply the chance that it is wrong by the cost.",
                (expected[1 - treat], "The other decision is cheaper."),
            ),
        ],
        [
            "A positive test comes from an ill patient, or from a healthy one.",
            chain(r"P(\text{positive})", dot(prior[::-1], likelihood[::-1]), joint.sum()),
            "The posterior is the ill patients' share of that.",
            chain(r"P(\text{ill} \mid \text{positive})", frac(joint[1], joint.sum()), P[1]),
            "Treating is wrong if the patient is healthy, and not treating if they are ill.",
            chain(r"\text{treat}", dot([P[0]], [costs[0, 1]]), expected[1]),
            chain(r"\text{do not}", dot([P[1]], [costs[1, 0]]), expected[0]),
            f"So it is cheaper {'to' if treat else 'not to'} treat.",
        ],
    )


@kind(15, "distance-measured-in-spreads", "A Mahalanobis distance")
def mahalanobis(rng: Random) -> Problem:
    (a, d), c, mu, gap = whole(rng, 1, 5, 2), signed(rng, 2), whole(rng, 0, 4, 2), signed(rng, 3, 2)
    det, Sigma = a * d - c * c, np.array([[a, c], [c, d]])
    require(det > 0)
    at_mean, at_x = plain.gaussian_log_density(np.array([mu, mu + gap]), mu, Sigma)
    squared, product = 2 * (at_mean - at_x), det * np.linalg.solve(Sigma, gap)
    return Problem(
        [
            rf"A class has the mean $\boldsymbol\mu = {vector(mu)}$. Its two features have the "
            rf"variances {a} and {d}, and the covariance ${c}$. A sample is at $\mathbf x = "
            f"{vector(mu + gap)}$."
        ],
        [
            Part(
                "Its Mahalanobis distance from the class",
                np.sqrt(squared),
                r"With $\mathbf v = \mathbf x - \boldsymbol\mu$, it is the root of "
                r"$\mathbf v^\top \boldsymbol\Sigma^{-1} \mathbf v$.",
                (squared, "That is the square of the distance."),
                (np.sqrt(gap @ Sigma @ gap), "Use the *inverse* of the covariance matrix."),
                (
                    np.sqrt(gap**2 @ [1 / a, 1 / d]),
                    "That ignores the covariance between the features.",
                ),
            )
        ],
        [
            rf"The gap is $\mathbf v = \mathbf x - \boldsymbol\mu = {vector(gap)}$, and the "
            rf"covariance matrix is $\boldsymbol\Sigma = {matrix(Sigma)}$. To invert it, swap the "
            "two variances, change the sign of the covariance, and divide by the determinant.",
            chain(r"\det \boldsymbol\Sigma", rf"{a} \times {d} - {term(c)}^2", det),
            rf"$\boldsymbol\Sigma^{{-1}} \mathbf v = {frac(1, det)} {matrix([[d, -c], [-c, a]])}"
            rf" {matrix(gap[:, None])}$ ${{}}= {frac(1, det)} {matrix(product[:, None])}$",
            r"The square of the distance is the dot product of $\mathbf v$ with that.",
            chain(r"\Delta^2", frac(dot(gap, product), det), squared),
            chain(r"\Delta", rf"\sqrt{{{num(squared)}}}", np.sqrt(squared)),
        ],
    )


@kind(15, "the-sigmoid-returns", "Linear discriminant analysis on one feature")
def lda(rng: Random) -> Problem:
    y = np.array([0, 0, 0, 1, 1])
    x = np.array(sorted(rng.sample(range(8), 3)) + sorted(rng.sample(range(3, 12), 2)))
    q, X, (mu_0, mu_1) = rng.randint(2, 8), x[:, None], plain.class_means(x, y)
    require(mu_0 % 1 == mu_1 % 1 == 0 and mu_0 < mu_1)
    gaps, model = x - np.array([mu_0, mu_1])[y], plain.LinearDiscriminantAnalysis().fit(X, y)
    variance, p = plain.covariance(gaps[:, None])[0, 0], model.predict_proba(np.array([[q]]))[0, 1]
    z, squares = np.log(p / (1 - p)), f"({q} - {num(mu_0)})^2 - ({q} - {num(mu_1)})^2"
    return Problem(
        [
            "Fit LDA to these samples by maximum likelihood: the priors are the shares of the "
            "classes, and the variance divides by the number of samples.",
            samples({"$x$": x, "$y$": y}),
        ],
        [
            Part(
                "The shared variance",
                variance,
                "Square each sample's gap from the mean of its own class.",
                (x.var(), "Measure each gap from the mean of the sample's *own* class."),
                (variance * 5 / 3, "Divide by all 5 samples."),
            ),
            Part(
                f"The probability of class 1 at $x = {q}$",
                p,
                "Find the log-odds from the priors and the squared gaps to the two means.",
                (1 - p, "That is for class 0."),
                (plain.sigmoid(z - np.log(2 / 3)), "The priors are not equal."),
            ),
        ],
        [
            f"The means of the classes are {num(mu_0)} and {num(mu_1)}. Square each sample's gap "
            "from its own.",
            chain(r"\sigma^2", frac(total(gaps**2), 5), variance),
            r"The log-odds of class 1 are $\log \frac{\pi_1}{\pi_0} + \frac{(x - \mu_0)^2 - "
            r"(x - \mu_1)^2}{2\sigma^2}$, and the sigmoid turns them into a probability.",
            chain("z", rf"\log {frac(2, 3)} + {frac(squares, dot([2], [variance]))}", z),
            chain("p", frac(1, f"1 + e^{{{num(-z)}}}"), p),
        ],
    )


@kind(16, "zero-counts-and-smoothing", "Naive Bayes with Laplace smoothing")
def naive_bayes(rng: Random) -> Problem:
    y = np.repeat([0, 1], rng.choice([(3, 5), (5, 3)]))
    X, q = np.column_stack([whole(rng, 0, 2, 8), whole(rng, 0, 1, 8)]), whole(rng, 0, 1, 2)
    counts, sizes = plain.one_hot(y, 2).T @ (q == X), np.bincount(y)
    require(len(set(X[:, 0])) == 3 and np.ptp(X[:, 1]) and np.sum(counts == 0) == 1)
    model, raw = (
        plain.CategoricalNB().fit(X, y),
        sizes / 8 * np.prod(counts / sizes[:, None], axis=1),
    )
    p, k = model.predict_proba(q[None])[0, 1], rng.randint(0, 1)
    smoothed = np.column_stack([t[:, v] for t, v in zip(model.tables_, q, strict=True)])
    joint, (a, b) = model.priors_ * smoothed.prod(axis=1), ("ABC"[q[0]], "UV"[q[1]])
    return Problem(
        [
            r"Fit naive Bayes to these samples, with Laplace smoothing ($\alpha = 1$). The priors "
            f"are not smoothed. A new sample has the type {a} and the grade {b}.",
            samples(
                {"type": ["ABC"[v] for v in X[:, 0]], "grade": ["UV"[v] for v in X[:, 1]], "$y$": y}
            ),
        ],
        [
            Part(
                rf"The smoothed $P(\text{{type {a}}} \mid y = {k})$",
                smoothed[k, 0],
                "Add 1 to the count of every type in that class.",
                (counts[k, 0] / sizes[k], "Add 1 to every count first."),
                (
                    (counts[k, 0] + 1) / (sizes[k] + 1),
                    "There are three types, so the total grows by 3.",
                ),
            ),
            Part(
                "The new sample's probability of class 1",
                p,
                "For each class, multiply the prior by the two smoothed shares.",
                (raw[1] / raw.sum(), "Without smoothing, one zero decides it all."),
                (joint[1], "Scale the two products to add up to 1."),
                (
                    plain.posterior(np.ones(2), smoothed.prod(axis=1))[1],
                    "Multiply by the priors too.",
                ),
            ),
        ],
        [
            f"In each class, count type {a} and grade {b}, and add 1. The total grows by 3 for the "
            "types, and by 2 for the grades. Multiply the prior by these two shares.",
            *(
                chain(
                    rf"\text{{class {c}}}",
                    r" \times ".join(
                        [
                            frac(sizes[c], 8),
                            *(
                                frac(total([n, 1]), total([sizes[c], V]))
                                for n, V in zip(counts[c], (3, 2), strict=True)
                            ),
                        ]
                    ),
                    joint[c],
                )
                for c in (0, 1)
            ),
            f"So type {a} has the probability {num(smoothed[k, 0])} in class {k}. Last, scale the "
            "two products to add up to 1.",
            chain("p", frac(joint[1], total(joint)), p),
        ],
    )
