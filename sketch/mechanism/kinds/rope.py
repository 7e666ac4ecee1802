"""The rope kind: a massless, tension-only connector. An endpoint with no joint is held by a hand."""

import cmath
from dataclasses import replace

from recognizer.geometry.planar import normalize_vector, to_complex, to_y_up
from sketch import physics
from sketch.mechanism import rope_path
from sketch.mechanism.connections import find_end_joints
from sketch.mechanism.kind import CaptionAnchor, Kind, compute_box_anchors, create_endpoint_ports
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.kinds.rope_elements import add_rope
from sketch.mechanism.model_builder import ModelBuilder
from sketch.mechanism.parts import Mechanism, Part
from sketch.mechanism.posed_part import PosedPart
from sketch.mechanism.schematic_geometry import (
    Shape,
    create_arrow,
    create_polygon,
    create_polyline,
)
from sketch.mechanism.settings import FORCE, HAS_GIVEN_MAGNITUDE, MAGNITUDE, Choice, Option, Quantity
from sketch.mechanism.units import format_name

_FREE_END_OPTIONS = (
    Option("held", "Held by hand"),
    Option("pulled", "Pulled"),
)
# The hand icon for a rope that arrives along +x: the fist, the cuff, and the lines between the fingers.
_FIST_VERTICES = (
    -16 - 12j,
    -11 - 17j,
    12 - 17j,
    19 - 11j,
    21 + 2j,
    15 + 14j,
    11 + 26j,
    -9 + 26j,
    -12 + 16j,
    -22 + 8j,
    -23 + 1j,
    -17 - 1j,
)
_CUFF_VERTICES = (14 + 26j, 14 + 36j, -12 + 36j, -12 + 26j)
_FINGER_LINE_OFFSETS = (-7.0, 1.5, 10.0)
_HAND_SIZE = 28.0
_FORCE_ARROW_LENGTH = 70.0


class Rope(Kind):
    """A rope, defined by its start, a rim point on each wheel, and its end."""

    name, label = "rope", "Rope"
    family = "connector"
    shape = PartShape.PATH
    ports = create_endpoint_ports("rope")
    quantities = (
        Quantity("slack_m", "Slack", "s", "m", 0.0, (0, 1e3), (0, 2)),
        replace(FORCE, allowed_range=(0, FORCE.allowed_range[1]), condition=HAS_GIVEN_MAGNITUDE),
    )
    choices = (
        Choice("bare_end", "A bare end is", _FREE_END_OPTIONS),
        replace(MAGNITUDE, condition=("bare_end", ("pulled",))),
    )

    def add_to_model(self, part: Part, builder: ModelBuilder) -> None:
        """Add the rope to `builder`, with a hand at each free end."""
        indexed_anchors = zip((0, -1), builder.resolve_end_anchors(part), strict=True)
        anchors = [
            anchor or self._add_hand(part, end_index, builder) for end_index, anchor in indexed_anchors
        ]
        add_rope(part, builder, anchors, self.get_number(part, "slack_m"))

    def _add_hand(self, part: Part, end_index: int, builder: ModelBuilder) -> physics.Anchor:
        node_id, position = ("hand", part.id, end_index), to_complex(part.points[end_index])
        builder.add_massless_node(node_id, position, part.id)
        if self.get_setting(part, "bare_end") == "held":
            builder.add_element(physics.Hold(node_id, node_id))
        else:
            pull_direction = -builder.compute_end_direction(part, end_index)
            builder.add_load(
                part,
                physics.Force(
                    node_id,
                    node_id,
                    builder.to_world(position),
                    to_y_up(pull_direction * self.get_load_size(part, "force_n")),
                ),
            )
            builder.add_element(physics.Guide(node_id, node_id, -cmath.phase(pull_direction)))
        return physics.Anchor(node_id, builder.to_world(position))

    def create_figure(self, part: Part, mechanism: Mechanism) -> list[Shape]:
        """Return the rope around its wheels, with a hand icon at each free end."""
        waypoints = rope_path.compute_waypoints(part, mechanism)
        span_count = len(waypoints) - 1
        initial_slack = self.get_number(part, "slack_m") * mechanism.units_per_m / span_count
        span_slacks = (isinstance(part, PosedPart) and part.span_slacks) or (initial_slack,) * span_count
        polyline = rope_path.sample_path(waypoints, span_slacks)
        shapes: list[Shape] = [create_polyline(polyline, "rope")]
        for joint, end_index, adjacent_index in zip(
            find_end_joints(part, mechanism), (0, -1), (1, -2), strict=True
        ):
            if joint is None:
                shapes += self._create_hand_figure(
                    part,
                    polyline[end_index],
                    normalize_vector(polyline[end_index] - polyline[adjacent_index]),
                )
        return shapes

    def format_caption(self, part: Part, mechanism: Mechanism) -> str:
        """Return the force on a free end that is pulled, else ""."""
        is_pulled = self.get_setting(part, "bare_end") == "pulled" and None in find_end_joints(
            part, mechanism
        )
        size = (
            "?"
            if self.is_unknown_load(part)
            else self.format_quantity(part, "force_n", mechanism.unit_system)
        )
        return f"{format_name(self.get_load_name(part))} = {size}" if is_pulled else ""

    def has_force_caption(self, part: Part, mechanism: Mechanism) -> bool:
        """Return whether `part` has a free end that a hand holds stationary."""
        return self.get_setting(part, "bare_end") == "held" and None in find_end_joints(part, mechanism)

    def compute_caption_anchors(self, part: Part, mechanism: Mechanism) -> list[CaptionAnchor]:
        """Return anchors around the hand at a free end, or the default anchors if there is none."""
        free_end_indices = [
            end_index
            for end_index, joint in zip((0, -1), find_end_joints(part, mechanism), strict=True)
            if joint is None
        ]
        if not free_end_indices:
            return super().compute_caption_anchors(part, mechanism)
        return compute_box_anchors(to_complex(part.points[free_end_indices[-1]]), _HAND_SIZE, _HAND_SIZE)

    def _create_hand_figure(self, part: Part, position: complex, direction: complex) -> list[Shape]:
        force_arrow = create_arrow(
            [position + 24 * direction, position + (24 + _FORCE_ARROW_LENGTH) * direction]
        )
        return [
            create_polygon((position + direction * vertex for vertex in _FIST_VERTICES), "paper"),
            create_polygon(position + direction * vertex for vertex in _CUFF_VERTICES),
            *(
                create_polyline([position + direction * (x - 17j), position + direction * (x - 2j)], "thin")
                for x in _FINGER_LINE_OFFSETS
            ),
            *(force_arrow if self.get_setting(part, "bare_end") == "pulled" else []),
        ]


KIND = Rope()
