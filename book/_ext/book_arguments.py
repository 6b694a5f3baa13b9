"""Give each estimator's API entry all its arguments, also those that another's docstring explains.

A docstring borrows one with "As in ``Other``.", and all that it does not list with a sentence such
as "The arguments are those of ``Other``." An argument that nothing explains stops the build.
"""

import inspect
import re
from typing import Any

from sphinx.application import Sphinx

import mini_ml

_PARAMETERS = re.compile(r"^Parameters\n-+\n((?:.+\n)+)", re.M)
_ENTRY = re.compile(r"^(\w[\w, ]*?)(?: : (.*))?\n((?: .*\n)*)", re.M)


def _explained(estimator: str, argument: str) -> tuple[str, str]:
    """Its type and its description."""
    text = f"{inspect.getdoc(getattr(mini_ml, estimator))}\n"
    for names, kind, words in _ENTRY.findall("".join(_PARAMETERS.findall(text))):
        if argument in names.split(", "):
            words = " ".join(words.split())
            if not (borrowed := re.fullmatch(r"As in ``(\w+)``\.(.*)", words)):
                return kind, words
            its_kind, its_words = _explained(borrowed[1], argument)
            return kind or its_kind, its_words + borrowed[2] * names.endswith(argument)
    if lender := re.search(r"\barguments\b[^.]*? of\s+``(\w+)``", text):
        return _explained(lender[1], argument)
    raise ValueError(f"The docstring of {estimator} does not explain its argument {argument}.")


def gather_arguments(
    app: Sphinx, what: str, name: str, item: Any, options: Any, lines: list[str]
) -> None:
    """Rewrite the section "Parameters", in the order of the signature."""
    if what == "class" and hasattr(item, "fit"):
        section = "Parameters\n----------\n"
        for argument in inspect.signature(item).parameters:
            section += "{} : {}\n    {}\n".format(argument, *_explained(item.__name__, argument))
        text = _PARAMETERS.sub("", "\n".join(lines) + "\n")
        opening, *rest = re.split(r"^(?=\w+\n-{3,}$)", text, maxsplit=1, flags=re.M)
        lines[:] = "\n".join([opening, section, *rest]).splitlines()
