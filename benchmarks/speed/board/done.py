"""Latency from Done until the symbol is displayed, over all drawing variants of the built-in symbols."""

import time

import numpy as np

from benchmarks.speed.board.session import SCREEN_SIZES_PX, BenchmarkSession
from benchmarks.speed.lessons import build_handwritten_page
from benchmarks.speed.table import Table
from recognizer import Stroke
from sketch.lesson.page import Lesson
from tests.reading.symbols.figures import FIGURE_GENERATORS
from tests.simulated_hand import SimulatedHand

DONE_DELAYS_S = {"a third of a second after pen-up": 0.3, "at pen-up": 0.0}
HEADINGS = tuple(f"Done {delay_name}: median, 95%, ms" for delay_name in DONE_DELAYS_S)
REPLAY_SPEEDUP = 4  # relative to the original drawing speed
CENTRE, MAX_SYMBOL_SIZE = (1520, 500), 700
HANDWRITING_BOUNDS = (20, 110, 1080, 940)


def generate_symbols(seed):
    hand = SimulatedHand(seed, rate_hz=200)
    for draw in FIGURE_GENERATORS:
        strokes = draw(hand).strokes
        points = np.vstack([stroke.xy for stroke in strokes])
        centre = (points.min(axis=0) + points.max(axis=0)) / 2
        scale = min(1.0, MAX_SYMBOL_SIZE / np.ptp(points, axis=0).max())
        yield [
            Stroke((stroke.xy - centre) * scale + CENTRE, stroke.t_ms / REPLAY_SPEEDUP) for stroke in strokes
        ]


def measure_latencies_ms(size_px, stroke_count):
    with BenchmarkSession(size_px) as session:
        session.start_and_warm_up(
            "board",
            session.write_lesson_file(
                Lesson("Done", (build_handwritten_page(stroke_count, bounds=HANDWRITING_BOUNDS),))
            ),
        )
        for seed, (delay_name, pause_s) in enumerate(DONE_DELAYS_S.items(), 900):
            for symbol in generate_symbols(seed):
                session.draw_strokes(*symbol[:-1], scale=session.scale, pause_s=0.06)
                session.draw_strokes(symbol[-1], scale=session.scale, pause_s=pause_s)
                session.press_keys("Return")
                session.record_span_after_input(delay_name, 0.2)
                for _ in range(len(symbol) + 1):
                    session.press_keys("Control_L", "z", pause_s=0.02)
                time.sleep(0.05)
        session.quit_program()
    return [session.compute_display_latencies_ms("mechanism_displayed", name) for name in DONE_DELAYS_S]


def format_percentiles(latencies_ms):
    return "{:.0f}, {:.0f}".format(*np.percentile(latencies_ms, (50, 95)))


def generate_tables():
    rows = [
        [screen, f"{stroke_count:,}", *map(format_percentiles, measure_latencies_ms(size_px, stroke_count))]
        for (screen, size_px), stroke_count in zip(SCREEN_SIZES_PX.items(), (200, 2000), strict=True)
    ]
    yield Table("done", ("Screen", "Strokes on the page", *HEADINGS), rows)
