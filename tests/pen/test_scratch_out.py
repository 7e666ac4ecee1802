import numpy as np
import pytest

from recognizer import Stroke
from sketch.pen.scratch_out import find_scratched_out_strokes
from tests.simulated_hand import SimulatedHand


def build_zigzag_points(left, right, top, bottom, segment_count):
    return [(x, (top, bottom)[n % 2]) for n, x in enumerate(np.linspace(left, right, segment_count + 1))]


def rotate_strokes(angle_deg, *strokes):
    cos, sin = np.cos(np.radians(angle_deg)), np.sin(np.radians(angle_deg))
    return [Stroke(stroke.xy @ [[cos, sin], [-sin, cos]]) for stroke in strokes]


@pytest.mark.parametrize("angle_deg", [0, 20, 90, 135])
@pytest.mark.parametrize("target_shape", ["box", "spring", "line", "circle"])
@pytest.mark.parametrize("direction", ["across", "along"])
def test_scratch_out_erases_covered_stroke_but_not_its_neighbour(direction, target_shape, angle_deg):
    hand = SimulatedHand(angle_deg)
    target_stroke = {
        "box": hand.draw_box(300, 300, 420, 360),
        "spring": hand.draw_polyline(*build_zigzag_points(300, 420, 310, 350, 8)),
        "line": hand.draw_polyline((300, 330), (420, 330)),
        "circle": hand.draw_arc((360, 330), 30),
    }[target_shape]
    transverse_points, longitudinal_points = (
        build_zigzag_points(285, 435, 285, 375, 13),
        [(x, y) for y, x in build_zigzag_points(285, 375, 285, 435, 8)],
    )
    scribble, target_stroke, neighbour = rotate_strokes(
        angle_deg,
        hand.draw_polyline(*transverse_points if direction == "across" else longitudinal_points),
        target_stroke,
        hand.draw_polyline((420, 330), (700, 330)),
    )
    assert find_scratched_out_strokes(scribble, [neighbour, target_stroke]) == [target_stroke]


def test_scratch_out_parallel_to_a_line_erases_it():
    hand = SimulatedHand()
    scribble = hand.draw_polyline(*((x, y) for y, x in build_zigzag_points(322, 338, 290, 510, 7)))
    assert find_scratched_out_strokes(scribble, [hand.draw_polyline((300, 330), (500, 330))])


@pytest.mark.parametrize("sweeps", [4, 10, 20, 40])
def test_spring_over_a_rod_is_not_a_scratch_out(sweeps):
    hand = SimulatedHand(sweeps)
    spring = hand.draw_polyline(
        (280, 330), (300, 330), *build_zigzag_points(303, 497, 300, 360, sweeps), (500, 330), (520, 330)
    )
    page_strokes = [
        hand.draw_polyline((280, 250), (280, 410)),
        hand.draw_box(520, 290, 600, 370),
        hand.draw_polyline((280, 330), (520, 330)),
    ]
    assert not find_scratched_out_strokes(spring, page_strokes)


def test_dense_coil_without_leads_is_not_a_scratch_out():
    hand, angles = SimulatedHand(), np.linspace(0, 30 * np.pi, 900)
    coil = hand.draw_sections(
        np.column_stack([320 + 2 * angles - 20 * np.cos(angles), 330 + 30 * np.sin(angles)])
    )
    assert not find_scratched_out_strokes(
        coil, [hand.draw_polyline((300, 290), (300, 370)), hand.draw_box(510, 300, 570, 360)]
    )


def test_single_stroke_hatching_is_not_a_scratch_out():
    hand = SimulatedHand()
    assert not find_scratched_out_strokes(
        hand.draw_polyline(*build_zigzag_points(300, 500, 299, 330, 40)),
        [hand.draw_polyline((300, 300), (500, 300))],
    )


def test_shading_is_not_a_scratch_out():
    hand = SimulatedHand()
    assert not find_scratched_out_strokes(
        hand.draw_polyline(*build_zigzag_points(302, 398, 301, 379, 16)), [hand.draw_box(300, 300, 400, 380)]
    )


def test_repeated_circling_is_not_a_scratch_out():
    hand = SimulatedHand()
    assert not find_scratched_out_strokes(
        hand.draw_arc((350, 340), 90, sweep_deg=1100), [hand.draw_box(310, 310, 390, 370)]
    )


def test_scribble_on_empty_page_is_not_a_scratch_out():
    assert not find_scratched_out_strokes(
        SimulatedHand().draw_polyline(*build_zigzag_points(300, 400, 300, 400, 15)), []
    )
