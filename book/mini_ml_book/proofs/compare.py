"""Compare a reader's formula with the right one, at many points and without SymPy."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction

from mini_ml_book.proofs.numeric.arithmetic import Undefined, add
from mini_ml_book.proofs.numeric.counterexamples import Counterexample, failure, undefined
from mini_ml_book.proofs.numeric.evaluate import entries
from mini_ml_book.proofs.numeric.sampling import Sampler
from mini_ml_book.proofs.parse.context import read
from mini_ml_book.proofs.parse.syntax import FormulaError, parse
from mini_ml_book.proofs.render.latex import Typesetter

_ATTEMPTS, _WORK = 90, 100_000


def _typeset(text: str) -> str:
    name, equals, number = text.rpartition(" = ")
    number = re.sub(r"e\+?(.*)", r" \\times 10^{\1}", number)
    return f"${Typesetter({}, {})(parse(name)) if name else ''}{equals}{number}$"


def difference(
    answer: str,
    expected: str,
    *,
    where: Mapping[str, str] | None = None,
    given: Sequence[str] = (),
) -> str | None:
    """None if the two agree wherever ``given`` holds, or else a sentence on where they do not.

    An answer may be undefined on the edges, as x/x is at 0, but not over a whole stretch. The work
    is bounded, and whatever cannot be read or worked out raises FormulaError.
    """
    yours, right = parse(answer), parse(expected)
    context = read([yours, right], where=where or {}, given=given)
    tried = agreed = 0
    holes: list[Counterexample] = []
    for point in Sampler(context).points(_ATTEMPTS, _WORK):
        try:
            wanted = point.value(right)
        except ArithmeticError:
            continue
        tried += 1
        try:
            try:
                value = point.value(yours)
            except Undefined:
                hole = undefined(point, yours)
                # The hole is a whole stretch if it is still there a little to either side.
                start = list(point.values.items())
                for side in (1, -1):
                    for i, (key, x) in enumerate(start):
                        if key[0] not in context.counts | context.whole | set(context.listed):
                            point.values[key] = add(x, Fraction(side, 1009 + 100 * i))
                    if hole and undefined(point, yours) and not undefined(point, right):
                        holes.append(hole)
                continue
            if len(entries(value)) != len(entries(wanted)):
                raise FormulaError("Give one formula, without square brackets around it.")
            found = failure(point, yours, "=", right, (value, wanted))
        except ArithmeticError:
            continue
        if found:
            return (
                f"{found.opening(_typeset)} your formula gives {_typeset(str(found.left))}, "
                f"but it should give {_typeset(str(found.right))}."
            )
        agreed += 1
    if holes:
        return f"{holes[0].opening(_typeset)} your formula is not defined."
    if 2 * agreed <= tried:
        raise FormulaError(
            "This formula cannot be worked out: its numbers grow too large or small."
        )
    return None
