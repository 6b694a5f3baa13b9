"""Every derivation of the book as an exercise. The site's tests mark them in the browser."""

import ast

import pytest

from mini_ml_book.notebooks import derivations, notebooks
from mini_ml_book.proofs.typed.reader import readings
from mini_ml_book.proofs.working.forms import Form
from mini_ml_book.proofs.working.task import Task, is_exercise
from tests import BOOK

NOTEBOOKS = [path for path in notebooks(BOOK) if derivations(path)]
every_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


@every_notebook
def test_whatever_the_page_displays_can_be_typed(path):
    for stated in derivations(path):
        task = Task(stated)
        names = task.names
        for (_, text, _), line, form in zip(stated["lines"], task.lines, task.forms, strict=True):
            for typed in (names.tex(line.formula), text):
                meanings = readings(names.tokens(typed), names)
                sides = [[part.formula for part in parts] for parts in meanings]
                whole = [ast.Compare(a, [ast.Eq()], rest) if rest else a for a, *rest in sides]
                assert form in map(Form(), whole), typed
        for key, tex in names.keys().items():
            assert names.tex(readings(names.tokens(key), names, names.bound)[0][0].formula) == tex


@every_notebook
def test_two_or_three_derivations_are_recommended(path):
    exercises = list(filter(is_exercise, derivations(path)))
    assert min(2, len(exercises)) <= sum(stated["recommended"] for stated in exercises) <= 3


def test_no_two_derivations_share_an_id():
    ids = [Task(stated).id for path in NOTEBOOKS for stated in derivations(path)]
    assert len(ids) == len(set(ids))
