"""Bodies touch floors, walls, guides, pegs, tracks and each other as textbook figures mean them to."""

import cmath
import math

import numpy as np
from pytest import approx

from tests.reading.binding.labelled_figure import get_warnings, simulate_figure
from tests.reading.joints.answers import G, assert_contains, assert_reactions, get_values
from tests.reading.joints.test_bodies import add_block, get_accelerations


def test_row_of_boxes_stands_square_on_its_floor(figure):
    figure.add_ground(300 + 700j, 1600 + 700j)
    figure.add_polygon(700 + 600j, 853 + 603j, 850 + 702j, 698 + 697j)
    figure.add_polygon(851 + 560j, 1020 + 555j, 1024 + 696j, 854 + 704j)
    figure.add_polygon(1022 + 520j, 1222 + 526j, 1218 + 705j, 1020 + 695j)
    for text, x in ("1 kg", 775), ("3 kg", 935), ("6 kg", 1120):
        figure.add_text(text, x + 640j)
    figure.add_arrow(1420 + 610j, 1222 + 610j)
    figure.add_text("50 N", 1490 + 610j)
    assert get_accelerations(figure) == approx([5, 5, 5])


def test_box_inside_a_hoisted_box_rests_on_its_floor(figure):
    figure.add_box(900 + 600j, 400, 460)
    figure.add_text("300 kg", 1220 + 500j)
    add_block(figure, 900 + 780j, "100 kg", 200)
    figure.add_arrow(900 + 370j, 900 + 200j)
    figure.add_text("5 kN", 900 + 160j)
    solution = figure.solve_figure()
    assert_contains(get_values(solution, "contacts", "normal_n"), 1250)
    assert solution["findings"] == []


def test_peg_above_a_bar_holds_it_down(figure):
    figure.add_line(400 + 500j, 1400 + 500j)
    for centre in 500 + 470j, 800 + 530j:
        rim = [centre + cmath.rect(30, index * math.tau / 24) for index in range(24)]
        figure.add_ground(*rim, rim[0])
    figure.add_text("6 kg", 1100 + 460j)
    figure.add_dimension(500 + 700j, 800 + 700j, "0.3 m")
    figure.add_dimension(800 + 700j, 1400 + 700j, "0.6 m")
    figure.add_dimension(400 + 700j, 500 + 700j, "0.1 m")
    assert sorted(get_values(figure.solve_figure(), "contacts", "normal_n")) == approx(
        [2 * G, 8 * G], rel=1e-3
    )


def test_circle_between_a_wall_and_a_hinged_plate_is_a_roller(figure):
    figure.add_ground(500 + 150j, 500 + 850j)
    add_block(figure, 880 + 500j, "20 kg", 600, 500)
    figure.add_support(580 + 300j, direction=-1)
    figure.add_circle(540 + 700j, 40)
    reactions = sorted(get_values(figure.solve_figure(), "reactions", "fx_n"))
    assert reactions == approx([-15 * G, 15 * G], rel=0.01)


def test_guide_continues_behind_its_collar(figure):
    figure.add_ground(1000 + 200j, 800 + 200j)
    figure.add_ground(800 + 850j, 1000 + 850j)
    figure.add_line(900 + 200j, 900 + 440j)
    figure.add_line(900 + 560j, 900 + 850j)
    add_block(figure, 900 + 500j, "2 kg", 140, 120)
    assert get_accelerations(figure) == approx([G])


def test_coefficient_that_points_to_the_top_of_a_slab_is_not_its_floors(figure):
    figure.add_ground(250 + 720j, 1650 + 720j)
    add_block(figure, 850 + 665j, "6 kg", 600, 110)
    add_block(figure, 850 + 555j, "2 kg", 170, 110)
    figure.add_arrow(935 + 555j, 1105 + 555j)
    figure.add_text("20 N", 1170 + 555j)
    figure.add_arrow(560 + 480j, 640 + 606j)
    figure.add_text("μ = 0.3", 520 + 440j)
    assert sorted(get_accelerations(figure)) == approx([0.1 * G, 10 - 0.3 * G])


def test_smooth_wall_keeps_no_listed_static_friction(figure):
    figure.add_ground(400 + 800j, 1100 + 800j)
    figure.add_ground(1100 + 800j, 1100 + 150j)
    figure.add_line(700 + 800j, 1100 + 200j)
    figure.add_text("10 kg", 800 + 480j)
    figure.add_text("smooth", 1230 + 300j)
    figure.add_text("μ_s = 0.6", 300 + 200j)
    assert_contains(get_values(figure.solve_figure(), "contacts", "normal_n"), 10 * G)


def test_angle_from_the_centre_of_a_bowl_positions_its_block(figure):
    centre = 900 + 300j
    figure.add_ground(*(centre + cmath.rect(450, angle) for angle in np.linspace(math.pi, 0, 61)))
    radial = cmath.rect(1, math.radians(90 + 47))
    corners = (425 + depth + 1j * side for depth, side in ((-25, -35), (25, -35), (25, 35), (-25, 35)))
    figure.add_polygon(*(centre + corner * radial for corner in corners))
    figure.add_mark("dashed_line", [centre, centre + 390 * radial])
    figure.add_mark("dashed_line", [centre, centre + 430j])
    figure.add_angle(centre, 223, 270, "50°")
    figure.add_arrow(centre, centre + cmath.rect(450, 0.6))
    figure.add_text("R = 2 m", 1380 + 620j)
    solution = figure.solve_figure()
    assert (solution["symbols"], get_warnings(solution)) == (["ground", "block"], [])
    assert get_accelerations(figure) == approx([G * math.sin(math.radians(50))], rel=0.01)


def test_written_heights_set_each_hill_of_a_track(figure):
    xs = np.linspace(300, 1500, 61)
    ys = np.interp(xs, [300, 700, 1100, 1500], [0, 1, 2, 3])
    heights = np.where(ys < 1, 400, 200) * np.cos(np.pi * ys / 2) ** 2
    figure.add_ground(*(xs + 1j * (750 - heights)))
    figure.add_circle(1100 + 520j, 30)
    figure.add_text("smooth", 700 + 820j)
    figure.add_dimension(200 + 350j, 200 + 750j, "10 m")
    figure.add_dimension(1600 + 750j, 1600 + 550j, "7 m")
    mechanism = figure.read_mechanism()
    track_ys = np.array(mechanism.parts[0].points)[:, 1] / mechanism.units_per_m
    assert track_ys.max() - track_ys[0] == approx(10, rel=0.01)
    assert track_ys.max() - track_ys[40] == approx(7, rel=0.01)


def test_block_at_the_vertical_top_of_a_plain_chute_slides_down_it(figure):
    centre = 800 + 300j
    figure.add_mark(
        "arc", [centre, *(centre + cmath.rect(450, math.radians(d)) for d in (190, 140, 90))], 450
    )
    figure.add_ground(806 + 750j, 1600 + 750j)
    figure.add_box(376 + 300j, 50, 70)
    figure.add_arrow(centre, centre + cmath.rect(450, math.radians(130)))
    figure.add_text("R = 1 m", 420 + 700j)
    assert simulate_figure(figure, "speed_m_s", 0.9)[-1] == approx(math.sqrt(2 * G), rel=0.015)


def test_truss_on_a_circle_stands_on_a_roller(figure):
    figure.add_line(500 + 600j, 900 + 300j, 1300 + 600j, 500 + 600j)
    figure.add_support(500 + 600j)
    figure.add_circle(1300 + 630j, 30)
    figure.add_ground(1220 + 660j, 1380 + 660j)
    figure.add_arrow(900 + 150j, 900 + 300j)
    figure.add_text("80 N", 900 + 110j)
    assert_reactions(figure.solve_figure(), (0, 40), (0, 40))


def test_bullet_stays_in_its_block_as_the_spring_compresses(figure):
    figure.add_ground(200 + 700j, 1600 + 700j, 1600 + 450j)
    add_block(figure, 900 + 630j, "3 kg", 200, 140)
    figure.add_spring(1000 + 630j, 1600 + 630j)
    figure.add_text("100 N/m", 1300 + 570j)
    figure.add_circle(700 + 600j, 22)
    figure.add_text("1 kg", 620 + 620j)
    figure.add_arrow(600 + 540j, 760 + 540j)
    figure.add_text("10 m/s", 680 + 490j)
    extensions_m = simulate_figure(figure, "extension_m", 1.2)
    assert max(extensions_m[:150]) == approx(0.5, rel=0.002)
    assert max(extensions_m[200:]) == approx(0.5, rel=0.002)


def test_cart_on_massless_wheels_rebounds_from_a_wall(figure):
    figure.add_ground(400 + 350j, 400 + 700j, 1500 + 700j)
    add_block(figure, 800 + 601j, "2 kg", 260, 110)
    for x in 720, 880:
        figure.add_circle(x + 678j, 22)
    figure.add_arrow(900 + 480j, 700 + 480j)
    figure.add_text("4 m/s", 800 + 430j)
    figure.add_text("e = 0.5", 1200 + 300j)
    assert simulate_figure(figure, "speed_m_s", 1.0)[-1] == approx(2)
    assert figure.read_mechanism().parts[2].assumed == {"acts_as": "wheel"}


def test_line_across_a_carts_spring_is_its_bumper(figure):
    figure.add_ground(200 + 700j, 1700 + 700j)
    add_block(figure, 500 + 640j, "1 kg", 200, 120)
    add_block(figure, 1300 + 640j, "1 kg", 200, 120)
    figure.add_spring(900 + 640j, 1200 + 640j)
    figure.add_line(900 + 605j, 900 + 675j)
    figure.add_text("200 N/m", 1050 + 580j)
    figure.add_arrow(420 + 520j, 600 + 520j)
    figure.add_text("4 m/s", 500 + 470j)
    assert max(simulate_figure(figure, "extension_m", 0.7)) == approx(0.2, rel=0.002)


def test_listed_friction_does_not_act_between_blocks_side_by_side(figure):
    figure.add_ground(300 + 700j, 1500 + 700j)
    add_block(figure, 700 + 650j, "2 kg")
    add_block(figure, 860 + 650j, "3 kg")
    figure.add_text("μ = 0.2", 500 + 200j)
    assert figure.read_mechanism().contacts == ()


def test_tension_beside_a_tow_rope_is_no_load_on_a_distant_arrow(figure):
    figure.add_ground(300 + 700j, 1600 + 700j)
    add_block(figure, 600 + 650j, "2 kg")
    add_block(figure, 1000 + 650j, "3 kg")
    figure.add_line(680 + 650j, 920 + 650j)
    figure.add_arrow(1080 + 650j, 1250 + 650j)
    figure.add_text("10 N", 1320 + 650j)
    figure.add_text("T = ?", 800 + 610j)
    figure.add_arrow(880 + 490j, 1020 + 490j)
    assert get_accelerations(figure) == approx([2, 2])
