"""Pictures that need only NumPy, so that a cell draws the same in the page and in a notebook."""

from mini_ml_book.figures.pictures.charts import show_bars, show_histogram, show_lines
from mini_ml_book.figures.pictures.grids import show_grid, show_images
from mini_ml_book.figures.pictures.points import show_points
from mini_ml_book.figures.pictures.trees import show_tree

__all__ = [
    "show_bars",
    "show_grid",
    "show_histogram",
    "show_images",
    "show_lines",
    "show_points",
    "show_tree",
]
