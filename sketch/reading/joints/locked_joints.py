"""Joints that the user created, moved or disconnected, which take precedence over inferred joints."""

import cmath
from collections.abc import Iterable, Sequence
from itertools import combinations

from recognizer.geometry.planar import to_complex
from sketch.mechanism.parts import Joint
from sketch.reading.candidates import (
    DOWN,
    JOIN_TOLERANCE,
    JointCandidate,
    PartCandidate,
    PointReference,
    compute_outward_normal,
)
from sketch.reading.interpretation import Interpretation
from sketch.reading.kind_groups import (
    ARROW_KINDS,
    DISTRIBUTED_LOAD_KINDS,
    POLYGON_KINDS,
    ROUND_KINDS,
    SUPPORT_KINDS,
    SURFACE_KINDS,
    TORQUE_KINDS,
)

DUPLICATE_TOLERANCE = 2 * JOIN_TOLERANCE


class JointMerger:
    """Adds inferred joints to an interpretation without overriding locked joints or disconnected pairs."""

    def __init__(
        self,
        interpretation: Interpretation,
        joints: Iterable[Joint],
        disconnected_ids: Iterable[tuple[int, int]],
    ) -> None:
        """Add the `joints` that remain locked to `interpretation`, and record `disconnected_ids`."""
        self._interpretation = interpretation
        candidates_by_id = {
            candidate.part.id: candidate for candidate in interpretation.candidates if candidate.part
        }
        self._disconnected_pairs = {
            frozenset((candidates_by_id[a], candidates_by_id[b]))
            for a, b in disconnected_ids
            if a in candidates_by_id and b in candidates_by_id
        }
        for joint in joints:
            candidates = [
                candidates_by_id[part_id]
                for part_id in joint.parts
                if part_id in candidates_by_id and (joint.by_hand or candidates_by_id[part_id].is_locked)
            ]
            if len(candidates) >= min(2, len(joint.parts)) and _remains_locked(joint, candidates):
                interpretation.add_joint(_create_joint_candidate(joint, candidates))

    def add_joints(self, joint_candidates: Iterable[JointCandidate]) -> None:
        """Add each of `joint_candidates` before the next is produced."""
        for joint_candidate in joint_candidates:
            self._add_joint(joint_candidate)

    def _add_joint(self, joint_candidate: JointCandidate) -> None:
        """Add the new connections of `joint_candidate`, to an existing pin there or as a separate joint."""
        if self._disconnected_pairs:
            disconnected_candidates = [
                pair[0]
                for pair in combinations(joint_candidate.candidates, 2)
                if frozenset(pair) in self._disconnected_pairs
            ]
            _remove_from_joint(joint_candidate, disconnected_candidates)
        candidates = joint_candidate.candidates
        if (
            len(candidates) < (1 if joint_candidate.kind in ("slide", "slot") else 2)
            or not joint_candidate.point_references
            or not any(candidate.is_drawn for candidate in candidates)
        ):
            return
        existing_joints = (
            other for candidate in candidates for other in self._interpretation.get_joints(candidate)
        )
        existing_joint = min(
            (other for other in existing_joints if _is_duplicate(other, joint_candidate)),
            key=lambda other: abs(other.point - joint_candidate.point),
            default=None,
        )
        if existing_joint is None:
            self._interpretation.add_joint(joint_candidate)
        elif existing_joint.kind == joint_candidate.kind == "pin":
            existing_joint.point_references += [
                point_reference
                for point_reference in joint_candidate.point_references
                if point_reference[0] not in existing_joint.candidates
            ]
            existing_joint.parents += [
                parent for parent in joint_candidate.parents if parent not in existing_joint.candidates
            ]
            self._interpretation.add_joint(existing_joint)
        elif shared_candidates := [
            candidate for candidate in candidates if candidate in existing_joint.candidates
        ]:
            _remove_from_joint(joint_candidate, shared_candidates[1:])
            if len(joint_candidate.candidates) > 1 and joint_candidate.point_references:
                self._interpretation.add_joint(joint_candidate)


def _remains_locked(joint: Joint, candidates: Sequence[PartCandidate]) -> bool:
    """Return whether `joint` was created manually, or joins user-positioned `candidates` that still touch."""
    if joint.by_hand or not any(candidate.is_drawn for candidate in candidates):
        return True
    if len(joint.parts) == 1:
        return False  # a guide on the page is an assumption, which is made again
    return joint.kind == "wrap" or all(
        candidate.compute_distance(to_complex(joint.at)) <= _get_tolerance(candidate)
        for candidate in candidates
    )


def _get_tolerance(candidate: PartCandidate) -> float:
    """Return the maximum distance from `candidate` to its joint, in page units.

    It is larger where a joint is offset from the part, as for a support's label or a cart's wheels.
    """
    return (
        3 * JOIN_TOLERANCE
        if candidate.kind in (*SUPPORT_KINDS, *POLYGON_KINDS, *TORQUE_KINDS, *DISTRIBUTED_LOAD_KINDS)
        else JOIN_TOLERANCE
    )


def _create_joint_candidate(joint: Joint, candidates: list[PartCandidate]) -> JointCandidate:
    point = to_complex(joint.at)
    if joint.kind in ("pin", "weld"):
        drums = [
            drum
            for candidate in candidates
            for (_, k), drum in candidate.wound_ends.items()
            if abs(candidate.points[k] - point) < JOIN_TOLERANCE
        ]
        point_references = [
            point_reference
            for candidate in candidates
            if candidate not in drums and (point_reference := _find_point_reference(candidate, point))
        ]
        point_references = point_references or [(candidates[0], 0)]
    else:
        point_references = [_find_point_reference(candidates[0], point) or (candidates[0], 0)]
    joint_candidate = JointCandidate(
        joint.kind,
        point,
        point_references,
        [candidate for candidate in candidates if candidate not in dict(point_references)],
        locked_joint=joint,
    )
    if joint.kind in ("slide", "slot"):
        joint_candidate.normal = -1j * cmath.rect(1, joint.axis_rad)
    elif joint.kind == "rest":
        faces = candidates[1].get_faces()
        joint_candidate.normal = (
            compute_outward_normal(
                candidates[1].find_nearest_face(point + (candidates[0].centre - point) / 100)
            )
            if faces
            else -DOWN
        )
    return joint_candidate


def _find_point_reference(candidate: PartCandidate, point: complex) -> PointReference | None:
    if candidate.kind in (*SURFACE_KINDS, *POLYGON_KINDS):
        return None
    index = min(range(len(candidate.points)), key=lambda k: abs(candidate.points[k] - point))
    ignores_distance = candidate.is_connector or candidate.kind in (
        *ROUND_KINDS,
        *SUPPORT_KINDS,
        *ARROW_KINDS,
    )
    return (
        (candidate, index)
        if ignores_distance or abs(candidate.points[index] - point) < JOIN_TOLERANCE
        else None
    )


def _remove_from_joint(joint_candidate: JointCandidate, candidates: list[PartCandidate]) -> None:
    joint_candidate.point_references = [
        point_reference
        for point_reference in joint_candidate.point_references
        if point_reference[0] not in candidates
    ]
    joint_candidate.parents = [parent for parent in joint_candidate.parents if parent not in candidates]


def _is_duplicate(existing_joint: JointCandidate, inferred_joint: JointCandidate) -> bool:
    """Return whether `existing_joint` already joins two parts of `inferred_joint` in an equivalent way."""
    if len(inferred_joint.candidates) == 1:
        return existing_joint.kind in ("slide", "slot")
    if len(set(existing_joint.candidates) & set(inferred_joint.candidates)) < 2 or (
        existing_joint.kind == "wrap"
    ) != (inferred_joint.kind == "wrap"):
        return False
    if existing_joint.kind == "wrap":
        # An inferred rope may pass one stepped wheel twice, as in a differential pulley.
        return existing_joint.locked_joint is not None
    involves_box = (
        existing_joint.point_references[0][0].kind in POLYGON_KINDS
        or inferred_joint.point_references[0][0].kind in POLYGON_KINDS
    )
    return abs(existing_joint.point - inferred_joint.point) < DUPLICATE_TOLERANCE or (
        involves_box and _have_parallel_normals(existing_joint, inferred_joint)
    )


def _have_parallel_normals(existing_joint: JointCandidate, inferred_joint: JointCandidate) -> bool:
    return {existing_joint.kind, inferred_joint.kind} != {"rest"} or abs(
        (existing_joint.normal / inferred_joint.normal).real
    ) > 0.7
