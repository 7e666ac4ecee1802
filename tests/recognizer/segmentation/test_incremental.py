from itertools import groupby

import numpy as np
import pytest

from recognizer import Stroke
from recognizer.geometry.primitives import count_primitives
from recognizer.segmentation import LiveSegmenter, segment
from recognizer.segmentation.alternatives import find_alternative_segmentations
from tests.recognizer.segmentation.helpers import ZIGZAG, encode_primitive_types
from tests.simulated_hand import SimulatedHand


def segment_incrementally(stroke, query_interval=1):
    segmenter, snapshots = LiveSegmenter(), []
    for k, (xy, t_ms) in enumerate(zip(stroke.xy, stroke.t_ms, strict=True)):
        segmenter.add(*xy, t_ms)
        if k % query_interval == 0:
            snapshots.append(segmenter.pieces)
    return segmenter, snapshots


def generate_random_stroke(seed):
    xy = np.cumsum(4 * np.exp(1j * np.cumsum(np.random.default_rng(seed).normal(0, 0.3, 700))))
    return Stroke(np.column_stack([xy.real, xy.imag]), 8.0 * np.arange(len(xy)))


@pytest.mark.parametrize("query_interval", [1, 7, 150])
def test_final_segmentation_is_independent_of_query_interval(query_interval):
    arrow = SimulatedHand().draw_polyline((0, 0), (300, 0), (255, -30), (300, 0), (255, 30))
    for stroke in (
        SimulatedHand().draw_polyline(*ZIGZAG),
        SimulatedHand().draw_arc((0, 0), 300),
        arrow,
        generate_random_stroke(0),
        generate_random_stroke(1),
    ):
        assert segment_incrementally(stroke, query_interval)[0].finish() == segment(stroke)


@pytest.mark.parametrize("rate_hz", [40, 120, 1000])
@pytest.mark.parametrize(
    ("draw_shape", "expected"),
    [
        (lambda hand: hand.draw_box(0, 0, 300, 200), ["", "l", "ll", "lll", "llll"]),
        (lambda hand: hand.draw_arc((0, 0), 100), ["", "l", "a"]),
    ],
    ids=["box", "circle"],
)
def test_displayed_segmentation_never_reverts(draw_shape, expected, rate_hz):
    for seed in range(3):
        _, snapshots = segment_incrementally(draw_shape(SimulatedHand(seed, 1, rate_hz)))
        assert [type_codes for type_codes, _ in groupby(map(encode_primitive_types, snapshots))] == expected


def test_last_primitive_ends_near_pen_position():
    stroke = SimulatedHand().draw_polyline((0, 0), (600, 100))
    _, snapshots = segment_incrementally(stroke)
    distances = [
        np.hypot(*(xy - primitives[-1].end))
        for xy, primitives in zip(stroke.xy, snapshots, strict=True)
        if primitives
    ]
    assert max(distances) < 8


def test_line_with_thousands_of_samples_is_one_line():
    t_ms = np.arange(20_000.0)
    segmenter, snapshots = segment_incrementally(
        Stroke(np.round(np.outer(t_ms, [0.09, 0.02])), t_ms), query_interval=100
    )
    assert {encode_primitive_types(primitives) for primitives in snapshots[1:]} == {"l"}
    assert np.array(segmenter.points) == pytest.approx(np.array([(0, 0), (1800, 400)]), abs=3)


def test_stationary_pen_has_no_primitives():
    segmenter, _ = segment_incrementally(Stroke([(5, 5)] * 20, np.arange(20)))
    assert (LiveSegmenter().pieces, segmenter.pieces, segmenter.points, segmenter.finish()) == (
        [],
        [],
        [],
        [],
    )


def test_nan_sample_raises_value_error():
    with pytest.raises(ValueError, match="finite"):
        LiveSegmenter().add(np.nan, 0)


def test_minimum_cost_alternative_equals_default_segmentation():
    drawing = [
        SimulatedHand().draw_box(0, 0, 200, 100),
        SimulatedHand().draw_arc((0, 0), 50),
        Stroke([(3, 3)]),
    ]
    primitives = [primitive for stroke in drawing for primitive in segment(stroke)]
    segmentation = find_alternative_segmentations(drawing)[count_primitives(primitives)]
    assert (segmentation.primitives, segmentation.excess_cost) == (primitives, 0)
