"""Make a deck of slides from each chapter's built page, as ``book/slides/<chapter>.html``."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from book_slides_blocks import Block, blocks, sentences, words
from bs4 import BeautifulSoup, Tag
from sphinx.application import Sphinx

# Folds hold solutions, asides and plotting code. Only a derivation's fold belongs on a slide.
_LEFT_OUT = (
    "details:not(.definitions), #exercises, #further-reading,"
    ".offer, .working, .headerlink, .toctree-wrapper"
)
_FOLDED_CODE = re.compile('<details class="admonition hide.*?</details>', re.S)  # slow to parse
_HEIGHT = 570  # of the room under a slide's title, in pixels


class Slide(NamedTuple):
    kind: str
    title: str
    anchor: str  # of its section in the chapter
    html: str
    notes: str


def _cost(slide: list[Block]) -> float:
    """How bad a slide is: a slide more, room unused, type made smaller, a thought cut in two."""
    kinds = [block.kind for block in slide]
    full = sum(block.height for block in slide) / _HEIGHT
    full += 0.2 * (kinds[0] == "line")  # its head
    if "figure" in kinds:
        if kinds.count("point") < len(slide) - 2:
            return float("inf")
        full *= 2.4  # its text stands in a narrow column
    crowded = 100 * max(full - 1, 0) ** 2 + 2 * (kinds.count("verdict") > 1)
    return 1 + (1 - min(full, 1)) ** 2 + (full < 0.2) + crowded + slide[0].tie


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


def _html(slide: list[Block], asked: bool) -> str:
    """Steps come one at a time, and so does all that follows a step or a question."""
    html, waits, in_chain = slide[0].head, False, slide[0].kind == "line"
    for block in slide:
        if in_chain != (block.kind in ("first-line", "line")):
            html += "</div>" if in_chain else '<div class="chain">'
            in_chain = not in_chain
        waits |= block.kind == "line"
        html += f'<div class="{block.kind}{" fragment" * waits}">{block.html}</div>'
        waits |= asked or block.asks
    return html + "</div>" * in_chain


def _section(title: str, anchor: str, parts: list[Tag]) -> Iterator[Slide]:
    asked = False  # whether the slide before ended with a question
    for slide in _share_out(blocks(parts)):
        html = _html(slide, asked).replace(f"<h3>{title}</h3>", "")
        kinds = {block.kind for block in slide}
        bullets = kinds == {"point"} and html.count('"sentence"') < 10
        kind = "with-figure" if "figure" in kinds else "points" * bullets
        notes = "".join(note for block in slide for note in block.notes)
        yield Slide(kind, title, anchor, html, notes)
        asked = slide[-1].asks


def _opening(title: str, anchor: str, parts: list[Tag]) -> Iterator[Slide]:
    """The first paragraph asks the chapter's question. The aims end a later one."""
    question, *rest = prose = [part for part in parts if part.name == "p"]
    said = sentences(next((part for part in rest if "By the end" in part.get_text()), rest[0]))
    starts = [at for at, sentence in enumerate(said) if sentence.startswith("By the end")]
    start = starts[0] if starts else next((at for at, s in enumerate(said) if "?" in s), 0)
    aims = said[start] if starts else "".join(said[start:])
    html = f'{question}<p>{"".join(said[:start])}</p><p class="aims">{aims}</p>'
    yield Slide("opening", title, anchor, html, "".join(map(str, prose)))
    for at, part in enumerate(parts):
        if part.select(".cell_output"):
            yield from _section(title, anchor, parts[at : at + 2])


def slides(body: str, chapter: str) -> Iterator[Slide]:
    """The slides for the HTML of a chapter, whose page has that name."""
    page = BeautifulSoup(_FOLDED_CODE.sub("", body), "html.parser")
    for part in page.select(_LEFT_OUT):
        part.extract()
    for attribute in ("href", "src"):  # the deck is one folder below its chapter
        for part in page.find_all(True, {attribute: re.compile(r"^(?!\w+:)")}):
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
