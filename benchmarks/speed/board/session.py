"""One run of an instrumented program under Xvfb: the input sent to it, and its probe's log."""

import os
import pickle
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil
from Xlib import X

from sketch.lesson.file import write_lesson
from tests.x_screen import XScreen

SCREEN_SIZES_PX = {"1080p": (1920, 1080), "4K": (3840, 2160)}
WARM_UP_S = 4.0
SAMPLE_TIMEOUT_S = 1.0  # a sample that is not displayed within this time counts as lost


class BenchmarkSession(XScreen):
    def __init__(self, size_px):
        super().__init__(size_px)
        self.scale = size_px[1] / 1080
        self._temporary_directory = tempfile.TemporaryDirectory()
        self.directory = Path(self._temporary_directory.name)
        self.spans = defaultdict(list)
        self.samples = []  # (time, x, y) of each sample sent while the pen was down
        self.last_input_time_s = 0.0  # time of the last pen-up or key press
        self.log = {}
        self._is_pen_down, self._pen_position = False, None

    def __exit__(self, *error):
        super().__exit__(*error)
        self._temporary_directory.cleanup()

    def write_lesson_file(self, lesson):
        write_lesson(path := self.directory / "lesson.mechboard", lesson)
        return path

    def launch_process(self, *arguments):
        self.launch_module("benchmarks.speed.board.probe", self.directory / "log", *arguments)

    def launch_module(self, module_name, *arguments):
        overrides = dict.fromkeys(("MECHBOARD_HOME", "XDG_DOCUMENTS_DIR"), str(self.directory))
        overrides["OPENBLAS_NUM_THREADS"] = "1"  # as the program does, but the probe imports numpy first
        overrides["PYTHONDONTWRITEBYTECODE"] = ""  # cache bytecode, as a user's installation does
        overrides["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
        super().launch_process(*arguments, script=("-m", module_name), environment=os.environ | overrides)

    def start_and_warm_up(self, *arguments):
        self.start_board(*arguments)
        time.sleep(WARM_UP_S)

    def press_control(self, mirror_driver, name):
        """Tap the control `name`.

        `mirror_driver` is a headless board in the same state, which supplies its position.
        """
        self.tap_point(*np.multiply(mirror_driver.find_control(name).box.centre, self.scale))
        mirror_driver.press_buttons(name)

    def click_button(self, button):
        self._send_event(X.ButtonPress, button)
        self._send_event(X.ButtonRelease, button)

    def quit_program(self):
        self.press_keys("Control_L", "q")
        self.process.wait(60)
        log = pickle.loads((self.directory / "log").read_bytes())
        self.log = {name: np.array(values) for name, values in log.items()}

    @contextmanager
    def record_span(self, span_name):
        start_s = time.perf_counter()
        yield
        self.spans[span_name].append((start_s, time.perf_counter()))

    def _move_pointer(self, x, y):
        position = round(x), round(y)
        if self._is_pen_down and position != self._pen_position:
            self.samples.append((time.perf_counter(), *position))
        self._pen_position = position
        super()._move_pointer(x, y)

    def _send_event(self, kind, detail=0, **coordinates):
        if kind in (X.ButtonPress, X.ButtonRelease) and detail == X.Button1:
            self._is_pen_down = kind == X.ButtonPress
        if kind in (X.ButtonRelease, X.KeyPress):
            self.last_input_time_s = time.perf_counter()
        super()._send_event(kind, detail, **coordinates)

    def record_span_after_input(self, span_name, duration_s):
        """Record the `duration_s` after the last pen-up or key press as `span_name`, sleeping to its end."""
        time.sleep(max(0.0, self.last_input_time_s + duration_s - time.perf_counter()))
        self.spans[span_name].append((self.last_input_time_s, time.perf_counter()))

    def compute_rate_hz(self, event_name, span_name):
        counts = [len(self._filter_by_span(self.log[event_name], span)) for span in self.spans[span_name]]
        return sum(counts) / np.diff(self.spans[span_name]).sum()

    def compute_poll_gaps_ms(self, span_name):
        """Return the intervals between polls in `span_name`, including those that cross a span boundary."""
        poll_times_s = self.log["poll"]
        boundary_indices = np.searchsorted(poll_times_s, self.spans[span_name])
        return 1000 * np.concatenate(
            [np.diff(poll_times_s[first - 1 : last + 1]) for first, last in boundary_indices]
        )

    def compute_ink_latencies_ms(self, span_name):
        """Return the time from sending each sample in `span_name` to its display.

        Infinite for a lost sample.
        """
        display_times_s = defaultdict(list)
        for time_s, x, y in self.log["ink_displayed"].reshape(-1, 3):
            display_times_s[x, y].append(time_s)
        samples = np.array(self.samples)
        latencies_s = [
            next((t - sent_s for t in display_times_s[x, y] if 0 < t - sent_s < SAMPLE_TIMEOUT_S), np.inf)
            for start_s, end_s in self.spans[span_name]
            for sent_s, x, y in samples[(samples[:, 0] > start_s) & (samples[:, 0] < end_s)]
        ]
        return 1000 * np.array(latencies_s)

    def compute_display_latencies_ms(self, event_name, span_name):
        """Return the time from the start of each `span_name` span until the next `event_name`."""
        display_times_s = np.append(self.log[event_name], np.inf)
        return np.array(
            [
                1000 * (display_times_s[display_times_s > start_s][0] - start_s)
                for start_s, _ in self.spans[span_name]
            ]
        )

    def compute_response_latencies_ms(self, span_name):
        """Return the time from the start of each `span_name` span until a new layout was displayed."""
        display_times_s, layout_times_s = self.log["frame_displayed"].reshape(-1, 2).T
        return np.array(
            [
                1000 * (display_times_s[layout_times_s > start_s][0] - start_s)
                for start_s, _ in self.spans[span_name]
            ]
        )

    def measure_cpu_fraction(self, duration_s):
        """Return the fraction of one core that the program and its workers use over `duration_s`."""
        initial_cpu_time_s = get_cpu_time_s(self.process.pid)
        time.sleep(duration_s)
        return (get_cpu_time_s(self.process.pid) - initial_cpu_time_s) / duration_s

    @staticmethod
    def _filter_by_span(times_s, span):
        return times_s[(times_s > span[0]) & (times_s < span[1])]


def get_process_tree(pid):
    parent = psutil.Process(pid)
    return [parent, *parent.children(recursive=True)]


def get_cpu_time_s(pid):
    return sum(sum(process.cpu_times()[:2]) for process in get_process_tree(pid))


def get_memory_mb(pid):
    """Return the proportional set size of process `pid` and its workers. Shared libraries count once."""
    return sum(process.memory_full_info().pss for process in get_process_tree(pid)) / 1e6
