"""Say what to type, where Python stumbles on what a calculator or a textbook would take."""

import re

import numpy as np

from mini_ml_book.display import quote

# What a reader may call a function or a constant, and its name in NumPy.
_IN_NUMPY = {"ln": "log", "lg": "log10", "π": "pi", "oo": "inf", "atan": "arctan"}
POWER = "In Python a power is written `**`, as in `x**2`. The sign `^` means something else."


def _about_name(name: str) -> str:
    if name in ("math", "numpy"):
        return f"Write `np.` in place of `{name}.`, as in `np.exp(x)`, or add `import {name}`."
    if name in ("true", "false", "none"):
        return f"Python spells it `{name.title()}`."
    theirs = _IN_NUMPY.get(name, name)
    if theirs in np.__all__ and not isinstance(getattr(np, theirs), type):
        return f"If you mean NumPy's, write `np.{theirs}`."
    return ""


def about_error(error: BaseException) -> str:
    """Advice in Markdown, or "" if the error's own message is all that we know.

    Examples
    --------
    >>> about_error(NameError(name="ln"))
    "If you mean NumPy's, write `np.log`."
    """
    message = str(error)
    if isinstance(error, NameError) or (isinstance(error, AttributeError) and error.obj is np):
        return _about_name(error.name or "")
    if isinstance(error, TypeError) and re.search(r"for \^:|bitwise_xor", message):
        return POWER
    if re.search(r"'(int|float|numpy\.\w+)' object is not callable|invalid \w+ literal", message):
        return "Python needs `*` for every product, as in `2 * x` or `p * (1 - p)`."
    if isinstance(error, SyntaxError) and "√" in message:
        return "Write a square root as `np.sqrt(x)`."
    return ""


def about_text(source: str, name: str, what: str) -> str:
    """Advice for a cell that has failed, if it gives the answer ``name`` without quotation marks.

    Examples
    --------
    >>> about_text("slope = 2p  # at last", "slope", "formula")
    'Put the formula inside quotation marks: `slope = "2p"`.'
    """
    line = re.search(rf"^{re.escape(name)} *= *([^\"'#\n]+?) *(#.*)?$", source, re.M)
    if not line:
        return ""
    words = re.sub(r"[^\s,\[\]](?:[^,\[\]]*[^\s,\[\]])?", r'"\g<0>"', line[1])
    typed = words if what != "formula" and line[1].startswith("[") else f'"{line[1]}"'
    return f"Put the {what} inside quotation marks: {quote(f'{name} = {typed}')}."
