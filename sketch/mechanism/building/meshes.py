"""Conversion of mesh joints to gear and rack elements. An element's id is its joint's."""

import cmath
import math

from sketch import physics
from sketch.mechanism.connections import COINCIDENT_JOINT_KINDS
from sketch.mechanism.frame import Diagnostic
from sketch.mechanism.kinds import get_family, has_option
from sketch.mechanism.meshes import GearPair, PitchCircle, RackPair, resolve_mesh
from sketch.mechanism.model_builder import SUPPORT_MERGE_DISTANCE, ModelBuilder
from sketch.mechanism.parts import Part


def add_meshes(builder: ModelBuilder) -> None:
    """Add the element of every mesh joint to `builder`, or a diagnostic if its parts cannot mesh."""
    for joint in builder.mechanism.joints:
        if joint.kind != "mesh":
            continue
        match mesh := resolve_mesh(joint, builder.mechanism):
            case GearPair():
                _add_gear_pair(mesh, builder)
            case RackPair():
                _add_rack(mesh, builder)
            case None:
                message = "These cannot mesh: a gear needs a rack, or another gear on a different axle."
                builder.diagnostics.append(Diagnostic("loose", message, joint.at, joint.parts))


def _add_gear_pair(pair: GearPair, builder: ModelBuilder) -> None:
    has_common_carrier = bool(
        _find_carrier_ids(pair.gear.wheel, builder) & _find_carrier_ids(pair.other.wheel, builder)
    )
    rims = _create_rim(pair.gear, builder), _create_rim(pair.other, builder)
    if any(rim.body is not None for rim in rims):
        builder.add_element(physics.Mesh(pair.joint.id, *rims, pair.is_internal, not has_common_carrier))


def _add_rack(pair: RackPair, builder: ModelBuilder) -> None:
    rack_id = pair.rack.id if pair.rack.id in builder.bodies else None
    is_rack_guided = any(
        joint.kind == "slide" and joint.parts[0] == rack_id and not builder.bodies.keys() & joint.parts[1:]
        for joint in builder.mechanism.get_joints(pair.rack.id)
    )
    keeps_distance = not (is_rack_guided and None in _find_carrier_ids(pair.gear.wheel, builder))
    rim = _create_rim(pair.gear, builder)
    if rim.body is not None or rack_id is not None:
        normal_rad = -cmath.phase(pair.normal)
        builder.add_element(physics.Rack(pair.joint.id, rim, rack_id, normal_rad, keeps_distance))


def _create_rim(circle: PitchCircle, builder: ModelBuilder) -> physics.Rim:
    body_id = circle.wheel.id if get_family(circle.wheel) == "body" else None
    return physics.Rim(body_id, builder.to_world(circle.centre), builder.to_metres(circle.radius))


def _find_carrier_ids(wheel: Part, builder: ModelBuilder) -> set[int | None]:
    """Return the ids of the bodies in which the centre of `wheel` is fixed, with None for the page."""
    carrier_ids: set[int | None] = set()
    if get_family(wheel) == "fixed" or has_option(wheel, "axle", "fixed"):
        carrier_ids.add(None)
    coaxial_joints = [
        joint
        for joint in builder.mechanism.joints
        if joint.kind in COINCIDENT_JOINT_KINDS
        and math.dist(joint.at, wheel.points[0]) < SUPPORT_MERGE_DISTANCE
    ]
    for joint in sorted(coaxial_joints, key=lambda joint: wheel.id not in joint.parts):
        joint_carrier_ids: set[int | None] = {part.id for part in builder.filter_joint_parts(joint, "body")}
        joint_carrier_ids |= {None} if builder.is_fixed(joint) else set()
        if wheel.id in joint.parts or carrier_ids & joint_carrier_ids:
            carrier_ids |= joint_carrier_ids
    return carrier_ids
