"""Problems on trees, ensembles and neighbours: chapters 10 to 13."""

from random import Random

import numpy as np

from mini_ml import plain
from mini_ml_book.practice.information import bits, other_bases
from mini_ml_book.practice.problem import Part, Problem, kind, require
from mini_ml_book.practice.writing import (
    chain,
    dot,
    frac,
    num,
    samples,
    shares,
    signed,
    table,
    total,
    vector,
    whole,
)


@kind(10, "the-gain-ratio", "Information gain and the gain ratio")
def information_gain(rng: Random) -> Problem:
    counts = np.rint(shares(rng, 6, 26) * 26).astype(int).reshape(3, 2) - 1  # 20 samples
    sizes, classes = counts.sum(axis=1), counts.sum(axis=0) / 20
    require(sizes.min() > 1)
    x, y = np.divmod(np.repeat(np.arange(6), counts.ravel()), 2)
    gain, ratio = plain.information_gain(x, y), plain.gain_ratio(x, y)
    require(gain > 0.1)
    before, within = plain.entropy(classes), [plain.entropy(row / row.sum()) for row in counts]
    return Problem(
        [
            "A feature $A$ has three values. The table counts the samples with each value and "
            "label.",
            table("value", "abc", {"class 0": counts[:, 0], "class 1": counts[:, 1]}),
        ],
        [
            Part(
                "The information gain, in bits",
                gain,
                "Subtract the mean entropy of the groups from that of all the labels.",
                *other_bases(gain),
                (before - gain, "That is the entropy that remains. The gain is how much has gone."),
                (before - np.mean(within), "Weigh each group by its share of the samples."),
            ),
            Part(
                "The gain ratio",
                ratio,
                "Divide the gain by the entropy of the feature's own values.",
                (gain / before, "Divide by the entropy of the *feature*, and not of the labels."),
            ),
        ],
        [
            "Before the split, use the shares of the two classes among all 20 samples.",
            chain("H(D)", bits(classes, classes), before),
            "Find the entropy in each group in the same way, and weigh it by the group's share.",
            table("value", "abc", {"share": sizes / 20, "entropy": within}),
            chain(r"H(D \mid A)", total(sizes / 20 * within), before - gain),
            chain("g", total([before, gain - before]), gain),
            "The split information is the entropy of the groups' shares.",
            chain("H(A)", bits(sizes / 20, sizes / 20), gain / ratio),
            chain("g_R", frac(gain, gain / ratio), ratio),
        ],
    )


@kind(11, "scoring-a-split", "The best split by the Gini index")
def gini_split(rng: Random) -> Problem:
    x = np.array(sorted(rng.sample(range(1, 16), rng.randint(6, 7))))
    n, Y = len(x), plain.one_hot(whole(rng, 0, 1, len(x)), 2)
    thresholds, gains = plain.split_gains(x, Y)
    scores, best = (plain.squared_error(Y) - gains) / n, plain.first_best(gains)
    sides = np.array(
        [[plain.squared_error(S) / len(S) for S in (Y[:i], Y[i:])] for i in range(1, n)]
    )
    require(np.sort(scores)[1] - scores[best] > 0.01)
    return Problem(
        [
            "CART splits these samples once, halfway between two neighbouring values of $x$.",
            samples({"$x$": x, "$y$": Y[:, 1]}),
        ],
        [
            Part(
                "The best threshold",
                thresholds[best],
                "Score each threshold by the Gini index that remains.",
                (thresholds[scores.argmax()], "The *lowest* score wins."),
                (x[best], "Go halfway to the next value."),
            ),
            Part(
                "Its score, the Gini index that remains",
                scores[best],
                "Weigh each side's index by its share of the samples.",
                (sides[best].mean(), "Weigh each side by its share of the samples."),
                (gains[best] / n, "That is how much the index falls."),
            ),
        ],
        [
            "If a share $p$ of one side is in class 1, its Gini index is $2p(1 - p)$. The score "
            "weighs each side by its share of the samples.",
            table(
                "threshold",
                ["Gini, left", "Gini, right", "score"],
                {num(t): [*two, s] for t, two, s in zip(thresholds, sides, scores, strict=True)},
            ),
            f"The lowest score is at {num(thresholds[best])}, which sends {best + 1} of the {n} "
            "left.",
            chain(
                r"\operatorname{Gini}(D, A)",
                frac(dot([best + 1, n - best - 1], sides[best]), n),
                scores[best],
            ),
        ],
    )


@kind(11, "the-weakest-link", "The weakest link of a tree")
def weakest_link(rng: Random) -> Problem:
    costs = whole(rng, 0, 6, 4) / 100
    below = costs.reshape(2, 2).sum(axis=1)
    inner = below + whole(rng, 3, 14, 2) / 100
    top, none = inner.sum() + whole(rng, 1, 15) / 100, np.zeros(0)
    leaves = [plain.Node(none, cost) for cost in costs]
    left, right = (plain.Node(none, inner[i], children=tuple(leaves[2 * i :][:2])) for i in (0, 1))
    root = plain.Node(none, top, children=(left, right))
    prices, least = [plain.link_strength(v) for v in (left, right, root)], plain.weakest_link(root)
    require(np.diff(np.sort(prices)).min() > 0.005)
    return Problem(
        [
            "The root of a tree splits into the nodes A and B. A splits into the leaves C and D, "
            "and B into E and F. The table gives each node's term in $R$, if it were a leaf. "
            r"A tree's total cost is $R(T) + \alpha\lvert T\rvert$.",
            table("node", ["root", *"ABCDEF"], {"$R$": [top, *inner, *costs]}),
        ],
        [
            Part(
                r"The price $\alpha$ at which the root alone and the whole tree cost the same",
                prices[2],
                "Divide the saving in $R$ by the number of extra leaves.",
                (
                    (top - costs.sum()) / 4,
                    "Divide the root's saving by its *extra* leaves, $4 - 1$.",
                ),
                (top - inner.sum(), "Compare the root with the four leaves, and not with A and B."),
            ),
            Part(
                "The lowest price at which anything is cut",
                least,
                "Find the price of the root, of A and of B.",
                (max(prices), "The weakest link has the *lowest* price."),
            ),
        ],
        [
            "A node's price is what its subtree saves, for each leaf that it adds.",
            *(
                chain(
                    rf"\alpha_{{\text{{{name}}}}}",
                    frac(f"{num(own)} - ({total(some)})", f"{len(some)} - 1"),
                    price,
                )
                for name, own, some, price in zip(
                    ["A", "B", "root"],
                    [*inner, top],
                    [costs[:2], costs[2:], costs],
                    prices,
                    strict=True,
                )
            ),
            f"The weakest link is {['A', 'B', 'the root'][np.argmin(prices)]}, at {num(least)}.",
        ],
    )


@kind(12, "fitting-what-is-left", "A round of gradient boosting")
def boosting_round(rng: Random) -> Problem:
    x, y, eta = np.arange(1.0, 6), whole(rng, 1, 12, 5), rng.choice([0.1, 0.2, 0.4, 0.5])
    gains = np.sort(plain.split_gains(x, y[:, None])[1])
    require(y.sum() % 5 == 0 and gains[-1] - gains[-2] > 1)
    model, i = plain.GradientBoostingRegressor(1, eta, 1).fit(x[:, None], y), rng.randrange(5)
    start, (stump,), F = model.baseline_, model.trees_, np.ravel(model.predict(x[:, None]))[i]
    cut, leaf = stump.root_.threshold, stump.predict(x[:, None])[i]
    side = (x <= cut) == (x[i] <= cut)
    require(side.sum() > 1)
    return Problem(
        [
            "Gradient boosting for squared error starts from the mean label. Its first stump cuts "
            rf"at $x = {num(cut)}$, and the learning rate is $\eta = {eta}$.",
            table("$x$", x, {"$y$": y}),
        ],
        [
            Part(
                f"The prediction at $x = {i + 1}$ after one round",
                F,
                "The stump predicts the mean residual on each side.",
                (start + leaf, "Multiply the stump's answer by the learning rate."),
                (
                    start + eta * y[side].mean(),
                    "The stump is fitted to the residuals, and not to $y$.",
                ),
            ),
            Part(
                "The residual that is left there",
                y[i] - F,
                "Subtract the prediction from the label.",
                (F - y[i], "A residual is the label *minus* the prediction."),
            ),
        ],
        [
            f"The mean label is $F_0 = {num(start)}$. Subtract it to get the residuals.",
            table("$x$", x, {"residual": y - start}),
            f"The stump says the mean residual on the side where $x = {i + 1}$ lies.",
            chain("h_1", frac(total(y[side] - start), side.sum()), leaf),
            "We add only a part of that.",
            chain("F_1", total([start, dot([eta], [leaf])]), F),
            chain("r", total([y[i], -F]), y[i] - F),
        ],
    )


@kind(12, "adaboost", "A round of AdaBoost")
def adaboost_round(rng: Random) -> Problem:
    w, y, h, i = shares(rng, 5, 20), signed(rng, 1, 5), signed(rng, 1, 5), rng.randrange(5)
    error = w[h != y].sum()
    require(np.sum(h != y) == 2 and error < 0.49 and np.ptp(y) and np.ptp(h))
    alpha, new = plain.vote_and_reweight(w, y, h)
    raw, turned = w * np.exp(-alpha * y * h), w * np.exp(alpha * y * h)
    return Problem(
        [
            "In a round of AdaBoost, the samples have the weights $w$, and the new learner "
            "answers $h$.",
            samples({"$w$": w, "$y$": y, "$h$": h}),
        ],
        [
            Part(
                r"The weighted error $\varepsilon$",
                error,
                "Add the weights of the samples that it gets wrong.",
                (0.4, "That counts the mistakes. Add their weights."),
            ),
            Part(
                r"The learner's vote weight $\alpha$",
                alpha,
                r"It is $\frac12 \log \frac{1 - \varepsilon}{\varepsilon}$.",
                (2 * alpha, "Take half of the log."),
                (alpha / np.log(10), "Use the natural logarithm."),
            ),
            Part(
                f"The weight of sample {i + 1} in the next round",
                new[i],
                r"Multiply by $e^{-\alpha y h}$, and scale the weights to add up to 1.",
                (raw[i], "Scale the new weights to add up to 1."),
                (
                    turned[i] / turned.sum(),
                    "Mind the sign: a mistake gains weight, and a right answer loses some.",
                ),
            ),
        ],
        [
            "The learner is wrong on samples {} and {}.".format(*np.flatnonzero(h != y) + 1),
            chain(r"\varepsilon", total(w[h != y]), error),
            chain(r"\alpha", rf"{frac(1, 2)} \log {frac(1 - error, error)}", alpha),
            r"Multiply the weight of each mistake by $e^{\alpha}$, and the others by "
            r"$e^{-\alpha}$.",
            samples({"product": raw}),
            "Then divide by the sum of these products.",
            chain(f"w_{i + 1}", frac(raw[i], raw.sum()), new[i]),
        ],
    )


@kind(13, "votes-weights-and-averages", "A vote of neighbours")
def nearest_neighbours(rng: Random) -> Problem:
    X, y, q = whole(rng, 0, 7, 6, 2), whole(rng, 0, 1, 6), whole(rng, 2, 5, 2)
    p, k = rng.randint(1, 2), 3
    d, name = plain.minkowski(q, X, p), "Manhattan" if p == 1 else "Euclidean"
    near, d_sorted = np.argsort(d, kind="stable")[:k], np.sort(d)
    require(d.min() and d_sorted[k] - d_sorted[k - 1] > 0.1 and np.ptp(y[near]))
    require(len(np.unique(X, axis=0)) == 6)
    equal, weighted = (
        plain.KNeighborsClassifier(k, weights, p).fit(X, y).predict_proba(q[None])[0, 1]
        for weights in ("uniform", "distance")
    )
    return Problem(
        [
            rf"The {k} nearest neighbours of the query $\mathbf q = {vector(q)}$ vote. Use the "
            f"{name} distance.",
            samples({"$x_1$": X[:, 0], "$x_2$": X[:, 1], "$y$": y}),
        ],
        [
            Part(
                "The distance to the farthest voter",
                d[near[-1]],
                "Find all six distances, and put them in order.",
                (
                    np.sort(plain.minkowski(q, X, 3 - p))[k - 1],
                    f"Use the {name} distance, and take the third smallest.",
                ),
            ),
            Part(
                "Class 1's share of equal votes",
                equal,
                "Count the voters in class 1.",
                (1 - equal, "That is class 0's share."),
            ),
            Part(
                "Its share if each vote is weighted by 1 / distance",
                weighted,
                "Divide class 1's weights by all the voters' weights.",
                (np.average(y[near], weights=d[near]), "A *nearer* voter must weigh more."),
                (equal, "That is with equal votes."),
            ),
        ],
        [
            "Add the sizes of the two gaps to the query."
            if p == 1
            else "Add the squares of the two gaps to the query, and take the root.",
            samples({"distance": d}),
            "The voters, nearest first, are samples {}, {} and {}.".format(*near + 1),
            chain(r"\text{equal}", frac(total(y[near]), k), equal),
            chain(
                r"\text{weighted}",
                frac(total(1 / d[near][y[near] == 1]), total(1 / d[near])),
                weighted,
            ),
        ],
    )
