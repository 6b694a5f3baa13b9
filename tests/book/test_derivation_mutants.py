"""Damage the steps of the book's derivations, and see that they no longer pass."""

import random
from itertools import islice, pairwise
from pathlib import Path

import pytest

from mini_ml.course import DerivationError, FormulaError, derive
from mini_ml_book.notebooks import derivations
from tests import BOOK
from tests.course.random_steps import mutants, passes
from tests.plugin import sampled

NOTEBOOKS = [path for path in sorted(BOOK.glob("*.ipynb")) if "derive(" in path.read_text("utf-8")]
# A mutant can be true, as when a bound is made looser. Each has a line: chapter | step | reason.
LISTED = Path(__file__).with_name("true_mutants.txt").read_text("utf-8")
TRUE = [line.split(" | ") for line in LISTED.splitlines()]


def steps(path):
    for task in derivations(path):
        options = task["context"] | {key: task[key] for key in ("symbols", "solve_for")}
        for (_, before, _), (relation, after, _) in pairwise(task["lines"]):
            yield before, relation, after, options


def plainly_false(before, relation, after, options):
    """A step that is false if the book's is true, by no more than a trace where that will do."""
    if options.get("solve_for"):
        return "=", f"{after} + 1e-9"
    if relation == "=":
        return "=", f"({after})*(1 + 1e-9) + 1e-9" if not options.get("shapes") else f"2*({after})"
    return {"<": ">", ">": "<"}[relation[0]], after


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
@pytest.mark.parametrize("every", sampled([10, 1], lambda every: every > 1), ids=["sample", "all"])
def test_no_damaged_step_of_the_book_passes(path, every):
    tried, refuted, survivors = 0, 0, set()
    for before, relation, after, options in islice(steps(path), 0, None, every):
        if after != "[0, 0]":  # twice that is still true
            false = plainly_false(before, relation, after, options)
            assert not passes(before, (*false, ""), **options), (before, false)
        for mutant in islice(mutants(after, random.Random(after)), 2):
            tried += 1
            try:
                derive(before, (relation, mutant, ""), **options)
                survivors.add(f"{before} {relation} {mutant}")
            except (DerivationError, FormulaError) as error:
                if "It is false. " in str(error):
                    refuted += 1
                    if refuted % 4 == 1:  # what numbers refute, the prover must refuse unaided
                        assert not passes(before, (relation, mutant, ""), numeric=False, **options)
    listed = {step for chapter, step, _ in TRUE if chapter == path.stem[:2]}
    unexplained = "\n".join(f"{path.stem[:2]} | {step} | " for step in sorted(survivors - listed))
    assert not unexplained, f"Fix the prover, or say why each of these is true:\n{unexplained}"
    assert tried and refuted >= tried // 3
    if every == 1:
        assert not listed - survivors, "These are listed as true, but refused or no longer made."
