"""The first layer of the reader: its place among the tokens, and the symbols that it knows."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from string import ascii_letters

from mini_ml_book.display import quote
from mini_ml_book.proofs.parse.syntax import FormulaError
from mini_ml_book.proofs.typed.tokens import NAME_OF, NUMBER, Token
from mini_ml_book.proofs.typed.vocabulary import Symbol, Vocabulary

CLOSERS = {"(": ")", "[": "]", "{": "}"}
_MOST_STEPS = 30_000


class TooIntricate(Exception):
    """Reading would take too long."""


def unknown(word: str, vocabulary: Vocabulary) -> FormulaError:
    names = ", ".join(map(quote, vocabulary.keys()))
    return FormulaError(f"{quote(word)} is not a name here. You can use {names or 'numbers'}.")


class SymbolReader:
    """Where a text can be read in two ways, it takes the usual one unless told to ``swap``."""

    sum: Callable[[], str]  # the grammar, for a symbol's arguments

    def __init__(self, tokens: list[Token], names: Vocabulary, swap: Collection[object]) -> None:
        self.tokens, self.names, self.swap = [*tokens, *[Token("", True, "")] * 5], names, swap
        self.at = self.steps = 0
        self.stops: Collection[str] = ()  # what ends a formula here, though it could start a factor
        self.choices: dict[object, None] = {}  # those that were met: by kind, and by kind and place

    @property
    def next(self) -> str:
        return self.ahead(0)

    @property
    def spaced(self) -> bool:
        return self.tokens[self.at].spaced

    def ahead(self, by: int) -> str:
        self.steps += 1
        if self.steps > _MOST_STEPS:
            raise TooIntricate
        return self.tokens[self.at + by].text

    def take(self, *wanted: str) -> str:
        if (text := self.next) not in wanted or not text:
            return ""
        self.at += 1
        return text

    def either(self, kind: str, usual: bool = False) -> bool:
        self.choices |= {kind: None, (kind, self.at): None}
        return usual ^ (kind in self.swap) ^ ((kind, self.at) in self.swap)

    @contextmanager
    def until(self, *stops: str) -> Iterator[None]:
        before, self.stops = self.stops, stops
        try:
            yield
        finally:
            self.stops = before

    def number(self) -> str:
        found = re.fullmatch(NUMBER, self.next) and self.take(self.next)
        return re.sub(r"^0+(?=\d)", "", found or "")

    def letter(self) -> str:
        """Any one letter, under its strict name. Whether it means anything is checked later."""
        if self.next in NAME_OF or (len(self.next) == 1 and self.next in ascii_letters):
            letter = self.take(self.next)
            return NAME_OF.get(letter, letter)
        return ""

    def index(self, bracketed: bool) -> str:
        """A subscript such as k, 1 or g - 1; or nothing."""
        start, letter = self.at, self.letter()
        if letter in self.names.free - self.names.indices:
            self.at = start
            return ""
        text = letter or self.number()
        while text and self.next in ("+", "-") and self.ahead(1).isdigit():
            if not bracketed and (self.spaced or not letter or not self.either("subscript")):
                break
            text += f" {self.take('+', '-')} {self.number()}"
        return text

    def subscript(self, wanted: list[str], found: dict[str, str]) -> bool:
        """Read ``_ij``, ``_{i,j}``, ``[i, j]`` or ``ij``, if that fits what is wanted."""
        marked = self.take("_")
        if self.spaced and not marked:
            return False
        closer = CLOSERS.get(self.take(*CLOSERS if marked else "(["), "")
        for i, part in enumerate(wanted):
            if i and (closer or not self.tokens[self.at + 1].spaced):
                self.take(",", "_")
            if i and self.spaced and not closer:
                return False
            if part.startswith("§"):
                found[part] = self.index(bool(closer))
                bare = not marked and closer != "]"
                if bare and not (found[part] in self.names.indices or found[part].isdigit()):
                    return False
            if not (found.get(part) or self.take(part)):
                return False
        return not closer or bool(self.take(closer))

    def _match(self, symbol: Symbol) -> tuple[str, bool] | None:
        """The strict form, and whether nothing was left out. What is left out is as usual."""
        found: dict[str, str] = {}
        primes, power, whole = "", "", True
        for place, part in enumerate(symbol.pattern):
            start = self.at
            if isinstance(part, list):
                if self.subscript(part, below := {}):  # type: ignore[var-annotated]
                    found |= below
                    continue
                if not all(item.startswith("§") for item in part):
                    return None
                self.at, whole = start, False
                break
            if part == "(" and place:
                while len(symbol.usual) == 1 and self.take("'"):
                    primes += "'"
                if self.next == "^" and "(" in (self.ahead(2), self.ahead(4)):  # σ²(z)
                    closer = self.take("^") and CLOSERS.get(self.take(*CLOSERS))
                    power = f"^{self.number() or self.letter()}"
                    self.take(closer or "")
                if self.next != "(" or self._stands_alone(symbol):
                    self.at, whole, primes, power = start, False, "", ""
                    break
            if part.startswith("§"):
                with self.until("|"):
                    found[part] = self.sum()
            elif not (self.take(part) or (part == "star" and not self.spaced and self.take("*"))):
                return None
        arguments = [found.get(f"§{i}", usual) for i, usual in enumerate(symbol.usual)]
        return symbol.strict.replace("(", primes + "(").format(*arguments) + power, whole

    def _stands_alone(self, symbol: Symbol) -> bool:
        """Whether σ(1 - σ) is a product, in which σ is short for σ(z)."""
        later = self.tokens[self.at :]
        again = any(a.text == symbol.pattern[0] and b.text == ")" for a, b in zip(later, later[1:]))  # noqa: B905, RUF007
        return again and self.either("product", True)

    def symbol(self) -> str:
        """The name that takes up most of what comes next, or nothing."""
        start, matches = self.at, []
        for symbol in self.names.symbols:
            if symbol.pattern[0] == self.next and (match := self._match(symbol)):
                usual = match[0] == symbol.strict.format(*symbol.usual)
                matches.append(((self.at, match[1], usual), match[0]))
            self.at = start
        if not matches:
            return ""
        best, text = max(matches, key=lambda match: match[0])
        if not best[1] and any(rank == best and other != text for rank, other in matches):
            return ""  # H alone could be H(X) or H(Y)
        self.at = best[0]
        return text
