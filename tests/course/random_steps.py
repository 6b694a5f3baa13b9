"""Seeded steps that are true by construction, ways to damage them, and a judge in plain floats.

Run as a program with a number of steps, it prints what became of them.
"""

import ast
import contextlib
import io
import math
import random
import sys
from collections import Counter, defaultdict
from unittest.mock import patch

from mini_ml.course import DerivationError, FormulaError, derive
from mini_ml_book.proofs import check

GIVEN = {"a": "a > 0", "b": "b >= 0", "p": "0 < p < 1", "y": "y in (-1, 1)", "q": "q[i] > 0"}
# A, B and C are any numbers, P and Q positive ones, N is not negative, U and V depend on an index.
RULES = """
A*(B + C) = A*B + A*C
(A + B)^2 = A^2 + 2*A*B + B^2
(A - B)*(A + B) = A^2 - B^2
A/P + B/Q = (A*Q + B*P)/(P*Q)
log(P*Q) = log(P) + log(Q)
log(P/Q) = log(P) - log(Q)
log(P^A) = A*log(P)
exp(A - B) = exp(A)/exp(B)
sqrt(P*N) = sqrt(P)*sqrt(N)
sqrt(A^2) = abs(A)
(P*Q)^x = P^x*Q^x
max(A, B) + min(A, B) = A + B
y^2*A = A
A^2 + B^2 >= 2*A*B
A + N >= A
A - P < A
log(P) <= P - 1
exp(A) >= 1 + A
abs(A) >= A
A^2*p <= A^2
P/(P + Q) < 1
indicator(A > 0) <= exp(A)
Sum(A*U + V, (i, 1, n)) = A*Sum(U, (i, 1, n)) + Sum(V, (i, 1, n))
Sum(U + A, (i, 1, n)) = Sum(U, (i, 1, n)) + n*A
Sum(Sum(U*W, (j, 1, m)), (i, 1, n)) = Sum(Sum(U*W, (i, 1, n)), (j, 1, m))
Sum(u[i], (i, 1, n + 1)) = Sum(u[i], (i, 1, n)) + u[n + 1]
Sum(A*(u[i] - u[i - 1]), (i, 1, n)) = A*(u[n] - u[0])
Sum(Sum(kronecker(i, j)*w[i, j], (j, 1, n)), (i, 1, n)) = Sum(w[i, i], (i, 1, n))
Sum(U^2 + q[i], (i, 1, n)) > 0
Sum(q[i]*U^2, (i, 1, n)) >= 0
log(Product(q[i]*P, (i, 1, n))) = Sum(log(q[i]), (i, 1, n)) + n*log(P)
diff(A*t^3 + B*t, t) = 3*A*t^2 + B
diff(t*exp(A*t), t) = (1 + A*t)*exp(A*t)
diff(log(P + t^2), t) = 2*t/(P + t^2)
Integral(A*t^2 + B, (t, 0, x)) = A*x^3/3 + B*x
Limit((A + t)/(P + t), t, 0) = A/P
""".strip().splitlines()
PARTS = {
    "ABC": ["x", "z", "a", "b", "y", "2", "1/3", "(x - a)", "(x*z)", "(z + 1)", "(-x)", "cos(x)"],
    "PQ": ["a", "p", "3", "(1 - p)", "(a + b)", "exp(x)", "(1 + z^2)", "(a*p)"],
    "N": ["b", "x^2", "abs(z)", "(a*b)"],
    "UV": ["u[i]", "q[i]", "i", "(u[i] - x)", "exp(u[i])", "(-1)^i", "(u[i]*q[i])"],
    "W": ["w[i, j]", "u[j]", "(w[j, i] + u[i])", "exp(w[i, j])"],
}


def true_step(rng):
    rule = rng.choice(RULES)
    chosen = {name: rng.choice(parts) for names, parts in PARTS.items() for name in names}
    for name in "ABCPQNUVW":
        pieces = rule.replace("Product", "@").split(name)
        rule = f"({chosen[name]})".join(pieces).replace("@", "Product")
    relation = next(r for r in ("<=", ">=", "=", "<", ">") if f" {r} " in rule.replace("> 0)", ""))
    left, _, right = rule.rpartition(f" {relation} ")
    return left, relation, right


def mutants(formula, rng):
    """The formula with one operator, number, name or function changed, in a random order."""
    text = formula.replace("^", "**").replace("'(", "_PRIME(")
    places = list(range(len(list(ast.walk(ast.parse(text))))))
    rng.shuffle(places)
    swaps = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult}
    swaps |= {ast.Pow: ast.Mult, ast.USub: ast.UAdd}
    functions = {"exp": "log", "log": "exp", "sqrt": "abs", "max": "min", "min": "max"}
    for place in places:
        tree = ast.parse(text)
        nodes = list(ast.walk(tree))
        named = {n.func for n in nodes if isinstance(n, ast.Call)}
        named |= {n.value for n in nodes if isinstance(n, ast.Subscript)}
        names = sorted({n.id for n in nodes if isinstance(n, ast.Name) and n not in named})
        match node := nodes[place]:
            case ast.BinOp(op=op) | ast.UnaryOp(op=op) if type(op) in swaps:
                node.op = swaps[type(op)]()
            case ast.Constant(value):
                node.value = value + rng.choice([1, 1, 1e-5])
            case ast.Name(name) if name in functions:
                node.id = functions[name]
            case ast.Name(name) if node not in named and len(names) > 1:
                node.id = rng.choice([other for other in names if other != name])
            case _:
                continue
        yield ast.unparse(tree).replace("_PRIME(", "'(")


class _Loops(ast.NodeTransformer):
    def visit_Call(self, node):
        self.generic_visit(node)
        if node.func.id not in ("Sum", "Product"):
            return node
        term, index, low, high = map(ast.unparse, [node.args[0], *node.args[1].elts])
        total = "sum" if node.func.id == "Sum" else "prod"
        return ast.parse(f"{total}([{term} for {index} in range({low}, {high} + 1)])").body[0].value


def is_false(left, relation, right, rng):
    """Whether Python's floats find a point at which the step clearly fails."""
    sides = [ast.unparse(_Loops().visit(ast.parse(s.replace("^", "**")))) for s in (left, right)]
    for _ in range(40):
        names = vars(math) | {"indicator": float, "kronecker": lambda i, j: float(i == j)}
        names |= {k: rng.choice([0, rng.uniform(-2, 2), rng.uniform(-2, 2)]) for k in "xztij"}
        names |= {k: defaultdict(lambda: rng.uniform(-2, 2)) for k in "uw"}
        names |= {"q": defaultdict(lambda: rng.uniform(0.1, 2)), "y": rng.choice([-1, 1])}
        names |= {"a": rng.uniform(0.1, 3), "b": rng.choice([0, rng.uniform(0, 3)])}
        names |= {"p": rng.uniform(0.01, 0.99), "n": rng.randint(1, 4), "m": rng.randint(1, 4)}
        with contextlib.suppress(ArithmeticError, ValueError, TypeError):
            a, b = (float(eval(side, names)) for side in sides)
            gap = (a - b) / (1 + abs(a) + abs(b))
            if (gap > 1e-8 and ">" not in relation) or (gap < -1e-8 and "<" not in relation):
                return True
    return False


def passes(*chain, numeric=True, **options):
    """Whether ``derive`` accepts a chain. Any error but its own two goes on up."""
    with contextlib.ExitStack() as stack:
        stack.enter_context(contextlib.redirect_stdout(io.StringIO()))
        for name in [] if numeric else ["first_false_step", "first_false_equation"]:
            stack.enter_context(patch.object(check, name, return_value=None))
        try:
            derive(*chain, **options)
        except (DerivationError, FormulaError):
            return False
    return True


def trial(seed):
    """A step, and what became of it. One seed in four leaves it true; some get the prover alone."""
    rng = random.Random(seed)
    left, relation, right = true_step(rng)
    kind, numeric = "true", seed % 20 != 1
    while seed % 4 and kind == "true":
        left, relation, right = true_step(rng)
        # Floats do no calculus, so such a left side is judged by the right side that it equals.
        judged = right if left.startswith(("diff", "Integral", "Limit")) else left
        relation = rng.choice([relation, relation, relation, "=", "<=", ">"])
        damaged = (m for m in mutants(right, rng) if is_false(judged, relation, m, rng))
        if right := next(damaged, None):
            kind = "false" if numeric else "false, for the prover alone,"
    step = f"{left} {relation} {right}"
    used = {n.id for side in (left, right) for n in ast.walk(ast.parse(side)) if hasattr(n, "id")}
    given = [fact for name, fact in GIVEN.items() if name in used]
    if passes(left, (relation, right, ""), given=given, numeric=numeric):
        return f"{kind} and passed", step
    return f"{kind} and refused", step


if __name__ == "__main__":
    counts = Counter()
    for seed in range(int(sys.argv[1])):
        outcome, step = trial(seed)
        counts[outcome] += 1
        if outcome.startswith("true") != outcome.endswith("passed"):
            print(seed, outcome, step, flush=True)
        if (seed + 1) % 500 == 0:
            print(dict(counts), flush=True)
