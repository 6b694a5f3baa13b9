import pytest

from mini_ml_book.proofs.parse.syntax import FormulaError, parse
from mini_ml_book.proofs.render.latex import Typesetter

TEX = Typesetter({"x": 2, "theta": 1}, {"P": r"P(#1 \mid #2)"})


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("sigma(z)*(1 - sigma(z))", r"\sigma(z)\,\bigl(1 - \sigma(z)\bigr)"),
        ("1/a * (b/c)", r"\frac{1}{a} \cdot \frac{b}{c}"),
        ("a - (b - c)", "a - (b - c)"),
        ("(a + b) + (a + c)", "(a + b) + (a + c)"),
        ("(a + b)*c + a + c", r"(a + b)\,c + a + c"),
        ("a - (-b*c)", r"a - (-b\,c)"),
        ("-a^2", "-a^{2}"),
        ("(-a)^2", "(-a)^{2}"),
        ("(a^b)^c", "(a^{b})^{c}"),
        ("(a/b)^2", r"\left(\frac{a}{b}\right)^{2}"),
        ("2*3", r"2 \cdot 3"),
        ("-a/b", r"-\frac{a}{b}"),
        ("-(a + b)/c", r"-\frac{a + b}{c}"),
        ("-(a + b)*c/d", r"-\frac{(a + b)\,c}{d}"),
        ("(-a)/b", r"\frac{-a}{b}"),
        ("log(p)*q", r"(\log p)\,q"),
        ("log(p)^2", r"(\log p)^{2}"),
        ("log(p*q)", r"\log(p\,q)"),
        ("Sum(a[i], (i, 1, n))*c", r"\left(\sum_{i=1}^{n} a_{i}\right)\,c"),
        ("c*Integral(f(t) + 1, (t, 0, oo))", r"c\,\int_{0}^{\infty} \bigl(f(t) + 1\bigr)\,dt"),
        ("theta.T @ x[i] + x[i, j]", r"\boldsymbol{\theta}^{\top}\,\mathbf{x}_{i} + x_{ij}"),
        ("p_hat[k] + lam_0", r"\hat{p}_{k} + \lambda_{0}"),
        ("P(a, b)", r"P(a \mid b)"),
        ("partial(J, w, w)", r"\frac{\partial ^2J}{\partial w^2}"),
    ],
)
def test_a_formula_is_typeset_as_written_with_the_brackets_it_needs(formula, expected):
    assert TEX(parse(formula)) == expected


@pytest.mark.parametrize("formula", ["2x", "a % b", "'text'", "a.b", "[x for x in y]"])
def test_what_is_not_a_formula_is_refused(formula):
    with pytest.raises(FormulaError):
        TEX(parse(formula))
