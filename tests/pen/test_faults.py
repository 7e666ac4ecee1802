import numpy as np
import pytest

from recognizer import Arc, Stroke, segment
from tests.pen.faults import FAULT_SIMULATIONS, RATES_HZ, build_events, build_fault_case, collect_strokes
from tests.simulated_hand import SimulatedHand

UNFILTERED_FAULTS = ("simulate_start_hook", "simulate_end_hook")


def compute_hausdorff_distance(stroke, other):
    """Return the directed Hausdorff distance from `stroke` to `other`."""
    resampled_points = [
        s.interpolate_points(np.linspace(0, s.length, int(s.length) + 2)) @ [1, 1j] for s in (stroke, other)
    ]
    return np.abs(resampled_points[0][:, None] - resampled_points[1]).min(axis=1).max()


def get_primitive_kinds(stroke):
    return ["arc" if isinstance(primitive, Arc) else "line" for primitive in segment(stroke)]


@pytest.mark.parametrize("rate_hz", RATES_HZ)
@pytest.mark.parametrize("name", FAULT_SIMULATIONS)
def test_pen_recovers_expected_strokes_from_faulty_events(name, rate_hz):
    events, expected_strokes = build_fault_case(name, rate_hz, seed=rate_hz)
    strokes = sorted(collect_strokes(events), key=lambda stroke: stroke.t_ms[0])
    assert len(strokes) == len(expected_strokes)
    for actual, expected in zip(strokes, expected_strokes, strict=True):
        assert (
            name in UNFILTERED_FAULTS
            or max(compute_hausdorff_distance(actual, expected), compute_hausdorff_distance(expected, actual))
            < 4
        )
        assert get_primitive_kinds(actual) == get_primitive_kinds(expected)


@pytest.mark.parametrize("name", ["simulate_stall_with_burst", "simulate_stall_with_delay"])
@pytest.mark.parametrize("rate_hz", RATES_HZ)
def test_stall_repair_removes_long_sample_intervals(name, rate_hz):
    events, _ = build_fault_case(name, rate_hz)
    (stroke,) = collect_strokes(events)
    assert np.diff(stroke.t_ms).max() < 30


@pytest.mark.parametrize("pixel", [0.5, 1, 1.875])
def test_dequantization_smooths_at_any_pixel_size(pixel):
    x = np.arange(0, 300, 0.4)
    quantized_points = (np.column_stack([x, 0.05 * x]) / pixel).round() * pixel
    (stroke,) = collect_strokes(build_events(Stroke(quantized_points + 200, x * 20)))
    residuals = stroke.xy[:, 1] - 0.05 * stroke.xy[:, 0]
    assert residuals.std() < 0.3 * (quantized_points[:, 1] - 0.05 * quantized_points[:, 0]).std()
    assert np.abs(stroke.xy - quantized_points - 200).max() <= pixel / 2 + 1e-9


def draw_rounded_box(hand, radius=12):
    angles = np.linspace(0, np.pi / 2, 8)
    centres = [(700 - radius, 500 - radius), (400 + radius, 500 - radius), (400 + radius, 300 + radius)]
    centres.append((700 - radius, 300 + radius))
    corners = [
        c + radius * np.column_stack([np.cos(angles + k * np.pi / 2), np.sin(angles + k * np.pi / 2)])
        for k, c in enumerate(centres)
    ]
    outline = np.vstack(corners)
    shifted_outline = np.vstack([outline[4:], outline[:5]])
    return hand.draw_sections(*(shifted_outline[k : k + 9] for k in range(0, 32, 8)))


@pytest.mark.parametrize("rate_hz", RATES_HZ)
@pytest.mark.parametrize(
    "draw", [lambda hand: hand.draw_box(300, 300, 700, 320), draw_rounded_box], ids=["thin", "rounded"]
)
def test_thin_or_rounded_box_segments_into_four_lines(draw, rate_hz):
    (stroke,) = collect_strokes(build_events(draw(SimulatedHand(1, jitter=0.4, rate_hz=rate_hz))))
    assert get_primitive_kinds(stroke) == ["line"] * 4


@pytest.mark.parametrize("step", [(5, 0), (0, 5), (0, 0)], ids=["horizontal", "vertical", "dot"])
@pytest.mark.parametrize("count", [1, 2, 3, 50])
def test_pen_preserves_exact_lines_and_dots(step, count):
    input_stroke = Stroke(300 + np.outer(range(count), step), np.arange(count) * 8.0)
    (stroke,) = collect_strokes(build_events(input_stroke))
    assert np.array_equal(stroke.xy, input_stroke.xy)
