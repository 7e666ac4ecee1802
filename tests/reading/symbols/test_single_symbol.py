import numpy as np
import pytest

from recognizer import Library, Stroke
from sketch.reading.symbols import read_as, read_symbol, shapes_library, split, symbol_sheet
from tests.reading.symbols import figures
from tests.reading.symbols.figures import FIGURE_GENERATORS, compute_max_port_error
from tests.simulated_hand import SimulatedHand

NON_SYMBOL_POLYLINES = {
    "E": [[(60, 0), (0, 0), (0, 100), (60, 100)], [(0, 50), (50, 50)]],
    "E in four strokes": [[(0, 0), (0, 100)], *([(0, y), (55, y)] for y in (0, 50, 100))],
    "F": [[(0, 0), (0, 100)], [(0, 0), (60, 0)], [(0, 45), (45, 45)]],
    "H": [[(0, 0), (0, 100)], [(70, 0), (70, 100)], [(0, 50), (70, 50)]],
    "M": [[(0, 100), (15, 0), (50, 90), (85, 0), (100, 100)]],
    "N": [[(0, 100), (0, 0), (70, 100), (70, 0)]],
    "T": [[(0, 0), (80, 0)], [(40, 0), (40, 100)]],
    "Y": [[(0, 0), (35, 45), (70, 0)], [(35, 45), (35, 110)]],
    "4": [[(50, 0), (0, 70), (80, 70)], [(55, 20), (55, 120)]],
    "plus": [[(0, 50), (100, 50)], [(50, 0), (50, 100)]],
    "equals": [[(0, 0), (90, 0)], [(0, 30), (90, 30)]],
    "tick": [[(0, 60), (25, 100), (110, 0)]],
    "bow tie": [[(0, 0), (120, 90), (120, 0), (0, 90), (0, 0)]],
    "star": [[(50, 0), (80, 95), (0, 35), (100, 35), (20, 95), (50, 0)]],
    "capacitor": [[(0, 50), (60, 50)], [(60, 0), (60, 100)], [(85, 0), (85, 100)], [(85, 50), (145, 50)]],
    "open box": [[(0, 200), (0, 0), (260, 0), (260, 200)]],
}


def get_names(matches):
    return [match.name for match in matches]


@pytest.mark.parametrize("draw", FIGURE_GENERATORS, ids=lambda draw: draw.__name__.removeprefix("draw_"))
def test_symbol_and_ports_are_recognized_at_any_angle_and_stroke_order(shared_library, draw):
    for seed in range(5):
        hand = SimulatedHand(seed)
        figure = draw(hand).randomize_presentation(hand.rng)
        best_match = read_symbol(shared_library, figure.strokes)[0]
        assert best_match.name == figure.name
        assert compute_max_port_error(figure, best_match.ports) < 8
        (group,) = split(shared_library, figure.strokes)
        assert (group.readings[0].name, list(group.strokes)) == (figure.name, figure.strokes)


@pytest.mark.parametrize("template", symbol_sheet(), ids=lambda template: template.name)
def test_builtin_template_is_recognized_with_its_ports(shared_library, template):
    for example in template.examples:
        best_match = read_symbol(shared_library, example.strokes)[0]
        assert best_match.name == shared_library.symbols[best_match.name].stands_for == template.name
        assert best_match.ports.keys() >= example.ports.keys()


@pytest.mark.parametrize("name", NON_SYMBOL_POLYLINES)
def test_letters_and_signs_are_rejected(shared_library, name):
    for hand in map(SimulatedHand, range(3)):
        assert (
            get_names(
                read_symbol(
                    shared_library, [hand.draw_polyline(*corners) for corners in NON_SYMBOL_POLYLINES[name]]
                )
            )
            == []
        )


def test_scribbles_are_rejected(shared_library):
    hand = SimulatedHand()
    scribbles = [[hand.draw_polyline(*hand.rng.uniform(0, 200, (12, 2)))] for _ in range(20)]
    assert not any(read_symbol(shared_library, scribble) for scribble in scribbles)


def test_stray_tap_does_not_affect_recognition(shared_library):
    figure = figures.draw_damper(SimulatedHand())
    assert (
        get_names(read_symbol(shared_library, [*figure.strokes, Stroke([(500, 400), (502, 401)])]))[0]
        == "damper"
    )


def test_bent_ground_ports_give_vertex_and_hatched_side(shared_library):
    ports = read_symbol(shared_library, figures.draw_corner_ground(SimulatedHand()).strokes)[0].ports
    assert ports["via_1"] == pytest.approx((0, 0), abs=8)
    assert "via_2" not in ports
    assert ports["inside"][0] < -5


def test_equilateral_triangle_has_pin_at_top(shared_library):
    ports = read_symbol(
        shared_library, [SimulatedHand().draw_polyline((-50, 87), (50, 87), (0, 0), (-50, 87))]
    )[0].ports
    assert ports["pin"] == pytest.approx((0, 0), abs=6)


def test_read_as_matches_requested_symbol(shared_library):
    match = read_as(shared_library, [SimulatedHand().draw_box(0, 0, 200, 100)], "beam")
    assert match.name == "beam"
    assert {"start", "end"} <= match.ports.keys()


def test_taught_example_overrides_builtin_match(library):
    def draw_diamond(hand):
        return [
            hand.draw_polyline((0, 0), (60, 60), (0, 120), (-60, 60), (0, 0)),
            hand.draw_arc((0, 60), 1.5),
        ]

    library.teach("decision", [draw_diamond(SimulatedHand(1))])
    assert get_names(read_symbol(library, draw_diamond(SimulatedHand(2))))[0] == "decision"
    assert get_names(read_symbol(library, figures.draw_zigzag(SimulatedHand()).strokes))[0] == "spring"


def test_removed_symbol_is_not_recognized(library):
    library.forget("spring")
    assert "spring" not in get_names(read_symbol(library, figures.draw_zigzag(SimulatedHand()).strokes))


def test_library_round_trip_preserves_ports(shared_library, tmp_path):
    shared_library.save(tmp_path / "symbols.json")
    ink = figures.draw_long_ground(SimulatedHand()).strokes
    assert (
        read_symbol(Library.load(tmp_path / "symbols.json"), ink)[0].ports
        == read_symbol(shared_library, ink)[0].ports
    )


@pytest.mark.parametrize("method", [None, "network", "perceptual"])
def test_every_method_recognizes_basic_shapes(method):
    hand, library = SimulatedHand(), shapes_library(method)
    slice_rim = 150 * np.exp(1j * np.radians(np.linspace(-125, -50, 20)))
    rim = np.column_stack([slice_rim.real, slice_rim.imag])
    shapes = {
        "line": hand.draw_polyline((0, 0), (250, 40)),
        "arc": hand.draw_arc((0, 0), 90, 190, 150),
        "triangle": hand.draw_polyline((0, 0), (-80, 140), (80, 140), (0, 0)),
        "square": hand.draw_box(0, 0, 130, 130),
        "pie slice": hand.draw_sections([(0, 0), rim[0]], rim, [rim[-1], (0, 0)]),
    }
    assert [get_names(read_symbol(library, [ink]))[:1] for ink in shapes.values()] == [
        [name] for name in shapes
    ]
