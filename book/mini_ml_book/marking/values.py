"""Compare what two functions returned, and write values as a reader would type them."""

import dataclasses
from collections.abc import Iterator, Mapping
from numbers import Number
from typing import Any, NamedTuple

import numpy as np

from mini_ml_book.marking.base import quote


class Difference(NamedTuple):
    """The first place, such as ``[0].left``, at which two results differ, and what is there."""

    place: str
    got: Any
    wanted: Any


def _numbers(value: Any) -> np.ndarray | None:
    """The value as an array of floats, or None unless it is a rectangle of real numbers."""
    try:
        array = np.asarray(value)
        if array.dtype.kind in "biuf" or (
            array.dtype.kind == "O" and all(isinstance(entry, Number) for entry in array.flat)
        ):
            return array.astype(float)
    except (TypeError, ValueError, OverflowError):
        pass
    return None


def _parts(value: Any) -> dict[str, Any] | None:
    """What a container holds, by the text that would pick each part out."""
    if isinstance(value, Mapping):
        return {f"[{as_python(key)}]": part for key, part in value.items()}
    if isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim):
        return {f"[{i}]": part for i, part in enumerate(value)}
    if hasattr(value, "__dict__") and not callable(value):
        return {f".{name}": part for name, part in vars(value).items()}
    if dataclasses.is_dataclass(value):
        return {f".{field.name}": getattr(value, field.name) for field in dataclasses.fields(value)}
    return None


def holds_dots(value: Any, depth: int = 3) -> bool:
    """Whether a ``...`` is in the value, or not far inside it."""
    if value is ... or depth == 0 or getattr(value, "dtype", object) != object:  # noqa: E721
        return value is ...
    return any(holds_dots(part, depth - 1) for part in (_parts(value) or {}).values())


def differences(got: Any, wanted: Any, tol: float, place: str = "") -> Iterator[Difference]:
    """Where ``got`` is not ``wanted``. Lists, tuples and arrays of the same numbers are equal."""
    a, b = _numbers(got), _numbers(wanted)
    if a is not None and b is not None:
        if a.shape != b.shape:
            yield Difference(place, a, b)
            return
        with np.errstate(all="ignore"):
            close = np.isclose(a, b, rtol=tol, atol=tol, equal_nan=True)
        for index in map(tuple, np.argwhere(~close).tolist()):
            entry = f"{list(index)}" if index else ""
            yield Difference(place + entry, np.asarray(got)[index], np.asarray(wanted)[index])
        return
    mine, theirs = _parts(got), _parts(wanted)
    if mine is not None and theirs is not None and mine.keys() == theirs.keys():
        for key, part in theirs.items():
            yield from differences(mine[key], part, tol, place + key)
    elif mine is not None or theirs is not None or not np.array_equal(got, wanted):
        yield Difference(place, got, wanted)


def as_python(value: Any, digits: int | None = None) -> str:
    """A value as Python. With ``digits``, numbers are rounded and arrays look like lists."""
    if isinstance(value, np.ndarray):
        text = as_python(value.tolist(), digits)
        return text if digits or not value.ndim else f"np.array({text})"
    if isinstance(value, np.generic):
        return as_python(value.item(), digits)
    if isinstance(value, float) and digits:
        return repr(float(f"{value:.{digits}g}") + 0.0)
    if isinstance(value, float) and not np.isfinite(value):
        return repr(value).replace("inf", "np.inf").replace("nan", "np.nan")
    if isinstance(value, list):
        return f"[{', '.join(as_python(part, digits) for part in value[:200])}]"
    if type(value) is tuple:
        return f"({as_python(list(value), digits)[1:-1]}{',' * (len(value) == 1)})"
    if isinstance(value, dict):
        pairs = (f"{as_python(key)}: {as_python(part, digits)}" for key, part in value.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, np.random.Generator):
        return f"np.random.default_rng({getattr(value.bit_generator.seed_seq, 'entropy', '')})"
    if callable(value):
        return str(getattr(value, "source", getattr(value, "__name__", value)))
    if dataclasses.is_dataclass(value):
        fields = (
            f"{key[1:]}={as_python(part, digits)}" for key, part in (_parts(value) or {}).items()
        )
        return f"{type(value).__name__}({', '.join(fields)})"
    return repr(value)


def _shape(array: np.ndarray) -> str:
    return f"an array of shape `{array.shape}`" if array.ndim else "one number"


def contrast(got: Any, wanted: Any, difference: Difference) -> str:
    """The words "gave this, but should give that", with digits enough to tell the two apart."""
    place, mine, theirs = difference
    at = f" at {quote(place)}" if place else ""
    a, b = _numbers(mine), _numbers(theirs)
    if a is not None and b is not None and a.shape != b.shape:
        return f"gave {_shape(a)}{at}, but should give {_shape(b)}."
    digits = next((d for d in range(4, 17) if as_python(mine, d) != as_python(theirs, d)), 17)
    if max(len(as_python(got, digits)), len(as_python(wanted, digits))) <= 60:
        at, mine, theirs = "", got, wanted
    shown = [quote(as_python(value, digits)) for value in (mine, theirs)]
    if shown[0] == shown[1]:
        shown = [f"a {quote(type(mine).__name__)} that begins {shown[0]}", "something else"]
    slight = a is not None and b is not None and np.allclose(a, b, rtol=1e-4, atol=0)
    advice = " The difference is small: look for rounding, or a small constant that you added."
    return f"gave {shown[0]}{at}, but should give {shown[1]}.{advice * slight}"
