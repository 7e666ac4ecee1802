"""The example lessons on unknown loads, frames, inertia, slots, springs, base excitation and US units."""

import cmath
import math

from sketch.mechanism.us_units import FOOT_M, POUND_N
from sketch.physics import EARTH_GRAVITY_M_S2
from tests.mechanism.mechanism_builder import MechanismBuilder

SLOPE = cmath.rect(1, -math.radians(30))


def build_holding_force(friction):
    builder, bottom = MechanismBuilder(), 560 + 760j
    ground = builder.add_part("ground", bottom, bottom + 950 * SLOPE, friction=friction)
    block = builder.add_resting_box(ground, bottom + 600 * SLOPE, SLOPE, width=170, height=90, mass_kg=2)
    side = bottom + (515 - 45j) * SLOPE
    builder.add_arrow(side - 220 * SLOPE, side, block, magnitude="unknown", name="P")
    return builder


def build_holding_torque():
    builder, axle, crank_pin = MechanismBuilder(400), 640 + 560j, 760 + 400j
    piston_pin = crank_pin + 384 + 160j
    crank = builder.add_part("link", axle, crank_pin, radius=18, mass="light")
    rod = builder.add_part("link", crank_pin, piston_pin, radius=18, mass="light")
    builder.add_support(axle, crank, base_offset=70j)
    builder.add_pin(crank_pin, crank, rod)
    piston = builder.add_block(piston_pin, 150, 90, mass="light")
    builder.add_pin(piston_pin, rod, piston)
    ground = builder.add_part("ground", piston_pin - 200 + 45j, piston_pin + 300 + 45j)
    builder.add_joint("slide", piston_pin + 45j, piston, ground)
    builder.add_arrow(piston_pin + 260, piston_pin + 75, piston, force_n=200)
    arc = (axle + cmath.rect(100, angle_rad) for angle_rad in (2.6, 4.6))
    torque = builder.add_part("torque", axle, *arc, radius=100, magnitude="unknown", sense="clockwise")
    builder.add_pin(axle, torque, crank)
    return builder


def build_hinged_beam():
    builder, root = MechanismBuilder(200), 460 + 460j
    left = builder.add_part("cantilever", root, root + 400, radius=12, mass="light", length_m=2)
    right = builder.add_part("beam", root + 400, root + 1000, radius=12, mass="light", length_m=3)
    builder.add_pin(root + 400, left, right)
    builder.add_support(root + 1000, right, kind="roller", base_offset=75j * SLOPE)
    builder.add_arrow(root + 600 - 190j, root + 600 - 12j, right, position=root + 600, force_n=9e3)
    return builder


def build_rafter():
    builder, foot, ridge = MechanismBuilder(200), 560 + 700j, 1360 + 380j
    rafter = builder.add_part("beam", foot, ridge, radius=10, mass="light")
    builder.add_support(foot, rafter)
    builder.add_support(ridge, rafter, kind="roller")
    settings = {"load_n_m": 2e3, "direction": "vertical", "per": "projection"}
    load = builder.add_part("load", foot - 11j, ridge - 11j, foot - 110j, **settings)
    builder.add_pin((foot + ridge) / 2, load, rafter)
    return builder


def build_rolling_race():
    builder = MechanismBuilder(200)
    for x, distribution in (160, "hoop"), (720, "disc"), (1280, "sphere"):
        top, direction = x + 330j, SLOPE.conjugate()
        bottom = top + 420 * direction
        ground = builder.add_part("ground", top, bottom, bottom + 130, bottom + 130 - 140j)
        contact = top + 60 * direction
        ball = builder.add_part(
            "ball", contact - 40j * direction, radius=40, acts_as="rolling", distribution=distribution
        )
        builder.add_joint("rest", contact, ball, ground)
    return builder


def build_flywheel():
    builder, axle = MechanismBuilder(200), 960 + 240j
    builder.add_ceiling(axle - 135j)
    wheel = builder.add_pulley(axle, 100, mount=axle - 135j, inertia_kg_m2=2)
    rope = builder.add_rope(axle - 100.5, [(wheel, -1j)], axle + 100 + 170j)
    builder.add_pin(axle - 100.5, rope, wheel)
    builder.add_hanging_block(axle + 100 + 170j, rope, weight_n=20)
    builder.add_part("ground", 860 + 780j, 1260 + 780j)
    return builder


def build_unbalanced_wheel():
    builder, axle = MechanismBuilder(400), 960 + 420j
    wheel = builder.add_part("ball", axle, radius=200, acts_as="disc", mass_kg=4, gyration_m=0.3, cx_m=0.2)
    builder.add_support(axle, wheel, base_offset=260j)
    return builder


def build_bent_bar():
    builder, corner = MechanismBuilder(400), 960 + 260j
    bars = [builder.add_part("rod", corner, corner + offset, length_m=1) for offset in (400j, 400)]
    builder.add_joint("weld", corner, *bars)
    builder.add_support(corner, bars[0], base_offset=-60j)
    return builder


def build_spring_launcher():
    builder, wall = MechanismBuilder(200), 400 + 620j
    ground = builder.add_part("ground", wall - 160j, wall, wall + 1200, friction=0.25)
    builder.add_connector(
        "spring", wall - 45j, wall + 200 - 45j, ground, stiffness_n_m=400, compression_m=0.3
    )
    builder.add_resting_box(ground, wall + 255, mass_kg=2)
    return builder


def build_collar():
    builder, top, anchor = MechanismBuilder(400), 1060 + 160j, 740 + 280j
    builder.add_ceiling(top)
    rod = builder.add_part("rod", top, top + 620j, acts_as="bracket")
    collar = builder.add_block(top + 120j, 90, 80, mass_kg=2)
    builder.add_joint("slide", top + 120j, collar, rod, axis_rad=math.pi / 2)
    wall = builder.add_part("ground", anchor - 90j, anchor + 90j)
    builder.add_connector("spring", anchor, top + 120j - 45, wall, collar, stiffness_n_m=120)
    return builder


def build_quick_return():
    builder, pivot, axle = MechanismBuilder(400), 960 + 720j, 960 + 420j
    pin = axle + 140
    direction = (pin - pivot) / abs(pin - pivot)
    lever = builder.add_part("link", pivot, pivot + 560 * direction, radius=18)
    crank = builder.add_part("rod", axle, pin, mass="light")
    builder.add_support(pivot, lever)
    builder.add_support(axle, crank, base_offset=-60)
    builder.add_joint("slot", pin, crank, lever, axis_rad=cmath.phase(direction))
    builder.add_curved_arrow(axle, crank, radius=95, acts_as="motor", speed_rad_s=2)
    return builder


def build_shaken_mass(frequency_rad_s):
    builder, top = MechanismBuilder(400), 960 + 180j
    base = builder.add_ceiling(top, 150)
    block = builder.add_hanging_block(top + 360j, width=200, height=110, mass_kg=2)
    sag_m = 2 * EARTH_GRAVITY_M_S2 / 32
    builder.add_connector(
        "spring", top - 55, top - 55 + 360j, base, block, stiffness_n_m=32, compression_m=-sag_m
    )
    builder.add_connector("damper", top + 55, top + 55 + 360j, base, block, damping_n_s_m=3.2)
    settings = {"acts_as": "shaker", "amplitude_m": 0.05, "frequency_rad_s": frequency_rad_s}
    builder.add_arrow(top + 185 + 65j, top + 185 - 65j, base, position=top + 150, **settings)
    return builder


def build_spring_propped_cantilever():
    builder, root = MechanismBuilder(400), 560 + 400j
    beam = builder.add_part(
        "cantilever", root, root + 800, radius=12, mass="light", length_m=2, bending_n_m2=8e4
    )
    ground = builder.add_part("ground", root + 690 + 280j, root + 910 + 280j)
    builder.add_connector("spring", root + 800, root + 800 + 280j, beam, ground, stiffness_n_m=6e4)
    builder.add_arrow(root + 800 - 190j, root + 800 - 12j, beam, position=root + 800, force_n=900)
    return builder


def build_beam_in_us_units():
    builder, left = MechanismBuilder(100 / FOOT_M, unit_system="us"), 460 + 460j
    beam = builder.add_part(
        "beam", left, left + 1000, radius=12, length_m=10 * FOOT_M, weight_n=200 * POUND_N
    )
    builder.add_support(left + 12j, beam)
    builder.add_support(left + 1000 + 12j, beam, kind="roller")
    builder.add_arrow(left + 400 - 190j, left + 400 - 12j, beam, force_n=500 * POUND_N)
    return builder


LESSONS = {
    16: (
        "Unknown loads",
        [
            (build_holding_force(0), "On a smooth 30° slope, P = mg sin 30° = 9.81 N holds the block."),
            (build_holding_force(0.2), "With μ = 0.2, any P from 6.412 N to 13.21 N holds it."),
            (build_holding_torque(), "Against 200 N on the piston, the crank needs 105 N·m."),
        ],
    ),
    17: (
        "Hinges and rafters",
        [
            (
                build_hinged_beam(),
                "The roller leans 30°, so it pushes with 3.464 kN. The hinge carries 6.245 kN.",
            ),
            (
                build_rafter(),
                "Snow of 2 kN/m over a 4 m span puts 4 kN on each support, and bends it by 4 kN·m.",
            ),
        ],
    ),
    18: (
        "Moments of inertia",
        [
            (
                build_rolling_race(),
                "A hoop rolls at 2.453 m/s², a disc at 3.27 m/s² and a sphere at 3.504 m/s².",
            ),
            (build_flywheel(), "A 20 N weight on a wheel of 2 kg·m² and radius 0.5 m gives it 3.985 rad/s²."),
        ],
    ),
    19: (
        "Compound pendulums",
        [
            (
                build_unbalanced_wheel(),
                "With its centre of mass 0.2 m off the axle, it starts at 15.09 rad/s².",
            ),
            (
                build_bent_bar(),
                "A bar bent square swings about its corner, at 3.226 rad/s when the swing is small.",
            ),
        ],
    ),
    20: (
        "Spring energy",
        [
            (
                build_spring_launcher(),
                "The spring holds 18 J, so with μ = 0.25 the block slides 3.67 m in all.",
            ),
            (
                build_collar(),
                "The collar drops until the spring has taken all the energy that it lost in height.",
            ),
        ],
    ),
    21: (
        "Pin in a slot",
        [
            (
                build_quick_return(),
                "The lever swings 27.8° each way, and returns in 0.53 of the time that it takes to go.",
            )
        ],
    ),
    22: (
        "Base excitation",
        [
            (
                build_shaken_mass(4),
                "At resonance, with ζ = 0.2, the mass moves 2.693 times as far as the roof.",
            ),
            (build_shaken_mass(8), "At twice that frequency, it moves only 0.412 times as far."),
        ],
    ),
    23: (
        "More beams",
        [
            (
                build_spring_propped_cantilever(),
                "The spring is twice as stiff as the beam's tip, so it takes 600 N of 900 N.",
            ),
            (
                build_beam_in_us_units(),
                "The supports carry 400 lb and 300 lb. The moment peaks at 1.44 kip·ft.",
            ),
        ],
    ),
}
