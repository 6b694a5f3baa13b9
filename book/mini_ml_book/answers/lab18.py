"""Lab 18: a nested search, and a model for it to tune."""

from typing import Any

from numpy.random import Generator

from mini_ml import plain
from mini_ml_book.marking.generators import clouds, numbers
from mini_ml_book.marking.kinds import Code, Number


def _grid(rng: Generator, n: int) -> tuple[Any, ...]:
    names = ["C", "max_depth", "p"][: 1 + n // 5]
    return ({name: (1 + rng.permutation(9)[: rng.integers(1, 4)]).tolist() for name in names},)


def _search(rng: Generator, n: int) -> dict[str, Any]:
    X, y = clouds(rng, 12 + n // 3)
    candidates = [{"n_neighbors": k} for k in rng.permutation([1, 2, 3])[: 2 + n % 2].tolist()]
    task = {"candidates": candidates, "X": X, "y": y, "cv": rng.choice([2, 3])}
    return {"make": plain.KNeighborsClassifier} | task


def _shrink(rng: Generator, n: int) -> tuple[Any, ...]:
    return numbers(rng, n), rng.choice([0.3, 1, 2])


def _steps(rng: Generator, n: int) -> dict[str, Any]:
    X, y = clouds(rng, n + 2, 1 + n // 4)
    return {"C": rng.choice([0.5, 2, 10]), "max_iter": rng.choice([1, 2, 20]), "X": X, "y": y}


_SEARCH = "SearchCV(make, candidates, cv).fit(X, y)"

EXERCISES = {
    "lab18.1": Code(
        plain.parameter_grid,
        "`product(*grid.values())` gives the combinations, with the last name changing fastest. "
        "Pair each with the names, in a dictionary.",
        [
            (("product(*", "zip(*"), "That pairs first with first. Take every combination."),
            (
                ("dict(zip(grid, values, strict=True))", "values"),
                "Each candidate is a dictionary, from the names to these values.",
            ),
        ],
        inputs=_grid,
    ),
    "lab18.2": Code(
        plain.SearchCV,
        "Score each candidate by the mean of `cross_val_score(model, X, y, self.cv)`. Keep the "
        "first of the best, and fit it to all the rows.",
        [
            (("argmax", "argmin"), "The scores are accuracies, so the largest wins."),
            (("y, self.cv)", "y)"), "Pass `self.cv` to `cross_val_score`."),
            (
                ("models[best].fit(X, y)", "models[best]"),
                "The winner has not seen its last fold. Fit it again, to all the rows.",
            ),
        ],
        inputs=lambda rng, n: _search(rng, n) | {"X_new": numbers(rng, 8, 2, low=-2, high=2)},
        calls=[f"{_SEARCH}.scores_", f"{_SEARCH}.best_params_", f"{_SEARCH}.predict(X_new)"],
        repeats=1,
    ),
    "lab18.3": Code(
        plain.nested_score,
        "The search has `fit` and `predict`, so it can be cross-validated like any model. "
        "Return the mean over the `cv` outer folds.",
        [
            (
                ("cross_val_score(search, X, y, cv).mean()", "search.fit(X, y).scores_.max()"),
                "That is the winner's own score, which holds its luck.",
            ),
            (
                ("(search, X", "(search.fit(X, y).model_, X"),
                "That winner was chosen with all the rows. Search again inside each outer fold.",
            ),
        ],
        inputs=lambda rng, n: _search(rng, n) | {"SearchCV": plain.SearchCV},
        calls=["nested_score(SearchCV(make, candidates, 2), X, y, cv)"],
        repeats=1,
    ),
    "lab18.4": Code(
        plain.soft_threshold,
        "Take `t` from the size of each entry, stop at 0, and put the sign back.",
        [
            (("np.sign(a) * ", ""), "A negative entry stays negative, or becomes 0."),
            (
                ("np.sign(a) * np.maximum(np.abs(a) - t, 0)", "a * (np.abs(a) > t)"),
                "The entries that are not set to 0 must move towards it too.",
            ),
        ],
        inputs=_shrink,
    ),
    "lab18.5": Code(
        plain.L1LogisticRegression,
        "Step by `-eta` times the gradient of the log loss. Then soft-threshold `theta[1:]` by "
        "`eta / (self.C * n)`.",
        [
            (("theta[1:]", "theta[:]"), "Leave the intercept out of the thresholding."),
            (("(self.C * n)", "self.C"), "The loss is a mean, so the threshold is $\\eta/(Cn)$."),
            (("eta / (self.C", "1 / (self.C"), "The threshold includes the step size."),
            (
                ("(theta, X, y)", "(theta, X, y, self.C)"),
                "Passing `C` to the gradient adds the L2 penalty too. Leave it out.",
            ),
        ],
        inputs=_steps,
        calls=["L1LogisticRegression(C, max_iter).fit(X, y).theta_"],
        repeats=3,
    ),
    "lab18.6": Number(
        212 / 420,
        "Use `nested_score(search, X, nonsense, cv=3)` for each block, and take the mean.",
        [(245 / 420, "That is the mean of the winners' own scores. Use `nested_score`.")],
    ),
}
