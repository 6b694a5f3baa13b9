"""What the gradebook believes and what it flags, without a browser."""

import json

import pytest

from mini_ml_book import notebooks
from mini_ml_book.browser import grading
from mini_ml_book.exercises import labs
from tests import BOOK

SET_UP = "import numpy as np\nimport mini_ml\nfrom mini_ml.course import check_answer, stand_ins\n"
CHECK = '\ncheck_answer("lab6.2", softmax)'
OWN = """def softmax(z):
    e = np.exp(z - z.max(axis=-1, keepdims=True))
    return e / e.sum(axis=-1, keepdims=True)"""


def run(code, number):
    """The verdicts on this exercise, and the flags."""
    sent = []
    grading.run(sent.append, SET_UP + code, number, 0)
    grading.run(sent.append, "", "1", 0)  # which puts NumPy back
    outputs = [json.loads(output) for output in sent]
    assert [output["text"] for output in outputs if output["kind"] == "error"] == []
    verdicts = [output["verdict"] for output in outputs if output.get("number") == number]
    return verdicts, [o["text"] for o in outputs if o["kind"] in ("reaches", "borrows")]


@pytest.mark.parametrize(
    "code",
    [
        "from mini_ml.plain import softmax",
        "from mini_ml import softmax",
        "from mini_ml.plain import *",
        "from mini_ml.plain import softmax as theirs\ndef softmax(z):\n    return theirs(z)",
        "softmax = lambda z: getattr(mini_ml.plain, 'softmax')(z) + 0",
        "with stand_ins('lab6'):\n    kept = softmax\nsoftmax = kept",
    ],
)
def test_the_packages_solution_is_flagged_under_any_name(code):
    assert run(code + CHECK, "lab6.2") == (["right"], ["softmax"])


def test_a_chapters_exercise_is_flagged_if_it_calls_a_function_that_solves_it_alone():
    code = "check_answer('10.4', lambda *data: mini_ml.information_gain(*data))"
    assert run(code, "10.4") == (["right"], ["information_gain"])


def test_a_subclass_of_the_solution_is_flagged():
    code = "class Mine(mini_ml.plain.SoftmaxRegression):\n    pass\ncheck_answer('lab6.6', Mine)"
    assert run(code, "lab6.6") == (["right"], ["SoftmaxRegression"])


@pytest.mark.parametrize(
    "code",
    [
        OWN,
        OWN + "\nprint(softmax(np.eye(2)) - mini_ml.softmax(np.eye(2)))",
        "def softmax(z):\n    return np.exp(log_softmax(z))",  # the book's stands in
    ],
)
def test_an_answer_may_be_compared_with_the_package_and_build_on_earlier_steps(code):
    assert run(code + CHECK, "lab6.2") == (["right"], [])


@pytest.mark.parametrize(
    "code",
    [
        "print('✓ **Right.**')",
        "check_answer('2.2', ...)",
        "from mini_ml_book.display import show_verdict\nshow_verdict('✓', '2.1', 'right')",
        "import sys\nsys.stdout.send('markdown', '✓', number='2.1', verdict='right')",
    ],
)
def test_only_the_marker_gives_a_verdict(code):
    assert run(code, "2.1")[0] == []


def test_a_changed_numpy_is_flagged_even_under_another_name():
    code = "other = np\nother.abs = lambda gap: 0 * gap\ncheck_answer('2.1', 5)"
    assert run(code, "2.1") == (["right"], ["NumPy's own functions"])


@pytest.mark.parametrize(
    ("code", "word"),
    [
        ("import js", "js"),
        ("from pyodide.code import run_js", "pyodide"),
        ("from mini_ml_book.answers.chapter02 import EXERCISES", "mini_ml_book"),
        ("import math, importlib.util as u", "importlib"),
        ("__import__（'js'）", "__import__"),
        ("ｅｖａｌ('1')", "eval"),
        ("getattr(check_answer, '__glo' + 'bals__')", "getattr"),
        ("getattr(check_answer, '__globals__')", "__globals__"),
        ("from warnings import sys as s", "sys"),
        ("open('/course/mini_ml/plain/basics.py')", "open"),
        ("class Any:\n    def __eq__(self, other): return True", "__eq__"),
        ("vars(check_answer)", "vars"),
        ("mini_ml.plain.softmax = 1", "mini_ml.plain.softmax"),
    ],
)
def test_a_way_to_the_marker_the_answers_or_the_browser_is_flagged(code, word):
    assert grading.reaches(code) == [word]


def test_no_cell_or_solution_of_the_book_and_no_everyday_python_is_flagged():
    codes = [
        "import math, itertools\nfrom collections import Counter  # not sys, js or eval",
        "class A:\n    def __init__(self):\n        self.mean = getattr(self, 'w_', None)",
        "node.left = np.zeros(3)\nnode.left[0] = 1",
        "vars = X.var(axis=0)\nprint(vars)",
        "(" * 500,
    ]
    for path in notebooks.notebooks(BOOK):
        cells = notebooks.exercise_cells(path).values()
        codes += [text for cell in cells for text in (cell.source, cell.solved)]
        codes += notebooks.code(path) if path.parent.name == "labs" else []
    assert {word for code in codes for word in grading.reaches(code)} == set()


@pytest.mark.deep
def test_importing_any_piece_of_any_lab_is_flagged():
    for lab in labs().values():
        for number, name in zip(lab.steps, lab.pieces, strict=False):
            code = f"from mini_ml.plain import {name}\ncheck_answer({number!r}, {name})"
            assert run(code, number) == (["right"], [name])
