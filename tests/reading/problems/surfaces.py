"""Problems with bodies on floors, slopes, tracks and walls."""

from pytest import approx

from recognizer.geometry.planar import compute_centroid, to_complex_list
from sketch.mechanism.edits import set_value
from sketch.mechanism.run import Run
from tests.reading.helpers import get_only_part, get_parts
from tests.reading.problems.quantities import GRAVITY_M_S2, get_accelerations, get_frequencies, get_tensions
from tests.reading.symbol_drawer import DOWN, UP, create_direction, sample_arc


def draw_incline(drawer):
    base_point, slope_direction = 500 + 800j, create_direction(30)
    top, normal = base_point + 800 * slope_direction, slope_direction * UP
    contact_point = base_point + 470 * slope_direction
    centre = contact_point + 45 * normal
    return [
        drawer.draw_line(base_point, complex(top.real, 800), top, base_point),
        drawer.draw_arc(base_point, 110, 0, 30),
        drawer.draw_text("θ", base_point + 160 * create_direction(14), 40),
        drawer.draw_line(
            contact_point - 65 * slope_direction,
            contact_point - 65 * slope_direction + 90 * normal,
            contact_point + 65 * slope_direction + 90 * normal,
            contact_point + 65 * slope_direction,
        ),
        drawer.draw_arrow(centre, centre + 170 * DOWN),
        drawer.draw_text("mg", centre + 70 + 170 * DOWN),
        drawer.draw_arrow(drawer.choose_variant(centre, contact_point + 90 * normal), centre + 190 * normal),
        drawer.draw_text("N", centre + 235 * normal),
    ]


def check_incline(mechanism, analysis):
    assert get_accelerations(analysis) == approx([GRAVITY_M_S2 / 2])
    assert sum(contact.normal_n for contact in analysis.touches) == approx(8.496, abs=1e-3)
    assert sorted(arrow.assumed["acts_as"] for arrow in get_parts(mechanism, "force")) == ["normal", "weight"]


def draw_ladder(drawer):
    base_point = 850 + 850j
    return [
        *drawer.draw_hatched_corner(600 + 300j, 600 + 850j, 1200 + 850j),
        drawer.draw_line(base_point, base_point + 500 * create_direction(120)),
        drawer.draw_arc(base_point, 70, 120, 60),
        drawer.draw_text("θ", base_point + 115 * create_direction(152), 40),
    ]


def check_ladder(mechanism, analysis):
    wall, floor = sorted(analysis.touches, key=lambda contact: contact.position[1])
    assert wall.normal_n == approx(2.832, abs=1e-3)
    assert floor.friction_needed == approx(0.289, abs=1e-3)


def draw_ladder_in_a_plain_corner(drawer):
    base_point = 850 + 850j
    return [
        drawer.draw_line(600 + 300j, 600 + 850j, 1200 + 850j),
        drawer.draw_line(base_point, base_point + 500 * create_direction(120)),
    ]


def check_ladder_in_a_plain_corner(mechanism, analysis):
    assert sorted(contact.normal_n for contact in analysis.touches) == approx([2.832, GRAVITY_M_S2], abs=1e-3)


def draw_cart(drawer):
    return [
        drawer.choose_variant(drawer.draw_ground, drawer.draw_line)(400 + 700j, 1400 + 700j),
        drawer.draw_box(800 + 585j, 260, 110),
        drawer.draw_arc(725 + 670j, 30),
        drawer.draw_arc(875 + 670j, 30),
        drawer.draw_arrow(930 + 585j, 1120 + 585j),
        drawer.draw_text("F", 1165 + 580j),
    ]


def check_cart(mechanism, analysis):
    assert get_accelerations(analysis) == approx([10] * 3)


def draw_disc_on_a_ramp(drawer):
    base_point, slope_direction = 500 + 800j, create_direction(30)
    ramp = drawer.choose_variant(
        lambda: [drawer.draw_ground(base_point, base_point + 700 * slope_direction)],
        lambda: [
            drawer.draw_line(base_point, base_point + 700 * slope_direction),
            drawer.draw_ground(300 + 800j, 1300 + 800j),
        ],
        lambda: [
            drawer.draw_line(
                base_point, base_point + 700 * slope_direction, base_point + 700 * slope_direction.real
            ),
            drawer.draw_ground(300 + 800j, 1300 + 800j),
        ],
    )()
    return [*ramp, drawer.draw_arc(base_point + 500 * slope_direction + 55 * slope_direction * UP, 55)]


def check_disc_on_a_ramp(mechanism, analysis):
    assert get_accelerations(analysis) == approx([GRAVITY_M_S2 / 3])


def draw_train_of_boxes(drawer):
    return [
        drawer.draw_line(300 + 700j, 1500 + 700j),
        drawer.draw_box(550 + 650j, 130, 100),
        drawer.draw_line(615 + 650j, 835 + 650j),
        drawer.draw_box(900 + 650j, 130, 100),
        drawer.draw_arrow(965 + 650j, 1150 + 650j),
    ]


def check_train_of_boxes(mechanism, analysis):
    assert get_tensions(analysis) == approx([5])


def draw_pushed_pair(drawer):
    return [
        drawer.draw_ground(300 + 700j, 1400 + 700j),
        drawer.draw_box(700 + 640j, 130, 120),
        drawer.draw_box(820 + 655j, 100, 90),
        drawer.draw_arrow(450 + 640j, 632 + 640j),
    ]


def check_pushed_pair(mechanism, analysis):
    assert get_accelerations(analysis) == approx([5, 5])


def draw_stacked_boxes(drawer):
    return [
        drawer.draw_ground(400 + 700j, 1400 + 700j),
        drawer.draw_box(800 + 645j, 260, 110),
        drawer.draw_box(800 + 545j, 110, 90),
        drawer.draw_arrow(930 + 645j, 1100 + 645j),
    ]


def check_stacked_boxes(mechanism, analysis):
    assert sorted(get_accelerations(analysis)) == approx([0, 10], abs=1e-6)
    assert sorted(contact.normal_n for contact in analysis.touches)[-1] >= GRAVITY_M_S2


def draw_ball_in_a_bowl(drawer):
    centre = 900 + 300j
    return [drawer.draw_arc(centre, 400, 205, 130), drawer.draw_arc(centre + 355 * create_direction(245), 45)]


def check_ball_in_a_bowl(mechanism, analysis):
    assert sorted(part.kind for part in mechanism.parts) == ["ball", "ground"]
    path_radius_m = get_parts(mechanism, "ball")[0].radius * 355 / 45 / mechanism.units_per_m
    assert get_frequencies(analysis) == approx([(2 * GRAVITY_M_S2 / 3 / path_radius_m) ** 0.5], rel=0.04)


def draw_ramp_that_runs_out_level(drawer):
    track = [300 + 250j, *sample_arc(800 + 540j, 244, 215, 55), 1500 + 784j]
    return [drawer.draw_curve(track), drawer.draw_arc(376 + 302j, 32)]


def check_ramp_that_runs_out_level(mechanism, analysis):
    assert sorted(part.kind for part in mechanism.parts) == ["ball", "ground"]
    assert get_frequencies(analysis) == []


def draw_box_tied_on_a_slope(drawer):
    base_point, slope_direction = 500 + 800j, create_direction(30)
    top, normal = base_point + 750 * slope_direction, slope_direction * UP
    box = base_point + 350 * slope_direction + 45 * normal
    return [
        drawer.draw_ground(top + 150 * normal, top, base_point)[:1]
        + drawer.draw_hatching(top, top + 150 * normal)
        + drawer.draw_hatching(base_point, top),
        drawer.draw_box(box, 120, 90, slope_direction),
        drawer.draw_line(box + 60 * slope_direction, top + 45 * normal),
    ]


def check_box_tied_on_a_slope(mechanism, analysis):
    assert get_tensions(analysis) == approx([GRAVITY_M_S2 / 2])


def draw_ball_hung_against_a_wall(drawer):
    centre = 665 + 600j
    return [
        drawer.draw_ground(600 + 200j, 600 + 800j),
        drawer.draw_arc(centre, 65),
        drawer.draw_line(600 + 330j, centre + 65 * create_direction(103.5)),
    ]


def check_ball_hung_against_a_wall(mechanism, analysis):
    assert [contact.normal_n for contact in analysis.touches] == approx([GRAVITY_M_S2 * 65 / 270], rel=0.08)


def draw_ball_in_a_groove(drawer):
    return [
        drawer.draw_ground(600 + 400j, 900 + 700j) + drawer.draw_ground(900 + 700j, 1200 + 400j),
        drawer.draw_arc(900 + 572j, 90),
    ]


def check_ball_in_a_groove(mechanism, analysis):
    assert [contact.normal_n for contact in analysis.touches] == approx([GRAVITY_M_S2 / 2**0.5] * 2)


def draw_floor_in_two_stretches(drawer):
    return [
        drawer.draw_ground(300 + 700j, 900 + 700j),
        drawer.draw_ground(906 + 695j, 1700 + 695j),
        drawer.draw_box(500 + 660j, 100, 80),
    ]


def check_floor_in_two_stretches(mechanism, analysis):
    box = get_only_part(mechanism, "block")
    sign = (
        1
        if box.points[0][0]
        < compute_centroid(
            [z for g in get_parts(mechanism, "ground") for z in to_complex_list(g.points)]
        ).real
        else -1
    )
    launched_mechanism = set_value(mechanism, box.id, "vx_m_s", 4 * sign)
    assert Run(launched_mechanism).advance(0.8).bodies[box.id].velocity_m_s == approx((4 * sign, 0))


def draw_wedge_a_little_off_its_floor(drawer):
    base_point, slope_direction = 800 + 793j, create_direction(150)
    top = base_point + 600 * slope_direction
    return [
        drawer.draw_ground(150 + 800j, 1850 + 800j),
        drawer.draw_line(top, base_point, complex(top.real, base_point.imag), top),
        drawer.draw_box(base_point + 420 * slope_direction + 40j * slope_direction, 90, 80, slope_direction),
    ]


def check_wedge_a_little_off_its_floor(mechanism, analysis):
    box_id = get_only_part(mechanism, "block").id
    final_frame = Run(mechanism).advance(1.4)
    assert abs(final_frame.bodies[box_id].velocity_m_s[0]) == approx(
        (-2 * GRAVITY_M_S2 * final_frame.readings[box_id]["y_m"].value) ** 0.5
    )


def draw_disc_with_its_radius_marked(drawer):
    base_point, slope_direction = 500 + 800j, create_direction(30)
    centre = base_point + 450 * slope_direction + 85 * slope_direction * UP
    return [
        drawer.draw_ground(base_point, base_point + 700 * slope_direction),
        drawer.draw_arc(centre, 85),
        drawer.draw_arrow(centre, centre + 85 * create_direction(150)),
    ]


def check_disc_with_its_radius_marked(mechanism, analysis):
    assert get_accelerations(analysis) == approx([GRAVITY_M_S2 / 3])


def draw_disc_tied_on_a_slope(drawer):
    base_point, slope_direction = 400 + 850j, create_direction(30)
    top, centre = (
        base_point + 800 * slope_direction,
        base_point + 400 * slope_direction + 75 * slope_direction * UP,
    )
    return [
        drawer.draw_ground(base_point, top),
        drawer.draw_ground(top, top + 260 * slope_direction * UP),
        drawer.draw_arc(centre, 75),
        drawer.draw_line(centre + 75 * slope_direction * UP, top + 150 * slope_direction * UP),
    ]


def check_disc_tied_on_a_slope(mechanism, analysis):
    assert get_tensions(analysis) == approx([GRAVITY_M_S2 / 4])
