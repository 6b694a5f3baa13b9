"""Mark a function or a class by running it, beside the book's, on many seeded cases."""

import contextlib
import inspect
import io
import textwrap
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from types import SimpleNamespace
from typing import Any

import numpy as np

from mini_ml_book.display import quote
from mini_ml_book.marking.base import Blank, Exercise, InvalidAnswer
from mini_ml_book.marking.reports import raised, report
from mini_ml_book.marking.trees import nodes, parting
from mini_ml_book.marking.trials import Outcome, Trial, hushed, in_turn, run
from mini_ml_book.marking.values import (
    alike,
    as_python,
    contrast,
    differences,
    holds_dots,
    is_node,
    wrong_type,
)

Arguments = tuple[Any, ...] | dict[str, Any]

_ROUGHLY = 0.01
_SCORES = ("predict_proba", "decision_function")
_IN_PLACE = (
    " `a -= b`, `a[0] = 0` and `a.sort()` all change `a` itself, and `b = a` only gives it a "
    "second name. `a = a - b` and `a.copy()` make a new array."
)
_RELIED_ON = "The numbers are right, but the rest of the lab relies on their type."
_KEPT = (
    "We ran this case twice and got two different results, so one call affects the next. Look "
    "for a default such as `found=[]`, a list or dict that is made outside the function or "
    "directly under `class`, or random numbers with no seed."
)
_UNSEEDED = (
    "We ran this case twice and got two different results. Draw with `rng`, not `np.random`, so "
    "that the same seed gives the same result."
)
_WHOLE = (
    "This case passes if `{}` holds floats, but here it holds integers. An array of integers "
    "cannot store a fraction, and `.copy()`, `np.zeros_like` and `np.full_like` keep that type. "
    "Begin with `.astype(float)`, or make a new array with `np.zeros`."
)
_SHARED = (
    "It was right until a second model was fitted, so the two share something. Keep all that "
    "`fit` learns in `self`, and make each list or dict inside `fit`."
)
_REFITTED = (
    "A new model is right here, but this one had been fitted to other data before. `fit` must "
    "start afresh each time: make its lists and starting values in `fit`, not in `__init__`, "
    "and leave the settings as they are."
)
_ASKED = (
    "It is right straight after `fit`, but not after the calls shown below. Only `fit` may "
    "change what the model holds."
)


def _left_blank(outcome: Outcome) -> bool:
    error = outcome.error
    if error is None:
        return holds_dots(outcome.value)
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)][2:]
    return any(holds_dots(dict(frame.f_locals)) for frame in frames) or (
        isinstance(error, TypeError | AttributeError) and "ellipsis" in str(error).lower()
    )


def _other_node(outcome: Outcome) -> bool:
    """Whether one node of the given tree was wanted, and another was returned."""
    given = list(nodes(tree)) if is_node(tree := outcome.trial.inputs.get("node")) else []
    return all(any(alike(v, n, 0) for n in given) for v in (outcome.value, outcome.trial.wanted))


def _renamed(outcome: Outcome) -> str:
    """A hint if the marker itself asked for an attribute that the model lacks."""
    error = outcome.error
    if not isinstance(error, AttributeError) or error.obj is not outcome.names.get("model", ...):
        return ""
    asked = f"model.{error.name}" in outcome.line
    return f"Keep the name `{error.name}` from the cell: the check looks at it." * asked


def _size(inputs: dict[str, Any]) -> int:
    return sum(len(v) if isinstance(v, list) else getattr(v, "size", 1) for v in inputs.values())


@dataclass(frozen=True)
class Code(Exercise):
    """A function or a class, which must behave as ``answer`` does.

    It must also have the same defaults, leave its inputs as they were, and keep nothing from one
    call, one object or one ``fit`` to the next.

    A mistake is a function or class, or a pair of texts: an edit to the source of ``answer``.

    Attributes
    ----------
    inputs
        ``inputs(rng, n)`` draws the arguments of one case of size ``n``, or None to draw again.
    cases
        More arguments, made by hand.
    repeats
        How many cases are drawn for each size from 1 to 12.
    calls
        Expressions to run in place of one plain call. The arguments are then a dict, and the
        expressions use its keys and the name of ``answer``. For a class they use ``model``, which
        is made with the keys that name its settings, and fitted to ``X`` and ``y``.
    should
        Where several results are right: tests ``test(got, case)``, each under words that follow
        "should". ``case`` has the inputs as attributes, the result of ``answer`` as ``wanted``, and
        in ``after`` the names that the call left behind, such as ``model``. A test fails if it
        gives False, or a sentence that says where the fault is.
    pitfall
        A test ``test(case)`` that picks out hard cases, such as those that overflow, and the hint
        for any answer that is roughly right on all the others.
    arrays, integers
        Whether the result must have NumPy arrays, and integers, where that of ``answer`` has.
    squeeze
        Whether to ignore axes of length 1 in the result.
    """

    _: KW_ONLY
    inputs: Callable[[np.random.Generator, int], Arguments | None]
    cases: Sequence[Arguments] = ()
    repeats: int = 5
    calls: Sequence[str] = ()
    should: Mapping[str, Callable[[Any, Any], Any]] = field(default_factory=dict)
    pitfall: tuple[Callable[[Any], Any], str] | None = None
    arrays: bool = False
    integers: bool = False
    squeeze: bool = False
    tol: float = 1e-8

    def draw(self, sizes: Iterable[int], seed: int) -> Iterator[Arguments]:
        """Seeded arguments, ``repeats`` for each size that ``inputs`` can make."""
        for n in sizes:
            rng = np.random.default_rng([seed, n])
            for _ in range(self.repeats):
                attempts = (self.inputs(rng, n) for _ in range(20))
                if arguments := next((case for case in attempts if case), None):
                    yield arguments

    def prepare(self, cases: Iterable[Arguments]) -> list[Trial]:
        """A trial for each case and each call, the smallest first."""
        names, trials = inspect.signature(self.answer).parameters, []
        named = (c if isinstance(c, dict) else dict(zip(names, c, strict=False)) for c in cases)
        for inputs in sorted(named, key=_size):
            if isinstance(self.answer, type):
                trials += in_turn(inputs, [f"model = {self._new(inputs)}.fit(X, y)"], self.calls)
            else:
                trials += [Trial(inputs, (call,)) for call in self.calls] or [Trial(inputs, ())]
        outcomes = list(self._run(self.answer, trials))
        if error := next((outcome.error for outcome in outcomes if outcome.error), None):
            raise error
        return [outcome.trial._replace(wanted=outcome.value) for outcome in outcomes]

    @cached_property
    def trials(self) -> list[Trial]:
        trials = self.prepare([*self.cases, *self.draw(range(1, 13), seed=0)])
        if isinstance(self.answer, type):
            return [*trials, *self._with_a_past(trials)]
        return [*trials, trials[0]._replace(meaning=_KEPT)]

    def _new(self, inputs: dict[str, Any]) -> str:
        settings = [name for name in inspect.signature(self.answer).parameters if name in inputs]
        return f"{self.answer.__name__}({', '.join(settings)})"

    def _with_a_past(self, trials: list[Trial]) -> Iterator[Trial]:
        """Some of the trials again, for models that have met other data or been asked before."""
        step = len(self.calls)
        cases = [trials[i : i + step] for i in range(0, len(trials), step)]
        small, large = cases[len(cases) // 10], cases[len(cases) * 2 // 3]
        fit = "model = {new}.fit(X, y)"
        refit = ["model = {new}.fit(X_old, y_old)", "model.fit(X, y)"]
        for case, other, opening, meaning in [
            (small, large, [fit, "{new}.fit(X_old, y_old)"], _SHARED),
            (small, None, [fit, *self.calls], _ASKED),
            (small, large, refit, _REFITTED),
            *((case, small, refit, _REFITTED) for case in cases[len(cases) // 2 : -3 : 6]),
        ]:
            inputs = case[0].inputs
            opening = [line.replace("{new}", self._new(inputs)) for line in opening]
            if other:
                inputs = self._with_old_data(inputs, other[0].inputs)
            for trial, fresh in zip(in_turn(inputs, opening, self.calls), case, strict=True):
                yield trial._replace(wanted=fresh.wanted, meaning=meaning)

    def _with_old_data(self, inputs: dict[str, Any], other: dict[str, Any]) -> dict[str, Any]:
        """The other case's data or, if the settings do not suit them, this case's out of step."""
        both = inputs | {"X_old": other["X"], "y_old": other["y"]}
        fitted = self._once(self.answer, Trial(both, (f"{self._new(both)}.fit(X_old, y_old)",)))
        return both | {"X_old": inputs["X"][::-1], "y_old": inputs["y"]} if fitted.error else both

    def mistaken(self, mistake: Any) -> Any:
        """The function or class that a listed mistake stands for."""
        if callable(mistake):
            return mistake
        source = textwrap.dedent(inspect.getsource(self.answer))
        if mistake[0] not in source:
            raise ValueError(f"{self.answer.__name__} has no {mistake[0]!r} to replace.")
        names = dict(vars(inspect.getmodule(self.answer)))
        exec(source.replace(*mistake), names)
        return names[self.answer.__name__]

    def failure(self, piece: Any, trials: Iterable[Trial]) -> Outcome | None:
        """The outcome of the first of these trials that the piece fails."""
        return next((o for o in self._run(piece, trials) if self._fault(o, piece)), None)

    def passes(self, piece: Any, trials: Iterable[Trial]) -> bool:
        return self.failure(piece, trials) is None

    def describe(self, piece: Any, outcome: Outcome, hint: str = "") -> str:
        """What failed, what that means, the hint, and the case."""
        fault = self._fault(outcome, piece) or "is not always right."
        remark = " ".join(filter(None, [fault, outcome.trial.meaning, hint]))
        return report(piece, outcome, remark, one_right_result=not self.should)

    def feedback(self, answer: Any) -> str | None:
        if not callable(answer):
            kind = "class" if isinstance(self.answer, type) else "function"
            raise InvalidAnswer(f"Pass the {kind} itself, without calling it.")
        printed, passed = "", list[Trial]()
        for outcome in self._run(answer, self.trials):
            printed = printed or outcome.printed
            if self._fault(outcome, answer):
                if _left_blank(outcome):
                    raise Blank
                outcome, hint = self._diagnose(answer, outcome, passed)
                print(outcome.printed, end="")
                return self.describe(answer, outcome, hint)
            passed.append(outcome.trial)
        print(printed, end="")
        return self._lost_default(answer)

    def _run(self, piece: Any, trials: Iterable[Trial]) -> Iterator[Outcome]:
        name = self.answer.__name__
        return run(piece, name if name.isidentifier() else "answer", trials)

    def _once(self, piece: Any, trial: Trial) -> Outcome:
        return next(self._run(piece, [trial]))

    def _lost_default(self, piece: Any) -> str | None:
        for name, ours in inspect.signature(self.answer).parameters.items():
            if ours.default is not ours.empty:
                theirs = inspect.signature(piece).parameters.get(name)
                if theirs is None or not alike(theirs.default, ours.default, 0):
                    given = quote(f"{name}={as_python(ours.default)}")
                    return f"Keep the argument {given} as it was given. Later code relies on it."
        return None

    def _fault(self, outcome: Outcome, piece: Any) -> str:
        """What is wrong with an outcome, in words that follow the call. Empty if nothing is."""
        if (error := outcome.error) is not None:
            lost = outcome.names.get("model", ...) is None
            return raised(error, piece) + " Does `fit` end with `return self`?" * lost
        if words := self._wrong_value(outcome, self.tol):
            return words
        if outcome.changed:
            is_array = isinstance(outcome.trial.inputs[outcome.changed], np.ndarray)
            advice = (
                "The caller still needs it as it was, so work on a copy." + _IN_PLACE * is_array
            )
            return f"gave the right result, but changed `{outcome.changed}`. {advice}"
        if self.arrays or self.integers:
            words = wrong_type(outcome.value, outcome.trial.wanted, self.arrays, self.integers)
        return words and f"{words} {_RELIED_ON}"

    def _wrong_value(self, outcome: Outcome, tol: float) -> str:
        got, wanted = outcome.value, outcome.trial.wanted
        expected = self.should or wanted is None
        if got is None and not expected and all(t.wanted is not None for t in self.trials):
            return "returned nothing. Does it reach a `return`?"
        case = SimpleNamespace(**outcome.trial.inputs, wanted=wanted, after=outcome.names)
        try:
            for demand, test in self.should.items():
                held = False
                with contextlib.suppress(Exception), hushed(io.StringIO()):  # got may be anything
                    held = test(got, case)
                if isinstance(held, str) or not held:
                    shown = "this tree" if is_node(got) else quote(as_python(got, 6))
                    return f"gave {shown}, but should {demand}. {held or ''}".rstrip(" ")
            got = np.squeeze(got) if self.squeeze and np.ndim(got) else got
            if self.should or not (difference := next(differences(got, wanted, tol), None)):
                return ""
            if is_node(wanted):
                if _other_node(outcome):
                    return "gave the wrong node of the tree."
                return f"gave the wrong result. {parting(got, wanted, tol)}"
            return contrast(got, wanted, difference)
        except Exception:  # such as a list that holds itself
            return f"gave a {quote(type(got).__name__)} that cannot be compared with ours."

    def _alike(self, a: Outcome, b: Outcome) -> bool:
        if a.error is not None or b.error is not None:
            return type(a.error) is type(b.error) and str(a.error) == str(b.error)
        return a.changed == b.changed and alike(a.value, b.value, self.tol)

    def _diagnose(self, answer: Any, failed: Outcome, passed: list[Trial]) -> tuple[Outcome, str]:
        """The failure that shows the cause best, and a hint."""
        trial = failed.trial
        if not trial.meaning:
            earlier = self.failure(answer, passed[:1] + passed[1:][-1:])
            again = self._once(answer, trial)
            if earlier or self._fault(again, answer) != self._fault(failed, answer):
                failed = earlier or failed
                meaning = _UNSEEDED if "rng" in trial.inputs else _KEPT
                return failed._replace(trial=failed.trial._replace(meaning=meaning)), ""
            if len(trial.lines) > 2:  # do the calls between `fit` and this one matter?
                direct = self.failure(
                    answer, [trial._replace(lines=trial.lines[:: len(trial.lines) - 1])]
                )
                failed = direct or failed._replace(trial=trial._replace(meaning=_ASKED))
        if hint := _renamed(failed) or self._hint(answer, failed):
            return failed, hint
        if failed.trial.meaning or not (failed.error or self._wrong_value(failed, self.tol)):
            return failed, ""  # the fault explains itself
        if name := self._needs_floats(answer, failed.trial):
            return failed, _WHOLE.format(name)
        if self.pitfall:
            outcomes = self._run(answer, self.trials)
            far = (o for o in outcomes if o.error or self._wrong_value(o, _ROUGHLY))
            first = next(far, None)
            if first and self._hard(first.trial) and all(self._hard(o.trial) for o in far):
                return first, self.pitfall[1]
        right = [name for name in _SCORES if f"model.{name}(X_new)" in trial.lines[:-1]]
        if right and failed.line == "model.predict(X_new)":
            return failed, f"`{right[0]}` is right here, so look at `predict`. {self.hint}"
        return failed, self.hint

    def _needs_floats(self, answer: Any, trial: Trial) -> str:
        """The name of an array of integers whose type alone makes the answer fail, if any."""
        for name, value in trial.inputs.items():
            if isinstance(value, np.ndarray) and value.dtype.kind == "i":
                as_floats = trial._replace(inputs=trial.inputs | {name: value.astype(float)})
                if self.passes(answer, [as_floats]):
                    return name
        return ""

    def _hard(self, trial: Trial) -> bool:
        return bool(self.pitfall and self.pitfall[0](SimpleNamespace(**trial.inputs)))

    def _hint(self, answer: Any, failed: Outcome) -> str:
        """The hint of the mistake that best explains the answer's results, if any does."""
        best, hint = 0.75, ""  # one result alike may be chance: most must be
        sample, mine = self.trials[:: len(self.trials) // 60 + 1], list[Outcome]()
        if not self._hard(failed.trial):  # the pitfall is a second fault, to be found next
            sample = [trial for trial in sample if not self._hard(trial)]
        for mistake, its_hint in self.mistakes:
            wrong = self.mistaken(mistake)
            if not self._alike(failed, self._once(wrong, failed.trial)):
                continue
            first = self.failure(wrong, self.trials)  # the sample may lack this case
            mine = mine or list(self._run(answer, sample))
            same = [first is None or self._alike(self._once(answer, first.trial), first)]
            for a, b in zip(mine, self._run(wrong, sample), strict=True):
                if self._fault(a, answer) or self._fault(b, wrong):
                    same.append(self._alike(a, b))
            if (share := sum(same) / len(same)) > best:
                best, hint = share, its_hint
        return hint
