"""The symbols of the paper's Figure 1 and of its claims, as polylines and arcs."""

import numpy as np

from recognizer import Line, Stroke
from recognizer.network import NetworkMethod
from recognizer.network.definition import build_definition, create_identity_states
from recognizer.network.semantic import SemanticNetwork
from recognizer.symbols import Example, Symbol
from tests.simulated_hand import SimulatedHand

SQUARE = [(0, 0), (200, 0), (200, 200), (0, 200), (0, 0)]
# A stroke is a list of corners, or a tuple of centre, radius, start and sweep in degrees.
SHAPES = {
    "line": [[(0, 0), (250, 0)]],
    "arc": [((0, 0), 120, 200, 140)],
    "triangle": [[(100, 0), (0, 170), (200, 170), (100, 0)]],
    "u": [[(0, 0), (0, 190), (190, 190), (190, 0)]],
    "square": [SQUARE],
    "rectangle": [[(0, 0), (300, 0), (300, 120), (0, 120), (0, 0)]],
    "pie slice": [[(173, -100), (0, 0), (173, 100)], ((0, 0), 200, -30, 60)],
    "pulley": [((0, 0), 60, -90, 360), [(-60, 0), (-60, 220)], [(60, 0), (60, 220)]],
    "pivot": [((100, -35), 35, -90, 360), [(100, 0), (0, 170), (200, 170), (100, 0)]],
    "spring": [[(-90, 0), (0, 0), (20, -60), (60, 60), (100, -60), (140, 60), (160, 0), (250, 0)]],
    "beam": [
        [(0, 0), (500, 0), (500, 70), (0, 70), (0, 0)],
        [(90, 70), (40, 160), (140, 160), (90, 70)],
        [(410, 70), (360, 160), (460, 160), (410, 70)],
    ],
}


def draw_shape(name, seed=0, size=1.0, noise=1.0):
    hand = SimulatedHand(seed, noise)
    return [
        hand.draw_polyline(*size * np.array(stroke_spec))
        if isinstance(stroke_spec, list)
        else hand.draw_arc(size * np.array(stroke_spec[0]), size * stroke_spec[1], *stroke_spec[2:])
        for stroke_spec in SHAPES[name]
    ]


def rotate_drawing(drawing, angle_deg):
    cos, sin = np.cos(np.radians(angle_deg)), np.sin(np.radians(angle_deg))
    return [Stroke(stroke.xy @ [[cos, sin], [-sin, cos]], stroke.t_ms) for stroke in drawing]


def reverse_drawing(drawing):
    return [Stroke(stroke.xy[::-1], -stroke.t_ms[::-1]) for stroke in drawing[::-1]]


def create_symbol(name, drawings, **settings):
    return Symbol(name, tuple(Example(tuple(drawing)) for drawing in drawings), **settings)


def train_method(names=SHAPES, sizes=(0.8, 1, 1.3), method=None, **settings):
    method = method or NetworkMethod()
    for name in names:
        method.learn_symbol(
            create_symbol(name, [draw_shape(name, seed, size) for seed, size in enumerate(sizes)], **settings)
        )
    return method


def create_lines(*corners):
    return [Line(*corners[k : k + 2]) for k in range(len(corners) - 1)]


def create_definition(*examples, any_angle=True):
    networks = [SemanticNetwork(primitives) for primitives in examples]
    return build_definition(
        "shape",
        [(network, create_identity_states(network, len(examples[0]))) for network in networks],
        any_angle,
    )
