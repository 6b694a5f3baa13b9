"""Each exercise in a chapter is marked rightly."""

import re

import numpy as np
import pytest

from mini_ml.course import check_answer
from mini_ml_book.exercises import exercises, find, labs
from mini_ml_book.marking.kinds import Code, Number
from mini_ml_book.notebooks import exercise_cells, prose
from tests import BOOK

CHAPTERS = [BOOK / "refresher.ipynb", *sorted(BOOK.glob("[0-9][0-9]-*.ipynb"))]
STEPS = {number: step for lab in labs().values() for number, step in lab.steps.items()}
EVERYTHING = exercises() | STEPS
every_chapter = pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda path: path.stem)


def numbers(chapter):
    return [number for number in exercises() if number.startswith(f"{CHAPTERS.index(chapter)}.")]


@every_chapter
def test_each_solution_passes_and_each_blank_does_not(chapter, capsys):
    found = exercise_cells(chapter).values()
    for cell in found:
        names = {"np": np, "check_answer": check_answer}
        exec(cell.source, names)
        assert "not answered yet" in capsys.readouterr().out, cell.id
        exec(cell.solved, names)
        assert "✓ **Right.**" in capsys.readouterr().out, cell.id
    assert [cell.id for cell in found] == numbers(chapter)
    assert 3 <= len(found) <= 6


@pytest.mark.parametrize("number", EVERYTHING)
def test_each_likely_mistake_gets_its_own_hint(number):
    exercise = EVERYTHING[number]
    assert exercise.mistakes
    for wrong, hint in exercise.mistakes:
        answer = exercise.mistaken(wrong) if isinstance(exercise, Code) else wrong
        verdict, remark = exercise.mark(answer)
        assert verdict == "wrong", hint
        assert hint in remark
        assert not re.search(r"Node\(.*Node\(|feature=|x\[-1\] [<>=]| at 0x", remark)


@pytest.mark.parametrize("number", [n for n in EVERYTHING if isinstance(EVERYTHING[n], Number)])
def test_a_number_passes_when_rounded_as_asked_and_not_when_its_last_digit_is_two_off(number):
    exercise = EVERYTHING[number]
    rounded = np.round(np.ravel(exercise.answer), exercise.decimals)
    assert exercise.mark(rounded)[0] == "right"
    for error in 2 * 10.0**-exercise.decimals * np.eye(len(rounded)):
        assert exercise.mark(rounded + error)[0] == exercise.mark(rounded - error)[0] == "wrong"


@pytest.mark.parametrize("number", EVERYTHING)
def test_an_id_begins_with_the_number_of_its_modules_chapter_or_lab(number):
    assert re.fullmatch(r"0\.\d+|(lab)?[1-9]\d*[a-z]?\.\d+", number)
    assert find(number) is EVERYTHING[number]


@pytest.mark.parametrize("number", ["0.1", "0.2"])
def test_the_self_test_names_the_section_of_each_wrong_answer_and_no_other(number):
    text, right = prose(CHAPTERS[0]), find(number).answer
    questions = text.split(f"**Exercise {number}.**")[1].split("<details>")[0]
    links = re.findall(r"\(\[(.+)\]\(#(.+)\)\)$", questions, re.M)
    assert len(links) == len(right)
    for at, (heading, anchor) in enumerate(links):
        assert re.search(rf'<a id="{anchor}"></a>\s+#+ {heading}\n', text)
        verdict, remark = find(number).mark([*right[:at], 0, *right[at + 1 :]])
        assert verdict == "wrong" and remark.endswith(f"**Read:** *{heading}*.")
