"""Lab 8: many classes from two."""

from typing import Any

import numpy as np
from numpy.random import Generator

from mini_ml import plain
from mini_ml_book.marking.generators import clouds, numbers
from mini_ml_book.marking.kinds import Code, Number

_LEARNER = {"LogisticRegression": plain.LogisticRegression}


def _question(rng: Generator, n: int) -> dict[str, Any]:
    X, y = clouds(rng, n + 1)
    return {"X": X, "positive": y == 1, **_LEARNER}


def _task(rng: Generator, n: int) -> dict[str, Any]:
    """The larger cases ask about many points, so that some fall where the vote is tied."""
    X, y = clouds(rng, n + 3, classes=3 + n // 5)
    X_new = np.round(numbers(rng, 1 + n**2, 2) + 0.013, 3)
    return {"X": X, "y": y, "X_new": X_new, **_LEARNER}


def _coded(rng: Generator, n: int) -> dict[str, Any] | None:
    task = _task(rng, n)
    K = task["y"].max() + 1
    code = np.column_stack([rng.permutation(np.resize([1, -1], K)) for _ in range(K + 1)])
    return task | {"code": code} if len(np.unique(code, axis=0)) == K else None


_REST = "OneVsRestClassifier(LogisticRegression()).fit(X, y)"

EXERCISES = {
    "lab8.1": Code(
        plain.fit_copy,
        "Copy the learner with `deepcopy`, fit the copy, and return it.",
        [
            (("deepcopy(estimator)", "estimator"), "That fits the learner itself. Fit a copy."),
            (("positive.astype", "(~positive).astype"), "The positive rows get label 1."),
        ],
        inputs=_question,
        calls=[
            "fit_copy(LogisticRegression(), X, positive).decision_function(X)",
            "fit_copy(learner := LogisticRegression(), X, positive) is learner",
        ],
        repeats=2,
        tol=1e-6,
    ),
    "lab8.2": Code(
        plain.OneVsRestClassifier,
        "Fit a copy to `y == k` for each of the `y.max() + 1` classes. Stack the learners' "
        "answers as columns.",
        [
            (("y.max() + 1", "y.max()"), "The last class needs a learner too."),
            (("P / P.sum(axis=1, keepdims=True)", "P"), "Divide each row by its sum."),
            (("Z.argmax", "(Z > 0).argmax"), "Take the highest score, not the first yes."),
        ],
        inputs=_task,
        calls=[f"{_REST}.predict_proba(X_new)", f"{_REST}.predict(X_new)"],
        repeats=1,
        tol=1e-6,
    ),
    "lab8.3": Code(
        plain.OneVsOneClassifier,
        "Fit each learner to the rows of its two classes only. A positive score is a vote for $k$.",
        [
            (("y[rows] == k", "y[rows] == j"), "Class $k$ is the positive side of its pair."),
            (
                ("np.where(leading, margins, -np.inf)", "votes"),
                "The vote is tied here. The largest margin among the leaders wins.",
            ),
            (
                ("np.where(leading, margins, -np.inf)", "margins"),
                "The margins only settle a tie. Count the votes first.",
            ),
            (
                ("np.where(leading, margins, -np.inf)", "(votes + margins)"),
                "Added to the votes, a margin can overturn them. Use it only among the leaders.",
            ),
        ],
        inputs=_task,
        calls=["OneVsOneClassifier(LogisticRegression()).fit(X, y).predict(X_new)"],
        repeats=1,
    ),
    "lab8.4": Code(
        plain.OutputCodeClassifier,
        "Turn the scores into +1 and −1, multiply by `self.code.T`, and take the largest.",
        [
            (
                ("np.where(leading, Z @ self.code.T, -np.inf)", "agreement"),
                "Two words are equally near here. Let the scores choose between them.",
            ),
            (
                ("np.where(Z > 0, 1, -1)", "Z"),
                "The scores only settle a tie. Find the nearest words by the answers first.",
            ),
        ],
        inputs=_coded,
        calls=["OutputCodeClassifier(LogisticRegression(), code).fit(X, y).predict(X_new)"],
        repeats=2,
    ),
    "lab8.5": Number(
        32,
        "Count the rows of `Z` in which no score is positive.",
        [(450, "Every row has some learner that says no. Count those in which all of them do.")],
    ),
}
