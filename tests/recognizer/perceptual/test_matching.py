"""Matching of descriptions with noisy drawings."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recognizer import Library, Stroke
from tests.recognizer.perceptual.helpers import (
    BOLT,
    CROSS,
    RECTANGLE,
    STUDY_FIGURES,
    create_box,
    create_circle,
    draw_exact_figure,
    draw_noisy_figure,
    train_figure_3_method,
    train_method,
)
from tests.recognizer.perceptual.variation_study import run_variation_study
from tests.simulated_hand import SimulatedHand

E = [[(120, 0), (0, 0), (0, 200), (120, 200)], [(0, 100), (110, 100)]]
F = [[(120, 0), (0, 0), (0, 200)], [(0, 100), (110, 100)]]


def transform_drawing(drawing, degrees, x_scale=1):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return [Stroke(s.xy * [x_scale, 1] @ [[cos, sin], [-sin, cos]], s.t_ms) for s in drawing[::-1]]


def create_spring(peak_count):
    peak_points = [(60 + 28 * (k + 0.5), 35 * (-1) ** k) for k in range(peak_count)]
    return [[(0, 0), (60, 0), *peak_points, (60 + 28 * peak_count, 0), (120 + 28 * peak_count, 0)]]


def create_ground(mark_count):
    return [[(0, 0), (400, 0)], *([(x, 0), (x - 35, 45)] for x in np.linspace(60, 380, mark_count))]


def test_section_4_variations_are_classified_by_description():
    counts = Counter(
        (is_satisfied, is_accepted)
        for _, is_satisfied, is_accepted in run_variation_study(count_per_label=3, seed=1)
    )
    assert counts[True, True] >= 25 and counts[False, False] >= 25  # of 27 each


def test_figure_12_smaller_cross_matches_and_offset_cross_does_not():
    method = train_figure_3_method()
    smaller_cross = [[(125, -50), (175, 0)], [(125, 0), (175, -50)]]
    offset_cross = [[(x + 95, y) for x, y in line] for line in CROSS]
    assert not method.explain_match(
        draw_noisy_figure(RECTANGLE + BOLT + smaller_cross, SimulatedHand()), "signal"
    ).violations
    violations = method.explain_match(
        draw_noisy_figure(RECTANGLE + BOLT + offset_cross, SimulatedHand()), "signal"
    ).violations
    assert "Expected: line 8 is centred above line 3." in violations


@pytest.mark.parametrize("name", STUDY_FIGURES)
def test_single_example_matches_at_any_angle(name):
    method = train_method(
        any_angle=True,
        **{key: draw_noisy_figure(figure, SimulatedHand(1)) for key, figure in STUDY_FIGURES.items()},
    )
    drawing = transform_drawing(draw_noisy_figure(STUDY_FIGURES[name], SimulatedHand(2)), 127)
    best_match = method.rank_symbols(drawing)[0]
    assert best_match.name == name and method.is_accepted(best_match)
    assert not method.explain_match(drawing, name).violations


def test_fixed_angle_symbol_rejects_rotation_and_disallowed_reflection():
    drawing = draw_noisy_figure(F, SimulatedHand(5))
    fixed_method, mirrored_method = (
        train_method(f=draw_exact_figure(F)),
        train_method(mirrored=True, f=draw_exact_figure(F)),
    )
    assert fixed_method.is_accepted(fixed_method.rank_symbols(drawing)[0])
    assert not fixed_method.is_accepted(fixed_method.rank_symbols(transform_drawing(drawing, 90))[0])
    assert not fixed_method.is_accepted(
        fixed_method.rank_symbols(transform_drawing(drawing, 0, x_scale=-1))[0]
    )
    assert not mirrored_method.explain_match(transform_drawing(drawing, 0, x_scale=-1), "f").violations


@pytest.mark.parametrize("count", [2, 3, 8, 20])
def test_single_spring_or_hatching_example_matches_any_repeat_count(count):
    method = train_method(
        spring=draw_noisy_figure(create_spring(6), SimulatedHand()),
        ground=draw_noisy_figure(create_ground(5), SimulatedHand()),
        e=draw_exact_figure(E),
        f=draw_exact_figure(F),
    )
    for name, figure in {"spring": create_spring(2 * count), "ground": create_ground(count)}.items():
        drawing = draw_noisy_figure(figure, SimulatedHand(count, jitter=0.5))
        best_match = method.rank_symbols(drawing)[0]
        assert best_match.name == name and method.is_accepted(best_match)
        assert not any(
            "missing" in violation or "too many" in violation
            for violation in method.explain_match(drawing, name).violations
        )


def test_letters_e_and_f_are_distinguished():
    method = train_method(e=draw_noisy_figure(E, SimulatedHand(1)), f=draw_noisy_figure(F, SimulatedHand(2)))
    assert method.rank_symbols(draw_noisy_figure(E, SimulatedHand(3)))[0].name == "e"
    assert method.rank_symbols(draw_noisy_figure(F, SimulatedHand(4)))[0].name == "f"
    assert (
        "Line 3 is missing." in method.explain_match(draw_noisy_figure(F, SimulatedHand(4)), "e").violations
    )
    assert (
        "It has a line too many."
        in method.explain_match(draw_noisy_figure(E, SimulatedHand(3)), "f").violations
    )


def test_figure_15_touching_shapes_violate_apart_constraint():
    method = train_method(symbol=draw_exact_figure([[(0, 0), (200, 0)], create_circle(100, 90, 50)]))
    touching_drawing = draw_noisy_figure([[(0, 0), (200, 0)], create_circle(100, 50, 50)], SimulatedHand())
    assert (
        "Expected: line 1 is clear of oval 2." in method.explain_match(touching_drawing, "symbol").violations
    )


def test_explanation_pairs_are_independent_of_stroke_order():
    explanation = train_method(e=draw_exact_figure(E)).explain_match(
        draw_noisy_figure([element[::-1] for element in E[::-1]], SimulatedHand()), "e"
    )
    assert len(explanation.pairs) == 4
    for query_index, template_index in explanation.pairs:
        assert explanation.drawn[query_index].interpolate_point(0.5) == pytest.approx(
            explanation.taught[template_index].interpolate_point(0.5), abs=8
        )


def test_removed_symbol_is_not_ranked():
    library = Library(method="perceptual")
    library.teach("box", [draw_exact_figure([create_box(0, 0, 200, 200)])])
    assert library.recognize(draw_noisy_figure([create_box(0, 0, 150, 150)], SimulatedHand())).name == "box"
    library.forget("box")
    assert library.rank(draw_noisy_figure([create_box(0, 0, 150, 150)], SimulatedHand())) == []


@pytest.mark.filterwarnings("error")
@given(
    st.lists(st.lists(st.tuples(*[st.integers(0, 300)] * 2), min_size=1, max_size=25), min_size=1, max_size=5)
)
def test_arbitrary_drawing_can_be_trained_and_ranked(scribble):
    drawing = [Stroke(points) for points in scribble]
    method = train_method(any_angle=True, cross=draw_exact_figure(CROSS), scribble=drawing)
    assert all(0 <= match.score <= 1 for match in method.rank_symbols(drawing))
    explanation = method.explain_match(drawing, "scribble")
    assert all(a < len(explanation.drawn) and b < len(explanation.taught) for a, b in explanation.pairs)
