"""Problems on entropy and on codes: chapters 5, 7 and 8."""

from itertools import combinations
from random import Random
from types import SimpleNamespace
from typing import Any

import numpy as np

from mini_ml import plain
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
    whole,
)


def bits(p: Any, q: Any) -> str:
    """The cross-entropy written out, which is the entropy if ``q`` is ``p``."""
    return "$ ${}".join(rf"- {num(a)} \log_2 {num(b)}" for a, b in zip(p, q, strict=True) if a)


def other_bases(value: float) -> list[tuple[float, str]]:
    """The mistakes of giving so many bits in another unit."""
    return [
        (value * np.log(2), r"That is in nats. For bits, divide by $\log 2$."),
        (value * np.log10(2), r"That is to base 10. For bits, use $\log_2 x = \log x / \log 2$."),
    ]


@kind(5, "surprise-and-its-mean", "An entropy")
def entropy(rng: Random) -> Problem:
    p = shares(rng, rng.randint(3, 4), 20)
    h = plain.entropy(p)
    return Problem(
        [
            "A data set has this many samples in each class.",
            table("class", "ABCD"[: len(p)], {"count": 20 * p}),
        ],
        [
            Part(
                "Its entropy, in bits",
                h,
                r"Weigh each class's surprise, $-\log_2 p$, by its share $p$.",
                *other_bases(h),
                (-h, "An entropy is never negative: mind the minus sign."),
                (np.mean(-np.log2(p)), "Weigh each surprise by its share."),
            )
        ],
        [
            "Divide each count by the total, 20. The entropy is the mean surprise.",
            table("class", "ABCD"[: len(p)], {"$p$": p, r"$-\log_2 p$": -np.log2(p)}),
            chain("H", bits(p, p), h),
        ],
    )


@kind(5, "the-cost-of-a-wrong-belief", "Cross-entropy and KL divergence")
def kl_divergence(rng: Random) -> Problem:
    p, q = shares(rng, 3, 10), shares(rng, 3, 8)
    cross, kl = plain.cross_entropy(p, q), plain.kl_divergence(p, q)
    swapped = "You swapped the two. The truth gives the weights, and the belief goes in the log."
    return Problem(
        [
            "Outcomes follow $p$, but we believe $q$. Answer in bits.",
            table("outcome", "ABC", {"$p$": p, "$q$": q}),
        ],
        [
            Part(
                "The cross-entropy $H(p, q)$",
                cross,
                r"It is the mean of $-\log_2 q$, under $p$.",
                *other_bases(cross),
                (plain.cross_entropy(q, p), swapped),
            ),
            Part(
                r"The divergence $D_{\mathrm{KL}}(p \parallel q)$",
                kl,
                "Subtract the entropy of $p$ from the cross-entropy.",
                *other_bases(kl),
                (plain.kl_divergence(q, p), swapped),
            ),
        ],
        [
            "The belief sets each surprise, and the truth sets how often we meet it.",
            chain("H(p, q)", bits(p, q), cross),
            "With the right belief, the mean surprise would be the entropy.",
            chain("H(p)", bits(p, p), cross - kl),
            "The divergence is the extra surprise.",
            chain(r"D_{\mathrm{KL}}", total([cross, kl - cross]), kl),
        ],
    )


@kind(7, "knowing-a-mean-the-exponential-form", "The distribution of maximum entropy")
def maximum_entropy(rng: Random) -> Problem:
    faces, known = rng.randint(5, 12), whole(rng, 2, 18) / 20
    low = rng.randint(2, faces - 2)
    outcomes = np.linspace(1, faces, faces)
    p, (lam,) = plain.max_entropy_distribution(outcomes, [lambda k: k <= low], known[None])
    equal = "Faces that the constraint treats alike get equal shares of their total."
    return Problem(
        [
            f"A die has {faces} faces, numbered from 1. We know only that it shows {low} or less "
            f"with the probability {num(known)}. So let $f_k$ be 1 for those faces and 0 for the "
            r"others, and find the distribution of maximum entropy, $p_k = e^{\lambda f_k}/Z$."
        ],
        [
            Part(
                "The probability of face 1",
                p[0],
                equal,
                (1 / faces, "The uniform distribution breaks the constraint."),
            ),
            Part(
                f"The probability of face {faces}",
                p[-1],
                equal,
                (1 - known, f"That is the total for faces {low + 1} to {faces}."),
            ),
            Part(
                r"The multiplier $\lambda$",
                lam,
                "Divide one probability by the other, so that $Z$ cancels.",
                (-lam, "Mind the sign: face 1 has $f_k = 1$."),
                (np.exp(lam), r"That is $e^\lambda$."),
            ),
        ],
        [
            f"Faces with the same $f_k$ have the same probability. So the lowest {low} share "
            f"{num(known)} equally, and the other {faces - low} share the rest.",
            chain("p_1", frac(known, low), p[0]),
            chain(f"p_{{{faces}}}", frac(1 - known, faces - low), p[-1]),
            r"These are $e^\lambda/Z$ and $1/Z$, so their ratio is $e^\lambda$.",
            chain(
                r"\lambda",
                rf"\log {frac(f'{num(known)}/{low}', f'{num(1 - known)}/{faces - low}')}",
                lam,
            ),
        ],
    )


def _learner(score: float) -> SimpleNamespace:
    return SimpleNamespace(decision_function=lambda X: np.array([score]))


@kind(8, "one-against-one", "A vote of one against one")
def one_versus_one(rng: Random) -> Problem:
    pairs, z, more = list(combinations(range(4), 2)), signed(rng, 9, 6), rng.randint(5, 20)
    model = plain.OneVsOneClassifier(None)
    model.K_, model.estimators_ = 4, dict(zip(pairs, map(_learner, z), strict=True))
    chosen = [pair[int(score > 0)] for pair, score in zip(pairs, z, strict=True)]
    votes, winner = np.bincount(chosen, minlength=4), model.predict(np.zeros((1, 1)))[0]
    require(np.sum(votes == votes.max()) == np.sum(votes == votes.min()) == 1)
    names, count = [f"{j + 1}–{k + 1}" for j, k in pairs], more * (more - 1) // 2
    return Problem(
        [
            "One-versus-one has a learner for each pair of the classes 1 to 4. They give a sample "
            "these scores. A positive score speaks for the second class of its pair.",
            table("pair", names, {"score": z}),
        ],
        [
            Part(
                "The class that is predicted",
                winner + 1,
                "Each learner has one vote, whatever the size of its score.",
                (votes.argmin() + 1, "A positive score is a vote for the *second* class."),
            ),
            Part(
                f"The number of learners that {more} classes would need",
                count,
                "Count the pairs of classes.",
                (2 * count, "That counts each pair twice."),
                (more, "That is for one-versus-rest."),
            ),
        ],
        [
            table("pair", names, {"vote": np.add(chosen, 1)}),
            f"Class {winner + 1} wins all its {votes.max()} matches, so it has the most votes.",
            f"Each of {more} classes meets {more - 1} others, and that counts every pair twice.",
            chain(r"\text{learners}", frac(dot([more], [more - 1]), 2), count),
        ],
    )


@kind(8, "codes-that-correct-errors", "Decoding an output code")
def output_code(rng: Random) -> Problem:
    code, word = signed(rng, 1, 3, 7), signed(rng, 1, 7)
    model, pairs = plain.OutputCodeClassifier(None, code), list(combinations(range(3), 2))
    model.estimators_ = [_learner(answer) for answer in word]
    winner, away = model.predict(np.zeros((1, 1)))[0], np.sum(code != word, axis=1)
    apart = [np.sum(code[j] != code[k]) for j, k in pairs]
    require(np.ptp(code, axis=0).all() and len(set(away)) == 3 and away.min() and min(apart) > 1)
    rows = {f"class {k + 1}": row for k, row in enumerate(code)} | {"answers": word}
    return Problem(
        [
            "An output code has a code word for each class. Its learners give a sample these "
            "answers.",
            samples(
                {name: ["+" if x > 0 else "−" for x in row] for name, row in rows.items()},
                "learner",
            ),
        ],
        [
            Part(
                "The class that is predicted",
                winner + 1,
                "Count where the answers differ from each code word.",
                (away.argmax() + 1, "That code word is the farthest."),
            ),
            Part(
                "The Hamming distance from the answers to that class's code word",
                away.min(),
                "Count the places in which they differ.",
                (7 - away.min(), "Those are the places in which they agree."),
            ),
            Part(
                "The distance of the code, among the three code words",
                min(apart),
                "Compare the code words with one another.",
                (max(apart), "The two *nearest* code words decide."),
            ),
        ],
        [
            "Count the places in which the answers differ from each code word.",
            samples({"distance": away}, "class"),
            f"The nearest is that of class {winner + 1}. Now compare the code words in pairs.",
            table("pair", [f"{j + 1}–{k + 1}" for j, k in pairs], {"distance": apart}),
            f"The distance of the code is the smallest of these, {min(apart)}.",
        ],
    )
