"""The evidence that detectors query: what each shape touches, and what its labels say."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from recognizer.geometry.planar import compute_line_angle_deg, to_line_frame
from sketch.reading.candidates import AXLE_RADIUS_RATIO, DOWN, JOIN_TOLERANCE, PartCandidate, PointReference
from sketch.reading.figure import Figure, Measure
from sketch.reading.kind_groups import SUPPORT_KINDS
from sketch.reading.selection.hypothesis import Hypothesis, Shape

UNIT = JOIN_TOLERANCE  # page units; every length threshold of the selection is a multiple of it
TOUCH_DISTANCE = 0.7 * UNIT  # for evidence that needs unambiguous contact
AXIS_TOLERANCE_DEG = 14.0
MAX_AXLE_OFFSET = 1.5 * UNIT  # from the centre of a large wheel


@dataclass(frozen=True)
class Scene:
    """The `shapes` of `figure` that hypotheses may claim, and the `context` that they are drawn among.

    The context holds the shapes, the locked parts, and the candidates that the scene is conditioned on.
    """

    figure: Figure
    shapes: Sequence[Shape]
    context: Sequence[PartCandidate]
    units_per_m: float

    def condition_on(self, hypotheses: Sequence[Hypothesis]) -> Scene:
        """Return this scene with the candidates of `hypotheses` in place of their shapes."""
        claimed_shapes = {shape for hypothesis in hypotheses for shape in hypothesis.shapes}
        return Scene(
            self.figure,
            [shape for shape in self.shapes if shape not in claimed_shapes],
            [other for other in self.context if other not in claimed_shapes]
            + [candidate for hypothesis in hypotheses for candidate in hypothesis.candidates],
            self.units_per_m,
        )

    def get_shapes(self, *kinds: str) -> list[Shape]:
        """Return the shapes of `kinds` whose kind the user has not fixed."""
        return [shape for shape in self.shapes if shape.kind in kinds and not shape.is_picked]

    def get_context(self, *kinds: str) -> list[PartCandidate]:
        """Return the context of `kinds`."""
        return [other for other in self.context if other.kind in kinds]

    def find_near(self, point: complex, *kinds: str, tolerance: float = UNIT) -> list[PartCandidate]:
        """Return the context of `kinds`, or of any kind if none is given, within `tolerance` of `point`."""
        return [
            other
            for other in (self.get_context(*kinds) if kinds else self.context)
            if other.compute_distance(point) <= tolerance
        ]

    def find_ends_on(self, shape: Shape, *kinds: str, tolerance: float = UNIT) -> list[PointReference]:
        """Return the endpoints of the other context of `kinds` within `tolerance` of `shape`."""
        return [
            (other, index)
            for other in self.get_context(*kinds)
            if other is not shape
            for index in (0, len(other.points) - 1)
            if shape.compute_distance(other.points[index]) <= tolerance
        ]

    @cached_property
    def support_pins(self) -> list[complex]:
        """The pin of every pivot and roller."""
        return [support.points[0] for support in self.get_context(*SUPPORT_KINDS)]

    def is_on_support(self, shape: Shape) -> bool:
        """Return whether the pin of a support touches `shape`."""
        return any(shape.compute_distance(pin) < UNIT for pin in self.support_pins)

    def has_given(self, shape: Shape, *measures: Measure) -> bool:
        """Return whether a label gives `shape` one of `measures`, or any measure if none is listed."""
        return any(self.figure.get_givens(mark, *measures) for mark in shape.marks)

    def has_value(self, shape: Shape, *measures: Measure) -> bool:
        """Return whether a label gives `shape` a number for one of `measures`, or asks for one."""
        return any(
            given.value is not None or given.is_question
            for mark in shape.marks
            for given in self.figure.get_givens(mark, *measures)
        )

    def has_name(self, shape: Shape, *names: str) -> bool:
        """Return whether one of `names` is written beside `shape`, with or without a subscript."""
        return any(
            name.partition("_")[0] in names
            for mark in shape.marks
            for name in self.figure.names.get(mark, ())
        )

    def has_mass(self, shape: Shape) -> bool:
        """Return whether a label gives `shape` a mass or an inertia, even as a bare `m`."""
        return self.has_given(shape, "mass", "inertia") or self.has_name(shape, "m")

    def states_any(self, *measures: Measure) -> bool:
        """Return whether the figure gives a number for any of `measures`."""
        return any(given.measure in measures and given.value is not None for given in self.figure.givens)


def is_on_axle(point: complex, wheel: Shape) -> bool:
    """Return whether `point` is at the centre of `wheel`."""
    return abs(point - wheel.points[0]) < min(AXLE_RADIUS_RATIO * wheel.radius, MAX_AXLE_OFFSET)


def is_vertical(direction: complex) -> bool:
    """Return whether `direction` is within `AXIS_TOLERANCE_DEG` of up or down."""
    return compute_line_angle_deg(direction, DOWN) < AXIS_TOLERANCE_DEG


def is_horizontal(direction: complex) -> bool:
    """Return whether `direction` is within `AXIS_TOLERANCE_DEG` of left or right."""
    return is_vertical(1j * direction)


def compute_lateral_offset(point: complex, line: Shape) -> float:
    """Return the distance from `point` to the infinite line through the ends of `line`."""
    return abs(to_line_frame(point, *line.endpoints).imag)


def compute_end_distance(point: complex, line: Shape) -> float:
    """Return the distance from `point` to the nearer end of `line`."""
    return abs(line.sort_endpoints(point)[0] - point)


def exclude(candidates: Iterable[PartCandidate], *excluded: PartCandidate) -> list[PartCandidate]:
    """Return `candidates` without those in `excluded`."""
    return [candidate for candidate in candidates if candidate not in excluded]
