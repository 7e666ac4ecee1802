import math
import pickle

import pytest
from pytest import approx

from sketch.physics import Anchor, Body, Launch, Model, Pin, Rope, Simulation, Wrap, analyse
from tests.physics import scenes
from tests.physics.scenes import G, create_bar, create_disc, simulate_model


def build_parallelogram(crank_count, speed):
    bodies = (
        *(create_bar(x, (x, 0), (x, 1), 1.0) for x in range(crank_count)),
        create_bar("top", (0, 1), (crank_count - 1, 1), 1.0),
    )
    pins = [Pin((x, y), x, "top" if y else None, (x, y)) for x in range(crank_count) for y in (0, 1)]
    return Model(bodies, (*pins, Launch("push", 0, (0, 1), (speed, 0))))


def test_trajectory_is_independent_of_frame_rate():
    simulation = Simulation(scenes.build_double_pendulum())
    for _ in range(128):
        simulation.advance(1 / 64)
    assert simulation.get_poses() == simulate_model(scenes.build_double_pendulum(), 2.0).poses


def test_exhausted_budget_shortens_advance_without_changing_trajectory():
    simulation = Simulation(scenes.build_oscillator(stiffness=1e6))
    assert 0 < simulation.advance(0.1, budget_s=0.0) < 0.1
    simulation.advance(0.1 - simulation.time_s)
    assert simulation.measure().springs["spring"].tension_n == approx(G * (1 - math.cos(100)), rel=1e-4)


def test_restore_reproduces_trajectory():
    simulation = Simulation(scenes.build_launched_atwood_machine())
    simulation.advance(0.1)
    saved_state = pickle.loads(pickle.dumps(simulation.state))
    simulation.advance(0.9)
    simulation.restore(saved_state)
    simulation.advance(0.9)
    assert simulation.measure().motions["light"].velocity_m_s[1] == approx(3.374286)


def test_state_resumes_in_model_with_different_stiffness():
    first = Simulation(scenes.build_oscillator())
    first.advance(math.pi / 10)
    second = Simulation(scenes.build_oscillator(stiffness=400.0), first.state)
    second.advance(math.pi / 20)
    assert second.measure().springs["spring"].stretch_m == approx(2 * G / 400 - 2 * G / 100)


def test_state_of_another_model_is_rejected():
    with pytest.raises(ValueError, match="no body 'mass'"):
        Simulation(scenes.build_oscillator(), Simulation(scenes.build_pendulum()).state)


def test_drag_force_saturates_and_its_work_is_counted():
    simulation = Simulation(scenes.build_oscillator(damping=5.0))
    initial_energy = simulation.measure().energy
    simulation.grab("mass", (0, -1))
    simulation.drag((0, -1e6))
    simulation.advance(10.0)
    snapshot = simulation.measure()
    assert snapshot.springs["spring"].tension_n == approx(31 * G)
    simulation.let_go()
    simulation.advance(1.0)
    assert simulation.measure().energy.total_j == approx(initial_energy.total_j)


@pytest.mark.parametrize("cranks", [2, 3])
@pytest.mark.parametrize("speed", [0.7, 5.0])
def test_parallelogram_keeps_its_branch_through_singularities(cranks, speed):
    model = build_parallelogram(cranks, speed)
    snapshot = simulate_model(model, 10.0)
    assert snapshot.poses["top"].angle_rad == approx(0, abs=1e-8)
    assert snapshot.energy.total_j == approx(simulate_model(model, 0.0).energy.total_j)
    assert analyse(model).dof == 1


def test_dragged_parallelogram_passes_singularities():
    simulation = Simulation(build_parallelogram(2, 0.0))
    simulation.grab(0, (0, 1))
    for frame in range(150):
        simulation.drag((math.sin(frame / 20), math.cos(frame / 20)))
        assert simulation.advance(1 / 60) == 1 / 60
    assert simulation.get_poses()[1].angle_rad < -math.tau


def test_falling_chain_conserves_energy():
    snapshot = simulate_model(scenes.build_chain(12), 1.5)
    assert abs(snapshot.energy.total_j) < 1e-6 * 12 * G * 0.6


@pytest.mark.parametrize("guided", [True, False])
def test_mass_stops_at_its_pulley(guided):
    model = scenes.build_atwood_machine(hanging_length=1.0)
    snapshot = simulate_model(model if guided else Model(model.bodies, model.elements[:2]), 3.0)
    assert snapshot.poses["light"].centre == approx((0.2, -0.1))
    assert snapshot.energy.total_j == approx(-3 * G)


def test_block_dropped_on_a_short_spring_does_not_pass_through_it():
    model = scenes.build_oscillator(stiffness=5.0)
    simulation = Simulation(Model(model.bodies, model.elements, -G))
    simulation.advance(2.0)
    assert simulation.measure().springs["spring"].length_m == approx(0.05)


def test_tethered_mass_keeps_its_speed_while_winding_around_post():
    rope = Rope(
        "rope", Anchor(None, (-1, -0.1)), Anchor("ball", (0.1, 3)), (Wrap("post", (0, 0), 0.1, True),)
    )
    bodies = create_disc("post", (0, 0), 0.1, 0.0), Body("ball", (0.1, 3), 1.0, velocity_m_s=(-5, 0))
    snapshot = simulate_model(Model(bodies, (Pin("post", "post", None, (0, 0)), rope), 0.0), 8.0)
    assert math.dist(*snapshot.spans["rope"][1][:2]) == approx(1.0)  # L² = L₀² − 2 r v t
    assert snapshot.spans["rope"][1].tension_n == approx(25)


def test_motor_work_equals_energy_gain():
    initial_energy, final_energy = (
        simulate_model(scenes.build_four_bar(), 0.0).energy,
        simulate_model(scenes.build_four_bar(), 2.0).energy,
    )
    assert final_energy.work_j == approx(
        final_energy.kinetic_j + final_energy.gravity_j - initial_energy.kinetic_j - initial_energy.gravity_j
    )
    assert analyse(scenes.build_four_bar()).dof == 1
