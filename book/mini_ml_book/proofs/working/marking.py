"""Go through a reader's lines: check each, and see whether the working reaches the goal."""

import ast
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import combinations, pairwise
from typing import NamedTuple, TypedDict

from mini_ml_book.proofs.parse.context import Definition
from mini_ml_book.proofs.parse.syntax import FormulaError, Line
from mini_ml_book.proofs.render.latex import SIGNS
from mini_ml_book.proofs.typed.algebra import RELATIONS
from mini_ml_book.proofs.typed.reader import readings
from mini_ml_book.proofs.typed.vocabulary import Vocabulary, free_names
from mini_ml_book.proofs.working.forms import Form, expanded
from mini_ml_book.proofs.working.phrases import definition, is_called, without_words
from mini_ml_book.proofs.working.steps import Refused, check_equation, check_step, holds
from mini_ml_book.proofs.working.task import Task

MOST_LINES, _MOST_READINGS = 40, 12
_ASIDE = "is true, but is a side calculation: it does not carry on from the start."
_REMARKS = {
    "right": "You reached the goal, and each line was checked numerically.",
    "open": "Each line follows so far. Carry on until a line has the goal's form.",
    "blank": "Write one step on each line.",
}


class Marked(TypedDict):
    """``status`` is "follows", "aside", "named", "wrong" or "unread"; "" if it was not checked.

    A remark, in Markdown, completes "Line 2 …".
    """

    tex: str
    status: str
    remark: str


class Report(NamedTuple):
    lines: list[Marked]
    verdict: str  # "right", "wrong" or "blank"; "open" if all follows and the goal is still ahead
    remark: str
    next: int  # which of the book's lines a hint is about


class _State(NamedTuple):
    """Where the working stands."""

    names: Vocabulary
    above: ast.expr
    aside: ast.expr | None = None  # the end of a side calculation, if the last line was one
    named: tuple[str, ...] = ()
    strict: bool = False  # whether a < or > has been used
    worked: bool = False  # whether a line has said more than the start and the goal do
    outcome: str = ""  # once the goal is met: "right", or what is missing
    next: int = 1


def _written_out(state: _State, formula: ast.expr) -> ast.expr:
    rules = state.names.context.definitions
    return expanded(formula, {name: rules[name] for name in state.named})


def _arrive(task: Task, state: _State, formula: ast.expr) -> _State:
    """Take a line that follows."""
    plain = _written_out(state, formula)
    form, state = Form()(plain), state._replace(above=formula, aside=None)
    if form in task.forms[:-1]:
        state = state._replace(next=task.forms.index(form) + 1)
    if form != task.forms[-1]:
        says_more = form in task.forms[1:-1] or Form(tidy=True)(plain) not in task.ends
        return state._replace(worked=state.worked or says_more)
    if not state.worked and len(task.lines) > 2:
        outcome = "That is the goal, but no line shows how you got there. Put a step before it."
    elif task.relation in ("<", ">") and not state.strict:
        outcome = f"The goal has ${task.relation}$, so one of your steps needs that sign."
    else:
        outcome = "right"
    return state._replace(outcome=state.outcome or outcome)


def _loose(state: _State, parts: list[Line]) -> bool:
    """Whether a line is about a single term of a sum, as only a side calculation can be."""
    return any(set(free_names(part.formula)) - state.names.free for part in parts)


def _stand_aside(state: _State, parts: list[Line]) -> tuple[_State, str]:
    for (_, left, _), (relation, right, _) in pairwise(parts):
        check_step(state.names, left, relation, right, "the left side")
    # It is working if it says something about a sum, a function or a name that is defined.
    formulas, rules = [part.formula for part in parts], state.names.context.definitions
    nodes = [node for formula in formulas for node in ast.walk(formula)]
    about = any(isinstance(node, ast.Call) or getattr(node, "id", "") in rules for node in nodes)
    forms = {Form(tidy=True)(_written_out(state, formula)) for formula in formulas}
    worked = state.worked or (about and len(forms) > 1)
    return state._replace(aside=formulas[-1], worked=worked), "aside"


def _follow_chain(task: Task, state: _State, parts: list[Line]) -> tuple[_State, str]:
    sign, first, _ = parts[0]
    if not sign and parts[1:]:  # the line has a left side
        if Form()(first) == task.forms[0]:
            state = state._replace(above=task.start, strict=False)
        elif _loose(state, parts) or not holds(state.names, state.above, "=", first):
            return _stand_aside(state, parts)
    elif sign and state.aside:
        if _loose(state, parts):
            return _stand_aside(state, [Line("", state.aside, ""), *parts])
        with suppress(Refused):
            if not holds(state.names, state.above, sign, first):
                return _stand_aside(state, [Line("", state.aside, ""), *parts])
    for place, (sign, formula, _) in enumerate(parts):
        whose = "the start" if state.above is task.start else "the line above"
        whose = "the part before" if place else whose
        check_step(state.names, state.above, sign or "=", formula, whose, task.relation)
        state = _arrive(task, state._replace(strict=state.strict or sign in ("<", ">")), formula)
    return state, "follows"


def _follow_equation(task: Task, state: _State, parts: list[Line]) -> tuple[_State, str]:
    above = state.above
    assert isinstance(above, ast.Compare)
    sides = [above.left] * bool(parts[0].relation) + [part.formula for part in parts]
    if not sides[1:] or any(part.relation not in ("", "=") for part in parts):
        raise FormulaError("Each line here is an equation. Write both its sides, with `=` between.")
    links = [i for i, (a, b) in enumerate(pairwise(sides)) if not holds(state.names, a, "=", b)]
    for i in links:
        check_equation(state.names, above, ast.Compare(sides[i], [ast.Eq()], [sides[i + 1]]))
    pairs = sorted(combinations(range(len(sides)), 2), key=lambda pair: (pair[1], -pair[0]))
    for i, j in pairs:
        if any(i <= link < j for link in links):
            state = _arrive(task, state, ast.Compare(sides[i], [ast.Eq()], [sides[j]]))
    return state, "follows" if links else "aside"


def _name(task: Task, state: _State, name: str, rule: Definition) -> tuple[_State, Marked]:
    context = state.names.context
    rules = context.definitions | {name: rule._replace(body=_written_out(state, rule.body))}
    names = Vocabulary(replace(context, definitions=rules), task.looks)
    tex = rf"\text{{let }} {names.tex(rule.left)} = {names.tex(rule.body)}"
    state = state._replace(names=names, named=(*state.named, name))
    return state, Marked(tex=tex, status="named", remark="")


def _typeset(task: Task, names: Vocabulary, parts: list[Line]) -> str:
    lone = "" if task.equations or parts[1:] else "="
    pieces = (f"{SIGNS.get(sign or lone, '')} {names.tex(formula)}" for sign, formula, _ in parts)
    return " ".join(pieces).strip()


def _judge(task: Task, state: _State, meanings: list[list[Line]]) -> tuple[_State, Marked]:
    """Take the first reading that follows. If none does, say what is wrong with the likeliest."""
    follow, faults = _follow_equation if task.equations else _follow_chain, []
    for parts in meanings[:_MOST_READINGS]:
        try:
            after, status = follow(task, state, parts)
        except Refused as fault:
            faults.append(fault)
        except FormulaError:  # this took all the work that is allowed
            if not faults:
                raise
            break
        else:
            tex = _typeset(task, state.names, parts)
            return after, Marked(tex=tex, status=status, remark=_ASIDE * (status == "aside"))
    tex, remark = _typeset(task, state.names, meanings[0]), faults[0].explain()
    return state, Marked(tex=tex, status="wrong", remark=f"{faults[0].what}. {remark}")


@lru_cache(maxsize=256)  # the page asks again at each key, and most lines are as they were
def _line(task: Task, state: _State, text: str, check: bool) -> tuple[_State, Marked]:
    tex, names = "", state.names
    try:
        names.tokens(text)  # refuses a line that is too long
        text = without_words(text, names)
        for name, rule in definition(text, names, task.called).items():
            return _name(task, state, name, rule)
        typed = names.tokens(text)
        sign = next((i for i, token in enumerate(typed) if token.text in RELATIONS), 0)
        if is_called(typed[:sign], names.tokens(task.called)):
            typed, state = typed[sign:], state._replace(above=task.start, aside=None, strict=False)
        signed = typed and typed[0].text in RELATIONS
        meanings = readings(typed, names, free_names(state.aside) if signed and state.aside else ())
        # Of two readings that are both true, the reader meant the one that is also the book's.
        meanings.sort(key=lambda parts: Form()(parts[-1].formula) not in task.forms)
        tex = _typeset(task, names, meanings[0])
        if check:
            return _judge(task, state, meanings)
        return state, Marked(tex=tex, status="", remark="")
    except FormulaError as problem:
        what = "could not be checked" if tex else "could not be read"
        return state, Marked(tex=tex, status="unread", remark=f"{what}. {problem}")


def mark(task: Task, text: str, checked: int = MOST_LINES) -> Report:
    """Typeset every line, and check them up to the first fault, or else the first ``checked``."""
    texts = text.split("\n")
    if len(texts) > MOST_LINES:
        return Report([], "wrong", f"The working may have at most {MOST_LINES} lines.", 1)
    state, lines, fault = _State(task.names, task.start), [], ""
    for number, line in enumerate(texts, 1):
        marked, check = Marked(tex="", status="", remark=""), number <= checked and not fault
        if line.partition("#")[0].strip(" \t\r.…$"):
            state, marked = _line(task, state, line.strip(), check)
        if check and marked["status"] in ("wrong", "unread"):
            fault = f"Line {number} {marked['remark']}"
        lines.append(marked)
    outcome = fault or state.outcome or ("open" if any(line["tex"] for line in lines) else "blank")
    verdict = outcome if outcome in _REMARKS else "wrong"
    return Report(lines, verdict, _REMARKS.get(outcome, outcome), state.next)
