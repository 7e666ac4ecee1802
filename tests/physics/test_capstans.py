"""A rope on a rough peg follows the capstan equation."""

import math

import pytest
from pytest import approx

from sketch.physics import (
    Anchor,
    Body,
    Force,
    Guide,
    Model,
    PegFriction,
    Pin,
    Rope,
    Wrap,
    analyse,
    solve_unknown_loads,
)
from tests.physics.scenes import VERTICAL_RAD, G, add_elements, simulate_model


def build_capstans(left_kg, right_kg, *coefficients):
    """Return two hanging masses on a rope over a row of pegs, one for each (μ, μs) of `coefficients`."""
    wraps = tuple(Wrap(n, (n, 0), 0.2, counter_clockwise=False) for n in range(len(coefficients)))
    ends = Anchor("left", (-0.2, -5)), Anchor("right", (len(wraps) - 0.8, -5))
    bodies = [Body(end.body, end.at, mass_kg) for end, mass_kg in zip(ends, (left_kg, right_kg), strict=True)]
    frictions = tuple(PegFriction(n, *pair) for n, pair in enumerate(coefficients))
    elements = (
        Rope("rope", *ends, wraps, frictions=frictions),
        *(Pin(wrap.body, wrap.body, None, wrap.centre) for wrap in wraps),
        *(Guide(end.body, end.body, VERTICAL_RAD) for end in ends),
    )
    return Model((*bodies, *(Body(wrap.body, wrap.centre) for wrap in wraps)), elements)


def get_tensions(snapshot):
    return [span.tension_n for span in snapshot.spans["rope"]]


@pytest.mark.parametrize(("left_kg", "right_kg"), [(1, 5), (5, 1)])
def test_sliding_rope_has_the_capstan_ratio_and_dissipates_the_difference(left_kg, right_kg):
    snapshot, ratio = (
        simulate_model(build_capstans(left_kg, right_kg, (0.2, 0.3)), 1.0),
        math.exp(0.2 * math.pi),
    )
    acceleration = G * (5 - ratio) / (5 + ratio)
    assert sorted(get_tensions(snapshot)) == approx([G + acceleration, ratio * (G + acceleration)], rel=1e-6)
    assert snapshot.energy.lost_j == approx((ratio - 1) * (G + acceleration) * acceleration / 2, rel=1e-6)


def test_rope_holds_up_to_the_static_ratio():
    analysis = analyse(build_capstans(1, 2.5, (0.2, 0.3)))  # e^0.2π = 1.87, e^0.3π = 2.57
    assert get_tensions(analysis.release) == approx([G, 2.5 * G])
    assert not analysis.release.assumed_stiffness
    assert analysis.equilibrium


def test_ratios_of_successive_pegs_multiply():
    left, middle, right = get_tensions(analyse(build_capstans(1, 9, (0.2, 0), (0.5, 0))).release)
    assert (middle / left, right / middle) == approx((math.exp(0.1 * math.pi), math.exp(0.25 * math.pi)))


def test_unknown_pull_ranges_between_holding_and_lifting():
    model = add_elements(build_capstans(10, 0, (0.25, 0)), Force("pull", "right", (0.2, -5), (0, -1)))
    (load,) = solve_unknown_loads(model, [["pull"]])
    ratio = math.exp(0.25 * math.pi)
    assert (load.minimum, load.maximum) == approx((10 * G / ratio, 10 * G * ratio), rel=1e-6)


def test_ratio_follows_the_wrap_of_a_swinging_rope():
    model = build_capstans(1, 9, (0.3, 0))
    left, *bodies = model.bodies
    swinging_left = Body("left", left.centre, 1.0, velocity_m_s=(-4, 0))
    model = Model((swinging_left, *bodies), tuple(e for e in model.elements if e.id != "left"))
    first, second = simulate_model(model, 0.4).spans["rope"]
    wrap_rad = math.atan2(first.end[1] - first.start[1], first.end[0] - first.start[0]) + math.pi / 2
    assert wrap_rad < math.pi - 0.3
    assert second.tension_n / first.tension_n == approx(math.exp(0.3 * wrap_rad), rel=0.3 * 0.005)
