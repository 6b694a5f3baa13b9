"""Problems on measuring predictions: chapters 4, 9, 17 and 19."""

from fractions import Fraction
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
    table,
    total,
    whole,
)


@kind(4, "precision-recall-and-specificity", "The scores of a confusion matrix")
def confusion_matrix(rng: Random) -> Problem:
    tn, fp, fn, tp = counts = whole(rng, 4, 16) * 5, *whole(rng, 2, 20, 3)
    y, y_hat = np.repeat([0, 0, 1, 1], counts), np.repeat([0, 1, 0, 1], counts)
    precision, recall, f1 = plain.precision_recall_f1(y, y_hat)
    specificity = plain.precision_recall_f1(1 - y, 1 - y_hat)[1]
    return Problem(
        [
            "A classifier has this confusion matrix. Class 1 is the positive class.",
            table(
                "truth", ["predicted 0", "predicted 1"], {"class 0": [tn, fp], "class 1": [fn, tp]}
            ),
        ],
        [
            Part(
                "Precision",
                precision,
                "Of those predicted positive, what share is truly positive?",
                (recall, "That is the recall. Divide by all that were *predicted* positive."),
            ),
            Part(
                "Recall",
                recall,
                "Of the positives, what share was found?",
                (precision, "That is the precision. Divide by all that *are* positive."),
            ),
            Part(
                "Specificity",
                specificity,
                "It is the recall of class 0.",
                (1 - specificity, "That is the false positive rate."),
                (tn / (tn + fn), "Divide by all that *are* negative."),
            ),
            Part(
                "The F1 score",
                f1,
                "It is the harmonic mean of precision and recall.",
                ((precision + recall) / 2, "That is the ordinary mean. F1 is the harmonic one."),
            ),
        ],
        [
            f"The counts are TP = {tp}, FP = {fp}, FN = {fn} and TN = {tn}. Precision divides by a "
            "column of the matrix. Recall and specificity each divide by a row.",
            chain(r"\text{precision}", frac(tp, total([tp, fp])), precision),
            chain(r"\text{recall}", frac(tp, total([tp, fn])), recall),
            chain(r"\text{specificity}", frac(tn, total([tn, fp])), specificity),
            r"The harmonic mean of precision and recall is 2 TP over 2 TP + FP + FN.",
            chain("F_1", frac(2 * tp, total([2 * tp, fp, fn])), f1),
        ],
    )


@kind(4, "the-area-under-the-curve", "The area under the ROC curve")
def auc(rng: Random) -> Problem:
    scores = np.sort(whole(rng, 1, 9, rng.randint(6, 8))) / 10
    y = whole(rng, 0, 1, len(scores))
    gaps = scores[y == 1][:, None] - scores[y == 0]
    wins, ties = np.sum(gaps > 0, axis=1), np.sum(gaps == 0, axis=1)
    require(min(gaps.shape) > 1 and 0 < ties.sum() < 3 and wins.sum() > gaps.size / 3)
    area = plain.roc_auc_score(y, scores)
    return Problem(
        [
            "A classifier gives these scores. A higher score speaks for class 1.",
            samples({"score": scores, "$y$": y}),
        ],
        [
            Part(
                "The AUC",
                area,
                "Count the pairs of a positive and a negative that are in the right order.",
                (1 - area, "You counted the pairs that are in the wrong order."),
                (np.mean(gaps > 0), "A tie counts as half a pair, and not as none."),
                (np.mean(gaps >= 0), "A tie counts as half a pair, and not as a whole one."),
            )
        ],
        [
            f"There are {len(gaps)} positives and {gaps.shape[1]} negatives, which make "
            f"{gaps.size} pairs. For each positive, count the negatives that it beats, and those "
            "with which it ties.",
            table("its score", scores[y == 1], {"beats": wins, "ties with": ties}),
            "A tie counts as half.",
            chain(r"\mathrm{AUC}", frac(f"{wins.sum()} + {ties.sum()}/2", gaps.size), area),
        ],
    )


@kind(9, "three-averages-of-f1", "Macro, micro and weighted F1")
def f1_averages(rng: Random) -> Problem:
    tp, (fp, fn) = whole(rng, 1, 4, 3) * [10, 3, 1], whole(rng, 1, 8, 2, 3)
    # In each label's column come its false negatives, and then its true and false positives.
    row = np.arange(60)[:, None]
    scores = plain.f1_averages(1 * (row < fn + tp), 1 * ((fn <= row) & (row < fn + tp + fp)))
    bottom, support = 2 * tp + fp + fn, tp + fn
    f1 = 2 * tp / bottom
    how = {
        "macro": "gives each label the same weight",
        "micro": "adds up the counts first",
        "weighted": "weighs each label by its support, TP + FN",
    }
    return Problem(
        [
            "A multi-label classifier has these counts for its three labels.",
            table("label", "ABC", {"TP": tp, "FP": fp, "FN": fn}),
        ],
        [
            Part(
                f"{name.title()} F1",
                scores[name],
                f"This average {how[name]}.",
                *(
                    (scores[other], f"That is {other} F1. {name.title()} F1 {how[name]}.")
                    for other in how
                    if other != name
                ),
            )
            for name in how
        ],
        [
            "A label's F1 is 2 TP over 2 TP + FP + FN. Its support is TP + FN.",
            table(
                "label",
                "ABC",
                {"2 TP": 2 * tp, "2 TP + FP + FN": bottom, "F1": f1, "support": support},
            ),
            "Macro F1 is the mean of the three scores, and micro F1 pools their counts.",
            chain(r"\text{macro}", frac(total(f1), 3), scores["macro"]),
            chain(r"\text{micro}", frac(total(2 * tp), total(bottom)), scores["micro"]),
            "For weighted F1, multiply each score by its support.",
            chain(
                r"\text{weighted}", frac(total(f1 * support), total(support)), scores["weighted"]
            ),
        ],
    )


@kind(17, "from-probability-to-decision", "From risks to decisions, and what they cost")
def cost_of_decisions(rng: Random) -> Problem:
    c_fp, c_fn = rng.randint(1, 3), rng.randint(4, 9)
    p, y = np.array(sorted(rng.sample(range(1, 17), 7))) / 20, whole(rng, 0, 1, 7)
    costs, t = np.array([[0, c_fp], [c_fn, 0]]), c_fp / (c_fp + c_fn)
    refused = plain.bayes_decision(np.column_stack([1 - p, p]), costs)
    paid, at_half = (np.sum(plain.confusion_matrix(y, h) * costs) for h in (refused, 1 * (p > 0.5)))
    baselines, each = plain.class_shares(y, 2) @ costs * 7, costs[y, refused]
    require(np.abs(p - t).min() > 0.01 and 0 < paid < baselines.min() and 0.5 not in p)
    return Problem(
        [
            f"A bank loses {c_fp} when it refuses a good applicant, and {c_fn} when it accepts a "
            "bad one. A model gives each applicant a risk of being bad. Later we learn the "
            "truth: $y = 1$ means bad.",
            samples({"risk": p, "$y$": y}, "applicant"),
        ],
        [
            Part(
                "The risk above which the bank should refuse",
                t,
                "Find the risk at which the two decisions have the same expected cost.",
                (
                    1 - t,
                    "The two costs are swapped. A bad loan costs more, so the bank refuses sooner.",
                ),
            ),
            Part(
                "The total cost, with that threshold",
                paid,
                "Add up the costs of both kinds of mistake.",
                (at_half, "That is the cost with the threshold 0.5."),
            ),
            Part(
                "The total cost of the cheaper baseline: accept all, or refuse all",
                baselines.min(),
                "Accepting all pays for each bad applicant, and refusing all for each good one.",
                (baselines.max(), "The other baseline is cheaper."),
            ),
        ],
        [
            f"At the risk $p$, accepting is expected to cost {c_fn} times $p$, and refusing {c_fp} "
            "times $1 - p$. The two are equal at the threshold.",
            chain("t", frac(c_fp, total([c_fp, c_fn])), t),
            samples(
                {"refused?": ["yes" if r else "no" for r in refused], "cost": each}, "applicant"
            ),
            f"The bank pays {paid} in all. The model is worth having, since both baselines cost "
            "more.",
            chain(r"\text{accept all}", dot([y.sum()], [c_fn]), baselines[0]),
            chain(r"\text{refuse all}", dot([7 - y.sum()], [c_fp]), baselines[1]),
        ],
    )


@kind(19, "proper-scoring-rules", "The Brier score")
def brier_score(rng: Random) -> Problem:
    p, y = whole(rng, 1, 9, 5) / 10, whole(rng, 0, 1, 5)
    score, base = plain.brier_score_loss(y, p), plain.brier_score_loss(y, np.full(5, y.mean()))
    require(score < 0.3 and 0 < y.sum() < 5)
    return Problem(
        ["A model gives these probabilities of class 1.", samples({"$p$": p, "$y$": y})],
        [
            Part(
                "Its Brier score",
                score,
                "It is the mean squared gap between $p$ and $y$.",
                (5 * score, "Take the mean, and not the sum."),
                (np.abs(p - y).mean(), "Square each gap."),
            ),
            Part(
                "The Brier score of always giving the share of class 1 in this table",
                base,
                "Put the mean of $y$ in place of every $p$.",
                (0.25, "That is for always giving 0.5."),
            ),
        ],
        [
            samples({"$p - y$": p - y, "squared": (p - y) ** 2}),
            chain(r"\text{model}", frac(total((p - y) ** 2), 5), score),
            f"The baseline always says {num(y.mean())}. Lower is better.",
            chain(
                r"\text{baseline}",
                frac(dot([y.sum(), 5 - y.sum()], [(1 - y.mean()) ** 2, y.mean() ** 2]), 5),
                base,
            ),
        ],
    )


@kind(19, "isotonic-regression", "Isotonic regression")
def isotonic_regression(rng: Random) -> Problem:
    z, y = np.array(sorted(rng.sample(range(-6, 7), 8))), whole(rng, 0, 1, 8)
    fitted = plain.isotonic(z, y)(z).round(9)
    mixed = [np.flatnonzero(fitted == level) for level in np.unique(fitted) if 0 < level < 1]
    require(len(mixed) == 2)
    asked = [rng.choice(list(block)) for block in mixed]
    steps = {
        f"after {i}": [str(Fraction(mean).limit_denominator(8)) for mean in means] + [""] * (8 - i)
        for i in range(2, 9)
        if (means := plain.pool_violators(y[:i], np.ones(i)))[-1] != y[i - 1] or i == 8
    }
    return Problem(
        ["Fit isotonic regression to these scores and labels.", samples({"score": z, "$y$": y})],
        [
            Part(
                f"The calibrated probability of sample {i + 1}",
                fitted[i],
                "Pool two neighbouring blocks if the left mean is higher. Repeat until none is.",
                (y[i], "That is its label. It lies in a block that has been pooled."),
            )
            for i in asked
        ],
        [
            "Take the labels from left to right, each as a new block. While the block before it "
            "has a higher mean, pool the two. Each row shows the means after such a step.",
            samples(steps),
            "Two runs of samples end with a shared mean.",
            *(
                chain(
                    rf"\text{{samples {b[0] + 1} to {b[-1] + 1}}}",
                    frac(total(y[b]), len(b)),
                    fitted[b[0]],
                )
                for b in mixed
            ),
        ],
    )
