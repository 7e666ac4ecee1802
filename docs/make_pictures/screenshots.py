"""Screenshots of the board for the guides. Each scene follows the steps of its guide."""

import math
from pathlib import Path
from typing import Any

import numpy as np

from docs.make_pictures.images import render_pillow_image, save_png
from docs.make_pictures.incline_problem import draw_incline_problem
from sketch.render.box import Box
from sketch.render.shapes import Rect
from tests.board.teaching.sample_symbols import draw_coil_box
from tests.board_driver import BoardDriver
from tests.reading.symbol_drawer import SymbolDrawer, create_direction
from tests.sketches import draw_spring_mass

SCALE = 0.75
FADE_DURATION_MS = 600  # for ink to fade into its symbol


class ScreenshotDriver(BoardDriver):
    """A driver that saves screenshots of its board."""

    def __init__(self, output_directory: Path) -> None:
        super().__init__()
        self._output_directory = output_directory

    def send_event(self, *args: Any, **fields: Any) -> None:
        """Send a pointer event from the pen device."""
        super().send_event(*args, **fields | {"device": "pen"})

    def save_picture(self, name: str, area: Box | None = None) -> None:
        """Save `area`, by default the whole board, as `name`.png."""
        self.advance_time(FADE_DURATION_MS)
        area = area or self.board.state.metrics.area
        shapes = [*self.board.get_layers(), Rect(area.with_inset(1), "faint")]
        save_png(render_pillow_image(shapes, area, SCALE), self._output_directory / f"{name}.png")

    def enter_value(self, name: str, value: str) -> None:
        """Type `value` for the setting `name` of the selected part."""
        if not self.find_control(name).on_slide:  # the slider has the name of the selected value
            self.press_buttons(name)
        self.press_buttons("Type a value", *value, "OK")

    def open_example(self, title: str) -> None:
        """Open the example lesson named `title`."""
        self.press_buttons("More", "Examples")
        while title not in [control.name for control in self.board.ui.controls]:
            self.press_buttons("Later")
        self.press_buttons(title)
        if (
            self.board.state.screens[-1] is not self.board.whiteboard
        ):  # a tap on the already selected example opens it
            self.press_buttons("Open")


def capture_first_lesson(driver: ScreenshotDriver) -> None:
    """Capture each step of the spring-mass lesson."""
    crop_area = Box(520, 120, 1220, 520)
    driver.draw_strokes(*(stroke for symbol in draw_spring_mass() for stroke in symbol))
    driver.save_picture("ink", crop_area)
    driver.press_buttons("Done")
    driver.save_picture("schematic", crop_area)
    driver.save_picture("toolbar", Box(0, 956, 1440, 124))
    driver.tap_point(*driver.get_part_centre("block"))
    driver.press_buttons("Plot", "Travel up", "Play")
    driver.advance_time(7000)
    driver.press_buttons("Reset")
    driver.tap_point(*driver.get_part_centre("spring"))
    driver.save_picture("values")
    driver.enter_value("Stiffness", "200")
    driver.press_buttons("Play")
    driver.advance_time(6000)
    driver.save_picture("plot")


def capture_textbook_problem(driver: ScreenshotDriver) -> None:
    """Capture a handwritten problem, its answer and its working."""
    crop_area = Box(380, 160, 1160, 720)
    driver.draw_strokes(*draw_incline_problem())
    driver.save_picture("problem-ink", crop_area)
    driver.press_buttons("Done")
    driver.save_picture("problem-answer", crop_area)
    driver.press_buttons("Explain", "Next", "Next")
    driver.save_picture("explain")


def capture_atwood(driver: ScreenshotDriver) -> None:
    """Capture the forces on an Atwood machine."""
    drawer = SymbolDrawer(seed=2)
    driver.draw_symbols(
        [
            drawer.draw_ground(1160 + 170j, 760 + 170j),
            drawer.draw_arc(960 + 320j, 95) + drawer.draw_line(960 + 320j, 960 + 170j),
        ]
    )
    for x, top in ((865, 560), (1055, 470)):
        driver.draw_symbols(
            [drawer.draw_line(x + 320j, complex(x, top)), drawer.draw_box(complex(x, top + 55), 110, 110)]
        )
    driver.tap_point(*np.add(driver.get_part_centre("block"), (190, -90)))
    driver.enter_value("Mass", "2")
    driver.press_buttons("Show", "Forces", "Show")
    driver.save_picture("forces", Box(360, 30, 1200, 680))


def capture_incline(driver: ScreenshotDriver) -> None:
    """Capture the free-body diagram of a block on an incline."""
    drawer, ramp_start, slope_direction = SymbolDrawer(seed=3), 520 + 700j, create_direction(30)
    top = ramp_start + 860 * slope_direction
    driver.draw_symbols([drawer.draw_line(ramp_start, top, complex(top.real, ramp_start.imag), ramp_start)])
    driver.draw_symbols(
        [drawer.draw_box(ramp_start + (520 - 60j) * slope_direction, 170, 120, axis=slope_direction)]
    )
    driver.tap_point(*driver.get_part_centre("block"))
    driver.enter_value("Friction", "0.2")
    driver.press_buttons("Free body")
    driver.save_picture("free-body", Box(360, 180, 1200, 580))


def capture_beam(driver: ScreenshotDriver) -> None:
    """Capture the bending moment diagram of a simply supported beam."""
    drawer = SymbolDrawer(seed=4)
    driver.draw_symbols(
        [
            drawer.draw_box(960 + 300j, 820, 40)
            + drawer.draw_triangle(560 + 320j)
            + drawer.draw_triangle(1360 + 320j)
        ]
    )
    driver.draw_symbols([drawer.draw_arrow(760 + 110j, 760 + 280j)])
    for point, name, value in (((1100, 300), "Length", "4"), ((760, 160), "Distance along the bar", "1")):
        driver.tap_point(*point)
        driver.enter_value(name, value)
    driver.press_buttons("Show", "Moment", "Play")
    driver.save_picture("beam", Box(310, 80, 1300, 660))


def capture_truss(driver: ScreenshotDriver) -> None:
    """Capture the member forces of a Warren truss."""
    drawer = SymbolDrawer(seed=5)
    lower_joints = [complex(510 + 300 * k, 520) for k in range(4)]
    upper_joints = [joint + 300 * create_direction(60) for joint in lower_joints[:3]]
    zigzag = [
        joint for pair in zip(lower_joints, upper_joints, strict=False) for joint in pair
    ] + lower_joints[3:]
    driver.draw_symbols(
        [
            drawer.draw_line(lower_joints[0], lower_joints[3])
            + drawer.draw_line(*zigzag)
            + drawer.draw_line(upper_joints[0], upper_joints[2])
        ]
    )
    driver.draw_symbols(
        [
            drawer.draw_pivot(lower_joints[0]),
            drawer.draw_roller(lower_joints[3]),
            drawer.draw_arrow(lower_joints[1], lower_joints[1] + 170j),
        ]
    )
    driver.press_buttons("Play")
    driver.save_picture("truss", Box(310, 200, 1300, 540))


def capture_linkage(driver: ScreenshotDriver) -> None:
    """Capture the coupler curve of a four-bar linkage."""
    driver.open_example("Four-bar linkage")
    coupler = max(
        driver.workbench.mechanism.parts, key=lambda part: math.dist(part.points[0], part.points[-1])
    )
    driver.tap_point(*np.mean(coupler.points, axis=0))
    driver.press_buttons("Trace", "Show", "Values", "Play")
    driver.advance_time(2900)
    driver.save_picture("trace", Box(360, 80, 1200, 600))


def capture_pages(driver: ScreenshotDriver) -> None:
    """Capture the page overview with four examples."""
    for title in ("Atwood machine", "Simply supported beam", "Two masses, two springs", "Triangular truss"):
        driver.open_example(title)
    driver.press_buttons("Pages")
    driver.save_picture("pages")


def capture_diagnostics(driver: ScreenshotDriver) -> None:
    """Capture the diagnostics for a block that is not attached to its spring."""
    drawer = SymbolDrawer(seed=2)
    driver.draw_symbols(
        [
            drawer.draw_ground(1100 + 120j, 780 + 120j),
            drawer.draw_spring(940 + 120j, 940 + 340j),
            drawer.draw_box(940 + 480j, 140, 120),
        ]
    )
    driver.press_buttons("Play", "Pause")
    driver.save_picture("findings", Box(0, 0, 1200, 620))


def capture_teaching(driver: ScreenshotDriver) -> None:
    """Capture the screen for teaching a symbol."""
    driver.press_buttons("More", "Teach a symbol")
    driver.draw_strokes(*draw_coil_box())
    driver.save_picture("teaching")


def capture_explanation(driver: ScreenshotDriver) -> None:
    """Capture the explanation of a recognized roller."""
    driver.draw_symbols([SymbolDrawer(seed=6).draw_roller(900 + 300j, height=110)])
    driver.press_buttons("Why?")
    driver.save_picture("why")


def capture_pen_check(driver: ScreenshotDriver) -> None:
    """Capture the pen check screen."""
    driver.press_buttons("More", "Pen check")
    driver.draw_strokes(*SymbolDrawer().draw_arc(1200 + 480j, 280))
    driver.save_picture("pen-check")


SCENES = [
    capture_first_lesson,
    capture_textbook_problem,
    capture_atwood,
    capture_incline,
    capture_beam,
    capture_truss,
    capture_linkage,
    capture_pages,
    capture_diagnostics,
    capture_teaching,
    capture_explanation,
    capture_pen_check,
]


def generate_pictures(output_directory: Path) -> None:
    """Save the screenshots of every scene in `output_directory`."""
    for scene in SCENES:
        scene(ScreenshotDriver(output_directory))
