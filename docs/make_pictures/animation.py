"""The README's GIF: input is scripted on a headless board, then replayed on the real program and recorded."""

import os
import time
import zlib
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageGrab, ImageStat
from Xlib import X

from docs.make_pictures.images import quantize_image, render_pillow_image
from docs.make_pictures.incline_problem import draw_incline_problem
from sketch.render.shapes import Formula, Layer, Shape
from tests.board_driver import BoardDriver
from tests.x_screen import XScreen

SIZE_PX = (1280, 720)
FRAME_MS = 50
DRAWING_SPEED_FACTOR = 3  # the GIF shows the drawing this much faster, and the rest in real time
WARM_UP_S = 12
MAX_CAPTURE_DELAY_MS = 200
HOVER_INTERVAL_MS = 20
FIGURE_BOUNDS_PX = (0, 0, 1280, 570)  # the screen above the controls
EXPECTED_ANSWER = "2.99 m/s²"
PEN_SIZE_PX = 128  # the side of the pen's image, whose tip is at the centre


class PenSample(NamedTuple):
    """The pen's position, in page units, and its contact state at time `t_ms`."""

    t_ms: float
    x: float
    y: float
    pressed: bool


class RecordingDriver(BoardDriver):
    """A driver that records timed pen samples, including the hover path between touches."""

    def __init__(self) -> None:
        self.samples = [PenSample(0, 1150, 520, False)]
        self.drawing_end_ms = 0.0
        super().__init__(SIZE_PX)

    def send_event(self, kind: str, x: float = 0, y: float = 0, after_ms: float = 0, **fields: Any) -> None:
        """Send a pointer event of `kind` and record it, hovering to (`x`, `y`) first for "down"."""
        if kind == "down":
            self.hover_to(x, y)
            after_ms = 0
        super().send_event(kind, x, y, after_ms, **fields)
        self.samples.append(PenSample(self.now_ms, x, y, kind != "up"))

    def hover_to(self, x: float, y: float) -> None:
        """Record an eased hover path from the last sample to (`x`, `y`)."""
        start, end = np.array(self.samples[-1][1:3]), np.array([x, y])
        step_count = round(min(420, 40 + 1.3 * np.linalg.norm(end - start)) / HOVER_INTERVAL_MS)
        for step, fraction in enumerate((1 - np.cos(np.linspace(0, np.pi, step_count + 1))) / 2):
            self.samples.append(
                PenSample(self.now_ms + step * HOVER_INTERVAL_MS, *(start + fraction * (end - start)), False)
            )
        self.advance_time(step_count * HOVER_INTERVAL_MS)

    def get_working_latex(self) -> str:
        """Return the LaTeX of the displayed formulas, joined by spaces."""

        def iterate_latex(shapes: Iterable[Shape]) -> Iterator[str]:
            for shape in shapes:
                if isinstance(shape, Layer):
                    yield from iterate_latex(shape.shapes)
                elif isinstance(shape, Formula):
                    yield shape.outline.latex

        return " ".join(iterate_latex(self.board.get_layers()))

    def record_pause(self, duration_ms: float) -> None:
        """Record the pen as stationary for `duration_ms`."""
        self.advance_time(duration_ms)
        self.samples.append(self.samples[-1]._replace(t_ms=self.now_ms))


def run_script() -> RecordingDriver:
    """Run the demonstration on a headless board, and return the driver with its recorded samples."""
    driver = RecordingDriver()
    driver.draw_strokes(*draw_incline_problem(520 + 770j))
    driver.drawing_end_ms = driver.now_ms
    driver.record_pause(700)
    # Tap the floating Done button.
    driver.tap_point(
        *next(control for control in driver.board.ui.controls if control.passes_drags).box.centre
    )
    driver.hover_to(420, 760)
    driver.record_pause(1600)
    if EXPECTED_ANSWER not in driver.get_visible_text():
        raise SystemExit(f"The board does not show {EXPECTED_ANSWER}: {driver.get_visible_text()}")
    driver.press_buttons("Explain")
    driver.record_pause(1400)
    while driver.find_control("Next").action and EXPECTED_ANSWER[:4] not in driver.get_working_latex():
        driver.press_buttons("Next")
        driver.record_pause(800)
    driver.record_pause(1600)
    driver.press_buttons("Close")
    driver.record_pause(300)
    driver.press_buttons("Play")
    driver.record_pause(2200)
    return driver


class ReplayScreen(XScreen):
    """An X screen that replays recorded pen samples."""

    def replay_samples(self, samples: list[PenSample], scale: float, start_s: float) -> None:
        """Send `samples` as pointer input, at `scale` pixels per page unit, in real time from `start_s`."""
        for previous, sample in pairwise(samples):
            sleep_until(start_s + sample.t_ms / 1000)
            self._move_pointer(scale * sample.x, scale * sample.y)
            if sample.pressed != previous.pressed:
                self._send_event(X.ButtonPress if sample.pressed else X.ButtonRelease, 1)


def sleep_until(deadline_s: float) -> None:
    """Sleep until `time.perf_counter()` reaches `deadline_s`."""
    time.sleep(max(0, deadline_s - time.perf_counter()))


def capture_frames(samples: list[PenSample], scale: float) -> list[Image.Image]:
    """Return screenshots of the real program, one per `FRAME_MS`, while replaying `samples` at `scale`."""
    compressed_frames = []  # allocating gigabytes for uncompressed frames would stall the recording
    with (
        TemporaryDirectory() as user_directory,
        ReplayScreen(SIZE_PX) as screen,
        ThreadPoolExecutor() as pool,
    ):
        screen.start_board(environment=os.environ | {"MECHBOARD_HOME": user_directory})
        screen.press_keys("Escape")  # closes the tour
        time.sleep(WARM_UP_S)
        start_s = time.perf_counter()
        replay_future = pool.submit(screen.replay_samples, samples, scale, start_s)
        for t_ms in range(0, round(samples[-1].t_ms), FRAME_MS):
            sleep_until(start_s + t_ms / 1000)
            compressed_frames.append(zlib.compress(ImageGrab.grab(xdisplay=screen.display_name).tobytes(), 1))
            if 1000 * (time.perf_counter() - start_s) > t_ms + MAX_CAPTURE_DELAY_MS:
                raise SystemExit(
                    "Frame capture lagged by more than MAX_CAPTURE_DELAY_MS. Try again on an idle machine."
                )
        replay_future.result()
    return [Image.frombytes("RGB", SIZE_PX, zlib.decompress(frame)) for frame in compressed_frames]


def render_pen(pressed: bool) -> Image.Image:
    """Return the pen's image, with a contact marker if `pressed`. Supersampling antialiases its edges."""
    supersampled_image = Image.new("RGBA", (4 * PEN_SIZE_PX, 4 * PEN_SIZE_PX), (255, 255, 255, 0))
    draw, tip, direction = (
        ImageDraw.Draw(supersampled_image),
        complex(2 * PEN_SIZE_PX, 2 * PEN_SIZE_PX),
        complex(0.8, 0.6),
    )
    if pressed:
        draw.circle((tip.real, tip.imag), 52, fill=(200, 70, 0, 70))
    for outline, colour in (
        ([0, 56 - 20j, 56 + 20j], "#1b2233"),
        ([56 - 20j, 270 - 20j, 270 + 20j, 56 + 20j], "#c84600"),
    ):
        corners = [tip + direction * corner for corner in outline]
        draw.polygon([(corner.real, corner.imag) for corner in corners], colour)
    return supersampled_image.resize((PEN_SIZE_PX, PEN_SIZE_PX), Image.Resampling.LANCZOS)


def overlay_pen(frames: list[Image.Image], samples: list[PenSample], scale: float) -> None:
    """Draw the pen on `frames` at the positions in `samples`, since X screenshots omit the pointer."""
    pen_images = {pressed: render_pen(pressed) for pressed in (False, True)}
    for index, frame in enumerate(frames):
        sample = next(sample for sample in reversed(samples) if sample.t_ms <= index * FRAME_MS)
        corner = round(scale * sample.x - PEN_SIZE_PX / 2), round(scale * sample.y - PEN_SIZE_PX / 2)
        frame.paste(pen_images[sample.pressed], corner, pen_images[sample.pressed])


def save_gif(frames: list[Image.Image], path: Path) -> None:
    """Save `frames` to `path` with one shared palette, so that only changed pixels are stored."""
    palette_source = Image.fromarray(np.vstack(frames[:: len(frames) // 16]))
    palette = quantize_image(palette_source, 127)
    first_frame, *other_frames = (
        frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames
    )
    first_frame.save(
        path, save_all=True, append_images=other_frames, duration=FRAME_MS, loop=0, optimize=True
    )


def generate_pictures(output_directory: Path) -> None:
    """Record the demonstration and save it as demo.gif in `output_directory`."""
    driver = run_script()
    board, samples = driver.board, driver.samples
    frames = capture_frames(samples, board.state.metrics.scale)
    expected_frame, actual_frame = (
        render_pillow_image(board.get_layers(), board.state.metrics.area, board.state.metrics.scale),
        frames[-1],
    )
    difference = ImageChops.difference(
        expected_frame.crop(FIGURE_BOUNDS_PX), actual_frame.crop(FIGURE_BOUNDS_PX)
    )
    if max(ImageStat.Stat(difference).mean) > 2:
        raise SystemExit("The last frame differs from the headless run. Try again on an idle machine.")
    overlay_pen(frames, samples, board.state.metrics.scale)
    drawing_frame_count = round(driver.drawing_end_ms / FRAME_MS)
    frames = frames[:drawing_frame_count:DRAWING_SPEED_FACTOR] + frames[drawing_frame_count:]
    save_gif(frames, output_directory / "demo.gif")
