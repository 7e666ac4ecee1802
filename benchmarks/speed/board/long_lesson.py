"""Memory use and CPU time over a two-hour lesson."""

import json
from statistics import median

from benchmarks.speed.board.session import SCREEN_SIZES_PX, BenchmarkSession
from benchmarks.speed.table import Table

COMPARED_PAGE_COUNT = 3  # at each end of the lesson


def generate_tables():
    with BenchmarkSession(SCREEN_SIZES_PX["4K"]) as session:
        session.launch_module("benchmarks.speed.board.replay")
        cpu_times_s, memory_usages_mb = zip(*map(json.loads, session.process.stdout), strict=True)
        assert session.process.wait() == 0
    cpu_time_cells = (
        f"{median(page_times_s):.1f}"
        for page_times_s in (cpu_times_s[:COMPARED_PAGE_COUNT], cpu_times_s[-COMPARED_PAGE_COUNT:])
    )
    headings = (
        "Memory after one page, MB",
        "At most, MB",
        "Processor time of an early page, s",
        "Of a late one, s",
    )
    yield Table(
        "lesson", headings, [[f"{memory_usages_mb[0]:.0f}", f"{max(memory_usages_mb):.0f}", *cpu_time_cells]]
    )
