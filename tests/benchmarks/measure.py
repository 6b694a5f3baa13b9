"""Measure time and peak memory."""

import multiprocessing
import time
import tracemalloc
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from typing import Any, TypeAlias

import numpy as np
import psutil

Task: TypeAlias = Callable[[], Any]


def race(tasks: Sequence[Task], seconds: float = 3) -> tuple[list[float], list[Any]]:
    """The median seconds of each task, and its answer. The tasks take turns.

    There are as many rounds as fill the time, up to 15, and 3 unless that takes four times as long.
    """
    times: list[list[float]] = []
    while len(times) < 15 and sum(map(sum, times)) < seconds * (4 if len(times) < 3 else 1):
        answers = []
        times.append([])
        for task in tasks:
            start = time.perf_counter()
            answers.append(task())
            times[-1].append(time.perf_counter() - start)
    return np.median(times, axis=0).tolist(), answers


def _resident_peak(task: Task) -> float:
    process = psutil.Process()
    resident = [process.memory_info().rss]
    with ThreadPoolExecutor(1) as thread:
        work = thread.submit(task)
        while not work.done():
            time.sleep(0.0005)
            resident.append(process.memory_info().rss)
    work.result()  # a failure must not pass for a small peak
    return (max(resident) - resident[0]) / 1e6


def resident_megabytes(task: Task) -> float:
    """The most memory that a task adds to a fresh process which already holds the data."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_resident_peak, task).result()


def allocated_megabytes(task: Task) -> float:
    """The most that Python and NumPy hold. It slows Python, and misses compiled code."""
    tracemalloc.start()
    task()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6
