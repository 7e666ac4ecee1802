"""Internal forces of bars: tension and compression, and shear, moment and deflection diagrams."""

from collections.abc import Collection, Mapping

import numpy as np

from recognizer.geometry.planar import to_point
from sketch.lesson.view import DiagramKind
from sketch.mechanism.frame import Diagram, Frame
from sketch.mechanism.parts import Mechanism, UnitSystem
from sketch.mechanism.units import format_value
from sketch.render.beam_charts import find_extreme_indices
from sketch.render.box import Box
from sketch.render.labels import LabelLayout
from sketch.render.shapes import Path, Shape

DIAGRAM_HEIGHT = 80.0  # of the largest value, in page units
MIN_DIAGRAM_OFFSET = 310.0  # from a horizontal beam down to its diagram, as in a textbook
MAX_HORIZONTAL_SLOPE = 0.2
LABEL_HEIGHT = 55.0  # of an extreme value, with its clearance
# kind: (field of Diagram, unit, title)
_DIAGRAM_FIELDS = {
    "shear": ("shear_n", "N", "Shear"),
    "moment": ("moment_n_m", "N·m", "Moment"),
    "deflection": ("deflection_m", "m", "Deflection"),
}


def build_axial_force_shapes(frame: Frame, bending_ids: Collection[int], labels: LabelLayout) -> list[Shape]:
    """Return the axial force shapes of the bars that are not in `bending_ids`.

    Tension is solid blue and labelled T; compression is hollow violet and labelled C.
    """
    lines: list[Shape] = []
    for bar_id, quantities in frame.readings.items():
        if "axial_n" in quantities and bar_id not in bending_ids:
            force_n, (start, end) = quantities["axial_n"].value, frame.pose.parts_by_id[bar_id].points[:2]
            colour, letter = ("blue", " T") if force_n > 0 else ("violet", " C") if force_n else ("muted", "")
            lines.append(Path((start, end), colour, 12 if force_n < 0 else 9))
            lines += [Path((start, end), "paper", 4)] if force_n < 0 else []
            text = format_value(abs(force_n), "N", frame.pose.unit_system) + letter
            midpoint, axis = (complex(*start) + complex(*end)) / 2, complex(*end) - complex(*start)
            # Beside an inclined member, a line of text is as close to the neighbouring members.
            is_inclined = abs(axis.imag) > MAX_HORIZONTAL_SLOPE * abs(axis.real)
            labels.add_label(bar_id, text, midpoint, 1j * axis, colour, needs_leader=is_inclined)
    return lines


def compute_diagram_bottom(diagrams: Mapping[int, Diagram], mechanism: Mechanism) -> float:
    """Return the lowest y that `diagrams` and their labels can reach, when they are below `mechanism`."""
    endpoints = _list_endpoints(diagrams)
    lowest_y = max(point.imag for point in endpoints)
    return lowest_y + _compute_offset(endpoints, mechanism) + DIAGRAM_HEIGHT + LABEL_HEIGHT


def _list_endpoints(diagrams: Mapping[int, Diagram]) -> list[complex]:
    return [complex(*end) for diagram in diagrams.values() for end in (diagram.start, diagram.end)]


def _compute_offset(endpoints: list[complex], mechanism: Mechanism) -> float:
    """Return the distance from a horizontal beam to a diagram that clears `mechanism`; 0 for other bars."""
    beam_box = Box.from_points(map(to_point, endpoints))
    if beam_box.height >= 1:
        return 0.0
    boxes = [
        *(Box.from_points(part.points).with_inset(-part.radius) for part in mechanism.parts),
        *(Box.from_points(dimension.points) for dimension in mechanism.dimensions),
        *(Box.from_centre(label.at, label.height, label.height) for label in mechanism.labels),
    ]
    bottoms = (box.bottom for box in boxes if box.right >= beam_box.left and box.left <= beam_box.right)
    depth = max(bottoms, default=beam_box.top) - beam_box.top
    return max(MIN_DIAGRAM_OFFSET, depth + DIAGRAM_HEIGHT + LABEL_HEIGHT)


class BeamDiagramBuilder:
    """Builds beam diagrams. Their scale never increases, so heights are comparable over a run."""

    def __init__(self, labels: LabelLayout) -> None:
        self._labels = labels
        self._max_magnitudes: dict[DiagramKind, float] = {}

    def build_shapes(
        self,
        diagrams: Mapping[int, Diagram],
        kind: DiagramKind,
        sagging_positive: bool,
        offset_below: bool,
        unit_system: UnitSystem,
    ) -> list[Shape]:
        """Return the shapes of the `kind` curve of each of `diagrams`, with positive values above the bar.

        If `sagging_positive` is false, shear and moment are negated. With `offset_below`, a horizontal beam
        has its diagram below it.
        """
        field_name, _, title = _DIAGRAM_FIELDS[kind]
        sign = 1 if sagging_positive or kind == "deflection" else -1
        curves = {
            bar_id: sign * np.array(getattr(diagram, field_name)) for bar_id, diagram in diagrams.items()
        }
        self._max_magnitudes[kind] = max(
            self._max_magnitudes.get(kind, 0.0), *(np.abs(curve).max() for curve in curves.values())
        )
        endpoints = _list_endpoints(diagrams)
        offset = 1j * _compute_offset(endpoints, self._labels.mechanism) * offset_below
        shapes: list[Shape] = []
        if offset:
            shapes += [
                Path(
                    (to_point(endpoint + offset - 1j * (DIAGRAM_HEIGHT + 30)), to_point(endpoint + offset)),
                    "faint",
                    1.5,
                    dashed=True,
                )
                for endpoint in endpoints
            ]
            self._labels.add_label(title, title, min(endpoints, key=to_point) + offset - 20, -1, "muted")
        for bar_id, diagram in diagrams.items():
            shapes += self._build_curve(bar_id, diagram, kind, curves[bar_id], offset, unit_system)
        return shapes

    def _build_curve(
        self,
        bar_id: int,
        diagram: Diagram,
        kind: DiagramKind,
        values: np.ndarray,
        offset: complex,
        unit_system: UnitSystem,
    ) -> list[Shape]:
        start, end = complex(*diagram.start) + offset, complex(*diagram.end) + offset
        normal = -1j * (end - start) / abs(end - start)
        stations = start + (end - start) * np.array(diagram.station_m) / diagram.station_m[-1]
        curve_points = (
            stations + normal * values * DIAGRAM_HEIGHT / (self._max_magnitudes[kind] or 1)
        ).tolist()
        shapes: list[Shape] = [
            Path(tuple(map(to_point, [start, *curve_points, end])), "accent", 3, "accent/18"),
            Path((to_point(start), to_point(end)), "ink", 2),
        ]
        for index in find_extreme_indices(values):
            text, sign = (
                format_value(values[index], _DIAGRAM_FIELDS[kind][1], unit_system),
                np.sign(values[index]),
            )
            self._labels.add_label((kind, bar_id, sign), text, curve_points[index], normal * sign, "accent")
        return shapes
