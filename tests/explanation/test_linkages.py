"""The kinematics of linkages against closed-form answers."""

import cmath
import math

import numpy as np
from pytest import approx

from sketch.explanation.crank_sweep import SweptQuantity, sweep_crank
from sketch.mechanism import edits
from sketch.mechanism.building.compiled_model import CompiledModel
from tests.explanation.checks import explain_completely, get_step
from tests.mechanism.examples import find_part_ids, load_example
from tests.mechanism.mechanism_builder import MechanismBuilder

CRANK_M, ROD_M, SPEED_RAD_S = 0.5, 1.5, 4.0


def build_slider_crank(angle_deg):
    builder, pivot = MechanismBuilder(), 500 + 600j
    pin = pivot + cmath.rect(200 * CRANK_M, -math.radians(angle_deg))
    wrist = complex(pin.real + math.sqrt((200 * ROD_M) ** 2 - (pin.imag - 600) ** 2), 600)
    crank, rod = (
        builder.add_part("link", pivot, pin, radius=8),
        builder.add_part("link", pin, wrist, radius=8),
    )
    piston = builder.add_block(wrist)
    builder.add_support(pivot, crank)
    builder.add_pin(pin, crank, rod)
    builder.add_pin(wrist, rod, piston)
    builder.add_joint("slide", wrist, piston)
    builder.add_curved_arrow(pivot, crank, acts_as="motor", speed_rad_s=SPEED_RAD_S)
    return builder.mechanism


def compute_piston_velocity(angle_rad):
    height_m = CRANK_M * np.sin(angle_rad)
    return -SPEED_RAD_S * height_m * (1 + CRANK_M * np.cos(angle_rad) / np.sqrt(ROD_M**2 - height_m**2))


def test_slider_crank_has_its_instant_centre_polygon_and_transmission_angle():
    explanation = explain_completely(build_slider_crank(40))
    assert explanation.solution["v_C"] == approx(-compute_piston_velocity(math.radians(40)))
    assert explanation.solution["gamma"] == approx(math.acos(CRANK_M * math.sin(math.radians(40)) / ROD_M))
    points = dict(get_step(explanation, "Instant centre").diagram.points)
    assert points["I"] == approx((points["C"][0], 600 - (points["C"][0] - 500) * math.tan(math.radians(40))))
    polygon = get_step(explanation, "Velocity polygon").diagram
    lengths = {segment.latex: math.dist(segment.start, segment.end) / 200 for segment in polygon.segments}
    assert lengths == approx(
        {f"v_{{{name}}}": explanation.solution[f"v_{name}"] for name in ("B", "C", "CB")}
    )


def test_rod_that_translates_has_its_centre_at_infinity():
    explanation = explain_completely(build_slider_crank(90))
    assert "infinity" in get_step(explanation, "Instant centre").sentence
    assert explanation.solution["v_C"] == approx(CRANK_M * SPEED_RAD_S)


def test_slider_at_dead_centre_is_the_instant_centre_of_its_rod():
    points = dict(get_step(explain_completely(build_slider_crank(0)), "Instant centre").diagram.points)
    assert points["I"] == approx(points["C"])


def test_forces_of_a_driven_linkage_are_derived_only_if_a_mass_is_given():
    mechanism = load_example(14)
    assert "M" not in explain_completely(mechanism).solution
    assert (
        "M"
        in explain_completely(
            edits.set_value(mechanism, find_part_ids(mechanism, "link")[1], "mass_kg", 2)
        ).solution
    )


def test_sweep_follows_the_piston_through_a_turn():
    sweep = sweep_crank(CompiledModel(build_slider_crank(42)))
    assert sweep.is_complete
    assert sweep.angles_deg[:3] == approx([42, 45, 50])
    velocities = sweep.series[SweptQuantity("block", "Velocity right", "m/s")]
    assert velocities == approx(compute_piston_velocity(np.radians(sweep.angles_deg)), abs=1e-4)


def test_four_bar_has_the_extreme_transmission_angles_of_the_law_of_cosines():
    angles_deg = sweep_crank(CompiledModel(load_example(14))).series[
        SweptQuantity("linkage", "Transmission angle", "°")
    ]
    expected = [math.degrees(math.acos((9 + 4 - diagonal**2) / 12)) for diagonal in (2, 4)]
    assert [min(angles_deg), max(angles_deg)] == approx(expected, rel=1e-4)
