from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recognizer import Library, Stroke
from recognizer.appearance.histogram import POSES, compute_histogram, compute_pose_histograms
from recognizer.appearance.point_cloud import build_point_clouds
from tests.recognizer.library.helpers import (
    FIGURES,
    draw_figure,
    draw_hatching,
    draw_zigzag,
    train_library,
    transform_drawing,
)
from tests.simulated_hand import SimulatedHand

FIXED_ANGLE_LIBRARY, ANY_ANGLE_LIBRARY = train_library(), train_library(any_angle=True)
names = st.sampled_from(sorted(FIGURES))


def recognize_name(library, drawing):
    match = library.recognize(drawing)
    return match and match.name


@given(names, st.integers(1, 999), st.floats(0, 360), st.floats(0.2, 5))
def test_single_example_matches_any_angle_and_size(name, seed, degrees, scale):
    assert (
        recognize_name(
            ANY_ANGLE_LIBRARY, transform_drawing(draw_figure(name, seed), degrees, scale, (900, -300))
        )
        == name
    )


@given(names, st.randoms(use_true_random=False))
def test_score_is_invariant_to_stroke_order_and_direction(name, random):
    drawing = draw_figure(name)
    shuffled_drawing = [Stroke(s.xy[:: random.choice([1, -1])]) for s in random.sample(drawing, len(drawing))]
    assert FIXED_ANGLE_LIBRARY.rank(shuffled_drawing)[0].score == pytest.approx(
        FIXED_ANGLE_LIBRARY.rank(drawing)[0].score, abs=0.01
    )


def test_fixed_angle_symbol_accepts_only_small_rotations():
    assert recognize_name(FIXED_ANGLE_LIBRARY, transform_drawing(draw_figure("arrow"), 12)) == "arrow"
    assert recognize_name(FIXED_ANGLE_LIBRARY, transform_drawing(draw_figure("arrow"), 180)) != "arrow"
    assert recognize_name(FIXED_ANGLE_LIBRARY, transform_drawing(draw_figure("E"), 90)) != "E"


def test_reflection_matches_only_mirrored_symbol():
    reflection = transform_drawing(draw_figure("F"), mirrored=True)
    assert recognize_name(train_library("F"), reflection) is None
    assert recognize_name(train_library("F", mirrored=True), reflection) == "F"
    assert (
        recognize_name(train_library("F", mirrored=True, any_angle=True), transform_drawing(reflection, 100))
        == "F"
    )


@pytest.mark.parametrize("count", [3, 6, 10, 20])
def test_zigzags_and_hatching_match_any_repeat_count(count):
    assert (
        recognize_name(
            FIXED_ANGLE_LIBRARY, draw_zigzag(SimulatedHand(count), period_count=count, pitch=80 / count + 2)
        )
        == "zigzag"
    )
    assert (
        recognize_name(FIXED_ANGLE_LIBRARY, draw_hatching(SimulatedHand(count), mark_count=count))
        == "hatching"
    )


def test_four_stroke_box_matches_single_stroke_example():
    hand, corners = SimulatedHand(3), [(0, 0), (200, 0), (200, 160), (0, 160)]
    assert (
        recognize_name(
            FIXED_ANGLE_LIBRARY, [hand.draw_polyline(corners[k - 1], corners[k]) for k in range(4)]
        )
        == "box"
    )


@pytest.mark.parametrize("name", FIGURES)
def test_overtraced_drawing_matches_same_symbol(name):
    assert recognize_name(FIXED_ANGLE_LIBRARY, draw_figure(name, 1) + draw_figure(name, 2)) == name


@pytest.mark.parametrize("name", FIGURES)
@pytest.mark.parametrize("tap", [(260, 230), (1500, -900)])
def test_outlier_tap_in_drawing_is_ignored(name, tap):
    assert recognize_name(FIXED_ANGLE_LIBRARY, [*draw_figure(name), Stroke([tap])]) == name


def test_outlier_tap_in_example_is_ignored():
    library = train_library("box", "ring")
    library.teach("triangle", [[*draw_figure("triangle", 0), Stroke([(-300, 100)])]])
    assert recognize_name(library, draw_figure("triangle")) == "triangle"


def test_dot_in_example_distinguishes_symbols():
    def draw_with_dot(seed, name, dot_position):
        return [*draw_figure(name, seed), Stroke([dot_position])]

    library = train_library("ring", "bar")
    library.teach("axle", [draw_with_dot(0, "ring", (100, 100))])
    library.teach("bang", [draw_with_dot(0, "bar", (290, 0))])
    drawings = (
        draw_figure("ring"),
        draw_with_dot(1, "ring", (104, 95)),
        draw_figure("bar"),
        draw_with_dot(1, "bar", (280, 4)),
    )
    assert [recognize_name(library, drawing) for drawing in drawings] == ["ring", "axle", "bar", "bang"]


@pytest.mark.parametrize("name", ["zigzag", "E", "arrow", "hatching"])
def test_two_symbol_library_rejects_other_figures(name):
    assert train_library("box", "ring", any_angle=True).recognize(draw_figure(name)) is None


def test_score_is_independent_of_other_symbols():
    single_symbol_matches, full_library_matches = (
        train_library("arrow").rank(draw_figure("arrow")),
        FIXED_ANGLE_LIBRARY.rank(draw_figure("arrow")),
    )
    assert single_symbol_matches[0].score == pytest.approx(full_library_matches[0].score, abs=1e-4)


def test_only_ambiguous_match_is_questionable():
    library = train_library("box", "ring")
    assert not library.rank(draw_figure("box"))[0].questionable
    library.teach("crate", [draw_figure("box", seed=5)])
    assert library.rank(draw_figure("box"))[0].questionable


def test_rank_returns_three_symbols_when_one_has_many_examples():
    library = train_library()
    library.teach("box", [draw_figure("box", seed) for seed in range(2, 30)])
    matches = library.rank(draw_figure("box"))
    assert len({match.name for match in matches}) == len(matches) >= 3
    assert [match.score for match in matches] == sorted((match.score for match in matches), reverse=True)


@pytest.mark.parametrize("drawing", [[], [Stroke([(5, 5)])], [Stroke([(5, 5)] * 9), Stroke([(90, 5)])]])
def test_drawing_of_only_taps_has_no_matches(drawing):
    assert (
        FIXED_ANGLE_LIBRARY.rank(drawing),
        FIXED_ANGLE_LIBRARY.recognize(drawing),
        FIXED_ANGLE_LIBRARY.glance(drawing),
    ) == ([], None, {})
    assert FIXED_ANGLE_LIBRARY.explain(drawing, "box").pairs == ()


def test_empty_library_has_no_matches():
    assert Library().rank(draw_figure("box")) == []


def test_large_scribbles_are_rejected():
    rng = np.random.default_rng(0)
    assert FIXED_ANGLE_LIBRARY.recognize([Stroke(rng.normal(0, 3, (200_000, 2)).cumsum(0))]) is None
    assert FIXED_ANGLE_LIBRARY.recognize([Stroke(rng.uniform(0, 900, (3, 2))) for _ in range(2000)]) is None


points = st.tuples(*[st.sampled_from([0, 1e-9, 1, 50, 200, -1e7]) | st.floats(-500, 500)] * 2)
arbitrary_drawings = st.lists(st.lists(points, min_size=1, max_size=6).map(Stroke), min_size=1, max_size=5)


@pytest.mark.filterwarnings("error")
@given(arbitrary_drawings, arbitrary_drawings)
def test_arbitrary_drawing_gives_finite_scores_and_ports(example, drawing):
    library = train_library("box")
    if any(stroke.length for stroke in example):
        library.teach("odd", [example], any_angle=True, ports={"port": example[0].xy[0]})
    for match in library.rank(drawing):
        assert 0 <= match.score <= 1
        assert np.isfinite(list(match.ports.values())).all()
        assert len(match.explanation.pairs) <= len(match.explanation.drawn)


def test_histogram_cell_permutation_equals_rotating_points():
    (cloud,) = build_point_clouds(draw_figure("F"))
    expected_histograms = [
        compute_histogram(replace(cloud, xy=cloud.xy @ pose, tangent=cloud.tangent @ pose)) for pose in POSES
    ]
    assert np.allclose(compute_pose_histograms(cloud), expected_histograms, atol=1e-5)
