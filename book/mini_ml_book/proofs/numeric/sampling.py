"""Find seeded points that meet the assumptions: simple ones, ones on the edges, and any others."""

import ast
import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise, product
from typing import Any

from mini_ml_book.proofs.numeric.arithmetic import (
    TINY,
    Unsure,
    add,
    divide,
    is_exact,
    multiply,
    rounded,
    sign,
    subtract,
    whole,
)
from mini_ml_book.proofs.numeric.evaluate import ALLOWED, Key, Point, each, entries
from mini_ml_book.proofs.parse.context import Context, Given
from mini_ml_book.proofs.parse.syntax import RELATIONS, head, items, walk

_SIMPLE = [Fraction(x) for x in ("1", "2", "3", "1/2", "-1", "-2")]
_EDGES = [Fraction(x) for x in ("0", "0", "0", "1", "1", "-1", "1/2", "2")]
_WIDE = [Fraction(x) for x in ("0.01", "0.1", "5", "10", "30")]
_STEP = Fraction(1, 10**25)
_MOST_RULES = 400


@dataclass
class _Rule:
    """One comparison at one value of its indices."""

    left: ast.expr
    relation: str
    right: ast.expr
    bound: Mapping[str, Any]
    keys: list[Key] = field(default_factory=list)  # the values on which it depends

    def gaps(self, point: Point, fine: bool = False) -> list[Any]:
        point.read = {}
        try:
            left = point.value(self.left, self.bound, fine)
            others = items(self.right) if self.relation == "in" else [self.right]
            gaps = [each(subtract, left, point.value(x, self.bound, fine)) for x in others]
            return [x for gap in gaps for x in entries(gap)]
        finally:
            self.keys = list(point.read)

    def holds(self, point: Point, fine: bool = False) -> bool:
        try:
            gaps = self.gaps(point, fine)
            if self.relation in ("=", "in"):
                close = 1e-4 if point.rough else 1e-42
                zero = [x == 0 if is_exact(x) else abs(x) < close for x in gaps]
                return all(zero) if self.relation == "=" else any(zero)
            signs = [sign(x) in ALLOWED[self.relation] for x in gaps]
            return any(signs) if self.relation == "!=" else all(signs)
        except ArithmeticError:
            return False


def _rules(given: Sequence[Given], point: Point, span: Mapping[str, Sequence[Any]]) -> list[_Rule]:
    rules = []
    for fact, every in given:
        ranged = isinstance(fact.left, ast.Name) and fact.left.id in point.context.ranges
        if ranged and isinstance(fact.ops[0], ast.In):
            continue
        for at in product(*(span[name] for name in every)):
            sides = pairwise([fact.left, *fact.comparators])
            for op, (left, right) in zip(fact.ops, sides, strict=True):
                bound = dict(zip(every, at, strict=True))
                rules.append(_Rule(left, RELATIONS[type(op)], right, bound))
            if len(rules) > _MOST_RULES:
                raise Unsure
    return rules


def _range(name: str, point: Point) -> list[Fraction]:
    low, high = (whole(point.value(end)) for end in point.context.ranges[name])
    return [Fraction(i) for i in range(low, min(high, low + _MOST_RULES) + 1)]


def meets_assumptions(point: Point) -> bool:
    """Whether the assumptions hold at every subscript and argument that formulas have used."""
    context, used = point.context, [*point.values, *point.calls]
    span: dict[str, list[Any]] = {}
    try:
        for fact, every in context.given:
            names = context.reach(fact)
            places = dict.fromkeys(x for name, at in used if name in names for x in at)
            for name in every:
                span.setdefault(name, []).extend(x for x in places if x not in span[name])
        for name, places_used in span.items():
            if name in context.ranges:
                span[name] = _range(name, point)
            elif name in context.whole:
                span[name] = [x for x in places_used if is_exact(x) and x.denominator == 1]
            else:  # further out, a density is too small to be told from zero
                span[name] = [x for x in places_used if abs(x) < 4]
        return all(rule.holds(point, fine=True) for rule in _rules(context.given, point, span))
    except ArithmeticError:
        return False


class Sampler:
    """Draws a point at random, then moves one value after another until the assumptions hold.

    No sum has fewer terms than ``smallest``. A ``plain`` point is one to work out by hand.
    """

    def __init__(self, context: Context, smallest: int = 1, plain: bool = False) -> None:
        self.context, self.random = context, random.Random(0)
        self.smallest, self.plain = smallest, plain
        parts = [node for node, _ in context.parts()]
        calls = {head(node)[0] for node in parts if isinstance(node, ast.Call)}
        self.integrals = "Integral" in calls
        self.constants = self._numbers(parts)
        self.in_given = self._numbers([n for g in context.given for n, _ in walk(g.fact)])

    @staticmethod
    def _numbers(parts: list[ast.expr]) -> list[Fraction]:
        found = {
            Fraction(str(n.value).replace("_", "")) for n in parts if isinstance(n, ast.Constant)
        }
        return sorted(x for x in found if x < 10**9 and x.denominator < 10**9)

    def points(self, attempts: int, work: int, *also: ast.Compare) -> Iterator[Point]:
        """Points that meet the assumptions and ``also``, until the attempts or the work run out."""
        given = [*self.context.given, *(Given(fact, ()) for fact in also)]
        for attempt in range(attempts):
            kind = ("simple", "any", "edge", "edge", "any", "wide")[
                (attempt + self.smallest - 1) % 6
            ]
            kind = "same" if attempt == 7 else "simple" if self.plain else kind
            point = Point(self.context, lambda kind=kind: self._draw(kind), self.integrals)  # type: ignore[misc]
            try:
                found = self._settle(point, given, attempt, kind == "edge")
            except ArithmeticError:
                found = False
            if found:
                yield point
            if (work := work - point.work) < 0:
                return

    def _draw(self, kind: str) -> Fraction:
        choice, side = self.random.choice, self.random.choice([1, 1, -1])
        if self.integrals:  # a narrow bell far from the origin would slip between the trapezoids
            if self.plain:
                return choice(_SIMPLE[:2])
            return Fraction(self.random.randint(7, 16), 10) * side
        if kind == "same":  # where most inequalities are tight
            return Fraction(1)
        if kind == "simple":
            return choice(_SIMPLE)
        if kind == "edge":
            constants = self.constants and self.random.random() < 1 / 3
            return choice(self.constants) * side if constants else choice(_EDGES)
        if kind == "wide":
            return (choice(_WIDE) + choice([Fraction(0), *self.constants])) * side
        return Fraction(self.random.randint(1, choice([99, 299])), 100) * side

    def _whole_numbers(self, point: Point, attempt: int) -> dict[str, list[Fraction]]:
        """Draw the sizes and indices. Returns the values at which each index is to be tried."""
        context, choice = self.context, self.random.choice
        sizes = [1] if attempt == 0 else [2] if attempt == 1 else [1, 2, 2, 3, 3, 4]
        if attempt > 3:
            sizes += [int(x) + more for x in self.in_given if x > 2 for more in (0, 1)]
        sizes = [2, 2, 2, 3] if self.plain else [max(size, self.smallest) for size in sizes]
        counts = {name: choice(sizes) for name in sorted(context.counts - set(context.example))}
        point.values |= {(name, ()): Fraction(size) for name, size in counts.items()}
        largest = min(max([2, *counts.values(), *context.sizes.values()]), 12)
        span = {}
        for name in sorted(context.whole):
            if name in context.ranges:
                span[name] = _range(name, point)
                if not span[name]:
                    raise Unsure
                point.values[name, ()] = choice(span[name])
            else:
                span[name] = [Fraction(i + 1) for i in range(largest)]
                every = any(name in given.every for given in context.given)
                others = [] if every or attempt < 4 or self.plain else [0, -1, *sizes]
                point.values[name, ()] = choice([*span[name], *map(Fraction, others)])
        line = [Fraction(x) for x in ("-3", "-1", "0", "1/2", "2")]
        return {name: line for given in context.given for name in given.every} | span

    def _settle(self, point: Point, given: list[Given], attempt: int, edge: bool) -> bool:
        rules = _rules(given, point, self._whole_numbers(point, attempt))
        for rule in rules:
            if rule.relation == "in":
                member = point.value(self.random.choice(items(rule.right)), rule.bound)
                point.values[point.place(rule.bound).key(rule.left)] = member
        fixed = {key for key in point.values if key[0] in self.context.counts | self.context.whole}
        fixed |= {point.place(r.bound).key(r.left) for r in rules if r.relation == "in"}
        equations = [rule for rule in rules if rule.relation == "="]
        bounds = [rule for rule in rules if rule.relation not in ("=", "in")]

        def movable(rule: _Rule) -> list[Key]:
            return [key for key in rule.keys if key in point.values and key not in fixed]

        for sweep in range(6):
            broken = [rule for rule in rules if not rule.holds(point)]
            if any(not movable(rule) for rule in broken):
                return False
            pushed = [rule for rule in bounds if edge and sweep == 0 and self.random.random() < 0.4]
            if not broken and not pushed:
                return True
            for rule in bounds:
                if movable(rule) and (rule in pushed or (rule in broken and not rule.holds(point))):
                    key = self.random.choice(movable(rule))
                    self._move(point, key, [r for r in bounds if key in r.keys], edge)
            with suppress(ArithmeticError):
                for rule in equations if sweep % 2 == 0 else []:
                    self._rescale(point, rule, movable(rule))
                keys = list(dict.fromkeys(key for rule in equations for key in movable(rule)))
                self.random.shuffle(keys)
                if self.random.random() < 0.6:
                    uses = Counter(key for rule in rules for key in rule.keys)
                    keys.sort(key=uses.__getitem__)
                _solve(point, equations, keys)
        return False

    def _move(self, point: Point, key: Key, bounds: list[_Rule], edge: bool) -> None:
        """Try a value on, between and beyond the places where the bounds would be met exactly."""
        start, roots = point.values[key], []
        for rule in bounds:
            with suppress(ArithmeticError):
                point.values[key] = start
                here = rule.gaps(point)
                point.values[key] = add(start, Fraction(1))
                for a, b in zip(here, rule.gaps(point), strict=True):
                    roots.append(subtract(start, divide(a, subtract(b, a))))
        roots.sort(key=rounded)
        share = Fraction(
            self.random.choice([1, 50, 99]) if edge else self.random.randint(1, 9) * 10, 100
        )
        tries = [add(a, multiply(share, subtract(b, a))) for a, b in pairwise(roots)]
        tries += [add(x, abs(point.draw()) * side) for x in roots for side in (1, -1)]
        tries += [point.draw(), point.draw()]
        self.random.shuffle(tries)
        scores = []
        for value in (self.random.sample(roots, len(roots)) if edge else []) + tries + roots:
            point.values[key] = value
            scores.append((sum(rule.holds(point) for rule in bounds), value))
            if scores[-1][0] == len(bounds):
                return
        point.values[key] = max(scores, key=lambda score: score[0])[1]

    def _rescale(self, point: Point, rule: _Rule, keys: list[Key]) -> None:
        """Meet an equation such as Σp = 1 by scaling one array, which keeps its entries' signs."""
        names = [name for name, count in Counter(name for name, _ in keys).items() if count > 1]
        if not names or rule.holds(point):
            return
        name = self.random.choice(names)
        start, here = (
            {key: point.values[key] for key in keys if key[0] == name},
            rule.gaps(point)[0],
        )
        try:
            point.values |= {key: add(x, x) for key, x in start.items()}
            scale = subtract(Fraction(1), divide(here, subtract(rule.gaps(point)[0], here)))
            point.values |= {key: multiply(scale, x) for key, x in start.items()}
            if scale > 0 and rule.holds(point):
                return
        except ArithmeticError:
            pass
        point.values |= start


def _solve(point: Point, equations: list[_Rule], keys: list[Key]) -> None:
    """Newton's method in the first keys that matter. One step solves linear equations exactly."""

    def gaps() -> list[Any]:
        return [gap for rule in equations for gap in rule.gaps(point)]

    for iteration in range(3 if point.rough else 14):
        if all(rule.holds(point) for rule in equations):
            return
        here = gaps()
        pivots: list[tuple[int, list[Any], dict[Key, Any]]] = []

        def reduced(column: list[Any], move: dict[Key, Any]) -> tuple[list[Any], dict[Key, Any]]:
            for row, other, its_move in pivots:  # noqa: B023
                times = divide(column[row], other[row])
                column = [
                    subtract(x, multiply(times, y)) for x, y in zip(column, other, strict=True)
                ]
                for key, by in its_move.items():
                    move[key] = subtract(move.get(key, Fraction(0)), multiply(times, by))
            return column, move

        for key in keys:
            start = point.values[key]
            point.values[key] = add(start, _STEP)
            try:
                slopes = [divide(subtract(b, a), _STEP) for a, b in zip(here, gaps(), strict=True)]
            finally:
                point.values[key] = start
            column, move = reduced(slopes, {key: Fraction(1)})
            row = max(range(len(column)), key=lambda i: abs(rounded(column[i])))
            if abs(rounded(column[row])) > TINY * 10**6:
                pivots.append((row, column, move))
            if len(pivots) == len(here):
                break
        for key, by in reduced(here, {})[1].items():
            value = add(point.values[key], by)
            point.values[key] = rounded(value) if iteration else value
