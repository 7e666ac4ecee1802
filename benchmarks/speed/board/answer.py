"""Latency from Done until the answer is displayed, for whole textbook figures with handwritten values."""

import numpy as np

from benchmarks.speed.board.done import DONE_DELAYS_S, HEADINGS, format_percentiles
from benchmarks.speed.board.session import SCREEN_SIZES_PX, BenchmarkSession
from benchmarks.speed.table import Table
from benchmarks.speed.textbook_figures import draw_figures
from recognizer import Stroke

FIGURE_COUNT = 9  # per delay
PEN_SPEED = 2500.0  # page units per second: several times a hand's
MIN_STROKE_DURATION_S, PEN_LIFT_S = 0.05, 0.06
ANSWER_TIMEOUT_S = 0.6


def retime_stroke(stroke):
    """Return `stroke` at `PEN_SPEED`, lasting at least `MIN_STROKE_DURATION_S`."""
    duration_s = max(stroke.length / PEN_SPEED, MIN_STROKE_DURATION_S)
    xy = stroke.sample_points(max(len(stroke), 2))
    return Stroke(xy, np.linspace(0, 1000 * duration_s, len(xy)))


def measure_latencies_ms(size_px):
    with BenchmarkSession(size_px) as session:
        session.start_and_warm_up("board")
        for delay_name, pause_s in DONE_DELAYS_S.items():
            for seed in range(FIGURE_COUNT):
                *strokes, last_stroke = map(retime_stroke, draw_figures(1, seed)[0])
                session.draw_strokes(*strokes, scale=session.scale, pause_s=PEN_LIFT_S)
                session.draw_strokes(last_stroke, scale=session.scale, pause_s=pause_s)
                session.press_keys("Return")
                session.record_span_after_input(delay_name, ANSWER_TIMEOUT_S)
                session.press_keys("Delete")
        session.quit_program()
    return [session.compute_display_latencies_ms("answer_displayed", name) for name in DONE_DELAYS_S]


def generate_tables():
    rows = [
        [screen, *map(format_percentiles, measure_latencies_ms(size_px))]
        for screen, size_px in SCREEN_SIZES_PX.items()
    ]
    yield Table("answer", ("Screen", *HEADINGS), rows)
