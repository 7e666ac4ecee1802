"""Exact figures. Each is a list of elements: a polyline, or Oval(x, y, half_width, half_height)."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from recognizer import Stroke
from recognizer.perceptual import PerceptualMethod
from recognizer.symbols import Example, Symbol


class Oval(NamedTuple):
    x: float
    y: float
    half_width: float
    half_height: float

    def sample_points(self):
        angles = np.linspace(0, 2 * np.pi, 80)
        return np.column_stack(
            [self.x + self.half_width * np.cos(angles), self.y + self.half_height * np.sin(angles)]
        )


def create_circle(x, y, radius):
    return Oval(x, y, radius, radius)


def create_box(left, top, right, bottom):
    return [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]


def draw_exact_figure(figure):
    """Return noise-free strokes for `figure`, one per line or oval."""
    strokes = []
    for element in figure:
        lines = (
            [element.sample_points()]
            if isinstance(element, Oval)
            else [np.linspace(*endpoints, 20) for endpoints in pairwise(element)]
        )
        strokes += map(Stroke, lines)
    return strokes


def draw_noisy_figure(figure, hand):
    return [
        hand.draw_sections(element.sample_points())
        if isinstance(element, Oval)
        else hand.draw_polyline(*element)
        for element in figure
    ]


def train_method(any_angle=False, mirrored=False, **drawings):
    method = PerceptualMethod()
    for name, strokes in drawings.items():
        method.learn_symbol(Symbol(name, (Example(tuple(strokes)),), any_angle, mirrored))
    return method


def format_constraints(description, source=None):
    """Return the constraints as {"connects L1 L2", ...}, with the labels of a symmetric constraint sorted."""
    lines = set()
    for constraint in description.constraints:
        labels = [description.figure.labels[k] for k in constraint.shape_indices]
        if constraint.source == source:
            is_symmetric = getattr(constraint.term, "is_symmetric", True)
            lines.add(" ".join([constraint.term.name, *(sorted(labels) if is_symmetric else labels)]))
    return lines


# The paper's Figure 3, rebuilt from the constraints of its Figure 11, L1 to L9. The text adds that L6 is
# as long as L1 and parallel to L8.
RECTANGLE = [[(0, 0), (0, 210)], [(0, 210), (300, 210)], [(0, 0), (300, 0)], [(300, 0), (300, 210)]]
BOLT = [[(150, 63), (150, 147)], [(0, 0), (150, 147)], [(150, 63), (300, 210)]]
CROSS = [[(110, -80), (190, 0)], [(110, 0), (190, -80)]]
FIGURE_3 = RECTANGLE + BOLT + CROSS

FIGURE_11 = {
    f"{name} {shapes}"
    for name, uses in {
        "vertical": "L5",
        "neg-slope": "L7, L6",
        "connects": "L5 L6, L5 L7, L4 L7, L3 L6, L2 L7, L1 L6",
        "meets": "L9 L3, L8 L3",
        "above-centered": "L5 L2, L3 L5, L9 L2, L9 L3, L9 L5, L8 L2, L8 L3, L8 L5",
        "right-centered": "L5 L1, L4 L5",
        "right": "L5 L6, L7 L5",
        "upper-right": "L4 L7, L3 L6, L7 L2, L6 L1",
        "parallel": "L6 L7",
        "longer": "L3 L6, L3 L8, L3 L9, L2 L7, L7 L5, L6 L5",
    }.items()
    for shapes in uses.split(", ")
}


def train_figure_3_method():
    """Return a method trained on the cross, the rectangle and then the symbol, as in the paper."""
    return train_method(
        cross=draw_exact_figure(CROSS),
        rectangle=draw_exact_figure(RECTANGLE),
        signal=draw_exact_figure(FIGURE_3),
    )


def convert_to_paper_vocabulary(constraints):
    """Return `constraints` without the extension terms, and with converses for terms such as "below"."""
    extension_terms = ("apart", "symmetric", "aligned", "equal-intervals", "flows-into")
    converses = {"left": "right", "below": "above", "lower-left": "upper-right", "lower-right": "upper-left"}
    token_lists = [
        line.removeprefix("much-").split() for line in constraints if not line.startswith(extension_terms)
    ]
    return {
        " ".join([converses[tokens[0]], *tokens[:0:-1]] if tokens[0] in converses else tokens)
        for tokens in token_lists
    }


# Nine symbols in the style of military planning, as a substitute for the paper's Figure 13.
FRAME = create_box(0, 0, 300, 200)
STUDY_FIGURES = {
    "infantry": [FRAME, [(0, 0), (300, 200)], [(0, 200), (300, 0)]],
    "armour": [FRAME, Oval(150, 100, 95, 45)],
    "headquarters": [create_box(0, 0, 240, 150), [(120, 150), (120, 320)]],
    "signal": [FRAME, [(0, 0), (150, 145), (150, 55), (300, 200)]],
    "post": [[(0, 240), (140, 0), (280, 240), (0, 240)], create_circle(140, 160, 34)],
    "mortar": [create_circle(100, 270, 45), [(100, 225), (100, 0)], [(40, 70), (100, 0), (160, 70)]],
    "bridge": [[(0, 0), (60, 60), (260, 60), (320, 0)], [(0, 210), (60, 150), (260, 150), (320, 210)]],
    "wheeled": [create_box(0, 0, 300, 130), create_circle(65, 170, 40), create_circle(235, 170, 40)],
    "block": [[(0, 110), (260, 110)], [(260, 0), (260, 220)], [(0, 40), (70, 110), (0, 180)]],
}
