import math

import numpy as np
import pytest

from recognizer import Arc, Line, Stroke
from recognizer.segmentation import compute_fitted_intervals, cuts, fit, segment, segment_drawing
from tests.recognizer.segmentation.helpers import ZIGZAG, sample_arc, segment_to_type_codes
from tests.simulated_hand import SimulatedHand

SEEDS = range(6)


@pytest.mark.parametrize("rate_hz", [40, 120, 1000])
@pytest.mark.parametrize("size", [0.4, 1, 5])
@pytest.mark.parametrize(
    ("draw_shape", "expected"),
    [
        (lambda hand, k: hand.draw_polyline((0, 0), (200 * k, 70 * k)), "l"),
        (lambda hand, k: hand.draw_box(0, 0, 200 * k, 140 * k), "llll"),
        (lambda hand, k: hand.draw_polyline(*k * np.array([(0, 0), (-90, 150), (90, 150), (0, 0)])), "lll"),
        (lambda hand, k: hand.draw_polyline(*k * ZIGZAG), "l" * (len(ZIGZAG) - 1)),
        (lambda hand, k: hand.draw_arc((0, 0), 70 * k), "a"),
        (lambda hand, k: hand.draw_arc((0, 0), 110 * k, 0, -120), "a"),
    ],
    ids=["line", "box", "triangle", "spring", "circle", "arc"],
)
def test_basic_shapes_segment_at_any_size_and_sample_rate(draw_shape, expected, size, rate_hz):
    type_codes = [
        segment_to_type_codes(draw_shape(SimulatedHand(seed, min(1, size), rate_hz), size)) for seed in SEEDS
    ]
    assert type_codes == [expected] * len(SEEDS)


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (np.vstack([[(60, -260)], sample_arc((0, 0), 60, 0, 180)]), "la"),
        (np.vstack([sample_arc((0, 0), 60, -45, -225), sample_arc((0, 120), 60, -90, 225)]), "aa"),
        (
            np.vstack([[(0, -35)], sample_arc((300, 0), 35, -90, 180), sample_arc((0, 0), 35, 90, 180)]),
            "lala",
        ),
    ],
    ids=["J", "S", "link"],
)
def test_smooth_junctions_are_detected_without_speed_minima(path, expected):
    assert [segment_to_type_codes(SimulatedHand(seed).draw_sections(path)) for seed in SEEDS] == [
        expected
    ] * len(SEEDS)


def test_circle_fit_recovers_centre_radius_and_angles():
    (arc,) = segment(Stroke(sample_arc((900, 500), 80, 30, -360)))
    assert (*arc.centre, arc.radius) == pytest.approx((900, 500, 80), abs=0.2)
    assert (arc.start_rad, arc.sweep_rad) == pytest.approx((math.radians(30), -math.tau), abs=0.01)


def test_stroke_with_only_corner_samples_is_segmented():
    corners = [(0, 0), (300, 0), (300, 200), (0, 200), (0, 0)]
    stroke = Stroke(corners)
    assert cuts(stroke) == (1, 2, 3)
    assert np.array([line.end for line in segment(stroke)]) == pytest.approx(np.array(corners[1:]))


def test_arrow_with_retraced_barb_has_three_lines():
    assert (
        segment_to_type_codes(
            SimulatedHand(jitter=0.5).draw_polyline((0, 0), (300, 0), (255, -30), (300, 0), (255, 30))
        )
        == "lll"
    )


def test_long_thin_wedge_keeps_both_edges():
    assert segment_to_type_codes(SimulatedHand().draw_polyline((0, 0), (400, 0), (0, 60))) == "ll"


@pytest.mark.parametrize("loop_radius", [18, 25, 33])
def test_coil_primitives_preserve_arc_length(loop_radius):
    angles = np.linspace(0, 32, 200)
    coil = SimulatedHand().draw_sections(
        np.column_stack([9.4 * angles + loop_radius * np.cos(angles), 45 * np.sin(angles)])
    )
    assert sum(primitive.length for primitive in segment(coil)) == pytest.approx(coil.length, rel=0.2)


def test_tight_spring_keeps_every_segment():
    corners = [(-80, 0), (0, 0), *((5 + 10 * k, 60 * (-1) ** k) for k in range(8)), (80, 0), (160, 0)]
    assert segment_to_type_codes(SimulatedHand(jitter=0.3).draw_polyline(*corners)) == "l" * 11


def test_spring_with_forty_segments_keeps_all():
    assert (
        segment_to_type_codes(SimulatedHand().draw_polyline(*((25 * k, 70 * (k % 2)) for k in range(41))))
        == "l" * 40
    )


def test_fit_with_automatic_cuts_equals_segment():
    stroke = SimulatedHand().draw_polyline(*ZIGZAG)
    assert fit(stroke, cuts(stroke)) == segment(stroke)


def test_manual_cuts_override_automatic_cuts():
    circle, corner = (
        SimulatedHand().draw_arc((0, 0), 80),
        SimulatedHand().draw_polyline((0, 0), (200, 0), (380, 70)),
    )
    half_circles = fit(circle, [len(circle) // 2])
    assert [abs(arc.sweep_rad) for arc in half_circles] == pytest.approx([math.pi, math.pi], abs=0.3)
    assert [type(primitive) for primitive in segment_drawing([corner, circle], [(), None])] == [Line, Arc]


def test_out_of_range_cut_raises_value_error():
    with pytest.raises(ValueError, match="cannot be cut at point 9"):
        fit(Stroke([(0, 0), (50, 0)]), [9])


def test_segmentation_is_cached_and_isolated_from_caller_mutation():
    stroke = SimulatedHand().draw_box(0, 0, 200, 100)
    segment(stroke).clear()
    assert compute_fitted_intervals(stroke) is compute_fitted_intervals(stroke)
    assert len(segment(stroke)) == 4
