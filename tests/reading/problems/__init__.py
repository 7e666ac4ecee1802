"""Introductory mechanics problems, by topic, which together exercise every context rule.

Each has a `draw_<name>` function that takes a `SymbolDrawer`, and a `check_<name>` function that asserts
the textbook result.
"""

from tests.reading.problems import beams, linkages, pendulums, pulleys, springs, surfaces, trusses

PROBLEMS = {
    name.removeprefix("draw_"): (draw, check)
    for topic in (beams, linkages, pendulums, pulleys, springs, surfaces, trusses)
    for name, draw in vars(topic).items()
    if name.startswith("draw_") and (check := getattr(topic, name.replace("draw_", "check_", 1), None))
}

# The most common problems, drawn with labels as on a real board.
COMMON_PROBLEM_NAMES = (
    "table_and_pulley",
    "incline",
    "level_spring",
    "seesaw",
    "ladder",
    "slider_crank",
    "movable_pulley",
    "two_cables",
    "simple_beam",
    "pendulum",
    "springs_in_series",
    "springs_on_a_crossbar",
    "cart",
)
