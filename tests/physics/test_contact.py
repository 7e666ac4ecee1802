import math
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from sketch.physics import (
    Anchor,
    Body,
    Contact,
    Force,
    Ground,
    Guide,
    Launch,
    Model,
    Motor,
    Pin,
    Polygon,
    Rope,
    Simulation,
    Slider,
    Wrap,
    analyse,
)
from tests.physics.scenes import (
    FLOOR,
    G,
    add_elements,
    create_bar,
    create_box,
    create_disc,
    create_spring,
    find_zero_crossing_time,
    simulate_model,
)

TABLE = Ground("table", ((-5, 0), (0, 0), (0, -1), (20, -1)))


def build_contact_model(ground, *bodies, friction=0.0, restitution=0.0):
    """Return a model with a contact between every pair of `bodies`, and between each body and `ground`."""
    ids = [body.id for body in bodies] + [ground.id]
    pairs = [(first_id, second_id) for i, first_id in enumerate(ids) for second_id in ids[i + 1 :]]
    return Model(bodies, (ground, *(Contact(pair, *pair, friction, restitution) for pair in pairs)))


def build_ladder(friction):
    corner = Ground("wall", ((0, 5), (0, 0))), Ground("floor", ((0, 0), (9, 0)))
    contacts = Contact("wall", "ladder", "wall"), Contact("floor", "ladder", "floor", friction)
    return Model((create_bar("ladder", (1, 0), (0, 3**0.5), 1.0),), (*corner, *contacts))


def test_sliding_box_stops_at_coulomb_stopping_distance():
    snapshot = simulate_model(
        build_contact_model(FLOOR, create_box("box", (0, 0.2), velocity_m_s=(3, 0)), friction=0.3), 3.0
    )
    assert snapshot.poses["box"].centre == approx((9 / (2 * 0.3 * G), 0.2))
    assert snapshot.energy.lost_j == approx(4.5)
    assert not snapshot.contact_patches[0].sliding


def test_sliding_disc_transitions_to_rolling_at_two_thirds_of_its_speed():
    snapshot = simulate_model(
        build_contact_model(FLOOR, create_disc("disc", (0, 0.2), 0.2, velocity_m_s=(3, 0)), friction=0.2), 2.0
    )
    assert (snapshot.motions["disc"].velocity_m_s[0], snapshot.motions["disc"].spin_rad_s) == approx((2, -10))


def test_coulomb_damped_oscillator_decays_linearly_then_sticks():
    model = build_contact_model(FLOOR, create_box("box", (0, 0.2), velocity_m_s=(2, 0)), friction=0.2)
    model = add_elements(model, create_spring("spring", None, (-2, 0.2), "box", (-0.2, 0.2)))
    dead_band = 0.2 * G / 100
    amplitude = math.hypot(0.2, dead_band) - dead_band
    while abs(amplitude) > dead_band:
        amplitude = -(amplitude - math.copysign(2 * dead_band, amplitude))
    assert simulate_model(model, 5.0).poses["box"].centre[0] == approx(amplitude, abs=1e-7)
    assert [mode.frequency_rad_s for mode in analyse(model).modes] == approx([10])


def test_bouncing_ball_loses_height_by_restitution_and_stops():
    model = build_contact_model(FLOOR, create_disc("ball", (0, 1.2), 0.2), restitution=0.8)
    fall_time_s = math.sqrt(2 / G)
    assert simulate_model(model, 1.8 * fall_time_s).poses["ball"].centre[1] == approx(0.2 + 0.64)
    final_snapshot = simulate_model(model, 6.0)
    assert (
        final_snapshot.poses["ball"].centre[1],
        final_snapshot.contact_patches[0].normal_n,
        final_snapshot.energy.lost_j,
    ) == approx((0.2, G, G))


def test_fast_small_ball_does_not_tunnel_through_another():
    balls = create_disc("fast", (0, 0.01), 0.01, velocity_m_s=(20, 0)), create_disc("still", (3, 0.01), 0.01)
    snapshot = simulate_model(build_contact_model(FLOOR, *balls, restitution=1.0), 0.5)
    assert [snapshot.motions[name].velocity_m_s[0] for name in ("fast", "still")] == approx([0, 20], abs=1e-6)


def test_newtons_cradle_transfers_impulse_to_last_ball():
    balls = [
        create_disc(0, (-1, 0.1), 0.1, velocity_m_s=(2, 0)),
        *(create_disc(i, (0.2 * i, 0.1), 0.1) for i in (1, 2, 3)),
    ]
    snapshot = simulate_model(build_contact_model(FLOOR, *balls, restitution=1.0), 1.0)
    assert [snapshot.motions[i].velocity_m_s[0] for i in range(4)] == approx([0, 0, 0, 2], abs=1e-6)


@pytest.mark.parametrize(("restitution", "speeds"), [(0.0, [0.5, 0.5]), (1.0, [-1, 1])])
def test_boxes_of_equal_height_collide(restitution, speeds):
    boxes = create_box("a", (0, 0.2), velocity_m_s=(2, 0)), create_box("b", (1, 0.2), mass=3.0)
    snapshot = simulate_model(build_contact_model(FLOOR, *boxes, restitution=restitution), 1.0)
    assert [snapshot.motions[name].velocity_m_s[0] for name in "ab"] == approx(speeds)


def test_stack_of_equal_boxes_stays_in_equilibrium():
    model = build_contact_model(FLOOR, *(create_box(i, (0, 0.2 + 0.4 * i)) for i in range(5)), friction=0.5)
    snapshot = simulate_model(model, 10.0)
    assert sorted(patch.normal_n for patch in snapshot.contact_patches) == approx(
        [G * n for n in range(1, 6)]
    )
    assert snapshot.poses[4].centre == approx((0, 1.8), abs=1e-9)
    assert not snapshot.assumed_stiffness


@pytest.mark.parametrize(("pull", "upper", "lower"), [(3.0, 1.5, 1.5), (12.0, 0.3 * G, 12 - 0.3 * G)])
def test_stacked_box_sticks_to_pulled_box_up_to_friction_limit(pull, upper, lower):
    contacts = Contact("under", "lower", "floor"), Contact("between", "upper", "lower", 0.3)
    bodies = create_box("lower", (0, 0.2), 2.0), create_box("upper", (0, 0.6))
    snapshot = simulate_model(
        Model(bodies, (FLOOR, *contacts, Force("pull", "lower", (1, 0.2), (pull, 0)))), 0.2
    )
    assert [snapshot.motions[name].acceleration_m_s2[0] for name in ("upper", "lower")] == approx(
        [upper, lower]
    )


def test_sliding_block_accelerates_a_free_wedge():
    wedge = Body("wedge", (2 / 3, 2 / 3), 2.0, 1.0, Polygon(((0, 0), (2, 0), (0, 2))))
    block = create_box("block", (1 + 0.2 / 2**0.5, 1 + 0.2 / 2**0.5), angle_rad=-math.pi / 4)
    assert simulate_model(build_contact_model(FLOOR, wedge, block), 0.2).motions["wedge"].acceleration_m_s2[
        0
    ] == approx(-G * 0.5 / 2.5)


def test_non_rotating_box_falls_when_its_rear_corner_leaves_the_table():
    model = add_elements(
        build_contact_model(TABLE, create_box("box", (-1, 0.2), velocity_m_s=(2, 0))), Guide("level", "box")
    )
    assert simulate_model(model, 0.9).poses["box"].centre == approx((0.8, 0.2 - G * 0.3**2 / 2), abs=1e-5)
    assert simulate_model(model, 2.0).poses["box"].centre == approx((3, -0.8))


@pytest.mark.parametrize("friction", [0.0, 0.2, 1.5])
def test_box_falls_off_table_and_stops_on_a_face(friction):
    model = build_contact_model(
        TABLE, create_box("box", (-0.3, 0.2), 0.6, velocity_m_s=(1 + 3 * friction, 0)), friction=friction
    )
    start, snapshot = simulate_model(model, 0.0), simulate_model(model, 5.0)
    assert math.remainder(snapshot.poses["box"].angle_rad, math.pi / 2) == approx(0, abs=1e-6)
    assert snapshot.poses["box"].centre[1] in (approx(-0.8), approx(-0.7))
    assert snapshot.energy.total_j == approx(start.energy.total_j)


def test_centre_of_pressure_shifts_to_balance_applied_moment():
    model = add_elements(
        build_contact_model(FLOOR, create_box("box", (0, 0.2)), friction=0.9),
        Force("push", "box", (-0.2, 0.4), (2, 0)),
    )
    (patch,) = simulate_model(model, 0.0).contact_patches
    assert (patch.at[0], patch.normal_n, patch.friction_n) == approx((0.8 / G, G, -2))


def test_ladder_reports_required_floor_friction():
    analysis = analyse(build_ladder(math.inf))
    wall, floor = analysis.release.contact_patches
    assert (wall.normal_n, floor.friction_needed) == approx((G / 2 / 3**0.5, 0.5 / 3**0.5))
    assert analysis.findings == ()


def test_frictionless_ladder_leaves_wall_at_two_thirds_of_its_height():
    model = build_ladder(0.0)
    separation_time_s = find_zero_crossing_time(
        model, lambda snapshot: len(snapshot.contact_patches) - 1.5, 0.1, 0.65
    )
    assert simulate_model(model, separation_time_s).poses["ladder"].centre[1] == approx(3**0.5 / 3)


def test_disc_rolling_in_polyline_bowl_conserves_energy():
    angles = np.radians(np.arange(-85, 86, 10))
    radius = 2 / math.cos(math.radians(5))
    bowl = Ground("bowl", tuple((radius * math.sin(a), -radius * math.cos(a)) for a in angles))
    model = build_contact_model(
        bowl, create_disc("disc", (1.8 * math.sin(0.7), -1.8 * math.cos(0.7)), 0.2), friction=1.0
    )
    assert simulate_model(model, 5.0).energy.lost_j < 1e-5
    assert [mode.frequency_rad_s for mode in analyse(model).modes] == approx([math.sqrt(2 * G / 3 / 1.8)])


def test_disc_leaves_frictionless_dome_at_two_thirds_of_its_height():
    dome, start = create_disc("dome", (0, 0), 0.9), (math.sin(0.1), math.cos(0.1))
    model = Model(
        (dome, create_disc("disc", start, 0.1)),
        (Pin("pin", "dome", None, (0, 0)), Contact("on", "disc", "dome")),
    )
    separation_time_s = find_zero_crossing_time(
        model, lambda snapshot: len(snapshot.contact_patches) - 0.5, 0.1, 1.2
    )
    assert simulate_model(model, separation_time_s).poses["disc"].centre[1] == approx(2 / 3 * start[1])


@pytest.mark.parametrize("height", [0.19, 0.2005])
def test_box_within_seating_distance_is_moved_onto_floor(height):
    release = analyse(build_contact_model(FLOOR, create_box("box", (0, height)))).release
    assert (release.poses["box"].centre[1], release.contact_patches[0].normal_n) == approx((0.2, G))


def test_balanced_seesaw_carries_both_boxes():
    bodies = (
        create_bar("plank", (-2, 0), (2, 0), radius_m=0.05),
        create_box("left", (-1.5, 0.25)),
        create_box("right", (1.5, 0.25)),
    )
    contacts = Contact("left", "left", "plank"), Contact("right", "right", "plank")
    analysis = analyse(Model(bodies, (Pin("fulcrum", "plank", None, (0, 0)), *contacts)))
    assert analysis.release.reactions[0].force_n == approx((0, 2 * G))
    assert min(analysis.diagrams["plank"].moment_n_m) == approx(-1.5 * G)


def test_painleve_paradox_resolves_by_impulse_without_fault():
    rod = create_bar("rod", (0, 0), (-0.45, 0.9), 1.0)
    rod = Body(rod.id, rod.centre, 1.0, rod.inertia_kg_m2, rod.shape, (3.0, 0.0))
    simulation = Simulation(build_contact_model(FLOOR, rod, friction=3.0))
    start = simulation.measure().energy
    assert simulation.advance(3.0) == 3.0
    assert simulation.measure().energy.total_j == approx(start.total_j)


def test_seating_preserves_ladder_angle():
    model = replace(
        build_ladder(math.inf), bodies=(create_bar("ladder", (1.015, -0.01), (0.015, 3**0.5 - 0.01), 1.0),)
    )
    assert analyse(model).release.contact_patches[0].normal_n == approx(G / 2 / 3**0.5)


def test_launched_disc_with_infinite_friction_starts_rolling():
    model = add_elements(
        build_contact_model(FLOOR, create_disc("disc", (0, 0.2), 0.2), friction=math.inf),
        Launch("push", "disc", (0, 0.2), (3, 0)),
    )
    motion = simulate_model(model, 0.5).motions["disc"]
    assert (motion.velocity_m_s[0], motion.spin_rad_s) == approx((3, -15))


@pytest.mark.parametrize("lift", [0.0, 2 * G])
def test_slider_friction_stops_collar_for_either_normal_direction(lift):
    rod = Slider("rod", "collar", None, (0, 0), 0.0, friction=0.25)
    model = Model(
        (create_box("collar", (0, 0), velocity_m_s=(2, 0)),),
        (rod, Force("lift", "collar", (0, 0), (0, lift))),
    )
    (reaction,) = simulate_model(model, 0.1).reactions
    assert reaction.force_n == approx((-G / 4, G - lift))
    assert simulate_model(model, 2.0).poses["collar"].centre == approx((8 / G, 0), abs=1e-7)
    assert analyse(model).dof == 1


def test_motor_work_equals_slider_crank_friction_loss():
    bodies = (
        create_bar("crank", (0, 0), (0, 0.5)),
        create_bar("rod", (0, 0.5), (1.2, 0)),
        create_box("box", (1.2, 0)),
    )
    pins = Pin(0, "crank", None, (0, 0)), Pin(1, "rod", "crank", (0, 0.5)), Pin(2, "box", "rod", (1.2, 0))
    slider = Slider("slider", "box", None, (1.2, 0), 0.0, friction=0.3)
    energy = simulate_model(
        Model(bodies, (*pins, slider, Motor("motor", "crank", None, 4 * math.pi))), 1.0
    ).energy
    assert energy.work_j == approx(energy.lost_j)
    assert energy.lost_j > 0.3 * G * 4


def test_zero_radius_rod_sliding_on_floor_stops_at_wall():
    corner = Ground("corner", ((0, 2), (0, 0), (5, 0)))
    rod = replace(create_bar("rod", (1, 0), (2, 0), 1.0), velocity_m_s=(-2, 0))
    assert simulate_model(build_contact_model(corner, rod), 2.0).poses["rod"].centre == approx(
        (0.5, 0), abs=1e-7
    )


def test_box_pulled_over_table_with_friction_stops_when_weight_lands():
    bodies = (
        create_box("box", (-2, 0.2)),
        create_disc("wheel", (0.1, 0.1), 0.1, 0.0),
        create_box("weight", (0.2, -0.7)),
    )
    rope = Rope(
        "rope",
        Anchor("box", (-1.8, 0.2)),
        Anchor("weight", (0.2, -0.5)),
        (Wrap("wheel", (0.1, 0.1), 0.1, False),),
    )
    guides = Guide("box", "box"), Guide("weight", "weight", math.pi / 2)
    table = Ground("table", ((-5, 0), (0, 0), (0, -2), (3, -2)))
    contacts = (Contact(name, name, "table", 0.3) for name in ("box", "weight"))
    model = Model(bodies, (table, rope, Pin("axle", "wheel", None, (0.1, 0.1)), *guides, *contacts))
    assert simulate_model(model, 0.5).motions["box"].acceleration_m_s2[0] == approx(0.35 * G)
    snapshot = simulate_model(model, 3.0)
    assert (snapshot.energy.kinetic_j, snapshot.poses["weight"].centre[1]) == approx((0, -1.8), abs=1e-9)
    assert snapshot.poses["box"].centre[0] > -0.5


def test_small_box_in_large_model_lands_without_chatter():
    dropped_box = create_box("box", (0, 0.1), 0.1, 0.05, angle_rad=0.2, velocity_m_s=(2, 0))
    long_spring = create_spring("tie", None, (40, 0), "box", (0, 0.1), stiffness=0.0)
    snapshot = simulate_model(
        Model((dropped_box,), (FLOOR, Contact("contact", "box", "floor"), long_spring)), 0.3
    )
    assert snapshot.contact_patches[0].normal_n == approx(G)
