"""The symbol sheet: each symbol as simulated ink, beside the board's schematic for that ink."""

from pathlib import Path

from docs.make_pictures.images import render_pillow_image, save_png
from recognizer import Stroke
from sketch.mechanism.parts import Mechanism
from sketch.render.box import Box, ViewTransform
from sketch.render.page import PageRenderer
from sketch.render.shapes import Icon, Ink, Layer, compute_shape_bounds
from tests.board_driver import BoardDriver
from tests.reading.helpers import get_part_kinds, summarize_joints
from tests.reading.symbol_drawer import SymbolDrawer, sample_arc

AREA = Box(0, 0, 720, 220)
SCALE = 0.8
# These symbols are read as separate parts: the kinds of those parts, and the joint between them.
COMPOUND_SYMBOLS = {
    "cantilever": (["beam", "ground"], [("weld", "beam", "ground")]),
    "slider": (["block", "ground", "ground"], [("slide", "block", "ground")]),
}


def draw_symbols(drawer: SymbolDrawer) -> dict[str, list[list[Stroke]]]:
    """Return the stroke groups of each symbol by name. Done is pressed after each group.

    The last group is the symbol; earlier ones are its context.
    """
    return {
        "ground": [drawer.draw_ground(600 + 400j, 900 + 400j)],
        "pivot": [drawer.draw_pivot(700 + 400j, height=90)],
        "roller": [drawer.draw_roller(700 + 400j, height=90)],
        "rod": [drawer.draw_line(600 + 480j, 860 + 380j)],
        "link": [
            drawer.draw_curve(
                [*sample_arc(620 + 400j, 30, 90, 180), *sample_arc(860 + 400j, 30, -90, 180), 620 + 370j]
            )
            + drawer.draw_arc(620 + 400j, 9)
            + drawer.draw_arc(860 + 400j, 9)
        ],
        "beam": [
            drawer.draw_box(780 + 400j, 380, 40)
            + drawer.draw_triangle(630 + 420j)
            + drawer.draw_triangle(930 + 420j)
        ],
        "cantilever": [
            drawer.draw_ground(600 + 320j, 600 + 480j)
            + drawer.draw_line(600 + 380j, 880 + 380j, 880 + 420j, 600 + 420j)
        ],
        "block": [drawer.draw_box(700 + 400j, 150, 120)],
        "ball": [drawer.draw_arc(700 + 400j, 60)],
        "spring": [drawer.draw_spring(600 + 400j, 900 + 400j)],
        "damper": [
            drawer.draw_line(600 + 400j, 700 + 400j)
            + drawer.draw_line(810 + 362j, 700 + 362j, 700 + 438j, 810 + 438j)
            + drawer.draw_line(760 + 374j, 760 + 426j)
            + drawer.draw_line(760 + 400j, 900 + 400j)
        ],
        "pulley": [
            drawer.draw_arc(700 + 400j, 55)
            + drawer.draw_line(700 + 400j, 700 + 290j)
            + drawer.draw_line(645 + 400j, 645 + 530j)
            + drawer.draw_line(755 + 400j, 755 + 530j)
        ],
        "rope": [
            drawer.draw_ground(920 + 350j, 580 + 350j),
            drawer.draw_curve(sample_arc(750 + 300j, 150, 200, 140)),
        ],
        "slider": [
            drawer.draw_line(580 + 350j, 920 + 350j)
            + drawer.draw_line(580 + 450j, 920 + 450j)
            + drawer.draw_box(750 + 400j, 130, 84)
        ],
        "force": [drawer.draw_box(820 + 400j, 130, 110), drawer.draw_arrow(570 + 400j, 755 + 400j)],
        "torque": [
            drawer.draw_triangle(700 + 400j, height=50),
            drawer.draw_line(700 + 400j, 950 + 400j),
            drawer.draw_curved_arrow(700 + 400j, 80, 30, 150),
        ],
        "load": [
            drawer.draw_box(780 + 400j, 380, 40),
            drawer.draw_line(600 + 290j, 960 + 290j)
            + [stroke for x in range(600, 961, 90) for stroke in drawer.draw_arrow(x + 290j, x + 378j)],
        ],
    }


def check_reading(name: str, mechanism: Mechanism) -> None:
    """Raise AssertionError unless `mechanism` contains the symbol `name`."""
    kinds, joints = get_part_kinds(mechanism), summarize_joints(mechanism)
    is_expected = (kinds, joints) == COMPOUND_SYMBOLS[name] if name in COMPOUND_SYMBOLS else name in kinds
    assert is_expected, f"the {name} was recognized as {kinds}, with joints {joints}"


def generate_pictures(output_directory: Path) -> None:
    """Save one picture for each symbol in `output_directory`/symbols."""
    ink_area, arrow_area, schematic_area = AREA.with_inset(14).split_columns(5, 1, 5)
    for name, (*context_symbols, symbol) in draw_symbols(SymbolDrawer(seed=2)).items():
        driver = BoardDriver().draw_symbols(context_symbols)
        ink_shapes = [
            *PageRenderer(driver.workbench.page).build_shapes(include_text=False),
            *(Ink(stroke) for stroke in symbol),
        ]
        check_reading(name, driver.draw_symbols([symbol]).workbench.mechanism)
        schematic_shapes = PageRenderer(driver.workbench.page).build_shapes(include_text=False)
        extent = Box.from_boxes([compute_shape_bounds(ink_shapes), compute_shape_bounds(schematic_shapes)])
        shapes = [
            Layer(tuple(ink_shapes), ViewTransform.from_fit(extent, ink_area, 1.1)),
            Icon("arrow-right", arrow_area.centre, 36, "muted"),
            Layer(tuple(schematic_shapes), ViewTransform.from_fit(extent, schematic_area, 1.1)),
        ]
        save_png(render_pillow_image(shapes, AREA, SCALE), output_directory / "symbols" / f"{name}.png")
