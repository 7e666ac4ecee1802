"""Annotations that show a symbol's learned constraints in standard geometry notation."""

import cmath
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from recognizer.geometry import Point
from recognizer.geometry.planar import to_point
from recognizer.symbols import Ports
from sketch.render.box import Box, ViewTransform
from sketch.render.markers import build_fit_shapes
from sketch.render.shapes import Circle, Layer, Path, Shape, Text
from sketch.workbench.teaching.example_analysis import DescribedConstraint, DescribedShape, ExampleAnalysis

LABEL_GAP = 26.0
LABEL_FRACTIONS = (0.5, 0.33, 0.67, 0.17, 0.83)
TICK_SIZE = 9.0
MAX_TICK_COUNT = 3
AXIS_OVERHANG = 30.0  # of a symmetry axis, beyond the ink
CONTACT_TERMS = ("connects", "meets", "intersects", "tangent", "touches")
LEGEND_TEXT = "● joined   | same length   › parallel   - - mirror or row"

Outline = np.ndarray  # complex points, in board units


def build_constraint_annotations(analysis: ExampleAnalysis, view: ViewTransform) -> list[Shape]:
    """Return shapes for the primitives, constraints and labels of `analysis`, transformed by `view`."""
    outlines = [transform_outline(component.outline, view) for component in analysis.shapes]
    annotations: list[Shape] = []
    for component, outline in zip(analysis.shapes, outlines, strict=True):
        annotations += _build_repetition_band(component, outline, view)
    for constraint in analysis.constraints:
        if all(analysis.shapes[k].kind != "row" for k in constraint.shape_indices):
            annotations += _build_relation_markers(
                constraint.term, [outlines[k] for k in constraint.shape_indices]
            )
    for terms, build_marker in (("same-length", "same-size"), _build_tick), (("parallel",), _build_chevron):
        for marker_count, equivalence_class in enumerate(
            _compute_equivalence_classes(f for f in analysis.constraints if f.term in terms)[:MAX_TICK_COUNT],
            1,
        ):
            annotations += [
                build_marker(outlines[k], marker_index - (marker_count - 1) / 2)
                for k in equivalence_class
                for marker_index in range(marker_count)
            ]
    primitive_shapes = [
        shape
        for primitives in analysis.primitives
        for shape in build_fit_shapes(primitives, 2.5 / view.scale)
    ]
    rings = [
        Circle(view.map_point(s.centre), 6, s.colour, 2.5, s.fill)
        for s in primitive_shapes
        if isinstance(s, Circle)
    ]
    paths = Layer(tuple(shape for shape in primitive_shapes if isinstance(shape, Path)), view)
    clearances = [
        component.width * view.scale / 2 * (component.kind in ("zigzag", "row"))
        for component in analysis.shapes
    ]
    label_shapes = place_outline_labels(
        [(component.label, "ink") for component in analysis.shapes], outlines, clearances
    )
    return [*annotations, paths, *rings, *label_shapes]


def build_port_markers(ports: Ports, view: ViewTransform) -> Iterator[Shape]:
    """Yield a ring and a name label for each of `ports`, transformed by `view`."""
    for name, position in ports.items():
        x, y = view.map_point(position)
        yield Circle((x, y), 15, "accent", 4, "accent/20")
        yield Text(name.replace("_", " "), (x, y - 36), 23, "accent", bold=True, background="paper")


def transform_outline(points: Iterable[Point], view: ViewTransform) -> Outline:
    """Return `points` transformed by `view`, as a complex array."""
    return np.array([complex(*view.map_point(position)) for position in points])


def place_outline_labels(
    texts: Sequence[tuple[str, str]], outlines: Sequence[Outline], clearances: Sequence[float] = ()
) -> list[Shape]:
    """Return each (text, colour) of `texts` beside its outline, where there is the most free space.

    `clearances` gives an additional distance from each outline.
    """
    occupied_points, shapes = np.concatenate([*outlines, []]), list[Shape]()
    for (text, colour), outline, clearance in zip(
        texts, outlines, clearances or [0] * len(texts), strict=True
    ):
        if text:
            anchors = [_sample_outline(outline, fraction) for fraction in LABEL_FRACTIONS]
            candidates = np.array(
                [
                    position + side * direction * (LABEL_GAP + clearance)
                    for position, direction in anchors
                    for side in (-1j, 1j)
                ]
            )
            free_distances = np.minimum(
                np.abs(candidates[:, None] - occupied_points).min(axis=1), LABEL_GAP
            ).round()
            best_position = complex(candidates[free_distances.argmax()])
            occupied_points = np.append(occupied_points, best_position + np.array([0, 14, -14, 10j, -10j]))
            shapes.append(Text(text, to_point(best_position), 23, colour, bold=True))
    return shapes


def _sample_outline(outline: Outline, fraction: float) -> tuple[complex, complex]:
    """Return the point at `fraction` of `outline`, and the unit tangent there."""
    index = min(len(outline) - 2, round(fraction * (len(outline) - 1)))
    return complex(outline[index]), cmath.rect(
        1, cmath.phase(outline[index + 1] - outline[max(index - 1, 0)])
    )


def _build_repetition_band(component: DescribedShape, outline: Outline, view: ViewTransform) -> list[Shape]:
    """Return a tinted band over `component` if it is a zigzag or a row."""
    if component.kind not in ("zigzag", "row"):
        return []
    _, direction = _sample_outline(outline, 0.5)
    half_width = component.width * view.scale / 2 + 6
    start, end = (
        outline[0] - direction * half_width * (component.kind == "row"),
        outline[-1] + direction * half_width * (component.kind == "row"),
    )
    corners = (
        start + 1j * direction * half_width,
        end + 1j * direction * half_width,
        end - 1j * direction * half_width,
        start - 1j * direction * half_width,
    )
    return [Path(tuple(to_point(complex(corner)) for corner in corners), None, fill="purple/12", closed=True)]


def _build_relation_markers(term: str, outlines: list[Outline]) -> list[Shape]:
    if term in CONTACT_TERMS:
        first, second = (np.interp(np.linspace(0, len(o) - 1, 49), np.arange(len(o)), o) for o in outlines)
        first = first[[0, -1]] if term == "connects" else first
        distances = np.abs(first[:, None] - second)
        i, j = np.unravel_index(distances.argmin(), distances.shape)
        return [Circle(to_point(complex(first[i] + second[j]) / 2), 14, None, fill="purple/30")]
    if term == "aligned":
        return [Path(tuple(to_point(complex(outlines[k].mean())) for k in (0, -1)), "purple", 2, dashed=True)]
    if term.startswith("symmetric"):
        box = Box.from_points(
            to_point(complex(position)) for outline in outlines for position in outline
        ).with_inset(-AXIS_OVERHANG)
        x, y = box.centre
        endpoints = (
            ((x, box.top), (x, box.bottom)) if term.endswith("right") else ((box.left, y), (box.right, y))
        )
        return [Path(endpoints, "purple/70", 2, dashed=True)]
    return []


def _compute_equivalence_classes(constraints: Iterable[DescribedConstraint]) -> list[set[int]]:
    """Return the sets of shape indices that `constraints` relate, directly or transitively."""
    classes: list[set[int]] = []
    for constraint in constraints:
        merged_class = set(constraint.shape_indices).union(
            *(
                equivalence_class
                for equivalence_class in classes
                if equivalence_class & set(constraint.shape_indices)
            )
        )
        classes = [
            *(equivalence_class for equivalence_class in classes if not equivalence_class & merged_class),
            merged_class,
        ]
    return classes


def _build_tick(outline: Outline, offset: float) -> Shape:
    position, direction = _sample_outline(outline, 0.35)
    position += direction * offset * TICK_SIZE
    return Path(
        (
            to_point(position + 1.3j * direction * TICK_SIZE),
            to_point(position - 1.3j * direction * TICK_SIZE),
        ),
        "purple",
        3,
    )


def _build_chevron(outline: Outline, offset: float) -> Shape:
    position, direction = _sample_outline(outline, 0.65)
    direction *= 1 if (direction * (1 + 0.4j)).real > 0 else -1  # all chevrons of a class point one way
    position += direction * offset * TICK_SIZE
    return Path(
        (
            to_point(position - direction * TICK_SIZE * (1 + 1j)),
            to_point(position),
            to_point(position - direction * TICK_SIZE * (1 - 1j)),
        ),
        "purple",
        3,
    )
