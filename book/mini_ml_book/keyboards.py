"""Phones, Chinese keyboards and word processors put in signs that Python cannot read."""

import ast
import re
import warnings

_FULL_WIDTH = {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
_LOOKALIKES = {
    '"': "“”„‟″«»「」",
    "'": "‘’‚‛′´",
    "-": "−–—‐‑",
    "*": "×·⋅∗",
    "/": "÷∕⁄",
    ".": "。",
    ",": "、",
    "[": "【",
    "]": "】",
    "<": "《",
    ">": "》",
    "<=": "≤",
    ">=": "≥",
    "!=": "≠",
    "**2": "²",
    "**3": "³",
    "...": "…",
    " ": "\xa0\u2002\u2003\u2009\u202f\u3000",
    "": "\u200b\u2060\ufeff",
}
_ASCII = str.maketrans(
    _FULL_WIDTH | {sign: plain for plain, signs in _LOOKALIKES.items() for sign in signs}
)
_STRING_OR_COMMENT = re.compile(
    r"""(#.*|"{3}(?s:.*?)"{3}|'{3}(?s:.*?)'{3}|"(?:\\.|[^"\n])*"|'(?:\\.|[^'\n])*')"""
)
_PERCENT = re.compile(r"(\d*\.?\d+) *%(?= *(?:$|[,)\]]))", re.M)


def in_ascii(text: str) -> str:
    """The text with plain punctuation, and with each percentage as a share."""
    return _PERCENT.sub(lambda share: f"{float(share[1]) / 100:.12g}", text.translate(_ASCII))


def mended(source: str) -> str:
    """Code as the reader meant it. Strings, comments and code that Python can read are kept.

    Examples
    --------
    >>> print(mended("f（“a”，−7.5%）  # 是，"))
    f("a",-0.075)  # 是，
    """
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        parts = _STRING_OR_COMMENT.split(source)
        return "".join(part if i % 2 else in_ascii(part) for i, part in enumerate(parts))
    return source
