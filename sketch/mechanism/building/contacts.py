"""The physics contact of each pair of parts that can collide, with its friction and restitution."""

import cmath
import math
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import combinations, pairwise
from typing import Any

from recognizer.errors import InputError
from recognizer.geometry.planar import (
    compute_polyline_distance,
    normalize_vector,
    to_complex,
    to_complex_list,
)
from sketch import physics
from sketch.mechanism.building.collision_filter import (
    MAX_OVERLAP,
    can_collide,
    find_linkages,
    find_non_colliding_bars,
    should_ignore_ground,
)
from sketch.mechanism.building.conveyors import Conveyance, find_conveyances
from sketch.mechanism.building.guides import list_supports
from sketch.mechanism.building.particles import MAX_ASPECT_RATIO
from sketch.mechanism.building.tracks import bridge_seams, extend_open_ends, has_opposite_slopes
from sketch.mechanism.connection_settings import resolve_contact_value
from sketch.mechanism.friction import Friction, find_contact_friction, list_rest_frictions, read_friction
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.kinds import (
    get_kind,
    get_shape,
    has_option,
    is_bar,
    is_point_mass,
    is_surface,
)
from sketch.mechanism.model_builder import ModelBuilder
from sketch.mechanism.parts import Mechanism, Part
from sketch.mechanism.schematic_geometry import sample_arc
from sketch.mechanism.settings import BOUNCE, IMPACT

MAX_COLLIDING_PAIR_COUNT = 30_000  # 245 loose bodies
MAX_FACE_BEND_RAD = 0.6  # a sharper bend in the ground starts a new face
NO_SLIP = Friction(math.inf, math.inf)
MIN_FLOOR_COS = 0.25  # a ladder's foot has no grip on a face steeper than 75°


def add_contacts(builder: ModelBuilder) -> None:
    """Add all contacts to `builder`. A contact's id is its two part ids and the index of the ground face."""
    mechanism = builder.mechanism
    bodies = [part for part in mechanism.parts if part.id in builder.bodies and not get_kind(part).is_pulley]
    grounds = [part for part in mechanism.parts if is_surface(part) or _is_solid_bracket(part, builder)]
    linkages = find_linkages(builder)
    faces: dict[physics.Id, physics.Ground] = {}
    resting_pairs = {joint.parts for joint in mechanism.joints if joint.kind == "rest"}
    _add_body_contacts(bodies, linkages, resting_pairs, builder)
    non_colliding_ids = {
        bar for group in set(linkages.values()) for bar in find_non_colliding_bars(group, builder)
    }
    surfaces = list(filter(is_surface, grounds))
    polylines = {ground.id: _compute_ground_polyline(ground, surfaces, mechanism) for ground in grounds}
    has_groove = has_opposite_slopes(surfaces)
    for body in [*bodies, *filter(_is_movable_massive_pulley, mechanism.parts)]:
        # A body that is dropped into a groove settles there.
        is_on_track = not has_groove or bool(list_supports(body, mechanism))
        for ground in grounds:
            if (body.id, ground.id) in resting_pairs or not (
                body.id in non_colliding_ids or should_ignore_ground(body, ground, builder)
            ):
                _add_ground_contacts(body, ground, polylines[ground.id], is_on_track, faces, builder)
    for conveyance in find_conveyances(builder):
        _add_conveyor_contacts(conveyance, faces, builder)
    for body_id, peg_id in sorted(pair for pair in resting_pairs if len(pair) == 2):
        body, peg = mechanism.parts_by_id[body_id], mechanism.parts_by_id[peg_id]
        if get_kind(peg).is_peg and body_id in builder.bodies:
            outline = sample_arc(to_complex(peg.points[0]), peg.radius, 0.0, math.tau)
            _add_ground_contacts(body, peg, [*outline[:-1], outline[0]], False, faces, builder)
    builder.elements += faces.values()
    _lock_point_mass_rotation(builder)


def _is_movable_massive_pulley(part: Part) -> bool:
    """Return whether `part` is a movable pulley with mass, the only pulley that hits the ground."""
    return (
        get_kind(part).is_pulley and has_option(part, "axle", "free") and has_option(part, "mass", "uniform")
    )


def _add_body_contacts(
    bodies: list[Part],
    linkages: Mapping[int, frozenset[int]],
    resting_pairs: set[tuple[int, ...]],
    builder: ModelBuilder,
) -> None:
    """Add the contact of each pair of `bodies` that can collide. Raise InputError if there are too many."""
    mechanism = builder.mechanism
    linkage_sizes = Counter(linkages[body.id] for body in bodies).values()
    pair_count = math.comb(len(bodies), 2) - sum(math.comb(size, 2) for size in linkage_sizes)
    if pair_count > MAX_COLLIDING_PAIR_COUNT:
        raise InputError(
            f"The mechanism has {pair_count:,} pairs of bodies that can collide; "
            f"the limit is {MAX_COLLIDING_PAIR_COUNT:,}."
        )
    class_by_id = {body.id: _get_contact_class(body, mechanism) for body in bodies}
    set_pairs = {pair for contact in mechanism.contacts for pair in (contact.parts, contact.parts[::-1])}
    resting_ids = {part_id for pair in resting_pairs for part_id in pair}
    # For each pair of classes: one contact, and whether its body is the first of the pair.
    prototypes: dict[tuple[Hashable, Hashable], tuple[physics.Contact, bool]] = {}
    for body, other in combinations(bodies, 2):
        if body.id in resting_ids and {(body.id, other.id), (other.id, body.id)} & resting_pairs:
            pair = (other, body) if (other.id, body.id) in resting_pairs else (body, other)
            builder.add_element(_create_body_contact(*pair, True, builder))
        elif body.id not in linkages[other.id] and can_collide(body, other, builder):
            key = class_by_id[body.id], class_by_id[other.id]
            if (body.id, other.id) in set_pairs:
                key = body.id, other.id
            if key not in prototypes:
                contact = _create_body_contact(body, other, False, builder)
                prototypes[key] = contact, contact.body == body.id
            prototype, is_in_order = prototypes[key]
            body_id, other_id = (body.id, other.id) if is_in_order else (other.id, body.id)
            ids: dict[str, Any] = {"id": (body_id, other_id, 0), "body": body_id, "other": other_id}
            builder.add_element(physics.Contact(**vars(prototype) | ids))


def _get_contact_class(body: Part, mechanism: Mechanism) -> Hashable:
    """Return a key that is equal for bodies whose contacts are equal, apart from rest joints and settings."""
    if read_friction([body]) or has_option(body, IMPACT.key, "embed"):  # friction depends on the positions
        return body.id
    bounce = resolve_contact_value(mechanism, body, body, BOUNCE.key)
    return get_shape(body), is_bar(body), _is_rolling(body), _is_struck_head_on(body, mechanism), bounce


def _create_body_contact(
    body: Part, other: Part, has_rest_joint: bool, builder: ModelBuilder
) -> physics.Contact:
    mechanism = builder.mechanism
    if not has_rest_joint and get_shape(body) is PartShape.POLYGON and not is_bar(other):
        body, other = other, body  # a box or ball may run onto a wedge
    is_beside = not has_rest_joint or any(
        support in list_supports(other, mechanism) for support in list_supports(body, mechanism)
    )
    friction = find_contact_friction(mechanism, body, other)
    if not is_beside and (
        _has_assumed_grip(body, other, mechanism) or _has_assumed_grip(other, body, mechanism)
    ):
        friction = NO_SLIP
    friction = next((value for _, value in list_rest_frictions(mechanism, body, other)), friction)
    is_track = get_shape(other) is PartShape.POLYGON or not is_beside
    contact = _create_contact((body.id, other.id, 0), other.id, friction, is_track, builder)
    is_head_on = is_beside and all(_is_struck_head_on(part, mechanism) for part in (body, other))
    # A box that cannot turn would stop its target from turning.
    is_adhesive = not (has_rest_joint or contact.restitution) and any(
        has_option(part, IMPACT.key, "embed") and (get_shape(part) is PartShape.DISC or not is_bar(target))
        for part, target in ((body, other), (other, body))
    )
    return replace(contact, is_head_on=is_head_on, is_adhesive=is_adhesive)


def _create_contact(
    contact_id: tuple[int, int, int],
    other_id: physics.Id,
    friction: Friction | None,
    is_track: bool,
    builder: ModelBuilder,
) -> physics.Contact:
    """Return the contact of the two parts in `contact_id`. `other_id` is the second's body or ground face."""
    body, other = (builder.mechanism.parts_by_id[part_id] for part_id in contact_id[:2])
    kinetic, static = friction or Friction()
    return physics.Contact(
        contact_id,
        body.id,
        other_id,
        kinetic,
        resolve_contact_value(builder.mechanism, body, other, BOUNCE.key),
        nook_radius_m=float(is_track and not is_bar(body)),
        static_friction=static if static > kinetic else 0.0,
        is_rolling=is_track and _is_rolling(body) and static > 0,
    )


def _is_struck_head_on(part: Part, mechanism: Mechanism) -> bool:
    """Return whether an impact on `part` is one-dimensional, as it is not meant to spin or topple."""
    if is_bar(part):
        return not list_supports(part, mechanism)
    if get_shape(part) is not PartShape.BOX:
        return get_shape(part) is PartShape.DISC
    width, height = (max(values) - min(values) for values in zip(*part.points, strict=True))
    is_squat = has_option(part, "motion", "level") and height <= MAX_ASPECT_RATIO * width
    return is_squat or has_option(part, "motion", "particle") or has_option(part, "motion", "guided")


def _lock_point_mass_rotation(builder: ModelBuilder) -> None:
    """Prevent point masses with frictional contacts from rotating.

    With no inertia they would roll freely, and friction would have no effect.
    """
    contacts = [element for element in builder.elements if isinstance(element, physics.Contact)]
    frictional_ids = {
        body
        for contact in contacts
        if contact.friction or contact.static_friction or contact.is_adhesive
        for body in (contact.body, contact.other)
    }
    for part in builder.mechanism.parts:
        if part.id in frictional_ids and is_point_mass(part):
            builder.add_element(physics.Guide(("rough", part.id), part.id))


def _add_ground_contacts(
    body: Part,
    ground: Part,
    polyline: list[complex],
    is_track: bool,
    faces: dict[physics.Id, physics.Ground],
    builder: ModelBuilder,
) -> None:
    mechanism = builder.mechanism
    friction = find_contact_friction(mechanism, body, ground)
    has_grip = _has_assumed_grip(body, ground, mechanism)
    is_ladder = has_option(body, "footing", "just_enough") and not _has_own_friction(body, ground, mechanism)
    joint_frictions = list_rest_frictions(mechanism, body, ground)
    is_split = has_grip or is_ladder or joint_frictions
    face_polylines = list(_split_into_faces(polyline)) if is_split else [polyline]
    for index, face in enumerate(face_polylines, 1 if is_split else 0):
        face_id, face_friction = ("ground", ground.id, index), friction
        faces[face_id] = physics.Ground(face_id, tuple(map(builder.to_world, face)))
        if (has_grip or is_ladder) and _is_no_slip_face(body, face):
            face_friction = NO_SLIP if has_grip else friction or NO_SLIP
        elif is_ladder and _has_floor(polyline) and not _has_floor(face):
            face_friction = None  # the coefficient of a floor and wall in one stroke is the floor's
        for position, joint_friction in joint_frictions:
            if face is min(face_polylines, key=partial(compute_polyline_distance, position)):
                face_friction = joint_friction
        builder.add_element(
            _create_contact((body.id, ground.id, index), face_id, face_friction, is_track, builder)
        )


def _add_conveyor_contacts(
    conveyance: Conveyance, faces: dict[physics.Id, physics.Ground], builder: ModelBuilder
) -> None:
    """Add the contacts of `conveyance`. A belt with no coefficient carries its body without slipping."""
    body, belt, surface, drive, end_wheel_ids = conveyance
    faces[surface.id] = surface
    friction = find_contact_friction(builder.mechanism, body, belt) or NO_SLIP
    for index, other_id in enumerate((surface.id, *end_wheel_ids)):
        contact = _create_contact((body.id, belt.id, index), other_id, friction, False, builder)
        builder.add_element(contact if index else replace(contact, conveyor=drive))


def _has_floor(polyline: list[complex]) -> bool:
    return any(normalize_vector(end - start).real > MIN_FLOOR_COS for start, end in pairwise(polyline))


def _compute_ground_polyline(ground: Part, surfaces: list[Part], mechanism: Mechanism) -> list[complex]:
    if is_surface(ground):
        polyline = bridge_seams(ground, surfaces)
        has_written_values = any(label.targets for label in mechanism.labels)
        return extend_open_ends(polyline, ground, mechanism) if has_written_values else polyline
    return sorted(to_complex_list(ground.points), key=lambda end: end.real)


def _is_no_slip_face(body: Part, face: list[complex]) -> bool:
    """Return whether `body` cannot slip on `face`: any non-wall for a wheel, or the floor under a ladder."""
    if _is_rolling(body):
        return len(face) > 2 or normalize_vector(face[1] - face[0]).real > math.cos(
            physics.MAX_RAMP_ANGLE_RAD
        )
    foot = max(to_complex_list(body.points), key=lambda end: end.imag)
    return (
        compute_polyline_distance(foot, face) < body.radius + 3 * MAX_OVERLAP
        and normalize_vector(face[-1] - face[0]).real > MIN_FLOOR_COS
    )


def _split_into_faces(polyline: list[complex]) -> Iterator[list[complex]]:
    face = polyline[:2]
    for position in polyline[2:]:
        if (
            abs(cmath.phase(normalize_vector(position - face[-1]) / normalize_vector(face[-1] - face[-2])))
            > MAX_FACE_BEND_RAD
        ):
            yield face
            face = face[-1:]
        face = [*face, position]
    yield face


def _is_solid_bracket(part: Part, builder: ModelBuilder) -> bool:
    """Return whether `part` is a bracket with a rest joint. Other brackets do not collide."""
    has_rest_joint = any(joint.kind == "rest" for joint in builder.mechanism.get_joints(part.id))
    return has_rest_joint and has_option(part, "acts_as", "bracket")


def _is_rolling(part: Part) -> bool:
    is_particle = has_option(part, "motion", "particle")
    return not is_particle and any(has_option(part, "acts_as", option) for option in ("rolling", "wheel"))


def _has_assumed_grip(wheel: Part, other: Part, mechanism: Mechanism) -> bool:
    """Return whether `wheel` rolls on `other` without slipping, at any force.

    A coefficient that is set replaces that assumption. Only the contact's own replaces a typed choice, or
    applies to a massless wheel, which needs no friction to roll.
    """
    if not _is_rolling(wheel) or _has_own_friction(wheel, other, mechanism):
        return False
    is_unconditional = "acts_as" in wheel.typed or has_option(wheel, "acts_as", "wheel")
    return is_unconditional or find_contact_friction(mechanism, wheel, other) is None


def _has_own_friction(first: Part, second: Part, mechanism: Mechanism) -> bool:
    return read_friction([mechanism.get_contact(first.id, second.id)]) is not None
