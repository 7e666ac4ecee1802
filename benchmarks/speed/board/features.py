"""Latency of each user action in the real window at 4K, for each of `STROKE_COUNTS`."""

import time

import numpy as np
from Xlib import X

from benchmarks.speed.board.session import SCREEN_SIZES_PX, BenchmarkSession
from benchmarks.speed.lessons import build_handwritten_lesson, build_handwritten_page, generate_handwriting
from benchmarks.speed.table import Table
from sketch.lesson.page import Lesson
from sketch.lesson.store import Store
from tests.board_driver import BoardDriver
from tests.simulated_hand import SimulatedHand
from tests.sketches import draw_spring_mass

STROKE_COUNTS = (200, 2000)
SETTLE_TIME_S = 0.45


def build_lesson(stroke_count):
    return Lesson(
        "Features", (build_handwritten_page(stroke_count), *build_handwritten_lesson(5, stroke_count).pages)
    )


class MirroredDriver:
    """Drives the real window, and a headless board in the same state that supplies control positions."""

    def __init__(self, session, mirror_driver):
        self.session, self.mirror_driver = session, mirror_driver
        self.tap_span_names, self.drag_span_names = [], []

    def press_controls(self, *names, span_name=None):
        for name in names:
            self.session.press_control(self.mirror_driver, name)
        self._record_tap_span(span_name)

    def tap_point(self, x, y, span_name=None):
        self.session.tap_point(x * self.session.scale, y * self.session.scale)
        self.mirror_driver.tap_point(x, y)
        self._record_tap_span(span_name)

    def press_key(self, keysym_name, key_name, span_name=None):
        self.session.press_keys(keysym_name)
        self.mirror_driver.press_key(key_name)
        self._record_tap_span(span_name)

    def draw_strokes(self, *strokes):
        self.session.draw_strokes(*strokes, scale=self.session.scale)
        self.mirror_driver.draw_strokes(*strokes)

    def measure_drag(self, span_name, *strokes):
        """Draw `strokes` in the real window only, recorded as `span_name`."""
        with self.record_span(span_name):
            self.session.draw_strokes(*strokes, scale=self.session.scale)
        time.sleep(SETTLE_TIME_S)

    def record_span(self, span_name):
        self.drag_span_names.append(span_name)
        return self.session.record_span(span_name)

    def _record_tap_span(self, span_name):
        self.tap_span_names += [span_name] if span_name else []
        self.session.record_span_after_input(span_name, SETTLE_TIME_S)


def run_mechanism_actions(driver):
    hand, (x, y) = SimulatedHand(81), driver.mirror_driver.get_part_centre("ball")
    driver.tap_point(x + 12, y + 22, span_name="Open a part's values")
    driver.press_controls("Type a value", "2", "OK", span_name="Type a value")
    track = next(control for control in driver.mirror_driver.board.ui.controls if control.on_slide).track
    driver.measure_drag("Slide a value", hand.draw_polyline(track.centre, (track.right, track.centre[1])))
    driver.press_controls("Close", "Undo", span_name="Undo")
    stroke = hand.draw_polyline((x + 12, y + 22), (x + 200, y - 60), (x + 12, y + 22))
    long_press_points = np.vstack([stroke.xy[:1], stroke.xy])
    driver.measure_drag(
        "Move a part", type(stroke)(long_press_points, np.append(stroke.t_ms[0] - 800, stroke.t_ms))
    )
    driver.press_controls("Show", "Fit", span_name="Show the fit")
    driver.press_controls("Schematic", "Mode shapes", span_name="Show a mode")
    driver.press_controls("Forces", "Velocity", "Acceleration", "Energy", "Plot energy", "Kinetic energy")
    driver.press_controls("Play", span_name="Play")
    with driver.record_span("Play with arrows, energy and a plot"):
        time.sleep(3)
    driver.press_controls("Reset", span_name="Reset")


def run_ink_actions(driver):
    hand = SimulatedHand(82)
    driver.press_controls("Note")
    driver.measure_drag("Write notes", *generate_handwriting(5, 83, (300, 400, 600, 440)))
    driver.press_controls("Erase")
    driver.measure_drag("Erase", hand.draw_polyline((150, 300), (600, 500)))
    driver.press_controls("Select")
    driver.measure_drag("Select by a loop", hand.draw_arc((1550, 450), 200))
    driver.measure_drag("Move the selection", hand.draw_polyline((1550, 450), (1400, 600)))
    driver.press_controls("Pan")
    driver.measure_drag("Pan", hand.draw_polyline((900, 500), (500, 300), (900, 500)))
    with driver.record_span("Zoom"):
        for button in ([X.Button4] * 5 + [X.Button5] * 5) * 10:
            driver.session.click_button(button)
            time.sleep(1 / 60)  # one zoom step per frame
    time.sleep(SETTLE_TIME_S)
    driver.press_controls("Whole page", "Draw")


def run_screen_actions(driver):
    driver.draw_strokes(*draw_spring_mass(x=1600)[2])
    driver.press_controls("Done")
    driver.press_controls("Why?", span_name="Why?")
    driver.press_controls("Back")
    driver.press_key("Next", "page down", span_name="Turn the page")
    driver.press_controls("Pages", span_name="Pages")
    driver.press_controls("Steps", "Next", span_name="Next step")
    driver.press_controls("Back", "Help", span_name="Help")
    for screen in ("Examples", "Lessons"):
        driver.press_controls("Back", "More", screen, span_name=screen)
    driver.press_controls("Back", "More", "Settings", "Dark", span_name="Change the theme")
    driver.press_controls("Clear", span_name="Clear")
    for screen, exit_button in (
        ("Segmenter", "Back"),
        ("Recognition demo", "Back"),
        ("Teach a symbol", "Cancel"),
    ):
        driver.press_controls("More", screen)
        driver.measure_drag(f"Draw in “{screen}”", SimulatedHand(84).draw_box(500, 250, 800, 500))
        driver.press_controls(exit_button)


def measure_actions(stroke_count):
    with (
        BenchmarkSession(SCREEN_SIZES_PX["4K"]) as session,
        Store(session.directory / "mirror_store") as store,
    ):
        session.start_and_warm_up("board", session.write_lesson_file(build_lesson(stroke_count)))
        driver = MirroredDriver(session, BoardDriver(store=store))
        driver.mirror_driver.workbench.open_lesson(build_lesson(5))
        driver.mirror_driver.advance_time()
        for run_actions in (run_mechanism_actions, run_ink_actions, run_screen_actions):
            run_actions(driver)
        session.quit_program()
    tap_latencies_ms = {
        name: session.compute_response_latencies_ms(name)[0] for name in driver.tap_span_names
    }
    drag_frame_rates = {name: session.compute_rate_hz("frame", name) for name in driver.drag_span_names}
    return [
        {
            name: (f"{value:.0f}", f"{session.compute_poll_gaps_ms(name).max():.0f}")
            for name, value in measurements.items()
        }
        for measurements in (tap_latencies_ms, drag_frame_rates)
    ]


def generate_tables():
    typical_results, tenfold_results = map(measure_actions, STROKE_COUNTS)
    for name, metric_name, typical_cells, tenfold_cells in zip(
        ("taps", "drags"), ("On screen, ms", "Frames a second"), typical_results, tenfold_results, strict=True
    ):
        headings = [
            f"{heading}: {stroke_count:,} strokes"
            for stroke_count in STROKE_COUNTS
            for heading in (metric_name, "Longest gap, ms")
        ]
        yield Table(
            name,
            ("", *headings),
            [(action, *typical_cells[action], *tenfold_cells[action]) for action in typical_cells],
        )
