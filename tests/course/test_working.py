"""A reader's own working. Each true or false line was worked out by hand."""

import re

import pytest

from mini_ml.course import DerivationError, derive
from mini_ml_book import display
from mini_ml_book.proofs.working.formula import TypedFormula
from mini_ml_book.proofs.working.marking import mark
from mini_ml_book.proofs.working.task import Task
from tests.course.test_derive_random import nonsense

SIGMA = {"sigma(z)": "1 / (1 + exp(-z))"}
SHARES = ["p[k] > 0", "Sum(p[k], (k, 1, K)) == 1"]
BELL = {"p(x)": "exp(-(x - mu)^2 / (2*sigma^2)) / (sqrt(2*pi) * sigma)"}


def task(*lines, called="", symbols=None, where=None, given=(), **more):
    steps = [[*(line if isinstance(line, tuple) else ("=", line)), ""] for line in lines]
    context = {"where": where or {}, "given": given, **more}
    return Task(
        {"lines": steps, "called": called, "symbols": symbols or {}, "context": context, "id": ""}
    )


SLOPE = task("sigma'(z)", "exp(-z) / (1 + exp(-z))^2", "sigma(z) * (1 - sigma(z))", where=SIGMA)
LOGIT = task("log(p/(1 - p)) == z", "p/(1 - p) == exp(z)", "p == 1/(1 + exp(-z))", given=["0<p<1"])
ENTROPY = task(
    "-Sum(p[k] * log(p[k]), (k, 1, K))",
    ("<=", "log(K) + Sum(1/K - p[k], (k, 1, K))"),
    "log(K)",
    given=SHARES,
    called="H(p)",
)
GRADIENT = task(
    "partial(J, w[j])",
    "1/n * Sum((z[i] - y[i]) * partial(z[i], w[j]), (i, 1, n))",
    "1/n * Sum((z[i] - y[i]) * x[i, j], (i, 1, n))",
    where={"J": "Sum((z[i] - y[i])^2, (i, 1, n)) / (2*n)", "z[i]": "Sum(w[j]*x[i, j], (j, 1, d))"},
    given=["j in indices(d)"],
)
VARIANCE = task(
    "Integral((x - mu)^2 * p(x), (x, -oo, oo))",
    "sigma*sigma",
    "sigma^2",
    where=BELL,
    given=["sigma > 0"],
)
LIKELIHOOD = task(
    "log(p^k * q^(n*p))",
    "log(p^k) + log(q^(n*p))",
    "k*log(p) + n*p*log(q)",
    given=["p > 0", "q > 0"],
)
FALL = task("-a^2 - 1", ("<", "-a^2"), ("<=", "0"))
FORM = task(
    "(v + u).T @ v",
    "v.T @ (v + u)",
    "v.T @ v + u.T @ v",
    shapes={"u": "d", "v": "d"},
    sizes={"d": 2},
)


@pytest.mark.parametrize(
    ("task", "line"),
    [
        (SLOPE, "e^-z/(1+e^-z)^2"),
        (SLOPE, "= e^{-z} / (1 + e^{-z})²"),
        (SLOPE, "e⁻ᶻ·（1+e⁻ᶻ）^-2"),
        (SLOPE, "σ(z) − σ²(z)"),
        (SLOPE, "sigma - sigma^2   (multiply out)"),
        (SLOPE, "σ'(z) = d/dz [1/(1+e^-z)]"),
        (SLOPE, r"$\frac{d}{dz}\dfrac1{1+e^{-z}}$"),
        (SLOPE, "np.exp(-z) * sigmoid(z)**2  # the chain rule"),
        (LOGIT, "⇒ p = e^z - pe^z"),
        (LOGIT, r"p/(1-p) = e^z \implies p = e^z(1-p)"),
        (LOGIT, "so ln p - ln(1-p) = z, since p > 0"),
        (ENTROPY, "H = Σ p log(1/p)"),
        (ENTROPY, "≤ sum_j p_j (1/(K p_j) - 1) + log K"),
        (ENTROPY, "<= sum_k 1/K - p_k + p_k log K"),
        (ENTROPY, r"-\sum_{k=1}^{K} p_k \ln p_k"),
        (ENTROPY, "-sum(p[k] * log(p[k]) for k in range(K))"),
        (ENTROPY, "-Sum[p_k Log[p_k], {k, 1, K}] * (p_1 + ... + p_K)"),
        (ENTROPY, "-Σₖ pₖ log pₖ"),
        (GRADIENT, "1/2n sum_i ∂/∂w_j (z_i - y_i)^2"),
        (GRADIENT, r"\frac{1}{n}\sum_i (z_i - y_i)\frac{\partial z_i}{\partial w_j}"),
        (GRADIENT, "(Σ zi xij - Σ yi xij)/n"),
        (VARIANCE, "σ²/√(2π) ∫_-∞^∞ u² e^-u^2/2 du"),
        (VARIANCE, r"\sigma^2 \int p(x)\,dx"),
        (VARIANCE, "σ² [-e^(-r)]_0^inf"),
        (LIKELIHOOD, "k log p + log q^(np)"),
        (FORM, "‖v‖² + u'v"),
        (FORM, r"\mathbf{v}^\top \mathbf{v} + u_1v_1 + u_2v_2"),
    ],
)
def test_a_true_line_follows_however_it_is_typed(task, line):
    assert [marked["status"] for marked in mark(task, line).lines] == ["follows"]


@pytest.mark.parametrize(
    ("task", "working"),
    [
        (SLOPE, "let u = 1 + e^-z\ndu/dz = -e^-z\n\n-u^-2 u'\n(1 − σ(z))σ(z)"),
        (SLOPE, "e^-z/(1+e^-z)^2 = σ(1-σ)"),
        (SLOPE, "1 - σ = e^-z σ\n= e^-z/(1+e^-z)\n∴ σ' = σ(1-σ)"),
        (LOGIT, "1/p - 1 = e^-z\n(1 + e^-z)^-1 = p"),
        (LOGIT, "p = e^z/(1+e^z)\n= 1/(1+e^-z)"),
        (ENTROPY, "Σ p log(1/(Kp)) ≤ Σ (1/K - p)\n= 0\nH(p) ≤ Σ p log K\nlog K"),
        (GRADIENT, "∂z_i/∂w_j = x_ij\nΣ z_i x_ij/n - Σ y_i x_ij/n\n1/n Σ_m x_mj (z_m - y_m)"),
        (FALL, "≤ -1\n< 0"),
    ],
)
def test_any_sound_route_to_the_goal_is_right(task, working):
    assert mark(task, working).verdict == "right"


@pytest.mark.parametrize(
    "before",
    [
        "",
        "(1 - σ(z)) σ(z)",
        "σ(z)(1-σ(z)) + 0",
        "1 * σ(z)(1-σ(z))^1",
        "2σ(z)(1-σ(z))/2",
        "σ(z)(1-σ(z)) + z - z",
        "d/dz σ(z)",
        "let u = σ(z)(1-σ(z))\nu",
        "1 + 1 = 2",
        "z + z = 2z",
        "σ(z) = σ(z) + 0",
        "σ(1-σ)\ne^-z/(1+e^-z)^2",
    ],
)
def test_a_jump_to_the_goal_earns_nothing_however_it_is_padded(before):
    report = mark(SLOPE, f"{before}\nσ(z)(1-σ(z))")
    assert report.verdict == "wrong"
    assert "no line shows how" in report.remark


def test_a_line_may_be_undefined_at_an_edge_but_not_over_a_stretch():
    assert mark(SLOPE, "z σ'(z) / z").verdict == "open"
    assert "not defined" in mark(SLOPE, "exp(log(z)) σ'(z) / z").remark
    assert not TypedFormula("|x - 1000|", "1000 - x", ["x"], []).equals("1000 - x")
    assert mark(SLOPE, "0.3333333333 * 3 σ'(z)").verdict == "wrong"


def test_true_lines_that_stop_short_of_the_goal_are_not_right():
    assert mark(SLOPE, "e^-z/(1+e^-z)^2\nσ - σ^2").verdict == "open"
    assert "needs that sign" in mark(FALL, "≤ -1\n≤ 0").remark
    assert "leads away" in mark(ENTROPY, "≥ 0").remark


@pytest.mark.parametrize(
    ("task", "working", "words"),
    [
        (SLOPE, "-e^-z/(1+e^-z)^2", "Line 1 does not follow. The sign is wrong."),
        (SLOPE, "d/dz 1/(1+e^-z)\n-1/(1+e^-z)^2\nz", "Line 2 does not follow. An inner derivative"),
        (SLOPE, "3e^-z/(1+e^-z)^2", "a factor of $3$ too many"),
        (SLOPE, "e^-z/(1+e^-z)^2 (log z)", "does not follow"),
        (SLOPE, "e^-z/1+e^-z", "does not follow"),
        (SLOPE, "log(-z^2 - 1)", "it is not defined"),
        (SLOPE, "let u = e^z\ndu/dz = z u", "Line 2 does not follow"),
        (LOGIT, "p = e^z(1+p)", "The sign is wrong in the term $p$"),
        (LOGIT, "(p/(1-p) - e^z)(z - 1) = 0", "your equation holds, but the one above does not"),
        (ENTROPY, "≥ log K", "the wrong way round"),
        (ENTROPY, "log K", r"begin with $\le$"),
        (ENTROPY, "≤ 0.9 log K", "does not follow"),
        (ENTROPY, "< log K", "The two can be equal"),
        (GRADIENT, "Σ (z_i - y_i) x_ij", "a factor of $n$ too many"),
        (GRADIENT, "1/n Σ z_i x_ij", "A term is missing"),
        (LIKELIHOOD, "k log p", "A term is missing"),
        (VARIANCE, "σ² ∫ e^-u^2/2 du", "does not follow"),
    ],
)
def test_the_first_false_line_is_named_with_its_slip(task, working, words):
    report = mark(task, working)
    assert report.verdict == "wrong"
    assert words in report.remark


@pytest.mark.parametrize(
    ("task", "line", "words"),
    [
        (SLOPE, "e^-x", "`x` is not a name here. You can use `σ(z)`, `z`."),
        (SLOPE, "foo(z)", "`foo` is not a name here"),
        (SLOPE, "(1 + e^-z", "brackets do not match"),
        (SLOPE, "exp(exp(exp(99)))", "too large"),
        (SLOPE, "σ(" * 300 + "z" + ")" * 300, "too deeply nested"),
        (SLOPE, "z+" * 600, "at most 1000 characters"),
        (ENTROPY, "p_k log p_k", "$k$ stands outside any sum"),
        (ENTROPY, "sum_{k=1}^{10^9} p_k", "cannot be worked out"),
        (LOGIT, "p", "Each line here is an equation"),
    ],
    ids=lambda value: str(value)[:20] if isinstance(value, str) else "",
)
def test_what_cannot_be_read_or_worked_out_is_never_called_false(task, line, words):
    [marked] = mark(task, line).lines
    assert marked["status"] == "unread"
    assert words in marked["remark"]


@pytest.mark.parametrize("task", [SLOPE, LOGIT, GRADIENT, FORM], ids=range(4))
def test_nonsense_gets_a_verdict_and_never_a_tick_or_a_raw_error(task):
    for text in map(nonsense, range(100)):
        assert mark(task, f"{text}\n{text} = {text[::-1]}").verdict != "right"


def test_a_counterexample_can_be_checked_by_hand():
    with pytest.raises(DerivationError) as refusal:
        derive("Sum(p[k]^2, (k, 1, K))", ("Sum(p[k], (k, 1, K))^3 / 2", ""), given=SHARES)
    for words in (str(refusal.value), mark(ENTROPY, "Σ p_k^2").remark):
        at = re.search(r"At (.*?) the (left|start)", words)[1]
        assert re.search(r"K = [23]\b", at)
        assert not re.search(r"\d{3}", at)


def test_only_the_lines_asked_for_are_checked_but_all_are_typeset():
    report = mark(SLOPE, "σ - σ^2\nz²", checked=1)
    assert [(line["status"], line["tex"]) for line in report.lines][1] == ("", "= z^{2}")


def test_an_id_depends_on_the_start_and_the_goal_alone():
    other = task("sigma'( z )", "sigma(z) - sigma(z)^2", "sigma(z)*(1-sigma(z))", where=SIGMA)
    assert other.id == SLOPE.id != LOGIT.id


def test_a_notebook_gets_the_verdict_and_the_hints_in_order(monkeypatch):
    shown = []
    square = derive("(a + b)^2", ("(a + b)*(a + b)", "a square"), ("a^2 + 2*a*b + b^2", "expand"))
    monkeypatch.setattr(display, "listeners", [lambda data, _: shown.append(data["text/markdown"])])
    square.attempt("")
    square.attempt("\n  (b + a)(b + a)\n  a² + b²\n", hints=1)
    square.attempt("(b + a)(b + a)", hints=2)
    blank, wrong, unfinished = shown
    assert blank.startswith("○ **This derivation is not answered yet.**")
    assert wrong.startswith("✗ **Not yet.** Line 2 does not follow. A term is missing")
    assert "Hint: expand." in wrong
    assert "next line" not in wrong
    assert r"next line: $= a^{2} + 2\,a\,b + b^{2}$" in unfinished
