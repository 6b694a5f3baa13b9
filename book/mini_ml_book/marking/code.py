"""Mark a function or a class by running it, beside the book's, on many seeded cases."""

import contextlib
import copy
import inspect
import io
import textwrap
import traceback
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from mini_ml_book.marking.base import Blank, Exercise, InvalidAnswer, quote
from mini_ml_book.marking.values import as_python, contrast, differences, holds_dots

Arguments = tuple[Any, ...] | dict[str, Any]


class Outcome(NamedTuple):
    """What one call returned or raised, and what it printed."""

    value: Any
    error: BaseException | None
    printed: str


class Trial(NamedTuple):
    """One call to make, the inputs that it names, and what the book's answer gives."""

    call: str | None  # None passes the inputs in order
    inputs: dict[str, Any]
    wanted: Any


class _Printed(io.StringIO):
    """Keeps the start of what is printed, so that an endless loop cannot fill the memory."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, 5000 - self.tell())])
        return len(text)


def _left_blank(outcome: Outcome) -> bool:
    error = outcome.error
    if error is None:
        return holds_dots(outcome.value)
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)][2:]
    return any(holds_dots(dict(frame.f_locals)) for frame in frames) or (
        isinstance(error, TypeError | AttributeError) and "ellipsis" in str(error).lower()
    )


def _raised(error: BaseException, piece: Any) -> str:
    """The error, and the last line of the reader's own that it passed through."""
    functions = vars(piece).values() if isinstance(piece, type) else [piece]
    homes = [f.__globals__ for f in functions if inspect.isfunction(f)]
    path = traceback.walk_tb(error.__traceback__)
    own = [step for step in path if any(step[0].f_globals is home for home in homes)]
    text = f"raised {quote(f'{type(error).__name__}: {error}')}"
    for last in traceback.StackSummary.extract(iter(own[-1:])):
        text += f" in {quote(last.name)}, at line {last.lineno}"
        text += f", {quote(last.line)}" if last.line else ""
    return text + "."


def _listing(inputs: Mapping[str, Any]) -> str:
    lines = []
    for name, value in inputs.items():
        if getattr(value, "__name__", None) == name:  # a class or function that the reader has
            continue
        line = textwrap.shorten(f"{name} = {as_python(value)}", 1500, placeholder=" …")
        width = 1500 if callable(value) else 80  # a line may break only inside brackets
        lines += textwrap.wrap(line, width, subsequent_indent="    ", break_on_hyphens=False)
    text = "\n".join(lines)
    return f"The smallest of our cases that fails:\n\n```python\n{text}\n```"


@dataclass(frozen=True)
class Code(Exercise):
    """A function or a class, which must behave as ``answer`` does.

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
        expressions use its keys and the name of ``answer``.
    should
        Where several results are right: tests ``test(got, case)``, each under words that follow
        "should". ``case`` has the inputs as attributes, and the result of ``answer`` as ``wanted``.
    squeeze
        Whether to ignore axes of length 1 in the result.
    """

    _: KW_ONLY
    inputs: Callable[[np.random.Generator, int], Arguments | None]
    cases: Sequence[Arguments] = ()
    repeats: int = 5
    calls: Sequence[str] = ()
    should: Mapping[str, Callable[[Any, Any], Any]] = field(default_factory=dict)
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
        calls: Sequence[str | None] = self.calls or [None]
        for case in cases:
            inputs = case if isinstance(case, dict) else dict(zip(names, case, strict=False))
            for call in calls:
                outcome = self._run(self.answer, call, inputs)
                if outcome.error is not None:
                    raise outcome.error
                trials.append(Trial(call, inputs, outcome.value))

        def size(trial: Trial) -> int:
            values = trial.inputs.values()
            return sum(len(v) if isinstance(v, list) else getattr(v, "size", 1) for v in values)

        return sorted(trials, key=size)

    @cached_property
    def trials(self) -> list[Trial]:
        return self.prepare([*self.cases, *self.draw(range(1, 13), seed=0)])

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

    def passes(self, piece: Any, trials: Iterable[Trial]) -> bool:
        """Whether the piece is right in all these trials. It stops at the first failure."""
        return not any(self._fault(self._run(piece, t.call, t.inputs), t, piece) for t in trials)

    def feedback(self, answer: Any) -> str | None:
        if not callable(answer):
            kind = "class" if isinstance(self.answer, type) else "function"
            raise InvalidAnswer(f"Pass the {kind} itself, without calling it.")
        printed = ""
        for trial in self.trials:
            outcome = self._run(answer, trial.call, trial.inputs)
            printed = printed or outcome.printed
            if fault := self._fault(outcome, trial, answer):
                if _left_blank(outcome):
                    raise Blank
                print(outcome.printed, end="")
                name = getattr(answer, "__name__", "f")
                call = trial.call or f"{name}({', '.join(trial.inputs)})"
                hint = self._hint(answer, trial, outcome)
                return f"{quote(call)} {fault} {hint}\n\n{_listing(trial.inputs)}"
        print(printed, end="")
        return None

    def _run(self, piece: Any, call: str | None, inputs: dict[str, Any]) -> Outcome:
        inputs, printed = copy.deepcopy(inputs), _Printed()
        quiet = warnings.catch_warnings(action="ignore")
        try:
            with contextlib.redirect_stdout(printed), quiet, np.errstate(all="ignore"):
                if call is None:
                    value = (lambda: piece(*inputs.values()))()  # as deep as the line below
                else:
                    value = eval(call, {"np": np, **inputs, self.answer.__name__: piece})
                value = np.squeeze(value) if self.squeeze and np.ndim(value) else value
        except (Exception, SystemExit) as error:  # the reader's code may fail in any way
            return Outcome(None, error, printed.getvalue())
        return Outcome(value, None, printed.getvalue())

    def _fault(self, outcome: Outcome, trial: Trial, piece: Any) -> str:
        """What is wrong with an outcome, in words that follow the call. Empty if nothing is."""
        got, error, _ = outcome
        if isinstance(error, AttributeError) and "'NoneType'" in str(error):
            returns = "Does `fit` end with `return self`?" if ".fit(" in str(trial.call) else ""
            return f"{_raised(error, piece)} {returns}".strip()
        if error is not None:
            return _raised(error, piece)
        if got is None and trial.wanted is not None and not self.should:
            return "returned nothing. Does it reach a `return`?"
        for demand, test in self.should.items():
            held = False
            with contextlib.suppress(Exception), np.errstate(all="ignore"):  # got may be anything
                held = bool(test(got, SimpleNamespace(**trial.inputs, wanted=trial.wanted)))
            if not held:
                return f"gave {quote(as_python(got, 6))}, but should {demand}."
        if self.should:
            return ""
        try:
            difference = next(differences(got, trial.wanted, self.tol), None)
            return contrast(got, trial.wanted, difference) if difference else ""
        except Exception:  # such as a list that holds itself
            return f"gave a {quote(type(got).__name__)} that cannot be compared with ours."

    def _alike(self, a: Outcome, b: Outcome) -> bool:
        if a.error is not None or b.error is not None:
            return type(a.error) is type(b.error) and str(a.error) == str(b.error)
        with contextlib.suppress(Exception):
            return not any(differences(a.value, b.value, self.tol))
        return False

    def _hint(self, answer: Any, failed: Trial, outcome: Outcome) -> str:
        """The hint of the mistake that best explains the answer's results, or the general one."""
        best, hint = 0.75, self.hint  # one result alike may be chance: most must be
        for mistake, its_hint in self.mistakes:
            wrong = self.mistaken(mistake)
            if not self._alike(outcome, self._run(wrong, failed.call, failed.inputs)):
                continue
            alike = [True]
            for trial in self.trials[:: len(self.trials) // 60 + 1]:
                a, b = (self._run(piece, trial.call, trial.inputs) for piece in (answer, wrong))
                if self._fault(a, trial, answer) or self._fault(b, trial, wrong):
                    alike.append(self._alike(a, b))
            if (share := sum(alike) / len(alike)) > best:
                best, hint = share, its_hint
        return hint
