"""The third layer of the reader: sums, integrals, limits and derivatives.

Limits that are left out are those which the derivation uses.
"""

from collections.abc import Sequence
from contextlib import suppress

from mini_ml_book.proofs.parse.syntax import FormulaError, parse
from mini_ml_book.proofs.typed.algebra import AlgebraReader, joined
from mini_ml_book.proofs.typed.symbols import CLOSERS
from mini_ml_book.proofs.typed.vocabulary import axes, free_names

_Range = tuple[str, str, str]  # a variable and its two ends; any of them may be left out
_UNSAID = ("", "", "")


class Reader(AlgebraReader):
    def operation(self) -> str:
        start = self.at
        if self.next == "Σ" and self.symbol():  # a covariance matrix, unless only a sum fits
            entry = self.at > start + 1
            matrix = not self.either("matrix") if entry else self.next != "_"
            self.at = start
            if matrix:
                return ""
        if sign := self.take("∑", "Σ", "∏"):
            return self._series("Product" if sign == "∏" else "Sum")
        if self.take("∫"):
            return self._integral()
        if self.take("lim"):
            return self._limit()
        if self.next in ("[", "(") and self.names.limits and (text := self._between_ends()):
            return text
        if {"d", "∂"} & set(map(self.ahead, range(3))):
            with suppress(FormulaError):
                if found := self._derivative():
                    return self._operand(*found)
            self.at = start
        return ""

    def _end(self) -> str:
        if self.next in CLOSERS:
            return self.listed()[0]
        return self.take("-", "+").strip("+") + (self.number() or self.atom())

    def _range(self, bracketed: bool) -> _Range:
        """``i``, ``i=1``, ``i=1..n``, ``i=1 to n`` or, in brackets, ``i, 1, n``."""
        variable, low, high = self.letter(), "", ""
        if self.take("=", "→"):
            low = self._end()
            if self.take("..", "→", ":", *"," * bracketed):
                self.take(".")
                high = self.sum() if bracketed else self._end()
        elif bracketed and self.take(","):
            low = self.sum()
            high = self.sum() if self.take(",") else ""
        return variable, low, high

    def _as_call(self) -> tuple[str, list[_Range]] | None:
        """``(body, (i, 1, n))``, ``(body, i=1..n)``, ``(body, i)`` or ``(i=1..n, body)``."""
        start = self.at
        if closer := CLOSERS.get(self.take("(", "[")):
            with self.until(), suppress(FormulaError):
                ranges = [self._range(False)] if self.ahead(1) in ("=", "→") else []
                body = self.sum() if not ranges or self.take(",") else ""
                while self.take(","):
                    inner = CLOSERS.get(self.take(*CLOSERS))
                    ranges.append(self._range(True))
                    if inner:
                        self.close(inner)
                if ranges and self.take(closer):
                    return body, ranges
        self.at = start
        return None

    def _below(self) -> tuple[list[_Range], str]:
        """The indices under a Σ, and a condition such as k != c."""
        marked = self.take("_")
        closer = CLOSERS.get(self.take(*CLOSERS), "") if marked else ""
        touching = not self.spaced and self.next in self.names.ranges and self.ahead(1) != "^"
        if not marked and not (self.ahead(1) == "=" or (touching and self.either("index", True))):
            return [_UNSAID], ""
        ranges = [self._range(False)]
        while self.next in self.names.ranges and not self.spaced or (closer and self.take(",")):
            if not closer and self.ahead(1) in ("_", "^"):
                break
            ranges.append(self._range(False))
        condition = f"{ranges[-1][0]} != {self.letter()}" if self.take("!=") else ""
        if closer:
            self.close(closer)
        if self.take("^"):
            high = self._end()
            ranges = [(index, low, high) for index, low, _ in ranges]
        return ranges, condition

    def _series(self, name: str) -> str:
        if called := self._as_call():
            (body, ranges), condition = called, ""
        else:
            body, (ranges, condition) = "", self._below()
        body = body or self._summand([index for index, *_ in ranges])
        if condition:
            body = f"indicator({condition}) * ({body})"
        return self.summed(body, name, ranges)

    def summed(self, body: str, name: str = "Sum", ranges: Sequence[_Range] = (_UNSAID,)) -> str:
        for index, low, high in reversed(ranges):
            index = index or self._running(body)
            known = [*axes(parse(body), index), index, *self.names.ranges]
            ends = next((self.names.ranges[k] for k in known if k in self.names.ranges), "")
            if not (index and (ends or high)):
                raise FormulaError("Say what the sum runs over, as in `sum_{i=1}^n`.")
            first, _, last = ends.partition(", ")
            body = f"{name}({body}, ({index}, {low or first or 1}, {high or last}))"
        return body

    def _running(self, body: str) -> str:
        """The index of a sum that names none: the last that is not one of the derivation's own."""
        inside = free_names(parse(body))
        summed = [key for key in self.names.ranges if isinstance(key, str)]
        loose = [name for name in inside if name not in self.names.free]
        return ["", *summed[:1], *(name for name in inside if name in summed), *loose][-1]

    def _summand(self, indices: list[str]) -> str:
        """The product that follows, and any later terms that could not stand outside the sum."""
        factors = self.factors()
        indices = [index or self._running(joined(factors)) for index in indices]

        def varies(text: str) -> bool:
            return bool(set(indices) & set(free_names(parse(text))))

        last = max(
            (i for i, factor in enumerate(factors) if varies(factor.text)), default=len(factors)
        )
        tail = factors[last + 1 :]
        if tail and self.either("summand", any("Sum(" in factor.text for factor in tail)):
            self.at = tail[0].start
            return joined(factors[: last + 1])
        text, loose = joined(factors), not set(indices) & self.names.free
        while self.next in ("+", "-"):
            start, term = self.at, f" {self.take('+', '-')} {joined(self.factors())}"
            if not (varies(term) and self.either("terms", loose)):
                self.at = start
                break
            text += term
        return text

    def _integral(self) -> str:
        body, [(variable, low, high), *more] = self._as_call() or ("", [_UNSAID])
        if not body:
            if self.take("_"):
                low = self._end()
                high = self._end() if self.take("^") else ""
            with self.until("d"):
                body = "1" if self.next == "d" and not self.factor_follows() else self._integrand()
            variable = self.letter() if self.take("d") else ""
        inside = [name for name in free_names(parse(body)) if name in self.names.limits]
        variable = variable or [*inside, *self.names.limits, ""][0]
        usual = self.names.limits.get(variable, next(iter(self.names.limits.values()), ""))
        if not (variable and (high or usual)):
            raise FormulaError("Give the integral its limits and variable, as in `int_0^1 x dx`.")
        for name, start, end in [(variable, low, high), *more]:
            body = f"Integral({body}, ({name}, {f'{start}, {end}' if end else usual}))"
        return body

    def _integrand(self) -> str:
        """All up to the dx or, where there is none, the product that follows."""
        start, text = self.at, self.sum()
        if self.next == "d":
            return text
        self.at = start
        return joined(self.factors())

    def _between_ends(self) -> str:
        """``[F]_a^b``, which ends an integration: F at b, less F at a."""
        start, depth = self.at, 0
        while self.next and (depth := depth + (self.next in "([{") - (self.next in ")]}")):
            self.at += 1
        follows, self.at = self.ahead(1) in ("_", "|"), start
        if follows:
            [body, *_] = self.listed()
            self.take("|")
            inside = [x for x in free_names(parse(body)) if x not in self.names.free]
            if self.take("_") and inside and (low := self._end()) and self.take("^"):
                at = f"Limit({body}, {inside[0]}, {{}})".format
                return f"({at(self._end())} - {at(low)})"
        self.at = start
        return ""

    def _limit(self) -> str:
        body, [(variable, target, _), *_] = self._as_call() or ("", [_UNSAID])
        if not variable and (self.take("_") or self.ahead(1) == "→"):
            closer = CLOSERS.get(self.take(*CLOSERS), "")
            variable, target, _ = self._range(False)
            if closer:
                self.close(closer)
        variable = variable or next(iter(self.names.limits), "")
        if not (target := target or self.names.limits.get(variable, "")):
            raise FormulaError("Say where the variable goes, as in `lim_{n -> inf}`.")
        return f"Limit({body or joined(self.factors())}, {variable}, {target})"

    def _derivative(self) -> tuple[str, str, list[str]] | None:
        """``d/dz``, ``∂J/∂w_j``, ``(d/dz)`` or ``\\frac{d^2 J}{dt^2}``: name, top and variables."""
        closer = CLOSERS.get(self.take("(") or (self.take("frac") and self.take("{")), "")
        if not (d := self.take("d", "∂")):
            return None
        order = self._end() if self.take("^") else "1"
        top = "" if self.next in ("/", "}") else self.power(self.atom())
        if not (self.take("}") and self.take("{") if closer == "}" else self.take("/")):
            return None
        inner = self.take("(")
        variables: list[str] = []
        while order in ("1", "2") and len(variables) < int(order) and self.take("d", "∂"):
            variables += [self.symbol() or self.letter()]
            variables *= 2 if order == "2" and self.take("^") and self._end() else 1
        closed = (not inner or self.take(")")) and (not closer or self.take(closer))
        if closed and all(variables) and str(len(variables)) == order:
            return "diff" if d == "d" else "partial", top, variables
        return None

    def _operand(self, name: str, top: str, variables: list[str]) -> str:
        if not top:
            bracketed, factors = self.next in CLOSERS, self.factors()
            if factors[1:] and self.either("operand", bracketed and factors[1].sign == "*"):
                self.at, factors = factors[1].start, factors[:1]
            top = joined(factors)
        return f"{name}({top}, {', '.join(variables)})"
