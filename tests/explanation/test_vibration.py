"""Free and forced vibration against closed-form answers."""

import cmath
import math

import pytest
from pytest import approx

from sketch.explanation import forced_response
from sketch.explanation.derivation import explain_mechanism
from sketch.mechanism import edits
from tests.explanation.checks import G, explain_completely, get_step, list_line_texts
from tests.mechanism.examples import find_part_ids, load_example
from tests.mechanism.mechanism_builder import MechanismBuilder


def set_frequency(mechanism, frequency_rad_s):
    return edits.set_value(
        mechanism, find_part_ids(mechanism, "force")[0], "frequency_rad_s", frequency_rad_s
    )


def build_chain(mass_count, damping=0.0, frequency_rad_s=None):
    """Return 1 kg masses that hang in series on 100 N/m springs, with any 5 N harmonic force on the first."""
    builder, blocks = MechanismBuilder(), []
    upper = builder.add_ceiling(800 + 100j)
    for index in range(mass_count):
        top = 800 + 100j + 280j * index
        spring = builder.add_connector(
            "spring", top, top + 200j, upper, stiffness_n_m=100, damping_n_s_m=damping
        )
        blocks.append(upper := builder.add_hanging_block(top + 200j, spring, mass_kg=1))
    if frequency_rad_s:
        builder.add_arrow(
            830 + 200j, 830 + 300j, blocks[0], force_n=5, varies="sine", frequency_rad_s=frequency_rad_s
        )
    return builder.mechanism


@pytest.mark.parametrize("frequency_rad_s", [4, 10, 17])
def test_forced_oscillator_has_the_magnification_and_the_phase(frequency_rad_s):
    explanation = explain_completely(set_frequency(load_example(7, 3), frequency_rad_s))
    phasor = 1 / complex(100 - frequency_rad_s**2, 2 * frequency_rad_s)
    assert [explanation.solution[name] for name in ("X", "psi")] == approx(
        [abs(phasor), -cmath.phase(phasor)]
    )
    assert list_line_texts(explanation, "Equations of motion")[0].endswith("k x = F₀ sin ωt")
    assert "a" not in explanation.solution


def test_shaken_base_has_the_transmissibility():
    solution = explain_completely(set_frequency(load_example(22), 6)).solution
    phasor = 0.05 * complex(32, 3.2 * 6) / complex(32 - 2 * 36, 3.2 * 6)
    assert [solution["X"], solution["psi"]] == approx([abs(phasor), -cmath.phase(phasor)])


def test_undamped_resonance_has_no_amplitude():
    explanation = explain_completely(build_chain(1, frequency_rad_s=10))
    assert "grows without limit" in get_step(explanation, "Steady response").sentence
    assert "X" not in explanation.solution


def test_tuned_absorber_holds_the_loaded_mass_still():
    solution = explain_completely(build_chain(2, frequency_rad_s=10)).solution
    assert [solution["A_1"], solution["A_2"]] == approx([0, -5 / 100])


def test_damped_pair_has_proportional_damping_ratios_and_amplitudes():
    solution = explain_completely(build_chain(2, 2.0, 7)).solution
    assert [solution[f"zeta_{n}"] for n in (1, 2)] == approx([solution[f"omega_{n}"] / 100 for n in (1, 2)])
    spring = complex(100, 2 * 7)
    assert solution["X_2"] == approx(abs(5 * spring / ((2 * spring - 49) * (spring - 49) - spring**2)))


def test_three_masses_have_all_their_amplitude_ratios():
    solution = explain_completely(build_chain(3)).solution
    for mode, mass in ((m, n) for m in (1, 2, 3) for n in (2, 3)):
        angle_rad = (2 * mode - 1) * math.pi / 7
        assert solution[f"u_{mass}{mode}"] == approx(math.sin(mass * angle_rad) / math.sin(angle_rad))


def test_response_that_disagrees_with_the_solver_is_not_shown(monkeypatch):
    monkeypatch.setattr(forced_response, "_measure_phasors", lambda _: [0.06j])
    explanation = explain_mechanism(load_example(7, 3))
    assert "do not reproduce" in get_step(explanation, "Steady response: not derived").sentence
    assert "X" not in explanation.solution


def build_loaded_beam(support_xs, mass_xs):
    """Return a light 3 m beam with EI = 9 kN·m² and 10 kg masses: a cantilever if it has no supports."""
    builder, settings = MechanismBuilder(), {"mass": "light", "bending_n_m2": 9000}
    beam = builder.add_part(
        "beam" if support_xs else "cantilever", 400 + 500j, 1000 + 500j, radius=8, **settings
    )
    for x, kind in zip(support_xs, ("pivot", "roller"), strict=False):
        builder.add_support(x + 500j, beam, kind=kind)
    for x in mass_xs:
        builder.add_pin(
            x + 500j, builder.add_part("ball", x + 500j, radius=20, mass_kg=10, acts_as="point"), beam
        )
    return builder.mechanism


@pytest.mark.parametrize(("support_xs", "mass_x", "factor"), [((), 1000, 3), ((400, 1000), 700, 48)])
def test_mass_on_a_light_beam_has_the_tabulated_stiffness(support_xs, mass_x, factor):
    explanation = explain_completely(build_loaded_beam(support_xs, [mass_x]))
    assert any(f"k_eq = {factor} EI/L³" in text for text in list_line_texts(explanation, "Equivalent spring"))
    assert explanation.solution["omega_n"] == approx(math.sqrt(factor * 9000 / 27 / 10))


def test_two_masses_on_a_light_beam_have_two_frequencies():
    solution = explain_completely(build_loaded_beam((400, 1000), [600, 800])).solution
    expected = [math.sqrt(486 * 9000 / (27 * 10 * sum_)) for sum_ in (8 + 7, 8 - 7)]
    assert [solution["omega_1"], solution["omega_2"]] == approx(expected)


@pytest.mark.parametrize(("role", "inertia_ratio"), [("point", 0), ("rolling", 1 / 2)])
def test_wheel_in_a_bowl_swings_about_the_centre_of_the_bowl(role, inertia_ratio):
    builder, centre = MechanismBuilder(), 900 + 300j
    points = [centre + cmath.rect(400, math.radians(angle_deg)) for angle_deg in range(150, 29, -8)]
    bowl = builder.add_part("ground", *points)
    radius = 400 * math.cos(math.radians(4))
    foot = centre + cmath.rect(radius, math.radians(106))
    ball = builder.add_part("ball", foot + (centre - foot) * 40 / radius, radius=40, acts_as=role, mass_kg=2)
    builder.add_joint("rest", foot, ball, bowl)
    solution = explain_completely(builder.mechanism).solution
    assert solution["omega_n"] == approx(math.sqrt(G / (1 + inertia_ratio) / ((radius - 40) / 200)), rel=1e-3)
