"""Compares results with textbook values, to their printed precision or one part per million."""

import math

import numpy as np
import pytest

from sketch.physics import Force, Simulation, analyse
from tests.physics import scenes
from tests.physics.scenes import G, add_elements, find_zero_crossing_time, simulate_model


def approx_to_digits(expected, digits=6):
    return pytest.approx(expected, rel=1e-6, abs=0.5 * 10.0**-digits)


def compute_frequencies(model):
    return [mode.frequency_rad_s for mode in analyse(model).modes]


def get_tensions(snapshot):
    return [span.tension_n for span in snapshot.spans["rope"]]


def test_simple_pendulum_matches_textbook():
    model = scenes.build_pendulum()
    assert [math.tau / w for w in compute_frequencies(model)] == approx_to_digits([2.006067])
    quarter_period_s = find_zero_crossing_time(
        model, lambda snapshot: snapshot.poses["bob"].centre[0], 0.4, 0.8
    )
    assert 4 * quarter_period_s == approx_to_digits(2.367842)
    simulation = Simulation(model)
    simulation.advance(quarter_period_s)
    assert simulation.diagrams()["rod"].axial_n[0] == approx_to_digits(3 * G)


def test_pinned_uniform_rod_matches_textbook():
    model = scenes.build_pinned_rod()
    assert [math.tau / w for w in compute_frequencies(model)] == approx_to_digits([1.637947])
    quarter_period_s = find_zero_crossing_time(
        model, lambda snapshot: snapshot.poses["rod"].centre[0], 0.3, 0.7
    )
    assert 4 * quarter_period_s == approx_to_digits(1.933335)
    assert analyse(model).release.reactions[0].force_n == approx_to_digits((0, G / 4))
    assert simulate_model(model, quarter_period_s).reactions[0].force_n == approx_to_digits((0, 2.5 * G))


def test_atwood_machine_with_wheel_inertia_matches_textbook():
    analysis = analyse(scenes.build_atwood_machine())
    assert analysis.release.motions["light"].acceleration_m_s2 == approx_to_digits((0, 2.802857))
    assert get_tensions(analysis.release) == approx_to_digits([14.014286, 12.612857])
    assert (analysis.dof, analysis.modes) == (1, ())


def test_movable_pulley_with_massless_wheels_matches_textbook():
    analysis = analyse(scenes.build_movable_pulley(0.0))
    assert analysis.release.motions["load"].acceleration_m_s2 == approx_to_digits((0, G / 8))
    assert get_tensions(analysis.release) == approx_to_digits([22.0725] * 3)
    assert analysis.dof == 1


def test_movable_pulley_with_wheel_inertia_matches_textbook():
    snapshot = simulate_model(scenes.build_movable_pulley(1.0), 1.0)
    assert snapshot.motions["load"].velocity_m_s == approx_to_digits((0, 1.060541))
    assert get_tensions(snapshot) == approx_to_digits([21.4759, 22.0062, 23.0668], 4)


def test_launched_atwood_rope_becomes_taut_at_expected_time():
    model = scenes.build_launched_atwood_machine()
    assert get_tensions(simulate_model(model, 0.2265255))[1] == 0
    assert get_tensions(simulate_model(model, 0.2265265))[1] == approx_to_digits(12.612857)
    assert simulate_model(model, 1.0).motions["light"].velocity_m_s[1] == approx_to_digits(3.374286)


def test_rope_pendulum_goes_slack_at_expected_angle():
    model = scenes.build_rope_pendulum()
    slack_time_s = find_zero_crossing_time(model, lambda snapshot: get_tensions(snapshot)[0] - 1e-9, 0.3, 0.7)
    x, y = simulate_model(model, slack_time_s).poses["bob"].centre
    assert math.degrees(math.atan2(x, -y)) == approx_to_digits(109.471, 3)
    assert simulate_model(model, slack_time_s + 0.2).spans["rope"][0].slack_m > 0.001


def test_undamped_oscillator_matches_textbook():
    analysis = analyse(scenes.build_oscillator())
    assert math.tau / analysis.modes[0].frequency_rad_s == approx_to_digits(0.628319)
    assert analysis.equilibrium.springs["spring"].stretch_m == approx_to_digits(0.0981)


def test_damped_oscillator_matches_textbook():
    model = scenes.build_oscillator(damping=2.0)
    period = find_zero_crossing_time(
        model, lambda snapshot: snapshot.motions["mass"].velocity_m_s[1], 0.5, 0.8
    )
    assert math.tau / period == approx_to_digits(9.949874)
    assert math.log(
        0.0981 / (0.0981 - simulate_model(model, period).springs["spring"].stretch_m)
    ) == approx_to_digits(0.631484)


def test_oscillator_amplitude_at_resonance_matches_textbook():
    snapshot = simulate_model(
        add_elements(scenes.build_oscillator(damping=2.0), Force("drive", "mass", (0, -1), (0, 1), 10.0)),
        20.0,
    )
    amplitude = math.hypot(
        snapshot.springs["spring"].stretch_m - 0.0981, snapshot.motions["mass"].velocity_m_s[1] / 10
    )
    assert amplitude == approx_to_digits(0.05, 7)


def test_two_mass_oscillator_modes_match_textbook():
    modes = analyse(scenes.build_two_mass_oscillator()).modes
    assert [mode.frequency_rad_s for mode in modes] == approx_to_digits([6.180340, 16.180340])
    assert [mode.shape["second"][0] / mode.shape["first"][0] for mode in modes] == approx_to_digits(
        [1.618, -0.618], 3
    )


def test_double_pendulum_modes_match_textbook():
    modes = analyse(scenes.build_double_pendulum()).modes
    assert [mode.frequency_rad_s for mode in modes] == approx_to_digits([2.397199, 5.787351])
    assert [mode.shape["lower"][2] / mode.shape["upper"][2] for mode in modes] == approx_to_digits(
        [2**0.5, -(2**0.5)]
    )


@pytest.mark.parametrize(("friction", "rolling", "rate"), [(0.3, False, 2.356287), (0.6, True, 3.27)])
def test_acceleration_on_incline_matches_textbook(friction, rolling, rate):
    snapshot = simulate_model(scenes.build_incline(friction, rolling), 1.0)
    assert math.hypot(*snapshot.motions["body"].velocity_m_s) == approx_to_digits(rate)
    assert math.hypot(*snapshot.motions["body"].acceleration_m_s2) == approx_to_digits(rate)


def test_sticking_block_on_incline_does_not_creep():
    snapshot = simulate_model(scenes.build_incline(0.6), 60.0)
    assert math.dist(snapshot.poses["body"].centre, snapshot.poses["body"].initial_centre) < 1e-9
    assert snapshot.contact_patches[0].friction_needed == approx_to_digits(math.tan(math.radians(30)))


def test_simply_supported_beam_matches_textbook():
    analysis = analyse(scenes.build_simply_supported_beam())
    diagram = analysis.diagrams["beam"]
    assert [reaction.force_n[1] for reaction in analysis.release.reactions] == approx_to_digits([8e3, 4e3])
    assert np.interp([1, 4], diagram.station_m, diagram.shear_n) == approx_to_digits([8e3, -4e3])
    assert max(diagram.moment_n_m) == approx_to_digits(16e3)
    assert (analysis.dof, analysis.release.assumed_stiffness, analysis.findings) == (0, False, ())


def test_propped_cantilever_matches_textbook():
    analysis = analyse(scenes.build_propped_cantilever())
    diagram = analysis.diagrams["beam"]
    assert [reaction.force_n[1] for reaction in analysis.release.reactions] == approx_to_digits([5e3, 3e3])
    assert diagram.moment_n_m[0] == approx_to_digits(-4e3)
    assert max(zip(diagram.moment_n_m, diagram.station_m, strict=True)) == approx_to_digits((2.25e3, 2.5))
    assert analysis.release.assumed_stiffness


def test_triangular_truss_matches_textbook():
    diagrams = analyse(scenes.build_truss()).diagrams
    assert [diagrams[name].axial_n[5] for name in ("left", "right", "tie")] == approx_to_digits(
        [-10e3, -10e3, 8e3]
    )


def test_four_bar_rocker_limits_match_textbook():
    model, pin = scenes.build_four_bar(), (3.25, math.sqrt(63) / 4)
    assert simulate_model(model, math.tau).poses["rocker"].transform_point(pin) == approx_to_digits(
        (3.25, 1.984313)
    )
    angles = []
    for start_s, end_s in ((0.1, 2.0), (3.0, 5.0)):
        reversal_time_s = find_zero_crossing_time(
            model, lambda snapshot: snapshot.motions["rocker"].spin_rad_s, start_s, end_s
        )
        x, y = simulate_model(model, reversal_time_s).poses["rocker"].transform_point(pin)
        angles.append(math.degrees(math.atan2(y, x - 3)))
    assert angles == approx_to_digits([75.5225, 138.5904], 4)


def test_double_four_bar_passes_its_singularity():
    snapshot = simulate_model(scenes.build_double_four_bar(), 10.0)
    assert snapshot.energy.kinetic_j + snapshot.energy.gravity_j == approx_to_digits(35.835)
    assert snapshot.poses["crank 0"].transform_point((0, 1)) == approx_to_digits((0.32846, 0.94452), 5)
    assert snapshot.poses["crank 2"].angle_rad == approx_to_digits(snapshot.poses["crank 0"].angle_rad)


@pytest.mark.parametrize(
    "scene",
    [
        scenes.build_pendulum,
        scenes.build_oscillator,
        scenes.build_two_mass_oscillator,
        scenes.build_double_pendulum,
        scenes.build_double_four_bar,
    ],
)
def test_undamped_model_conserves_energy_for_one_minute(scene):
    simulation = Simulation(scene())
    energies = [simulation.measure().energy]
    for _ in range(60):
        simulation.advance(1.0)
        energies.append(simulation.measure().energy)
    mechanical_energies = [energy.kinetic_j + energy.gravity_j + energy.spring_j for energy in energies]
    assert simulation.time_s == 60
    assert np.ptp(mechanical_energies) < 1e-6 * max(energy.kinetic_j for energy in energies)


def test_load_within_rounding_error_of_a_support_leaves_no_shear_spike():
    load = Force("end load", "beam", (3e-8, 0), (0, -50e3))
    diagram = analyse(add_elements(scenes.build_simply_supported_beam(), load)).diagrams["beam"]
    assert max(map(abs, diagram.shear_n)) == approx_to_digits(8e3)
