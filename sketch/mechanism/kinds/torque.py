"""The torque kind: a curved arrow for a torque or a constant-speed motor."""

import cmath
import math
from dataclasses import replace

from recognizer.geometry.planar import normalize_vector, to_complex_list
from sketch import physics
from sketch.mechanism.kind import CAPTION_MARGIN, CaptionAnchor, Geometry, Kind, Port, Ports
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.kinds.force import format_load, get_frequency_rad_s
from sketch.mechanism.model_builder import ModelBuilder
from sketch.mechanism.parts import Mechanism, Part
from sketch.mechanism.rope_path import compute_sweep_rad
from sketch.mechanism.schematic_geometry import Shape, create_arrow, sample_arc
from sketch.mechanism.settings import (
    FREQUENCY,
    HAS_GIVEN_MAGNITUDE,
    MAGNITUDE,
    VARIES,
    Choice,
    Option,
    Quantity,
)

_IS_APPLIED = ("acts_as", ("torque",))
_ACTS_AS_OPTIONS = (Option("torque", "Torque"), Option("motor", "Motor"), Option("note", "Note"))


class Torque(Kind):
    """A curved arrow, defined by its centre, tail and tip."""

    name, label, layer = "torque", "Curved arrow", 5
    family = "load"
    shape = PartShape.CURVED_ARROW
    ports = (
        Port("centre", "the point that it turns about"),
        Port("tail", "the arrow's tail"),
        Port("tip", "its tip"),
    )
    quantities = (
        Quantity("torque_n_m", "Torque", "M", "N·m", 5.0, (-1e9, 1e9), (0, 50), HAS_GIVEN_MAGNITUDE),
        Quantity("speed_rad_s", "Speed", "ω", "rad/s", 2.0, (-1e3, 1e3), (0, 10), ("acts_as", ("motor",))),
        FREQUENCY,
    )
    choices = (
        Choice("acts_as", "Acts as", _ACTS_AS_OPTIONS),
        Choice(
            "sense", "Turns", (Option("anticlockwise", "Anticlockwise"), Option("clockwise", "Clockwise"))
        ),
        replace(MAGNITUDE, condition=_IS_APPLIED),
        replace(VARIES, condition=HAS_GIVEN_MAGNITUDE),
    )

    def from_ports(self, ports: Ports) -> Geometry:
        """Return the centre, tail and tip. The radius is the mean distance of the tail and tip."""
        centre, tail, tip = ports["centre"], ports["tail"], ports["tip"]
        return (centre, tail, tip), (math.dist(centre, tail) + math.dist(centre, tip)) / 2

    def add_to_model(self, part: Part, builder: ModelBuilder) -> None:
        """Add the torque or motor of `part` to `builder`. An annotation adds no element."""
        acts_as = self.get_setting(part, "acts_as")
        anchor = builder.attach_load(part, is_required=acts_as != "note", needs_rotation=True)
        if anchor is None or anchor.body is None:
            return
        sense = -1 if self.get_setting(part, "sense") == "clockwise" else 1
        if acts_as == "motor":
            builder.add_element(
                physics.Motor(part.id, anchor.body, None, sense * self.get_number(part, "speed_rad_s"))
            )
        elif acts_as == "torque":
            torque_n_m = sense * self.get_load_size(part, "torque_n_m")
            builder.add_load(
                part,
                physics.Torque(part.id, anchor.body, anchor.at, torque_n_m, get_frequency_rad_s(self, part)),
            )
        # The arrow follows its centre of rotation, regardless of where it touches the body.
        builder.translation_anchors[part.id] = physics.Anchor(
            anchor.body, builder.to_world(builder.find_rotation_centre(anchor.body, part))
        )

    def create_figure(self, part: Part, mechanism: Mechanism) -> list[Shape]:
        """Return a curved arrow, styled as a label if it is an annotation."""
        return create_arrow(
            self._sample_arrow_arc(part), "label" if self.get_setting(part, "acts_as") == "note" else "arrow"
        )

    def format_caption(self, part: Part, mechanism: Mechanism) -> str:
        """Return the torque or motor speed, or "" for an annotation."""
        if self.get_setting(part, "acts_as") == "motor":
            return f"motor, {self.format_quantity(part, 'speed_rad_s', mechanism.unit_system)}"
        return (
            format_load(self, part, "torque_n_m", mechanism.unit_system)
            if self.get_setting(part, "acts_as") == "torque"
            else ""
        )

    def compute_caption_anchors(self, part: Part, mechanism: Mechanism) -> list[CaptionAnchor]:
        """Return anchors outside the midpoint, tip and tail of the arc."""
        arc_points = self._sample_arrow_arc(part)
        positions = arc_points[len(arc_points) // 2], arc_points[-1], arc_points[0]
        directions = [normalize_vector(position - complex(*part.points[0])) for position in positions]
        return [
            (position + direction * CAPTION_MARGIN, direction)
            for position, direction in zip(positions, directions, strict=True)
        ]

    def _sample_arrow_arc(self, part: Part) -> list[complex]:
        """Return the points of the arc of `part`, reversed if the user has changed its sense."""
        centre, tail, tip = to_complex_list(part.points)
        initial_sense = part.assumed.get("sense", "anticlockwise")
        arc_sweep_rad = compute_sweep_rad((centre, 1.0 if initial_sense == "clockwise" else -1.0), tail, tip)
        arc_points = sample_arc(centre, part.radius, cmath.phase(tail - centre), arc_sweep_rad)
        return arc_points if self.get_setting(part, "sense") == initial_sense else arc_points[::-1]


KIND = Torque()
