"""Open what an earlier release pickled."""

import pickle
from os import PathLike
from typing import Any

# A pickle names each class and function by its module. These have moved since a release.
_RENAMES = {
    "mini_ml.course._comparison.Comparison": "mini_ml.course.Comparison",
    "mini_ml.course._comparison._as_text": "mini_ml.course._tables.preparation.as_categories",
    "mini_ml.course._known_problem.TwoGaussians": "mini_ml.course.TwoGaussians",
    "mini_ml.tree._prune.PruningPath": "mini_ml._numerics.prune.PruningPath",
    "mini_ml.tree._structure.Tree": "mini_ml._numerics.nodes.Tree",
}


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if renamed := _RENAMES.get(f"{module}.{name}"):
            module, _, name = renamed.rpartition(".")
        return super().find_class(module, name)


def load(path: str | PathLike[str]) -> Any:
    """Open a pickle that was saved with this release of ``mini_ml`` or any earlier one.

    Load a file only if you made it or trust the person who did: a pickle can run any code. A
    pipeline also needs the version of scikit-learn that saved it.

    Examples
    --------
    >>> import pathlib, pickle, tempfile
    >>> from mini_ml import GaussianNB
    >>> model = GaussianNB().fit([[0], [1], [8], [9]], ["no", "no", "yes", "yes"])
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "model.pickle")
    ...     _ = path.write_bytes(pickle.dumps(model))
    ...     load(path).predict([[7]]).tolist()
    ['yes']
    """
    with open(path, "rb") as file:
        try:
            return _Unpickler(file).load()
        except Exception as error:  # a damaged pickle can fail in any way
            raise pickle.UnpicklingError(
                f"Cannot open {path}: it is damaged, is no pickle, or needs code that is not here "
                f"({type(error).__name__}: {error})."
            ) from error
