"""Features measured through the Python API. Each area is a module with a list named `BENCHMARKS`."""

from importlib import import_module

from tqdm import tqdm

from benchmarks.speed.measurement import SCALES, Benchmark, measure_median_ms, measure_peak_mb
from benchmarks.speed.table import Table, format_growth_cells, format_growth_headings

AREAS = ("pen", "recognizer", "reading", "mechanics", "lessons", "exports")
HEADINGS = ("Feature", "Usual size", *format_growth_headings("ms"), *format_growth_headings("MB"))


def load_benchmarks(area: str) -> list[Benchmark]:
    return import_module(f"{__name__}.{area}").BENCHMARKS


def measure_area(area: str, name_filter: str = "") -> Table:
    selected_benchmarks = [
        benchmark for benchmark in load_benchmarks(area) if name_filter.lower() in benchmark.feature.lower()
    ]
    return Table(
        area,
        HEADINGS,
        [_measure_row(benchmark) for benchmark in tqdm(selected_benchmarks, area, leave=False, disable=None)],
    )


def _measure_row(benchmark: Benchmark) -> tuple[str, ...]:
    benchmark.prepare_workload(1, 0)()  # warm-up, to exclude import time
    times_ms = [measure_median_ms(benchmark, scale) for scale in SCALES]
    peaks_mb = [round(measure_peak_mb(benchmark, scale), 3) for scale in SCALES]
    return (
        benchmark.feature,
        benchmark.typical_size,
        *format_growth_cells(*times_ms),
        *format_growth_cells(*peaks_mb),
    )
