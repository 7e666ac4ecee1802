"""Snapping with one solver, in priority order: surfaces, joints, connectors, then regularity."""

from itertools import pairwise

from sketch.reading.candidates import PartCandidate
from sketch.reading.interpretation import Interpretation
from sketch.reading.joints.mobility import find_static_bars
from sketch.reading.kind_groups import BAR_KINDS, POLYGON_KINDS, ROUND_KINDS, SUPPORT_KINDS, SURFACE_KINDS
from sketch.reading.snapping import coincidence, directions
from sketch.reading.snapping.ground_joins import constrain_ground_vertices
from sketch.reading.snapping.propagation import propagate_positions
from sketch.reading.snapping.regularity import add_regularity_constraints, equalize_wheels
from sketch.reading.snapping.rotation import rotate_bodies
from sketch.reading.snapping.solver import MAX_DISPLACEMENT_RATIO, SnapSolver
from sketch.reading.snapping.written_angles import mark_angled_directions

# Relative to 1 for the endpoints of lines, so that ground and bodies stay near their drawn positions.
COMPLIANCE_BY_KIND = {
    **dict.fromkeys(SURFACE_KINDS, 0.05),
    **dict.fromkeys(SUPPORT_KINDS, 0.2),
    **dict.fromkeys(ROUND_KINDS, 0.3),
    **dict.fromkeys(POLYGON_KINDS, 0.5),
}
ROPE_DISPLACEMENT_RATIO = 0.5  # fraction of a span's length


def snap_geometry(interpretation: Interpretation) -> None:
    """Move the unlocked candidates of `interpretation` to their intended exact geometry, in place."""
    mark_angled_directions(interpretation)
    equalize_wheels(interpretation)
    aligned_bars = (
        []
        if all(candidate.is_locked for candidate in interpretation.candidates)
        else _find_aligned_bars(interpretation)
    )
    bar_directions = {
        bar: direction
        for bar in aligned_bars
        if (direction := directions.infer_bar_direction(interpretation, bar))
    }
    rotate_bodies(interpretation, bar_directions)
    directions_by_connector = {
        connector: directions.infer_span_directions(interpretation, connector)
        for connector in interpretation.candidates
        if connector.is_connector and connector.kind not in ("belt", "torsion_spring")
    }
    directions_by_ground = {
        surface: [directions.infer_surface_direction(surface, face) for face in surface.get_faces()]
        for surface in interpretation.get_candidates(*SURFACE_KINDS)
    }
    point_joints = [
        joint_candidate
        for joint_candidate in interpretation.joint_candidates
        if joint_candidate.kind != "wrap" and coincidence.is_point_joint(joint_candidate)
    ]
    for joint_candidate in point_joints:
        if coincidence.is_coincident_joint(joint_candidate):
            coincidence.merge_joint_points(joint_candidate)
    compliances = {
        candidate: 0.0 if candidate.is_locked else COMPLIANCE_BY_KIND.get(candidate.kind, 1.0)
        for candidate in (*interpretation.candidates, *interpretation.pin_circles)
    }
    solver = SnapSolver(coincidence.group_rigid_points(interpretation), compliances)
    for ground, face_directions in directions_by_ground.items():
        for index, direction in enumerate(face_directions):
            solver.constrain_projection(1j * direction, [(1, (ground, index + 1)), (-1, (ground, index))])
    constrain_ground_vertices(solver, list(directions_by_ground))
    for bar, direction in bar_directions.items():
        solver.constrain_direction((bar, 0), (bar, 1), direction)
    for belt in interpretation.get_candidates("belt"):
        for (first, _), (second, _) in pairwise(belt.wheels):
            if direction := directions.snap_to_axis(second.centre - first.centre):
                solver.constrain_direction((first, 0), (second, 0), direction)
    for joint_candidate in (
        joint_candidate for joint_candidate in point_joints if not joint_candidate.locked_joint
    ):
        for parent in joint_candidate.parents:
            coincidence.constrain_to_parent(solver, joint_candidate, parent, bar_directions)
    for connector, span_directions in directions_by_connector.items():
        _constrain_spans(solver, connector, span_directions)
    add_regularity_constraints(
        interpretation,
        solver,
        [bar for bar in aligned_bars if bar not in bar_directions and not bar.is_fixed],
    )
    solver.apply_displacements()
    propagate_positions(interpretation)


def _find_aligned_bars(interpretation: Interpretation) -> list[PartCandidate]:
    """Return the bars whose direction is part of the design, rather than an initial condition."""
    static_bars = find_static_bars(interpretation)
    bars = [bar for bar in interpretation.get_candidates(*BAR_KINDS) if not bar.is_connector]
    return [bar for bar in bars if not directions.has_free_initial_angle(interpretation, bar, static_bars)]


def _constrain_spans(
    solver: SnapSolver, connector: PartCandidate, span_directions: list[complex | None]
) -> None:
    """Constrain the spans of `connector` to `span_directions`, offset by the signed radius at each wheel."""
    wheels = [
        ((wheel, 0), sense * connector.get_wrap_radius(index))
        for index, (wheel, sense) in enumerate(connector.wheels)
    ]
    waypoints = [((connector, 0), 0.0), *wheels, ((connector, len(connector.points) - 1), 0.0)]
    for ((start, start_radius), (end, end_radius)), direction in zip(
        pairwise(waypoints), span_directions, strict=True
    ):
        if direction and not {start, end} & set(connector.wound_ends):
            solver.constrain_direction(
                start,
                end,
                direction,
                end_radius - start_radius,
                ROPE_DISPLACEMENT_RATIO if connector.wheels else MAX_DISPLACEMENT_RATIO,
            )
