"""The torsion spring kind: a spiral that resists the rotation of the body at its centre."""

import cmath
import math

from recognizer.geometry.planar import normalize_vector, to_complex, to_complex_list
from sketch import physics
from sketch.mechanism.connections import find_end_joints
from sketch.mechanism.frame import Diagnostic
from sketch.mechanism.kind import CaptionAnchor, Geometry, Kind, Port, Ports, compute_box_anchors
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.model_builder import ModelBuilder
from sketch.mechanism.parts import Joint, Mechanism, Part
from sketch.mechanism.posed_part import get_rotation_rad
from sketch.mechanism.schematic_geometry import Shape, create_polyline
from sketch.mechanism.settings import Quantity

TURN_COUNT = 2.5
DEFAULT_RADIUS = 50.0
_SAMPLE_COUNT = 90


class TorsionSpring(Kind):
    """A torsion spring with an optional damper, between the body at its centre and the one at its anchor."""

    name, label, layer = "torsion_spring", "Torsion spring", 5
    family = "connector"
    shape = PartShape.SPIRAL
    force_name = "Spring torque", "Ms"
    ports = (Port("centre", "the centre of the spiral"), Port("anchor", "its outer end"))
    quantities = (
        Quantity("stiffness_n_m_rad", "Stiffness", "k", "N·m/rad", 20.0, (0, 1e10), (1, 100)),
        Quantity("twist_deg", "Twist as drawn, anticlockwise", "θ", "°", 0.0, (-3600, 3600), (-180, 180)),
        Quantity("damping_n_m_s_rad", "Damping", "c", "N·m·s/rad", 0.0, (0, 1e8), (0, 5)),
    )

    def from_ports(self, ports: Ports) -> Geometry:
        """Return the centre and anchor, and a radius that keeps the spiral short of the anchor."""
        centre, anchor = ports["centre"], ports["anchor"]
        return (centre, anchor), min(DEFAULT_RADIUS, 0.8 * math.dist(centre, anchor))

    def add_to_model(self, part: Part, builder: ModelBuilder) -> None:
        """Add the spring to `builder`, or a diagnostic if no body turns at its centre."""
        centre_joint, anchor_joint = find_end_joints(part, builder.mechanism)
        holder_ids = _list_rotating_body_ids(anchor_joint, builder)
        holder_id = (
            holder_ids[0] if anchor_joint and holder_ids and not builder.is_fixed(anchor_joint) else None
        )
        body_ids = [
            body_id for body_id in _list_rotating_body_ids(centre_joint, builder) if body_id != holder_id
        ]
        if not body_ids:
            message = "Nothing turns at the centre of this torsion spring, so it does nothing."
            builder.diagnostics.append(Diagnostic("loose", message, part.points[0], (part.id,)))
            return
        centre, anchor = map(builder.to_world, to_complex_list(part.points))
        builder.torsion_anchors[part.id] = (
            physics.Anchor(body_ids[0], centre),
            physics.Anchor(holder_id, anchor),
        )
        builder.add_element(
            physics.TorsionSpring(
                part.id,
                body_ids[0],
                holder_id,
                centre,
                self.get_number(part, "stiffness_n_m_rad"),
                self.get_number(part, "damping_n_m_s_rad"),
                math.radians(self.get_number(part, "twist_deg")),
            )
        )

    def create_figure(self, part: Part, mechanism: Mechanism) -> list[Shape]:
        """Return a spiral whose inner end turns with its body, and a lead to the anchor."""
        centre, anchor = to_complex_list(part.points)
        outer_offset = part.radius * normalize_vector(anchor - centre)
        sweep_rad = TURN_COUNT * math.tau + math.tau * math.tanh(get_rotation_rad(part) / math.tau)
        spiral = [
            centre + outer_offset * cmath.rect(fraction, sweep_rad * (1 - fraction))
            for fraction in (index / _SAMPLE_COUNT for index in range(_SAMPLE_COUNT + 1))
        ]
        return [create_polyline([*spiral, anchor])]

    def format_caption(self, part: Part, mechanism: Mechanism) -> str:
        """Return the stiffness, and the damping if it is nonzero."""
        lines = [f"k = {self.format_quantity(part, 'stiffness_n_m_rad', mechanism.unit_system)}"]
        if self.get_number(part, "damping_n_m_s_rad"):
            lines.append(f"c = {self.format_quantity(part, 'damping_n_m_s_rad', mechanism.unit_system)}")
        return "\n".join(lines)

    def compute_caption_anchors(self, part: Part, mechanism: Mechanism) -> list[CaptionAnchor]:
        """Return anchors around the spiral."""
        return compute_box_anchors(to_complex(part.points[0]), part.radius, part.radius)


def _list_rotating_body_ids(joint: Joint | None, builder: ModelBuilder) -> list[int]:
    bodies = builder.filter_joint_parts(joint, "body") if joint else []
    return [body.id for body in bodies if not builder.get_kind(body).is_point_mass(body)]


KIND = TorsionSpring()
