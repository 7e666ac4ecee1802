"""A two-hour lesson through the real event loop, window, workers and store, on a simulated clock."""

import json
import os
import time
from types import SimpleNamespace

import pygame

from benchmarks.speed.board.session import get_memory_mb
from benchmarks.speed.lessons import generate_handwriting
from sketch.board import gc_tuning, loop
from sketch.board.board import Board
from sketch.board.preferences import Preferences
from sketch.board.window import Window, open_display
from sketch.lesson.store import Store
from sketch.workbench import Workbench
from tests.board_driver import FRAME_INTERVAL_MS, BoardDriver
from tests.sketches import draw_spring_mass

PAGE_COUNT, PAGE_DURATION_MS = 20, 360_000
NOTES_PER_PAGE = 150
RUN_DURATION_MS = 15_000
LONG_RUN_PAGE_INDEX, LONG_RUN_DURATION_MS = 10, 600_000  # a simulation left running during a discussion
PYGAME_EVENT_TYPES = {"down": pygame.MOUSEBUTTONDOWN, "move": pygame.MOUSEMOTION, "up": pygame.MOUSEBUTTONUP}


class EventLoopDriver(BoardDriver):
    def __init__(self):
        self.now_ms = 0.0
        loop.time = SimpleNamespace(perf_counter=lambda: self.now_ms / 1000)
        gc_tuning.enable_incremental_collection()
        open_display()
        window = Window(windowed=False, monitor_index=0)
        self.workbench = Workbench(Store(), processes=True)
        self.board = Board(self.workbench, window.size_px, Preferences())
        self.whiteboard, self.loop = self.board.whiteboard.state, loop.EventLoop(self.board, window)
        self.loop.start_session()
        # Consume the hover event of the X pointer entering the window, which would end the first stroke.
        self.advance_time()

    def advance_time(self, duration_ms=100):
        deadline_ms = self.now_ms + duration_ms
        while self.now_ms < deadline_ms:
            self._run_loop_iteration(FRAME_INTERVAL_MS)

    def send_event(self, kind, x=0.0, y=0.0, after_ms=0.0):
        position = x * self.board.state.metrics.scale, y * self.board.state.metrics.scale
        pygame.event.post(pygame.Event(PYGAME_EVENT_TYPES[kind], pos=position, button=1, buttons=(1, 0, 0)))
        self._run_loop_iteration(max(after_ms, 5))

    def _run_loop_iteration(self, elapsed_ms):
        self.now_ms += elapsed_ms
        self.loop.run_iteration()
        self.workbench.wait_until_idle()

    def run_page_scenario(self, page_index):
        self.draw_symbols(draw_spring_mass(page_index, x=1100))
        assert self.get_part_kinds() == ["ground", "spring", "block"], self.get_part_kinds()
        self.press_buttons("Note")
        self.draw_strokes(*generate_handwriting(NOTES_PER_PAGE, page_index, (60, 140, 700, 700)))
        self.press_buttons("Undo", "Draw")
        self.tap_point(*self.get_part_centre("block"))
        self.press_buttons("Plot", "Travel up", "Play")
        self.advance_time(RUN_DURATION_MS)
        self.tap_point(*self.get_part_centre("block"))
        self.press_buttons("Type a value", "2", "OK", "Close")
        self.advance_time(LONG_RUN_DURATION_MS if page_index == LONG_RUN_PAGE_INDEX else RUN_DURATION_MS)
        self.press_buttons("Pause")


def run_lesson_scenario():
    """Print the CPU time in seconds and the memory in MB for each page, as JSON lines."""
    driver = EventLoopDriver()
    for page_index in range(PAGE_COUNT):
        start_s = time.process_time()
        driver.run_page_scenario(page_index)
        cpu_time_s, memory_usage_mb = time.process_time() - start_s, get_memory_mb(os.getpid())
        driver.advance_time((page_index + 1) * PAGE_DURATION_MS - driver.now_ms)
        driver.press_buttons("Pages", "New")
        print(json.dumps([cpu_time_s, memory_usage_mb]), flush=True)
    assert driver.workbench.close()


if __name__ == "__main__":
    run_lesson_scenario()
