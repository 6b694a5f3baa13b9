"""Compare what two functions returned, and write values as a reader would type them."""

import dataclasses
from collections.abc import Iterator, Mapping
from numbers import Number
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from mini_ml_book.display import quote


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


def is_node(value: Any) -> bool:
    """Whether the value is a node of a tree, of either kind."""
    fields = getattr(value, "__dict__", {})
    return "children" in fields and "feature" in fields and not isinstance(value, type)


def parts(value: Any) -> dict[str, Any] | None:
    """What a container holds, by the text that would pick each part out."""
    if isinstance(value, Mapping):
        return {f"[{as_python(key)}]": part for key, part in value.items()}
    if isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim):
        return {f"[{i}]": part for i, part in enumerate(value)}
    if hasattr(value, "__dict__") and not callable(value):
        leaf = is_node(value) and parts(value.children) == {}
        unused = ("feature", "threshold") if leaf else ()  # a leaf asks no question
        return {f".{name}": part for name, part in vars(value).items() if name not in unused}
    if dataclasses.is_dataclass(value):
        return {f".{field.name}": getattr(value, field.name) for field in dataclasses.fields(value)}
    return None


def holds_dots(value: Any, depth: int = 3) -> bool:
    """Whether a ``...`` is in the value, or not far inside it."""
    if value is ... or depth == 0 or getattr(value, "dtype", object) != object:  # noqa: E721
        return value is ...
    return any(holds_dots(part, depth - 1) for part in (parts(value) or {}).values())


def differences(got: Any, wanted: Any, tol: float, place: str = "") -> Iterator[Difference]:
    """Where ``got`` is not ``wanted``. Lists, tuples and arrays of the same numbers are equal."""
    if got is wanted:
        return
    a, b = _numbers(got), _numbers(wanted)
    several = isinstance(wanted, tuple) and isinstance(got, tuple) and len(got) == len(wanted)
    if a is not None and b is not None and not (several and a.shape != b.shape):
        if a.shape != b.shape:
            yield Difference(place, a, b)
        if a.shape != b.shape or a.tobytes() == b.tobytes():
            return
        with np.errstate(all="ignore"):
            close = np.isclose(a, b, rtol=tol, atol=tol, equal_nan=True)
        for index in map(tuple, np.argwhere(~close).tolist()):
            entry = f"{list(index)}" if index else ""
            yield Difference(place + entry, np.asarray(got)[index], np.asarray(wanted)[index])
        return
    mine, theirs = parts(got), parts(wanted)
    if mine is not None and theirs is not None and mine.keys() == theirs.keys():
        for key, part in theirs.items():
            yield from differences(mine[key], part, tol, place + key)
    elif mine is not None or theirs is not None or not np.array_equal(got, wanted):
        yield Difference(place, got, wanted)


def alike(got: Any, wanted: Any, tol: float) -> bool:
    """Whether there is no difference. What cannot be compared is not alike."""
    try:
        return not any(differences(got, wanted, tol))
    except Exception:  # such as a list that holds itself
        return False


def wrong_type(got: Any, wanted: Any, arrays: bool, integers: bool) -> str:
    """For results with the same numbers: the words "gave this, but should give that", if any."""
    if isinstance(wanted, tuple):
        pairs = zip(got, wanted, strict=True)
        return next(filter(None, (wrong_type(*pair, arrays, integers) for pair in pairs)), "")
    if not isinstance(wanted, np.ndarray | Number):
        return ""
    mine, theirs = np.asarray(got).dtype, np.asarray(wanted).dtype
    if arrays and isinstance(wanted, np.ndarray) and not isinstance(got, np.ndarray):
        return f"gave a {quote(type(got).__name__)}, but should give a NumPy array (`np.array`)."
    if integers and theirs.kind == "i" and mine.kind not in "iu":
        return f"gave the type `{mine}`, but should give integers (`int` or `.astype(int)`)."
    if arrays and theirs.kind == "f" and mine.kind not in "iuf":
        return f"gave the type `{mine}`, but should give numbers (`.astype(float)`)."
    return ""


def as_python(value: Any, digits: int | None = None, names: Mapping[int, str] = {}) -> str:
    """A value as Python. With ``digits``, numbers are rounded and arrays look like lists.

    ``names`` holds, by their ids, the objects that have a name already.
    """

    def text(part: Any) -> str:
        return as_python(part, digits, names)

    if id(value) in names:
        return names[id(value)]
    if isinstance(value, np.ndarray):
        entries = text(value.tolist())
        return entries if digits or not value.ndim else f"np.array({entries})"
    if isinstance(value, np.generic):
        return text(value.item())
    if isinstance(value, float) and digits:
        whole = len(f"{abs(value):.0f}") if abs(value) < 1e9 else 0  # 13727 is not shown as 13730
        return repr(float(f"{value:.{max(digits, whole)}g}") + 0.0)
    if isinstance(value, float) and not np.isfinite(value):
        return repr(value).replace("inf", "np.inf").replace("nan", "np.nan")
    if isinstance(value, list):
        return f"[{', '.join(map(text, value[:200]))}]"
    if type(value) is tuple:
        return f"({text(list(value))[1:-1]}{',' * (len(value) == 1)})"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{text(key)}: {text(part)}' for key, part in value.items())}}}"
    if isinstance(value, np.random.Generator):
        return f"np.random.default_rng({getattr(value.bit_generator.seed_seq, 'entropy', '')})"
    ours = str(getattr(value, "__module__", "")).startswith("mini_ml.plain.") and not digits
    home, kind = "mini_ml.plain." * ours, type(value).__name__
    if callable(value):
        return home + str(getattr(value, "source", getattr(value, "__name__", f"{kind}(…)")))
    if not is_node(value) and (ours or isinstance(value, SimpleNamespace)):
        fields = ", ".join(f"{key}={text(part)}" for key, part in vars(value).items())
        return f"{home}{kind}({fields})"
    return f"{kind}(…)" if is_node(value) or " at 0x" in repr(value) else repr(value)


def _digits(got: Any, wanted: Any) -> int:
    return next((d for d in range(4, 17) if as_python(got, d) != as_python(wanted, d)), 17)


def told_apart(got: Any, wanted: Any) -> list[str]:
    """Both values as inline code, with digits enough to tell them apart."""
    return [quote(as_python(value, _digits(got, wanted))) for value in (got, wanted)]


def _shape(array: np.ndarray) -> str:
    return f"an array of shape `{array.shape}`" if array.ndim else "one number"


def contrast(got: Any, wanted: Any, difference: Difference) -> str:
    """The words "gave this, but should give that", with digits enough to tell the two apart."""
    place, mine, theirs = difference
    at = f" at {quote(place)}" if place else ""
    a, b = _numbers(mine), _numbers(theirs)
    if a is not None and b is not None and a.shape != b.shape:
        return f"gave {_shape(a)}{at}, but should give {_shape(b)}."
    digits = _digits(mine, theirs)
    if max(len(as_python(got, digits)), len(as_python(wanted, digits))) <= 60:
        at, mine, theirs = "", got, wanted
    shown = [quote(as_python(value, digits)) for value in (mine, theirs)]
    if shown[0] == shown[1]:
        shown = [f"a {quote(type(mine).__name__)} that begins {shown[0]}", "something else"]
    slight = a is not None and b is not None and np.allclose(a, b, rtol=1e-4, atol=1e-7)
    slight = slight and alike(got, wanted, 1e-3)  # elsewhere too
    advice = " The difference is small: look for rounding, or a small constant that you added."
    return f"gave {shown[0]}{at}, but should give {shown[1]}.{advice * slight}"
