"""Candidates and marks for the parts whose kind and position the user has fixed."""

from itertools import pairwise

from recognizer.geometry.planar import normalize_vector, to_complex_list, to_point
from sketch.mechanism import rope_path
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.kinds import KINDS
from sketch.mechanism.parts import Mechanism, Part
from sketch.reading.candidates import JOIN_TOLERANCE, PartCandidate
from sketch.reading.joints.assumptions import JOINT_DERIVED_KEYS
from sketch.reading.kind_groups import ROPE_KINDS
from sketch.reading.marks import Mark


def create_locked_candidates(mechanism: Mechanism, parts: list[Part]) -> list[PartCandidate]:
    """Return a locked candidate for each of `parts`, with marks at its current position for labels."""
    candidates = {}
    for part in parts:
        candidate = candidates[part.id] = PartCandidate(
            part.kind, to_complex_list(part.points), part.radius, part=part, is_locked=True
        )
        candidate.assumed = dict(part.assumed)
        candidate.inner_radii, candidate.marks = list(part.inner_radii), _create_marks(candidate)
        if candidate.is_drawn:
            candidate.assumed = {
                key: value
                for key, value in part.assumed.items()
                if key not in JOINT_DERIVED_KEYS or value == "wheel"
            }
    for part in (part for part in parts if part.kind in (*ROPE_KINDS, "belt")):
        rope = candidates[part.id]
        rope.wheels = [
            (candidates[part_id], sense)
            for part_id, sense in rope_path.find_wraps(part, mechanism)
            if part_id in candidates
        ]
        pinned_ids = {
            part_id
            for joint in mechanism.get_joints(part.id)
            if joint.kind == "pin"
            for part_id in joint.parts
        }
        rope.wrap_radii = {
            index: wheel.find_nearest_radius(rim_point)
            for index, ((wheel, _), rim_point) in enumerate(
                zip(rope.wheels, rope.points if part.kind == "belt" else rope.points[1:], strict=False)
            )
        }
        rope.wound_end_indices = [
            end_index
            for end_index in (0, -1)
            if _is_wound(
                rope, end_index, [candidates[part_id] for part_id in pinned_ids if part_id in candidates]
            )
        ]
    return list(candidates.values())


def _create_marks(candidate: PartCandidate) -> list[Mark]:
    """Return the marks, without strokes, that would draw the part of `candidate` where it now is."""
    points, radius, kind = tuple(candidate.points), candidate.radius, KINDS[candidate.kind]
    match kind.shape:
        case PartShape.DISC:
            inner_radii = candidate.part.inner_radii if candidate.part else ()
            return [Mark("circle", points, rim_radius) for rim_radius in (radius, *inner_radii)]
        case PartShape.BAR if radius:
            return [Mark("polygon", tuple(corner for face in candidate.get_faces() for corner in face))]
        case PartShape.BAR:
            return [Mark("line", points)]
        case PartShape.BOX | PartShape.POLYGON:
            return [Mark("polygon", points)]
        case PartShape.SURFACE:
            return [Mark("ground", points)]
        case PartShape.PATH:
            marks = [Mark("line", span) for span in pairwise(points)]
            if candidate.assumed.get("bare_end") == "pulled":
                marks += [
                    Mark("arrow", (end + normalize_vector(inner - end) * JOIN_TOLERANCE, end))
                    for end, inner in (points[:2], points[:-3:-1])
                ]
            return marks
        case PartShape.LOOP:
            return [Mark("line", span) for span in pairwise(points)]
        case PartShape.ARROW:
            return [Mark("arrow", points)]
        case PartShape.CURVED_ARROW:
            centre, tail, tip = points
            bisector = (
                1j
                * normalize_vector(tip - tail)
                * (-1 if candidate.assumed.get("sense") == "clockwise" else 1)
            )
            return [Mark("curved_arrow", (centre, tail, centre + radius * bisector, tip), radius)]
    if kind.name == "torsion_spring":
        return [Mark("spiral", points, radius)]
    ports = {port.name: to_point(point) for port, point in zip(kind.ports, points, strict=False)}
    return [Mark("symbol", (), name=kind.name, ports=ports)]


def _is_wound(rope: PartCandidate, end_index: int, pinned_candidates: list[PartCandidate]) -> bool:
    if not rope.wheels:
        return False
    wheel = rope.wheels[end_index][0]
    rim_gap = abs(rope.points[end_index] - wheel.points[0]) - rope.get_wrap_radius(end_index)
    return wheel in pinned_candidates and 0 < rim_gap < JOIN_TOLERANCE
