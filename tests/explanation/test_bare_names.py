"""A figure that is labelled with names alone gets its answer in those names."""

import cmath
from dataclasses import replace

from sketch.mechanism.annotations import Label
from tests.explanation.checks import explain_completely, get_step, list_line_texts
from tests.mechanism.mechanism_builder import MechanismBuilder


def add_names(mechanism, positions_by_text):
    labels = (
        Label(900 + index, text, (position.real, position.imag), 30)
        for index, (text, position) in enumerate(positions_by_text.items())
    )
    return replace(mechanism, labels=tuple(labels))


def build_atwood_machine(left_text, right_text, **left_settings):
    builder = MechanismBuilder()
    builder.add_ceiling(800 + 100j)
    wheel = builder.add_pulley(800 + 200j, 70, mount=800 + 100j, mass="light")
    rope = builder.add_rope(730 + 500j, [(wheel, -1j)], 870 + 500j)
    builder.add_hanging_block(730 + 500j, rope, **left_settings)
    builder.add_hanging_block(870 + 500j, rope)
    return add_names(builder.mechanism, {left_text: 730 + 540j, right_text: 870 + 540j})


def test_differently_named_masses_are_assumed_to_differ():
    explanation = explain_completely(build_atwood_machine("M", "m"))
    assert list_line_texts(explanation, "Solve")[0].startswith("a = g (M − m)/(M + m)")
    assert sum(text.endswith("assumed)") for text in list_line_texts(explanation, "Given")) == 2


def test_multiple_of_a_name_gives_a_fraction_of_g():
    assert list_line_texts(explain_completely(build_atwood_machine("2m", "m")), "Solve")[0].startswith(
        "a = g/3"
    )


def test_name_never_replaces_a_value():
    assert 5 in explain_completely(build_atwood_machine("M", "m", mass_kg=5)).given.values()


def test_incline_takes_its_named_angle_and_friction():
    builder, direction = MechanismBuilder(), cmath.rect(1, 0.5)
    foot = 400 + 300j + 800 * direction
    ground = builder.add_part("ground", 400 + 300j, foot)
    builder.add_resting_box(ground, 400 + 300j + 200 * direction, direction)
    names = {"M": 600 + 355j, "β": foot - 150 - 30j, "μ_k": 560 + 440j}
    explanation = explain_completely(add_names(builder.mechanism, names))
    assert explanation.equations[0] == "M*g*sin(beta) - f = M*a"
    assert list_line_texts(explanation, "Solve")[0].startswith("a = g (sin β − μ_k cos β)")


def test_lever_that_sags_a_little_is_taken_as_drawn_and_says_so():
    builder = MechanismBuilder()
    rod = builder.add_part("rod", 400 + 500j, 1000 + 500j, mass="light")
    builder.add_support(400 + 500j, rod)
    builder.add_pin(800 + 500j, builder.add_part("ball", 800 + 500j, radius=25, acts_as="point"), rod)
    builder.add_connector("spring", 1000 + 200j, 1000 + 500j, builder.add_ceiling(1000 + 200j), rod)
    explanation = explain_completely(add_names(builder.mechanism, {"K": 1060 + 350j, "l": 600 + 470j}))
    assert list_line_texts(explanation, "Natural frequency")[0].startswith("ω_n = √(K l²/(m d²))")
    assert "neglects a sag" in get_step(explanation, "Small sag").sentence
