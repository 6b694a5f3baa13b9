"""What is known at a place in a proof: the signs of some expressions, and where indices lie."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import count, islice, product
from typing import Any, NamedTuple, TypeAlias

import sympy as sp
from sympy.core.function import AppliedUndef

Signs: TypeAlias = frozenset[int]

ANY, ZERO, NONZERO = frozenset({-1, 0, 1}), frozenset({0}), frozenset({-1, 1})
POSITIVE, NONNEGATIVE = frozenset({1}), frozenset({0, 1})
NEGATIVE, NONPOSITIVE = frozenset({-1}), frozenset({-1, 0})
OF_RELATION = {"=": ZERO, "!=": NONZERO, ">": POSITIVE, ">=": NONNEGATIVE}
OF_RELATION |= {"<": NEGATIVE, "<=": NONPOSITIVE}
TOTALS = (sp.Sum, sp.Integral)
UNKNOWNS = (sp.Symbol, sp.Indexed, AppliedUndef)
_MOST_INSTANCES = 30


class Fact(NamedTuple):
    """``value`` has one of ``signs``, for all values of the symbols in ``every``.

    If ``subject`` is set, the fact can be used by writing something else for it: each of
    ``values`` in turn, or what an equation gives when it is solved for it.
    """

    value: Any
    signs: Signs
    every: tuple[Any, ...] = ()
    subject: Any = None
    values: tuple[Any, ...] = ()


def outermost(expression: Any, kinds: tuple[type, ...]) -> list[Any]:
    """The parts of these kinds that lie inside no other such part."""
    if isinstance(expression, kinds):
        return [expression]
    found = (part for argument in expression.args for part in outermost(argument, kinds))
    return list(dict.fromkeys(found))


def peel(total: Any) -> tuple[Any, Any, Any, Any]:
    """The term, index and two limits of the outermost sum; SymPy stores nested sums as one."""
    *inner, (index, low, high) = total.limits
    return total.func(total.function, *inner) if inner else total.function, index, low, high


def _places(expression: Any) -> Iterator[tuple[tuple[str, int], Any]]:
    """Each subscript and argument, with the name and position to which it belongs."""
    for part in sp.preorder_traversal(expression):
        if isinstance(part, sp.Indexed):
            yield from (((part.base.name, i), at) for i, at in enumerate(part.indices))
        elif isinstance(part, AppliedUndef):
            yield from (((part.name, i), at) for i, at in enumerate(part.args))


@dataclass(frozen=True, eq=False)
class Hypotheses:
    facts: tuple[Fact, ...] = ()
    ranges: Mapping[Any, tuple[Any, Any]] = field(default_factory=dict)  # index: first and last

    def plus(self, *facts: Fact) -> "Hypotheses":
        return replace(self, facts=self.facts + facts)

    def covers(self, index: Any, low: Any, high: Any) -> bool:
        """Whether the index is known to be a whole number from ``low`` to ``high``."""
        first, last = self.ranges.get(index, (index, index))
        inside = (first - low).is_nonnegative and (high - last).is_nonnegative
        return bool(index.is_integer and inside)

    def enter(self, total: Any) -> tuple[Any, tuple[Any, Any, Any], "Hypotheses"]:
        """A sum's term in a fresh index, that index with its limits, and what is known inside."""
        term, old, low, high = peel(total)
        # The same fresh name each time lets SymPy reuse its work.
        taken = {symbol.name for symbol in [*self.ranges, *total.atoms(sp.Symbol)]}
        name = next(name for i in count() if (name := f"_i{i}") not in taken)
        if isinstance(total, sp.Sum):
            index = sp.Symbol(name, integer=True, positive=low.is_positive or None)
        else:
            positive = low.is_extended_nonnegative and high.is_extended_nonnegative
            index = sp.Symbol(name, real=True, positive=positive or None)
        inside = replace(self, ranges={**self.ranges, index: (low, high)})
        return term.xreplace({old: index}), (index, low, high), inside

    def about(self, expression: Any) -> list[Fact]:
        """The facts, with each general one applied at the subscripts that the expression has."""
        if not any(fact.every for fact in self.facts):
            return list(self.facts)
        bound = {limit[0] for total in expression.atoms(*TOTALS) for limit in total.limits}
        places = [(where, at) for where, at in _places(expression) if not at.has(*bound)]
        found = []
        for fact in self.facts:
            own = set(_places(fact.value)) if fact.every else set()
            choices = [
                dict.fromkeys(at for where, at in places if (where, k) in own and self._fits(at, k))
                for k in fact.every
            ]
            for choice in islice(product(*choices), _MOST_INSTANCES):
                at = dict(zip(fact.every, choice, strict=True))
                subject = None if fact.subject is None else fact.subject.xreplace(at)
                values = tuple(value.xreplace(at) for value in fact.values)
                found.append(Fact(fact.value.xreplace(at), fact.signs, (), subject, values))
        return found

    def _fits(self, at: Any, general: Any) -> bool:
        if general in self.ranges:
            return self.covers(at, *self.ranges[general])
        return bool(at.is_integer or not general.is_integer)
