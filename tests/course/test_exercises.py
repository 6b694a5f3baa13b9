import re
import subprocess
import sys

import numpy as np
import pytest
import sympy as sp

import mini_ml
from mini_ml.course import check_answer
from mini_ml_book.exercises import find
from mini_ml_book.marking.generators import numbers
from mini_ml_book.marking.kinds import Code

DOUBLE = Code(lambda x: 2 * x, "hint", [], inputs=lambda rng, n: (numbers(rng, n),))


def loss(z, y):
    return np.mean(np.logaddexp(0, z) - y * z)


def largest_square(x, y):
    values = np.unique(x)
    middles = (values[1:] + values[:-1]) / 2
    return middles[np.argmax([np.sum(y[x < t] - y.mean()) ** 2 for t in middles])]


def outside_code(remark):
    return re.sub(r"`[^`\n]+`", "", remark.partition("```python")[0])


@pytest.mark.parametrize(
    ("number", "answer"),
    [
        ("1.1", [True, False, "Yes."]),
        ("1.1", "yes, no, yes"),
        ("2.1", 0.731),
        ("2.1", np.array([0.73106])),
        ("2.2", sp.Rational(3, 7)),
        ("2.2", 0.428),
        ("2.3", "p(1-p)(1-2p)"),
        ("2.3", "2p³ − 3p² + p"),
        ("2.3", "ｐ（１－ｐ）×［1－2p］"),
        ("2.3", "σ''(z) = p·(1 - p)·(1 - 2 p)"),
        ("2.3", sp.sympify("p - 3*p**2 + 2*p**3")),
        ("1.3", "n = ε(1 − ε)/s²"),
        ("3.1", (0.8, 0.2)),
        ("3.3", "eta = 2/(a + A)"),
        ("3.3", r"$\eta = \frac{2}{a + A}$"),
        ("3.4", "theta - 1 + 2*math.exp(-theta)"),
        ("3.4", "θ - 1 + 2e^-θ"),
        ("4.3", "qr + (1-q)s"),
        ("5.3", "np.log(m) + 1"),
        ("5.3", "1 + ln m"),
        ("5.3", "1 + log(m, 2) * log(2)"),
        ("5.4", "-log(abs(1 - rho^2))/2"),
        ("5.4", "-½ log|1 - ρ²|"),
        ("6.3", "np.log1p((K-1) * np.exp(-a))"),
        ("8.2", " (c) "),
        ("9.1", ["Multi label", "multi-class", "multioutput"]),
        ("11.4", "abg^2/(a+b)"),
        ("14.4", "log(π₀/(c·π₁))/Δ"),
        ("14.4", "(log(pi0) - log(c pi1))/Delta"),
        ("14.4", "log((1 - pi_1)/(c*pi_1))/Delta"),
        ("17.3", "p > g/(g + sA)  # refuse"),
        ("17.1", ["b, d"]),
        ("10.2", "No Yes Yes"),
        ("15.3", "x²/2 − x²/(2v) − log(v)/2"),
        ("15.3", "x^2/2 - x^2/2v - 1/2 log v"),
        ("15.5", lambda X, y: mini_ml.LinearDiscriminantAnalysis().fit(X, y).coef_),
        ("17.1", {"D", "b"}),
    ],
)
def test_a_right_answer_passes_however_it_is_written(number, answer):
    assert find(number).mark(answer) == ("right", "")


@pytest.mark.parametrize(
    ("number", "answer", "remark"),
    [
        ("1.1", ["yes"], "a list of 3 answers"),
        ("2.1", 0.73, "Close: give three decimals"),
        ("2.1", 73.1, "percentage"),
        ("2.1", (0, 731), "a point before"),
        ("2.1", np.nan, "Work out the score"),
        ("2.1", "half", "one number"),
        ("2.1", None, "one number"),
        ("2.1", 0.731 + 1j, "one number"),
        ("3.1", 1, "a list of 2 numbers"),
        ("2.1", [np.zeros((2, 2)), np.zeros((2, 3))], "one number"),
        ("2.3", "9^9^9^9", "too large"),
        ("2.4", lambda z, y: (nest := []).append(nest) or nest, "cannot be compared"),
        ("3.1", [[1, 2], [3]], "a list of 2 numbers"),
        ("4.1", [0.375, 0.6, 0.46], "Close: give three decimals"),
        ("4.1", [0.375, 0.9, 0.462], "Look again at number 2"),
        ("11.3", 0.026, "last digits are off"),
        ("2.3", "-(2p - 1)", "Multiply it by"),
        ("2.3", "q*(1 - q)", "`q` is not a name here. You can use `p`."),
        ("2.3", "p*(1 - p", "brackets do not match"),
        ("2.3", "p +", "missing at the end"),
        ("2.3", "p2", "before `2`"),
        ("2.3", "0,5*p", "with a point"),
        ("2.3", "p % 2", "cannot hold `%`"),
        ("2.3", "exp(p, 2)", "takes one value"),
        ("2.3", "1/0", "chain rule"),
        ("2.3", "(" * 400 + "p" + ")" * 400, "too deeply nested"),
        ("2.3", lambda p: p, "as text"),
        ("5.3", "1 + log(m, 2)", "We read that as"),
        ("2.4", lambda z, y: np.mean(np.logaddexp(0, z)), "labels count too"),
        ("2.4", lambda z, y: loss(z, y) + 2e-7, "difference is small"),
        (
            "2.4",
            lambda z, y: np.logaddexp(0, z) - y * z,
            "shape `(2,)`, but should give one number",
        ),
        ("2.4", lambda z, y: str(loss(z, y)), "should give"),
        ("2.4", lambda z, y: z[99], "raised `IndexError"),
        ("2.4", lambda z, y: z[..., len(z) / 2], "raised `IndexError"),
        ("2.4", lambda z, y: sys.exit(), "raised `SystemExit"),
        ("2.4", lambda z, y: None, "returned nothing"),
        ("2.4", 4, "the function itself"),
        ("11.5", largest_square, "size of each side"),
        ("17.5", lambda p, bought, n: 10 * min(n, bought.sum()) - n, "should give"),
    ],
    ids=lambda value: str(getattr(value, "__name__", value))[:20],
)
def test_a_wrong_answer_gets_a_remark_and_never_an_exception(number, answer, remark):
    verdict, text = find(number).mark(answer)
    assert verdict == "wrong"
    assert remark in text


def test_code_may_return_a_list():
    assert DOUBLE.mark(lambda x: list(x + x)) == ("right", "")


def test_the_case_shown_is_the_smallest_that_fails_and_can_be_pasted():
    names = {"np": np}
    remark = DOUBLE.mark(lambda x: 2 * x * (len(x) < 7))[1]
    exec(re.search(r"```python\n(.*)```", remark, re.S)[1], names)
    assert len(names["x"]) == 7


@pytest.mark.parametrize("error", [1e-3, 1e-5, 1e-7])
@pytest.mark.parametrize("place", [0, 11])
def test_what_was_given_never_looks_like_what_was_wanted(error, place):
    remark = DOUBLE.mark(lambda x: 2 * x + error * (np.arange(len(x)) == place))[1]
    gave, wanted = re.search(r"gave `(.*?)`.*should give `(.*?)`", remark).groups()
    assert gave != wanted


def test_only_the_shown_case_prints(capsys):
    DOUBLE.mark(lambda x: print(len(x)) or 2 * x * (len(x) < 3))
    assert capsys.readouterr().out == "3\n"


def test_where_several_results_are_right_each_passes():
    demand = {"give the place of a largest entry": lambda got, case: case.x[got] == max(case.x)}
    exercise = Code(
        lambda x: x.argmax(),
        "",
        [],
        inputs=lambda rng, n: (rng.integers(3, size=n),),
        should=demand,
    )
    assert exercise.mark(lambda x: np.flatnonzero(x == x.max())[-1])[0] == "right"
    for wrong in (lambda x: x.argmin(), lambda x: "first"):
        assert "but should give the place of a largest entry." in exercise.mark(wrong)[1]


def test_what_a_reader_writes_stays_inside_code_spans():
    text = "`` <b>x</b>\n\n# [a](b) ``` <i> `"

    def raises(x):
        raise ValueError(text)

    raises.__name__ = text
    remarks = [DOUBLE.mark(f)[1] for f in (raises, lambda x: text, lambda x: {text: text})]
    remarks += [find("2.3").mark(formula)[1] for formula in (text, "p `", "p <b>", "_p_")]
    for remark in remarks:
        assert not re.search(r"[<>#`\[_]", outside_code(remark)), remark


@pytest.mark.parametrize(
    ("number", "answer"),
    [
        ("2.1", ...),
        ("3.1", [1, ...]),
        ("2.3", "..."),
        ("2.4", lambda z, y: ...),
        ("2.4", lambda z, y: np.mean(z - ...)),
    ],
)
def test_dots_mean_not_answered(number, answer):
    assert find(number).mark(answer)[0] == "blank"


@pytest.mark.parametrize("number", ["2.99", "99.1", "lab3.99", "lab_data.1", "two"])
def test_an_unknown_exercise_is_an_error(number):
    with pytest.raises(ValueError, match=f"no exercise '{number}'"):
        check_answer(number, 1)


def test_marking_imports_only_numpy_until_a_formula_is_given():
    program = """
import sys, numpy.random
before = set(sys.modules)
def libraries():
    names = {name.partition(".")[0] for name in set(sys.modules) - before}
    return names - {"numpy", "mini_ml", "mini_ml_book", *sys.stdlib_module_names}
from mini_ml_book.marking.kinds import Formula
from mini_ml_book.exercises import exercises, labs
labs()
for exercise in exercises().values():
    exercise.mark("..." if isinstance(exercise, Formula) else exercise.answer)
assert not libraries(), libraries()
assert exercises()["2.3"].mark("p")[0] == "wrong"
assert libraries() <= {"mpmath", "gmpy2"}, libraries()
"""
    subprocess.run([sys.executable, "-c", program], check=True)
