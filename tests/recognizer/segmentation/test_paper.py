"""The segmenter of Calhoun et al. 2002, tested on the paper's examples."""

import numpy as np
import pytest

from recognizer import Stroke
from recognizer.segmentation.paper import compute_curvature_signs, segment_as_paper
from tests.recognizer.segmentation.helpers import encode_primitive_types, sample_arc
from tests.simulated_hand import SimulatedHand


def create_constant_speed_stroke(path, sample_count=120):
    exact_stroke = Stroke(path)
    return Stroke(
        exact_stroke.interpolate_points(np.linspace(0, exact_stroke.length, sample_count)),
        8.0 * np.arange(sample_count),
    )


def create_stroke_with_speed_dips(speed_fractions):
    """Return a straight stroke whose speed dips to each of `speed_fractions` of about its average."""
    speeds = np.concatenate(
        [*([1.0] * 150 + [speed_fraction] * 6 for speed_fraction in speed_fractions), [1.0] * 150]
    )
    return Stroke(np.outer(np.cumsum(speeds), [2, 0]), 8.0 * np.arange(len(speeds)))


def test_figure_4_square_corners_are_speed_minima():
    square = SimulatedHand(jitter=0.3).draw_box(0, 0, 300, 300)
    segmentation = segment_as_paper(square)
    corners = np.array([(0, 300), (300, 300), (300, 0)])
    assert square.xy[list(segmentation.speed_cut_indices)] == pytest.approx(corners, abs=4)
    assert (segmentation.curvature_cut_indices, encode_primitive_types(segmentation.primitives)) == (
        (),
        "llll",
    )


def test_figure_5_higher_threshold_finds_more_segment_points():
    stroke = create_stroke_with_speed_dips([0.15, 0.22, 0.3, 0.5])
    assert [
        len(segment_as_paper(stroke, threshold).speed_cut_indices) for threshold in (0.2, 0.25, 0.35)
    ] == [1, 2, 3]


def test_figure_6_curvature_sign_follows_summed_distances():
    curve_points = np.column_stack([10 * np.arange(9), [0, 2, -3, -7, -9, -8, -4, 1, 0]]).astype(float)
    signs = [
        compute_curvature_signs(xy, 9)[4]
        for xy in (curve_points, curve_points[::-1], curve_points * [1, 0.05])
    ]
    assert signs == [1, -1, 0]


def test_figure_7_smaller_window_finds_more_segment_points():
    x = np.arange(0, 1200, 4.0)
    chirp_stroke = Stroke(np.column_stack([x, 12 * np.sin((x / 210) ** 2)]), 2 * x)
    counts = [
        len(segment_as_paper(chirp_stroke, window=window).curvature_cut_indices) for window in (30, 15, 10)
    ]
    assert counts[0] < counts[1] < counts[2]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (np.vstack([sample_arc((0, 0), 60, -90, -180), sample_arc((0, 120), 60, -90, 180)]), "aa"),
        (np.vstack([[(60, -260)], sample_arc((0, 0), 60, 0, 180)]), "la"),
    ],
    ids=["S", "J"],
)
def test_curvature_detects_junctions_at_constant_speed(path, expected):
    segmentation = segment_as_paper(create_constant_speed_stroke(path))
    assert (
        segmentation.speed_cut_indices,
        len(segmentation.curvature_cut_indices),
        encode_primitive_types(segmentation.primitives),
    ) == ((), 1, expected)


def test_figure_3_timing_selects_two_lines_or_one_arc():
    constant_speed_stroke = create_constant_speed_stroke([(0, 0), (100, -18), (200, 0)], 41)
    paused_stroke = Stroke(
        constant_speed_stroke.xy, constant_speed_stroke.t_ms + 70 * np.clip(np.arange(41) - 19, 0, 2)
    )
    assert [
        encode_primitive_types(segment_as_paper(s, window=30).primitives)
        for s in (constant_speed_stroke, paused_stroke)
    ] == ["a", "ll"]


@pytest.mark.parametrize(("sweep_deg", "expected"), [(14, "l"), (16, "a")])
def test_arc_requires_15_degree_sweep(sweep_deg, expected):
    assert (
        encode_primitive_types(
            segment_as_paper(create_constant_speed_stroke(sample_arc((0, 0), 1000, 0, sweep_deg))).primitives
        )
        == expected
    )


def test_only_first_stationary_sample_is_kept():
    stroke = Stroke([(0, 0), (10, 0), *[(20, 0)] * 5, (20, 10), (20, 20)], 30.0 * np.arange(9))
    segmentation = segment_as_paper(stroke)
    assert segmentation.sample_indices.tolist() == [0, 1, 2, 3, 7, 8]
    assert segmentation.speeds[1:] == pytest.approx([1 / 3, 1 / 3, 0, 1 / 3, 1 / 3])
    assert (segmentation.speed_cut_indices, encode_primitive_types(segmentation.primitives)) == ((3,), "ll")


@pytest.mark.parametrize(
    ("settings", "expected_message"), [({"threshold": 25}, "threshold"), ({"window": 1}, "window")]
)
def test_invalid_settings_raise_value_error(settings, expected_message):
    with pytest.raises(ValueError, match=expected_message):
        segment_as_paper(create_stroke_with_speed_dips([]), **settings)
