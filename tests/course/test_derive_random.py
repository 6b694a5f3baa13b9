"""Seeded steps and seeded nonsense. For a long run: python -m tests.course.random_steps 10000."""

import contextlib
import random

import pytest

from mini_ml.course import FormulaError
from mini_ml_book.proofs.working.formula import TypedFormula
from tests.course.random_steps import passes, trial, true_step

WORDS = r"""x p y 0 1 2 0.5 1e99 1e999 999999 e pi oo + - * / ^ ** @ ( ) ( ) [ ] , ' .T == < in exp(
log( sqrt( abs( max( floor( factorial( binomial( erf( cos( eye( inv( det( norm( diag( diff( grad(
Sum( Integral( Limit( indicator( ,(x,1,9)) ,x) f( x[ lambda " # \ _ ² − 1j None : ... {"""
FORMS = """(_+_) (_-_) (_*_) (_/_) (_^_) (_@_) -_ _.T [_,_] exp(_) log(_) sqrt(_) abs(_) max(_,_)
f(_) floor(_) factorial(_) binomial(_,_) erf(_) cos(_) eye(_) inv(_) det(_) norm(_) diag(_) v[_]
trace(_) diff(_,x) grad(_,x) hessian(_,x) f'(_) Sum(_,(i,_,_)) Product(_,(i,1,_))
Integral(_,(t,_,_)) Limit(_,t,_) indicator(_<_) kronecker(_,_)"""
ATOMS = "x x p p i t n 0 1 2 (-1) 0.5 99 1e30 1e-30 e oo"
WORDS, FORMS, ATOMS = [*WORDS.split(), "\0"], FORMS.split(), ATOMS.split()


def nonsense(seed):
    """Random words, a good formula with a slip of the hand, or good syntax with no sense."""
    rng = random.Random(seed)

    def tree(depth):
        if depth == 0 or rng.random() < 0.2:
            return rng.choice(ATOMS)
        first, *rest = rng.choice(FORMS).split("_")
        return first + "".join(tree(depth - 1) + piece for piece in rest)

    if seed % 4 == 0:
        return "".join(rng.choices(WORDS, k=rng.randint(0, 9)))
    if seed % 4 == 1:
        text = true_step(rng)[0]
        at = rng.randrange(len(text))
        return text[:at] + rng.choice(WORDS) + text[at + rng.randint(0, 2) :]
    return tree(rng.randint(1, 4))


def test_no_damaged_step_passes_and_nearly_every_true_one_does():
    outcomes = [trial(seed) for seed in range(160)]
    assert [step for what, step in outcomes if what.startswith("false") and "passed" in what] == []
    assert sum(what == "true and passed" for what, _ in outcomes) >= 38  # of 40


def test_nonsense_gets_a_verdict_or_a_message_and_never_a_raw_error():
    for text in map(nonsense, range(200)):
        with contextlib.suppress(FormulaError):
            assert not TypedFormula(text, "x", ["x", "p"], ["0 < p < 1"]).equals("x + 1.2345*p")
        assert not passes(text, ("x + 1.2345*p", ""), given="0 < p < 1"), text


@pytest.mark.parametrize(
    "text",
    [
        "9^9^9^9",
        "exp(exp(exp(exp(exp(x^2 + 9)))))",
        "factorial(10^9)",
        "binomial(10^9, 10^8)",
        "Sum(Sum(i*j, (i, 1, 10^9)), (j, 1, 10^9))",
        "det(eye(10^6))",
        "1e999999999",
        "(" * 500 + "x" + ")" * 500,
        "-" * 1900 + "x",
        "x" + "+x" * 900,
        "9" * 5000,
    ],
    ids=lambda text: text[:20],
)
def test_what_is_too_large_is_refused_and_not_worked_out(text):
    with pytest.raises(FormulaError):
        TypedFormula(text, "x", ["x"], []).equals("x")
    assert not passes(text, ("x", ""))
