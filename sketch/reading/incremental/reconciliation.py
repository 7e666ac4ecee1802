"""Conversion of an interpretation to parts and joints, preserving ids and the user's settings."""

import cmath
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
lazy from scipy.optimize import linear_sum_assignment

from recognizer.geometry import Point
from recognizer.geometry.planar import compute_centroid, to_complex, to_complex_list, to_points
from sketch.mechanism.kinds import KINDS
from sketch.mechanism.parts import MAX_INNER_RADII, Joint, Part, Source
from sketch.reading.candidates import JOIN_TOLERANCE, JointCandidate, PartCandidate
from sketch.reading.incremental.change_detection import get_part_ids
from sketch.reading.interpretation import Interpretation
from sketch.reading.kind_groups import ARROW_KINDS, ROUND_KINDS

# Costs of matching a candidate to a previous part, which add to the squared distance between their centres.
KIND_MISMATCH_COST, ORDER_MISMATCH_COST, UNRELATED_COST = (
    (8 * JOIN_TOLERANCE) ** 2,
    (3 * JOIN_TOLERANCE) ** 2,
    1e15,
)
ROUNDING_TOLERANCE = 1e-9


def match_previous_parts(
    interpretation: Interpretation,
    previous_parts: list[Part],
    previous_sources: list[Source],
    id_counter: Iterator[int],
) -> dict[PartCandidate, Part]:
    """Give each candidate the id and typed values of the nearest of `previous_parts` from the same ink.

    Return each candidate's previous part; an unmatched one gets an empty part with an id from `id_counter`,
    in drawing order.
    """
    candidates = [candidate for candidate in interpretation.candidates if not candidate.is_locked]
    source_by_stroke = {stroke: source for source in previous_sources for stroke in source.strokes}
    costs = np.full((len(candidates), len(previous_parts)), UNRELATED_COST)
    made_counts = Counter[int]()
    for row, candidate in enumerate(candidates):
        sources = {source.id: source for source in map(source_by_stroke.__getitem__, candidate.strokes)}
        related_ids = {part_id for source in sources.values() for part_id in get_part_ids(source)}
        # The same ink gives the same parts in the same order, however far dimensions have moved them.
        expected_ids = [
            part_id for source in sources.values() for part_id, _ in source.made[made_counts[source.id] :][:1]
        ]
        made_counts.update(sources.keys())
        for column, part in enumerate(previous_parts):
            if part.id in related_ids or part.source in sources:
                offset = candidate.centre / interpretation.scale - compute_centroid(
                    to_complex_list(part.points)
                )
                costs[row, column] = (
                    abs(offset) ** 2
                    + KIND_MISMATCH_COST * (candidate.kind != part.kind)
                    + ORDER_MISMATCH_COST * (part.id not in expected_ids)
                )
    for row, column in zip(*linear_sum_assignment(costs), strict=True) if costs.size else ():
        if costs[row, column] < UNRELATED_COST:
            candidates[row].part = previous_parts[column]
    stroke_indices = {stroke: index for index, stroke in enumerate(source_by_stroke)}
    new_candidates = [candidate for candidate in candidates if candidate.part is None]
    new_candidates.sort(
        key=lambda candidate: min(map(stroke_indices.__getitem__, candidate.strokes), default=0)
    )
    new_parts = {candidate: Part(next(id_counter), candidate.kind, ()) for candidate in new_candidates}
    part_by_candidate = {
        candidate: candidate.part or new_parts[candidate] for candidate in interpretation.candidates
    }
    for candidate, previous_part in part_by_candidate.items():
        candidate.part = (
            previous_part
            if previous_part.kind == candidate.kind
            else replace(previous_part, typed=_filter_typed_values(candidate.kind, previous_part))
        )
    return part_by_candidate


def _filter_typed_values(kind: str, part: Part) -> dict[str, float | str]:
    """Return the typed values of `part`, without any option that its new `kind` does not have."""
    valid_options = {choice.key: [option.key for option in choice.options] for choice in KINDS[kind].choices}
    return {key: value for key, value in part.typed.items() if value in valid_options.get(key, [value])}


def build_part(candidate: PartCandidate, previous_part: Part, source_id: int | None) -> Part:
    """Return the part for `candidate`, owned by `source_id`, or `previous_part` itself if they are equal."""
    if candidate.is_locked:
        part = replace(previous_part, assumed=candidate.assumed) if candidate.is_drawn else previous_part
    else:
        typed = candidate.part.typed if candidate.part else {}
        points = _stabilize_points(candidate.points, previous_part.points)
        part = Part(
            previous_part.id,
            candidate.kind,
            points,
            float(candidate.radius),
            typed,
            candidate.assumed,
            source_id,
        )
        if candidate.kind in ROUND_KINDS:
            inner_radii = tuple(map(float, candidate.inner_radii[:MAX_INNER_RADII]))
            part = replace(
                part, inner_radii=inner_radii or previous_part.with_radius(part.radius).inner_radii
            )
    return previous_part if part == previous_part else part


def _stabilize_points(points: list[complex], previous_points: tuple[Point, ...]) -> tuple[Point, ...]:
    """Return `points`, or `previous_points` if they differ only by rounding error."""
    is_unchanged = len(points) == len(previous_points) and all(
        abs(a - b) < ROUNDING_TOLERANCE for a, b in zip(points, to_complex_list(previous_points), strict=True)
    )
    return previous_points if is_unchanged else to_points(complex(point) for point in points)


def build_joints(
    interpretation: Interpretation,
    parts: dict[PartCandidate, Part],
    previous_joints: Iterable[Joint],
    id_counter: Iterator[int],
) -> list[Joint]:
    """Return the joints of `interpretation`, each with the id of its nearest match in `previous_joints`.

    A match connects the same parts. An unmatched joint gets an id from `id_counter`.
    """
    used_ids = {
        joint_candidate.locked_joint.id
        for joint_candidate in interpretation.joint_candidates
        if joint_candidate.locked_joint
    }
    joints_by_part: dict[int, list[Joint]] = defaultdict(list)
    for joint in previous_joints:
        for part_id in joint.parts:
            joints_by_part[part_id].append(joint)
    joints = []
    for joint_candidate in interpretation.joint_candidates:
        part_ids = tuple(parts[candidate].id for candidate in _order_candidates(joint_candidate))
        if joint_candidate.locked_joint:
            joints.append(_replace_joint_parts(joint_candidate.locked_joint, part_ids))
            continue
        matching_joints = [
            other_joint
            for part_id in part_ids
            for other_joint in joints_by_part[part_id]
            if other_joint.id not in used_ids
            and len({*other_joint.parts} & {*part_ids}) >= min(2, max(len(part_ids), len(other_joint.parts)))
        ]
        previous_joint = min(
            matching_joints,
            key=lambda joint: (
                set(joint.parts) != set(part_ids),
                abs(to_complex(joint.at) - joint_candidate.point),
            ),
            default=None,
        )
        joints.append(
            _build_joint(
                joint_candidate,
                part_ids,
                previous_joint,
                previous_joint.id if previous_joint else next(id_counter),
            )
        )
        used_ids.add(joints[-1].id)
    return joints


def _replace_joint_parts(joint: Joint, part_ids: tuple[int, ...]) -> Joint:
    existing_ids = tuple(part_id for part_id in joint.parts if part_id in part_ids)
    ordered_ids = existing_ids + tuple(part_id for part_id in part_ids if part_id not in existing_ids)
    return joint if ordered_ids == joint.parts else replace(joint, parts=ordered_ids)


def _build_joint(
    joint_candidate: JointCandidate, part_ids: tuple[int, ...], previous_joint: Joint | None, joint_id: int
) -> Joint:
    if (
        previous_joint
        and previous_joint.kind == joint_candidate.kind == "pin"
        and set(previous_joint.parts) == set(part_ids)
    ):
        part_ids = previous_joint.parts
    (point,) = _stabilize_points([joint_candidate.point], (previous_joint.at,) if previous_joint else ())
    axis_rad = cmath.phase(1j * joint_candidate.normal) if joint_candidate.kind in ("slide", "slot") else 0.0
    joint = Joint(joint_id, joint_candidate.kind, part_ids, point, axis_rad)
    if previous_joint is None:
        return joint
    joint = replace(joint, typed=previous_joint.typed, assumed=previous_joint.assumed)
    return previous_joint if joint == previous_joint else joint


def _order_candidates(joint_candidate: JointCandidate) -> list[PartCandidate]:
    """Return the candidates with parents last, except that an arrow precedes the one part that it acts on."""
    candidates = joint_candidate.candidates
    return candidates[::-1] if len(candidates) == 2 and candidates[1].kind in ARROW_KINDS else candidates
