"""What a line of working may hold beside formulas: words, the result's name, and "let u = …"."""

import re
from collections.abc import Mapping
from contextlib import suppress

from mini_ml_book.display import quote
from mini_ml_book.proofs.parse.context import Definition
from mini_ml_book.proofs.parse.syntax import FUNCTIONS, FormulaError, head, parse
from mini_ml_book.proofs.typed.reader import readings
from mini_ml_book.proofs.typed.tokens import GREEK, NAME_OF, Token, tokens
from mini_ml_book.proofs.typed.vocabulary import Vocabulary

_WORDS = [  # those that lead up to a formula, or give a reason after it
    r"#.*|\\q?quad *\(?\\text\{.*",
    r"^.*\b(?:so|then|thus|hence|therefore)\b[,:]?",
    r"^.*(?:=>|[⇒⇔⟹⟺∴]|\\(?:iff|implies|(?-i:[LR]\w*arrow)))|^(?:->|→)",
    r"^\s*(?:let|set|put|where|define|note|now|also|and|but)\b:?",
    r"(?:\(?\b(?:since|because|using|for (?:all|each|every))|(?:[,(]|  ) *(?:as|by|use|from))\s.*",
]
_NEW_NAME = r"([A-Za-z]+)_?(?:[{\[]?([A-Za-z\d,]+)[}\]]?|\(([A-Za-z,]+)\))?"


def without_words(text: str, names: Vocabulary) -> str:
    """The mathematics of a line. Its words are not checked."""
    for pattern in _WORDS:
        text = re.sub(pattern, "", text, flags=re.I).strip()
    remark = re.search(r"\s\(([A-Za-z\d' ]+)\)$", text)  # (chain rule), but not (log z)
    words = set(re.findall("[A-Za-z]{4,}", remark[1] if remark else ""))
    return text[: remark.start()] if remark and words - {*names.words, *GREEK} else text


def is_called(left: list[Token], called: list[Token]) -> bool:
    """Whether a left side is what the book calls the result, with or without its arguments."""
    own, name = ("".join(token.text for token in side).lower() for side in (left, called))
    own, *names = (re.sub(r"[\W_]", "", text) for text in (own, name, name.partition("(")[0]))
    return bool(own) and own in names


def definition(text: str, names: Vocabulary, called: str) -> Mapping[str, Definition]:
    """The name that ``u = 1 + e^-z`` gives, with its meaning. Nothing, unless the name is new."""
    left, equals, right = text.replace(":=", "=").partition("=")
    spelt = "".join(NAME_OF.get(token.text, token.text) for token in tokens(left, GREEK))
    found = re.fullmatch(_NEW_NAME, spelt) if equals and " " not in left.strip() else None
    if not found or found[1] in FUNCTIONS or is_called(names.tokens(left), names.tokens(called)):
        return {}
    name, below, arguments = found[1], (found[2] or "").replace(",", ""), found[3]
    if arguments:
        name += f"({arguments})"
    elif below:
        name += f"[{', '.join(below)}]" if set(below) <= names.indices else f"_{below}"
    with suppress(FormulaError):
        readings(names.tokens(left), names, names.bound - {name})
        return {}
    name, parameters = head(shown := parse(name))
    if name in names.free:
        raise FormulaError(f"{quote(name)} has a meaning here. Choose another.")
    inputs = [head(parameter)[0] for parameter in parameters]
    parts = readings(names.tokens(right), names, {*names.bound, *inputs} - {name})[0]
    if parts[1:]:
        raise FormulaError("Name one part on a line, as in `let u = 1 + e^-z`.")
    return {name: Definition(inputs, parts[0].formula, shown)}
