"""Read the notebooks for the reference pages: their results, and where each name is taught."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from book_anchors import ANCHOR
from book_formulas import result_id
from docutils.nodes import make_id

from mini_ml_book.notebooks import cells, notebooks
from mini_ml_book.proofs.render.chain import MIME_TYPE

_BOOK = Path(__file__).parents[1]


@dataclass
class Section:
    """A heading of a notebook, with all that follows up to the next heading."""

    page: str  # its address from a reference page
    chapter: str
    heading: str
    anchor: str
    prose: str = ""
    code: str = ""
    outputs: list[dict[str, Any]] = field(default_factory=list)

    def link(self, anchor: str = "") -> str:
        place = self.chapter + f" › {self.heading}" * (self.heading != self.chapter)
        return f'<a href="{self.page}#{anchor or self.anchor}">{place}</a>'

    def results(self) -> list[dict[str, Any]]:
        """The derivations that have a name."""
        return [data[MIME_TYPE] for data in self.outputs if data.get(MIME_TYPE, {}).get("name")]

    def lists(self, name: str) -> bool:
        """Whether ``show_source`` shows that function or class here, or one of its methods."""
        text = "".join(data.get("text/markdown", "") for data in self.outputs)
        return bool(re.search(rf"^# mini_ml\.[\w.]+\.{name}(\.\w+)?$", text, re.M))


def _read(path: Path) -> Iterator[Section]:
    page = f"../{path.relative_to(_BOOK).with_suffix('.html').as_posix()}"
    chapter, anchor, fenced = "", "", False
    section = Section(page, "", "", "")
    for cell in cells(path):
        source = cell.source + "\n\n"
        if cell.cell_type == "code":
            section.code += source
            section.outputs += [output.get("data", {}) for output in cell.outputs]
            continue
        for line in source.splitlines():
            fenced ^= line.startswith("```")
            if explicit := re.fullmatch(ANCHOR, line):
                anchor = explicit[1]
            elif not fenced and (heading := re.fullmatch("#+ (.*)", line.replace("`", ""))):
                chapter = chapter or heading[1]
                yield (section := Section(page, chapter, heading[1], anchor or make_id(heading[1])))
                anchor = ""
            else:
                section.prose += line + "\n"


@cache
def sections() -> list[Section]:
    """Those of the chapters in order, and then of the other notebooks."""
    return [section for path in notebooks(_BOOK) for section in _read(path)]


def taught(name: str, chapters: str = "") -> str:
    """A sentence that links a function or class to the book, or nothing if the book omits it.

    The link leads to its derivation or its listing. Failing both, it leads into the notebook that
    names it most. ``chapters`` is a pattern for the start of the notebooks' file names.
    """
    within = [section for section in sections() if re.match(rf"\.\./({chapters})", section.page)]
    for section in within:
        for result in section.results():
            if (result.get("code") or "").rpartition(".")[2] == name:
                return f"Derived in {section.link(result_id(result['name']))}."
    if listed := [section for section in within if section.lists(name)]:
        return f"Explained in {listed[0].link()}."
    uses = [s for s in within for _ in re.findall(rf"\b{name}\(|`{name}\b", s.prose + s.code)]
    pages = [section.page for section in uses]
    return f"Used in {max(uses, key=lambda s: pages.count(s.page)).link()}." if uses else ""
