"""Time and memory measurement of one feature, at its typical size and at ten times that."""

import gc
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

SCALES = (1, 10)
MIN_REPEAT_COUNT, MAX_REPEAT_COUNT = 3, 30
BUDGET_S = 0.5
SLOW_BUDGET_S = 2.0  # after this, a benchmark stops even below MIN_REPEAT_COUNT

Workload = Callable[[], object]


@dataclass(frozen=True)
class Benchmark:
    """One feature to measure.

    `prepare_workload(scale, seed)` is untimed. It creates new input, to avoid cache hits, and returns the
    workload.
    """

    feature: str
    typical_size: str
    prepare_workload: Callable[[int, int], Workload]


def get_temporary_path(file_name: str) -> Path:
    """Return the path of `file_name` in a temporary directory that is deleted when the process exits."""
    return Path(_get_temporary_directory().name, file_name)


@cache
def _get_temporary_directory() -> TemporaryDirectory[str]:
    return TemporaryDirectory()


def measure_median_ms(benchmark: Benchmark, scale: int) -> float:
    times_s: list[float] = []
    start_s = time.perf_counter()
    for seed in range(1, MAX_REPEAT_COUNT + 1):
        workload = benchmark.prepare_workload(scale, seed)
        repeat_start_s = time.perf_counter()
        workload()
        repeat_end_s = time.perf_counter()
        times_s.append(repeat_end_s - repeat_start_s)
        if repeat_end_s - start_s > (BUDGET_S if len(times_s) >= MIN_REPEAT_COUNT else SLOW_BUDGET_S):
            break
    return 1000 * median(times_s)


def measure_peak_mb(benchmark: Benchmark, scale: int) -> float:
    workload = benchmark.prepare_workload(scale, 0)
    gc.collect()
    tracemalloc.start()
    workload()
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak_bytes / 1e6
