import math
from dataclasses import replace

import numpy as np
from pytest import approx

from sketch.physics import Anchor, Body, Force, Load, Model, Pin, Rope, Simulation, Weld, analyse
from tests.physics import scenes
from tests.physics.scenes import G, create_bar, create_roller


def test_maximum_deflection_matches_closed_form():
    diagram = analyse(scenes.build_simply_supported_beam()).diagrams["beam"]
    deflection, station = min(zip(diagram.deflection_m, diagram.station_m, strict=True))
    assert (deflection, station) == approx(
        (-12e3 * 2 * 32**1.5 / (9 * 3**0.5 * 6 * 1e4), 6 - (32 / 3) ** 0.5)
    )


def test_beam_on_two_pins_under_vertical_load_needs_no_assumed_stiffness():
    model = scenes.build_simply_supported_beam()
    left, _, load = model.elements
    release = analyse(replace(model, elements=(left, Pin("right", "beam", None, (6, 0)), load))).release
    assert [force.force_n for force in release.reactions] == [
        approx((0, 8e3), abs=1e-6),
        approx((0, 4e3), abs=1e-6),
    ]
    assert not release.assumed_stiffness


def test_internal_hinge_carries_no_moment():
    bars = create_bar("root", (0, 0), (2, 0)), create_bar("span", (2, 0), (6, 0))
    joints = (
        Weld("wall", "root", None, (0, 0)),
        Pin("hinge", "span", "root", (2, 0)),
        create_roller("end", "span", (6, 0)),
    )
    analysis = analyse(Model(bars, (*joints, Load("load", "span", (2, 0), (6, 0), (0, -10)))))
    root, span = analysis.diagrams.values()
    assert (root.moment_n_m[0], root.moment_n_m[-1], max(span.moment_n_m)) == approx((-40, 0, 20))
    assert span.deflection_m[0] == approx(root.deflection_m[-1]) == approx(-20 * 8 / 3e4)
    assert analysis.release.reactions[0].torque_n_m == approx(40)


def test_portal_frame_distributes_lateral_load_equally():
    bars = (
        create_bar("left", (0, 0), (0, 3)),
        create_bar("top", (0, 3), (4, 3)),
        create_bar("right", (4, 0), (4, 3)),
    )
    joints = [Pin(name, name, None, (x, 0)) for name, x in (("left", 0), ("right", 4))]
    joints += [Weld(name, name, "top", (x, 3)) for name, x in (("left", 0), ("right", 4))]
    release = analyse(Model(bars, (*joints, Force("wind", "top", (0, 3), (8, 0))))).release
    assert [force.force_n for force in release.reactions] == [approx((-4, -6)), approx((-4, 6))]


def test_falling_rod_has_maximum_moment_at_one_third_of_its_length():
    diagram = Simulation(scenes.build_pinned_rod()).diagrams()["rod"]
    assert max(zip(diagram.moment_n_m, diagram.station_m, strict=True)) == approx((G / 27, 1 / 3))


def test_three_redundant_ropes_distribute_load_by_assumed_stiffness():
    ropes = tuple(Rope(x, Anchor(None, (x, 1)), Anchor("weight", (0, 0))) for x in (-1, 0, 1))
    analysis = analyse(Model((Body("weight", (0, 0), 1.0),), ropes))
    assert [spans[0].tension_n for spans in analysis.release.spans.values()] == approx(
        [G / 8**0.5, G / 2, G / 8**0.5]
    )
    assert (analysis.dof, analysis.release.assumed_stiffness) == (0, True)


def test_extreme_mass_ratio_preserves_precision():
    model = scenes.build_double_pendulum((0, -1), (0, -2))
    bodies = (*model.bodies[:2], Body("knee", (0, -1), 1e-3), Body("tip", (0, -2), 1e4))
    (reaction,) = analyse(replace(model, bodies=bodies)).release.reactions
    assert reaction.force_n[1] == approx((1e4 + 1e-3) * G, rel=1e-8)


def test_pendulum_period_scales_from_millimetre_to_kilometre():
    for length in np.logspace(-3, 3, 4).tolist():
        model = Model((create_bar("rod", (0, 0), (length, 0), 1.0),), (Pin("pivot", "rod", None, (0, 0)),))
        assert analyse(model).modes[0].frequency_rad_s == approx(math.sqrt(1.5 * G / length))
        assert scenes.simulate_model(model, 1.933335 / 4 * length**0.5).poses["rod"].angle_rad == approx(
            -math.pi / 2
        )
