"""Problems with ropes and pulleys."""

import math

from pytest import approx

from recognizer.geometry.planar import compute_centroid, to_complex_list
from sketch.mechanism.run import Run
from tests.reading.helpers import get_only_part, get_parts
from tests.reading.problems.quantities import GRAVITY_M_S2, get_accelerations, get_frequencies, get_tensions
from tests.reading.symbol_drawer import UP, create_direction, sample_arc


def draw_table_and_pulley(drawer):
    corner, wheel = 1100 + 500j, 1165 + 485j
    table = drawer.choose_variant(
        lambda: drawer.draw_line(500 + 500j, corner, 1100 + 900j),
        lambda: drawer.draw_line(500 + 900j, 500 + 500j, corner, 1100 + 900j),
        lambda: (
            drawer.draw_line(500 + 500j, corner)
            + drawer.draw_line(560 + 500j, 560 + 850j)
            + drawer.draw_line(1040 + 500j, 1040 + 850j)
        ),
        lambda: drawer.draw_line(500 + 500j, corner, 1100 + 900j, 500 + 900j, 500 + 500j),
    )()
    horizontal_span, vertical_span = [760 + 450j, 1165 + 450j], [1200 + 485j, 1200 + 720j]
    string = drawer.choose_variant(
        lambda: [drawer.draw_curve([*horizontal_span, *sample_arc(wheel, 35, 90, -90), *vertical_span])],
        lambda: [drawer.draw_line(*horizontal_span), drawer.draw_line(*vertical_span)],
    )()
    return [
        table,
        drawer.draw_box(700 + 450j, 120, 100),
        drawer.draw_line(corner, wheel),
        drawer.draw_arc(wheel, 35),
        *string,
        drawer.draw_box(1200 + 770j, 100, 100),
        drawer.draw_text("m", 700 + 445j),
        drawer.draw_text("T", 950 + 400j),
    ]


def check_table_and_pulley(mechanism, analysis):
    assert get_tensions(analysis) == approx([GRAVITY_M_S2 / 2] * 2)
    assert [a for a in get_accelerations(analysis) if a > 1e-6] == approx([GRAVITY_M_S2 / 2] * 2)


def draw_movable_pulley(drawer):
    movable_centre, fixed_centre = 750 + 600j, 870 + 330j
    rope = drawer.choose_variant(
        lambda: [
            drawer.draw_line(690 + 200j, 690 + 600j),
            drawer.draw_line(810 + 600j, 810 + 330j),
            drawer.draw_line(930 + 330j, 930 + 650j),
        ],
        lambda: [
            drawer.draw_curve(
                [
                    690 + 200j,
                    *sample_arc(movable_centre, 60, 180, 180),
                    *sample_arc(fixed_centre, 60, 180, -180),
                    930 + 650j,
                ]
            )
        ],
    )()
    return [
        drawer.draw_ground(1050 + 200j, 580 + 200j),
        drawer.draw_arc(fixed_centre, 60) + drawer.draw_line(fixed_centre, 870 + 200j),
        drawer.draw_arc(movable_centre, 60) + drawer.draw_dot(movable_centre),
        *rope,
        drawer.draw_line(movable_centre, 750 + 740j),
        drawer.draw_box(750 + 790j, 110, 100),
        drawer.draw_text("F", 985 + 660j),
    ]


def check_movable_pulley(mechanism, analysis):
    assert [
        math.hypot(*reaction.force_n) for reaction in analysis.reactions if reaction.kind == "hand"
    ] == approx([GRAVITY_M_S2 / 2])


def draw_atwood_on_a_plain_circle(drawer):
    wheel = 900 + 350j
    rope = drawer.choose_variant(
        lambda: [drawer.draw_line(840 + 350j, 840 + 650j), drawer.draw_line(960 + 560j, 960 + 350j)],
        lambda: [drawer.draw_curve([840 + 650j, *sample_arc(wheel, 60, 180, -180), 960 + 560j])],
        lambda: [
            drawer.draw_line(840 + 350j, 840 + 500j),
            drawer.draw_line(840 + 500j, 840 + 650j),
            drawer.draw_line(960 + 350j, 960 + 560j),
        ],
    )()
    boxes = [drawer.draw_box(centre, 80, 80) for centre in (840 + 690j, 960 + 600j, 960 + 750j)]
    return [
        drawer.draw_line(750 + 200j, 1050 + 200j),
        drawer.draw_line(900 + 200j, 900 + 290j),
        drawer.draw_arc(wheel, 60),
        *rope,
        *boxes,
        drawer.draw_line(960 + 640j, 960 + 710j),
    ]


def check_atwood_on_a_plain_circle(mechanism, analysis):
    assert sorted(get_tensions(analysis)) == approx(
        [2 * GRAVITY_M_S2 / 3, 4 * GRAVITY_M_S2 / 3, 4 * GRAVITY_M_S2 / 3]
    )


def draw_pulley_on_an_incline(drawer):
    ramp_start, slope_direction = 400 + 850j, create_direction(30)
    top, normal = ramp_start + 850 * slope_direction, slope_direction * UP
    wheel = top + 65 * slope_direction + 8 * normal
    box = ramp_start + 400 * slope_direction + 45 * normal
    return [
        drawer.draw_line(ramp_start, complex(top.real, 850), top, ramp_start),
        drawer.draw_box(box, 120, 90, slope_direction),
        drawer.draw_line(top, wheel),
        drawer.draw_arc(wheel, 37),
        drawer.draw_line(box + 60 * slope_direction, wheel + 37 * normal),
        drawer.draw_line(wheel + 37, wheel + 37 + 220j),
        drawer.draw_box(wheel + 37 + 265j, 90, 90),
    ]


def check_pulley_on_an_incline(mechanism, analysis):
    assert get_tensions(analysis) == approx([0.75 * GRAVITY_M_S2] * 2)


def draw_rope_pulled_by_an_arrow(drawer):
    wheel = 900 + 350j
    return [
        drawer.draw_ground(1050 + 200j, 750 + 200j),
        drawer.draw_arc(wheel, 55) + drawer.draw_line(wheel, 900 + 200j),
        drawer.draw_line(845 + 350j, 845 + 650j),
        drawer.draw_box(845 + 700j, 100, 100),
        drawer.draw_line(955 + 350j, 955 + 560j),
        drawer.draw_arrow(955 + 560j, 955 + 680j),
    ]


def check_rope_pulled_by_an_arrow(mechanism, analysis):
    assert get_tensions(analysis) == approx([10, 10])


def draw_arrow_for_a_rope(drawer):
    wheel = 950 + 300j
    mounting_symbols = [
        drawer.draw_ground(1150 + 150j, 750 + 150j),
        drawer.draw_arc(wheel, 70),
        drawer.draw_line(950 + 150j, wheel),
    ]
    return [
        *mounting_symbols,
        drawer.draw_line(880 + 300j, 880 + 560j),
        drawer.draw_box(880 + 610j, 110, 100),
        drawer.draw_arrow(1020 + 300j, 1020 + 600j),
    ]


def check_arrow_for_a_rope(mechanism, analysis):
    assert get_tensions(analysis) == approx([10, 10])


def draw_double_atwood(drawer):
    top, lower = 850 + 250j, 930 + 520j
    return [
        drawer.draw_ground(1000 + 120j, 700 + 120j),
        drawer.draw_arc(top, 80) + drawer.draw_line(top, 850 + 120j),
        drawer.draw_line(770 + 250j, 770 + 520j),
        drawer.draw_box(770 + 560j, 80, 80),
        drawer.draw_line(930 + 250j, lower),
        drawer.draw_arc(lower, 55),
        drawer.draw_curve([875 + 760j, *sample_arc(lower, 55, 180, -180), 985 + 700j]),
        drawer.draw_box(875 + 800j, 80, 80),
        drawer.draw_box(985 + 740j, 80, 80),
    ]


def check_double_atwood(mechanism, analysis):
    assert sorted(get_tensions(analysis)) == approx([2 * GRAVITY_M_S2 / 3] * 2 + [4 * GRAVITY_M_S2 / 3] * 2)


def draw_block_and_tackle(drawer):
    upper, lower = 900 + 280j, 900 + 600j
    return [
        drawer.draw_ground(1050 + 150j, 750 + 150j),
        drawer.draw_arc(upper, 70) + drawer.draw_line(upper, 900 + 150j),
        drawer.draw_arc(lower, 50) + drawer.draw_line(lower, 900 + 730j),
        drawer.draw_box(900 + 780j, 110, 100),
        drawer.draw_line(upper, 850 + 600j),
        drawer.draw_line(950 + 600j, 970 + 280j),
        drawer.draw_line(830 + 280j, 640 + 560j),
    ]


def check_block_and_tackle(mechanism, analysis):
    assert get_tensions(analysis).count(approx(GRAVITY_M_S2 / 2, rel=0.03)) == 3


def draw_rope_on_a_spring(drawer):
    wheel = 900 + 300j
    return [
        drawer.draw_arc(wheel, 60) + drawer.draw_dot(wheel),
        drawer.draw_line(840 + 300j, 840 + 520j),
        drawer.draw_spring(840 + 520j, 840 + 800j),
        drawer.draw_ground(720 + 800j, 920 + 800j),
        drawer.draw_line(960 + 300j, 960 + 500j),
        drawer.draw_box(960 + 545j, 100, 90),
    ]


def check_rope_on_a_spring(mechanism, analysis):
    assert get_frequencies(analysis) == approx([50**0.5])


def draw_pulley_close_to_a_table(drawer):
    table = [
        drawer.draw_line(400 + 450j, 1100 + 450j),
        drawer.draw_line(450 + 450j, 450 + 800j),
        drawer.draw_line(1050 + 450j, 1050 + 800j),
    ]
    wheel = [drawer.draw_arc(1150 + 440j, 38), drawer.draw_line(1100 + 450j, 1150 + 440j)]
    rope = [drawer.draw_line(762 + 402j, 1150 + 402j), drawer.draw_line(1188 + 440j, 1188 + 620j)]
    return [*table, drawer.draw_box(700 + 402j, 120, 92), *wheel, *rope, drawer.draw_box(1188 + 668j, 90, 90)]


def check_pulley_close_to_a_table(mechanism, analysis):
    assert get_tensions(analysis) == approx([GRAVITY_M_S2 / 2] * 2)
    assert analysis.dof == 1


def draw_atwood_with_splayed_ropes(drawer):
    wheel, left, right = (
        900 + 350j,
        840 + 350j + 200 * create_direction(-108),
        960 + 350j + 180 * create_direction(-70),
    )
    return [
        drawer.draw_ground(1050 + 200j, 750 + 200j),
        drawer.draw_arc(wheel, 60) + drawer.draw_line(wheel, 900 + 200j),
        drawer.draw_line(840 + 350j, left),
        drawer.draw_line(960 + 350j, right),
        drawer.draw_box(left + 40j, 70, 80),
        drawer.draw_box(right + 40j, 70, 80),
        drawer.draw_line(right + 80j, right + 190j),
        drawer.draw_box(right + 230j, 70, 80),
    ]


def check_atwood_with_splayed_ropes(mechanism, analysis):
    assert sorted(get_tensions(analysis)) == approx(
        [2 * GRAVITY_M_S2 / 3, 4 * GRAVITY_M_S2 / 3, 4 * GRAVITY_M_S2 / 3]
    )
    (rope,) = get_parts(mechanism, "rope")
    centre_xs = [compute_centroid(to_complex_list(box.points)).real for box in get_parts(mechanism, "block")]
    assert all(approx(x) in centre_xs for x, _ in (rope.points[0], rope.points[-1]))


def draw_bucket_on_a_drum(drawer):
    drum = 900 + 350j
    drum_symbols = drawer.choose_variant(
        lambda: [drawer.draw_arc(drum, 70) + drawer.draw_dot(drum)],
        lambda: [
            drawer.draw_ground(1050 + 180j, 750 + 180j),
            drawer.draw_arc(drum, 70),
            drawer.draw_line(900 + 180j, drum),
        ],
    )()
    rope = drawer.choose_variant(
        lambda: drawer.draw_line(drum + 70, 970 + 650j),
        lambda: drawer.draw_curve([*sample_arc(drum, 72, 150, -150), 972 + 650j]),
    )()
    return [*drum_symbols, rope, drawer.draw_box(970 + 700j, 100, 100)]


def check_bucket_on_a_drum(mechanism, analysis):
    assert max(get_tensions(analysis)) == approx(GRAVITY_M_S2 / 3)
    assert max(get_accelerations(analysis)) == approx(2 * GRAVITY_M_S2 / 3)


def draw_yoyo(drawer):
    disc = 900 + 550j
    axle = drawer.choose_variant(lambda: drawer.draw_dot(disc), list)()
    return [
        drawer.draw_ground(1000 + 200j, 700 + 200j),
        drawer.draw_line(830 + 200j, disc - 70),
        drawer.draw_arc(disc, 70) + axle,
    ]


def check_yoyo(mechanism, analysis):
    assert max(get_tensions(analysis)) == approx(GRAVITY_M_S2 / 3)
    assert get_accelerations(analysis) == approx([2 * GRAVITY_M_S2 / 3])


def draw_spool_pulled_along_a_floor(drawer):
    axle = 800 + 620j
    return [
        drawer.draw_ground(500 + 700j, 1500 + 700j),
        drawer.draw_arc(axle, 80) + drawer.draw_dot(axle),
        drawer.draw_line(axle - 80j, 1100 + 540j),
        drawer.draw_arrow(1100 + 540j, 1240 + 540j),
    ]


def check_spool_pulled_along_a_floor(mechanism, analysis):
    assert get_accelerations(analysis) == approx([4 * 10 / 3])


def draw_spool_with_no_axle_drawn(drawer):
    return [
        drawer.draw_line(500 + 700j, 1500 + 700j),
        drawer.draw_arc(800 + 620j, 80),
        drawer.draw_line(800 + 540j, 1100 + 540j),
        drawer.draw_arrow(1100 + 540j, 1240 + 540j),
    ]


check_spool_with_no_axle_drawn = check_spool_pulled_along_a_floor


def draw_winch(drawer):
    drum = 900 + 350j
    return [
        drawer.draw_arc(drum, 80) + drawer.draw_dot(drum),
        drawer.draw_line(drum + 80, 980 + 700j),
        drawer.draw_box(980 + 745j, 90, 90),
        drawer.draw_curved_arrow(drum, 108, 60, 130),
    ]


def check_winch(mechanism, analysis):
    rope_force_n = 5 / (get_only_part(mechanism, "pulley").radius / mechanism.units_per_m)
    assert max(get_accelerations(analysis)) == approx(abs(rope_force_n - GRAVITY_M_S2) / 1.5)


def draw_yoyo_over_a_floor(drawer):
    return [*draw_yoyo(drawer), drawer.draw_ground(600 + 850j, 1200 + 850j)]


def check_yoyo_over_a_floor(mechanism, analysis):
    disc = get_only_part(mechanism, "pulley")
    floor = max(ground.points[0][1] for ground in get_parts(mechanism, "ground"))
    assert Run(mechanism).advance(1.5).bodies[disc.id].centre[1] == approx(floor - disc.radius)
