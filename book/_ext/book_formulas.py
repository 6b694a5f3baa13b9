"""Lay out derivations, and keep formulas together with their punctuation."""

import json
import re
from collections.abc import Mapping
from html import escape
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from mini_ml_book.proofs.render.chain import fold_title
from mini_ml_book.proofs.working.task import Task, is_exercise

_PUNCTUATION = "[.,;:?)，。；：、）]"  # what must not start a line
# The words of a reason that lead to a section of "The mathematics you need".
_RULES = {
    "chain-rule": "(?<!entropy&#x27;s )chain rule",
    "product-rule": "product rule",
    "quotient-rule": "quotient rule",
    "logarithms": "log of a (?:product|quotient|power)",
    "exponentials": "exponential of a sum|power as an exponential",
    "matrix-products": "matrix products",
    "derivative-of-a-sum": "derivative of a sum",
    "sums": "(?:split|exchange|join) the sums?|out of the sum",
}


def json_html(content: object, kind: str = "") -> str:
    """Data for the page's scripts."""
    text = json.dumps(content).replace("<", r"\u003c")
    return f'<script type="application/json" class="{kind}">{text}</script>'


def _math(tex: str) -> str:
    return f'<span class="math notranslate nohighlight">\\({escape(tex)}\\)</span>'


def prose_html(text: str) -> str:
    """HTML for text that may hold $formulas$ and **bold** words."""
    pieces = re.split(rf"\$(.+?)\$({_PUNCTUATION}*)", text, flags=re.DOTALL)
    html = escape(pieces[0])
    for tex, marks, words in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        html += f'<span class="tied">{_math(tex)}{marks}</span>{escape(words)}'
    return re.sub(r"\*\*(.+?)\*\*", r"<strong>\1</strong>", html)


def _reason(text: str) -> str:
    html = prose_html(text)
    for anchor, words in _RULES.items():
        html = re.sub(words, rf'<a href="refresher.html#{anchor}">\g<0></a>', html, count=1)
    return html


def _offer(stated: Mapping[str, Any]) -> str:
    """The button "Derive it yourself", and all that the page needs to set the exercise."""
    task = Task(stated)
    cell = {"marked": True, "id": task.id, "source": ""}
    data = json_html(cell | {"task": stated, "brief": task.brief(), "keys": task.keys()})
    star = '<span class="recommended">★ Recommended</span>' * stated["recommended"]
    return (
        f'<div class="offer" id="{task.id}"><button type="button" class="live-button" '
        f'aria-expanded="false" disabled>Derive it yourself</button>{star}</div>'
        f'<div class="working" hidden>{data}</div>'
    )


def verdict_html(chain: Mapping[str, Any]) -> str:
    """How strong a proof is, above a fold with what it assumes and defines."""
    html = prose_html(f"{chain['verdict']} {chain.get('argued', '')}".strip())
    lists = {"Given": chain.get("assumptions", []), "Here": chain.get("definitions", [])}
    if any(lists.values()):
        entries = "".join(
            f"<dt>{word}</dt>" + "".join(f"<dd>{_math(tex)}</dd>" for tex in formulas)
            for word, formulas in lists.items()
            if formulas
        )
        html += (
            f'<details class="definitions"><summary>{fold_title(*lists.values())}</summary>'
            f"<dl>{entries}</dl></details>"
        )
    return f'<div class="verdict">{html}</div>'


def result_id(name: str) -> str:
    """The anchor of a named derivation."""
    return nodes.make_id(f"result {name}")


def chain_html(chain: Mapping[str, Any]) -> str:
    """A grid with one line for each step, in which a reason can wrap or drop below its step."""
    lines = []
    for row in chain["rows"]:
        left = _math(r"\displaystyle " + row["left"]) if row["left"] else ""
        right = _math(r"\displaystyle " + "{}" * bool(row["reason"] or row["left"]) + row["right"])
        lines.append(
            f'<div class="link"><div class="left">{left}</div><div class="step">'
            f'<div class="right">{right}</div><div class="reason">{_reason(row["reason"])}</div>'
            "</div></div>"
        )
    name = chain["name"]
    anchor = f' id="{result_id(name)}" data-name="{escape(prose_html(name))}"' if name else ""
    offer = _offer(chain["task"]) if is_exercise(chain["task"]) else ""
    return (
        f'<div class="derivation"{anchor}>{offer}'
        f'<div class="chain">{"".join(lines)}</div>{verdict_html(chain)}</div>'
    )


def _keep_punctuation(app: Sphinx, page: nodes.document, name: str) -> None:
    """A browser may break a line between a formula and the comma after it. Tie the two."""
    for formula in list(page.findall(nodes.math)):
        parent = formula.parent
        at = parent.index(formula)
        after = parent[at + 1] if at + 1 < len(parent) else None
        if isinstance(after, nodes.Text) and (marks := re.match(f"{_PUNCTUATION}+", after)):
            tied = nodes.inline("", "", formula, nodes.Text(marks[0]), classes=["tied"])
            parent[at : at + 2] = [tied, nodes.Text(after[marks.end() :])]


def _load_mathjax(app: Sphinx, name: str, template: str, context: Any, page: Any) -> None:
    """Sphinx adds MathJax only where it sees a formula, and it sees none in raw HTML."""
    if name == "search" or 'class="math ' in context.get("body", ""):
        app.add_js_file("formulas.js", priority=600)  # after Sphinx's settings, which it replaces
        app.add_js_file(app.config.mathjax_path, defer="defer")


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("doctree-resolved", _keep_punctuation)
    app.connect("html-page-context", _load_mathjax)
    return {"parallel_read_safe": True}
