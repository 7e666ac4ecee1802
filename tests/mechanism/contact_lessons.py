"""The example lessons on friction, collisions, tipping, tracks and plates, which `make_lessons` writes."""

import cmath
import math

from tests.mechanism.mechanism_builder import MechanismBuilder

FIRST_NUMBER = 30
FLOOR_Y = 700j


def create_floor(units_per_m=200, **settings):
    builder = MechanismBuilder(units_per_m)
    return builder, builder.add_part("ground", 150 + FLOOR_Y, 1770 + FLOOR_Y, **settings)


def build_pushed_crate(force_n):
    builder, floor = create_floor(100)
    crate = builder.add_resting_box(
        floor, 450 + FLOOR_Y, 1, 190, 150, mass_kg=5, friction=0.35, static_friction=0.5
    )
    builder.add_arrow(205 + FLOOR_Y - 75j, 355 + FLOOR_Y - 75j, crate, force_n=force_n)
    return builder


def build_stacked_blocks():
    builder, floor = create_floor(100)
    plank = builder.add_resting_box(floor, 640 + FLOOR_Y, 1, 560, 110, mass_kg=4, friction=0.1)
    builder.add_resting_box(plank, 820 + FLOOR_Y - 110j, 1, 150, 110, friction=0.1)
    builder.add_arrow(920 + FLOOR_Y - 55j, 1070 + FLOOR_Y - 55j, plank, 920 + FLOOR_Y - 55j, force_n=12)
    return builder


def build_elastic_balls():
    builder, floor = create_floor(300)
    for x, settings in (400, {"vx_m_s": 1, "bounce": 1}), (800, {}):
        ball = builder.add_part("ball", x + FLOOR_Y - 60j, radius=60, acts_as="rolling", **settings)
        builder.add_joint("rest", x + FLOOR_Y, ball, floor)
    return builder


def build_collision_below_ramp():
    builder, foot, downhill = MechanismBuilder(600), 700 + FLOOR_Y, cmath.rect(1, math.radians(30))
    track = builder.add_part("ground", foot - 600 * downhill, foot, 1770 + FLOOR_Y, 1770 + FLOOR_Y - 200j)
    builder.add_resting_box(track, foot - 490 * downhill, downhill, 140, 110)
    builder.add_resting_box(track, foot + 250, 1, 200, 150, mass_kg=3)
    return builder


def build_tall_box(push_height):
    builder, floor = create_floor(250)
    box = builder.add_resting_box(floor, 700 + FLOOR_Y, 1, 150, 400, mass_kg=10, friction=0.5)
    builder.add_arrow(475 + FLOOR_Y - 1j * push_height, 625 + FLOOR_Y - 1j * push_height, box, force_n=25)
    return builder


def build_overhang():
    builder = MechanismBuilder()
    table = builder.add_part("ground", 400 + 380j, 900 + 380j, 900 + 760j, 1700 + 760j, friction=0.5)
    box = builder.add_block(930 + 335j, 280, 90, motion="level")
    builder.add_joint("rest", 850 + 380j, box, table)
    return builder


def build_loop(height_ratio):
    """Return a particle released `height_ratio` loop radii above the bottom of a loop, both to its centre."""
    builder, size, radius, vertex_count = MechanismBuilder(300), 25, 150, 36
    bottom, step_rad = 1050 + 760j, math.tau / vertex_count
    # The arcs of a smooth curve are inscribed in its polyline.
    centre, vertex_radius = bottom - 1j * (radius + size), (radius + size) / math.cos(step_rad / 2)
    loop = [centre + 1j * cmath.rect(vertex_radius, -step_rad * (n + 0.5)) for n in range(vertex_count)]
    foot, downhill = bottom - 330, cmath.rect(1, math.radians(45))
    end = 1770 + 760j
    track = builder.add_part("ground", foot - 720 * downhill, foot, *loop, end, end - 150j)
    slope_length = (height_ratio * radius + size * (1 - downhill.real)) / downhill.imag
    box = builder.add_block(
        foot - (slope_length + 1j * size) * downhill, 70, 2 * size, downhill, motion="particle"
    )
    builder.add_joint("rest", foot - slope_length * downhill, box, track)
    return builder


def build_table_edge():
    builder = MechanismBuilder(300)
    table = builder.add_part("ground", 250 + 380j, 800 + 380j, 800 + 755j)
    builder.add_part("ground", 800 + 755j, 1770 + 755j, friction=0.6)
    box = builder.add_block(400 + 350j, 80, 60, motion="particle", vx_m_s=3)
    builder.add_joint("rest", 400 + 380j, box, table)
    return builder


def build_movable_wedge():
    builder, downhill = MechanismBuilder(500), cmath.rect(1, math.radians(30))
    left, right, tip = 150 + FLOOR_Y, 1770 + FLOOR_Y, 1250 + FLOOR_Y
    floor = builder.add_part("ground", left - 200j, left, right, right - 200j)
    top = tip - 700 * downhill
    wedge = builder.add_part("plate", top, tip, top.real + FLOOR_Y, mass_kg=3, motion="level")
    builder.add_joint("rest", tip - 300, wedge, floor)
    builder.add_resting_box(wedge, tip - 600 * downhill, downhill, 120, 80)
    return builder


def build_hanging_bracket():
    builder, corner = MechanismBuilder(400), 960 + 260j
    offsets = -50 - 50j, 350 - 50j, 350 + 50j, 50 + 50j, 50 + 350j, -50 + 350j
    plate = builder.add_part(
        "plate", *(corner + offset * cmath.rect(1, 0.45) for offset in offsets), mass_kg=2
    )
    builder.add_support(corner, plate, base_offset=-90j)
    return builder


def build_cam(speed_rad_s):
    """Return a circular cam of radius 0.15 m and eccentricity 0.06 m, under a flat-faced follower."""
    builder, axle, vertex_count = MechanismBuilder(800), 960 + 570j, 40
    vertex_radius = 120 / math.cos(math.pi / vertex_count)
    outline = [
        axle + 48 + cmath.rect(vertex_radius, math.tau * n / vertex_count) for n in range(vertex_count)
    ]
    cam = builder.add_part("plate", *outline)
    builder.add_support(axle, cam)
    builder.add_curved_arrow(axle, cam, 60, acts_as="motor", speed_rad_s=speed_rad_s)
    follower = builder.add_block(axle - 180j, 200, 120)
    builder.add_joint("rest", axle + 48 - 120j, follower, cam)
    right_guide = builder.add_part("ground", axle + 100 - 170j, axle + 100 - 360j)
    builder.add_part("ground", axle - 100 - 360j, axle - 100 - 170j)
    builder.add_joint("slide", axle + 100 - 200j, follower, right_guide, axis_rad=math.pi / 2)
    return builder


LESSONS = {
    "Static and kinetic friction": [
        (build_pushed_crate(24), "Static friction can give 24.5 N, so it holds the crate against 24 N."),
        (
            build_pushed_crate(25),
            "At 25 N it breaks away. Friction falls to 17.2 N, and it gains 1.567 m/s².",
        ),
        (
            build_stacked_blocks(),
            "Each μ is that of the contact beneath. The top block slips, at 0.981 m/s².",
        ),
    ],
    "Collisions": [
        (build_elastic_balls(), "Equal balls in an elastic impact exchange velocities."),
        (build_collision_below_ramp(), "The blocks move on together, at a quarter of the first one's speed."),
    ],
    "Tipping": [
        (build_tall_box(250), "25 N at a height of 1 m is too little: the weight's moment is 29.4 N·m."),
        (build_tall_box(375), "At 1.5 m the same force tips the box over its corner."),
        (build_overhang(), "Its centre of mass is beyond the edge, so the box falls."),
    ],
    "Tracks": [
        (
            build_loop(3),
            "Released at three times the loop's radius, it presses on the top with its own weight.",
        ),
        (build_loop(2), "From twice the radius it leaves the track, 41.8° above the loop's centre."),
        (build_table_edge(), "It leaves the table at 3 m/s, falls 1.25 m, and lands 1.514 m from the edge."),
    ],
    "Plates and cams": [
        (build_movable_wedge(), "As the block slides down, the wedge recoils at 1.307 m/s²."),
        (
            build_hanging_bracket(),
            "A plate may have any outline. This one's small swings take 1.86 s.",
        ),
        (build_cam(2), "An eccentric circular cam moves a flat follower in simple harmonic motion."),
    ],
}
