"""Print the tables of the page on performance. Words on the command line choose the rows.

A row is measured if each word is in its name or is the name of its table.
"""

import os
import platform
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import sklearn

from tests.benchmarks import growth, workloads
from tests.benchmarks.measure import Task, allocated_megabytes, race, resident_megabytes
from tests.benchmarks.workloads import Workload

Rows = Iterator[Sequence[str]]


def chosen(name: str, table: str) -> bool:
    return all(word == table or word in name for word in sys.argv[1:])


def rival_name(rival: Any) -> str:
    name = f"`{getattr(rival, '__name__', type(rival).__name__)}`"
    return f"{name}, {rival.solver}" if hasattr(rival, "solver") else name


def speed(works: list[Workload], table: str) -> Rows:
    yield "work", "time ratio", "target", "rival", "seconds", "answers"
    yield ":--", "--:", ":--", ":--", ":--", ":--"
    for work in (work for work in works if chosen(work.name, table)):
        data, models = work.data(work.n), [work.ours, *work.theirs]
        seconds, answers = race([partial(work.task, model, data) for model in models])
        rival = 1 + int(np.argmin(seconds[1:]))
        ratio = seconds[0] / seconds[rival]
        verdict = work.target and f"≤ {work.target}, {'met' if ratio <= work.target else 'MISSED'}"
        times = f"{seconds[0]:.3f}, {seconds[rival]:.3f}"
        ours, theirs = (work.quality(answers[i], data) for i in (0, rival))
        both = f"{ours}, {theirs.split()[-1]}"  # the measure is named once
        name = rival_name(models[rival])
        yield work.name, f"{ratio:.2f}", verdict or "none", name, times, both


def memory(table: str) -> Rows:
    yield "work", "our MB", "their MB"
    yield ":--", "--:", "--:"
    for work in (work for work in workloads.DENSE if chosen(work.name, table)):
        data = work.data(work.n)
        tasks = [partial(work.task, model, data) for model in (work.ours, work.theirs[0])]
        yield work.name, *(f"{resident_megabytes(task):.0f}" for task in tasks)


def in_blocks(table: str) -> Rows:
    yield "20,000 queries against 100,000 × 50", "MB"
    yield ":--", "--:"
    for name, model in workloads.IN_BLOCKS.items():
        if chosen(name, table):
            data = workloads.classes(50, 2, 100_000, 20_000)
            yield name, f"{resident_megabytes(partial(workloads.fit_and_predict, model, data)):.0f}"


def costs(tasks: list[Task], megabytes: Callable[[Task], float]) -> list[str]:
    """The first task's seconds and the others' multiples of that, each with its peak memory."""
    peaks = [megabytes(task) for task in tasks]
    seconds, _ = race(tasks, 1)
    times = [f"{seconds[0]:.3f} s", *(f"× {s / seconds[0]:.1f}" for s in seconds[1:])]
    return [f"{time}, {peak:.0f} MB" for time, peak in zip(times, peaks, strict=True)]


def shapes(table: str) -> Rows:
    yield "work", "2,000 × 20, 3 classes", "10 × the rows", "10 × the columns", "10 × the classes"
    yield ":--", "--:", "--:", "--:", "--:"
    for name, model in growth.MODELS.items():
        if chosen(name, table):
            yield name, *costs(growth.shaped(model), allocated_megabytes)


def extremes(table: str) -> Rows:
    yield "work", "the smaller", "ten times as many"
    yield ":--", "--:", "--:"
    for name, (size, make) in growth.EXTREMES.items():
        if chosen(name, table):
            yield name, *costs([make(size), make(10 * size)], resident_megabytes)


TABLES: dict[str, Callable[[str], Rows]] = {
    "dense": partial(speed, workloads.DENSE),
    "repeated": partial(speed, workloads.REPEATED_VALUES),
    "other": partial(speed, workloads.OTHER),
    "growth": shapes,
    "extremes": extremes,
    "memory": memory,
    "blocks": in_blocks,
}


def main() -> None:
    print(
        f"{os.cpu_count()} cores ({platform.machine()}), Python {platform.python_version()}, "
        f"NumPy {np.__version__}, scikit-learn {sklearn.__version__}"
    )
    for table, measure in TABLES.items():
        lines = (f"| {' | '.join(cells)} |" for cells in measure(table))
        head = f"\n<!-- {table} -->\n{next(lines)}\n{next(lines)}\n"  # printed with the first row
        for line in lines:
            print(head + line, flush=True)
            head = ""


if __name__ == "__main__":
    main()
