"""What the chapters are written with: derivations, exercises, figures and real data.

Each part imports the libraries that it needs when it is first used.
"""

from importlib import import_module as _import_module
from typing import Any as _Any

_EXPORTS = {
    "mini_ml.course._tables.comparison": "Comparison compare_models make_folds",
    "mini_ml.course._tables.decisions": "decide write_csv",
    "mini_ml.course._tables.explanations": "odds_ratios tree_rules",
    "mini_ml.course._tables.known_problem": "TwoGaussians",
    "mini_ml.course._tables.own_data": "check_table",
    "mini_ml.course._tables.reading": "read_table",
    "mini_ml.course._tables.saving": "save_model score_file",
    "mini_ml.course._tables.tuning": "calibrate_model tune_model",
    "mini_ml_book.checks": "check_close checks claim claims",
    "mini_ml_book.data": "load_breast_cancer load_diabetes load_digits load_film_titles load_iris "
    "load_loans load_movies load_purchases load_wine",
    "mini_ml_book.figures.decisions": "draw_comparison draw_costs draw_importances",
    "mini_ml_book.figures.pictures": "show_bars show_grid show_histogram show_images show_lines "
    "show_points show_tree",
    "mini_ml_book.figures.plots": "class_style plot_classes plot_regions spanning",
    "mini_ml_book.figures.show": "movable show_figure use_style",
    "mini_ml_book.figures.trees": "draw_tree",
    "mini_ml_book.lab_data": "load_lab_data",
    "mini_ml_book.listings": "show_source",
    "mini_ml_book.exercises": "check_answer stand_ins",
    "mini_ml_book.proofs.derive": "Derivation derive",
    "mini_ml_book.proofs.parse.syntax": "FormulaError",
    "mini_ml_book.proofs.symbolic.steps": "DerivationError",
    "mini_ml_book.results": "show_results",
    "mini_ml_book.tables": "show_table",
}
_MODULE_OF = {name: module for module, names in _EXPORTS.items() for name in names.split()}

__all__ = sorted(_MODULE_OF)


def __getattr__(name: str) -> _Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    try:
        return getattr(_import_module(_MODULE_OF[name]), name)
    except ModuleNotFoundError as error:
        library = str(error.name).partition(".")[0]
        raise ImportError(
            f"mini_ml.course.{name} needs {library}. Install the course extra: in the course's "
            'folder, run pip install ".[course]".'
        ) from error


def __dir__() -> list[str]:
    return __all__
