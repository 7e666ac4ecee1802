"""Each example lesson, loaded from its file, reproduces its textbook results."""

import math

import numpy as np
import pytest
from pytest import approx

from sketch.lesson.file import read_lesson
from sketch.mechanism import edits
from sketch.mechanism.analysis import analyse
from sketch.mechanism.period import measured_period
from sketch.mechanism.run import Run
from tests.mechanism.examples import (
    LESSON_PATHS,
    extract_series,
    find_part_ids,
    load_all_examples,
    load_example,
    simulate_frames,
    simulate_until,
)
from tests.mechanism.make_lessons import generate_lessons

G = 9.81


def approximate_digits(text):
    """Return a value that equals numbers within the last digit of `text`, or within one part in a million."""
    return approx(float(text), rel=1e-6, abs=0.5 * 10 ** -len(text.partition(".")[2]))


def get_acceleration(frame, part_id):
    return frame.readings[part_id]["acceleration_m_s2"].value


def get_tensions(frame):
    return [span.tension_n for span in frame.tensions]


def test_lesson_files_match_generator_output():
    generated_lessons = dict(generate_lessons())
    assert [path.name for path in generated_lessons] == [path.name for path in LESSON_PATHS]
    for path, lesson in generated_lessons.items():
        for stored_page, generated_page in zip(read_lesson(path)[0].pages, lesson.pages, strict=True):
            assert stored_page.caption == generated_page.caption
            for stored_part, generated_part in zip(
                stored_page.mechanism.parts, generated_page.mechanism.parts, strict=True
            ):
                assert np.array(stored_part.points) == approx(np.array(generated_part.points))
                assert (stored_part.typed, stored_part.assumed) == (
                    approx(generated_part.typed),
                    generated_part.assumed,
                )


@pytest.mark.parametrize("name", load_all_examples())
def test_lesson_stays_in_upper_page_and_conserves_energy(name):
    recorded_frames = simulate_frames(load_all_examples()[name], 3, step_s=0.1)
    assert not any(frame.fault for frame in recorded_frames)
    assert analyse(load_all_examples()[name]).findings == ()
    assert recorded_frames[-1].energy.total_j == approx(recorded_frames[0].energy.total_j, abs=1e-5)
    positions = np.array(
        [point for frame in recorded_frames for part in frame.parts for point in part.points]
    )
    assert (positions.min(axis=0) > (100, 85)).all() and (positions.max(axis=0) < (1820, 815)).all()


def test_simple_pendulum_matches_period_and_reaction():
    mechanism = load_example(1)
    assert analyse(mechanism).modes[0].period_s == approximate_digits("2.006067")
    assert measured_period(
        *extract_series(simulate_frames(mechanism, 8), *find_part_ids(mechanism, "ball"), "x_m")
    ) == approximate_digits("2.367842")
    assert simulate_until(mechanism, 2.367842 / 4).reactions[0].force_n[1] == approx(3 * G, rel=1e-6)


def test_swinging_rod_matches_period_and_reactions():
    mechanism = load_example(2)
    analysis = analyse(mechanism)
    assert analysis.modes[0].period_s == approximate_digits("1.637947")
    assert measured_period(
        *extract_series(simulate_frames(mechanism, 7), *find_part_ids(mechanism, "link"), "angle_deg")
    ) == approximate_digits("1.933335")
    assert analysis.reactions[0].force_n == approx((0, G / 4))
    assert simulate_until(mechanism, 1.933335 / 4).reactions[0].force_n[1] == approx(2.5 * G, rel=1e-6)


def test_atwood_machine_matches_acceleration_and_tensions():
    release = analyse(load_example(3)).release
    assert get_acceleration(release, find_part_ids(load_example(3), "block")[0]) == approximate_digits(
        "2.802857"
    )
    assert get_tensions(release) == [approximate_digits("14.014286"), approximate_digits("12.612857")]


def test_movable_pulley_matches_acceleration_and_tensions():
    massless_release, disc_release = (analyse(load_example(4, page)).release for page in (1, 2))
    movable = find_part_ids(load_example(4), "pulley")[0]
    assert massless_release.bodies[movable].acceleration_m_s2 == approx((0, G / 8))
    assert get_tensions(massless_release)[:3] == approx([22.0725] * 3)
    assert disc_release.bodies[movable].acceleration_m_s2[1] == approximate_digits("1.060541")
    assert get_tensions(disc_release)[:3] == [
        approximate_digits("21.4759"),
        approximate_digits("22.0062"),
        approximate_digits("23.0668"),
    ]


def test_slack_rope_becomes_taut_at_expected_time():
    mechanism = load_example(5)
    (rope,), light_block = find_part_ids(mechanism, "rope"), find_part_ids(mechanism, "block")[1]
    assert simulate_until(mechanism, 0.2265255).readings[rope]["slack_m"].value > 0
    assert simulate_until(mechanism, 0.2265265).readings[rope]["slack_m"].value == 0
    assert simulate_until(mechanism, 1).readings[light_block]["speed_m_s"].value == approximate_digits(
        "3.374286"
    )


def test_whirled_bob_string_slackens_at_expected_angle():
    mechanism = load_example(6)
    (bob,), run, step_s = find_part_ids(mechanism, "ball"), Run(mechanism), 0.1
    last_taut_frame = run.frame
    while step_s > 1e-8:
        if get_tensions(frame := run.advance(step_s))[0] > 0:
            last_taut_frame = frame
        else:
            run = Run(mechanism, last_taut_frame)
            step_s /= 2
    assert math.degrees(math.acos(1 - last_taut_frame.readings[bob]["y_m"].value)) == approximate_digits(
        "109.471"
    )


def test_spring_mass_matches_period_damping_and_resonance():
    analysis, (block,) = analyse(load_example(7)), find_part_ids(load_example(7), "block")
    assert analysis.modes[0].period_s == approximate_digits("0.628319")
    assert analysis.equilibrium.readings[block]["y_m"].value == approx(-0.0981)
    period_s = measured_period(*extract_series(simulate_frames(load_example(7, 2), 4), block, "y_m"))
    assert math.tau / period_s == approximate_digits("9.949874")
    first, second = (
        simulate_until(load_example(7, 2), n * period_s).readings[block]["y_m"].value + 0.0981 for n in (1, 2)
    )
    assert math.log(first / second) == approximate_digits("0.631484")
    steady_state = simulate_until(load_example(7, 3), 20).readings[block]
    assert math.hypot(steady_state["y_m"].value + 0.0981, steady_state["vy_m_s"].value / 10) == approx(
        0.05, rel=1e-6
    )


def test_two_mass_system_matches_modes():
    modes, (first, second) = analyse(load_example(8)).modes, find_part_ids(load_example(8), "block")
    assert [mode.frequency_rad_s for mode in modes] == [
        approximate_digits("6.180340"),
        approximate_digits("16.180340"),
    ]
    assert [mode.shape[second][0] / mode.shape[first][0] for mode in modes] == [
        approximate_digits("1.618"),
        approximate_digits("-0.618"),
    ]


def test_double_pendulum_matches_modes():
    modes, (upper, lower) = analyse(load_example(9)).modes, find_part_ids(load_example(9), "rod")
    assert [mode.frequency_rad_s for mode in modes] == [
        approximate_digits("2.397199"),
        approximate_digits("5.787351"),
    ]
    assert [mode.shape[lower][2] / mode.shape[upper][2] for mode in modes] == approx([2**0.5, -(2**0.5)])


def test_incline_matches_sliding_sticking_and_rolling():
    (block,), (disc,) = find_part_ids(load_example(10), "block"), find_part_ids(load_example(10, 3), "ball")
    assert get_acceleration(analyse(load_example(10)).release, block) == approximate_digits("2.356287")
    assert simulate_until(load_example(10, 2), 30).readings[block]["x_m"].value == 0
    assert get_acceleration(analyse(load_example(10, 3)).release, disc) == approx(3.27)


def test_simply_supported_beam_matches_reactions_and_diagrams():
    analysis = analyse(load_example(11))
    (diagram,) = analysis.diagrams.values()
    assert [reaction.force_n for reaction in analysis.reactions] == [approx((0, 8e3)), approx((0, 4e3))]
    assert np.interp([1, 4], diagram.station_m, diagram.shear_n) == approx([8e3, -4e3])
    assert max(diagram.moment_n_m) == approx(16e3)


def test_propped_cantilever_matches_reactions_and_moments():
    analysis = analyse(load_example(12))
    (diagram,) = analysis.diagrams.values()
    assert [reaction.force_n[1] for reaction in analysis.reactions] == approx([5e3, 3e3])
    assert diagram.moment_n_m[0] == approx(-4e3)
    assert max(zip(diagram.moment_n_m, diagram.station_m, strict=True)) == approx((2250, 2.5))
    assert any("stiff" in note for note in analysis.notes)


def test_triangular_truss_matches_member_forces():
    analysis = analyse(load_example(13))
    assert list(analysis.axial_n.values()) == approx([-10e3, -10e3, 8e3])
    assert (analysis.dof, analysis.diagrams, analysis.notes, analysis.findings) == (0, {}, (), ())


def test_four_bar_linkage_matches_rocker_limits():
    mechanism = load_example(14)
    crank, _, rocker = find_part_ids(mechanism, "link")
    # The rocker reverses where the crank and the coupler are collinear.
    limits_rad = math.acos(21 / 24), math.pi + math.acos(9 / 12)
    limit_measurements = [simulate_until(mechanism, angle / 2).readings[rocker] for angle in limits_rad]
    assert [measurements["angle_deg"].value + 180 for measurements in limit_measurements] == [
        approximate_digits("75.5225"),
        approximate_digits("138.5904"),
    ]
    assert [measurements["spin_rad_s"].value for measurements in limit_measurements] == approx(
        [0, 0], abs=1e-6
    )
    rotated = edits.set_value(edits.set_value(mechanism, crank, "angle_deg", 70), crank, "angle_deg", 0)
    pin = (
        complex(*rotated.parts_by_id[rocker].points[0]) - complex(*rotated.parts_by_id[crank].points[0])
    ) / rotated.units_per_m
    assert (pin.real, -pin.imag) == (approx(3.25), approximate_digits("1.984313"))


def test_double_four_bar_matches_iftomm_benchmark():
    mechanism = load_example(15)
    final_frame = simulate_until(mechanism, 10)
    angle = math.radians(final_frame.readings[find_part_ids(mechanism, "rod")[0]]["angle_deg"].value)
    assert (math.cos(angle), math.sin(angle)) == (
        approximate_digits("0.32846"),
        approximate_digits("0.94452"),
    )
    # The benchmark's zero is at the pivots.
    assert final_frame.energy.total_j + 3.5 * G == approximate_digits("35.835")
