import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recognizer.geometry import Arc, Line
from recognizer.geometry.intersections import (
    are_parallel,
    compute_distance_to_point,
    compute_line_angle_rad,
    compute_primitive_distance,
    compute_signed_angle_rad,
    find_intersections,
    find_nearest_point,
)
from recognizer.geometry.planar import compute_vector_angle_deg

points = st.tuples(st.integers(-50, 50), st.integers(-50, 50))
angles = st.integers(-62, 62).map(lambda tenths: tenths / 10)
primitives = st.builds(Line, points, points) | st.builds(Arc, points, st.integers(1, 50), angles, angles)
HORIZONTAL_LINE = Line((0, 0), (100, 0))


def test_t_junction_intersects_at_start_and_midpoint():
    (intersection,) = find_intersections(Line((50, 0), (50, 80)), HORIZONTAL_LINE)
    assert intersection == ((50, 0), 0, 0.5)


@pytest.mark.parametrize(("distance", "expected_count"), [(19, 1), (21, 0)])
def test_extension_ratio_includes_near_miss(distance, expected_count):
    assert (
        len(
            find_intersections(
                Line((50, distance), (50, distance + 80)), HORIZONTAL_LINE, extension_ratio=0.25
            )
        )
        == expected_count
    )


def test_line_and_circle_have_two_one_or_zero_intersections():
    results = [find_intersections(HORIZONTAL_LINE, Arc((50, y), 20, 0, math.tau)) for y in (0, 20, 21)]
    assert [[intersection.first_fraction for intersection in result] for result in results] == [
        [0.3, 0.7],
        [0.5],
        [],
    ]


def test_arcs_intersect_only_within_both_sweeps():
    (intersection,) = find_intersections(Arc((0, 0), 5, 0, math.pi), Arc((6, 0), 5, 0, -math.tau))
    assert intersection.point == pytest.approx((3, 4))


def test_parallel_lines_and_concentric_circles_do_not_intersect():
    assert find_intersections(HORIZONTAL_LINE, Line((0, 5), (9, 5)), 9) == []
    assert find_intersections(Arc((0, 0), 5, 0, 6), Arc((0, 0), 7, 0, 6)) == []


def test_signed_angle_uses_direction_and_line_angle_ignores_it():
    diagonal_line = Line((0, 0), (-10, 10))
    assert math.degrees(compute_signed_angle_rad(HORIZONTAL_LINE, diagonal_line)) == pytest.approx(135)
    assert math.degrees(compute_line_angle_rad(HORIZONTAL_LINE, diagonal_line)) == pytest.approx(45)
    assert [are_parallel(HORIZONTAL_LINE, Line((100, y), (0, 0))) for y in (8, 9)] == [True, False]


@given(primitives, points)
def test_nearest_point_agrees_with_sampling(primitive, point):
    sampled_distance = np.hypot(*(primitive.sample_points(2000) - point).T).min()
    assert (
        sampled_distance - 0.1
        <= math.dist(find_nearest_point(primitive, point), point)
        <= sampled_distance + 1e-9
    )


@given(primitives, primitives)
def test_intersections_lie_on_both_primitives_and_distance_agrees_with_sampling(first, second):
    for intersection in find_intersections(first, second):
        assert first.interpolate_point(intersection.first_fraction) == pytest.approx(
            second.interpolate_point(intersection.second_fraction), abs=1e-2
        )
    sampled_distance = min(
        compute_distance_to_point(second, point) for point in first.sample_points(500).tolist()
    )
    assert sampled_distance - 0.4 <= compute_primitive_distance(first, second) <= sampled_distance + 1e-2


def test_underflowing_angle_is_zero():
    assert compute_vector_angle_deg(1, complex(1e30, 1e-300)) == 0
