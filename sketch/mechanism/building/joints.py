"""The physics elements of pins, welds, slides and slots. An element's id starts with its joint's."""

import cmath
import math

from recognizer.geometry.planar import compute_centroid, to_complex, to_complex_list
from sketch import physics
from sketch.mechanism.connections import COINCIDENT_JOINT_KINDS
from sketch.mechanism.friction import Friction, find_joint_friction
from sketch.mechanism.kinds import is_point_mass
from sketch.mechanism.model_builder import ModelBuilder
from sketch.mechanism.parts import Joint


def add_joints(builder: ModelBuilder) -> None:
    """Add the elements of every pin, weld, slide and slot joint to `builder`."""
    for joint in builder.mechanism.joints:
        if joint.kind in COINCIDENT_JOINT_KINDS:
            _add_pin(joint, builder)
        elif joint.kind == "slide":
            _add_slide(joint, builder)
        elif joint.kind == "slot":
            _add_slot(joint, builder)
        elif joint.kind == "rest" and joint.parts[0] in builder.bodies:
            builder.translation_anchors[joint.id] = physics.Anchor(
                joint.parts[0], builder.to_world(to_complex(joint.at))
            )


def _add_pin(joint: Joint, builder: ModelBuilder) -> None:
    """Attach the bodies and the support of `joint` to one parent body, so the support has one reaction."""
    bodies = builder.filter_joint_parts(joint, "body")
    rotating_ids = [part.id for part in bodies if not is_point_mass(part)]
    parent_id = (
        rotating_ids[0] if joint.kind == "weld" and rotating_ids else builder.resolve_parent_body(joint)
    )
    if parent_id is None:
        return
    page_position = builder.locate_joint(joint)
    world_position = builder.to_world(page_position)
    builder.translation_anchors[joint.id] = physics.Anchor(parent_id, world_position)
    for part in bodies:
        if part.id != parent_id:
            is_welded = joint.kind == "weld" and part.id in rotating_ids
            builder.add_element(
                (physics.Weld if is_welded else physics.Pin)(
                    (joint.id, part.id), part.id, parent_id, world_position
                )
            )
    if builder.is_fixed(joint):
        builder.fix_to_page(
            (joint.id, None), parent_id, page_position, can_rotate=joint.kind == "pin" or not rotating_ids
        )
        return
    for roller in builder.filter_joint_parts(joint, "fixed"):
        pin, foot = to_complex_list(roller.points)
        base_rad = math.pi / 2 - cmath.phase(foot - pin)
        builder.add_element(
            physics.Slider(
                (joint.id, roller.id), parent_id, None, world_position, base_rad, turns=joint.kind == "pin"
            )
        )
        builder.translation_anchors[roller.id] = builder.translation_anchors[joint.id]


def _add_slide(joint: Joint, builder: ModelBuilder) -> None:
    body_id, *other_ids = joint.parts
    if body_id not in builder.bodies:
        return
    parent_id = other_ids[0] if other_ids and other_ids[0] in builder.bodies else None
    is_duplicate = any(
        isinstance(e, physics.Slider) and (e.body, e.on) == (body_id, parent_id) for e in builder.elements
    )
    if not is_duplicate:  # a body between two guides needs only one slider
        part = builder.mechanism.parts_by_id[body_id]
        centre = builder.to_world(compute_centroid(to_complex_list(part.points)))
        can_rotate = is_point_mass(part)
        builder.add_element(
            physics.Slider(
                (joint.id, body_id),
                body_id,
                parent_id,
                centre,
                -joint.axis_rad,
                can_rotate,
                *(find_joint_friction(builder.mechanism, joint) or Friction()),
            )
        )
    builder.translation_anchors[joint.id] = physics.Anchor(body_id, builder.to_world(to_complex(joint.at)))


def _add_slot(joint: Joint, builder: ModelBuilder) -> None:
    body_id, *other_ids = joint.parts
    if body_id not in builder.bodies:
        return
    parent_id = other_ids[0] if other_ids and other_ids[0] in builder.bodies else None
    position = builder.to_world(builder.locate_joint(joint))
    friction = find_joint_friction(builder.mechanism, joint) or Friction()
    builder.add_element(
        physics.Slider((joint.id, body_id), body_id, parent_id, position, -joint.axis_rad, True, *friction)
    )
    builder.translation_anchors[joint.id] = physics.Anchor(body_id, position)
