"""The second layer of the reader: arithmetic and functions, written back with every ``*``."""

import re
from collections.abc import Callable
from typing import NamedTuple

from mini_ml_book.display import quote
from mini_ml_book.proofs.parse.syntax import FormulaError
from mini_ml_book.proofs.typed.symbols import CLOSERS, SymbolReader, unknown
from mini_ml_book.proofs.typed.tokens import NUMBER
from mini_ml_book.proofs.typed.vocabulary import CALLS

RELATIONS = ("=", "<", "<=", ">", ">=")
OPERATORS = ("∑", "Σ", "∏", "∫", "lim", "∂")  # they act on all the product that follows
_ONE_FORMULA = "Give one formula, and write decimals with a point, as in `0.5`."


class Factor(NamedTuple):
    sign: str  # * or /
    text: str
    start: int


def joined(factors: list[Factor]) -> str:
    """Their product, in which a/b c/d is two fractions side by side."""
    groups: list[str] = []
    for before, (sign, text, _) in zip(["/", *(f.sign for f in factors)], factors, strict=False):
        if sign == "*" and (before == "/" or text.isdigit()):
            groups.append(text)
        else:
            groups[-1] += f" {sign} {text}"
    return " * ".join(f"({text})" if i and " / " in text else text for i, text in enumerate(groups))


class AlgebraReader(SymbolReader):
    operation: Callable[[], str]  # a sum, an integral, a limit or a derivative, if one comes next
    summed: Callable[[str], str]  # a term, summed over its index

    def close(self, bracket: str) -> None:
        """Take the closing bracket, which is "" at the end, or say what stands in its place."""
        if self.next == bracket:
            self.at += bool(bracket)
        elif self.next in ("", "|", "‖", *CLOSERS.values()):
            raise FormulaError("The brackets do not match. Count the opening and the closing ones.")
        elif self.next == ",":
            raise FormulaError(_ONE_FORMULA)
        elif re.fullmatch(NUMBER, self.next):
            raise FormulaError(f"Put `*` or `^` before {quote(self.next)}.")
        elif (word := self.tokens[self.at].word).isalpha():
            raise unknown(word, self.names)
        else:
            raise FormulaError(f"A formula cannot hold {quote(self.next)} there.")

    def sum(self) -> str:
        text = joined(self.factors())
        while sign := self.take("+", "-"):
            text += f" {sign} {joined(self.factors())}"
        return f"binomial({text}, {self.sum()})" if self.take("choose") else text

    def factor_follows(self) -> bool:
        if self.next in self.stops and (self.next != "d" or self.ahead(2) != "/"):
            return False
        if re.fullmatch(NUMBER, self.next):  # x2 may mean x², and 2 1/2 two and a half
            before = [token.text for token in self.tokens[max(self.at - 2, 0) : self.at]]
            return self.spaced and (not before[-1][0].isdigit() or before[0] in ("_", "^", "/"))
        words = self.next.isalnum() and self.next != "choose"
        return words or self.next in (*CLOSERS, *OPERATORS, "|", "‖")

    def factors(self) -> list[Factor]:
        found = [Factor("*", self.signed(), self.at)]
        while self.next in ("*", "/") or self.factor_follows():
            start, sign = self.at, self.take("*", "/") or "*"
            if sign == "*" and self.next == "d" and not self.factor_follows():
                break  # the dx of f * dx
            text = self.signed()
            if sign == "/" and self._touches() and self.either("denominator"):
                text = self._run(text)
            found.append(Factor(sign, text, start))
        return found

    def _touches(self) -> bool:
        """Whether a factor follows with nothing before it, as v does in 2v."""
        named = self.next in CALLS and len(self.next) > 1
        return self.factor_follows() and not (self.spaced or named or self.next in OPERATORS)

    def _run(self, text: str) -> str:
        while self._touches():
            text += f" * {self.signed()}"
        return f"({text})"

    def signed(self) -> str:
        if sign := self.take("+", "-"):
            return sign.strip("+") + self.signed()
        start, base = self.at, self.atom()
        if self.at == start + 1 and "[" in base and not self.names.context.sizes:
            # An array without its subscript: w·x and w^T x are sums over the entries.
            times = self.next == "*" and self.either("dot product")
            if (times and self.take("*")) or (self.take("^") and self._transposes()):
                return self.summed(f"{base} * {self.atom()}")
            self.at = start + 1
        return self.power(base)

    def power(self, base: str) -> str:
        arrays = bool(self.names.context.sizes)
        while mark := self.take("'", "!", "^"):
            if mark == "!":
                base = f"factorial({base})"
            elif mark == "'" and self.names.variables:
                base = f"diff({base}, {self.names.variables[0]})"
            elif mark == "'" and not arrays:
                raise FormulaError("Say what the derivative is taken in, as in `d/dx`.")
            elif mark == "'" or (arrays and self._transposes()):
                base += ".T"
            else:
                exponent = self._exponent(base == "e")
                return f"exp({exponent})" if base == "e" else f"{base}^{exponent}"
        return base

    def _transposes(self) -> bool:
        length = 3 if self.next in CLOSERS and self.ahead(1) == "T" else int(self.next == "T")
        self.at += length
        return bool(length)

    def _exponent(self, of_e: bool) -> str:
        """Without brackets, e^-yz has all of -yz above, and x^2y has only the 2."""
        if self.next in CLOSERS:
            return self.signed()
        text = self.signed()
        if of_e and self._touches() and self.either("exponent", self.next not in "e(["):
            text = self._run(text)
        halved = "^" in text and self.next == "/" and not self.spaced
        if of_e and halved and self.either("exponent's fraction", self.ahead(1) == "2"):
            self.take("/")
            text = f"{text} / {self._run(self.signed())}"
        return text

    def listed(self) -> list[str]:
        """What stands between a pair of brackets, parted by commas."""
        closer = CLOSERS[self.take(*CLOSERS)]
        with self.until():
            parts = [self.sum()]
            while self.take(",", ";"):
                parts.append(self.sum())
        self.close(closer)
        return parts

    def atom(self) -> str:
        start = self.at
        if text := self.operation():
            return text
        if text := self.symbol():
            if self.next != "_":
                return text
            self.at = start
        if self.next in CLOSERS:
            opener, parts = self.next, self.listed()
            if not parts[1:] and (opener, parts[0][0]) != ("[", "["):
                row = parts[0][0] == "[" != parts[0][1] and self._is_row()
                return f"({parts[0]})" + ".T" * row
            if not self.names.context.sizes:
                raise FormulaError(_ONE_FORMULA)
            return f"[{', '.join(parts)}]" + ".T" * (parts[0][0] != "[" and self._is_row())
        if bar := self.take("|", "‖"):
            with self.until(bar):
                text = self.sum()
            self.close(bar)
            if bar == "‖" and not self.names.context.sizes:
                return f"sqrt({self.summed(f'({text})^2')})"
            matrix = len(self.names.context.shapes.get(text, "")) == 2
            return f"{'det' if matrix else 'abs' if bar == '|' else 'norm'}({text})"
        if self.take("frac"):
            return f"({self.atom()} / {self.atom()})"
        if self.next == "δ" and self.take("δ") and self.subscript(["§0", "§1"], pair := {}):  # type: ignore[var-annotated]
            return f"kronecker({', '.join(pair.values())})"
        self.at = start
        if self.next == "I" and self.ahead(1) not in CLOSERS and self.names.context.sizes:
            self.at += 1
            self.subscript(["§0"], {})
            return f"eye({min(self.names.context.sizes)})"
        if self.next in CALLS and (len(self.next) > 1 or self.ahead(1) in CLOSERS):
            return self._call(self.take(self.next))
        return self._plain()

    def _is_row(self) -> bool:
        """A list is a column, unless it multiplies from the left."""
        return self.next in ("*", *CLOSERS) and self.either("row", True)

    def _plain(self) -> str:
        word = self.tokens[self.at].word
        if text := self.number() or ("oo" if self.take("∞") else ""):
            return text
        if self.next.isalpha():
            name = self.letter()
            if not name or self.next == "_":
                raise unknown(word, self.names)
            small = [name for name in ("epsilon", "varepsilon") if name in self.names.free]
            if name == "e" and small and self.either("epsilon", self.next != "^"):
                return small[0]
            return "e" if name == "E" else name
        if self.next not in ("", *"*/^,", *RELATIONS, *CLOSERS.values()):
            self.close("")
        where = f"before {quote(self.next)}" if self.next else "at the end"
        raise FormulaError(f"A number or a name is missing {where}.")

    def _call(self, name: str) -> str:
        forms = CALLS[name]
        if name == "log" and self.take("_"):
            base = (self.number() or self.letter() or self.atom()).strip("()")
            forms = {
                1: {"2": "log2({0})", "e": "log({0})"}.get(base, f"(log({{0}}) / log({base}))")
            }
        if forms.get(1) == "indicator({0})" and (opener := self.take(*CLOSERS)):
            with self.until():
                sides = self.sum(), self.take(*RELATIONS, "!="), self.sum()
            self.close(CLOSERS[opener])
            return f"indicator({sides[0]} {'==' if sides[1] == '=' else sides[1]} {sides[2]})"
        if self.next in CLOSERS:
            spaced, arguments = self.spaced, self.listed()
            if 1 not in forms and len(arguments) == 1 and self.next == "{":
                arguments += self.listed()  # \binom{n}{k}
            elif self.next == "^" and name != "exp" and self.either("power", spaced):
                arguments[-1] = self.power(f"({arguments[-1]})")
        else:
            arguments = [self._run(self.signed())]
            while self.next == "/" and not self.spaced and self.either("quotient"):
                arguments[0] += f" {self.take('/')} {self._run(self.signed())}"
        if len(arguments) not in forms:
            raise FormulaError(
                f"{quote(name)} takes {'one value' if 1 in forms else 'two values'}."
            )
        if name == "dot" and not self.names.context.sizes:
            return self.summed("({}) * ({})".format(*arguments))
        return forms[len(arguments)].format(*arguments)
