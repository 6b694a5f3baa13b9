"""The reader's version of a derivation, made from the arguments of ``derive``."""

import ast
import hashlib
from collections.abc import Mapping
from typing import Any

from mini_ml_book.proofs.parse.context import read
from mini_ml_book.proofs.parse.syntax import Line, head, parse, source
from mini_ml_book.proofs.render.chain import assumptions, definitions, overall_relation
from mini_ml_book.proofs.render.latex import SIGNS
from mini_ml_book.proofs.typed.vocabulary import Vocabulary
from mini_ml_book.proofs.working.forms import Form


def is_exercise(stated: Mapping[str, Any]) -> bool:
    """With a single step there is nothing between the start and the goal."""
    return len(stated["lines"]) > 2


class Task:
    """``stated`` is plain data, which a chapter's output stores: see ``derive``."""

    def __init__(self, stated: Mapping[str, Any]) -> None:
        self.lines = [Line(sign, parse(text), why) for sign, text, why in stated["lines"]]
        formulas = [line.formula for line in self.lines]
        self.start, self.goal = formulas[0], formulas[-1]
        self.relation = overall_relation(self.lines)
        self.equations = isinstance(self.start, ast.Compare)
        self.called, self.looks = stated["called"], stated["symbols"]
        self.names = Vocabulary(read(formulas, **stated["context"]), self.looks)
        self.forms = list(map(Form(), formulas))
        self.ends = {Form(tidy=True)(formula) for formula in (self.start, self.goal)}
        # Readers' lines are saved under this. It outlives any edit that keeps the start and goal.
        ends = "".join(f"{source(self.start)};{source(self.goal)}".split())
        self.id = stated["id"] or f"derive.{hashlib.sha256(ends.encode()).hexdigest()[:8]}"

    def brief(self) -> str:
        """The start, the goal, the assumptions and the definitions, in Markdown."""
        tex, context = self.names.tex, self.names.context
        start = f"{self.called} = " * bool(self.called) + tex(self.start)
        goal = f"{{}} {SIGNS[self.relation]} " * (not self.equations) + tex(self.goal)
        parts = [rf"**Start:** $\displaystyle {start}$", rf"**Goal:** $\displaystyle {goal}$"]
        sizes = [f"{name} = {size}" for name, size in context.sizes.items()]
        lists = {"Given": sizes + assumptions(context, tex), "Here": definitions(context, tex)}
        for word, formulas in lists.items():
            parts += [f"**{word}:** " + ";\u2003".join(f"${f}$" for f in formulas)] * bool(formulas)
        return "\n\n".join(parts)

    def keys(self) -> dict[str, str]:
        """What buttons offer: text to type, and the LaTeX of its label."""
        names = self.names  # a space ends a subscript, whatever is typed next
        keys = {text + " " * ("_" in text): tex for text, tex in names.keys().items()}
        parts = [node for node, _ in names.context.parts() if isinstance(node, ast.Name | ast.Call)]
        used = {head(node)[0] for node in parts}
        for sign, tex, name in (("Σ", r"\Sigma", "Sum"), ("Π", r"\Pi", "Product")):
            indices = [i for i in names.ranges if isinstance(i, str) and name in used]
            keys |= {f"{sign}_{i} ": f"{tex}_{i}" for i in indices}
        d, tex_d = ("∂", r"\partial ") if "partial" in used else ("d", "d")
        for variable in map(parse, names.variables):
            looks = names.tex(variable)
            keys[f"{d}/{d}{names.spelt(looks)} "] = f"{tex_d}/{tex_d}{looks}"
        others = {
            "Integral": ("∫ ", r"\smallint"),
            "Limit": ("lim ", r"\lim"),
            "log": ("log()", r"\log"),
            "log2": ("log2()", r"\log_2"),
            "exp": ("e^()", "e^x"),
            "sqrt": ("sqrt()", r"\surd"),
            "cos": ("cos()", r"\cos"),
            "abs": ("abs()", "|x|"),
            "pi": ("π", r"\pi"),
            "kronecker": ("δ_", r"\delta"),
        }
        keys |= dict(key for name, key in others.items() if name in used)
        signs = {"<": "<", "<=": "≤", ">": ">", ">=": "≥", "=": "="}
        for sign in (line.relation for line in self.lines):
            keys[f"{signs[sign]} "] = SIGNS[sign]
        return keys | {"()": r"(\ )", "^": "x^y", "/": "/", " + ": "+", " - ": "-"}
