"""The example lessons on hubs, gears, belts, torsion springs and pegs, which `make_lessons` writes."""

import cmath
import math
from dataclasses import replace

from tests.mechanism.transmission_builder import TransmissionBuilder

FIRST_NUMBER = 40


def build_stepped_pulley():
    builder, axle = TransmissionBuilder(400), 960 + 240j
    wheel = builder.add_wheel(axle, 120, 60, mass_kg=4)
    for tangent_point, height, mass_kg in (axle - 120, 190, 2), (axle + 60, 380, 3):
        top = tangent_point + 1j * height
        builder.add_hanging_block(top, builder.add_wound_rope(wheel, tangent_point, top), mass_kg=mass_kg)
    builder.add_part("ground", 720 + 790j, 1200 + 790j)
    return builder


def build_spool():
    builder, centre = TransmissionBuilder(300), 420 + 580j
    floor = builder.add_part("ground", 200 + 700j, 1750 + 700j)
    builder.add_part("ground", 1250 + 610j, 1250 + 440j)
    spool = builder.add_wheel(centre, 120, 60, kind="ball", acts_as="rolling", mass_kg=2)
    builder.add_joint("rest", centre + 120j, spool, floor)
    builder.add_wound_rope(spool, centre + 60j, centre + 700 + 60j, bare_end="pulled", force_n=3)
    return builder


def build_yo_yo():
    builder, centre = TransmissionBuilder(1000), 960 + 300j
    yo_yo = builder.add_wheel(centre, 100, 20, axle="free", mass_kg=0.2)
    top = centre - 20 - 180j
    builder.add_pin(top, builder.add_wound_rope(yo_yo, centre - 20, top), builder.add_ceiling(top))
    builder.add_part("ground", 760 + 790j, 1160 + 790j)
    return builder


def build_compound_train():
    builder, height = TransmissionBuilder(1000), 450j
    pinion = builder.add_wheel(520 + height, 60)
    compound = builder.add_wheel(760 + height, 180, 70)
    output = builder.add_wheel(1040 + height, 210)
    builder.add_joint("mesh", 580 + height, pinion, compound)
    builder.add_joint("mesh", 830 + height, compound, output)
    builder.add_curved_arrow(520 + height, pinion, radius=105, acts_as="motor", speed_rad_s=4.5)
    return builder


def build_planetary_train():
    builder, centre = TransmissionBuilder(1000), 960 + 450j
    ring = builder.add_wheel(centre, 270, axle="free")
    builder.parts[ring] = replace(builder.parts[ring], typed={"axle": "free"}, assumed={})
    builder.add_joint("weld", centre + 294j, ring, builder.add_part("ground", 800 + 744j, 1120 + 744j))
    sun, planet = builder.add_wheel(centre, 90), builder.add_wheel(centre + 180, 90, axle="free")
    carrier = builder.add_part("link", centre, centre + 180, radius=14, mass="light")
    builder.add_pin(centre, carrier, sun)
    builder.add_pin(centre + 180, planet, carrier)
    builder.add_joint("mesh", centre + 90, planet, sun)
    builder.add_joint("mesh", centre + 270, planet, ring)
    builder.add_curved_arrow(centre, sun, radius=125, acts_as="motor", speed_rad_s=2)
    return builder


def build_rack_and_pinion():
    builder, axle = TransmissionBuilder(500), 1060 + 400j
    pinion = builder.add_wheel(axle, 125, mass_kg=4, spin_rad_s=4)
    rack = builder.add_part("link", 760 + 543j, 1360 + 543j, radius=18, mass_kg=2)
    builder.add_joint("slide", 1060 + 561j, rack, builder.add_part("ground", 380 + 561j, 1560 + 561j))
    builder.add_joint("mesh", axle + 125j, pinion, rack)
    wall = builder.add_part("ground", 380 + 420j, 380 + 561j)
    builder.add_connector("spring", 380 + 535j, 760 + 535j, wall, rack, stiffness_n_m=100)
    return builder


def build_belt_drive(run):
    builder, driver_centre = TransmissionBuilder(800), 560 + 450j
    driver = builder.add_wheel(driver_centre, 80)
    driven = builder.add_wheel(1280 + 450j, 240, 160, mass_kg=8)
    builder.add_belt(driver, 80, driven, 160, run=run)
    builder.add_curved_arrow(driver_centre, driver, radius=150, torque_n_m=0.18)
    return builder


def build_conveyor(**belt_settings):
    builder, left, right = TransmissionBuilder(250), 380 + 560j, 1540 + 560j
    driver, idler = (builder.add_wheel(centre, 75) for centre in (left, right))
    belt = builder.add_belt(driver, 75, idler, 75, **belt_settings)
    builder.add_curved_arrow(left, driver, radius=125, acts_as="motor", speed_rad_s=4, sense="clockwise")
    builder.add_resting_box(belt, left + 220 - 75j, width=130, mass_kg=2)
    builder.add_part("ground", 200 + 760j, 1810 + 760j, friction=0.8)
    return builder


def build_torsion_pendulum():
    builder, pivot = TransmissionBuilder(600), 960 + 680j
    bob = pivot - 480j
    rod = builder.add_part("rod", pivot, bob, mass="light", length_m=0.8, spin_rad_s=1.5)
    builder.add_support(pivot, rod, base_offset=90j)
    builder.add_pin(bob, rod, builder.add_part("ball", bob, radius=40, mass_kg=2))
    wall = builder.add_part("ground", pivot + 220 + 60j, pivot + 220 - 60j)
    builder.add_torsion_spring(pivot, pivot + 220, rod, wall, stiffness_n_m_rad=60)
    return builder


def build_pendulum_and_peg():
    builder, top = TransmissionBuilder(560), 1000 + 160j
    bob = top + 560j * cmath.rect(1, math.radians(50))
    ball = builder.add_part("ball", bob, radius=30)
    builder.add_connector("rod", top, bob, builder.add_ceiling(top), ball, acts_as="string", length_m=1)
    builder.add_part("peg", top + 10 + 280j, radius=10)
    return builder


LESSONS = {
    "Hubs": [
        (build_stepped_pulley(), "The 2 kg weight has the longer arm, and falls at 1.033 m/s²."),
        (build_spool(), "Pulled from under its hub, the spool rolls towards the hand at 0.5 m/s²."),
        (build_yo_yo(), "The hub is a fifth of the radius, so the yo-yo falls at only 0.7267 m/s²."),
    ],
    "Gears": [
        (build_compound_train(), "Each mesh divides the speed by 3: 4.5 rad/s becomes 0.5 rad/s."),
        (build_planetary_train(), "With the ring held, the carrier turns at a quarter of the sun's speed."),
        (build_rack_and_pinion(), "The pinion adds half its mass to the rack's, so they vibrate at 5 rad/s."),
    ],
    "Belts": [
        (build_belt_drive("open"), "The hub is twice the driver's size, and speeds up at 1 rad/s²."),
        (build_belt_drive("crossed"), "A crossed belt gives the same ratio, and reverses the turn."),
        (build_conveyor(friction=0.1), "The box slips for 1.223 s, until it has the belt's 1.2 m/s."),
    ],
    "Torsion spring": [
        (build_torsion_pendulum(), "Gravity takes mgL from the spring's stiffness, which leaves 5.883 rad/s.")
    ],
    "Pendulum and peg": [
        (build_pendulum_and_peg(), "The peg does no work, so the bob rises to the height that it left.")
    ],
}
