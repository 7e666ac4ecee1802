"""Generates assets/lessons when run as `python -m tests.mechanism.make_lessons`."""

import cmath
import math
from pathlib import Path

from sketch.lesson.file import write_lesson
from sketch.lesson.page import Lesson, Page
from sketch.physics import EARTH_GRAVITY_M_S2
from tests.mechanism import contact_lessons, make_statics_lessons, transmission_lessons
from tests.mechanism.mechanism_builder import MechanismBuilder

OUTPUT_DIRECTORY = Path(__file__).parents[2] / "assets" / "lessons"


def compute_swing_direction(degrees):
    """Return the unit direction that is `degrees` anticlockwise from vertically down."""
    return 1j * cmath.rect(1, -math.radians(degrees))


def build_pendulum(degrees):
    builder, top = MechanismBuilder(460), 960 + 240j
    bob = top + 460 * compute_swing_direction(degrees)
    rod = builder.add_part("rod", top, bob, mass="light", length_m=1)
    builder.add_support(top, rod, base_offset=-60j)
    builder.add_pin(bob, rod, builder.add_part("ball", bob, radius=42))
    return builder


def build_swinging_rod(degrees):
    builder, top = MechanismBuilder(480), 960 + 240j
    builder.add_support(
        top,
        builder.add_part("link", top, top + 480 * compute_swing_direction(degrees), radius=18, length_m=1),
        base_offset=-70j,
    )
    return builder


def build_atwood_machine(has_initial_velocity=False):
    builder, axle = MechanismBuilder(150), 960 + 220j
    builder.add_ceiling(axle - 100j)
    wheel = builder.add_pulley(axle, 70, mount=axle - 100j, mass="uniform", mass_kg=1)
    left, right = axle - 70 + 130j, axle + 70 + 470j
    rope = builder.add_rope(left, [(wheel, -1j)], right)
    builder.add_hanging_block(left, rope, width=100, height=90, mass_kg=2)
    light_block = builder.add_hanging_block(right, rope, width=84, height=70, mass_kg=1)
    builder.add_part("ground", 740 + 780j, 1180 + 780j)
    if has_initial_velocity:
        side_midpoint = right + 42 + 35j
        builder.add_arrow(
            side_midpoint,
            side_midpoint - 150j,
            light_block,
            position=side_midpoint,
            acts_as="velocity",
            speed_m_s=2,
        )
    return builder


def build_movable_pulley(has_disc_wheels):
    builder, wheel_settings = (
        MechanismBuilder(200),
        {"mass": "uniform", "mass_kg": 1} if has_disc_wheels else {"mass": "light"},
    )
    ceiling = builder.add_part("ground", 1140 + 120j, 720 + 120j)
    movable_centre, fixed_centre = 860 + 550j, 1000 + 230j
    movable = builder.add_pulley(movable_centre, 70, axle="free", motion="guided", **wheel_settings)
    fixed = builder.add_pulley(fixed_centre, 70, mount=1000 + 120j, **wheel_settings)
    rope = builder.add_rope(790 + 120j, [(movable, 1j), (fixed, -1j)], 1070 + 340j)
    builder.add_pin(790 + 120j, rope, ceiling)
    builder.add_hanging_block(1070 + 340j, rope, mass_kg=3)
    load = builder.add_hanging_block(movable_centre + 130j, mass_kg=3 if has_disc_wheels else 4)
    builder.add_connector("rod", movable_centre, movable_centre + 130j, movable, load, acts_as="string")
    builder.add_part("ground", 720 + 790j, 1220 + 790j)
    return builder


def build_whirled_bob():
    builder, centre = MechanismBuilder(290), 960 + 430j
    bob = centre + 290j
    ball = builder.add_part("ball", bob, radius=26)
    builder.add_support(
        centre,
        builder.add_connector("rod", centre, bob, None, ball, acts_as="string", length_m=1),
        base_offset=-40j,
    )
    builder.add_arrow(
        bob, bob - 190, ball, position=bob, acts_as="velocity", speed_m_s=math.sqrt(3 * EARTH_GRAVITY_M_S2)
    )
    return builder


def build_mass_on_spring(damped=False, driven=False):
    builder, top = MechanismBuilder(1000), 960 + 130j
    ceiling, block = (
        builder.add_ceiling(top, 170),
        builder.add_hanging_block(top + 240j, width=220, height=110),
    )
    builder.add_connector(
        "spring", top + 65 * damped, top + 65 * damped + 240j, ceiling, block, stiffness_n_m=100
    )
    if damped:
        builder.add_connector("damper", top - 65, top - 65 + 240j, ceiling, block, damping_n_s_m=2)
    if driven:
        builder.add_arrow(
            top + 350j, top + 460j, block, position=top + 350j, force_n=1, varies="sine", frequency_rad_s=10
        )
    return builder


def build_two_masses():
    builder = MechanismBuilder(600)
    ground = builder.add_part("ground", 420 + 330j, 420 + 560j, 1520 + 560j)
    first, second = (builder.add_resting_box(ground, x + 560j, width=150, height=130) for x in (795, 1245))
    builder.add_connector("spring", 420 + 495j, 720 + 495j, ground, first, stiffness_n_m=100)
    builder.add_connector("spring", 870 + 495j, 1170 + 495j, first, second, stiffness_n_m=100)
    builder.add_arrow(
        1320 + 495j, 1460 + 495j, second, position=1320 + 495j, acts_as="velocity", speed_m_s=1.5
    )
    return builder


def build_double_pendulum(first_deg, second_deg):
    builder, top = MechanismBuilder(280), 960 + 190j
    upper_bob = top + 280 * compute_swing_direction(first_deg)
    lower_bob = upper_bob + 280 * compute_swing_direction(second_deg)
    upper, lower = (
        builder.add_part("rod", *endpoints, mass="light", length_m=1)
        for endpoints in ((top, upper_bob), (upper_bob, lower_bob))
    )
    builder.add_support(top, upper, base_offset=-55j)
    builder.add_pin(upper_bob, upper, lower, builder.add_part("ball", upper_bob, radius=38))
    builder.add_pin(lower_bob, lower, builder.add_part("ball", lower_bob, radius=38))
    return builder


def build_incline(friction=None):
    builder, downhill = MechanismBuilder(200), cmath.rect(1, math.radians(30))
    foot = 1280 + 740j
    top = foot - 980 * downhill
    polyline = top, foot, 1720 + 740j, 1720 + 600j
    ground, position = builder.add_part("ground", *polyline), top + 150 * downhill
    if friction is None:
        builder.add_joint(
            "rest",
            position,
            builder.add_part("ball", position - 65j * downhill, radius=65, acts_as="rolling"),
            ground,
        )
    else:
        builder.add_resting_box(ground, position, downhill, width=160, height=100, friction=friction)
    return builder


def build_simple_beam():
    builder, left = MechanismBuilder(200), 360 + 420j
    beam = builder.add_part("beam", left, left + 1200, radius=12, mass="light", length_m=6)
    builder.add_support(left + 12j, beam, base_offset=70j)
    builder.add_support(left + 1200 + 12j, beam, kind="roller", base_offset=70j)
    builder.add_arrow(left + 400 - 190j, left + 400 - 12j, beam, force_n=12e3)
    return builder


def build_propped_cantilever():
    builder, root = MechanismBuilder(280), 400 + 420j
    beam = builder.add_part("cantilever", root, root + 1120, radius=12, mass="light", length_m=4)
    builder.add_support(root + 1120 + 12j, beam, kind="roller", base_offset=70j)
    load = builder.add_part("load", root - 12j, root + 1120 - 12j, root - 100j, load_n_m=2e3)
    builder.add_pin(root + 560 - 12j, load, beam)
    return builder


def build_truss():
    builder, left = MechanismBuilder(240), 480 + 630j
    right, apex = left + 960, left + 480 - 360j
    sides = (left, apex), (apex, right), (left, right)
    first, second, tie = (
        builder.add_part("rod", a, b, mass="light", length_m=abs(b - a) / 240) for a, b in sides
    )
    builder.add_support(left, first, tie, base_offset=70j)
    builder.add_support(right, second, tie, kind="roller", base_offset=70j)
    builder.add_pin(apex, first, second, builder.add_part("force", apex - 150j, apex, force_n=12e3))
    return builder


def build_four_bar():
    builder, origin = MechanismBuilder(210), 660 + 570j
    pins = [origin + 210 * offset for offset in (0, 1, 3.25 - 1j * math.sqrt(4 - 0.25**2), 3)]
    crank, coupler, rocker = (
        builder.add_part("link", pins[n], pins[n + 1], radius=16, length_m=length_m)
        for n, length_m in enumerate((1, 3, 2))
    )
    builder.add_support(pins[0], crank, base_offset=70j)
    builder.add_support(pins[3], rocker, base_offset=70j)
    builder.add_pin(pins[1], crank, coupler)
    builder.add_pin(pins[2], coupler, rocker)
    builder.add_curved_arrow(pins[0], crank, radius=110, acts_as="motor", speed_rad_s=2)
    return builder


def build_double_four_bar():
    builder = MechanismBuilder(290)
    feet = [760 + 290 * n + 490j for n in range(3)]
    tips = [foot - 290j for foot in feet]
    cranks = [builder.add_part("rod", foot, tip, length_m=1) for foot, tip in zip(feet, tips, strict=True)]
    couplers = [builder.add_part("rod", tips[n], tips[n + 1], length_m=1) for n in range(2)]
    for n, crank in enumerate(cranks):
        builder.add_support(feet[n], crank, base_offset=50j)
        builder.add_pin(tips[n], crank, *couplers[max(n - 1, 0) : n + 1])
    builder.add_arrow(tips[2], tips[2] + 170, cranks[2], position=tips[2], acts_as="velocity", speed_m_s=1)
    return builder


LESSONS = {
    "Simple pendulum": [
        (
            build_pendulum(90),
            "From level, a swing takes 2.368 s, and the rod pulls with three times the weight at the bottom.",
        ),
        (build_pendulum(8), "Small swings take about 2π√(L/g) = 2.006 s, whatever the mass."),
    ],
    "Swinging rod": [
        (
            build_swinging_rod(90),
            "The pin carries a quarter of the weight at release, and 2.5 times the weight at the bottom.",
        ),
        (
            build_swinging_rod(8),
            "Small swings take about 1.638 s: quicker than a bob on a string of the same length.",
        ),
    ],
    "Atwood machine": [
        (build_atwood_machine(), "The wheel has mass, so the two tensions differ: 14.01 N and 12.61 N.")
    ],
    "Movable pulley": [
        (
            build_movable_pulley(has_disc_wheels=False),
            "3 kg lifts 4 kg, which rises at g/8. The tension is 22.07 N all along.",
        ),
        (
            build_movable_pulley(has_disc_wheels=True),
            "With 1 kg discs for wheels, each span has its own tension, and the load rises slower.",
        ),
    ],
    "Slack rope": [
        (
            build_atwood_machine(has_initial_velocity=True),
            "The light block is kicked upward. The rope is slack until it snaps taut at 0.227 s.",
        )
    ],
    "Whirled bob": [
        (build_whirled_bob(), "Too slow to loop the loop: the string goes slack 109.5° from the bottom.")
    ],
    "Mass on a spring": [
        (build_mass_on_spring(), "It bounces every 0.628 s, about a point 98.1 mm below where it is let go."),
        (build_mass_on_spring(damped=True), "With a damper, each swing is 53% of the one before."),
        (
            build_mass_on_spring(damped=True, driven=True),
            "Driven at resonance by only 1 N, it settles to an amplitude of 50 mm.",
        ),
    ],
    "Two masses, two springs": [
        (
            build_two_masses(),
            "The motion mixes two modes: together at 6.18 rad/s, and opposed at 16.18 rad/s.",
        )
    ],
    "Double pendulum": [
        (
            build_double_pendulum(14, 14 * math.sqrt(2)),
            "With angles in the ratio √2, it swings in its slow mode, near 2.397 rad/s.",
        ),
        (
            build_double_pendulum(10, -10 * math.sqrt(2)),
            "With angles in the ratio −√2, it swings in its fast mode, near 5.787 rad/s.",
        ),
        (
            build_double_pendulum(90, 90),
            "From level, the motion soon stops repeating, yet the energy stays the same.",
        ),
    ],
    "Incline": [
        (build_incline(0.3), "On 30° with μ = 0.3, the block slides down at 2.356 m/s²."),
        (build_incline(0.6), "With μ = 0.6, more than tan 30°, friction holds it still."),
        (build_incline(), "A rolling disc speeds up at 3.27 m/s²: a third of its energy goes into spin."),
    ],
    "Simply supported beam": [
        (
            build_simple_beam(),
            "The supports carry 8 kN and 4 kN. The moment peaks at 16 kN·m, under the load.",
        )
    ],
    "Propped cantilever": [
        (
            build_propped_cantilever(),
            "The wall takes 5 kN and 4 kN·m, and the prop 3 kN. The sagging moment peaks at 2.5 m.",
        )
    ],
    "Triangular truss": [
        (build_truss(), "The rafters are squeezed by 10 kN, and the tie is stretched by 8 kN.")
    ],
    "Four-bar linkage": [
        (build_four_bar(), "As the crank turns right round, the rocker sweeps from 75.5° to 138.6°.")
    ],
    "Double four-bar": [
        (
            build_double_four_bar(),
            "The IFToMM benchmark: it passes its flat position without folding, and keeps its energy.",
        )
    ],
}


def generate_lessons():
    numbered_lessons = [
        *enumerate(LESSONS.items(), 1),
        *make_statics_lessons.LESSONS.items(),
        *enumerate(contact_lessons.LESSONS.items(), contact_lessons.FIRST_NUMBER),
        *enumerate(transmission_lessons.LESSONS.items(), transmission_lessons.FIRST_NUMBER),
    ]
    for number, (title, pages) in numbered_lessons:
        name = f"{number:02}-" + title.lower().replace(",", "").replace(" ", "-")
        generated_pages = (
            Page(builder.mechanism, id=f"{name}-{n}", caption=caption)
            for n, (builder, caption) in enumerate(pages, 1)
        )
        yield OUTPUT_DIRECTORY / f"{name}.mechboard", Lesson(title, tuple(generated_pages), name)


if __name__ == "__main__":
    for path, lesson in generate_lessons():
        write_lesson(path, lesson)
