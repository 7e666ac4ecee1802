"""Sketches, edits, saves and solves a figure with each new kind, and prints the results as JSON.

The kinds in this directory must be installed.
"""

import json
import tempfile
from pathlib import Path

from sketch.lesson.file import read_lesson, write_lesson
from sketch.lesson.page import Lesson, Page
from sketch.mechanism import edits
from sketch.mechanism.analysis import analyse
from sketch.mechanism.kinds import create_caption
from sketch.mechanism.report import report
from sketch.mechanism.run import Run
from tests.reading.helpers import get_only_part, read_sketch, summarize_joints
from tests.reading.symbol_drawer import SymbolDrawer

RUN_DURATION_S = 0.1


def set_values(mechanism, kind, **values):
    for key, value in values.items():
        mechanism = edits.set_value(mechanism, get_only_part(mechanism, kind).id, key, value)
    return mechanism


def save_and_solve(mechanism, new_kind, body_kind):
    """Return the results for `mechanism`, after a round trip through a lesson file."""
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "new-kind.mechboard")
        write_lesson(path, Lesson("New kind", (Page(mechanism),)))
        mechanism = read_lesson(path)[0].pages[0].mechanism
    new_part = get_only_part(mechanism, new_kind)
    body = Run(mechanism).advance(RUN_DURATION_S).bodies[get_only_part(mechanism, body_kind).id]
    return {
        "report": report(mechanism, analyse(mechanism)),
        "joints": [" ".join(joint) for joint in summarize_joints(mechanism)],
        "joint_points": [joint.at for joint in mechanism.joints],
        "points": new_part.points,
        "caption": create_caption(new_part, mechanism).text,
        "forces": [force.symbol for force in body.forces],
        "velocity_m_s": body.velocity_m_s,
    }


def solve_block_on_strut(drawer):
    top, centre = 900 + 500j, 900 + 630j
    diagonals = [drawer.draw_line(centre + x - 60j, centre - x + 60j)[0] for x in (-30, 30)]
    leads = drawer.draw_line(top, top + 70j) + drawer.draw_line(top + 190j, top + 260j)
    floor = drawer.draw_ground(top + 260j - 200, top + 260j + 200)
    block = drawer.draw_box(top - 50j, 130, 100)
    mechanism = read_sketch(floor, drawer.draw_box(centre, 60, 120) + diagonals + leads, block)
    return save_and_solve(set_values(mechanism, "strut", push_n="0,012 kN"), "strut", "block")


def draw_gusset(drawer, apex):
    outline = drawer.draw_line(apex, apex + 120 + 180j, apex - 120 + 180j, apex)
    return outline + [drawer.draw_line(apex + x + 90j, apex - x + 160j)[0] for x in (-35, 35)]


def solve_sliding_gusset(drawer):
    mechanism = read_sketch(drawer.draw_ground(500 + 700j, 1400 + 700j), draw_gusset(drawer, 800 + 515j))
    mechanism = set_values(mechanism, "gusset", mass_kg="500 g", friction=0.2, vx_m_s=2)
    return save_and_solve(mechanism, "gusset", "gusset")


def solve_hanging_gusset(drawer):
    mechanism = read_sketch(drawer.draw_pivot(900 + 400j, down=-1j), draw_gusset(drawer, 900 + 400j))
    return save_and_solve(mechanism, "gusset", "gusset")


def solve_beam_on_rocker(drawer):
    pin = 1200 + 520j
    rocker = drawer.draw_line(pin, pin + 50j) + drawer.draw_line(pin - 50 + 50j, pin + 50 + 50j)
    rocker += drawer.draw_arc(pin + 50j, 50, 180, 180)
    mechanism = read_sketch(drawer.draw_box(900 + 500j, 700, 40), drawer.draw_pivot(600 + 520j), rocker)
    mechanism = set_values(set_values(mechanism, "beam", mass_kg=10), "rocker", state="rolling")
    mechanism = edits.set_value(mechanism, get_only_part(mechanism, "rocker").id, "position_m", 2.5)
    return save_and_solve(mechanism, "rocker", "beam")


if __name__ == "__main__":
    scenarios = solve_block_on_strut, solve_sliding_gusset, solve_hanging_gusset, solve_beam_on_rocker
    print(json.dumps({solve.__name__.removeprefix("solve_"): solve(SymbolDrawer(1)) for solve in scenarios}))
