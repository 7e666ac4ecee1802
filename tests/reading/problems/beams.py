"""Problems with levers, beams and booms."""

from pytest import approx

from tests.reading.helpers import get_parts
from tests.reading.problems.quantities import (
    GRAVITY_M_S2,
    compute_length_m,
    get_accelerations,
    get_tensions,
    get_vertical_reactions,
)
from tests.reading.symbol_drawer import UP, create_direction


def draw_seesaw(drawer):
    plank = drawer.choose_variant(
        lambda: drawer.draw_line(500 + 600j, 1300 + 600j), lambda: drawer.draw_box(900 + 586j, 800, 28)
    )()
    top = 600 if len(plank) == 1 and plank[0].length < 1000 * drawer.scale else 572
    return [
        plank,
        drawer.draw_triangle(900 + 600j, height=100),
        drawer.draw_box(complex(575, top - 45), 100, 90),
        drawer.draw_box(complex(1215, top - 45), 100, 90),
    ]


def check_seesaw(mechanism, analysis):
    assert get_vertical_reactions(analysis) == approx([2 * GRAVITY_M_S2])
    assert max(get_accelerations(analysis)) == approx(0, abs=1e-6)


def draw_simple_beam(drawer):
    left, load_point, right = 500 + 550j, 750 + 550j, 1300 + 550j
    return [
        drawer.draw_line(left, right),
        drawer.draw_triangle(left),
        drawer.draw_arc(right + 30j, 30),
        drawer.draw_arrow(load_point + 170 * UP, load_point),
        drawer.draw_text("F", load_point + 45 + 160 * UP),
        drawer.draw_arrow(left + 200j, left + 85j),
        drawer.draw_text("R", left - 55 + 170j),
        drawer.draw_arrow(right + 200j, right + 75j),
        drawer.draw_dimension(left + 270j, load_point + 270j)
        + drawer.draw_dimension(load_point + 270j, right + 270j),
        drawer.draw_text("L", 1020 + 860j),
    ]


def check_simple_beam(mechanism, analysis):
    (load,) = [arrow for arrow in get_parts(mechanism, "force") if "acts_as" not in arrow.assumed]
    left_x, right_x = sorted(reaction.position[0] for reaction in analysis.reactions)
    fraction = (load.points[1][0] - left_x) / (right_x - left_x)
    assert min(fraction, 1 - fraction) == approx(250 / 800, abs=0.02)
    assert get_vertical_reactions(analysis) == approx([10 * (1 - fraction), 10 * fraction])
    assert sorted(a.assumed.get("acts_as", "") for a in get_parts(mechanism, "force")) == [
        "",
        "reaction",
        "reaction",
    ]


def draw_lever_with_hanging_boxes(drawer):
    return [
        drawer.draw_line(550 + 400j, 1250 + 400j),
        drawer.draw_triangle(900 + 400j, height=110),
        *(drawer.draw_line(x + 400j, x + 560j) for x in (560, 1240)),
        *(drawer.draw_box(x + 610j, 100, 100) for x in (560, 1240)),
    ]


def check_lever_with_hanging_boxes(mechanism, analysis):
    assert get_vertical_reactions(analysis) == approx([2 * GRAVITY_M_S2])


def draw_plank_on_two_triangles(drawer):
    plank = drawer.choose_variant(
        lambda: drawer.draw_box(900 + 580j, 900, 40), lambda: drawer.draw_line(450 + 600j, 1350 + 600j)
    )()
    return [
        plank,
        drawer.draw_triangle(600 + 600j),
        drawer.draw_triangle(1200 + 600j),
        drawer.draw_arrow(900 + 400j, 900 + 580j),
        drawer.draw_line(400 + 670j, 1400 + 670j),
    ]


def check_plank_on_two_triangles(mechanism, analysis):
    assert get_vertical_reactions(analysis) == approx([5, 5])
    assert analysis.dof == 0


def draw_propped_cantilever(drawer):
    root, tip = 500 + 600j, 1300 + 600j
    arrows = [drawer.draw_arrow(point - 100j, point) for point in (root + 20 + 152 * k for k in range(6))]
    load = drawer.draw_line(root + 20 - 100j, tip - 20 - 100j) + [
        stroke for arrow in arrows for stroke in arrow
    ]
    return [
        drawer.draw_ground(500 + 400j, 500 + 800j),
        drawer.draw_line(root, tip),
        drawer.draw_roller(tip),
        load,
    ]


def check_propped_cantilever(mechanism, analysis):
    total_load_n = 10 * compute_length_m(
        mechanism, *get_parts(mechanism, "rod"), *get_parts(mechanism, "cantilever")
    )
    assert sorted(get_vertical_reactions(analysis)) == approx([total_load_n * 3 / 8, total_load_n * 5 / 8])


def draw_hinged_beam(drawer):
    hinge = 900 + 600j
    return [
        drawer.draw_ground(500 + 450j, 500 + 750j),
        drawer.draw_line(500 + 600j, hinge - 10),
        drawer.draw_arc(hinge, 10),
        drawer.draw_line(hinge + 10, 1400 + 600j),
        drawer.draw_roller(1400 + 600j),
        drawer.draw_arrow(1150 + 430j, 1150 + 600j),
    ]


def check_hinged_beam(mechanism, analysis):
    assert get_vertical_reactions(analysis) == approx([5, 5])


def draw_beam_hinged_to_a_wall(drawer):
    tip = 1200 + 600j
    return [
        drawer.draw_ground(600 + 150j, 600 + 800j),
        drawer.draw_arc(614 + 600j, 13),
        drawer.draw_box(914 + 600j, 572, 28),
        drawer.draw_line(tip - 14j, tip - 14j + 693 * create_direction(150)),
        drawer.draw_line(tip + 14j, tip + 120j),
        drawer.draw_box(tip + 170j, 110, 100),
    ]


def check_beam_hinged_to_a_wall(mechanism, analysis):
    # The cable is attached to the top edge of the beam.
    assert sorted(get_tensions(analysis)) == approx([GRAVITY_M_S2, 2 * GRAVITY_M_S2], rel=0.05)
    assert analysis.dof == 1


def draw_boom_and_cable(drawer):
    root, tip = 600 + 650j, 1100 + 650j
    return [
        drawer.draw_ground(600 + 250j, 600 + 850j),
        drawer.draw_line(root, tip),
        drawer.draw_line(tip, tip + 577 * create_direction(150)),
        drawer.draw_line(tip, tip + 130j),
        drawer.draw_box(tip + 180j, 100, 100),
    ]


def check_boom_and_cable(mechanism, analysis):
    assert sorted(analysis.axial_n.values()) == approx([-GRAVITY_M_S2 * 3**0.5, 2 * GRAVITY_M_S2])


def draw_beam_whose_hinge_is_short_of_the_wall(drawer):
    wall, _, _, *suspended_symbols = draw_beam_hinged_to_a_wall(drawer)
    return [
        wall,
        drawer.draw_arc(drawer.choose_variant(626, 632) + 600j, 11),
        drawer.draw_box(915 + 600j, 570, 28),
        *suspended_symbols,
    ]


check_beam_whose_hinge_is_short_of_the_wall = check_beam_hinged_to_a_wall
