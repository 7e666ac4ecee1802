"""Latency percentiles of incremental segmentation and of single-symbol recognition."""

import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from benchmarks.speed.table import Table
from recognizer import Library, Stroke
from recognizer.geometry import Floats
from recognizer.geometry.planar import ComplexPoints
from recognizer.segmentation import LiveSegmenter
from sketch.reading.symbols import builtin_library, read_symbol, split
from tests.reading.symbols.figures import FIGURE_GENERATORS
from tests.simulated_hand import SimulatedHand

FIRST_SEED = 9000  # above every seed that tests or model fitting use
RATE_HZ = 200
STROKE_DURATION_S, WINDOW_DURATION_S = 30, 3
STROKE_COUNT = 3  # per trajectory
DRAWING_COUNT = 10  # per figure

# Pen position as a function of time in seconds.
TRAJECTORIES: dict[str, Callable[[Floats], ComplexPoints]] = {
    "scribble": lambda t: np.sin(np.outer(t, [7.1, 2.3, 5.3, 3.1])) @ [150, 150, 150j, 150j],
    "circles": lambda t: 300 * np.exp(2j * t),
    "zigzag": lambda t: 60 * t + 1j * np.abs(500 * t % 200 - 100),
    "slow line": lambda t: (60 + 3j) * t,
    "pen held still": lambda t: 400 * np.minimum(t, 0.5) + 0j,
}


def generate_long_stroke(trajectory_name: str, duration_s: float, seed: int) -> Stroke:
    """Return `duration_s` seconds of the trajectory `trajectory_name`, with noise, in whole pixels."""
    t_s = np.arange(0, duration_s, 1 / RATE_HZ)
    points, rng = TRAJECTORIES[trajectory_name](t_s), np.random.default_rng(FIRST_SEED + seed)
    return Stroke(
        np.round(np.column_stack([points.real, points.imag]) + rng.normal(0, 0.4, (len(points), 2))),
        1000 * t_s,
    )


def measure_call_ms(function: Callable[..., object], *args: object) -> float:
    start_s = time.perf_counter()
    function(*args)
    return 1000 * (time.perf_counter() - start_s)


def update_segmenter(segmenter: LiveSegmenter, x: float, y: float, t_ms: float) -> object:
    segmenter.add(x, y, t_ms)
    return segmenter.pieces, segmenter.points


def measure_updates_ms(stroke: Stroke) -> list[float]:
    """Return the time of the update after each sample of `stroke`, followed by the time of finalization."""
    segmenter, samples = LiveSegmenter(), np.column_stack([stroke.xy, stroke.t_ms]).tolist()
    return [
        *(measure_call_ms(update_segmenter, segmenter, *sample) for sample in samples),
        measure_call_ms(segmenter.finish),
    ]


def measure_live_fit() -> Table:
    rows, window_length = [], WINDOW_DURATION_S * RATE_HZ
    for trajectory_name in TRAJECTORIES:
        times_ms = np.array(
            [
                measure_updates_ms(generate_long_stroke(trajectory_name, STROKE_DURATION_S, seed))
                for seed in range(STROKE_COUNT)
            ]
        )
        first_percentiles, last_percentiles = (
            np.percentile(ms, [50, 99])
            for ms in (times_ms[:, :window_length], times_ms[:, -window_length - 1 : -1])
        )
        rows.append(
            (
                trajectory_name,
                *(f"{ms:.2f}" for ms in (*first_percentiles, *last_percentiles, np.median(times_ms[:, -1]))),
            )
        )
    headings = (
        f"{window_name} {WINDOW_DURATION_S} s, {statistic} ms"
        for window_name in ("First", "Last")
        for statistic in ("median", "99%")
    )
    return Table(
        "live-fit", (f"Live fit of {STROKE_DURATION_S} s at {RATE_HZ} Hz", *headings, "Pen-up ms"), rows
    )


def measure_one_symbol() -> Table:
    library, rows = builtin_library(), []
    library.rank(FIGURE_GENERATORS[0](SimulatedHand()).strokes)
    for recognize in Library.rank, read_symbol, split:
        hand = SimulatedHand(FIRST_SEED)
        drawings = [
            draw(hand).randomize_presentation(hand.rng).strokes for draw in FIGURE_GENERATORS * DRAWING_COUNT
        ]
        times_ms = list(map(partial(measure_call_ms, recognize, library), drawings))
        rows.append(
            (f"`{recognize.__name__}`", *(f"{ms:.1f}" for ms in np.percentile(times_ms, [50, 95, 100])))
        )
    return Table("one-symbol", ("One built-in symbol", "Median ms", "95% ms", "Worst ms"), rows)


def generate_tables(name_filter: str = "") -> Iterator[Table]:
    yield from (
        measure_table()
        for measure_table in (measure_live_fit, measure_one_symbol)
        if name_filter.lower() in measure_table.__name__
    )
