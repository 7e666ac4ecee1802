"""Bodies that move as the textbook's particles: they never turn, and their centres follow the surfaces.

A body is one if its motion is `particle`, or if it is a point mass on a surface. So is a `level` box on a
surface that changes slope, unless it tips at release.
"""

import cmath
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from recognizer.geometry.planar import (
    compute_cross_product,
    compute_dot_product,
    compute_segment_distance,
    normalize_vector,
    project_onto_segment,
    to_complex_list,
)
from sketch import physics
from sketch.mechanism.building.guides import can_rotate, list_supports
from sketch.mechanism.building.tracks import (
    SEAM_TOLERANCE,
    SLOPE_TOLERANCE,
    WALL_COSINE,
    Segment,
    compute_direction,
    has_slope_change,
    list_segments,
)
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.kinds import get_shape, has_option, is_point_mass, is_surface
from sketch.mechanism.model_builder import ModelBuilder
from sketch.mechanism.parts import Part

MAX_ASPECT_RATIO = 2.0  # height over width; a taller `level` box stays a rigid body
MIN_TIPPING_ACCELERATION_RAD_S2 = 1e-5


@dataclass(frozen=True)
class Particle:
    """How a particle lies on its surface as drawn. Lengths are in page units."""

    direction: complex  # of that surface
    height: float  # of its centre above that surface
    half_width: float
    track_ids: tuple[int, ...]  # the parts with which it is aligned for display; none if it keeps its angle


def add_particles(builder: ModelBuilder, model: physics.Model) -> dict[int, Particle]:
    """Make particles of the bodies of `builder` that are such, and return them by part id.

    `model` is the model of `builder` so far, in which boxes are still free to tip.
    """
    parts = builder.mechanism.parts_by_id
    contacts = [element for element in model.elements if isinstance(element, physics.Contact)]
    particles = {
        part.id: particle
        for part in parts.values()
        if part.id in builder.bodies and (particle := _describe_particle(part, builder))
    }
    if assumed_ids := [part_id for part_id in particles if _may_tip(parts[part_id])]:
        motions = physics.Simulation(model).measure().motions
        for part_id in assumed_ids:
            if abs(motions[part_id].angular_acceleration_rad_s2) > MIN_TIPPING_ACCELERATION_RAD_S2:
                del particles[part_id]
    converted_contacts = {contact.id: _convert_contact(contact, particles, builder) for contact in contacts}
    builder.elements[:] = [
        converted_contacts[e.id] if isinstance(e, physics.Contact) else e for e in builder.elements
    ]
    guided_ids = {e.body for e in builder.elements if isinstance(e, physics.Guide) and not e.turns}
    for part_id in particles:
        if part_id not in guided_ids and not is_point_mass(parts[part_id]):
            builder.add_element(physics.Guide(part_id, part_id))
    return particles


def _may_tip(part: Part) -> bool:
    return has_option(part, "motion", "level") and "motion" not in part.typed and not is_point_mass(part)


def _is_track(part: Part) -> bool:
    return is_surface(part) or get_shape(part) is PartShape.POLYGON


def _describe_particle(part: Part, builder: ModelBuilder) -> Particle | None:
    """Return the placement of `part` if it can be a particle that rests on a surface or polygon."""
    mechanism, shape = builder.mechanism, get_shape(part)
    supports = list_supports(part, mechanism)
    if not supports or not all(_is_track(s) or _is_steady_box(s, builder) for s in supports):
        return None
    tracks = [other for other in mechanism.parts if _is_track(other) and other is not part]
    is_declared = has_option(part, "motion", "particle") or is_point_mass(part)
    is_on_ramp = (
        shape is PartShape.BOX and has_option(part, "motion", "level") and any(map(_is_track, supports))
    )
    if not (is_declared or (is_on_ramp and has_slope_change(tracks))):
        return None
    centre = builder.scale.to_page(builder.bodies[part.id].centre)
    base = _find_base(part, centre, [segment for support in supports for segment in list_segments(support)])
    if base is None:
        return None
    direction, distance = compute_direction(base), compute_segment_distance(centre, base)
    local_corners = [(corner - centre) / direction for corner in to_complex_list(part.points)]
    half_width = part.radius + max(abs(corner.real) for corner in local_corners)
    height = part.radius + max(corner.imag for corner in local_corners)
    if not is_declared and _may_tip(part) and height > MAX_ASPECT_RATIO * half_width:
        return None
    # On a curve, a box stands on its corners, and its centre stays where it is drawn.
    is_seated = part.radius or (
        abs(base[1] - base[0]) > 2 * half_width and abs(distance - height) < SEAM_TOLERANCE
    )
    height = height if is_seated else distance
    is_aligned = shape.is_polygon and has_slope_change(tracks)
    track_ids = tuple(track.id for track in tracks) if is_aligned else ()
    return Particle(direction, height, half_width, track_ids) if height > 0 else None


def _is_steady_box(part: Part, builder: ModelBuilder) -> bool:
    return get_shape(part) is PartShape.BOX and not can_rotate(part, builder)


def _find_base(part: Part, centre: complex, segments: list[Segment]) -> Segment | None:
    """Return the one of `segments` on which `part` rests: the nearest, with a floor preferred to a wall."""
    corners = to_complex_list(part.points)
    touched_segments = [
        segment
        for segment in segments
        if compute_cross_product(compute_direction(segment), centre - segment[0]) < 0
        for normal in [normalize_vector(project_onto_segment(centre, *segment) - centre)]
        for reach in [part.radius + max(compute_dot_product(corner - centre, normal) for corner in corners)]
        if compute_segment_distance(centre, segment) < reach + 2 * SEAM_TOLERANCE
    ]
    nearest = min(touched_segments, key=lambda s: compute_segment_distance(centre, s), default=None)
    if nearest is None:
        return None
    # The nearest face of a narrow box may be a wall or a stop, at right angles to its base.
    crossing_segments = [
        segment
        for segment in touched_segments
        if abs(compute_dot_product(compute_direction(segment), compute_direction(nearest))) < WALL_COSINE
    ]
    return max([nearest, *crossing_segments], key=lambda segment: compute_direction(segment).real)


def _convert_contact(
    contact: physics.Contact, particles: Mapping[int, Particle], builder: ModelBuilder
) -> physics.Contact:
    """Return `contact` with a foot if it is between a particle and a surface, or a body that is not aligned.

    A particle keeps its drawn angle in the model, so its outline suits only bodies at the same angle.
    """
    particle_by_body: dict[physics.Id, Particle] = dict(particles.items())
    if contact.other in builder.bodies and not contact.nook_radius_m:
        first, second = (_compute_axis(body, builder) for body in (contact.body, contact.other))
        if abs(((first / second) ** 2).imag) < SLOPE_TOLERANCE:
            return contact
        if contact.other in particle_by_body and abs((second**2).imag) > abs((first**2).imag):
            contact = replace(contact, body=contact.other, other=contact.body)
    if not (particle := particle_by_body.get(contact.body)):
        return contact
    is_beside = contact.other in builder.bodies and not contact.nook_radius_m
    centre = builder.scale.to_page(builder.bodies[contact.body].centre)
    radius = particle.half_width if is_beside else particle.height
    return replace(contact, foot=builder.to_world(centre + 1j * particle.direction * radius))


def _compute_axis(body_id: physics.Id, builder: ModelBuilder) -> complex:
    """Return the direction of one side of the polygon `body_id`, and 1 for any other shape."""
    shape = builder.bodies[body_id].shape
    if not isinstance(shape, physics.Polygon):
        return 1
    return normalize_vector(complex(*shape.corners[1]) - complex(*shape.corners[0]))


def compute_display_rotation(particle: Particle, centre: complex, tracks: Sequence[Part]) -> float:
    """Return the clockwise rotation, in radians, that aligns `particle` at `centre` with `tracks`.

    Near a corner it blends the two faces, each by how far the box would otherwise cut into it.
    """
    faces = [
        (compute_segment_distance(centre, segment), direction)
        for track in tracks
        for segment in list_segments(track)
        for direction in [compute_direction(segment)]
        if compute_cross_product(direction, centre - segment[0]) < 0 and not _is_wall(particle, segment)
    ]
    if not faces:
        return 0.0
    min_distance, nearest_direction = min(faces, key=lambda face: face[0])
    blended_direction = nearest_direction
    for distance, direction in faces:
        bend = direction / nearest_direction
        max_depth = particle.half_width * abs(bend.imag) - particle.height * (1 - bend.real)
        if bend.real > WALL_COSINE and distance - min_distance < max_depth:
            blended_direction += direction * (1 - (distance - min_distance) / max_depth)
    return cmath.phase(blended_direction / particle.direction)


def _is_wall(particle: Particle, segment: Segment) -> bool:
    """Return whether `segment` is too steep to follow and too long to be part of a loop."""
    direction = compute_direction(segment)
    return (
        direction.real < WALL_COSINE
        and abs(segment[1] - segment[0]) > 3 * particle.half_width
        and abs(direction - particle.direction) > SLOPE_TOLERANCE
    )
