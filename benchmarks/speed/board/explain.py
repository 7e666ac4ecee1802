"""Latency from Explain until its first step is displayed, for a usual page and for one ten times as full."""

from benchmarks.speed.api.mechanics import build_page
from benchmarks.speed.board.done import format_percentiles
from benchmarks.speed.board.session import SCREEN_SIZES_PX, BenchmarkSession
from benchmarks.speed.measurement import SCALES
from benchmarks.speed.table import Table
from sketch.lesson.page import Lesson, Page, generate_id

PAGE_COUNT = 5
SPAN_NAME = "Explain"
TIMEOUT_S = 2.0  # per unit of scale, up to `MAX_TIMEOUT_S`; the later steps must be ready too
MAX_TIMEOUT_S = 12.0


def measure_latencies_ms(scale):
    pages = tuple(Page(build_page(scale, seed), id=generate_id()) for seed in range(PAGE_COUNT))
    timeout_s = min(TIMEOUT_S * scale, MAX_TIMEOUT_S)
    with BenchmarkSession(SCREEN_SIZES_PX["1080p"]) as session:
        session.start_and_warm_up("board", session.write_lesson_file(Lesson("Explain", pages)))
        for _ in pages:
            session.press_keys("x")
            session.record_span_after_input(SPAN_NAME, timeout_s)
            session.press_keys("x")
            session.press_keys("Next", pause_s=timeout_s / 2)
        session.quit_program()
    return session.compute_display_latencies_ms("working_displayed", SPAN_NAME)


def generate_tables():
    rows = [(f"{3 * scale} mechanisms", format_percentiles(measure_latencies_ms(scale))) for scale in SCALES]
    yield Table("explain", ("Page", "First step, ms: median, 95th percentile"), rows)
