"""Input latency while drawing on a full page during a simulation, and after pen-up, Done and export."""

import os
import subprocess
import sys
import time
from contextlib import ExitStack

import numpy as np

from benchmarks.speed.board.session import SCREEN_SIZES_PX, BenchmarkSession
from benchmarks.speed.lessons import build_handwritten_lesson, build_handwritten_page
from benchmarks.speed.table import Table
from recognizer import Stroke
from sketch.lesson.page import Lesson
from sketch.lesson.store import Store
from tests.board_driver import BoardDriver
from tests.simulated_hand import SimulatedHand

STROKE_COUNT, EXTRA_PAGE_COUNT = 2000, 9
LONG_STROKE_S = 30
ACTION_NAMES = ("pen-up, which saves", "Done", "export")
EXPORT_BUTTON_NAMES = (
    "Page as PNG",
    "Page as SVG",
    "Ink as InkML",
    "Lesson as a file",
    "Handout as PDF",
    "Run as GIF",
)


def generate_strokes():
    """Return about 12 s of strokes. Each starts away from the pendulum, and some cross it."""
    hand = SimulatedHand(71, rate_hz=200)
    zigzag = [(1420 + 30 * k, 250 + 60 * (k % 2)) for k in range(12)]
    return [
        hand.draw_box(120, 300, 330, 480),
        hand.draw_polyline((140, 620), (1780, 660)),
        hand.draw_arc((1650, 480), 90),
        hand.draw_polyline((1340, 280), *zigzag, (1850, 280)),
        hand.draw_polyline((1800, 780), (1000, 420), (160, 800)),
    ]


def draw_during_simulation(session):
    session.press_keys("space")
    time.sleep(0.5)
    for stroke in generate_strokes():
        with session.record_span("drawing"):
            session.draw_strokes(stroke, scale=session.scale)
        session.record_span_after_input(ACTION_NAMES[0], 0.4)


def run_exports(session):
    with Store(session.directory / "mirror_store") as store:
        mirror_driver = BoardDriver(store=store)
        for name in ("More", "Export"):
            session.press_control(mirror_driver, name)
    for name in EXPORT_BUTTON_NAMES:
        file_count = len(list(session.directory.glob("Mechboard/[!.]*")))
        session.tap_point(*np.multiply(mirror_driver.find_control(name).box.centre, session.scale))
        session.wait_until(
            lambda file_count=file_count: len(list(session.directory.glob("Mechboard/[!.]*"))) > file_count
        )
        session.record_span_after_input(ACTION_NAMES[2], 0.3)
        time.sleep(1.0)  # the buttons stay disabled until the result arrives, after the file appears


def format_row(session, span_name="drawing"):
    gaps_ms, latencies_ms = (
        session.compute_poll_gaps_ms(span_name),
        session.compute_ink_latencies_ms(span_name),
    )
    return [
        f"{session.compute_rate_hz('poll', span_name):.0f}",
        f"{session.compute_rate_hz('frame', span_name):.0f}",
        f"{np.percentile(gaps_ms, 99):.1f}",
        "{:.1f}, {:.1f}".format(*np.percentile(latencies_ms[np.isfinite(latencies_ms)], (50, 99))),
        f"{np.isinf(latencies_ms).sum()} of {len(latencies_ms):,}",
    ]


def build_lesson(stroke_count=STROKE_COUNT):
    return Lesson(
        "Full", (build_handwritten_page(stroke_count), *build_handwritten_lesson(EXTRA_PAGE_COUNT).pages)
    )


def measure_drawing(size_px, program, stroke_count=STROKE_COUNT, load_process_count=0):
    """Return the table row for drawing in `program`, beside `load_process_count` busy-looping processes."""
    with BenchmarkSession(size_px) as session, ExitStack() as stack:
        session.start_and_warm_up(program, session.write_lesson_file(build_lesson(stroke_count)))
        for _ in range(load_process_count):
            load_process = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"]))
            stack.callback(load_process.kill)
        draw_during_simulation(session)
        session.quit_program()
    return format_row(session)


def measure_drawing_and_actions(size_px):
    with BenchmarkSession(size_px) as session:
        session.start_and_warm_up("board", session.write_lesson_file(build_lesson()))
        draw_during_simulation(session)
        session.press_keys("Return")
        session.record_span_after_input(ACTION_NAMES[1], 1.0)
        session.press_keys("space")
        run_exports(session)
        session.quit_program()
    return format_row(session), [
        f"{session.compute_poll_gaps_ms(action_name).max():.1f}" for action_name in ACTION_NAMES
    ]


def measure_long_stroke(size_px):
    """Return the table rows for the first and the last five seconds of one long stroke."""
    hand = SimulatedHand(72, rate_hz=200)
    full_stroke = hand.draw_polyline((150, 300), *(hand.rng.uniform((100, 150), (1800, 800), (60, 2))))
    sample_count = np.searchsorted(full_stroke.t_ms, LONG_STROKE_S * 1000)
    with BenchmarkSession(size_px) as session:
        session.start_and_warm_up("board", session.write_lesson_file(build_lesson()))
        session.press_keys("space")
        start_s = time.perf_counter()
        session.draw_strokes(
            Stroke(full_stroke.xy[:sample_count], full_stroke.t_ms[:sample_count]), scale=session.scale
        )
        session.spans |= {
            "first": [(start_s, start_s + 5)],
            "last": [(session.last_input_time_s - 5, session.last_input_time_s)],
        }
        session.quit_program()
    return format_row(session, "first"), format_row(session, "last")


def generate_tables():
    rows, gap_rows = [], []
    for screen, size_px in SCREEN_SIZES_PX.items():
        drawing_cells, gap_cells = measure_drawing_and_actions(size_px)
        rows += [[screen, *drawing_cells], [f"{screen}, the baseline", *measure_drawing(size_px, "baseline")]]
        gap_rows.append([screen, *gap_cells])
    first_cells, last_cells = measure_long_stroke(SCREEN_SIZES_PX["4K"])
    rows += [
        [
            f"4K, {10 * STROKE_COUNT:,} strokes",
            *measure_drawing(SCREEN_SIZES_PX["4K"], "board", 10 * STROKE_COUNT),
        ],
        [f"4K, the first 5 s of a {LONG_STROKE_S} s stroke", *first_cells],
        ["4K, its last 5 s", *last_cells],
        [
            "1080p, other programs on every core",
            *measure_drawing(SCREEN_SIZES_PX["1080p"], "board", load_process_count=os.cpu_count()),
        ],
    ]
    headings = (
        "Polls a second",
        "Frames a second",
        "99% of gaps, ms",
        "Pen to ink: median, 99%, ms",
        "Samples lost",
    )
    yield Table("drawing", ("", *headings), rows)
    yield Table(
        "gaps", ("Longest gap between polls, ms", *(f"After {name}" for name in ACTION_NAMES)), gap_rows
    )
