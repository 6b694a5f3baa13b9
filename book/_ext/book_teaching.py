"""Write the list of practice problems and the lecturer's plans, from the notebooks."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from book_formulas import json_html
from book_notebooks import sections

from mini_ml_book.notebooks import prose
from mini_ml_book.practice import KINDS

_BOOK = Path(__file__).parents[1]
_TIMES = r"about (\d+) minutes(?:, and (\d+) more)?|takes about (\d+), and (\d+) more"


def kinds() -> str:
    """What the scripts of both pages know of the problems, before Python has started."""
    places = {
        (section.chapter.partition(".")[0], section.anchor): section for section in sections()
    }
    listed = [
        {
            "name": kind.name,
            "title": kind.title,
            "chapter": kind.chapter,
            "page": section.page.removeprefix("../"),
            "anchor": kind.anchor,
            "heading": section.heading,
        }
        for kind in KINDS.values()
        for section in [places[str(kind.chapter), kind.anchor]]
    ]
    return json_html(listed, "practice-kinds")


def problems() -> str:
    titles = {section.chapter.partition(".")[0]: section.chapter for section in sections()}
    return "\n\n".join(
        f'<a id="chapter-{chapter}"></a>\n\n### {titles[str(chapter)]}\n\n'
        + "\n".join(f'- <a href="#" data-kind="{kind.name}">{kind.title}</a>' for kind in some)
        for chapter, some in groupby(KINDS.values(), lambda kind: kind.chapter)
    )


class _Unit(NamedTuple):
    link: str
    minutes: int
    lab: bool


def _unit(path: Path) -> _Unit:
    """A notebook, with the times that it states for its reading and its exercises."""
    text, lab = prose(path), path.parent.name == "labs"
    title = re.findall("^# (.*)", text, re.M)[0]
    link = f"[{title.removeprefix('Lab ')}]({path.relative_to(_BOOK).as_posix()})"
    if path.stem[0].isdigit() and not lab:
        link += f' (<a href="slides/{path.stem}.html" aria-label="slides: {title}">slides</a>)'
    return _Unit(link, sum(map(int, filter(None, re.findall(_TIMES, text)[0]))), lab)


def _even(units: Sequence[_Unit], weeks: int) -> list[Sequence[_Unit]]:
    """Cut the units, in order, into the weeks whose times have the least variance."""

    def cost(week: Sequence[_Unit]) -> int:
        return sum(unit.minutes for unit in week) ** 2

    @cache
    def best(start: int, left: int) -> tuple[int, list[Sequence[_Unit]]]:
        if left == 1:
            return cost(units[start:]), [units[start:]]
        ways = []
        for end in range(start + 1, len(units) - left + 2):
            rest, later = best(end, left - 1)
            ways.append((cost(units[start:end]) + rest, [units[start:end], *later]))
        return min(ways)

    return best(0, weeks)[1]


def _plan(paths: Sequence[Path], weeks: int) -> str:
    units = list(map(_unit, paths))
    columns = {"chapters": False} | ({"labs": True} if any(unit.lab for unit in units) else {})
    lines = [f"| week | {' | '.join(columns)} | time |", f"|--:|{':--|' * len(columns)}--:|"]
    for number, week in enumerate(_even(units, weeks), 1):
        cells = ("<br>".join(x.link for x in week if x.lab == lab) for lab in columns.values())
        hours, minutes = divmod(sum(unit.minutes for unit in week), 60)
        lines.append(f"| {number} | {' | '.join(cells)} | {hours}\xa0h\xa0{minutes:02} |")
    return "\n".join(lines)


def ten_weeks() -> str:
    numbered = [*_BOOK.glob("[0-9]*.ipynb"), *_BOOK.glob("labs/*.ipynb")]
    numbered.sort(key=lambda path: (path.name[:2], path.parent != _BOOK, path.name))
    return _plan([_BOOK / "refresher.ipynb", *numbered], 10)


def short_course() -> str:
    return _plan([path for path in sorted(_BOOK.glob("[0-9]*.ipynb")) if path.name < "17"], 4)
