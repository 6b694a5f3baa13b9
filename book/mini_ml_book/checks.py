"""Check the code against a formula, and the text against what the cells compute."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mini_ml_book.display import running_cell, show_markdown

STRICT = "MINI_ML_STRICT"  # an environment variable, which the tests and the site's build set
NOTE = (
    "ⓘ The text's figures are for the original settings. Your results here differ, as they may "
    "after a change."
)


@dataclass
class _State:
    noted_cell: object = None  # the cell that last showed the note
    gathered: list[tuple[str, float]] | None = None  # inside ``checks``: what has passed


_state = _State()


def claim(holds: object) -> None:
    """Hold a figure or a statement of the text to what the cell computed.

    If it is false, a reader gets one note for the cell, and the notebook runs on. Where the
    environment variable ``MINI_ML_STRICT`` is set, as in the tests and the site's build, it raises.

    Examples
    --------
    >>> claim(f"{2 / 3:.2f}" == "0.67")
    """
    if holds:
        return
    if os.environ.get(STRICT):
        raise AssertionError("The text says something that this cell does not bear out.")
    cell = running_cell() or 0
    if cell != _state.noted_cell:
        _state.noted_cell = cell
        show_markdown(NOTE)


@contextmanager
def claims() -> Iterator[None]:
    """Treat a claim inside the block that cannot be worked out as a false one.

    After a reader's change, a key may be gone, a shape may differ or a selection may be empty.
    The rest of the block is then skipped, so it holds only claims and what they alone need.

    Examples
    --------
    >>> errors = {1: 0.3, 5: 0.1}
    >>> with claims():
    ...     claim(errors[5] < errors[1])
    """
    try:
        yield
    except (LookupError, ValueError, TypeError, AttributeError, ArithmeticError):
        if os.environ.get(STRICT):
            raise
        claim(False)


_claim = claim  # check_close has an argument of that name


def _report(passed: list[tuple[str, float]]) -> None:
    tol = max(tol for _, tol in passed)
    digit, power = f"{tol:.1e}".replace(".0", "").split("e")
    size = (rf"{digit} \times " if digit != "1" else "") + f"10^{{{int(power)}}}"
    how = f"to within ${size}$" if tol else "exactly"
    show_markdown(f"✓ **Checked numerically** ({how}): {'; '.join(text for text, _ in passed)}.")


def check_close(
    claim: str, actual: ArrayLike, expected: ArrayLike, *, tol: float = 1e-9, quoted: bool = False
) -> None:
    """Display ``claim`` as checked numerically, or raise if entries differ by more than ``tol``.

    Set ``quoted`` if the agreement depends on settings that a reader may change, such as a seed.
    A difference is then treated as the function ``claim`` treats one.

    Examples
    --------
    >>> check_close("ten tenths make one", sum([0.1] * 10), 1)
    ✓ **Checked numerically** (to within $10^{-9}$): ten tenths make one.
    """
    a, b = np.asarray(actual, dtype=float), np.asarray(expected, dtype=float)
    try:
        if a.size == 0 or (a.shape != b.shape and b.ndim > 0):
            raise AssertionError(f"Cannot compare shapes {a.shape} and {b.shape}: {claim}")
        np.testing.assert_allclose(a, b, rtol=0, atol=tol, equal_nan=False, err_msg=claim)
    except AssertionError:
        if not quoted:
            raise
        _claim(False)
        return
    if _state.gathered is None:
        _report([(claim, tol)])
    else:
        _state.gathered.append((claim, tol))


@contextmanager
def checks() -> Iterator[None]:
    """Report every ``check_close`` inside the block in one line, with the widest tolerance.

    Examples
    --------
    >>> with checks():
    ...     check_close("2 + 2 is 4", 2 + 2, 4, tol=0)
    ...     check_close("3 × 0.1 is 0.3", 3 * 0.1, 0.3)
    ✓ **Checked numerically** (to within $10^{-9}$): 2 + 2 is 4; 3 × 0.1 is 0.3.
    """
    passed: list[tuple[str, float]] = []
    outer, _state.gathered = _state.gathered, passed
    try:
        yield
    finally:
        _state.gathered = outer
    if passed:
        _report(passed)
