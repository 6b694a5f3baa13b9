"""Typeset a formula with its terms, factors and fractions exactly as they were written."""

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from mini_ml_book.proofs.parse.syntax import PRIME, RELATIONS, FormulaError, head, items, source

_SUM, _NEGATIVE, _PRODUCT, _POWER, _ATOM = range(5)
_GREEK = (
    "alpha beta gamma delta epsilon varepsilon zeta eta theta kappa mu nu xi pi rho sigma tau phi "
    "varphi chi psi omega ell Gamma Delta Theta Lambda Sigma Phi Psi Omega"
)
_LETTERS = {name: "\\" + name for name in _GREEK.split()} | {"lam": r"\lambda", "oo": r"\infty"}
_ACCENTS = {"hat": r"\hat{%s}", "bar": r"\bar{%s}", "tilde": r"\tilde{%s}", "star": "%s^{*}"}
_OPERATORS = {"log": r"\log", "log2": r"\log_2", "cos": r"\cos", "det": r"\det"}
_OPERATORS |= {"trace": r"\operatorname{tr}"}
_TEMPLATES = {
    "sqrt": r"\sqrt{#1}",
    "abs": r"\left|#1\right|",
    "norm": r"\left\|#1\right\|",
    "floor": r"\left\lfloor #1\right\rfloor",
    "binomial": r"\binom{#1}{#2}",
    "kronecker": r"\delta_{#1 #2}",
    "eye": r"\mathbf{I}",
    "indicator": r"\mathbf{1}\!\left[#1\right]",
}
SIGNS = {"=": "=", "!=": r"\ne", "<": "<", "<=": r"\le", ">": ">", ">=": r"\ge", "in": r"\in"}


class _Piece(NamedTuple):
    tex: str
    binding: int = _ATOM
    reaches_right: bool = False  # as Σ and log do: a factor after it would seem to be inside


def _brackets(tex: str) -> str:
    if re.search(r"\\(frac|sum|prod|int|binom|left|begin)", tex):
        return rf"\left({tex}\right)"
    return rf"\bigl({tex}\bigr)" if "(" in tex else f"({tex})"


def _applied(name: str, arguments: str) -> str:
    tex = _brackets(arguments)
    return name + (r"\!" if tex.startswith(r"\left") else "") + tex


@dataclass
class Typesetter:
    """``ranks`` tells the vectors (1) and matrices (2); ``symbols`` overrides how a name looks."""

    ranks: Mapping[str, int]
    symbols: Mapping[str, str]

    def __call__(self, node: ast.expr) -> str:
        return self._piece(node).tex

    def _bound(self, node: ast.expr, binding: int) -> _Piece:
        """The node, in brackets unless it holds together at least as tightly as ``binding``."""
        piece = self._piece(node)
        return piece if piece.binding >= binding else _Piece(_brackets(piece.tex))

    def _piece(self, node: ast.expr) -> _Piece:
        match node:
            case ast.Constant(digits):
                tex, scientific = re.subn(r"[eE]\+?(.*)", r" \\times 10^{\1}", str(digits))
                return _Piece(tex, _PRODUCT if scientific else _ATOM)
            case ast.Name() | ast.Subscript():
                return self._symbol(*head(node))
            case ast.Call():
                return self._call(*head(node))
            case ast.Attribute(value, "T"):
                return _Piece(self._bound(value, _ATOM).tex + r"^{\top}", _POWER)
            case ast.UnaryOp(ast.USub(), operand):
                piece = self._bound(operand, _PRODUCT)
                return _Piece("-" + piece.tex, _NEGATIVE, piece.reaches_right)
            case ast.UnaryOp(ast.UAdd(), operand):
                return self._bound(operand, _ATOM)
            case ast.BinOp():
                return self._arithmetic(node)
            case ast.List(rows):
                cells = [row.elts if isinstance(row, ast.List) else [row] for row in rows]
                body = r" \\ ".join(" & ".join(map(self, row)) for row in cells)
                return _Piece(rf"\begin{{pmatrix}} {body} \end{{pmatrix}}")
            case ast.Tuple(members):
                return _Piece(rf"\{{{', '.join(map(self, members))}\}}")
            case ast.Compare(left, signs, others):
                pairs = zip(signs, others, strict=True)
                rest = "".join(f" {SIGNS[RELATIONS[type(s)]]} {self(o)}" for s, o in pairs)
                return _Piece(self(left) + rest, _SUM)
        raise FormulaError(f"{source(node)} is not part of the formula language.")

    def _arithmetic(self, node: ast.BinOp) -> _Piece:
        match node.op:
            case ast.Add() | ast.Sub():
                sign = "+" if isinstance(node.op, ast.Add) else "-"
                was_bracketed = node.left.col_offset > node.col_offset
                left = self._bound(node.left, _NEGATIVE if was_bracketed else _SUM)
                right = self._bound(node.right, _PRODUCT)
                return _Piece(f"{left.tex} {sign} {right.tex}", _SUM)
            case ast.Mult() | ast.MatMult():
                left, right = self._bound(node.left, _NEGATIVE), self._bound(node.right, _PRODUCT)
                if left.reaches_right:
                    left = _Piece(_brackets(left.tex))
                # Side by side, 2 and 3 would read as 23, and 2 and a half as a mixed number.
                dot = right.tex[0].isdigit() or right.tex.startswith(r"\frac")
                tex = left.tex + (r" \cdot " if dot else r"\,") + right.tex
                return _Piece(tex, min(left.binding, _PRODUCT), right.reaches_right)
            case ast.Div():
                top, bottom = self._piece(node.left), self(node.right)
                if top.binding == _NEGATIVE and node.col_offset == node.left.col_offset:
                    size = self(node.left.operand) if isinstance(node.left, ast.UnaryOp) else None
                    return _Piece(rf"-\frac{{{size or top.tex[1:]}}}{{{bottom}}}", _NEGATIVE)
                return _Piece(rf"\frac{{{top.tex}}}{{{bottom}}}", _POWER)
            case ast.Pow():
                exponent = re.sub(r"^(-?)\\frac{(\w+)}{(\w+)}$", r"\1\2/\3", self(node.right))
                return _Piece(f"{self._bound(node.left, _ATOM).tex}^{{{exponent}}}", _POWER)
        raise FormulaError(f"The operator in {source(node)} is not part of the formula language.")

    def _template(self, template: str, arguments: list[ast.expr]) -> str:
        if any(not 0 < int(i) <= len(arguments) for i in re.findall(r"#(\d)", template)):
            raise FormulaError(f"The symbol {template} asks for an argument that is not there.")
        return re.sub(r"#(\d)", lambda m: self(arguments[int(m[1]) - 1]), template)

    def _symbol(self, name: str, indices: list[ast.expr]) -> _Piece:
        """``theta_hat`` is θ with a hat; ``w_0`` and ``w[0]`` both have a subscript."""
        below = [self(index) for index in indices]
        if "#" in self.symbols.get(name, ""):
            return _Piece(self._template(self.symbols[name], indices))
        if name in self.symbols:
            tex = self.symbols[name]
            tex = f"{{{tex}}}" if below else tex
        else:
            letter, *suffixes = name.split("_")
            upright = letter if len(letter) == 1 or letter.isdigit() else rf"\mathrm{{{letter}}}"
            tex = _LETTERS.get(letter, upright)
            if self.ranks.get(name, 0) > len(indices):
                tex = rf"\boldsymbol{{{tex}}}" if letter in _LETTERS else rf"\mathbf{{{letter}}}"
            for accent in filter(_ACCENTS.__contains__, suffixes):
                tex = _ACCENTS[accent] % tex
            below = [self._symbol(s, []).tex for s in suffixes if s not in _ACCENTS] + below
        if below:
            short = all(len(index) == 1 for index in below)
            tex += f"_{{{('' if short else ',').join(below)}}}"
        return _Piece(tex, _POWER if "^" in tex else _ATOM)

    def _call(self, name: str, arguments: list[ast.expr]) -> _Piece:
        name, primes = name.replace(PRIME, ""), "'" * name.count(PRIME)
        template = self.symbols.get(name, "") if name in self.symbols else _TEMPLATES.get(name)
        if template and ("#" in template or name == "eye") and not primes:
            return _Piece(self._template(template, arguments))
        match name, arguments:
            case "exp", [power]:
                if re.search(r"\\(frac|sum)", tex := self(power)):
                    return _Piece(_applied(r"\exp", tex))
                return _Piece(f"e^{{{tex}}}", _POWER)
            case "indices", [*first, last]:
                return _Piece(rf"\{{{self(first[0]) if first else 1}, \dots, {self(last)}\}}")
            case "inv", [matrix]:
                return _Piece(self._bound(matrix, _ATOM).tex + "^{-1}", _POWER)
            case "factorial", [number]:
                return _Piece(self._bound(number, _ATOM).tex + "!", _POWER)
            case _, [argument] if name in _OPERATORS:
                piece = self._piece(argument)
                if piece.binding >= _POWER:
                    return _Piece(f"{_OPERATORS[name]} {piece.tex}", _PRODUCT, True)
                return _Piece(_applied(_OPERATORS[name], piece.tex), _PRODUCT)
            case "Sum" | "Product" | "Integral", [body, ast.Tuple([variable, low, high])]:
                inside = self._bound(body, _PRODUCT).tex
                if name == "Integral":
                    tex = rf"\int_{{{self(low)}}}^{{{self(high)}}} {inside}\,d{self(variable)}"
                    return _Piece(tex, _PRODUCT)
                sign = r"\sum" if name == "Sum" else r"\prod"
                tex = f"{sign}_{{{self(variable)}={self(low)}}}^{{{self(high)}}} {inside}"
                return _Piece(tex, _PRODUCT, True)
            case "Limit", [body, variable, target]:
                arrow = rf"{self(variable)} \to {self(target)}"
                arrow += "" if "infty" in arrow else "^{+}"
                return _Piece(
                    rf"\lim_{{{arrow}}} {self._bound(body, _PRODUCT).tex}", _PRODUCT, True
                )
            case "grad" | "hessian", [body, variable]:
                nabla = r"\nabla" + "^2" * (name == "hessian") + f"_{{{self(variable)}}}"
                return _Piece(f"{nabla} {self._bound(body, _POWER).tex}", _PRODUCT, True)
            case "diff" | "partial", [body, *variables]:
                return self._derivative("d" if name == "diff" else r"\partial ", body, variables)
        letter = self._symbol(name, []).tex
        letter = f"{{{letter}}}{primes}" if primes and "^" in letter else letter + primes
        return _Piece(_applied(letter, ", ".join(self(a) for n in arguments for a in items(n))))

    def _derivative(self, d: str, body: ast.expr, variables: list[ast.expr]) -> _Piece:
        names = [self(variable) for variable in variables]
        order = f"^{len(names)}" if len(names) > 1 else ""
        same = len(set(names)) == 1
        below = f"{d}{names[0]}{order}" if same else r"\,".join(d + name for name in names)
        if isinstance(body, ast.Name | ast.Subscript):
            return _Piece(rf"\frac{{{d}{order}{self(body)}}}{{{below}}}", _POWER)
        operand = self._bound(body, _POWER if isinstance(body, ast.BinOp) else _PRODUCT).tex
        return _Piece(rf"\frac{{{d}{order}}}{{{below}}}\,{operand}", _PRODUCT, True)
