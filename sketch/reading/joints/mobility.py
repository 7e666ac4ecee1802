"""Mobility analysis: which bars can move, from the null space of the joints' constraint Jacobian."""

from collections.abc import Collection
from itertools import pairwise

import numpy as np

from recognizer.geometry import Floats
from recognizer.geometry.planar import compute_cross_product, normalize_vector
from recognizer.graph import find_connected_components
from sketch.mechanism.kinds import KINDS
from sketch.mechanism.parts import Part
from sketch.reading.candidates import JointCandidate, PartCandidate
from sketch.reading.interpretation import Interpretation
from sketch.reading.kind_groups import (
    ARROW_KINDS,
    BODY_KINDS,
    CLAMPED_KINDS,
    POLYGON_KINDS,
    PULLEY_KINDS,
    SLIDER_KINDS,
    SUPPORT_KINDS,
)

CHARACTERISTIC_LENGTH = 200.0  # page units of translation equivalent to one radian
SINGULAR_VALUE_TOLERANCE = 1e-4  # a smaller singular value is a degree of freedom
MIN_MODE_AMPLITUDE = 1e-3  # a bar with a smaller null-space component is static


def find_assemblies(interpretation: Interpretation) -> list[list[PartCandidate]]:
    """Return the connected components of the non-fixed candidates, including their arrows."""
    movable_candidates = [candidate for candidate in interpretation.candidates if not candidate.is_fixed]
    joined_groups = (
        [candidate for candidate in joint_candidate.candidates if not candidate.is_fixed]
        for joint_candidate in interpretation.joint_candidates
    )
    return find_connected_components(
        movable_candidates, (pair for candidates in joined_groups for pair in pairwise(candidates))
    )


def find_static_bars(interpretation: Interpretation) -> set[PartCandidate]:
    """Return the bars that cannot move while the strings anchored to fixed parts are taut."""
    anchored_strings = [
        connector
        for connector in interpretation.get_candidates("rod")
        if connector.is_connector and interpretation.is_anchored(connector)
    ]
    return {bar for bar in interpretation.candidates if bar.is_bar} - find_movable_bars(
        interpretation, tethers=anchored_strings
    )


def find_movable_bars(
    interpretation: Interpretation,
    fixed_bodies: Collection[PartCandidate] = (),
    tethers: Collection[PartCandidate] = (),
) -> set[PartCandidate]:
    """Return the bars that can move while `fixed_bodies` are fixed and no end of `tethers` moves axially."""
    movable_candidates = [
        candidate
        for candidate in interpretation.candidates
        if (candidate.is_bar or candidate.kind in (*BODY_KINDS, *PULLEY_KINDS))
        and candidate.kind not in CLAMPED_KINDS
        and candidate not in fixed_bodies
    ]
    if not any(candidate.is_bar for candidate in movable_candidates):
        return set()
    bodies = _group_rigid_bodies(interpretation, movable_candidates)
    jacobian = _ConstraintJacobian(bodies)
    for joint_candidate in interpretation.joint_candidates:
        jacobian.add_joint(joint_candidate, tethers)
    for wheel in movable_candidates:
        if wheel.is_fixed:
            jacobian.add_axle(wheel)
    matrix = np.array([*jacobian.rows, np.zeros(3 * len(bodies))])
    eigenvalues, eigenvectors = np.linalg.eigh(matrix.T @ matrix)
    amplitudes = np.linalg.norm(
        eigenvectors[:, eigenvalues < SINGULAR_VALUE_TOLERANCE**2].reshape(len(bodies), -1), axis=1
    )
    return {
        candidate
        for body, amplitude in zip(bodies, amplitudes, strict=True)
        for candidate in body
        if amplitude > MIN_MODE_AMPLITUDE and candidate.is_bar
    }


def _group_rigid_bodies(
    interpretation: Interpretation, movable_candidates: list[PartCandidate]
) -> list[list[PartCandidate]]:
    """Return `movable_candidates` grouped by pinned triangles, so that a large truss has three unknowns."""
    bars = {candidate for candidate in movable_candidates if candidate.is_bar}
    pins = {bar: set(interpretation.get_joints(bar, "pin")) for bar in bars}
    neighbours = {bar: bars.intersection(interpretation.get_neighbours(bar, "pin")) for bar in bars}
    triangles = (
        (first, second)
        for first in bars
        for second in neighbours[first]
        if any(
            not pins[first] & pins[second] & pins[third] for third in neighbours[first] & neighbours[second]
        )
    )
    return find_connected_components(movable_candidates, triangles)


class _ConstraintJacobian:
    def __init__(self, bodies: list[list[PartCandidate]]) -> None:
        self._column_count = 3 * len(bodies)
        self._column_and_origin = {
            candidate: (3 * index, body[0].centre) for index, body in enumerate(bodies) for candidate in body
        }
        self.rows: list[Floats] = []

    def add_joint(self, joint_candidate: JointCandidate, tethers: Collection[PartCandidate]) -> None:
        rigid_candidates = [
            candidate
            for candidate in joint_candidate.candidates
            if not candidate.is_connector and candidate.kind not in ARROW_KINDS
        ]
        if len(joint_candidate.candidates) == 1:  # a guide on the page
            self.rows.append(
                self._build_velocity_row(rigid_candidates[0], joint_candidate.point, joint_candidate.normal)
            )
        for first, second in pairwise(sorted(rigid_candidates, key=_is_roller)):
            if self._column_and_origin.get(first) == self._column_and_origin.get(second):
                continue
            for direction in _get_constrained_directions(joint_candidate, second):
                self.rows.append(
                    self._build_velocity_row(first, joint_candidate.point, direction)
                    - self._build_velocity_row(second, joint_candidate.point, direction)
                )
            if joint_candidate.kind in ("weld", "slide") or (
                joint_candidate.kind == "rest"
                and first.kind in POLYGON_KINDS
                and first.kind not in SLIDER_KINDS
            ):
                self.rows.append(self._build_row(first, 0, 0, 1) - self._build_row(second, 0, 0, 1))
        for connector, end_index in (
            joint_candidate.point_references if rigid_candidates and joint_candidate.kind == "pin" else []
        ):
            if connector in tethers:
                self.rows.append(
                    self._build_velocity_row(
                        rigid_candidates[0],
                        joint_candidate.point,
                        normalize_vector(connector.compute_end_span(end_index)),
                    )
                )

    def add_axle(self, wheel: PartCandidate) -> None:
        self.rows += [self._build_velocity_row(wheel, wheel.centre, direction) for direction in (1, 1j)]

    def _build_velocity_row(self, candidate: PartCandidate, point: complex, direction: complex) -> Floats:
        lever_arm = (
            point - self._column_and_origin[candidate][1] if candidate in self._column_and_origin else 0j
        )
        return self._build_row(
            candidate,
            direction.real,
            direction.imag,
            compute_cross_product(lever_arm, direction) / CHARACTERISTIC_LENGTH,
        )

    def _build_row(self, candidate: PartCandidate, *coefficients: float) -> Floats:
        row = np.zeros(self._column_count)
        if candidate in self._column_and_origin:
            row[self._column_and_origin[candidate][0] :][:3] = coefficients
        return row


def _get_constrained_directions(joint_candidate: JointCandidate, candidate: PartCandidate) -> list[complex]:
    if joint_candidate.kind in ("rest", "slide", "slot"):
        return [joint_candidate.normal]
    if joint_candidate.kind == "mesh":
        return [1j * joint_candidate.normal]
    return [normalize_vector(candidate.direction_vector)] if _is_roller(candidate) else [1, 1j]


def _is_roller(candidate: PartCandidate) -> bool:
    if candidate.kind not in SUPPORT_KINDS:
        return False
    typed = candidate.part.typed if candidate.part else {}
    return KINDS[candidate.kind].is_roller(
        Part(0, candidate.kind, (), typed=typed, assumed=candidate.assumed)
    )
