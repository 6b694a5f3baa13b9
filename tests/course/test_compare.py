import subprocess
import sys

import pytest

from mini_ml.course import FormulaError
from mini_ml_book.proofs.compare import difference


@pytest.mark.parametrize(
    ("answer", "expected", "given"),
    [
        ("p - p^2", "p*(1 - p)", []),
        ("exp(z)/(1 + exp(z))", "1 - 1/(1 + exp(z))", []),
        ("2*log(x)", "log(x^2)", ["x > 0"]),
        ("x^2/x", "x", []),
        ("1 - b", "a", ["a + b == 1"]),
    ],
)
def test_equal_formulas_have_no_difference(answer, expected, given):
    assert difference(answer, expected, given=given) is None


@pytest.mark.parametrize(
    ("answer", "expected", "given", "words"),
    [
        ("p", "p^2", ["p in (0, 3)"], "At $p = 3$ your formula gives $3$, but it should give $9$."),
        ("2*log(x)", "log(x^2)", [], "your formula is not defined"),
        ("0.3333333333*x", "x/3", [], "should give"),
        ("abs(x - 1000)", "1000 - x", [], "At $x = 10"),
        ("1", "indicator(x > 0)", ["x >= 0"], "At $x = 0$"),
    ],
)
def test_a_difference_is_shown_at_a_point_that_meets_the_assumptions(
    answer, expected, given, words
):
    assert words in difference(answer, expected, given=given)


def test_a_forgotten_star_is_named():
    with pytest.raises(FormulaError, match=r"put \* after p"):
        difference("p(1 - p)", "p*(1 - p)")


def test_the_numerical_check_does_not_load_sympy():
    code = "import sys, mini_ml_book.proofs.compare; sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
