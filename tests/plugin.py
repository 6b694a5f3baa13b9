"""What every run of pytest shares: strict claims, and the option ``--chapter``."""

import os
import re
from pathlib import Path

import pytest

from mini_ml_book.checks import STRICT
from tests import BOOK

os.environ[STRICT] = "1"  # a false claim fails, also in the kernels that run the notebooks


def pytest_addoption(parser):
    parser.addoption("--chapter", type=int, help="test one chapter and its labs, with all mutants")


def pytest_configure(config):
    if (chapter := config.option.chapter) is not None:
        if chapter and not any(BOOK.glob(f"{chapter:02}-*.ipynb")):
            raise pytest.UsageError(f"There is no chapter {chapter} in {BOOK}.")
        config.option.markexpr = ""


def chapter_of(item):
    """The chapter of a notebook's cell, or of a test that takes a notebook or an exercise's id."""
    arguments = item.callspec.params.values() if hasattr(item, "callspec") else []
    names = (x.name if isinstance(x, Path) else str(x) for x in [item.path, *arguments])
    names = (name.replace("refresher", "0-refresher") for name in names)
    numbers = (re.fullmatch(r"(?:lab)?(\d+)[a-z]?(?:-.*\.ipynb|\.\d+)", name) for name in names)
    return next((int(number[1]) for number in numbers if number), None)


def of_whole_book(item):
    """Whether a test looks at all chapters at once, as that of the glossary does."""
    return isinstance(item, pytest.Function) and not hasattr(item, "callspec")


def pytest_collection_modifyitems(config, items):
    if (chapter := config.option.chapter) is not None:
        items[:] = [item for item in items if chapter_of(item) == chapter or of_whole_book(item)]


def sampled(cases, in_sample):
    """Cases for a test. Those outside the sample are left to ``make test-all``."""
    return [pytest.param(case, marks=() if in_sample(case) else pytest.mark.deep) for case in cases]
