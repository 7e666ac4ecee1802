"""Time to the first page of a long PDF, and memory use and ink latency while it is paged through."""

import time
from statistics import median

import numpy as np

from benchmarks.speed.board.session import SCREEN_SIZES_PX, WARM_UP_S, BenchmarkSession, get_memory_mb
from benchmarks.speed.table import Table
from recognizer import Stroke
from tests.sample_backgrounds import write_slides

PAGE_COUNT, LAUNCH_COUNT = 200, 3
PAGE_TURN_INTERVAL_S, MEMORY_SAMPLE_PAGE_COUNT = 0.12, 10
LINE_STROKE = Stroke([(600, 500), (1300, 600)], [0, 1000])


def measure_first_page_s(session, path):
    """Return the seconds from launch until the first slide at `path` is displayed."""
    start_s = time.perf_counter()
    session.launch_process("board", path)
    while not (session.directory / "picture_displayed").exists():
        assert session.process.poll() is None, "the board process exited before it displayed a slide"
        time.sleep(0.05)
    time.sleep(0.5)
    session.quit_program()
    (session.directory / "picture_displayed").unlink()
    return session.log["picture_displayed"][0] - start_s


def measure_row(size_px):
    with BenchmarkSession(size_px) as session:
        path = write_slides(session.directory / "slides.pdf", PAGE_COUNT, photo_size_px=(480, 320))
        first_page_s = median(measure_first_page_s(session, path) for _ in range(LAUNCH_COUNT))
        session.launch_process("board", path)
        time.sleep(2 * WARM_UP_S)
        memory_usages_mb = []
        for page_number in range(1, PAGE_COUNT):
            session.press_keys("Next", pause_s=PAGE_TURN_INTERVAL_S)
            if page_number % MEMORY_SAMPLE_PAGE_COUNT == 0:
                memory_usages_mb.append(get_memory_mb(session.process.pid))
        with session.record_span("drawing"):
            session.draw_strokes(LINE_STROKE, scale=session.scale)
        session.quit_program()
        latency_ms = np.median(session.compute_ink_latencies_ms("drawing"))
        return f"{first_page_s:.2f}", f"{max(memory_usages_mb):.0f}", f"{latency_ms:.1f}"


def generate_tables():
    headings = ("Screen", "Start to first slide, s", "Memory at most, MB", "Median ink latency, ms")
    yield Table(
        "slides", headings, [[name, *measure_row(size_px)] for name, size_px in SCREEN_SIZES_PX.items()]
    )
