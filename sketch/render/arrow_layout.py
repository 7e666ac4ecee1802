"""Greedy placement of the arrows and labels of a free-body diagram, in picture units."""

import cmath
import math
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from recognizer.geometry.planar import to_complex, to_point, to_points
from sketch.explanation.steps import Arrow
from sketch.render.box import Box
from sketch.render.ink_index import count_points_in_box
from sketch.render.markers import build_arrow
from sketch.render.shapes import Circle, Formula, Path, Shape, compute_shape_bounds
from sketch.render.typesetting import typeset_math

COMPACT_BODY_SIZE = 124.0  # of a block or a wheel, in picture units
ARROW_LENGTH, MOTION_ARROW_LENGTH = 84.0, 64.0
MOMENT_RADII = (40.0, 68.0, 96.0)
LABEL_SIZE = 36
CLEARANCE = 9.0  # between an arrow or a label and anything else
SAMPLE_SPACING = 5.0
MIN_ANCHOR_DISTANCE = 60.0  # between the labelled ends of two arrows
# A sample point of the body under a label costs 1.
CROWDING_COST, ARROW_OVERLAP_COST, AMBIGUITY_COST, LABEL_OVERLAP_COST = 8, 8, 30, 100
LATERAL_OFFSETS = (0.0, 16.0, -16.0, 32.0, -32.0)  # separate arrows that share a line of action
LABEL_ANGLES_RAD = tuple(octant * math.pi / 4 for octant in (0, 1, -1, 2, -2, 3, -3, 4))
ARROW_COLOURS = {"component": "muted", "acceleration": "orange", "velocity": "green"}
FORCE_COLOUR = "purple"
MOTION_KINDS = ("acceleration", "velocity")


def get_arrow_colour(arrow: Arrow) -> str:
    """Return the theme role in which `arrow` and its label are drawn."""
    return ARROW_COLOURS.get(arrow.kind, FORCE_COLOUR)


def build_label(latex: str, anchor: complex, direction: complex, size: float, colour: str) -> Formula:
    """Return `latex` just beyond `anchor`, along the unit vector `direction`."""
    outline = typeset_math(latex)
    half_width, half_height = size * outline.width / 2, size * (outline.ascent + outline.descent) / 2
    x_factor, y_factor = np.clip([2 * direction.real, 2 * direction.imag], -1, 1).tolist()
    centre = anchor + (CLEARANCE + 2) * direction + complex(x_factor * half_width, y_factor * half_height)
    baseline = centre.imag + half_height - size * outline.descent
    return Formula(outline, (centre.real - half_width, baseline), size, colour)


def _sample_polyline(vertices: Sequence[complex]) -> list[complex]:
    return [
        point
        for start, end in pairwise(vertices)
        for point in np.linspace(start, end, 2 + int(abs(end - start) / SAMPLE_SPACING)).tolist()
    ]


def _sample_outline(shape: Shape) -> list[complex]:
    if isinstance(shape, Circle):
        return (to_complex(shape.centre) + shape.radius * np.exp(1j * np.linspace(0, math.tau, 48))).tolist()
    assert isinstance(shape, Path)
    return _sample_polyline([to_complex(point) for point in shape.points + shape.points[: shape.closed]])


def _count_near_points(points: Iterable[complex], obstacles: Sequence[complex]) -> int:
    distances = np.abs(np.subtract.outer(list(points), obstacles))
    return int((distances < CLEARANCE).any(axis=1).sum())


class ArrowLayout:
    """Places arrows and labels round `body_shapes`, each where it overlaps least with the earlier ones."""

    def __init__(self, body_shapes: Sequence[Shape], label_boxes: Sequence[Box] = ()) -> None:
        self._body_points = [point for shape in body_shapes for point in _sample_outline(shape)]
        self._body_box = compute_shape_bounds(body_shapes)
        self._arrow_points: list[complex] = []
        self._label_anchors: list[complex] = []  # the free end of each arrow
        self._label_boxes = list(label_boxes)

    def place_arrow(self, arrow: Arrow, position: complex) -> tuple[list[Shape], complex, complex]:
        """Return the lines of `arrow` at `position`, with the anchor and the direction of its label."""
        if arrow.kind == "moment" or not any(arrow.direction):
            return self._place_moment(arrow, position)
        direction = to_complex(arrow.direction)
        candidates = (
            self._list_detached_segments(direction)
            if arrow.kind == "acceleration"
            else self._list_attached_segments(arrow, position, direction)
        )

        def get_free_end(tail: complex, tip: complex) -> complex:
            return (
                tip if arrow.kind == "acceleration" else max(tip, tail, key=lambda end: abs(end - position))
            )

        def compute_cost(candidate: tuple[float, complex, complex]) -> float:
            cost, tail, tip = candidate
            free_end = get_free_end(tail, tip)
            crowding = sum(abs(free_end - anchor) < MIN_ANCHOR_DISTANCE for anchor in self._label_anchors)
            return cost + self._count_line_overlaps((tail, tip)) + CROWDING_COST * crowding

        _, tail, tip = min(candidates, key=compute_cost)
        self._arrow_points += _sample_polyline((tail, tip))
        self._label_anchors.append(anchor := get_free_end(tail, tip))
        is_thin = arrow.kind in ("component", *MOTION_KINDS)
        shaft, head = build_arrow(
            to_point(tail), to_point(tip), get_arrow_colour(arrow), 3.6 if is_thin else 4.6
        )
        if arrow.kind == "component" and isinstance(shaft, Path):
            shaft = replace(shaft, dashed=True, width=2.2)
        return [shaft, head], anchor, direction if anchor == tip else -direction

    def place_label(
        self, latex: str, anchor: complex, direction: complex, colour: str, size: float = LABEL_SIZE
    ) -> Formula:
        """Return `latex` near `anchor`, in `direction` if there is room."""
        candidates = [
            build_label(
                latex,
                anchor + distance * (turned := direction * cmath.rect(1, angle)),
                turned,
                size,
                colour,
            )
            for distance in (0.0, 14.0, 34.0)
            for angle in LABEL_ANGLES_RAD
        ]

        def compute_cost(label: Formula) -> int:
            # A label that is nearer to another arrow's end than to its own would name the wrong arrow.
            own_distance = label.box.compute_distance(to_point(anchor))
            is_ambiguous = any(
                label.box.compute_distance(to_point(other)) < own_distance + CLEARANCE
                for other in self._label_anchors
                if other != anchor
            )
            return (
                self.count_box_overlaps(label.box.with_inset(-CLEARANCE / 2)) + AMBIGUITY_COST * is_ambiguous
            )

        label = min(candidates, key=compute_cost)
        self._label_boxes.append(label.box.with_inset(-CLEARANCE, -CLEARANCE / 2))
        return label

    def count_box_overlaps(self, box: Box) -> int:
        """Return the number of line samples in `box`, plus a larger count for each label that it meets."""
        body_count, arrow_count = (
            count_points_in_box(np.array(points, complex).view(float).reshape(-1, 2), box)
            for points in (self._body_points, self._arrow_points)
        )
        label_count = sum(map(box.intersects_box, self._label_boxes))
        return body_count + ARROW_OVERLAP_COST * arrow_count + LABEL_OVERLAP_COST * label_count

    def _list_attached_segments(
        self, arrow: Arrow, position: complex, direction: complex
    ) -> list[tuple[float, complex, complex]]:
        """Return (cost, tail, tip) of each way to draw `arrow` with one end at `position`."""
        candidates = []
        # A weight and its components are drawn outward from inside the body wherever possible.
        is_inside = min(self._measure_depth(position, sign * direction) for sign in (1, -1)) > 2 * CLEARANCE
        reversal_cost = 14 if (is_inside and not arrow.is_pushing) or arrow.kind == "component" else 3
        for is_pushing in (arrow.is_pushing, not arrow.is_pushing):
            outward = -direction if is_pushing else direction
            depth = self._measure_depth(position, outward)
            far_end = position + outward * max(ARROW_LENGTH, min(depth, ARROW_LENGTH) + 0.65 * ARROW_LENGTH)
            near_end = position + outward * 5 * is_pushing
            tail, tip = (far_end, near_end) if is_pushing else (near_end, far_end)
            for offset in LATERAL_OFFSETS:
                cost = (
                    reversal_cost * (is_pushing != arrow.is_pushing)
                    + 0.8 * abs(offset)
                    + min(depth, ARROW_LENGTH) / 15
                )
                candidates.append((cost, tail + 1j * offset * direction, tip + 1j * offset * direction))
        if arrow.is_pushing:  # further along its line of action, as a normal force is drawn from the top face
            tail = position + direction * min(self._measure_depth(position, direction), COMPACT_BODY_SIZE)
            candidates.append((4.0, tail, tail + direction * ARROW_LENGTH))
        return candidates

    def _list_detached_segments(self, direction: complex) -> list[tuple[float, complex, complex]]:
        """Return (cost, tail, tip) of each way to draw an arrow along `direction`, clear of the body."""
        centre, candidates = to_complex(self._body_box.centre), []
        upward_first = sorted(
            (1j * direction, -1j * direction), key=lambda side: round(side.imag - side.real / 9, 3)
        )
        for side_index, side in enumerate(upward_first):
            extent = max(((point - centre) / side).real for point in self._body_points)
            for gap in (30.0, 60.0):
                for shift in (0.0, 0.9, -0.9):
                    tail = centre + side * (extent + gap) + direction * MOTION_ARROW_LENGTH * (shift - 0.5)
                    candidates.append(
                        (
                            side_index / 9 + gap / 99 + abs(shift) / 2,
                            tail,
                            tail + direction * MOTION_ARROW_LENGTH,
                        )
                    )
        return candidates

    def _measure_depth(self, position: complex, direction: complex) -> float:
        """Return the distance from `position` along `direction` to the last outline of the body."""
        offsets = (np.array(self._body_points) - position) / direction
        return float(offsets.real[np.abs(offsets.imag) < SAMPLE_SPACING].max(initial=0.0))

    def _count_line_overlaps(self, vertices: Sequence[complex]) -> float:
        points = _sample_polyline(vertices)
        return (
            2 * _count_near_points(points[3:-3], self._arrow_points)
            + _count_near_points(points, self._body_points) / 5
        )

    def _place_moment(self, arrow: Arrow, position: complex) -> tuple[list[Shape], complex, complex]:
        sign = -1 if arrow.is_counterclockwise else 1  # y points down
        arcs = [
            (position + radius * middle * np.exp(1j * sign * np.linspace(-1.15, 1.15, 21))).tolist()
            for radius in MOMENT_RADII
            for middle in (cmath.rect(1, angle - math.pi / 2) for angle in LABEL_ANGLES_RAD)
        ]
        arc = min(arcs, key=lambda arc: self._count_line_overlaps(arc[::4]) + abs(arc[0] - position) / 9)
        self._arrow_points += arc
        colour, head_vector = get_arrow_colour(arrow), arc[-1] - arc[-4]
        head_tail = arc[-1] - 30 * head_vector / abs(head_vector)
        head = build_arrow(to_point(head_tail), to_point(arc[-1]), colour, 4.2)[1]
        self._label_anchors.append(middle := arc[len(arc) // 2])
        return (
            [Path(to_points(arc[:-2]), colour, 4.2), head],
            middle,
            (middle - position) / abs(middle - position),
        )
