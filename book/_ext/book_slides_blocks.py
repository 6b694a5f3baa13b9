"""Choose from a section of a built chapter what its slides show. All its prose becomes notes.

The exhibits are figures, derivations, listings, displayed formulas, tables, printed results, lists
and common slips. Of a paragraph, a slide shows enough to define its terms, lead to an exhibit
or say what that means. Heights are estimates, in pixels; ``slides.js`` makes the last adjustment.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise
from math import ceil, inf

from bs4 import Tag

_LINE, _LETTERS, _CODE_LINES = 35, 88, 20
_FULL_STOP = re.compile(r"[.?!][)”]?(?:</\w+>)*\s+(?![a-z])")
_LOOKS_BACK = re.compile(
    r"\(?(This|That|These|Those|Such|Its?|They|Their|So|Then|But|And|Yet|Both|Each|Neither|Either"
    r"|Here it|Before you do|One such|All|Otherwise|Which|Why"
    r"|The (result|other|second|same)|We call (it|this|that|them))\b"
)
_DEFINES = re.compile(r'<strong|\b(Let|[Ww]rite|[Cc]all)\b[^.]{0,40}<span class="(math|tied)')
_ASIDE = re.compile(  # what only a reader of the page can use
    r"^\((?!.*<strong).*\)\s*$|folded|playground|website|we show the code|place to pause"
    r"|Reading time"
)
_ASKS = re.compile(
    r"\?|\b(Predict|Guess|Decide|[Bb]efore you|yourself)\b|, (predict|guess|decide)\b"
)


@dataclass
class Block:
    """What stays together on one slide."""

    kind: str
    html: str
    height: float
    tie: float = 0  # the cost of starting a new slide just before it
    asks: bool = False  # whether what follows must wait for the class's answer
    head: str = ""  # what a slide repeats if it starts here
    notes: list[str] = field(default_factory=list)


def words(html: object) -> str:
    """The text, with a letter for each of LaTeX's commands."""
    return re.sub(r"\\[a-zA-Z]+", "x", re.sub(r"<.*?>|\\[()\[\],]|[{}^_]", "", str(html))).strip()


def sentences(paragraph: Tag) -> list[str]:
    html, found, start = paragraph.decode_contents(), [], 0
    for stop in _FULL_STOP.finditer(html):
        piece = html[start : stop.end()]
        in_tag = piece.count("<") > 2 * piece.count("</")
        if not in_tag and piece.count("(") <= piece.count(")"):
            found.append(piece)
            start = stop.end()
    return [*found, html[start:]] if html[start:].strip() else found


def _text_height(html: object) -> float:
    return ceil(len(words(html)) / _LETTERS) * _LINE + 16


def _formula_height(tex: str) -> float:
    tall = 90 if re.search(r"\\(sum|prod|int)", tex) else 74 if "\\frac" in tex else 48
    return tall + 34 * min(tex.count("\\\\"), 2)


def _derivation(derivation: Tag) -> Iterator[Block]:
    """Its name and definitions, then its lines, of which all but the first wait for a key."""
    name = f"<h3>{name}</h3>" if (name := derivation.get("data-name")) else ""
    terms = "".join(map(str, derivation.select("dl"))).replace("</dd><dt>", "</dd></dl><dl><dt>")
    for fold in derivation.select("details"):
        fold.decompose()
    if name or terms:
        rows = max(ceil(len(words(terms)) / 110), terms.count("<dl>"))
        yield Block("terms", name + terms, 42 * bool(name) + rows * _formula_height(terms) * 0.7)
    lines = derivation.select(".link")
    for at, line in enumerate(lines):
        wide = len(words(line.select(".right"))) > 60
        reason = ceil(len(words(line.select(".reason"))) / 40) * 29
        height = _formula_height(str(line))
        height = height + reason if wide else max(height, reason + 14)
        head = f'{name}<div class="chain"><div>{lines[at - 1]}</div>' * (at > 0)
        yield Block(
            "line" if at else "first-line", str(line), height, 3.8 + 4 * (at < 2), head=head
        )
    verdict = derivation.select(".verdict")[0]
    yield Block("verdict", str(verdict), _text_height(verdict) * 0.85, 20)


def _listing(code: Tag) -> Iterator[Block]:
    """A block for each function or method, or for each part of one that no slide could hold."""
    html = code.select("pre")[0].decode_contents().rstrip()
    columns = max(map(len, code.get_text().splitlines()))
    head = ""
    pre = f'<pre class="highlight" style="--columns: {columns}">{{}}</pre>'
    for piece in re.split(r"\n\n+(?=.*?(?:>(?:def|class)<|>@|># mini_ml))", html):
        lines = piece.split("\n")
        if "># mini_ml" in lines[0]:
            head = f'<div class="code">{pre.format(lines[0])}</div>'
        size = ceil(len(lines) / ceil(len(lines) / (_CODE_LINES + 2)))
        for start in range(0, len(lines), size):
            part = "\n".join(lines[start : start + size])
            block = Block("code", pre.format(part), part.count("\n") * 26 + 52, 0.7)
            yield replace(block, tie=2.5, head=head) if re.match("(<[^>]*>)* ", part) else block


def _outputs(cell: Tag) -> Iterator[Block]:
    for output in cell.select(".cell_output > *"):
        classes = output.get_attribute_list("class")
        if picture := output.select_one(".movable, img") or output.name == "img" and output:
            caption = output.find_next_sibling("p")
            shown = output if picture.name == "div" else picture
            yield Block("figure", f'<div class="picture" data-prevent-swipe>{shown}</div>', 0)
            yield Block("caption", str(caption), _text_height(caption) * 0.85, inf)
        elif "derivation" in classes:
            yield from _derivation(output)
        elif "highlight-python" in classes:
            yield from _listing(output)
        elif rows := output.select("tr"):
            yield Block("table", str(output), 36 * len(rows) + 20, 1.5)
        elif printed := output.select_one("pre"):
            yield Block("printed", str(printed), 28 * printed.get_text().count("\n") + 36, 1.5)


def _exhibits(part: Tag, opens: bool) -> list[Block]:
    classes = part.get_attribute_list("class")
    if "cell" in classes:
        found = list(_outputs(part))
        code = part.select_one(".cell_input")  # the text may explain what a visible cell defines
        if code and (opens or re.match("(def|class) (?!.*show_table)", code.text.lstrip(), re.S)):
            return [*_listing(code), *found]
        return found
    if "math" in classes:
        return [Block("formula", str(part), _formula_height(part.get_text()) + 16, 2)]
    height = sum(map(_text_height, part.select("p")))
    if "slip" in classes:
        return [Block("slip", str(part), height + 50)]
    return [Block("table" if part.select("tr") else "list", str(part), _rows(part) or height)]


def _rows(part: Tag) -> float:
    return sum(ceil(len(words(row)) / 80) * 30 + 8 for row in part.select("tr"))


def _enough(said: list[str], letters: int) -> int:
    """How many of these sentences it takes to reach that length."""
    return 1 + sum(total < letters for total in accumulate(map(len, said[:-1])))


def _points(paragraph: Tag, before: str, leads: str, whole: bool) -> Iterator[Block]:
    """Runs of a paragraph's sentences. ``before`` and ``leads`` are the exhibits around it."""
    html = [sentence for sentence in sentences(paragraph) if not _ASIDE.search(sentence)]
    said, follows = list(map(words, html)), bool(before)
    asks = [at for at, s in enumerate(said) if leads and at >= len(said) - 3 and _ASKS.search(s)]
    first = _enough(said, 140 if before == "start" else 70) * follows
    last = len(said) - _enough(said[::-1], 110) * (bool(asks) or leads not in ("", "figure"))
    last = min([last, *asks])
    defined = max((at for at, s in enumerate(html) if _DEFINES.search(s)), default=-1)
    whole |= leads in ("terms", "first-line", "formula")  # it explains their symbols
    whole |= follows and words(paragraph).startswith(("Take ", "Try "))  # a case to do by hand
    # Only a paragraph's end is left out, since a sentence may lean on any before it.
    end = len(said) if whole or last < len(said) else min(max(first, defined + 1), len(said))
    while 0 < end < len(said):  # a question needs its answer, and a reason its conclusion
        if not (said[end - 1][-1:] == "?" or len(said[end - 1]) < 45 or said[end][:3] == "So "):
            break
        end += 1
    turns = [at for at in range(first, min(last + 1, end)) if not _LOOKS_BACK.match(said[at])]
    turn = turns[0] if follows and leads and turns else 0  # from one exhibit to the next
    for start, stop in pairwise(sorted({0, turn, end})):
        point = "".join(f'<span class="sentence">{s}</span>' for s in html[start:stop])
        ends = bool(leads) and stop == len(said)
        tie = (0.5 if ends else 1.5) * (follows and start == 0)
        tie += 6 * words(point)[0].islower() * (before == "formula")
        waits = (asks and ends) or _ASKS.search(said[stop - 1])
        yield Block("point", point, _text_height(point), tie, bool(waits))


def blocks(parts: list[Tag]) -> list[Block]:
    """What the slides show of these parts of a section, with each paragraph in a block's notes."""
    shown = [(p, [] if p.name == "p" else _exhibits(p, opens=p is parts[0])) for p in parts]
    shown = [(part, exhibits) for part, exhibits in shown if exhibits or part.name == "p"]
    kinds = ["start", *(exhibits[0].kind if exhibits else "" for _, exhibits in shown), ""]
    found: list[Block] = []
    notes: list[str] = []
    for at, (part, new) in enumerate(shown):
        before, after = kinds[at], kinds[at + 2].replace("slip", "")
        if after == "figure" and shown[at + 1][0].select(".movable"):
            after = "movable"  # its controls need an introduction, which a caption does not give
        if not new:
            checks = before == "code" and "Checked numerically" in str(part.find_next_sibling())
            ended = before in ("slip", "list") or (checks and not after)
            new = list(_points(part, "" if ended else before, after, whole=not any(kinds[1:])))
            notes.append(str(part))
        elif found and not before:
            ties = {"slip": 0, "figure": 3 * found[-1].asks, "formula": 9}  # 9: in mid-sentence
            new[0].tie = ties.get(new[0].kind, 3)
        found += new
        if found:
            (new[0] if new else found[-1]).notes += notes
            notes = []
    return found
