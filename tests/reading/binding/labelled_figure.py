"""Figures of exact marks and transcribed labels, for testing binding and dimensions without recognition."""

import cmath
import math
from dataclasses import replace

from recognizer import Stroke
from sketch.mechanism.analysis import analyse
from sketch.mechanism.report import report
from sketch.mechanism.run import Run
from sketch.reading.mark_geometry import get_outline
from tests.reading.helpers import read_sketch
from tests.reading.selection.figure_builder import FigureBuilder

TEXT_HEIGHT = 34.0


class LabelledFigure(FigureBuilder):
    def add_text(self, text, centre, *alternatives, probability=1.0):
        half_size = complex(0.35 * TEXT_HEIGHT * len(text), TEXT_HEIGHT / 2)
        corners = [
            centre - half_size,
            centre + half_size.conjugate(),
            centre + half_size,
            centre - half_size.conjugate(),
        ]
        mark = self.add_mark("text", [centre], TEXT_HEIGHT / 2)
        ranked = ((text, probability), *alternatives)
        self.marks[-1] = replace(mark, ranked=ranked, strokes=(create_stroke(corners),))

    def add_dimension(self, start, end, text):
        self.add_mark("dimension", [start, end])
        self.add_text(text, (start + end) / 2 + 45j * (end - start) / abs(end - start))

    def add_angle(self, vertex, start_deg, end_deg, text, radius=110):
        start, middle, end = (
            cmath.rect(1, -math.radians(degrees))
            for degrees in (start_deg, (start_deg + end_deg) / 2, end_deg)
        )
        self.add_mark("arc", [vertex, *(vertex + radius * arm for arm in (start, middle, end))], radius)
        self.add_text(text, vertex + (radius + 55) * middle)

    def read_mechanism(self):
        self.marks = [
            mark if mark.strokes else replace(mark, strokes=(create_stroke(get_outline(mark)),))
            for mark in self.marks
        ]
        return read_sketch([stroke for mark in self.marks for stroke in mark.strokes])

    def solve_figure(self):
        mechanism = self.read_mechanism()
        return report(mechanism, analyse(mechanism))


def create_stroke(points):
    return Stroke([(point.real, point.imag) for point in points])


def get_warnings(solution):
    return [warning["message"] for warning in solution["warnings"]]


def get_settings(solution, key):
    return [part["settings"][key] for part in solution["parts"] if key in part["settings"]]


def simulate_figure(figure, key, duration_s):
    """Return the greatest magnitude of `key` over all parts, at each of 300 steps."""
    run = Run(figure.read_mechanism())
    frames = [run.advance(duration_s / 300) for _ in range(300)]
    return [max(abs(row[key].value) for row in frame.readings.values() if key in row) for frame in frames]
