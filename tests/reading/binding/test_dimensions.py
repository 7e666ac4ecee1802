import cmath
import math
from dataclasses import replace

import pytest

from sketch.mechanism.parts import PAGE_SIZE
from tests.reading.binding.labelled_figure import get_warnings


def add_loaded_beam(figure, *dimensions):
    figure.add_line(400 + 500j, 1400 + 500j)
    figure.add_support(400 + 500j)
    figure.add_support(1400 + 500j, "roller")
    figure.add_arrow(850 + 340j, 850 + 500j)
    figure.add_text("100 N", 850 + 305j)
    for start, end, y, text in dimensions:
        figure.add_dimension(complex(start, y), complex(end, y), text)


def add_block_on_wedge(figure):
    """The slope is drawn at 25°."""
    foot, direction = 400 + 800j, cmath.rect(1, -math.radians(25))
    apex = foot + 1000 * direction
    figure.add_polygon(foot, apex, complex(apex.real, foot.imag))
    figure.add_polygon(*(foot + offset * direction for offset in (600, 780, 780 - 110j, 600 - 110j)))
    figure.add_text("2 kg", foot + (690 - 55j) * direction)
    return foot


def get_vertical_reactions(solution):
    return [
        reaction["fy_n"] for reaction in sorted(solution["reactions"], key=lambda reaction: reaction["x_m"])
    ]


@pytest.mark.parametrize(
    "dimensions",
    [
        [(400, 850, 650, "2 m"), (850, 1400, 650, "8 m")],
        [(400, 850, 650, "20 cm"), (400, 1400, 760, "1 m")],
        [(400, 850, 650, "2 ft"), (850, 1400, 650, "96 in"), (400, 1400, 760, "10 ft")],
    ],
    ids=["chained", "ordinate", "redundant"],
)
def test_written_lengths_override_drawn_proportions(figure, dimensions):
    add_loaded_beam(figure, *dimensions)
    solution = figure.solve_figure()
    assert get_vertical_reactions(solution) == pytest.approx([80, 20], rel=1e-5)
    assert get_warnings(solution) == []


def test_contradictory_dimensions_are_marked(figure):
    add_loaded_beam(figure, (400, 850, 650, "2 m"), (850, 1400, 650, "8 m"), (400, 1400, 760, "12 m"))
    assert "This value disagrees with the other dimensions." in get_warnings(figure.solve_figure())


def test_figure_stays_on_the_page_at_extreme_proportions(figure):
    add_loaded_beam(figure, (400, 850, 650, "1 m"), (850, 1400, 650, "40 m"))
    mechanism = figure.read_mechanism()
    points = [point for entry in (*mechanism.parts, *mechanism.dimensions) for point in entry.points]
    assert all(0 < x < PAGE_SIZE[0] and 0 < y < PAGE_SIZE[1] for x, y in points)


@pytest.mark.parametrize("angle_deg", [5, 35, 55])
@pytest.mark.parametrize("has_arc", [True, False])
def test_written_angle_turns_the_slope_with_its_block(figure, angle_deg, has_arc):
    foot = add_block_on_wedge(figure)
    if has_arc:
        figure.add_angle(foot, 0, 25, f"{angle_deg}°", radius=150)
    else:
        figure.add_text(f"{angle_deg}°", foot + 190 - 40j)
    acceleration_m_s2 = figure.solve_figure()["release"][0]["acceleration_m_s2"]
    assert acceleration_m_s2 == pytest.approx(9.81 * math.sin(math.radians(angle_deg)), rel=1e-5)


def test_slope_triangle_sets_a_direction(figure):
    figure.add_ground(300 + 700j, 1500 + 700j)
    figure.add_box(700 + 640j, 200, 120)
    figure.add_text("10 kg", 700 + 640j)
    figure.add_arrow(800 + 640j, 1200 + 400j)
    figure.add_text("50 N", 1260 + 375j)
    figure.add_line(950 + 550j, 1075 + 550j, 1075 + 475j)
    figure.add_text("3", 1015 + 578j)
    figure.add_text("4", 1100 + 515j)
    assert figure.solve_figure()["release"][0]["acceleration_m_s2"] == pytest.approx(3, rel=1e-5)


def test_pendulum_length_runs_to_the_centre_of_its_bob(figure):
    figure.add_ground(1000 + 200j, 600 + 200j)
    figure.add_line(800 + 200j, 800 + 650j)
    figure.add_circle(800 + 690j, 40)
    figure.add_text("L = 2 m", 900 + 430j)
    assert figure.solve_figure()["modes_rad_s"] == pytest.approx([math.sqrt(9.81 / 2)], rel=1e-5)


def test_listed_radii_go_to_the_rim_and_the_hub_by_size(figure):
    figure.add_wheel(800 + 350j, 150, 100)
    for x, mass in (650, "1 kg"), (900, "8 kg"):
        figure.add_line(x + 350j, x + 700j)
        figure.add_box(x + 750j, 130, 100)
        figure.add_text(mass, x + 750j)
    figure.add_text("r = 10 cm", 1400 + 200j)
    figure.add_text("R = 40 cm", 1400 + 270j)
    alpha_rad_s2 = 9.81 * (8 * 0.1 - 0.4) / (8 * 0.1**2 + 0.4**2)
    accelerations = [body.get("acceleration_m_s2", 0) for body in figure.solve_figure()["release"]]
    assert sorted(accelerations)[-2:] == pytest.approx([0.1 * alpha_rad_s2, 0.4 * alpha_rad_s2], rel=1e-4)


def test_drawn_proportions_decide_between_a_one_and_a_seven(figure):
    add_loaded_beam(figure, (400, 850, 650, "1.2 m"))
    figure.add_mark("dimension", [850 + 650j, 1400 + 650j])
    figure.add_text("7.8 m", 1125 + 695j, ("1.8 m", 0.4), probability=0.6)
    assert get_vertical_reactions(figure.solve_figure()) == pytest.approx([60, 40], rel=1e-5)


def test_digit_that_the_drawing_corrects_is_corrected_in_other_labels(figure):
    foot = add_block_on_wedge(figure)
    figure.add_angle(foot, 0, 25, "75°", radius=150)
    figure.marks[-1] = replace(figure.marks[-1], ranked=(("75°", 0.7), ("15°", 0.3)))
    figure.add_text("μ = 0.7", 1500 + 200j, ("μ = 0.1", 0.3), probability=0.7)
    texts = [label.text for label in figure.read_mechanism().labels]
    assert "15°" in texts and "μ = 0.1" in texts


def test_partial_load_ends_at_its_tick_on_a_beam_that_a_vertical_dimension_also_touches(figure):
    figure.add_ground(480 + 50j, 480 + 720j)
    figure.add_circle(490 + 620j, 9)
    figure.add_line(490 + 620j, 1430 + 620j, 480 + 80j)
    figure.add_mark(
        "symbol", [], symbol="load", ports={"start": 490 + 620j, "end": 990 + 620j, "tail": 990 + 530j}
    )
    figure.add_text("100 N/m", 700 + 490j)
    figure.add_dimension(350 + 80j, 350 + 620j, "3 m")
    figure.add_dimension(490 + 820j, 985 + 820j, "3 m")
    figure.add_dimension(985 + 820j, 1430 + 820j, "1 m")
    assert figure.solve_figure()["tensions_n"] == pytest.approx([300 * 1.5 / 4 / 0.6], rel=1e-4)


@pytest.mark.parametrize("offset", [-3, 0, 2])
def test_car_at_the_top_of_a_loop_has_the_normal_force_of_its_written_radius(figure, offset):
    centre = 900 + 550j
    figure.add_ground(*(centre + cmath.rect(350, math.radians(degrees)) for degrees in range(20, -201, -5)))
    figure.add_box(centre - 329j + offset, 66, 40)
    figure.add_arrow(centre - 329j - 45, centre - 329j - 145)
    figure.add_text("12 m/s", centre - 275j - 120)
    figure.add_text("m = 10 kg", 1500 + 200j)
    figure.add_text("r = 9 m", centre)
    (contact,) = figure.solve_figure()["contacts"]
    assert contact["normal_n"] == pytest.approx(10 * (12**2 / 9 - 9.81), rel=0.01)


def test_narrow_wedge_stays_closed_at_its_written_angle(figure):
    figure.add_polygon(300 + 760j, 1600 + 440j, 1603 + 745j)
    figure.add_angle(300 + 760j, 0, 14, "6°", 300)
    figure.add_polygon(700 + 662j, 875 + 618j, 853 + 531j, 678 + 575j)
    wedge = figure.read_mechanism().parts[0]
    assert wedge.points[0] == pytest.approx(wedge.points[-1])
