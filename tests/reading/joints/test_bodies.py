"""Blocks, plates, pendulums and their supports follow the conventions of textbook figures."""

import math

from tests.reading.joints.answers import G, assert_contains, assert_reactions, get_axial_forces, get_values


def add_block(figure, centre, text, width=160, height=100):
    figure.add_box(centre, width, height)
    figure.add_text(text, centre)


def get_accelerations(figure):
    return get_values(figure.solve_figure(), "release", "acceleration_m_s2")


def test_tall_block_tips_before_it_slides(figure):
    figure.add_ground(400 + 800j, 1400 + 800j)
    add_block(figure, 900 + 600j, "20 kg", 200, 400)
    figure.add_arrow(620 + 400j, 800 + 400j)
    figure.add_text("P = ?", 560 + 380j)
    figure.add_text("μ = 0.6", 1200 + 850j)
    assert_contains(get_values(figure.solve_figure(), "unknowns", "value"), 20 * G / 4)


def test_plate_on_a_pin_and_a_cable(figure):
    add_block(figure, 900 + 600j, "10 kg", 400, 300)
    figure.add_support(700 + 750j)
    figure.add_ground(1250 + 200j, 950 + 200j)
    figure.add_line(1100 + 200j, 1100 + 450j)
    assert_contains(get_axial_forces(figure.solve_figure()), 5 * G)


def test_plate_on_a_pin_and_a_roller(figure):
    figure.add_polygon(600 + 700j, 1200 + 700j, 600 + 300j)
    figure.add_text("30 kg", 760 + 590j)
    figure.add_support(600 + 700j)
    figure.add_support(1200 + 700j, "roller")
    assert_reactions(figure.solve_figure(), (0, 20 * G), (0, 10 * G))


def test_rod_with_mass_swings_from_a_ceiling(figure):
    figure.add_ground(1000 + 200j, 600 + 200j)
    figure.add_line(800 + 200j, 800 + 700j)
    figure.add_circle(800 + 208j, 8)
    figure.add_text("2 kg", 880 + 400j)
    figure.add_dimension(650 + 200j, 650 + 700j, "1 m")
    assert_contains(figure.solve_figure()["modes_rad_s"], math.sqrt(1.5 * G))


def test_block_on_the_end_of_a_pivoted_bar_moves_with_it(figure):
    figure.add_line(500 + 500j, 1220 + 500j)
    figure.add_support(500 + 500j)
    add_block(figure, 1300 + 500j, "2 kg")
    figure.add_ground(740 + 800j, 980 + 800j)
    figure.add_spring(860 + 500j, 860 + 800j)
    figure.add_text("800 N/m", 1000 + 650j)
    assert_contains(figure.solve_figure()["modes_rad_s"], 20 * 360 / 760, 0.06)


def test_block_with_inertia_on_two_springs_also_turns(figure):
    figure.add_ground(400 + 800j, 1400 + 800j)
    figure.add_box(900 + 450j, 600, 160)
    figure.add_text("2 kg", 900 + 420j)
    figure.add_text("I = 0.5 kg·m²", 900 + 480j)
    for x, label_x in (700, 580), (1100, 1220):
        figure.add_spring(x + 530j, x + 800j)
        figure.add_text("100 N/m", label_x + 670j)
    assert len(figure.solve_figure()["modes_rad_s"]) == 2


def test_collar_on_an_inclined_rod_slides_along_it(figure):
    axis = complex(math.cos(math.pi / 6), 0.5)
    figure.add_line(500 + 300j, 500 + 300j + 800 * axis)
    figure.add_polygon(
        *(500 + 300j + axis * corner for corner in (300 - 35j, 420 - 35j, 420 + 35j, 300 + 35j))
    )
    figure.add_text("2 kg", 880 + 400j)
    assert_contains(get_accelerations(figure), G / 2)


def test_ball_rests_in_a_groove(figure):
    figure.add_ground(600 + 400j, 900 + 700j, 1200 + 400j)
    figure.add_circle(900 + 700j - 120j * math.sqrt(2), 120)
    figure.add_text("4 kg", 900 + 530j)
    assert_contains(get_values(figure.solve_figure(), "contacts", "normal_n"), 4 * G / math.sqrt(2))


def test_ball_hangs_against_a_wall(figure):
    figure.add_ground(600 + 150j, 600 + 900j)
    figure.add_circle(720 + 660j, 120)
    figure.add_text("4 kg", 720 + 690j)
    figure.add_line(600 + 300j, 720 + 660j - 120 * (1 + 3j) / abs(1 + 3j))
    assert_contains(get_values(figure.solve_figure(), "contacts", "normal_n"), 4 * G / 3)


def test_stacked_block_is_tethered_to_a_wall(figure):
    figure.add_ground(400 + 400j, 400 + 800j, 1500 + 800j)
    add_block(figure, 900 + 740j, "6 kg", 300, 120)
    add_block(figure, 900 + 630j, "2 kg")
    figure.add_line(400 + 630j, 820 + 630j)
    figure.add_arrow(1050 + 740j, 1250 + 740j)
    figure.add_text("60 N", 1300 + 700j)
    figure.add_text("μ = 0.2", 1500 + 150j)
    assert_contains(get_axial_forces(figure.solve_figure()), 0.4 * G)


def test_beam_rests_on_a_roller_circle_and_carries_a_hanging_block(figure):
    figure.add_line(500 + 500j, 1300 + 500j)
    figure.add_support(500 + 500j)
    figure.add_circle(900 + 525j, 25)
    figure.add_ground(820 + 550j, 980 + 550j)
    figure.add_line(1300 + 500j, 1300 + 700j)
    add_block(figure, 1300 + 750j, "10 kg")
    assert_reactions(figure.solve_figure(), (0, -10 * G), (0, 20 * G))


def test_rope_over_a_pulley_on_a_frame_loads_the_frame(figure):
    figure.add_ground(500 + 150j, 500 + 950j)
    for anchor in 500 + 400j, 500 + 850j:
        figure.add_line(anchor, 1100 + 400j)
        figure.add_circle(anchor, 8)
    figure.add_wheel(1100 + 400j, 80)
    figure.add_line(500 + 320j, 1100 + 320j)
    figure.add_line(1180 + 400j, 1180 + 700j)
    add_block(figure, 1180 + 750j, "10 kg")
    assert_contains(get_axial_forces(figure.solve_figure()), 10 * G * 5 / 3)


def test_force_lifts_a_block_on_a_light_movable_pulley(figure):
    figure.add_ground(1000 + 150j, 500 + 150j)
    figure.add_wheel(800 + 550j, 80)
    figure.add_line(720 + 150j, 720 + 550j)
    figure.add_arrow(880 + 550j, 880 + 280j)
    figure.add_text("60 N", 980 + 290j)
    figure.add_line(800 + 550j, 800 + 720j)
    add_block(figure, 800 + 770j, "10 kg")
    assert_contains(get_accelerations(figure), 12 - G)


def test_double_pendulum_is_hinged_at_its_upper_bob(figure):
    figure.add_support(800 + 150j, direction=-1j)
    figure.add_line(800 + 150j, 800 + 420j)
    figure.add_line(800 + 480j, 800 + 720j)
    for y in 450, 750:
        figure.add_circle(800 + y * 1j, 30)
        figure.add_text("1 kg", 900 + y * 1j)
    assert_contains(figure.solve_figure()["modes_rad_s"], math.sqrt(G / 1.5 * (2 - math.sqrt(2))))


def test_wedge_with_a_mass_recoils_under_its_block(figure):
    figure.add_ground(300 + 800j, 1600 + 800j)
    figure.add_polygon(600 + 800j, 1100 + 800j, 1100 + 300j)
    figure.add_text("3 kg", 960 + 700j)
    axis = (1 - 1j) / math.sqrt(2)
    figure.add_polygon(*(600 + 800j + axis * corner for corner in (350, 510, 510 - 120j, 350 - 120j)))
    figure.add_text("1 kg", 600 + 800j + axis * (430 - 60j))
    assert_contains(get_accelerations(figure), G / 7)


def test_motor_winds_a_rope_that_passes_over_a_pulley(figure):
    figure.add_wheel(500 + 400j, 100)
    figure.add_text("r = 0.2 m", 500 + 450j)
    figure.add_mark("curved_arrow", [500 + 400j, 500 + 260j, 401 + 301j, 360 + 400j], 140)
    figure.add_text("5 rad/s", 280 + 260j)
    figure.add_line(500 + 300j, 1100 + 300j)
    figure.add_wheel(1100 + 370j, 70)
    figure.add_line(1170 + 370j, 1170 + 700j)
    add_block(figure, 1170 + 750j, "10 kg")
    assert_contains(get_values(figure.solve_figure(), "release", "speed_m_s"), 1)


def test_slider_velocity_drives_a_rod_between_two_guides(figure):
    figure.add_line(600 + 150j, 600 + 650j)
    figure.add_line(700 + 800j, 1400 + 800j)
    figure.add_box(600 + 400j, 60, 110)
    figure.add_box(900 + 800j, 110, 60)
    figure.add_line(600 + 400j, 900 + 800j)
    figure.add_circle(600 + 400j, 8)
    figure.add_circle(900 + 800j, 8)
    figure.add_arrow(870 + 880j, 1020 + 880j)
    figure.add_text("4 m/s", 1110 + 890j)
    assert_contains(get_values(figure.solve_figure(), "release", "speed_m_s"), 3)
