import math

import pytest

from sketch.physics import EARTH_GRAVITY_M_S2 as G


def add_spin(figure, centre, radius, text, text_centre):
    figure.add_mark("curved_arrow", [centre + radius * arm for arm in (0, 0.8 + 0.6j, 1, 0.8 - 0.6j)], radius)
    figure.add_text(text, text_centre)


def test_massless_wedge_lifts_a_block_that_is_cut_to_its_slope(figure):
    figure.add_ground(350 + 750j, 1300 + 750j)
    figure.add_ground(1000 + 600j, 1000 + 250j)
    figure.add_polygon(500 + 750j, 500 + 590j, 1100 + 750j)
    figure.add_polygon(750 + 657j, 1000 + 723j, 1000 + 380j, 750 + 380j)
    figure.add_text("100 kg", 875 + 500j)
    figure.add_arrow(280 + 680j, 498 + 680j)
    figure.add_text("P = ?", 330 + 630j)
    figure.add_angle(1100 + 750j, 165, 180, "15°", 380)
    (unknown,) = figure.solve_figure()["unknowns"]
    assert unknown["value"] == pytest.approx(100 * G * math.tan(math.radians(15)), rel=1e-3)


def test_roller_between_two_beams_loads_the_lower_one(figure):
    for start, end in (350 + 450j, 1000 + 450j), (750 + 500j, 1550 + 500j):
        figure.add_line(start, end)
        figure.add_support(start)
    figure.add_circle(985 + 475j, 25)
    figure.add_support(1550 + 500j, "roller")
    figure.add_arrow(670 + 300j, 670 + 450j)
    figure.add_text("100 N", 670 + 260j)
    supports = [reaction for reaction in figure.solve_figure()["reactions"] if reaction["x_m"] > 7]
    assert supports[0]["fy_n"] == pytest.approx(50 * 235 / 800, rel=0.08)


def test_planet_meshes_with_a_fixed_sun(figure):
    figure.add_circle(750 + 520j, 200)
    figure.add_text("fixed", 750 + 400j)
    figure.add_circle(1050 + 520j, 100)
    figure.add_line(750 + 520j, 1050 + 520j)
    figure.add_circle(1050 + 520j, 9)
    figure.add_support(750 + 520j)
    add_spin(figure, 750 + 520j, 110, "3 rad/s", 850 + 620j)
    spins = sorted(abs(body["spin_rad_s"]) for body in figure.solve_figure()["release"])
    assert spins == pytest.approx([3, 9], rel=1e-3)


def test_driven_wheel_rolls_while_it_pushes_a_slider(figure):
    figure.add_ground(300 + 750j, 1650 + 750j)
    figure.add_wheel(600 + 600j, 150)
    figure.add_line(600 + 500j, 1300 + 700j)
    figure.add_box(1300 + 700j, 160, 100)
    for pin in 600 + 500j, 1300 + 700j:
        figure.add_circle(pin, 14)
    add_spin(figure, 600 + 600j, 70, "4 rad/s", 620 + 690j)
    figure.add_dimension(400 + 500j, 400 + 600j, "0.2 m")
    figure.add_dimension(400 + 600j, 400 + 750j, "0.3 m")
    assert max(body["speed_m_s"] for body in figure.solve_figure()["release"]) == pytest.approx(2, rel=1e-3)


def test_scotch_yoke_slides_between_its_walls(figure):
    figure.add_support(650 + 500j)
    figure.add_line(650 + 500j, 780 + 391j)
    figure.add_circle(780 + 391j, 9)
    figure.add_box(780 + 480j, 36, 440)
    figure.add_line(798 + 500j, 1500 + 500j)
    figure.add_ground(1200 + 512j, 1400 + 512j)
    figure.add_ground(1400 + 488j, 1200 + 488j)
    add_spin(figure, 650 + 500j, 100, "10 rad/s", 690 + 640j)
    figure.add_dimension(900 + 391j, 900 + 500j, "0.1 m")
    solution = figure.solve_figure()
    assert solution["dof"] == 1
    assert max(body["speed_m_s"] for body in solution["release"]) == pytest.approx(1, rel=1e-3)


def test_wheel_that_is_pulled_on_both_sides_has_two_tensions(figure):
    figure.add_wheel(900 + 350j, 150)
    figure.add_text("I = 2 kg·m²", 1300 + 200j)
    figure.add_text("R = 0.5 m", 1300 + 270j)
    for x, text in (750, "90 N"), (1050, "50 N"):
        figure.add_line(x + 350j, x + 600j)
        figure.add_arrow(x + 600j, x + 740j)
        figure.add_text(text, x + 780j)
    assert abs(figure.solve_figure()["release"][0]["alpha_rad_s2"]) == pytest.approx(10)


def test_lengths_beside_one_bar_run_between_its_joints(figure):
    figure.add_support(400 + 600j)
    figure.add_support(900 + 800j)
    figure.add_line(400 + 600j, 400 + 420j, 900 + 420j)
    figure.add_line(900 + 800j, 900 + 200j)
    for point in 400 + 420j, 900 + 420j:
        figure.add_circle(point, 8)
    for text, centre in ("0.1 m", 480 + 510j), ("0.2 m", 990 + 610j), ("0.1 m", 990 + 300j):
        figure.add_text(text, centre)
    add_spin(figure, 400 + 600j, 70, "6 rad/s", 560 + 680j)
    solution = figure.solve_figure()
    assert sorted(abs(body["spin_rad_s"]) for body in solution["release"]) == pytest.approx(
        [0, 3, 6], abs=1e-3
    )
    assert solution["warnings"] == []


def test_origin_of_a_displacement_arrow_is_no_part(figure):
    figure.add_ground(300 + 450j, 300 + 700j, 1300 + 700j)
    figure.add_box(800 + 640j, 200, 120)
    figure.add_text("2 kg", 800 + 640j)
    figure.add_spring(300 + 640j, 700 + 640j)
    figure.add_text("50 N/m", 500 + 580j)
    figure.add_line(800 + 570j, 800 + 470j)
    figure.add_arrow(800 + 490j, 900 + 490j)
    figure.add_text("x_1", 950 + 490j)
    solution = figure.solve_figure()
    assert (solution["dof"], solution["warnings"], solution["findings"]) == (1, [], [])


def test_unbalanced_wheel_reports_the_acceleration_of_its_centre_of_mass(figure):
    figure.add_circle(900 + 450j, 250)
    figure.add_support(900 + 450j)
    figure.add_mark("dot", [1050 + 450j], 3)
    figure.add_text("G", 1070 + 490j)
    figure.add_dimension(1050 + 390j, 900 + 390j, "0.2 m")
    figure.add_text("m = 10 kg", 1400 + 300j)
    figure.add_text("I_G = 0.6 kg·m²", 1450 + 370j)
    assert figure.solve_figure()["release"][0]["acceleration_m_s2"] == pytest.approx(0.4 * G)
