"""Massless nodes, bars and wheels."""

import math

import numpy as np
from pytest import approx
from scipy.linalg import expm

from sketch.physics import (
    Anchor,
    Body,
    Contact,
    Force,
    Guide,
    Hold,
    Launch,
    Model,
    Pin,
    Rope,
    Simulation,
    Wrap,
    analyse,
)
from tests.physics import scenes
from tests.physics.scenes import (
    VERTICAL_RAD,
    G,
    add_elements,
    create_bar,
    create_disc,
    create_spring,
    simulate_model,
)


def build_series_springs(lower, guided=True):
    guides = (Guide("knot", "knot", VERTICAL_RAD), Guide("mass", "mass", VERTICAL_RAD)) if guided else ()
    upper_spring = create_spring("upper", None, (0, 0), "knot", (0, -1), 50.0)
    lower = create_spring("lower", "knot", (0, -1), "mass", (0, -2), *lower)
    return Model((Body("knot", (0, -1)), Body("mass", (0, -2), 1.0)), (upper_spring, lower, *guides))


def build_block_and_tackle(*end_elements):
    wraps = (Wrap("moving", (0.2, -3), 0.2, True), Wrap("fixed", (0.6, 0), 0.2, False))
    wheels = create_disc("moving", (0.2, -3), 0.2, 0.0), create_disc("fixed", (0.6, 0), 0.2, 0.0)
    rope = Rope("rope", Anchor(None, (0, 0)), Anchor("end", (0.8, -2)), wraps)
    pins = Pin("axle", "fixed", None, (0.6, 0)), Pin("hook", "load", "moving", (0.2, -3))
    return Model(
        (*wheels, Body("load", (0.2, -3), 1.0), Body("end", (0.8, -2))),
        (rope, *pins, Guide("load", "load", VERTICAL_RAD), *end_elements),
    )


def test_springs_in_series_have_equivalent_stiffness():
    model = build_series_springs((50.0,))
    analysis, snapshot = analyse(model), simulate_model(model, 1.0)
    assert (analysis.dof, [mode.frequency_rad_s for mode in analysis.modes]) == (1, approx([5]))
    assert analysis.modes[0].shape["knot"][1] == approx(0.5)
    assert snapshot.poses["mass"].centre[1] == approx(-2 - G / 25 * (1 - math.cos(5)))
    assert snapshot.motions["knot"].acceleration_m_s2[1] == approx(-G / 2 * math.cos(5))


def test_swinging_springs_in_series_stay_collinear():
    model = add_elements(build_series_springs((50.0,), guided=False), Launch("push", "mass", (0, -2), (1, 0)))
    snapshot = simulate_model(model, 1.0)
    assert snapshot.poses["knot"].centre == approx(np.array(snapshot.poses["mass"].centre) / 2)
    assert snapshot.energy.total_j == approx(simulate_model(model, 0.0).energy.total_j)
    assert (analyse(model).dof, analyse(model).findings) == (2, ())


def test_spring_and_damper_in_series_creep():
    system_matrix = np.array(
        [[0, 1, 0, 0], [0, 0, -1, G], [0, 50, -50 / 20, 0], [0, 0, 0, 0]]
    )  # state: displacement, speed, tension, 1
    displacement, _, tension, _ = expm(system_matrix)[:, 3]
    snapshot = simulate_model(build_series_springs((0.0, 20.0)), 1.0)
    assert (snapshot.poses["mass"].centre[1], snapshot.springs["lower"].tension_n) == approx(
        (-2 - displacement, tension)
    )


def test_massless_lever_on_spring_balances_load_instantly():
    elements = (
        Pin("pivot", "lever", None, (0, 0)),
        create_spring("spring", None, (1, 1), "lever", (1, 0), 1e4),
    )
    analysis = analyse(
        Model((create_bar("lever", (0, 0), (2, 0)),), (*elements, Force("load", "lever", (2, 0), (0, -10))))
    )
    assert analysis.release.springs["spring"].tension_n == approx(20, rel=1e-4)
    assert (analysis.dof, analysis.modes, analysis.findings) == (1, (), ())


def test_hold_carries_half_the_load_of_movable_pulley():
    analysis = analyse(build_block_and_tackle(Hold("hand", "end")))
    (hold_reaction,) = [force for force in analysis.release.reactions if force.kind == "hand"]
    assert (analysis.dof, hold_reaction.force_n, analysis.findings) == (0, approx((0, -G / 2)), ())


def test_hold_keeps_rope_end_at_dragged_position():
    simulation = Simulation(build_block_and_tackle(Hold("hand", "end")))
    simulation.grab("end", (0.8, -2))
    for frame in range(90):
        simulation.drag((0.8, -2 - min(frame / 60, 1)))
        simulation.advance(1 / 60)
    simulation.let_go()
    simulation.advance(1.0)
    poses = simulation.get_poses()
    assert poses["end"].centre[1] == approx(-3, abs=0.02)
    assert poses["load"].centre[1] + 3 == approx((-2 - poses["end"].centre[1]) / 2)


def test_rope_pulled_by_a_force_stays_taut_when_its_load_hits_a_ceiling():
    model = build_block_and_tackle(Force("pull", "end", (0.8, -2), (0, -10)))
    model = add_elements(
        model, scenes.Ground("ceiling", ((9, -2), (-9, -2))), Contact("top", "moving", "ceiling")
    )
    assert simulate_model(model, 0.1).motions["load"].acceleration_m_s2[1] == approx(20 - G)
    snapshot = simulate_model(model, 2.0)
    assert (snapshot.poses["load"].centre[1], snapshot.contact_patches[0].normal_n) == approx((-2.2, 20 - G))


def test_rope_over_massless_wheel_goes_slack_on_both_sides_then_taut():
    model = add_elements(
        scenes.build_atwood_machine(wheel_mass=0.0), Launch("kick", "light", (0.2, -5), (0, 2))
    )
    assert [span.tension_n for span in simulate_model(model, 0.05).spans["rope"]] == approx([0, 0], abs=1e-6)
    assert simulate_model(model, 1.0).motions["light"].velocity_m_s[1] == approx((2 + G) / 3)


def test_rope_and_spring_in_series_conserve_energy():
    rope = Rope("rope", Anchor(None, (0, 0)), Anchor("knot", (0, -1)), slack_m=0.5)
    model = build_series_springs((50.0,))
    model = Model(model.bodies, (rope, *model.elements[1:]))
    snapshot = simulate_model(model, 3.0)
    assert snapshot.energy.lost_j < 1e-5
    assert snapshot.energy.total_j == approx(-2 * G)


def test_unbalanced_massless_lever_reports_massless_finding():
    model = Model(
        (create_bar("lever", (0, 0), (2, 0)),),
        (Pin("pivot", "lever", None, (0, 0)), Force("load", "lever", (2, 0), (0, -10))),
    )
    analysis = analyse(model)
    assert [(finding.kind, finding.bodies) for finding in analysis.findings] == [("massless", ("lever",))]
    assert (analysis.dof, analysis.release.forces) == (1, ())
    assert Simulation(model).advance(1.0) == 0


def test_massless_joint_faults_when_links_become_collinear():
    model = scenes.build_double_pendulum(tip=(0, -1.6))
    simulation = Simulation(
        Model((*model.bodies[:2], Body("knee", (0.6, -0.8)), model.bodies[3]), model.elements)
    )
    assert simulation.advance(1.0) == approx(math.sqrt(0.8 / G), abs=1e-3)
    assert simulation.fault.kind == "massless"
