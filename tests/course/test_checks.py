from types import SimpleNamespace

import numpy as np
import pytest

from mini_ml.course import check_close, checks, claim, claims
from mini_ml_book import checks as module


@pytest.fixture
def reader(monkeypatch):
    """A reader's notebook, whose count of cells the test can move on."""
    shell = SimpleNamespace(execution_count=1)
    monkeypatch.delenv(module.STRICT)
    monkeypatch.setattr(module, "running_cell", lambda: shell.execution_count)
    monkeypatch.setattr(module._state, "noted_cell", None)
    return shell


@pytest.mark.parametrize(
    ("actual", "expected"), [(1, 1 + 2e-9), (np.nan, np.nan), ([], []), ([1, 1], [[1], [1]])]
)
def test_check_close_refuses_a_gap_nan_nothing_and_unlike_shapes(actual, expected, reader):
    with pytest.raises(AssertionError):
        check_close("a claim", actual, expected)


def test_a_false_claim_fails_the_tests():
    with pytest.raises(AssertionError):
        claim(1 > 2)
    with pytest.raises(AssertionError):
        check_close("one is two", 1, 2, quoted=True)


def test_a_reader_gets_one_note_for_each_cell_with_a_false_claim_and_no_tick(reader, capsys):
    claim(2 > 1)
    assert capsys.readouterr().out == ""
    claim(1 > 2), claim(np.False_)
    reader.execution_count += 1
    with checks():
        check_close("one is two", 1, 2, quoted=True)
    assert capsys.readouterr().out.splitlines() == [module.NOTE] * 2


def test_a_claim_about_a_whole_array_must_say_any_or_all(reader):
    with pytest.raises(ValueError, match="ambiguous"):
        claim(np.array([True, False]))


def test_a_failure_among_gathered_checks_raises_and_later_checks_are_shown(capsys):
    with pytest.raises(AssertionError), checks():
        check_close("one is one", 1, 1)
        check_close("one is two", 1, 2)
    check_close("two is two", 2, 2, tol=0)
    assert capsys.readouterr().out == "✓ **Checked numerically** (exactly): two is two.\n"


UNWORKABLE = [
    lambda: {1: 0.3}[100] > 0,
    lambda: [0.3][1] > 0,
    lambda: np.allclose(np.ones(2), np.ones(3)),
    lambda: np.array([]).max() > 0,
    lambda: {}.get("leaf").size > 0,
    lambda: {}.get("leaf") > 0,
    lambda: 1 / len([]) > 0,
]


@pytest.mark.parametrize("statement", UNWORKABLE)
def test_a_claim_that_cannot_be_worked_out_gives_a_reader_one_note(statement, reader, capsys):
    with claims():
        claim(statement())
    with claims():
        claim(statement())
    assert capsys.readouterr().out.splitlines() == [module.NOTE]


@pytest.mark.parametrize("statement", UNWORKABLE)
def test_a_claim_that_cannot_be_worked_out_fails_the_tests_with_its_own_error(statement):
    with pytest.raises(Exception) as alone:
        statement()
    with pytest.raises(alone.type), claims():
        claim(statement())


def test_claims_hide_neither_wrong_code_nor_a_cell_that_has_not_run(reader):
    with pytest.raises(AssertionError), claims():
        check_close("one is two", 1, 2)
    with pytest.raises(NameError), claims():
        claim(eval("not_yet_defined"))
