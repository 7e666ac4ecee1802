"""Base excitation: an arrow that moves a ground, a support or a point along itself as Y sin ωt.

The motion comes from a Scotch yoke. A massless crank of radius Y turns at ω, and its pin slides across a
massless base that is guided along the arrow. Whatever was fixed to the shaken parts is fixed to that base.
"""

import cmath
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from recognizer.geometry.planar import (
    compute_polyline_distance,
    normalize_vector,
    to_complex,
    to_complex_list,
    to_point,
)
from sketch import physics
from sketch.mechanism.connections import find_end_joints
from sketch.mechanism.kinds import get_number, has_option, is_support, is_surface
from sketch.mechanism.model_builder import ModelBuilder
from sketch.mechanism.parts import Joint, Part
from sketch.physics import Anchor, Id

MAX_FOOT_CLEARANCE = 12.0  # page units; a support this near a shaken ground stands on it
SLAB_THICKNESS = 10.0  # page units, of the moving body that replaces a segment of ground


def add_shakers(builder: ModelBuilder) -> None:
    """Add a moving base to `builder` for each shaker, and attach what it shakes. Call it last."""
    for arrow in builder.mechanism.parts:
        if not has_option(arrow, "acts_as", "shaker"):
            continue
        joint = next(iter(builder.mechanism.get_joints(arrow.id)), None)
        if joint and (fixed_parts := builder.filter_joint_parts(joint, "fixed")):
            _attach_to_base(
                _include_supports(fixed_parts, builder), _add_yoke(arrow, joint, builder), builder
            )
        elif (anchor := builder.attach_load(arrow, is_required=True)) and joint:
            base_id = _add_yoke(arrow, joint, builder)
            builder.add_element(physics.Pin(base_id, anchor.body, base_id, anchor.at))


def _add_yoke(arrow: Part, joint: Joint, builder: ModelBuilder) -> Id:
    """Add the crank and base of the shaker `arrow` at `joint`, and return the id of the base."""
    base_id, crank_id, position = ("base", arrow.id), ("crank", arrow.id), builder.locate_joint(joint)
    tail, tip = to_complex_list(arrow.points)
    axis, centre = normalize_vector(tip - tail).conjugate(), builder.to_world(position)
    crank_pin = to_point(to_complex(centre) - 1j * axis * get_number(arrow, "amplitude_m"))
    for node_id in base_id, crank_id:
        builder.add_massless_node(node_id, position, arrow.id)
    builder.elements += [
        physics.Guide(base_id, base_id, cmath.phase(axis)),
        physics.Pin(crank_id, crank_id, None, centre),
        physics.Motor(crank_id, crank_id, None, get_number(arrow, "frequency_rad_s"), is_dof=False),
        physics.Slider(crank_id, crank_id, base_id, crank_pin, cmath.phase(1j * axis), turns=True),
    ]
    builder.translation_anchors[arrow.id] = Anchor(base_id, centre)
    return base_id


def _include_supports(parts: list[Part], builder: ModelBuilder) -> list[Part]:
    """Return `parts` and the supports that stand on them."""
    surfaces = [to_complex_list(part.points) for part in parts if is_surface(part)]
    return parts + [
        part
        for part in builder.mechanism.parts
        if is_support(part)
        and part not in parts
        and any(
            compute_polyline_distance(to_complex(part.points[1]), s) < MAX_FOOT_CLEARANCE for s in surfaces
        )
    ]


def _attach_to_base(parts: list[Part], base_id: Id, builder: ModelBuilder) -> None:
    """Move everything in `builder` that is fixed to `parts`, or touches them, from the page to `base_id`."""
    joint_ids = {joint.id for part in parts for joint in builder.mechanism.get_joints(part.id)}
    part_ids = {part.id for part in parts}
    for part_id in part_ids - builder.translation_anchors.keys():  # a roller follows its pin
        builder.parent_body_ids[part_id] = base_id
    for joint_id in joint_ids - builder.translation_anchors.keys():
        position = builder.to_world(to_complex(builder.mechanism.joints_by_id[joint_id].at))
        builder.translation_anchors[joint_id] = Anchor(base_id, position)
    for connector_id, anchors in builder.connector_anchors.items():
        end_joints = find_end_joints(builder.mechanism.parts_by_id[connector_id], builder.mechanism)
        start, end = (
            Anchor(base_id, anchor.at) if anchor.body is None and joint and joint.id in joint_ids else anchor
            for anchor, joint in zip(anchors, end_joints, strict=True)
        )
        builder.connector_anchors[connector_id] = start, end
    grounds = {
        element.id: element
        for element in builder.elements
        if isinstance(element, physics.Ground) and isinstance(element.id, tuple) and element.id[1] in part_ids
    }
    slab_ids = {ground.id: list(_add_slabs(ground, base_id, builder)) for ground in grounds.values()}
    elements: list[physics.Element] = []
    for element in builder.elements:
        match element:
            case physics.Spring(id=int(part_id)) | physics.Rope(id=int(part_id)):
                start, end = builder.connector_anchors[part_id]
                elements.append(replace(element, start=start, end=end))
            case (
                physics.Pin(id=(owner_id, _), on=None)
                | physics.Weld(id=(owner_id, _), on=None)
                | physics.Slider(id=(owner_id, _), on=None)
            ) if owner_id in joint_ids:
                elements.append(replace(element, on=base_id))
            case physics.Contact(id=tuple(contact_id)) if element.other in grounds:
                elements += [
                    replace(element, id=(*contact_id, index), other=slab_id, nook_radius_m=0.0)
                    for index, slab_id in enumerate(slab_ids[element.other])
                ]
            case _ if element not in grounds.values():
                elements.append(element)
    builder.elements = elements


def _add_slabs(ground: physics.Ground, base_id: Id, builder: ModelBuilder) -> Iterator[Id]:
    """Add a massless body, welded to `base_id`, beneath each segment of `ground`, and yield their ids."""
    for index, (start, end) in enumerate(pairwise(to_complex_list(ground.points))):
        slab_id, midpoint = ("slab", ground.id, index), to_point((start + end) / 2)
        depth = -1j * normalize_vector(end - start) * builder.to_metres(SLAB_THICKNESS)
        shape = physics.Polygon(tuple(map(to_point, (start, end, end + depth, start + depth))))
        builder.add_massless_node(
            slab_id, builder.scale.to_page(midpoint), builder.owner_part_ids[base_id], shape
        )
        builder.add_element(physics.Weld(slab_id, slab_id, base_id, midpoint))
        yield slab_id
