"""Segmentation is robust to the noise and timing errors of real pens."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recognizer import Stroke
from recognizer.segmentation import cuts, fit, segment
from recognizer.segmentation.paper import segment_as_paper
from tests.recognizer.segmentation.helpers import sample_arc, segment_to_type_codes
from tests.simulated_hand import SimulatedHand

PARAMETRIZE_RATES = pytest.mark.parametrize("rate_hz", [40, 120, 200, 1000])
PARAMETRIZE_SHAPES = pytest.mark.parametrize(
    ("draw_shape", "expected"),
    [
        (lambda hand: hand.draw_polyline((0, 0), (300, 0)), "l"),
        (lambda hand: hand.draw_box(0, 0, 260, 160), "llll"),
        (lambda hand: hand.draw_arc((0, 0), 90), "a"),
    ],
    ids=["line", "box", "circle"],
)


def reverse_stroke(stroke):
    return Stroke(stroke.xy[::-1], -stroke.t_ms[::-1])


@PARAMETRIZE_RATES
@PARAMETRIZE_SHAPES
@pytest.mark.parametrize("outlier_count", [1, 2, 3])
def test_outlier_samples_at_endpoints_are_ignored(draw_shape, expected, rate_hz, outlier_count):
    for seed, offset in enumerate([(4, 4), (-7, 7), (10, -11), (-11, -10)]):
        clean_stroke = draw_shape(SimulatedHand(seed, 0.5, rate_hz))
        noisy_stroke = Stroke(
            clean_stroke.xy + np.outer(np.arange(len(clean_stroke)) < outlier_count, offset),
            clean_stroke.t_ms,
        )
        assert (segment_to_type_codes(noisy_stroke), segment_to_type_codes(reverse_stroke(noisy_stroke))) == (
            expected,
            expected,
        ), offset


@PARAMETRIZE_RATES
@PARAMETRIZE_SHAPES
def test_hook_before_pen_up_is_ignored(draw_shape, expected, rate_hz):
    for seed, hook_offset in enumerate([(5, 6), (-9, 9), (-10, -11), (10, -10)]):
        clean_stroke = draw_shape(SimulatedHand(seed, 0.5, rate_hz))
        steps = np.arange(1, 2 + round(0.025 * rate_hz))
        xy = np.vstack([clean_stroke.xy, clean_stroke.xy[-1] + np.outer(steps / steps[-1], hook_offset)])
        assert segment_to_type_codes(Stroke(xy, np.arange(len(xy)) * 1000 / rate_hz)) == expected, hook_offset


@PARAMETRIZE_RATES
@PARAMETRIZE_SHAPES
@pytest.mark.parametrize(("stall_fraction", "lost_length"), [(0, 30), (0.4, 0), (0.4, 30)])
def test_device_stall_adds_no_corner(draw_shape, expected, rate_hz, stall_fraction, lost_length):
    clean_stroke = draw_shape(SimulatedHand(1, 0.7, rate_hz))
    distance_after_stall = clean_stroke.arc_lengths - stall_fraction * clean_stroke.length
    is_retained = (distance_after_stall <= 0) | (distance_after_stall > lost_length)
    assert (
        segment_to_type_codes(
            Stroke(
                clean_stroke.xy[is_retained],
                (clean_stroke.t_ms + 200 * (distance_after_stall > 0))[is_retained],
            )
        )
        == expected
    )


@PARAMETRIZE_RATES
@pytest.mark.parametrize("length", [60, 400, 1500])
def test_quantized_slow_line_is_one_line_with_true_slope(rate_hz, length):
    t_ms = np.arange(0, length / 0.05, 1000 / rate_hz)
    (line,) = segment(Stroke(np.round(np.outer(0.05 * t_ms, [1, math.tan(math.radians(3))])), t_ms))
    assert math.degrees(line.angle_rad) == pytest.approx(3, abs=0.3)


@PARAMETRIZE_RATES
@pytest.mark.parametrize("size", [(400, 20), (20, 400), (900, 25)])
def test_thin_box_is_four_lines(rate_hz, size):
    assert [
        segment_to_type_codes(SimulatedHand(seed, 0.4, rate_hz).draw_box(0, 0, *size)) for seed in range(6)
    ] == ["llll"] * 6


@PARAMETRIZE_RATES
@pytest.mark.parametrize("size", [(400, 20), (20, 400)])
def test_thin_box_at_constant_speed_is_four_lines(rate_hz, size):
    exact_stroke = Stroke(np.multiply([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)], size))
    t_ms = np.linspace(0, 2100, round(2.1 * rate_hz) + 1)
    assert (
        segment_to_type_codes(Stroke(np.round(exact_stroke.interpolate_points(0.4 * t_ms)), t_ms)) == "llll"
    )


@PARAMETRIZE_RATES
@pytest.mark.parametrize("radius", [10, 25, 40])
def test_box_with_rounded_corners_is_four_lines(rate_hz, radius):
    x, y = 150 - radius, 100 - radius
    corners = [
        sample_arc(centre, radius, 90 * k - 90, 90)
        for k, centre in enumerate([(x, -y), (x, y), (-x, y), (-x, -y)])
    ]
    path = np.vstack([[(-x, -100)], *corners])
    assert [
        segment_to_type_codes(SimulatedHand(seed, 0.6, rate_hz).draw_sections(path)) for seed in range(4)
    ] == ["llll"] * 4


@PARAMETRIZE_SHAPES
@pytest.mark.parametrize(
    "corrupt_timestamps",
    [
        lambda t: None,
        lambda t: 0 * t,
        lambda t: t // 32 * 32,
        lambda t: -t,
        lambda t: t - 30 * (np.arange(len(t)) % 7 == 3),
        lambda t: np.where(np.arange(len(t)) % 5, t, np.nan),
    ],
    ids=["missing", "frozen", "repeated", "backward", "jittering", "with gaps"],
)
def test_invalid_timestamps_do_not_change_segmentation(draw_shape, expected, corrupt_timestamps):
    clean_stroke = draw_shape(SimulatedHand(2))
    assert segment_to_type_codes(Stroke(clean_stroke.xy, corrupt_timestamps(clean_stroke.t_ms))) == expected


@pytest.mark.parametrize("xy", [[(5, 5)], [(5, 5)] * 3, [(5, 5), (6, 5)], [(5, 5), (7, 6), (5, 8)] * 50])
def test_dot_has_no_primitives(xy):
    assert (segment(Stroke(xy)), cuts(Stroke(xy)), fit(Stroke(xy), [0])) == ([], (), [])


@pytest.mark.parametrize("xy", [[(0, 0), (80, 0)], [(0, 0), (0, 40), (0, 80)], [(k, 7) for k in range(81)]])
def test_axis_aligned_lines_preserve_endpoints(xy):
    (line,) = segment(Stroke(xy))
    assert (*line.start, *line.end) == pytest.approx((*xy[0], *xy[-1]), abs=1e-9)


@pytest.mark.filterwarnings("error")
@given(
    st.lists(st.tuples(st.integers(-9, 9), st.integers(-9, 9), st.floats()), min_size=1, max_size=80),
    st.sampled_from([0.1, 1, 30, 1e5]),
)
def test_arbitrary_stroke_gives_finite_primitives(rows, scale):
    stroke = Stroke(scale * np.array(rows)[:, :2], np.array(rows)[:, 2])
    assert list(cuts(stroke)) == sorted(set(cuts(stroke)))
    for primitive in (
        *segment(stroke),
        *fit(stroke, [len(stroke) // 2]),
        *segment_as_paper(stroke).primitives,
    ):
        assert np.isfinite(primitive.sample_points(5)).all()
