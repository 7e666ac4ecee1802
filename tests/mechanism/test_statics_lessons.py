"""The example lessons 16 to 23, and variations on them, agree with closed forms."""

import cmath
import math

import numpy as np
import pytest
from pytest import approx

from sketch.mechanism import edits
from sketch.mechanism.analysis import analyse
from sketch.mechanism.run import Run
from tests.mechanism.examples import extract_series, find_part_ids, load_example, simulate_frames
from tests.mechanism.mechanism_builder import MechanismBuilder

G = 9.81


def get_release_values(mechanism, key):
    return [values[key].value for values in analyse(mechanism).release.readings.values() if key in values]


def get_frequencies(mechanism):
    return [mode.frequency_rad_s for mode in analyse(mechanism).modes]


def get_vertical_reactions(mechanism):
    return [reaction.force_n[1] for reaction in analyse(mechanism).reactions]


def test_unknown_loads():
    values = [analyse(load_example(16, page)).unknowns[0].value for page in (1, 2, 3)]
    assert values == approx([G, G * (1 - 0.2 * math.sqrt(3)), 105])


def test_hinge_beside_inclined_roller():
    assert math.hypot(*analyse(load_example(17)).pins[0].force_n) == approx(
        math.hypot(6e3, 3e3 / math.sqrt(3))
    )


def test_rafter_load_follows_its_direction_and_basis():
    rafter = load_example(17, 2)
    (load,), length_m = find_part_ids(rafter, "load"), math.hypot(4, 1.6)
    assert get_vertical_reactions(rafter) == approx([4e3, 4e3])
    per_length = edits.set_value(rafter, load, "per", "length")
    assert get_vertical_reactions(per_length) == approx([1e3 * length_m] * 2)
    as_drawn = edits.set_value(per_length, load, "direction", "drawn")
    assert get_vertical_reactions(as_drawn) == approx([1e3 * length_m] * 2)
    assert analyse(edits.set_value(rafter, load, "direction", "normal")).reactions[0].force_n[0] < -3e3


def test_hoop_disc_and_sphere_roll_at_their_own_rates():
    expected = [G / 2 / (1 + factor) for factor in (1, 1 / 2, 2 / 5)]
    assert get_release_values(load_example(18), "acceleration_m_s2") == approx(expected)


def test_wheel_with_inertia_and_no_mass_is_driven_by_a_weight():
    assert get_release_values(load_example(18, 2), "alpha_rad_s2")[0] == approx(-10 / (2 + 5 / G))


def test_offset_centre_of_mass_and_inertia_about_the_pivot():
    wheel = load_example(19)
    assert get_release_values(wheel, "alpha_rad_s2") == approx([-G * 0.2 / 0.13])
    about_pivot = edits.set_value(
        edits.set_value(wheel, 1, "inertia_about", "pivot"), 1, "inertia_kg_m2", 0.8
    )
    assert "gyration_m" not in about_pivot.parts_by_id[1].typed
    assert get_frequencies(about_pivot) == approx([math.sqrt(4 * G * 0.2 / 0.8)])
    too_small = edits.set_value(about_pivot, 1, "inertia_kg_m2", 0.1)
    assert "conflict" in [finding.kind for finding in analyse(too_small).findings]


def test_bent_bar_frequency():
    assert get_frequencies(load_example(19, 2)) == approx([math.sqrt(G * math.sqrt(0.5) / (2 / 3))])


def test_compressed_buffer_launches_block():
    (block,) = find_part_ids(load_example(20), "block")
    assert Run(load_example(20)).advance(3).readings[block]["x_m"].value == approx(18 / (0.5 * G))


def test_spring_may_be_stretched_by_more_than_its_drawn_length():
    (spring,) = find_part_ids(load_example(7), "spring")
    stretched = edits.set_value(load_example(7), spring, "compression_m", -5)
    assert get_release_values(stretched, "tension_n") == approx([5 * 100])


def test_collar_speed_follows_from_energy():
    mechanism = load_example(20, 2)
    readings = Run(mechanism).advance(0.3).readings[find_part_ids(mechanism, "block")[0]]
    drop_m, offset_m = -readings["y_m"].value, 275 / 400
    spring_j = 60 * (math.hypot(offset_m, drop_m) - offset_m) ** 2
    assert readings["speed_m_s"].value ** 2 == approx(2 * G * drop_m - spring_j)


def test_slotted_lever_points_at_the_crank_pin():
    lever_deg = Run(load_example(21)).advance(1.1).readings[1]["angle_deg"].value
    assert math.radians(lever_deg) == approx(cmath.phase(300j + cmath.rect(140, 2.2)))


@pytest.mark.parametrize(("page", "ratio"), [(1, 1), (2, 2)])
def test_shaken_mass_has_the_textbook_transmissibility(page, ratio):
    mechanism = load_example(22, page)
    frame, damping = Run(mechanism).advance(22.5), 0.4j * ratio
    expected_m = 0.05 * ((1 + damping) / (1 - ratio**2 + damping) * cmath.rect(1, 90 * ratio)).imag
    assert frame.readings[find_part_ids(mechanism, "block")[0]]["y_m"].value == approx(expected_m, abs=1e-7)
    assert frame.readings[find_part_ids(mechanism, "force")[0]]["travel_m"].value == approx(
        0.05 * math.sin(90 * ratio)
    )
    assert (analyse(mechanism).dof, get_frequencies(mechanism)) == (1, approx([4]))


def test_shaken_pivot_carries_its_pendulum():
    builder = MechanismBuilder(gravity=False)
    rod = builder.add_part("rod", 900 + 300j, 900 + 500j)
    pivot = builder.add_support(900 + 300j, rod, base_offset=-60j)
    builder.add_arrow(800 + 240j, 900 + 240j, pivot, acts_as="shaker", amplitude_m=1e-4, frequency_rad_s=5)
    frame = Run(builder.mechanism).advance(0.2)
    assert math.radians(frame.readings[rod]["angle_deg"].value + 90) == approx(
        -1.5e-4 * math.sin(1), rel=1e-6
    )
    assert analyse(builder.mechanism).dof == 1


@pytest.mark.parametrize(("friction", "slips"), [(0.6, False), (0.2, True)])
def test_block_on_shaken_floor_slips_if_friction_is_too_small(friction, slips):
    builder = MechanismBuilder()
    floor = builder.add_part("ground", 500 + 700j, 1300 + 700j, friction=friction)
    block = builder.add_resting_box(floor, 900 + 700j, width=200, height=60)
    builder.add_arrow(400 + 700j, 500 + 700j, floor, acts_as="shaker", amplitude_m=0.2, frequency_rad_s=5)
    _, accelerations = extract_series(simulate_frames(builder.mechanism, 2, 0.02)[50:], block, "ax_m_s2")
    assert np.abs(accelerations).max() == approx(friction * G if slips else 5, rel=2e-3)


def test_spring_shares_load_with_cantilever():
    mechanism = load_example(23)
    assert get_vertical_reactions(mechanism) == approx([300, 600])
    assert get_release_values(mechanism, "extension_m") == approx([-0.01])


@pytest.mark.parametrize("is_in_series", [True, False])
def test_mass_vibrates_on_flexible_cantilever_and_spring(is_in_series):
    builder, tip = MechanismBuilder(), 900 + 300j
    beam = builder.add_part("cantilever", tip - 400, tip, radius=10, mass="light", bending_n_m2=8e3)
    if is_in_series:
        block = builder.add_hanging_block(tip + 200j, mass_kg=5)
        builder.add_connector("spring", tip, tip + 200j, beam, block, stiffness_n_m=6e3)
    else:
        builder.add_pin(tip, beam, builder.add_part("ball", tip, radius=30, mass_kg=5))
        builder.add_connector(
            "spring", tip, tip - 200j, beam, builder.add_ceiling(tip - 200j), stiffness_n_m=6e3
        )
    assert get_frequencies(builder.mechanism) == approx([math.sqrt((2e3 if is_in_series else 9e3) / 5)])


@pytest.mark.parametrize("example", [(19, 1), (19, 2), (20, 2)])
def test_undamped_energy_drifts_by_less_than_a_millionth_in_a_minute(example):
    run = Run(load_example(*example))
    initial_j, peak_kinetic_j = (
        run.frame.energy.total_j,
        max(run.advance(0.1).energy.kinetic_j for _ in range(10)),
    )
    assert abs(run.advance(59).energy.total_j - initial_j) < 1e-6 * peak_kinetic_j


@pytest.mark.parametrize("bar_index", range(3))
@pytest.mark.parametrize("factor", [0.85, 1.2])
def test_setting_a_length_keeps_the_crank_angle(bar_index, factor):
    def get_field(mechanism, part_id, key):
        return next(value for quantity, value in edits.fields(mechanism, part_id) if quantity.key == key)

    builder, joints = MechanismBuilder(), [600 + 600j, 734 + 451j, 1150 + 300j, 1200 + 600j]
    bars = [builder.add_part("rod", *joints[index : index + 2]) for index in range(3)]
    for index in 0, 1:
        builder.add_pin(joints[index + 1], *bars[index : index + 2])
        builder.add_support(joints[-index], bars[-index])
    before, other_bar = builder.mechanism, bars[bar_index - 1]
    before = edits.set_value(before, other_bar, "length_m", get_field(before, other_bar, "length_m"))
    after = edits.set_value(
        before, bars[bar_index], "length_m", factor * get_field(before, bars[bar_index], "length_m")
    )
    assert get_field(after, bars[0], "angle_deg") == approx(get_field(before, bars[0], "angle_deg"))
