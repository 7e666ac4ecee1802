"""Reshaping of a figure to its written lengths and angles, at a scale that keeps it where it was drawn."""

import cmath
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from recognizer.geometry.planar import to_complex, to_complex_list, to_point, to_points
from sketch.mechanism import rope_path
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.kinds import get_shape, is_surface
from sketch.mechanism.parts import Joint, Mechanism, Part
from sketch.reading.dimensions.angles import measure_written_angle
from sketch.reading.dimensions.attachments import attach_parts, get_half_thickness
from sketch.reading.dimensions.conventions import MAX_GUIDE_SKEW_DEG, add_conventions, snap_to_axis
from sketch.reading.dimensions.lengths import Feature, list_features, measure_dimension_lines, measure_part
from sketch.reading.dimensions.mass_centres import (
    ALIGNMENT_TOLERANCE,
    attach_mass_centre,
    find_mass_centres,
    set_mass_centres,
)
from sketch.reading.dimensions.measurement import Measurement
from sketch.reading.dimensions.skeleton import LEVER, Edge, Skeleton
from sketch.reading.dimensions.solver import (
    SATISFIED_RESIDUAL,
    Expression,
    Priority,
    Values,
    evaluate_expression,
)
from sketch.reading.dimensions.spring_travel import find_short_springs, require_spring_length
from sketch.reading.dimensions.tracks import MIN_ARC_POINT_COUNT, make_track_circular
from sketch.reading.figure import Figure, Given
from sketch.reading.marks import Mark

GEOMETRIC_MEASURES = ("length", "radius", "angle")
MAX_RELATIVE_ERROR = 0.004  # written values are rounded, so redundant ones agree only this well
MAX_ROTATION_RAD = math.radians(45)  # a line that turns further suggests a misread dimension
MAX_FLOOR_ROTATION_RAD = math.radians(1)
MAX_GROWTH = 1.1  # of a figure's drawn extent
MAX_PART_COUNT = 150  # the solve is dense; a larger figure keeps its drawn proportions, with a warning


@dataclass(frozen=True)
class Reshaping:
    """A reshaped mechanism, and what became of each written length and angle."""

    mechanism: Mechanism
    part_ids: Mapping[Given, tuple[int, ...]] = field(default_factory=dict)  # of each value that was applied
    points: Mapping[Given, tuple[complex, ...]] = field(default_factory=dict)  # of each value's mark
    conflicts: Sequence[Given] = ()
    # Pairs of a drawn point and its displacement, from which that of any annotation is interpolated.
    displacements: Sequence[tuple[complex, complex]] = ()

    def move_point(self, point: complex) -> complex:
        """Return where an annotation that is drawn at `point` goes, with the parts near it."""
        if not self.displacements:
            return point
        origins, offsets = np.array(self.displacements).T
        weights = 1 / (np.abs(origins - point) ** 4 + 1)
        return point + complex(weights @ offsets / weights.sum())


def reshape_to_dimensions(
    mechanism: Mechanism, figure: Figure, part_ids: Mapping[Mark, Sequence[int]], is_scale_fixed: bool = False
) -> Reshaping:
    """Return `mechanism` reshaped to the lengths, radii and angles of `figure`.

    `part_ids` gives the parts that each mark became. Unless `is_scale_fixed`, `units_per_m` is chosen so that
    the figure keeps about its drawn size.
    """
    givens = [given for given in figure.givens if given.measure in GEOMETRIC_MEASURES and given.value]
    drawn_centres = find_mass_centres(mechanism, figure)
    unchanged = Reshaping(set_mass_centres(mechanism, drawn_centres, ALIGNMENT_TOLERANCE))
    if not 0 < len(mechanism.parts) <= MAX_PART_COUNT or not (
        givens or find_short_springs(mechanism, figure)
    ):
        return unchanged
    track_ids = [
        part_id
        for given in givens
        if given.measure == "radius" and given.mark
        for part_id in part_ids.get(given.mark, ())
    ]
    tracks = (mechanism.parts_by_id[part_id] for part_id in track_ids)
    mechanism = mechanism.with_parts(
        *(
            make_track_circular(part)
            for part in tracks
            if is_surface(part) and part.points[MIN_ARC_POINT_COUNT:]
        )
    )
    skeleton = Skeleton(mechanism)
    attach_parts(skeleton)
    centres = [
        attach_mass_centre(skeleton, mechanism.parts_by_id[body_id], drawn_centre)
        for body_id, drawn_centre in drawn_centres.items()
    ]
    features = [*list_features(skeleton, part_ids), *centres]
    measurements = _measure_givens(skeleton, figure, givens, part_ids, features)
    problem = skeleton.problem
    ratios = [
        abs(problem.evaluate_initial(measurement.expression)) / given.value
        for given, measurement in measurements.items()
        if given.measure != "angle" and given.value
    ]
    units_per_m = mechanism.units_per_m
    if (ratios := [ratio for ratio in ratios if ratio > 0]) and not is_scale_fixed:
        units_per_m = math.exp(np.mean(np.log(ratios)))

    short_springs = find_short_springs(replace(mechanism, units_per_m=units_per_m), figure)
    if not (measurements or short_springs):
        return unchanged

    def convert_length(length_m: float) -> Expression:
        return lambda _: length_m * units_per_m

    for spring_id, (end_index, length_m) in short_springs.items():
        require_spring_length(skeleton, spring_id, end_index, convert_length(length_m))

    def create_residual(given: Given) -> Expression:
        expression, value = measurements[given].expression, given.value or 0.0
        if given.measure == "angle":
            return lambda values: LEVER * (expression(values) - value)
        return lambda values: expression(values) - value * units_per_m

    residuals = {given: create_residual(given) for given in measurements}
    for residual in residuals.values():
        problem.require(Priority.WRITTEN, residual)
    points = [point for part in mechanism.parts for point in skeleton.points[part.id]]
    drawn = np.array([point for part in mechanism.parts for point in to_complex_list(part.points)])
    with np.errstate(all="ignore"):
        values = problem.solve_constraints()
        growth = _compute_extent(_evaluate_points(points, values), skeleton, values) / _compute_extent(
            drawn, skeleton
        )
        if (ratios or short_springs) and not is_scale_fixed and growth > MAX_GROWTH:
            units_per_m /= growth
            values = problem.solve_constraints()
    solved = _evaluate_points(points, values)
    is_intact = np.isfinite(solved).all() and all(
        abs(evaluate_expression(constraint.residual, values)) < 3
        for constraint in problem.constraints
        if constraint.priority is Priority.JOINT
    )
    conflicts = [
        given
        for given, residual in residuals.items()
        if not abs(evaluate_expression(residual, values))
        < MAX_RELATIVE_ERROR * (LEVER if given.measure == "angle" else (given.value or 0.0) * units_per_m)
    ]
    if any(
        abs(cmath.phase(evaluate_expression(edge.compute_vector, values) / edge.drawn_vector))
        > _get_max_rotation_rad(edge)
        for edge in skeleton.list_edges()
    ):
        conflicts = conflicts or list(residuals)
    applied_part_ids = {given: measurement.part_ids for given, measurement in measurements.items()}
    if not is_intact:
        return Reshaping(
            set_mass_centres(replace(mechanism, units_per_m=units_per_m), drawn_centres, ALIGNMENT_TOLERANCE),
            applied_part_ids,
            conflicts=conflicts or list(residuals),
        )
    shift = _compute_box_centre(drawn) - _compute_box_centre(solved)
    reshaped = replace(_build_mechanism(skeleton, values, shift), units_per_m=units_per_m)
    solved_centres = {centre.part.id: evaluate_expression(centre.point, values) + shift for centre in centres}
    return Reshaping(
        set_mass_centres(reshaped, solved_centres, SATISFIED_RESIDUAL),
        applied_part_ids,
        {
            given: tuple((_evaluate_points(entry.points, values) + shift).tolist())
            for given, entry in measurements.items()
        },
        conflicts,
        list(zip(drawn.tolist(), (solved + shift - drawn).tolist(), strict=True)),
    )


def _get_max_rotation_rad(edge: Edge) -> float:
    """Return how far consistent dimensions may turn `edge`: barely, if it is a floor or a wall."""
    is_square = snap_to_axis(edge.drawn_vector, math.degrees(MAX_FLOOR_ROTATION_RAD) / 2) is not None
    is_floor = is_surface(edge.part) and is_square and not edge.is_curved
    return MAX_FLOOR_ROTATION_RAD if is_floor else MAX_ROTATION_RAD


def _measure_givens(
    skeleton: Skeleton,
    figure: Figure,
    givens: Sequence[Given],
    part_ids: Mapping[Mark, Sequence[int]],
    features: Sequence[Feature],
) -> dict[Given, Measurement]:
    dashed_lines = [mark for mark in figure.annotations if mark.kind == "dashed_line"]
    dimension_lines = [mark for mark in figure.annotations if mark.kind == "dimension"]
    add_conventions(
        skeleton, dashed_lines, [(entry.drawn, entry.point) for entry in features if entry.penalty <= 0.1]
    )
    by_line = measure_dimension_lines(skeleton, dimension_lines, features)
    measurements = {}
    for given in givens:
        if given.measure == "angle":
            measurement = measure_written_angle(skeleton, given, dashed_lines, part_ids)
        elif given.mark and given.mark.kind == "dimension":
            measurement = by_line.get(given.mark)
        else:
            measurement = measure_part(
                skeleton,
                given,
                part_ids,
                sum(other.mark is given.mark and other.measure == given.measure for other in givens) == 1,
            )
        if measurement:
            measurements[given] = measurement
    return measurements


def _evaluate_points(points: Sequence[Expression], values: Values) -> Values:
    return np.array([evaluate_expression(point, values) for point in points], complex)


def _compute_extent(points: Values, skeleton: Skeleton, values: Values | None = None) -> float:
    """Return the size of the box round `points` and the largest disc, relative to the page's proportions."""
    radii = [
        drawn if values is None else evaluate_expression(radius, values).real
        for entries in skeleton.radii.values()
        for drawn, radius in entries
    ]
    margin = 2 * max(radii, default=0.0)
    return float(max((np.ptp(points.real) + margin) / 2, np.ptp(points.imag) + margin, 3 * LEVER))


def _compute_box_centre(points: Values) -> complex:
    return complex(points.real.min() + points.real.max(), points.imag.min() + points.imag.max()) / 2


def _build_mechanism(skeleton: Skeleton, values: Values, shift: complex) -> Mechanism:
    def move_part(part: Part) -> Part:
        part = replace(
            part, points=to_points((_evaluate_points(skeleton.points[part.id], values) + shift).tolist())
        )
        if part.id in skeleton.radii:
            radius, *hubs = (abs(evaluate_expression(entry, values)) for _, entry in skeleton.radii[part.id])
            return replace(
                part,
                radius=radius,
                inner_radii=tuple(sorted((hub for hub in hubs if hub < radius), reverse=True)),
            )
        return replace(part, radius=get_half_thickness(part)) if get_shape(part) is PartShape.BAR else part

    def move_joint(joint: Joint) -> Joint:
        axis_rad = joint.axis_rad
        guide = skeleton.mechanism.parts_by_id[joint.parts[-1]]
        is_guided = len(joint.parts) > 1 or (joint.kind == "slide" and get_shape(guide) is PartShape.BAR)
        if joint.kind in ("slide", "slot") and is_guided and (edges := skeleton.edges[guide.id]):
            edge = min(edges, key=lambda edge: edge.compute_distance(to_complex(joint.at)))
            # The axis is along the edge, even if snapping has left them slightly apart.
            drawn_axis = cmath.rect(1, axis_rad)
            turn = (
                snap_to_axis(drawn_axis / edge.drawn_vector, MAX_GUIDE_SKEW_DEG)
                or drawn_axis / edge.drawn_vector
            )
            axis_rad = cmath.phase(evaluate_expression(edge.compute_vector, values) * turn)
        at = evaluate_expression(skeleton.joint_points[joint.id], values) + shift
        return replace(joint, at=to_point(at), axis_rad=axis_rad)

    drawn = skeleton.mechanism
    mechanism = replace(
        drawn, parts=tuple(map(move_part, drawn.parts)), joints=tuple(map(move_joint, drawn.joints))
    )
    return _centre_rim_points(drawn, mechanism)


def _centre_rim_points(drawn: Mechanism, mechanism: Mechanism) -> Mechanism:
    """Return `mechanism` with each rope's rim points in the middle of its arcs, wrapped as in `drawn`."""
    for drawn_rope in (part for part in drawn.parts if get_shape(part) is PartShape.PATH and part.points[2:]):
        rope = mechanism.parts_by_id[drawn_rope.id]
        points = to_complex_list(rope.points)
        centres = [
            (to_complex(mechanism.parts_by_id[wheel_id].points[0]), sense)
            for wheel_id, sense in rope_path.find_wraps(drawn_rope, drawn)
        ]
        circles = [
            (centre, math.copysign(abs(point - centre), sense))
            for (centre, sense), point in zip(centres, points[1:-1], strict=True)
        ]
        rim_points = rope_path.compute_rim_points([(points[0], 0.0), *circles, (points[-1], 0.0)])
        mechanism = mechanism.with_parts(
            replace(rope, points=to_points([points[0], *rim_points, points[-1]]))
        )
        for joint in mechanism.get_joints(rope.id):
            if joint.kind == "wrap":
                index = min(
                    range(len(rim_points)), key=lambda index: abs(points[index + 1] - to_complex(joint.at))
                )
                mechanism = mechanism.with_joint(replace(joint, at=to_point(rim_points[index])))
    return mechanism
