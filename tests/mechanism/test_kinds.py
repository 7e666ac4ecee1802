import cmath
import math
from itertools import pairwise

import pytest
from pytest import approx

from recognizer.geometry.planar import to_complex_list
from sketch.mechanism.kinds import (
    KINDS,
    compute_part_distance,
    create_caption,
    figure,
    find_part_at,
    list_quantities,
    setting,
)
from sketch.mechanism.parts import Mechanism, Part
from sketch.mechanism.rope_path import find_wraps
from sketch.mechanism.schematic_geometry import Polyline, sample_sagging_span
from tests.mechanism.examples import find_part_ids, load_example, simulate_until
from tests.mechanism.mechanism_builder import MechanismBuilder

PORT_POSITIONS = (300.0, 300.0), (520.0, 310.0), (490.0, 412.0), (295.0, 415.0)


def compute_polyline_length(polyline):
    return sum(abs(b - a) for a, b in pairwise(polyline))


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
@pytest.mark.parametrize(
    "positions", [PORT_POSITIONS, PORT_POSITIONS[:1] * 4], ids=["distinct", "coincident"]
)
def test_every_kind_has_figure_at_its_ports_for_every_option(kind, positions):
    points, radius = kind.from_ports(
        {port.name: position for port, position in zip(kind.ports, positions, strict=False)}
    )
    for typed in [{}, *({choice.key: option.key} for choice in kind.choices for option in choice.options)]:
        part = Part(1, kind.name, points, radius, typed)
        mechanism = Mechanism((part,))
        assert min(compute_part_distance(part, mechanism, point) for point in points) < 6
        assert compute_part_distance(part, mechanism, (1500, 900)) > 500
        assert math.isfinite(sum(create_caption(part, mechanism).position))


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
def test_defaults_and_slider_ranges_are_within_allowed_range(kind):
    for quantity in kind.quantities:
        minimum, maximum = quantity.allowed_range
        assert minimum <= quantity.slider_range[0] < quantity.slider_range[1] <= maximum
        assert quantity.default is None or minimum <= quantity.default <= maximum


def test_setting_precedence_is_typed_then_assumed_then_default():
    values = [({}, {}), ({}, {"mass_kg": 2.0}), ({"mass_kg": 3.0}, {"mass_kg": 2.0})]
    assert [
        setting(Part(1, "block", PORT_POSITIONS, 0, *typed_and_assumed), "mass_kg")
        for typed_and_assumed in values
    ] == [1, 2, 3]


def test_string_has_no_quantities():
    assert list_quantities(Part(1, "rod", PORT_POSITIONS[:2], assumed={"acts_as": "string"})) == []


@pytest.mark.parametrize("side", [1, -1])
def test_hatching_is_on_side_of_inside_port(side):
    points, _ = KINDS["ground"].from_ports({"start": (0, 0), "end": (200, 0), "inside": (100, 12 * side)})
    marks = [shape for shape in figure(Part(1, "ground", points), Mechanism()) if shape.role == "hatching"]
    assert len(marks) > 5 and all(mark.points[1][1] * side > 0 for mark in marks)


def test_irregular_quadrilateral_is_fitted_to_rectangle():
    kind = KINDS["block"]
    a, b, c, d = to_complex_list(
        kind.from_ports(
            {port.name: position for port, position in zip(kind.ports, PORT_POSITIONS[::-1], strict=True)}
        )[0]
    )
    assert (abs(a - c), a + c, abs(a - b)) == (approx(abs(b - d)), approx(b + d), approx(208, abs=2))


def test_stretched_spring_keeps_coil_count():
    (spring,), pose = find_part_ids(load_example(7), "spring"), simulate_until(load_example(7), 0.3).pose
    (initial_shape,), (stretched_shape,) = (
        figure(load_example(7).parts_by_id[spring], load_example(7)),
        figure(pose.parts_by_id[spring], pose),
    )
    assert len(stretched_shape.points) == len(initial_shape.points)
    assert stretched_shape.points[-1][1] > initial_shape.points[-1][1] + 150


def test_rope_figure_length_is_constant_during_run():
    (rope,) = find_part_ids(load_example(4), "rope")
    poses = load_example(4), simulate_until(load_example(4), 0.6).pose
    polylines = [to_complex_list(figure(pose.parts_by_id[rope], pose)[0].points) for pose in poses]
    assert [compute_polyline_length(polyline) for polyline in polylines] == approx(
        [430 + 320 + 110 + 140 * math.pi] * 2, rel=1e-3
    )


@pytest.mark.parametrize("rim_deg", [-170, -135, -90, -45, -10])
def test_wrap_sense_is_clockwise_for_any_upper_rim_point(rim_deg):
    builder = MechanismBuilder()
    wheel = builder.add_pulley(900 + 300j, 50)
    rope = builder.add_rope(850 + 900j, [(wheel, cmath.rect(1, math.radians(rim_deg)))], 950 + 360j)
    assert find_wraps(builder.parts[rope], builder.mechanism) == ((wheel, 1),)


@pytest.mark.parametrize("slack", [5, 60, 400])
def test_sagging_span_is_longer_than_chord_by_slack(slack):
    polyline = sample_sagging_span(0j, 300 + 0j, slack)
    assert min(position.imag for position in polyline) == 0
    assert compute_polyline_length(polyline) - 300 == approx(slack, rel=0.25)


def test_free_rope_end_is_drawn_with_hand():
    builder = MechanismBuilder()
    rope = builder.add_connector("rope", 900 + 200j, 900 + 500j, None, builder.add_hanging_block(900 + 500j))
    assert not all(isinstance(shape, Polyline) for shape in figure(builder.parts[rope], builder.mechanism))


def test_hit_test_returns_topmost_part():
    assert find_part_at(load_example(1), (1400, 240), 20).kind == "ball"
    assert find_part_at(load_example(1), (1200, 250), 20).kind == "rod"
    assert find_part_at(load_example(1), (1200, 400), 20) is None


def test_adjacent_captions_use_opposite_sides_throughout_run():
    for mechanism in load_example(7, 2), simulate_until(load_example(7, 2), 0.3).pose:
        spring, damper = (
            mechanism.parts_by_id[find_part_ids(mechanism, kind)[0]] for kind in ("spring", "damper")
        )
        assert (create_caption(spring, mechanism).direction, create_caption(damper, mechanism).direction) == (
            approx((1, 0)),
            approx((-1, 0)),
        )
