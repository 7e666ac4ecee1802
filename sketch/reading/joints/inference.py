"""The order in which joints and roles are inferred."""

from sketch.mechanism.parts import Mechanism
from sketch.reading.interpretation import Interpretation
from sketch.reading.joints import (
    arrow_roles,
    assumptions,
    contacts,
    frames,
    gears,
    ground_joints,
    load_attachment,
    pin_circles,
    pins,
    role_inference,
)
from sketch.reading.joints.locked_joints import JointMerger


def infer_joints(interpretation: Interpretation, region: Mechanism) -> None:
    """Add the joints and roles of `interpretation`. The user's joints and separations in `region` stand."""
    joints = JointMerger(interpretation, region.joints, region.parted)
    arrow_roles.assign_arrow_roles(interpretation)
    joints.add_joints(pins.infer_pin_joints(interpretation))
    joints.add_joints(pin_circles.infer_crossing_pins(interpretation))
    joints.add_joints(gears.infer_mesh_joints(interpretation))
    joints.add_joints(contacts.infer_contact_joints(interpretation))
    joints.add_joints(contacts.infer_wheel_rests(interpretation))
    joints.add_joints(ground_joints.infer_corner_rests(interpretation))
    ground_joints.classify_ground_joints(interpretation)
    joints.add_joints(gears.infer_rack_guides(interpretation))
    role_inference.assign_roles(interpretation)
    joints.add_joints(load_attachment.infer_arrow_joints(interpretation))
    frames.weld_frames(interpretation)
    joints.add_joints(assumptions.infer_bounce_guides(interpretation))
