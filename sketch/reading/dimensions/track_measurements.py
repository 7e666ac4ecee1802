"""The centres and radii of curved tracks, and the bodies on them, as expressions."""

from collections.abc import Iterator

import numpy as np

from recognizer.geometry.planar import compute_centroid, to_complex, to_complex_list
from sketch.mechanism.kinds import get_kind
from sketch.mechanism.parts import Part
from sketch.reading.dimensions.measurement import Measurement, average_points
from sketch.reading.dimensions.skeleton import LEVER, Skeleton
from sketch.reading.dimensions.solver import Expression, Priority
from sketch.reading.dimensions.tracks import fit_track_circle


def measure_track_radius(skeleton: Skeleton, track: Part) -> Measurement:
    """Return the radius of the path of a particle's centre on the circular part of `track`."""
    centre, drawn_radius = fit_track_circle(to_complex_list(track.points))
    x_scale, y_scale = skeleton.curve_scales[track.id]
    skeleton.problem.require(Priority.JOINT, lambda values: x_scale(values) - y_scale(values))
    track_centre, offset = _get_track_centre(skeleton, track), 0.0

    def measure_path_radius(position: Expression) -> Expression:
        return lambda values: np.abs(position(values) - track_centre(values))

    for body, clearance in list_track_particles(skeleton):
        if abs(abs(compute_centroid(to_complex_list(body.points)) - centre) - drawn_radius) < 1.5 * clearance:
            return Measurement(measure_path_radius(average_points(skeleton.points[body.id])), (track.id,))
        is_inside = abs(compute_centroid(to_complex_list(body.points)) - centre) < drawn_radius
        offset = -clearance if is_inside else clearance
    return Measurement(lambda values: drawn_radius * x_scale(values) / LEVER + offset, (track.id,))


def list_track_radii(skeleton: Skeleton) -> Iterator[tuple[Expression, Expression, int]]:
    """Yield the centre of each curved track that carries a body, with the centre and the id of that body."""
    for body, _ in list_track_particles(skeleton):
        for joint in skeleton.mechanism.get_joints(body.id):
            if joint.parts[-1] in skeleton.curve_scales:
                track = skeleton.mechanism.parts_by_id[joint.parts[-1]]
                yield _get_track_centre(skeleton, track), average_points(skeleton.points[body.id]), body.id


def _get_track_centre(skeleton: Skeleton, track: Part) -> Expression:
    origin, scale = skeleton.points[track.id][0], skeleton.curve_scales[track.id][0]
    offset = fit_track_circle(to_complex_list(track.points))[0] - to_complex(track.points[0])
    return lambda values: origin(values) + offset * scale(values) / LEVER


def list_track_particles(skeleton: Skeleton) -> Iterator[tuple[Part, float]]:
    """Yield each compact body on a curved track, with the height of its centre above the track."""
    for joint in skeleton.mechanism.joints:
        if joint.kind == "rest" and joint.parts[-1] in skeleton.curve_scales:
            body = skeleton.mechanism.parts_by_id[joint.parts[0]]
            if get_kind(body).is_compact_body:
                centre = compute_centroid(to_complex_list(body.points))
                yield body, min(edge.compute_distance(centre) for edge in skeleton.edges[joint.parts[-1]])
