"""Mechanisms on one page are solved as separate islands until they meet."""

import math

import pytest
from pytest import approx

from sketch.physics import Anchor, Body, Contact, Force, Ground, Guide, Model, Simulation, Spring, analyse
from sketch.physics.partition import Partition
from tests.physics.scenes import (
    FLOOR,
    VERTICAL_RAD,
    G,
    create_box,
    create_disc,
    create_spring,
    simulate_model,
)


def build_disc_oscillator(body_id, x, stiffness=100.0):
    """Return the body and the elements of a disc on a vertical spring."""
    suspension_spring = create_spring(body_id, None, (x, 3), body_id, (x, 2), stiffness)
    return create_disc(body_id, (x, 2), 0.2), (suspension_spring, Guide(body_id, body_id, VERTICAL_RAD))


def combine_mechanisms(*mechanisms):
    """Return one model of `mechanisms`, in which every body collides with every other and with the floor."""
    bodies = tuple(body for body, _ in mechanisms)
    contacts = [
        Contact((body.id, other.id), body.id, other.id, restitution=0.0 if other is FLOOR else 1.0)
        for n, body in enumerate(bodies)
        for other in (*bodies[:n], FLOOR)
    ]
    return Model(bodies, (FLOOR, *contacts, *(element for _, elements in mechanisms for element in elements)))


def build_head_on_collision():
    projectile = create_disc("thrown", (0, 0.2), 0.2, velocity_m_s=(30, 0))
    return combine_mechanisms(
        (projectile, ()), (create_disc("struck", (10, 0.2), 0.2), ()), build_disc_oscillator("bystander", -5)
    )


def test_distant_mechanisms_form_separate_islands_without_mutual_contacts():
    islands = Partition(
        combine_mechanisms(*(build_disc_oscillator(n, 3 * n) for n in range(5)))
    ).islands.values()
    assert [(len(island.bodies), len(island.elements)) for island in islands] == [(1, 2)] * 5


def test_island_trajectory_is_independent_of_other_islands():
    first_snapshot, second_snapshot = (
        simulate_model(
            combine_mechanisms(build_disc_oscillator("a", 0), build_disc_oscillator("b", 5, k)), 2.0
        )
        for k in (50, 5000)
    )
    assert first_snapshot.poses["a"] == second_snapshot.poses["a"]


def test_collision_between_distant_islands_occurs_at_exact_time():
    snapshot = simulate_model(build_head_on_collision(), 1.0)
    assert snapshot.poses["thrown"].centre[0] == approx(9.6, abs=1e-5)
    assert snapshot.poses["struck"].centre[0] == approx(10 + 30 - 9.6, abs=1e-5)


@pytest.mark.parametrize("frames", [7, 60])
def test_island_merge_is_independent_of_frame_rate(frames):
    simulation = Simulation(build_head_on_collision())
    for _ in range(frames):
        simulation.advance(1 / frames)
    assert simulation.get_poses()["struck"].centre == approx(
        simulate_model(build_head_on_collision(), 1.0).poses["struck"].centre, abs=1e-12
    )


def test_island_merge_preserves_lost_energy():
    model = combine_mechanisms(
        (create_disc("dropped", (0, 4), 0.2, velocity_m_s=(2, 0)), ()), (create_box("box", (4, 0.2)), ())
    )
    simulation = Simulation(model)
    total_j = simulation.measure().energy.total_j
    simulation.advance(3.0)
    resumed_snapshot = Simulation(model, simulation.state).measure()
    assert resumed_snapshot.motions["box"].velocity_m_s[0] == approx(2)
    assert (resumed_snapshot.energy.lost_j, resumed_snapshot.energy.total_j) == approx((3.8 * G, total_j))


def test_dragged_body_collides_with_another_island():
    simulation = Simulation(
        combine_mechanisms((create_box("held", (0, 0.2)), ()), (create_box("pushed", (3, 0.2)), ()))
    )
    simulation.advance(1.0)
    assert simulation.is_still
    simulation.grab("held", (0, 0.2))
    for n in range(240):
        simulation.drag((n / 60, 0.2))
        simulation.advance(1 / 60)
    dragged_x, pushed_x = (pose.centre[0] for pose in simulation.get_poses().values())
    assert dragged_x == approx(3.9, abs=0.1) and pushed_x >= dragged_x + 0.4 - 1e-6


def test_identical_mechanisms_have_uncoupled_modes():
    modes = analyse(combine_mechanisms(*(build_disc_oscillator(n, 3 * n) for n in range(3)))).modes
    moving_bodies = sorted(
        [body_id for body_id, displacement in mode.shape.items() if any(displacement)] for mode in modes
    )
    assert moving_bodies == [[0], [1], [2]]


def test_equilibrium_search_merges_falling_box_with_spring_mounted_tray():
    tray = (
        create_box("tray", (0, 1), width=1),
        (create_spring("leg", None, (0, 0), "tray", (0, 1)), Guide(1, "tray", VERTICAL_RAD)),
    )
    analysis = analyse(
        combine_mechanisms(tray, (create_box("load", (0, 6)), (Guide(2, "load", VERTICAL_RAD),)))
    )
    assert analysis.equilibrium.poses["tray"].centre[1] == approx(1 - 2 * G / 100)
    assert [mode.frequency_rad_s for mode in analysis.modes] == approx([math.sqrt(50)])


@pytest.mark.parametrize("x", [0.45, 30])
def test_mechanism_keeps_its_mode_when_neighbour_has_no_equilibrium(x):
    rocket = create_box("rocket", (x, 2)), (Force("thrust", "rocket", (x, 2), (0, 50)),)
    analysis = analyse(combine_mechanisms(build_disc_oscillator("a", 0), rocket))
    assert analysis.equilibrium is None
    assert [mode.frequency_rad_s for mode in analysis.modes] == approx([10])


@pytest.mark.parametrize("count", [0, 2])
def test_spring_between_fixed_anchors_is_measured(count):
    stretched_spring = Spring("taut", Anchor(None, (0, 9)), Anchor(None, (2, 9)), 10.0, rest_length_m=1.0)
    model = Model(
        tuple(Body(n, (n, 0), 1.0) for n in range(count)), (stretched_spring, Ground("g", ((0, 0), (1, 0))))
    )
    assert (
        simulate_model(model, 1.0).springs["taut"].tension_n
        == analyse(model).release.springs["taut"].tension_n
        == 10
    )
