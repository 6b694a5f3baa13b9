"""Make a deck of slides from each chapter's built page, as ``book/slides/<chapter>.html``."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from book_slides_blocks import HEIGHT, Block, blocks, sentences, words
from bs4 import BeautifulSoup, Tag
from sphinx.application import Sphinx

# Folds hold solutions, asides and plotting code. Only a derivation's fold belongs on a slide.
_LEFT_OUT = "details:not(.definitions), #exercises, #further-reading, .offer, .working, .headerlink"
_FOLDED_CODE = re.compile('<details class="admonition hide.*?</details>', re.S)  # slow to parse
_LINES = ("first-line", "line")


class Slide(NamedTuple):
    kind: str
    title: str
    anchor: str  # of its section in the chapter
    html: str
    notes: str


def _cost(slide: list[Block]) -> float:
    """How bad a slide is: a slide more, room unused, type made smaller, a thought cut in two."""
    kinds = [block.kind for block in slide]
    full = sum(block.height for block in slide) / HEIGHT
    full += 0.14 * (kinds[0] == "line")  # the line that it repeats
    if "figure" in kinds:
        if kinds.count("point") < len(slide) - 2:
            return float("inf")
        full *= 2.4  # its text stands in a narrow column
    crowded = 100 * max(full - 1, 0) ** 2 + 2 * (kinds.count("verdict") > 1)
    return 1 + (1 - min(full, 1)) ** 2 + crowded + slide[0].tie


def _share_out(found: list[Block]) -> list[list[Block]]:
    """The cheapest way to cut the blocks into slides, as TeX cuts a paragraph into lines."""
    best: list[tuple[float, list[list[Block]]]] = [(0, [])]
    for end in range(1, len(found) + 1):
        ways = (
            (cost + _cost(found[start:end]), [*slides, found[start:end]])
            for start, (cost, slides) in enumerate(best)
        )
        best.append(min(ways, key=lambda way: way[0]))
    return best[-1][1]


def _html(slide: list[Block], above: list[Block]) -> str:
    """Steps come one at a time, and so does all that follows a step or a question."""
    pieces, waits = [], False
    if slide[0].kind == "line":  # a derivation goes on from its last line, under its name
        start = max(at for at, block in enumerate(above) if block.kind == "first-line")
        name = re.match("<h3>.*?</h3>|", above[start - 1].html if start else "")
        pieces.append((False, f'<div class="terms">{name[0] if name else ""}</div>'))
        pieces.append((True, f'<div class="line">{above[-1].html}</div>'))
    for block in slide:
        waits |= block.kind == "line"
        html = f'<div class="{block.kind}{" fragment" * waits}">{block.html}</div>'
        pieces.append((block.kind in _LINES, html))
        waits |= block.asks
    runs = groupby(pieces, key=lambda piece: piece[0])
    joined = ((lines, "".join(html for _, html in run)) for lines, run in runs)
    return "".join(f'<div class="chain">{html}</div>' if lines else html for lines, html in joined)


def _section(title: str, anchor: str, parts: list[Tag]) -> Iterator[Slide]:
    above: list[Block] = []
    for slide in _share_out(blocks(parts)):
        kinds = {block.kind for block in slide}
        kind = "with-figure" if "figure" in kinds else "points" if kinds == {"point"} else ""
        notes = "".join(note for block in slide for note in block.notes)
        html = _html(slide, above).replace(f"<h3>{title}</h3>", "")
        yield Slide(kind, title, anchor, html, notes)
        above += slide


def _opening(title: str, anchor: str, parts: list[Tag]) -> Iterator[Slide]:
    """The first paragraph asks the chapter's question. The aims end a later one."""
    question, *rest = prose = [part for part in parts if part.name == "p"]
    said = sentences(next((part for part in rest if "By the end" in part.get_text()), rest[0]))
    starts = [at for at, sentence in enumerate(said) if sentence.startswith("By the end")]
    start = starts[0] if starts else next(at for at, s in enumerate(said) if "?" in s)
    aims = said[start] if starts else "".join(said[start:])
    html = f'{question}<p>{"".join(said[:start])}</p><p class="aims">{aims}</p>'
    yield Slide("opening", title, anchor, html, "".join(map(str, prose)))
    if any(part.select(".cell_output") for part in parts):
        yield from _section(title, anchor, parts[: parts.index(rest[0]) + 1])


def slides(body: str, chapter: str) -> Iterator[Slide]:
    """The slides for the HTML of a chapter, whose page has that name."""
    page = BeautifulSoup(_FOLDED_CODE.sub("", body), "html.parser")
    for part in page.select(_LEFT_OUT):
        part.extract()
    for attribute in ("href", "src"):  # the deck is one folder below its chapter
        for part in page.find_all(attrs={attribute: re.compile(r"^(?!\w+:)")}):
            address = str(part[attribute])
            part[attribute] = "../" + f"{chapter}.html" * address.startswith("#") + address
    for section in page.select("section"):
        heading, *parts = section.find_all(re.compile("^(?!section|span|script)"), recursive=False)
        make = _opening if heading.name == "h1" else _section
        yield from make(heading.decode_contents(), str(section["id"]), parts)


def _write(app: Sphinx, name: str, template: str, context: dict[str, Any], page: Any) -> None:
    if not re.fullmatch(r"book/\d\d-[^/]+", name):
        return
    chapter = Path(name).name
    deck = list(slides(context["body"], chapter))
    path = Path(app.outdir, "book", "slides", f"{chapter}.html")
    path.parent.mkdir(parents=True, exist_ok=True)
    values = {"slides": deck, "chapter": chapter, "title": words(deck[0].title)}
    values["mathjax"] = app.config.mathjax_path
    path.write_text(app.builder.templates.render("slides.html", values), "utf-8")
    link = f' <a href="slides/{path.name}">Slides</a>'
    context["body"] = re.sub("<em>Reading time.*?</em>", rf"\g<0>{link}", context["body"], count=1)


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("html-page-context", _write)
    return {"parallel_read_safe": True, "env_version": 1}
