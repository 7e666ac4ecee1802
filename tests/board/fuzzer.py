"""Seeded random input on every screen. Any exception, in the board or in a job, is a failure."""

import random
from collections import Counter
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

import skia

from benchmarks.speed.textbook_figures import draw_figures
from sketch.lesson.file import write_lesson
from sketch.lesson.store import Store
from sketch.render.display import Display
from tests.board_driver import BoardDriver
from tests.lesson.complete_sample import create_complete_lesson
from tests.sample_backgrounds import write_encrypted_pdf, write_picture, write_slides
from tests.simulated_hand import SimulatedHand
from tests.sketches import draw_loaded_beam, draw_pendulum, draw_spring_mass

KEYS = ["return", "space", "escape", "ctrl+z", "ctrl+y", "r", "e", "delete", "backspace", "page down", "x"]
SLOW_CONTROL_NAMES = {"Run as GIF", "Run as CSV"}  # each takes seconds, and has its own test
# The controls that lead from the whiteboard to features that random presses seldom reach.
FEATURE_PATHS = [
    ("More", "Pictures", "Add", "0 photo.jpg"),
    ("More", "Pictures", "Add", "0 slides.pdf"),
    ("More", "Open a file", "0 lesson.mechboard"),
    ("Note", "Highlighter"),
    ("Note", "Pointer"),
    ("Explain",),
]
WINDOW_SIZE_PX = (480, 270)


def _raise_error(error):
    raise error


def _write_importable_files(directory):
    """Write the files that the file picker lists first, some of which cannot be opened."""
    write_slides(directory / "0 slides.pdf")
    write_picture(directory / "0 photo.jpg", orientation=6)
    write_encrypted_pdf(directory / "0 encrypted.pdf")
    write_lesson(directory / "0 lesson.mechboard", create_complete_lesson())
    truncated_path = write_picture(directory / "0 truncated.png")
    truncated_path.write_bytes(truncated_path.read_bytes()[:200])


class BoardFuzzer(BoardDriver):
    def __init__(self, seed, directory: Path, check_invariants=lambda fuzzer: None):
        self.event_count, self.visit_counts, self._check_invariants = 0, Counter(), check_invariants
        self.random, self.hand = random.Random(seed), SimulatedHand(seed, rate_hz=25)
        super().__init__(self.random.choice([(1920, 1080), (1024, 768)]), Store(directory / "store"))
        self.workbench.export_directory = directory / "exports"
        self.workbench.export_directory.mkdir()
        _write_importable_files(self.workbench.export_directory)
        self._display = Display(skia.Surface(*WINDOW_SIZE_PX))
        self._directory, self._press_counts = directory, Counter()

    def send_event(self, *args, **fields):
        self.event_count += 1
        super().send_event(*args, **fields)

    def run_events(self, event_count):
        actions = (
            [self._press_random_control] * 14
            + [self._touch_random_part] * 3
            + [
                self._touch_random_label,
                self._draw_labelled_figure,
                self._drag_at_random,
                self._follow_random_path,
                self._draw_random_line,
                self._draw_random_mechanism,
                self._send_random_events,
                self._press_random_key,
            ]
        )
        # Restrict the file picker to the fuzzer's own directory.
        with (
            patch("sketch.workbench.errors.log_internal_error", _raise_error),
            patch.object(Path, "home", lambda: self._directory),
            closing(self.workbench),
        ):
            while self.event_count < event_count:
                self.random.choice(actions)()
                self._display.paint_layers(
                    self.board.get_layers(),
                    WINDOW_SIZE_PX[0] / self.board.state.metrics.area.width,
                    self.board.state.theme,
                )
                self.visit_counts.update(self.list_visible_features())
                self._check_invariants(self)
                assert not any(
                    "left as it was" in notice for notice in self.board.state.notices.expiry_times_ms
                )
                if self.random.random() < 0.02:
                    self.board.state.kiosk_code = None

    def list_visible_features(self):
        """Return the names of the top screen, or of what the whiteboard shows and its pen draws."""
        whiteboard, page = self.whiteboard, self.workbench.page
        if (top_screen := self.board.state.screens[-1]) is not self.board.whiteboard:
            return [type(top_screen).__name__]
        names = [type(view).__name__ for view in (top_screen, whiteboard.tray, whiteboard.popup) if view]
        names += ["Explain"] * whiteboard.is_explaining + ["labels"] * bool(page.mechanism.labels)
        names += [f"note {whiteboard.note_mode}"] * (whiteboard.tool == "note")
        return names + list({background.attachment.media_type for background in page.backgrounds})

    def _choose_random_point(self):
        return self.random.uniform(0, self.board.state.metrics.area.width), self.random.uniform(
            0, self.board.state.metrics.area.height
        )

    def _press_random_control(self):
        """Press a random control, with a higher probability for those pressed less often."""
        excluded_names = SLOW_CONTROL_NAMES | {"Up a folder", "Drives"}
        controls = [
            c for c in self.board.ui.controls if (c.action or c.on_slide) and c.name not in excluded_names
        ]
        if controls:
            weights = [1 / (1 + self._press_counts[control.name]) ** 2 for control in controls]
            (control,) = self.random.choices(controls, weights)
            self._press_counts[control.name] += 1
            self.tap_point(control.box.left + self.random.random() * control.box.width, control.box.centre[1])

    def _touch_random_part(self):
        if parts := self.whiteboard.playback.pose.parts:
            first, second = (self.random.choice(self.random.choice(parts).points) for _ in range(2))
            position = self.whiteboard.view.map_point(
                self.random.choice([first, (first[0] + 15, first[1] + 15)])
            )
            if self.random.random() < 0.75:
                self.tap_point(*position)
            else:
                self.drag_pointer(
                    position, self.whiteboard.view.map_point(second), hold_ms=self.random.choice([0, 700])
                )

    def _touch_random_label(self):
        if labels := self.workbench.mechanism.labels:
            self.tap_point(*self.whiteboard.view.map_point(self.random.choice(labels).at))

    def _draw_labelled_figure(self):
        """Add the ink directly, since its pointer events would be most of those in a run."""
        if self.board.state.screens[-1] is self.board.whiteboard and not self.workbench.mechanism.labels:
            self.workbench.draw(*draw_figures(1, self.random.randrange(99))[0])
            self.press_key("return")

    def _follow_random_path(self):
        if self.random.random() < 0.5:
            self.follow_path(self.random.choice(FEATURE_PATHS))
            self._drag_at_random()

    def follow_path(self, control_names):
        """Return to the whiteboard, and press those of `control_names` that are enabled, in turn."""
        for screen in self.board.state.screens[:0:-1]:
            screen.close_screen()
        self.whiteboard.select_tool("draw")
        self.board.state.invalidate_layout()
        self.advance_time(0)
        for name in control_names:
            if any(control.name == name and control.action for control in self.board.ui.controls):
                self.tap_point(*self.find_control(name).box.centre)

    def _drag_at_random(self):
        self.drag_pointer(self._choose_random_point(), self._choose_random_point())

    def _draw_random_line(self):
        self.draw_strokes(self.hand.draw_polyline(*(self._choose_random_point() for _ in range(2))))

    def _draw_random_mechanism(self):
        if self.random.random() < 0.3:
            symbols = self.random.choice([draw_spring_mass, draw_pendulum, draw_loaded_beam])(
                self.random.randrange(99)
            )
            for stroke in (stroke for strokes in symbols for stroke in strokes):
                self.draw_strokes(type(stroke)(stroke.xy[::4], stroke.t_ms[::4]))
            self.press_key("return")

    def _send_random_events(self):
        for _ in range(self.random.randrange(1, 12)):
            kind, device = (
                self.random.choice(["down", "move", "up"]),
                self.random.choice(["mouse", "finger", "pen"]),
            )
            self.send_event(
                kind,
                *self._choose_random_point(),
                self.random.uniform(0, 60),
                pointer=self.random.randrange(3),
                device=device,
            )
        if self.random.random() < 0.8:
            self.board.dispatcher.flush_contacts()
        self.advance_time(0)

    def _press_random_key(self):
        name = self.random.choice(KEYS)
        self.press_key(name, name if len(name) == 1 else "")
