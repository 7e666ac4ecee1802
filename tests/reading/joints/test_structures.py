"""Pins, rigid corners, built-in ends and rests follow the conventions of textbook figures."""

import math

from pytest import approx

from tests.reading.joints.answers import G, assert_contains, assert_reactions, get_axial_forces, get_values


def add_force(figure, tail, tip, text):
    figure.add_arrow(tail, tip)
    figure.add_text(text, tail + 70 * (tail - tip) / abs(tail - tip))


def add_pin(figure, *points):
    for point in points:
        figure.add_circle(point, 8)


def test_portal_on_pin_and_roller_has_rigid_corners(figure):
    figure.add_line(600 + 800j, 600 + 400j, 1200 + 400j, 1200 + 800j)
    figure.add_support(600 + 800j)
    figure.add_support(1200 + 800j, "roller")
    add_force(figure, 420 + 400j, 600 + 400j, "6 kN")
    assert_reactions(figure.solve_figure(), (-6000, -4000), (0, 4000))


def test_three_hinged_gable_frame_turns_only_at_its_pin_circle(figure):
    figure.add_line(600 + 800j, 600 + 500j, 900 + 400j, 1200 + 500j, 1200 + 800j)
    figure.add_support(600 + 800j)
    figure.add_support(1200 + 800j)
    add_pin(figure, 900 + 400j)
    add_force(figure, 900 + 230j, 900 + 392j, "8 kN")
    assert_reactions(figure.solve_figure(), (3000, 4000), (-3000, 4000))


def test_column_with_an_arm_is_built_into_the_floor(figure):
    figure.add_ground(500 + 800j, 800 + 800j)
    figure.add_line(650 + 800j, 650 + 400j, 1050 + 400j)
    figure.add_dimension(650 + 150j, 1050 + 150j, "2 m")
    add_force(figure, 1050 + 280j, 1050 + 400j, "3 kN")
    assert_contains(get_values(figure.solve_figure(), "reactions", "moment_n_m"), 6000)


def test_bent_bar_is_built_into_a_wall(figure):
    figure.add_ground(500 + 250j, 500 + 550j)
    figure.add_line(500 + 400j, 1000 + 400j, 1000 + 700j)
    figure.add_dimension(1150 + 700j, 1150 + 400j, "3 m")
    add_force(figure, 820 + 700j, 1000 + 700j, "2 kN")
    assert_contains(get_values(figure.solve_figure(), "reactions", "moment_n_m"), 6000)


def test_post_on_the_middle_of_a_beam_is_rigid(figure):
    figure.add_line(500 + 700j, 1300 + 700j)
    figure.add_line(900 + 700j, 900 + 500j)
    figure.add_support(500 + 700j)
    figure.add_support(1300 + 700j, "roller")
    add_force(figure, 720 + 500j, 900 + 500j, "400 N")
    assert_reactions(figure.solve_figure(), (-400, -100), (0, 100))


def test_bell_crank_is_one_body_on_its_pivot(figure):
    figure.add_line(800 + 400j, 800 + 700j, 1400 + 700j)
    figure.add_support(800 + 700j)
    add_force(figure, 1400 + 520j, 1400 + 700j, "50 N")
    add_force(figure, 980 + 400j, 800 + 400j, "P = ?")
    assert_contains(get_values(figure.solve_figure(), "unknowns", "value"), 100)


def test_crossing_bars_are_pinned_at_their_pin_circle(figure):
    figure.add_line(600 + 800j, 1000 + 400j)
    figure.add_line(1000 + 800j, 600 + 400j)
    figure.add_line(600 + 400j, 1000 + 400j)
    figure.add_support(600 + 800j)
    figure.add_support(1000 + 800j, "roller")
    add_pin(figure, 800 + 600j, 600 + 400j, 1000 + 400j)
    add_force(figure, 800 + 240j, 800 + 400j, "200 N")
    solution = figure.solve_figure()
    assert_reactions(solution, (0, 100), (0, 100))
    assert_contains(get_values(solution, "pins", "force_n"), 200)


def test_hinge_extends_a_cantilever(figure):
    figure.add_ground(400 + 400j, 400 + 700j)
    figure.add_line(400 + 550j, 1400 + 550j)
    add_pin(figure, 800 + 550j)
    figure.add_support(1400 + 550j, "roller")
    add_force(figure, 1100 + 380j, 1100 + 550j, "10 kN")
    assert_reactions(figure.solve_figure(), (0, 5000), (0, 5000))


def test_tie_from_a_pivot_is_pinned_to_a_loaded_boom(figure):
    figure.add_line(500 + 700j, 1300 + 700j)
    figure.add_line(500 + 100j, 1300 + 700j)
    figure.add_support(500 + 700j, direction=-1)
    figure.add_support(500 + 100j, direction=-1)
    figure.add_arrow(900 + 700j, 900 + 860j)
    figure.add_text("600 N", 1000 + 860j)
    assert_contains(get_axial_forces(figure.solve_figure()), 500)


def test_beam_hangs_from_two_vertical_ropes(figure):
    figure.add_ground(1400 + 200j, 400 + 200j)
    figure.add_line(500 + 200j, 500 + 600j, 1300 + 600j, 1300 + 200j)
    add_force(figure, 700 + 440j, 700 + 600j, "400 N")
    forces = get_axial_forces(figure.solve_figure())
    assert_contains(forces, 300)
    assert_contains(forces, 100)


def test_rope_holds_a_ladder_on_a_smooth_floor(figure):
    figure.add_ground(600 + 200j, 600 + 800j, 1300 + 800j)
    figure.add_line(600 + 400j, 900 + 800j)
    figure.add_text("20 kg", 850 + 540j)
    figure.add_line(600 + 700j, 825 + 700j)
    figure.add_text("T", 690 + 670j)
    assert_contains(get_axial_forces(figure.solve_figure()), 20 * G * 150 / 300)


def test_plank_rests_on_a_corner(figure):
    figure.add_ground(300 + 500j, 700 + 500j, 700 + 800j, 1500 + 800j)
    figure.add_line(1100 + 800j, 540 + 380j)
    figure.add_text("10 kg", 960 + 600j)
    figure.add_text("μ = 0.9", 1250 + 850j)
    figure.add_text("smooth", 480 + 540j)
    assert_contains(get_values(figure.solve_figure(), "contacts", "normal_n"), 10 * G * 280 / 500)


def test_cylinder_presses_on_a_wall_and_a_hinged_bar(figure):
    figure.add_ground(600 + 150j, 600 + 900j)
    figure.add_line(600 + 800j, 1000 + 400j)
    add_pin(figure, 600 + 800j)
    figure.add_line(600 + 400j, 1000 + 400j)
    figure.add_text("T", 800 + 365j)
    figure.add_circle(690 + 800j - 90j / math.tan(math.pi / 8), 90)
    figure.add_text("5 kg", 690 + 583j)
    assert_contains(get_values(figure.solve_figure(), "contacts", "normal_n"), 5 * G * math.sqrt(2), 0.02)


def test_pin_inside_a_hatched_block_is_fixed(figure):
    figure.add_ground(400 + 400j, 700 + 400j, 700 + 700j, 400 + 700j, 400 + 400j)
    figure.add_line(550 + 550j, 1350 + 550j)
    add_pin(figure, 550 + 550j)
    figure.add_support(1350 + 550j, "roller")
    add_force(figure, 1150 + 380j, 1150 + 550j, "80 N")
    assert_reactions(figure.solve_figure(), (0, 20), (0, 60))


def test_pin_slides_between_two_walls(figure):
    figure.add_line(500 + 700j, 1100 + 400j)
    figure.add_support(500 + 700j)
    add_pin(figure, 1100 + 400j)
    figure.add_ground(1085 + 300j, 1085 + 500j)
    figure.add_ground(1115 + 500j, 1115 + 300j)
    add_force(figure, 800 + 380j, 800 + 550j, "100 N")
    assert_reactions(figure.solve_figure(), (100, 100), (-100, 0))


def test_arrow_without_a_value_adds_no_load(figure):
    figure.add_line(500 + 600j, 1300 + 600j)
    figure.add_support(500 + 600j)
    figure.add_support(1300 + 600j, "roller")
    add_force(figure, 700 + 430j, 700 + 600j, "80 N")
    figure.add_arrow(1100 + 430j, 1100 + 600j)
    add_force(figure, 500 + 830j, 500 + 690j, "A_y = ?")
    assert_reactions(figure.solve_figure(), (0, 60), (0, 20))


def test_written_slope_is_not_snapped_level(figure):
    top = 400 + 700j + 1000 * complex(math.cos(0.09), -math.sin(0.09))
    figure.add_ground(400 + 700j, top)
    figure.add_mark("dashed_line", [400 + 700j, 1100 + 700j])
    figure.add_angle(400 + 700j, 0, 5, "5°", radius=450)
    axis = (top - 400 - 700j) / 1000
    figure.add_polygon(*(400 + 700j + axis * corner for corner in (650, 830, 830 - 110j, 650 - 110j)))
    figure.add_text("2 kg", 400 + 700j + axis * (740 - 55j))
    accelerations = get_values(figure.solve_figure(), "release", "acceleration_m_s2")
    assert accelerations == approx([G * math.sin(math.radians(5))], rel=1e-3)


def add_hinged_beam(figure, low_height):
    figure.add_ground(400 + 400j, 400 + 700j)
    figure.add_line(400 + 550j, 1400 + 550j)
    figure.add_circle(800 + 544j, 9)
    figure.add_support(1400 + 550j, "roller")
    ports = {"start": 400 + 550j, "end": 1400 + 550j, "tail": 1400 + 400j}
    figure.add_mark("symbol", [], symbol="load", ports=ports | low_height)
    figure.add_text("6 kN/m", 1350 + 360j)
    figure.add_dimension(400 + 750j, 800 + 750j, "3 m")
    figure.add_dimension(800 + 750j, 1400 + 750j, "3 m")


def test_uniform_load_acts_on_both_sides_of_a_hinge(figure):
    add_hinged_beam(figure, {})
    assert_reactions(figure.solve_figure(), (0, 27000), (0, 9000))


def test_triangular_load_stays_linear_across_a_hinge(figure):
    add_hinged_beam(figure, {"low": 400 + 550j})
    assert_reactions(figure.solve_figure(), (0, 10500), (0, 7500))


def test_two_long_lines_on_supports_are_one_beam(figure):
    figure.add_line(400 + 500j, 1400 + 500j)
    figure.add_line(404 + 528j, 1410 + 528j)
    figure.add_support(400 + 528j)
    figure.add_support(1400 + 528j, "roller")
    figure.add_arrow(900 + 350j, 900 + 500j)
    figure.add_text("80 N", 900 + 310j)
    solution = figure.solve_figure()
    assert solution["symbols"].count("beam") == 1
    assert_reactions(solution, (0, 40), (0, 40))


def test_post_on_a_supported_bar_is_part_of_it(figure):
    figure.add_line(500 + 500j, 1300 + 500j)
    figure.add_support(500 + 500j)
    figure.add_support(1300 + 500j, "roller")
    figure.add_line(900 + 500j, 900 + 200j)
    figure.add_ground(1500 + 400j, 1500 + 150j)
    figure.add_spring(900 + 280j, 1500 + 280j)
    assert figure.solve_figure()["symbols"].count("ground") == 1
