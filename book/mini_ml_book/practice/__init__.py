"""Problems to do by hand, with fresh numbers from a seed."""

from mini_ml_book.practice import bayes, information, linear, measures, trees, tuning
from mini_ml_book.practice.problem import Kind

_FOUND = [
    found
    for module in (linear, measures, information, trees, bayes, tuning)
    for found in vars(module).values()
    if isinstance(found, Kind)
]

# By their names, in the order of the chapters.
KINDS = {kind.name: kind for kind in sorted(_FOUND, key=lambda kind: kind.chapter)}
