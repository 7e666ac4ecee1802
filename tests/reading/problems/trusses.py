"""Problems with trusses and frames."""

from itertools import pairwise

from pytest import approx

from tests.reading.helpers import get_parts
from tests.reading.problems.quantities import get_vertical_reactions
from tests.reading.symbol_drawer import DOWN, UP


def draw_triangular_truss(drawer):
    left, apex, right = 500 + 700j, 900 + 300j, 1300 + 700j
    frame = drawer.choose_variant(
        lambda: [drawer.draw_line(left, apex, right, left)],
        lambda: [drawer.draw_line(*segment) for segment in pairwise((left, apex, right, left))],
    )()
    return [
        *frame,
        drawer.choose_variant(drawer.draw_pivot, drawer.draw_triangle)(left),
        drawer.draw_roller(right),
        drawer.draw_arrow(apex + 170 * UP, apex),
        drawer.draw_text("A", left - 60 - 30j),
    ]


def check_triangular_truss(mechanism, analysis):
    assert sorted(analysis.axial_n.values()) == approx([-(50**0.5), -(50**0.5), 5])


def draw_warren_truss(drawer):
    lower_joints = [400 + 700j + 300 * k for k in range(4)]
    upper_joints = [550 + 440j + 300 * k for k in range(3)]
    web = [point for pair in zip(lower_joints, upper_joints, strict=False) for point in pair] + lower_joints[
        -1:
    ]
    lines = (
        drawer.draw_line(lower_joints[0], lower_joints[-1])
        + drawer.draw_line(*web)
        + drawer.draw_line(upper_joints[0], upper_joints[-1])
    )
    return [
        lines,
        drawer.draw_triangle(lower_joints[0]),
        drawer.draw_triangle(lower_joints[-1]),
        drawer.draw_arrow(lower_joints[1], lower_joints[1] + 160 * DOWN),
        drawer.draw_dimension(lower_joints[0] + 220j, lower_joints[-1] + 220j),
    ]


def check_warren_truss(mechanism, analysis):
    assert len(get_parts(mechanism, "rod")) == 11
    assert sorted(get_vertical_reactions(analysis)) == approx([10 / 3, 20 / 3])
    assert not analysis.notes


def draw_roof_truss(drawer):
    left, apex, right, foot = 400 + 750j, 900 + 370j, 1400 + 750j, 900 + 750j
    lines = (
        drawer.draw_line(left, apex, right, left)
        + drawer.draw_line(apex, foot)
        + drawer.draw_line((left + apex) / 2, foot, (apex + right) / 2)
    )
    return [
        lines,
        drawer.draw_pivot(left),
        drawer.draw_roller(right),
        drawer.draw_arrow(apex + 160 * UP, apex),
    ]


def check_roof_truss(mechanism, analysis):
    assert sum(abs(force) < 1e-6 for force in analysis.axial_n.values()) == 3


def draw_wall_truss(drawer):
    lower_joint, upper_joint, middle, tip = 500 + 650j, 500 + 350j, 800 + 650j, 1100 + 650j
    web = drawer.draw_line(upper_joint, 800 + 350j, tip, lower_joint) + drawer.draw_line(
        upper_joint, middle, 800 + 350j
    )
    return [drawer.draw_ground(500 + 250j, 500 + 780j), web, drawer.draw_arrow(tip, tip + 160j)]


def check_wall_truss(mechanism, analysis):
    assert sorted(map(abs, analysis.axial_n.values())) == approx([10, 10, 10, 200**0.5, 200**0.5, 20])


def draw_portal_frame(drawer):
    base_points = 600 + 700j, 1200 + 700j
    frame = drawer.draw_line(base_points[0], 600 + 300j, 1200 + 300j, base_points[1])
    return [
        frame,
        drawer.draw_pivot(base_points[0]),
        drawer.draw_roller(base_points[1]),
        drawer.draw_arrow(420 + 300j, 595 + 300j),
    ]


def check_portal_frame(mechanism, analysis):
    assert analysis.dof == 0
    assert sorted(get_vertical_reactions(analysis)) == approx([-20 / 3, 20 / 3], rel=0.04)


def draw_gallows(drawer):
    post = drawer.draw_line(700 + 800j, 700 + 300j, 1000 + 300j)
    return [drawer.draw_ground(500 + 800j, 900 + 800j), post, drawer.draw_arrow(1000 + 300j, 1000 + 470j)]


def check_gallows(mechanism, analysis):
    assert analysis.dof == 0
    assert get_vertical_reactions(analysis) == approx([10])


def draw_wall_truss_drawn_into_the_hatching(drawer):
    upper_joint, middle, tip = 478 + 350j, 800 + 650j, 1100 + 650j
    web = drawer.draw_line(upper_joint, 800 + 350j, tip, 500 + 650j) + drawer.draw_line(
        upper_joint, middle, 800 + 350j
    )
    return [drawer.draw_ground(500 + 250j, 500 + 780j), web, drawer.draw_arrow(tip, tip + 160j)]


def check_wall_truss_drawn_into_the_hatching(mechanism, analysis):
    assert (analysis.dof, len(analysis.reactions)) == (0, 2)
