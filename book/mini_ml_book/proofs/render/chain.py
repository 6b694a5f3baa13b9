"""Lay out a proved chain: as Markdown for notebooks, and as data for the site to lay out."""

import ast
import re
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any, NotRequired, TypedDict

from mini_ml_book.display import show
from mini_ml_book.proofs.parse.context import Context, Given
from mini_ml_book.proofs.parse.syntax import FUNCTIONS, FormulaError, Line, head, parse, source
from mini_ml_book.proofs.render.latex import SIGNS, Typesetter

MIME_TYPE = "application/vnd.mini-ml.derivation+json"
_REASON_WIDTH = 36  # characters; LaTeX does not wrap text by itself
_LEFT_WIDTH, _GIVEN_WIDTH = 16, 30  # of a first line beside its chain, and of unfolded assumptions


class Row(TypedDict):
    """Two pieces of LaTeX that meet at the aligned sign, and text that may hold $formulas$."""

    left: str
    right: str
    reason: str


class Chain(TypedDict):
    """The verdict and ``argued`` are Markdown. The result and the two folded lists are LaTeX."""

    rows: list[Row]
    verdict: str
    argued: str
    assumptions: list[str]
    definitions: list[str]
    result: str
    name: str
    code: str
    task: NotRequired[dict[str, Any]]  # what the reader's version is made from


def _width(tex: str) -> int:
    """Roughly how many characters a formula takes up."""
    return len(re.sub(r"\\(left|right|big.|math..|frac|[,!])|[{}^_ ]|(?<=\\)[a-zA-Z]+", "", tex))


def _reason(text: str) -> str:
    unbroken = re.sub(r"\$.*?\$", lambda formula: formula[0].replace(" ", "\0"), text)
    lines = []
    for line in textwrap.wrap(
        unbroken, _REASON_WIDTH, break_long_words=False, break_on_hyphens=False
    ):
        pieces = line.replace("\0", " ").split("$")  # text and formulas, by turns
        lines.append("".join(p if i % 2 else rf"\text{{{p}}}" for i, p in enumerate(pieces) if p))
    stacked = r" \\ ".join(lines)
    return rf"{{\small \begin{{array}}{{l}} {stacked} \end{{array}}}}" if lines else ""


def _rows(lines: Sequence[Line], tex: Typesetter, called: str) -> list[Row]:
    rows = []
    for line in lines:
        if isinstance(line.formula, ast.Compare):
            left, right = tex(line.formula.left), f"= {tex(line.formula.comparators[0])}"
        else:
            left, right = "", f"{SIGNS[line.relation]} {tex(line.formula)}"
        rows.append(Row(left=left, right=right, reason=line.reason))
    if called and _width(called) <= _LEFT_WIDTH:
        rows[0]["left"] = called
    elif called:
        rows.insert(0, Row(left="", right=called, reason=""))
    elif not isinstance(lines[0].formula, ast.Compare):
        first = tex(lines[0].formula)
        if _width(first) > _LEFT_WIDTH:
            rows[0]["right"] = first
        else:
            rows = rows[1:]
            rows[0]["left"] = first
    return rows


def overall_relation(lines: Sequence[Line]) -> str:
    """How the first line compares with the last."""
    relations = {line.relation for line in lines}
    return next((r for r in ("<", ">", "<=", ">=") if r in relations), "=")


def _refuse_lookalikes(context: Context, tex: Typesetter) -> None:
    """The reader sees only the typeset chain, so two things in it must not look the same."""
    seen: dict[str, ast.expr] = {}
    for node, _ in context.parts():
        if isinstance(node, ast.Name | ast.Subscript | ast.Call) and head(node)[0] not in FUNCTIONS:
            other = seen.setdefault(re.sub(r"[{} ]", "", tex(node)), node)
            if source(other) != source(node):
                raise FormulaError(
                    f"{source(other)} and {source(node)} would be typeset alike. Rename one, or "
                    "tell them apart in symbols."
                )


def assumptions(context: Context, tex: Typesetter) -> list[str]:
    def shown(given: Given) -> str:
        every = ", ".join(tex(ast.Name(name)) for name in given.every)
        return tex(given.fact) + (rf" \text{{ for all }} {every}" if every else "")

    return list(map(shown, context.given))


def definitions(context: Context, tex: Typesetter) -> list[str]:
    return [f"{tex(rule.left)} = {tex(rule.body)}" for rule in context.definitions.values()]


def lay_out(
    lines: Sequence[Line],
    context: Context,
    symbols: Mapping[str, str],
    *,
    name: str,
    code: str,
    called: str,
    argued: str,
) -> Chain:
    """The chain as it is shown once it is proved."""
    tex = Typesetter({name: len(shape) for name, shape in context.shapes.items()}, symbols)
    _refuse_lookalikes(context, tex)
    fixed = ", ".join(f"${tex(parse(size))} = {value}$" for size, value in context.sizes.items())
    verdict = f"✓ **Proved for a fixed size** ({fixed})" if fixed else "✓ **Proved**"
    given = assumptions(context, tex)
    if len(given) > 1 and sum(map(_width, given)) + bool(fixed) * 20 > _GIVEN_WIDTH:
        verdict += f", given {len(given)} assumptions"
    elif given:
        verdict += ", given " + ", ".join(f"${assumption}$" for assumption in given)
        given = []
    first, last = lines[0].formula, lines[-1].formula
    if called and isinstance(first, ast.Compare):
        raise FormulaError("called names a quantity, and an equation is none. Leave it out.")
    link = r"\iff" if isinstance(first, ast.Compare) else SIGNS[overall_relation(lines)]
    return Chain(
        rows=_rows(lines, tex, called),
        verdict=verdict + ".",
        argued=f"Argued in words: {argued.removesuffix('.')}." if argued else "",
        assumptions=given,
        definitions=definitions(context, tex),
        result=f"{called or tex(first)} {link} {tex(last)}",
        name=name,
        code=code,
    )


def fold_title(assumptions: Sequence[str], definitions: Sequence[str]) -> str:
    """What the fold under a verdict is called."""
    if assumptions and definitions:
        return "Assumptions and definitions"
    return "Assumptions" if assumptions else "Definitions"


def show_chain(chain: Chain, text: str) -> None:
    """Display the rows, aligned, above the verdict. ``text`` is for a console."""
    rows = (f"{r['left']} &{r['right']} && {_reason(r['reason'])}" for r in chain["rows"])
    body = " \\\\[4pt]\n".join(rows)
    parts = [f"$$\n\\begin{{aligned}}\n{body}\n\\end{{aligned}}\n$$"]
    parts.append(f"{chain['verdict']} {chain['argued']}".strip())
    folded = {"Given": chain["assumptions"], "Here": chain["definitions"]}
    if any(folded.values()):
        parts.append(f"<details><summary>{fold_title(*folded.values())}</summary>")
        for word, formulas in folded.items():
            parts += [word, "\n".join(f"- ${formula}$" for formula in formulas)] if formulas else []
        parts.append("</details>")
    show({"text/markdown": "\n\n".join(parts), "text/plain": text, MIME_TYPE: chain})
