"""Time from launch to the first ink, time to open a long lesson, and idle CPU usage."""

import time
from statistics import median

import numpy as np

from benchmarks.speed.board.session import SCREEN_SIZES_PX, BenchmarkSession
from benchmarks.speed.lessons import build_handwritten_lesson
from benchmarks.speed.table import Table
from recognizer import Stroke
from sketch.lesson.page import Lesson
from sketch.lesson.store import Store
from tests.board_driver import BoardDriver

PAGE_COUNTS = (50, 500)
LAUNCH_COUNT = 3
DASH_STROKE = Stroke([(900, 500), (930, 500)], [0, 25])
IDLE_DELAY_S, IDLE_DURATION_S = 4, 8


def store_lessons(session, *lessons):
    """Save `lessons` in the store of `session`. The board opens the last one at launch."""
    with Store(session.directory) as store:
        for lesson in lessons:
            store.save_lesson(lesson)
            store.save_last_position(lesson.id, 0)
            store.flush()


def measure_first_ink_s(session, *arguments):
    """Return the seconds from launch to the first displayed ink, drawing dashes continuously from launch."""
    start_s = time.perf_counter()
    session.launch_process("board", *arguments)
    while not (session.directory / "ink_displayed").exists():
        assert session.process.poll() is None, (
            f"the board process exited with returncode={session.process.returncode}"
        )
        session.draw_strokes(DASH_STROKE, scale=session.scale, pause_s=0.01)
    (session.directory / "ink_displayed").unlink()
    session.quit_program()
    return session.log["ink_displayed"][0] - start_s


def measure_launch_times(size_px, page_count):
    with BenchmarkSession(size_px) as session:
        lesson = build_handwritten_lesson(page_count) if page_count else Lesson()
        store_lessons(session, lesson)
        resume_time_s = median(measure_first_ink_s(session) for _ in range(LAUNCH_COUNT))
        return resume_time_s, measure_first_ink_s(session, session.write_lesson_file(lesson))


def measure_lesson_open(size_px, page_count):
    """Return the time to open a lesson in s, the maximum poll gap in ms, and the idle CPU fraction."""
    with BenchmarkSession(size_px) as session, Store(session.directory / "mirror_store") as store:
        store_lessons(session, build_handwritten_lesson(page_count), build_handwritten_lesson(1))
        for lesson in (build_handwritten_lesson(1), build_handwritten_lesson(1)):
            store.save_lesson(lesson)
        session.start_and_warm_up("board")
        mirror_driver = BoardDriver(store=store)
        for name in ("More", "Lessons"):
            session.press_control(mirror_driver, name)
        lesson_control = [
            control for control in mirror_driver.board.ui.controls if control.name == "Measured"
        ][1]
        session.tap_point(*np.multiply(lesson_control.box.centre, session.scale))
        time.sleep(0.5)
        session.press_control(mirror_driver, "Open")
        session.record_span_after_input("opening", 1 + page_count / 100)
        time.sleep(IDLE_DELAY_S)
        idle_cpu_fraction = session.measure_cpu_fraction(IDLE_DURATION_S)
        session.quit_program()
    return (
        session.compute_display_latencies_ms("mechanism_displayed", "opening")[0] / 1000,
        session.compute_poll_gaps_ms("opening").max(),
        idle_cpu_fraction,
    )


def generate_tables():
    rows = []
    for screen, page_count in (
        ("1080p", 0),
        ("4K", 0),
        ("1080p", PAGE_COUNTS[0]),
        ("4K", PAGE_COUNTS[0]),
        ("1080p", PAGE_COUNTS[1]),
    ):
        row = [
            screen,
            str(page_count or "blank"),
            *(f"{s:.2f}" for s in measure_launch_times(SCREEN_SIZES_PX[screen], page_count)),
        ]
        if page_count:
            open_time_s, gap_ms, idle_cpu_fraction = measure_lesson_open(SCREEN_SIZES_PX[screen], page_count)
            row += [f"{open_time_s:.2f}", f"{gap_ms:.0f}", f"{idle_cpu_fraction:.1%}"]
        rows.append(row + ["", "", ""] * (not page_count))
    headings = (
        "Start to first ink, s",
        "The same on a file",
        "Opening it, s",
        "Longest gap, ms",
        "Idle, of a core",
    )
    yield Table("starting", ("Screen", "Pages of 200 strokes", *headings), rows)
