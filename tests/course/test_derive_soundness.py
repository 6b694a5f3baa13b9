"""False steps of every known kind, and true steps close to them."""

import pytest

from mini_ml.course import DerivationError, FormulaError, derive
from mini_ml_book.proofs import check
from mini_ml_book.proofs.symbolic import steps

P = ["p[k] > 0", "Sum(p[k], (k, 1, K)) == 1"]
SOFTMAX = {"p[k]": "exp(z[k]) / Sum(exp(z[j]), (j, 1, K))"}
PAIR = {"shapes": {"u": "d", "v": "d"}, "sizes": {"d": 2}}
TWO = {"sizes": {"d": 2}}
X = {"solve_for": "x"}

# fmt: off
FALSE = [
    # signs of powers
    ("Sum((-1)^i, (i, 1, n))", ">", "0", {}),
    ("(1 - eta*a)^t", ">=", "0", {"given": ["t in indices(T)", "a > 0", "eta > 0"]}),
    ("Sum(x^i, (i, 1, n))", ">=", "0", {}),
    ("Sum(x^i, (i, 0, n))", "=", "Sum(x^i, (i, 1, n))", {}),
    ("1 - b^2", ">", "1 - b^2.00001", {"given": "b >= 0"}),
    ("(x^2)^(1/2)", "=", "x", {}),
    ("(a*b)^c", "=", "a^c*b^c", {"given": "a*b > 0"}),
    # two things that look alike
    ("Sum(x_i, (i, 1, n))", "=", "n*x_i", {}),
    ("partial(w[1]^2, w_1)", "=", "0", {}),
    ("diff(x_t, t)", "=", "0", {}),
    ("diff(a, b)", "=", "0", {"symbols": {"a": "b"}}),
    ("Integral(e^2, (e, 0, 1))", "=", "1/3", {}),
    ("partial(w(x + 1), w)", "=", "0", {}),
    ("A @ B", "=", "B @ A", {}),
    ("A.T", "=", "A", {}),
    ("x # + 1", "=", "x", {}),
    ("g(2)", "=", "3", {"where": {"f(t)": "t + x", "g(x)": "f(1)"}}),
    ("a", "=", "a", {"where": {"a": "b + 1", "b": "a"}}),
    # given equations
    ("f'(a)", "=", "0", {"given": "f(a) == 0"}),
    ("diff(f(a), a)", "=", "0", {"given": "f(a) == 0"}),
    ("diff(y, x)", "=", "0", {"given": "y == x^2"}),
    ("diff(y, x)", "=", "0", {"given": "x <= y <= x"}),
    ("partial(y, x)", "=", "0", {"given": ["y == z", "z == x^2"]}),
    ("Integral(y, (x, 0, 1))", "=", "y", {"given": "y == x^2"}),
    ("diff(z, p)", "=", "0", {"where": {"p": "exp(z)"}}),
    ("grad(a, b)", "=", "0", {"where": {"a": "x", "b": "2*x"}}),
    ("diff(x[k], k)", "=", "0", {}),
    ("diff(Sum(x[i], (i, 1, n)), n)", "=", "0", {}),
    ("k", "=", "1 - x[0]", {"given": "x[k] + k == 1"}),
    # assumptions that leak
    ("x", ">", "0", {"given": ["y in (1, -1)", "x > y"]}),
    ("Sum(d[j], (j, 1, d))", ">", "0", {}),
    ("f(b)", ">", "0", {"given": "f(a) > 0"}),
    ("f(1/2)", ">", "0", {"given": ["f(k) > 0", "a[k] > 0"]}),
    ("A[1, 2]", ">", "0", {"given": "A[i, i] > 0"}),
    ("x[n + 1]", ">", "0", {"given": ["j in indices(n)", "x[j] > 0"]}),
    ("Sum(x[i], (i, 0, n))", ">", "0", {"given": ["j in indices(n)", "x[j] > 0"]}),
    ("x[1]", ">", "0", {"given": ["x[n] > 0", "Sum(y[i], (i, 1, n)) > 0"]}),
    ("p[K + 1]", "<=", "1", {"given": P}),
    ("p[k]", "<=", "1", {"where": SOFTMAX}),
    ("m", ">", "0", {"where": {"S(m)": "Sum(i, (i, 1, m))"}}),
    ("(u[1] - v[1])^2", ">", "0", {"given": "u != v"} | PAIR),
    # limits, integrals, slopes and inverses that do not exist, or not everywhere
    ("Limit(m/(m + alpha), alpha, 0)", "=", "1", {"given": "m >= 0"}),
    ("Limit(exp(-a*t), t, oo)", "=", "0", {"given": "a >= 0"}),
    ("Limit(a^2*t/(a^2*t + 1), t, oo)", "=", "1", {}),
    ("Limit(cos(t), t, oo) - Limit(cos(t), t, oo)", "=", "0", {}),
    ("Limit(1/t, t, 0) + 1", "=", "Limit(1/t, t, 0)", {}),
    ("Integral(1/x, (x, 0, 1)) - Integral(1/x, (x, 0, 1))", "=", "0", {}),
    ("Integral(x, (x, -oo, oo))", "=", "0", {}),
    ("a*Integral(exp(-a*x), (x, 0, oo))", "=", "1", {"given": "a >= 0"}),
    ("Integral(f(x)^2 + 1, (x, a, b))", ">", "0", {}),
    ("f'(0)", "=", "1/2", {"where": {"f(z)": "max(0, z)"}}),
    ("f'(0)", "=", "0", {"where": {"f(z)": "abs(z)"}}),
    ("diff(abs(x), x)", "=", "1", {"given": "x >= 0"}),
    ("diff(sqrt(x^2), x)*x", "=", "abs(x)", {}),
    ("diff(kronecker(x, 0), x)", "=", "0", {}),
    ("diff(indicator(x > 0), x)", "=", "0", {}),
    ("A^(-1) @ A", "=", "eye(2)",
     {"where": {"A": "[[a, b], [b, a]]"}, "given": ["a > 0", "b > 0"]} | TWO),
    ("factorial(x + 1)", "=", "(x + 1)*factorial(x)", {}),
    # equations
    ("(x - 1)*(x^3 - 3*x + 1) == 0", "=", "x == 1", X),
    ("sqrt(x) == a", "=", "x == a^2", {"given": "x >= 0"} | X),
    ("cos(x) == 1", "=", "x*(x - 2*pi) == 0", X),
    ("(x - 1)*(exp(x) - a) == 0", "=", "x == 1", X),
    ("x^2 == a^2", "=", "x == a", X),
    ("(x - 1)*(exp(x) - x - 2) == 0", "=", "x == 1", X),
    ("b^x == b", "=", "x == 1", {"given": "b > 0"} | X),
    # sums
    ("Sum(1, (i, 1, x + 1/2))", "=", "x + 1/2", {"given": "x > 1"}),
    ("Sum(exp(a[i]), (i, 1, n - 1))", ">", "0", {}),
    ("Sum(Sum(a[i, j], (j, 1, i)), (i, 1, n))", "=", "Sum(Sum(a[j, i], (j, 1, i)), (i, 1, n))", {}),
    ("Sum(Sum(a[i, j], (j, 1, m)), (i, 1, n))", "=", "Sum(Sum(a[i, j], (j, 1, n)), (i, 1, m))", {}),
    ("Sum(Sum(B[i, j]*u[i]*v[j], (j, 1, n)), (i, 1, n))", "=",
     "Sum(Sum(B[i, j]*u[j]*v[i], (j, 1, n)), (i, 1, n))", {}),
    ("Sum(kronecker(i, j)*a[i], (i, 1, n - 1))", "=", "a[j]", {"given": "j in indices(n)"}),
    ("Sum(k^2, (k, 1, K))", "=", "K*(K + 1)/2", {}),
    ("Sum(a[i], (i, 1, n))", "=", "a[1]", {"given": "a[n + 1] == 0"}),
]

TRUE = [
    ("Sum(Sum(a[i, j], (j, 1, m)), (i, 1, n))", "=", "Sum(Sum(a[i, j], (i, 1, n)), (j, 1, m))", {}),
    ("Sum(u[i]*Sum(B[i, j]*v[j], (j, 1, n)), (i, 1, n))", "=",
     "Sum(v[i]*Sum(B[i, j]*u[j], (j, 1, n)), (i, 1, n))", {"given": "B[i, j] == B[j, i]"}),
    ("Sum(Sum(s[x]*q[y, x], (x, 1, N)), (y, 1, K))", "=", "Sum(s[x], (x, 1, N))",
     {"given": "Sum(q[y, x], (y, 1, K)) == 1"}),
    ("Sum(a[i], (i, 1, n + 1))", "=", "Sum(a[i], (i, 1, n)) + a[n + 1]", {}),
    ("Sum(a[i], (i, 1, n))", "=", "Sum(a[i], (i, 1, n - 1)) + a[n]", {}),
    ("Sum(a[i], (i, 0, n))", "=", "a[0] + Sum(a[i], (i, 1, n))", {}),
    ("Sum(k, (k, 1, K))", "=", "K*(K + 1)/2", {}),
    ("Sum(a[i] - a[i - 1], (i, 1, n))", "=", "a[n] - a[0]", {}),
    ("Product(a[i]/a[i - 1], (i, 1, n))", "=", "a[n]/a[0]", {"given": "a[i] > 0"}),
    ("p[k]", "<=", "1", {"where": SOFTMAX, "given": "k in indices(K)"}),
    ("-Sum(p[k]*log(p[k]), (k, 1, K))", ">=", "0", {"given": P}),
    ("2*sqrt(r*(1 - r))", "<=", "1", {"given": "0 <= r <= 1"}),
    ("p[k]*(1 - p[k])", ">=", "0", {"given": "0 <= p[k] <= 1"}),
    ("(1 - eta*a)^(2*t)", ">=", "0", {"given": "t in indices(T)"}),
    ("indicator(m <= 0)", "<=", "exp(-m)", {}),
    ("indicator(m <= 0)", "<=", "max(0, 1 - m)", {}),
    ("max(a, b) + min(a, b)", "=", "a + b", {}),
    ("abs(a + b)", "<=", "abs(a) + abs(b)", {}),
    ("diff(abs(w), w)", "=", "-1", {"given": "w < 0"}),
    ("f'(1)", "=", "1", {"where": {"f(z)": "max(0, z)"}}),
    ("diff(f(x)*g(x), x)", "=", "f'(x)*g(x) + f(x)*g'(x)", {}),
    ("Sum((y[i]*x[i])^2, (i, 1, n))", "=", "Sum(x[i]^2, (i, 1, n))", {"given": "y[i] in (-1, 1)"}),
    ("Sum((w[j] + x[j])^2, (j, 1, d))", "<=", "Sum(w[j]^2, (j, 1, d)) + Sum(x[j]^2, (j, 1, d))",
     {"given": "Sum(w[j]*x[j], (j, 1, d)) <= 0"}),
    ("Sum(y[i]*Sum(w[j]*x[i, j], (j, 1, d)), (i, 1, n))", ">=", "n*gamma",
     {"given": "y[i]*Sum(w[j]*x[i, j], (j, 1, d)) >= gamma"}),
    ("Sum(a[j]^2, (j, 1, d))*Sum(b[j]^2, (j, 1, d)) - Sum(a[j]*b[j], (j, 1, d))^2", "=",
     "1/2*Sum(Sum((a[j]*b[k] - a[k]*b[j])^2, (k, 1, d)), (j, 1, d))", {}),
    ("norm(u - v)", ">", "0", {"given": "u != v"} | PAIR),
    ("A^(-1) @ A", "=", "eye(2)",
     {"where": {"A": "[[a, b], [b, a]]"}, "given": "det(A) > 0"} | TWO),
    ("Limit(m/(m + alpha), alpha, 0)", "=", "1", {"given": "m > 0"}),
    ("Limit((c + alpha)/(N + V*alpha), alpha, oo)", "=", "1/V", {"given": ["N > 0", "V > 0"]}),
    ("Limit(exp(-a*t), t, oo)", "=", "0", {"given": "a > 0"}),
    ("Limit(-log(p), p, 0)", "=", "oo", {}),
    ("Integral(a*exp(-a*x), (x, 0, oo))", "=", "1", {"given": "a > 0"}),
    ("Integral(t^2*(1 - t)^5, (t, 0, 1))", "=", "1/168", {}),
    ("x^2 + y^2 + 1", "=", "2", {"given": "x^2 + y^2 == 1"}),
    ("a", "=", "1/2", {"given": ["a + b == 1", "a - b == 0"]}),
    ("sqrt(x) == a", "=", "x == a^2", {"given": ["x >= 0", "a >= 0"]} | X),
    ("log(x) - log(1 - x) == z", "=", "x == 1/(1 + exp(-z))", {"given": "0 < x < 1"} | X),
    ("2^x == 8", "=", "x == 3", X),
]

CONTRADICTIONS = [
    ["0 < p < 1/2", "0 < q < 1/2", "p + q == 1"],
    ["p > q", "q > r", "r > p"],
    ["p^2 + q^2 == -1"],
    ["exp(p) == 0"],
    ["p[k] > 1", "Sum(p[k], (k, 1, K)) == 1"],
    ["0 < K < 1", "Sum(p[k], (k, 1, K)) == 1"],
    ["f(a) > 0", "f(b) < 0", "a == b"],
]
# fmt: on


@pytest.fixture
def symbolic_only(monkeypatch):
    monkeypatch.setattr(check, "first_false_step", lambda *_: None)
    monkeypatch.setattr(check, "first_false_equation", lambda *_: None)


@pytest.fixture
def without_prover(monkeypatch):
    monkeypatch.setattr(steps, "has_sign", lambda *_: True)


@pytest.mark.parametrize(("first", "relation", "second", "options"), FALSE)
def test_the_prover_alone_refuses_a_false_or_ambiguous_step(
    first, relation, second, options, symbolic_only
):
    with pytest.raises((DerivationError, FormulaError)):
        derive(first, (relation, second, "false"), **options)


@pytest.mark.parametrize(("first", "relation", "second", "options"), TRUE)
def test_a_true_step_is_proved_for_every_size(first, relation, second, options):
    result = derive(first, (relation, second, "true"), **options)
    assert (result.strength == "proved") == ("sizes" not in options)


@pytest.mark.parametrize("given", CONTRADICTIONS)
def test_assumptions_that_cannot_all_hold_are_refused(given):
    with pytest.raises(FormulaError, match="cannot hold"):
        derive("1", ("1", "copy"), given=given)


@pytest.mark.parametrize(
    ("first", "relation", "second", "options", "words"),
    [
        ("Sum((-1)^i, (i, 1, n))", ">", "0", {}, "At n = 2 the left is 0 and the right is 0"),
        ("p*(1 - p)", ">", "0", {"given": "0 <= p < 1"}, "At p = 0 the left is 0"),
        ("Limit(m/(m + a), a, 0)", "=", "1", {"given": "m >= 0"}, "At m = 0 the left is 0"),
        ("f'(0)", "=", "1/2", {"where": {"f(z)": "max(0, z)"}}, "is not defined"),
        ("f(b)", ">", "0", {"given": "f(a) > 0"}, r"f\(.+\) = -"),
        ("Sum(p[k]^2, (k, 1, K))", "=", "1", {"given": P}, "At K = 2, p"),
        ("Integral(exp(-x^2), (x, -oo, oo))", "=", "pi", {}, "left is 1.772"),
        ("x/3", "=", "0.333333333333*x", {}, "It is false"),
        ("sqrt(x) == a", "=", "x == a^2", {"given": "x >= 0"} | X, "first equation fails"),
    ],
)
def test_the_numerical_check_alone_shows_a_counterexample(
    first, relation, second, options, words, without_prover
):
    with pytest.raises(DerivationError, match=words):
        derive(first, (relation, second, "false"), **options)


@pytest.mark.parametrize(
    ("first", "options", "cure"),
    [
        ("Sum(x_i, (i, 1, n))", {}, r"Write x\[i\]"),
        ("partial(w(x + 1), w)", {}, r"put \* after w"),
        ("diff(y, x)", {"given": "y == x^2"}, "Put that equation in where"),
        ("a", {"where": {"a": "b", "b": "a"}}, "round in a circle"),
        ("A @ B", {}, "Give it in shapes"),
    ],
)
def test_what_is_ambiguous_is_refused_with_the_way_to_write_it(first, options, cure):
    with pytest.raises(FormulaError, match=cure):
        derive(first, ("0", "any"), **options)


def test_an_example_shows_that_hard_assumptions_can_hold():
    step = "x - x", ("0", "cancel")
    given = ["floor(x) == 77*77", "cos(x*pi) == -1"]
    with pytest.raises(FormulaError, match="example="):
        derive(*step, given=given)
    derive(*step, given=given, example={"x": 5929})
    with pytest.raises(FormulaError, match="cannot hold"):
        derive(*step, given=given, example={"x": 5930})
