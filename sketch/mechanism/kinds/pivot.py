"""The pivot kind: a pinned support. A setting converts it to a roller, so both kinds share one figure."""

from recognizer.geometry.planar import normalize_vector, to_complex_list
from sketch.mechanism.kind import CAPTION_MARGIN, CaptionAnchor, Kind, Port
from sketch.mechanism.kind_traits import PartShape
from sketch.mechanism.parts import Mechanism, Part
from sketch.mechanism.schematic_geometry import (
    PIN_RADIUS,
    Shape,
    create_circle,
    create_ground_patch,
    create_polygon,
)
from sketch.mechanism.settings import Choice, Option

PIN_OPTION = Option("pin", "Pinned", "pinned")
ROLLER_OPTION = Option("roller", "On rollers", "on rollers")
APPEARANCE = Choice(
    "look", "Symbol", (Option("triangle", "Triangle"), Option("circle", "Circle")), ("holds", ("roller",))
)
HALF_BASE_RATIO = 0.52  # relative to the height
WHEEL_RADIUS_RATIO = 0.11  # relative to the height


class Pivot(Kind):
    """A support, defined by its pin and the midpoint of its base."""

    name, label, layer = "pivot", "Pivot", 1
    family = "fixed"
    shape = PartShape.SUPPORT
    ports = (Port("pin", "the pin"), Port("foot", "the middle of the base"))
    choices = (Choice("holds", "Support", (PIN_OPTION, ROLLER_OPTION)), APPEARANCE)

    def is_roller(self, part: Part) -> bool:
        """Return whether the "holds" choice of `part` is "roller"."""
        return self.get_setting(part, "holds") == "roller"

    def get_title(self, part: Part) -> str:
        """Return "Roller" or "Pivot", according to the "holds" choice."""
        return "Roller" if self.is_roller(part) else "Pivot"

    def create_figure(self, part: Part, mechanism: Mechanism) -> list[Shape]:
        """Return a ground patch under a triangle, a triangle on wheels, or a circle."""
        pin, foot = to_complex_list(part.points)
        pin_to_foot = foot - pin
        ground_patch = create_ground_patch(foot, pin_to_foot, abs(pin_to_foot) * HALF_BASE_RATIO + 14)
        if not self.is_roller(part):
            return [
                *ground_patch,
                _create_triangle(pin, pin_to_foot),
                create_circle(pin, PIN_RADIUS, "paper"),
            ]
        if self.get_setting(part, "look") == "circle":
            return [*ground_patch, create_circle(pin + pin_to_foot / 2, abs(pin_to_foot) / 2, "paper")]
        wheels = [
            create_circle(
                pin + pin_to_foot * (1 - WHEEL_RADIUS_RATIO + lateral_offset),
                abs(pin_to_foot) * WHEEL_RADIUS_RATIO,
                "paper",
            )
            for lateral_offset in (0.24j, -0.24j)
        ]
        return [
            *ground_patch,
            *wheels,
            _create_triangle(pin, pin_to_foot * (1 - 2 * WHEEL_RADIUS_RATIO)),
            create_circle(pin, PIN_RADIUS, "paper"),
        ]

    def compute_caption_anchors(self, part: Part, mechanism: Mechanism) -> list[CaptionAnchor]:
        """Return anchors on both sides of `part`, then one beyond its base."""
        pin, foot = to_complex_list(part.points)
        base_direction, lateral_distance = (
            normalize_vector(foot - pin),
            abs(foot - pin) * HALF_BASE_RATIO + CAPTION_MARGIN,
        )
        side_anchors = [
            ((pin + foot) / 2 + direction * lateral_distance, direction)
            for direction in (-1j * base_direction, 1j * base_direction)
        ]
        return [*side_anchors, (foot + base_direction * 2 * CAPTION_MARGIN, base_direction)]


def _create_triangle(apex: complex, apex_to_base: complex) -> Shape:
    return create_polygon(
        [
            apex,
            apex + apex_to_base * (1 + HALF_BASE_RATIO * 1j),
            apex + apex_to_base * (1 - HALF_BASE_RATIO * 1j),
        ],
        "paper",
    )


KIND = Pivot()
