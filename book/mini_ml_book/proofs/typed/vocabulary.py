"""The names that a reader may use, each as the author typed it and as the page displays it."""

import ast
import re
from collections.abc import Mapping
from typing import NamedTuple

from mini_ml_book.proofs.parse.context import Context
from mini_ml_book.proofs.parse.syntax import (
    CONSTANTS,
    DERIVATIVES,
    FUNCTIONS,
    PRIME,
    head,
    items,
    parse,
    source,
    walk,
)
from mini_ml_book.proofs.render.latex import Typesetter
from mini_ml_book.proofs.typed.tokens import GREEK, Token, tokens

_OWN = "exp log2 sqrt abs floor cos erf factorial det trace inv norm diag eye indicator"
# Each function that a reader may name, and its strict form for each number of arguments.
CALLS = {
    **{name: {1: name + "({0})"} for name in _OWN.split()},
    **{name: {2: name + "({0}, {1})"} for name in ("max", "min", "grad", "hessian", "kronecker")},
    **{name: {2: name[:3].lower() + "({0}, {1})"} for name in ("maximum", "minimum", "Max", "Min")},
    **{name: {1: "abs({0})"} for name in ("Abs", "fabs", "absolute")},
    **{name: {2: "(({0})^({1}))"} for name in ("pow", "power")},
    **{name: {2: "binomial({0}, {1})"} for name in ("binomial", "binom", "comb", "C")},
    **{name: {1: "log({0})", 2: "(log({0}) / log({1}))"} for name in ("log", "Log", "ln")},
    **{name: {1: "(1 / (1 + exp(-({0}))))"} for name in ("sigmoid", "σ", "expit", "logistic")},
    **{name: {1: "trace({0})"} for name in ("tr", "Tr")},
    **{name: {1: "indicator({0})"} for name in ("I", "ind")},
    **{
        name: {2: call + "({0}, {1})", 3: call + "({0}, {1}, {2})"}
        for name, call in [
            ("diff", "diff"),
            ("D", "diff"),
            ("Derivative", "diff"),
            ("∂", "partial"),
        ]
    },
    **{name.title(): {1: name + "({0})"} for name in ("exp", "sqrt")},
    "dot": {2: "(({0}).T * ({1}))"},
    "δ": {2: "kronecker({0}, {1})"},
    "log1p": {1: "log(1 + ({0}))"},
    "logaddexp": {2: "log(exp({0}) + exp({1}))"},
    "expm1": {1: "(exp({0}) - 1)"},
    "square": {1: "(({0})^2)"},
    "logit": {1: "log(({0}) / (1 - ({0})))"},
    "sin": {1: "cos(({0}) - pi/2)"},
    "tanh": {1: "(1 - 2 / (1 + exp(2 * ({0}))))"},
}


class Symbol(NamedTuple):
    """One way to write a name. In ``pattern``, a list is a subscript and §1 is an argument."""

    pattern: list[str | list[str]]
    strict: str  # with {0}, {1} for the arguments
    usual: list[str]  # the arguments that it has where the book first uses it


def _pattern(typed: list[Token]) -> list[str | list[str]]:
    pattern: list[str | list[str]] = []
    texts = iter(token.text for token in typed)
    for text in texts:
        if text == "_":
            first = next(texts)
            below = list(iter(texts.__next__, "}")) if first == "{" else [first]
            pattern.append([part for part in below if part != ","])
        elif text not in "{}":
            pattern.append(text)
    return pattern


def free_names(node: ast.expr, bound: frozenset[str] = frozenset()) -> list[str]:
    """The plain names in a formula that no sum, integral or limit binds, in order."""
    parts = walk(node, bound)
    return [part.id for part, held in parts if isinstance(part, ast.Name) and part.id not in held]


class Vocabulary:
    """What the formulas, definitions and assumptions of a context give a reader to write with."""

    def __init__(self, context: Context, looks: Mapping[str, str]) -> None:
        self.context = context
        self.tex = Typesetter({name: len(shape) for name, shape in context.shapes.items()}, looks)
        self.uses: dict[tuple[str, int], ast.expr] = {}  # by name and number of arguments
        self.ranges: dict[object, str] = {}  # "1, n", by a summed name or (array, axis)
        self.limits: dict[str, str] = {}  # the same of integrals and limits, by their variables
        self.variables: list[str] = []  # of derivatives
        self.bound: set[str] = set()
        lefts = [(rule.left, frozenset[str]()) for rule in context.definitions.values()]
        for node, bound in [*context.parts(), *lefts]:
            if isinstance(node, ast.Name | ast.Subscript | ast.Call):
                self._learn(node, bound)
        self.free = {*CONSTANTS, *context.definitions, *context.sizes, *context.ranges}
        for formula in [*context.formulas, *map(ast.Name, context.definitions)]:
            self.free |= context.reach(formula)
        for fact, every in context.given:
            self.free |= context.reach(fact) - set(every)
        self.uses = {key: node for key, node in self.uses.items() if key[0] in self.free}
        self.indices = self.bound | context.whole | context.counts | set(context.sizes)
        spellings = [way for node in self.uses.values() for way in self._ways(node)]
        found = re.findall(r"[A-Za-z]{2,}", " ".join([*self.bound, *(s[0] for s in spellings)]))
        letters = {GREEK.get(word) for word in found}
        self.words = {word for word in found if not word.startswith("math")} | set(CALLS)
        self.words |= {word for word, letter in GREEK.items() if letter in letters}
        self.words |= set() if ("p", 1) in self.uses else {"pi"}  # or else that is p with an i
        self.symbols = [Symbol(_pattern(self.tokens(text)), a, b) for text, a, b in spellings]

    def tokens(self, text: str) -> list[Token]:
        return tokens(text, self.words)

    def _learn(self, node: ast.expr, bound: frozenset[str]) -> None:
        name, arguments = head(node)
        self.bound |= bound
        match name, arguments:
            case "Sum" | "Product", [body, ast.Tuple([ast.Name(index), *ends])]:
                for key in [index, *axes(body, index)]:
                    self.ranges.setdefault(key, ", ".join(map(source, ends)))
            case ("Integral", [_, ast.Tuple([ast.Name(x), *ends])]) | (
                "Limit",
                [_, ast.Name(x), *ends],
            ):
                self.limits.setdefault(x, ", ".join(map(source, ends)))
            case _, [_, variable, *_] if name in DERIVATIVES:
                self.variables.append(source(variable))
            case _, [variable] if PRIME in name:
                self.variables.append(source(variable))
                self._learn(parse(source(node).replace("'", "")), bound)
            case _ if name not in bound and not (isinstance(node, ast.Call) and name in FUNCTIONS):
                self.uses.setdefault((name, len(arguments)), node)
                shape = self.context.shapes.get(name, [])
                for rank in (0, len(shape)) if shape else ():
                    entry = f"{name}[{', '.join('jk'[:rank])}]" if rank else name
                    self.uses.setdefault((name, rank), parse(entry))

    def _ways(self, node: ast.expr) -> list[tuple[str, str, list[str]]]:
        """Each spelling of a name, with its strict form and its usual arguments."""
        name, arguments = head(node)
        holes: list[ast.expr] = [ast.Name(f"§{i}") for i in range(len(arguments))]
        inside, listed = (
            ", ".join(f"{{{i}}}" for i in range(len(holes))),
            ",".join(map(source, holes)),
        )
        general: ast.expr = node
        typed = strict = name
        if isinstance(node, ast.Call):
            general = ast.Call(ast.Name(name), holes, [])
            typed, strict = f"{name}({listed})", f"{name}({inside})"
        elif arguments:
            general = ast.Subscript(ast.Name(name), ast.Tuple(holes))
            typed, strict = f"{name}_{{{listed}}}", f"{name}[{inside}]"
        shown = re.sub(r"\\mathrm\{(§\d)\}", r"\1", self.tex(general))
        texts = [shown, typed, re.sub(r"\\det(.*)", r"det(\1)", shown)]
        texts += [typed.replace("ell", "l"), typed.replace("sigma(", "sigmoid(")]
        if len(name) > 1 and name.lower() not in self.free:  # tp for TP, but not k for K
            texts.append(typed.replace(name, name.lower()))
        texts.append(re.sub(r"^\\operatorname\{\w+", lambda word: word[0].lower(), shown))
        return [(text, strict, list(map(source, arguments))) for text in dict.fromkeys(texts)]

    def spelt(self, tex: str) -> str:
        """A short way to type what is displayed as ``tex``."""
        text = "".join(token.text for token in self.tokens(tex)).replace("‖", "||")
        text = re.sub(r"(hat|bar|tilde|star)", r"_\1", text)
        return re.sub(r"\{(\w)\}|(?<![_^])\{([^{}]*)\}", r"\1\2", text)

    def keys(self) -> dict[str, str]:
        """Text to type for each name, and the LaTeX of how it then looks."""
        skipped = {(name, 0) for name in CONSTANTS}
        skipped |= {(name, len(shape)) for name, shape in self.context.shapes.items()}
        shown = [node for key, node in self.uses.items() if key not in skipped]
        return {self.spelt(tex): tex for tex in map(self.tex, shown)}


def axes(body: ast.expr, index: str) -> list[tuple[str, int]]:
    """Each array that has ``index`` for a subscript, and in which place."""
    entries = [part for part, _ in walk(body) if isinstance(part, ast.Subscript)]
    return [
        (head(entry)[0], axis)
        for entry in entries
        for axis, place in enumerate(items(entry.slice))
        if source(place) == index
    ]
