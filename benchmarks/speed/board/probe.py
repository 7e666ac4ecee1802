"""Runs the board or the baseline, and logs the times of event polls, frames and displayed samples.

    python -m benchmarks.speed.board.probe LOG board|baseline [ARGUMENTS]

Times come from `perf_counter`, which on Linux is the same clock in all processes.
"""

import pickle
import sys
from array import array
from pathlib import Path
from time import perf_counter

# Lazy, so that each program loads only its own modules, as it does without the probe.
lazy import pygame

lazy from benchmarks.speed.board.baseline import run_baseline
lazy from sketch.board import sdl
lazy from sketch.board.board import Board
lazy from sketch.board.compositor import Compositor
lazy from sketch.board.loop import EventLoop
lazy from sketch.board.toolkit.ink_gesture import InkGesture
lazy from sketch.cli import main as run_board


class Probe:
    def __init__(self, path):
        self._path = Path(path)
        # Flat arrays add no garbage collection work to the measured program.
        self.log = {
            name: array("d")
            for name in (
                "poll",
                "frame",
                "ink_displayed",
                "frame_displayed",
                "mechanism_displayed",
                "answer_displayed",
                "picture_displayed",
                "working_displayed",
            )
        }
        self._pending_pixels = []

    def log_event(self, name, *values):
        self.log[name].extend((perf_counter(), *values))

    def save_log(self):
        self._path.write_bytes(pickle.dumps(self.log))

    def register_sample(self, x, y):
        """Record that the program has processed a pen sample at pixel (`x`, `y`)."""
        self._pending_pixels.append((round(x), round(y)))

    def instrument_pygame(self):
        """Log each event poll, and each sample when a display update that covers it is sent."""
        original_get, original_update, original_update_rects = (
            pygame.event.get,
            pygame.display.update,
            sdl.update_window_rects,
        )

        def get_events_and_log():
            self.log_event("poll")
            return original_get()

        def update_display_and_log(rects):
            original_update(rects)
            log_displayed_samples(rects)

        def update_window_rects_and_log(window, rects):
            original_update_rects(window, rects)
            log_displayed_samples(rects)

        def log_displayed_samples(rects):
            for pixel in [
                pixel for pixel in self._pending_pixels if pygame.Rect(pixel, (1, 1)).collidelist(rects) >= 0
            ]:
                if not self.log["ink_displayed"]:
                    self._path.with_name("ink_displayed").touch()
                self.log_event("ink_displayed", *pixel)
                self._pending_pixels.remove(pixel)

        pygame.event.get, pygame.display.update = get_events_and_log, update_display_and_log
        sdl.update_window_rects = update_window_rects_and_log

    def instrument_board(self):
        """Log each frame, and each new mechanism and analysis once it is completely displayed."""
        original_move, original_update_frame, original_render_frame = (
            InkGesture.handle_move,
            Board.update_frame,
            EventLoop._render_frame,
        )
        original_layout, board, rendered_mechanism, displayed_mechanism, layout_time_s = (
            Compositor.update_layout,
            None,
            None,
            None,
            0.0,
        )
        displayed_analysis = None

        def move_and_log(gesture, samples):
            original_move(gesture, samples)
            for x, y, _ in samples if board else ():
                self.register_sample(x * board.state.metrics.scale, y * board.state.metrics.scale)

        def lay_out_and_log(instance):
            nonlocal layout_time_s
            layout_time_s = perf_counter() if not instance._state.gestures else layout_time_s
            original_layout(instance)

        def update_frame_and_log(instance):
            nonlocal board, rendered_mechanism
            original_update_frame(instance)
            board, rendered_mechanism = instance, instance.workbench.mechanism
            self.log_event("frame")

        def render_frame_and_log(loop):
            nonlocal displayed_mechanism, displayed_analysis
            original_render_frame(loop)
            self.log_event("frame_displayed", layout_time_s)
            is_rasterizing = loop._window.display.picture_painter.is_busy
            if board.workbench.page.backgrounds and not (is_rasterizing or self.log["picture_displayed"]):
                self.log_event("picture_displayed")
                self._path.with_name("picture_displayed").touch()
            if rendered_mechanism is not displayed_mechanism:
                displayed_mechanism = rendered_mechanism
                self.log_event("mechanism_displayed")
            if (analysis := board.whiteboard.state.playback.analysis) and analysis is not displayed_analysis:
                displayed_analysis = analysis
                self.log_event("answer_displayed")
            if board.whiteboard.state.is_explaining and board.whiteboard._explain_panel._view.positions:
                self.log_event("working_displayed")

        InkGesture.handle_move, Board.update_frame, EventLoop._render_frame = (
            move_and_log,
            update_frame_and_log,
            render_frame_and_log,
        )
        Compositor.update_layout = lay_out_and_log


def main(log_path, program, *arguments):
    probe = Probe(log_path)
    probe.instrument_pygame()
    if program == "baseline":
        run_baseline(Path(*arguments), probe)
    else:
        probe.instrument_board()
        sys.argv[1:] = arguments
        run_board()
    probe.save_log()


if __name__ == "__main__":
    main(*sys.argv[1:])
