import math

import pytest

from sketch.physics import EARTH_GRAVITY_M_S2 as G
from tests.reading.binding.labelled_figure import get_warnings, simulate_figure


def add_moving_block(figure, speed_text):
    figure.add_box(600 + 590j, 200, 120)
    figure.add_text("10 kg", 600 + 590j)
    figure.add_arrow(520 + 470j, 700 + 470j)
    figure.add_text(speed_text, 610 + 420j)


@pytest.mark.parametrize("has_gap", [False, True])
def test_buffer_compresses_further_than_its_drawn_length(figure, has_gap):
    figure.add_ground(250 + 650j, 1500 + 650j, 1500 + 420j)
    add_moving_block(figure, "4 m/s")
    figure.add_spring(1270 + 590j, 1500 + 590j)
    figure.add_line(1270 + 535j, 1270 + 642j)
    figure.add_text("k = 40 N/m", 1330 + 460j)
    if has_gap:
        figure.add_dimension(700 + 720j, 1270 + 720j, "1 m")
    assert max(simulate_figure(figure, "extension_m", 3)) == pytest.approx(2, rel=2e-3)


def test_block_stays_on_a_floor_past_its_drawn_end(figure):
    figure.add_ground(250 + 650j, 1200 + 650j)
    add_moving_block(figure, "6 m/s")
    assert simulate_figure(figure, "speed_m_s", 2)[-1] == pytest.approx(6)


@pytest.mark.parametrize("tick_y", [220, 260], ids=["centre", "bottom"])
def test_ball_falls_through_its_written_height(figure, tick_y):
    figure.add_ground(500 + 800j, 1300 + 800j)
    figure.add_circle(900 + 220j, 40)
    figure.add_text("1 kg", 1000 + 200j)
    figure.add_dimension(complex(800, tick_y), 800 + 800j, "2 m")
    assert simulate_figure(figure, "y_m", 1)[-1] == pytest.approx(2, rel=2e-3)


def test_angle_applies_to_a_force_that_is_snapped_to_the_middle_of_a_face(figure):
    figure.add_ground(300 + 650j, 1600 + 650j)
    figure.add_box(800 + 585j, 260, 130)
    figure.add_text("20 kg", 800 + 585j)
    figure.add_arrow(930 + 555j, 1190 + 405j)
    figure.add_text("100 N", 1270 + 370j)
    figure.add_angle(930 + 555j, 0, 30, "37°", 140)
    solution = figure.solve_figure()
    assert solution["contacts"][0]["normal_n"] == pytest.approx(
        20 * G - 100 * math.sin(math.radians(37)), rel=1e-4
    )
    assert get_warnings(solution) == []


@pytest.mark.parametrize("plate_thickness", [0, 20], ids=["line", "box"])
def test_plate_on_a_compressed_spring_launches_a_block(figure, plate_thickness):
    figure.add_ground(350 + 400j, 350 + 650j, 1600 + 650j)
    figure.add_spring(350 + 590j, 650 - plate_thickness + 590j)
    if plate_thickness:
        figure.add_box(640 + 590j, plate_thickness, 110)
    else:
        figure.add_line(650 + 540j, 650 + 640j)
    figure.add_box(744 + 590j, 180, 120)
    figure.add_text("2 kg", 744 + 590j)
    figure.add_text("k = 800 N/m", 560 + 380j)
    figure.add_text("x = 0.1 m", 560 + 450j)
    assert simulate_figure(figure, "speed_m_s", 0.3)[-1] == pytest.approx(2, rel=1e-3)
