"""Semantic networks, the training thresholds, and Equations 1 to 3 with their tables."""

import math
from collections import Counter

import numpy as np
import pytest

from recognizer import Arc, Line
from recognizer.network.attributes import Attribute, AttributeArrays, AttributeKind
from recognizer.network.search import MatchingProblem
from recognizer.network.semantic import SemanticNetwork
from tests.recognizer.network.helpers import SQUARE, create_definition, create_lines

HORIZONTAL_LINE = Line((0, 0), (100, 0))


def create_square(size):
    return create_lines(*map(tuple, np.multiply(SQUARE, size / 200)))


def count_attribute_kinds(definition):
    return Counter(attribute.kind for attribute in definition.attributes)


def get_relation_value(kind, first, second):
    return SemanticNetwork([first, second]).values[kind, 0, 2]


def test_figure_8_squares_of_varying_size_omit_absolute_length():
    definition = create_definition(create_square(100), create_square(200), create_square(300))
    means = {(kind, mean) for kind, _, _, mean in definition.attributes if kind != AttributeKind.LOCATION}
    assert {(AttributeKind.RELATIVE_LENGTH, 25), (AttributeKind.ANGLE, 90)} <= means
    counts = count_attribute_kinds(definition)
    assert [
        counts[kind] for kind in (AttributeKind.INTERSECTION, AttributeKind.PARALLEL, AttributeKind.LENGTH)
    ] == [4, 2, 0]


@pytest.mark.parametrize(
    ("sizes", "is_size_learned"), [((200, 203, 198), True), ((200, 212, 188), False), ((200,), False)]
)
def test_size_is_learned_only_if_several_examples_agree(sizes, is_size_learned):
    assert (
        AttributeKind.LENGTH in count_attribute_kinds(create_definition(*map(create_square, sizes)))
    ) == is_size_learned
    assert (
        AttributeKind.RADIUS
        in count_attribute_kinds(create_definition(*([Arc((0, 0), size, 0, 1)] for size in sizes)))
    ) == is_size_learned


def test_t_junction_locations_are_0_and_50_percent():
    stem = Line((50, 0), (50, 80))
    assert (
        get_relation_value(AttributeKind.LOCATION, stem, HORIZONTAL_LINE),
        get_relation_value(AttributeKind.LOCATION, HORIZONTAL_LINE, stem),
    ) == (0, 50)


def test_intersection_in_end_zone_is_clamped_to_endpoint():
    assert get_relation_value(AttributeKind.LOCATION, Line((50, 99), (50, 19)), HORIZONTAL_LINE) == 100
    assert get_relation_value(AttributeKind.INTERSECTION, Line((50, 101), (50, 21)), HORIZONTAL_LINE) == 0


@pytest.mark.parametrize(("slope_deg", "parallel"), [(4.9, 1), (5.1, 0), (176, 1)])
def test_lines_are_parallel_within_5_degrees(slope_deg, parallel):
    other = Line(
        (0, 50), (100 * math.cos(math.radians(slope_deg)), 50 + 100 * math.sin(math.radians(slope_deg)))
    )
    assert get_relation_value(AttributeKind.PARALLEL, HORIZONTAL_LINE, other) == parallel


def test_nearly_tangent_line_intersects_circle():
    assert get_relation_value(AttributeKind.INTERSECTION, HORIZONTAL_LINE, Arc((0, 43), 40, 0, math.tau)) == 1


@pytest.mark.parametrize(
    ("kind", "satisfying_primitive", "violating_primitive", "min_count"),
    [
        (AttributeKind.INTERSECTION, Line((50, -20), (50, 60)), Line((50, 50), (50, 90)), 7),
        (AttributeKind.DOUBLE_INTERSECTION, Arc((50, 0), 30, 0, math.tau), Arc((0, 0), 40, 0, math.tau), 7),
        (AttributeKind.PARALLEL, Line((0, 50), (100, 50)), Line((0, 50), (100, 70)), 5),
    ],
)
def test_relation_is_learned_at_minimum_frequency(kind, satisfying_primitive, violating_primitive, min_count):
    for count in min_count, min_count - 1:
        definition = create_definition(
            *[[HORIZONTAL_LINE, satisfying_primitive]] * count,
            *[[HORIZONTAL_LINE, violating_primitive]] * (10 - count),
        )
        assert (kind in count_attribute_kinds(definition)) == (count == min_count)


def test_slopes_wrap_around_horizontal_and_any_angle_omits_them():
    examples = [Line((0, 0), (100, 3))], [Line((0, 0), (100, -3))]
    oriented_definition = create_definition(*examples, any_angle=False)
    assert MatchingProblem(
        oriented_definition, SemanticNetwork([HORIZONTAL_LINE])
    ).evaluate_drawing_order().error == pytest.approx(0, abs=1e-3)
    assert (
        AttributeKind.SLOPE in count_attribute_kinds(oriented_definition),
        AttributeKind.SLOPE in count_attribute_kinds(create_definition(*examples)),
    ) == (True, False)


@pytest.mark.parametrize(
    ("kind", "mean", "observed_value", "expected_error"),
    [
        (AttributeKind.LENGTH, 200, 250, 0.25),
        (AttributeKind.LENGTH, 200, 900, 1),
        (AttributeKind.RELATIVE_LENGTH, 25, 35, 0.1),
        (AttributeKind.LOCATION, 50, 61, 1 / 3),
        (AttributeKind.ANGLE, 90, 105.3, 0.5),
        (AttributeKind.ANGLE, 90, 130, 1),
        (AttributeKind.RADIUS, 40, 30, 0.25),
        (AttributeKind.SLOPE, 175, 10.3, 0.5),
        (AttributeKind.TYPE, 0, 1, 1),
        (AttributeKind.INTERSECTION, 1, 0, 1),
        (AttributeKind.PARALLEL, 1, 0, 1),
    ],
)
def test_equation_1_errors_match_tables_1_and_2(kind, mean, observed_value, expected_error):
    assert AttributeArrays.from_attributes([Attribute(kind, 0, 0, mean)]).compute_errors(
        np.array([observed_value], float)
    ) == pytest.approx([expected_error])


def test_equation_2_normalizes_all_errors_except_count_error():
    definition = create_definition(create_square(100), create_square(200))
    rectangle = create_lines((0, 0), (300, 0), (300, 100), (0, 100), (0, 0))
    # 4 types, 4 relative lengths, 4 corners of 4 attributes each, and 2 pairs both parallel and apart
    assert MatchingProblem(
        definition, SemanticNetwork(rectangle)
    ).evaluate_drawing_order().error == pytest.approx(4 * 0.125 / 28)
    dots = [Line((900, 900), (900, 900))]
    errors = [
        MatchingProblem(definition, SemanticNetwork(create_square(100) + count * dots))
        .evaluate_drawing_order()
        .error
        for count in (2, 9)
    ]
    assert errors == pytest.approx([0.3, 1])
