"""Read the glossary's rows, and find the row that explains some words of a chapter."""

import posixpath
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

GLOSSARY = "book/reference/glossary"
_ROW = re.compile(r"^\| \[(.+?)\]\((.+?)\.\w+(?:#(.+?))?\) \| (.*?) \| (.*) \|$", re.M)


class Term(NamedTuple):
    english: str  # each of the two languages may give several names, with commas between them
    chinese: str
    meaning: str
    page: str  # the page and the section that teach it
    anchor: str

    @property
    def names(self) -> list[str]:
        """In English. "margin, of a sample" is both "margin" and "margin of a sample"."""
        names = re.split(", (?!of |in )", self.english)
        return [*names, names[0].partition(", ")[0]]


def read_terms(root: Path) -> list[Term]:
    rows = _ROW.findall((root / f"{GLOSSARY}.md").read_text("utf-8"))
    return [
        Term(english, chinese, meaning, posixpath.normpath(f"{GLOSSARY}/../{file}"), anchor)
        for english, file, anchor, chinese, meaning in rows
    ]


@cache
def _key(name: str) -> str:
    """A name without its capitals, article, plural, hyphens, spaces and apostrophes."""
    return re.sub(r"^the |[es]+$|[-–\s,'’]", "", name.lower())


def find_term(words: str, page: str, anchors: list[str], terms: list[Term]) -> Term | None:
    """The row for some words in the section with these anchors, unless it is in doubt.

    A row that links to that section comes first, and there the start of its name is enough.
    So "kernel" has the meaning of its chapter, and "convex" finds "convex function".
    """
    key, start = _key(words), f"{words.lower()} "
    here = [term for term in terms if term.page == page and term.anchor in anchors]
    named = [term for term in terms if key in map(_key, term.names)]
    begun = [term for term in here if any(name.lower().startswith(start) for name in term.names)]
    found = [term for term in named if term in here] or begun or named
    return found[0] if len(found) == 1 else None
