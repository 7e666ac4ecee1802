import math
from dataclasses import replace

import pytest
from pytest import approx

from sketch.physics import (
    Anchor,
    Body,
    Contact,
    Force,
    Launch,
    Model,
    Motor,
    Pin,
    Rope,
    Simulation,
    Torque,
    analyse,
)
from tests.physics import scenes
from tests.physics.scenes import G, add_elements, create_bar, create_box, create_roller, simulate_model


def summarize_findings(model):
    return [(finding.kind, finding.bodies[:1]) for finding in analyse(model).findings]


def test_empty_model_has_zero_dof_and_advances():
    assert (analyse(Model()).dof, Simulation(Model()).advance(1.0)) == (0, 1.0)


def test_box_in_mid_air_is_unsupported():
    model = scenes.build_pendulum()
    assert summarize_findings(replace(model, bodies=(*model.bodies, create_box("box", (3, 0))))) == [
        ("unsupported", ("box",))
    ]


def test_box_above_floor_has_equilibrium_on_floor():
    analysis = analyse(
        Model((create_box("box", (0, 2), angle_rad=0.3),), (scenes.FLOOR, Contact("on", "box", "floor")))
    )
    assert (analysis.dof, analysis.findings, analysis.modes) == (3, (), ())
    assert analysis.equilibrium.poses["box"].centre[1] == approx(0.2)


def test_inverted_pendulum_is_unstable_and_has_mode_at_lower_equilibrium():
    model = scenes.build_pendulum(math.pi)
    assert [kind for kind, _ in summarize_findings(model)] == ["unstable"]
    assert analyse(model).modes[0].frequency_rad_s == approx(G**0.5)


def test_torque_exceeding_gravity_moment_has_no_equilibrium():
    assert summarize_findings(
        add_elements(scenes.build_pinned_rod(), Torque("twist", "rod", (0, 0), 6.0))
    ) == [("no_equilibrium", ("rod",))]


def test_unequal_atwood_masses_have_no_equilibrium():
    (finding,) = analyse(scenes.build_atwood_machine()).findings
    assert (finding.kind, finding.bodies) == ("no_equilibrium", ("wheel", "light"))


def test_equal_atwood_masses_have_neutral_equilibrium_and_no_modes():
    analysis = analyse(scenes.build_atwood_machine(heavy_mass=1.0))
    assert (analysis.dof, analysis.modes, analysis.findings) == (1, (), ())


def test_free_pair_of_masses_vibrates_about_its_centre():
    bodies = Body("a", (0, 0), 1.0), Body("b", (1, 0), 3.0)
    (mode,) = analyse(
        Model(bodies, (scenes.create_spring("spring", "a", (0, 0), "b", (1, 0), 75.0),), 0.0)
    ).modes
    assert (mode.frequency_rad_s, mode.shape["b"][0] / mode.shape["a"][0]) == approx((10, -1 / 3))


def test_equilibrium_search_converges_for_very_low_stiffness():
    assert analyse(scenes.build_oscillator(stiffness=0.001)).modes[0].frequency_rad_s == approx(0.001**0.5)


def test_massless_beam_on_two_rollers_is_loose_but_has_reactions():
    model = scenes.build_simply_supported_beam()
    model = replace(model, elements=(create_roller("left", "beam", (0, 0)), *model.elements[1:]))
    assert summarize_findings(model) == [("loose", ("beam",))]
    assert [force.force_n[1] for force in analyse(model).release.reactions] == approx([8e3, 4e3])


def test_motor_on_a_rigid_truss_is_locked():
    assert summarize_findings(add_elements(scenes.build_truss(), Motor("motor", "left", None, 1.0))) == [
        ("locked", ("left",))
    ]


def test_launch_along_a_pendulums_rod_is_locked():
    assert summarize_findings(
        add_elements(scenes.build_pinned_rod(), Launch("push", "rod", (1, 0), (1, 0)))
    ) == [("locked", ("rod",))]


def test_motor_locks_at_rocker_limit_position():
    model = scenes.build_four_bar()
    simulation = Simulation(
        replace(model, elements=(*model.elements[:-1], Motor("motor", "rocker", None, 1.0)))
    )
    rotation_rad = simulation.advance(5.0)
    assert math.degrees(rotation_rad + math.atan2(63**0.5 / 4, 0.25)) == approx(138.5904, abs=1e-3)
    assert simulation.fault.kind == "locked"


def test_weight_on_horizontal_taut_rope_is_locked_and_reports_no_tension():
    ropes = tuple(Rope(x, Anchor(None, (x, 0)), Anchor("weight", (0, 0))) for x in (-1, 1))
    model = Model((Body("weight", (0, 0), 1.0),), ropes)
    assert summarize_findings(model) == [("locked", ("weight",))]
    assert simulate_model(model, 0.0).spans == {}


@pytest.mark.parametrize(
    ("model", "expected_message"),
    [
        (Model((Body("a", (0, math.nan)),)), "Body 'a' cannot have nan for centre"),
        (Model((Body("a", (0, 0), -1.0),)), "cannot have -1.0 for mass_kg"),
        (Model((Body("a", (0, 0)), Body("a", (1, 0)))), "given 2 times"),
        (Model((), (Pin("pin", "a", None, (0, 0)),)), "names a body 'a'"),
        (Model((create_bar("a", (0, 0), (0, 0)),)), "zero length"),
        (Model((Body("a", (0, 0)),), (scenes.FLOOR, Contact("on", "a", "floor"))), "needs a shape"),
        (
            add_elements(scenes.build_pendulum(), Force("push", "bob", (1, 0), (math.inf, 0))),
            "cannot have inf for force_n",
        ),
        (Model(tuple(Body(i, (i, 0)) for i in range(401))), "limit is 400"),
    ],
)
def test_validation_error_names_the_invalid_value(model, expected_message):
    with pytest.raises(ValueError, match=expected_message):
        analyse(model)
