"""The cost of giving a label's value to each mark that can have its measure.

A cost is roughly a distance in text heights, plus a penalty for an unusual pairing. It grows slowly far
away, so that a value in a list at the side goes to the only mark that it fits.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from recognizer.geometry.planar import compute_centroid, find_nearest_segment, project_onto_segment
from sketch.mechanism.kinds import KINDS
from sketch.reading.figure import Measure
from sketch.reading.mark_geometry import (
    compute_label_distance,
    compute_mark_distance,
    compute_mark_size,
    encloses_point,
    get_outline,
)
from sketch.reading.marks import Mark

NEAR_DISTANCE = 3.0  # text heights; a label farther than this from a mark is not beside it
CONTAINMENT_COST = -1.0
LEADER_COST = 0.5
MAX_PIN_RADIUS = 0.45  # text heights
MIN_BAR_ASPECT_RATIO = 5.0
MAX_ANGLE_ARC_SIZE = 8.0  # text heights
MAX_LEADER_GAP = 2.0  # text heights, from a label to the tail of its leader
MAX_LETTER_SIZE, MAX_SUPPORT_SIZE = 1.4, 3.0  # text heights
MAX_BLOCK_SIZE = 10.0  # text heights; a larger outline is more often a wedge, a table or a beam
# The unit of the setting that each measure gives to a symbol.
SYMBOL_UNITS: Mapping[Measure, str] = {
    "mass": "kg",
    "inertia": "kg·m²",
    "stiffness": "N/m",
    "load_intensity": "N/m",
    "damping": "N·s/m",
    "force": "N",
    "torque": "N·m",
}
_ENCLOSED_MEASURES = ("mass", "inertia", "gyration", "friction", "static_friction")
_BODY_PENALTIES = {"polygon": 0.0, "circle": 0.0, "symbol": 0.3, "line": 0.5}
_SURFACE_PENALTIES = {"ground": 0.0, "polygon": 0.2, "line": 0.6, "curve": 0.3, "circle": 0.6, "symbol": 0.5}
# For each measure, the kinds of mark that can have it, with the penalty of each.
_PENALTIES: Mapping[Measure, Mapping[str, float]] = {
    "mass": _BODY_PENALTIES,
    "inertia": {"circle": 0.0, "polygon": 1.0, "symbol": 0.5, "line": 1.5},
    "gyration": {"circle": 0.0, "polygon": 1.0, "line": 1.5},
    "force": {"arrow": -0.3, "symbol": 0.0},
    "torque": {"curved_arrow": -0.5, "symbol": 0.0},
    "stiffness": {"symbol": 0.0},
    "torsion_stiffness": {"spiral": 0.0},
    "damping": {"symbol": 0.0},
    "load_intensity": {"symbol": 0.0},
    "speed": {"arrow": 0.0},
    "angular_speed": {"curved_arrow": 0.0},
    "friction": _SURFACE_PENALTIES,
    "static_friction": _SURFACE_PENALTIES,
    "compression": {"symbol": 0.0},
    "length": {"dimension": -0.8, "line": 0.6, "polygon": 1.5, "symbol": 1.5},
    "radius": {"circle": 0.0, "ground": 0.5, "curve": 0.5, "arc": 0.5},
    "angle": {"arc": -0.5, "curved_arrow": 0.5, "line": 2.0, "ground": 2.0, "polygon": 2.0, "arrow": 2.0},
}
# The first letters of the names that suggest a measure, and the penalty for any other name or none.
_USUAL_NAMES: Mapping[Measure, tuple[str, float, float]] = {
    "radius": ("rRρdD", 3.0, 1.2),
    "compression": ("xXδΔsSe", 4.0, 3.0),
}


@dataclass(frozen=True)
class Target:
    """One way to bind a value: to `mark` at the point `at`, perhaps through the annotation `via`."""

    cost: float
    measure: Measure
    mark: Mark
    at: complex
    via: Mark | None = None
    is_radial: bool = False  # `via` runs from the centre of `mark` to its rim


class TargetIndex:
    """The marks of one figure that can take values."""

    def __init__(
        self, marks: Sequence[Mark], circle_by_radius_mark: Mapping[Mark, Mark], unit: float
    ) -> None:
        self._marks = [mark for mark in marks if mark not in circle_by_radius_mark]
        self._circle_by_radius_mark, self._unit = circle_by_radius_mark, unit
        self._distances: dict[tuple[Mark, Mark], float] = {}

    def list_targets(self, label: Mark, measure: Measure, name: str, is_weight: bool) -> Iterator[Target]:
        """Yield every target of a `measure` called `name` at `label`. `is_weight`: its unit is a force."""
        letter, centre = name[:1], label.points[0]
        usual_names, other_penalty, unnamed_penalty = _USUAL_NAMES.get(measure, (letter, 0.0, 0.0))
        name_penalty = (0.0 if letter in usual_names else other_penalty) if letter else unnamed_penalty
        if measure == "length" and letter and letter in "rRρxXkK":
            name_penalty = 1.5
        if measure == "mass" and is_weight:
            name_penalty = -0.3 if letter in ("w", "W") else 3.0 if letter else 0.5
        leaders = [] if measure in ("force", "speed", "angle") else self._find_leaders(label)
        for mark in self._marks:
            if (penalty := self._get_penalty(mark, measure)) is None:
                continue
            penalty += name_penalty
            yield Target(
                penalty + self._compute_cost(label, mark, measure), measure, mark, _project(centre, mark)
            )
            for leader, leader_cost in leaders:
                tip = leader.points[-1]
                distance = 0.0 if encloses_point(mark, tip) else compute_mark_distance(tip, mark) / self._unit
                if distance < 0.5 and leader is not mark:
                    yield Target(penalty + leader_cost + distance, measure, mark, tip, leader)
        if measure == "radius":
            for mark, circle in self._circle_by_radius_mark.items():
                cost = self._compute_cost(label, mark, measure) - 1.4
                yield Target(cost, measure, circle, mark.points[-1], mark, is_radial=True)

    def get_marks(self, kind: str) -> list[Mark]:
        """Return the marks of `kind`."""
        return [mark for mark in self._marks if mark.kind == kind]

    def get_distance(self, label: Mark, mark: Mark) -> float:
        """Return the distance from the ink of `label` to `mark`, in text heights."""
        if (label, mark) not in self._distances:
            self._distances[label, mark] = compute_mark_distance(get_outline(label), mark) / self._unit
        return self._distances[label, mark]

    def _get_penalty(self, mark: Mark, measure: Measure) -> float | None:
        """Return the penalty for giving `measure` to `mark`, or None if it cannot have it."""
        penalty = _PENALTIES.get(measure, {}).get(mark.kind)
        if penalty is None:
            return None
        size = compute_mark_size(mark) / self._unit
        if mark.kind == "symbol":
            return penalty if _accepts_measure(mark.name, measure) else None
        if mark.kind == "polygon" and len(mark.points) == 3 and size < MAX_SUPPORT_SIZE:
            return penalty + 1.5
        if mark.kind == "circle":
            if size < 2 * MAX_PIN_RADIUS:
                return None if measure == "radius" else penalty + 1.5
            is_hub = any(
                other.kind == "circle"
                and other.radius > mark.radius
                and abs(other.points[0] - mark.points[0]) < 0.3 * mark.radius
                for other in self._marks
            )
            return None if is_hub and measure != "radius" else penalty
        if measure == "radius":
            return (
                penalty
                if len(mark.points) > 5 or (mark.kind == "arc" and size > MAX_ANGLE_ARC_SIZE)
                else None
            )
        if measure == "length" and mark.kind == "polygon" and self._is_thick_bar(mark):
            return _PENALTIES[measure]["line"]
        if measure == "mass" and mark.kind == "polygon" and size > MAX_BLOCK_SIZE:
            return penalty + 0.6
        return penalty + (1.0 if mark.kind == "line" and size < 3 else 0.0)

    def _is_thick_bar(self, polygon: Mark) -> bool:
        """Return whether `polygon` is slender, and is no slot, which has a pin near its middle."""
        lengths, middle = np.sort(np.abs(np.diff(get_outline(polygon)))), compute_centroid(polygon.points)
        return (
            len(lengths) == 4
            and lengths[2] > MIN_BAR_ASPECT_RATIO * lengths[1]
            and not any(
                mark.kind == "circle" and abs(mark.points[0] - middle) < lengths[2] / 3
                for mark in self._marks
            )
        )

    def _compute_cost(self, label: Mark, mark: Mark, measure: Measure) -> float:
        centre, distance = label.points[0], self.get_distance(label, mark)
        if measure in _ENCLOSED_MEASURES and encloses_point(mark, centre):
            # Of nested outlines, the smallest holds the label.
            return CONTAINMENT_COST + 0.02 * compute_mark_size(mark) / self._unit
        if (mark.kind in ("dimension", "arc") and measure != "radius") or (
            mark.kind == "line" and measure in ("mass", "inertia")
        ):
            middle = mark.points[2] if mark.kind == "arc" else compute_centroid(mark.points)
            distance += (
                (0.05 if mark.kind == "line" else 0.15) * compute_label_distance(label, middle) / self._unit
            )
        if distance < NEAR_DISTANCE:
            return distance
        # A listed value is seldom for a mark as small as a letter, which may be one.
        is_small = compute_mark_size(mark) < MAX_LETTER_SIZE * self._unit
        return NEAR_DISTANCE + 0.5 * math.log(distance / NEAR_DISTANCE) + 1.5 * is_small

    def _find_leaders(self, label: Mark) -> list[tuple[Mark, float]]:
        """Return each arrow whose tail is at `label`, with the cost of following it."""
        distances = (
            (
                mark,
                compute_label_distance(label, mark.points[-3 if mark.kind == "curved_arrow" else 0])
                / self._unit,
            )
            for mark in self._marks
            if mark.kind in ("arrow", "curved_arrow")
        )
        return [
            (mark, LEADER_COST + distance / 2) for mark, distance in distances if distance < MAX_LEADER_GAP
        ]


def _accepts_measure(kind_name: str, measure: Measure) -> bool:
    """Return whether a symbol of the kind `kind_name` has a setting for `measure`."""
    if (kind := KINDS.get(kind_name)) is None:
        return False
    if measure == "length":
        return kind.shape.is_linear and kind.family in ("body", "connector")
    if measure in ("friction", "static_friction", "compression"):
        return any(quantity.key.startswith(measure) for quantity in kind.quantities)
    if (kind.family == "load") != (measure in ("load_intensity", "force", "torque")):
        return False
    # A spring can be damped, but a damping value belongs to the damper beside it.
    quantities = kind.quantities[:1] if measure == "damping" else kind.quantities
    return any(quantity.unit == SYMBOL_UNITS.get(measure) for quantity in quantities)


def _project(point: complex, mark: Mark) -> complex:
    return project_onto_segment(point, *find_nearest_segment(point, get_outline(mark).tolist()))
