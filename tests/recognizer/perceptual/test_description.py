"""Descriptions learned from one example: the paper's section 3, and the limitations in its section 5."""

import pytest

from recognizer.perceptual import format_report, format_sentences
from recognizer.perceptual.relevance import count_obstructions
from recognizer.symbols import Example, Symbol
from tests.recognizer.perceptual.helpers import (
    CROSS,
    FIGURE_3,
    FIGURE_11,
    Oval,
    convert_to_paper_vocabulary,
    create_box,
    create_circle,
    draw_exact_figure,
    draw_noisy_figure,
    format_constraints,
    train_figure_3_method,
    train_method,
)
from tests.simulated_hand import SimulatedHand

HORIZONTAL_LINE = [(0, 0), (200, 0)]


def describe_elements(*elements):
    return train_method(symbol=draw_exact_figure(elements)).get_description("symbol")


def get_relevance(description, name, *shape_indices):
    (constraint,) = [
        c
        for c in description.constraints
        if c.term.name == name and set(c.shape_indices) == set(shape_indices)
    ]
    return constraint.relevance


@pytest.mark.parametrize(
    ("figure", "constraint", "expected_score"),
    [
        ([HORIZONTAL_LINE, [(200, 0), (260, 150)]], "connects L1 L2", 1.0),
        ([HORIZONTAL_LINE, [(80, 0), (80, 150)]], "meets L2 L1", 0.95),
        (CROSS, "intersects L1 L2", 0.95),
        ([HORIZONTAL_LINE, create_circle(100, 50, 50)], "tangent L1 O1", 0.95),
        ([create_circle(0, 0, 100), create_circle(55, 0, 20)], "inside O2 O1", 0.95),
        ([create_circle(0, 0, 100), create_circle(0, 0, 50)], "inside-centered O2 O1", 0.95),
        ([create_circle(0, 0, 50), create_circle(100, 0, 50)], "touches O1 O2", 0.9),
        ([create_circle(0, 0, 50), create_circle(60, 0, 50)], "overlaps O1 O2", 0.9),
        ([HORIZONTAL_LINE], "horizontal L1", 0.8),
        ([[(0, 0), (3, 200)]], "vertical L1", 0.8),
        ([[(0, 100), (100, 0)]], "pos-slope L1", 0.7),
        ([[(0, 0), (100, 100)]], "neg-slope L1", 0.7),
        ([Oval(0, 0, 100, 45)], "horizontal O1", 0.6),
        ([Oval(0, 0, 45, 100)], "vertical O1", 0.6),
        ([Oval(0, 0, 45, 100)], "elongated O1", 0.6),
        ([create_circle(0, 0, 60)], "non-elongated O1", 0.6),
        ([[(0, 0), (150, 100)], [(10, 200), (120, 35)]], "perpendicular L1 L2", 0.7),
        ([create_circle(0, 0, 50), create_circle(70, 70, 50)], "same-size O1 O2", 0.6),
        ([create_circle(0, 0, 80), create_circle(85, 85, 40)], "larger O1 O2", 0.55),
        ([HORIZONTAL_LINE, [(70, 0), (40, 110)]], "longer L1 L2", 0.55),
    ],
)
def test_default_relevance_equals_paper_score(figure, constraint, expected_score):
    description = describe_elements(*figure)
    name, *labels = constraint.split()
    assert constraint in format_constraints(description)
    assert get_relevance(description, name, *map(description.figure.labels.index, labels)) == pytest.approx(
        expected_score
    )


@pytest.mark.parametrize(
    ("x", "y", "direction"), [(-71, 71, "lower-left"), (71, -71, "upper-right"), (22, 98, "below")]
)
def test_position_term_relates_later_shape_to_earlier_shape(x, y, direction):
    assert f"{direction} O2 O1" in format_constraints(
        describe_elements(create_circle(0, 0, 50), create_circle(x, y, 50))
    )


def test_obstruction_reduces_relevance_by_15_percent():
    base_line, first, last = [(0, 0), (400, 0)], [(40, 0), (140, 130)], [(300, 0), (480, 234)]
    unobstructed, obstructed = (
        describe_elements(base_line, first, last),
        describe_elements(base_line, first, last, [(240, 0), (215, 300)]),
    )
    assert count_obstructions(obstructed.figure)[1, 2] == 1
    assert get_relevance(unobstructed, "parallel", 1, 2) == pytest.approx(0.7)
    assert get_relevance(obstructed, "parallel", 1, 2) == pytest.approx(0.7 * 0.85)


def test_tension_line_raises_position_relevance_halfway_to_one():
    assert get_relevance(
        describe_elements(create_circle(0, 0, 50), create_circle(0, 100, 50)), "above-centered", 0, 1
    ) == pytest.approx(0.85)


def test_cross_group_constraint_needs_tension_line_to_pass_threshold():
    aligned_description = describe_elements(create_circle(0, 0, 50), create_circle(0, 200, 50))
    assert get_relevance(aligned_description, "above-centered", 0, 1) == pytest.approx(0.85 * 0.6)
    assert "same-size O1 O2" not in format_constraints(aligned_description)
    assert "lower-right O2 O1" not in format_constraints(
        describe_elements(create_circle(0, 0, 50), create_circle(200, 200, 50))
    )


def test_figure_3_description_approximates_figure_11():
    description = train_figure_3_method().get_description("signal")
    assert format_report(description).splitlines()[:5] == [
        "GROUP HIERARCHY",
        "  Group g1 connected-component: L1 L2 L3 L4 L5 L6 L7 L8 L9",
        "    Group g2 object - rectangle: L1 L2 L3 L4",
        "    Group g3 object - cross: L8 L9",
        "    Group g4: L5 L6 L7",
    ]
    actual_constraints = convert_to_paper_vocabulary(format_constraints(description))
    assert FIGURE_11 - actual_constraints == {"right L5 L6", "right L7 L5"}
    assert len(actual_constraints - FIGURE_11) <= 8
    assert not actual_constraints & {"parallel L6 L8", "longer L9 L5"}
    assert {"intersects L8 L9", "pos-slope L9", "neg-slope L8", "same-length L8 L9"} <= format_constraints(
        description, "cross"
    )


def test_known_symbols_are_detected_in_noisy_drawing():
    hand = SimulatedHand(3)
    method = train_method(
        cross=draw_noisy_figure(CROSS, hand),
        frame=draw_noisy_figure([create_box(0, 0, 300, 210)], hand),
        symbol=draw_noisy_figure(FIGURE_3, hand),
    )
    assert {group.symbol for group in method.get_description("symbol").symbol_groups} == {"cross", "frame"}


def test_figure_16_much_larger_is_distinguished_from_larger():
    assert "larger O1 O2" in format_constraints(
        describe_elements(create_circle(0, 0, 80), create_circle(130, 0, 50))
    )
    assert "much-larger O1 O2" in format_constraints(
        describe_elements(create_circle(0, 0, 80), create_circle(96, 0, 16))
    )


@pytest.mark.parametrize("step", [(120, 0), (90, 90)])
def test_figure_17_row_patterns_are_detected_in_any_direction(step):
    uniform_row, nonuniform_row = (
        [create_circle(k * step[0], k * step[1], 62) for k in ks] for ks in [(0, 1, 2), (0, 1, 2.6)]
    )
    assert {"aligned O1 O2 O3", "equal-intervals O1 O2 O3"} <= format_constraints(
        describe_elements(*uniform_row)
    )
    assert "equal-intervals O1 O2 O3" not in format_constraints(describe_elements(*nonuniform_row))


def test_symmetry_is_detected_only_in_symmetric_figures():
    assert "symmetric-left-right L1 L2" in format_constraints(
        describe_elements([(0, 0), (80, 150), (160, 0)])
    )
    assert not any(
        "symmetric" in line for line in format_constraints(describe_elements([(0, 0), (40, 150), (200, 30)]))
    )
    box_with_diagonal = describe_elements(
        [(0, 0), (180, 0)], create_box(180, -60, 480, 60), [(180, 60), (480, -60)], [(480, 0), (660, 0)]
    )
    assert not any("symmetric" in line for line in format_constraints(box_with_diagonal))


def test_arcs_have_opening_direction_and_smooth_junction_terms():
    hand = SimulatedHand(1, jitter=0.3)
    s_curve = [hand.draw_arc((0, 0), 60, -90, -180), hand.draw_arc((0, 120), 60, -90, 180)]
    assert {"opens-right A1", "opens-left A2", "half-round A1", "flows-into A1 A2"} <= format_constraints(
        train_method(s=s_curve).get_description("s")
    )


def test_second_example_removes_violated_constraints():
    method = train_method()
    wide, tall = (
        Example(tuple(draw_exact_figure([create_box(0, 0, *size)]))) for size in [(240, 160), (160, 200)]
    )
    method.learn_symbol(Symbol("box", (wide,)))
    assert "longer L1 L2" in format_constraints(method.get_description("box"))
    method.learn_symbol(Symbol("box", (wide, tall)))
    assert "longer L1 L2" not in format_constraints(method.get_description("box"))
    assert "connects L1 L2" in format_constraints(method.get_description("box"))


def test_sentences_list_shapes_then_constraints_by_relevance():
    sentences = format_sentences(describe_elements(HORIZONTAL_LINE, [(100, 0), (100, 150)]))
    assert sentences[:3] == ["It has 2 lines.", "L2 ends on L1.", "Its halves mirror left to right."]
